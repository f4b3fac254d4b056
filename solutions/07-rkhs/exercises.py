"""Exercises of lesson 7: reproducing kernel Hilbert spaces."""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numpy.linalg import cholesky, eig, eigh, norm, pinv, solve
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import row_products
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.kernels import RBF, Linear, Polynomial
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, numbers, point_pairs, positive

from .judges import LOOSE, judge_features, judge_steepest, judge_weights


def _invertible(rng: Generator, n: int) -> Array:
    """A well-conditioned Gram matrix with an uneven diagonal."""
    X = numbers(rng, n, n).round(1)
    return (X @ X.T + np.eye(n)).round(2)


def _grams(rng: Generator) -> Iterator[Arguments]:
    yield from [(floats([4]),), (floats([5, 4], [4, 5]),), (floats([2, -1], [-1, 3]) / 2000,)]
    yield (floats([1, 0, 0.5], [0, 1, 0.5], [0.5, 0.5, 1]),)  # it starts like the identity
    yield from ((_invertible(rng, n),) for n in (2, 3, 4, 12))
    yield (floats([90000, 0], [0, 1]),)  # an eigenvalue far below the largest still counts


def _singular_grams(rng: Generator) -> Iterator[Arguments]:
    yield from [(floats([1, 2], [2, 4]),), (floats([0, 0], [0, 9]),)]
    for n, d in [(3, 1), (4, 2), (6, 2), (30, 3)]:
        X = numbers(rng, n, d).round(1)
        yield (X @ X.T,)


def _awkward_grams(rng: Generator) -> Iterator[Arguments]:
    yield from _singular_grams(rng)
    yield from ((np.eye(n) + 1,) for n in (3, 4, 6))  # the eigenvalue 1 is repeated


def _roots(K: Array) -> Array:
    return np.sqrt(eigh(K)[0].clip(0))


features_from_gram = Declaration(
    inputs=_grams,
    edges=_awkward_grams,
    invariant=("F Fᵀ", row_products),
    judge=judge_features,
    hints=(
        "`mu, U = np.linalg.eigh(K)` gives the eigenvalues, and the eigenvectors as the columns of U.",
        "K = U M Uᵀ. Share M equally between the two sides, by scaling each column of U.",
        "An eigenvalue that should be 0 may come out as −1e-16. Raise it to 0 before you take its root.",
    ),
    mistakes={
        "Your F Fᵀ is K², so each of the two factors carries the whole of each eigenvalue.": lambda K: K,
        "Your F Fᵀ is the identity. The eigenvectors give the directions, but not their lengths.": (
            lambda K: eigh(K)[1]
        ),
        "Your F Fᵀ is diagonal: you have FᵀF = K, or you scale rows of U where you should scale columns.": (
            lambda K: _roots(K)[:, None] * eigh(K)[1]
        ),
        "You take the root of each entry. F Fᵀ is a matrix product, so that does not undo it.": (
            lambda K: np.sqrt(K)
        ),
        "You take the rows of U for the eigenvectors. They are its columns.": (
            lambda K: eigh(K)[1].T * _roots(K)
        ),
        "This fails when an eigenvalue is repeated. A solver for general matrices need not return orthogonal "
        "eigenvectors there: use one for symmetric matrices.": lambda K: (
            eig(K)[1].real * abs(eig(K)[0]) ** 0.5
        ),
        "This works while K is invertible. A Cholesky factorisation can fail when K is singular.": (
            lambda K: cholesky(K)
        ),
    },
)


def _function_pairs(rng: Generator) -> Iterator[Arguments]:
    yield Polynomial(2), floats([1]), floats(2), floats([2]), floats(-3)
    yield Linear(), floats([1], [2]), floats(1, -2), floats([3], [-1]), floats(1, -2)  # a = b, but f ≠ g
    kernels = [Polynomial(2), Linear(), RBF(1 + positive(rng))]
    for kernel, (X, Z) in zip(cycle(kernels), point_pairs(rng)):
        yield kernel, X, numbers(rng, len(X)), Z, numbers(rng, len(Z))


