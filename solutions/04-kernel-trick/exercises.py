"""Exercises of lesson 4: the kernel trick."""

from collections.abc import Iterator
from math import comb, factorial
from typing import Any

import numpy as np
from numpy.linalg import solve
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import row_products
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.kernels import Linear, Polynomial
from kernelcourse.models.ridge import ridge_coefficients
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import (
    floats,
    kernel_regressions,
    numbers,
    point_pairs,
    positive,
)

from .judges import breaks_cauchy_schwarz, has_diagonal_minus_one, squared_length

krr_fit = Declaration(
    reference=lambda K, y, lam: ridge_coefficients(K, y, lam),
    inputs=kernel_regressions,
    hints=(
        "The coefficients solve A c = y. Read A off the boxed equation, and note its shape.",
        "n is the number of points, `len(y)`. The identity is `np.eye(n)`, and `np.linalg.solve` solves.",
    ),
    mistakes={
        "Your answer matches (K + λI)⁻¹y. Our objective averages the loss over the n points, "
        "so what multiplies λ?": lambda K, y, lam: ridge_coefficients(K, y, lam / len(y)),
        "You divide λ by n. Clearing the 1/n from the average loss multiplies it by n.": (
            lambda K, y, lam: ridge_coefficients(K, y, lam / len(y) ** 2)
        ),
        "You add nλ to every entry of K. It belongs on the diagonal only.": (
            lambda K, y, lam: solve(K + len(y) * lam, y)
        ),
        "You subtract nλI. The penalty is added to the loss, and so is its gradient.": (
            lambda K, y, lam: solve(K - len(y) * lam * np.eye(len(y)), y)
        ),
        "You multiply y by the matrix. The equation asks you to solve for c.": (
            lambda K, y, lam: K @ y + len(y) * lam * y
        ),
        "Those are the fitted values Kc. The exercise asks for the coefficients c.": (
            lambda K, y, lam: K @ ridge_coefficients(K, y, lam)
        ),
        "You solve with K Kᵀ + nλI. K is ΦΦᵀ already, and not Φ.": (
            lambda K, y, lam: ridge_coefficients(K @ K, y, lam)
        ),
        "You treat K as a matrix of features, and form its inner products. K already holds them.": (
            lambda K, y, lam: ridge_coefficients(K @ K, K @ y, lam)
        ),
        "You take the reciprocal of each entry, which is not the inverse of the matrix.": (
            lambda K, y, lam: (K + len(y) * lam * np.eye(len(y))) ** -1 @ y
        ),
        "You multiply λ by n², the number of entries of K. n is the number of points.": (
            lambda K, y, lam: ridge_coefficients(K, y, lam * len(y))
        ),
        "You centre y. This model has no separate offset, so it fits y as it is.": (
            lambda K, y, lam: ridge_coefficients(K, y - y.mean(), lam)
        ),
    },
)


def _predictions(rng: Generator) -> Iterator[Arguments]:
    yield Linear(), floats([1], [2]), floats(2, -3), floats([3], [5])
    yield Linear() + Polynomial(2), floats([1], [2]), floats(0.0005, -0.0002), floats([3])
    for i, (X, X_new) in enumerate(point_pairs(rng)):
        yield Polynomial(1 + i % 3, positive(rng)), X, numbers(rng, len(X)), X_new


krr_predict = Declaration(
    inputs=_predictions,
    allows=("kernelcourse.kernels.*",),
    hints=(
        "One prediction needs the kernel between that new point and each of the n training points.",
        "One call of `kernel` gives all m × n of those numbers. Which order of arguments puts each new "
        "point in a row of its own?",
        "Each row, weighted by `coef` and summed, is one prediction. That is a matrix times a vector.",
    ),
    mistakes={
        "Your sum runs over the new points. Each coefficient belongs to a training point, so which way "
        "round must the Gram matrix be?": lambda kernel, X, coef, X_new: kernel(X, X_new) @ coef,
        "Those are the predictions at the training points. `X_new` plays no part in them.": (
            lambda kernel, X, coef, X_new: kernel(X, X) @ coef
        ),
        "You compare the new points with each other. The model compares them with the training points.": (
            lambda kernel, X, coef, X_new: kernel(X_new, X_new) @ coef
        ),
        "You use the plain inner product xᵀz, whichever `kernel` you are given.": (
            lambda kernel, X, coef, X_new: X_new @ X.T @ coef
        ),
        "Those are the separate terms cᵢk(xᵢ, x). A prediction is their sum.": (
            lambda kernel, X, coef, X_new: kernel(X_new, X) * coef
        ),
        "You average the terms cᵢk(xᵢ, x). A prediction is their sum: only the loss is averaged.": (
            lambda kernel, X, coef, X_new: kernel(X_new, X) @ coef / len(X)
        ),
        "You sum along the wrong axis, and get a number for each training point, not each new one.": (
            lambda kernel, X, coef, X_new: kernel(X_new, X).sum(axis=0) * coef
        ),
        "You give `kernel` single rows. It takes 2-D arrays, and reads a 1-D one as many points on a line.": (
            lambda kernel, X, coef, X_new: [
                sum(c * kernel(x, z) for c, x in zip(coef, X, strict=True)) for z in X_new
            ]
        ),
        "You return the sign of f. That is for labels, and here f itself is wanted.": (
            lambda kernel, X, coef, X_new: np.sign(kernel(X_new, X) @ coef)
        ),
        "With one new point you lose the axis, as `squeeze` does. The shape is (m,) even if m = 1.": (
            lambda kernel, X, coef, X_new: np.squeeze(kernel(X_new, X) @ coef)
        ),
    },
)


