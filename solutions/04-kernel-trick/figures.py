"""Figures of lesson 4: the kernel trick."""

from math import comb

import numpy as np

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import Geometric, Monomials, Polynomial
from kernelcourse.models import KernelRidge, Ridge
from kernelcourse.models.ridge import ridge_coefficients
from kernelcourse.widgets.figures import BLUE, GREY, INK, ORANGE, RED, Still, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, log_slider, slider

FIT = {"xlabel": "x", "ylabel": "y", "xlim": (-1, 1), "ylim": (-1.8, 1.8), "xticks": [-1, 0, 1]}
GRID = np.linspace(-1, 1, 200)


def sum_of_terms() -> Still:
    """A fit to three points, taken apart into one term for each."""
    x, y = np.array([-0.8, 0.1, 0.7]), np.array([0.9, -0.5, 0.6])
    kernel = Polynomial(2)
    coef = KernelRidge(kernel, 1e-3).fit(x, y).coef_
    figure, (left, middle, right) = panels(
        FIT | {"title": "one curve for each point", "ylabel": "k(xᵢ, x)", "ylim": (-0.2, 3.5)},
        FIT | {"title": "each times its coefficient", "ylabel": "cᵢ k(xᵢ, x)", "ylim": (-7, 7)},
        FIT | {"title": "their sum", "ylabel": "f(x)"},
        height=260,
    )
    for point, c, curve, style in zip(x, coef, kernel(x, GRID), ["-", "--", "-."], strict=True):
        (line,) = left.plot(GRID, curve, ls=style, label=f"xᵢ = {point:g}".replace("-", "−"))
        middle.plot(GRID, c * curve, ls=style, color=line.get_color())
    middle.axhline(0, color=GREY, lw=0.5)
    right.plot(GRID, kernel(GRID, x) @ coef, color=GREY)
    dots(right, x, y, ms=6, label="data")
    legend(figure)
    alt = "Three parabolas, one for each data point, are scaled and added. The sum passes through the points."
    return Still(figure, alt)


def polynomial_fit(krr_fit: Function | None = None) -> Live:
    """Kernel ridge with (xz + c)^degree, beside the share of the kernel that each power of xz has."""
    x, y = datasets.wave(30)
    fit = Yours(krr_fit)
    shares = {"xlabel": "power j", "ylabel": "share of k(1, 1)", "xlim": (-0.5, 10.5), "ylim": (0, 1.02)}
    figure, (left, right) = panels(FIT, shares | {"xticks": range(11)})
    dots(left, x, y, label="data")
    (curve,) = left.plot([], [], lw=2, label="kernel ridge fit")
    (bars,) = right.plot([], [], lw=12, color=ORANGE, solid_capstyle="butt")
    legend(figure)

    def update(degree: int, c: float, lam: float) -> str:
        kernel = Polynomial(degree, c)
        scale = (1 + c) ** degree  # k(1, 1). Dividing by it keeps one λ comparable across kernels.
        K = kernel(x) / scale
        coef = fit(K, y, lam, expected=ridge_coefficients(K, y, lam))
        curve.set_data(GRID, kernel(GRID, x) @ coef / scale)
        powers = np.arange(degree + 1)
        heights = np.array([comb(degree, j) * c ** (degree - j) for j in range(degree + 1)]) / scale
        bars.set_data(np.repeat(powers, 3), np.outer(heights, [0, 1, np.nan]).ravel())
        error = np.sqrt(np.mean((y - K @ coef) ** 2))
        return f"K is 30 × 30 at every degree. RMS error on the training points: {error:.2f}."

    alt = (
        "Left: a polynomial fitted to 30 points on a wave. Right: a bar for each power in the kernel. A "
        "large c moves the bars to the low powers and stiffens the fit; c = 0 leaves only the highest."
    )
    return Live(
        figure,
        [curve, bars],
        update,
        alt=alt,
        yours=fit,
        degree=slider("degree", 1, 10, 2),
        c=slider("c", 0, 10, 1, 0.25),
        lam=log_slider("λ", 1e-8, 1, 1e-5),
    )


