"""Exercises of lesson 5: the closure rules."""

from collections.abc import Iterator

import numpy as np
from numpy.linalg import det, eigvalsh
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.kernels import RBF, Kernel, Linear
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import SHAPES, floats, numbers, point_pairs, positive

from .judges import (
    examine_kernel,
    is_proved_gaussian,
    is_symmetric,
    refutes_difference,
    rounding_of,
    same_verdict,
)


def _with_spectrum(rng: Generator, *eigenvalues: float) -> Array:
    U = np.linalg.qr(rng.normal(size=(len(eigenvalues),) * 2))[0]
    K = U * eigenvalues @ U.T
    return (K + K.T) / 2


def _matrices(rng: Generator) -> Iterator[Arguments]:
    by_hand = [
        *(floats([2, b], [c, 2]) for b, c in [(1, 1), (3, 3), (-1, -1), (1, 0), (0, 1), (1, -1)]),
        *(np.diag(floats(*diagonal)) for diagonal in [(3,), (-3,), (1, 0), (0, -1), (-1, -2)]),
        floats([0, 1], [1, 0]),
        floats([1, 0], [0, -3e-7]),
        floats([1, 1e-7], [0, 1]),
        floats([1, 1, 0], [1, 1, 1], [0, 1, 1]),
        floats([4, 3, -3], [3, 4, 3], [-3, 3, 4]) / 4,  # each pair of points is fine, but not the three
        floats([2, 0, 0], [0, 2, 1], [0, 0, 2]),
        floats([2, 1, 0], [0, 2, 1], [1, 0, 2]),  # its rows and columns have the same sums
        floats([1, 1, 0], [1, 1, 0], [0, 0, 2]) - 1e-13 * np.eye(3),
        np.diag(floats(0, 1, -1e-13)),
        floats([2, 1, 0], [1, 2, 1], [0, 1, 2]) + 1e-14 * np.eye(3, k=1),
    ]
    yield from ((K,) for K in by_hand)
    for n in (3, 4, 5, 6, 9):
        sizes = rng.uniform(1, 3, n)
        for lowest in rng.permutation([0.3, -1e-13, -0.2, -1e-5]):
            yield (_with_spectrum(rng, *sizes, lowest),)
        yield (_with_spectrum(rng, *sizes, -0.1, -0.2),)
        yield (_with_spectrum(rng, *sizes) + 0.002 * np.eye(n, k=n - 1),)


def _scaled_matrices(rng: Generator) -> Iterator[Arguments]:
    yield (np.zeros((2, 2)),)
    for scale in (1e-14, 1e12):
        for K in (floats([2, 1], [1, 2]), floats([1, 2], [2, 1]), floats([2, 1], [0, 2])):
            yield (scale * K,)
        yield (scale * (_with_spectrum(rng, 2, 1, -1e-13) + 1e-14 * np.eye(3, k=1)),)


def _psd(K: Array) -> bool:
    return is_symmetric(K) and eigvalsh(K)[0] >= -rounding_of(K)


is_psd = Declaration(
    inputs=_matrices,
    edges=_scaled_matrices,
    judge=same_verdict,
    hints=(
        "There are two tests, and K must pass both. Work out the allowance for rounding first.",
        "`np.linalg.eigvalsh` reads one triangle of K and assumes the other, so it cannot test symmetry. "
        "Compare the largest entry of |K − Kᵀ| with the allowance.",
        "The least eigenvalue may lie below zero by as much as the allowance, or be exactly zero.",
    ),
    mistakes={
        "You accept a matrix that is not symmetric. Eigenvalues cannot tell: it takes a test of its own.": (
            lambda K: eigvalsh(K)[0] >= -rounding_of(K)
        ),
        "You reject an eigenvalue that is negative only by rounding. Most singular Gram matrices have one.": (
            lambda K: is_symmetric(K) and eigvalsh(K)[0] >= 0
        ),
        "You look at the signs of the entries. A PSD matrix may have negative entries, and a matrix of "
        "positive entries need not be PSD.": lambda K: is_symmetric(K) and K.min() >= 0,
        "You test the determinant, the product of the eigenvalues. Two negative ones cancel in it.": (
            lambda K: is_symmetric(K) and det(K) >= -rounding_of(K)
        ),
        "You ask for exact symmetry. K and Kᵀ may differ by rounding.": lambda K: (
            (K == K.T).all() and _psd(K)
        ),
        "Your allowance for rounding is a fixed number. It must scale with the largest entry of K.": (
            lambda K: np.allclose(K, K.T) and eigvalsh(K)[0] >= -1e-10
        ),
        "Your test of symmetry has a fixed allowance, as `np.allclose` does unless told otherwise. So any "
        "matrix of tiny entries passes it.": lambda K: (
            np.allclose(K, K.T) and eigvalsh(K)[0] >= -rounding_of(K)
        ),
        "One good eigenvalue is enough for you, as when the largest is tested, or `any` stands for `all`. "
        "It is the least that decides.": lambda K: is_symmetric(K) and eigvalsh(K)[-1] >= -rounding_of(K),
        "You accept every symmetric matrix. Do you test numbers that are never negative, such as singular "
        "values or absolute values?": (is_symmetric),
    },
)


