"""How the answers of lesson 3 are judged, where one right result is not enough. Students are given this."""

import numpy as np
from numpy.linalg import norm
from scipy.linalg import null_space

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import agree, allowed, require_array, show
from kernelcourse.exercises.exercise import Wrong

RATIO_TOLERANCE = 1e-3
SPLIT_TOLERANCE = 1e-5


def splits_rightly(value: object, w: Array, Phi: Array, expected: Array) -> None:
    parts, right = require_array(value, (2, len(w))), expected
    if agree(parts, right, SPLIT_TOLERANCE):
        return
    detail = f"expected {show(right, 6)}, got {show(parts, 6)}"
    if not agree(parts.sum(axis=0), w, SPLIT_TOLERANCE):
        raise Wrong(detail, "Your two parts do not add up to w.")
    if norm(parts[0] @ null_space(Phi, 1e-10)) > SPLIT_TOLERANCE * (norm(parts[0]) + 1e-3):
        raise Wrong(detail, "Your first part is not in the span of the rows.")
    raise Wrong(detail, "Your second part is not orthogonal to every row.")


def frame_along(phi: Array) -> Array:
    """A unit vector along φ and one across it, as rows."""
    return np.array([phi, [-phi[1], phi[0]]]) / norm(phi)


def ratio_reached(value: object, phi: Array, *_: object) -> float:
    """The same for every multiple and mirror image of w, so a mistake is known in any of these forms."""
    w = require_array(value, (2,))
    if not w.any():
        raise Wrong("w is zero", "The claim holds for w = 0, so that refutes nothing.")
    return abs(frame_along(phi) @ w).sum() / np.hypot(*w)


def overshoots(value: object, phi: Array, ratio: float) -> None:
    w, got = require_array(value, (2,)), ratio_reached(value, phi)
    along, across = abs(frame_along(phi) @ w)
    if not abs(got - ratio) <= allowed(RATIO_TOLERANCE):
        raise Wrong(
            f"the parts of w = {show(w)} have lengths {show(along)} and {show(across)}, "
            f"which add up to {show(got, 5)} times its own",
            "One of the two parts of your w is zero, and then the lengths do add." if got < 1 + 1e-9 else "",
        )
