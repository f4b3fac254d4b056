"""Fill scores into the class sheet of Canvas, Moodle or Blackboard. Every other byte stays as it was."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path

MAX_BYTES = 16 << 20
ID_HEADERS = ["id", "username", "student", "student id", "student_id", "sis user id", "sis login id"]
PARTICIPANT = re.compile(r"[^\W\d][^\d]*(\d+)")
NUMBER = re.compile(r"\d+([.,]\d+)?")
SCORE_HEADER = re.compile(r"\(\d+\)$|\|\d+$")
"""Canvas and Blackboard end an assignment's header with its number."""


class Sheet:
    def __init__(self, path: Path, known: Collection[str]) -> None:
        """Students are looked up in the column of ids that holds most of those `known`."""
        self.name = path.name
        text = _read(path)
        self.mark, text = ("\ufeff", text[1:]) if text.startswith("\ufeff") else ("", text)
        readings = {delimiter: _split(text, delimiter) for delimiter in ",;\t"}
        self.delimiter = max(readings, key=lambda d: (_is_table(readings[d]), sum(map(len, readings[d]))))
        self.raw = readings[self.delimiter]
        self.rows = [[_value(field) for field in row[:-1]] for row in self.raw]
        if (top := _header_row(self.rows)) is None:
            raise ValueError(f"{path.name} has no column of students: ID, Username, student or Moodle's own")
        self.header, self.titles = self.rows[top], [title.lower() for title in self.rows[top]]
        self.body = [i for i in range(top + 1, len(self.rows)) if any(self.rows[i])]
        options = self._columns_of_ids()
        best = max(options, key=lambda ids: len(set(known) & set(ids.values())))
        if not set(known) & set(best.values()):
            raise ValueError(f"{self.name} has none of the submissions' ids: {', '.join(sorted(known)[:3])}…")
        self.is_moodle = best is options[-1]
        self.students = {i: name for i, name in best.items() if name and name.lower() != "points possible"}
        """The student of each row that has one."""
        for i in self.students:
            if any(self.rows[i][len(self.header) :]):
                raise ValueError(f"{self.name}, row {i + 1}: there are more fields than headers")

    def _cell(self, row: int, column: int) -> str:
        return "".join(self.rows[row][column : column + 1])

    def _columns_of_ids(self) -> list[dict[int, str]]:
        """The last is Moodle's, which reads "Participant 4711" in any language."""
        named = [self.titles.index(title) for title in ID_HEADERS if title in self.titles]
        j = self.titles.index("identifier") if "identifier" in self.titles else 0
        participants = {i: match[1] for i in self.body if (match := PARTICIPANT.fullmatch(self._cell(i, j)))}
        return [*({i: _as_id(self._cell(i, j)) for i in self.body} for j in named), participants]

    def column_named(self, title: str) -> int:
        exact = [j for j, header in enumerate(self.header) if header == title]
        found = exact or [j for j, header in enumerate(self.header) if title.lower() in header.lower()]
        if len(found) != 1:
            raise self.ambiguity(repr(title), found or range(len(self.header)))
        return found[0]

    def candidates(self, lesson: str, is_alone: bool) -> list[int]:
        """The columns that could hold this lesson. If it `is_alone`, one need not be named after it."""
        if self.is_moodle:
            # Where headers are translated, the grade is known by standing before its maximum.
            j = self.titles.index("grade") if "grade" in self.titles else self._moodles_maximum() - 1
            is_scores = all(NUMBER.fullmatch(self._cell(i, j) or "0") for i in self.students)
            return [j] if is_alone and j >= 0 and (is_scores or "grade" in self.titles) else []
        number, _, title = lesson.partition("-")
        own = rf"\b(lesson ?0*{number.lstrip('0')}\b(?![.,]\d)|{number} {title.replace('-', ' ')}\b)"
        words = [re.sub("[-_]", " ", header.lower()) for header in self.header]
        scores = [j for j, header in enumerate(self.header) if SCORE_HEADER.search(header)]
        unnumbered = [j for j in scores if not re.search(r"lesson ?\d", words[j])]
        named = [j for j, text in enumerate(words) if re.search(own, text)]
        return named or (scores if is_alone and unnumbered else [])

    def ambiguity(self, what: str, columns: Collection[int]) -> ValueError:
        listed = "".join(f"\n  {self.header[j]}" for j in columns or range(len(self.header)))
        return ValueError(f"which column of {self.name} is for {what}? Give --column and one of:{listed}")

    def _moodles_maximum(self) -> int:
        """The last column in which all rows hold the same number."""
        for j in reversed(range(len(self.header))):
            values = {self._cell(i, j) for i in self.students}
            is_meant = "maximum grade" not in self.titles or self.titles[j] == "maximum grade"
            if is_meant and len(values) == 1 and NUMBER.fullmatch(values.pop()):
                return j
        raise ValueError(
            f"{self.name}: Moodle's maximum grade must be one plain number, the same in all rows"
        )

    def maximum(self, column: int) -> float | None:
        """What the sheet gives for full marks in this column, if it says."""
        if self.is_moodle:
            said = [self._cell(min(self.students), self._moodles_maximum())]
        else:  # Canvas has a row for it above the students, and Blackboard puts it in the header
            rows = [i for i in self.body if i < min(self.students) or "Points Possible" in self.rows[i]]
            said = [self._cell(i, column) for i in rows if re.search(r"\d", self._cell(i, column))]
            said += re.findall(r"\[[^\]\d]*(\d[\d.,]*)[^\]]*\]", self.header[column])
        if not said:
            return None
        is_clear = NUMBER.fullmatch(said[0]) and not re.fullmatch(r"\d+[.,]\d{3}", said[0])
        if not is_clear or not (points := float(said[0].replace(",", "."))):
            raise ValueError(
                f"{self.name}: the maximum of {self.header[column]!r} is {said[0]!r}. Write it as 10 or 7.5."
            )
        return points

    def fill(self, column: int, scores: dict[str, float]) -> None:
        """A student who is excused stays so."""
        marks = Counter(
            m[1][0] for row in self.rows for cell in row if (m := NUMBER.fullmatch(cell)) and m[1]
        )
        point = max(marks, key=marks.__getitem__, default="," if self.delimiter == ";" else ".")
        for i, student in self.students.items():
            if student in scores and self._cell(i, column).upper() != "EX":
                row, text = self.raw[i], f"{scores[student]:.2f}".replace(".", point)
                row[-1:-1] = [""] * (column + 2 - len(row))
                row[column] = f'"{text}"' if self.delimiter in text or row[column].startswith('"') else text

    def __bytes__(self) -> bytes:
        lines = (self.delimiter.join(row[:-1]) + row[-1] for row in self.raw)
        return (self.mark + "".join(lines)).encode(errors="surrogateescape")


