"""A digest of everything besides the submission that a grade depends on, to tell when to grade again."""

import os
import sys
from functools import lru_cache
from pathlib import Path

from kernelcourse.lessons import PACKAGE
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
    """Changes with the lesson's folder, the two packages or the installed libraries."""
    files = _source_files()
    if files != _LOADED:
        raise ValueError("the package has changed since this program started. Restart it, and grade again.")
    contents = [lesson.data, *(path.read_bytes() for path in [*files, *lesson.files])]
    return digest(b"".join(contents) + repr((lesson.source.digest, sys.version, _installed())).encode())


def _installed() -> list[str]:
    """The libraries that a notebook can import. The names of their records include their versions."""
    folders = [folder for folder in sys.path if folder.endswith("-packages") and os.path.isdir(folder)]
    return sorted({name for folder in folders for name in os.listdir(folder)} - {"__pycache__"})
