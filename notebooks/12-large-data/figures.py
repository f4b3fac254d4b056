"""Figures of lesson 12: kernels on large data."""

from time import perf_counter
from typing import Any

import ipywidgets as ui
import numpy as np

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import row_products
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import RBF, FourierFeatures, Nystrom
from kernelcourse.models import KernelRidge, Ridge
from kernelcourse.widgets.figures import BLUE, GREY, INK, ORANGE, RED, Still, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, choice, log_slider, slider
from kernelcourse.widgets.maps import Shading

SIDE = 70
GROUND = {"xlabel": "east (km)", "ylabel": "north (km)", "xlim": (-1, 1), "ylim": (-1, 1)}
GROUND |= {"xticks": [-1, 0, 1], "yticks": [-1, 0, 1], "aspect": "equal"}  # type: ignore[dict-item]


def _chart(predict: Function) -> tuple[Array, float]:
    """A function over the sea bed, north at the top, and its RMS distance from the true height."""
    line = np.linspace(-1, 1, 2 * SIDE + 1)[1::2]
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(line, -line)])
    values = predict(grid)
    return values.reshape(SIDE, SIDE), np.sqrt(np.mean((values - datasets.sea_bed(grid)) ** 2))


def charts(models: dict[str, Any] | None = None) -> Still:
    """The true sea bed, and beside it the chart that each fitted model draws."""
    drawn = {"the true sea bed\nblue +1.2 m, red −1.2 m": _chart(datasets.sea_bed)[0]}
    for name, model in (models or {}).items():
        values, error = _chart(model.predict)
        drawn[f"{name}\nRMS error {error:.2f} m"] = values
    figure, row = panels(*(GROUND | {"title": title} for title in drawn), height=280)
    for axes, values in zip(row, drawn.values(), strict=True):
        Shading(axes, (-1.2, 1.2), smooth=True).values = values
    return Still(figure, "Maps of winding ridges and troughs: " + "; ".join(drawn).replace("\n", ", ") + ".")


def landmarks(nystrom_features: Function | None = None) -> Live:
    """Ridge regression on the Nyström features of the first m of 80 points, beside the exact fit."""
    n, lam = 80, 1e-3
    x, y = datasets.wave(n)
    grid = np.linspace(-1, 1, 120)
    both = np.concatenate([x, grid])
    gram = Yours(
        nystrom_features, "The blue curves come from your {}, and the exact fit from the course's code."
    )

    along = {"xlabel": "x", "xlim": (-1, 1), "xticks": [-1, -0.5, 0, 0.5, 1]}
    figure, (left, right) = panels(
        along | {"ylabel": "y", "ylim": (-1.9, 1.9)},
        along | {"ylabel": "gap g(x)", "ylim": (-0.08, 1.05)},
    )
    dots(left, x, y, color=GREY, label="data")
    (exact,) = left.plot([], [], color=INK, ls="--", lw=1, label="exact fit", zorder=3)
    (fit,) = left.plot([], [], color=BLUE, lw=2, label="Nyström fit")
    (gap,) = right.plot([], [], color=BLUE)
    marks = [dots(axes, [], [], color=RED, marker="^", ms=6) for axes in (left, right)]
    marks[0].set_label("landmark")
    legend(figure)

    def update(m: int, lengthscale: float) -> str:
        kernel = RBF(lengthscale)
        F = Nystrom(kernel, x[:m])(both)
        K = gram(kernel(both, x[:m]), kernel(x[:m]), expected=F @ F.T, invariant=row_products)
        curve = K[n:, :n] @ np.linalg.lstsq(K[:n, :n] + n * lam * np.eye(n), y)[0]
        target = KernelRidge(kernel, lam).fit(x, y).predict(grid)
        fit.set_data(grid, curve)
        exact.set_data(grid, target)
        gap.set_data(grid, 1 - K.diagonal()[n:])
        for mark, level in zip(marks, (-1.8, -0.04), strict=True):
            mark.set_data(x[:m], np.full(m, level))
        worst = abs(curve - target).max()
        return f"With {m} of the {n} points as landmarks, the fits differ by at most {worst:.3f}."

    alt = (
        "Left: the Nyström fit follows the exact fit near the landmarks and falls to zero far from them. "
        "Right: the gap is 0 at each landmark and rises towards 1 between them."
    )
    controls = {"m": slider("landmarks m", 1, 40, 3), "lengthscale": log_slider("ℓ", 0.025, 1, 0.25)}
    return Live(figure, [fit, exact, gap, *marks], update, alt=alt, yours=gram, **controls)


