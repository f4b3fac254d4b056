"""Closure rules 1 to 3, which combine the values of kernels: sums, products and power series.

Each rule is a kernel built from others, its `parts`, and is PSD if they are. Kernel's operators and methods
make them.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import iadd, imul
from typing import Any

import numpy as np

from kernelcourse.arrays import Array, require_count
from kernelcourse.kernels.base import Kernel
from kernelcourse.kernels.formulas import number, raised, times
from kernelcourse.kernels.pairwise import feature_products, power, side_by_side

FEW = 4  # a longer sum is written with an ellipsis, and evaluated through its terms' explicit features


def operand(k: Kernel) -> str:
    """repr(k), in brackets if it needs them."""
    return f"({k!r})" if isinstance(k, Sum | Product | Power) else repr(k)


def _chain(sign: str, terms: list[str]) -> str:
    return sign.join(terms if len(terms) <= FEW else [*terms[:2], "…", terms[-1]])


@dataclass(frozen=True, repr=False)
class Rule(Kernel):
    """A kernel whose value at (x, z) comes from its parts' values there, by `combine`."""

    parts: tuple[Kernel, ...] = field()
    valid = True
    code = ""  # the call that builds this kernel, with {0} and {1} for the parts and {name} for a field
    increasing = False  # does k rise strictly with each part, where the parts are positive?

    def combine(self, values: Iterator[Array]) -> Array:
        """This kernel's values, given an array of each part's values in turn. It may overwrite them."""
        raise NotImplementedError

    def points(self, X: Any, name: str = "X") -> Array:
        for part in self.parts:
            X = part.points(X, name)
        return X

    def gram(self, X: Array, Z: Array) -> Array:
        return self.combine(part.gram(X, Z) for part in self.parts)

    def gram_diagonal(self, X: Array) -> Array:
        return self.combine(part.gram_diagonal(X) for part in self.parts)

    def metric(self) -> str | None:
        metrics = {part.metric() for part in self.parts}
        return metrics.pop() if len(metrics) == 1 and self.increasing else None

    def gram_ranking(self, X: Array, Z: Array) -> Array:
        return self.parts[0].gram_ranking(X, Z) if self.metric() else self.gram_distances(X, Z)

    def __repr__(self) -> str:
        arguments = {name: getattr(value, "__name__", value) for name, value in vars(self).items()}
        return self.code.format(*map(operand, self.parts), **arguments)


@dataclass(frozen=True, repr=False)
class Sum(Rule):
    """k = a₁k₁ + a₂k₂ + …, for weights aᵢ ≥ 0."""

    weights: tuple[float, ...]

    @property
    def reason(self) -> str:  # type: ignore[override]
        return "rule 1, " + (
            "a sum of kernels with weights ≥ 0" if self.parts[1:] else "a multiple of a kernel"
        )

    def __post_init__(self) -> None:
        if bad := [a for a in self.weights if not 0 <= a < math.inf]:
            raise ValueError(f"By rule 1 (a·k₁ + b·k₂), weights must be finite and ≥ 0, but one is {bad[0]}")

    @staticmethod
    def of(*terms: tuple[float, Kernel]) -> "Sum":
        """Σ a·k over the pairs (a, k). A sum of sums is one flat sum."""
        sums = [(a, k if type(k) is Sum else Sum((k,), (1.0,))) for a, k in terms]
        return Sum(sum((k.parts for _, k in sums), ()), tuple(a * b for a, k in sums for b in k.weights))

    def combine(self, values: Iterator[Array]) -> Array:
        return reduce(iadd, (next(values) if a == 1 else imul(next(values), a) for a in self.weights))

    def gram(self, X: Array, Z: Array) -> Array:
        if len(self.parts) > FEW and type(self) is Sum:  # a subclass may combine its parts otherwise
            explicit, others = self._split(X, Z)
            if explicit:
                K = feature_products(*explicit, symmetric=Z is X)
                for a, part in others:
                    K += a * part.gram(X, Z)
                return K
        return super().gram(X, Z)

    def _split(self, X: Array, Z: Array) -> tuple[tuple[Any, Any] | None, list[tuple[float, Kernel]]]:
        """F and G such that FGᵀ is the sum of the terms with explicit features, and the other (a, k)."""
        left, right, others = [], [], []
        for a, part in zip(self.weights, self.parts, strict=True):
            if factors := part.factors(X, Z):
                left.append(a * factors[0])
                right.append(factors[1])
            else:
                others.append((a, part))
        return (side_by_side(left), side_by_side(right)) if left else None, others

    def factors(self, X: Array, Z: Array) -> tuple[Any, Any] | None:
        explicit, others = self._split(X, Z)
        return None if others else explicit

    def gram_distances(self, X: Array, Z: Array) -> Array:
        if len(self.parts) > FEW:
            return super().gram_distances(X, Z)
        return self.combine(part.gram_distances(X, Z) for part in self.parts)

    def gram_ranking(self, X: Array, Z: Array) -> Array:
        if len(self.parts) == 1 and self.increasing:
            return self.parts[0].gram_ranking(X, Z)
        return super().gram_ranking(X, Z)

    @property
    def increasing(self) -> bool:  # type: ignore[override]
        return max(self.weights) > 0

    def formula(self, *parts: str) -> str:
        return _chain(" + ", [times(a, f"{k}(x, z)") for a, k in zip(self.weights, parts, strict=True)])

    def __repr__(self) -> str:
        terms = zip(self.weights, self.parts, strict=True)
        return " + ".join(repr(k) if a == 1 and self.parts[1:] else f"{a} * {operand(k)}" for a, k in terms)


