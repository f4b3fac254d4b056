"""How the verdicts of "kernel or not?" are judged. Students are given this: it holds no verdict."""

import math
from typing import Any

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import agree, require_array, show
from kernelcourse.exercises.exercise import Function, Wrong
from kernelcourse.kernels import Kernel, Linear

NUMBERS = np.arange(1, 13)
SETS = np.arange(16)  # bit m says whether the set holds m
MEMBERS = (SETS[:, None] >> np.arange(4)) & 1
GRID = np.linspace(0, 3, 7)


def _examine(value: Any, points: Array, as_number: Function = float) -> Any:
    """A kernel's proof and Gram matrix, or a witness's points and v."""
    if isinstance(value, Kernel):
        by_rules = value.is_psd and all(type(leaf) is Linear for leaf in value.leaves())
        return "kernel", by_rules, _is_pointwise(value, points), value(points)
    if isinstance(value, tuple | list | np.ndarray) and len(value) == 2:
        return "witness", [as_number(point) for point in value[0]], np.ravel(value[1])
    return None


def _is_pointwise(kernel: Kernel, points: Array) -> bool:
    """Whether the points have the same features when they come two at a time, and in another order."""
    K, order = kernel(points), np.random.default_rng(0).permutation(len(points))
    try:
        rows = [kernel(points[few], points) for few in np.array_split(order, len(points) // 2)]
    except ValueError:  # the number of features has changed
        return False
    return np.allclose(np.vstack(rows), K[order])


def _bits(members: Any) -> int:
    if not isinstance(members, set | frozenset) or not members <= {0, 1, 2, 3}:
        raise ValueError(f"each point must be a set of numbers from 0 to 3, such as {{0, 2}}, not {members}")
    return sum(2**member for member in members)


def on_numbers(answer: Function) -> Any:
    return _examine(answer(), NUMBERS)


def on_half_line(answer: Function) -> Any:
    return _examine(answer(), GRID)


def on_sets(answer: Function) -> Any:
    return _examine(answer(), MEMBERS, _bits)


def _gram(k: Function, points: Array) -> Array:
    return np.array([[k(x, z) for z in points.tolist()] for x in points.tolist()], float)


def _settles(value: Any, k: Function, domain: Array) -> None:
    match value:
        case ["kernel", np.ndarray() as by_rules, np.ndarray() as is_pointwise, got]:
            K = _gram(k, domain)
            got = require_array(got, K.shape)
            if not agree(got, K, 1e-9):
                i, j = np.unravel_index(abs(got - K).argmax(), K.shape)
                x, z = (MEMBERS if domain is SETS else domain)[[i, j]]
                detail = (
                    f"at {show(x)} and {show(z)}: expected {show(K[i, j], 10)}, got {show(got[i, j], 10)}"
                )
                raise Wrong(detail, "You have built another function.")
            if not by_rules.all() or np.linalg.eigvalsh(K)[0] < -1e-9:
                raise Wrong("", "Start from `kc.Linear()` alone, and use only the rules. See its `proof()`.")
            if not is_pointwise.all():
                raise Wrong(
                    "Your features changed when the points came two at a time, in another order.",
                    "Rule 6 needs a map of each point alone: row i of `psi(X)` may depend only on `X[i]`.",
                )
        case ["witness", points, v]:
            _refutes(require_array(points, (None,)), require_array(v, (None,)), k, domain)
        case _:
            raise Wrong("", "Return either a kernel object or a pair `points, v`.")


def _refutes(points: Array, v: Array, k: Function, domain: Array) -> None:
    if not 0 < len(points) == len(v) <= 50:
        raise Wrong(
            f"got {len(points)} points and {len(v)} entries", "Give 1 to 50 points, each with its entry of v."
        )
    if not ((points >= 0) & (points <= 1e6) if domain is GRID else np.isin(points, domain)).all():
        raise Wrong(f"got the points {show(points)}", "A point lies outside the function's domain.")
    K = _gram(k, points if domain is GRID else points.astype(int))
    unit = v / (abs(v).max() or 1)
    if unit @ K @ unit >= -1e-12 * (abs(unit) @ abs(K) @ abs(unit)):
        raise Wrong(f"K = {show(K)} and v = {show(v)}", "Your vᵀKv is not negative, so this is no witness.")


def settles_min(value: Any) -> None:
    _settles(value, min, NUMBERS)


def settles_max(value: Any) -> None:
    _settles(value, max, NUMBERS)


def settles_gcd(value: Any) -> None:
    _settles(value, math.gcd, NUMBERS)


def settles_log(value: Any) -> None:
    _settles(value, lambda x, z: math.log1p(x * z), GRID)


def settles_overlap(value: Any) -> None:
    _settles(value, lambda a, b: bool(a & b), SETS)


def settles_shared_subsets(value: Any) -> None:
    _settles(value, lambda a, b: 2 ** (a & b).bit_count(), SETS)
