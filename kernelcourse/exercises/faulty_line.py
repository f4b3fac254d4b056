"""Search for the faulty line in a process of its own, since edited code can hang or fill the memory."""

import faulthandler
import json
import os
import pickle
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

from kernelcourse.exercises.exercise import Function
from kernelcourse.exercises.messages import Lead
from kernelcourse.exercises.program import Line, Program
from kernelcourse.exercises.recording import read_recording

SECONDS = 0.65
MAX_MEMORY = 1 << 30
LEAD = b"lead: "
"""Marks the process's own output. Given nonsense, LAPACK prints too."""


def find_line(folder: Path, name: str, answer: Function) -> Lead | None:
    """The best lead for this answer to an exercise that is recorded in this folder."""
    try:
        request = pickle.dumps((folder, name, Program(answer), SECONDS))
    except (ValueError, TypeError, AttributeError, pickle.PicklingError):
        return None  # the code, or a value that it uses, cannot be copied
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    settings = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.run(command, input=request, env=os.environ | settings, capture_output=True).stdout
    if LEAD not in output:
        return None
    line, sentence = json.loads(output.rpartition(LEAD)[2].splitlines()[0])
    return Lead(Line(*line), sentence)


def serve() -> None:
    """Read a request, and print each lead as it is found."""
    import psutil

    from kernelcourse.exercises.search import leads

    folder, name, program, seconds = pickle.load(sys.stdin.buffer)
    recording = read_recording(folder, name)
    program.define(program.source)  # so that its imports are not part of the search's time
    if hasattr(psutil, "RLIMIT_AS"):  # elsewhere, only the time limits the memory
        psutil.Process().rlimit(psutil.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    faulthandler.dump_traceback_later(seconds, exit=True)  # this ends even a call of compiled code
    for lead in leads(program, recording, seconds):
        os.write(1, LEAD + json.dumps(astuple(lead)).encode() + b"\n")
    os._exit(0)
