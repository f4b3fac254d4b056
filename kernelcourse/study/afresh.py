"""Run a saved notebook from the top by the grader's rules, in a process and a folder of its own.

A statement that fails does not end its cell. An exercise is checked at its check, before it is defined
again, and at the end, and keeps its best score.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kernelcourse.lessons import data_files
from kernelcourse.study.cells import Cell, saved_share
from kernelcourse.study.saved import Notebook

QUICK_SECONDS, PATIENT_SECONDS = 10.0, 90.0
"""The time that a statement gets, and gets in a second run if points may depend on it."""
STOPPED = "It ran for too long, or Python crashed."
PASSED_OVER = re.compile(
    r"^([ \t]*)(?:!(?!=)|%(?:matplotlib|pip|conda|timeit|cd)\b|%%(?:time|capture)\s*$).*", re.M
)
"""What needs a screen or another program, or only measures."""
NEW_STATEMENT = re.compile(r"\n(?![\s)\]}#]|$|(else|elif|except|finally)\b)")
WORKER = "import kernelcourse.study.worker as _; _.work()"
warnings.filterwarnings("ignore", module="<cell>")  # such as for "\lambda" in a student's string


class Step(NamedTuple):
    cell: int
    """The index of the statement's cell, or of the last cell that defined the exercise's function."""
    statement: str = ""
    exercise: str = ""


class Ending(NamedTuple):
    share: float
    trouble: str


Run = list[tuple[Step, Ending]]


def run_afresh(notebook: Notebook) -> Run:
    """How each step ended. As in grading, a notebook that lost points may get further runs."""
    steps = _steps(notebook)
    quick = _run(steps, notebook, QUICK_SECONDS)
    lost = {name: best(quick, name) for name in notebook.lesson.checks if notebook.defines(name)}
    lost = {name: ending for name, ending in lost.items() if ending.share < 1}
    is_in_doubt = any(
        "NameError" in ending.trouble or saved_share(notebook.messages, name) > ending.share + 1e-3
        for name, ending in lost.items()
    )
    failed = [(i, step.cell) for i, (step, ending) in enumerate(quick) if step.statement and ending.trouble]
    further: Run = []
    if is_in_doubt and any(quick[i][1].trouble == STOPPED for i, _ in failed):
        further = _run(steps, notebook, PATIENT_SECONDS)
    after_error = {
        step for i, cell in failed for step in steps[i + 1 :] if step.statement and step.cell == cell
    }
    if lost and after_error:  # Jupyter would not have run these, and they may have done harm
        further += _run([step for step in steps if step not in after_error], notebook, QUICK_SECONDS)
    return quick + further


def best(run: Run, exercise: str) -> Ending:
    """The highest of the exercise's checks, and of equal ones the last."""
    endings = [ending for step, ending in reversed(run) if step.exercise == exercise]
    return max(endings, key=lambda ending: ending.share, default=Ending(0, "not tried"))


def _steps(notebook: Notebook) -> list[Step]:
    lesson, steps = notebook.lesson, []
    defined: dict[str, int] = {}
    for i, (cell, place) in enumerate(zip(notebook.cells, notebook.places, strict=True)):
        anew = [name for name in lesson.checks if cell.defines(name)]
        if anew and cell.is_as_released:
            continue  # an empty answer
        steps += [Step(defined[name], exercise=name) for name in anew if name in defined]
        defined |= dict.fromkeys(anew, i)
        steps += [Step(i, statement) for statement in _statements(cell)]
        checked = [name for name, check in lesson.checks.items() if place == check]
        steps += [Step(defined[name], exercise=name) for name in checked if name in defined]
    steps += [Step(defined.get(name, -1), exercise=name) for name in lesson.checks]
    if not any(re.search(r"(?<!\.)\bshow\.", step.statement) for step in steps):
        steps = [step for step in steps if not re.match("from kernelcourse.widgets .* show$", step.statement)]
    return steps


def _statements(cell: Cell) -> list[str]:
    """A cell's statements, without figures and checks, and without what the lesson's own cells only show."""
    source = re.sub("(?m)^%pylab.*", "from pylab import *", PASSED_OVER.sub(r"\1pass", cell.source))
    found = []
    for node in _parse(source) if cell.kind == "code" else []:
        if isinstance(node, ast.Import):  # so that one missing module does not cost the others
            found += [f"import {ast.unparse(name)}" for name in node.names]
        elif not (cell.is_as_released and isinstance(node, ast.Expr)):
            found.append(node if isinstance(node, str) else ast.unparse(node))
    return [it for it in found if not it.startswith(("show.", "kc.check(", "kc.compare(", "kc.progress("))]


def _parse(source: str) -> list[ast.stmt | str]:
    """The statements. One that is not plain Python, such as a magic, stays as text."""
    if source.lstrip().startswith("%%"):
        return [source]
    found: list[ast.stmt | str] = []
    while True:
        try:
            return [*found, *ast.parse(source, "<cell>").body]
        except (SyntaxError, ValueError) as error:
            above = "\n".join(source.split("\n")[: getattr(error, "lineno", 0) or 1])
            start = max((it.end() for it in NEW_STATEMENT.finditer(above)), default=0)
            end = next((it.end() for it in NEW_STATEMENT.finditer(source, start)), len(source))
            found += [*_parse(source[:start]), source[start:end]]
            source = source[end:]


def _run(steps: list[Step], notebook: Notebook, seconds: float) -> Run:
    """If a step ends the process, start again without that step."""
    stopped: set[Step] = set()
    while True:
        left = [step for step in steps if step not in stopped]
        endings = _in_new_process(left, notebook.lesson.path.parent, seconds)
        if len(endings) >= len(left):
            return [(step, Ending(0, STOPPED) if step in stopped else endings.pop(0)) for step in steps]
        stopped.add(left[len(endings)])


def _in_new_process(steps: list[Step], lesson: Path, seconds: float) -> list[Ending]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        plan, journal, folder = (Path(scratch, name) for name in ("plan", "journal", lesson.name))
        plan.write_text(json.dumps([steps, seconds]))
        folder.mkdir()
        for file in data_files(lesson):
            shutil.copy(file, folder)
        subprocess.run(
            [sys.executable, "-c", WORKER, plan, journal],
            cwd=folder,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, "MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if not journal.exists():
            raise OSError(f"{sys.executable} could not start the course's checks")
        return [Ending(*json.loads(line)) for line in journal.read_text().splitlines()]
