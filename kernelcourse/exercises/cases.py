"""The inputs of an exercise, each able to judge what an answer did with it."""

from dataclasses import dataclass, field
from typing import Any

from kernelcourse.exercises.calling import Outcome, plain
from kernelcourse.exercises.comparison import agree, require_close, show
from kernelcourse.exercises.exercise import Arguments, Exercise, Wrong

REFERENCE = "reference"


@dataclass
class Case:
    exercise: Exercise
    arguments: Arguments
    is_edge: bool = False
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    variants: dict[int, "Case"] = field(default_factory=dict)

    def outcome_of(self, label: str) -> Outcome:
        """What the REFERENCE, or the declared mistake with this sentence, does here."""
        return self.outcomes[label]

    def with_one_at(self, i: int) -> "Case":
        """The same case with its i-th argument, a real number, set to 1."""
        return self.variants[i]

    @property
    def expected(self) -> Any:
        outcome = self.outcome_of(REFERENCE)
        if outcome.kind != "returned":
            raise RuntimeError(f"The reference of {self.exercise.name} fails on {self}: {outcome.text}")
        return outcome.value

    def invariant(self, value: Any) -> Any:
        return plain(self.exercise.invariant[1](value, *self.arguments)) if self.exercise.invariant else value

    def fault(self, outcome: Outcome) -> Wrong | None:
        """What is wrong with this outcome, if anything."""
        if outcome.kind != "returned":
            return Wrong(outcome.text)
        label = ""
        try:
            if self.exercise.judge:
                known = {"expected": self.expected} if self.exercise.uses_reference else {}
                self.exercise.judge(outcome.value, *self.arguments, **known)
            else:
                got = self.invariant(outcome.value)
                label = f"{self.exercise.invariant[0]}: " if self.exercise.invariant else ""
                require_close(got, self.invariant(self.expected), self.exercise.tolerance)
        except Wrong as wrong:
            return Wrong(label + wrong.detail, wrong.mistake, wrong.score)
        return None

    def alike(self, a: Outcome, b: Outcome) -> bool:
        """Whether two answers did the same here: equal values, or errors of one type."""
        if a.kind != "returned" or b.kind != "returned":
            return a.kind == b.kind and a.text.partition(":")[0] == b.text.partition(":")[0]
        try:
            return agree(self.invariant(a.value), self.invariant(b.value), self.exercise.tolerance)
        except Wrong:
            return agree(a.value, b.value, self.exercise.tolerance)

    def __str__(self) -> str:
        named = zip(self.exercise.parameters, self.arguments, strict=True)
        return ", ".join(f"{name} = {show(value)}" for name, value in named)
