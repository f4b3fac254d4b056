"""The search for a witness, small enough to check by hand, that a function is not a PSD kernel."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from itertools import combinations
from math import comb
from numbers import Integral
from typing import Any

import numpy as np

from kernelcourse.arrays import Array, as_floats, as_points_or_words, require_memory
from kernelcourse.kernels.base import Kernel

SUBSETS, LARGEST = 20_000, 6  # try this many subsets of each size, up to this size


@dataclass(frozen=True, repr=False, eq=False)
class Counterexample:
    """Points with Gram matrix K, and v with vᵀKv = value < 0.

    If the fault is that K is not symmetric, there are two points, v is None and value is −|K₁₂ − K₂₁|.
    """

    points: Array
    K: Array
    v: Array | None
    value: float

    def __repr__(self) -> str:
        size = 1 if self.v is None else np.abs(self.v).sum() ** 2
        digits = max(
            4, int(np.log10(size * np.abs(self.K).max() / -self.value)) + 3
        )  # enough to see the sign
        K = np.array2string(self.K, formatter={"all": lambda x: f"{x:{digits + 3}.{digits}g}"}, prefix="K = ")
        if self.v is None:
            return f"Not symmetric. On the points {self.points.tolist()},\nK = {K}\nand K ≠ Kᵀ."
        return (
            f"Not positive semi-definite. On the points {self.points.tolist()},\nK = {K}\n"
            f"and v = {self.v.tolist()} gives vᵀKv = {self.value:.4g} < 0."
        )


def find_counterexample(function: Callable[[Any, Any], Any], points: Any) -> Counterexample | None:
    """A few of the points on which `function` is not symmetric and PSD, or None if it is on all of them.

    `function` is a kernel, a function of two arrays of points that gives their Gram matrix, or a function of
    two single points. The points may be numbers, vectors, words or sets. Whole numbers are passed as floats,
    unless the function refuses those, as `math.gcd` does. A fault below 1e-10 of the largest entry counts as
    rounding. The witness has the fewest points possible if six suffice and at most 18 are given; otherwise it
    is the smallest found. None proves nothing about other points.
    """
    objects = np.asarray(points, dtype=object)
    are_sets = objects.ndim == 1 and len(objects) and all(isinstance(it, Set) for it in objects)
    X = objects if are_sets else as_points_or_words(points, "points")
    require_memory("The Gram matrix", len(X), 3 * len(X), "Search among fewer points.")
    try:
        given = X.ravel() if objects.ndim == 1 else X
        values = _evaluate(function, X, given)
    except ValueError:
        if isinstance(function, Kernel) or not all(isinstance(it, Integral) for it in objects.flat):
            raise
        given = np.frompyfunc(int, 1, 1)(objects)  # Python's own whole numbers, which cannot overflow
        values = _evaluate(function, given.reshape(X.shape), given)
    K = as_floats(values, "The result of function")
    tolerance = (1e-5 if values.dtype == np.float32 else 1e-10) * np.abs(K).max()

    asymmetry = np.abs(K - K.T)
    if asymmetry.max() > tolerance:
        pair = np.array(divmod(asymmetry.argmax(), len(K)))
        return Counterexample(given[pair], K[np.ix_(pair, pair)], None, -float(asymmetry.max()))
    if (subset := _smallest_subset(K, tolerance)) is None:
        return None
    K = K[np.ix_(subset, subset)]
    v = _whole_numbers(K, tolerance)
    return Counterexample(given[subset], K, v, float(v @ K @ v))


def _evaluate(function: Callable[[Any, Any], Any], X: Array, given: Array) -> Array:
    """The (n, n) matrix of the function's values, whichever kind of function it is."""
    if isinstance(function, Kernel):
        return function(X)
    # A function of single points cannot give a p × q result by accident, when p, q and d all differ.
    p, q = X[:1].size + 1, X[:1].size + 2
    try:
        shape = np.squeeze(function(X[np.arange(p) % len(X)], X[np.arange(q) % len(X)])).shape
        if shape != (p, q):
            raise ValueError(f"it gave shape {shape} for {p} and {q} points")
    except Exception as on_arrays:
        try:
            return np.array([[function(x, z) for z in given] for x in given]).reshape(len(X), len(X))
        except Exception as on_points:
            raise ValueError(
                "function must give a Gram matrix for two arrays of points, or a number for two points. "
                f"On arrays: {on_arrays}. On points: {on_points}."
            ) from on_points
    return np.reshape(function(X, X), (len(X), len(X)))


def _smallest_subset(K: Array, tolerance: float) -> Array | None:
    """The indices of few points whose own Gram matrix has an eigenvalue below −tolerance."""
    # Drop the points that matter least to the lowest eigenvector, for as long as its eigenvalue is negative.
    order = np.arange(len(K))  # the points, most useful first
    kept, drop = len(K), 0
    while True:
        trial = order[: kept - drop]
        eigenvalues, vectors = np.linalg.eigh(K[np.ix_(trial, trial)])
        if eigenvalues[0] < -tolerance:
            kept, drop = len(trial), len(trial) // 2
            order[:kept] = trial[np.argsort(-np.abs(vectors[:, 0]))]
        elif drop == 0:
            return None
        else:
            drop //= 2
        if drop == 0:
            break

    # That can miss a smaller witness, so try every small subset of the most useful points.
    for size in range(1, min(kept, LARGEST + 1)):
        pool = max(n for n in range(len(K) + 1) if comb(n, size) <= SUBSETS)
        subsets = order[np.array(list(combinations(range(pool), size)))]
        lowest = np.linalg.eigvalsh(K[subsets[:, :, None], subsets[:, None, :]])[:, 0]
        if lowest.min() < -tolerance:
            return np.sort(subsets[lowest.argmin()])
    return np.sort(order[:kept])


def _whole_numbers(K: Array, tolerance: float) -> Array:
    """The lowest eigenvector, scaled and rounded to the smallest whole numbers that keep vᵀKv negative."""
    u = np.linalg.eigh(K)[1][:, 0]
    scales = np.append(np.arange(1, 100, 0.25), 10.0 ** np.arange(2, 13))
    V = np.rint(np.outer(scales, u / u[np.abs(u).argmax()]))
    negative = np.vecdot(V @ K, V) < -tolerance / 2 * np.vecdot(V, V)
    return V[negative.argmax()].astype(np.int64)
