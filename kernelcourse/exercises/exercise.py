"""What a check knows of an exercise. It holds no answer, right or wrong: only their results, in its cases."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

Function = Callable[..., Any]
Arguments = tuple[Any, ...]


class Wrong(Exception):
    """What is wrong with a value. `mistake` names the idea behind it, and `score` is the share it keeps."""

    def __init__(self, detail: str, mistake: str = "", score: float = 0.0) -> None:
        super().__init__(detail)
        self.detail, self.mistake, self.score = detail, mistake, score


@dataclass(frozen=True, eq=False, kw_only=True)
class Rules:
    """How answers are judged. Each function is one of a lesson's judges.py, or of this package."""

    hints: tuple[str, ...]
    invariant: tuple[str, Function] | None = None
    """Where answers are not unique: a label, and f(value, *arguments), on which right answers agree."""
    judge: Function | None = None
    """Replaces agreement with the reference: judge(value, *arguments) raises Wrong or returns.

    If it has a parameter `expected`, that receives the reference's result.
    """
    probe: Function | None = None
    """For an answer that returns an object: probe(answer, *arguments) turns it into numbers and text."""
    allows: tuple[str, ...] = ()
    """Parts of the package that an answer may call, as patterns such as "kernelcourse.kernels.*"."""
    forbids: tuple[str, ...] = ()
    """Calls that earn nothing even so, such as "*.RBF.*"."""
    tolerance: float = 1e-6
    seconds: float = 3.0
    """The processor time that an answer may take over all inputs."""

    @cached_property
    def uses_reference(self) -> bool:
        """Whether a verdict needs the reference's result. If not, none is recorded: it would be a witness."""
        return not self.judge or "expected" in signature(self.judge).parameters


@dataclass(frozen=True, eq=False, kw_only=True)
class Exercise(Rules):
    name: str
    parameters: tuple[str, ...]
    points: float
    sentences: tuple[str, ...]
    """What is said of each of the declared mistakes."""
