"""What the models share. A kernel model predicts f(x) = Σ cᵢ k(xᵢ, x) + b; only the fit differs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelcourse.arrays import Array, Checked, Flag, column_names, in_column_order
from kernelcourse.kernels.base import Kernel, require_kernel
from kernelcourse.models.linalg import Penalty, as_targets, require_psd, threads_for

BLOCK = 2**19  # entries in a block of work: 4 MB, which stays in the processor's cache


def blocks(n: int, width: int, entries: int = BLOCK) -> list[slice]:
    """Split n rows of `width` numbers into blocks of about so many entries."""
    rows = max(1, entries // width)
    return [slice(start, start + rows) for start in range(0, n, rows)]


def by_blocks(function: Callable[[Array], Array], X: Array, width: int, entries: int = BLOCK) -> Array:
    """function(X), for a function that works row by row and needs `width` numbers of memory for each."""
    return np.concatenate([function(X[rows]) for rows in blocks(len(X), width, entries)])


def require_fitted(model: Any, attribute: str) -> None:
    if not hasattr(model, attribute):
        raise ValueError(f"this {type(model).__name__} is not fitted yet: call fit(X, y) first")


def training_gram(kernel: Kernel, X: Array) -> Array:
    """kernel(X), or a ValueError if it is not PSD. The check is skipped for a kernel that is proved PSD."""
    K = kernel(X)
    if not kernel.is_psd:
        require_psd(K, f"the Gram matrix of kernel {kernel!r} on X")
    return K


def as_rows(X: ArrayLike, convert: Callable[[ArrayLike], Array]) -> Array:
    """convert(X), unless X is already an array with rows: those are checked a block at a time instead."""
    return X if type(X) is np.ndarray and X.ndim and X.size else convert(X)


def over_queries(
    function: Callable[[Array], Array], kernel: Kernel, X: ArrayLike, training: Array, width: int
) -> Array:
    """function(X) by blocks, each checked to hold points of the same kind as the training points."""

    def checked(block: Array) -> Array:
        block = kernel.points(block)
        if block.shape[1:] != training.shape[1:]:
            raise ValueError(
                f"X has points of shape {block.shape[1:]}, but the model was fitted on {training.shape[1:]}: "
                "each row is a point, and a 1-D array is n points on a line"
            )
        return function(block)

    return by_blocks(checked, as_rows(X, kernel.points), width)


def encode_labels(y: ArrayLike, n: int) -> tuple[Array, Array]:
    """The distinct labels in order, and the place of each of the n labels among them."""
    y = np.asarray(y)
    if y.shape != (n,):
        raise ValueError(f"y must have shape ({n},), one label for each point, but has {y.shape}")
    try:
        if (y != y).any() or (y.dtype.kind == "f" and np.isinf(y).any()):
            raise ValueError("y contains NaN or infinity")
        classes = np.unique(y)
    except TypeError:
        raise ValueError("y has missing labels, or labels of mixed types") from None
    return classes, np.searchsorted(classes, y)


@dataclass(eq=False)
class KernelModel(Checked):
    """Minimises (1/n) Σ loss(yᵢ, f(xᵢ)) + λcᵀKc. The offset b is 0 unless `offset` is True.

    After `fit`, `coef_` is c, (n,), `offset_` is b and `X_` has the points.
    """

    kernel: Kernel
    lam: Penalty
    offset: Flag = field(default=False, kw_only=True)

    def __post_init__(self) -> None:
        require_kernel(self.kernel)
        super().__post_init__()

    def solve(self, X: Array, y: Array) -> tuple[Array, Any]:
        """c and b, for points and targets that have been checked."""
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.__post_init__()  # a setting may have been changed since
        columns, X = column_names(X), self.kernel.points(X)
        y = as_targets(y, len(X))
        with threads_for(len(X)):
            self.coef_, self.offset_ = self.solve(X, y)
        self.X_, self.columns_ = X.copy(), columns
        return self

    def predict(self, X: ArrayLike) -> Array:
        """f(x) for each of the m points X, (m,). Points with cᵢ = 0 cost nothing."""
        require_fitted(self, "coef_")
        X = in_column_order(X, self.columns_)
        used = np.flatnonzero(self.coef_) if self.coef_.any() else np.arange(1)
        points, coef = self.X_[used], self.coef_[used]
        return over_queries(
            lambda Z: self.kernel.expansion(Z, points, coef) + self.offset_, self.kernel, X, points, len(used)
        )


class KernelClassifier(KernelModel):
    """A kernel model of any two labels. `classes_` has them in order, and they stand for −1 and +1."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        classes, index = encode_labels(y, len(self.kernel.points(X)))
        if len(classes) != 2:
            raise ValueError(f"y must hold exactly two different labels, but holds {len(classes)}")
        super().fit(X, 2.0 * index - 1)
        self.classes_ = classes
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """f(x) for each of the m points X, (m,). It is positive for `classes_[1]`."""
        return super().predict(X)

    def predict(self, X: ArrayLike) -> Array:
        """The label of each of the m points X, (m,)."""
        positive = self.decision_function(X) > 0
        return self.classes_.take(positive)
