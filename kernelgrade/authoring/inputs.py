"""Inputs that many exercises draw on. Numbers are rounded, so that a message can show them in full."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments

SHAPES = [(2, 1), (3, 2), (2, 3), (3, 3), (7, 4), (4, 9), (20, 5)]
"""Tall, wide and square, smallest first."""


def floats(*rows: object) -> Array:
    """floats(1, 2) is a vector, and floats([1, 2], [3, 4]) a matrix."""
    return np.array(rows, dtype=float)


def numbers(rng: Generator, *shape: int) -> Array:
    """Numbers of both signs, none of them zero, and not centred."""
    return rng.choice([-1, 1, 1], shape) * rng.uniform(0.2, 2, shape).round(2)


def positive(rng: Generator) -> float:
    """A value for λ or ℓ, well clear of 1, where a wrong power would not show."""
    return round(float(rng.choice([rng.uniform(0.2, 0.8), rng.uniform(1.3, 3)])), 2)


def signs(rng: Generator, n: int) -> Array:
    """n ≥ 2 labels of ±1, with both present."""
    return rng.permutation([1.0, -1.0, *rng.choice([1.0, -1.0], n - 2)])


def regressions(rng: Generator) -> Iterator[Arguments]:
    """(X, y, lam), among them a small λ, a column of ones, a repeated point and a target of 0."""
    yield floats([1], [2]), floats(1, 2), 0.5
    yield floats([2, 0], [1, -2]), floats(3, 1), 0.02
    yield floats([1, 2, 0], [1, 2, 0], [1, -1, 1]), floats(3, 0, -2), 0.25
    for n, d in SHAPES:
        yield numbers(rng, n, d), numbers(rng, n), positive(rng)


def kernel_regressions(rng: Generator) -> Iterator[Arguments]:
    """(K, y, lam), with K singular in some and invertible in others, and one with a unit diagonal."""
    first, *rest = ((X @ X.T, y, lam) for X, y, lam in regressions(rng))
    yield from (first, (floats([1, 0.5], [0.5, 1]), floats(1, -2), 0.25), *rest)


def point_pairs(rng: Generator) -> Iterator[Arguments]:
    """(X, Z), with as many rows as each other and without.

    In one pair X repeats a point and shares another with Z. In the last, Z = X.
    """
    yield floats([1]), floats([3])
    yield floats([1, 0], [1, 2]), floats([2, -1])
    yield floats([1, 0], [0, 2], [0, 2]), floats([1, 0], [2, 1], [0, -1])
    for n, d in SHAPES:
        yield numbers(rng, n, d), numbers(rng, n + d % 3, d)
    X = numbers(rng, 5, 3)
    yield X, X.copy()
