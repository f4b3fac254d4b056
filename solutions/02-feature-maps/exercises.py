"""Exercises of lesson 2: feature maps."""

# mypy: disable-error-code="misc"
# mypy cannot type lambdas of several shapes in one dict.
from collections.abc import Iterator
from math import comb, factorial

import numpy as np
from numpy.linalg import norm, solve
from numpy.polynomial.polynomial import polyfromroots
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.kernels import Monomials
from kernelcourse.models import Ridge
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, numbers, positive

from .judges import direction_of, encircles, hides_from_the_data


def _degrees(rng: Generator) -> Iterator[Arguments]:
    yield floats(2, 3), 2
    for n, degree in [(3, 1), (1, 3), (4, 3), (3, 0), (9, 4), (3, 7)]:
        yield numbers(rng, n), degree
    yield floats(2, 0, -1, 2), 3


def _splits(rng: Generator) -> Iterator[Arguments]:
    yield floats(-1, 1), floats(0, 4), floats(0, 2), floats(2, 10), 1, 1.0
    yield floats(1, 1, -1), floats(2, 0, -1), floats(1, 3), floats(3, -2), 1, 0.5
    for n, m, degree in [(3, 2, 2), (4, 1, 0), (5, 5, 1), (3, 6, 4), (12, 7, 3)]:
        yield numbers(rng, n), numbers(rng, n), numbers(rng, m), numbers(rng, m), degree, positive(rng) / 10


def _hiding_places(rng: Generator) -> Iterator[Arguments]:
    yield floats(1), 3.0, 4.0
    yield floats(1, 2), 4.0, 12.0
    yield floats(1, -2), 0.0, 4.0
    for n in (1, 2, 3, 4, 5):
        places = (rng.permutation([-1.6, -1, -0.4, 0.4, 1, 1.6]) + rng.uniform(-0.1, 0.1, 6)).round(2)
        yield places[:n], float(places[n]), round((-1) ** n * rng.uniform(2, 9), 1)
    yield floats(2, 0, -1), 1.0, 6.0


def _circles(rng: Generator) -> Iterator[Arguments]:
    yield floats(0, 0), 2.0
    yield floats(1, 3), 2.0
    yield floats(0, 3), 3.0  # through the origin, so the constant weight is 0
    for _ in range(5):
        yield numbers(rng, 2), positive(rng)


def _sizes(rng: Generator) -> Iterator[Arguments]:
    yield from [(2, 2), (1, 3), (3, 1), (3, 2), (1, 0), (4, 0), (2, 5), (3, 3)]
    yield from map(tuple, rng.integers([(4, 3), (8, 2), (2, 6)], [(8, 6), (20, 4), (5, 9)]).tolist())
    yield 30, 2  # (d + degree)! is too large for NumPy's integers


monomial_features = Declaration(
    reference=lambda x, degree: Monomials(degree)(x),
    inputs=_degrees,
    hints=(
        "Column j holds every point raised to the power j. Which values does j take?",
        "Build the columns one at a time, and put them side by side with `np.column_stack`.",
    ),
    mistakes={
        "The constant feature is missing. The powers start at 0.": lambda x, p: Monomials(p)(x)[:, 1:],
        "The highest power is missing. The powers go up to `degree` and include it.": (
            lambda x, p: Monomials(p)(x)[:, :-1]
        ),
        "Each of your powers is one too high. The first column is x⁰ = 1.": (
            lambda x, p: Monomials(p + 1)(x)[:, 1:]
        ),
        "You multiply x by 0, 1, 2, …, where you should raise it to those powers.": (
            lambda x, p: np.outer(x, range(p + 1))
        ),
        "Your entries are right but misplaced. Reshaping a matrix does not transpose it.": (
            lambda x, p: Monomials(p)(x).T.reshape(len(x), p + 1)
        ),
        "Your last column is all zeros. The powers go up to `degree` and include it.": (
            lambda x, p: Monomials(p)(x) * (np.arange(p + 1) < p)
        ),
        "At degree 0 the only feature is the constant, and you return x as well.": (
            lambda x, p: Monomials(max(p, 1))(x)
        ),
    },
)


def _misses(x: Array, y: Array, x_held: Array, y_held: Array, degree: int, lam: float) -> Array:
    return y_held - Ridge(lam, Monomials(degree)).fit(x, y).predict(x_held)


def _rms(residuals: Array) -> float:
    return np.sqrt(np.mean(residuals**2))


