"""Moodle names a folder NAME_ID_assignsubmission_file, and has a worksheet for each assignment.

The id is a participant's, which differs between assignments, or in a team assignment a group's.
"""

import re
from functools import cached_property

from kernelgrade.lms.origin import Hints, Origin, as_id
from kernelgrade.lms.roster import Roster, words
from kernelgrade.lms.sheet import Sheet
from kernelgrade.lms.table import NUMBER, PARTICIPANT, Table, as_number
from kernelgrade.lms.times import read_time

PATH = re.compile(r"(^|/)(?P<student>[^/]*?)_assignsubmission_")
"""Its `student` is NAME_ID, or just the name of the default team, which has no id."""
NOT_SUBMITTED = re.compile(r"(?i)^(draft|reopened|no submission|[^-]*[(（])")
"""Other languages' "Draft (not submitted)" is known by its brackets."""


def origins(paths: list[str], hints: Hints) -> dict[str, Origin]:
    return {path: _origin(match["student"]) for path in paths if (match := PATH.search(path))}


def feedback_path(path: str, origin: Origin, lesson: str) -> str | None:
    """Where feedback on this file belongs in a zip for "Upload multiple feedback files".

    Moodle cuts the folder's name at its underscores, and takes the second part as the id.
    """
    if not (PATH.search(path) and origin.student.isdecimal()):
        return None
    return f"{origin.name.replace('_', ' ')}_{origin.student}_assignsubmission_file_/{lesson}-feedback.html"


def _origin(prefix: str) -> Origin:
    name, _, number = prefix.rpartition("_")
    return Origin(number, name=name) if number.isdecimal() else Origin(as_id(prefix), name=prefix)


class MoodleSheet(Sheet):
    """Where the headers are translated, each column is known by its place or by what it holds."""

    is_for_one_assignment = True

    @classmethod
    def id_columns(cls, table: Table) -> list[int]:
        return [table.titles.index("identifier") if "identifier" in table.titles else 0]

    def student_at(self, row: int) -> str:
        match = PARTICIPANT.fullmatch(self.table.cell(row, self.id_column))
        return match[1] if match else ""

    def roster(self) -> Roster:
        statuses = self._by_student(self._status_column)
        modified = self._by_student(self.table.titled(r"last modified \(submission\)"))
        return Roster(
            sorted(self.students.values()),
            names=self._by_student(self._name_column),
            teams=self._by_student(self._team_column),
            unsubmitted={student: text for student, text in statuses.items() if NOT_SUBMITTED.match(text)},
            times={student: time for student, text in modified.items() if (time := read_time(text))},
        )

    def candidates(self, lesson: str, is_alone: bool) -> list[int]:
        if not is_alone:
            return []
        if "grade" in self.table.titles:
            return [self.table.titles.index("grade")]
        column = self._maximum_column - 1
        return (
            [column] if column >= 0 and all(map(NUMBER.fullmatch, self._by_student(column).values())) else []
        )

    def stated_maximum(self, column: int) -> str:
        return self.table.cell(min(self.students), self._maximum_column)

    def _by_student(self, column: int | None) -> dict[str, str]:
        """What a column holds for each student, where it holds anything."""
        if column is None:
            return {}
        return {
            student: text for row, student in self.students.items() if (text := self.table.cell(row, column))
        }

    @cached_property
    def _maximum_column(self) -> int:
        """The last column in which all rows hold the same number."""
        titled = self.table.titled("maximum grade")
        for column in reversed(range(len(self.table.header))) if titled is None else [titled]:
            values = {self.table.cell(row, column) for row in self.students}
            if all(map(NUMBER.fullmatch, values)) and len(set(map(as_number, values))) == 1:
                return column
        raise ValueError(
            f"{self.table.name}: Moodle's maximum grade must be one plain number, the same in all rows"
        )

    @cached_property
    def _name_column(self) -> int:
        """Under blind marking there are no names, and the files are called "Participant", as the ids are."""
        if (titled := self.table.titled("full name")) is not None:
            return titled
        is_blind = "identifier" in self.table.titles or self._status_column == 1
        return self.id_column if is_blind else 1

    @cached_property
    def _status_column(self) -> int | None:
        if (titled := self.table.titled("status|statut|stato|stan|estado|tila")) is not None:
            return titled
        columns = range(2, min(len(self.table.header), 8))
        return next((j for j in columns if any(map(NOT_SUBMITTED.match, self._by_student(j).values()))), None)

    @cached_property
    def _team_column(self) -> int | None:
        if (titled := self.table.titled("group|gruppe|groupe|grupp?o|groep")) is not None:
            return titled
        names = {words(origin.name) for origin in self.handed_in} - {frozenset()}
        names -= set(map(words, self._by_student(self._name_column).values()))
        others = [j for j in range(len(self.table.header)) if j != self.id_column]
        return next((j for j in others if names & set(map(words, self._by_student(j).values()))), None)
