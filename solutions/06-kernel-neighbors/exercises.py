"""Exercises of lesson 6: kernel nearest neighbours."""

from collections.abc import Iterator
from itertools import cycle, zip_longest

import numpy as np
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.kernels import RBF, Kernel, Linear, Polynomial
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, numbers, point_pairs, positive

from .judges import judge_pair, judge_split, judge_witness, shuffled_words


def _ballots(rng: Generator) -> Iterator[Arguments]:
    D, y = floats([4, 1, 9, 6, 7], [2, 8, 3, 5, 1]), floats(-1, 1, 1, -1, 1)
    yield D, y, 1
    yield D, y, 3
    yield D, floats(-1, 1, 1, 1, 1), 3  # one class is much the larger
    for m, n, k in [(1, 4, 3), (4, 6, 3), (6, 6, 1), (8, 8, 5), (40, 12, 3), (40, 20, 7), (25, 30, 15)]:
        D = np.array([rng.permutation(3 * n)[:n] for _ in range(m)]) / 4
        yield D, rng.permutation(np.resize([1.0, -1.0], n)), k
    yield from ((scale * floats([1, 4, 2, 3]), floats(1, 1, -1, -1), 3) for scale in (1e-9, 1e9))


def _votes(D: Array, y: Array) -> Array:
    """The labels in order of distance from each query, (m, n)."""
    return y[np.argsort(D, kind="stable")]


knn_classify = Declaration(
    inputs=_ballots,
    hints=(
        "Each row of D is one query. You need the positions of its k smallest entries, not their values.",
        "`np.argsort` gives those positions, and indexing `y` with them gives the neighbours' labels.",
        "The labels are ±1 and k is odd, so the sign of their sum is the majority.",
    ),
    mistakes={
        "The k farthest points vote. D holds distances, so small means near.": (
            lambda D, y, k: np.sign(_votes(D, y)[:, -k:].sum(1))
        ),
        "Only the nearest point has a say, whatever k is.": lambda D, y, k: _votes(D, y)[:, 0],
        "Only the k-th nearest point has a say. All k should vote.": lambda D, y, k: _votes(D, y)[:, k - 1],
        "That is the mean of the labels, which suits regression. A class is +1 or −1.": (
            lambda D, y, k: _votes(D, y)[:, :k].mean(1)
        ),
        "That is the margin of the vote. Return the winner, +1 or −1.": (
            lambda D, y, k: _votes(D, y)[:, :k].sum(1)
        ),
        "You skip the nearest point. The queries are not training points, so it has a vote too.": (
            lambda D, y, k: np.sign(_votes(D, y)[:, 1 : k + 1].sum(1))
        ),
        "You let k + 1 points vote.": lambda D, y, k: np.sign(_votes(D, y)[:, : k + 1].sum(1)),
        "You let only k − 1 points vote.": lambda D, y, k: np.sign(_votes(D, y)[:, : k - 1].sum(1)),
        "You sort the columns of D. The distances of one query lie along a row.": (
            lambda D, y, k: np.sign(y[np.argsort(D, axis=0)[:k]].sum(0))
        ),
        "You read `argsort` as each point's rank. It lists the points' indices, nearest first.": (
            lambda D, y, k: np.sign((np.argsort(D) < k) @ y)
        ),
        "You pool the votes of all the queries. Each row of D needs a vote of its own.": (
            lambda D, y, k: np.sign(_votes(D, y)[:, :k].sum())
        ),
        "You ask for a mean above ½, which suits labels 0 and 1. What is halfway between −1 and +1?": (
            lambda D, y, k: np.where(_votes(D, y)[:, :k].mean(1) > 0.5, 1, -1)
        ),
        "Your classes are 0 and 1. Ours are −1 and +1.": lambda D, y, k: _votes(D, y)[:, :k].sum(1) > 0,
    },
)


def _kernels_and_points(rng: Generator) -> Iterator[Arguments]:
    kernels = [Polynomial(2), Linear(), RBF(positive(rng)), Polynomial(3, positive(rng))]
    for kernel, (X, Z) in zip(cycle(kernels), point_pairs(rng)):
        if not np.array_equal(X, Z):
            yield kernel, X, Z
    yield Linear(), floats([1, 0], [0, 1]), floats([2, 1])  # k(x, x) is always 1, and k(z, z) is not


