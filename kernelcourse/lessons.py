"""Find the lessons that are installed, and load their modules.

A lesson is a folder that holds a notebook of its own name. Beside that lie its recorded checks, its judges
and its figures.
"""

import os
import re
import sys
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from types import ModuleType

PACKAGE = Path(__file__).parent
NOTEBOOKS = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"
"""A wheel carries the lessons inside the package. In a clone they lie beside it."""
PLACES = [NOTEBOOKS]
"""Where lessons are looked for. Grading puts the lesson at hand first."""
DATA = (".csv", ".tsv", ".txt", ".json", ".npy", ".npz", ".png", ".jpg", ".svg")
"""The kinds of file beside a master that students are given with its notebook."""


def lesson_folders() -> list[Path]:
    notebooks = (path for place in PLACES for path in sorted(place.glob("*/*.ipynb")))
    return [path.parent for path in notebooks if path.stem == path.parent.name]


def data_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix in DATA and path.is_file())


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file so that a run which is killed does not leave it half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(data)
    os.replace(draft, path)


def short_name(lesson: str) -> str:
    """The name by which a lesson's figures are imported: lesson03 for 03-representer-theorem."""
    numbered = re.match(r"\d+", lesson)
    return f"lesson{numbered[0]}" if numbered else re.sub(r"\W", "_", lesson)


def load_module(folder: Path, name: str) -> ModuleType:
    """Import one of a lesson's files. They can import from each other, as in `from .judges import STEPS`."""
    sources = b"".join(
        [bytes(folder.resolve()), *(path.read_bytes() for path in sorted(folder.glob("*.py")))]
    )
    package = f"{__name__}.{short_name(folder.name)}_{sha256(sources).hexdigest()[:8]}"  # new after each edit
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(folder.resolve())]
    return import_module(f"{package}.{name}")
