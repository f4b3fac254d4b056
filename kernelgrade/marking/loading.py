"""Put a marker's rows into the gradebook, as Formgrader would, and say what cannot go in."""

import math
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from nbgrader import api

from kernelgrade.gradebook import Book
from kernelgrade.lms.table import as_number
from kernelgrade.marking.answers import TAG, Answer
from kernelgrade.marking.files import Returned
from kernelgrade.marking.ledger import (
    INSTRUCTOR,
    Marking,
    attributed,
    disagreement,
    givers,
    markings_of,
    settle,
)


class Refused(ValueError):
    """A row cannot be loaded. The message says why."""


@dataclass
class Loader:
    book: Book
    answers: dict[tuple[str, str, str], Answer]
    overrule: bool
    """Whether a row replaces another marker's mark, rather than dispute it."""
    changes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    has_disputes: bool = False

    def load(self, marker: str, rows: list[Returned], later: set[str]) -> int:
        """Enter the rows that are filled in, in one transaction. Return how many were new.

        `later` has the digests of the loaded files that were saved after this one.
        """
        filled, loaded = [row for row in rows if row.is_filled], 0
        versions = Counter(key for key, *_ in {(row.key, row.points, row.comment) for row in filled})
        newer = later | self._further_on(marker, rows)
        for row in filled:
            try:
                if versions[row.key] > 1:
                    raise Refused("the file has another row for this answer, which differs")
                loaded += self._enter(marker, row, self._answer(row), newer)
            except Refused as why:
                self.problems.append(f"{row.about}: {why}")
        self.book.db.commit()
        return loaded

    def _further_on(self, marker: str, rows: list[Returned]) -> set[str]:
        """The digests of the marker's loaded files that fill in a row which is still empty here."""
        empty = set()
        for row in rows:
            with suppress(Refused):
                if not row.is_filled:
                    answer = self._answer(row)
                    empty.add((answer.grade.notebook_id, answer.part.name, answer.tag))
        loaded = self.book.db.query(Marking).filter_by(marker=marker)
        return {it.file for it in loaded if (it.notebook_id, it.question, it.answer) in empty}

    def _answer(self, row: Returned) -> Answer:
        """The answer that the row is about, if it is still as the marker saw it."""
        answer = self.answers.get(row.key)
        if not answer:  # a spreadsheet drops an id's leading zeros, and may change its case
            found = self._loosely_keyed.get(_loosely(row.key), [])
            if len(found) != 1:
                raise Refused(f"no such answer has been graded for {row.lesson}")
            (answer,) = found
        if not (tag := TAG.search(row.answer)):
            raise Refused("the answer has lost the [#…] at its end, which shows what was marked")
        if tag[1].lower() != answer.tag:
            raise Refused("the answer has changed since it was handed out, so it must be marked again")
        if not math.isclose(_number(row.max), points := answer.part.points, abs_tol=1e-4):
            raise Refused(f"it was marked out of {row.max or 'nothing'}, and is out of {points:g}")
        return answer

    @cached_property
    def _loosely_keyed(self) -> dict[tuple[str, ...], list[Answer]]:
        found = defaultdict(list)
        for key, answer in self.answers.items():
            found[_loosely(key)].append(answer)
        return found

    def _enter(self, marker: str, row: Returned, answer: Answer, newer: set[str]) -> bool:
        """Return whether the row is new. One that was loaded before undoes nothing that came since."""
        grade, points = answer.grade, _points(row, answer)
        earlier = [it for it in markings_of(self.book.db, grade.notebook_id) if it.question == grade.name]
        current = [it for it in earlier if it.answer == answer.tag]
        has_mark = grade.manual_score is not None and (
            not grade.needs_manual_grade or any(it.is_in_dispute for it in current)
        )
        overrules = self.overrule and not (has_mark and _was_corrected(grade, current, marker, points))
        is_decisive = overrules or (points is not None and not has_mark)
        own = [it for it in current if it.marker == marker and not is_decisive]
        is_same_mark = bool(own) and own[-1].points == points
        if any(it.file == row.file for it in own) or (is_same_mark and own[-1].comment == row.comment):
            return False
        if own and own[-1].file in newer:
            raise Refused(
                f"it differs from a file of {marker}'s that is loaded, and that has more marks or was saved "
                "later. If this one is right, load it with --overrule"
            )

        new = Marking(notebook_id=grade.notebook_id, question=grade.name, marker=marker, file=row.file)
        new.answer, new.points, new.comment = answer.tag, points, row.comment
        new.counted = own[-1].counted if is_same_mark else True
        if points is not None and not is_same_mark:
            settle([it for it in earlier if is_decisive or it.marker == marker])
            self._score(new, grade, current, row, has_mark)
        if new.counted:
            self._comment(new, earlier)
        self.book.db.add(new)
        return True

    def _score(
        self, new: Marking, grade: api.Grade, current: list[Marking], row: Returned, has_mark: bool
    ) -> None:
        """Give the score, unless somebody else has given another."""
        if has_mark and (score := grade.manual_score) != new.points:
            if not self.overrule and givers(score, current) != [new.marker]:
                new.counted, new.is_in_dispute = False, True
                grade.needs_manual_grade = self.has_disputes = True
                self.problems.append(f"{row.about}: {disagreement(score, [*current, new])}")
                return
            self.changes.append(f"{row.about}: {score:g} becomes {new.points:g}")
        grade.manual_score = new.points
        settle([it for it in current if it.points == new.points])
        grade.needs_manual_grade = any(it.is_in_dispute for it in current)

    def _comment(self, new: Marking, earlier: list[Marking]) -> None:
        """Replace the marker's own comment, and those on an older answer or an overruled mark."""
        comment = (
            self.book.db.query(api.Comment).filter_by(notebook_id=new.notebook_id, name=new.question).one()
        )
        standing = {
            (it.marker, it.comment)
            for it in earlier
            if it.answer == new.answer and it.marker != new.marker
            if not self.overrule or it.points == new.points
        }
        written = {(it.marker, it.comment) for it in earlier}
        pieces = attributed(comment.manual_comment, earlier)
        kept = [it.text for it in pieces if it in standing or it not in written]
        comment.manual_comment = "\n\n".join(dict.fromkeys(filter(None, [*kept, new.comment]))) or None


def _was_corrected(grade: api.Grade, markings: list[Marking], marker: str, points: float | None) -> bool:
    """Whether the marker gave these points before, and a mark in Formgrader has since had the last word."""
    own = [it.points for it in markings if it.marker == marker]
    is_settled = not any(it.is_in_dispute for it in markings)
    return own[-1:] == [points] and is_settled and givers(grade.manual_score, markings) == [INSTRUCTOR]


def _points(row: Returned, answer: Answer) -> float | None:
    if not row.points:
        return None
    if math.isnan(points := _number(row.points)):
        raise Refused(f"{row.points!r} is not a number")
    if not 0 <= points <= answer.part.points:
        raise Refused(f"{row.points} is out of range: give from 0 to {answer.part.points:g}")
    return points


def _number(text: str) -> float:
    """With either decimal mark. NaN if it is none."""
    try:
        return as_number(text)
    except ValueError:
        return math.nan


def _loosely(key: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(text.lstrip("0").casefold() for text in key)
