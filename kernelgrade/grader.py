"""The two steps that every way of grading takes for each submission: grade it, and then save it."""

import json
import threading
from contextlib import suppress
from pathlib import PurePosixPath

from kernelgrade.course import Course
from kernelgrade.gradebook import Book
from kernelgrade.intake.attempt import Choice
from kernelgrade.lesson import Lesson
from kernelgrade.lms.name import Name
from kernelgrade.notebook import Unreadable, read_notebook
from kernelgrade.recording import record
from kernelgrade.results import GradedNotebook
from kernelgrade.running.autograde import Autograder
from kernelgrade.sandbox.jobs import Sandbox
from kernelgrade.sandbox.proof import prove_confinement
from kernelgrade.storage import digest, write_atomically
from kernelgrade.submission import Submission
from kernelgrade.versions import version_of

DOCUMENTS = set(".pdf .jpg .jpeg .png .gif .webp .heic .doc .docx .odt .rtf .txt .md .tex .html".split())  # noqa: SIM905
"""Files that may hold a written answer."""
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
"""nbgrader's exchange returns feedback by these, and looks for them beside the graded notebook."""


class Grader:
    def __init__(self, course: Course, sandbox: Sandbox) -> None:
        self.course, self.sandbox = course, sandbox
        self.autograder = Autograder(sandbox, course.seed, course.settings.patience)
        sandbox.is_confined = not course.settings.unconfined
        self._needs_proof, self._proving = sandbox.is_confined, threading.Lock()

    def grade(self, student: str, lesson: Lesson, choice: Choice) -> Submission:
        """Run the submission, unless its graded notebook is up to date. Any thread may do this."""
        submission = Submission(
            student, lesson, choice, problem=choice.attempt.problem, notes=list(choice.notes)
        )
        if not submission.problem:
            try:
                self._run(submission)
            except Unreadable as why:
                submission.problem = str(why)
        roster = self.course.roster(lesson.name)
        submission.doubts = choice.doubts + roster.doubts(choice.handed_in.origin)
        is_team = student not in roster.members(student)
        submission.name = Name(last=student) if is_team else self.course.listed_name(student)
        _mention_documents(submission)
        return submission

    def save(self, book: Book, submission: Submission, accept: bool = False) -> None:
        """Bring the gradebook and autograded/ up to date, and read the marks."""
        key = submission.student, submission.lesson.name
        source, target = self.course.submitted(*key), self.course.autograded(*key)
        submission.marks = record(book, submission, accept)
        if submission.problem:
            target.unlink(missing_ok=True)
            return
        if submission.is_fresh:
            write_atomically(target, json.dumps(submission.graded.to_json(submission.lesson)).encode())
        for name in EXCHANGE_FILES:
            if source.with_name(name).exists():
                write_atomically(target.with_name(name), source.with_name(name).read_bytes())
            else:
                target.with_name(name).unlink(missing_ok=True)

    def _run(self, submission: Submission) -> None:
        lesson, copy = submission.lesson, submission.choice.attempt.copy
        settings = self.autograder.seed, self.autograder.patience, self.sandbox.is_confined
        inputs = digest(repr((version_of(lesson), settings, copy)))
        with suppress(OSError, ValueError, KeyError, TypeError):  # there is none yet, or not in this format
            earlier = json.loads(self.course.autograded(submission.student, lesson.name).read_bytes())
            if (graded := GradedNotebook.from_json(earlier)).inputs == inputs:
                submission.graded = graded
                return
        notebook = read_notebook((self.course.store.copies / copy).read_bytes())
        if not lesson.likeness(notebook):
            raise Unreadable("it holds none of this lesson's exercises")
        with self._proving:
            if self._needs_proof:
                prove_confinement(self.sandbox, self.course.state_folder)
                self._needs_proof = False
        submission.graded = GradedNotebook(self.autograder.grade(notebook, lesson), inputs)
        submission.is_fresh = True


def _mention_documents(submission: Submission) -> None:
    """Formgrader shows only the notebook, so name what came with it. A blank answer may be in there."""
    documents = [
        f"{PurePosixPath(path).name} (kept as .grading/attempts/{copy})"
        for path, copy in submission.choice.other_files.items()
        if PurePosixPath(copy).suffix in DOCUMENTS
    ]
    if documents and not submission.problem:
        cells = submission.graded.named
        is_blank = any(
            cells[part.name].finding.is_blank for part in submission.lesson.parts if part.role == "written"
        )
        text = f"also handed in: {', '.join(documents[:5])}"
        if is_blank:
            submission.doubts.append(f"a written answer is blank, and may be in what was {text}")
        else:
            submission.notes.append(text)
