"""Exercises of lesson 6: kernel nearest neighbours."""

from collections.abc import Iterator
from functools import cache
from itertools import cycle, zip_longest
from typing import Any

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import require_array, show
from kernelcourse.exercises.declaration import Arguments, Wrong, exercise
from kernelcourse.exercises.inputs import floats, numbers, point_pairs, positive
from kernelcourse.kernels import RBF, EditDistance, Kernel, Linear, Polynomial
from kernelcourse.models import KernelNeighbors

MAX_WORDS, MAX_LETTERS = 500, 100
COLLAPSED = 0.67  # far from both the 82% of a random split and the 53% of a split by family
SLACK = 0.08  # a split that ignores the words still scores about 78%, even with 60% of them as test words


def _ballots(rng: Generator) -> Iterator[Arguments]:
    D, y = floats([4, 1, 9, 6, 7], [2, 8, 3, 5, 1]), floats(-1, 1, 1, -1, 1)
    yield D, y, 1
    yield D, y, 3
    for m, n, k in [(1, 4, 3), (4, 6, 3), (6, 6, 1), (8, 8, 5), (40, 12, 3), (40, 20, 7), (25, 30, 15)]:
        D = np.array([rng.permutation(3 * n)[:n] for _ in range(m)]) / 4
        yield D, rng.permutation(np.resize([1.0, -1.0], n)), k
    yield from ((scale * floats([1, 4, 2, 3]), floats(1, 1, -1, -1), 3) for scale in (1e-9, 1e9))


def _votes(D: Array, y: Array) -> Array:
    """The labels in order of distance from each query, (m, n)."""
    return y[np.argsort(D, kind="stable")]


