"""Remember what a person has looked at, so that a doubt holds a total back once, and again if it changes."""

from dataclasses import dataclass

from nbgrader import api
from sqlalchemy import JSON, Column, String

from kernelgrade.storage import digest

WHOLE = ""
"""The name under which the review of a submission as a whole is kept, beside those of its cells."""


class Reviews(api.Base):
    """Our table in nbgrader's gradebook: for each submitted notebook, a Review for each graded cell."""

    __tablename__ = "kernelcourse_reviews"
    id = Column(String(32), primary_key=True)
    cells = Column(JSON)


@dataclass(frozen=True)
class Review:
    shown: str = ""
    """The state that the last run left for a person to see."""
    approved: str = ""
    """The last state that a person has seen."""
    manual_score: float | None = None
    """The score by hand at the last run. Another means that somebody has looked since."""

    def after(self, state: str, has_looked: bool, manual_score: float | None = None) -> "Review":
        return Review(state, self.shown if has_looked else self.approved, manual_score)

    @property
    def is_approved(self) -> bool:
        return self.approved == self.shown


def state_of(answer: str, auto_score: float | None, points: float, doubts: list[str]) -> str:
    """A digest of all that a person's decision on one score rests on. `answer` is a digest too."""
    return digest(repr((answer, None if auto_score is None else float(auto_score), float(points), doubts)))
