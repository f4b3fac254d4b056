"""How an author stores answers in a lesson's answers.py, each with the verdict that it must get."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kernelcourse.exercises.exercise import Function
from kernelcourse.exercises.messages import Result
from kernelcourse.lessons import load_module

READY_MADE = "Ready-made code"
HARMLESS: dict[str, dict[str, str]] = {}
"""For each exercise, the mutants of its solution that are still right, each with the reason."""
_answers: list["Answer"] = []


@dataclass(frozen=True)
class Answer:
    exercise: str
    function: Function
    is_right: bool
    told: str | None = None

    def __str__(self) -> str:
        return f"{self.exercise}-{self.function.__name__}"

    def is_rightly_diagnosed(self, result: Result) -> bool:
        return self.told in result.mistake if self.told else not result.mistake


def right(exercise: str) -> Callable[[Function], Function]:
    return _storing(exercise, True, None)


def wrong(exercise: str, told: str | None = None) -> Callable[[Function], Function]:
    """`told` is part of the sentence that names the mistake. Without it, no mistake may be named."""
    return _storing(exercise, False, told)


def ready_made(exercise: str) -> Callable[[Function], Function]:
    """An answer that gets its right result from the package or from a library."""
    return _storing(exercise, False, READY_MADE)


def harmless(exercise: str, mutant: str, why: str) -> None:
    """Note a mutant of the master's solution that is still a right answer."""
    HARMLESS.setdefault(exercise, {})[mutant] = why


def stored_answers(folder: Path) -> list[Answer]:
    if not (folder / "answers.py").exists():
        return []
    module = load_module(folder, "answers")
    return [answer for answer in _answers if answer.function.__module__ == module.__name__]


def _storing(exercise: str, is_right: bool, told: str | None) -> Callable[[Function], Function]:
    def store(function: Function) -> Function:
        _answers.append(Answer(exercise, function, is_right, told))
        return function

    return store