def _polynomials(rng: Generator) -> Iterator[Arguments]:
    yield floats([1, 2]), floats([3, -1], [0, 1]), 2, 3.0
    for i, (X, Z) in enumerate(point_pairs(rng)):
        yield X, Z, 1 + i % 5, positive(rng)
    yield numbers(rng, 3, 2), numbers(rng, 4, 2), 3, 0.0


polynomial_gram = Declaration(
    reference=lambda X, Z, degree, c: Polynomial(degree, c)(X, Z),
    inputs=_polynomials,
    hints=(
        "Entry (i, j) starts from the inner product of row i of X with row j of Z. One matrix product "
        "gives all of these.",
        "Then work entry by entry: first add c, and then raise to the power with `**`.",
    ),
    mistakes={
        "You add c after taking the power. It belongs inside the bracket.": (
            lambda X, Z, degree, c: (X @ Z.T) ** degree + c
        ),
        "You add c². The feature is √c, so the kernel gains c itself.": (
            lambda X, Z, degree, c: (X @ Z.T + c**2) ** degree
        ),
        "You take a power of the matrix. The kernel raises each entry to the power on its own.": (
            lambda X, Z, degree, c: np.linalg.matrix_power(X @ Z.T + c, degree)
        ),
        "You compare X with itself. The columns should stand for the points of Z.": (
            lambda X, Z, degree, c: (X @ X.T + c) ** degree
        ),
        "You add c on the diagonal only, as if it were the penalty. It is part of every entry.": (
            lambda X, Z, degree, c: (X @ Z.T + c * np.eye(len(X), len(Z))) ** degree
        ),
        "You raise only c to the power. The whole of xᵀz + c needs a bracket.": (
            lambda X, Z, degree, c: X @ Z.T + c**degree
        ),
        "XᵀZ pairs up columns. The points are rows, so the transpose belongs elsewhere.": (
            lambda X, Z, degree, c: (X.T @ Z + c) ** degree
        ),
        "You use only the first input of each point. xᵀz sums over all d.": (
            lambda X, Z, degree, c: (np.outer(X[:, 0], Z[:, 0]) + c) ** degree
        ),
        "You square, whatever `degree` is.": (lambda X, Z, degree, c: (X @ Z.T + c) ** 2),
    },
)


def _lines(rng: Generator) -> Iterator[Arguments]:
    yield floats(1, 2), 2
    yield floats(0, 1, -1), 1  # singular with no rounding, so a Cholesky factor cannot pass by luck
    for n, degree in [(1, 1), (3, 1), (2, 3), (4, 3), (3, 4), (9, 5), (5, 7)]:
        yield numbers(rng, n), degree
    yield floats(0, -1, 0.5, -1), 3


def _powers(x: Array, weights: list[Any]) -> Array:
    """Column j is weights[j]·xʲ."""
    return np.vander(x, len(weights), increasing=True) * np.array(weights)


def _binomials(degree: int) -> list[int]:
    return [comb(degree, j) for j in range(degree + 1)]


