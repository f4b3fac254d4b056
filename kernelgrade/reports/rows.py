"""grades.csv: a row for each student and lesson."""

import csv
import io
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from nbgrader import api

from kernelgrade.gradebook import Book
from kernelgrade.intake.attempt import Kind
from kernelgrade.lesson import Lesson
from kernelgrade.marks import Mark, Marks
from kernelgrade.submission import Submission

FIELDS = "student lesson auto_score auto_max manual_score manual_max late_penalty status note".split()  # noqa: SIM905
Status = Literal["graded", "unreadable", "missing"]


@dataclass
class Row:
    student: str
    lesson: str
    status: Status
    auto_max: float
    manual_max: float
    marks: Marks | None = None
    """None unless it is graded."""
    notes: list[str] = field(default_factory=list)
    file: str = ""
    name: str = ""

    @property
    def who(self) -> str:
        return labelled(self.name, self.student)

    @property
    def doubts(self) -> list[str]:
        return self.marks.doubts if self.marks else []

    @property
    def is_marked(self) -> bool:
        """Whether no answer is waiting for a person to mark it."""
        return self.marks is None or self.marks.is_marked

    @property
    def note(self) -> str:
        held = [f"held back: {'; '.join(self.doubts)}"] if self.doubts else []
        return "; ".join(held + self.notes + ["not yet marked"] * (not self.is_marked))


def labelled(name: str, student: str) -> str:
    return f"{name} ({student})" if name and name != student else student


def row_of(submission: Submission, student: str) -> Row:
    """The row of the student who handed this in, or of one member of the team that did."""
    lesson, attempt = submission.lesson, submission.choice.attempt
    row = Row(
        student, lesson.name, "graded", lesson.automatic_points, lesson.manual_points, file=attempt.file
    )
    if submission.problem:
        row.status = "missing" if attempt.kind == Kind.OTHER_LESSON else "unreadable"
        row.notes = [f"{attempt.file}: {submission.problem}", *submission.doubts, *submission.notes]
    else:
        row.marks, row.notes = submission.marks, submission.notes + _notes(submission)
    return row


def missing_row(student: str, lesson: Lesson, notes: list[str]) -> Row:
    return Row(student, lesson.name, "missing", lesson.automatic_points, lesson.manual_points, notes=notes)


def stranded_rows(
    book: Book, lessons: dict[str, Lesson], graded: Collection[tuple[str, str]]
) -> Iterator[Row]:
    """Rows for marks that are in the gradebook, and whose master or submission is gone."""
    submissions = book.db.query(api.SubmittedAssignment, api.Assignment.name).join(api.Assignment)
    for submission, lesson in submissions.all():
        if (student := submission.student_id, lesson) in graded:
            continue
        grades = [grade for notebook in submission.notebooks for grade in notebook.grades]
        if lesson not in lessons:
            yield _row_from_gradebook(submission, grades)
        elif given := [f"{g.manual_score:g} for {g.name}" for g in grades if g.manual_score is not None]:
            note = f"submitted/ has no notebook for your marks in the gradebook ({', '.join(given)})"
            yield missing_row(student, lessons[lesson], [note])


def as_csv(rows: Iterable[Row]) -> bytes:
    lines = [FIELDS]
    for row in rows:
        marks = row.marks
        auto, manual, penalty = (
            (marks.subtotal(False), marks.subtotal(True), marks.penalty) if marks else [None] * 3
        )
        numbers = [auto, row.auto_max, manual, row.manual_max, penalty]
        texts = ["" if number is None else f"{round(number, 4):g}" for number in numbers]
        lines.append([as_text(row.student), row.lesson, *texts, row.status, as_text(row.note)])
    return csv_bytes(lines)


def csv_bytes(lines: Iterable[list[str]]) -> bytes:
    csv.writer(file := io.StringIO()).writerows(lines)
    return file.getvalue().encode()


def _notes(submission: Submission) -> list[str]:
    marks, cells = submission.marks, defaultdict(list)
    for cell in submission.graded.cells:
        if cell.finding.note:
            cells[cell.finding.note].append(cell.name or "a cell")
    notes = [f"{', '.join(dict.fromkeys(names))}: {note}" for note, names in cells.items()][:10] + marks.notes
    if marks.days_late:
        notes.append(f"{marks.days_late} day{'s' * (marks.days_late > 1)} late")
    if marks.penalty is None:
        notes.append("no time stamp, so no late penalty")
    return notes


def _row_from_gradebook(submission: api.SubmittedAssignment, grades: list[api.Grade]) -> Row:
    marks = Marks(penalty=submission.late_submission_penalty)
    for grade in grades:
        is_known = grade.manual_score is not None or grade.auto_score is not None
        marks.cells[grade.name] = Mark(
            grade.score if is_known else None, grade.max_score, grade.cell_type != "code"
        )
    auto, manual = (sum(m.points for m in marks.cells.values() if m.is_manual == it) for it in (False, True))
    note = "from the gradebook: solutions/ has no lesson of this name. If you renamed it, rename it back"
    return Row(submission.student_id, submission.name, "graded", auto, manual, marks, [note])


def as_text(value: str) -> str:
    """Put a quote before text that a spreadsheet would take for a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
