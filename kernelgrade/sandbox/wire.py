"""The worker's replies: a JSON header, then raw floats. Decoding one can build nothing but plain data."""

import json
import math
import struct
from typing import Any, get_args, get_type_hints

import numpy as np

from kernelcourse.exercises.calling import Failure, Outcome
from kernelgrade.storage import writable

SIZES = struct.Struct("QQ")
"""Of the header and of the floats, in bytes."""
MAX_HEADER = 4 << 20
MAX_DEPTH = 16
MAX_TEXT = 5_000
KINDS = get_args(get_type_hints(Outcome)["kind"])
FAILURES = get_args(Failure)


def encode(outcome: Outcome) -> list[bytes | memoryview]:
    """The pieces of the reply, in order. An array is not copied."""
    floats: list[memoryview] = []

    def set_aside(array: np.ndarray) -> dict[str, tuple[int, ...]]:
        floats.append(np.ascontiguousarray(array, float).ravel().view(np.uint8).data)
        return {"shape": array.shape}

    fields = [outcome.kind, outcome.value, outcome.text, outcome.printed, outcome.failure]
    header = json.dumps(fields, default=set_aside).encode()
    return [SIZES.pack(len(header), sum(map(len, floats))), header, *floats]


def decode(header: bytes | bytearray, floats: bytes | bytearray) -> Outcome:
    """Raises ValueError for anything that `encode` would not have written."""
    numbers, used = np.frombuffer(floats, float), 0

    def value_of(item: Any, depth: int) -> Any:
        nonlocal used
        match item:
            case None:
                return None
            case str():
                return writable(item)
            case list() if depth < MAX_DEPTH:
                return [value_of(inner, depth + 1) for inner in item]
            case {"shape": [*shape]} if len(shape) < MAX_DEPTH and all(map(_is_size, shape)):
                start, used = used, used + math.prod(shape)
                return numbers[start:used].reshape(shape)
        raise ValueError("the value is not plain data")

    try:
        fields = json.loads(header)
    except RecursionError:
        fields = None
    match fields:
        case [str(kind), value, str(text), str(printed), str(failure)] if (
            kind in KINDS and failure in FAILURES
        ):
            texts = writable(text[:MAX_TEXT]), writable(printed[:MAX_TEXT])
            return Outcome(kind, value_of(value, 0), *texts, failure=failure)  # type: ignore[arg-type]
    raise ValueError("the reply is not an outcome")


def _is_size(n: Any) -> bool:
    return type(n) is int and 0 <= n < 2**26
