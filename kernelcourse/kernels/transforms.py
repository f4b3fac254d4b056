"""Closure rules 4 to 8, which look at the points: weighting, normalising, composing and pairing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelcourse.arrays import Array, as_floats, as_points, as_points_or_words, require_count
from kernelcourse.kernels.base import Kernel
from kernelcourse.kernels.rules import Rule


class Rescaled(Rule):
    """k(x, z) = w(x)k₁(x, z)w(z), for the numbers w that `scales` gives."""

    def scales(self, X: Array) -> Array:
        raise NotImplementedError

    def _both(self, X: Array, Z: Array) -> tuple[Array, Array]:
        w = self.scales(X)
        return w, w if Z is X else self.scales(Z)

    def gram(self, X: Array, Z: Array) -> Array:
        return np.outer(*self._both(X, Z)) * self.parts[0].gram(X, Z)

    def gram_diagonal(self, X: Array) -> Array:
        return self.parts[0].gram_diagonal(X) * self.scales(X) ** 2

    def factors(self, X: Array, Z: Array) -> tuple[Any, Any] | None:
        if not (factors := self.parts[0].factors(X, Z)):
            return None
        (F, G), (v, w) = factors, self._both(X, Z)
        return F * v[:, None], G * w[:, None]


@dataclass(frozen=True, repr=False)
class Weighted(Rescaled):
    f: Callable[[Array], Any]

    code = "{0}.weighted({f})"
    expression = "f(x)·#1(x, z)·f(z)"
    reason = "rule 4, a kernel weighted by one real function of each point"

    def __post_init__(self) -> None:
        if not callable(self.f):
            raise ValueError(f"By rule 4 (weighting), f must be a function of the points, but is {self.f!r}")

    def scales(self, X: Array) -> Array:
        w = as_floats(self.f(X.copy()), "f(X) in rule 4")
        if w.shape not in ((len(X),), (len(X), 1)):
            raise ValueError(f"By rule 4, f must give one number for each of {len(X)} points, not {w.shape}")
        return w.ravel()


class Normalized(Rescaled):
    code = "{0}.normalized()"
    expression = "#1(x, z) / √{#1(x, x)·#1(z, z)}"
    reason = "rule 5, a kernel normalised, on points where its diagonal is positive"
    increasing = True

    def scales(self, X: Array) -> Array:
        diagonal = self.parts[0].diagonal(X)
        if diagonal.min() <= 0:
            i = diagonal.argmin()
            raise ValueError(
                f"Rule 5 (normalising) needs k(x, x) > 0, but it is {diagonal[i]:.4g} at {X[i]!r}"
            )
        return 1 / np.sqrt(diagonal)


@dataclass(frozen=True, repr=False)
class Composed(Rule):
    psi: Callable[[Array], Any]

    code = "{0}.compose({psi})"
    expression = "#1(ψ(x), ψ(z))"
    reason = "rule 6, a kernel applied after one map of each point"

    def __post_init__(self) -> None:
        if not callable(self.psi):
            raise ValueError(f"By rule 6 (composing), psi must be a function of the points, not {self.psi!r}")

    def points(self, X: Any, name: str = "X") -> Array:
        return as_points_or_words(X, name)

    def image(self, X: Array) -> Array:
        image = self.parts[0].points(self.psi(X.copy()), "psi(X) in rule 6")
        if len(image) != len(X):
            raise ValueError(f"By rule 6, psi must give one point for each of {len(X)}, not {len(image)}")
        return image

    def _both(self, X: Array, Z: Array) -> tuple[Array, Array]:
        A = self.image(X)
        B = A if Z is X else self.image(Z)
        if A.shape[1:] != B.shape[1:]:
            raise ValueError(
                f"By rule 6, psi must always give as many columns, but gave {A.shape}, {B.shape}"
            )
        return A, B

    def gram(self, X: Array, Z: Array) -> Array:
        return self.parts[0].gram(*self._both(X, Z))

    def gram_diagonal(self, X: Array) -> Array:
        return self.parts[0].gram_diagonal(self.image(X))

    def gram_distances(self, X: Array, Z: Array) -> Array:
        return self.parts[0].gram_distances(*self._both(X, Z))

    def gram_ranking(self, X: Array, Z: Array) -> Array:
        return self.parts[0].gram_ranking(*self._both(X, Z))

    def factors(self, X: Array, Z: Array) -> tuple[Any, Any] | None:
        return self.parts[0].factors(*self._both(X, Z))


@dataclass(frozen=True, repr=False)
class Paired(Rule):
    """A kernel on pairs (x₁, x₂): the first part sees columns [:split], and the second sees the rest."""

    split: int

    def __post_init__(self) -> None:
        if not all(isinstance(part, Kernel) for part in self.parts):
            raise ValueError(f"By rules 7 and 8, k1 and k2 must be kernels, but are {self.parts}")
        require_count("split", self.split)

    def points(self, X: Any, name: str = "X") -> Array:
        X = as_points(X, name)
        if X.shape[1] <= self.split:
            raise ValueError(f"{name} must have more than split = {self.split} columns, but has {X.shape[1]}")
        for part, half in zip(self.parts, np.hsplit(X, [self.split]), strict=True):
            part.points(half, name)
        return X

    def gram(self, X: Array, Z: Array) -> Array:
        halves = zip(self.parts, np.hsplit(X, [self.split]), np.hsplit(Z, [self.split]), strict=True)
        return self.combine(k.gram(A, A if Z is X else B) for k, A, B in halves)

    def gram_diagonal(self, X: Array) -> Array:
        halves = zip(self.parts, np.hsplit(X, [self.split]), strict=True)
        return self.combine(k.gram_diagonal(A) for k, A in halves)


class DirectSum(Paired):
    code = "direct_sum({0}, {1}, {split})"
    expression = "#1(x₁, z₁) + #2(x₂, z₂)"
    reason = "rule 7, a sum of kernels on the two halves of x = (x₁, x₂)"

    def combine(self, values: Iterator[Array]) -> Array:
        return next(values) + next(values)


class TensorProduct(Paired):
    code = "tensor_product({0}, {1}, {split})"
    expression = "#1(x₁, z₁)·#2(x₂, z₂)"
    reason = "rule 8, a product of kernels on the two halves of x = (x₁, x₂)"

    def combine(self, values: Iterator[Array]) -> Array:
        return next(values) * next(values)


def direct_sum(k1: Kernel, k2: Kernel, split: int) -> Kernel:
    """Rule 7: k1 on columns [:split], plus k2 on the rest."""
    return DirectSum((k1, k2), split)


def tensor_product(k1: Kernel, k2: Kernel, split: int) -> Kernel:
    """Rule 8: k1 on columns [:split], times k2 on the rest."""
    return TensorProduct((k1, k2), split)
