"""Quick searches for Euclidean neighbours.

`query(X, k)` gives the indices of the k points nearest to each of the m points X, (m, k), numbers that are in
the order of their distances, (m, k), and the gap between two of those that rounding could explain, (m, 1).
"""

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.models.base import blocks


def smallest(D: Array, k: int) -> tuple[Array, Array]:
    """The places and values of the k least in each row of D, which is overwritten. Ties go to the first."""
    rows, places, values = np.arange(len(D)), np.empty((len(D), k), np.intp), np.empty((len(D), k))
    for j in range(k):
        places[:, j] = least = D.argmin(axis=1)
        values[:, j], D[rows, least] = D[rows, least], np.inf
    return places, values


class Tree:
    """A k-d tree, which in few dimensions looks at few of the points."""

    def __init__(self, points: Array) -> None:
        from scipy.spatial import KDTree

        self.tree = KDTree(points, balanced_tree=False)

    def query(self, X: Array, k: int) -> tuple[Array, Array, Array]:
        distances, nearest = self.tree.query(X, k)
        return nearest, distances, 1e-9 * distances[:, -1:]


class Rough:
    """‖z‖² − 2xᵀz for every point z, as one matrix product in single precision, which is twice as quick."""

    @np.errstate(all="ignore")  # whatever overflows makes the error infinite
    def __init__(self, points: Array) -> None:
        self.centre = points.mean(axis=0)
        Z = points - self.centre
        self.right = np.vstack([-2 * Z.T, np.vecdot(Z, Z)], dtype=np.float32)

    @np.errstate(all="ignore")
    def query(self, X: Array, k: int) -> tuple[Array, Array, Array]:
        left = np.hstack([X - self.centre, np.ones((len(X), 1))], dtype=np.float32)
        found = [smallest(left[rows] @ self.right, k) for rows in blocks(len(X), self.right.shape[1])]
        size = 2 * (np.vecdot(left[:, :-1], left[:, :-1]) + self.right[-1].max())  # bounds Σ|terms|
        error = (len(self.right) + 3) * np.finfo(np.float32).eps * size + 1e-30
        return np.vstack([it[0] for it in found]), np.vstack([it[1] for it in found]), error[:, None]
