"""How the answers of lesson 11 are judged, where one right result is not enough. Students are given this."""

from typing import Any

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.calling import plain
from kernelcourse.exercises.comparison import agree, allowed, require_array, require_close, show
from kernelcourse.exercises.exercise import Wrong
from kernelcourse.models import svc_objective


def _half_right(right: str, other: str, got: Any, wanted: Array, lead: str) -> str:
    """What to say when one of w and γ is right. The lead is to the derivation, so a wrong shape gets none."""
    if getattr(plain(got), "shape", wanted.shape) != wanted.shape:
        return (
            f"Here your {right} is right, but your {other} has the shape {np.shape(got)}, not {wanted.shape}."
        )
    return f"Here your {right} is right, and your {other} is not. {lead}"


def is_stationary(value: object, beta: Array, Phi: Array, y: Array, lam: float, expected: Any) -> None:
    """Agreement with (w, γ). If only one of the two is off, say which."""
    w, gamma = expected
    try:
        require_close(value, expected)
    except Wrong as wrong:
        why = wrong.mistake
        match value.tolist() if isinstance(value, np.ndarray) else value:
            case [first, second] if agree(plain(first), w):
                why = _half_right("w", "γ", second, gamma, "Collect the three terms of L that hold ξᵢ.")
            case [first, second] if agree(plain(second), gamma):
                why = _half_right("γ", "w", first, w, "Only two terms of L hold w.")
        raise Wrong(wrong.detail, why) from None


def fitted_values(c: object, K: Array, y: Array, lam: float) -> Array:
    return K @ require_array(c, y.shape)


def _require_coefficients(value: object, n: int) -> Array:
    if isinstance(value, np.ndarray):
        detail = f"expected an array of shape {(n,)}, got one of shape {value.shape}"
        if value.shape == (n, 1):
            raise Wrong(detail, "Your coefficients come as a column. They need one axis, like y.")
        if value.ndim == 1 and len(value) < n:
            mistake = (
                "You return fewer coefficients than there are points. Each point has one, in its own place, "
                "even if it is no support vector and its coefficient is 0."
            )
            raise Wrong(detail, mistake)
    return require_array(value, (n,))


@np.errstate(all="ignore")
def nearly_optimal(value: object, K: Array, y: Array, lam: float, expected: Array) -> None:
    c = _require_coefficients(value, len(y))
    reached, least = svc_objective(c, K, y, lam), svc_objective(expected, K, y, lam)
    if not abs(reached - least) <= allowed(1e-3) * least:  # only rounding error can go below the least
        detail = f"c = {show(c)} has J = {show(reached)}, and the least possible is {show(least)}"
        if least < reached < 1.05 * least:
            detail += (
                ". If your method iterates, let it run longer. If it minimises J itself, it may have stalled "
                "at a corner: the dual has none"
            )
        raise Wrong(detail)
