"""The students' side of grading: a process that imports once, and forks a confined copy for each job.

The parent sees no submission, input or seed, so a copy inherits nothing from another job.
"""

import ast
import builtins
import gc
import json
import os
import pickle
import random
import shutil
import signal
import socket
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from numbers import Real
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kernelcourse.exercises import find
from kernelcourse.exercises.calling import Outcome, Printed, call, explain
from kernelcourse.exercises.declaration import Arguments
from kernelgrade.confinement import call_filter, confine, open_paths
from kernelgrade.wire import encode

MAX_PRINTED = 4_000
IDLE_MAGICS = ("matplotlib", "pip", "conda", "timeit")


class Interrupt(BaseException):
    """Ends a slow cell, and keeps what it has defined so far."""


class Notebook:
    """An IPython session in which what needs a person, a screen or another program does nothing."""

    def __init__(self) -> None:
        self.shell = cast(Any, InteractiveShell.instance(config=Config(HistoryManager={"enabled": False})))
        self.shell.system, self.shell.getoutput = _passed_over, lambda *_, **__: []
        for name in IDLE_MAGICS:
            self.shell.register_magic_function(_passed_over, "line", name)
        self.shell.user_ns.update(exit=sys.exit, quit=sys.exit, display=print)
        builtins.input = _no_input  # type: ignore[assignment]

    def run(self, source: str, seconds: float) -> Outcome:
        """Run a cell. Its value is its last expression, if that is a number or a truth value."""

        def interrupt(*_: object) -> None:
            raise Interrupt(f"Too slow: a cell gets {seconds:g} s.")

        printed = Printed(MAX_PRINTED)
        signal.signal(signal.SIGPROF, interrupt)
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                signal.setitimer(signal.ITIMER_PROF, seconds)
                try:
                    value = _as_score(self._execute(source))
                finally:
                    signal.setitimer(signal.ITIMER_PROF, 0)
        except Interrupt as error:
            return Outcome("stopped", None, str(error), printed.getvalue())
        except BaseException as error:
            text = explain(error, SimpleNamespace(__module__="__main__"))  # type: ignore[arg-type]
            return Outcome("raised", None, text, printed.getvalue())
        return Outcome("returned", value, "", printed.getvalue())

    def _execute(self, source: str) -> Any:
        code, compiler, names = self.shell.transform_cell(source), self.shell.compile, self.shell.user_ns
        file = compiler.cache(code)
        tree = compiler.ast_parse(code, file)
        last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compiler(tree, file, "exec"), names)
        return eval(compiler(ast.Expression(last), file, "eval"), names) if last else None

    def ask(self, name: str, arguments: Arguments) -> Outcome:
        if name not in self.shell.user_ns:
            return Outcome("raised", text=f"NameError: running the notebook does not define {name}")
        try:
            return call(find(name), self.shell.user_ns[name], arguments)
        except BaseException as error:
            return Outcome("raised", text=explain(error, self.shell.user_ns.get(name)))


def _as_score(value: Any) -> np.ndarray | None:
    """True is all the points there are, however many."""
    if isinstance(value, bool | np.bool_):
        return np.array(np.inf if value else 0.0)
    return np.array(float(value)) if isinstance(value, Real) and abs(value) != np.inf else None


def _passed_over(*_: object, **__: object) -> None:
    print("[not run in grading]")


def _no_input(*_: object) -> str:
    raise EOFError("in grading there is nobody to answer input()")


def work(notebook: Notebook, channel: int, scratch: str, confined: bool) -> None:
    """One job: obey the grader until it hangs up."""
    with open(channel, "rb", closefd=False) as requests, open(channel, "wb") as replies:
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch)
        sys.path.insert(0, scratch)
        random.seed(0)
        np.random.seed(0)
        os.dup2(1, 2)  # to /dev/null
        try:
            if confined:
                confine(scratch)
            outcome = Outcome("returned")
        except OSError as error:
            replies.write(encode(Outcome("raised", text=str(error))))
            return
        while True:
            replies.write(encode(outcome))
            replies.flush()
            method, *arguments = pickle.load(requests)
            outcome = getattr(notebook, method)(*arguments)


def serve(control: socket.socket) -> None:
    """For each request, import what its lesson needs, fork a job, and answer with the job's process id."""
    notebook, loaded = Notebook(), set[str]()
    notebook.run(
        "import kernelcourse.models as _, kernelcourse.widgets.live as _", 60
    )  # while the grader starts
    with suppress(OSError):  # each job reports this
        call_filter(), open_paths()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while (request := socket.recv_fds(control, 1 << 16, 1))[0]:
        (confined, scratch, imports, exercises), (channel,) = json.loads(request[0]), request[1]
        if not loaded.issuperset(imports + exercises):
            for statement in imports:
                with suppress(Exception):  # the cell that holds it will say so
                    exec(statement, {})
            for name in exercises:
                find(name)
            loaded.update(imports + exercises)
            gc.freeze()  # or a job's first collection would copy every page
        if (pid := os.fork()) == 0:
            try:
                control.close()
                work(notebook, channel, scratch, confined)
            finally:
                os._exit(0)
        os.close(channel)
        control.sendall(b"%d" % pid)


def main() -> None:
    folder = os.getcwd()
    try:
        with suppress(ConnectionError):
            serve(socket.socket(fileno=int(sys.argv[1])))
    finally:  # the grader has finished, or was killed
        shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
