"""A digest of everything besides the submission that a grade depends on, to tell when to grade again."""

import os
import re
import sys
from functools import lru_cache
from pathlib import Path

from kernelcourse.exercises import find
from kernelcourse.start import PACKAGE
from kernelgrade.lesson import Lesson
from kernelgrade.storage import digest

FOLDERS = (PACKAGE, Path(__file__).parent)


def _source_files() -> dict[Path, int]:
    """Each file of the two packages, and when it was last changed."""
    paths = sorted(path for folder in FOLDERS for kind in ("py", "csv") for path in folder.rglob(f"*.{kind}"))
    return {path: path.stat().st_mtime_ns for path in paths if ".ipynb_checkpoints" not in path.parts}


_LOADED = _source_files()


@lru_cache(maxsize=100)
def version_of(lesson: Lesson) -> str:
    """Changes with the master, the grader, the libraries, or the package apart from other lessons."""
    files = _source_files()
    if files != _LOADED:
        raise ValueError("the package has changed since this program started. Restart it, and grade again.")
    own = _own_modules(lesson)
    used = [path for path in files if not _is_a_lessons_module(path) or path.stem in own]
    contents = [lesson.data, *(path.read_bytes() for path in used + lesson.files)]
    return digest(b"".join(contents) + repr((sys.version, _installed())).encode())


def _is_a_lessons_module(path: Path) -> bool:
    return path.parent.name in ("exercises", "widgets") and path.stem.startswith("lesson")


def _own_modules(lesson: Lesson) -> set[str]:
    """The modules that declare the lesson's exercises, and those that they or the master name."""
    own = {find(name).reference.__module__.rpartition(".")[2] for name in lesson.exercises}
    texts = [(PACKAGE / "exercises" / f"{module}.py").read_text("utf-8") for module in own]
    return own.union(re.findall(r"lesson\w+", " ".join([*texts, *lesson.imports])))


def _installed() -> list[str]:
    """The libraries that a notebook can import. The names of their records include their versions."""
    folders = [folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)]
    return sorted({name for folder in folders for name in os.listdir(folder)} - {"__pycache__"})
