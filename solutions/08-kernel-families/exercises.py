"""Exercises of lesson 8: kernel families."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments, Function
from kernelcourse.kernels import RBF, Kernel, Linear, Matern, Periodic, RationalQuadratic
from kernelcourse.models import KernelRidge
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, numbers, point_pairs, positive

from .judges import (
    AT_ZERO,
    CUTOFFS,
    DRIFT,
    HORIZON,
    JUMP,
    NO_MEAN,
    NO_WITNESS,
    SAME_POINT,
    SATURATED,
    SEASONS,
    co2_record,
    distances_between,
    embeds,
    forecasts_well,
    real_columns,
    refutes_sigmoid,
    squared_separations,
)

ROOT3 = np.sqrt(3)


def _of_distance(profile: Function) -> Function:
    """The Gram matrix whose entries are profile(r, *hyperparameters)."""
    return lambda X, Z, *settings: profile(distances_between(X, Z), *settings)


def _matern(s: Array) -> Array:
    return (1 + s) * np.exp(-s)


def _unguarded_matern(X: Array, Z: Array, ell: float) -> Array:
    return _matern(ROOT3 * np.sqrt((X**2).sum(1)[:, None] + (Z**2).sum(1) - 2 * X @ Z.T) / ell)


FIRST_INPUT = "You use only the first input. A distance takes in all d of them."
SUM_FIRST = "You add up the differences before squaring, so they can cancel. Square each one first."


def _scaled_pairs(rng: Generator) -> Iterator[Arguments]:
    yield floats([1]), floats([5]), 2.0
    for X, Z in point_pairs(rng):
        if distances_between(X, Z).all():
            yield X, Z, positive(rng)


def _shared_points(rng: Generator) -> Iterator[Arguments]:
    yield floats([1], [2]), floats([1], [4]), 2.5
    yield floats([1], [2]), floats([1], [2]), 2.5
    for n, d in [(2, 2), (4, 3), (60, 7)]:  # if rounding can make a zero distance negative, here it will
        X = numbers(rng, n, d)
        yield X, X[::-1].copy(), 2.5


matern32_gram = Declaration(
    reference=lambda X, Z, lengthscale: Matern(1.5, lengthscale)(X, Z),
    inputs=_scaled_pairs,
    edges=_shared_points,
    hints=(
        "Find the (n, m) matrix of distances r first. The rest works entry by entry.",
        "`X[:, None, :] - Z[None, :, :]` holds every difference. Take the norm along its last axis.",
        "Put s = √3·r/ℓ, with neither r nor ℓ squared. The same s appears in both factors.",
    ),
    mistakes={
        "You use the squared distance. Unlike RBF, the Matérn formula takes the distance itself.": (
            _of_distance(lambda r, ell: _matern(ROOT3 * r**2 / ell))
        ),
        "That is the exponential kernel, ν = ½. For ν = 3/2 a polynomial multiplies the exponential.": (
            _of_distance(lambda r, ell: np.exp(-r / ell))
        ),
        "You have the exponential alone. The factor in front of it is what rounds off the peak.": (
            _of_distance(lambda r, ell: np.exp(-ROOT3 * r / ell))
        ),
        "The factor √(2ν) is missing from s, so your ℓ means a longer reach than it should.": (
            _of_distance(lambda r, ell: _matern(r / ell))
        ),
        "You divide by ℓ². A distance is divided by ℓ, and only a squared distance by ℓ².": (
            _of_distance(lambda r, ell: _matern(ROOT3 * r / ell**2))
        ),
        "You take √(2ν) to be √1.5. With ν = 3/2, what is 2ν?": (
            _of_distance(lambda r, ell: _matern(np.sqrt(1.5) * r / ell))
        ),
        "Your s has the factor 2ν, and not its root.": _of_distance(lambda r, ell: _matern(3 * r / ell)),
        "Your square root covers r as well as the 3.": (
            _of_distance(lambda r, ell: _matern(np.sqrt(3 * r) / ell))
        ),
        "Your square root covers the whole of s. Only the 3 is under it.": (
            _of_distance(lambda r, ell: _matern(np.sqrt(3 * r / ell)))
        ),
        "Your exponential multiplies only s. It must multiply the 1 too, or far points stay alike.": (
            _of_distance(lambda r, ell: 1 + ROOT3 * r / ell * np.exp(-ROOT3 * r / ell))
        ),
        "Your kernel grows with distance. Look at the sign of the exponent.": (
            _of_distance(lambda r, ell: (1 + ROOT3 * r / ell) * np.exp(ROOT3 * r / ell))
        ),
        "You add up the absolute differences of the inputs. r is the Euclidean distance.": (
            lambda X, Z, ell: _matern(ROOT3 * distances_between(X, Z, 1) / ell)
        ),
        "Rounding leaves a point's squared distance from itself just below 0, and its root is NaN.": (
            _unguarded_matern
        ),
        FIRST_INPUT: lambda X, Z, ell: Matern(1.5, ell)(X[:, 0], Z[:, 0]),
        SUM_FIRST: lambda X, Z, ell: Matern(1.5, ell)(X.sum(1), Z.sum(1)),
    },
    tolerance=1e-5,
)


def _mixtures(rng: Generator) -> Iterator[Arguments]:
    yield floats([1]), floats([7]), 2.0, 3.0
    yield floats([1]), floats([7]), 20.0, 3.0  # near the RBF kernel, but not on it
    for X, Z in point_pairs(rng):
        yield X, Z, positive(rng), positive(rng)


rational_quadratic_gram = Declaration(
    reference=lambda X, Z, alpha, lengthscale: RationalQuadratic(alpha, lengthscale)(X, Z),
    inputs=_mixtures,
    hints=(
        "Start from the (n, m) matrix of squared distances, as you did for the RBF kernel.",
        "α appears twice. All of 2αℓ² is in the denominator, so it needs brackets.",
    ),
    mistakes={
        "α is missing from the denominator. Without it a large α would shrink the kernel's reach.": (
            _of_distance(lambda r, alpha, ell: (1 + r**2 / (2 * ell**2)) ** -alpha)
        ),
        "Your kernel grows with distance. Look at the sign of the exponent.": (
            lambda X, Z, alpha, ell: 1 / RationalQuadratic(alpha, ell)(X, Z)
        ),
        "You use the distance. This kernel takes its square.": (
            _of_distance(lambda r, alpha, ell: (1 + r / (2 * alpha * ell**2)) ** -alpha)
        ),
        "You have the fourth power of the distance. Was it squared already?": (
            _of_distance(lambda r, alpha, ell: (1 + r**4 / (2 * alpha * ell**2)) ** -alpha)
        ),
        "The 2 is missing from the denominator.": (
            lambda X, Z, alpha, ell: RationalQuadratic(alpha, ell / np.sqrt(2))(X, Z)
        ),
        "You divide the squared distance by ℓ. To cancel its units it takes ℓ².": (
            lambda X, Z, alpha, ell: RationalQuadratic(alpha, np.sqrt(ell))(X, Z)
        ),
        "You divide by 2 and then multiply by αℓ². All three belong in the denominator.": (
            _of_distance(lambda r, alpha, ell: (1 + r**2 / 2 * alpha * ell**2) ** -alpha)
        ),
        "You square the whole denominator. Only ℓ is squared.": (
            _of_distance(lambda r, alpha, ell: (1 + (r / (2 * alpha * ell)) ** 2) ** -alpha)
        ),
        "Your power covers only the fraction. The 1 belongs inside the brackets.": (
            _of_distance(lambda r, alpha, ell: 1 + (r**2 / (2 * alpha * ell**2)) ** -alpha)
        ),
        FIRST_INPUT: lambda X, Z, alpha, ell: RationalQuadratic(alpha, ell)(X[:, 0], Z[:, 0]),
        SUM_FIRST: lambda X, Z, alpha, ell: RationalQuadratic(alpha, ell)(X.sum(1), Z.sum(1)),
    },
)


def _cycles(rng: Generator) -> Iterator[Arguments]:
    yield floats(-0.25, 0, 0.5, 1.5), 1.5  # at whole times, a map that ignores the period would stand still
    yield floats(1, 0.25, 1, -0.5), 2.0
    for n in (2, 5, 12):
        yield 3 * numbers(rng, n), positive(rng)


def _circle(angle: Array) -> Array:
    return np.column_stack([np.cos(angle), np.sin(angle)])


periodic_embedding = Declaration(
    inputs=_cycles,
    probe=real_columns,
    invariant=("squared distances between your rows", squared_separations),
    judge=embeds,
    hints=(
        "Times one period apart must land on the same point. What shape do the hands of a clock trace?",
        "Two points on a circle of radius 1, an angle t apart, are joined by a chord of length 2|sin(t/2)|.",
        "Turn x into an angle that grows by one full turn in each period. Return that point of the circle.",
    ),
    mistakes={
        "Your points go half-way round in one period. They must be back where they began.": (
            lambda x, period: _circle(np.pi * x / period)
        ),
        "Your points go twice round in one period, so times half a period apart land together.": (
            lambda x, period: _circle(4 * np.pi * x / period)
        ),
        "Your angle grows by 1 radian in a period. A full turn is more than that.": (
            lambda x, period: _circle(x / period)
        ),
        "You multiply by the period. A longer period should turn the angle more slowly.": (
            lambda x, period: _circle(2 * np.pi * x * period)
        ),
        "A sine alone takes the same value on the way up as on the way down. It needs a partner.": (
            lambda x, period: np.sin(2 * np.pi * x / period)[:, None]
        ),
        "The remainder puts the end of one period far from the start of the next. They are neighbours.": (
            lambda x, period: (x % period)[:, None]
        ),
    },
)


def _negative_offsets(rng: Generator) -> Iterator[Arguments]:
    yield 1.0, -1.0
    for a in (0.01, 100.0, positive(rng)):
        for b in (-2.0, -0.01, -round(rng.uniform(0.1, 1.9), 2)):
            yield a, b


def _other_offsets(rng: Generator) -> Iterator[Arguments]:
    for a in (1.0, 0.01, 100.0, positive(rng)):
        for b in (1.0, 0.0, 2.0, round(rng.uniform(0.1, 1.9), 2)):
            yield a, b


sigmoid_witness = Declaration(
    inputs=_negative_offsets,
    edges=_other_offsets,
    judge=refutes_sigmoid,
    hints=(
        "A diagonal entry is a squared length in feature space. For b < 0, can you make one negative?",
        "For b ≥ 0 the diagonal is no help. A 2 × 2 matrix has a negative eigenvalue if its determinant "
        "is negative, so aim for k(x, z)² > k(x, x)k(z, z).",
        "tanh never exceeds 1. Take x small but not 0, so that k(x, x) is short of 1, and z so large that "
        "k(x, z) is all but 1. What is small or large depends on a.",
    ),
    mistakes={
        SAME_POINT: lambda a, b: [0, 0],
        SATURATED: lambda a, b: [1000, 2000],
        AT_ZERO: lambda a, b: [0, 1],
        NO_WITNESS: lambda a, b: floats(1, -1) / np.sqrt(a),
    },
)


def _histories(rng: Generator) -> Iterator[Arguments]:
    t, ppm = co2_record()
    for cutoff in CUTOFFS:
        past = t < cutoff
        yield t[past], ppm[past] + rng.uniform(3, 6), t[~past & (t < cutoff + HORIZON)]


def _forecast(kernel: Kernel, t: Array, y: Array, t_new: Array) -> Array:
    return KernelRidge(kernel, 1e-6).fit(t, y - y.mean()).predict(t_new) + y.mean()


def _drawn_forecasts() -> Iterator[Arguments]:
    from .figures import FORECAST_YEARS

    t, ppm = co2_record()
    return ((t[t < year], ppm[t < year], t[t >= year]) for year in FORECAST_YEARS)


co2_forecast = Declaration(
    drawn=_drawn_forecasts,
    inputs=_histories,
    judge=forecasts_well,
    allows=("kernelcourse.kernels.*", "kernelcourse.models.*"),
    hints=(
        "Describe the record in words. How many things are going on? Do they add? Is the rise straight?",
        "One kernel must reach across decades. Another must treat times a whole year apart as alike.",
        "Add a kernel with ℓ of some tens of years to one with a period of 1. The readings are precise, "
        "so λ can be as small as 1e-6. Centre y, and put the mean back.",
    ),
    mistakes={
        NO_MEAN: lambda t, y, t_new: _forecast(RBF(50), t, y, t_new) - y.mean(),
        JUMP: lambda t, y, t_new: _forecast(Periodic(1), t, y, t_new),
        DRIFT: lambda t, y, t_new: _forecast(Linear() + Periodic(1), t - t[0], y, t_new - t[0]),
        SEASONS: lambda t, y, t_new: _forecast(RBF(50), t, y, t_new),
    },
)