def _own(kernel: Kernel, X: Array, Z: Array) -> Array:
    """k(x, x) + k(z, z), (n, m)."""
    return np.add.outer(kernel.diagonal(X), kernel.diagonal(Z))


kernel_distances = Declaration(
    reference=lambda kernel, X, Z: kernel.squared_distances(X, Z),
    inputs=_kernels_and_points,
    allows=("kernelcourse.kernels.*",),
    forbids=("*.Kernel.squared_distances", "*.Kernel.ranking", "*.gram_distances", "*.gram_ranking"),
    hints=(
        "Entry (i, j) needs three numbers. `kernel(X, Z)` holds one of them. Where are the other two?",
        "k(xᵢ, xᵢ) is on the diagonal of `kernel(X, X)`. It is the same all along row i of the result.",
        "A column of shape (n, 1) plus a row of shape (m,) broadcasts to (n, m). `a[:, None]` is a column.",
    ),
    mistakes={
        "You take k(x, x) to be 1. That holds for the RBF kernel, but not for every kernel.": (
            lambda kernel, X, Z: 2 - 2 * kernel(X, Z)
        ),
        "You measure between the points themselves. Measure between their features, through `kernel`.": (
            lambda kernel, X, Z: Linear().squared_distances(X, Z)
        ),
        "Expanding the square gives the cross term twice, and you have it once.": (
            lambda kernel, X, Z: _own(kernel, X, Z) - kernel(X, Z)
        ),
        "That is ‖φ(x) + φ(z)‖². Look at the sign of the cross term.": (
            lambda kernel, X, Z: _own(kernel, X, Z) + 2 * kernel(X, Z)
        ),
        "You add whole Gram matrices. Only their diagonals hold k(x, x) and k(z, z).": (
            lambda kernel, X, Z: kernel(X) + kernel(Z) - 2 * kernel(X, Z)
        ),
        "You use the squared lengths of the points. Those of their features are k(x, x) and k(z, z).": (
            lambda kernel, X, Z: _own(Linear(), X, Z) - 2 * kernel(X, Z)
        ),
        "You use k(x, x) in the place of k(z, z). The diagonal need not be constant.": (
            lambda kernel, X, Z: 2 * kernel.diagonal(X)[:, None] - 2 * kernel(X, Z)
        ),
        "You square k(x, x) and k(z, z). They are squared lengths already.": (
            lambda kernel, X, Z: (
                np.add.outer(kernel.diagonal(X) ** 2, kernel.diagonal(Z) ** 2) - 2 * kernel(X, Z)
            )
        ),
        "That is ‖φ(x − z)‖². The features of a difference are not the difference of the features.": (
            lambda kernel, X, Z: [kernel.diagonal(x - Z) for x in X]
        ),
        "Both diagonals run along the rows of your result. k(xᵢ, xᵢ) must change from row to row.": (
            lambda kernel, X, Z: kernel.diagonal(X) + kernel.diagonal(Z) - 2 * kernel(X, Z)
        ),
    },
)


def _queries(rng: Generator) -> Iterator[Arguments]:
    yield from [(floats(1, 0),), (floats(0, -2),), (floats(-1, 1),), (floats(30, 40),), (floats(0.03, 0.04),)]
    yield from [(floats(3000, 4000),), (floats(0.0003, 0.0004),), (floats(0, 0, 2),)]
    yield from ((numbers(rng, d),) for d in (2, 3, 5))


larger_but_farther = Declaration(
    inputs=_queries,
    judge=judge_pair,
    hints=(
        "Draw x as an arrow. In which direction can a point move to raise its inner product with x?",
        "No point is nearer to x than x itself. Does any point have a larger inner product with x?",
        "Try multiples of x for both points. They work whatever the signs and the size of x.",
    ),
)


def _word_pairs(rng: Generator) -> Iterator[Arguments]:
    """Short enough for a recursion with no memory, whose work grows exponentially."""
    yield from [("a", "b"), ("at", "at"), ("at", "cat"), ("cart", "cat"), ("on", "no"), ("tops", "stop")]
    yield from [("pop", "p"), ("aab", "bba"), ("abc", "cde"), ("abab", "baa"), ("so", "misunderstood")]
    yield from [("flaw", "lawn"), ("tent", "event"), ("abcx", "yzab"), ("At", "at"), ("at ", "at")]
    for lengths in [(2, 4), (3, 3), (4, 3), (3, 5), (6, 2), (4, 4)]:
        yield tuple("".join(rng.choice(list("aent"), n)) for n in lengths)


