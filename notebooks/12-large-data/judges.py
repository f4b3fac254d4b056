"""How the answers of lesson 12 are judged, where one right result is not enough. Students are given this."""

from typing import Any

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import require_array, row_products, show
from kernelcourse.exercises.exercise import Wrong

REORDERED = "Here you return the right rows, but not in the order in which the rule picks them."


def finite_products(F: Any, K_nm: Array, K_mm: Array) -> Array:
    """FFᵀ, if F is finite."""
    if isinstance(F, np.ndarray) and not np.isfinite(F).all():
        raise Wrong(
            f"got {show(F)}",
            "Your F holds NaN or infinity, as from dividing by 0 or from the root of a negative number. "
            "Take roots of eigenvalues alone, and only of those that count as above 0.",
        )
    return row_products(F, K_nm)


def are_greedy(value: Any, K: Array, m: int, expected: Any) -> None:
    expected = expected.astype(int).tolist()
    detail = f"expected {expected}, got {show(value)}"
    if isinstance(value, np.ndarray) and value.ndim == 1 and len(value) != m:
        raise Wrong(detail, "You return more or fewer than m rows. Exactly m are wanted, the first included.")
    picks = require_array(value, (m,))
    if not np.isin(picks, range(len(K))).all():
        raise Wrong(detail, "Return the landmarks' row numbers, counted from 0.")
    reordered = REORDERED if set(picks) == set(expected) else ""
    if picks[0] != expected[0]:
        mistake = (
            "The row that you return first is not the one with the largest k(x, x). With no landmarks that "
            "is the gap, and the rows are wanted in the order of picking."
        )
        raise Wrong(detail, reordered or mistake)
    if len(set(picks)) < m:
        raise Wrong(
            detail, "A row comes twice. Number the rows as K does, and see that a landmark's gap is 0."
        )
    for t in np.flatnonzero(picks != expected)[:1]:
        so_far = expected[:t]
        gaps = K.diagonal() - np.sum(
            K[so_far] * np.linalg.solve(K[np.ix_(so_far, so_far)], K[so_far]), axis=0
        )
        detail += f"\nWith the landmarks {so_far}, the gaps are {show(gaps.round(12))}"
        raise Wrong(detail, reordered)
