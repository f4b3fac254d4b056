"""Exercises of lesson 13: kernels for strings, and one for splice junctions."""

from collections import Counter
from collections.abc import Iterator
from operator import mul
from typing import Any

import numpy as np
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments, Function
from kernelcourse.kernels import Kernel, Spectrum
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, numbers

from .judges import (
    LETTERS,
    are_twins,
    examine_design,
    examine_matches,
    is_match_kernel,
    random_dna,
    reaches_top_step,
    substrings_of,
)


def _word_lists(rng: Generator) -> Iterator[Arguments]:
    yield ["AAAC"], ["AAC", "CAA"], 2
    yield ["ACG", "A"], ["CGCG", "A", "ACG"], 3
    yield ["banana", "Bandana"], ["ananas", "cabana"], 2
    for n, m, k in [(2, 3, 1), (3, 3, 2), (4, 2, 3), (3, 5, 5)]:
        a, b = (
            [random_dna(rng, 1, size, "AACT")[0] for size in rng.integers(8, 30, rows)] for rows in (n, m)
        )
        yield a, [*b[1:], a[0][2:]], k


def _counted(count: Function = substrings_of, join: Function = mul) -> Function:
    """The `spectrum_gram` in which count(word, k) gives a word's substrings, and `join` meets two counts."""

    def gram(words_a: list[str], words_b: list[str], k: int) -> list[list[int]]:
        A: list[Counter[Any]] = [Counter(count(word, k)) for word in words_a]
        B: list[Counter[Any]] = [Counter(count(word, k)) for word in words_b]
        return [[sum(join(a[s], b[s]) for s in a) for b in B] for a in A]

    return gram


spectrum_gram = Declaration(
    reference=lambda words_a, words_b, k: Spectrum(k)(words_a, words_b),
    inputs=_word_lists,
    hints=(
        "A word of length L has L − k + 1 substrings `word[i : i + k]`. Count them for each word first.",
        "`collections.Counter` counts the items of a list, and gives 0 for an item that it has not seen.",
        "For each pair of words, go through the substrings of one and add up the products of the two counts.",
    ),
    mistakes={
        "You note only whether a substring occurs. The features count how often it does.": _counted(
            lambda word, k: set(substrings_of(word, k))
        ),
        "You miss each word's last substring. How many of length k does a word of length k have?": _counted(
            lambda word, k: substrings_of(word, k, lost=1)
        ),
        "Your counts skip overlaps, as `str.count` does. AAA holds AA twice.": _counted(
            lambda word, k: {s: word.count(s) for s in substrings_of(word, k)}
        ),
        "You cut each word into pieces end to end. A substring starts at every position.": _counted(
            lambda word, k: substrings_of(word, k, stride=k)
        ),
        "Your slices run off the end of the word, so that pieces shorter than k are counted too.": _counted(
            lambda word, k: [word[i : i + k] for i in range(len(word))]
        ),
        "You count a match only at the same position. The spectrum takes no note of position.": _counted(
            lambda word, k: enumerate(substrings_of(word, k))
        ),
        "You count substrings of A, C, G and T only. The strings may use any letters.": _counted(
            lambda word, k: [s for s in substrings_of(word, k) if set(s) <= set(LETTERS)]
        ),
        "You take the smaller of the two counts. An inner product multiplies them.": _counted(join=min),
        "You ask only whether the second word holds a substring. How often it does matters too.": _counted(
            join=lambda a, b: a * (b > 0)
        ),
        "Your counts in one of the words skip overlaps, as `str.count` does. AAA holds AA twice.": (
            lambda words_a, words_b, k: [
                [sum(map(b.count, substrings_of(a, k))) for b in words_b] for a in words_a
            ]
        ),
        "You count a word shorter than k as one substring. It has none.": _counted(
            lambda word, k: substrings_of(word, k) or [word]
        ),
    },
)


spectrum_twins = Declaration(
    inputs=lambda rng: [(k,) for k in (1, 2, 3, 4, 5, 6, int(rng.integers(11, 14)))],
    judge=are_twins,
    hints=(
        "Try k = 2 by hand. Put one C in a long run of As, and list the substrings. Then move the C.",
        "Moving the C changes no count as long as every substring that could hold it still fits in the "
        "string. How many As does that take on each side?",
    ),
)


def _window(start: int, stop: int, k: int = 1) -> Kernel:
    return Spectrum(k).compose(lambda sequences: [s[start:stop] for s in sequences])


def _matches(weights: Array, positions: Any = None) -> Any:
    positions = range(len(weights)) if positions is None else positions
    return sum(a * _window(p, p + 1) for a, p in zip(weights, positions, strict=False))


def _position_weights(rng: Generator) -> Iterator[Arguments]:
    yield from [(floats(2, 3),), (floats(2),), (floats(0.5, 0, 4),)]
    yield from ((abs(numbers(rng, length)),) for length in (4, 9, 60))


