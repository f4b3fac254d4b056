"""Enter a submission's automatic scores in the gradebook, and read back its marks and its open doubts."""

from collections import defaultdict
from typing import Any

from nbgrader import api

from kernelgrade.gradebook import Book
from kernelgrade.lesson import Part
from kernelgrade.lms.name import Name
from kernelgrade.lms.origin import as_id
from kernelgrade.marking.ledger import Marking, attributed, disagreement, markings_of, settle
from kernelgrade.marks import Mark, Marks
from kernelgrade.removed_marks import RemovedMark
from kernelgrade.results import Finding
from kernelgrade.reviews import WHOLE, Review, Reviews, state_of
from kernelgrade.storage import Json
from kernelgrade.submission import Submission

CHANGED = "changed after it was marked"


def record(book: Book, submission: Submission, accept: bool = False) -> Marks:
    """Doing it twice is harmless. With `accept`, a person has looked at the doubts that the last run listed.

    A submission that could not be graded clears the scores that an earlier notebook earned.
    """
    entry, lesson = book.enter(submission.lesson), submission.lesson
    key: Json = {"assignment_id": entry.assignment_id, "student_id": submission.student}
    if submission.problem and not book.db.query(api.SubmittedAssignment).filter_by(**key).count():
        submission.name = submission.name if any(submission.name) else submission.name_in_download
        return Marks()
    _name(book.row(api.Student, id=submission.student), submission)
    assignment = book.row(api.SubmittedAssignment, **key)
    assignment.timestamp = submission.choice.time
    notebook = book.row(api.SubmittedNotebook, notebook_id=entry.notebook_id, assignment_id=assignment.id)
    grades = _rows(book, api.Grade, notebook, entry.graded)
    comments = _rows(book, api.Comment, notebook, entry.commented)
    removed = book.removed.of(submission.student, lesson.name)
    restored = _restore(removed, grades, comments)

    stored = book.row(Reviews, {"cells": {}}, id=notebook.id)
    reviews = {name: Review(**raw) for name, raw in stored.cells.items()}
    recorder = Recorder(submission, reviews, markings_of(book.db, notebook.id), accept)
    for part in lesson.parts:
        if comment := comments.get(part.name):
            recorder.comment(comment, part)
        if grade := grades.get(part.name):
            recorder.grade(grade, part)
    marks = recorder.finish([mark for mark in removed if mark not in restored])
    stored.cells = {name: vars(review) for name, review in recorder.reviews.items()}
    book.deadlines.apply(marks, assignment, notebook, lesson.name)
    book.db.commit()
    book.removed.update(added=[], restored=restored)
    return marks


