"""The student's own code: the line on which an error arose, and the text of an answer and its helpers."""

import ast
import inspect
import linecache
import re
import sys
import traceback
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from textwrap import dedent
from typing import Any

from kernelcourse.exercises.exercise import Function

COMPUTING_PACKAGES = re.compile(
    "builtins|numpy|scipy|kernelcourse|"
    "_?(math|itertools|functools|collections|operator|heapq|fractions|typing)"
)
UNREPEATABLE = re.compile(
    r"open|input|exec|eval|display|get_ipython|random|save\w*|tofile|dump|\w*memmap|\w*write|__\w+"
)
"""Names by which code can reach files, people or chance."""
MAX_VALUE = 1 << 23
"""The most bytes in a value that an answer takes from the notebook. Each edit needs a copy."""


@dataclass(frozen=True)
class Line:
    function: str
    number: int
    """Counted as in a traceback, from its cell's first line that is not blank."""
    text: str

    def __str__(self) -> str:
        return f"in {self.function}, line {self.number}:  {self.text.strip()[:200]}"


def own_line(error: BaseException, answer: Function) -> Line | None:
    """The last line of the student's code that the error passed through."""
    home = getattr(answer, "__module__", None)
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == home:
            return Line(frame.f_code.co_name, number, linecache.getline(frame.f_code.co_filename, number))
    return None


def is_written(answer: Function) -> bool:
    """Whether the function is seen to hold more than a docstring and one `raise`."""
    try:
        _, definition = _definition(answer)
    except ValueError:
        return False
    match definition:
        case ast.FunctionDef(body=[ast.Raise()] | [ast.Expr(ast.Constant()), ast.Raise()]):
            return False
    return True


class Program:
    """An answer and its helpers as text, which can be changed and run without touching the notebook.

    Raises ValueError if the text cannot be had, or if a changed copy could do more than compute.
    """

    def __init__(self, answer: Function) -> None:
        self.lines: list[Line] = []
        self.imports = {"np": "numpy"}
        self.values: dict[str, Any] = {}
        self._add(answer)
        self.name = self.lines[-1].function

    @property
    def source(self) -> str:
        return "".join(line.text for line in self.lines)

    def define(self, source: str) -> Function:
        """The answer as this version of the source has it, with its own copy of the values that it uses."""
        names: dict[str, Any] = deepcopy(self.values) | {
            name: import_module(module) for name, module in self.imports.items()
        }
        exec(source, names)
        return names[self.name]

    def _add(self, function: Function) -> None:
        lines, definition = _definition(function)
        self.lines[:0] = lines  # helpers go above the answer, whose own lines are edited first
        function, own = inspect.unwrap(function), variables(definition)
        scope = function.__globals__ | inspect.getclosurevars(function).nonlocals
        for node in ast.walk(definition):
            match node:
                case ast.Name(name) | ast.Attribute(_, name) | ast.alias(name) if UNREPEATABLE.fullmatch(
                    name
                ):
                    raise ValueError(f"the answer uses {name}")
                case ast.Import(modules):
                    for module in modules:
                        _require_computing(module.name)
                case ast.ImportFrom(str(package)):
                    _require_computing(package)
                case ast.Name(name) if name in scope and name not in own:
                    self._take(name, scope[name], function.__module__)

    def _take(self, name: str, value: Any, notebook: str) -> None:
        home = getattr(value, "__module__", type(value).__module__)
        if inspect.ismodule(value):
            self.imports[name] = _require_computing(value.__name__)
        elif not callable(value) and getattr(value, "nbytes", sys.getsizeof(value)) > MAX_VALUE:
            raise ValueError(f"the answer uses {name}, which is too large to copy")
        elif home != notebook:
            _require_computing(home)
            self.values[name] = value
        elif _definition(value)[0][0].function != name:
            raise ValueError(f"the answer uses {name}, which was defined under another name")
        elif all(line.function != name for line in self.lines):
            self._add(value)


def _definition(function: Function) -> tuple[list[Line], ast.stmt]:
    """The lines of a `def`, or of `name = lambda …`, and their syntax tree."""
    try:
        texts, first = inspect.getsourcelines(function)
        source = dedent("".join(texts)).rstrip()
        (definition,) = ast.parse(source).body
    except (OSError, TypeError, SyntaxError) as error:
        raise ValueError(f"the code cannot be read: {error}") from None
    match definition:
        case ast.FunctionDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
            return [
                Line(name, i, f"{text}\n") for i, text in enumerate(source.split("\n"), first)
            ], definition
    raise ValueError("the code is not a function's definition")


def variables(code: ast.AST) -> list[str]:
    """The parameters, and the names that are assigned to."""
    found = []
    for node in ast.walk(code):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                found.append(name)
    return list(dict.fromkeys(found))


def _require_computing(module: str | None) -> str:
    package, *parts = str(module).split(".")
    if not COMPUTING_PACKAGES.fullmatch(package) or "random" in parts:
        raise ValueError(f"the answer uses {module}")
    return str(module)
