"""Choose each student's notebook for each lesson from a download, and put it into submitted/."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbgrader.utils import parse_utc

from kernelgrade.course import Course, write
from kernelgrade.downloads import File, list_files, name_students
from kernelgrade.lesson import Unreadable, read_cells


@dataclass
class Attempt:
    file: File
    lesson: str = ""
    problem: str = ""
    is_notebook: bool = False
    """Whether it was meant as a lesson's notebook, even if it is damaged."""
    is_scrap: bool = False
    """Whether it defines less than half of the lesson's functions, even as stubs."""
    is_untouched: bool = False

    @property
    def bundle(self) -> str:
        """The student's own zip that it came in, if any."""
        return self.file.path.lower().rpartition(".zip/")[0]

    @property
    def rank(self) -> tuple[Any, ...]:
        """The highest counts. `name (2).ipynb` follows `name (1).ipynb`."""
        copy = re.search(r"\((\d{1,3})\)\.ipynb$", self.file.path)
        number = int(copy[1]) if copy else 0
        recency = self.file.order, not self.problem, self.file.modified, number
        return self.is_notebook, not self.is_scrap, *recency


class Intake:
    """Nothing is stored under a name that it brings along, so nothing can land outside submitted/."""

    def __init__(self, course: Course, path: Path, lesson: str | None, listed: Iterable[str] = ()) -> None:
        self.course, self.remarks = course, list[str]()
        self.is_in_place = path.resolve() == course.everything.resolve()
        files = list_files(path)
        self.stamps = {file.path: file for file in files if file.path.endswith("/timestamp.txt")}
        files = [file for file in files if file.path not in self.stamps]
        known = {*listed, *(folder.name for folder in course.everything.glob("*/"))}
        self.is_plain = name_students(files, course.lessons, known, self.is_in_place)
        self.students = {file.student for file in files} - {""}
        self.attempts = list(self._meant([self._examine(file) for file in files]))
        counts = Counter(name for name, _ in {(a.lesson, a.file.student) for a in self.attempts if a.lesson})
        self.lessons = [lesson] if lesson else sorted(counts)
        self.main = [name for name in self.lessons if lesson or 2 * counts[name] >= max(counts.values())]
        """The lessons that the download is meant to hold, as against the odd wrong file."""

    def _examine(self, file: File) -> Attempt:
        named = next((name for name in self.course.lessons if name in file.path), "")
        try:
            cells = read_cells(file.read())
        except Unreadable as why:
            return Attempt(file, named, str(why), is_notebook=file.path.lower().endswith(".ipynb"))
        likeness, _, name = max((it.likeness(cells), n == named, n) for n, it in self.course.lessons.items())
        if not likeness:
            return Attempt(file, named, "it holds none of the course's exercises")
        lesson = self.course.lessons[name]
        defined = sum(any(cell.defines(exercise) for cell in cells) for exercise in lesson.exercises)
        given = {"", *(part.released.source.strip() for part in lesson.parts)}
        return Attempt(
            file,
            name,
            is_notebook=True,
            is_scrap=2 * defined < len(lesson.exercises),
            is_untouched=all(cell.source.strip() in given for cell in cells),
        )

    def _meant(self, attempts: list[Attempt]) -> Iterator[Attempt]:
        """A student who zips their whole folder does not mean to hand in the lessons yet to come."""
        worked = {
            (a.file.student, a.bundle) for a in attempts if a.bundle and not (a.problem or a.is_untouched)
        }
        for attempt in attempts:
            if attempt.is_untouched and (attempt.file.student, attempt.bundle) in worked:
                self._remark(attempt, "it is untouched, and came in a zip with other work")
            else:
                yield attempt

    def store(self) -> None:
        """Afterwards `remarks` names every file that is not graded."""
        groups = defaultdict(list)
        for attempt in self.attempts:
            student, lesson = (
                attempt.file.student,
                attempt.lesson or (self.main[0] if len(self.main) == 1 else ""),
            )
            if not (0 < len(student.encode()) <= 128 and student.isprintable() and student[0] != "."):
                self._remark(attempt, "its path does not say whose it is")
            elif not lesson:
                self._remark(attempt, f"{attempt.problem}, and nothing says which lesson it is for")
            else:
                groups[student, lesson].append(attempt)
        for (student, lesson), attempts in groups.items():
            target = self.course.submitted(student, lesson)
            if self.is_in_place and target.exists():
                attempts = [a for a in attempts if a.file.path != f"{student}/{lesson}/{target.name}"]
                if origin(target).get("file") not in [a.file.path for a in attempts]:  # it is no copy of ours
                    for other in attempts:
                        self._remark(other, other.problem or f"{target.name} counts instead")
                    continue
            *others, chosen = sorted(attempts, key=lambda attempt: attempt.rank)
            for other in others:
                self._remark(other, other.problem or f"{chosen.file.path} counts instead")
            self._store(chosen, target, has_rival=any(not other.problem for other in others))

    def _store(self, attempt: Attempt, target: Path, has_rival: bool) -> None:
        file, before = attempt.file, origin(target)
        data = b"" if attempt.problem else file.read()
        stamp = self._stamp(file)
        order = int(re.sub(r"\D", "", stamp)[:14]) if stamp and not file.order else file.order
        digest = sha256(data + attempt.problem.encode() + stamp.encode()).hexdigest()
        is_stray = not self.is_plain and target.stem not in self.main
        if before.get("digest") == digest and target.exists():
            return
        if 0 < order < before.get("order", 0) or (target.exists() and (is_stray or not attempt.is_notebook)):
            return self._remark(
                attempt, attempt.problem or "the notebook that is already in submitted/ counts"
            )
        notes = ["Canvas marks it late"] * file.is_late
        if is_stray:
            notes.append("handed in to another lesson's assignment")
        if has_rival and (attempt.problem or attempt.is_untouched or not order):
            notes.append(f"there are several notebooks, and {file.path} counts")
        if not attempt.problem:
            write(target, data)
        elif target.exists():
            target.replace(target.with_name(f".earlier-{target.name}"))
        if stamp:
            write(target.with_name("timestamp.txt"), stamp.encode())
        else:
            target.with_name("timestamp.txt").unlink(missing_ok=True)
        record = {
            "file": file.path,
            "digest": digest,
            "order": order,
            "problem": attempt.problem,
            "notes": notes,
        }
        write(target.with_name("origin.json"), json.dumps(record, indent=1).encode())

    def _stamp(self, file: File) -> str:
        """When it was handed in, as nbgrader writes that, if the download says."""
        if file.time:
            return f"{self.course.deadlines.in_utc(file.time)} UTC"
        with suppress(KeyError, ValueError, OverflowError):
            beside = self.stamps[f"{file.path.rpartition('/')[0]}/timestamp.txt"]
            return f"{parse_utc(beside.read().decode().strip())} UTC"
        return ""

    def _remark(self, attempt: Attempt, why: str) -> None:
        self.remarks.append(f"{attempt.file.path}: {why}")


def origin(notebook: Path) -> dict[str, Any]:
    """Where a notebook in submitted/ came from. Through the exchange a student can plant this file."""
    with suppress(OSError, ValueError):
        match record := json.loads(notebook.with_name("origin.json").read_bytes()):
            case {"file": str(), "digest": str(), "order": int(), "problem": str(), "notes": list()}:
                return record
    return {}
