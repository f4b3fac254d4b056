"""Figures of lesson 8: kernel families."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises import find
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import RBF, Linear, Matern, Periodic, Polynomial, RationalQuadratic, Sigmoid
from kernelcourse.models.ridge import ridge_coefficients
from kernelcourse.widgets.figures import BLUE, GREY, Still, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, choice, log_slider, slider

FORECAST_YEARS = range(1980, 1997)
GRID = np.linspace(-2, 2, 161)[:, None]
ANCHOR = 100  # the place in GRID of z = 0.5
CUTOFF = 1992


def _random_functions(K: Array) -> Array:
    """Fw, for FFᵀ = K and three fixed normal w. A Cholesky factor F moves smoothly with the sliders."""
    F = np.linalg.cholesky(K / K.diagonal().mean() + 1e-6 * np.eye(len(K)))
    return F @ np.random.default_rng(4).standard_normal((len(K), 3))


def _three_views(
    gram: Callable[..., Array], rows: Array, y: Array, alt: str, yours: Yours | None = None, **controls: Any
) -> Live:
    """A kernel's shape, its random functions, and its fit to y at GRID[rows]. gram(...) is K on GRID."""
    common = {"xlabel": "x", "xlim": (-2, 2)}
    figure, (left, middle, right) = panels(
        common | {"title": "the kernel, at z = 0.5", "ylabel": "k(x, z) / k(z, z)", "ylim": (-0.05, 1.5)},
        common | {"title": "random functions", "ylabel": "f(x)", "ylim": (-4, 4)},
        common | {"title": "the fit", "ylabel": "y", "ylim": (-1.6 * y.max(), 1.6 * y.max())},
        height=250,
    )
    right.axhline(0, color=GREY, lw=0.5)
    dots(right, GRID[rows], y, ms=3)
    shape, *samples, fit = (axes.plot(GRID, GRID, lw=1.2)[0] for axes in (left, *[middle] * 3, right))

    def update(lam: float, **settings: Any) -> str:
        K = gram(**settings)
        shape.set_ydata(K[ANCHOR] / K[ANCHOR, ANCHOR])
        try:
            draws = _random_functions(K)
            f = K[:, rows] @ np.linalg.solve(K[np.ix_(rows, rows)] + len(y) * lam * np.eye(len(y)), y)
        except np.linalg.LinAlgError:
            for line in (*samples, fit):
                line.set_ydata(np.full(len(GRID), np.nan))
            return "This Gram matrix is not PSD, so it has no features to draw functions from."
        for line, values in zip((*samples, fit), (*draws.T, f), strict=True):
            line.set_ydata(values)
        return (
            f"The fit has an RMS training error of {_rms(f[rows] - y):.2f}. Within the data it peaks at "
            f"{f[rows.min() : rows.max() + 1].max():.2f}, and at x = 2 it is {f[-1]:z.2f}."
        )

    return Live(figure, [shape, *samples, fit], update, alt=alt, yours=yours, **controls)


def _rms(errors: Array) -> float:
    return np.sqrt(np.mean(errors**2))


def _wave() -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    rows = np.arange(40, 121, 4)
    x = GRID[rows, 0]
    return rows, x + datasets.wave_curve(x) + 0.1 * rng.standard_normal(len(rows))


def first_families() -> Live:
    def gram(family: str, ell: float, degree: int) -> Array:
        return {"linear": Linear(1), "polynomial": Polynomial(degree), "RBF": RBF(ell)}[family](GRID)

    alt = (
        "Three views of a kernel: its shape, random functions, and a fit to a wave. Past the data the linear "
        "fit runs straight on, the polynomial fit shoots off, and the RBF fit returns to zero."
    )
    return _three_views(
        gram,
        *_wave(),
        alt,
        family=choice("family", ["linear", "polynomial", "RBF"]),
        lam=log_slider("λ", 1e-5, 1, 1e-3),
        degree=slider("degree (polynomial)", 1, 9, 7),
        ell=log_slider("ℓ (RBF)", 0.01, 10, 0.25),
    )


def smoothness(matern32_gram: Function | None = None) -> Live:
    """The Matérn family on a step."""
    yours = Yours(matern32_gram)

    def gram(nu: float, ell: float) -> Array:
        K = (RBF(ell) if nu == np.inf else Matern(nu, ell))(GRID)
        return yours(GRID, GRID, ell, expected=K) if nu == 1.5 else K

    rows = np.arange(42, 120, 4)
    nus = {"1/2": 0.5, "1": 1, "3/2": 1.5, "5/2": 2.5, "5": 5, "20": 20, "∞ (RBF)": np.inf}
    alt = (
        "The Matérn kernel, its random functions and its fit to a step. At ν = 1/2 the kernel has a sharp "
        "peak, the functions are jagged and the fit follows the step. As ν grows all become smooth, and the "
        "fit ripples on both sides of the step."
    )
    return _three_views(
        gram,
        rows,
        np.sign(GRID[rows, 0]),
        alt,
        yours,
        nu=ui.SelectionSlider(options=nus, value=np.inf, description="ν"),
        ell=log_slider("ℓ", 0.01, 10, 0.4),
        lam=log_slider("λ", 1e-5, 1, 1e-4),
    )


def tails(rational_quadratic_gram: Function | None = None) -> Live:
    yours = Yours(rational_quadratic_gram)
    alt = (
        "The rational quadratic kernel, its random functions and its fit to a wave. At large α it is the "
        "RBF bump. At small α it has wide tails, and the fit stays away from zero past the data."
    )
    return _three_views(
        lambda alpha, ell: yours(GRID, GRID, alpha, ell, expected=RationalQuadratic(alpha, ell)(GRID)),
        *_wave(),
        alt,
        yours,
        alpha=log_slider("α", 0.1, 100, 100),
        ell=log_slider("ℓ", 0.03, 3, 0.15),
        lam=log_slider("λ", 1e-5, 1, 1e-3),
    )


