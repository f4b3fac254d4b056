"""What the search keeps of a submission, and the course's own answers, from which one could be copied."""

import ast
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from kernelcourse.lessons import PACKAGE
from kernelgrade.copies.features import Features, remarks, token_runs, word_pairs
from kernelgrade.lesson import Lesson, Part
from kernelgrade.submission import Submission

MAX_TEXT = 10_000
"""Only this much of an answer is compared."""
MASTER = "the master"


@dataclass(frozen=True, eq=False)
class Work:
    student: str
    """Or, for the course's own, where it stands."""
    answers: dict[str, str]
    """The text of each answer that is not blank, by question."""
    mistakes: dict[str, str] = field(default_factory=dict)
    """What the check said of each answer that it did not pass."""
    name: str = ""
    is_the_courses: bool = False


def questions(lesson: Lesson) -> list[Part]:
    return [part for part in lesson.parts if part.role in ("answer", "written")]


def is_proof(part: Part) -> bool:
    """Whether the answer is a chain: the master's function does nothing but return a string."""
    with suppress(SyntaxError):
        match ast.parse(part.master.source).body:
            case [ast.FunctionDef(body=[ast.Return(ast.Constant(str()))])]:
                return True
    return False


def work_of(submission: Submission) -> Work:
    cells, parts = submission.graded.named, submission.lesson.parts
    answered = [cells[part.name] for part in questions(submission.lesson) if part.name in cells]
    checks = [(part, cells[part.name].finding) for part in parts if part.exercise and part.name in cells]
    return Work(
        submission.student,
        {cell.name: cell.text[:MAX_TEXT] for cell in answered if not cell.finding.is_blank},
        {
            str(it.exercise): said.mistake or said.verdict
            for it, said in checks
            if (said.score or 0) < it.points
        },
        str(submission.name),
    )


def masters_work(lesson: Lesson) -> Work:
    answers = {
        part.name: "\n".join(line for line in part.master.source.splitlines() if not _is_marker(line))
        for part in questions(lesson)
    }
    return Work(MASTER, answers, is_the_courses=True)


@dataclass(frozen=True)
class LibraryFunction:
    where: str
    source: str
    code: Features
    prose: Features


@cache
def library() -> list[LibraryFunction]:
    """Each function of the package's kernels and models, which students can read."""
    found = []
    for path in sorted([*PACKAGE.glob("kernels/*.py"), *PACKAGE.glob("models/*.py")]):
        lines = (text := path.read_text("utf-8")).splitlines()
        top = ast.parse(text).body
        for node in top + [inner for it in top if isinstance(it, ast.ClassDef) for inner in it.body]:
            if isinstance(node, ast.FunctionDef):
                source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                where = f"the library ({path.relative_to(PACKAGE).as_posix()}, {node.name})"
                found.append(LibraryFunction(where, source, token_runs(source), word_pairs(remarks(source))))
    return found


def _is_marker(line: str) -> bool:
    return line.strip().startswith(("### BEGIN", "### END", "=== BEGIN", "=== END"))
