"""How the answers of lesson 11 are judged, where one right result is not enough. Students are given this."""

from typing import Any

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.calling import plain
from kernelcourse.exercises.comparison import agree, allowed, require_array, require_close, show
from kernelcourse.exercises.exercise import Wrong
from kernelcourse.models import svc_objective


def is_stationary(value: object, beta: Array, Phi: Array, y: Array, lam: float, expected: Any) -> None:
    """Agreement with (w, γ). If only one of the two is off, say which."""
    w, gamma = expected
    try:
        require_close(value, expected)
    except Wrong as wrong:
        why = wrong.mistake
        match value.tolist() if isinstance(value, np.ndarray) else value:
            case [first, _] if agree(plain(first), w):
                why = "Your w is right, and your γ is not. Collect the three terms of L that hold ξᵢ."
            case [_, second] if agree(plain(second), gamma):
                why = "Your γ is right, and your w is not. Only two terms of L hold w."
        raise Wrong(wrong.detail, why) from None


def fitted_values(c: object, K: Array, y: Array, lam: float) -> Array:
    return K @ require_array(c, y.shape)


@np.errstate(all="ignore")
def nearly_optimal(value: object, K: Array, y: Array, lam: float, expected: Array) -> None:
    c = require_array(value, y.shape)
    reached, least = svc_objective(c, K, y, lam), svc_objective(expected, K, y, lam)
    if not abs(reached - least) <= allowed(1e-3) * least:  # only rounding error can go below the least
        detail = f"c = {show(c)} has J = {show(reached)}, and the least possible is {show(least)}"
        if least < reached < 1.05 * least:
            detail += (
                ". If your method iterates, let it run longer. If it minimises J itself, it may have stalled "
                "at a corner: the dual has none"
            )
        raise Wrong(detail)
