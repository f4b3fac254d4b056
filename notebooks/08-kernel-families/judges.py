"""How the answers of lesson 8 are judged, where one right result is not enough. Students are given this."""

from functools import cache
from typing import Any

import numpy as np
from numpy.linalg import norm

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import agree, allowed, require_array, require_close, show
from kernelcourse.exercises.exercise import Function, Wrong


def distances_between(X: Array, Z: Array, order: int = 2) -> Array:
    return norm(X[:, None] - Z, order, axis=2)


def real_columns(answer: Function, x: Array, period: float) -> Any:
    """The answer's matrix, with a complex column counted as two real ones."""
    F = answer(x, period)
    return np.column_stack([np.real(F), np.imag(F)]) if np.iscomplexobj(F) else F


def squared_separations(F: Any, x: Array, _: float) -> Array:
    if isinstance(F, np.ndarray) and F.size > 1 and (F.ndim == 1 or len(F) != len(x)):
        raise Wrong(
            f"expected a matrix with {len(x)} rows, got an array of shape {F.shape}",
            "Your result needs a row for each time, and a column for each coordinate of ψ.",
        )
    images = require_array(F, (len(x), None))
    with np.errstate(all="ignore"):
        return (distances_between(images, images) ** 2).round(12)


def embeds(F: Any, x: Array, period: float) -> None:
    got = require_array(squared_separations(F, x, period), (None, None))
    wanted = (4 * np.sin(np.pi * (x[:, None] - x) / period) ** 2).round(12)
    try:
        require_close(got, wanted)
    except Wrong as wrong:
        why = ""
        if got[wanted == 0].max() > 1e-6:
            why = "Times one period apart must land on the same point, and yours do not."
        elif np.linalg.matrix_rank(F - F[0], tol=1e-9) < 2 < len(x):
            why = (
                "Your points lie on one line. To come back without retracing their steps, they need a plane."
            )
        elif len(x) > 2 and agree(got * wanted.max() / got.max(), wanted):
            why = (
                "Your points make the right shape at the wrong size. Half a period should take them 2 apart."
            )
        raise Wrong(f"squared distances between your rows: {wrong.detail}", why) from None


SAME_POINT = "Your two points are the same, so they test no more than one point does."
NO_WITNESS = (
    "This Gram matrix has no eigenvalue clearly below 0. With a positive diagonal, "
    "it would take k(x, z)² > k(x, x)k(z, z)."
)
AT_ZERO = (
    "With one point at 0, k(x, z) is tanh b however far off the other is. That is no witness unless b < 0."
)
SATURATED = "tanh has flattened every entry to ±1, so K is singular. An eigenvalue of 0 is not negative."


def _why_no_witness(points: Array, K: Array, least: float) -> str:
    if points[0] == points[1]:
        return SAME_POINT
    if abs(K).min() > 1 - 1e-8:
        return SATURATED
    if least < -1e-14:
        return "Your eigenvalue is negative, but too near 0 to be told safely from rounding error."
    return NO_WITNESS if points.all() else AT_ZERO


def refutes_sigmoid(value: Any, a: float, b: float) -> None:
    if isinstance(value, np.ndarray):
        if value.size != 2:
            raise Wrong(
                f"got {show(value)}", "Return just the two points. The check builds their Gram matrix."
            )
        if np.isinf(value).any():
            raise Wrong(f"got {show(value)}", "Infinity is no point on the line. A large number will serve.")
        value = value.ravel()
    points = require_array(value, (2,))
    with np.errstate(over="ignore"):
        K = np.tanh(a * np.outer(points, points) + b)
    if (least := np.linalg.eigvalsh(K)[0]) >= -1e-9:
        raise Wrong(
            f"on {show(points)}, K = {show(K)}, whose least eigenvalue is {least:.3g}",
            _why_no_witness(points, K, least),
        )


TARGET, CUTOFFS, HORIZON = 1.5, (1975, 1980, 1985), 3  # ppm, years, years
NO_MEAN = "Your forecast is near 0 ppm, not near the readings. Centre y to fit, and then put the mean back."
TWO_MEANS = "Your forecast is about twice the readings. If you add the mean back, take it off before the fit."
JUMP = (
    "Your forecast is far off from its very first weeks. Can your model follow the rise up to the last "
    "reading, with this λ? And do you treat t_new just as you treat t?"
)
DRIFT = (
    "Most of your error is in the level and slope of the forecast. The rise is a curve that steepens: which "
    "part of your model carries it three years past the data, and does λ leave it free to?"
)
SEASONS = (
    "Most of your error is in the ups and downs about the trend. Which part of your model knows that "
    "next May will be like last May, and does λ leave it free to say so?"
)


@cache
def co2_record() -> tuple[Array, Array]:
    t, ppm = datasets.co2()
    return t[::4], ppm[::4]


def _why_off(errors: Array, t_new: Array, mean: float) -> str:
    if abs(errors.mean() + mean) < 50:
        return NO_MEAN
    if abs(errors.mean() - mean) < 50:
        return TWO_MEANS
    if abs(errors[:2]).min() > 4:
        return JUMP
    drift = np.polynomial.Polynomial.fit(t_new, errors, 1)(t_new)
    return DRIFT if norm(drift) > norm(errors - drift) else SEASONS


def forecasts_well(value: Any, t: Array, y: Array, t_new: Array) -> None:
    if isinstance(value, np.ndarray) and value.shape == t.shape:
        raise Wrong(
            f"expected {len(t_new)} values, got {len(t)}",
            "You return a value for each past time. The forecast is wanted at t_new.",
        )
    times, ppm = co2_record()
    truth = np.interp(t_new, times, ppm) + y[0] - ppm[0]
    errors = np.clip(require_array(value, t_new.shape) - truth, -1e100, 1e100)
    if (rms := np.sqrt(np.mean(errors**2))) >= TARGET * (1 + allowed(1e-4)):
        raise Wrong(
            f"fitted before {t_new[0] // 1:.0f}, your forecast has an RMS error of {rms:.3g} ppm, "
            f"and must be under {TARGET}",
            _why_off(errors, t_new, y.mean()),
        )
