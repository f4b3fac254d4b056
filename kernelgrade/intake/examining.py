"""Find out what each file is, and which of those that a student handed in together is the one to grade."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from kernelgrade.intake.attempt import Attempt, Kind
from kernelgrade.intake.files import File
from kernelgrade.lesson import Lesson
from kernelgrade.lms.canvas import entry_problem
from kernelgrade.lms.origin import Origin
from kernelgrade.notebook import Cell, Unreadable, read_notebook
from kernelgrade.storage import digest


@dataclass(frozen=True)
class Examined:
    file: File
    origin: Origin
    copy: str
    """The name under which it is kept: its digest, and its suffix."""
    kind: Kind
    lesson: str = ""
    """The lesson that it holds, or that its name gives, if any."""
    problem: str = ""
    typed: frozenset[str] = frozenset()
    """A digest of each cell that the student has typed in."""
    answered: int = 0

    def in_assignment(self, lesson: str) -> "Examined":
        """The file as it counts when it is handed in for this lesson."""
        if self.lesson in ("", lesson) or self.kind == Kind.OTHER_FILE:
            return self
        return replace(self, kind=Kind.OTHER_LESSON, problem=f"it is a notebook of {self.lesson}")

    @property
    def order(self) -> tuple[int, str]:
        """What the system or the student's zip says of which file is the later."""
        return self.origin.number, self.file.date + self.file.date_in_zip


def examine(file: File, origin: Origin, lessons: Mapping[str, Lesson]) -> Examined:
    named, copy = next((name for name in lessons if name in file.path), ""), ""
    try:
        copy = copy_name(data := file.read(), file.path)
        notebook = read_notebook(data)
    except Unreadable as why:
        kind = Kind.WORK if file.path.lower().endswith(".ipynb") else Kind.OTHER_FILE
        return Examined(file, origin, copy, kind, named, entry_problem(file.path) or str(why))
    likeness, _, name = max((it.likeness(notebook), it.name == named, it.name) for it in lessons.values())
    if not likeness:
        return Examined(file, origin, copy, Kind.OTHER_FILE, named, "it holds none of the course's exercises")
    cells = lessons[name].with_given_cells_marked(notebook)
    typed = [cell for cell in cells if not cell.is_as_released]
    answered = _answers(typed, lessons[name])
    digests = frozenset(digest(repr((cell.source.strip(), cell.pictures))) for cell in typed)
    return Examined(file, origin, copy, _kind(cells, answered, lessons[name]), name, "", digests, answered)


def copy_name(data: bytes, path: str) -> str:
    suffix = PurePosixPath(path).suffix.lower()
    return digest(data) + (suffix if re.fullmatch(r"\.[a-z0-9]{1,8}", suffix) else "")


def _answers(typed: list[Cell], lesson: Lesson) -> int:
    """How many of the lesson's questions these cells answer. Any text counts as one written answer."""
    names = [
        part.name
        for part in lesson.parts
        if part.role in ("answer", "written") and part.master.kind == "code"
    ]
    in_code = sum(any(cell.name == name or cell.defines(name) for cell in typed) for name in names)
    return in_code + any(cell.kind == "markdown" for cell in typed)


def _kind(cells: list[Cell], answered: int, lesson: Lesson) -> Kind:
    if not answered:
        return Kind.UNTOUCHED
    defined = sum(any(cell.defines(exercise) for cell in cells) for exercise in lesson.exercises)
    return Kind.SCRATCH if 2 * defined < len(lesson.exercises) else Kind.WORK


def as_attempt(handed_in: list[Examined], lesson: str, download: str = "") -> Attempt:
    """Describe the files of one hand-in by the best of them."""
    files = [examined.in_assignment(lesson) for examined in handed_in]
    worked = [examined for examined in files if examined.kind > Kind.UNTOUCHED and not examined.problem]
    drafts = [a for a in worked if any(a.typed < b.typed and a.kind <= b.kind for b in worked)]
    best = max((examined for examined in files if examined not in drafts), key=_rank)
    rivals = [a.file.path for a in worked if a not in drafts and _could_be_meant(a, best)]
    rivals += [a.file.path for a in files if a.problem and a.kind == Kind.WORK and a.order > best.order]
    return Attempt(
        lesson,
        replace(best.origin, number=max(examined.origin.number for examined in files)),
        download,
        best.file.date,
        best.file.path,
        best.copy,
        best.kind,
        version=digest(" ".join(sorted(best.typed))) if best.typed else best.copy or digest(best.file.path),
        answered=best.answered,
        problem=best.problem,
        doubt=f"{best.file.path} is graded, but {rivals[0]} has other answers" if rivals else "",
        others={examined.file.path: examined.copy for examined in files if examined is not best},
    )


def _rank(examined: Examined) -> tuple:
    """The highest counts. `name (2).ipynb` follows `name (1).ipynb`."""
    numbered = re.search(r"\((\d{1,3})\)\.ipynb$", examined.file.path)
    last_resort = examined.answered, int(numbered[1]) if numbered else 0, examined.file.path
    return examined.kind, not examined.problem, examined.order, *last_resort


def _could_be_meant(rival: Examined, best: Examined) -> bool:
    """Whether it has work that the best file lacks, and is not simply an earlier state of it."""
    is_superseded = rival.order < best.order and rival.answered <= best.answered
    return not rival.typed <= best.typed and not is_superseded
