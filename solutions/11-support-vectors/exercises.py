"""Exercises of lesson 11: support vectors."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.random import Generator

import kernelcourse as kc
from kernelcourse import models
from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.models import duality_gap, svc_objective, sweeps
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import SHAPES, floats, numbers, positive, signs

from .judges import fitted_values, is_stationary, nearly_optimal


def _after(count: int, K: Array, y: Array, lam: float, **bounds: float) -> Array:
    return next(islice(sweeps(K, y, lam, **bounds), count, None))


def _all_at_once(K: Array, y: Array, lam: float) -> Array:
    """Coordinate ascent gone wrong: a whole sweep uses the margins from before it."""
    c = np.zeros(len(y))
    for _ in range(100):
        c = y * (y * (c + (y - K @ c) / K.diagonal())).clip(0, 1 / (2 * len(y) * lam))
    return c


def _dual(beta: Array, K: Array, y: Array, lam: float) -> float:
    return models.svc_dual_objective(beta, K, y, lam)


def _allowed(beta: Array) -> Array:
    return beta.clip(0, 1 / len(beta))


def _margins(rng: Generator) -> Iterator[Arguments]:
    yield (floats(-1, 0, 0.5, 1, 3),)
    yield (floats(0.5, 2),)  # no errors, and still a loss
    yield (floats(40, 1.01, 0.99, -40),)
    for n in (1, 4, 20):
        yield (2 * numbers(rng, n),)


def _fences(rng: Generator) -> Iterator[Arguments]:
    yield from [(3.0, 1.0), (1.0, 3.0), (2.0, 2.0), (-1.0, -4.0), (-4.0, -1.0), (1.0, -2.0), (-2.0, 1.0)]
    yield from [(2.0, 0.0), (0.0, -1.0)]
    yield from map(tuple, (3 * numbers(rng, 6, 2)).round(2).tolist())


def _multipliers(rng: Generator) -> Iterator[Arguments]:
    """(beta, Phi, y, lam)"""
    yield floats(0.1, 0.4), floats([1], [2]), floats(1, -1), 0.25
    # β reaches both ends of its box, and g(β) is negative.
    yield floats(0, 0.25, 0.25, 0.1), floats([1], [3], [-2], [1]), floats(1, 1, -1, -1), 0.25
    for n, D in [*SHAPES[1:-1], (10, 3)]:
        yield rng.uniform(0.1 / n, 0.9 / n, n).round(3), numbers(rng, n, D), signs(rng, n), positive(rng)


def _dual_points(rng: Generator) -> Iterator[Arguments]:
    return ((beta, Phi @ Phi.T, y, lam) for beta, Phi, y, lam in _multipliers(rng))


def _candidates(rng: Generator) -> Iterator[Arguments]:
    """(coef, K, y, lam), where the β of coef lies inside its box, above it, below it, or a mixture."""
    K, y = floats([2, 1], [1, 3]), floats(1, -1)
    yield from ((c, K, y, 0.25) for c in floats([0.5, -0.5], [4, -0.5], [0.5, 0.5], [0, 0]))
    yield floats(2, -2), floats([2, 2], [2, 2]), y, 0.25  # outside the box, g can exceed J
    for beta, K, y, lam in _dual_points(rng):
        yield (y * (3 * beta - 1 / len(y)) / (2 * lam)).round(3), K, y, lam


def _problems(rng: Generator) -> Iterator[Arguments]:
    """(K, y, lam). The hardest for each kind of method is fixed, so its mark seldom hangs on the seed."""
    yield floats([2, 1], [1, 2]), floats(1, -1), 0.5
    yield floats([9, -3], [-3, 1]), floats(1, -1), 0.5  # β₁ rises, and must then come back to 0
    x = floats(-1, 0.25, 2, 3)
    yield np.outer(x, x), floats(-1, 1, 1, 1), 0.0625
    x = floats(0.25, 0.25, -0.75)  # a repeated point, a small diagonal and large coefficients
    yield np.outer(x, x), floats(1, 1, -1), 0.03125
    yield floats([10, 9], [9, 10]), floats(1, -1), 0.26  # sweeps are slow
    yield floats([3, 2, -2], [2, 3, -2], [-2, -2, 3]), floats(1, 1, -1), 0.75  # stale margins cycle
    X = floats([-2, -2], [0, 1], [0, 3], [3, -1], [2, 3], [0, -3])
    yield X @ X.T + 2 * np.eye(6), floats(-1, 1, 1, 1, 1, 1), 0.2  # smooth methods stall at a corner of J
    for n in (8, 9, 11, 14):
        yield _quick_problem(rng, n)


def _quick_problem(rng: Generator, n: int) -> Arguments:
    """A problem that six sweeps all but solve, in which some βᵢ is 0 and some βᵢ is 1/n.

    Its objective is not small, so a library's default absolute tolerance is tight enough.
    """
    while True:
        X, y, lam = numbers(rng, n, 2).round(1), signs(rng, n), positive(rng)
        K = (X @ X.T + np.diag(rng.integers(1, 5, n))).round(2)
        y, lam = np.where(rng.random(n) < 0.8, np.sign(X[:, 0]), y), round(4 * lam / n, 2)
        c = _after(6, K, y, lam)
        fills_the_box = np.ptp(2 * n * lam * y * c) > 1 - 1e-9
        if (
            fills_the_box
            and lam < 0.8
            and svc_objective(c, K, y, lam) > 0.5
            and duality_gap(c, K, y, lam) < 1e-5
        ):
            return K, y, lam


hinge_loss = Declaration(
    reference=lambda margins: models.hinge_loss(margins),
    inputs=_margins,
    hints=(
        "Find how far each margin falls short of 1. Where it does not, the loss is 0.",
        "`np.maximum` compares entry by entry. `np.max` does something else.",
    ),
    mistakes={
        "Your loss is negative for margins above 1. It should be 0 there.": lambda margins: 1 - margins,
        "Your corner is at margin 0. A point goes on paying until its margin reaches 1.": (
            lambda margins: np.maximum(0, -margins)
        ),
        "You charge for margins above 1. It is the shortfall below 1 that costs.": (
            lambda margins: np.maximum(0, margins - 1)
        ),
        "You charge for margins above 1 as well as below. Those are free.": lambda margins: abs(1 - margins),
        "Your loss stops at 1. It goes on growing as the margin falls below 0.": (
            lambda margins: (1 - margins).clip(0, 1)
        ),
        "You charge only for errors. A margin between 0 and 1 is right, but still falls short.": (
            lambda margins: (1 - margins) * (margins < 0)
        ),
        "You drop the margin's sign, so a confident wrong answer is free.": (
            lambda margins: np.maximum(0, 1 - abs(margins))
        ),
        "You return only the largest entry, as `np.max` does. Compare each entry with 0.": (
            lambda margins: np.max(1 - margins)
        ),
        "You take the smaller of 0 and 1 − m. The loss is the larger.": lambda margins: np.minimum(
            0, 1 - margins
        ),
        "Your losses are cut to whole numbers if the first is 0: `np.vectorize` copies its type.": (
            np.vectorize(lambda margin: max(0, 1 - margin))
        ),
    },
)


best_multiplier = Declaration(
    inputs=_fences,
    hints=(
        "The Lagrangian is (w − a)² − β(b − w). Set its derivative in w to zero, and solve for w.",
        "Put that w back into L. You should get g(β) = β(a − b) − β²/4.",
        "Find the top of that parabola. If it lies at a negative β, which allowed β is best?",
    ),
    mistakes={
        "Your β goes negative when the constraint is not in the way. A multiplier is at least 0.": (
            lambda a, b: 2 * (a - b)
        ),
        "Your constraint faces the wrong way. It is in the way when a lies above b.": (
            lambda a, b: max(0, 2 * (b - a))
        ),
        "Your β is half the right one. Check the derivative of (w − a)².": lambda a, b: max(0, a - b),
        "Your β is positive even when w = a is allowed. A constraint that is not in the way has no price.": (
            lambda a, b: 2 * abs(a - b)
        ),
        "That is the best w. The exercise asks for its multiplier.": lambda a, b: min(a, b),
        "That is the greatest value of g. Return the β at which it is reached.": (
            lambda a, b: max(0, a - b) ** 2
        ),
        "Your β has the wrong sign, and nothing keeps it from going negative. L subtracts β(b − w).": (
            lambda a, b: 2 * (b - a)
        ),
        "That is the price in the worked example. Here the objective and the constraint both differ.": (
            lambda a, b: max(0, 2 * b)
        ),
    },
)


svc_stationarity = Declaration(
    reference=lambda beta, Phi, y, lam: [
        kc.proofs.svc_dual().evaluate(name, beta=beta, Phi=Phi, y=y, lam=lam) for name in ("w", "gamma")
    ],
    inputs=_multipliers,
    judge=is_stationary,
    hints=(
        "For w, only two terms of L matter: the penalty, and the sum that has wᵀφ(xᵢ) in it.",
        "Each ξᵢ appears in three places, and each time it is only multiplied by a number. Add those up.",
        "The gradients are 2λw − Σ βᵢyᵢφ(xᵢ) and 1/n − βᵢ − γᵢ. A weighted sum of the rows of Φ is Φᵀ times "
        "the vector of weights.",
    ),
    mistakes={
        "Your w is twice too large. What is the gradient of λ‖w‖²?": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / lam, 1 / len(y) - beta)
        ),
        "Your w has the wrong sign. The constraints are subtracted in L.": (
            lambda beta, Phi, y, lam: (-beta * y @ Phi / (2 * lam), 1 / len(y) - beta)
        ),
        "The labels are missing from your w. In L, each wᵀφ(xᵢ) is multiplied by βᵢ and by yᵢ.": (
            lambda beta, Phi, y, lam: (beta @ Phi / (2 * lam), 1 / len(y) - beta)
        ),
        "Your w is divided by n. In L, only the sum of the slacks is averaged.": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / (2 * len(y) * lam), 1 / len(y) - beta)
        ),
        "Your w is right, and your γ is 1 − β. The slacks are averaged in L, not summed.": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / (2 * lam), 1 - beta)
        ),
        "Your w is right, and your γ is 1/n + β. Both multipliers meet ξᵢ with a minus sign.": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / (2 * lam), 1 / len(y) + beta)
        ),
        "Both are right, but in the wrong order. Return w first.": (
            lambda beta, Phi, y, lam: (1 / len(y) - beta, beta * y @ Phi / (2 * lam))
        ),
        "Your w is right, and your γ has the wrong sign. A multiplier is at least 0.": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / (2 * lam), beta - 1 / len(y))
        ),
        "Your w is right, and your γ uses the number of features. n is the number of points.": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / (2 * lam), 1 / Phi.shape[1] - beta)
        ),
        "Your w is multiplied by λ, and should be divided by it. `a / 2 * lam` means `(a / 2) * lam`.": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / 2 * lam, 1 / len(y) - beta)
        ),
        "You combine the columns of Φ. The feature vectors are its rows.": (
            lambda beta, Phi, y, lam: (Phi @ (beta * y) / (2 * lam), 1 / len(y) - beta)
        ),
        "Your w lacks the factor that comes from the penalty. What is the gradient of λ‖w‖²?": (
            lambda beta, Phi, y, lam: (beta * y @ Phi, 1 / len(y) - beta)
        ),
        "Your w is right, but the labels have got into your γ. In L, no label multiplies ξᵢ.": (
            lambda beta, Phi, y, lam: (beta * y @ Phi / (2 * lam), 1 / len(y) - beta * y)
        ),
    },
)


svc_dual_objective = Declaration(
    reference=lambda beta, K, y, lam: float(
        kc.proofs.svc_dual().evaluate("dual", beta=beta, K=K, y=y, lam=lam)
    ),
    inputs=_dual_points,
    hints=(
        "Collect the terms of L that hold ξᵢ. With your γ they cancel, and three terms are left.",
        "Those are λ‖w‖², Σβᵢ and −wᵀΣ βᵢyᵢφ(xᵢ). By your formula for w, that last sum is 2λw.",
        "So g = Σβᵢ − λ‖w‖². Write ‖w‖² as a double sum, in which φ(xᵢ)ᵀφ(xⱼ) is Kᵢⱼ.",
    ),
    mistakes={
        "Your quadratic term is twice too large. The margins give −2λ‖w‖², and the penalty gives half of "
        "it back.": lambda beta, K, y, lam: _dual(beta, K, y, lam / 2),
        "Your quadratic term is added. The margins contribute to it too, and they outweigh the penalty.": (
            lambda beta, K, y, lam: 2 * beta.sum() - _dual(beta, K, y, lam)
        ),
        "Your quadratic term is ‖w‖². In L it is multiplied by λ.": (
            lambda beta, K, y, lam: _dual(beta, K, y, lam**2)
        ),
        "The labels are missing from your quadratic term. They come in with w.": (
            lambda beta, K, y, lam: beta.sum() - beta @ K @ beta / (4 * lam)
        ),
        "You have only the quadratic term. What does the −1 in each constraint leave behind?": (
            lambda beta, K, y, lam: _dual(beta, K, y, lam) - beta.sum()
        ),
        "That is the dual for the penalty ½‖w‖². Ours is λ‖w‖², so λ must appear.": (
            lambda beta, K, y, lam: _dual(beta, K, y, 0.5)
        ),
        "You subtract Σβᵢ. Each constraint holds a −1, and is itself subtracted.": (
            lambda beta, K, y, lam: _dual(beta, K, y, lam) - 2 * beta.sum()
        ),
        "You average the βᵢ. In L, only the sum of the slacks is divided by n.": (
            lambda beta, K, y, lam: _dual(beta, K, y, lam) - beta.sum() + beta.mean()
        ),
        "Your quadratic term is multiplied by λ, and should be divided by it. `a / 4 * lam` means "
        "`(a / 4) * lam`.": lambda beta, K, y, lam: _dual(beta, K, y, 1 / lam),
        "The labels have got into your linear term. It comes from the bare −1 in each constraint.": (
            lambda beta, K, y, lam: _dual(beta, K, y, lam) - beta.sum() + beta @ y
        ),
    },
)


svc_fit = Declaration(
    reference=lambda K, y, lam: models.svc_coefficients(K, y, lam),
    inputs=_problems,
    judge=nearly_optimal,
    invariant=("Kc", fitted_values),
    tolerance=1e-2,
    seconds=10,
    forbids=(f"{__name__}.*",),
    hints=(
        "Start with β = 0. Use two loops: the outer one counts sweeps, and the inner one visits each i.",
        "At each visit, work out the margin of point i from the current β, through c = yβ/2λ and row i of K.",
        "Add 2λ(1 − mᵢ)/Kᵢᵢ to βᵢ, and then clip βᵢ to [0, 1/n]. After the last sweep, return c and not β.",
    ),
    mistakes={
        "You return β. The model's coefficients are cᵢ = yᵢβᵢ/2λ.": (
            lambda K, y, lam: 2 * lam * y * _after(50, K, y, lam)
        ),
        "Your coefficients have lost their signs. Each cᵢ carries its label.": (
            lambda K, y, lam: y * _after(50, K, y, lam)
        ),
        "You return yᵢβᵢ. The coefficients have a further factor.": (
            lambda K, y, lam: 2 * lam * _after(50, K, y, lam)
        ),
        "You let βᵢ rise to 1, as if the losses were summed. They are averaged, so its ceiling is 1/n.": (
            lambda K, y, lam: _after(50, K, y, lam, cap=len(y))
        ),
        "Your coefficients are the best for half this λ. A factor of 2 is lost: |cᵢ| is at most 1/(2nλ).": (
            lambda K, y, lam: _after(50, K, y, lam, cap=2)
        ),
        "Nothing holds your βᵢ down. The condition γᵢ ≥ 0 gave it a ceiling.": (
            lambda K, y, lam: _after(50, K, y, lam, cap=np.inf)
        ),
        "You let βᵢ go negative. A multiplier is at least 0.": (
            lambda K, y, lam: _after(50, K, y, lam, floor=-np.inf)
        ),
        "That is the result of one sweep. Each step changes the other margins, so those points need more "
        "visits. What ends your loop?": lambda K, y, lam: _after(1, K, y, lam),
        "You move every βᵢ on margins from before the sweep, so alike points overshoot together. Work out "
        "each margin from the latest β.": _all_at_once,
        "Your coefficients are all 0, where every margin falls short of 1. Does a step raise βᵢ? And is the "
        "new value kept, in an array that can hold fractions?": lambda K, y, lam: np.zeros(len(y)),
        "Your coefficients are λ² times the right ones. `a / 2 * lam` means `(a / 2) * lam`.": (
            lambda K, y, lam: lam**2 * _after(50, K, y, lam)
        ),
        "Your margins lack the factor 1/2λ. They come from c, and not from yβ.": (
            lambda K, y, lam: _after(50, 2 * lam * K, y, lam)
        ),
        "You hold βᵢ under 1/(2nλ), which is the bound on |cᵢ|. The ceiling of βᵢ is 1/n.": (
            lambda K, y, lam: _after(50, K, y, lam, cap=0.5 / lam)
        ),
    },
)


def _gap_at(beta: Array, coef: Array, K: Array, y: Array, lam: float) -> float:
    return svc_objective(coef, K, y, lam) - _dual(beta, K, y, lam)


def _penalty_error(coef: Array, K: Array, lam: float) -> float:
    return lam * (coef @ coef - coef @ K @ coef)


svc_gap = Declaration(
    reference=duality_gap,
    inputs=_candidates,
    hints=(
        "Compare `primal` with J(c), term by term. Then ask for which β the dual is a lower bound.",
        "The penalty is the squared norm of the function, and not of its coefficients.",
        "Weak duality needs every βᵢ between 0 and 1/n. Clip β at both ends, and leave `coef` as it is.",
    ),
    mistakes={
        "Both faults are still there. Start by comparing `primal` with J(c).": (
            lambda coef, K, y, lam: (
                _gap_at(2 * lam * y * coef, coef, K, y, lam) + _penalty_error(coef, K, lam)
            )
        ),
        "Your J is right. But g(β) is a lower bound only for some β: which?": (
            lambda coef, K, y, lam: _gap_at(2 * lam * y * coef, coef, K, y, lam)
        ),
        "Your lower bound is right. But your penalty is λ‖c‖², which is not λ‖f‖².": (
            lambda coef, K, y, lam: duality_gap(coef, K, y, lam) + _penalty_error(coef, K, lam)
        ),
        "You keep β from going negative, but it has a ceiling too.": (
            lambda coef, K, y, lam: _gap_at(np.maximum(2 * lam * y * coef, 0), coef, K, y, lam)
        ),
        "You keep β under its ceiling, but it has a floor too.": (
            lambda coef, K, y, lam: _gap_at(np.minimum(2 * lam * y * coef, 1 / len(y)), coef, K, y, lam)
        ),
        "You let βᵢ rise to 1. The losses are averaged, so its ceiling is lower.": (
            lambda coef, K, y, lam: _gap_at((2 * lam * y * coef).clip(0, 1), coef, K, y, lam)
        ),
        "You clip the coefficients in J too, so you certify another model than the one you were given.": (
            lambda coef, K, y, lam: duality_gap(y * _allowed(2 * lam * y * coef) / (2 * lam), K, y, lam)
        ),
        "You hide the negative gaps, but g(β) is still no lower bound. For which β is it one?": (
            lambda coef, K, y, lam: abs(_gap_at(2 * lam * y * coef, coef, K, y, lam))
        ),
        "You raise a negative gap to 0, which certifies a fit that may be poor. It is β that needs limits.": (
            lambda coef, K, y, lam: max(0, _gap_at(2 * lam * y * coef, coef, K, y, lam))
        ),
        "You turn a negative βᵢ into its size. The nearest allowed value is 0.": (
            lambda coef, K, y, lam: _gap_at(_allowed(2 * lam * abs(coef)), coef, K, y, lam)
        ),
        "That is the gap as a fraction of J. Return the difference itself.": (
            lambda coef, K, y, lam: duality_gap(coef, K, y, lam) / svc_objective(coef, K, y, lam)
        ),
    },
)
