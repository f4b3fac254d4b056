"""Put a marker's rows into the gradebook, as Formgrader would, and say what cannot go in."""

from collections import Counter
from dataclasses import dataclass, field

from nbgrader import api

from kernelgrade.gradebook import Book
from kernelgrade.lms.table import NUMBER, as_number
from kernelgrade.marking.answers import TAG, Answer
from kernelgrade.marking.files import Returned
from kernelgrade.marking.ledger import (
    Marking,
    attributed,
    disagreement,
    giver,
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

    def load(self, marker: str, rows: list[Returned]) -> int:
        """Enter the rows that are filled in, in one transaction. Return how many were new."""
        filled, loaded = [row for row in rows if row.is_filled], 0
        versions = Counter(it[:3] for it in {(*_key(row), row.points, row.comment) for row in filled})
        for row in filled:
            try:
                if versions[_key(row)] > 1:
                    raise Refused("the file has another row for this answer, which differs")
                loaded += self._enter(marker, row, self._answer(row))
            except Refused as why:
                self.problems.append(f"{row.where} ({row.student}, {row.question}): {why}")
        self.book.db.commit()
        return loaded

    def _answer(self, row: Returned) -> Answer:
        """The answer that the row is about, if it is still as the marker saw it."""
        answer = self.answers.get((row.student, row.lesson, row.question))
        if not answer:  # a spreadsheet drops an id's leading zeros, and may change its case
            found = [it for key, it in self.answers.items() if _loosely(key) == _loosely(_key(row))]
            if len(found) != 1:
                raise Refused(f"no such answer has been graded for {row.lesson}")
            (answer,) = found
        if not (tag := TAG.search(row.answer)):
            raise Refused("the answer has lost the [#…] at its end, which shows what was marked")
        if tag[1].lower() != answer.tag:
            raise Refused("the answer has changed since it was handed out, so it must be marked again")
        if not (NUMBER.fullmatch(row.max) and abs(as_number(row.max) - answer.part.points) < 1e-4):
            raise Refused(
                f"it was marked out of {row.max or 'nothing'}, and is out of {answer.part.points:g}"
            )
        return answer

    def _enter(self, marker: str, row: Returned, answer: Answer) -> bool:
        grade, points = answer.grade, _points(row, answer)
        earlier = [it for it in markings_of(self.book.db, grade.notebook_id) if it.question == grade.name]
        current = [it for it in earlier if it.answer == answer.tag]
        own = [it for it in current if it.marker == marker]
        is_repeat = bool(own) and (own[-1].points, own[-1].comment) == (points, row.comment)
        if (is_repeat or any(it.file == row.file for it in own)) and not self.overrule:
            return False
        new = Marking(notebook_id=grade.notebook_id, question=grade.name, marker=marker, file=row.file)
        new.answer, new.points, new.comment, new.counted = answer.tag, points, row.comment, True
        if own and own[-1].points == points and not self.overrule:  # only the comment is new
            new.counted = own[-1].counted
        elif points is not None:
            self._score(new, answer, earlier, row)
        if new.counted:
            self._comment(new, answer, earlier)
        self.book.db.add(new)
        return True

    def _score(self, new: Marking, answer: Answer, earlier: list[Marking], row: Returned) -> None:
        grade = answer.grade
        current = [it for it in earlier if it.answer == new.answer]
        score = grade.manual_score
        stands = score is not None and (
            not grade.needs_manual_grade or any(it.is_in_dispute for it in current)
        )
        backers = {it.marker: it.points for it in current if it.counted and it.points is not None}
        others = [who for who, points in backers.items() if points == score and who != new.marker]
        settle([it for it in earlier if self.overrule or it not in current or it.marker == new.marker])
        about = f"{row.where} ({row.student}, {row.question})"
        if stands and score != new.points:
            if not self.overrule and (others or giver(score, current) != new.marker):
                new.counted, new.is_in_dispute, grade.needs_manual_grade = False, True, True
                self.problems.append(f"{about}: {disagreement(score, [*current, new])}")
                return
            self.changes.append(f"{about}: {score:g} becomes {new.points:g}")
        grade.manual_score = new.points
        settle([it for it in current if it.points == new.points])
        grade.needs_manual_grade = any(it.is_in_dispute for it in current)

    def _comment(self, new: Marking, answer: Answer, earlier: list[Marking]) -> None:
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


def _points(row: Returned, answer: Answer) -> float | None:
    if not row.points:
        return None
    text = f"0{row.points}" if row.points[0] in ".," else row.points
    if not NUMBER.fullmatch(text):
        raise Refused(f"{row.points!r} is not a number from 0 to {answer.part.points:g}")
    if as_number(text) > answer.part.points:
        raise Refused(f"{row.points} is out of range: the most is {answer.part.points:g}")
    return as_number(text)


def _key(row: Returned) -> tuple[str, str, str]:
    return row.student, row.lesson, row.question


def _loosely(key: tuple[str, ...]) -> list[str]:
    return [text.lstrip("0").casefold() for text in key]
