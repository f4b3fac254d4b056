"""The written answers as the last grading run left them, and the scheme of each question."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from nbgrader import api
from sqlalchemy.orm import joinedload

from kernelgrade.course import Course
from kernelgrade.gradebook import Book
from kernelgrade.lesson import Lesson, Part
from kernelgrade.results import GradedCell, GradedNotebook

TAG = re.compile(r"\[#([0-9a-f]{8})\]$", re.I)
"""It ends an answer in the CSV, and shows which version was marked, even if the text is mangled."""
MAX_TEXT = 10_000
SCHEME_LINE = re.compile(r"(?m)^[-*] +(\d+(?:\.\d+)?) points?: *")


@dataclass(frozen=True, eq=False)
class Answer:
    student: str
    lesson: Lesson
    part: Part
    cell: GradedCell
    grade: api.Grade

    @property
    def key(self) -> tuple[str, str, str]:
        return self.student, self.lesson.name, self.part.name

    @property
    def tag(self) -> str:
        return self.cell.tag

    @property
    def tagged_text(self) -> str:
        text = re.sub(r"[\0-\x08\x0b-\x1f]", " ", self.cell.text.strip())
        cut = " … (the page has the rest)" * (len(text) > MAX_TEXT)
        return f"{text[:MAX_TEXT]}{cut}{' (the page has a picture)' * bool(self.cell.pictures)} [#{self.tag}]"


class Line(NamedTuple):
    points: float
    text: str


def scheme_lines(part: Part) -> tuple[str, list[Line]]:
    """Any text above the scheme's lines, and the lines. If they do not add up to its points, all is text."""
    above, *pieces = SCHEME_LINE.split(part.scheme)
    lines = [
        Line(float(points), text.strip()) for points, text in zip(pieces[::2], pieces[1::2], strict=True)
    ]
    is_usable = len(lines) <= 9 and abs(sum(line.points for line in lines) - part.points) < 1e-9
    return (above, lines) if is_usable else (part.scheme, [])


def written_answers(course: Course, book: Book, lesson: Lesson) -> Iterator[Answer]:
    notebooks = book.db.query(api.SubmittedNotebook).join(api.Notebook).filter_by(name=lesson.name)
    loaded = joinedload(api.SubmittedNotebook.assignment), joinedload(api.SubmittedNotebook.grades)
    for notebook in notebooks.options(*loaded):
        student = notebook.assignment.student_id
        if not course.submitted(student, lesson.name).exists():
            continue
        cells = _graded_cells(course, student, lesson)
        grades = {grade.name: grade for grade in notebook.grades}
        for part in lesson.parts:
            if part.role == "written" and part.name in cells and part.name in grades:
                yield Answer(student, lesson, part, cells[part.name], grades[part.name])


def _graded_cells(course: Course, student: str, lesson: Lesson) -> dict[str, GradedCell]:
    """Nothing if the notebook was unreadable."""
    path = course.autograded(student, lesson.name)
    if not path.exists() and path.parent.exists():
        return {}
    try:
        return GradedNotebook.from_json(json.loads(path.read_bytes())).named
    except (OSError, ValueError, KeyError, TypeError):
        raise ValueError(f"{path} is missing or damaged. Run `kernelcourse grade` first.") from None