def _grams(rng: Generator) -> Iterator[Arguments]:
    yield (floats([4, 3], [3, 9]),)
    yield (floats([4, -1], [-1, 1]),)
    yield (floats([9]),)
    yield (floats([4, 2], [2, 4]),)
    yield (floats([1.5, 0.5], [0.5, 0.5]),)  # the diagonal averages 1
    yield (floats([1, 0, 0.5], [0, 0.25, 0.25], [0.5, 0.25, 1]),)  # first, last and largest are 1
    for n, d in SHAPES:
        X = numbers(rng, n, d)
        yield (X @ X.T,)


def _normalized_in_place(K: Array) -> Array:
    for i, j in np.ndindex(K.shape):
        K[i, j] /= np.sqrt(K[i, i] * K[j, j])
    return K


normalize_gram = Declaration(
    inputs=_grams,
    hints=(
        "Entry (i, j) is divided by the lengths of φ(xᵢ) and φ(xⱼ). Where in K are their squares?",
        "`np.diag(K)` is the diagonal, and `np.outer(a, a)` holds every product aᵢaⱼ.",
    ),
    mistakes={
        "You divide by KᵢᵢKⱼⱼ. The diagonal holds squared lengths, so a square root is missing.": (
            lambda K: K / np.outer(K.diagonal(), K.diagonal())
        ),
        "Each column comes out divided by its diagonal entry, so the result is not symmetric. Each entry has "
        "two points, each with its own length, and `.T` does not turn a 1-D array into a column.": lambda K: (
            K / K.diagonal()
        ),
        "Each row comes out divided by its diagonal entry, so the result is not symmetric. Each entry has "
        "two points, and each point has its own length.": lambda K: K / K.diagonal()[:, None],
        "You divide by the length of only the column's point. The row's point has a length too.": (
            lambda K: K / np.sqrt(K.diagonal())
        ),
        "You divide by the length of only the row's point. The column's point has a length too.": (
            lambda K: K / np.sqrt(K.diagonal())[:, None]
        ),
        "You divide the whole matrix by one number. Each point has its own length.": lambda K: K / K.max(),
        "You overwrite the diagonal and leave the rest. Rescaling φ(xᵢ) changes its whole row and column.": (
            lambda K: K - np.diag(K.diagonal() - 1)
        ),
        "You multiply by the lengths. To reach length 1, divide.": (
            lambda K: K * np.sqrt(np.outer(K.diagonal(), K.diagonal()))
        ),
        "You divide by the lengths of the rows of K. The squared length of φ(xᵢ) is one entry, Kᵢᵢ.": (
            lambda K: K / np.sqrt(np.outer(np.vecdot(K, K), np.vecdot(K, K)))
        ),
        "You divide by one number, the length of the diagonal. `a @ a.T` is an inner product if a is 1-D.": (
            lambda K: K / np.linalg.norm(K.diagonal())
        ),
        "You always get the identity. Do you multiply entry by entry by a diagonal matrix?": (
            lambda K: np.eye(len(K))
        ),
        "You overwrite the diagonal of K while later entries still need it.": (_normalized_in_place),
    },
)


