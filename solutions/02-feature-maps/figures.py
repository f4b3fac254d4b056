"""Figures of lesson 2: feature maps."""

from math import comb

import numpy as np

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import Monomials
from kernelcourse.models import Ridge
from kernelcourse.widgets.figures import BLUE, GREEN, GREY, INK, ORANGE, Still, classes, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, log_slider, slider


def parabola() -> Still:
    """One set of points and one fit, drawn against x and against x²."""
    rng = np.random.default_rng(0)
    x, grid = rng.uniform(-2, 2, 40), np.linspace(-2, 2, 101)
    y = 1 + 2 * x**2 + 0.5 * rng.standard_normal(40)
    fit = Ridge(1e-6, lambda x: np.column_stack([np.ones_like(x), x**2])).fit(x, y).predict(grid)
    figure, (left, right) = panels({"xlabel": "x", "ylabel": "y"}, {"xlabel": "x²", "ylabel": "y"})
    dots(left, x, y, label="data")
    left.plot(grid, fit, label="the fit a + bx²")
    dots(right, x**2, y)
    right.plot(grid**2, fit)
    legend(figure)
    return Still(
        figure, "Left: against x, the points follow a parabola. Right: against x², they follow a line."
    )


def polynomial_fit(monomial_features: Function | None = None) -> Live:
    """A polynomial through 15 points of the wave, and the errors of each degree up to its own."""
    x, y = datasets.wave(15, seed=9)
    x_held, y_held = datasets.wave(200, seed=1)
    grid, highest = np.linspace(-1, 1, 200), 14
    everywhere, ends = np.r_[x, x_held, grid], [len(x), len(x) + len(x_held)]
    powers, features = Monomials(highest)(everywhere), Yours(monomial_features)

    figure, (left, right) = panels(
        {"xlabel": "x", "ylabel": "y", "xlim": (-1, 1), "ylim": (-2.5, 2.5), "xticks": (-1, 0, 1)},
        {
            "xlabel": "degree",
            "ylabel": "RMS error",
            "yscale": "log",
            "xlim": (-0.5, 14.5),
            "ylim": (0.01, 100),
        },
    )
    dots(left, x_held, y_held, color=ORANGE, ms=2.5, alpha=0.6, label="held out")
    points = dots(left, x, y, ms=4.5, zorder=3, label="training points")
    (curve,) = left.plot([], [], color=GREEN, label="fit")
    (training,) = right.plot([], [], color=BLUE, label="training error")
    (held,) = right.plot([], [], color=ORANGE, ls="--", label="held-out error")
    right.axhline(0.2, color=GREY, lw=0.7)
    right.text(0, 0.14, "noise", color=INK, fontsize=8)
    now = dots(right, [], [], ms=6)
    legend(figure)

    def fit(degree: int, lam: float) -> tuple[Array, Array, Array]:
        """The weights, the curve on the grid, and the two errors."""
        Phi = features(everywhere, degree, expected=powers[:, : degree + 1])
        w = Ridge(lam).fit(Phi[: len(x)], y).coef_
        f, f_held, f_grid = np.split(Phi @ w, ends)
        return w, f_grid, np.sqrt([np.mean((y - f) ** 2), np.mean((y_held - f_held) ** 2)])

    def update(degree: int, lam: float) -> str:
        degrees = range(degree + 1)
        weights, curves, errors = zip(*(fit(p, lam) for p in degrees), strict=True)
        w, table = weights[-1], np.array(errors)
        curve.set_data(grid, curves[-1])
        training.set_data(degrees, table[:, 0])
        held.set_data(degrees, table[:, 1])
        now.set_data([degree, degree], table[degree])
        return (
            f"RMS error: {table[degree, 0]:.2f} on the training points and {table[degree, 1]:.2f} on those "
            f"held out. The largest weight has size {abs(w).max():,.2f}."
        )

    alt = (
        "Left: a polynomial fitted to 15 points of a wave. At high degree and small λ it swings far from the "
        "wave. Right: as the degree rises the training error falls, while the held-out error falls and then "
        "climbs. A larger λ removes the climb."
    )
    controls = {"degree": slider("degree", 0, highest, 1), "lam": log_slider("λ", 1e-12, 10, 1e-12)}
    return Live(figure, [curve, points, training, held, now], update, alt=alt, yours=features, **controls)


