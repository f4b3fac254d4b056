"""Explicit feature maps. Each takes n points to an (n, D) array, and is the same map on every call."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelcourse.arrays import (
    Array,
    Checked,
    Count,
    Whole,
    as_points,
    column_names,
    in_column_order,
    require_memory,
)
from kernelcourse.kernels.base import Kernel
from kernelcourse.kernels.families import RBF, Matern, RationalQuadratic
from kernelcourse.kernels.function import as_kernel
from kernelcourse.kernels.pairwise import cos, inner_products


@dataclass(frozen=True)
class Monomials(Checked):
    """Every monomial of degree at most `degree`, lowest first: 1, x₁, x₂, x₁², x₁x₂, x₂², …"""

    degree: Whole

    def __call__(self, X: Any) -> Array:
        X = as_points(X, "X")
        n, d = X.shape
        D = math.comb(d + self.degree, d)
        require_memory("The matrix of monomials", n, D, "kc.Polynomial spans the same functions without it.")
        Phi = np.ones((n, D))
        starts, end = [0] * d, 1  # columns starts[j]:end are the last degree's monomials in xⱼ, xⱼ₊₁, …
        with np.errstate(all="ignore"):
            for _ in range(self.degree):
                previous_end = end
                for j in range(d):
                    block = X[:, j, None] * Phi[:, starts[j] : previous_end]
                    starts[j], end = end, end + block.shape[1]
                    Phi[:, starts[j] : end] = block
        if not np.isfinite(Phi).all():
            raise ValueError(
                f"X is too large for degree {self.degree}: its monomials overflow, so scale it down"
            )
        return Phi


class Nystrom:
    """Features F, (n, D), whose inner products approximate a kernel from its values at m landmark points.

    FFᵀ = K_nm K_mm⁺ K_nmᵀ, where K_nm = k(X, landmarks), K_mm = k(landmarks) and ⁺ is the pseudo-inverse.
    D is the rank of K_mm, where eigenvalues under 1e-10 of the largest count as 0.
    """

    def __init__(self, kernel: Kernel, landmarks: Any) -> None:
        kernel = as_kernel(kernel)
        self.kernel, self.columns = kernel, column_names(landmarks)
        self.landmarks = kernel.points(landmarks, "landmarks").copy()
        eigenvalues, U = np.linalg.eigh(kernel(self.landmarks))
        zero = 1e-10 * np.abs(eigenvalues).max()
        if eigenvalues[0] < -zero:
            raise ValueError(f"kernel is not PSD on the landmarks: K_mm has eigenvalue {eigenvalues[0]:.4g}")
        if zero == 0:
            raise ValueError("kernel is zero on all the landmarks, so they give no features")
        keep = eigenvalues > zero
        self.whitening = U[:, keep] / np.sqrt(eigenvalues[keep])  # (m, D)

    def __call__(self, X: Any) -> Array:
        return self.kernel(in_column_order(X, self.columns), self.landmarks) @ self.whitening

    def __repr__(self) -> str:
        return f"Nystrom({self.kernel!r}, <{len(self.landmarks)} landmarks>)"


@dataclass(frozen=True)
class FourierFeatures(Checked):
    """√(2/D)·cos(XW + b) for random W and b, so that FFᵀ is the Gram matrix on average."""

    kernel: RBF | Matern | RationalQuadratic
    n_features: Count
    seed: Whole = 0

    def __post_init__(self) -> None:
        if type(self.kernel) not in (RBF, Matern, RationalQuadratic):  # a subclass has other frequencies
            raise ValueError(
                f"kernel must be RBF, Matern or RationalQuadratic itself, but is {self.kernel!r:.200}: "
                "kc.Nystrom takes any PSD kernel"
            )
        super().__post_init__()

    def draw(self, d: int) -> tuple[Array, Array]:
        """The frequencies W, (d, D), and the phases b, (D,), for points in d dimensions."""
        rng, k, D = np.random.default_rng(self.seed), self.kernel, self.n_features
        k.points(np.zeros((1, d)))  # it may have a lengthscale for each of some other number of inputs
        W, b = rng.normal(size=(d, D)) / np.reshape(k.lengthscale, (-1, 1)), rng.uniform(0, 2 * np.pi, D)
        # The other two are mixtures of RBF kernels, so each feature draws a lengthscale of its own.
        if isinstance(k, Matern):
            W /= np.sqrt(np.maximum(rng.gamma(k.nu, 1 / k.nu, D), 1e-100))
        elif isinstance(k, RationalQuadratic):
            W *= np.sqrt(rng.gamma(k.alpha, 1 / k.alpha, D))
        return W, b

    def __call__(self, X: Any) -> Array:
        X = as_points(X, "X")
        advice = "Use fewer features, or pass the map to kc.Ridge, which works on a block of rows at a time."
        require_memory("The matrix of features", max(X.shape), self.n_features, advice)
        amplitude, waves = math.sqrt(2 / self.n_features), np.vstack(self.draw(X.shape[1]))
        with np.errstate(all="ignore"):
            Phi = inner_products(np.c_[X, np.ones(len(X))], waves.T, lambda t: amplitude * cos(t))
        if np.isnan(Phi.max()):
            raise ValueError("X is too large for the kernel's lengthscale: XW overflows")
        return Phi