held_out_rms = Declaration(
    inputs=_splits,
    allows=("kernelcourse.models.*", "kernelcourse.kernels.*"),
    hints=(
        "There are three steps: fit, predict and score. Which of the two sets of points does each one use?",
        "Only `x` and `y` go into the fit. Predict at `x_held`, and compare with `y_held`.",
        "Square the m residuals, average them, and take the square root. The penalty is no part of an error.",
    ),
    mistakes={
        "That is the training error. Score the fit on the points that it has not seen.": (
            lambda x, y, z, t, p, lam: _rms(_misses(x, y, x, y, p, lam))
        ),
        "You fit the model to the held-out points, so they are no longer held out.": (
            lambda x, y, z, t, p, lam: _rms(_misses(z, t, z, t, p, lam))
        ),
        "You fit the model to both sets together, so it has seen the answers on which it is scored.": (
            lambda x, y, z, t, p, lam: _rms(_misses(np.r_[x, z], np.r_[y, t], z, t, p, lam))
        ),
        "That is the mean squared error. The R in RMS is its root.": lambda *given: (
            _rms(_misses(*given)) ** 2
        ),
        "You add up the squared residuals. The M in RMS is their mean.": lambda *given: norm(_misses(*given)),
        "That is the mean absolute error. RMS squares the residuals before it averages them.": (
            lambda *given: np.mean(abs(_misses(*given)))
        ),
        "Your fit adds λI to ΦᵀΦ. The loss is averaged over the n training points, so what multiplies λ?": (
            lambda x, y, z, t, p, lam: _rms(_misses(x, y, z, t, p, lam / len(x)))
        ),
        "You divide by n, the number of training points. The mean is over the m held-out points.": (
            lambda x, *rest: norm(_misses(x, *rest)) / len(x) ** 0.5
        ),
        "You divide by m after taking the root. The mean belongs inside it.": (
            lambda x, y, z, *rest: norm(_misses(x, y, z, *rest)) / len(z)
        ),
        "That is the residuals' standard deviation, which forgives a fit that is too high everywhere.": (
            lambda *given: np.std(_misses(*given))
        ),
        "Your λ is multiplied by n twice. `kc.Ridge` takes λ itself, and supplies the n.": (
            lambda x, y, z, t, p, lam: _rms(_misses(x, y, z, t, p, lam * len(x)))
        ),
        "You fit a line through the origin, whatever `degree` is. The model needs the feature map.": (
            lambda x, y, z, t, p, lam: _rms(t - Ridge(lam).fit(x, y).predict(z))
        ),
        "You centre the targets. This exercise takes them as they are: the constant feature is the offset.": (
            lambda x, y, z, t, p, lam: _rms(_misses(x, y - y.mean(), z, t - y.mean(), p, lam))
        ),
        "You average the residuals before you square them, so misses of opposite sign cancel.": (
            lambda *given: abs(np.mean(_misses(*given)))
        ),
    },
)


def _hidden(x: Array, z: float, height: float) -> Array:
    return polyfromroots(x) * height / np.prod(z - x)


invisible_weights = Declaration(
    inputs=_hiding_places,
    judge=hides_from_the_data,
    hints=(
        "Each condition on g is one linear equation in w. Count the equations and the unknowns.",
        "Treat z as one more point. The n + 1 points have a square feature matrix Φ. What should Φw be?",
        "Solve Φw = (0, …, 0, height), where the last row of Φ holds the features of z. There is no penalty.",
    ),
    mistakes={
        "Your weights start with the highest power. Ours start with the constant.": (
            lambda x, z, height: _hidden(x, z, height)[::-1]
        ),
        "Your polynomial vanishes at the training points, but is not scaled to reach `height` at z.": (
            lambda x, z, height: polyfromroots(x)
        ),
        "Your weights start with the highest power, and are not scaled to reach `height` at z.": (
            lambda x, z, height: np.poly(x)
        ),
        "You multiply by `height` a polynomial whose value at z was not 1 to begin with.": (
            lambda x, z, height: height * polyfromroots(x)
        ),
        "Your polynomial is 1 at z, whatever `height` is.": lambda x, z, height: _hidden(x, z, 1),
        "Your polynomial vanishes at −xᵢ. Which factor is zero at xᵢ?": (
            lambda x, z, height: _hidden(-x, z, height)
        ),
        "Your sign is wrong when n is odd. At z, each factor is z − xᵢ, and not xᵢ − z.": (
            lambda x, z, height: (-1) ** len(x) * _hidden(x, z, height)
        ),
        "You solve with Φᵀ. Each condition belongs to one point, so the points are the rows.": (
            lambda x, z, height: solve(Monomials(len(x))(np.r_[x, z]).T, np.r_[0 * x, height])
        ),
        "Your polynomial reaches `height` at x₁, and not at z. Match each target to its row.": (
            lambda x, z, height: _hidden(np.r_[x[1:], z], x[0], height)
        ),
    },
)


