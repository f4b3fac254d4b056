"""Nearest neighbours, by the distance in a kernel's feature space."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelcourse.arrays import Array, Count, column_names
from kernelcourse.kernels.base import Kernel
from kernelcourse.kernels.function import as_kernel
from kernelcourse.models.base import by_blocks, encode_labels, over_queries, require_fitted
from kernelcourse.models.estimator import Model
from kernelcourse.models.linalg import as_targets


@dataclass(eq=False)
class Neighbors(Model):
    """Finds the k nearest training points. Of two that are equally near, the earlier one comes first."""

    kernel: Kernel
    k: Count

    def __post_init__(self) -> None:
        self.kernel = as_kernel(self.kernel)
        super().__post_init__()

    def neighbors(self, X: ArrayLike) -> Array:
        """The indices of the k training points nearest to each of the m points X, nearest first, (m, k)."""
        return self._summarize(X, lambda nearest: nearest)

    def keep(self, y: ArrayLike, n: int) -> None:
        """Check and keep the n points' labels or values."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the points. If they are many, in few dimensions, a k-d tree saves comparing with all."""
        self.__post_init__()  # a setting may have been changed since
        columns, X = column_names(X), self.kernel.points(X)
        if len(X) < self.k:
            raise ValueError(f"k must be at most the number of points, {len(X)}, but is {self.k}")
        self.keep(y, len(X))
        self.X_, self.columns_ = X.copy(), columns
        self._tree: Any = None
        if self.kernel.metric() == "Euclidean" and len(X) > 500 and X.shape[1] <= 4:
            from scipy.spatial import KDTree

            self._tree = KDTree(self.X_, balanced_tree=False)
        return self

    def _summarize(self, X: ArrayLike, summary: Callable[[Array], Array]) -> Array:
        require_fitted(self)
        find, width = (
            (self._compare_all, len(self.X_)) if self._tree is None else (self._ask_tree, 8 * self.k)
        )
        return over_queries(lambda block: summary(find(block)), self, X, width)

    def _ask_tree(self, X: Array) -> Array:
        """The neighbours' indices, from the k-d tree. It orders ties arbitrarily, so those are redone."""
        distances, nearest = self._tree.query(X, self.k + 1)
        tied = (distances[:, 1:] <= (1 + 1e-9) * distances[:, :-1]).any(axis=1)
        if tied.any():
            nearest[tied, :-1] = by_blocks(self._compare_all, X[tied], len(self.X_))
        return nearest[:, :-1]

    def _compare_all(self, X: Array) -> Array:
        """The neighbours' indices, by taking the least distance k times. argmin keeps the first of a tie."""
        distances = np.ascontiguousarray(self.kernel.ranking(X, self.X_), dtype=float)
        rows, nearest = np.arange(len(X)), np.empty((len(X), self.k), dtype=np.intp)
        for j in range(self.k):
            nearest[:, j] = distances.argmin(axis=1)
            distances[rows, nearest[:, j]] = np.inf
        return nearest


class KernelNeighbors(Neighbors):
    """The k neighbours vote, among any number of labels. A tied vote goes to the nearest of the tied."""

    _estimator_type = "classifier"

    def keep(self, y: ArrayLike, n: int) -> None:
        self.classes_, self._index = encode_labels(y, n)

    def predict(self, X: ArrayLike) -> Array:
        """The label of each of the m points X, (m,)."""
        return self._summarize(X, lambda nearest: by_blocks(self._vote, nearest, len(self.classes_)))

    def _vote(self, nearest: Array) -> Array:
        rows, labels = np.arange(len(nearest)), self._index[nearest]
        boxes = labels + len(self.classes_) * rows[:, None]  # one ballot box for each query and label
        votes = np.bincount(boxes.ravel())[boxes]  # for each neighbour, the votes that its label won
        return self.classes_[labels[rows, votes.argmax(axis=1)]]


class KernelNeighborsRegressor(Neighbors):
    """Predicts the mean of the k neighbours' values."""

    def keep(self, y: ArrayLike, n: int) -> None:
        self.y_ = as_targets(y, n).copy()

    def predict(self, X: ArrayLike) -> Array:
        """The value at each of the m points X, (m,)."""
        return self._summarize(X, lambda nearest: self.y_[nearest].mean(axis=1))
