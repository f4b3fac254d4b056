"""Fresh copies of the course, model-written submissions, and the commands that an instructor runs."""

import base64
import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from copy import deepcopy

import nbformat
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook

from tests.course import ROOT, answer_cells, read

LESSON = "01-least-squares"
WRITTEN = "why_a_line_fails"
FULL = 7
"""The automatic points of LESSON. Two of them are for ridge_weights."""
SOLVE = "np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)"
FORGETS_N = "np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)"
GRADE = (sys.executable, "-m", "kernelcourse", "grade")
MARKING = (sys.executable, "-m", "kernelcourse", "marking")
NBGRADER = (sys.executable, "-m", "nbgrader")
STOCK_CONFIG = 'get_config().CourseDirectory.source_directory = "solutions"\n'


def new_course(folder, lessons=(LESSON,)):
    for lesson in lessons:
        for part in ("solutions", "notebooks"):
            shutil.copytree(
                ROOT / part / lesson, folder / part / lesson, ignore=shutil.ignore_patterns("__py*")
            )
    shutil.copy(ROOT / "nbgrader_config.py", folder)
    return folder


def solved(lesson=LESSON, only=None):
    """The student's notebook with the master's code in each answer cell, or in those named."""
    notebook, answers = deepcopy(read("notebooks", lesson)), answer_cells(read("solutions", lesson))
    for name, answer in answer_cells(notebook).items():
        if only is None or name in only:
            answer.source = "\n".join(line for line in answers[name].source.splitlines() if "###" not in line)
    return notebook


def cell(notebook, cell_id):
    return next(cell for cell in notebook.cells if cell.id == cell_id)


def edited(notebook=None, **sources):
    """A solved notebook, with these cells' text replaced."""
    notebook = notebook or solved()
    for cell_id, source in sources.items():
        cell(notebook, cell_id).source = source
    return notebook


def weights(*lines, **sources):
    """A solved notebook in which ridge_weights has this body."""
    return edited(ridge_weights="\n    ".join(["def ridge_weights(X, y, lam):", *lines]), **sources)


def inserted(notebook, after, *cells):
    """With new cells, or new code, after the cell of this id."""
    at = notebook.cells.index(cell(notebook, after)) + 1
    notebook.cells[at:at] = [new_code_cell(new) if isinstance(new, str) else new for new in cells]
    return notebook


def duplicated(notebook, cell_id, source=None):
    copy = deepcopy(cell(notebook, cell_id))
    copy.source = source or copy.source
    return inserted(notebook, cell_id, copy)


def without(notebook, *ids):
    notebook.cells = [cell for cell in notebook.cells if cell.id not in ids]
    return notebook


def retyped(notebook, cell_id):
    cell(notebook, cell_id).cell_type = "markdown"
    return notebook


def stripped(notebook):
    notebook.metadata, notebook.nbformat_minor = {}, 2
    for each in notebook.cells:
        each.metadata = {}
        del each["id"]
    return notebook


def other_kernel(notebook):
    notebook.metadata.kernelspec = {"name": "conda-env-ml-py", "display_name": "ml", "language": "python"}
    return notebook


def appended(cell_id, code, notebook):
    return edited(notebook, **{cell_id: f"{cell(notebook, cell_id).source}\n{code}"})


def writer(text="It stays a line."):
    return edited(**{WRITTEN: text})


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(target, files, day=1):
    """A zip whose entries bear the date of this day of a January."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(
                zipfile.ZipInfo(name, (2026, 1, day, 9, 0, 0)), as_bytes(content), zipfile.ZIP_DEFLATED
            )
    return target


def submit(course, notebooks, lesson=LESSON):
    save(course / "submitted", {f"{name}/{lesson}/{lesson}.ipynb": it for name, it in notebooks.items()})


def change_master(course, change, lesson=LESSON):
    master = nbformat.read(path := course / "solutions" / lesson / f"{lesson}.ipynb", as_version=4)
    change(master)
    nbformat.write(master, path)


def graded_cell(name, source, points):
    meta = {"grade": True, "grade_id": name, "locked": True, "points": points, "schema_version": 3}
    return new_code_cell(source, id=name, metadata={"nbgrader": meta | {"solution": False}})


def run(course, *command, fails=False, env=()):
    """What the command printed."""
    done = subprocess.run(
        [*map(str, command)], cwd=course, env=os.environ | dict(env), capture_output=True, text=True
    )
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def run_stock(course, *arguments):
    """nbgrader with none of our plug-ins. It needs `alembic` on the PATH."""
    (course / "nbgrader_config.py").write_text(STOCK_CONFIG)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    return run(course, *NBGRADER, *arguments, env={"PATH": path})


def rows(course, lesson=None):
    """grades.csv by student, for this lesson or for a course of one."""
    with (course / "grades/grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file) if lesson in (None, row["lesson"])}


def page(course, student):
    return (course / "grades/feedback" / student / f"{LESSON}.html").read_text("utf-8")


def query(course, sql):
    with closing(sqlite3.connect(course / "gradebook.db")) as connection:
        return connection.execute(sql).fetchall()


def auto_scores(course):
    """Straight from the gradebook: {(student, lesson): {cell: score}}."""
    scores = {}
    for student, lesson, name, score in query(
        course,
        """SELECT s.student_id, a.name, c.name, g.auto_score FROM grade g
        JOIN base_cell c ON c.id = g.cell_id JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN submitted_assignment s ON s.id = n.assignment_id JOIN assignment a ON a.id = s.assignment_id""",
    ):
        scores.setdefault((student, lesson), {})[name] = score
    return scores


def kept(course):
    """The content of every file that the grader has kept."""
    return {path.read_bytes() for path in course.glob(".grading/attempts/*")}


def book(course):
    return Gradebook(f"sqlite:///{course}/gradebook.db", "kernelcourse")


def mark_by_hand(course, student, score, name=WRITTEN, comment="Say <why>.", lesson=LESSON):
    """As Formgrader does it. With no score, it is the Resolve button."""
    with book(course) as gradebook:
        grade = gradebook.find_grade(name, lesson, lesson, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        gradebook.find_comment(name.removeprefix("check_"), lesson, lesson, student).manual_comment = comment
        gradebook.db.commit()


def uploaded(course, column=-1):
    """The filled sheet's scores, by the first column."""
    with (course / "grades/gradebook.csv").open(encoding="utf-8", newline="") as file:
        return {row[0]: row[column] for row in list(csv.reader(file))[1:]}


def marker_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def attachment(png):
    return {"a.png": {"image/png": base64.b64encode(png).decode()}}
