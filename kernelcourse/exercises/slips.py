"""Mistakes that can happen in any exercise: a lost sign or factor, a wrong shape, a trap of Python's."""

from collections.abc import Callable, Iterator

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.cases import Case
from kernelcourse.exercises.comparison import show

Slip = Callable[[Array, Case], Array]
"""What the slip would make of the right result."""

ERRORS = {
    "'bitwise_xor'|for \\^": "In Python `^` is not a power. That is written `**`.",
    "truth value of an array": (
        "Python's `if`, `and`, `max` and `min` work on single numbers, and yours meets a whole array. "
        "NumPy has `np.where` and `np.maximum` for that."
    ),
    "arrays can be converted to Python scalars": (
        "A function for single numbers, such as those of `math`, is given a whole array."
    ),
    "math domain error|expected a (nonnegative|positive) input": (
        "You take the root or the logarithm of a number that is too low to have one. Check its sign."
    ),
    "matmul: Input operand 1 has a mismatch|not aligned": (
        "The shapes in a product do not fit. In `A @ B`, A needs as many columns as B has rows. "
        "A vector counts as a row on the left and as a column on the right, with or without `.T`."
    ),
    "__array_ufunc__=None": (
        "A NumPy function is given a kernel, but it works on numbers. "
        "Kernels are combined by operators and by their own methods."
    ),
    "'(builtin_function_or_)?method'|'function' object has no|result is a (builtin_function_or_)?method": (
        "A method is named, but it does nothing until it is called with brackets."
    ),
    "^NotImplementedError": (
        "A line `raise NotImplementedError()` is still there. Delete it once its function is written, "
        "and `return` the result."
    ),
    "^NameError": "Your answer uses a name that is not defined. Is it misspelt, or is its cell yet to run?",
}
"""A pattern in an error's text, and the mistake that causes it."""

CHANGES: dict[str, Callable[[Array], Array]] = {
    "Your result is the transpose of the one asked for. What do its rows stand for?": np.transpose,
    "Your result has the right size and the wrong sign.": np.negative,
    "Your result has lost its signs: it is the absolute value of the one asked for.": np.abs,
    "Your result is the square of the one asked for.": np.square,
    "Your result is the square root of the one asked for.": np.sqrt,
    "Your result is the reciprocal of the one asked for.": np.reciprocal,
    "You return the sum of the values asked for. Return each of them.": np.sum,
    "You return the mean of the values asked for. Return each of them.": np.mean,
    "Your numbers are right, but in reverse order.": lambda right: right[..., ::-1] if right.ndim else right,
    "Your numbers are right, but they are sorted.": lambda right: np.sort(right) if right.ndim else right,
    "Your numbers are right, but the zeros among them are left out.": lambda right: right[right != 0],
    "Your numbers are right, but they are wrapped in one axis too many.": lambda right: right[None],
    "Your numbers are right, but they come as a column.": lambda right: right.reshape(-1, 1),
    "Your numbers are right, but they are flattened into one axis.": np.ravel,
    "Your numbers are right, but rounded to whole numbers. Is an array of integers holding them?": np.trunc,
}


def slips(got: Array, case: Case) -> Iterator[tuple[str, Slip]]:
    """Guesses at how the right result became `got` on one input, to be tried on all the others."""
    if not got.any():
        return
    for sentence, change in CHANGES.items():
        yield sentence, lambda right, _, change=change: change(right)  # type: ignore[misc]
    if got.shape != case.expected.shape:
        return
    if ratio := np.sum(got * case.expected) / np.sum(case.expected**2):
        yield f"Your result is always {show(ratio)} times the right one.", lambda right, _: ratio * right
    shift = np.mean(got - case.expected)
    yield f"Your result is always off by {show(shift)}.", lambda right, _: right + shift
    for name in _quantities(case):
        for power, verb in (1, "multiplied"), (-1, "divided"):
            yield f"Your result is the right one {verb} by {name}.", _scaling(name, power)


def _scaling(name: str, power: int) -> Slip:
    return lambda right, case: right * np.float64(_quantities(case).get(name, np.nan)) ** power


def _quantities(case: Case) -> dict[str, float]:
    """The numbers that a factor is likely to be: each parameter, and each array's number of rows."""
    named = list(zip(case.exercise.parameters, case.arguments, strict=True))
    numbers = {f"`{name}`": value for name, value in named if isinstance(value, int | float)}
    return {f"`len({name})`": len(value) for name, value in named if isinstance(value, np.ndarray)} | numbers