polynomial_features = Declaration(
    inputs=_lines,
    invariant=("F Fᵀ", row_products),
    hints=(
        "Try degree 2 by hand: (xz + 1)² = 1 + 2xz + x²z². Split each term into a function of x times the "
        "same function of z.",
        "The term 2xz splits as (√2·x)(√2·z). In general the coefficient is `math.comb(degree, j)`.",
        "Column j, for j from 0 to `degree`, is xʲ times the square root of that coefficient.",
    ),
    mistakes={
        "Plain powers give 1 + xz + x²z² + …, with every coefficient 1. Expand (xz + 1)² and compare.": (
            lambda x, degree: _powers(x, [1] * (degree + 1))
        ),
        "Your binomial coefficients come out squared, because both φ(x) and φ(z) carry them in full.": (
            lambda x, degree: _powers(x, _binomials(degree))
        ),
        "The highest power is missing. How many terms has the expansion?": (
            lambda x, degree: _powers(x, [b**0.5 for b in _binomials(degree)[:-1]])
        ),
        "The constant feature is missing: the expansion starts at the power 0.": (
            lambda x, degree: _powers(x, [b**0.5 for b in _binomials(degree)])[:, 1:]
        ),
        "Your features run down the rows. Each row should be one point, and each column one feature.": (
            lambda x, degree: _powers(x, [b**0.5 for b in _binomials(degree)]).T
        ),
        "That is the Gram matrix itself. The exercise asks for features whose inner products give it.": (
            lambda x, degree: (np.outer(x, x) + 1) ** degree
        ),
        "Your coefficients are degree!/(degree − j)!. A binomial coefficient has j! below as well.": (
            lambda x, degree: _powers(
                x, [(b * factorial(j)) ** 0.5 for j, b in enumerate(_binomials(degree))]
            )
        ),
        "Your square root covers the power of x too. Only the coefficient is shared between the points.": (
            lambda x, degree: np.sqrt(_powers(x, _binomials(degree)))
        ),
        "Only the highest power is left. Are the arguments of `math.comb` the right way round?": (
            lambda x, degree: x[:, None] ** degree
        ),
        "Those are the features for degree 2, whatever `degree` is.": (
            lambda x, degree: _powers(x, [1, 2**0.5, 1])
        ),
        "You raise each scale factor to the power j, along with x. It belongs outside the power.": (
            lambda x, degree: _powers(x, [b ** (j / 2) for j, b in enumerate(_binomials(degree))])
        ),
    },
)


def _negative_constants(rng: Generator) -> Iterator[Arguments]:
    yield from [(1, -1.0), (2, -1.0), (2, -0.25), (2, -4.0), (3, -4.0)]
    yield from ((2, -float(z * z)) for z in (0.1, *range(3, 11), 100))  # a fixed z meets √−c
    for size in np.geomspace(0.002, 200, 50):  # closely spaced: a lucky pair fails on a short range of c
        yield int(rng.choice([2, 4])), -round(float(size * rng.uniform(1, 1.1)), 3)
    yield 5, -positive(rng)
    yield 2, -1e-6


polynomial_witness = Declaration(
    inputs=_negative_constants,
    judge=breaks_cauchy_schwarz,
    hints=(
        "The left side is a square, so it is never negative. Can you make the right side zero?",
        "k(x, x) = (x² + c)^degree, and c is negative. Find the x at which it vanishes. Then choose any z "
        "that leaves k(x, z) away from zero.",
    ),
)


def _balls(rng: Generator) -> Iterator[Arguments]:
    yield 0.5, 1
    yield 0.5, 2
    yield 2.5, 3
    for d in (1, 2, 3, 7):
        yield positive(rng), d


geometric_witness = Declaration(
    inputs=_balls,
    judge=has_diagonal_minus_one,
    invariant=("‖x‖²", squared_length),
    hints=(
        "k(x, x) depends on x only through xᵀx = ‖x‖². What must the denominator be?",
        "Solve 1 − α²‖x‖² = −1 for the length ‖x‖. Any direction will do, and an axis is the simplest.",
    ),
    mistakes={
        "Your ‖x‖² is d times too large, as when each coordinate has the length that the point needs.": (
            lambda alpha, d: np.full(d, 2**0.5 / alpha)
        ),
        "The length of your point is what its squared length should be.": (
            lambda alpha, d: np.eye(d)[0] * 2 / alpha**2
        ),
        "Your point has α‖x‖² = 2. The formula has α².": lambda alpha, d: np.eye(d)[0] * (2 / alpha) ** 0.5,
        "Your point has α‖x‖ = 2, so k(x, x) = −1/3. It is the square of α‖x‖ that must be 2.": (
            lambda alpha, d: np.eye(d)[0] * 2 / alpha
        ),
        "Your point is too short by a factor √d. It is the squares of the coordinates that add up.": (
            lambda alpha, d: np.full(d, 2**0.5 / alpha / d)
        ),
        "Your coordinate is cut down to a whole number, as happens when it is put in an array of integers.": (
            lambda alpha, d: np.eye(d)[0] * int(2**0.5 / alpha)
        ),
    },
)
