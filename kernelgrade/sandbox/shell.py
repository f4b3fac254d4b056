"""Run a student's cells and call their answers. All of this happens inside a confined job."""

import ast
import builtins
import re
import runpy
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from copy import copy
from numbers import Real
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kernelcourse.exercises.calling import Outcome, Printed, call, explain, failure_of
from kernelcourse.exercises.program import Program
from kernelcourse.exercises.recording import decode, read_recording
from kernelcourse.exercises.search import leads

MAX_PRINTED = 4_000
MAX_FAILURES = 20
IDLE_MAGICS = ("matplotlib", "pip", "conda", "timeit", "cd")
WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture)[ \t]*$", re.M)
"""A first line that changes nothing of what the cell defines."""
NEW_STATEMENT = re.compile(r"[^\s)\]}#]")


class Interrupt(BaseException):
    """Ends a slow statement, and keeps what the cell has defined so far."""


class Shell:
    """An IPython session in which what needs a person, a screen or another program does nothing."""

    def __init__(self) -> None:
        settings = {
            "HistoryManager": {"enabled": False},
            "DisplayFormatter": {"active_types": ["text/plain"]},
        }
        self.ipython = cast(Any, InteractiveShell.instance(config=Config(settings)))
        self.ipython.system, self.ipython.getoutput = _passed_over, lambda *_, **__: []
        for name in IDLE_MAGICS:
            self.ipython.register_magic_function(_passed_over, "line", name)
        self.ipython.register_magic_function(self._pylab, "line", "pylab")
        self.ipython.register_magic_function(self._run_file, "line", "run")
        self.lesson = Path()
        self.names = self.ipython.user_ns
        self.names.update(exit=sys.exit, quit=sys.exit)
        builtins.input = _no_input  # type: ignore[assignment]

    def run(self, source: str, seconds: float, goes_on: bool = False) -> Outcome:
        """Run a cell. If it `goes_on`, a statement that fails or cannot be parsed does not end it.

        The value is [the last expression as a score, whether it did go on, the failures], and each
        failure is [its kind, its text, its statement].
        """
        printed, cell = Printed(MAX_PRINTED), Cell(self.ipython, goes_on)
        with redirect_stdout(printed), redirect_stderr(printed):
            try:
                with _time_limit(seconds):
                    cell.run(source)
            except BaseException as error:
                cell.note(error, source)
        value = [cell.score, "yes" * cell.went_on, cell.failures]
        text = cell.failures[0][1] if cell.failures else ""
        return Outcome("raised" if cell.failures else "returned", value, text, printed.getvalue())

    def ask(self, name: str, arguments: str) -> Outcome:
        """Call the answer to one of the lesson's exercises. The arguments are encoded as in a recording."""
        if name not in self.names:
            text = f"NameError: running the notebook does not define {name}"
            return Outcome("raised", text=text, failure="name")
        try:
            return call(
                read_recording(self.lesson, name).exercise, self.names[name], decode(arguments, self.lesson)
            )
        except BaseException as error:
            return Outcome("raised", text=explain(error, self.names.get(name)))

    def find_line(self, name: str, seconds: float) -> Outcome:
        """The value is the best lead, as [its line's function, number and text, its sentence]."""
        found = None
        with suppress(BaseException):
            for lead in leads(Program(self.names[name]), read_recording(self.lesson, name), seconds):
                found = [lead.line.function, str(lead.line.number), lead.line.text, lead.sentence]
        return Outcome("returned", found)

    def _run_file(self, line: str) -> None:
        """`%run FILE`. IPython's own only warns if it cannot read the file."""
        names = runpy.run_path(
            next(word for word in shlex.split(line) if word[0] != "-"), self.names, "__main__"
        )
        self.names.update({name: value for name, value in names.items() if not name.startswith("__")})

    def _pylab(self, _: str) -> None:
        """Make the imports of `%pylab`, without its search for a screen."""
        from IPython.core.pylabtools import import_pylab

        import_pylab(self.names)


class Cell:
    """One cell, run a statement at a time."""

    def __init__(self, ipython: Any, goes_on: bool) -> None:
        self.ipython, self.goes_on = ipython, goes_on
        self.failures: list[list[str]] = []
        self.went_on = False
        self.score: np.ndarray | None = None

    def run(self, source: str) -> None:
        code = self.ipython.transform_cell(WRAPPING_MAGIC.sub("", source))
        file = self.ipython.compile.cache(code)
        for statement in _with_imports_split(self._parse(code.split("\n"), file)):
            if self.failures and not self._may_go_on:
                break
            self.went_on = bool(self.failures)
            try:
                self.score = _as_score(self._execute(statement, file))
            except BaseException as error:
                self.note(error, ast.unparse(statement))

    def note(self, error: BaseException, statement: str) -> None:
        if isinstance(error, Interrupt):
            kind, text = "stopped", str(error)
        else:
            kind = "machine" if statement.startswith("get_ipython().run_") else failure_of(error)
            text = explain(error, SimpleNamespace(__module__="__main__"))  # type: ignore[arg-type]
        self.failures.append([kind, text, statement[:20_000]])

    @property
    def _may_go_on(self) -> bool:
        is_out_of_time = sum(kind == "stopped" for kind, *_ in self.failures) > 1
        return self.goes_on and len(self.failures) < MAX_FAILURES and not is_out_of_time

    def _parse(self, lines: list[str], file: str) -> list[ast.stmt]:
        """The statements, without those that this version of Python cannot read."""
        while not self.failures or self._may_go_on:
            try:
                return self.ipython.compile.ast_parse("\n".join(lines), file).body
            except SyntaxError as error:
                starts = [i for i, line in enumerate(lines) if NEW_STATEMENT.match(line)]
                start = max((i for i in starts if i < (error.lineno or 1)), default=0)
                end = min((i for i in starts if i > start), default=len(lines))
                self.note(error, "\n".join(lines[start:end]))
                lines[start:end] = [""] * (end - start)
        return []

    def _execute(self, statement: ast.stmt, file: str) -> Any:
        compiler, names = self.ipython.compile, self.ipython.user_ns
        if isinstance(statement, ast.Expr):
            return eval(compiler(ast.Expression(statement.value), file, "eval"), names)
        exec(compiler(ast.Module([statement], []), file, "exec"), names)
        return None


def _with_imports_split(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Turn `import a, b` into two statements, so that b does not depend on a."""
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for name in statement.names:
                single = copy(statement)
                single.names = [name]
                yield single
        else:
            yield statement


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raise Interrupt after this much processor time, and again after each further tenth of it."""

    def interrupt(*_: object) -> None:
        raise Interrupt(f"Too slow: a cell gets {seconds:g} s.")

    signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds, seconds / 10)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _as_score(value: Any) -> np.ndarray | None:
    """Read a value as nbgrader reads a test's. True becomes infinity, which is then cut to full marks."""
    if isinstance(value, bool | np.bool_):
        return np.array(np.inf if value else 0.0)
    with suppress(OverflowError):
        return np.array(float(value)) if isinstance(value, Real) and abs(value) != np.inf else None
    return None


def _passed_over(*_: object, **__: object) -> None:
    print("[not run in grading]")


def _no_input(*_: object) -> str:
    raise EOFError("in grading there is nobody to answer input()")
