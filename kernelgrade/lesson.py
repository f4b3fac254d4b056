"""A master as grading needs it: its parts, their points, and the text that students were given."""

import ast
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from kernelcourse.lessons import data_files
from kernelcourse.study.cells import CHECK, cell_digest, early_cells
from kernelgrade.authoring.release import student_version
from kernelgrade.authoring.source import Source
from kernelgrade.notebook import Cell, Notebook, read_notebook, release_digest
from kernelgrade.storage import Json

Role = Literal["answer", "written", "test", "task", "locked", "free"]
"""An "answer" is marked by a "test", and a "written" answer or a "task" by a person."""


@dataclass(frozen=True, eq=False)
class Part:
    """One cell of a lesson, as the master has it and as students are given it."""

    master: Cell
    released: Cell
    meta: Json
    """nbgrader's metadata."""

    @property
    def name(self) -> str:
        return self.master.name

    @property
    def points(self) -> float:
        return self.meta.get("points", 0)

    @cached_property
    def role(self) -> Role:
        if self.meta.get("solution"):
            return "written" if self.meta.get("grade") else "answer"
        if self.meta.get("grade") and self.master.kind == "code":
            return "test"
        if self.meta.get("task") or self.meta.get("grade"):
            return "task"
        return "locked" if self.meta.get("locked") else "free"

    @cached_property
    def exercise(self) -> str | None:
        """The exercise that this cell checks, if it is a call of `kc.check`."""
        match = CHECK.fullmatch(self.master.source.strip())
        return match[1] if match and self.role == "test" else None

    @cached_property
    def scheme(self) -> str:
        regions = re.findall("BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME", self.master.source, re.M)
        return "\n".join(regions)


class Lesson:
    """Each property is worked out on first use, so a fault in one master holds up no other lesson."""

    def __init__(self, path: Path) -> None:
        self.path, self.name, self.data = path, path.stem, path.read_bytes()
        self.source = Source(path)

    @cached_property
    def cells(self) -> list[Cell]:
        return read_notebook(self.data).cells

    @cached_property
    def _student_version(self) -> bytes:
        return student_version(self.path).encode()

    @cached_property
    def released(self) -> Notebook:
        return read_notebook(self._student_version)

    @cached_property
    def parts(self) -> list[Part]:
        metadata = [cell["metadata"] for cell in json.loads(self._student_version)["cells"]]
        return [
            Part(master, replace(released, id=master.id), meta.get("nbgrader", {}))
            for master, released, meta in zip(self.cells, self.released.cells, metadata, strict=True)
        ]

    @cached_property
    def exercises(self) -> list[str]:
        return [part.exercise for part in self.parts if part.exercise]

    @cached_property
    def imports(self) -> list[str]:
        """The import statements of the cells that students are given."""
        found = []
        for part in self.parts:
            with suppress(SyntaxError):
                body = ast.parse(part.released.source).body if part.released.kind == "code" else []
                found += [ast.unparse(line) for line in body if isinstance(line, ast.Import | ast.ImportFrom)]
        return found

    @cached_property
    def files(self) -> list[Path]:
        """Data that lies beside the master."""
        return data_files(self.path.parent)

    @property
    def automatic_points(self) -> float:
        return sum(part.points for part in self.parts if part.role == "test")

    @property
    def manual_points(self) -> float:
        return sum(part.points for part in self.parts if part.role in ("written", "task"))

    def likeness(self, notebook: Notebook) -> int:
        """How many of the lesson's answers and tests the notebook holds, by id or by function."""
        held = {cell.name for cell in notebook.cells}
        code = Cell("code", "\n".join(cell.source for cell in notebook.cells if cell.kind == "code"))
        return sum(cell.name in held or code.defines(cell.name) for cell in self.cells if cell.name)

    def with_given_cells_marked(self, notebook: Notebook) -> list[Cell]:
        """The notebook's cells, with `is_as_released` set on each that holds nothing of the student's."""
        given = {("", ()), *((cell.source.strip(), cell.pictures) for cell in self.released.cells)}
        given.update((cell.source.strip(), cell.pictures) for cell in self._vouched_for(notebook))
        early = early_cells(self.name)
        given.update(
            (cell.source.strip(), ()) for cell in notebook.cells if cell_digest(cell.source) in early
        )
        return [
            replace(cell, is_as_released=True) if (cell.source.strip(), cell.pictures) in given else cell
            for cell in notebook.cells
        ]

    def _vouched_for(self, notebook: Notebook) -> list[Cell]:
        """The lesson's own cells in this notebook, if its digest shows that only answers have been edited.

        A notebook of format 1 lists no cells as released, so this is how its older wording is known.
        """
        parts = {part.master.id: part for part in self.parts}
        cells = [
            part.released if part.role in ("answer", "written") else cell
            for cell in notebook.cells
            if (part := parts.get(cell.id))
        ]
        return cells if release_digest(cell.source for cell in cells) == notebook.release else []