def _amounts(rng: Generator) -> Iterator[Arguments]:
    yield from [(3.0,), (2.5,), (3.9,), (2.001,)]
    for _ in range(3):
        yield (round(rng.uniform(2.05, 3.95), 2),)
    yield (2 + 1e-7,)  # a witness whose other terms only nearly vanish fails this close to 2


difference_witness = Declaration(
    inputs=_amounts,
    judge=refutes_difference,
    allows=("kernelcourse.kernels.*",),
    forbids=("kernelcourse.kernels.counterexample.*",),
    hints=(
        "Expand k in powers of xz. One of the three coefficients is negative.",
        "vᵀKv = (Σvᵢ)² + (2 − a)(Σvᵢxᵢ)² + (Σvᵢxᵢ²)². Make the first and last sums vanish, but not the "
        "middle one.",
        "Two points are enough. Which two different points have the same square?",
    ),
)


# X and Z share no point, so a feature map that is fitted to the points it is given cannot pass.


def _lengthscales(rng: Generator) -> Iterator[Arguments]:
    yield from [(2.0,), (round(rng.uniform(0.55, 0.8), 2),), (round(rng.uniform(1.2, 1.8), 2),)]
    yield from [(0.25,), (1.0,)]


def _built(inner: float, outer: float) -> Kernel:
    """f(x)·exp(xᵀz/inner)·f(z), with f(x) = exp(−‖x‖²/outer)."""
    return (Linear() / inner).exp().weighted(lambda X: np.exp(-np.vecdot(X, X) / outer))


gaussian_by_rules = Declaration(
    inputs=_lengthscales,
    probe=examine_kernel,
    judge=is_proved_gaussian,
    allows=("kernelcourse.kernels.*",),
    forbids=("*.RBF.*",),
    hints=(
        "Expand ‖x − z‖², and write the Gaussian as a product of three exponentials.",
        "One factor involves both points: it is exp of a multiple of xᵀz. Rules 1 and 3 build it.",
        "The other two factors are one function, at x and at z. Rule 4 supplies them. So does rule 5, "
        "since the Gaussian has k(x, x) = 1.",
    ),
    mistakes={
        "Your middle factor is exp(xᵀz/2ℓ²). Expand −‖x − z‖²/2ℓ²: the cross term has a 2 of its own, so "
        "the start is not xᵀz/2ℓ².": lambda ell: _built(2 * ell**2, 2 * ell**2),
        "Your kernel is exp(−‖x − z‖²/4ℓ²), which is where a start from xᵀz/2ℓ² leads. Expand "
        "−‖x − z‖²/2ℓ²: the cross term has a 2 of its own.": lambda ell: _built(2 * ell**2, 4 * ell**2),
        "That is exp(xᵀz/ℓ²), the factor that involves both points. Two more factors are missing.": (
            lambda ell: _built(ell**2, np.inf)
        ),
        "Your weight is exp(−‖x‖²/ℓ²). The 2 cancels only in the cross term.": (
            lambda ell: _built(ell**2, ell**2)
        ),
        "Your weight grows with ‖x‖. It has to cancel the growth of exp(xᵀx/ℓ²).": (
            lambda ell: _built(ell**2, -2 * ell**2)
        ),
        "Your kernel is exp(−‖x − z‖²/2ℓ). The lengthscale is squared, like the distance.": (
            lambda ell: _built(ell, 2 * ell)
        ),
        "Your kernel is exp(−‖x − z‖²/ℓ²). Which multiple of xᵀz is in the expansion of −‖x − z‖²/2ℓ²?": (
            lambda ell: _built(ell**2 / 2, ell**2)
        ),
        "You normalise before you exponentiate. That cancels ℓ, and leaves only the angle between x and z.": (
            lambda ell: Linear().normalized().exp()
        ),
        "Your kernel is the Gaussian for ℓ = 1, whatever `lengthscale` is.": (lambda ell: _built(1, 2)),
    },
)


def _bumps(rng: Generator) -> Iterator[Arguments]:
    yield floats([1]), floats([4]), 3.0
    yield floats([1]), floats([4], [1]), 3.0
    for X, Z in point_pairs(rng):
        yield X, Z, round(positive(rng) * X.shape[1] ** 0.5, 2)


