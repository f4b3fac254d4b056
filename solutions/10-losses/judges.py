"""How the answers of lesson 10 are judged, where one right result is not enough. Students are given this."""

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import allowed, require_array, require_close, show
from kernelcourse.exercises.exercise import Wrong


def fools_least_squares(value: object, gap: float) -> None:
    if isinstance(value, list) and [getattr(part, "ndim", None) for part in value] == [2, 1]:
        raise Wrong(f"got {show(value)}", "Return the points alone. Their labels follow from them.")
    if isinstance(value, np.ndarray) and value.ndim == 2 and len(value) == 2 < value.shape[1]:
        raise Wrong(f"got the shape {value.shape}", "Each point must be a row of two coordinates.")
    X = require_array(value, (None, 2))
    if not 1 <= len(X) <= 1000:
        raise Wrong(f"got {len(X):,} points", "Use between 1 and 1,000 points. A handful is enough.")
    if (furthest := np.abs(X).max()) > 1e6:
        raise Wrong(f"one coordinate has the size {show(furthest)}", "No coordinate may lie beyond ±10⁶.")
    if (nearest := np.abs(X[:, 0]).min()) < gap * (1 - allowed(1e-9)):
        raise Wrong(
            f"one point's first coordinate is only {show(nearest)} from zero",
            "Every point must stay at least `gap` away from the vertical axis.",
        )
    y = np.sign(X[:, 0])
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    w = Vt.T @ (s / (s**2 + len(X) * 1e-3) * (U.T @ y))
    if (least := (y * (X @ w)).min()) >= 0:
        raise Wrong(
            f"ridge finds w = {show(w)}, and the smallest margin is {show(least)}",
            "Ridge regression puts none of your points on the wrong side. What would make it tilt its line?",
        )


def is_logistic_loss(value: object, margins: Array, expected: Array) -> None:
    """Agreement with the reference. There are many ways to fail at an extreme margin, but only two kinds."""
    losses, mistake = expected, ""
    if abs(margins).max() > 709 and isinstance(value, np.ndarray) and value.shape == losses.shape:
        if not (abs(value) < 1e300).all():
            mistake = (
                "At an extreme margin some step leaves the range of floats, although the loss itself is of "
                "ordinary size."
            )
        elif (value < 0.99 * losses)[margins < -50].any():
            mistake = (
                "Your loss is too small at a very negative margin, where it should be close to −m. A cap, or "
                "a guard inside the logarithm, would only hide the overflow."
            )
    try:
        require_close(value, losses)
    except Wrong as wrong:
        raise Wrong(wrong.detail, wrong.mistake or mistake) from None
