"""The base class of all kernels: Gram matrices, distances, the closure rules and the proof of being PSD."""

from __future__ import annotations

import re
from collections.abc import Callable
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from kernelcourse.arrays import (
    Array,
    Checked,
    as_floats,
    as_points,
    column_names,
    in_column_order,
    require_memory,
    require_positive,
)
from kernelcourse.kernels.proof import Proof, prove

SHORTCUTS = ("gram_diagonal", "gram_distances", "gram_ranking", "factors", "metric")


class Kernel:
    """A function k(x, z) of two points. Call it on arrays of points to get their Gram matrix.

    To write your own, subclass this and define `gram`, or subclass a family and change its `profile`.
    A class outside this package inherits neither a proof nor any of the `SHORTCUTS`, since those hold only
    for its parent's formula. Whatever it does not define itself is worked out from its `gram`.
    """

    parts: tuple[Kernel, ...] = ()  # the kernels that a closure rule built this one from
    valid = False  # is this kernel PSD, provided that its parts are?
    reason = "no proof is known for it"
    expression = ""  # k(x, z) written out. Braces group, as in LaTeX, and #1 and #2 stand for the parts.
    __array_ufunc__ = None  # so that NumPy leaves `np.float64(2) * k` to __rmul__

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith(f"{__package__}."):
            return
        if cls.__call__ is not Kernel.__call__:
            raise TypeError(f"{cls.__name__} must define gram(X, Z), not __call__: the rules build on gram")
        proof = ("valid", "reason", "expression", "formula")
        for name in (*proof, *(name for name in SHORTCUTS if name not in vars(cls))):
            setattr(cls, name, getattr(Kernel, name))

    def __call__(self, X: Any, Z: Any = None) -> Array:
        """The (n, m) Gram matrix of n points X and m points Z. k(X) is k(X, X)."""
        X, Z = self.pair(X, Z)
        return self._checked(self.gram, X, Z, psd=Z is X and self.is_psd)

    def diagonal(self, X: Any) -> Array:
        """k(x, x) for each point, (n,)."""
        return self._checked(self.gram_diagonal, self.points(X))

    def squared_distances(self, X: Any, Z: Any = None) -> Array:
        """‖φ(x) − φ(z)‖² = k(x, x) + k(z, z) − 2k(x, z), (n, m). Negative only if k is not PSD."""
        return self._checked(self.gram_distances, *self.pair(X, Z))

    def ranking(self, X: Any, Z: Any = None) -> Array:
        """(n, m) numbers in the same order as `squared_distances`, for finding neighbours.

        If k falls with a distance they come from that distance, because 2 − 2k rounds to 2 for all far
        points. For vectors they are its square, and for words the edit distance itself.
        """
        return self._checked(self.gram_ranking, *self.pair(X, Z))

    def expansion(self, X: Any, Z: Any, coef: Array) -> Array:
        """Σⱼ cⱼk(x, zⱼ) for each point x of X, which is k(X, Z) @ coef."""
        return self._checked(lambda X, Z: self.gram(X, Z) @ coef, *self.pair(X, Z))

    def points(self, X: Any, name: str = "X") -> Array:
        """X as an array with a point in each row, or a ValueError if k is not defined on it.

        This may be applied more than once, so it must not change the points: `compose` is for that.
        """
        return as_points(X, name)

    def pair(self, X: Any, Z: Any) -> tuple[Array, Array]:
        """`points` of X and of Z, with their columns matched. Z is X if it is None."""
        same = Z is None or Z is X
        names, X = column_names(X), self.points(X, "X")
        Z = X if same else self.points(in_column_order(Z, names, "Z"), "Z")
        if X.shape[1:] != Z.shape[1:]:
            raise ValueError(f"X and Z must have the same number of columns, but are {X.shape} and {Z.shape}")
        require_gram_memory(len(X), len(Z))
        return X, Z

    def _checked(self, method: Callable[..., Array], *points: Array, psd: bool = False) -> Array:
        """method(*points), or a ValueError if it overflows. A PSD matrix is largest on its diagonal."""
        with np.errstate(all="ignore"):
            values = method(*points)
        if not np.isfinite(values.diagonal() if psd else values).all():
            raise ValueError(f"{self!r:.200} overflows on these points: scale them, or the kernel, down")
        return values

    # The definition, and then the shortcuts. All take arrays from `points`, and return new float arrays.

    def gram(self, X: Array, Z: Array) -> Array:
        """k(x, z) for each of the n points X and each of the m points Z, (n, m)."""
        raise NotImplementedError

    def gram_diagonal(self, X: Array) -> Array:
        return np.concatenate([self.gram(B, B).diagonal().copy() for B in np.split(X, range(64, len(X), 64))])

    def gram_distances(self, X: Array, Z: Array) -> Array:
        D = self.gram(X, Z)
        x, z = (D.diagonal().copy(),) * 2 if Z is X else (self.gram_diagonal(X), self.gram_diagonal(Z))
        D *= -2
        D += np.add.outer(x, z)
        return np.maximum(D, 0, out=D) if self.is_psd else D

    def gram_ranking(self, X: Array, Z: Array) -> Array:
        return self.gram_distances(X, Z)

    def factors(self, X: Array, Z: Array) -> tuple[Any, Any] | None:
        """Dense or sparse F and G with k(X, Z) = FGᵀ, if k has explicit features."""
        return None

    def metric(self) -> str | None:
        """If k is positive and falls as some distance grows, that distance's name, such as "Euclidean"."""
        return None

    # The proof.

    @property
    def is_psd(self) -> bool:
        """True only if k is proved positive semi-definite, from PSD kernels by the rules."""
        return self.valid and all(part.is_psd for part in self.parts)

    def proof(self) -> Proof:
        """The steps that built k, each marked as proved or not."""
        return prove(self)

    def formula(self, *parts: str) -> str:
        """k(x, z) written out with its parameters' values, given names for the parts."""
        return re.sub(r"#(\d)", lambda match: parts[int(match[1]) - 1], self.expression)

    def leaves(self) -> list[Kernel]:
        """The kernels that the rules started from, left to right."""
        return [leaf for part in self.parts for leaf in part.leaves()] or [self]

    # The closure rules.

    def __add__(self, other: Kernel | float) -> Kernel:
        """Rule 1. Adding a constant c ≥ 0 is rule 3, with the polynomial c + k."""
        if isinstance(other, Real):
            return self if other == 0 else self.series([other, 1])
        return rules.Sum.of((1, self), (1, other)) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: Kernel | float) -> Kernel:
        """Rule 1 with a number, and rule 2 with a kernel."""
        if isinstance(other, Real):
            return rules.Sum.of((float(other), self))
        return rules.Product.of(self, other) if isinstance(other, Kernel) else NotImplemented

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: float) -> Kernel:
        require_positive("By rule 1 (a·k₁ + b·k₂), a kernel's divisor", divisor)
        return self * (1 / divisor)

    def __sub__(self, other: object = None) -> NoReturn:
        raise ValueError("Rule 1 (a·k₁ + b·k₂) needs a, b ≥ 0: a difference or a negative need not be PSD")

    __rsub__ = __neg__ = __sub__

    def __pow__(self, exponent: int) -> Kernel:
        """Rule 3: kᵖ, entry by entry."""
        return rules.Power((self,), exponent)

    def series(self, coefficients: Any) -> Kernel:
        """Rule 3: a₀ + a₁k + a₂k² + …, entry by entry, for finitely many coefficients."""
        return rules.Series((self,), tuple(as_floats(coefficients, "coefficients").ravel().tolist()))

    def exp(self) -> Kernel:
        """Rule 3: exp(k), entry by entry."""
        return rules.Exp((self,))

    def weighted(self, f: Callable[[Array], Any]) -> Kernel:
        """Rule 4: f(x)k(x, z)f(z). f takes an array of n points to n numbers, each from its own point."""
        return transforms.Weighted((self,), f)

    def normalized(self) -> Kernel:
        """Rule 5: k(x, z)/√(k(x, x)k(z, z))."""
        return transforms.Normalized((self,))

    def compose(self, psi: Callable[[Array], Any]) -> Kernel:
        """Rule 6: k(ψ(x), ψ(z)). psi takes an array of n points to n new points, each from its own point."""
        return transforms.Composed((self,), psi)


class Family(Checked, Kernel):
    """A kernel given by a formula, as a frozen dataclass whose fields are the formula's parameters."""

    valid = True


def require_gram_memory(n: int, m: int) -> None:
    advice = "Use fewer points, or kc.Ridge with kc.Nystrom or kc.FourierFeatures as its features."
    require_memory("The Gram matrix", n, m, advice)


def require_kernel(kernel: Kernel) -> None:
    if not isinstance(kernel, Kernel):
        raise ValueError(f"kernel must be a kernel such as kc.RBF(1.0), but is {kernel!r}")


from kernelcourse.kernels import rules, transforms  # noqa: E402  (last, because each rule is itself a Kernel)