def _far_bumps(rng: Generator) -> Iterator[Arguments]:
    yield floats([200]), floats([203]), 3.0
    yield 60 + numbers(rng, 3, 2), 60 + numbers(rng, 4, 2), 1.5


def _gaps(X: Array, Z: Array) -> Array:
    """xᵢ − zⱼ, (n, m, d)."""
    return X[:, None] - Z


def _in_three_factors(X: Array, Z: Array, ell: float) -> Array:
    left, right = (np.exp(-np.vecdot(A, A) / (2 * ell**2)) for A in (X, Z))
    return left[:, None] * np.exp(X @ Z.T / ell**2) * right


rbf_gram = Declaration(
    reference=lambda X, Z, lengthscale: RBF(lengthscale)(X, Z),
    inputs=_bumps,
    edges=_far_bumps,
    hints=(
        "First get the (n, m) matrix of squared distances. The rest is done entry by entry.",
        "`X[:, None, :] - Z[None, :, :]` has shape (n, m, d), and holds every difference xᵢ − zⱼ.",
        "Square the differences and sum over the last axis. Mind the brackets round 2ℓ².",
    ),
    mistakes={
        "Your answer matches exp(−‖x − z‖²/ℓ²). The 2 in the denominator is missing.": (
            lambda X, Z, ell: RBF(ell / 2**0.5)(X, Z)
        ),
        "You divide by 2ℓ. The lengthscale is squared, like the distance.": (
            lambda X, Z, ell: RBF(ell**0.5)(X, Z)
        ),
        "You multiply by ℓ² where you should divide. Python reads `a / 2 * b` as `(a / 2) * b`.": (
            lambda X, Z, ell: RBF(1 / ell)(X, Z)
        ),
        "You divide by (2ℓ)². Only ℓ is squared.": lambda X, Z, ell: RBF(ell * 2**0.5)(X, Z),
        "You use the distance ‖x − z‖. The Gaussian has its square.": (
            lambda X, Z, ell: np.exp(-np.linalg.norm(_gaps(X, Z), axis=2) / (2 * ell**2))
        ),
        "Your values grow with distance: the minus sign in the exponent is lost.": (
            lambda X, Z, ell: np.exp(np.sum(_gaps(X, Z) ** 2, axis=2) / (2 * ell**2))
        ),
        "You add the coordinates' differences and then square. Square each one first.": (
            lambda X, Z, ell: np.exp(-(np.sum(_gaps(X, Z), axis=2) ** 2) / (2 * ell**2))
        ),
        "You average the squared differences over the d coordinates. ‖x − z‖² is their sum.": (
            lambda X, Z, ell: RBF(ell * X.shape[1] ** 0.5)(X, Z)
        ),
        "You divide by 2ℓ² after taking the exponential. It belongs in the exponent.": (
            lambda X, Z, ell: RBF(0.5**0.5)(X, Z) / (2 * ell**2)
        ),
        "Your values are divided by ℓ√(2π), as in the normal density. The kernel has no constant in front: "
        "k(x, x) = 1.": lambda X, Z, ell: RBF(ell)(X, Z) / (2 * np.pi * ell**2) ** 0.5,
        "Your values are divided by 2πℓ², as in the normal density on a plane. The kernel has no constant in "
        "front: k(x, x) = 1.": lambda X, Z, ell: RBF(ell)(X, Z) / (2 * np.pi * ell**2),
        "Your values are scaled to integrate to 1 in d dimensions, like the normal density. The kernel has "
        "no constant in front: k(x, x) = 1.": (
            lambda X, Z, ell: RBF(ell)(X, Z) / (2 * np.pi * ell**2) ** (X.shape[1] / 2)
        ),
        "You compare row i of X with row i of Z only. The Gram matrix needs every pair.": (
            lambda X, Z, ell: np.exp(-np.sum((X - Z) ** 2, axis=1) / (2 * ell**2))
        ),
        "You take one norm of the whole of X − Z. Each pair of points has a distance of its own.": (
            lambda X, Z, ell: np.exp(-np.sum((X - Z) ** 2) / (2 * ell**2))
        ),
        "Far from the origin you get NaN, as when exp(xᵀz/ℓ²) overflows. Take one exponential, of the "
        "whole exponent.": (_in_three_factors),
    },
)
