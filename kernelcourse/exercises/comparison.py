"""Compare two values, and put the difference into words."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Wrong

MAX_SHOWN = 36
_is_lenient = ContextVar("is_lenient", default=False)


@contextmanager
def lenient() -> Iterator[None]:
    """Widen every tolerance inside the block. Grading judges the inputs of its private seed in this way."""
    before = _is_lenient.set(True)
    try:
        yield
    finally:
        _is_lenient.reset(before)


def allowed(tolerance: float) -> float:
    """The tolerance in force. A lenient one asks for a third as many right digits: 10⁻² in place of 10⁻⁶."""
    return tolerance ** (1 / 3) if _is_lenient.get() else tolerance


def require_close(got: Any, expected: Any, tolerance: float = 1e-6) -> None:
    """Raise Wrong unless two plain values agree."""
    if isinstance(expected, np.ndarray):
        got = require_array(got, expected.shape)
    if agree(got, expected, tolerance):
        return
    if isinstance(expected, np.ndarray) and expected.size > MAX_SHOWN:
        worst = np.unravel_index(np.argmax(abs(got - expected)), expected.shape)
        place, got, expected = f"at {list(map(int, worst))}: ", got[worst], expected[worst]
    else:
        place = ""
    if isinstance(expected, np.ndarray):  # rounding leaves specks such as 1e-17 where 0 is meant
        got, expected = (np.where(abs(a) < 1e-14 * abs(a).max(), 0, a) for a in (got, expected))
    digits = 4 if show(got) != show(expected) else 10
    raise Wrong(f"{place}expected {show(expected, digits)}, got {show(got, digits)}")


def require_array(got: Any, shape: tuple[int | None, ...]) -> Array:
    """The value, if it is a finite array of this shape, in which None stands for any size."""
    wanted = _shape_in_words(shape)
    if got is None:
        raise Wrong(f"expected {wanted}, got None", "Your function returns nothing. Is `return` missing?")
    if not isinstance(got, np.ndarray):
        raise Wrong(f"expected {wanted}, got {show(got)}")
    if not shape and got.size == 1:  # a row times a column is a number, though NumPy calls it 1 × 1
        got = got.reshape(())
    if got.ndim != len(shape) or any(size not in (None, n) for size, n in zip(shape, got.shape, strict=True)):
        raise Wrong(f"expected {wanted}, got {_shape_in_words(got.shape)}")
    if not np.isfinite(got).all():
        raise Wrong(
            f"expected finite numbers, got {show(got)}\n"
            "NaN or infinity comes from a division by 0, an overflow, or the root or log of a number below 0."
        )
    return got


def row_products(F: Any, first: Array, *_: Any) -> Array:
    """FFᵀ, on which right feature matrices agree. F must have a row for each row of the first argument."""
    features = require_array(F, (len(first), None))
    return features @ features.T


def agree(a: Any, b: Any, tolerance: float = 1e-6) -> bool:
    """Entry by entry, to a relative tolerance. Entries far below the largest get room for rounding."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        if a.shape != b.shape:
            return False
        tolerance = allowed(tolerance)
        rounding = tolerance * max(1e-3, 1e-2 * np.abs(b[np.isfinite(b)]).max(initial=0))
        return np.allclose(a, b, rtol=tolerance, atol=rounding, equal_nan=True)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(agree(p, q, tolerance) for p, q in zip(a, b, strict=True))
    return type(a) is type(b) and a == b


def show(value: Any, digits: int = 4) -> str:
    """A value as a student would type it. Numbers that are short anyway are shown in full."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size > MAX_SHOWN:
            return f"<{_shape_in_words(value.shape)}>"
        value = value.tolist()
    if isinstance(value, list | tuple):
        more = ", …" if len(value) > MAX_SHOWN else ""
        return f"[{', '.join(show(item, digits) for item in value[:MAX_SHOWN])}{more}]"
    if isinstance(value, float):
        return f"{value + 0.0:.{12 if len(repr(value)) <= 12 else digits}g}"
    return getattr(value, "__name__", repr(value))[:200]


def _shape_in_words(shape: tuple[int | None, ...]) -> str:
    return f"an array of shape {shape}".replace("None", "any") if shape else "a single number"
