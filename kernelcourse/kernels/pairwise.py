"""Inner products and distances between all pairs of points, and fast, accurate entrywise functions of them.

Throughout, X is (n, d), Z is (m, d) and the result is (n, m). If `Z is X` the result is exactly symmetric.
A `profile` is an entrywise function, applied to each tile of the result. It may overwrite its argument.
"""

import math
from collections.abc import Callable
from functools import reduce
from operator import iadd, imul
from typing import Any

import numpy as np

from kernelcourse.arrays import Array

Profile = Callable[[Array], Array]

HEIGHT, AREA = 100, 50_000  # a tile of this many floats stays in the processor's cache
NARROW = 16  # up to this many columns, a sparse array costs more than it saves
BELOW_DIAGONAL = np.tri(HEIGHT, k=-1, dtype=bool)

# Until a large array has been freed, glibc hands each temporary's memory back to the system, and getting it
# again takes longer than the arithmetic on it. So free one now. It is never touched, and costs nothing.
np.empty(2**21)


def tiled(K: Array, tile: Callable[[slice, slice], Array], symmetric: bool) -> Array:
    """Fill K with `tile(rows, columns)`. Of a symmetric K, only the upper half is computed."""
    n, m = K.shape
    height = HEIGHT if symmetric else min(n, max(1, AREA // m))  # whole rows can be worked on in place
    width = AREA // height
    for i in range(0, n, height):
        rows = slice(i, i + height)
        for j in range(i if symmetric else 0, m, width):
            columns = slice(j, j + width)
            values = tile(rows, columns)
            if symmetric:
                if i == j:
                    square = values[:, : len(values)]
                    np.copyto(square, square.T, where=BELOW_DIAGONAL[: len(square), : len(square)])
                K[columns, rows] = values.T
            K[rows, columns] = values
    return K


def _product(A: Array, B: Array, upper_only: bool) -> Array:
    """ABᵀ, in a few large steps: on a busy computer, each threaded product can wait milliseconds to start."""
    K = np.empty((len(A), len(B)))
    band = 5 * HEIGHT if upper_only else len(A)
    for i in range(0, len(A), band):
        np.matmul(A[i : i + band], B[i:].T, out=K[i : i + band, i:])
    return K


def inner_products(X: Array, Z: Array, profile: Profile) -> Array:
    """profile(xᵀz)."""
    K = _product(X, Z, Z is X)
    return tiled(K, lambda rows, columns: profile(np.ascontiguousarray(K[rows, columns])), Z is X)


def count_table(rows: Array, columns: Array, shape: tuple[int, int]) -> Any:
    """How often each pair (row, column) occurs. It is a SciPy sparse array, unless it is narrow."""
    if shape[1] <= NARROW:
        return np.bincount(rows * shape[1] + columns, minlength=math.prod(shape)).reshape(shape).astype(float)
    from scipy.sparse import csc_array

    return csc_array((np.ones(len(rows)), (rows, columns)), shape)


def side_by_side(blocks: list[Any]) -> Any:
    """One array with the columns of all the blocks. It is sparse if any of them is."""
    if all(isinstance(block, np.ndarray) for block in blocks):
        return np.hstack(blocks)
    from scipy.sparse import csc_array, hstack

    return hstack([csc_array(block) for block in blocks])


def feature_products(F: Any, G: Any, symmetric: bool) -> Array:
    """FGᵀ, dense or sparse. Columns that are often non-zero are quicker to multiply as dense ones."""
    if isinstance(F, np.ndarray):
        K = _product(F, G, symmetric)
        return tiled(K, lambda rows, columns: K[rows, columns].copy(), symmetric)
    F, G = F.tocsc(), G.tocsc()
    often = (np.diff(F.indptr) / F.shape[0]) * (np.diff(G.indptr) / G.shape[0]) > 1e-3
    rest = (F[:, ~often].tocsr() @ G[:, ~often].T).toarray()
    K = _product(F[:, often].toarray(), G[:, often].toarray(), symmetric)
    return tiled(K, lambda rows, columns: K[rows, columns] + rest[rows, columns], symmetric)


def squared_distances(X: Array, Z: Array, profile: Profile = lambda d2: d2) -> Array:
    """profile(‖x − z‖²), where ‖x − z‖² has about 12 correct digits wherever the points lie."""
    n, d = X.shape
    if Z is X and 150 <= n <= 700 and d <= 8:
        return _by_pairs(X, profile)
    return (_by_subtracting if d <= 3 else _by_expanding)(X, Z, profile)


def _by_pairs(X: Array, profile: Profile) -> Array:
    """Each pair once, by SciPy. In a matrix of a few tiles, those on the diagonal would repeat many pairs."""
    from scipy.spatial.distance import pdist, squareform

    K = squareform(profile(pdist(X, "sqeuclidean")))
    K.flat[:: len(K) + 1] = profile(np.zeros(1))
    return K


def _by_subtracting(X: Array, Z: Array, profile: Profile) -> Array:
    """Σⱼ(xⱼ − zⱼ)². The product (xⱼ, 1)·(1, −zⱼ) is the same number as xⱼ − zⱼ, and twice as quick to get."""
    left, right = np.ones((X.shape[1], len(X), 2)), np.ones((Z.shape[1], 2, len(Z)))
    left[:, :, 0], right[:, 1] = X.T, -Z.T

    def tile(rows: slice, columns: slice) -> Array:
        squares = left[:, rows] @ right[:, :, columns]
        squares *= squares
        return profile(reduce(iadd, squares))

    return tiled(np.empty((len(X), len(Z))), tile, Z is X)


def _by_expanding(X: Array, Z: Array, profile: Profile) -> Array:
    """‖x‖² − 2xᵀz + ‖z‖² as one matrix product, with the entries where those terms cancel done again."""
    left, right = np.empty((len(X), X.shape[1] + 2)), np.empty((len(Z), Z.shape[1] + 2))
    # The origin is among the data. Whole numbers stay whole, so their ties stay exact.
    A, B = np.subtract(X, Z[0], out=left[:, 2:]), np.subtract(Z, Z[0], out=right[:, 2:])
    left[:, 0], left[:, 1], right[:, 0], right[:, 1] = np.vecdot(A, A), 1, 1, np.vecdot(B, B)
    A *= -2
    floor = 1e-3 * left[:, :1]  # a result below this has lost three digits or more
    D = _product(left, right, Z is X)

    def tile(rows: slice, columns: slice) -> Array:
        r2 = np.ascontiguousarray(D[rows, columns])
        if r2.min() > floor[rows].max():
            return profile(r2)
        doubtful = np.flatnonzero(~(r2 > floor[rows]))
        if len(doubtful) > max(HEIGHT, r2.size // 16):
            from scipy.spatial.distance import cdist

            return profile(cdist(X[rows], Z[columns], "sqeuclidean"))
        i, j = np.divmod(doubtful, r2.shape[1])
        differences = X[rows][i] - Z[columns][j]
        r2[i, j] = np.vecdot(differences, differences)
        return profile(r2)

    return tiled(D, tile, Z is X)


def in_units(lengthscale: float, profile: Profile) -> Profile:
    """The function d² ↦ profile(d²/ℓ²). Dividing the points by ℓ would lose digits far from the origin."""
    scale = min(max(lengthscale, 1e-150), 1e150) ** -2
    return lambda d2: profile(np.multiply(d2, scale, out=d2))


def exp(t: Array) -> Array:
    """eᵗ, written over t. Values under 1e-304 become 0: nearer to underflow, np.exp is 50 times slower."""
    if t.min() > -700:
        return np.exp(t, out=t)
    large = t > -700
    return imul(np.exp(np.maximum(t, -700, out=t), out=t), large)


def cos(t: Array) -> Array:
    """cos t, written over t, as 2/(1 + tan²(t/2)) − 1: np.tan is several times quicker than np.cos."""
    np.tan(imul(t, 0.5), out=t)
    t *= t
    t += 1
    return np.subtract(np.divide(2, t, out=t), 1, out=t)


def pow1p(t: Array, exponent: float) -> Array:
    """(1 + t)ᵖ, written over t, without losing the digits of a small t."""
    return exp(imul(np.log1p(t, out=t), exponent))


def power(K: Array, exponent: int) -> Array:
    """Entrywise Kᵖ for a whole p ≥ 0 by repeated squaring, which is much quicker than `K ** p`."""
    if exponent <= 1:
        return K if exponent else np.ones_like(K)
    even = power(K * K, exponent // 2)
    return imul(even, K) if exponent % 2 else even
