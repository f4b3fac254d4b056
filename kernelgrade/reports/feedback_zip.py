"""feedback.zip: one lesson's feedback, named as the system that sent the download takes it back."""

import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from kernelgrade import lms
from kernelgrade.authoring.release import KERNEL
from kernelgrade.reports.markup import as_markdown_cell
from kernelgrade.reports.pages import feedback_page
from kernelgrade.storage import write_atomically
from kernelgrade.submission import Submission


class FeedbackZip:
    def __init__(self, lesson: str, is_provisional: bool) -> None:
        self.lesson, self.is_provisional = lesson, is_provisional
        self.files: dict[str, bytes] = {}
        self.unsettled = 0
        self.unnamed: list[str] = []
        """The students whose files have no name that a bulk upload takes."""

    def add(self, submission: Submission) -> None:
        """Like the sheet, the zip waits for a total to be settled: an upload cannot be taken back."""
        marks, handed_in = submission.marks, submission.choice.handed_in
        if submission.lesson.name != self.lesson or submission.problem:
            return
        if marks.doubts or not (marks.is_marked or self.is_provisional):
            self.unsettled += 1
            return
        if not (path := lms.feedback_path(handed_in.file, handed_in.origin, self.lesson)):
            path = f"{submission.student}/{self.lesson}.html"
            self.unnamed.append(submission.student)
        self.files[path] = _content(submission, Path(path).suffix.lower())

    def write(self, path: Path) -> list[str]:
        """Write the zip, and return what to tell the instructor."""
        write_atomically(path, _zipped(self.files))
        count = len(self.files)
        waiting = f" {self.unsettled} more wait for a mark or a look." * bool(self.unsettled)
        said = [f"{path} has feedback on {self.lesson} for {count}.{waiting}"]
        if 0 < len(self.unnamed) < count:
            said.append(
                f"  The upload will pass over these, so return them yourself: {', '.join(self.unnamed)}."
            )
        return said


def _content(submission: Submission, suffix: str) -> bytes:
    """The feedback as a file of this kind, so that it opens under the name of the student's own file."""
    name = str(submission.name) or submission.student
    if suffix in (".html", ".zip"):
        page = feedback_page(submission, name).encode()
        return page if suffix == ".html" else _zipped({f"{submission.lesson.name}-feedback.html": page})
    body = as_markdown_cell(feedback_page(submission, name, in_notebook=True))
    cell = {"cell_type": "markdown", "id": "feedback", "metadata": {"editable": False}, "source": body}
    notebook = {"cells": [cell], "metadata": {"kernelspec": KERNEL}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False).encode()


def _zipped(files: dict[str, bytes]) -> bytes:
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
