"""One pass over a notebook, from the top, with each exercise checked wherever the student could have."""

import math
from contextlib import closing
from dataclasses import dataclass

from kernelgrade.running.session import CellRun, Check, Session, Trouble
from kernelgrade.running.slots import Slot


@dataclass(frozen=True)
class Answer:
    """A definition of an exercise's function, and how it did."""

    slot: Slot | None
    check: Check

    @property
    def is_tried(self) -> bool:
        return not (self.check.result and self.check.result.status == "not tried")

    def has_trouble(self, kind: str) -> bool:
        return any(trouble.kind == kind for trouble in self.check.troubles)

    @property
    def rank(self) -> tuple[float, bool, bool]:
        """Higher is better. Of two with one score, the better is the one that says more about the answer."""
        return self.check.share, self.is_tried, not self.has_trouble("name")


class Execution:
    def __init__(self, slots: list[Slot], session: Session, seed: int, goes_on: bool = True) -> None:
        """If it `goes_on`, a statement that fails does not end its cell."""
        self.session, self.seed = session, seed
        self.runs: dict[Slot, CellRun] = {}
        self.answers: dict[str, list[Answer]] = {name: [] for name in session.lesson.exercises}
        self._definitions: dict[str, Slot] = {}
        self._redefined: set[str] = set()
        self._perhaps_changed = set(self.answers)
        with closing(session):
            for slot in slots:
                if slot.has_code:
                    self._run(slot, goes_on)
                if slot.checks:
                    self._check(slot.checks)
            for name in self.answers:  # cells are often run out of order, so a helper may stand below
                self._check(name)

    def best(self, name: str) -> Answer:
        return max(self.answers[name], key=lambda answer: answer.rank)

    def share(self, slot: Slot) -> float:
        """The share of its points that a test cell earned."""
        assert slot.part
        if slot.part.exercise:
            return self.best(slot.part.exercise).check.share
        run = self.runs.get(slot, CellRun())
        score = math.inf if run.value is None else run.value  # as in nbgrader, a last number is the score
        if run.troubles or not score > 0:
            return 0.0
        return min(score / slot.part.points, 1.0) if slot.part.points else 1.0

    @property
    def troubles(self) -> list[Trouble]:
        """What went wrong in the cells, apart from tests."""
        return [trouble for slot, run in self.runs.items() if slot.role != "test" for trouble in run.troubles]

    def _run(self, slot: Slot, goes_on: bool) -> None:
        defined = [name for name in self.answers if slot.cell.defines(name)]
        for name in self._redefined.intersection(defined):
            self._check(name)  # before this cell replaces it
        self.runs[slot] = self.session.run(slot.cell.source, goes_on and slot.role != "test")
        self._definitions |= dict.fromkeys(defined, slot)
        if not slot.is_untouched:
            self._redefined.update(defined)
        if not slot.is_untouched and not (defined and slot.cell.source.count("def ") == 1):
            self._perhaps_changed.update(self.answers)

    def _check(self, name: str) -> None:
        """Check the function as it now stands, unless that can tell nothing new."""
        earlier = self.answers[name]
        if earlier and self.best(name).check.share == 1:
            return
        if earlier and name not in self._redefined:
            may_differ = name in self._perhaps_changed or earlier[-1].has_trouble("name")
            if not may_differ or earlier[-1].has_trouble("stopped"):
                return
        earlier.append(Answer(self._definitions.get(name), self.session.check(name, self.seed)))
        self._redefined.discard(name)
        self._perhaps_changed.discard(name)
