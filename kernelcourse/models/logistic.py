"""The logistic loss: kernel logistic regression, by Newton's method."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kernelcourse.arrays import Array
from kernelcourse.models.base import KernelClassifier, each_column, training_gram
from kernelcourse.models.linalg import ROUNDING, as_problem, require_digits, require_signs, solve_with_offset
from kernelcourse.models.losses import logistic_loss


def sigmoid(t: Array) -> Array:
    """σ(t) = 1/(1 + exp(−t)), without overflow."""
    return np.exp(-logistic_loss(t))


def logistic_coefficients(K: Array, y: ArrayLike, lam: float) -> Array:
    """The c, (n,), that minimises (1/n) Σ log(1 + exp(−yᵢfᵢ)) + λcᵀKc, where f = Kc and y is ±1."""
    K, y = as_problem(K, y, lam, trusted=False)
    require_signs(y)
    return _newton(K, y, lam, offset=False)[0]


def _newton(K: Array, y: Array, lam: float, offset: bool) -> tuple[Array, float]:
    """c and the offset b, for f = Kc + b.

    The gradient is Kg/n, for g = 2nλc − y·σ(−yf). Newton's step d solves (WK + 2nλI)d = −g, where
    W = diag(σ(f)σ(−f)): it is a ridge fit with a weight on each point. With an offset, Σc stays 0.
    """
    n = len(y)
    c, b, f, scratch = np.zeros(n), 0.0, np.zeros(n), np.empty_like(K)

    def objective(c: Array, f: Array) -> float:
        return logistic_loss(y * f).mean() + lam * (c @ f)

    for _ in range(200):
        wrong = sigmoid(-y * f)
        g = 2 * n * lam * c - y * wrong
        weights = np.maximum(wrong * (1 - wrong), 1e-100)
        scratch[:] = K
        d, db = solve_with_offset(scratch, 2 * n * lam / weights, -g / weights, 0 if offset else None)
        df = K @ d + db
        value, slope = objective(c, f), g @ df / n
        if abs(slope) <= 1e-9 * value:  # this near, a full step doubles the number of correct digits
            require_digits(K.diagonal(), c + d, y)
            return c + d, b + db
        t = 1.0
        while t > 1e-10 and objective(c + t * d, f + t * df) > value + t * slope / 10:
            t /= 2
        c, b, f = c + t * d, b + t * db, f + t * df
    raise ValueError(f"Newton's method did not converge: {ROUNDING}")


class KernelLogistic(KernelClassifier):
    """Kernel logistic regression: the loss is log(1 + exp(−y·f(x)))."""

    def solve(self, X: Array, y: Array) -> tuple[Array, Any]:
        K = training_gram(self.kernel, X)
        return each_column(lambda signs: _newton(K, signs, self.lam, self.offset), y)

    def probability(self, X: ArrayLike) -> Array:
        """For two labels σ(f(x)), the probability of `classes_[1]`, (m,). For more, `predict_proba`."""
        P = self.predict_proba(X)
        return P[:, 1] if len(self.classes_) == 2 else P

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each label's σ(f(x)), scaled so that they sum to 1, with a row for each point."""
        f = self.decision_function(X)
        losses = logistic_loss(np.column_stack([-f, f]) if f.ndim == 1 else f)  # −log σ(f)
        P = np.exp(losses.min(axis=1, keepdims=True) - losses)
        return P / P.sum(axis=1, keepdims=True)
