"""When two answers to one question are too alike. Each matrix has a row and a column for each answer."""

from dataclasses import dataclass
from math import gamma, sqrt

import numpy as np

from kernelcourse.arrays import Array
from kernelgrade.copies.features import Features
from kernelgrade.copies.overlap import incidence, normalised, shared

WORDING_SHARE, WORDING_AMOUNT = 0.28, 20
"""Two texts must share this much of the shorter one, and the equal of this many rare pairs of words."""
SAME_CODE, VERY_SAME_CODE = 0.75, 0.95
"""The cosines from which two functions match, and match but for their names."""
RARE_RUNS, RARE_RUNS_WITH_MISTAKE = 40, 10
"""How many rare runs of tokens make one function evidence enough. A line has about ten runs."""
FULL_CLASS = 150
"""The size of class from which those two amounts hold."""
ACCIDENTS = 0.005
"""The accepted chance that a student matches somebody in several exercises by accident."""


def same_wording(texts: list[Features], students: int) -> Array:
    """The share of the shorter text that is in the other, or 0 if that could be chance.

    The first `students` texts are the class's. A pair of words counts for less the more of those have it.
    """
    held = incidence(texts)
    distinct = list({frozenset(text): row for row, text in enumerate(texts[:students])}.values())
    others = (held[distinct].sum(axis=0) - 1).clip(1)
    crowd = max(
        len(distinct) / 10, 30
    )  # what this many students write, such as a formula, counts for nothing
    amounts = shared(held, (1 - np.log(others) / np.log(crowd)).clip(0))
    shares = amounts / np.minimum.outer(amounts.diagonal(), amounts.diagonal()).clip(1)
    return shares * ((shares >= WORDING_SHARE) & (amounts >= WORDING_AMOUNT))


@dataclass(frozen=True)
class Code:
    """How the answers to one exercise compare. On the diagonal, whether an answer is of that kind at all."""

    same_unusual: Array
    """The rare code in each match, as a multiple of what is evidence enough in a full class."""
    same_mistake: Array
    chance: Array
    """How likely so close a match is between two students, or 1 for no match. The library is left out."""


def compare_code(functions: list[Features], mistakes: list[str], students: int) -> Code:
    """The students' functions come first, then the master's, and then the library's."""
    held = incidence(functions)
    common, rare = shared(held), shared(held, held[:students].sum(axis=0) <= few(students))
    likeness = normalised(common)
    is_same = likeness >= SAME_CODE
    is_taken = is_same.copy()  # the course's function may have been pasted into a longer one
    is_taken[:, students:] |= common[:, students:] >= SAME_CODE * common.diagonal()[students:]

    _, kinds, counts = np.unique(mistakes, return_inverse=True, return_counts=True)
    is_rare = (counts[kinds] <= few(students)) & np.array([*map(bool, mistakes)])
    is_as_wrong = is_same & is_rare & (kinds[:, None] == kinds)
    matches = is_same, likeness >= VERY_SAME_CODE, is_as_wrong
    chance = np.min([_chance(it[: students + 1, : students + 1]) for it in matches], axis=0)
    return Code(is_taken * rare / RARE_RUNS, is_as_wrong * rare / RARE_RUNS_WITH_MISTAKE, chance)


def long_enough(twins: Array, students: int) -> Array:
    """Which matches are evidence. A small class says less about what is rare, so needs longer ones."""
    needed = np.ones(len(twins))
    needed[: students + 1] = max(1, sqrt(FULL_CLASS / students))
    return twins >= needed


def stand_out(twins: list[Array], students: int) -> bool:
    """Whether such twins are the exception. If many answers of their kind have one, it is no evidence."""
    holders = np.concatenate([(it[:students, :students] >= 1).sum(axis=1) for it in twins])
    return bool((holders > 1).sum() <= max(few(students), (holders == 1).sum() / 2))


def beyond_chance(chances: list[Array], students: int) -> Array:
    """Whether a pair matches in more exercises, and more exclusively, than accident would explain."""
    matched = np.sum([chance < 1 for chance in chances], axis=0)
    is_telling = matched > 1
    surprise = -np.log([chance[is_telling] for chance in chances]).sum(axis=0, dtype=float)
    combined = np.exp(-surprise) * sum(surprise**k / gamma(k + 1) for k in range(len(chances)))  # by Fisher
    is_telling[is_telling] = students * combined <= ACCIDENTS
    return is_telling


def few(students: int) -> float:
    """The most students who can share something that is rare."""
    return max(3, min(students / 4, 5 + students / 300))


def _chance(matches: Array) -> Array:
    """For each pair that matches, the share of all pairs with a match at least as exclusive. Otherwise 1.

    A match is the more exclusive, the fewer others the two match as well.
    """
    count = len(matches)
    matches = matches & ~np.eye(count, dtype=bool)
    crowd = np.maximum.outer(matches.sum(axis=0), matches.sum(axis=0))[matches]
    chances = np.ones(matches.shape, np.float32)
    chances[matches] = np.bincount(crowd).cumsum()[crowd] / max(count * (count - 1), 1)
    return chances
