"""A master as grading needs it, and a submission reduced to the text of its cells."""

import ast
import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from kernelcourse.exercises import find
from kernelcourse.start import PACKAGE
from kernelgrade.masters import CHECK
from kernelgrade.release import student_version
from kernelgrade.wire import writable

MAX_BYTES = 64 << 20
MAX_CELLS = 1_000
MAX_SOURCE = 2 << 20
LOADED = time.time()
Json = dict[str, Any]


class Unreadable(ValueError):
    """A file is not a notebook that can be graded. The message says why."""


@dataclass(frozen=True)
class Cell:
    kind: str
    """Either "code" or "markdown"."""
    source: str
    id: str = ""
    name: str = ""
    """nbgrader's id."""

    def defines(self, function: str) -> bool:
        if self.kind != "code" or function not in self.source:
            return False
        name = re.escape(function)
        return bool(re.search(rf"^(?:[ \t]*def +{name}\b|{name} *=(?!=))", self.source, re.M))


def read_cells(data: bytes) -> list[Cell]:
    """Outputs, attachments and other metadata are left behind, so nothing later has to distrust them."""
    if len(data) > MAX_BYTES:
        raise Unreadable(f"it is larger than {MAX_BYTES >> 20} MB")
    if not data.strip():
        raise Unreadable("it is empty")
    if data.startswith(b"%PDF"):
        raise Unreadable("it is a PDF, not a notebook")
    try:
        raw = json.loads(data)["cells"]
        if len(raw) > MAX_CELLS:
            raise Unreadable(f"it has more than {MAX_CELLS:,} cells")
        cells = [_cell(cell) for cell in raw]
    except (json.JSONDecodeError, UnicodeError, RecursionError):
        is_json = data.lstrip().startswith(b"{")
        raise Unreadable("it is cut off or damaged" if is_json else "it is not a notebook") from None
    except Unreadable:
        raise
    except (KeyError, TypeError, AttributeError, ValueError):
        raise Unreadable("it is not a notebook of format 4") from None
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE:
        raise Unreadable(f"its cells hold more than {MAX_SOURCE >> 20} MB of text")
    return cells


def _cell(raw: Json) -> Cell:
    name = ((raw.get("metadata") or {}).get("nbgrader") or {}).get("grade_id", "")
    source = writable("".join(raw.get("source") or "")).replace("\r\n", "\n")
    return Cell(
        "code" if raw["cell_type"] == "code" else "markdown", source, str(raw.get("id", "")), str(name)
    )


@dataclass(frozen=True)
class Part:
    """One cell of a lesson."""

    master: Cell
    released: Cell
    meta: Json
    """nbgrader's metadata."""

    @cached_property
    def role(self) -> str:
        """An "answer" is graded by a test, and a "written" one, or a "task", by a person."""
        if self.meta.get("solution"):
            return "written" if self.meta.get("grade") else "answer"
        if self.meta.get("grade") and self.master.kind == "code":
            return "test"
        return (
            "task"
            if self.meta.get("task") or self.meta.get("grade")
            else "locked"
            if self.meta.get("locked")
            else "free"
        )

    @cached_property
    def exercise(self) -> str | None:
        match = CHECK.fullmatch(self.master.source.strip())
        return match[1] if match and self.role == "test" else None

    @property
    def scheme(self) -> str:
        return "\n".join(
            re.findall("BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME", self.master.source, re.M)
        )


class Lesson:
    """Each part is worked out on first use, so a fault in one master holds up no other lesson."""

    def __init__(self, path: Path) -> None:
        self.path, self.name, self.data = path, path.stem, path.read_bytes()

    @cached_property
    def cells(self) -> list[Cell]:
        return read_cells(self.data)

    @cached_property
    def parts(self) -> list[Part]:
        released = json.loads(student_version(self.path))["cells"]
        return [
            Part(master, replace(_cell(raw), id=master.id), raw["metadata"].get("nbgrader", {}))
            for master, raw in zip(self.cells, released, strict=True)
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
        return sorted(p for p in self.path.parent.glob("[!.]*") if p.is_file() and p.suffix != ".ipynb")

    @cached_property
    def digest(self) -> bytes:
        """Changes when the master does, or any of the package except other lessons' modules."""
        own = {find(name).reference.__module__.rpartition(".")[2] for name in self.exercises}
        for module in list(own):
            own.update(re.findall(r"lesson\w+", (PACKAGE / "exercises" / f"{module}.py").read_text("utf-8")))
        code = sorted(path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".csv"))
        used = [path for path in code if not path.stem.startswith("lesson") or path.stem in own]
        # A server that has run since before an edit grades by the old code. That must not pass for the new.
        is_stale = any(path.stat().st_mtime > LOADED for path in used)
        return sha256(
            b"".join([bytes(is_stale), self.data, *(path.read_bytes() for path in used + self.files)])
        ).digest()

    def points(self, is_manual: bool) -> float:
        return sum(
            part.meta.get("points", 0)
            for part in self.parts
            if part.role in (("written", "task") if is_manual else ("test",))
        )

    def likeness(self, cells: list[Cell]) -> int:
        """How many of the lesson's answers and tests these cells hold, by id or by function."""
        held, code = {cell.name for cell in cells}, "\n".join(c.source for c in cells if c.kind == "code")
        return sum(
            cell.name in held or Cell("code", code).defines(cell.name) for cell in self.cells if cell.name
        )
