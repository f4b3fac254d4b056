"""What nbgrader_config.py hands to nbgrader, so that its commands and Formgrader grade as we do.

nbgrader runs all of these in the course's folder.
"""

import csv
import shutil
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.plugins.export import CsvExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Config

from kernelcourse.lessons import data_files
from kernelgrade.course import Course
from kernelgrade.grader import Grader
from kernelgrade.intake.submitted import Key, collect, publish
from kernelgrade.reports.pages import feedback_page
from kernelgrade.sandbox.jobs import Sandbox
from kernelgrade.submission import Submission

_sandbox = cache(Sandbox)
"""One for as long as nbgrader, or Formgrader's server, runs."""


def before_autograde(notebooks: list[str], **_: str) -> None:
    """Enter the lesson in the gradebook, and put the attempt that counts where nbgrader will read it."""
    course, key = Course(Path.cwd()), _key_of(notebooks[0])
    with course.opened() as book:
        book.enter(course.lessons[key[1]])
        collect(course, only=key)
        publish(course, {key}, only=key)


def before_feedback(notebooks: list[str], **_: str) -> None:
    """Grade any resubmission first. nbgrader would return the old page under the new time stamp."""
    _graded(_key_of(notebooks[0]))


def after_generate(notebooks: list[str], **_: str) -> None:
    """nbgrader copies every file beside a master into release/. Leave only what students are given."""
    course, master = Course(Path.cwd()), Path(notebooks[0])
    folder = Path(course.folders.format_path(course.folders.release_directory, ".", master.parent.name))
    given = {folder / f"{master.parent.name}.ipynb", *data_files(folder)}
    for path in set(folder.iterdir()) - given:
        shutil.rmtree(path) if path.is_dir() else path.unlink()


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
        submission = _graded(
            (resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]), self.config
        )
        for doubt in submission.marks.doubts:
            self.log.warning("%s is held back: %s", submission.student, doubt)
        return nbformat.from_dict(submission.graded.to_json(submission.lesson)), resources


class Feedback(Exporter):
    """The page of `nbgrader generate_feedback`. nbgrader's own shows hidden tests, and needs a network."""

    file_extension = ".html"

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, dict]:
        submission = _graded(
            (resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]), self.config
        )
        return feedback_page(submission, str(submission.name) or submission.student), resources | {
            "output_extension": self.file_extension
        }


class Export(CsvExportPlugin):
    """`nbgrader export`, with an empty score where nbgrader's own would write one that is not settled."""

    def export(self, gradebook: Gradebook) -> None:
        settled = {
            (submission.student, submission.lesson.name)
            for submission in _up_to_date(self.config)
            if not (submission.problem or submission.marks.doubts) and submission.marks.is_marked
        }
        super().export(gradebook)
        path = Path(self.to or "grades.csv")
        with path.open(newline="") as file:
            header, *rows = csv.reader(file)
        for row in rows:
            if (row[header.index("student_id")], row[header.index("assignment")]) not in settled:
                row[header.index("raw_score") - len(header)] = row[header.index("score") - len(header)] = ""
        with path.open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([header, *rows])


def _key_of(notebook: str) -> Key:
    return Path(notebook).parts[-3], Path(notebook).parts[-2]


def _graded(key: Key, config: Config | None = None) -> Submission:
    (submission,) = _up_to_date(config, key)
    if submission.problem:
        raise ValueError(f"the notebook of {submission.student} is unreadable: {submission.problem}")
    return submission


def _up_to_date(config: Config | None, only: Key | None = None) -> Iterator[Submission]:
    """Take in, grade and save every submission, or only one, where that is still to do."""
    course = Course(Path.cwd(), config)
    if _sandbox().process.poll() is not None:
        _sandbox.cache_clear()
    with course.opened() as book:
        collect(course, only)
        grader = Grader(course, _sandbox())
        for (student, lesson), choice in publish(course, set(), only).items():
            grader.save(book, submission := grader.grade(student, course.lessons[lesson], choice))
            yield submission
