"""How an author declares an exercise, in a lesson's exercises.py, and the cases that follow from that."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.random import Generator

from kernelcourse.exercises.calling import Outcome, run
from kernelcourse.exercises.cases import REFERENCE, Case
from kernelcourse.exercises.exercise import Arguments, Exercise, Function, Rules

Inputs = Callable[[Generator], Iterable[Arguments]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Declaration(Rules):
    """The variable that holds one gives the exercise its name. The master gives its arguments and points."""

    inputs: Inputs
    """Yields arguments, smallest first. An answer that fails on any of them earns nothing."""
    edges: Inputs | None = None
    """Harder inputs, which the exercise's text names. An answer that fails only here earns half."""
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    """One sentence of teaching, and the wrong answer that earns it."""
    reference: Function | None = None
    """The library's implementation, where it has one. Otherwise the master's solution is the reference."""
    drawn: Callable[[], Iterable[Arguments]] | None = None
    """Arguments on which a figure needs the reference's result, and cannot get it from the library."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DeclaredExercise(Exercise, Declaration):
    """A declaration joined with its master. Unlike a recording, it can be tried on any inputs."""

    reference: Function = field()


class LiveCase(Case):
    """A case that works out each result when it is first needed."""

    exercise: DeclaredExercise

    def outcome_of(self, label: str) -> Outcome:
        if label not in self.outcomes:
            answer = self.exercise.reference if label == REFERENCE else self.exercise.mistakes[label]
            self.outcomes[label] = run(self.exercise, answer, self.arguments)
        return self.outcomes[label]

    def with_one_at(self, i: int) -> Case:
        if i not in self.variants:
            self.variants[i] = LiveCase(self.exercise, (*self.arguments[:i], 1.0, *self.arguments[i + 1 :]))
        return self.variants[i]


@lru_cache(maxsize=200)
def cases_of(exercise: DeclaredExercise, seed: int = 0) -> list[Case]:
    """The exercise's inputs, smallest first. Those of seed 0 are recorded for the notebook's check."""
    rng = np.random.default_rng([seed, crc32(exercise.name.encode())])
    cases: list[Case] = [LiveCase(exercise, arguments) for arguments in exercise.inputs(rng)]
    edges = exercise.edges(rng) if exercise.edges else ()
    return cases + [LiveCase(exercise, arguments, is_edge=True) for arguments in edges]