class Recorder:
    """Builds a submission's Marks, a cell at a time."""

    def __init__(
        self, submission: Submission, reviews: dict[str, Review], markings: list[Marking], accept: bool
    ) -> None:
        self.submission, self.reviews, self.markings, self.accept = submission, reviews, markings, accept
        self.cells, self.marks = submission.graded.named, Marks()
        self.doubted: dict[str, list[str]] = defaultdict(list)
        """The cells that each open doubt is about."""

    def comment(self, comment: api.Comment, part: Part) -> None:
        comment.auto_comment = "No response." if self._finding(part).is_blank else None
        self.marks.comments[part.name] = attributed(comment.manual_comment, self._markings(part))

    def grade(self, grade: api.Grade, part: Part) -> None:
        finding, label = self._finding(part), part.exercise or part.name
        answer = self.cells.get(label) or self.cells.get(part.name)
        doubts = [finding.doubt] if finding.doubt else []
        state = state_of(answer.digest if answer else "", finding.score, part.points, doubts)
        by_hand = grade.manual_score is not None
        review = self.reviews.get(part.name) or Review(state if by_hand else "")
        has_looked = self.accept or not grade.needs_manual_grade or grade.manual_score != review.manual_score
        review = self.reviews[part.name] = review.after(state, has_looked, grade.manual_score)

        if not review.is_approved:
            for doubt in doubts:
                self.doubted[doubt].append(label)
            self.marks.doubts += [f"{label} {CHANGED}"] * by_hand
        if by_hand and grade.manual_score > part.points:
            self.marks.notes.append(f"{label} has {grade.manual_score:g}, and is out of {part.points:g}")
        is_in_doubt = self._is_disputed(grade, part) or (not review.is_approved and bool(doubts or by_hand))
        score = grade.manual_score if by_hand else finding.score
        grade.auto_score, grade.needs_manual_grade = finding.score, is_in_doubt or score is None
        score = None if score is None else score + (grade.extra_credit or 0)
        self.marks.cells[part.name] = Mark(score, part.points, part.role != "test", is_in_doubt)

    def finish(self, removed: list[RemovedMark]) -> Marks:
        """Add the doubts that are about no one score. Only `accept` settles those."""
        self.marks.doubts[:0] = [f"{', '.join(labels)}: {doubt}" for doubt, labels in self.doubted.items()]
        doubts = self.submission.doubts + [
            f"{name}: {cell.finding.doubt}"
            for name, cell in self.cells.items()
            if cell.finding.doubt and name not in self.marks.cells
        ]
        doubts += [
            f"your mark of {mark.value:g} is for {mark.cell}, which has left the master"
            for mark in removed
            if not isinstance(mark.value, str)
        ]
        state = state_of(self.submission.choice.attempt.version, None, 0, doubts) if doubts else ""
        review = self.reviews[WHOLE] = self.reviews.get(WHOLE, Review()).after(
            state, self.accept or not doubts
        )
        if doubts and not review.is_approved:
            self.marks.doubts += doubts
        return self.marks

    def _is_disputed(self, grade: api.Grade, part: Part) -> bool:
        """Whether markers disagree. A look in Formgrader settles that, and so does a new answer."""
        markings = self._markings(part)
        is_settled = self.accept or not grade.needs_manual_grade
        tag = self.cells[part.name].tag if markings and part.name in self.cells else ""
        settle([it for it in markings if is_settled or it.answer != tag])
        if why := disagreement(grade.manual_score, [it for it in markings if it.answer == tag]):
            self.marks.doubts.append(f"{part.name}: {why}")
        return bool(why)

    def _markings(self, part: Part) -> list[Marking]:
        return [marking for marking in self.markings if marking.question == part.name]

    def _finding(self, part: Part) -> Finding:
        return self.cells[part.name].finding if part.name in self.cells else Finding()


def _name(student: api.Student, submission: Submission) -> None:
    """Settle the student's name. Formgrader writes it into its pages unescaped, as it does an id."""
    known = Name(student.first_name or "", student.last_name or "")
    submission.name = next(filter(any, [submission.name, known, submission.name_in_download]), Name())
    if submission.name != known:
        student.first_name, student.last_name = map(as_id, submission.name)


def _rows(
    book: Book, table: Any, notebook: api.SubmittedNotebook, cell_ids: dict[str, str]
) -> dict[str, Any]:
    """The notebook's row of this table for each of these cells, by name."""
    held = {row.cell_id: row for row in book.db.query(table).filter_by(notebook_id=notebook.id)}
    rows = {name: held.get(it) or table(cell_id=it, notebook_id=notebook.id) for name, it in cell_ids.items()}
    book.db.add_all(rows.values())
    return rows


def _restore(
    removed: list[RemovedMark], grades: dict[str, Any], comments: dict[str, Any]
) -> list[RemovedMark]:
    """Put back the marks whose cells have come back, unless newer ones are there. Return those dealt with."""
    restored = []
    for mark in reversed(removed):
        if row := (comments if isinstance(mark.value, str) else grades).get(mark.cell):
            if getattr(row, mark.column) is None:
                setattr(row, mark.column, mark.value)
                if mark.column == "manual_score":
                    row.needs_manual_grade = True  # until its review shows that the answer is the same
            restored.append(mark)
    return restored
