"""How the answers of lesson 5 are judged, where one right result is not enough. Students are given this."""

from typing import Any

import numpy as np
from numpy.linalg import eigvalsh

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import agree, require_array, show
from kernelcourse.exercises.exercise import Function, Wrong
from kernelcourse.kernels import Kernel, Linear
from kernelcourse.kernels.rules import Exp


def rounding_of(K: Array) -> float:
    return 1e-10 * abs(K).max()


def is_symmetric(K: Array) -> bool:
    return abs(K - K.T).max() <= rounding_of(K)


def _misjudged(K: Array) -> str:
    """What an answer has overlooked, if K is the first matrix that it gets wrong."""
    if not K.any():
        return (
            "You reject the matrix of zeros. Its allowance is 0, so mind any strict inequality or division."
        )
    if not 1e-9 < abs(K).max() < 1e9:
        return "Your verdict changes with the size of the entries. Both allowances must scale with K."
    if not is_symmetric(K):
        return "You accept a matrix that is not symmetric."
    least = eigvalsh(K)[0]
    if least < -rounding_of(K):
        return "You accept a matrix whose least eigenvalue is negative by far more than rounding."
    if least < rounding_of(K) and (K == K.T).all():
        return (
            "You reject a matrix whose least eigenvalue is zero, up to rounding. Semi-definite allows that."
        )
    return ""


def same_verdict(value: Any, K: Array, expected: Array) -> None:
    if value is None:
        require_array(value, ())
    if not (isinstance(value, np.ndarray) and value.shape == () and value in (0, 1)):
        several = isinstance(value, np.ndarray) and value.size > 1
        mistake = "You return several values. The matrix gets one verdict, for all of them together."
        raise Wrong(f"expected a single True or False, got {show(value)}", mistake if several else "")
    if value != expected:
        facts = f"K and Kᵀ differ by up to {abs(K - K.T).max():.2g}"
        facts += f", the least eigenvalue is {eigvalsh(K)[0]:.2g}" if is_symmetric(K) else ""
        facts += f", and rounding may account for {rounding_of(K):.2g}"
        raise Wrong(f"expected {not value}, got {bool(value)}: {facts}", _misjudged(K))


def refutes_difference(value: Any, a: float) -> None:
    if value is None:
        require_array(value, (2, None))
    parts = list(value) if isinstance(value, list) or np.ndim(value) > 1 else []
    if len(parts) != 2 or not all(isinstance(part, np.ndarray) for part in parts):
        raise Wrong(f"expected a pair (points, v), got {show(value)}")
    if any(part.squeeze().ndim > 1 for part in parts):
        raise Wrong(f"got {show(value)}", "You return a matrix. The points and v are each a list of numbers.")
    x, v = (require_array(part.ravel(), (None,)) for part in parts)
    if len(x) != len(v):
        raise Wrong(f"got {len(x)} points and {len(v)} entries", "v needs one entry for each point.")
    with np.errstate(all="ignore"):  # k = 1 + (2 − a)xz + x²z², so vᵀKv is a weighted sum of three squares
        form = v.sum() ** 2 + (2 - a) * (v @ x) ** 2 + (v @ x**2) ** 2
        if form < -((1e-12 * abs(v) @ (1 + x**2)) ** 2):
            return
    if len(set(x)) < 2:
        mistake = "One point cannot refute this claim, because k(x, x) is positive."
    elif not v.any():
        mistake = "v = 0 gives vᵀKv = 0 for every K. A witness makes it negative."
    elif (v >= 0).all() or (v <= 0).all():
        mistake = "Every entry of K is positive, so v needs entries of both signs."
    else:
        mistake = "For this a, your vᵀKv is not negative. Expand k in powers of xz: which term can help you?"
    raise Wrong(f"points {show(x)} and v = {show(v)} give vᵀKv = {show(form)}", mistake)


_TRIAL_POINTS = [
    (np.array([[1], [-0.5]], float), np.array([[2], [0.25], [-1]], float)),
    (np.array([[1, 0.5], [-0.3, 0.8], [0.1, 0]], float), np.array([[0.6, -0.4], [1.1, 0.9]], float)),
    (
        np.array([[0.2, -0.7, 1], [0.9, 0.4, -0.1]], float),
        np.array([[0.5, -0.2, 0.6], [-0.3, 0.1, 0.2], [1, 1, 0]], float),
    ),
]


def _has_exp(kernel: Kernel) -> bool:
    return isinstance(kernel, Exp) or any(map(_has_exp, kernel.parts))


def examine_kernel(answer: Function, lengthscale: float) -> Any:
    """Whether it is proved PSD, its leaves other than Linear, whether it uses exp, and its trial values."""
    kernel = answer(lengthscale)
    if not isinstance(kernel, Kernel):
        return None if kernel is None else type(kernel).__name__
    others = sorted({type(leaf).__name__ for leaf in kernel.leaves() if type(leaf) is not Linear})
    values = np.concatenate([kernel(X, Z).ravel() for X, Z in _TRIAL_POINTS])
    return kernel.is_psd, ", ".join(others), _has_exp(kernel), values


def is_proved_gaussian(value: Any, lengthscale: float) -> None:
    if isinstance(value, str) and value == "method":
        raise Wrong(
            "expected a kernel, got a method", "You return a method without calling it: it lacks its ()."
        )
    if not (isinstance(value, list) and len(value) == 4 and isinstance(value[1], str)):
        raise Wrong(
            f"expected a kernel, got {show(value)}",
            "Return the kernel object that the rules build from `kc.Linear()`, not values or a function.",
        )
    proved, others, has_exp, values = value
    if others:
        raise Wrong(f"it starts from {others}", "The only kernel that you may start from is `kc.Linear()`.")
    if not require_array(proved, ()):
        raise Wrong("its `is_psd` is False", "A step of yours is not one of the rules. See its `proof()`.")
    if not require_array(has_exp, ()):
        raise Wrong(
            "it never uses `.exp()`",
            "Your kernel has finitely many features, like a series cut short. How can you sum all of it?",
        )
    pairs = [(x, z) for X, Z in _TRIAL_POINTS for x in X for z in Z]
    for (x, z), got in zip(pairs, require_array(values, (len(pairs),)), strict=True):
        expected = np.exp(-np.sum((x - z) ** 2) / (2 * lengthscale**2))
        if not agree(np.asarray(got), np.asarray(expected)):
            detail = f"expected k(x, z) = {show(expected, 7)}, got {show(got, 7)}"
            mistake = (
                "For this ℓ your kernel is right on a line, but not beyond. ‖x‖² sums over all d inputs."
            )
            raise Wrong(f"at x = {show(x)}, z = {show(z)}: {detail}", mistake if len(x) > 1 else "")
