"""The course's folder: its lessons and settings, and what grading keeps there."""

import fcntl
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets import Bool, Float
from traitlets.config import (
    Config,
    ConfigFileNotFound,
    Configurable,
    JSONFileConfigLoader,
    PyFileConfigLoader,
)

from kernelgrade.authoring.masters import masters
from kernelgrade.deadlines import Deadlines
from kernelgrade.gradebook import Book
from kernelgrade.intake.store import AttemptStore
from kernelgrade.lesson import Lesson
from kernelgrade.lms.name import Name
from kernelgrade.lms.roster import Roster
from kernelgrade.migration import migrate
from kernelgrade.removed_marks import RemovedMarks
from kernelgrade.storage import read_json, write_atomically, write_json


class Grading(Configurable):
    """The settings under c.Grading in nbgrader_config.py."""

    unconfined = Bool(False, help="Run students' code with all your rights.").tag(config=True)
    patience = Float(1.0, min=0.01, help="Multiplies every time limit.").tag(config=True)


class Course:
    """What it reads from .grading/ is read on first use, which must be inside `opened`."""

    def __init__(self, root: Path, config: Config | None = None) -> None:
        self.root, self.state_folder = root, root / ".grading"
        self.lessons = {path.stem: Lesson(path) for path in masters(root)}
        config = config or _load_config(root)
        self.settings, self.folders = Grading(config=config), CourseDirectory(config=config, root=str(root))
        self.submitted_folder = self.submitted("*", "*").parents[2]

    def submitted(self, student: str, lesson: str) -> Path:
        return self._notebook(self.folders.submitted_directory, student, lesson)

    def autograded(self, student: str, lesson: str) -> Path:
        return self._notebook(self.folders.autograded_directory, student, lesson)

    def _notebook(self, step: str, student: str, lesson: str) -> Path:
        return Path(self.folders.format_path(step, student, lesson), f"{lesson}.ipynb")

    def submitted_keys(self) -> list[tuple[str, str]]:
        """Each student and lesson that has a folder in submitted/."""
        folders = self.submitted_folder.glob("[!.]*/*/")
        return sorted((folder.parent.name, folder.name) for folder in folders if folder.name in self.lessons)

    @contextmanager
    def opened(self) -> Iterator[Book]:
        """Wait until no other run has the course, bring its formats up to date, and yield the gradebook."""
        self.state_folder.mkdir(mode=0o700, exist_ok=True)
        with _locked(self.state_folder / "lock"):
            removed = RemovedMarks(self.state_folder / "removed-marks.jsonl")
            try:
                with Book(self.folders.db_url, self.folders.course_id, self.deadlines, removed) as book:
                    migrate(self, book)
                    yield book
            except DatabaseError as error:
                advice = "Close any program that has it open, see that the disk has room, and run this again."
                raise OSError(f"the gradebook cannot be used: {error.orig}. {advice}") from None

    @cached_property
    def deadlines(self) -> Deadlines:
        return Deadlines(self.root, self.state_folder)

    @cached_property
    def store(self) -> AttemptStore:
        return AttemptStore(self.state_folder)

    @cached_property
    def seed(self) -> int:
        if not (path := self.state_folder / "seed").exists():
            write_atomically(path, b"%d\n" % secrets.randbits(128))
        if not (digits := path.read_text().strip()).isdecimal():
            raise ValueError(f"{path} must hold one whole number. Restore it, or delete it.")
        return int(digits)

    @cached_property
    def rosters(self) -> dict[str, Roster]:
        """The latest class sheet's roster, for each lesson that has had one."""
        stored = read_json(self.state_folder / "rosters.json")
        return {lesson: Roster(**roster) for lesson, roster in stored.items() if lesson in self.lessons}

    def roster(self, lesson: str) -> Roster:
        return self.rosters.get(lesson) or Roster()

    def listed_name(self, student: str) -> Name:
        """The student's name on the sheet of the last lesson that has one."""
        names = (self.rosters[lesson].names.get(student) for lesson in sorted(self.rosters, reverse=True))
        return Name.read(next(filter(None, names), ""))

    def save_rosters(self, rosters: dict[str, Roster]) -> None:
        path = self.state_folder / "rosters.json"
        write_json(path, read_json(path) | {lesson: asdict(roster) for lesson, roster in rosters.items()})
        self.rosters.update(rosters)


def _load_config(root: Path) -> Config:
    """nbgrader's settings, from wherever nbgrader itself looks. The course's own come last, and win."""
    config = Config()
    for folder in [*reversed(jupyter_config_path()), str(root)]:
        for loader, suffix in [(PyFileConfigLoader, "py"), (JSONFileConfigLoader, "json")]:
            with suppress(ConfigFileNotFound):
                config.merge(loader(f"nbgrader_config.{suffix}", folder).load_config())
    return config


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    with path.open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for another grading run to finish.", file=sys.stderr, flush=True)
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
