"""The lessons as the tests see them."""

from functools import cache, partial
from pathlib import Path

import nbformat

from kernelcourse.exercises import find
from kernelcourse.exercises.calling import call
from kernelcourse.exercises.cases import cases_of
from kernelcourse.exercises.marking import mark
from kernelgrade.running.judging import judge

ROOT = Path(__file__).parents[1]
LESSONS = sorted(path.name for path in (ROOT / "solutions").glob("[0-9]*"))


@cache
def read(folder, lesson):
    return nbformat.read(ROOT / folder / lesson / f"{lesson}.ipynb", as_version=4)


def answer_cells(notebook):
    return {
        cell.metadata.nbgrader.grade_id: cell
        for cell in notebook.cells
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution")
    }


def exercises():
    """Every (lesson, exercise name)."""
    return [(lesson, name) for lesson in LESSONS for name in answer_cells(read("solutions", lesson))]


def define(lesson, name, source=None):
    """The function that an answer cell defines, with nothing run before it but the lesson's imports."""
    notebook = read("solutions", lesson)
    namespace = {"__name__": "notebook"}
    exec(next(cell.source for cell in notebook.cells if cell.id == "setup"), namespace)
    exec(source or answer_cells(notebook)[name].source, namespace)
    return namespace[name]


def verdict(name, answer, seed=0):
    exercise = find(name)
    return mark(exercise, partial(call, exercise, answer), cases_of(exercise, seed))


def for_credit(name, answer, seed):
    """The verdict in grading, with this private seed."""
    exercise = find(name)
    return judge(exercise, partial(call, exercise, answer), seed).result
