"""The course's folder, and the two steps that every way of grading takes: grade, then save."""

import fcntl
import json
import os
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from traitlets import Bool, Float
from traitlets.config import Config, Configurable, PyFileConfigLoader

from kernelgrade.deadlines import Deadlines
from kernelgrade.gradebook import KERNEL, Book, Marks
from kernelgrade.lesson import MAX_BYTES, Json, Lesson, Unreadable, read_cells
from kernelgrade.masters import masters
from kernelgrade.rebuild import rebuild
from kernelgrade.running import Session, run_all
from kernelgrade.sandbox import Sandbox


class Grading(Configurable):
    """The settings under c.Grading in nbgrader_config.py."""

    unconfined = Bool(False, help="Run students' code with all your rights.").tag(config=True)
    patience = Float(1.0, min=0.01, help="Multiplies every time limit.").tag(config=True)


@dataclass
class Submission:
    student: str
    lesson: Lesson
    graded: Json = field(default_factory=dict)
    """The graded notebook, unless there is a `problem`."""
    is_fresh: bool = False
    """Whether it was run just now, rather than found up to date in autograded/."""
    problem: str = ""
    marks: Marks = field(default_factory=Marks)


class Course:
    def __init__(self, root: Path, config: Config | None = None) -> None:
        self.root, self.state = root, root / ".grading"
        self.lessons = {path.stem: Lesson(path) for path in masters(root)}
        config = config or PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
        self.settings, self.folders = Grading(config=config), CourseDirectory(config=config, root=str(root))
        self.everything = self.submitted("*", "*").parents[2]
        """The folder submitted/."""
        self.deadlines = Deadlines(root)
        self.state.mkdir(mode=0o700, exist_ok=True)
        self._is_proved, self._proving = False, threading.Lock()

    def submitted(self, student: str, lesson: str) -> Path:
        return self._notebook(self.folders.submitted_directory, student, lesson)

    def autograded(self, student: str, lesson: str) -> Path:
        return self._notebook(self.folders.autograded_directory, student, lesson)

    def _notebook(self, step: str, student: str, lesson: str) -> Path:
        return Path(self.folders.format_path(step, student, lesson), f"{lesson}.ipynb")

    @contextmanager
    def opened(self) -> Iterator[Book]:
        """The gradebook, once no other run has it."""
        with (self.state / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                print("Waiting for another grading run to finish.", file=sys.stderr, flush=True)
                fcntl.flock(lock, fcntl.LOCK_EX)
            if not (self.state / "seed").exists():
                write(self.state / "seed", b"%d\n" % secrets.randbits(128))
            attic = self.state / "removed-marks.jsonl"
            with Book(self.folders.db_url, self.folders.course_id, self.deadlines, attic) as book:
                yield book

    @cached_property
    def seed(self) -> int:
        if not (digits := (self.state / "seed").read_text().strip()).isdecimal():
            raise ValueError(f"{self.state / 'seed'} must hold one whole number. Restore it, or delete it.")
        return int(digits)

    def classes(self, listed: dict[str, list[str]]) -> dict[str, list[str]]:
        """The students on each lesson's latest sheet, once those just `listed` are noted."""
        path = self.state / "classes.json"
        classes = (json.loads(path.read_bytes()) if path.exists() else {}) | listed
        write(path, json.dumps(classes).encode())
        return {name: students for name, students in classes.items() if name in self.lessons}

    def grade(self, student: str, lesson: Lesson, sandbox: Sandbox) -> Submission:
        """Run the submission, unless its graded notebook is up to date. Any thread may do this."""
        try:
            data = _read(self.submitted(student, lesson.name))
            terms = f"{self.seed} {self.settings.patience} {self.settings.unconfined}".encode()
            stamp = {"digest": sha256(lesson.digest + terms + data).hexdigest()}
            with suppress(OSError, ValueError, KeyError):
                earlier = json.loads(self.autograded(student, lesson.name).read_bytes())
                if earlier["metadata"]["kernelcourse"] == stamp:
                    return Submission(student, lesson, earlier)
            if not lesson.likeness(cells := read_cells(data)):
                raise Unreadable("it holds none of this lesson's exercises")
        except Unreadable as why:
            return Submission(student, lesson, problem=str(why))
        with self._proving:
            sandbox.is_confined = not self.settings.unconfined
            if sandbox.is_confined and not self._is_proved:
                sandbox.prove(self.state)
                self._is_proved = True
        graded = {
            "cells": run_all(
                rebuild(cells, lesson), Session(sandbox, lesson, self.settings.patience), self.seed
            ),
            "metadata": {"kernelspec": KERNEL, "language_info": {"name": "python"}, "kernelcourse": stamp},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        return Submission(student, lesson, graded, is_fresh=True)

    def save(self, book: Book, submission: Submission) -> None:
        """Bring the gradebook and autograded/ up to date, and read the marks. Doing it twice is harmless."""
        student, lesson = submission.student, submission.lesson
        source, target = self.submitted(student, lesson.name), self.autograded(student, lesson.name)
        submission.marks = book.record(lesson, student, _time(source), submission.graded)
        if submission.problem:
            target.unlink(missing_ok=True)
        elif submission.is_fresh:
            write(target, json.dumps(submission.graded, indent=1).encode())
        for name in ("timestamp.txt", "submission_secret.txt"):  # the exchange returns feedback by these
            if submission.graded and source.with_name(name).exists():
                write(target.with_name(name), source.with_name(name).read_bytes())


def _time(notebook: Path) -> datetime | None:
    with suppress(OSError, ValueError, OverflowError):
        return parse_utc(notebook.with_name("timestamp.txt").read_text().strip())
    return None


def _read(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise Unreadable(f"there is no file {path.name}")
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_BYTES + 1))


def write(path: Path, data: bytes) -> None:
    """All of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(data)
    os.replace(draft, path)
