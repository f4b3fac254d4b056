"""Kernels on vectors: functions of the inner product xᵀz, and functions of the distance ‖x − z‖."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelcourse.arrays import Array, Finite, Lengthscale, NonNegative, Positive, Whole
from kernelcourse.kernels.base import Family
from kernelcourse.kernels.formulas import as_text, number, over, plus, raised, times
from kernelcourse.kernels.matern import matern
from kernelcourse.kernels.pairwise import (
    Profile,
    exp,
    in_units,
    inner_products,
    pow1p,
    power,
    squared_distances,
)


class DotProduct(Family):
    """A function of the inner product: k(x, z) = profile(t), where t = xᵀz."""

    def profile(self, t: Array) -> Array:
        raise NotImplementedError

    def gram(self, X: Array, Z: Array) -> Array:
        return inner_products(X, Z, self.profile)

    def gram_diagonal(self, X: Array) -> Array:
        return self.profile(np.vecdot(X, X))


@dataclass(frozen=True)
class Linear(DotProduct):
    """k(x, z) = xᵀz + c, for c ≥ 0."""

    c: NonNegative = 0

    @property
    def reason(self) -> str:  # type: ignore[override]
        features = f"(x, {number(self.c**0.5)})" if self.c else "x"
        return f"it is an inner product, with φ(x) = {as_text(features)}"

    def formula(self, *parts: str) -> str:
        return plus("xᵀz", self.c)

    def profile(self, t: Array) -> Array:
        return t + self.c if self.c else t

    def gram(self, X: Array, Z: Array) -> Array:
        return self.profile(X @ Z.T)

    def factors(self, X: Array, Z: Array) -> tuple[Array, Array]:
        if not self.c:
            return X, Z
        return np.column_stack([X, np.full(len(X), self.c)]), np.column_stack([Z, np.ones(len(Z))])

    def gram_distances(self, X: Array, Z: Array) -> Array:
        return squared_distances(X, Z)


@dataclass(frozen=True)
class Polynomial(DotProduct):
    """k(x, z) = (xᵀz + c)^degree, for c ≥ 0."""

    degree: Whole
    c: NonNegative = 1

    reason = "it is a polynomial in xᵀz with no negative coefficient (rule 3)"

    def formula(self, *parts: str) -> str:
        base = plus("xᵀz", self.c)
        return base if self.degree == 1 else raised(f"({base})", self.degree)

    def profile(self, t: Array) -> Array:
        return power(t + self.c, self.degree)


@dataclass(frozen=True)
class Geometric(DotProduct):
    """k(x, z) = 1/(1 − α²xᵀz) = Σₚ(α²xᵀz)ᵖ, which has monomials of every degree. It needs ‖x‖ < 1/α."""

    alpha: Positive

    @property
    def reason(self) -> str:  # type: ignore[override]
        ball = as_text(f"‖x‖ < {number(1 / self.alpha)}")
        return f"where {ball} it is a convergent power series in xᵀz with positive coefficients (rule 3)"

    def formula(self, *parts: str) -> str:
        return f"1 / (1 − {times(self.alpha * self.alpha, 'xᵀz')})"

    def points(self, X: Any, name: str = "X") -> Array:
        X = super().points(X, name)
        longest = np.sqrt(np.einsum("ij,ij->i", X, X).max())
        if self.alpha * longest >= 1 - 1e-14:  # any nearer, and rounding could make 1 − α²xᵀx negative
            raise ValueError(
                f"{name} has a point of norm {longest:.4g}, outside the domain of {self!r}: "
                f"its series converges only where ‖x‖ < 1/alpha = {1 / self.alpha:.4g}"
            )
        return X

    def profile(self, t: Array) -> Array:
        return 1 / (1 - self.alpha * self.alpha * t)


@dataclass(frozen=True)
class Sigmoid(DotProduct):
    """k(x, z) = tanh(a·xᵀz + b). It is not PSD."""

    a: Finite
    b: Finite

    valid = False
    reason = "no rule gives tanh, and this family has Gram matrices with negative eigenvalues"

    def formula(self, *parts: str) -> str:
        return f"tanh({plus(times(self.a, 'xᵀz'), self.b)})"

    def profile(self, t: Array) -> Array:
        return np.tanh(self.a * t + self.b)


class Radial(Family):
    """A function of the distance: k(x, z) = profile(r²), where r = ‖x − z‖/ℓ. It falls from 1 at r = 0.

    `lengthscale` may be a list with one ℓⱼ for each input. Then r² = Σⱼ (xⱼ − zⱼ)²/ℓⱼ².
    """

    lengthscale: Any

    def __post_init__(self) -> None:
        if np.ndim(self.lengthscale) == 1:
            object.__setattr__(self, "lengthscale", tuple(np.asarray(self.lengthscale).tolist()))
        super().__post_init__()

    @property
    def ells(self) -> tuple[float, ...]:
        """Each input's own lengthscale, by which `distances` divides it. Empty if they share one."""
        return self.lengthscale if isinstance(self.lengthscale, tuple) else ()

    @property
    def unit(self) -> float:
        """What is left to divide those distances by."""
        return 1 if self.ells else self.lengthscale

    @property
    def norm(self) -> str:
        return "‖(x − z) / ℓ‖" if self.ells else "‖x − z‖"

    def points(self, X: Any, name: str = "X") -> Array:
        X = super().points(X, name)
        if self.ells and len(self.ells) != X.shape[1]:
            raise ValueError(f"{name} has {X.shape[1]} columns, but there are {len(self.ells)} lengthscales")
        return X

    def profile(self, r2: Array) -> Array:
        raise NotImplementedError

    def distances(self, X: Array, Z: Array, profile: Profile) -> Array:
        """`profile` of each squared distance, (n, m). A family with another distance replaces this."""
        if self.ells:  # dividing would lose digits far from the origin, so move that among the points first
            origin, ells = np.median(Z[:101], axis=0), np.resize(self.ells, X.shape[1])
            A = (X - origin) / ells
            X, Z = A, A if Z is X else (Z - origin) / ells
        return squared_distances(X, Z, profile)

    def gram(self, X: Array, Z: Array) -> Array:
        return self.distances(X, Z, in_units(self.unit, self.profile))

    def gram_diagonal(self, X: Array) -> Array:
        return np.ones(len(X))

    def gram_ranking(self, X: Array, Z: Array) -> Array:
        return self.distances(X, Z, lambda d2: d2)

    def metric(self) -> str:
        return f"Euclidean, in units of {self.ells}" if self.ells else "Euclidean"


