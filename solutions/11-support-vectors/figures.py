"""Figures of lesson 11: support vectors."""

from itertools import islice

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from kernelcourse import datasets, models, proofs
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import RBF
from kernelcourse.models import duality_gap, svc_objective, sweeps
from kernelcourse.widgets.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    Still,
    classes,
    dots,
    legend,
    panels,
)
from kernelcourse.widgets.live import Live, Yours, log_slider, slider
from kernelcourse.widgets.maps import Plane

MOONS = {"xlabel": "first input", "ylabel": "second input", "xlim": (-2.2, 2.2), "ylim": (-1.5, 1.5)}
STAIRS = {"xlabel": "margin m", "ylabel": "nβ", "xlim": (-1.5, 4.2), "ylim": (-0.08, 1.08)}


def _staircase(axes: Axes) -> Line2D:
    """Draw where the KKT conditions let a point's margin and multiplier lie. Returns the points."""
    axes.plot([-2, 1, 1, 5], [1, 1, 0, 0], color=GREY, lw=1)
    return dots(axes, [], [], ms=5, alpha=0.7)


def losses() -> Still:
    margins = np.linspace(-2, 3, 201)
    figure, (axes,) = panels({"xlabel": "margin m = y f(x)", "ylabel": "loss", "xlim": (-2, 3)}, height=240)
    axes.plot(margins, models.hinge_loss(margins), color=BLUE, lw=2, label="hinge")
    axes.plot(margins, models.logistic_loss(margins), color=GREEN, ls="--", label="logistic")
    axes.plot([-2, 0, 0, 3], [1, 1, 0, 0], color=GREY, ls=":", label="1 for an error")
    legend(figure)
    return Still(
        figure, "The hinge loss falls in a line to 0 at margin 1. The logistic loss never reaches 0."
    )


def fence() -> Live:
    """Minimise w² subject to w ≥ b: the Lagrangian at one β, and the dual function."""
    w, betas = np.linspace(-2, 3, 100), np.linspace(0, 5, 100)
    figure, (left, right) = panels(
        {"xlabel": "w", "ylabel": "value", "xlim": (-2, 3), "ylim": (-3, 5)},
        {"xlabel": "multiplier β", "ylabel": "g(β)", "xlim": (-0.1, 5), "ylim": (-3, 5)},
    )
    left.plot(w, w**2, color=GREY, lw=0.7)
    barrier = left.axvline(0, color=INK, lw=1, label="the fence, w = b")
    (allowed,) = left.plot([], [], color=BLUE, lw=2.5, label="w², where w ≥ b")
    (lagrangian,) = left.plot([], [], color=ORANGE, label="L(w, β)")
    (dual,) = right.plot([], [], color=GREEN, label="g(β)")
    levels = [left.axhline(0, color=BLUE, lw=0.7, ls="--", label="least allowed w²")]
    levels.append(right.axhline(0, color=BLUE, lw=0.7, ls="--"))
    lowest, now = (dots(axes, [], [], ms=7) for axes in (left, right))
    legend(figure)

    def update(beta: float, b: float) -> str:
        inside, least, bound = np.linspace(b, 3, 100), max(b, 0) ** 2, beta * b - beta**2 / 4
        barrier.set_xdata([b, b])
        allowed.set_data(inside, inside**2)
        lagrangian.set_data(w, w**2 - beta * (w - b))
        dual.set_data(betas, betas * b - betas**2 / 4)
        lowest.set_data([beta / 2], [bound])
        now.set_data([beta], [bound])
        for level in levels:
            level.set_ydata([least, least])
        return f"L is lowest at w = {beta / 2:.2f}, where it is {bound:z.2f}. Least allowed w²: {least:.2f}."

    alt = "Left: w² and the Lagrangian, which lies below it where w is allowed. Right: the dual, an arch."
    moving = [barrier, allowed, lagrangian, dual, lowest, now, *levels]
    return Live(
        figure, moving, update, alt=alt, beta=slider("β", 0, 5, 0.5, 0.1), b=slider("b", -1, 2, 1, 0.1)
    )


