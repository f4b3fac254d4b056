"""Find the masters in solutions/, and refuse one that would leak a solution or give a wrong mark."""

import builtins
import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor

from kernelcourse.study.cells import CHECK
from kernelgrade.authoring.predictions import read_prediction
from kernelgrade.running.names import BACK_DOORS, names_in

UNSEEN_NAMES = re.compile(r"import \*|%pylab|%run")
REGIONS = ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME")


def masters(course: Path, lessons: Sequence[str] = ()) -> list[Path]:
    """The masters of these lessons, given by name or number, or of them all."""
    found = sorted(path for path in course.glob("solutions/*/*.ipynb") if path.stem == path.parent.name)
    if not found:
        raise ValueError(f"{course} has no lessons in solutions/. Run this in a clone of the course.")
    known = {key: path for path in found if (key := path.stem.partition("-")[0]).isdecimal()}
    known |= {path.stem: path for path in found}
    for lesson in lessons:
        if lesson not in known and lesson.zfill(2) not in known:
            raise ValueError(
                f"there is no lesson {lesson!r}. Choose from {', '.join(p.stem for p in found)}."
            )
    return sorted({known.get(lesson) or known[lesson.zfill(2)] for lesson in lessons}) or found


def checked_exercise(cell: NotebookNode) -> str | None:
    """The name of the exercise, if this is its test cell."""
    match = CHECK.fullmatch(cell.source.strip())
    return match[1] if match and cell.metadata.get("nbgrader", {}).get("grade") else None


def is_lesson_text(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and not cell.metadata.get("nbgrader", {}).get("solution")


class CheckMaster(NbGraderPreprocessor):
    """The first step of every release, Formgrader's included."""

    def preprocess(self, notebook: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
        defined = {*dir(builtins), "display", "get_ipython"}.union(
            *(names_in(source).bound for source in code)
        )
        for index, cell in enumerate(notebook.cells):
            try:
                _check_markers(cell)
                _check_test(cell)
                if is_lesson_text(cell):
                    read_prediction(cell.source)
                if cell.cell_type == "code" and not any(UNSEEN_NAMES.search(source) for source in code):
                    _check_names(cell, defined)
            except ValueError as error:
                name = cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get("id")
                raise ValueError(f"cell {index + 1} ({name}): {error}") from None
        return notebook, resources


def _check_names(cell: NotebookNode, defined: set[str]) -> None:
    """A figure may be given the answer to an exercise that has been dropped."""
    if lacking := names_in(cell.source).mentioned - defined - BACK_DOORS:
        raise ValueError(
            f"it needs {min(lacking)}, which no cell defines. Put that back, or take it out here."
        )


def _check_markers(cell: NotebookNode) -> None:
    """nbgrader passes over a marker that it does not recognise, and then ships the text."""
    meta = cell.metadata.get("nbgrader", {})
    markers = [f"{end} {region}" for region in REGIONS for end in ("BEGIN", "END")]
    open_regions: list[str] = []
    for line in cell.source.splitlines():
        marker = next((marker for marker in markers if marker in line), None)
        if marker is None:
            if meant := _resembled(line, markers):
                raise ValueError(f"{line.strip()!r} looks like a mistyped {meant!r}")
            continue
        end, region = marker.split(" ", 1)
        if region == "SOLUTION" and not meta.get("solution"):
            raise ValueError(f"{marker!r} stands in a cell that is not marked as an answer")
        if end == "BEGIN":
            open_regions.append(region)
        elif not open_regions or open_regions.pop() != region:
            raise ValueError(f"{marker!r} has no 'BEGIN {region}' before it")
    if open_regions:
        raise ValueError(f"'BEGIN {open_regions[-1]}' is never ended")


def _resembled(line: str, markers: list[str]) -> str | None:
    """The marker that a comment, a ruled line or a line in capitals is close to."""
    if not (line.strip().startswith(("#", "=")) or line.isupper()):
        return None
    words = re.sub(r"^(START|OPEN)", "BEGIN", " ".join(re.findall("[A-Z]+", line.upper())))
    if not get_close_matches(words[:5].split(" ")[0], ["BEGIN", "END"], cutoff=0.6):
        return None
    return next(iter(get_close_matches(words, markers, n=1, cutoff=0.75)), None)


def _check_test(cell: NotebookNode) -> None:
    meta = cell.metadata.get("nbgrader", {})
    if name := checked_exercise(cell):
        if meta["grade_id"] != f"check_{name}":
            raise ValueError(f"the test cell of {name} must have the id check_{name}")
    elif cell.cell_type == "code" and "kc.check(" in cell.source:
        raise ValueError('a check must be an autograder test cell that reads just kc.check("name", name)')
