"""Figures of lesson 10: losses."""

import numpy as np

from kernelcourse import datasets, models
from kernelcourse.exercises.exercise import Function
from kernelcourse.kernels import RBF, Linear
from kernelcourse.models.logistic import sigmoid
from kernelcourse.widgets.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    RED,
    Still,
    classes,
    dots,
    legend,
    panels,
)
from kernelcourse.widgets.live import Live, Yours, log_slider, slider
from kernelcourse.widgets.maps import Plane

BILLS = {"xlabel": "bill length (mm)", "ylabel": "bill depth (mm)", "xlim": (28, 64), "ylim": (11.5, 23.5)}
SPECIES = ("Chinstrap (+1)", "other species (−1)")


def bills() -> Still:
    measurements, species = datasets.penguins()
    figure, (axes,) = panels(BILLS)
    classes(axes, measurements[:, :2], species == "Chinstrap", SPECIES)
    dots(axes, 43, 18, marker="*", ms=13, mec="white", mew=0.6, label="our bird")
    legend(figure)
    alt = (
        "Bill depth against length. Chinstraps have long, deep bills. Our bird is at the edge of their cloud."
    )
    return Still(figure, alt)


def far_points(logistic: bool = False) -> Live:
    """A line fitted to labels by the squared or the logistic loss, as some easy points move away."""
    near = np.linspace(0.25, 2, 8)
    y = np.repeat([-1.0, 1.0, 1.0], 8)
    loss = models.logistic_loss if logistic else lambda margins: (1 - margins) ** 2
    fit = models.KernelLogistic if logistic else models.KernelRidge
    figure, (left, right) = panels(
        {"xlabel": "x", "ylabel": "label y, and f(x)", "xlim": (-3, 13), "ylim": (-2.5, 2.5)},
        {"xlabel": "margin y f(x)", "ylabel": "loss", "xlim": (-2, 6), "ylim": (-0.15, 4.5)},
    )
    left.axhline(0, color=GREY, lw=0.5)
    right.axvline(0, color=GREY, lw=0.5)
    grid, ends = np.linspace(-2, 6, 200), np.array([-3.0, 13.0])
    right.plot(grid, loss(grid), color=GREEN, label="logistic loss" if logistic else "squared loss")
    (line,) = left.plot([], [], color=INK, label="f")
    points = dots(left, [], [], color=BLUE, ms=5, label="classified rightly")
    errors = dots(left, [], [], color=RED, marker="X", ms=8, label="misclassified")
    costs = dots(right, [], [], ms=4)
    legend(figure)

    def update(place: float) -> str:
        x = np.concatenate([-near, near, place + near / 2])
        c = fit(Linear(1), 1e-3).fit(x, y).coef_
        slope, offset = c @ x, c.sum()
        margins = y * (slope * x + offset)
        line.set_data(ends, slope * ends + offset)
        points.set_data(x[margins > 0], y[margins > 0])
        errors.set_data(x[margins <= 0], y[margins <= 0])
        costs.set_data(margins, loss(margins))
        return (
            f"f changes sign at x = {-offset / slope:z.2f}. Misclassified: {np.sum(margins <= 0)} of 24. "
            f"Largest margin: {margins.max():.1f}."
        )

    alt = (
        "Left: points labelled −1 and +1 along a line, and the fitted f. Right: each point's margin and loss."
    )
    place = slider("move 8 points to", 1, 11, 1, 0.5)
    return Live(figure, [line, points, errors, costs], update, alt=alt, place=place)


def probability_map(logistic_gradient: Function | None = None) -> Live:
    """Kernel logistic regression on every third penguin, scored on the rest."""
    measurements, species = datasets.penguins()
    X, y = measurements[:, :2], np.where(species == "Chinstrap", 1.0, -1.0)
    train = np.arange(len(y)) % 3 == 0
    gradient = Yours(
        logistic_gradient, "The gradient comes from your {}, and the rest from the course's code."
    )

    figure, (axes,) = panels(BILLS, height=340)
    plane = Plane(axes, limits=(0, 1), solid=0.5, dashed=(0.1, 0.9))
    marks = classes(axes, X[train], y[train], SPECIES)
    marks.append(dots(axes, 43, 18, marker="*", ms=13, mec="white", mew=0.6, label="our bird"))
    legend(figure)
    fitted, held_out, grid, bird = (
        (points - X[train].mean(0)) / X[train].std(0)
        for points in (X[train], X[~train], plane.points, np.array([[43, 18]]))
    )

    def update(lam: float, lengthscale: float) -> str:
        kernel = RBF(lengthscale)
        model = models.KernelLogistic(kernel, lam).fit(fitted, y[train])
        plane.show(model.probability(grid))
        margins = y[~train] * model.decision_function(held_out)
        yours = gradient(model.coef_, kernel(fitted), y[train], lam, expected=np.zeros(len(fitted)))
        slope = f" Length of your gradient at this fit: {np.linalg.norm(yours):.0e}." * gradient.is_in_use
        return (
            f"Our bird is a Chinstrap with probability {sigmoid(model.decision_function(bird))[0]:.2f}. "
            f"On the {len(margins)} held-out birds: {np.sum(margins <= 0)} errors, average loss "
            f"{models.logistic_loss(margins).mean():.3f}.{slope}"
        )

    alt = "The probability of Chinstrap over bill length and depth: high on their cloud, low on the others."
    return Live(
        figure,
        [*plane.artists, *marks],
        update,
        alt=alt,
        yours=gradient,
        lam=log_slider("λ", 1e-6, 1, 1e-4),
        lengthscale=log_slider("ℓ", 0.1, 10, 1),
    )


