"""List the files of a Canvas, Moodle or Blackboard download, or of plain folders, and whose they are."""

import re
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from io import BytesIO
from itertools import takewhile
from pathlib import Path
from typing import IO

from kernelgrade.lesson import MAX_BYTES, Unreadable

MAX_ENTRIES, MAX_UNZIPPED = 50_000, 8 << 30
CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|__pycache__/|\.(?!\.?/)|(submission_secret\.txt|origin\.json|Thumbs\.db)$)"
    r"|_attempt_[\d-]{19}\.txt$"
)
MOODLE = re.compile(r"_(?P<student>\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"(^|/)(?P<student>[^_/]*_[^/]+?)_attempt_(?P<time>\d{4}(-\d\d){5})_")
"""Its `student` still has the assignment's name in front."""
CANVAS = re.compile(
    r"^(?P<folder>[^/]+/)??[^/]+?(?P<late>_LATE|_late)?_(?P<student>\d+)_(?P<order>\d+)_[^/]+(\.zip/.*)?$"
)
NO_MARKUP = str.maketrans('<>"', "‹›”")
"""Formgrader writes a student's id into its pages as it is."""


@dataclass
class File:
    path: str
    size: int
    modified: tuple[int, ...]
    open: Callable[[], IO[bytes]]
    student: str = ""
    order: int = 0
    """Rises from one attempt to the next, where the system says."""
    time: datetime | None = None
    """Local time."""
    is_late: bool = False

    def read(self) -> bytes:
        if self.size > MAX_BYTES:
            raise Unreadable(f"it is larger than {MAX_BYTES >> 20} MB")
        try:
            with self.open() as file:
                return file.read(self.size)
        except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise Unreadable(f"it cannot be opened ({error})") from None


def list_files(path: Path) -> list[File]:
    """With the contents of the students' own zips, and without the clutter of systems and editors."""
    if not path.exists():
        raise ValueError(f"there is no {path}")
    files = []
    for file in _folder(path) if path.is_dir() else _zip(path):
        inner = []
        if file.path.lower().endswith(".zip"):
            with suppress(ValueError):  # it is then reported as a file that is no notebook
                inner = [_within(file, entry) for entry in _zip(BytesIO(file.read()), 1000, 4 * MAX_BYTES)]
        files += inner or [file]
    for file in files:
        file.path = unicodedata.normalize("NFC", file.path.replace("\\", "/"))
    return sorted((file for file in files if not CLUTTER.search(file.path)), key=lambda file: file.path)


def _folder(top: Path) -> Iterator[File]:
    for path in top.rglob("*"):
        if path.is_file() or path.is_symlink():
            stat = path.lstat()
            name = bytes(path.relative_to(top)).decode(errors="replace")
            yield File(
                name,
                stat.st_size,
                datetime.fromtimestamp(stat.st_mtime).timetuple()[:6],
                partial(_open, path),
            )


def _open(path: Path) -> IO[bytes]:
    if path.is_symlink():
        raise OSError("it is a link")
    return path.open("rb")


def _zip(source: Path | BytesIO, most: int = MAX_ENTRIES, largest: int = MAX_UNZIPPED) -> Iterator[File]:
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError):
        raise ValueError(f"{source} is neither a folder nor a whole zip file") from None
    entries = archive.infolist()
    if len(entries) > most or sum(entry.file_size for entry in entries) > largest:
        raise ValueError(f"{source} holds more than {most:,} files or {largest >> 30} GB. Split it up.")
    for entry in entries:
        name = entry.filename
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
        if not entry.is_dir():
            yield File(name, entry.file_size, entry.date_time, partial(archive.open, entry))


def _within(outer: File, entry: File) -> File:
    """An entry of a student's zip, which is opened again when needed rather than kept in memory."""
    name = entry.open.args[0].filename  # type: ignore[attr-defined]

    def opener() -> IO[bytes]:
        return zipfile.ZipFile(BytesIO(outer.read())).open(name)

    return File(f"{outer.path}/{entry.path}", entry.size, outer.modified + entry.modified, opener)


def name_students(files: list[File], lessons: Collection[str], known: set[str], is_nbgrader: bool) -> bool:
    """Fill in each file's student where its path gives one. Return whether the folders are plain."""
    _refuse_several_downloads(files)
    for system in () if is_nbgrader else (MOODLE, BLACKBOARD, CANVAS):
        matches = [(file, match) for file in files if (match := system.search(file.path))]
        places = {match["folder"] for _, match in matches} if system is CANVAS else {""}
        if 2 * len(matches) > len(files) and len(places) == 1:  # one download has one form
            for file, match in matches:
                with suppress(ValueError):  # there is no such date
                    _read_name(file, match.groupdict())
            if system is BLACKBOARD:
                _drop_assignment([file for file in files if file.student], known)
            return False
    folders = [[part for part in file.path.split("/")[:-1] if part not in lessons] for file in files]
    tops = {parts[0] for parts in folders if parts}
    below = {parts[1] for parts in folders if len(parts) > 1}
    is_wrapped = (
        not is_nbgrader and len(tops) == 1 and (len(below) > 1 or bool(tops & {"submitted", "submissions"}))
    )
    for file, parts in zip(files, folders, strict=True):
        if len(parts) > is_wrapped and not {"", ".", ".."} & set(parts):
            file.student = re.sub(r"(?i)\.zip$", "", parts[is_wrapped]).translate(NO_MARKUP)
    return True


def _refuse_several_downloads(files: list[File]) -> None:
    """In a folder of downloads, each would pass for one student's own zip."""
    students = defaultdict(set)
    for file in files:
        top, _, inner = file.path.partition("/")
        if top.lower().endswith(".zip") and inner.endswith(".ipynb"):
            match = MOODLE.search(inner) or BLACKBOARD.search(inner) or CANVAS.search(inner)
            is_own = MOODLE.search(top) or BLACKBOARD.search(top) or CANVAS.search(top)
            if match and not is_own:
                students[top].add(match["student"])
    if len(students) > 1 and len(students[top := max(students, key=lambda it: len(students[it]))]) > 1:
        raise ValueError(f"{top} is a whole download, and not the only one. Grade one zip at a time.")


def _drop_assignment(files: list[File], known: set[str]) -> None:
    """Either half of ASSIGNMENT_USER may hold underscores. The assignment is what the files share."""
    starts = zip(*(file.student.split("_")[:-1] for file in files), strict=False)
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, starts)))
    for file in files:
        words = file.student.split("_")
        endings = ["_".join(words[i:]) for i in range(1, (shared or len(words) - 1) + 1)]
        file.student = next((ending for ending in endings if ending in known), endings[-1])


def _read_name(file: File, said: dict[str, str]) -> None:
    file.order, file.is_late = int(said.get("order", 0)), bool(said.get("late"))
    if "time" in said:
        file.time = datetime.strptime(said["time"], "%Y-%m-%d-%H-%M-%S")
        file.order = int(said["time"].replace("-", ""))
    file.student = said["student"].translate(NO_MARKUP)