rkhs_inner_product = Declaration(
    inputs=_function_pairs,
    allows=("kernelcourse.kernels.*",),
    hints=(
        "Every bump of f meets every bump of g, so the sum has n × m terms.",
        "`kernel(X, Z)` holds all the k(xᵢ, zⱼ). Weight its rows by a and its columns by b, and add up.",
    ),
    mistakes={
        "That is aᵀb, which treats the bumps as orthonormal. The kernel says how much they overlap.": (
            lambda kernel, X, a, Z, b: a @ b
        ),
        "You pair bump i of f with bump i of g only. Every pair (i, j) counts.": (
            lambda kernel, X, a, Z, b: np.sum(a * b * np.diag(kernel(X, Z)))
        ),
        "You walk through the two lists of bumps in step. Every bump of f must meet every bump of g.": (
            lambda kernel, X, a, Z, b: sum(map(math.prod, zip(a, b, np.diag(kernel(X, Z)), strict=False)))
        ),
        "You give `kernel` a 1-D array, which it reads as many points on a line. Pass one point as a row.": (
            lambda kernel, X, a, Z, b: sum(
                a[i] * b[j] * kernel(X[i], Z[j]) for i, j in np.ndindex(len(a), len(b))
            )
        ),
        "Both a and b weight the columns of your Gram matrix. `a * K` scales columns, and not rows.": (
            lambda kernel, X, a, Z, b: np.sum(a * kernel(X, Z) * b)
        ),
        "You leave out b, the coefficients of g.": lambda kernel, X, a, Z, b: np.sum(a @ kernel(X, Z)),
        "You multiply values of f by values of g. Values of one must meet coefficients of the other.": (
            lambda kernel, X, a, Z, b: a @ kernel(X, Z) @ kernel(Z) @ b
        ),
        "You use the inner product of the points. That of their bumps is given by `kernel`.": (
            lambda kernel, X, a, Z, b: a @ X @ Z.T @ b
        ),
        "The rows of your Gram matrix belong to Z, but a weights the points of X.": (
            lambda kernel, X, a, Z, b: a @ kernel(Z, X) @ b
        ),
        "You have all n × m terms, but have not added them up.": (
            lambda kernel, X, a, Z, b: np.outer(a, b) * kernel(X, Z)
        ),
    },
)


def _functions(rng: Generator) -> Iterator[Arguments]:
    yield floats([2, 1], [1, 3]), floats(2, -1)
    yield floats([2, -1], [-1, 3]), floats(0.002, 0.001)
    yield from ((K, numbers(rng, len(K))) for (K,) in _grams(rng))


def _singular_functions(rng: Generator) -> Iterator[Arguments]:
    functions = ((K, numbers(rng, len(K))) for (K,) in _singular_grams(rng))
    yield from ((K, coef) for K, coef in functions if coef @ K @ coef > 1e-3)  # well clear of rounding


rkhs_norm = Declaration(
    inputs=_functions,
    edges=_singular_functions,
    tolerance=LOOSE,
    hints=(
        "‖f‖² = ⟨f, f⟩: the inner product of the last exercise, with the same function on both sides.",
        "That is a quadratic form in `coef`. The norm is its root.",
    ),
    mistakes={
        "That is the length of the coefficients. The bumps are not orthonormal, so K must enter.": (
            lambda K, coef: norm(coef)
        ),
        "That is the length of Kc, the vector of f's values. Its square holds K twice.": (
            lambda K, coef: norm(K @ coef)
        ),
        "You use only the diagonal of K, which leaves out the overlaps between bumps.": (
            lambda K, coef: np.sqrt(coef**2 @ np.diag(K))
        ),
        "You invert K. That suits a vector of f's values, but `coef` holds its coefficients.": (
            lambda K, coef: np.sqrt(coef @ solve(K, coef))
        ),
        "You multiply entry by entry, so Kᵢⱼ meets one coefficient twice. It must meet cᵢ and cⱼ.": (
            lambda K, coef: np.sqrt(max(np.sum(K * coef**2), 0))
        ),
        "You raise the negative entries of K to 0, but a kernel may well take negative values.": (
            lambda K, coef: np.sqrt(max(coef @ K.clip(0) @ coef, 0))
        ),
    },
)


def _ends(rng: Generator) -> Iterator[Arguments]:
    yield floats([3, 1], [1, 3]), 0, 1
    yield floats([1, 1], [1, 1.25]), 0, 1
    yield floats([2, 1, 0], [1, 3, 1], [0, 1, 7]), 2, 0
    for n in (2, 3, 5, 8):
        yield _invertible(rng, n), *rng.permutation(n)[:2].tolist()


