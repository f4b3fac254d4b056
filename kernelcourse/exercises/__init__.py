"""Check an answer, or ask for a hint. Each lessonNN module beside this one declares a lesson's exercises."""

import os
import pkgutil
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, partial
from importlib import import_module

from kernelcourse.exercises.calling import call
from kernelcourse.exercises.cases import cases_of
from kernelcourse.exercises.declaration import Exercise, Function
from kernelcourse.exercises.marking import mark
from kernelcourse.exercises.messages import Hint, Result

_hints_given: Counter[str] = Counter()


def check(name: str, answer: Function) -> Result:
    """Try `answer` on the exercise's inputs, and say how it did."""
    exercise = find(name)
    result = mark(exercise, partial(call, exercise, answer), cases_of(exercise))
    # nbgrader gives full marks to a cell that neither raises nor shows a score, and nbval passes it.
    mode = os.environ.get("NBGRADER_EXECUTION")
    if (mode == "autograde" and result.score == 0) or (mode == "validate" and result.score < 1):
        raise AssertionError(result.message)
    return result


def hint(name: str) -> Hint:
    """The next hint. After the last they start again."""
    hints = find(name).hints
    number = _hints_given[name] % len(hints)
    _hints_given[name] += 1
    return Hint(f"{name}: hint {number + 1} of {len(hints)}", hints[number])


@cache
def find(name: str) -> Exercise:
    for exercise in declared():
        if exercise.name == name:
            return exercise
    close = get_close_matches(str(name), [exercise.name for exercise in declared()], n=1)
    raise ValueError(f"name: there is no exercise {name!r}." + (f" Is it {close[0]!r}?" if close else ""))


def declared() -> Iterator[Exercise]:
    """Every exercise, in the order of the course."""
    for module in pkgutil.iter_modules(__path__):
        if module.name.startswith("lesson"):
            members = vars(import_module(f"{__name__}.{module.name}")).values()
            yield from (member for member in members if isinstance(member, Exercise))
