"""Figures of lesson 3: the representer theorem."""

from functools import partial
from timeit import repeat

import numpy as np
from markupsafe import Markup
from numpy.linalg import inv, solve
from scipy.linalg import null_space

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import Linear, Monomials
from kernelcourse.models import KernelRidge
from kernelcourse.proofs import representer_svd
from kernelcourse.widgets.figures import BLUE, GREEN, GREY, INK, ORANGE, RED, Still, dots, legend, panels
from kernelcourse.widgets.live import Live, Yours, choice, log_slider, slider
from kernelcourse.widgets.maps import Shading

SHAPES = {"tall: 5 × 3": (5, 3, 3), "wide: 3 × 5": (3, 5, 3), "rank-deficient: 5 × 4, rank 2": (5, 4, 2)}
A, B, C = "ΦᵀΦ+nλI", "Σ²+nλI", "ΦΦᵀ+nλI"
EQUATIONS = {  # what is drawn for each step of the SVD proof, by its title
    "Start from the ridge solution": f"w = ({A})⁻¹ V Σ Uᵀ y",
    "Multiply Φ by its transpose": "Φᵀ Φ = V Σ² Vᵀ",
    "Move V through the matrix": f"{A} V = V {B}",
    "Move V through the inverse": f"({A})⁻¹ V = V ({B})⁻¹",
    "Move Σ through the inverse": f"({B})⁻¹ Σ = Σ ({B})⁻¹ = M",
    "Write w with the middle matrix": "w = V M Uᵀ y",
    "Move Uᵀ through the matrix": f"Uᵀ {C} = {B} Uᵀ",
    "Move Uᵀ through the inverse": f"({B})⁻¹ Uᵀ = Uᵀ ({C})⁻¹",
    "Recognise Φᵀ": f"w = V Σ Uᵀ ({C})⁻¹ y = Φᵀ c",
}
LOSSES = {"squared": np.square, "absolute": np.abs, "capped at 0.5": lambda r: np.minimum(abs(r), 0.5)}


def weight_cloud() -> Live:
    """The ridge weights for two points with features (1, x, x²), for 150 random pairs of targets."""
    Phi = Monomials(2)([-1, 1])
    targets = np.random.default_rng(0).normal(size=(2, 150))
    figure, (axes,) = panels({"xlim": (-3.4, 3.4), "ylim": (-1.5, 1.6), "aspect": "equal"})
    axes.set_axis_off()
    frame = [axes.plot([], [], color=GREY, lw=0.7)[0] for _ in range(3)]
    names = [axes.text(0, 0, f" w{index}", fontsize=9) for index in "₁₂₃"]
    cloud = dots(axes, [], [], color=BLUE, alpha=0.6, label="the best w for one pair of targets")
    (rows,) = axes.plot([], [], color=RED, marker="D", ms=5, markevery=[0, 2], label="φ(−1) and φ(1)")
    legend(figure)

    def update(turn: int, lam: float) -> str:
        angle = np.radians(turn)
        sin, cos = np.sin(angle), np.cos(angle)
        tilt = 0.3 * cos  # parts the w₁ and w₂ axes, and is gone at 90°
        view = np.array([[sin, cos, 0], [cos * np.sin(tilt), -sin * np.sin(tilt), np.cos(tilt)]])
        for line, name, (right, up) in zip(frame, names, 1.45 * view.T, strict=True):
            line.set_data([0, right], [0, up])
            name.set_position((right, up))
        cloud.set_data(view @ solve(Phi.T @ Phi + 2 * lam * np.eye(3), Phi.T @ targets))
        rows.set_data(view @ np.column_stack([Phi[0], np.zeros(3), Phi[1]]))
        return f"The space of weights, turned by {turn}° about the w₃ axis."

    alt = (
        "A cloud of fitted weights in three dimensions. Turned by 90 degrees it is seen edge on: it is "
        "flat, and lies in the plane of the two points' feature vectors."
    )
    controls = {"turn": slider("turn (degrees)", 0, 120, 20, 2), "lam": log_slider("λ", 1e-3, 10, 0.01)}
    return Live(figure, [*frame, *names, cloud, rows], update, alt=alt, **controls)