@dataclass(frozen=True)
class RBF(Radial):
    """k(x, z) = exp(−‖x − z‖²/2ℓ²): the Gaussian kernel."""

    lengthscale: Lengthscale = 1

    reason = "it is the exponential of a multiple of xᵀz, normalised (rules 1, 3 and 5)"

    def formula(self, *parts: str) -> str:
        return f"exp(−{over(self.norm + '²', 2 * self.unit * self.unit)})"

    def profile(self, r2: Array) -> Array:
        return exp(-0.5 * r2)


@dataclass(frozen=True)
class Matern(Radial):
    """k(x, z) = 2^(1−ν)/Γ(ν) · s^ν K_ν(s) with s = √(2ν)‖x − z‖/ℓ. A larger ν gives smoother functions."""

    nu: Positive
    lengthscale: Lengthscale = 1

    reason = "it is an average of RBF kernels over lengthscales (rule 1, in the limit)"

    def formula(self, *parts: str) -> str:
        nu = number(self.nu)
        factor = "" if self.nu == 1 else f"{raised('2', 1 - self.nu)}·"
        bessel = f"{factor}{raised('s', self.nu)}·K_{{{nu}}}(s) / Γ({nu})"
        closed = {0.5: "exp(−s)", 1.5: "(1 + s)·exp(−s)", 2.5: "(1 + s + s² / 3)·exp(−s)"}
        root = "" if self.nu == 0.5 else f"√{{{number(2 * self.nu)}}}·"
        return f"{closed.get(self.nu, bessel)}, s = {root}{over(self.norm, self.unit)}"

    def profile(self, r2: Array) -> Array:
        return matern(self.nu, r2)


@dataclass(frozen=True)
class RationalQuadratic(Radial):
    """k(x, z) = (1 + ‖x − z‖²/2αℓ²)^−α: a mixture of RBF kernels over lengthscales."""

    alpha: Positive
    lengthscale: Lengthscale = 1

    reason = Matern.reason

    def formula(self, *parts: str) -> str:
        scale = 2 * self.alpha * self.unit * self.unit
        return raised(f"(1 + {over(self.norm + '²', scale)})", -self.alpha)

    def profile(self, r2: Array) -> Array:
        return pow1p(r2 / (2 * self.alpha), -self.alpha)


@dataclass(frozen=True)
class Periodic(Radial):
    """k(x, z) = exp(−2 Σⱼ sin²(π(xⱼ − zⱼ)/period)/ℓ²): RBF, with each coordinate wound round a circle."""

    period: Positive
    lengthscale: Lengthscale = 1

    reason = "it is the RBF kernel after each coordinate is wound round a circle (rule 6)"

    def formula(self, *parts: str) -> str:
        squares = f"Σ_j sin²({over('π(x_j − z_j)', self.period)})" + (" / ℓ_j²" if self.ells else "")
        return f"exp({times(-2 / self.unit / self.unit, squares)})"

    def wind(self, X: Array) -> Array:
        """Each coordinate as a point on a unit circle, (n, 2d). Angles θ, θ′ are 2|sin((θ − θ′)/2)| apart."""
        theta = 2 * np.pi * (np.fmod(X, self.period) / self.period)
        return np.hstack([np.cos(theta), np.sin(theta)])

    def distances(self, X: Array, Z: Array, profile: Profile) -> Array:
        wound = self.wind(X)
        return super().distances(wound, wound if Z is X else self.wind(Z), profile)

    def profile(self, r2: Array) -> Array:
        return exp(-0.5 * r2)

    def metric(self) -> str:
        return f"{super().metric()}, round a circle of length {self.period}"
