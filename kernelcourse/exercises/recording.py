"""Read a lesson's checks.zip: the inputs of its exercises, and what the reference and each mistake gave.

It holds a JSON file for each exercise, and no pickle. The instructor's `make notebooks` writes it.
"""

import json
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from kernelcourse.exercises.calling import Outcome
from kernelcourse.exercises.cases import Case
from kernelcourse.exercises.exercise import Exercise
from kernelcourse.lessons import load_module

FILE = "checks.zip"


@dataclass(frozen=True)
class Recording:
    folder: Path
    exercise: Exercise
    cases: list[Case]
    drawn: list[Any]
    """The reference's results that a figure shows until the student has written their own function."""


@cache
def recorded_names(folder: Path) -> list[str]:
    if not (folder / FILE).exists():
        return []
    with ZipFile(folder / FILE) as archive:
        return [name.removesuffix(".json") for name in archive.namelist()]


@cache
def read_recording(folder: Path, name: str) -> Recording:
    with ZipFile(folder / FILE) as archive:
        stored = decode(archive.read(f"{name}.json"), folder)
    exercise = Exercise(**stored["exercise"])
    return Recording(folder, exercise, [_case(exercise, case) for case in stored["cases"]], stored["drawn"])


def decode(text: str | bytes, folder: Path) -> Any:
    return json.loads(text, object_hook=partial(_rebuild, folder))


def _rebuild(folder: Path, item: dict[str, Any]) -> Any:
    """The value that a JSON object stands for, where JSON has no form of its own for it."""
    match item:
        case {"$array": values, "dtype": dtype, "shape": shape}:
            return np.array(values, dtype).reshape(shape)
        case {"$scalar": value, "dtype": dtype}:
            return np.dtype(dtype).type(value)
        case {"$tuple": items}:
            return tuple(items)
        case {"$judge": name, "module": module}:
            return getattr(load_module(folder, module), name)
        case {"$package": name, "module": module}:
            found = getattr(import_module(f"kernelcourse.{module}"), name)
            return found(**item["fields"]) if "fields" in item else found
    return item


def _case(exercise: Exercise, stored: dict[str, Any]) -> Case:
    outcomes = {label: Outcome(*fields) for label, fields in stored["outcomes"].items()}
    variants = {int(i): _case(exercise, case) for i, case in stored["variants"].items()}
    return Case(exercise, stored["arguments"], stored["is_edge"], outcomes, variants)
