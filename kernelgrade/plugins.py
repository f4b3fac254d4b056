"""What nbgrader_config.py hands to nbgrader, so that its commands and Formgrader grade as we do.

nbgrader runs all of these in the course's folder.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from kernelgrade.course import Course, Submission
from kernelgrade.pages import feedback_page
from kernelgrade.sandbox import Sandbox

_sandbox = cache(Sandbox)
"""One for as long as nbgrader, or Formgrader's server, runs."""


def enter_lesson(notebooks: list[str], **_: str) -> None:
    """The hook before each submission: nbgrader looks for its lesson in the gradebook, which may be new."""
    course = Course(Path.cwd())
    with course.opened() as book:
        book.enter(course.lessons[Path(notebooks[0]).parent.name])


class EnterLesson(NbGraderPreprocessor):
    """Replaces SaveCells, which refuses a new exercise once there are submissions."""

    def preprocess(self, notebook: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        course = Course(Path.cwd(), self.config)
        with course.opened() as book:
            book.enter(course.lessons[resources["nbgrader"]["assignment"]])
        return notebook, resources


class Grade(NbGraderPreprocessor):
    """Replaces every step of `nbgrader autograde`."""

    def preprocess(self, _: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        course, names = Course(Path.cwd(), self.config), resources["nbgrader"]
        if _sandbox().process.poll() is not None:
            _sandbox.cache_clear()
        with course.opened() as book:
            submission = course.grade(names["student"], course.lessons[names["assignment"]], _sandbox())
            course.save(book, submission)
        if submission.problem:
            raise ValueError(f"the notebook of {submission.student} is unreadable: {submission.problem}")
        return nbformat.from_dict(submission.graded), resources


class Feedback(Exporter):
    """The page of `nbgrader generate_feedback`. nbgrader's own shows hidden tests, and needs a network."""

    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, dict]:
        course, names = Course(Path.cwd(), self.config), resources["nbgrader"]
        graded = json.loads(Path(filename).read_bytes())
        submission = Submission(names["student"], course.lessons[names["assignment"]], graded)
        with course.opened() as book:
            course.save(book, submission)
        return feedback_page(submission), resources | {"output_extension": self.file_extension}
