"""Make the students' notebooks from the masters, with nbgrader's own steps."""

import json
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps

from kernelgrade.masters import CheckMaster, masters

STEPS = (
    CheckMaster,
    steps.LockCells,
    steps.ClearSolutions,
    steps.ClearOutput,
    steps.ClearHiddenTests,
    steps.ClearMarkScheme,
    steps.ComputeChecksums,
    steps.CheckCellMetadata,
)


def student_version(master: Path) -> str:
    """The text of the student's notebook. It depends on the master's cells alone."""
    notebook = nbformat.read(master, as_version=4)
    notebook.metadata = {
        "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    try:
        for step in STEPS:
            notebook, _ = step().preprocess(notebook, {})
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"{master.name}: {error}") from None
    notebook.metadata["kernelcourse"] = {"lesson": master.stem, "digest": _digest(notebook)}
    return nbformat.writes(notebook) + "\n"


def write_student_notebooks(course: Path, lessons: Sequence[str] = ()) -> list[Path]:
    """Bring notebooks/ up to date, and return what changed. If anything is refused, nothing is written."""
    stale = {}
    for master in masters(course, lessons):
        path, text = course / "notebooks" / master.stem / master.name, student_version(master).encode()
        if path.exists() and _is_edited(path):
            raise ValueError(f"someone has typed in {path}. Move it away or delete it, and run this again.")
        if not path.exists() or path.read_bytes() != text:
            stale[path] = text
    for path, text in stale.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
    return list(stale)


def _digest(notebook: NotebookNode) -> str:
    sources = [cell.source for cell in notebook.cells if cell.source.strip()]
    return sha256(json.dumps(sources).encode()).hexdigest()[:16]


def _is_edited(path: Path) -> bool:
    notebook = nbformat.read(path, as_version=4)
    return notebook.metadata.get("kernelcourse", {}).get("digest") != _digest(notebook)
