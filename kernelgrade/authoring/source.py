"""A lesson's folder in solutions/: join the master's solutions and points with their declarations."""

import ast
import re
from dataclasses import fields
from functools import cached_property
from inspect import signature
from pathlib import Path
from typing import Any

import nbformat

from kernelcourse.exercises.exercise import Function
from kernelcourse.lessons import load_module
from kernelgrade.authoring.declaration import Declaration, DeclaredExercise
from kernelgrade.authoring.masters import checked_exercise
from kernelgrade.storage import digest


class Source:
    def __init__(self, master: Path) -> None:
        self.master, self.folder, self.name = master, master.parent, master.stem

    @cached_property
    def cells(self) -> list[Any]:
        return [
            cell for cell in nbformat.reader.reads(self.master.read_bytes()).cells if cell.cell_type == "code"
        ]

    @cached_property
    def points(self) -> dict[str, float]:
        """The points of each exercise that the master checks."""
        return {
            name: cell.metadata.nbgrader.points for cell in self.cells if (name := checked_exercise(cell))
        }

    @cached_property
    def homes(self) -> dict[str, Path]:
        """The folder that declares each exercise: this one, or else the lesson that it is borrowed from."""
        folders = [self.folder, *sorted(path.parent for path in self.folder.parent.glob("*/exercises.py"))]
        homes = {name: next((it for it in folders if _declaration(it, name)), None) for name in self.points}
        if lacking := [name for name, home in homes.items() if home is None]:
            raise ValueError(f"{self.master.name} checks {lacking[0]}, which no exercises.py declares")
        return {name: home for name, home in homes.items() if home}

    @cached_property
    def exercises(self) -> dict[str, DeclaredExercise]:
        return {name: self._joined(name) for name in self.points}

    @cached_property
    def digest(self) -> str:
        """Changes with anything in a lesson's folder that its recording is made from."""
        folders = sorted({self.folder, *self.homes.values()})
        modules = [path for it in folders for path in sorted(it.glob("*.py")) if path.name != "answers.py"]
        solutions = [self._answer_cell(name) for name in self.points]
        texts = [path.read_text("utf-8") for path in modules] + [cell.source for cell in self.cells[:1]]
        return digest(repr((texts, solutions, self.points)))

    def solution(self, name: str, source: str | None = None) -> Function:
        """The function that an answer cell, or this text in its place, defines after the first code cell."""
        setup = ast.parse(re.sub(r"(?m)^[%!].*", "", self.cells[0].source))
        setup.body = [line for line in setup.body if getattr(line, "module", "") != "kernelcourse.widgets"]
        names: dict[str, Any] = {"__name__": "notebook"}
        exec(compile(setup, self.master.name, "exec"), names)
        exec(compile(source or self._answer_cell(name), self.master.name, "exec"), names)
        return names[name]

    def _answer_cell(self, name: str) -> str:
        for cell in self.cells:
            if cell.metadata.get("nbgrader", {}).get("grade_id") == name:
                return cell.source
        raise ValueError(f"{self.master.name} checks {name}, but has no answer cell with that id")

    def _joined(self, name: str) -> DeclaredExercise:
        declaration = _declaration(self.homes[name], name)
        assert declaration
        try:
            solution = self.solution(name)
        except Exception as error:
            why = f"{type(error).__name__}: {error}"
            raise ValueError(
                f"{self.master.name}: {name} must be defined by its cell and the first ({why})"
            ) from None
        declared = {field.name: getattr(declaration, field.name) for field in fields(declaration)}
        declared["reference"] = declaration.reference or solution
        return DeclaredExercise(
            **declared,
            name=name,
            parameters=tuple(signature(solution).parameters),
            points=self.points[name],
            sentences=tuple(declaration.mistakes),
        )


def _declaration(folder: Path, name: str) -> Declaration | None:
    path = folder / "exercises.py"
    if not path.exists() or name not in path.read_text("utf-8"):
        return None
    found = getattr(load_module(folder, "exercises"), name, None)
    return found if isinstance(found, Declaration) else None
