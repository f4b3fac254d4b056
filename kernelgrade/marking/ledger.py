"""Who gave which mark and comment. The marks that count stay where Formgrader keeps them."""

from typing import Any, NamedTuple

from nbgrader import api
from sqlalchemy import Boolean, Column, Float, Integer, String, Text
from sqlalchemy.orm import Session

INSTRUCTOR = "instructor"
"""The marker of whatever was typed into Formgrader, and the only marker unless the work is split."""


class Marking(api.Base):
    """A row that a marker handed back. None is ever deleted."""

    __tablename__ = "kernelcourse_markings"
    id: Any = Column(Integer, primary_key=True)
    notebook_id: Any = Column(String(32), index=True)
    question: Any = Column(Text)
    marker: Any = Column(Text)
    answer: Any = Column(String(8))
    """The tag of the answer that the marker saw."""
    file: Any = Column(String(16))
    """The digest of the CSV."""
    points: Any = Column(Float)
    comment: Any = Column(Text)
    counted: Any = Column(Boolean)
    """Whether it went into the gradebook. If not, another's mark was there."""
    is_in_dispute: Any = Column(Boolean)
    """Whether that disagreement is still to settle."""


class Comment(NamedTuple):
    marker: str
    text: str


def markings_of(db: Session, notebook_id: str) -> list[Marking]:
    """Those of one submission, the oldest first."""
    return db.query(Marking).filter_by(notebook_id=notebook_id).order_by(Marking.id).all()


def givers(score: float, markings: list[Marking]) -> list[str]:
    """Who stands behind the score that the gradebook holds. `markings` are those of one answer."""
    latest = {it.marker: it for it in markings if it.points is not None}
    return [it.marker for it in latest.values() if it.counted and it.points == score] or [INSTRUCTOR]


def disagreement(score: float | None, markings: list[Marking]) -> str:
    """Who gave what, if markers disagree on this answer and nobody has settled it."""
    rivals = [f"{it.marker} gave {it.points:g}" for it in markings if it.is_in_dispute]
    if score is None or not rivals:
        return ""
    return (
        f"the markers disagree: {' and '.join(givers(score, markings))} gave {score:g}, {', '.join(rivals)}"
    )


def settle(markings: list[Marking]) -> None:
    for marking in markings:
        marking.is_in_dispute = False


def attributed(text: str | None, markings: list[Marking]) -> list[Comment]:
    """The gradebook's comment, split by who wrote it. What no marker wrote is the instructor's."""
    rest, comments = f"\n\n{text or ''}\n\n", list[Comment]()
    for marking in reversed(markings):
        if marking.counted and marking.comment and (paragraphs := f"\n\n{marking.comment}\n\n") in rest:
            rest = rest.replace(paragraphs, "\n\n", 1)
            comments.insert(0, Comment(marking.marker, marking.comment))
    return [*comments, Comment(INSTRUCTOR, rest.strip("\n"))] if rest.strip() else comments
