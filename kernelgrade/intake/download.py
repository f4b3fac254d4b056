"""Read a download: whose each file is, and what it holds. Nothing is stored here."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from nbgrader.utils import parse_utc

from kernelgrade.intake.attempt import Attempt, Kind
from kernelgrade.intake.examining import Examined, as_attempt, examine
from kernelgrade.intake.files import File
from kernelgrade.lesson import Lesson
from kernelgrade.lms.origin import Origin
from kernelgrade.storage import digest

STAMP = "timestamp.txt"
NOBODYS = (
    "its path does not say whose it is. Put it in a folder of its own, named with the id on the class sheet."
)


@dataclass(frozen=True)
class Download:
    name: str
    files: list[Examined]

    @property
    def digest(self) -> str:
        return digest(repr([(it.file.path, it.file.date, it.copy, it.origin.time) for it in self.files]))

    @property
    def notebooks(self) -> list[Examined]:
        return [examined for examined in self.files if examined.kind >= Kind.UNTOUCHED]

    def by_lesson_folder(self) -> dict[str, "Download"]:
        """If it is laid out as STUDENT/LESSON/FILE, the download that each lesson's folders make."""
        if not self.notebooks or not all(examined.origin.lesson for examined in self.notebooks):
            return {}
        worked = [examined for examined in self.notebooks if examined.kind > Kind.UNTOUCHED]
        return {
            lesson: Download(self.name, [it for it in self.files if it.origin.lesson == lesson])
            for lesson in sorted({examined.origin.lesson for examined in worked or self.notebooks})
        }

    def attempts(self, lesson: str) -> list[Attempt]:
        """An attempt for each student, or for each of a student's times where the download gives them."""
        hand_ins, source = defaultdict(list), self.digest
        for examined in self.files:
            hand_ins[examined.origin.student, examined.origin.name, examined.origin.time].append(examined)
        return [as_attempt(files, lesson, source) for files in hand_ins.values()]


def read_download(
    name: str,
    listed: list[File],
    read_paths: Callable[[list[str]], dict[str, Origin]],
    lessons: Mapping[str, Lesson],
) -> tuple[Download, list[str]]:
    """The download, and a remark on each file that is nobody's."""
    stamps = {file.path: file for file in listed if file.path.endswith(f"/{STAMP}")}
    files = [file for file in listed if file.path not in stamps]
    origins, examined, remarks = read_paths([file.path for file in files]), [], []
    for file in files:
        origin = origins.get(file.path)
        if origin is None or not _can_name_a_folder(origin.student):
            remarks.append(f"{file.path}: {NOBODYS}")
            continue
        if not origin.time:
            origin = origin.at(read_stamp(stamps.get(f"{file.path.rpartition('/')[0]}/{STAMP}")))
        examined.append(examine(file, origin, lessons))
    return Download(name, examined), remarks


def read_stamp(file: File | None) -> datetime | None:
    """The time, in UTC, in one of nbgrader's time stamps."""
    with suppress(ValueError, OverflowError):
        return parse_utc(file.read().decode().strip()) if file else None
    return None


def _can_name_a_folder(student: str) -> bool:
    return 0 < len(student.encode()) <= 128 and student.isprintable() and not student.startswith(".")
