"""How the answers of lesson 6 are judged, where one right result is not enough. Students are given this."""

from functools import cache
from typing import Any

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import require_array, show
from kernelcourse.exercises.exercise import Wrong
from kernelcourse.kernels import EditDistance
from kernelcourse.models import KernelNeighbors

MAX_WORDS, MAX_LETTERS = 500, 100
COLLAPSED = 0.67  # far from both the 82% of a random split and the 53% of a split by family
SLACK = 0.08  # a split that ignores the words still scores about 78%, even with 60% of them as test words


def judge_pair(value: Any, x: Array) -> None:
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


def judge_witness(words: Any, lengthscale: float) -> None:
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


_words = cache(datasets.words)


def shuffled_words(rng: Generator) -> Array:
    return rng.permutation(_words()[0])


def judge_split(value: Any, given: Array) -> None:
    if value is not None and not (isinstance(value, np.ndarray) and np.isin(value, (0, 1)).all()):
        raise Wrong(
            f"got {show(value)}", "Return True or False for each word, not words, indices or other numbers."
        )
    words, sentiment = _words()  # in the notebook's order, which breaks the ties
    test, y = np.isin(words, given[require_array(value, given.shape) == 1]), np.sign(sentiment)
    # A sound rule may pick other families in another order, so the second order must not fail it narrowly.
    slack = 0 if np.array_equal(given, shuffled_words(np.random.default_rng(0))) else SLACK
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
