"""Small arrays that meet a problem's facts, on which to refute a link. They never decide a mark."""

import ast
from contextlib import suppress
from functools import cache

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.proofs.derivation import Claim, Example
from kernelcourse.proofs.numeric import Budget, Numbers, TooLarge, evaluate
from kernelcourse.proofs.problem import Problem

SIZES = [(2, 1), (1, 2), (2, 2), (2, 1), (1, 2), (2, 2), (3, 2), (2, 3), (3, 3)]  # n and D


def counterexample(problem: Problem, link: Claim, budget: Budget) -> tuple[Example, Array, Array] | None:
    """The first example on which the link is false, with its free indices, from 1, and its two sides."""
    for index in range(len(SIZES)):
        with suppress(TooLarge, ValueError, ArithmeticError), np.errstate(all="raise", under="ignore"):
            numbers = Numbers(arrays := example(problem, index), problem.arrays, budget)
            numbers.sizes |= sizes(index)
            facts = (numbers.holds(*fact, problem.scope) for fact in problem.equations)
            if (at := numbers.failure(*link, problem.scope)) is not None and all(facts):
                left, right = (evaluate(side, {**problem.scope, **at}, numbers) for side in link[::2])
                return arrays | {name: place + 1 for name, place in at.items()}, left, right
    return None


def sizes(index: int) -> dict[str, int]:
    n, D = SIZES[index]
    return {"n": n, "D": D, "r": min(n, D), "d": D, "m": n + 1}


@cache
def example(problem: Problem, index: int) -> Example:
    """U and V have orthonormal columns, S has one 1 in each row, and a fact `name = …` sets that name."""
    rng, arrays = np.random.default_rng(index), {}
    for name, axes in problem.arrays.items():
        shape = [sizes(index)[axis] for axis in axes.strip("1")]
        if name in ("U", "V"):
            turn = np.eye(shape[0] + 1)
            turn[:2, :2] = [[0.6, -0.8], [0.8, 0.6]] if shape[0] > 1 else np.eye(2)
            arrays[name] = rng.permutation(turn[:-1, : shape[1]])
        elif name == "S":
            arrays[name] = rng.choice(np.eye(shape[1]), shape[0])
        elif name not in ("n", "ones") and not name.startswith("I_"):
            arrays[name] = rng.choice(
                problem.entries.get(name, (-2, -1, 1, 2, 3) if axes else (0.5, 2, 3)), shape
            )

    def value(tree: ast.expr, **changes: Array) -> Array:
        numbers = Numbers(arrays | changes, problem.arrays)
        numbers.sizes |= sizes(index)
        return evaluate(tree, problem.scope, numbers)

    for place, (left, _, right) in enumerate(problem.equations):
        if place < len(problem.solve_for):
            name, gap = problem.solve_for[place], ast.BinOp(left, ast.Sub(), right)
            slopes = [value(gap, **{name: arrays[name] + e}) - value(gap) for e in np.eye(len(arrays[name]))]
            arrays[name] = arrays[name] - np.linalg.pinv(np.transpose(slopes), 1e-8) @ value(gap)
        elif isinstance(left, ast.Name):
            arrays[left.id] = value(right)
    return arrays
