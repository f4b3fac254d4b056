"""Exercises of lesson 10: losses."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from kernelcourse import models
from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.models.logistic import sigmoid
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import SHAPES, floats, numbers, positive, signs

from .judges import fools_least_squares, is_logistic_loss


def _gaps(rng: Generator) -> Iterator[Arguments]:
    yield (1.0,)
    for low, high in [(2, 5), (10, 20), (40, 50)]:
        yield (round(rng.uniform(low, high), 1),)
    yield (50.0,)


def _margins(rng: Generator) -> Iterator[Arguments]:
    """The largest are fixed, so an approximation that holds on one seed holds on all."""
    yield (floats(0, 1, -1),)
    yield (floats(8, -8),)
    yield (floats(10.5, -10.5),)
    for n in (1, 4, 20):
        yield (4 * numbers(rng, n),)


def _extreme_margins(rng: Generator) -> Iterator[Arguments]:
    yield (floats(-1000),)
    yield (floats(1000),)
    yield (floats(-1000, 1),)
    yield (floats(1, -800, 900, -60, -2) + numbers(rng, 5),)


def _classifiers(rng: Generator) -> Iterator[Arguments]:
    yield floats(0, 0), floats([2, 1], [1, 3]), floats(1, -1), 0.5
    yield floats(1, -1), floats([2, 1], [1, 3]), floats(1, -1), 0.25
    yield floats(5, 2), floats([1, 0.5], [0.5, 1]), floats(-1, 1), 0.125
    for n, d in SHAPES:
        X = numbers(rng, n, d).round(1)
        yield (numbers(rng, n) / (n * d)).round(2), X @ X.T, signs(rng, n), positive(rng)


def _residuals(rng: Generator) -> Iterator[Arguments]:
    yield floats(2, -2, 0.25), 0.5
    yield floats(-2, -0.505, 0.25), 0.5
    for n in (1, 4, 20):
        yield 2 * numbers(rng, n), positive(rng)
    yield numbers(rng, 3), 0.0
    yield floats(0, 1, -1, 40.5, -40.5), 1.0


def _tubes(rng: Generator) -> Iterator[Arguments]:
    """Each residual is exactly on a wall of the tube, or at least 0.1% of ε from both."""
    yield floats(0, 2), 0.5, 0.125
    yield floats(-2, -0.5, 0.25, 0.5), 0.5, 0.25
    yield floats(0.5, -0.5, 0.499, -0.499, 0.5005, -0.5005), 0.5, 0.5
    for n in (1, 3, 7, 14):
        epsilon = positive(rng)
        places = np.resize(rng.permutation([-3, -1, -0.5, 0, 0.5, 1, 1.5]), n)
        yield epsilon * places, epsilon, positive(rng)


least_squares_trap = Declaration(
    inputs=_gaps,
    judge=fools_least_squares,
    allows=("kernelcourse.models.*", "kernelcourse.kernels.*"),
    hints=(
        "The squared loss cannot bear a margin far above 1. Use one very distant point to force w₁ near 0.",
        "With w₁ near 0, the second coordinate decides. Give it a reason to be used, and one point that "
        "it misleads.",
        "Put one point far out on the horizontal axis. At first coordinate `gap`, put two points above that "
        "axis and one below. Scale the whole picture with `gap`.",
    ),
)


logistic_loss = Declaration(
    reference=lambda margins: models.logistic_loss(margins),
    inputs=_margins,
    edges=_extreme_margins,
    judge=is_logistic_loss,
    hints=(
        "The formula as it stands is right for moderate margins. At −1000 it asks for exp(1000).",
        "For a negative margin, take the large factor out: 1 + exp(−m) = exp(−m)·(exp(m) + 1).",
        "NumPy has a function for log(exp(a) + exp(b)), and 1 is exp(0). Look up `np.logaddexp`.",
    ),
    mistakes={
        "Your formula is right on paper, but a very negative margin gives infinity, as when exp(−m) "
        "overflows. The loss itself is of ordinary size.": lambda margins: np.log(1 + np.exp(-margins)),
        "`math.exp` raises an error past 709, although the loss itself is of ordinary size.": (
            lambda margins: [math.log(1 + math.exp(-m)) for m in margins]
        ),
        "Your loss grows with the margin. A large positive margin is a confident right answer.": (
            lambda margins: np.logaddexp(0, margins)
        ),
        "That is the logarithm of the probability. The loss is its negative.": (
            lambda margins: -np.logaddexp(0, -margins)
        ),
        "That is the probability σ(m). The loss is minus its logarithm.": sigmoid,
        "You take logarithms to base 2. The loss uses the natural logarithm.": (
            lambda margins: np.logaddexp(0, -margins) / np.log(2)
        ),
        "You average the losses. Return one for each margin.": (
            lambda margins: np.logaddexp(0, -margins).mean()
        ),
        "You compute log(e + exp(−m)). `np.logaddexp` takes exponents, and 1 is exp(0).": (
            lambda margins: np.logaddexp(1, -margins)
        ),
        "You charge a margin of −m as little as one of m. A large factor taken out must be put back.": (
            lambda margins: np.logaddexp(0, -abs(margins))
        ),
        "Your function works on one margin only. A plain `if` or `max` cannot choose entry by entry.": (
            lambda margins: np.logaddexp(0, -margins) if margins > 0 else np.logaddexp(0, margins) - margins
        ),
    },
)


def _slopes(coef: Array, K: Array, y: Array) -> Array:
    """The derivative of the average loss in each prediction fᵢ."""
    return -y * sigmoid(-y * (K @ coef)) / len(y)


logistic_gradient = Declaration(
    inputs=_classifiers,
    hints=(
        "Go through the predictions f = Kc. First find the derivative of the average loss in each fᵢ.",
        "The margin is yᵢfᵢ, so that derivative is −yᵢσ(−mᵢ)/n. And fᵢ changes with cⱼ at the rate Kᵢⱼ.",
        "Multiply the vector of those derivatives by K. Then add the gradient of λcᵀKc, which for a "
        "symmetric K is 2λKc.",
    ),
    mistakes={
        "Your penalty's gradient is 2λc, which belongs to λ‖c‖². The penalty is λcᵀKc.": (
            lambda coef, K, y, lam: K @ _slopes(coef, K, y) + 2 * lam * coef
        ),
        "The penalty is quadratic in c, so differentiating it brings down a factor that you have lost.": (
            lambda coef, K, y, lam: K @ (_slopes(coef, K, y) + lam * coef)
        ),
        "You add up the losses' gradients. The objective takes their average.": (
            lambda coef, K, y, lam: K @ (len(y) * _slopes(coef, K, y) + 2 * lam * coef)
        ),
        "You differentiate the loss in the predictions f, and stop. The chain rule goes on through f = Kc.": (
            lambda coef, K, y, lam: _slopes(coef, K, y) + 2 * lam * K @ coef
        ),
        "The loss's part has the wrong sign. The loss falls as the margin grows.": (
            lambda coef, K, y, lam: K @ (2 * lam * coef - _slopes(coef, K, y))
        ),
        "You weight each point by σ(m), the probability of its own label. The slope of the loss has the "
        "probability of the other one.": lambda coef, K, y, lam: K @ (_slopes(-coef, K, y) + 2 * lam * coef),
        "The margin is yᵢfᵢ, so the chain rule brings out a factor that you have lost.": (
            lambda coef, K, y, lam: K @ (y * _slopes(coef, K, y) + 2 * lam * coef)
        ),
        "That is the gradient of the average loss alone. Where is the penalty?": (
            lambda coef, K, y, lam: K @ _slopes(coef, K, y)
        ),
        "You apply the labels after K. Each yᵢ belongs with its own σ(−mᵢ), inside the sum over i.": (
            lambda coef, K, y, lam: y * (K @ (y * _slopes(coef, K, y))) + 2 * lam * K @ coef
        ),
        "You apply σ(−m) after K. `K @ a * b` means `(K @ a) * b`.": (
            lambda coef, K, y, lam: K @ y * y * _slopes(coef, K, y) + 2 * lam * K @ coef
        ),
        "Your margins are K(yc), and not y(Kc). `y * K @ c` means `(y * K) @ c`.": (
            lambda coef, K, y, lam: K @ (2 * lam * coef - y * sigmoid(-y * K @ coef) / len(y))
        ),
        "You put the prediction into σ, where the margin belongs.": (
            lambda coef, K, y, lam: K @ (2 * lam * coef - y * sigmoid(-K @ coef) / len(y))
        ),
        "You divide the penalty by n too. Only the loss is averaged.": (
            lambda coef, K, y, lam: K @ (_slopes(coef, K, y) + 2 * lam * coef / len(y))
        ),
    },
)


epsilon_insensitive_loss = Declaration(
    reference=lambda residuals, epsilon: models.epsilon_insensitive_loss(residuals, epsilon),
    inputs=_residuals,
    hints=(
        "Find how far each residual's size exceeds ε. Where it does not, the loss is 0.",
        "`np.maximum` compares entry by entry. `np.max` does something else.",
    ),
    mistakes={
        "Your tube has only one wall. A residual below −ε costs as much as one above ε.": (
            lambda residuals, epsilon: np.maximum(0, residuals - epsilon)
        ),
        "Your loss is negative inside the tube. It should be 0 there.": (
            lambda residuals, epsilon: abs(residuals) - epsilon
        ),
        "You charge the whole residual once it leaves the tube. Only the part beyond ε counts.": (
            lambda residuals, epsilon: abs(residuals) * (abs(residuals) > epsilon)
        ),
        "You take the size after subtracting ε, which is the distance from the upper wall alone.": (
            lambda residuals, epsilon: abs(residuals - epsilon)
        ),
        "You return only the largest entry, as `np.max` does. Compare each entry with 0.": (
            lambda residuals, epsilon: np.max(abs(residuals) - epsilon)
        ),
        "Your tube is half as wide as it should be. It reaches ε to each side.": (
            lambda residuals, epsilon: np.maximum(0, abs(residuals) - epsilon / 2)
        ),
        "Your losses are cut to whole numbers if the first is 0: `np.vectorize` copies its type.": (
            np.vectorize(lambda residual, epsilon: max(0, abs(residual) - epsilon))
        ),
    },
)


def _range(residuals: Array, epsilon: float, lam: float) -> Array:
    low = 1.0 * (residuals > epsilon) - (residuals <= -epsilon)
    high = 1.0 * (residuals >= epsilon) - (residuals < -epsilon)
    return np.array([low, high]) / (2 * len(residuals) * lam)


def _no_range(at_a_wall: str) -> str:
    """Two names for one array give the same results as a wrong idea of the walls, so this names both."""
    return (
        f"Your `low` and `high` are always equal, and a point on a wall gets {at_a_wall}. Are they two "
        "names for one array, as after `a = b = …`? If not: at a corner the slope has a whole range."
    )


svr_coefficient_range = Declaration(
    inputs=_tubes,
    hints=(
        "Sketch the loss against the prediction fᵢ, with yᵢ fixed. It has three straight pieces. What are "
        "their slopes?",
        "A point above the tube has rᵢ > ε, and raising fᵢ lowers its loss at the rate 1. So sᵢ = −1 there.",
        "At rᵢ = ε the slope is anything from −1 to 0, and at rᵢ = −ε anything from 0 to 1. Turn each end "
        "into a coefficient, and see which is the lower.",
    ),
    mistakes={
        "Your signs are reversed. The residual is y − f, and a point above the tube must pull f up.": (
            lambda residuals, epsilon, lam: _range(-residuals, epsilon, lam)
        ),
        "You have lost the n in 2nλ. It is the number of residuals.": (
            lambda residuals, epsilon, lam: _range(residuals, epsilon, lam / len(residuals))
        ),
        "You have lost the 2 in 2nλ, which comes from differentiating the penalty.": (
            lambda residuals, epsilon, lam: _range(residuals, epsilon, lam / 2)
        ),
        _no_range("0, as if it were inside"): (
            lambda residuals, epsilon, lam: _range(residuals, 1.0001 * epsilon, lam)
        ),
        _no_range("the full pull, as if it were outside"): (
            lambda residuals, epsilon, lam: _range(residuals, 0.9999 * epsilon, lam)
        ),
        _no_range("only its least value"): lambda r, epsilon, lam: _range(r, epsilon, lam)[[0, 0]],
        _no_range("only its greatest value"): lambda r, epsilon, lam: _range(r, epsilon, lam)[[1, 1]],
        "You let a point on a wall pull either way. Which two slopes meet at that corner?": (
            lambda residuals, epsilon, lam: np.where(
                abs(residuals) == epsilon,
                floats([-1], [1]) / (2 * len(residuals) * lam),
                _range(residuals, epsilon, lam),
            )
        ),
        "Your two arrays are in the wrong order. The lower ends come first.": (
            lambda residuals, epsilon, lam: _range(residuals, epsilon, lam)[::-1]
        ),
        "Those are the slopes sᵢ. The rule turns them round and scales them.": (
            lambda residuals, epsilon, lam: _range(-residuals, epsilon, 0.5 / len(residuals))
        ),
        "On the lower wall your ends are swapped. There the coefficient is at most 0.": (
            lambda residuals, epsilon, lam: np.where(
                residuals == -epsilon, _range(residuals, epsilon, lam)[::-1], _range(residuals, epsilon, lam)
            )
        ),
        "You multiply by nλ, and should divide by it. `a / 2 * n * lam` divides by the 2 alone.": (
            lambda residuals, epsilon, lam: _range(residuals, epsilon, lam) * (len(residuals) * lam) ** 2
        ),
        "Your coefficients are never negative. A point below the tube must pull f down.": (
            lambda residuals, epsilon, lam: _range(abs(residuals), epsilon, lam)
        ),
    },
)
