"""Deadlines, extensions and the late penalty, from the course's deadlines.toml."""

import math
import sys
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nbgrader.api import SubmittedAssignment, SubmittedNotebook

from kernelgrade.authoring.masters import masters
from kernelgrade.marks import Marks
from kernelgrade.storage import write_atomically


class Deadlines:
    """Times are kept as nbgrader keeps them: in UTC, with no zone."""

    def __init__(self, course: Path, state_folder: Path) -> None:
        path = course / "deadlines.toml"
        _keep_copy(path, state_folder / path.name)
        self.exist = path.exists()
        self.due: dict[str, datetime] = {}
        self.extensions: dict[tuple[str, str], datetime] = {}
        try:
            table = tomllib.loads(path.read_text("utf-8-sig")) if self.exist else {}
            self.zone = ZoneInfo(str(table.pop("timezone"))) if "timezone" in table else None
            self.penalty_per_day = table.pop("penalty_per_day", 0)
            if not (isinstance(self.penalty_per_day, int | float) and 0 <= self.penalty_per_day <= 1):
                raise ValueError("penalty_per_day must be a share from 0 to 1, such as 0.1")
            for key, entry in table.items():
                if not (isinstance(entry, dict) and {"due"} <= set(entry) <= {"due", "extensions"}):
                    raise ValueError(f"{key!r} must be a lesson, with `due` and perhaps `extensions`")
                lesson = masters(course, [key])[0].stem
                self.due[lesson] = self.in_utc(entry["due"])
                for student, time in dict(entry.get("extensions", {})).items():
                    self.extensions[student, lesson] = self.in_utc(time)
        except (ValueError, TypeError, ZoneInfoNotFoundError) as error:
            raise ValueError(f"{path.name}: {error}") from None

    def in_utc(self, time: Any) -> datetime:
        """Convert a time to UTC. One with no zone is in the course's, or else in this computer's."""
        if not isinstance(time, datetime):
            raise ValueError(f"{time!s} must be a date and time with no quotes, such as 2027-01-15 23:59:00")
        return time.replace(tzinfo=time.tzinfo or self.zone).astimezone(UTC).replace(tzinfo=None)

    def apply(
        self, marks: Marks, submission: SubmittedAssignment, notebook: SubmittedNotebook, lesson: str
    ) -> None:
        """Work out the lateness and its penalty, and enter them in `marks` and in the gradebook."""
        marks.days_late = days = self._days_late(submission, lesson)
        if not self.exist and notebook.late_submission_penalty:
            marks.penalty = notebook.late_submission_penalty
            marks.notes.append("the penalty is the gradebook's, because deadlines.toml is missing")
        elif rate := self.penalty_per_day:
            marks.penalty = None if days is None else round(min(1, rate * days) * max(marks.total, 0), 4)
        notebook.late_submission_penalty = marks.penalty or None

    def _days_late(self, submission: SubmittedAssignment, lesson: str) -> int | None:
        """Days begun since the deadline, or None if nothing says when it was handed in.

        The file's dates go into the gradebook. For a lesson that it leaves out, the gradebook's hold.
        """
        if due := self.due.get(lesson):
            extended = self.extensions.get((submission.student_id, lesson))
            submission.assignment.duedate = due
            submission.extension = extended - due if extended else None
        if submission.assignment.duedate is None:
            return 0
        if submission.timestamp is None:
            return None
        return math.ceil(submission.total_seconds_late / timedelta(days=1).total_seconds())


def _keep_copy(path: Path, copy: Path) -> None:
    """Copy the file into .grading/, or back from there if it is missing, so that no penalty just vanishes."""
    if path.exists():
        write_atomically(copy, path.read_bytes())
    elif copy.exists():
        write_atomically(path, copy.read_bytes())
        print(
            f"{path.name} was missing, and is restored. To do without deadlines, empty it.", file=sys.stderr
        )
