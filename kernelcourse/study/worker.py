"""The process in which a saved notebook is run afresh. It notes how each step ended, until it is stopped."""

import faulthandler
import json
import linecache
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np

from kernelcourse.exercises import find
from kernelcourse.exercises.calling import asking
from kernelcourse.exercises.marking import mark


def work() -> None:
    steps, seconds = json.loads(Path(sys.argv[1]).read_bytes())
    names = vars(sys.modules["__main__"])
    names["display"] = print
    np.random.seed(0)  # as in grading
    correct: set[str] = set()
    with open(sys.argv[2], "w", buffering=1) as journal:
        for _, statement, exercise in steps:
            allowance = 2 * find(exercise).exercise.seconds if exercise else 0
            faulthandler.dump_traceback_later(seconds + allowance, exit=True)  # no code can catch this
            try:
                ending = _check(exercise, names, correct) if exercise else _run(statement, names)
            except BaseException as error:
                ending = 0, f"{type(error).__name__}: {error}"[:200]
            print(json.dumps(ending), file=journal)
    os._exit(0)  # without waiting for threads that the notebook started


def _check(exercise: str, names: dict[str, Any], correct: set[str]) -> tuple[float, str]:
    """The share of the points, and the error if there was one."""
    if exercise in correct:
        return 1, ""
    if exercise not in names:
        raise NameError(f"no cell defines {exercise}")
    recording = find(exercise)
    result = mark(recording.exercise, asking(recording.exercise, names[exercise]), recording.cases)
    if result.score == 1:
        correct.add(exercise)
    if result.status == "not tried":
        return 0, result.status
    errors = [line for line in result.evidence.splitlines() if "Error: " in line or "Too slow" in line]
    return result.score, errors[0] if errors else ""


def _run(statement: str, names: dict[str, Any]) -> tuple[float, str]:
    file = f"<cell {hash(statement)}>"  # a check reads the text, to tell a leftover `raise` from no answer
    linecache.cache[file] = len(statement), None, statement.splitlines(keepends=True), file
    try:
        code = compile(statement, file, "exec")
    except SyntaxError:  # perhaps a magic. IPython takes longer to load than most lessons do to run.
        from IPython.core.interactiveshell import InteractiveShell
        from traitlets.config import Config

        shell = InteractiveShell.instance(user_ns=names, config=Config(HistoryManager={"enabled": False}))
        code = compile(shell.transform_cell(statement), file, "exec")
    exec(code, names)
    return 0, ""
