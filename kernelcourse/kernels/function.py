"""A plain Python function as a kernel. Nothing is assumed of it: each fit checks its Gram matrix."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelcourse.arrays import Array, as_floats, as_points_or_words
from kernelcourse.kernels.base import Kernel, require_kernel


@dataclass(frozen=True)
class FunctionKernel(Kernel):
    """k(x, z) from a function of two points, or, much faster, of two arrays that gives their Gram matrix."""

    function: Callable[[Any, Any], Any]

    def points(self, X: Any, name: str = "X") -> Array:
        return as_points_or_words(X, name)

    def gram(self, X: Array, Z: Array) -> Array:
        X, Z = X.copy(), Z.copy()  # the function may overwrite them, and may keep the array that it returns
        try:
            if self._takes_arrays(X):
                K = np.array(self.function(X, Z)).reshape(len(X), len(Z))
            else:
                K = np.array([[np.asarray(self.function(x, z)).item() for z in Z] for x in X])
        except Exception as error:
            raise ValueError(
                "A kernel function must give a Gram matrix for two arrays of points, or one number for two "
                f"points, but {self.function!r} failed: {error}"
            ) from error
        return as_floats(K, "The result of the kernel function")

    def _takes_arrays(self, X: Array) -> bool:
        """A function of single points cannot give a p × q result by accident, when p, q and d all differ."""
        p, q = [size for size in (2, 3, 4) if size != X[:1].size][:2]
        with suppress(Exception):
            return np.squeeze(self.function(X[[0] * p], X[[0] * q])).shape == (p, q)
        return False


def as_kernel(kernel: Any) -> Kernel:
    """The kernel itself, or a `FunctionKernel` if it is a plain function."""
    if callable(kernel) and not isinstance(kernel, Kernel | type):
        return FunctionKernel(kernel)
    require_kernel(kernel)
    return kernel
