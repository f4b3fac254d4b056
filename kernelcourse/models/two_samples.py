"""The maximum mean discrepancy (MMD): the distance between two samples' means in feature space."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dtrmm

from kernelcourse.arrays import Array, require_count
from kernelcourse.kernels.base import Kernel
from kernelcourse.kernels.function import as_kernel
from kernelcourse.models.base import blocks, training_gram
from kernelcourse.models.linalg import threads_for


def mmd(kernel: Kernel, X: ArrayLike, Z: ArrayLike) -> float:
    """The unbiased estimate of MMD²: mean k(x, x′) + mean k(z, z′) − 2 mean k(x, z). It can be negative.

    The first two means are over pairs of different points.
    """
    K, members = _pooled(kernel, X, Z)
    return float(_estimates(K, members[None])[0])


def mmd_test(kernel: Kernel, X: ArrayLike, Z: ArrayLike, permutations: int = 999, seed: int = 0) -> float:
    """The p-value for "X and Z come from one source", which is at least 1/(permutations + 1).

    The points are pooled and dealt out again at random. The p-value is the share of deals whose estimate of
    MMD² is at least the one observed, counting the observed deal too.
    """
    require_count("permutations", permutations)
    require_count("seed", seed, least=0)
    K, members = _pooled(kernel, X, Z)
    rng, n, count = np.random.default_rng(seed), len(K), 1
    with threads_for(n):
        observed = _estimates(K, members[None])[0] - 1e-13 * np.abs(K).max()  # a tie counts, despite rounding
        for block in blocks(permutations, n):
            deals = np.tile(members, (len(range(permutations)[block]), 1))
            count += int(np.sum(_estimates(K, rng.permuted(deals, axis=1, out=deals)) >= observed))
    return count / (permutations + 1)


def _pooled(kernel: Kernel, X: ArrayLike, Z: ArrayLike) -> tuple[Array, Array]:
    """The Gram matrix of all the points, with 0 on its diagonal, and a 1 for each of the smaller sample."""
    kernel = as_kernel(kernel)
    small, large = sorted(kernel.pair(X, Z), key=len)
    if Z is None or len(small) < 2:
        raise ValueError("X and Z must each have at least 2 points")
    K = training_gram(kernel, np.concatenate([small, large]))
    np.fill_diagonal(K, 0)
    return K, np.repeat([1.0, 0.0], [len(small), len(large)])


def _estimates(K: Array, deals: Array) -> Array:
    """The estimate of MMD² for each row of `deals`, which marks the points of one sample with a 1."""
    m, totals = deals[0].sum(), K.sum(axis=0)
    n = len(K) - m
    within = 2 * np.vecdot(dtrmm(1.0, K.T, deals.T).T, deals)  # sᵀKs for each deal s, from a triangle of K
    between = deals @ totals - within
    others = totals.sum() - within - 2 * between
    return within / (m * (m - 1)) + others / (n * (n - 1)) - 2 * between / (m * n)