def possible_ids(path: Path) -> set[str]:
    """Every word of a sheet, for use before its column of ids is known."""
    return set(re.findall(r'[^\s,;"]+', _read(path)))


def _read(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is larger than {MAX_BYTES >> 20} MB, so it is no class sheet")
    # Bytes that are not UTF-8, as in Excel's plain CSV, pass through unchanged.
    text = path.read_bytes().decode(errors="surrogateescape")
    if "\0" in text:
        raise ValueError(f"{path.name} is not a CSV file in UTF-8. Save it as 'CSV UTF-8'.")
    return text


def _split(text: str, delimiter: str) -> list[list[str]]:
    """Each row's fields as they are written, and then its line end. `csv` would lose quotes and line ends."""
    rows, row = [], []
    for field, end in re.findall(
        rf'((?: *"(?:[^"]|"")*+")?[^{delimiter}\r\n]*)({delimiter}|\r\n?|\n|$)', text
    ):
        row.append(field)
        if end != delimiter:
            rows.append([*row, end])
            row = []
    return rows


def _value(field: str) -> str:
    field = field.strip()
    if len(field) > 1 and field[0] == field[-1] == '"':
        field = field[1:-1].replace('""', '"')
    return unicodedata.normalize("NFC", " ".join(field.split()))


def _as_id(value: str) -> str:
    """pandas saves the id 4711 as 4711.0 if its column has a gap, as Canvas's has."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", value)


def _is_table(raw: list[list[str]]) -> bool:
    return _header_row([[_value(field) for field in row[:-1]] for row in raw[:20]]) is not None


def _header_row(rows: list[list[str]]) -> int | None:
    """The first that names a column of ids, or else the fullest above Moodle's participants."""
    wide = [i for i, row in enumerate(rows[:20]) if sum(map(bool, row)) > 1]
    named = [i for i in wide if any(cell.lower() in [*ID_HEADERS, "identifier"] for cell in rows[i])]
    first = next((i for i in wide[1:] if len(rows[i]) > 3 and PARTICIPANT.fullmatch(rows[i][0])), 0)
    above = sorted((i for i in wide if i < first), key=lambda i: -len(set(rows[i]) - {""}))
    return next(iter(named + above), None)