def _matrices(n: int, D: int, rank: int, lam: float = 0.3) -> dict[str, Array]:
    """Every matrix of the SVD proof, by name, for one random Φ."""
    rng = np.random.default_rng(1)
    left, right = (np.linalg.qr(rng.normal(size=(size, rank)))[0] for size in (n, D))
    Phi, y = left * np.linspace(3, 1, rank) @ right.T, rng.normal(size=(n, 1))
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    named = {"Φ": Phi, "U": U, "V": Vt.T}
    for name, F in list(named.items()):
        named |= {f"{name}ᵀ": F.T, f"{name}ᵀ{name}": F.T @ F, f"{name}{name}ᵀ": F @ F.T}
    named |= {"Σ": np.diag(s), "Σ²": np.diag(s**2), "y": y}
    for name in (A, B, C):
        square = named[name.removesuffix("+nλI")]
        named[name] = square + n * lam * np.eye(len(square))
        named[f"({name})⁻¹"] = inv(named[name])
    value = partial(representer_svd().evaluate, U=U, s=s, V=Vt.T, y=y[:, 0], lam=lam)
    return named | {"M": value("middle"), "w": value("w")[:, None], "c": value("c")[:, None]}


class _Board:
    """Rows of matrices side by side, with a square for each entry. Each is shaded up to its own largest."""

    WIDTH, ROW = 80, 15  # in units of half a square

    def __init__(self, rows: int) -> None:
        self.size = rows * self.ROW, self.WIDTH
        limits = {"xlim": (0, self.WIDTH), "ylim": (self.size[0], 0)}
        self.figure, (axes,) = panels(limits, height=9 * self.size[0])
        axes.set_axis_off()
        axes.set_position((0, 0, 1, 1))
        self.shading = Shading(axes)
        (self.outlines,) = axes.plot([], [], color=INK, lw=0.7)
        self.labels = [axes.text(0, 0, "", ha="center", va="center", fontsize=9) for _ in range(10)]
        self.artists = [self.shading, self.outlines, *self.labels]

    def show(self, named: dict[str, Array], *rows: str) -> None:
        """Each row is a list of names, and of signs such as =, with spaces between."""
        self.shading.values, places = np.zeros(self.size), []
        corners: list[tuple[float, float]] = []
        for number, row in enumerate(rows):
            blocks = [np.kron(named.get(word, np.zeros((0, 1))), np.ones((2, 2))) for word in row.split()]
            left = (self.WIDTH - sum(block.shape[1] + 2 for block in blocks)) // 2 + 1
            middle = number * self.ROW + 6
            for word, block in zip(row.split(), blocks, strict=True):
                top, bottom, right = middle - len(block) // 2, middle + len(block) // 2, left + block.shape[1]
                if block.size:
                    self.shading.values[top:bottom, left:right] = block / abs(block).max()
                    corners += [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
                    corners.append((np.nan, np.nan))
                places.append(((left + right) / 2, bottom + 1.5 * bool(block.size), word))
                left = right + 2
        self.outlines.set_data(np.transpose(corners))
        for label, (x, y, word) in zip(self.labels, places + [(0, 0, "")] * len(self.labels), strict=False):
            label.set(x=x, y=y, text=word)


def thin_svd() -> Live:
    """The thin SVD of a matrix of each shape, and the four products of U and V with their transposes."""
    board = _Board(rows=2)

    def update(shape: tuple[int, int, int]) -> str:
        named = _matrices(*shape)
        board.show(named, "Φ = U Σ Vᵀ", "UᵀU VᵀV UUᵀ VVᵀ")
        products = ("UᵀU", "VᵀV", "UUᵀ", "VVᵀ")
        identities = [name for name in products if np.allclose(named[name], np.eye(len(named[name])))]
        values = ", ".join(f"{s:.2f}" for s in np.diag(named["Σ"]))
        return f"Singular values: {values}. Equal to the identity: {', '.join(identities)}."

    alt = (
        "Φ, U, Σ and Vᵀ as coloured grids. UᵀU and VᵀV are always the identity. UUᵀ is not when Φ is "
        "tall, and VVᵀ is not when Φ is wide."
    )
    return Live(board.figure, board.artists, update, alt=alt, shape=choice("Φ is", SHAPES))


def svd_proof() -> Live:
    """The SVD proof as far as w = Φᵀc, a step at a time, with the matrices of that step's equation."""
    board, examples = _Board(rows=1), {shape: _matrices(*shape) for shape in SHAPES.values()}
    steps = representer_svd().steps[: len(EQUATIONS)]
    equations, captions = [EQUATIONS[step.title] for step in steps], [Markup(step.html()) for step in steps]

    def update(step: int, shape: tuple[int, int, int]) -> str:
        board.show(examples[shape], equations[step - 1])
        return captions[step - 1]

    alt = (
        "The equation of the current step, with each matrix as a coloured grid. The matrix to invert "
        "is D × D at first, then diagonal and r × r, and at last n × n."
    )
    controls = {"step": slider("step", 1, len(EQUATIONS), 1), "shape": choice("Φ is", SHAPES)}
    return Live(board.figure, board.artists, update, alt=alt, **controls)


def race(n: int = 200) -> Still:
    """Time both routes to w on this computer, for n points and a growing number of features."""

    def primal(Phi: Array, y: Array) -> Array:
        return solve(Phi.T @ Phi + n * np.eye(Phi.shape[1]), Phi.T @ y)

    def dual(Phi: Array, y: Array) -> Array:
        return Phi.T @ solve(Phi @ Phi.T + n * np.eye(n), y)

    rng, sizes = np.random.default_rng(0), [10, 20, 50, 100, 200, 400, 800, 1600]
    problems = [(rng.normal(size=(n, D)), rng.normal(size=n)) for D in sizes]
    figure, (axes,) = panels(
        {"xlabel": "number of features D", "ylabel": "time to find w (ms)", "xscale": "log", "yscale": "log"}
    )
    for route, style, label in [(primal, "o-", "primal: D × D"), (dual, "s--", "dual: n × n")]:
        times = [1000 * min(repeat(partial(route, *problem), number=1, repeat=3)) for problem in problems]
        axes.plot(sizes, times, style, ms=4, label=label)
    axes.axvline(n, color=GREY, lw=0.7, label=f"D = n = {n}")
    legend(figure)
    alt = "Time against D. The primal climbs steeply and the dual slowly, and they cross near D = n."
    return Still(figure, alt)


def outside_the_span(dual_coefficients: Function | None = None) -> Live:
    """A cubic fitted to three points, plus any amount of the one direction that they cannot see."""
    x, y, lam = np.array([-1, 0.2, 1]), np.array([0.2, 1.4, -0.6]), 0.1
    grid, amounts = np.linspace(-1.3, 1.3, 100), np.linspace(-3, 3, 61)
    Phi, Phi_grid = Monomials(3)(x), Monomials(3)(grid)
    unseen = null_space(Phi)[:, 0]
    unseen *= np.sign(unseen[-1])
    coefficients = Yours(dual_coefficients)

    figure, (left, middle, right) = panels(
        {"xlabel": "along the span", "ylabel": "t, across the span", "xlim": (-1, 2.5), "ylim": (-3.2, 3.2)},
        {"xlabel": "x", "ylabel": "f(x)", "xlim": (-1.3, 1.3), "ylim": (-2.5, 2.5)},
        {"xlabel": "t", "ylabel": "value", "xlim": (-3, 3), "ylim": (0, 1.6)},
    )
    left.set_aspect("equal")
    left.axhline(0, color=GREY, lw=0.7)
    (legs,) = left.plot([], [], color=GREY, lw=2.5)
    (arrow,) = left.plot([], [], color=GREEN, marker="o", ms=5, markevery=[1], label="w, and its curve")
    (start,) = middle.plot([], [], color=GREY, lw=1, label="the curve at t = 0")
    points = dots(middle, x, y, ms=5, zorder=3, label="data")
    (curve,) = middle.plot([], [], color=GREEN)
    (losses,) = right.plot([], [], color=BLUE, label="average loss")
    (totals,) = right.plot([], [], color=ORANGE, ls="--", label="objective J")
    now = dots(right, [], [], ms=6)
    legend(figure)

    def update(t: float, loss: Function) -> str:
        w_span = Phi.T @ coefficients(Phi, y, lam, expected=KernelRidge(Linear(), lam).fit(Phi, y).coef_)
        W = w_span + np.outer(np.append(amounts, t), unseen)  # the last row is the chosen w
        average, squares = loss(y - W @ Phi.T).mean(axis=1), np.sum(W**2, axis=1)
        length = float(np.linalg.norm(w_span))
        J = average + lam * squares
        legs.set_data([0, length, length], [0, 0, t])
        arrow.set_data([0, length], [0, t])
        start.set_data(grid, Phi_grid @ w_span)
        curve.set_data(grid, Phi_grid @ W[-1])
        losses.set_data(amounts, average[:-1])
        totals.set_data(amounts, J[:-1])
        now.set_data([t, t], [average[-1], J[-1]])
        return (
            f"Lengths: {length:.2f} in the span, {abs(t):.2f} outside, ‖w‖ = {squares[-1] ** 0.5:.2f}. "
            f"Average loss {average[-1]:.3f}, penalty {lam * squares[-1]:.3f}."
        )

    alt = (
        "Left: w as the hypotenuse of a right-angled triangle. Middle: the curve bends with t, but keeps "
        "its values at the three data points. Right: the loss is level in t, and J is least at t = 0."
    )
    controls = {"t": slider("t", -3, 3, 0, 0.1), "loss": choice("loss", LOSSES)}
    moving = [legs, arrow, start, curve, points, losses, totals, now]
    return Live(figure, moving, update, alt=alt, yours=coefficients, **controls)
