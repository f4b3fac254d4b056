"""How the answers of lesson 7 are judged, where one right result is not enough. Students are given this."""

from typing import Any

import numpy as np
from numpy.linalg import matrix_rank, norm

from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import agree, require_array, require_close, show
from kernelcourse.exercises.exercise import Wrong

LOOSE = 1e-4  # a tolerance with room for a vanishing λ on the diagonal, or the root of a rounding error


def judge_features(value: Any, K: Array) -> None:
    if isinstance(value, np.ndarray) and value.ndim != 2:
        raise Wrong(f"got {show(value)}", "F must be a matrix, with a row for each point.")
    if isinstance(value, np.ndarray) and np.isnan(value).any():
        mistake = "F holds NaN. Do you take the root of a negative number? Rounding can push a 0 below zero."
        raise Wrong(f"got {show(value)}", mistake)
    F = require_array(value, (None, None))
    try:
        require_close(F @ F.T, K, LOOSE)
    except Wrong as wrong:
        mistake = ""
        if agree(F.T @ F, K):
            mistake = "You have FᵀF = K. The features of a point belong in a row."
        elif len(F) == len(K) and matrix_rank(F) < matrix_rank(K):
            mistake = (
                "F has too few independent features. K needs one for each positive eigenvalue, however small."
            )
        elif len(F) == len(K) > 1 and agree(F @ F.T, K + (F[0] @ F[0] - K[0, 0]) * np.eye(len(K)), 1e-9):
            mistake = "Here your F Fᵀ is K with a number added to its diagonal. It must be K itself."
        raise Wrong(f"F Fᵀ: {wrong.detail}", mistake) from None


def judge_steepest(value: Any, K: Array, i: int, j: int, expected: Array) -> None:
    coef, best = require_array(value, (len(K),)), expected
    if agree(coef, best, LOOSE):
        return
    size, rise = np.sqrt(coef @ K @ coef), K[i] - K[j]
    if size and agree(coef / size, best, LOOSE):
        mistake = "Your function has the right shape here, but its norm is not 1."
    elif abs(size - 1) < LOOSE:
        mistake = "Your function has norm 1, but another is steeper. When is Cauchy–Schwarz an equality?"
    else:
        mistake = "Your function has neither norm 1 nor the best shape. Find the shape first, then scale it."
    detail = f"c = {show(coef)} has ‖f‖ = {size:.6g} and f(xᵢ) − f(xⱼ) = {rise @ coef:.6g}"
    raise Wrong(f"{detail}. The best with ‖f‖ = 1 is {rise @ best:.6g}", mistake)


def judge_weights(value: Any, w: Array, Phi: Array, Psi: Array, expected: Array) -> None:
    v, shortest = require_array(value, Psi.shape[1:]), expected
    if agree(v, shortest, LOOSE):
        return
    if agree(Psi @ v, Phi @ w):
        mistake = "Your v gives the right function, but a shorter one does too. Part of it is invisible to Ψ."
        raise Wrong(f"‖v‖ = {norm(v):.6g}, and the least possible is {norm(shortest):.6g}", mistake)
    detail = f"Φw = {show(Phi @ w, 7)}, but Ψv = {show(Psi @ v, 7)}"
    raise Wrong(detail, "Your v describes another function: its values differ from those of f.")
