"""A CSV file as a spreadsheet saved it, which is written back with the same separator and encoding."""

import csv
import io
import re
import unicodedata
from collections import Counter
from pathlib import Path

from bs4 import UnicodeDammit

MAX_BYTES = 16 << 20
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
"""Tried in turn, after any byte-order mark. The last carries another code page's bytes through unchanged."""
ID_TITLES = ["id", "username", "student", "student id", "student_id"]
ID_TITLES += ["sis user id", "sis login id", "orgdefinedid"]
PARTICIPANT = re.compile(r"[^\W\d][^\d]*(\d+)")
"""Moodle's "Participant 4711", in any language."""
NUMBER = re.compile(r"\d+(?:([.,]\d+)(?:[eE][+-]?\d\d?)?)?")
Rows = list[list[str]]


class Table:
    def __init__(self, path: Path, id_titles: list[str] = ID_TITLES) -> None:
        """The header is the first row that has one of `id_titles`."""
        self.name, self.id_titles = path.name, id_titles
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(
                f"{self.name} is larger than {MAX_BYTES >> 20} MB, which is the limit for a CSV file"
            )
        data = path.read_bytes()
        text, self.encoding = decoded(data)
        if "\0" in text:
            raise ValueError(f"{self.name} is not a CSV file. Save it as 'CSV UTF-8'.")
        self.byte_order_mark = data.removesuffix(text.encode(self.encoding))
        self.line_end = next(iter(re.findall(r"\r\n?|\n", text[:100_000])), "\n")
        try:
            readings = {separator: _split(text, separator) for separator in ",;\t"}
        except csv.Error as error:
            raise ValueError(f"{self.name} is not a CSV file: {error}") from None
        self.separator = max(readings, key=lambda it: _tableness(readings[it], id_titles))
        self.rows = readings[self.separator]
        if (top := _header_row(self.rows, id_titles)) is None:
            raise self.lacks_students()
        self.header = [tidy(title) for title in self.rows[top]]
        self.titles = [title.lower() for title in self.header]
        self.body = [i for i in range(top + 1, len(self.rows)) if any(map(tidy, self.rows[i]))]
        """The numbers of the rows below the header that hold anything."""

    def lacks_students(self) -> ValueError:
        usual = "ID, Username, student or Moodle's own" if self.id_titles == ID_TITLES else self.id_titles[0]
        return ValueError(f"{self.name} has no column of students: {usual}")

    def columns(self, *titles: str) -> list[int]:
        """The one column of each title."""
        for title in titles:
            if (count := self.titles.count(title)) != 1:
                raise ValueError(f"{self.name} must have one column headed {title!r}, and has {count}")
        return [self.titles.index(title) for title in titles]

    def titled(self, pattern: str) -> int | None:
        return next((j for j, title in enumerate(self.titles) if re.fullmatch(pattern, title)), None)

    def cell(self, row: int, column: int) -> str:
        return tidy("".join(self.rows[row][column : column + 1]))

    def id_at(self, row: int, column: int) -> str:
        """The cell as an id. Brightspace saves 4711 as #4711, and pandas may save it as 4711.0."""
        text = self.cell(row, column).removeprefix("#")
        is_respelt = NUMBER.fullmatch(text) and not (text.isascii() and text.isdecimal())
        return f"{as_number(text):.0f}" if is_respelt and as_number(text).is_integer() else text

    @property
    def id_columns(self) -> list[int]:
        return [self.titles.index(title) for title in self.id_titles if title in self.titles]

    @property
    def possible_ids(self) -> set[str]:
        return {self.id_at(row, column) for row in self.body for column in self.id_columns} - {""}

    def put_numbers(self, column: int, numbers: dict[int, float]) -> None:
        """Write a number into each of these rows, with the decimal mark that the table uses."""
        found = (NUMBER.fullmatch(cell.strip()) for row in self.rows for cell in row)
        marks = Counter(match[1][0] for match in found if match and match[1])
        mark = max(marks, key=marks.__getitem__, default="," if self.separator == ";" else ".")
        for row, number in numbers.items():
            self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
            self.rows[row][column] = f"{number:.2f}".replace(".", mark)

    def __bytes__(self) -> bytes:
        file = io.StringIO()
        csv.writer(file, delimiter=self.separator, lineterminator=self.line_end).writerows(self.rows)
        return self.byte_order_mark + file.getvalue().encode(self.encoding)


def decoded(data: bytes) -> tuple[str, str]:
    """The text, and its encoding."""
    result = UnicodeDammit(data, user_encodings=ENCODINGS)
    return result.unicode_markup or "", result.original_encoding or ENCODINGS[0]


def as_number(text: str) -> float:
    """The value of a text that NUMBER matches."""
    return float(text.replace(",", "."))


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _split(text: str, separator: str) -> Rows:
    is_spaced = f'{separator} "' in text
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=is_spaced))


def _tableness(rows: Rows, id_titles: list[str]) -> tuple[bool, int]:
    """The right separator is the one that shows a header, and then the one that gives most cells."""
    return _header_row(rows, id_titles) is not None, sum(map(len, rows))


def _header_row(rows: Rows, id_titles: list[str]) -> int | None:
    """The first row that names a column of ids, or else the fullest above Moodle's participants."""
    top = [[tidy(cell) for cell in row] for row in rows[:20]]
    wide = [i for i, row in enumerate(top) if sum(map(bool, row)) > 1]
    named = [i for i in wide if any(cell.lower() in [*id_titles, "identifier"] for cell in top[i])]
    first = next((i for i in wide[1:] if len(top[i]) > 3 and PARTICIPANT.fullmatch(top[i][0])), 0)
    above = sorted((i for i in wide if i < first), key=lambda i: -len(set(top[i]) - {""}))
    return next(iter(named + above), None)
