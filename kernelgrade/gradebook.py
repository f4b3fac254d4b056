"""Keep nbgrader's gradebook in step with the masters, and lose no manual mark when they change."""

import json
from dataclasses import dataclass
from typing import Any

from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, inspect, text

from kernelgrade import reviews as reviews  # its table must be declared before a gradebook is opened
from kernelgrade.authoring.release import KERNEL
from kernelgrade.deadlines import Deadlines
from kernelgrade.lesson import Lesson
from kernelgrade.marking import ledger as ledger  # and so must this one's
from kernelgrade.removed_marks import RemovedMark, RemovedMarks
from kernelgrade.storage import Json

CELL_TABLES = (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)


@dataclass(frozen=True)
class Entry:
    """A lesson's rows in the gradebook."""

    notebook_id: str
    assignment_id: str
    graded: dict[str, str]
    """The id of each cell that takes a score, by name."""
    commented: dict[str, str]
    """The id of each cell that takes a comment, by name."""


class Book(api.Gradebook):
    """Each change is one transaction, so a run that is killed leaves no half of one."""

    def __init__(self, url: str, course_id: str, deadlines: Deadlines, removed: RemovedMarks) -> None:
        _stamp_if_new(url)
        super().__init__(url, course_id)
        self.deadlines, self.removed = deadlines, removed
        self.db().expire_on_commit = False
        self._entries: dict[str, Entry] = {}

    def enter(self, lesson: Lesson) -> Entry:
        """Make the lesson's cells those of its master. Unlike nbgrader's, this works after submissions."""
        if lesson.name not in self._entries:
            self._entries[lesson.name] = self._enter(lesson)
        return self._entries[lesson.name]

    def row(self, table: Any, values: Json | None = None, **key: Any) -> Any:
        """The row with this key, made with these values if there is none."""
        if (row := self.db.query(table).filter_by(**key).one_or_none()) is None:
            self.db.add(row := table(**key, **(values or {})))
            self.db.flush()
        return row

    def hand_over(self, student: str, lesson: str, owner: str) -> None:
        """Give a submission's marks to the one whose it has turned out to be, unless they have their own."""
        of_lesson = self.db.query(api.SubmittedAssignment).join(api.Assignment).filter_by(name=lesson)
        theirs, owners = (
            of_lesson.filter(api.SubmittedAssignment.student_id == it) for it in (student, owner)
        )
        if (submission := theirs.one_or_none()) and not owners.count():
            submission.student = self.row(api.Student, id=owner)
            self.db.commit()

    def _enter(self, lesson: Lesson) -> Entry:
        assignment = self.row(api.Assignment, {"course_id": self.course_id}, name=lesson.name)
        notebook = self.row(api.Notebook, name=lesson.name, assignment_id=assignment.id)
        notebook.kernelspec = json.dumps(KERNEL)
        wanted, removed = _wanted_cells(lesson), []
        for table in CELL_TABLES:
            for cell in self.db.query(table).filter_by(notebook_id=notebook.id).all():
                if (table, cell.name) not in wanted:
                    removed += self._remove(cell, lesson)
        self.removed.update(added=removed, restored=[])
        entry = Entry(notebook.id, assignment.id, {}, {})
        for (table, name), values in wanted.items():
            cell = self.row(table, values, name=name, notebook_id=notebook.id)
            for key, value in values.items():
                setattr(cell, key, value)
            if table in (api.GradeCell, api.TaskCell):
                entry.graded[name] = cell.id
            if table in (api.SolutionCell, api.TaskCell):
                entry.commented[name] = cell.id
        self.db.commit()
        return entry

    def _remove(self, cell: Any, lesson: Lesson) -> list[RemovedMark]:
        """Delete a cell with its scores and comments, and return those that a person gave."""
        given = []
        for row in [*(getattr(cell, "grades", None) or []), *(getattr(cell, "comments", None) or [])]:
            for column in ("manual_score", "extra_credit", "manual_comment"):
                if (value := getattr(row, column, None)) is not None:
                    given.append(
                        RemovedMark(row.student.id, lesson.name, cell.name, value, column == "extra_credit")
                    )
            self.db.delete(row)
        self.db.delete(cell)
        return given


def _wanted_cells(lesson: Lesson) -> dict[tuple[type, str], Json]:
    """The values of each row that the master calls for, by table and name."""
    wanted: dict[tuple[type, str], Json] = {}
    for part in lesson.parts:
        kind = {"cell_type": part.master.kind}
        for table, flag in [(api.GradeCell, "grade"), (api.TaskCell, "task")]:
            if part.meta.get(flag):
                wanted[table, part.name] = kind | {"max_score": float(part.points)}
        if part.meta.get("solution"):
            wanted[api.SolutionCell, part.name] = {}
        if part.role != "free":
            locked = {"locked": not part.meta.get("solution"), "checksum": part.meta.get("checksum")}
            wanted[api.SourceCell, part.name] = kind | locked | {"source": part.released.source}
    return wanted


def _stamp_if_new(url: str) -> None:
    """Give a new database its version. nbgrader runs `alembic` for that, which may not be on the PATH."""
    engine = create_engine(url)
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.script import ScriptDirectory

            version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            connection.execute(text(f"CREATE TABLE alembic_version AS SELECT '{version}' AS version_num"))
    engine.dispose()