def waves(fourier_features: Function | None = None) -> Live:
    """The RBF kernel as D random waves estimate it."""
    features = Yours(fourier_features)
    x = np.linspace(-8, 8, 129)[:, None]
    truth = RBF(1)(x, [0]).ravel()
    figure, (axes,) = panels({"xlabel": "x/ℓ", "ylabel": "k(x, 0)", "xlim": (-8, 8), "ylim": (-2, 2)})
    axes.plot(x, truth, color=INK, ls="--", lw=1, label="RBF kernel")
    (estimate,) = axes.plot([], [], color=BLUE, lw=2, label="inner product of the random features")
    legend(figure)

    def update(D: int, draw: int) -> str:
        ours = FourierFeatures(RBF(1), D, seed=draw)
        F = features(x, *ours.draw(1), expected=ours(x))
        values = F @ F[len(x) // 2]
        estimate.set_data(x, values)
        return (
            f"RMS error {np.sqrt(np.mean((values - truth) ** 2)):.3f}. For comparison, 1/√D is {D**-0.5:.3f}."
        )

    alt = "A sum of random cosines wobbles about the Gaussian bump, and wobbles less the more there are."
    counts = ui.SelectionSlider(options=[1, 3, 10, 30, 100, 300, 1000], value=3, description="waves D")
    return Live(figure, [estimate], update, alt=alt, yours=features, D=counts, draw=slider("draw", 1, 20, 1))


def trade_off() -> Live:
    """Error and fitting time against the number of features, on 4,000 soundings."""
    (X, y), kernel, lam = datasets.soundings(4000), RBF(0.2), 2e-4
    counts = [10, 20, 40, 80, 160, 320, 640]
    methods: dict[str, Function] = {
        "Nyström": lambda D: Ridge(lam, Nystrom(kernel, X[:D])),
        "Fourier": lambda D: Ridge(lam, FourierFeatures(kernel, D)),
    }

    def trial(make: Function, D: int) -> tuple[Array, float, float]:
        start = perf_counter()
        model = make(D).fit(X, y)
        seconds = perf_counter() - start
        return *_chart(model.predict), seconds

    _, *exact = trial(lambda _: KernelRidge(kernel, lam), 0)
    trials = {name: {D: trial(make, D) for D in counts} for name, make in methods.items()}
    across = {"xlabel": "features D", "xscale": "log"}
    figure, (ground, *curves) = panels(
        GROUND,
        across | {"ylabel": "RMS error (m)", "ylim": (0, 0.6)},
        across | {"ylabel": "time to fit (s)", "yscale": "log"},
        height=260,
    )
    for i, axes in enumerate(curves):
        for (name, results), colour, marker in zip(trials.items(), (BLUE, ORANGE), "os", strict=True):
            values = np.array([results[D][i + 1] for D in counts])
            axes.plot(counts, values, color=colour, marker=marker, ms=3, label="" if i else name)
        axes.axhline(exact[i], color=INK, ls="--", lw=1, label="" if i else "exact")
    shading = Shading(ground, (-1.2, 1.2), smooth=True)
    rings = [dots(axes, [], [], ms=9, mfc="none", mew=1.2) for axes in curves]
    legend(figure)

    def update(method: str, D: int) -> str:
        shading.values, error, seconds = trials[method][D]
        for ring, value in zip(rings, (error, seconds), strict=True):
            ring.set_data([D], [value])
        return (
            f"{method}, D = {D}: RMS error {error:.3f} m, fitted in {1000 * seconds:.1f} ms. "
            f"Exact: {exact[0]:.3f} m, in {1000 * exact[1]:.0f} ms."
        )

    alt = (
        "The chart sharpens as features are added. Nyström's error falls to that of the exact fit and stays "
        "there. The waves' error falls more slowly, and unevenly. The time to fit goes on rising."
    )
    count = ui.SelectionSlider(options=counts, description="features D")
    return Live(figure, [shading, *rings], update, alt=alt, method=choice("method", list(methods)), D=count)
