"""Sums of products of matrices whose sizes are letters, in a standard form, with exact coefficients.

A term is a fraction, times some numbers, times a word such as V Σ Uᵀ, whose letters do not commute. Each
number is a word too, of shape 1 × 1. Known equations, such as UᵀU = I, rewrite words. Every move is an
identity, so two matrices with one standard form are equal at every size. Equal matrices may have two.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

from kernelcourse.proofs.numeric import Budget

ANY = "00"  # the shape of a written 0, which fits every other


class Letter(NamedTuple):
    name: str
    shape: str  # "nD" is n × D, "n1" is a column and "11" is a number
    kind: str = ""  # "symmetric" or "diagonal"; for a number, "positive" or "nonnegative"
    variables: tuple[str, ...] = ()  # those of the enclosing sums and gradients on which it depends
    transposed: bool = False


Word = tuple[Letter, ...]  # the empty word is the identity


class Term(NamedTuple):
    word: Word
    numbers: tuple[tuple[Word, Any], ...] = ()  # each with its power
    coefficient: Fraction = Fraction(1)

    def times(self, other: "Term") -> "Term":
        numbers = self.numbers + other.numbers
        return Term(self.word + other.word, numbers, self.coefficient * other.coefficient)

    def reciprocal(self) -> "Term":
        """One over the coefficient and over those of the numbers that are known to be positive."""
        return Term(
            (), tuple((w, -power) for w, power in self.numbers if is_positive(w)), 1 / self.coefficient
        )


class Matrix(NamedTuple):
    shape: str
    terms: tuple[Term, ...] = ()


def flip(word: Word) -> Word:
    """The transpose."""
    return tuple(
        a if a.kind or a.shape == "11" else Letter(a.name, a.shape[::-1], "", a.variables, not a.transposed)
        for a in reversed(word)
    )


def tidy(word: Word) -> Word:
    """Diagonal matrices commute, so put each run of them in order."""
    runs = groupby(word, lambda a: a.kind == "diagonal")
    return tuple(a for is_diagonal, run in runs for a in (sorted(run) if is_diagonal else run))


def is_positive(number: Word) -> bool:
    return number[0].kind == "positive"


def is_square(word: Word) -> bool:
    """Whether the word is GᵀG for some G, and so positive semi-definite."""
    return len(word) % 2 == 0 and word == flip(word)


def is_nonnegative(term: Term) -> bool:
    """Whether the term is plainly ≥ 0 or, if it is a matrix, positive semi-definite."""
    signs = (
        power % 2 == 0 or w[0].kind in ("positive", "nonnegative") or is_square(w)
        for w, power in term.numbers
    )
    return term.coefficient > 0 and is_square(term.word) and all(signs)


def hides_sign(column: Matrix) -> bool:
    """Whether its squared length, multiplied out and put in order, might not look like a square."""
    return len(column.terms) != 1 or any(a.kind == "diagonal" for a in column.terms[0].word)


def is_entrywise(column: Word) -> bool:
    """Whether the column is a product, entry by entry, of named vectors."""
    return column[-1].name == "ones" and all(a.kind == "diagonal" for a in column[:-1])


def count(variable: Letter, word: Word) -> int:
    """How many of the word's letters depend on the variable."""
    return sum(variable.name in a.variables for a in word)


def partner(variable: Letter, number: Word) -> Word | None:
    """The u, if the number is uᵀ times the variable, and u does not depend on that."""
    return next(
        (flip(w[:-1]) for w in (number, flip(number)) if w[-1] == variable and count(variable, w) == 1), None
    )


def find(part: Word, word: Word) -> int | None:
    return next((at for at in range(len(word)) if word[at : at + len(part)] == part), None)


def words(terms: Iterable[Term]) -> list[Word]:
    return [word for term in terms for word in (term.word, *dict(term.numbers))]


def replacements(zero: Matrix) -> Iterator[tuple[Word, list[Term]]]:
    """Each way to solve the equation `zero` = 0 for one of its words."""
    for term in zero.terms:
        others = [other for other in zero.terms if other != term]
        numbers = [word for word, power in term.numbers if power == 1 and zero.shape == "11"]
        for old in [term.word] if term.word else numbers:
            rest = Term((), tuple(it for it in term.numbers if it[0] != old), -term.coefficient)
            if all(map(is_positive, dict(rest.numbers))) and all(find(old, w) is None for w in words(others)):
                yield old, [other.times(rest.reciprocal()) for other in others]


class Rewriter:
    """Brings sums of terms into the standard form, by the equations that it has been given."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.rules: dict[Word, list[Term]] = {}
        self.squares: dict[Word, Matrix] = {}  # of each number that is a square root

    def add_rule(self, old: Word, new: list[Term]) -> None:
        """Replace the word from now on, and its transpose too, unless that could undo the replacement."""
        if all(find(tidy(flip(old)), word) is None for word in words(new)):
            self.rules[tidy(flip(old))] = [term._replace(word=flip(term.word)) for term in new]
        self.rules[old] = new

    def collect(self, shape: str, terms: Iterable[Term]) -> Matrix:
        return self.merge(shape, (part for term in terms for part in self.standard(term)))

    def merge(self, shape: str, terms: Iterable[Term]) -> Matrix:
        """The sum of terms that are each in the standard form."""
        total: dict[tuple[Word, Any], Fraction] = {}
        for term in terms:
            total[term[:2]] = value = total.get(term[:2], 0) + term.coefficient
            digits = (value.numerator * value.denominator).bit_length() // 64
            self.budget.spend(1 + digits**2 + sum(1 + len(word) // 4 for word in words([term])))
        return Matrix(shape, tuple(sorted(Term(*key, value) for key, value in total.items() if value)))

    def standard(self, start: Term) -> Iterator[Term]:
        """Terms in the standard form that add up to this one."""
        pending = [start]
        while pending:
            word, numbers, coefficient = pending.pop()
            self.budget.spend(1 + len(word) * (1 + len(self.rules) // 8))
            powers: dict[Word, Any] = {}
            for number, power in numbers:
                powers[number] = powers.get(number, 0) + power
            term = Term(tidy(word), tuple(sorted(it for it in powers.items() if it[1])), coefficient)
            if (simpler := self.rewrite(term)) is None:
                yield term
            pending += simpler or []

    def rewrite(self, term: Term) -> list[Term] | None:
        """The terms after one move towards the standard form, or None if there is none to make."""
        word = term.word
        for old, new in self.rules.items():
            if (at := find(old, word)) is not None:
                before, after = term._replace(word=word[:at]), Term(word[at + len(old) :])
                return [before.times(part).times(after) for part in new]
        start = next((at for at, a in enumerate(word) if a.shape[0] == "1"), len(word))
        for end in range(start, len(word)):
            if word[end].shape[1] == "1":  # from a row to a column is a number, equal to its own transpose
                number = min(word[start : end + 1], tidy(flip(word[start : end + 1])))
                return [term._replace(word=word[:start] + word[end + 1 :]).times(Term((), ((number, 1),)))]
        for root, power in term.numbers:
            if power >= 2 and root in self.squares:
                return [term.times(Term((), ((root, -2),))).times(part) for part in self.squares[root].terms]
        return None
