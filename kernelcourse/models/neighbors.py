"""Nearest neighbours, by the distance in a kernel's feature space."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelcourse.arrays import Array, column_names, in_column_order, require_count
from kernelcourse.kernels.base import Kernel, require_kernel
from kernelcourse.models.base import by_blocks, encode_labels, over_queries, require_fitted
from kernelcourse.models.linalg import as_targets


@dataclass(eq=False)
class Neighbors:
    """Finds the k nearest training points. Of two that are equally near, the earlier one comes first."""

    kernel: Kernel
    k: int
    X_: Array = field(init=False, repr=False)
    _tree: Any = field(init=False, repr=False)

    def __post_init__(self) -> None:
        require_kernel(self.kernel)
        require_count("k", self.k)

    def neighbors(self, X: ArrayLike) -> Array:
        """The indices of the k training points nearest to each of the m points X, nearest first, (m, k)."""
        return self._summarize(X, lambda nearest: nearest)

    def _training_points(self, X: ArrayLike) -> Array:
        self.columns_, X = column_names(X), self.kernel.points(X)
        if len(X) < self.k:
            raise ValueError(f"k must be at most the number of points, {len(X)}, but is {self.k}")
        return X

    def _remember(self, X: Array) -> Self:
        """Keep the points. If they are many, in few dimensions, a k-d tree saves comparing with all."""
        self.X_, self._tree = X.copy(), None
        if self.kernel.metric() == "Euclidean" and len(X) > 500 and X.shape[1] <= 4:
            from scipy.spatial import KDTree

            self._tree = KDTree(self.X_, balanced_tree=False)
        return self

    def _summarize(self, X: ArrayLike, summary: Callable[[Array], Array]) -> Array:
        require_fitted(self, "X_")
        X = in_column_order(X, self.columns_)
        find, width = (
            (self._compare_all, len(self.X_)) if self._tree is None else (self._ask_tree, 8 * self.k)
        )
        return over_queries(lambda block: summary(find(block)), self.kernel, X, self.X_, width)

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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = self._training_points(X)
        self.classes_, self._index = encode_labels(y, len(X))
        return self._remember(X)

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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = self._training_points(X)
        self.y_ = as_targets(y, len(X)).copy()
        return self._remember(X)

    def predict(self, X: ArrayLike) -> Array:
        """The value at each of the m points X, (m,)."""
        return self._summarize(X, lambda nearest: self.y_[nearest].mean(axis=1))
