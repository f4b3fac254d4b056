"""With no LMS: a folder or zip for each student, and a sheet with a column of ids."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from kernelgrade.lms.origin import Hints, Origin, as_id, shared_start
from kernelgrade.lms.sheet import Sheet
from kernelgrade.lms.table import Table

NOBODYS = {"submitted", "submissions", "work", "notebooks", "kernelcourse"}
"""Folders that are named after no student."""


def origins(paths: list[str], hints: Hints) -> dict[str, Origin]:
    """A file has an origin only if just one of the folders above it could be its student's."""
    folders = {path: _folders(path, hints.lessons) for path in paths if not _leads_outside(path)}
    notebooks = [path for path in folders if path.lower().endswith(".ipynb")] or list(folders)
    wrapper = _wrapper([folders[path] for path in notebooks if folders[path]])
    options = {path: _options(names, wrapper) for path, names in folders.items()}
    certain = {options[path][0] for path in notebooks if len(options[path]) == 1}
    found = {}
    for path, names in folders.items():
        possible = map(_as_student, names or [PurePosixPath(path).stem])
        listed = [name for name in possible if name in hints.listed]
        known = [name for name in options[path] if name in certain or name in hints.students]
        if len(students := set(listed or known or options[path])) == 1:
            found[path] = Origin(students.pop(), lesson=_lesson_folder(path, hints.lessons))
    return found


def _leads_outside(path: str) -> bool:
    return bool({"", ".", ".."} & set(path.split("/")))


def _folders(path: str, lessons: Collection[str]) -> list[str]:
    return [name for name in path.split("/")[:-1] if name not in lessons and name.lower() not in NOBODYS]


def _wrapper(folders: list[list[str]]) -> list[str]:
    """The folders that hold the whole class: those that all share, if several students' lie below."""
    shared = shared_start(folders)
    return shared if len({names[len(shared)] for names in folders if names != shared}) > 1 else []


def _options(names: list[str], wrapper: list[str]) -> list[str]:
    """The students whom these folders could name. The folders in a student's zip are their own affair."""
    names = names[len(wrapper) :] if names[: len(wrapper)] == wrapper else names
    zips = [i for i, name in enumerate(names) if name.lower().endswith(".zip")]
    return [_as_student(name) for name in (names[: max(zips[0], 1)] if zips else names)]


def _as_student(folder: str) -> str:
    return as_id(re.sub(r"(?i)\.zip$", "", folder))


def _lesson_folder(path: str, lessons: Collection[str]) -> str:
    """The LESSON of STUDENT/LESSON/FILE. A copy of a student's work folder has lessons' folders too."""
    *above, folder, _ = ["", "", *path.split("/")]
    is_direct = above[-1].lower() not in NOBODYS and not above[-1].lower().endswith(".zip")
    return folder if folder in lessons and is_direct else ""


class PlainSheet(Sheet):
    @classmethod
    def id_columns(cls, table: Table) -> list[int]:
        return table.id_columns