def lifted_rings() -> Live:
    """Two rings, raised to a height of lift·(x₁² + x₂²), and a level plane to cut between them."""
    X, y = datasets.rings()
    square = {"xlim": (-1.8, 1.8), "ylim": (-1.8, 1.8), "aspect": "equal"}
    figure, (left, right) = panels(
        {"xlabel": "x₁", "ylabel": "x₂", "title": "from above", **square},
        {"title": "from the side", "xlim": (-2.6, 2.6), "ylim": (-0.7, 2.9)},
        height=330,
    )
    right.set_axis_off()

    def seen(x1: Array, x2: Array, height: Array | float) -> Array:
        """Where points of space fall on the page, (2, n)."""
        return np.array([x1 + 0.35 * x2, height + 0.12 * x2])

    corner = np.array([-1.7, -1.7, 0])
    for name, edge in zip(["x₁", "x₂", "height"], np.diag([4.2, 3.9, 2.8]), strict=True):
        line = seen(*np.column_stack([corner, corner + edge]))
        right.plot(*line, color=GREY, lw=0.8)
        right.text(line[0, 1], line[1, 1], f" {name}", fontsize=8, va="center")
    classes(left, X, y, ("inner ring, +1", "outer ring, −1"))
    (cut,) = left.plot([], [], color=GREEN, label="where the plane cuts the bowl")
    legend(figure)
    rings = classes(right, X, y)
    (plane,) = right.fill([0], [0], color=GREEN, alpha=0.25)
    corners = 1.7 * np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])
    circle = np.exp(2j * np.pi * np.linspace(0, 1, 100))

    def update(lift: float, level: float) -> str:
        heights = lift * np.sum(X**2, axis=1)
        for ring, chosen in zip(rings, [y > 0, y < 0], strict=True):
            ring.set_data(*seen(X[:, 0], X[:, 1], heights)[:, chosen])
        plane.set_xy(seen(corners[0], corners[1], level).T)
        radius = np.sqrt(level / lift) if lift else np.nan
        cut.set_data(radius * circle.real, radius * circle.imag)
        wrong = np.sum((heights < level) != (y > 0))
        return f"Calling every point below the plane +1 gets {wrong} of the {len(y)} points wrong."

    alt = (
        "Left: one ring of points inside another. Right: the points lifted on to a bowl, where the outer "
        "ring rises higher and a level plane passes between the two. From above, its cut is a circle."
    )
    controls = {"lift": slider("lift", 0, 1, 0, 0.02), "level": slider("plane's height", 0.05, 2, 1.5, 0.05)}
    return Live(figure, [cut, plane, *rings], update, alt=alt, **controls)


def explosion() -> Still:
    """The number of monomials, and the memory that ΦᵀΦ takes at 8 bytes an entry."""
    degrees = range(1, 7)
    common = {"xlabel": "degree", "yscale": "log"}
    figure, (left, right) = panels(
        common | {"ylabel": "number of features D"}, common | {"ylabel": "memory for ΦᵀΦ (bytes)"}
    )
    for d, marker in zip((2, 10, 100, 784), "os^D", strict=True):
        D = np.array([comb(d + degree, d) for degree in degrees], dtype=float)
        left.plot(degrees, D, marker=marker, ms=4, label=f"d = {d}")
        right.plot(degrees, 8 * D**2, marker=marker, ms=4)
    right.axhline(16e9, color=GREY, ls="--", label="a laptop's 16 GB")
    legend(figure)
    alt = (
        "The number of features and the size of ΦᵀΦ climb steeply with the degree. The size passes 16 GB "
        "at degree 3 with 100 inputs, and at degree 2 with 784."
    )
    return Still(figure, alt)
