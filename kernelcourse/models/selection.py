"""Held-out errors of kernel ridge regression over a grid. One eigendecomposition serves every λ.

If K = U diag(s) Uᵀ, then (K + nλI)⁻¹ = U diag(1/(s + nλ)) Uᵀ.
"""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from kernelcourse.arrays import Array, as_floats
from kernelcourse.kernels.base import Kernel, require_kernel
from kernelcourse.models.base import training_gram
from kernelcourse.models.linalg import EPS, as_gram, as_targets, require_digits, threads_for


def _as_lams(lams: ArrayLike) -> Array:
    lams = as_floats(lams, "lams")
    if lams.ndim > 1 or lams.size == 0 or lams.min() <= 0 or lams.max() > 1e100:
        raise ValueError(f"lams must be one or more numbers > 0 and at most 1e100, but is {lams}")
    return lams


def _eigenvectors(K: Array) -> tuple[Array, Array]:
    """s, (r,), and U, (n, r), with K = U diag(s) Uᵀ.

    A smooth kernel in few dimensions has a small rank r, up to rounding. Then it is much quicker to find
    K = LLᵀ by Cholesky's method with pivoting, which stops after r columns, and take the SVD of L.
    """
    L, order, rank, _ = lapack.dpstrf(K.T, tol=10 * EPS * K.diagonal().max(), lower=True)
    if 0 < rank < len(K) / 3:
        U, sigma, _ = np.linalg.svd(np.tril(L[:, :rank])[np.argsort(order)], full_matrices=False)
        return sigma**2, U
    del L
    s, U = np.linalg.eigh(K)
    return np.maximum(s, 0), U


def _ridge_path(K: Array, y: Array, shifts: Array) -> tuple[Array, Array]:
    """Gy and the diagonal of G = (K + shift·I)⁻¹, each with a row for each shift."""
    s, U = _eigenvectors(K)
    shifts = shifts[..., None]
    rest = 1 / shifts if len(s) < len(y) else 0  # G's eigenvalue in every direction that U leaves out
    excess = 1 / (s + shifts) - rest
    coef = (excess * (y @ U)) @ U.T + rest * y
    require_digits(K.diagonal(), coef, y)
    return coef, excess @ np.square(U, out=U).T + rest


def loo_residuals(K: Array, y: ArrayLike, lams: ArrayLike, *, trusted: bool = False) -> Array:
    """yᵢ minus the prediction of the fit without point i: (len(lams), n), or (n,) for a single number λ.

    It is [Gy]ᵢ/Gᵢᵢ for G = (K + (n − 1)λI)⁻¹, since each fit has n − 1 points. A `trusted` K is not checked.
    """
    K = K if trusted else as_gram(K)
    y, lams = as_targets(y, len(K)), _as_lams(lams)
    if len(y) < 2:
        raise ValueError("y must have at least 2 values, to leave one out")
    coef, diagonal = _ridge_path(K, y, (len(y) - 1) * lams)
    return coef / diagonal


def _fold_numbers(folds: int | ArrayLike, n: int) -> Array:
    numbers = as_floats(folds, "folds")
    if numbers.ndim == 0 and numbers % 1 == 0 and 2 <= numbers <= n:
        return np.arange(n) % numbers
    if numbers.shape == (n,) and (numbers % 1 == 0).all() and numbers.min() < numbers.max():
        return numbers
    raise ValueError(
        f"folds must be a whole number from 2 to {n}, or {n} fold numbers that are not all equal"
    )


def _grid_errors(
    residuals: Callable[[Array, Array, Array], Array],
    kernels: Iterable[Kernel],
    lams: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
) -> Array:
    lams = np.atleast_1d(_as_lams(lams))
    errors = []
    for kernel in kernels if isinstance(kernels, Iterable) else [kernels]:
        require_kernel(kernel)
        points = kernel.points(X)
        targets = as_targets(y, len(points))
        with threads_for(len(points)):
            errors.append(np.mean(residuals(training_gram(kernel, points), targets, lams) ** 2, axis=1))
    if not errors:
        raise ValueError("kernels must hold at least one kernel")
    return np.array(errors)


def loo_errors(kernels: Iterable[Kernel], lams: ArrayLike, X: ArrayLike, y: ArrayLike) -> Array:
    """The exact leave-one-out mean squared error, (len(kernels), len(lams))."""
    return _grid_errors(lambda K, y, lams: loo_residuals(K, y, lams, trusted=True), kernels, lams, X, y)


def cv_errors(
    kernels: Iterable[Kernel], lams: ArrayLike, X: ArrayLike, y: ArrayLike, folds: int | ArrayLike = 5
) -> Array:
    """The cross-validated mean squared error over all n points, (len(kernels), len(lams)).

    `folds` is each point's fold number, (n,), or a count of folds, and then point i is in fold i mod `folds`.
    Each fit uses its own number of training points for n.
    """

    def residuals(K: Array, y: Array, lams: Array) -> Array:
        numbers, result = _fold_numbers(folds, len(y)), np.empty((len(lams), len(y)))
        for fold in np.unique(numbers):
            test, train = numbers == fold, numbers != fold
            coef, _ = _ridge_path(K[train].compress(train, axis=1), y[train], train.sum() * lams)
            result[:, test] = y[test] - coef @ K[test][:, train].T
        return result

    return _grid_errors(residuals, kernels, lams, X, y)
