"""Figures of lesson 7: reproducing kernel Hilbert spaces."""

import numpy as np
from scipy.linalg import sqrtm

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import RBF, Nystrom
from kernelcourse.models import KernelRidge
from kernelcourse.widgets.figures import BLUE, GREY, INK, ORANGE, PALETTE, RED, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, log_slider, slider
from kernelcourse.widgets.maps import Shading


def _length(kernel: RBF, centres: Array, coef: Array) -> float:
    """‖f‖, as the length of its weights on one set of features for these points."""
    return float(np.linalg.norm(coef @ sqrtm(kernel(centres)).real))


def recovered_features() -> Live:
    """The RBF Gram matrix of 15 points on a line, and the two largest columns of its F."""
    x = np.linspace(-1, 1, 15)
    square = {"xlim": (-1.1, 1.1), "ylim": (-1.1, 1.1), "aspect": "equal"}
    figure, (left, right) = panels(
        {"title": "K, from 0 (white) to 1 (blue)", "xlabel": "point j", "ylabel": "point i", "box_aspect": 1},
        {"title": "the rows of F", "xlabel": "largest feature", "ylabel": "second feature", **square},
    )
    left.set(xlim=(0.5, 15.5), ylim=(15.5, 0.5), xticks=[1, 5, 10, 15], yticks=[1, 5, 10, 15])
    angle = np.linspace(0, 2 * np.pi, 200)
    right.plot(np.cos(angle), np.sin(angle), color=GREY, lw=0.7, ls=":", label="length 1")
    matrix, curve = Shading(left), dots(right, [], [], color=BLUE, ms=5, ls="-", label="the 15 points")
    legend(figure)

    def update(lengthscale: float) -> str:
        matrix.values = K = RBF(lengthscale)(x)
        F = Nystrom(RBF(lengthscale), x)(x)[:, [-1, -2]]  # with every point a landmark, FFᵀ = K
        F *= np.sign(F[-1])  # an eigenvector's sign is arbitrary
        curve.set_data(*F.T)
        return f"These two features alone give every entry of K to within {abs(K - F @ F.T).max():.2g}."

    alt = "Left: a Gram matrix with a band along its diagonal. Right: its 15 feature vectors lie on an arc."
    return Live(figure, [matrix, curve], update, alt=alt, lengthscale=log_slider("ℓ", 0.1, 10, 1))


def bumps(rkhs_norm: Function | None = None) -> Live:
    """A weighted sum of three RBF bumps, and its norm."""
    centres, grid = np.array([-0.5, 0, 0.5]), np.linspace(-3, 3, 301)
    figure, (axes,) = panels({"xlabel": "x", "ylabel": "f(x)", "xlim": (-3, 3), "ylim": (-6.3, 6.3)})
    parts = [axes.plot([], [], color=PALETTE[i], lw=1, label=f"bump {i + 1}")[0] for i in range(3)]
    (total,) = axes.plot([], [], color=INK, lw=2, label="their sum f")
    (bound,) = axes.plot([], [], color=RED, lw=0.8, ls="--", label="±‖f‖")
    legend(figure)
    norm = Yours(rkhs_norm, "‖f‖ and the dashed lines come from your {}.")

    def update(lengthscale: float, **weights: float) -> str:
        kernel, coef = RBF(lengthscale), np.array(list(weights.values()))
        terms = kernel(grid, centres) * coef
        for line, values in zip([*parts, total], [*terms.T, terms.sum(1)], strict=True):
            line.set_data(grid, values)
        size = norm(kernel(centres), coef, expected=_length(kernel, centres, coef))
        bound.set_data([-3, 3, np.nan, -3, 3], size * np.array([1, 1, 0, -1, -1]))
        return f"‖f‖ = {size:.2f}. The coefficients have length ‖c‖ = {np.linalg.norm(coef):.2f}."

    alt = (
        "Three weighted bumps and their sum, which stays between two dashed lines at plus and minus its norm."
    )
    controls = {f"c{i}": slider(label, -2, 2, 1, 0.1) for i, label in enumerate(["c₁", "c₂", "c₃"], 1)}
    controls["lengthscale"] = log_slider("ℓ", 0.1, 2, 1)
    return Live(figure, [*parts, total, bound], update, alt=alt, yours=norm, **controls)