def derivation() -> Live:
    """The derivation of the dual, step by step, drawn for four points on a line."""
    proof = proofs.svc_dual()
    x, y, lam = np.array([-1, 0.25, 2, 3]), np.array([-1.0, 1, 1, 1]), 1 / 16
    data = {"Phi": x[:, None], "y": y, "lam": lam}
    guess, best = np.array([0.1, 0.1, 0.02, 0]), 2 * lam * y * models.svc_coefficients(np.outer(x, x), y, lam)
    titles = [step.title for step in proof.steps]
    shown_from = [titles.index(title) + 1 for title in ("The Lagrangian", "Stationarity in w")]
    solved_from = titles.index("The dual problem") + 1

    w = np.linspace(-0.5, 3, 141)
    shortfalls = 1 - np.outer(w, y * x)
    figure, (left, right) = panels(
        {"xlabel": "w", "ylabel": "value", "xlim": (-0.5, 3), "ylim": (0, 1)}, STAIRS, height=230
    )
    left.plot(w, np.maximum(0, shortfalls).mean(axis=1) + lam * w**2, color=BLUE, label="J(w)")
    (lagrangian,) = left.plot([], [], color=ORANGE, label="L, when γ = 1/n − β")
    lowest = dots(left, [], [], color=GREEN, ms=7, label="its least value, g(β)")
    points = _staircase(right)
    legend(figure)

    def update(step: int) -> str:
        beta = best if step >= solved_from else guess
        stationary = proof.evaluate("w", beta=beta, **data)
        lagrangian.set_data(w, lam * w**2 + shortfalls @ beta)
        lowest.set_data(stationary, [proof.evaluate("dual", beta=beta, **data)])
        points.set_data(y * x * stationary, len(y) * beta)
        for artist, first in zip((lagrangian, lowest, points), (*shown_from, shown_from[1]), strict=True):
            artist.set_visible(step >= first)
        return Markup(proof.steps[step - 1].html())

    alt = (
        "Left: the objective has corners, and the Lagrangian is a parabola under it, which touches its "
        "lowest point when β is best. Right: each point's multiplier against its margin."
    )
    return Live(figure, [lagrangian, lowest, points], update, alt=alt, step=slider("step", 1, len(proof), 1))


def boundary(svc_fit: Function | None = None) -> Live:
    """The support vector classifier on two moons, and each point's multiplier against its margin."""
    X, y = datasets.moons(60, noise=0.25)
    fit = Yours(svc_fit)
    figure, (left, right) = panels(MOONS, STAIRS | {"xlim": (-1.5, 3.5)}, height=320)
    left.get_gridspec().set_width_ratios([5, 3])  # type: ignore[union-attr]
    plane = Plane(left, limits=(-2, 2), dashed=(-1, 1))
    marks = classes(left, X, y)
    rings = dots(left, [], [], ms=9, mfc="none", mec=INK, mew=0.8, label="support vector")
    points = _staircase(right)
    legend(figure)

    def update(lam: float, lengthscale: float) -> str:
        kernel = RBF(lengthscale)
        K = kernel(X)
        c = fit(K, y, lam, expected=models.svc_coefficients(K, y, lam))
        share = 2 * len(y) * lam * y * c  # nβ
        support = abs(share) > 1e-6
        plane.show(kernel(plane.points, X) @ c)
        rings.set_data(*X[support].T)
        points.set_data((y * (K @ c)).clip(-1.4, 3.4), share)
        return (
            f"{support.sum()} of 60 points are support vectors, and {np.sum(share > 1 - 1e-6)} of them have "
            f"β = 1/n. Objective: {svc_objective(c, K, y, lam):.4f}."
        )

    alt = (
        "Left: a curved boundary between two moons. The support vectors lie on or between the dashed lines "
        "of margin 1, or on the wrong side. Right: multipliers against margins form a step down at 1."
    )
    return Live(
        figure,
        [*plane.artists, *marks, rings, points],
        update,
        alt=alt,
        yours=fit,
        lam=log_slider("λ", 1e-4, 1, 0.003),
        lengthscale=log_slider("ℓ", 0.1, 3, 0.7),
    )


def ascent() -> Live:
    """The primal and dual objectives after each sweep of coordinate ascent."""
    X, y = datasets.moons(60, noise=0.25)
    K, counts = RBF(0.7)(X), np.arange(41)
    figure, (left, right) = panels(
        {"xlabel": "sweeps", "ylabel": "objective", "xlim": (0, 40), "ylim": (0, 1.05)},
        {"xlabel": "sweeps", "ylabel": "gap J − g", "yscale": "log", "xlim": (0, 40), "ylim": (1e-8, 2)},
    )
    (upper,) = left.plot([], [], color=BLUE, label="primal J")
    (lower,) = left.plot([], [], color=GREEN, ls="--", label="dual g")
    (gap,) = right.plot([], [], color=INK, label="gap")
    legend(figure)

    def update(lam: float) -> str:
        path = list(islice(sweeps(K, y, lam), len(counts)))
        J = np.array([svc_objective(c, K, y, lam) for c in path])
        gaps = np.array([duality_gap(c, K, y, lam) for c in path]).clip(1e-16)
        upper.set_data(counts, J)
        lower.set_data(counts, J - gaps)
        gap.set_data(counts, gaps)
        certified = counts[gaps <= 1e-3 * (J - gaps)]
        if len(certified):
            return f"Sweeps until the gap proves J to be within 0.1% of the least possible: {certified[0]}."
        return f"After 40 sweeps the gap is still {gaps[-1] / J[-1]:.1%} of J."

    alt = "Left: the primal objective falls and the dual rises until they meet. Right: the gap between them."
    return Live(figure, [upper, lower, gap], update, alt=alt, lam=log_slider("λ", 1e-4, 1, 1e-2))