@exercise(
    points=2,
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
def knn_classify(D: Array, y: Array, k: int) -> Array:
    return np.sign(_votes(D, y)[:, :k].sum(1))


def _kernels_and_points(rng: Generator) -> Iterator[Arguments]:
    kernels = [Polynomial(2), Linear(), RBF(positive(rng)), Polynomial(3, positive(rng))]
    for kernel, (X, Z) in zip(cycle(kernels), point_pairs(rng)):
        if not np.array_equal(X, Z):
            yield kernel, X, Z


def _own(kernel: Kernel, X: Array, Z: Array) -> Array:
    """k(x, x) + k(z, z), (n, m)."""
    return np.add.outer(kernel.diagonal(X), kernel.diagonal(Z))


@exercise(
    points=2,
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
def kernel_distances(kernel: Kernel, X: Array, Z: Array) -> Array:
    return kernel.squared_distances(X, Z)


def _queries(rng: Generator) -> Iterator[Arguments]:
    yield from [(floats(1, 0),), (floats(0, -2),), (floats(-1, 1),), (floats(30, 40),), (floats(0.03, 0.04),)]
    yield from ((numbers(rng, d),) for d in (2, 3, 5))


def _judge_pair(value: Any, x: Array) -> None:
    if isinstance(value, np.ndarray) and value.shape != (2, len(x)):
        raise Wrong(f"got {show(value)}", "Return two points, a and b, each with as many coordinates as x.")
    pair = require_array(value, (2, len(x)))
    k, distance = pair @ x, norm(pair - x, axis=1)
    larger = k[0] - k[1] > 1e-12 * (abs(pair) @ abs(x)).max()
    farther = distance[0] - distance[1] > 1e-12 * max(distance.max(), norm(x))
    if larger and farther:
        return
    if k[0] < k[1] and distance[0] < distance[1]:
        mistake = "Here b has the larger kernel value and is the farther. It should be a: swap them."
    elif larger:
        mistake = "Here a has the larger kernel value, but it is no farther from x than b is."
    else:
        mistake = "Here k(x, a) is no larger than k(x, b). It must be larger, whatever x is given."
    raise Wrong(f"for [a, b] = {show(pair)}: kernel values {show(k)}, distances {show(distance)}", mistake)


@exercise(
    points=1,
    inputs=_queries,
    judge=_judge_pair,
    hints=(
        "Draw x as an arrow. In which direction can a point move to raise its inner product with x?",
        "No point is nearer to x than x itself. Does any point have a larger inner product with x?",
        "Try multiples of x for both points. They work whatever the signs and the size of x.",
    ),
)
def larger_but_farther(x: Array) -> tuple[Array, Array]:
    return 2 * x, x


def _word_pairs(rng: Generator) -> Iterator[Arguments]:
    """Short enough for a recursion with no memory, whose work grows exponentially."""
    yield from [("a", "b"), ("at", "at"), ("at", "cat"), ("cart", "cat"), ("on", "no"), ("tops", "stop")]
    yield from [("pop", "p"), ("aab", "bba"), ("abc", "cde"), ("abab", "baa"), ("so", "misunderstood")]
    yield from [("flaw", "lawn"), ("tent", "event"), ("abcx", "yzab")]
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


@exercise(
    points=2,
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
        "You charge for a pair of letters even when they agree.": lambda a, b: _edits(a, b, same=1),
        "Replacing a letter costs you nothing, so only the lengths count.": lambda a, b: abs(len(a) - len(b)),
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
def levenshtein(a: str, b: str) -> int:
    return int(_edits(a, b))


def _judge_witness(words: Any, lengthscale: float) -> None:
    if isinstance(words, np.ndarray) and not words.size:
        words = []
    if not (isinstance(words, list) and all(isinstance(word, str) for word in words)):
        raise Wrong(f"got {show(words)}", "Return only the words, as a list with one string for each.")
    if len(words) > MAX_WORDS or any(len(word) > MAX_LETTERS for word in words):
        raise Wrong(f"expected at most {MAX_WORDS} words of at most {MAX_LETTERS} letters")
    if len(set(words)) < 4:
        raise Wrong(
            f"got {show(words)}",
            "Three different words, or fewer, can always be drawn as points at their edit distances, and "
            "then K is an RBF Gram matrix. You need more.",
        )
    least = np.linalg.eigvalsh(EditDistance(lengthscale)(words))[0]
    if least > -1e-10:
        raise Wrong(
            f"the least eigenvalue of K is {least:.4g}",
            "On these words, at this ℓ, K is PSD up to rounding. Look for words that are close together, "
            "at distances that points in space cannot have.",
        )


@exercise(
    points=2,
    inputs=lambda _: [(2.0,), (3.0,), (5.0,)],
    judge=_judge_witness,
    allows=("kernelcourse.kernels.*", "kernelcourse.datasets.*", "rapidfuzz.*"),
    forbids=("*.find_counterexample",),
    hints=(
        "Words far apart make K nearly the identity, which is PSD. Try short words one or two edits apart.",
        "If LD(a, b) = 2, a word one edit from each is a midpoint. In space, two points have one midpoint. "
        "How many can two words have?",
        "Take a short word. Change its first letter, or its last, or both.",
    ),
)
def edit_witness(lengthscale: float) -> list[str]:
    return ["cat", "cut", "hut", "hat"]


_words = cache(datasets.words)


def _shuffled(rng: Generator) -> Array:
    return rng.permutation(_words()[0])


def _two_orders(rng: Generator) -> Iterator[Arguments]:
    """The first order is the same for every seed, and decides the mark. The second stops a memorised mask."""
    yield from [(_shuffled(np.random.default_rng(0)),), (_shuffled(rng),)]


def _judge_split(value: Any, given: Array) -> None:
    if value is not None and not (isinstance(value, np.ndarray) and np.isin(value, (0, 1)).all()):
        raise Wrong(
            f"got {show(value)}", "Return True or False for each word, not words, indices or other numbers."
        )
    words, sentiment = _words()  # in the notebook's order, which breaks the ties
    test, y = np.isin(words, given[require_array(value, given.shape) == 1]), np.sign(sentiment)
    # A sound rule may pick other families in another order, so the second order must not fail it narrowly.
    slack = 0 if np.array_equal(given, _shuffled(np.random.default_rng(0))) else SLACK
    unsteady = "Your split passes with the words in one order, and fails in another. Choose by spelling."
    if not 0.1 - slack <= test.mean() <= 0.6 + slack:
        mistake = "Between 10% and 60% of the words must be test words, which are those marked True."
        raise Wrong(f"{test.sum()} of the {len(words)} words are test words", unsteady if slack else mistake)
    model = KernelNeighbors(EditDistance(), 1).fit(words[~test], y[~test])
    accuracy = np.mean(model.predict(words[test]) == y[test])
    if accuracy >= COLLAPSED + slack:
        mistake = "Many of your test words still get help from the training words. Which words help them?"
        detail = f"one neighbour scores {accuracy:.1%}, and should score under {COLLAPSED:.0%}"
        raise Wrong(detail, unsteady if slack else mistake)


@exercise(
    points=3,
    inputs=_two_orders,
    judge=_judge_split,
    hints=(
        "Read the table again. When the prediction is right, how is the neighbour related to the test word?",
        "Words come in families, and a random split puts members of most families on both sides.",
        "Relatives tend to begin alike. Group the words by their first few letters, and hold out whole "
        "groups.",
    ),
)
def hard_split(words: Array) -> Array:
    family = np.unique([word[:4] for word in words], return_inverse=True)[1]
    return family % 4 == 0
