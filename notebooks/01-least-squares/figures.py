"""Figures of lesson 1: least squares."""

import numpy as np

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Function
from kernelcourse.models import Ridge
from kernelcourse.widgets.figures import BLUE, GREY, ORANGE, PALETTE, Still, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, log_slider

BUDGETS = {"xlabel": "income (1,000 francs a year)", "ylabel": "food (1,000 francs a year)"}


def households(lines: dict[str, Function] | None = None) -> Still:
    """Engel's data, with each of `lines`: a function from income to food spending."""
    income, food = np.divide(datasets.engel(), 1000)
    figure, (axes,) = panels(BUDGETS | {"xlim": (0, 5.2), "ylim": (0, 3)})
    dots(axes, income, food, alpha=0.5, label="household")
    grid = np.linspace(0, 5.2, 200)
    for name, line in (lines or {}).items():
        axes.plot(grid, line(grid), label=name)
    legend(figure)
    alt = "Food spending against income for 235 households: a rising cloud that spreads out to the right."
    return Still(figure, alt + "".join(f" A line shows the fit {name}." for name in lines or {}))


def shrinkage(ridge_weights: Function | None = None) -> Live:
    """Food spending from two nearly equal reports of income: the weights of six samples, as λ changes."""
    income, food = np.divide(datasets.engel(), 1000)
    rng = np.random.default_rng(5)
    reports = income[:, None] + 0.01 * rng.standard_normal((len(income), 2))
    samples = rng.permutation(len(income))[:120].reshape(6, 20)
    weights = Yours(
        ridge_weights, "The dots and numbers come from your {}, and the curves from the course's code."
    )

    lams = np.logspace(-7, 2, 60)
    figure, (left, right) = panels(
        {"xlabel": "weight w₁", "ylabel": "weight w₂", "xlim": (-5, 5), "ylim": (-5, 5)},
        {
            "xlabel": "λ",
            "ylabel": "RMS error (francs)",
            "xscale": "log",
            "xlim": (1e-7, 100),
            "ylim": (0, 750),
        },
    )
    left.axhline(0, color=GREY, lw=0.5)
    left.axvline(0, color=GREY, lw=0.5)
    fits = [dots(left, [], [], color=colour, ms=7, alpha=0.8) for colour in PALETTE]

    def fitted(sample: Array, lam: float) -> Array:
        return Ridge(lam).fit(reports[sample], food[sample]).coef_

    def errors(W: list[Array]) -> Array:
        """RMS error in francs, on each fit's own sample and on the other households."""
        squares = (np.array(W) @ reports.T - food) ** 2
        own = np.zeros(squares.shape, bool)
        np.put_along_axis(own, samples, True, axis=1)
        return 1000 * np.sqrt([squares[own].mean(), squares[~own].mean()])

    curves = [errors([fitted(i, lam) for i in samples]) for lam in lams]
    right.plot(lams, np.array(curves)[:, 0], color=BLUE, label="error on the 20 households fitted")
    right.plot(lams, np.array(curves)[:, 1], color=ORANGE, ls="--", label="error on the other 215")
    now = dots(right, [], [], ms=6)
    legend(figure)

    def update(lam: float) -> str:
        W = [weights(reports[i], food[i], lam, expected=fitted(i, lam)) for i in samples]
        for fit, w in zip(fits, W, strict=True):
            fit.set_data(w[:1], w[1:])
        own, other = errors(W)
        now.set_data([lam, lam], [own, other])
        first = np.array(W)[:, 0]
        return (
            f"w₁ runs from {first.min():.2f} to {first.max():.2f} among the six surveyors. "
            f"RMS error: {own:.0f} francs on the households fitted, {other:.0f} on the others."
        )

    alt = (
        "Left: the two weights fitted to six samples, scattered along a line at small λ, gathered at one "
        "point at middling λ, and at the origin at large λ. Right: the errors stay level until λ nears 0.1, "
        "and then climb."
    )
    return Live(figure, [*fits, now], update, alt=alt, yours=weights, lam=log_slider("λ", 1e-7, 100, 1e-7))


def line_through_wave() -> Still:
    x, y = datasets.wave(60)
    fitted = Ridge(1e-6).fit(x - x.mean(), y - y.mean()).predict(x - x.mean()) + y.mean()
    figure, (left, right) = panels(
        {"xlabel": "x", "ylabel": "y"}, {"xlabel": "x", "ylabel": "residual y − f(x)"}
    )
    dots(left, x, y, label="data")
    left.plot(np.sort(x), fitted[np.argsort(x)], label="the best line")
    right.axhline(0, color=BLUE)
    dots(right, x, y - fitted)
    legend(figure)
    return Still(figure, "A line through points that follow a wave. Its residuals follow the same wave.")
