"""Marks and comments whose cell has left its master. They go back into the gradebook if the cell does."""

import json
from dataclasses import dataclass
from pathlib import Path

from kernelgrade.storage import write_atomically


@dataclass(frozen=True)
class RemovedMark:
    student: str
    lesson: str
    cell: str
    value: float | str
    is_extra_credit: bool = False

    @property
    def column(self) -> str:
        """Where it belongs in nbgrader's Grade or Comment."""
        if isinstance(self.value, str):
            return "manual_comment"
        return "extra_credit" if self.is_extra_credit else "manual_score"

    def as_line(self) -> str:
        return (
            json.dumps([self.student, self.lesson, self.cell, self.value] + [True] * self.is_extra_credit)
            + "\n"
        )


class RemovedMarks:
    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text("utf-8").splitlines() if path.exists() else []
        self.marks = [RemovedMark(*json.loads(line)) for line in lines if line.strip()]

    def of(self, student: str, lesson: str) -> list[RemovedMark]:
        """A submission's removed marks, the oldest first."""
        return [mark for mark in self.marks if (mark.student, mark.lesson) == (student, lesson)]

    def update(self, added: list[RemovedMark], restored: list[RemovedMark]) -> None:
        if added or restored:
            self.marks = [mark for mark in self.marks if mark not in added + restored] + added
            write_atomically(self.path, "".join(mark.as_line() for mark in self.marks).encode())
