"""Mark an answer for credit: as the notebook does, and then on inputs that the student has not seen."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from kernelcourse.exercises.calling import Ask
from kernelcourse.exercises.cases import Case
from kernelcourse.exercises.comparison import lenient
from kernelcourse.exercises.marking import mark
from kernelcourse.exercises.messages import Result
from kernelgrade.authoring.declaration import DeclaredExercise, cases_of


@dataclass(frozen=True)
class Judgement:
    result: Result
    fails_only_unseen: bool = False
    """Whether the notebook's own inputs would have given more."""


def judge(
    exercise: DeclaredExercise, ask: Ask, seed: int, start_clock: Callable[[], None] = lambda: None
) -> Judgement:
    """The notebook's own verdict, unless the answer is far off on the private seed's inputs.

    Each of the two sets of inputs has the whole time limit, so `start_clock` is called before each.
    """
    start_clock()
    result = mark(exercise, ask, cases_of(exercise))
    if result.score > 0:
        start_clock()
        with lenient():
            unseen = mark(exercise, ask, unseen_cases(exercise, seed))
        if unseen.score < result.score:
            return Judgement(unseen, fails_only_unseen=True)
    return Judgement(result)


@lru_cache(maxsize=100)
def unseen_cases(exercise: DeclaredExercise, seed: int) -> list[Case]:
    """This seed's inputs, without those that the notebook has too."""
    seen = {pickle.dumps(case.arguments) for case in cases_of(exercise)}
    return [case for case in cases_of(exercise, seed) if pickle.dumps(case.arguments) not in seen]
