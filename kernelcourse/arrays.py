"""Turn what users pass into float arrays, or say what is wrong with it."""

import math
import numbers
from dataclasses import fields
from functools import partial
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def as_floats(values: ArrayLike, name: str) -> Array:
    """A finite float64 array of any shape. Integers are converted first, so that they cannot overflow."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cUS" or (array.dtype == object and str in map(type, array.flat)):
            raise TypeError("it holds " + ("complex numbers" if array.dtype.kind == "c" else "text"))
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return array


def as_points(values: ArrayLike, name: str) -> Array:
    """An (n, d) array with a point in each row. A 1-D array is n points on a line."""
    array = as_floats(values, name)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"{name} must have shape (n,) or (n, d) and not be empty, but has {array.shape}")
    return np.ascontiguousarray(array.reshape(len(array), -1))


class Checked:
    """A dataclass whose fields state their ranges by their types. A value out of range is a ValueError."""

    def __post_init__(self: Any) -> None:
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            for require in getattr(field.type, "__metadata__", ()):
                require(name, value)
            if isinstance(value, np.generic):  # a float32 or uint8 would spoil the arithmetic
                object.__setattr__(self, name, value.item())


def require_finite(name: str, value: float) -> None:
    if not (isinstance(value, numbers.Real) and math.isfinite(value)):
        raise ValueError(f"{name} must be a finite number, but is {value!r}")


def require_positive(name: str, value: float, *, or_zero: bool = False) -> None:
    if not (isinstance(value, numbers.Real) and math.isfinite(value)) or value < 0 or not (value or or_zero):
        raise ValueError(f"{name} must be a finite number {'≥' if or_zero else '>'} 0, but is {value!r}")


def require_count(name: str, value: int, *, least: int = 1) -> None:
    if not isinstance(value, numbers.Integral) or value < least:
        raise ValueError(f"{name} must be a whole number ≥ {least}, but is {value!r}")


def require_lengthscale(name: str, value: Any) -> None:
    for each in value if isinstance(value, tuple) and value else [value]:
        require_positive(name, each)


def require_flag(name: str, value: bool) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, but is {value!r}")


# The ranges of parameters. Each type carries the check that enforces it.
Flag = Annotated[bool, require_flag]
Finite = Annotated[float, require_finite]
Positive = Annotated[float, require_positive]
NonNegative = Annotated[float, partial(require_positive, or_zero=True)]
Lengthscale = Annotated[float | tuple[float, ...], require_lengthscale]
Count = Annotated[int, require_count]  # 1, 2, 3, …
Whole = Annotated[int, partial(require_count, least=0)]  # 0, 1, 2, …


def as_words(values: Any, name: str) -> Array:
    """An (n,) array of Python strings. A single column of strings will do."""
    array = np.asarray(values, dtype=object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1 or not all(issubclass(kind, str) for kind in set(map(type, array)) or {object}):
        raise ValueError(f"{name} must be a list of one or more strings, such as ['cat', 'hat']")
    return array


def as_points_or_words(values: Any, name: str) -> Array:
    """`as_words` if the first entry is text, and otherwise `as_points`."""
    array = values if isinstance(values, np.ndarray) else np.asarray(values, dtype=object)
    return (as_words if array.size and isinstance(array.flat[0], str) else as_points)(values, name)


def column_names(values: Any) -> list[Any] | None:
    """A data frame's names for its columns, or None for any other array."""
    return list(values.columns) if hasattr(values, "columns") else None


def in_column_order(values: Any, names: list[Any] | None, name: str = "X") -> Any:
    """A data frame with its columns in the order of `names`. Without names, columns go by position."""
    own = column_names(values)
    if names is None or own is None or own == names:
        return values
    if set(own) != set(names) or not len(own) == len(names) == len(set(names)):
        raise ValueError(f"{name} must have the columns {names}, each once, but has {own}")
    return values[names]


def require_memory(what: str, rows: int, columns: int, advice: str) -> None:
    """Refuse a float array unless two of its size fit in the free memory: a fit needs a working copy."""
    size = 8 * rows * columns
    if size > 2**26:  # smaller arrays are not worth the question
        from kernelcourse.memory import free_memory

        free = free_memory()
        if 2 * size > free:
            raise ValueError(
                f"{what} is too large for memory: {rows:,} × {columns:,} numbers take {size // 10**6:,} MB, "
                f"working with them takes twice that, and {free // 10**6:,} MB is free. {advice}"
            )
