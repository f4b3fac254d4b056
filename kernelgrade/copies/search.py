"""Which pairs of answers to flag, and why."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from kernelcourse.arrays import Array
from kernelgrade.copies import rules
from kernelgrade.copies.features import Features, remarks, token_runs, word_pairs
from kernelgrade.copies.work import Work, is_proof, library, masters_work, questions
from kernelgrade.lesson import Lesson, Part

MAX_OTHERS = 4
"""Each answer is listed with at most this many others, so that a ring does not fill the report."""


@dataclass(frozen=True)
class Copy:
    """Two answers that are too alike. It does not say which came first."""

    work: Work
    other: Work
    lesson: str
    question: str
    why: str
    strength: float
    """From 0 to 1. It only orders the report."""


def find_copies(lesson: Lesson, works: list[Work]) -> list[Copy]:
    """At most one for each pair and question."""
    if not works:
        return []
    search, found = Search(lesson, works), dict[tuple, Copy]()
    for copy in [*search.whole(), *search.code(), *search.wording()]:
        found.setdefault((copy.work, copy.other.student, copy.question), copy)
    return list(found.values())


class Search:
    """Rows and columns are the students, then the master, and for code then the library's functions."""

    def __init__(self, lesson: Lesson, works: list[Work]) -> None:
        self.lesson, self.works, self.count = lesson, [*works, masters_work(lesson)], len(works)
        self.parts = questions(lesson)

    def whole(self) -> Iterator[Copy]:
        """Notebooks in which every answer is the same. No rarity is needed if words of their own are too."""
        written = {part.name for part in self.parts if part.master.kind == "markdown"}
        groups = defaultdict(list)
        for work in self.works[: self.count]:
            if work.answers.keys() & written and len(work.answers.keys() - written) > 1:
                groups[tuple(work.answers.items())].append(work)
        for group in groups.values():
            for i, work in enumerate(group):
                for other in group[i + 1 : i + 1 + MAX_OTHERS]:
                    for name in work.answers:
                        yield Copy(work, other, self.lesson.name, name, "every answer is the same", 1)

    def wording(self) -> Iterator[Copy]:
        """Written answers, and comments in code. What the lesson itself says is anyone's to repeat."""
        given = word_pairs("\n".join(part.released.source for part in self.lesson.parts))
        for part in self.parts:
            is_code, has_docstrings = part.master.kind == "code", not is_proof(part)
            texts = [work.answers.get(part.name, "") for work in self.works]
            prose = [word_pairs(remarks(text, has_docstrings) if is_code else text) - given for text in texts]
            prose += [function.prose - given for function in library()] if is_code else []
            why = "the same comments" if is_code else "the same wording"
            yield from self._copies(part, rules.same_wording(prose, self.count), why)

    def code(self) -> Iterator[Copy]:
        """One long and unusual function is evidence enough, and so are several that are each uncommon.

        Proofs are left out. Their chains are alike by nature, and the code around them is only a habit.
        """
        code = {
            part: rules.compare_code(self._functions(part), self._mistakes(part), self.count)
            for part in self.parts
            if part.master.kind == "code" and not is_proof(part)
        }
        if not code:
            return
        evidence = [
            ("the same rare mistake, in the same code", [it.same_mistake for it in code.values()]),
            ("the same unusual code", [it.same_unusual for it in code.values()]),
        ]
        for why, twins in evidence:
            if rules.stand_out(twins, self.count):
                for part, found in zip(code, twins, strict=True):
                    yield from self._copies(part, 0.9 * rules.long_enough(found, self.count), why)
        is_telling = rules.beyond_chance([it.chance for it in code.values()], self.count)
        for part, it in code.items():
            found = is_telling & (it.chance < 1)
            yield from self._copies(part, 0.7 * found, "the same uncommon code in several exercises")

    def _functions(self, part: Part) -> list[Features]:
        given = token_runs(part.released.source)
        runs = cache(lambda code: token_runs(code) - given)
        return [runs(work.answers.get(part.name, "")) for work in self.works] + [it.code for it in library()]

    def _mistakes(self, part: Part) -> list[str]:
        return [work.mistakes.get(part.name, "") for work in self.works] + [""] * len(library())

    def _copies(self, part: Part, strengths: Array, why: str) -> Iterator[Copy]:
        """The pairs with any strength. An answer that is the course's own is listed with that alone."""
        strengths = np.triu(strengths, 1)[: self.count]
        is_from_course = np.count_nonzero(strengths[:, self.count :], axis=1) > 0
        for row in np.flatnonzero(strengths.any(axis=1)):
            columns = np.argsort(-strengths[row], kind="stable")[: np.count_nonzero(strengths[row])]
            sources, students = columns[columns >= self.count], columns[columns < self.count]
            if is_from_course[row]:
                students = students[~is_from_course[students]]
            for column in [*sources[:1], *students[:MAX_OTHERS]]:
                other, strength = self._work(column, part), float(strengths[row, column])
                yield Copy(self.works[row], other, self.lesson.name, part.name, why, strength)

    def _work(self, column: int, part: Part) -> Work:
        if column < len(self.works):
            return self.works[column]
        function = library()[column - len(self.works)]
        return Work(function.where, {part.name: function.source}, is_the_courses=True)