def _circle(centre: Array, radius: float) -> Array:
    return np.array([radius**2 - centre @ centre, *2 * centre, -1])


circle_weights = Declaration(
    inputs=_circles,
    judge=encircles,
    invariant=("w, scaled so that its last entry has size 1", direction_of),
    hints=(
        "Write “x is inside the circle” as an inequality with no square root, and with 0 on one side.",
        "With centre a and radius r, the function r² − ‖x − a‖² has the right signs. Multiply it out.",
        "‖x − a‖² = ‖x‖² − 2aᵀx + ‖a‖². Collect what multiplies 1, x₁, x₂ and x₁² + x₂², in that order.",
    ),
    mistakes={
        "You have the right circle, but your model is positive outside it.": lambda a, r: -_circle(a, r),
        "Your circle is centred on the origin, whatever `centre` is.": lambda a, r: _circle(0 * a, r),
        "Your circle is centred on minus `centre`. Check the sign of the cross term.": (
            lambda a, r: _circle(-a, r)
        ),
        "You compare a squared distance with the radius, which is not squared.": (
            lambda a, r: _circle(a, r**0.5)
        ),
        "The constant weight is incomplete: multiplying out the squared distance leaves a constant too.": (
            lambda a, r: [r**2, *2 * a, -1]
        ),
        "In the constant weight, the centre's squared length has the wrong sign.": (
            lambda a, r: [r**2 + a @ a, *2 * a, -1]
        ),
        "The cross term of a square has a factor of 2, and yours has lost it.": (
            lambda a, r: [r**2 - a @ a, *a, -1]
        ),
        "In the constant weight, the centre's length is not squared.": (
            lambda a, r: [r**2 - norm(a), *2 * a, -1]
        ),
        "Your weights are the right ones, cut to whole numbers. Is an array of integers holding them?": (
            lambda a, r: np.trunc(_circle(a, r))
        ),
    },
)


count_monomials = Declaration(
    inputs=_sizes,
    hints=(
        "With the constant 1 as an extra variable, a monomial is a choice of exactly `degree` factors from "
        "d + 1 kinds. Repeats are allowed, and order does not matter.",
        "Write a star for each factor, and a bar between each kind and the next. With kinds 1, x₁ "
        "and x₂ and degree 3, x₁²x₂ is |★★|★ and x₂ is ★★||★. How many stars and bars are there in general?",
        "Each arrangement of `degree` stars and d bars is one monomial. Count the ways to choose the bars' "
        "places: `math.comb` does that.",
    ),
    mistakes={
        "That is the number of monomials of exactly this degree. The lower degrees count too.": (
            lambda d, p: comb(d + p - 1, p)
        ),
        "You are one short. The constant 1 is a monomial, of degree 0.": lambda d, p: comb(d + p, p) - 1,
        "You let each exponent go up to `degree` on its own. It is their sum that is limited.": (
            lambda d, p: (p + 1) ** d
        ),
        "You count ordered products, but x₁x₂ and x₂x₁ are the same monomial.": (
            lambda d, p: sum(d**j for j in range(p + 1))
        ),
        "You count each order of the factors, the 1s among them. Order makes no new monomial.": (
            lambda d, p: (d + 1) ** p
        ),
        "You count the powers of single variables. Mixed products such as x₁x₂ are monomials too.": (
            lambda d, p: d * p + 1
        ),
        "You use each variable at most once, which leaves out monomials such as x₁².": (
            lambda d, p: sum(comb(d, j) for j in range(p + 1))
        ),
        "You pick each factor at most once, but a monomial such as x₁² repeats one.": (
            lambda d, p: comb(d + 1, p)
        ),
        "That is the count for d + 1 variables. Between d + 1 kinds of factor there are only d dividers.": (
            lambda d, p: comb(d + p + 1, p)
        ),
        "You divide by degree!, but a product with a repeated factor has fewer orders than that.": (
            lambda d, p: (d + 1) ** p / factorial(p)
        ),
        "You stop one degree short. The monomials of exactly this degree count too.": (
            lambda d, p: comb(d + p - 1, d)
        ),
    },
)