def sigmoid_fits() -> Still:
    x, y = datasets.wave()
    figure, (axes,) = panels(
        {
            "xlabel": "λ",
            "ylabel": "RMS training error",
            "xscale": "log",
            "yscale": "log",
            "ylim": (0.05, 100),
        },
        height=250,
    )
    lams = np.logspace(-5, 1, 3000)
    for name, kernel in {"RBF, ℓ = 0.3": RBF(0.3), "sigmoid, a = 3, b = −1": Sigmoid(3, -1)}.items():
        s, U = np.linalg.eigh(kernel(x))
        shifts = len(y) * lams[:, None]
        axes.plot(lams, np.sqrt(np.mean((shifts / (s + shifts) * (y @ U)) ** 2, axis=1)), label=name)
    axes.axhline(_rms(y), color=GREY, ls="--", label="predicting 0")
    legend(figure)
    return Still(figure, "Training error against λ: a smooth rise for RBF, and tall spikes for the sigmoid.")


def combinations() -> Still:
    x = np.linspace(0, 6, 300)
    slow, cycle = RBF(2), Periodic(1)
    kernels = {"RBF(2)": slow, "Periodic(1)": cycle, "sum": slow + cycle, "product": slow * cycle}
    figure, row = panels(*({"title": name, "xlabel": "x", "ylim": (-3, 3)} for name in kernels), height=210)
    row[0].set_ylabel("f(x)")
    for axes, kernel in zip(row, kernels.values(), strict=True):
        axes.plot(x, _random_functions(kernel(x))[:, :2], lw=1)
    alt = (
        "Random functions of four kernels. RBF: slow curves. Periodic: a pattern repeated exactly. Their "
        "sum: a fixed pattern riding on a slow curve. Their product: a pattern that slowly changes shape."
    )
    return Still(figure, alt)


def _record() -> tuple[Figure, Axes, Array, Array, int]:
    """A plot of every fourth CO₂ reading, the readings, and how many of them come before the cutoff."""
    t, ppm = (column[::4] for column in datasets.co2())
    n = int(np.sum(t < CUTOFF))
    figure, (axes,) = panels({"xlabel": "year", "ylabel": "CO₂ (ppm)", "ylim": (305, 385)})
    dots(axes, t[:n], ppm[:n], ms=2, label=f"before {CUTOFF}: fitted")
    dots(axes, t[n:], ppm[n:], ms=2.5, color=GREY, label="later: held out")
    return figure, axes, t, ppm, n


def forecasts(curves: dict[str, Array] | None = None) -> Still:
    """The CO₂ record, with each of `curves`: a prediction for every reading."""
    figure, axes, t, _, _ = _record()
    for name, values in (curves or {}).items():
        axes.plot(t, values, lw=1.1, label=name)
    legend(figure)
    alt = "CO₂ from 1958 to 2001: a steepening rise from 315 to 370 ppm, with a yearly cycle on top."
    return Still(figure, alt + "".join(f" A line shows the fit of {name}." for name in curves or {}))


def one_family() -> Live:
    """One kernel at a time on the CO₂ record."""
    figure, axes, t, ppm, n = _record()
    (line,) = axes.plot(t, ppm, color=BLUE, lw=1.1, label="fit and forecast")
    legend(figure)
    mean = ppm[:n].mean()

    def update(family: Function, ell: float) -> str:
        K = family(ell)(t, t[:n])
        f = mean + K @ ridge_coefficients(K[:n].copy(), ppm[:n] - mean, 1e-6, trusted=True)
        line.set_ydata(f)
        past, future = map(_rms, np.split(f - ppm, [n]))
        return f"RMS error: {past:.1f} ppm in training, and {future:.1f} ppm in the forecast."

    families = {
        "RBF": RBF,
        "Matérn 1/2": lambda ell: Matern(0.5, ell),
        "Matérn 3/2": lambda ell: Matern(1.5, ell),
        "rational quadratic, α = 1": lambda ell: RationalQuadratic(1, ell),
        "periodic, p = 1 year": lambda ell: Periodic(1, ell),
    }
    alt = "A fit to the CO₂ record. It follows the yearly cycle or carries the rise forward, but not both."
    controls = {"family": choice("family", families), "ell": log_slider("ℓ", 0.1, 100, 0.3)}
    return Live(figure, [line], update, alt=alt, **controls)


def final_forecast(co2_forecast: Function | None = None) -> Live:
    """The student's model, fitted up to a chosen year."""
    t, ppm = (column[::4] for column in datasets.co2())
    yours = Yours(co2_forecast)
    recorded = dict(zip(FORECAST_YEARS, find("co2_forecast").drawn, strict=True))
    figure, (axes,) = panels(
        {"xlabel": "year", "ylabel": "CO₂ (ppm)", "xlim": (1978, 2002), "ylim": (325, 385)}
    )
    dots(axes, t, ppm, ms=2.5, color=GREY, label="readings")
    (line,) = axes.plot([], [], color=BLUE, lw=1.2, label="forecast")
    legend(figure)

    def update(year: int) -> str:
        past = t < year
        f = yours(t[past], ppm[past], t[~past], expected=recorded[year])
        line.set_data(t[~past], f)
        return f"RMS error from {year} to the end of 2001: {_rms(f - ppm[~past]):.1f} ppm."

    alt = "The later CO₂ readings, and a forecast. A good one follows both their rise and their yearly cycle."
    year = slider("fit before", FORECAST_YEARS[0], FORECAST_YEARS[-1], CUTOFF)
    return Live(figure, [line], update, alt=alt, yours=yours, year=year)
