"""The inputs of an exercise, each able to judge what an answer did with it."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from kernelcourse.exercises.calling import Outcome, plain, run
from kernelcourse.exercises.comparison import agree, require_close, show
from kernelcourse.exercises.declaration import Arguments, Exercise, Function, Wrong


@dataclass
class Case:
    exercise: Exercise
    arguments: Arguments
    is_edge: bool = False
    _outcomes: dict[Function, Outcome] = field(default_factory=dict)

    def outcome_of(self, function: Function) -> Outcome:
        """What the reference, or one of the declared mistakes, does here."""
        if function not in self._outcomes:
            self._outcomes[function] = run(self.exercise, function, self.arguments)
        return self._outcomes[function]

    @property
    def expected(self) -> Any:
        outcome = self.outcome_of(self.exercise.reference)
        if outcome.kind != "returned":
            raise RuntimeError(f"The reference of {self.exercise.name} fails on {self}: {outcome.text}")
        return outcome.value

    def essence(self, value: Any) -> Any:
        return plain(self.exercise.essence[1](value, *self.arguments)) if self.exercise.essence else value

    def fault(self, outcome: Outcome) -> Wrong | None:
        """What is wrong with this outcome, if anything."""
        if outcome.kind != "returned":
            return Wrong(outcome.text)
        label = ""
        try:
            if self.exercise.judge:
                self.exercise.judge(outcome.value, *self.arguments)
            else:
                got = self.essence(outcome.value)
                label = f"{self.exercise.essence[0]}: " if self.exercise.essence else ""
                require_close(got, self.essence(self.expected), self.exercise.tolerance)
        except Wrong as wrong:
            return Wrong(label + wrong.detail, wrong.mistake, wrong.score)
        return None

    def alike(self, a: Outcome, b: Outcome) -> bool:
        """Whether two answers did the same here: equal values, or errors of one type."""
        if a.kind != "returned" or b.kind != "returned":
            return a.kind == b.kind and a.text.partition(":")[0] == b.text.partition(":")[0]
        try:
            return agree(self.essence(a.value), self.essence(b.value), self.exercise.tolerance)
        except Wrong:
            return agree(a.value, b.value, self.exercise.tolerance)

    def __str__(self) -> str:
        named = zip(self.exercise.parameters, self.arguments, strict=True)
        return ", ".join(f"{name} = {show(value)}" for name, value in named)


@lru_cache(maxsize=200)
def cases_of(exercise: Exercise, seed: int = 0) -> list[Case]:
    """The exercise's inputs, smallest first. The notebook's check uses seed 0."""
    rng = np.random.default_rng([seed, crc32(exercise.name.encode())])
    cases = [Case(exercise, arguments) for arguments in exercise.inputs(rng)]
    edges = exercise.edges(rng) if exercise.edges else ()
    return cases + [Case(exercise, arguments, is_edge=True) for arguments in edges]
