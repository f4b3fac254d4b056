"""What the gradebook holds on one submission."""

from dataclasses import dataclass, field

from kernelgrade.marking.ledger import Comment


@dataclass
class Mark:
    """One graded cell."""

    score: float | None
    """None if it is not known."""
    points: float
    is_manual: bool
    is_in_doubt: bool = False


@dataclass
class Marks:
    cells: dict[str, Mark] = field(default_factory=dict)
    """By nbgrader's id, as the comments are."""
    comments: dict[str, list[Comment]] = field(default_factory=dict)
    days_late: int | None = 0
    penalty: float | None = 0.0
    doubts: list[str] = field(default_factory=list)
    """What a person has yet to look at. The total is held back until there is nothing."""
    notes: list[str] = field(default_factory=list)

    def subtotal(self, is_manual: bool) -> float | None:
        scores = [mark.score for mark in self.cells.values() if mark.is_manual == is_manual]
        return None if None in scores else sum(filter(None, scores))

    @property
    def total(self) -> float:
        """The points after any penalty, with an unmarked answer as 0."""
        return sum(mark.score or 0 for mark in self.cells.values()) - (self.penalty or 0)

    @property
    def is_marked(self) -> bool:
        return all(mark.score is not None for mark in self.cells.values())
