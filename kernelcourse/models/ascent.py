"""The support vector classifier by coordinate ascent on its dual: the plain method, which lesson 11 derives.

With f = Kc and labels y of ±1, the classifier minimises J(c) = (1/n) Σ max(0, 1 − yᵢfᵢ) + λcᵀKc. Its dual is

    maximise g(β) = Σ βᵢ − (1/4λ) ΣΣ βᵢβⱼyᵢyⱼKᵢⱼ over 0 ≤ βᵢ ≤ 1/n, and then cᵢ = yᵢβᵢ/2λ.

In any one βᵢ, g is a parabola. So move βᵢ to its top, clip it to its limits, and go on to the next.

K is (n, n), and y and coef are (n,). `svc_coefficients` checks its input, and finds the same fit faster.
"""

from collections.abc import Iterator

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.models.losses import svc_dual_objective


def sweeps(K: Array, y: Array, lam: float, floor: float = 0, cap: float = 1) -> Iterator[Array]:
    """Yield c = 0, and then c after each sweep over the points, without end. Every Kᵢᵢ must be positive.

    The steps are taken in yᵢcᵢ = βᵢ/2λ, which is kept between `floor` and cap/2nλ. The defaults are the
    limits 0 ≤ βᵢ ≤ 1/n of the dual, and other values show what goes wrong without them.
    """
    c, ceiling = np.zeros(len(y)), cap / (2 * len(y) * lam)
    while True:
        yield c.copy()
        for i, row in enumerate(K):
            margin = y[i] * (row @ c)
            top = y[i] * c[i] + (1 - margin) / row[i]
            c[i] = y[i] * min(max(top, floor), ceiling)


def svc_objective(coef: Array, K: Array, y: Array, lam: float) -> float:
    """J(c), the mean hinge loss plus the penalty λcᵀKc."""
    return np.maximum(0, 1 - y * (K @ coef)).mean() + lam * coef @ K @ coef


def duality_gap(coef: Array, K: Array, y: Array, lam: float) -> float:
    """J(c) − g(β), for βᵢ = 2λyᵢcᵢ clipped to [0, 1/n]. J(c) is at most this far above its minimum."""
    beta = (2 * lam * y * coef).clip(0, 1 / len(y))
    return svc_objective(coef, K, y, lam) - svc_dual_objective(beta, K, y, lam)
