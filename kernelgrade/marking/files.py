"""A marker's two files: the page to mark in, and the CSV that goes back."""

import re
from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from pathlib import Path

from kernelgrade.lms.table import Table, tidy
from kernelgrade.marking.answers import Answer, scheme_lines
from kernelgrade.reports.pages import model_answer, question, render, source_of
from kernelgrade.reports.rows import as_text, csv_bytes
from kernelgrade.storage import digest

FIELDS = ["student", "lesson", "question", "answer", "points", "max", "comment"]
BYTE_ORDER_MARK = "\ufeff".encode()
"""Without it, Excel does not read the file as UTF-8."""


@dataclass(frozen=True)
class Returned:
    """A row of a marker's CSV, as it was typed."""

    where: str
    file: str
    """The digest of the CSV."""
    student: str
    lesson: str
    question: str
    answer: str
    points: str
    max: str
    comment: str

    @property
    def key(self) -> tuple[str, str, str]:
        return self.student, self.lesson, self.question

    @property
    def about(self) -> str:
        return f"{self.where} ({self.student}, {self.question})"

    @property
    def is_filled(self) -> bool:
        return bool(self.points or self.comment)


def as_csv(answers: list[Answer]) -> bytes:
    return BYTE_ORDER_MARK + csv_bytes([FIELDS, *map(_row, answers)])


def as_page(marker: str, answers: list[Answer]) -> bytes:
    questions = []
    for part, group in groupby(answers, lambda answer: answer.part):
        own = list(group)
        above, lines = scheme_lines(part)
        questions.append(
            {
                "lesson": own[0].lesson.name,
                "part": part,
                "text": question(own[0].lesson, part),
                "model": model_answer(part),
                "scheme": above,
                "lines": lines,
                "answers": [(answer, _row(answer)) for answer in own],
            }
        )
    script = source_of("marking.js")
    script_digest = b64encode(sha256(script.encode()).digest()).decode()
    return render(
        "marking.html", marker=marker, fields=FIELDS, questions=questions, script=script, digest=script_digest
    ).encode()


def read_csv(path: Path) -> list[Returned]:
    if path.suffix.lower() == ".html":
        raise ValueError(f"{path.name} is the page. Open it, press Save, and load the CSV that it saves.")
    table, file = Table(path, ["student"]), digest(path.read_bytes())
    student, *columns, comment = table.columns(*FIELDS)
    rows = []
    for i in table.body:
        where = f"{path.name}, row {i + 1}"
        if any(map(tidy, table.rows[i][len(table.header) :])):
            raise ValueError(f"{where}: there are more fields than headers. Is a comma left unquoted?")
        text = re.sub(r"\r\n?", "\n", "".join(table.rows[i][comment : comment + 1])).strip()
        text = text.replace("\xa0", " ")
        cells = [table.cell(i, column) for column in columns]
        rows.append(Returned(where, file, *[_unguarded(table.id_at(i, student)), *cells, _unguarded(text)]))
    return rows


def _row(answer: Answer) -> list[str]:
    texts = [as_text(text) for text in (*answer.key, answer.tagged_text)]
    return [*texts, "", f"{answer.part.points:g}", ""]


def _unguarded(text: str) -> str:
    """The text without the quote that kept a spreadsheet from running it."""
    return text[1:] if as_text(text[1:]) == text else text