def _difference(K: Array, i: int, j: int) -> Array:
    """The coefficients of k(xᵢ, ·) − k(xⱼ, ·)."""
    return np.eye(len(K))[i] - np.eye(len(K))[j]


def _unit(K: Array, coef: Array) -> Array:
    return coef / np.sqrt(coef @ K @ coef)


steepest_function = Declaration(
    inputs=_ends,
    judge=judge_steepest,
    hints=(
        "By the reproducing property, f(xᵢ) − f(xⱼ) is the inner product of f with one fixed function. "
        "Which?",
        "Among vectors of length 1, which has the largest inner product with a given vector?",
        "Take the bump at xᵢ minus the bump at xⱼ, and divide it by its own RKHS norm.",
    ),
    mistakes={
        "You take k(x, x) to be 1. That holds for the RBF kernel, but not for this K.": (
            lambda K, i, j: _difference(K, i, j) / np.sqrt(2 - 2 * K[i, j])
        ),
        "Your coefficients have length 1. It is the function whose norm must be 1.": (
            lambda K, i, j: _difference(K, i, j) / np.sqrt(2)
        ),
        "You divide by the squared norm, so the result does not have norm 1.": (
            lambda K, i, j: _difference(K, i, j) / (K[i, i] + K[j, j] - 2 * K[i, j])
        ),
        "That makes f(xᵢ) − f(xⱼ) as negative as it can be.": lambda K, i, j: _unit(K, _difference(K, j, i)),
        "That makes f(xᵢ) as large as it can be, but does nothing to lower f(xⱼ).": (
            lambda K, i, j: _unit(K, np.eye(len(K))[i])
        ),
        "Those are the values of the best function at the points. Return its coefficients.": (
            lambda K, i, j: K @ _unit(K, _difference(K, i, j))
        ),
        "You take k(xᵢ, xᵢ) and k(xⱼ, xⱼ) to be equal. The diagonal of K need not be constant.": (
            lambda K, i, j: _difference(K, i, j) / np.sqrt(2 * K[i, i] - 2 * K[i, j])
        ),
    },
)


def _two_maps(rng: Generator) -> Iterator[Arguments]:
    yield floats(10), floats([5]), floats([3, 4])
    yield floats(7, 1), floats([3, 4]), floats([5])
    yield floats(7, 1), floats([3, 4]), floats([3, 4])  # the same map, and still a shorter v
    for n, *widths in [(2, 2, 2), (2, 3, 3), (2, 4, 3), (3, 3, 6), (5, 9, 7)]:
        F = cholesky(_invertible(rng, n))
        Phi, Psi = (F @ np.linalg.qr(rng.normal(size=(D, n)))[0].T for D in widths)
        yield numbers(rng, widths[0]), Phi, Psi


translate_weights = Declaration(
    inputs=_two_maps,
    judge=judge_weights,
    hints=(
        "The two maps share no coordinates. What they share is the function: its values Φw, and K.",
        "Write f as a sum of bumps: find the c for which Kc holds its values. Then c serves for both maps.",
        "Lesson 3 turned coefficients into weights, as a combination of the rows. Do that with Ψ's rows.",
    ),
    mistakes={
        "Those are the old weights. They belong to Φ's features, and Ψ has others.": lambda w, Phi, Psi: w,
        "You treat the values of f as its coefficients. The values are Kc, so solve for c first.": (
            lambda w, Phi, Psi: Psi.T @ Phi @ w
        ),
        "Those are the coefficients of the bumps, one for each point. Turn them into weights for Ψ.": (
            lambda w, Phi, Psi: solve(Phi @ Phi.T, Phi @ w)
        ),
        "Those are the shortest weights for Φ. The exercise asks for those for Ψ.": (
            lambda w, Phi, Psi: pinv(Phi) @ Phi @ w
        ),
        "You solve Ψv = Φw as if Ψ were square. With more features than points, many v solve it.": (
            lambda w, Phi, Psi: solve(Psi, Phi @ w)
        ),
        "ΨᵀΨ is singular when there are more features than points. Which matrix is known to be invertible?": (
            lambda w, Phi, Psi: solve(Psi.T @ Psi, Psi.T @ Phi @ w)
        ),
        "Those are the values of f. Which weights make Ψ produce them?": lambda w, Phi, Psi: Phi @ w,
    },
)
