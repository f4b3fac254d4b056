"""How the answers of lesson 4 are judged, where one right result is not enough. Students are given this."""

from fractions import Fraction
from typing import Any

import numpy as np

from kernelcourse.exercises.comparison import allowed, require_array, show
from kernelcourse.exercises.exercise import Wrong


def breaks_cauchy_schwarz(value: Any, degree: int, c: float) -> None:
    if isinstance(value, np.ndarray) and value.size == 1:
        raise Wrong(
            f"got {show(value)}", "You return one number. The inequality compares two points, x and z."
        )
    if isinstance(value, np.ndarray) and np.isnan(value).any():
        raise Wrong(
            f"got {show(value)}", "You return NaN. Do you take the root of a negative number, such as c?"
        )
    pair = require_array(value, (2,))
    x, z = map(Fraction, pair)  # exact, so that rounding decides nothing
    if x == z:
        raise Wrong(
            f"got {show(pair)}", "For this c your x and z are the same, which makes the two sides equal."
        )
    xz, xx, zz = ((product + Fraction(c)) ** degree for product in (x * z, x * x, z * z))
    if xz**2 <= xx * zz:
        with np.errstate(all="ignore"):
            K = (np.outer(pair, pair) + c) ** degree
            sides = f"k(x, z)² = {show(K[0, 1] ** 2)} and k(x, x)·k(z, z) = {show(K[0, 0] * K[1, 1])}"
        raise Wrong(
            f"at (x, z) = {show(pair)}, {sides}",
            "Your points obey the inequality here. They must break it for every c < 0 and every degree.",
        )


def squared_length(value: Any, alpha: float, d: int) -> float:
    x = require_array(value, (d,))
    return float(x @ x)


def has_diagonal_minus_one(value: Any, alpha: float, d: int) -> None:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        raise Wrong(
            f"got {show(value)}", "You return a single number. A point has d coordinates, even if d = 1."
        )
    with np.errstate(all="ignore"):
        denominator = 1 - alpha**2 * squared_length(value, alpha, d)
    if abs(denominator) < 1e-9:
        raise Wrong(
            f"at x = {show(value)}, 1 − α²xᵀx = 0",
            "For this α your point makes the denominator zero, so k(x, x) is undefined, not negative.",
        )
    if abs(denominator + 1) > allowed(1e-6):
        inside = "For this α your point has ‖x‖ < 1/α, where the series converges and k(x, x) is positive."
        outside = "Here your point makes k(x, x) negative, but not −1. What must the denominator be?"
        detail = f"at x = {show(value)}, k(x, x) = {show(1 / denominator, 7)}, not −1"
        raise Wrong(detail, inside if denominator > 0 else outside)
