"""List the files of a folder or zip, with those in the students' own zips."""

import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from kernelgrade.lms.blackboard import RECEIPT
from kernelgrade.notebook import MAX_BYTES, Unreadable

MAX_ENTRIES, MAX_UNZIPPED = 50_000, 8 << 30
CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|__pycache__/|earlier-versions/|\.(?!\.?/)|(submission_secret\.txt|origin\.json|Thumbs\.db)$)"
    f"|{RECEIPT.pattern}"
)


@dataclass
class File:
    path: str
    size: int
    date: str
    """When it was last changed, in ISO form. For a file in a student's zip, the zip's date."""
    open: Callable[[], IO[bytes]]
    date_in_zip: str = ""

    def read(self) -> bytes:
        if self.size > MAX_BYTES:
            raise Unreadable(f"it is larger than {MAX_BYTES >> 20} MB")
        try:
            with self.open() as file:
                return file.read(self.size)
        except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise Unreadable(f"it cannot be opened ({error})") from None


def list_files(path: Path) -> list[File]:
    """The files in a folder or zip, in order, without the clutter of systems and editors."""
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
            date = datetime.fromtimestamp(stat.st_mtime).isoformat()
            yield File(name, stat.st_size, date, partial(_open, path))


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
            date = "{}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*entry.date_time)
            yield File(name, entry.file_size, date, partial(archive.open, entry))


def _within(outer: File, entry: File) -> File:
    """An entry of a student's zip. The zip is opened again when needed, rather than kept in memory."""
    name = entry.open.args[0].filename  # type: ignore[attr-defined]

    def opener() -> IO[bytes]:
        return zipfile.ZipFile(BytesIO(outer.read())).open(name)

    return File(f"{outer.path}/{entry.path}", entry.size, outer.date, opener, entry.date)
