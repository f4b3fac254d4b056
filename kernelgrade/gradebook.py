"""Keep nbgrader's gradebook in step with the masters and the graded notebooks, leaving manual marks be."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import JSON, Column, String, create_engine, inspect, text

from kernelgrade.deadlines import Deadlines
from kernelgrade.lesson import Json, Lesson, Part

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


@dataclass
class Mark:
    """One graded cell. A score that is not known is None."""

    score: float | None
    points: float
    is_manual: bool
    needs_review: bool


@dataclass
class Marks:
    """What the gradebook holds on one submission, by nbgrader's id."""

    cells: dict[str, Mark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    days_late: int | None = 0
    penalty: float | None = 0.0

    def subtotal(self, is_manual: bool) -> float | None:
        scores = [mark.score for mark in self.cells.values() if mark.is_manual == is_manual]
        return None if None in scores else sum(filter(None, scores))

    @property
    def so_far(self) -> float:
        return sum(mark.score or 0 for mark in self.cells.values()) - (self.penalty or 0)

    @property
    def is_complete(self) -> bool:
        return all(mark.score is not None for mark in self.cells.values())


def graded_cells(notebook: Json) -> dict[str, Json]:
    cells = notebook.get("cells", [])
    return {c["metadata"]["nbgrader"]["grade_id"]: c for c in cells if "nbgrader" in c["metadata"]}


class Seen(api.Base):
    """Our one table: a digest of each cell of a submitted notebook, to tell when a marked one changes."""

    __tablename__ = "kernelcourse_seen"
    id = Column(String(32), primary_key=True)
    digests = Column(JSON)


class Book(api.Gradebook):
    """Each change is one transaction, so a run that is killed leaves no half of one."""

    def __init__(self, url: str, course_id: str, deadlines: Deadlines, attic: Path) -> None:
        """The manual marks of a cell that leaves its master are added to the file `attic`."""
        _stamp_if_new(url)
        super().__init__(url, course_id)
        self.deadlines, self.attic = deadlines, attic
        self.db().expire_on_commit = False
        self.entered: dict[str, tuple[api.Notebook, list[api.BaseCell]]] = {}

    def enter(self, lesson: Lesson) -> tuple[api.Notebook, list[api.BaseCell]]:
        """Make the lesson's cells those of its master. Unlike nbgrader's, this works after submissions."""
        if lesson.name in self.entered:
            return self.entered[lesson.name]
        wanted: dict[tuple[type, str], Json] = {}
        for part in lesson.parts:
            name, kind = part.master.name, {"cell_type": part.master.kind}
            for model, flag in [(api.GradeCell, "grade"), (api.TaskCell, "task")]:
                if part.meta.get(flag):
                    wanted[model, name] = kind | {"max_score": float(part.meta["points"])}
            if part.meta.get("solution"):
                wanted[api.SolutionCell, name] = {}
            if part.role != "free":
                locked = {"locked": not part.meta.get("solution"), "checksum": part.meta.get("checksum")}
                wanted[api.SourceCell, name] = kind | locked | {"source": part.released.source}

        assignment = self._row(api.Assignment, {"course_id": self.course_id}, name=lesson.name)
        notebook = self._row(api.Notebook, name=lesson.name, assignment_id=assignment.id)
        notebook.kernelspec = json.dumps(KERNEL)
        for model in (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell):
            for cell in self.db.query(model).filter_by(notebook_id=notebook.id).all():
                if (model, cell.name) not in wanted:
                    self._remove(cell, lesson)
        cells = []
        for (model, name), values in wanted.items():
            cell = self._row(model, values, name=name, notebook_id=notebook.id)
            for key, value in values.items():
                setattr(cell, key, value)
            cells += [cell] * (model is not api.SourceCell)
        self.db.commit()
        return self.entered.setdefault(lesson.name, (notebook, cells))

    def record(self, lesson: Lesson, student: str, time: datetime | None, graded: Json) -> Marks:
        """Enter a graded notebook's scores. An empty one clears those that an earlier notebook earned."""
        notebook, cells = self.enter(lesson)
        key = {"assignment_id": notebook.assignment_id, "student_id": student}
        if not graded and not self.db.query(api.SubmittedAssignment).filter_by(**key).count():
            return Marks()
        self._row(api.Student, id=student)
        submission = self._row(api.SubmittedAssignment, **key)
        submission.timestamp = time
        submitted = self._row(api.SubmittedNotebook, notebook_id=notebook.id, assignment_id=submission.id)
        grades = self._rows(api.Grade, submitted, [c for c in cells if not isinstance(c, api.SolutionCell)])
        comments = self._rows(api.Comment, submitted, [c for c in cells if not isinstance(c, api.GradeCell)])

        now, seen, marks = graded_cells(graded), self._row(Seen, {"digests": {}}, id=submitted.id), Marks()
        digests = {
            name: sha256("".join(cell["source"]).encode()).hexdigest()[:16] for name, cell in now.items()
        }
        for part in lesson.parts:
            name = part.master.name
            found = now[name]["metadata"].get("kernelcourse", {}) if name in now else {}
            if comment := comments.get(name):
                comment.auto_comment = "No response." if found.get("blank") else None
                marks.comments[name] = comment.manual_comment or ""
            if grade := grades.get(name):
                is_same = digests.get(name) == seen.digests.get(name)
                marks.cells[name] = _update(grade, part, found.get("score"), is_same)
        seen.digests = seen.digests | digests

        marks.days_late = days = self.deadlines.days_late(submission, lesson.name)
        if rate := self.deadlines.penalty_per_day:
            marks.penalty = None if days is None else round(min(1, rate * days) * max(marks.so_far, 0), 4)
        submitted.late_submission_penalty = marks.penalty or None
        self.db.commit()
        return marks

    def _row(self, model: Any, values: Json | None = None, **key: Any) -> Any:
        """The row with this key, made with these values if there is none."""
        if (row := self.db.query(model).filter_by(**key).one_or_none()) is None:
            self.db.add(row := model(**key, **(values or {})))
            self.db.flush()
        return row

    def _rows(self, model: Any, submitted: api.SubmittedNotebook, cells: list[api.BaseCell]) -> Json:
        """A submission's grade, or comment, for each of these cells, by name."""
        mine = model.notebook_id == submitted.id, model.cell_id.in_([cell.id for cell in cells])
        held = {row.cell_id: row for row in self.db.query(model).filter(*mine)}
        rows = {c.name: held.get(c.id) or model(cell_id=c.id, notebook_id=submitted.id) for c in cells}
        self.db.add_all(rows.values())
        return rows

    def _remove(self, cell: Any, lesson: Lesson) -> None:
        for row in [*(getattr(cell, "grades", None) or []), *(getattr(cell, "comments", None) or [])]:
            given = row.manual_score if isinstance(row, api.Grade) else row.manual_comment
            if given is not None:
                with self.attic.open("a", encoding="utf-8") as file:
                    print(json.dumps([row.student.id, lesson.name, cell.name, given]), file=file)
            self.db.delete(row)
        self.db.delete(cell)


def _update(grade: api.Grade, part: Part, auto_score: float | None, is_same: bool) -> Mark:
    by_hand = grade.manual_score is not None
    if not by_hand:
        grade.needs_manual_grade = auto_score is None
    elif auto_score != grade.auto_score or not is_same:
        grade.needs_manual_grade = True
    grade.auto_score = auto_score
    score = grade.manual_score if by_hand else auto_score
    return Mark(
        None if score is None else score + (grade.extra_credit or 0),
        part.meta["points"],
        is_manual=part.role != "test",
        needs_review=by_hand and grade.needs_manual_grade,
    )


def _stamp_if_new(url: str) -> None:
    """nbgrader does this last, by running `alembic`: it fails if that is not on the PATH, or if killed."""
    engine = create_engine(url)
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.script import ScriptDirectory

            version = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            connection.execute(text(f"CREATE TABLE alembic_version AS SELECT '{version}' AS version_num"))
    engine.dispose()
