"""Figures of lesson 9: model selection."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.lines import Line2D

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises import find
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import RBF
from kernelcourse.models import KernelRidge, Ridge, cv_errors, loo_errors, selection
from kernelcourse.widgets.figures import BLUE, GREY, INK, ORANGE, RED, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, log_slider, slider
from kernelcourse.widgets.maps import Shading

FIT = {"xlabel": "x", "ylabel": "y", "xlim": (-1, 1), "ylim": (-2, 2), "xticks": (-1, -0.5, 0, 0.5, 1)}
KEEPS = range(1, 41)
GRID = np.linspace(-1, 1, 600)
NOISE = 0.2


def _wave(axes: Axes) -> tuple[Array, Array, Line2D]:
    """Draw the lesson's data. Return them, with a line for the fit."""
    x, y = datasets.wave(30, NOISE)
    axes.plot(GRID, datasets.wave_curve(GRID), color=GREY, lw=1, ls=":", label="true curve")
    dots(axes, x, y)
    return x, y, axes.plot([], [], color=BLUE, label="fit")[0]


def _sticks(x: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Upright segments, as the data of one line."""
    return np.repeat(x, 3), np.column_stack([low, high, np.full(len(x), np.nan)]).ravel()


def _new_error(f: Array) -> float:
    """The expected squared error at a new point, for a fit whose values on GRID are f."""
    return np.mean((f - datasets.wave_curve(GRID)) ** 2) + NOISE**2


def two_errors() -> Live:
    figure, (left, right) = panels(
        FIT,
        {"xlabel": "ℓ", "ylabel": "mean squared error", "xscale": "log", "ylim": (0, 0.5)},
    )
    x, y, line = _wave(left)

    def fit(ell: float) -> tuple[Array, list[float]]:
        model = KernelRidge(RBF(ell), 1e-4).fit(x, y)
        f = model.predict(GRID)
        return f, [np.mean((y - model.predict(x)) ** 2), _new_error(f)]

    ells = np.geomspace(0.005, 5, 70)
    training, new = np.transpose([fit(ell)[1] for ell in ells])
    right.plot(ells, training, color=INK, lw=1, label="training error")
    right.plot(ells, new, color=ORANGE, ls="--", label="error on new points")
    right.axhline(NOISE**2, color=GREY, lw=1, ls="-.", label="noise")
    now = dots(right, [], [], ms=6, clip_on=False)
    legend(figure)

    def update(ell: float) -> str:
        f, errors = fit(ell)
        line.set_data(GRID, f)
        now.set_data([ell, ell], errors)
        return f"Mean squared error: {errors[0]:.2g} in training, {errors[1]:.2g} on new points."

    alt = (
        "Left: a fit to 30 points. Right: as ℓ shrinks, the training error falls towards zero, while the "
        "error on new points is least near ℓ = 0.4 and then climbs."
    )
    return Live(figure, [line, now], update, alt=alt, ell=log_slider("ℓ", 0.005, 5, 2))


def folds(kfold_error: Function | None = None) -> Live:
    yours = Yours(
        kfold_error, "The error over all five folds comes from your {}, and the rest from the course's code."
    )
    figure, (axes,) = panels(FIT)
    x, y, line = _wave(axes)
    held = dots(axes, [], [], color=RED, marker="s", ms=6, label="held out")
    (misses,) = axes.plot([], [], color=RED, lw=1)
    legend(figure)
    numbers = np.arange(len(x)) % 5

    def update(fold: int, ell: float) -> str:
        test = numbers == fold
        model = KernelRidge(RBF(ell), 1e-4).fit(x[~test], y[~test])
        guesses = model.predict(x[test])
        line.set_data(GRID, model.predict(GRID))
        held.set_data(x[test], y[test])
        misses.set_data(*_sticks(x[test], y[test], guesses))
        expected = cv_errors([RBF(ell)], [1e-4], x, y, numbers)[0, 0]
        return (
            f"Mean squared error on this fold: {np.mean((y[test] - guesses) ** 2):.3f}. "
            f"Over all five folds: {yours(RBF(ell)(x), y, 1e-4, numbers, expected=expected):.3f}."
        )

    alt = "A curve fitted to 24 of 30 points. Upright lines show how far it misses the six held out."
    controls = {"fold": slider("fold", 0, 4, 0), "ell": log_slider("ℓ", 0.005, 5, 0.5)}
    return Live(figure, [line, held, misses], update, alt=alt, yours=yours, **controls)


def error_map(loo_residuals: Function | None = None) -> Live:
    """The leave-one-out error over (λ, ℓ), beside the fit at one place on the map."""
    yours = Yours(
        loo_residuals, "The residuals and their error come from your {}, and the rest from the course's code."
    )
    logs = {"xscale": "log", "yscale": "log", "xlim": (1e-7, 1), "ylim": (0.01, 10)}
    figure, (left, right) = panels({"xlabel": "λ", "ylabel": "ℓ"} | logs, FIT)
    x, y, line = _wave(right)
    (misses,) = right.plot([], [], color=RED, lw=1, label="leave-one-out residuals")

    lams, ells = np.logspace(-7, 0, 71), np.logspace(-2, 1, 61)
    errors = loo_errors([RBF(ell) for ell in ells], lams, x, y)
    colours, limits = LinearSegmentedColormap.from_list("errors", ["white", BLUE]), (0.03, 0.5)
    Shading(left, (np.log(limits[0]), np.log(limits[1])), colours, smooth=True).values = np.log(errors[::-1])
    bar = figure.colorbar(ScalarMappable(LogNorm(*limits), colours), ax=left, extend="max")
    bar.set_ticks([0.03, 0.1, 0.3], labels=["0.03", "0.1", "0.3"], fontsize=8)
    bar.minorticks_off()
    left.set_title("leave-one-out error", fontsize=9)
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    dots(left, lams[column], ells[row], marker="*", ms=10, label="least error")
    now = dots(left, [], [], color=ORANGE, ms=8, mec=INK, mew=1, clip_on=False)
    legend(figure)

    def update(lam: float, ell: float) -> str:
        f = KernelRidge(RBF(ell), lam).fit(x, y).predict(GRID)
        K = RBF(ell)(x)
        residuals = yours(K, y, lam, expected=selection.loo_residuals(K, y, lam))
        line.set_data(GRID, f)
        misses.set_data(*_sticks(x, y, y - residuals))
        now.set_data([lam], [ell])
        return f"Leave-one-out error: {np.mean(residuals**2):.3f}. Error on new points: {_new_error(f):.3f}."

    alt = (
        "Left: a map of the leave-one-out error, with a pale valley that runs from middling λ and ℓ towards "
        "small λ and long ℓ. Right: the fit at the chosen place, with each point's leave-one-out residual."
    )
    controls = {"lam": log_slider("λ", 1e-7, 1, 1e-5), "ell": log_slider("ℓ", 0.01, 10, 0.05)}
    return Live(figure, [line, misses, now], update, alt=alt, yours=yours, **controls)


def _noise() -> tuple[Array, Array, Array]:
    """50 rows of 1,000 columns, targets that have nothing to do with them, and each row's fold."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50, 1000)), rng.normal(size=50)
    return (X - X.mean(0)) / X.std(0), y - y.mean(), np.arange(50) % 5


def leak(pipeline_error: Function | None = None) -> Live:
    """Pure noise, cross-validated with its columns chosen before the split and after it."""
    yours = Yours(
        pipeline_error, "The orange ring comes from your {}, and the curves from the course's code."
    )
    X, y, numbers = _noise()
    best_first = np.argsort(-abs(y @ X))
    figure, (axes,) = panels(
        {"xlabel": "columns kept", "ylabel": "mean squared error", "xlim": (0, 41), "ylim": (0, 2.2)}
    )

    def leaky(keep: int) -> float:
        chosen, residuals = X[:, best_first[:keep]], np.empty(len(y))
        for test in numbers == np.arange(5)[:, None]:
            residuals[test] = y[test] - Ridge(0.1).fit(chosen[~test], y[~test]).predict(chosen[test])
        return float(np.mean(residuals**2))

    leaks = [leaky(keep) for keep in KEEPS]
    axes.axhline(y.var(), color=GREY, ls=":", label="variance of y")
    axes.plot(KEEPS, leaks, color=RED, ls="--", label="columns chosen before the split")
    honest = find("pipeline_error").drawn
    axes.plot(KEEPS, honest, color=BLUE, label="columns chosen inside each fold")
    now = dots(axes, [], [], ms=6)
    ring = dots(axes, [], [], ms=11, mfc="none", mec=ORANGE, mew=2)
    legend(figure)

    def update(keep: int) -> str:
        errors = leaks[keep - 1], honest[keep - 1]
        own = yours(X, y, 0.1, numbers, keep, expected=errors[1])
        now.set_data([keep, keep], errors)
        ring.set(data=([keep], [own]), visible=yours.is_in_use)
        caption = f"Cross-validated error: {errors[0]:.2f} with the leak, {errors[1]:.2f} without."
        return caption + f" Yours gives {own:.2f}." * yours.is_in_use

    alt = (
        "Cross-validated error on pure noise against the number of columns kept. With the leak it falls far "
        "below the variance of y. Without the leak it does not."
    )
    return Live(figure, [now, ring], update, alt=alt, yours=yours, keep=slider("columns kept", 1, 40, 1))