def truncation(krr_fit: Function | None = None) -> Live:
    """Ridge on the first D features of the any-degree kernel, against kernel ridge on all of them."""
    x, y = datasets.wave(30)
    lam, most = 1e-4, 80
    fit = Yours(krr_fit, "The solid curve comes from your {}, and the dashed one from the course's code.")
    powers, grid_powers = Monomials(most - 1)(x), Monomials(most - 1)(GRID)
    gaps = {"xlabel": "features kept, D", "ylabel": "largest gap between the fits", "yscale": "log"}
    figure, (left, right) = panels(FIT, gaps | {"xlim": (0, most + 1), "ylim": (1e-13, 10)})
    dots(left, x, y, label="data")
    (exact,) = left.plot([], [], color=BLUE, lw=2.5, label="kernel: every feature")
    (explicit,) = left.plot([], [], color=ORANGE, lw=2, ls="--", label="explicit: the first D")
    (trail,) = right.plot([], [], color=ORANGE)
    now = dots(right, [], [], ms=6)
    legend(figure)

    def explicit_fits(alpha: float) -> Array:
        """Row D − 1 is the ridge fit on the first D features, on the grid."""
        scales = alpha ** np.arange(most)
        Phi, on_grid = powers * scales, grid_powers * scales
        return np.array([on_grid[:, :D] @ Ridge(lam).fit(Phi[:, :D], y).coef_ for D in range(1, most + 1)])

    fits = {alpha: explicit_fits(alpha) for alpha in (0.6, 0.7, 0.8, 0.9)}

    def update(features: int, alpha: float) -> str:
        kernel, curves = Geometric(alpha), fits[round(alpha, 1)]
        K = kernel(x)
        curve = kernel(GRID, x) @ fit(K, y, lam, expected=ridge_coefficients(K, y, lam))
        gap = np.abs(curves[:features] - curve).max(axis=1)
        exact.set_data(GRID, curve)
        explicit.set_data(GRID, curves[features - 1])
        trail.set_data(np.arange(1, features + 1), gap.clip(2e-13))
        now.set_data([features], gap[-1:].clip(2e-13))
        return f"With D = {features}, the two fits differ by at most {gap[-1]:.2g}. Both use λ = {lam:g}."

    alt = (
        "Left: the fit with D explicit features closes on the kernel fit as D grows. Right: the gap between "
        "them falls along a nearly straight line on a logarithmic axis, more steeply for a smaller α."
    )
    return Live(
        figure,
        [exact, explicit, trail, now],
        update,
        alt=alt,
        yours=fit,
        features=slider("features D", 1, most, 3),
        alpha=slider("α", 0.6, 0.9, 0.9, 0.1),
    )


def outside_the_ball() -> Still:
    """The formula 1/(1 − α²x²) and partial sums of its series, for α = 0.8."""
    x = np.linspace(-2.5, 2.5, 1000)
    ratio = (0.8 * x) ** 2
    figure, (axes,) = panels({"xlabel": "x", "ylabel": "k(x, x)", "xlim": (-2.5, 2.5), "ylim": (-6, 10)})
    axes.axvspan(-1.25, 1.25, color=BLUE, alpha=0.08, lw=0, label="|x| < 1/α")
    axes.axhline(0, color=GREY, lw=0.5)
    formula = 1 / (1 - ratio)
    axes.plot(x, np.where(ratio < 1, formula, np.nan), color=INK, lw=2, label="the formula, inside")
    axes.plot(x, np.where(ratio > 1, formula, np.nan), color=RED, lw=2, label="the formula, outside")
    for D, colour, style in [(3, ORANGE, "--"), (10, BLUE, ":")]:
        axes.plot(x, sum(ratio**j for j in range(D)), color=colour, ls=style, label=f"{D} features")
    legend(figure)
    alt = (
        "Between −1.25 and 1.25 the sums of squared features approach the formula. Outside they shoot "
        "upwards, while the formula is negative."
    )
    return Still(figure, alt)
