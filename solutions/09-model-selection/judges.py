"""How the answers of lesson 9 are judged, where one right result is not enough. Students are given this."""

from typing import Any

import numpy as np

from kernelcourse.exercises.comparison import require_array, show
from kernelcourse.exercises.exercise import Wrong

NO_GAP = "On your data the other points always predict 0, whatever λ is, so the two formulas agree."
SAME_SIGN = (
    "The two formulas differ on your data, but no residual changes sign. "
    "For that, a target must lie strictly between the two predictions of it."
)


def flips_a_sign(value: Any, lam: float) -> None:
    if isinstance(value, np.ndarray) and value.ndim == 3 and value.shape[2] == 1:
        value = value[..., 0]
    if isinstance(value, list) and len(value) == 2 and all(isinstance(part, np.ndarray) for part in value):
        if value[0].shape != (value[1].size, 1):
            raise Wrong(f"x and y must both have shape (n,), but have {value[0].shape} and {value[1].shape}")
        value = np.array([value[0].ravel(), value[1].ravel()])
    if isinstance(value, np.ndarray) and value.shape[1:] == (2,) and len(value) > 2:
        raise Wrong(f"got {show(value)}", "You return a pair for each point. Return all of x, then all of y.")
    x, y = require_array(value, (2, None))
    if not 2 <= (n := len(x)) <= 100:
        why = "With one point left out, there must be another to fit to." if n < 2 else ""
        raise Wrong(f"expected from 2 to 100 points, got {n}", why)
    others = 1 - np.eye(n)
    with np.errstate(all="ignore"):
        true, claimed = (y - x * (others @ (x * y)) / (others @ x**2 + m * lam) for m in (n - 1, n))
        clear = np.minimum(abs(true), abs(claimed)) > 1e-12 * abs(y)
        if not (clear & (np.sign(true) * np.sign(claimed) < 0)).any():
            raise Wrong(
                f"with x = {show(x)} and y = {show(y)}, the true residuals are {show(true)} "
                f"and the claim gives {show(claimed)}",
                SAME_SIGN if (x * (others @ (x * y))).any() else NO_GAP,
            )
