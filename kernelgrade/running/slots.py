"""The unit in which a submission is lined up with its master."""

from dataclasses import dataclass

from kernelgrade.lesson import Part
from kernelgrade.notebook import Cell


@dataclass(eq=False)
class Slot:
    """A cell of the notebook to be run, and the part of the lesson that it stands for, if any."""

    cell: Cell
    part: Part | None = None
    is_absent: bool = False
    """Whether the submission has no cell for the part, so that this one was put in."""
    checks: str | None = None
    """The exercise that is checked at this place."""

    @property
    def role(self) -> str:
        """The part's role, or "own" for a cell that the student added."""
        return self.part.role if self.part else "own"

    @property
    def is_untouched(self) -> bool:
        return self.cell.is_as_released

    @property
    def has_code(self) -> bool:
        """Whether there is code to run. The grader makes a check itself, and does not run its cell."""
        return (
            self.cell.kind == "code"
            and bool(self.cell.source.strip())
            and not (self.checks and self.is_untouched)
        )
