"""How the answers of lesson 12 are judged, where one right result is not enough. Students are given this."""

from typing import Any

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import require_array, row_products, show
from kernelcourse.exercises.exercise import Wrong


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
        raise Wrong(detail, "You return more or fewer than m rows. The first pick is one of the m.")
    picks = require_array(value, (m,))
    if not np.isin(picks, range(len(K))).all():
        raise Wrong(detail, "Return the landmarks' row numbers, counted from 0.")
    if picks[0] != expected[0]:
        raise Wrong(detail, "Your first pick lacks the largest gap. With no landmarks, a gap is k(x, x).")
    if len(set(picks)) < m:
        raise Wrong(
            detail, "A row comes twice. Number the rows as K does, and see that a landmark's gap is 0."
        )
    for t in np.flatnonzero(picks != expected)[:1]:
        so_far = expected[:t]
        gaps = K.diagonal() - np.sum(
            K[so_far] * np.linalg.solve(K[np.ix_(so_far, so_far)], K[so_far]), axis=0
        )
        raise Wrong(f"{detail}\nWith the landmarks {expected[:t]}, the gaps are {show(gaps.round(3))}")
