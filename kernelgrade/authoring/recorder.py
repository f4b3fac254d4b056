"""Record a lesson's checks: what the reference and each mistake give on the notebook's inputs."""

import json
from dataclasses import fields, is_dataclass
from functools import partial
from inspect import isfunction
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from kernelcourse.exercises.calling import Outcome, run
from kernelcourse.exercises.cases import REFERENCE, Case
from kernelcourse.exercises.diagnosis import real_parameters
from kernelcourse.exercises.exercise import Exercise
from kernelcourse.exercises.marking import mark
from kernelcourse.lessons import short_name
from kernelgrade.authoring.declaration import DeclaredExercise, cases_of
from kernelgrade.authoring.source import Source
from kernelgrade.storage import Json


def record(source: Source) -> bytes:
    """The content of checks.zip. Its comment is the digest of its sources, since floats vary with BLAS."""
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, exercise in source.exercises.items():
            try:
                _require_full_marks(exercise, source)
                text = encode(_recording(exercise), judges_name(source, source.homes[name]))
            except (ValueError, RuntimeError) as error:
                raise ValueError(f"{source.name}: {name}: {error}") from None
            archive.writestr(ZipInfo(f"{name}.json"), text, ZIP_DEFLATED)
        archive.comment = source.digest.encode()
    return file.getvalue()


def is_fresh(recording: Path, source: Source) -> bool:
    try:
        with ZipFile(recording) as archive:
            return archive.comment == source.digest.encode()
    except (OSError, BadZipFile):
        return False


def judges_name(source: Source, home: Path) -> str:
    """The module under which the judges of this folder are shipped with the lesson."""
    return "judges" if home == source.folder else f"judges_of_{short_name(home.name)}"


def encode(value: Any, judges: str) -> str:
    """JSON that `kernelcourse.exercises.recording.decode` reads. `judges` names the shipped module."""
    return json.dumps(_as_json(value, judges), ensure_ascii=False, separators=(",", ":"))


def _as_json(value: Any, judges: str) -> Any:
    convert, home = partial(_as_json, judges=judges), getattr(value, "__module__", "") or ""
    if isinstance(value, np.ndarray):
        return {"$array": value.ravel().tolist(), "dtype": value.dtype.str, "shape": value.shape}
    if isinstance(value, np.generic):
        return {"$scalar": value.item(), "dtype": value.dtype.str}
    if isinstance(value, tuple):
        return {"$tuple": list(map(convert, value))}
    if isinstance(value, list):
        return list(map(convert, value))
    if isinstance(value, dict):
        return {key: convert(item) for key, item in value.items()}
    if value is None or isinstance(value, str | int | float):
        return value
    is_named = isfunction(value) and value.__qualname__.isidentifier()
    if is_named and home.endswith(".judges"):
        return {"$judge": value.__name__, "module": judges}
    if home.startswith("kernelcourse.") and not home.startswith("kernelcourse.lessons."):
        module = home.removeprefix("kernelcourse.")
        if is_named:
            return {"$package": value.__name__, "module": module}
        if is_dataclass(value):
            values = {field.name: convert(getattr(value, field.name)) for field in fields(value)}
            return {"$package": type(value).__name__, "module": module, "fields": values}
    raise ValueError(f"{value!r} cannot be recorded. Give it a name at the top of judges.py, as a function.")


def _require_full_marks(exercise: DeclaredExercise, source: Source) -> None:
    result = mark(exercise, partial(run, exercise, source.solution(exercise.name)), cases_of(exercise))
    if result.score < 1:
        raise ValueError(f"the master's solution does not pass its own check.\n{result.message}")


def _recording(exercise: DeclaredExercise) -> Json:
    cases = cases_of(exercise)
    reference = [REFERENCE] * exercise.uses_reference
    varied = real_parameters(exercise, cases)
    return {
        "exercise": {field.name: getattr(exercise, field.name) for field in fields(Exercise)},
        "cases": [
            _case(case, [*reference, *exercise.sentences])
            | {"variants": {i: _case(case.with_one_at(i), reference) for i in varied}}
            for case in cases
        ],
        "drawn": [exercise.reference(*arguments) for arguments in exercise.drawn()] if exercise.drawn else [],
    }


def _case(case: Case, labels: list[str]) -> Json:
    outcomes = {label: _without_code(case.outcome_of(label)) for label in labels}
    return {"arguments": case.arguments, "is_edge": case.is_edge, "outcomes": outcomes, "variants": {}}


def _without_code(outcome: Outcome) -> list[Any]:
    """After its first line, an error's text quotes the line that raised it."""
    return [outcome.kind, outcome.value, outcome.text.partition("\n")[0]]