def _edits(
    a: str, b: str, change: int = 1, same: int = 0, top: int = 1, side: int = 1, swap: bool = False
) -> float:
    """The edit distance, with the costs open to mistakes."""
    T = np.add.outer(side * np.arange(len(a) + 1), top * np.arange(len(b) + 1))
    for i, j in np.ndindex(len(a), len(b)):
        T[i + 1, j + 1] = min(T[i, j + 1] + 1, T[i + 1, j] + 1, T[i, j] + (same if a[i] == b[j] else change))
        if swap and i and j and (a[i - 1], a[i]) == (b[j], b[j - 1]):
            T[i + 1, j + 1] = min(T[i + 1, j + 1], T[i - 1, j - 1] + 1)
    return T[-1, -1]


levenshtein = Declaration(
    inputs=_word_pairs,
    edges=lambda _: [("", "ab"), ("abc", ""), ("", "")],
    hints=(
        "Start where there is nothing to choose: if one word is empty, how many edits reach the other?",
        "Otherwise there are three candidates: shorten a, shorten b, or shorten both. Each costs one edit "
        "more than the shorter problem, except that shortening both is free when the last letters agree.",
        "Let the function call itself on `a[:-1]` and `b[:-1]`, and take the least candidate. Or fill a "
        "table with len(a) + 1 rows and len(b) + 1 columns, whose first row and column are 0, 1, 2, …",
    ),
    mistakes={
        "You compare the words position by position. One insertion can bring all later letters into line.": (
            lambda a, b: sum(p != q for p, q in zip_longest(a, b))
        ),
        "Replacing a letter costs you two edits, a deletion and an insertion. It is one edit.": (
            lambda a, b: _edits(a, b, change=2)
        ),
        "You always return the greater length, as if a pair of letters cost an edit even when they agree.": (
            lambda a, b: _edits(a, b, same=1)
        ),
        "In your result only the lengths count, as if replacing a letter cost nothing.": (
            lambda a, b: abs(len(a) - len(b))
        ),
        "An empty word is at distance 0 from everything in your answer. Each letter needs an insertion.": (
            lambda a, b: _edits(a, b, top=0, side=0)
        ),
        "When a is empty you charge nothing. Each letter of b needs an insertion.": lambda a, b: _edits(
            a, b, top=0
        ),
        "When b is empty you charge nothing. Each letter of a needs a deletion.": lambda a, b: _edits(
            a, b, side=0
        ),
        "You charge for letters that agree, and not for those that differ.": (
            lambda a, b: _edits(a, b, change=0, same=1)
        ),
        "You count a swap of two adjacent letters as one edit. Here it takes two.": (
            lambda a, b: _edits(a, b, swap=True)
        ),
        "You never look at the last letters. A table needs a row and a column for the empty word too.": (
            lambda a, b: _edits(a[:-1], b[:-1])
        ),
    },
)


edit_witness = Declaration(
    inputs=lambda _: [(2.0,), (3.0,), (5.0,)],
    judge=judge_witness,
    allows=("kernelcourse.kernels.*", "kernelcourse.datasets.*", "rapidfuzz.*"),
    forbids=("*.find_counterexample",),
    hints=(
        "Words far apart make K nearly the identity, which is PSD. Try short words one or two edits apart.",
        "If LD(a, b) = 2, a word one edit from each is a midpoint. In space, two points have one midpoint. "
        "How many can two words have?",
        "Take a short word. Change its first letter, or its last, or both.",
    ),
)


def _two_orders(rng: Generator) -> Iterator[Arguments]:
    """The first order is the same for every seed, and decides the mark. The second stops a memorised mask."""
    yield from [(shuffled_words(np.random.default_rng(0)),), (shuffled_words(rng),)]


hard_split = Declaration(
    inputs=_two_orders,
    judge=judge_split,
    hints=(
        "Read the table again. When the prediction is right, how is the neighbour related to the test word?",
        "Words come in families, and a random split puts members of most families on both sides.",
        "Relatives tend to begin alike. Group the words by their first few letters, and hold out whole "
        "groups.",
    ),
)
