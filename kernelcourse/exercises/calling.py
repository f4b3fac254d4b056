"""Call an answer once, and bring back only numbers and text. In grading, this runs in the confined worker."""

import io
import re
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any, Literal

import numpy as np

from kernelcourse.exercises.exercise import Arguments, Exercise, Function
from kernelcourse.exercises.forbidden import watching

MAX_TEXT = 600
Failure = Literal["", "name", "syntax", "machine"]
"""The kinds of error that need not happen on another computer. "machine" is a missing library or file."""
OTHER_VERSION = re.compile("was removed|unexpected keyword argument")


@dataclass(frozen=True)
class Outcome:
    """How one call ended. "stopped" means that it had to be ended from outside, and `text` says why."""

    kind: Literal["returned", "raised", "not tried", "forbidden", "stopped"]
    value: Any = None
    """None, a string, a float array, or a list of these."""
    text: str = ""
    printed: str = ""
    seconds: float = 0.0
    failure: Failure = ""


def call(exercise: Exercise, answer: Function, arguments: Arguments) -> Outcome:
    """Run a student's answer, watching for forbidden calls and catching what it prints."""
    printed, start = Printed(MAX_TEXT), time.thread_time()
    with redirect_stdout(printed), redirect_stderr(printed), watching(exercise, answer) as forbidden:
        outcome = run(exercise, answer, arguments)
    if forbidden:
        return Outcome("forbidden", text=forbidden[0])
    return replace(outcome, printed=printed.getvalue(), seconds=time.thread_time() - start)


def run(exercise: Exercise, answer: Function, arguments: Arguments) -> Outcome:
    """Run any answer on a fresh copy of the arguments."""
    arguments = deepcopy(arguments)
    try:
        with warnings.catch_warnings(action="ignore"):
            value = exercise.probe(answer, *arguments) if exercise.probe else answer(*arguments)
            return Outcome("returned", plain(value))
    except (Exception, SystemExit) as error:
        kind: Any = "not tried" if isinstance(error, NotImplementedError) else "raised"
        return Outcome(kind, text=explain(error, answer), failure=failure_of(error))


def plain(value: Any) -> Any:
    """The same value whether it came as a list, a tuple, a data frame, integers or fractions."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list | tuple | set | range | Iterator):
        items = [plain(item) for item in value]
        stacks = all(isinstance(item, np.ndarray) and item.shape == items[0].shape for item in items)
        return np.array(items) if stacks else items
    array = np.real_if_close(np.asarray(value.toarray() if hasattr(value, "toarray") else value))
    if array.dtype.kind == "U":
        return array.tolist()
    if array.dtype.kind == "c":
        raise TypeError("the result holds complex numbers, and must be real")
    try:
        return array.astype(float)
    except (TypeError, ValueError):
        raise TypeError(f"the result is a {type(value).__name__}, not numbers or text") from None


def explain(error: BaseException, answer: Function) -> str:
    """The error, and the last line of the answer's own code that it passed through."""
    text = f"{type(error).__name__}: {error}"[:MAX_TEXT]
    home = getattr(answer, "__module__", None)
    own = [
        step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals.get("__name__") == home
    ]
    if not own:
        return text
    (last,) = traceback.StackSummary.extract(iter(own[-1:]))
    return f"{text}\nin {last.name}, line {last.lineno}:  {(last.line or '')[:MAX_TEXT]}"


def failure_of(error: BaseException) -> Failure:
    """Whether another computer, with other libraries, files or cells, might not raise this error."""
    match error:
        case NameError():
            return "name"
        case SyntaxError():
            return "syntax"
        case ImportError() | OSError() | MemoryError() | EOFError() | AttributeError(obj=ModuleType()):
            return "machine"
        case AttributeError() | TypeError() if OTHER_VERSION.search(str(error)):
            return "machine"
    return ""


class Printed(io.StringIO):
    """Keeps the start of what is written to it."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.limit = limit

    def write(self, text: str) -> int:
        if (room := self.limit - self.tell()) >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n[output cut]")
        return len(text)