def regression_losses() -> Still:
    residuals = np.linspace(-2, 2, 201)
    figure, (axes,) = panels({"xlabel": "residual r = y − f(x)", "ylabel": "loss"}, height=240)
    axes.plot(
        residuals, models.epsilon_insensitive_loss(residuals, 0.5), lw=2, label="ε-insensitive, ε = 0.5"
    )
    axes.plot(residuals, residuals**2, ls="--", label="squared")
    legend(figure)
    return Still(
        figure, "The squared loss is a parabola. The ε-insensitive loss has a flat floor and straight sides."
    )


def tube(epsilon_insensitive_loss: Function | None = None) -> Live:
    """Support vector regression and kernel ridge on a wave, with one target that can be spoiled."""
    x, clean = datasets.wave(50, noise=0.15)
    kernel, lam, spoiled = RBF(0.3), 0.005, np.argmin(abs(x + 0.3))
    grid = np.linspace(-1, 1, 150)
    loss = Yours(
        epsilon_insensitive_loss, "The average loss comes from your {}, and the rest from the course's code."
    )

    figure, (left, right) = panels(
        {"xlabel": "x", "ylabel": "y", "xlim": (-1.05, 1.05), "ylim": (-2, 4.5)},
        {"xlabel": "residual y − f(x)", "ylabel": "coefficient c", "xlim": (-1, 1), "ylim": (-2.4, 2.4)},
        height=320,
    )
    for axes in (left, right):
        axes.set_xticks([-1, -0.5, 0, 0.5, 1])
    left.plot(grid, datasets.wave_curve(grid), color=GREY, ls=":", label="true wave")
    (fit,) = left.plot([], [], color=BLUE, label="SVR, with its tube")
    (ridge,) = left.plot([], [], color=ORANGE, ls="--", label="kernel ridge")
    walls = [axes.plot([], [], color=BLUE, lw=0.6)[0] for axes in (left, left, right, right)]
    idle = [dots(left, [], [], color=GREY, label="c = 0"), dots(right, [], [], color=GREY)]
    support = [dots(left, [], [], ms=4.5, label="support vector"), dots(right, [], [], ms=4.5)]
    legend(figure)

    def update(epsilon: float, error: float) -> str:
        y = clean + error * (np.arange(len(x)) == spoiled)
        model = models.SVR(kernel, lam, epsilon).fit(x, y)
        curve, residuals, used = model.predict(grid), y - model.predict(x), model.coef_ != 0
        squared = models.KernelRidge(kernel, lam).fit(x, y).predict(grid)
        fit.set_data(grid, curve)
        ridge.set_data(grid, squared)
        for i, side in enumerate((-epsilon, epsilon)):
            walls[i].set_data(grid, curve + side)
            walls[2 + i].set_data([side, side], [-3, 3])
        for (point, coefficient), chosen in [(idle, ~used), (support, used)]:
            point.set_data(x[chosen], y[chosen])
            coefficient.set_data(residuals[chosen].clip(-0.97, 0.97), model.coef_[chosen])
        misses = np.sqrt(np.mean((np.array([curve, squared]) - datasets.wave_curve(grid)) ** 2, axis=1))
        losses = loss(residuals, epsilon, expected=models.epsilon_insensitive_loss(residuals, epsilon))
        return (
            f"{used.sum()} of 50 coefficients are not zero. Average loss: "
            f"{losses.mean():.3f}. RMS distance from the true wave: "
            f"{misses[0]:.2f} for SVR, {misses[1]:.2f} for kernel ridge."
        )

    alt = (
        "Left: a fitted wave with a tube around it. Right: each coefficient against its residual. They form "
        "a staircase: zero inside the tube, and a constant of either sign outside it."
    )
    return Live(
        figure,
        [fit, ridge, *walls, *idle, *support],
        update,
        alt=alt,
        yours=loss,
        epsilon=slider("ε", 0, 0.8, 0.1, 0.02),
        error=slider("spoil one target by", 0, 5, 0, 0.25),
    )
