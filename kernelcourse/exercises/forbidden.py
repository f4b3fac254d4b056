"""Notice an answer that hands its work to the package or to a library's ready-made version."""

import dis
import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cache
from types import CodeType, FrameType
from typing import Any

import kernelcourse
from kernelcourse.exercises.exercise import Exercise, Function

LIBRARIES = ("sklearn", "rapidfuzz")
PARTS = ("kernels", "models", "proofs", "datasets", "widgets", "lessons.*.figures")
READY_MADE = (*(f"{name}.*" for name in LIBRARIES), *(f"kernelcourse.{part}.*" for part in PARTS))


@cache
def is_forbidden(exercise: Exercise, module: str, function: str) -> bool:
    def matches(*patterns: str) -> bool:
        return any(fnmatchcase(f"{module}.{function}", pattern) for pattern in patterns)

    return matches(*exercise.forbids) or (matches(*READY_MADE) and not matches(*exercise.allows))


@contextmanager
def watching(exercise: Exercise, answer: Function) -> Iterator[list[str]]:
    """Collect the names of the forbidden functions that run inside the block."""
    found = [name for name in _packages_used(answer, set()) if name in LIBRARIES]

    def on_event(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and not found:
            module = frame.f_globals.get("__name__", "")
            if is_forbidden(exercise, module, frame.f_code.co_qualname):
                found.append(_name_in_use(exercise, frame))

    before = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield found
    finally:
        sys.setprofile(before)


def _name_in_use(exercise: Exercise, frame: FrameType) -> str:
    """The name that the student typed, as nearly as a frame tells it."""
    module, name = frame.f_globals.get("__name__", ""), frame.f_code.co_name
    if any(pattern.endswith(f".{name}") for pattern in exercise.forbids):
        return name
    if "self" in frame.f_locals:
        name = type(frame.f_locals["self"]).__name__
    if module.startswith("kernelcourse.") and name in kernelcourse.__all__:
        return f"kc.{name}"
    if module.startswith("kernelcourse.datasets."):
        return f"kc.datasets.{name}" if name[0].isalpha() else "kc.datasets"
    public = [part for part in module.split(".") if not part.startswith("_")]
    return ".".join([*public, name] if name[0].isalpha() else public)


def _packages_used(thing: Any, seen: set[int]) -> Iterator[str]:
    """The packages that a function and its helpers name. Compiled calls are invisible to `watching`."""
    thing = inspect.unwrap(thing) if inspect.isroutine(thing) else thing
    if id(thing) in seen:
        return
    seen.add(id(thing))
    home = thing.__name__ if inspect.ismodule(thing) else getattr(thing, "__module__", None)
    yield str(home).partition(".")[0]
    if inspect.isfunction(thing):
        for operation, name in _names(thing.__code__):
            if operation == "IMPORT_NAME":
                yield name.partition(".")[0]
                continue
            used = thing.__globals__.get(name)
            if not inspect.isfunction(used) or used.__globals__ is thing.__globals__:
                yield from _packages_used(used, seen)


@cache
def _names(code: CodeType) -> list[tuple[str, str]]:
    instructions = dis.get_instructions(code)
    names = [(i.opname, i.argval) for i in instructions if i.opname in ("LOAD_GLOBAL", "IMPORT_NAME")]
    return names + [name for inner in code.co_consts if isinstance(inner, CodeType) for name in _names(inner)]