match_kernel = Declaration(
    inputs=_position_weights,
    probe=examine_matches,
    judge=is_match_kernel,
    allows=("kernelcourse.kernels.*",),
    hints=(
        "What is `kc.Spectrum(1)` on two strings of one letter each?",
        "Rule 6 with `window(p, p + 1)` shows a kernel the letter at position p and nothing else.",
        "Make one such kernel for each position, multiply it by its weight, and `sum` them (rule 1).",
    ),
    mistakes={
        "Every position counts the same in your kernel. Each has its own weight.": (
            lambda weights: _matches(np.ones(len(weights)))
        ),
        "Every term of yours looks at the last position. A `lambda` made in a loop reads the loop's variable "
        "when it is called, not when it is made; `window` avoids that.": (
            lambda weights: _matches(weights, [len(weights) - 1] * len(weights))
        ),
        "Your weights come out squared. A factor on the features enters the kernel twice.": (
            lambda weights: _matches(weights**2)
        ),
        "Your windows hold no letter. As in a slice, `stop` is the first position left out.": (
            lambda weights: _window(0, 0)
        ),
        "Your windows are one place too far to the right. Positions count from 0.": (
            lambda weights: _matches(weights, range(1, len(weights) + 1))
        ),
        "Your terms see the whole sequence, so letters match wherever they are. Each needs a window.": (
            lambda weights: weights.sum() * Spectrum(1)
        ),
        "You leave out the last position.": lambda weights: _matches(weights[:-1]),
        "Your kernel is divided by the sum of the weights. This one is not normalised.": (
            lambda weights: _matches(weights / weights.sum())
        ),
        "You take the strings to have 60 letters. They have one for each weight.": (
            lambda weights: _matches(weights[np.arange(60)])
        ),
        "Your windows hold two letters each. As in a slice, `stop` is the first position left out.": (
            lambda weights: sum(a * _window(p, p + 2) for p, a in enumerate(weights))
        ),
    },
)


def _fitted_sequences(rng: Generator) -> Iterator[Arguments]:
    yield ["AC", "AG"], floats(2, -3)
    for n, length in [(1, 1), (3, 4), (4, 3), (6, 6), (20, 9)]:
        yield random_dna(rng, n, length), numbers(rng, n)


def _one_hot(sequences: Any, letters: str = LETTERS) -> Array:
    """(n, L, 4): whether each sequence has each letter at each position."""
    codes = np.frombuffer("".join(sequences).encode(), np.uint8).reshape(len(sequences), -1, 1)
    return codes == np.frombuffer(letters.encode(), np.uint8)


def _tallies(sequences: Any, coef: Array, letters: str = LETTERS) -> Array:
    return np.tensordot(coef, _one_hot(sequences, letters), 1)


letter_weights = Declaration(
    inputs=_fitted_sequences,
    hints=(
        "Put k(xᵢ, x) = Σₚ [xᵢ and x agree at p] into f(x) = Σᵢ cᵢk(xᵢ, x), and swap the two sums.",
        "If x has the letter a at position p, which training sequences add their cᵢ for that position?",
        "Start from zeros. For each sequence and each position, add the sequence's coefficient to one entry.",
    ),
    mistakes={
        "You count the letters. Each sequence should add its coefficient, not 1.": (
            lambda sequences, coef: _tallies(sequences, np.ones(len(coef)))
        ),
        "You average over the sequences. The model is a sum, Σ cᵢk(xᵢ, x).": (
            lambda sequences, coef: _tallies(sequences, coef / len(coef))
        ),
        "You use only the signs of the coefficients. Their sizes matter too.": (
            lambda sequences, coef: _tallies(sequences, np.sign(coef))
        ),
        "Your columns are in the order A, T, C, G. The exercise asks for A, C, G, T.": (
            lambda sequences, coef: _tallies(sequences, coef, "ATCG")
        ),
        "Where sequences share a letter, you keep only the last one's coefficient. They should add up.": (
            lambda sequences, coef: np.apply_along_axis(
                lambda has: coef[has][-1:].sum(), 0, _one_hot(sequences)
            )
        ),
        "Your numbers are right, but they come as one long vector. Give each position a row.": (
            lambda sequences, coef: _tallies(sequences, coef).ravel()
        ),
        "Your numbers are right, but out of place. `reshape` does not swap two axes.": (
            lambda sequences, coef: _tallies(sequences, coef).T.reshape(-1, 4)
        ),
        "You take the strings to have 60 letters. The table has a row for each letter that they do have.": (
            lambda sequences, coef: _tallies([s.ljust(60) for s in sequences], coef)
        ),
    },
)


splice_kernel = Declaration(
    inputs=lambda _: [()],
    probe=examine_design,
    judge=reaches_top_step,
    allows=("kernelcourse.kernels.*",),
    forbids=("numpy.*.loadtxt", "numpy.*.genfromtxt", "pandas.*.read_csv"),
    seconds=15,
    hints=(
        "Start from letters matched by position, and tune λ with `show.tuning`. That earns three steps.",
        "A junction shows in several letters at once, such as G and then T. Which rules make features that "
        "are products of features? What does `kc.Spectrum(3)` see in a window of 3 letters?",
        "Sum, over every position, the kernels that match a word of 1, 2, 3 and 4 letters there. Or cube a "
        "letter kernel whose weights peak in the middle. Either way, tune λ afresh: the scale has changed.",
    ),
)