def _ripple_norm(omega: Array | float, lengthscale: float) -> Array:
    """The norm of exp(−x²/2)·cos ωx under RBF(ℓ), for ℓ² < 2: the root of ∫ |f̂|²/k̂ over 2π."""
    a = 1 - lengthscale**2 / 2
    return np.sqrt(
        (np.exp(omega**2 * (1 / a - 1)) + np.exp(-(omega**2))) / (2 * lengthscale * np.sqrt(2 * a))
    )


def roughness() -> Live:
    """A ripple of height 1, and its norm against its frequency."""
    grid, omegas = np.linspace(-3, 3, 300), np.linspace(0, 10, 101)
    figure, (left, right) = panels(
        {"xlabel": "x", "ylabel": "f(x)", "xlim": (-3, 3), "ylim": (-1.1, 1.1)},
        {"xlabel": "frequency ω", "ylabel": "‖f‖", "xlim": (0, 10), "yscale": "log", "ylim": (0.5, 1e4)},
        height=260,
    )
    (ripple,) = left.plot([], [], color=INK, lw=1.5, label="f")
    (bump,) = left.plot([], [], color=ORANGE, lw=1, ls="--", label="one bump of the kernel")
    (cost,) = right.plot([], [], color=BLUE, label="the norm at each frequency")
    now = dots(right, [], [], ms=6)
    legend(figure)

    def update(omega: float, lengthscale: float) -> str:
        ripple.set_data(grid, np.exp(-(grid**2) / 2) * np.cos(omega * grid))
        bump.set_data(grid, RBF(lengthscale)(grid, [0])[:, 0])
        cost.set_data(omegas, _ripple_norm(omegas, lengthscale))
        size = _ripple_norm(omega, lengthscale)
        now.set_data([omega], [size])
        if size > 1e4:
            return f"f has height 1. Its norm, a number of {len(str(int(size)))} digits, is off the chart."
        return f"f has height 1 and norm {float(f'{size:.3g}'):,g}."

    alt = "Left: a ripple of height 1. Right: its norm is level at low frequencies, and then climbs steeply."
    controls = {"omega": slider("ω", 0, 10, 5, 0.1), "lengthscale": log_slider("ℓ", 0.1, 1, 0.5)}
    return Live(figure, [ripple, bump, cost, now], update, alt=alt, **controls)


def penalty(rkhs_norm: Function | None = None) -> Live:
    """Kernel ridge regression on a noisy wave, and the norm of the fit."""
    x, y = datasets.wave(20)
    kernel, grid = RBF(0.2), np.linspace(-1, 1, 300)
    figure, (axes,) = panels({"xlabel": "x", "ylabel": "y", "xlim": (-1, 1), "ylim": (-2.5, 2.5)}, height=260)
    axes.plot(grid, datasets.wave_curve(grid), color=GREY, ls=":", label="truth")
    dots(axes, x, y, label="data")
    (fit,) = axes.plot([], [], color=BLUE, label="fit")
    legend(figure)
    norm = Yours(rkhs_norm, "‖f‖ comes from your {}, and the fit from the course's code.")

    def update(lam: float) -> str:
        model = KernelRidge(kernel, lam).fit(x, y)
        fit.set_data(grid, model.predict(grid))
        error = np.sqrt(np.mean((y - model.predict(x)) ** 2))
        size = norm(kernel(x), model.coef_, expected=_length(kernel, x, model.coef_))
        return f"‖f‖ = {size:.3g}. RMS error on the training points: {error:.2f}."

    alt = "A fit to 20 noisy points: wild at small λ, close to the truth at middling λ, and flat at large λ."
    return Live(figure, [fit], update, alt=alt, yours=norm, lam=log_slider("λ", 1e-9, 10, 1e-9))
