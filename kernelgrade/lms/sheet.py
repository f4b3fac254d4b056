"""What all class sheets share: a row for each student, and a column for each assignment's scores."""

import re
from collections.abc import Collection
from functools import cached_property

from kernelgrade.lms.origin import Origin, lesson_pattern, names_lesson, spaced
from kernelgrade.lms.roster import Roster
from kernelgrade.lms.table import NUMBER, Table, as_number

NOBODYS_ROWS = ("points possible", "total", "average")


class Sheet:
    SUFFIX = re.compile("(?!)")
    """What the system adds to an assignment's name in its column's header."""
    ADVICE = ""
    """What to do if none of those who handed in is found."""
    is_for_one_assignment = False

    def __init__(
        self, table: Table, id_column: int, handed_in: Collection[Origin], earlier: Collection[Origin]
    ) -> None:
        """`handed_in` has the files of this download, and `earlier` those of the term so far."""
        self.table, self.id_column, self.handed_in, self.earlier = table, id_column, handed_in, earlier
        self.students = {row: student for row in table.body if (student := self.student_at(row))}
        """The student of each row that has one."""

    @classmethod
    def id_columns(cls, table: Table) -> list[int]:
        """The columns that could hold the ids, if the table is a sheet of this system."""
        return table.id_columns if any(map(cls.SUFFIX.search, table.header)) else []

    def student_at(self, row: int) -> str:
        student = self.table.id_at(row, self.id_column)
        is_nobody = self.table.cell(row, 0).lower() in NOBODYS_ROWS or not re.search(r"\w", student)
        return "" if is_nobody else student

    def roster(self) -> Roster:
        names = {student: name for row, student in self.students.items() if (name := self.name_at(row))}
        return Roster(sorted(self.students.values()), names)

    def name_at(self, row: int) -> str:
        """The student's name if the sheet has it, as "Last, First" if it has the two apart."""
        return ", ".join(filter(None, (self.table.cell(row, column) for column in self._name_columns)))

    @cached_property
    def _name_columns(self) -> list[int]:
        apart = [
            self.table.titled(title) for title in ("last.?name|surname|family name", "(first|given).?name")
        ]
        whole = self.table.titled("(full |student )?name|student")
        columns = [whole] if None in apart else apart
        return [column for column in columns if column is not None and column != self.id_column]

    def stated_maximum(self, column: int) -> str:
        """The text that gives full marks in this column. Canvas, and others after it, have a row for that."""
        first = min(self.students)
        rows = [i for i in self.table.body if i < first or self.table.cell(i, 0) == "Points Possible"]
        return next((text for i in rows if re.search(r"\d", text := self.table.cell(i, column))), "")

    @property
    def matches(self) -> int:
        """How many of those who handed in are on the sheet."""
        roster = self.roster()
        return len({roster.owner(origin) for origin in self.handed_in} & roster.owners)

    def validate(self) -> None:
        for row in self.students:
            if any(cell.strip() for cell in self.table.rows[row][len(self.table.header) :]):
                raise ValueError(f"{self.table.name}, row {row + 1}: there are more fields than headers")

    def maximum(self, column: int) -> float | None:
        """What the sheet gives for full marks in this column, if it says."""
        if not (text := self.stated_maximum(column)):
            return None
        is_clear = NUMBER.fullmatch(text) and not re.fullmatch(r"\d+[.,]\d{3}", text)
        if not is_clear or not (points := as_number(text)):
            where = f"{self.table.name}: the maximum of {self.table.header[column]!r}"
            raise ValueError(f"{where} is {text!r}. Write it as 10 or 7.5.")
        return points

    def column_named(self, title: str) -> int:
        """The column with this header, or with this text in its header."""
        exact = [j for j, header in enumerate(self.table.header) if header == title]
        found = exact or [j for j, header in enumerate(self.table.titles) if title.lower() in header]
        if len(found) != 1:
            raise self.ambiguity(repr(title), found)
        return found[0]

    def candidates(self, lesson: str, is_alone: bool) -> list[int]:
        """The columns that could hold this lesson. If it `is_alone`, one need not be named after it."""
        names = [spaced(self.SUFFIX.sub("", header)).strip() for header in self.table.header]
        scores = [j for j, header in enumerate(self.table.header) if self.SUFFIX.search(header)]
        title = re.escape(spaced(lesson.partition("-")[2]))
        if exact := [
            j for j, name in enumerate(names) if re.fullmatch(rf"{lesson_pattern(lesson)}(\W+{title})?", name)
        ]:
            return exact
        unnumbered = [j for j in scores if not re.search(r"lesson ?\d", names[j])]
        if named := [j for j, name in enumerate(names) if names_lesson(name, lesson)]:
            return sorted({*named, *unnumbered})  # "Lesson 1 quiz" may lie beside "Homework 1"
        return scores if is_alone and unnumbered else []

    def ambiguity(self, what: str, columns: Collection[int]) -> ValueError:
        listed = "".join(f"\n  {self.table.header[j]}" for j in columns or range(len(self.table.header)))
        return ValueError(
            f"which column of {self.table.name} is for {what}? Give --column and one of:{listed}"
        )