class Product(Rule):
    reason = "rule 2, a product of kernels"
    increasing = True

    @staticmethod
    def of(*kernels: Kernel) -> "Product":
        return Product(sum((k.parts if type(k) is Product else (k,) for k in kernels), ()))

    def combine(self, values: Iterator[Array]) -> Array:
        return reduce(np.multiply, values)

    def formula(self, *parts: str) -> str:
        return _chain("·", [f"{k}(x, z)" for k in parts])

    def __repr__(self) -> str:
        return " * ".join(map(operand, self.parts))


@dataclass(frozen=True, repr=False)
class Series(Rule):
    """k = a₀ + a₁k₁ + a₂k₁² + …, for finitely many coefficients aᵢ ≥ 0."""

    coefficients: tuple[float, ...]

    code = "{0}.series({coefficients})"
    reason = "rule 3, a polynomial in a kernel with coefficients ≥ 0"

    def __post_init__(self) -> None:
        if min(self.coefficients, default=-1) < 0:
            raise ValueError(f"By rule 3 (power series), coefficients must be ≥ 0, not {self.coefficients}")

    def combine(self, values: Iterator[Array]) -> Array:
        return np.polyval(self.coefficients[::-1], next(values))

    def gram_distances(self, X: Array, Z: Array) -> Array:
        if len(self.coefficients) == 2:  # a constant adds nothing to a distance, but would cost it digits
            return self.coefficients[1] * self.parts[0].gram_distances(X, Z)
        return super().gram_distances(X, Z)

    @property
    def increasing(self) -> bool:  # type: ignore[override]
        return any(self.coefficients[1:])

    def formula(self, *parts: str) -> str:
        k, powers = f"{parts[0]}(x, z)", enumerate(self.coefficients)
        return _chain(" + ", [times(a, raised(k, p)) if p else number(a) for p, a in powers if a]) or "0"


@dataclass(frozen=True, repr=False)
class Power(Rule):
    exponent: int

    code = "{0} ** {exponent}"
    reason = "rule 3, a whole power of a kernel"

    def __post_init__(self) -> None:
        require_count("By rule 3 (power series), a kernel's exponent", self.exponent, least=0)

    def combine(self, values: Iterator[Array]) -> Array:
        return power(next(values), self.exponent)

    @property
    def increasing(self) -> bool:  # type: ignore[override]
        return self.exponent > 0

    def formula(self, *parts: str) -> str:
        return raised(f"{parts[0]}(x, z)", self.exponent)


class Exp(Rule):
    code = "{0}.exp()"
    expression = "exp(#1(x, z))"
    reason = "rule 3, with the series of exp, which has positive coefficients and converges everywhere"
    increasing = True

    def combine(self, values: Iterator[Array]) -> Array:
        return np.exp(next(values))
