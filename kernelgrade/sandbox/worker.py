"""The students' side of grading: a process that imports once, and forks a confined copy for each job.

The parent sees no submission, input or seed, so a copy inherits nothing from another job.
"""

import gc
import json
import os
import pickle
import random
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from kernelcourse.exercises.calling import Outcome
from kernelcourse.exercises.recording import read_recording, recorded_names
from kernelcourse.lessons import NOTEBOOKS, PLACES
from kernelgrade.sandbox.confinement import call_filter, confine, open_paths
from kernelgrade.sandbox.shell import Shell
from kernelgrade.sandbox.wire import encode

COMMON_IMPORTS = "import kernelcourse.models as _, kernelcourse.widgets.live as _"


def work(shell: Shell, channel: int, scratch: str, confined: bool) -> None:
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
                confine(scratch, PLACES[:-1])
            outcome = Outcome("returned")
        except OSError as error:
            replies.writelines(encode(Outcome("raised", text=str(error))))
            return
        while True:
            replies.writelines(encode(outcome))
            replies.flush()
            method, *arguments = pickle.load(requests)
            outcome = getattr(shell, method)(*arguments)


def serve(control: socket.socket) -> None:
    """For each request, import what its lesson needs, fork a job, and answer with the job's process id."""
    shell, loaded = Shell(), set[str]()
    shell.run(COMMON_IMPORTS, 60)  # while the grader starts
    with suppress(OSError):  # each job reports this
        call_filter(), open_paths()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while (request := socket.recv_fds(control, 1 << 16, 1))[0]:
        (confined, scratch, lesson, imports), (channel,) = json.loads(request[0]), request[1]
        shell.lesson = Path(lesson)
        PLACES[:] = [shell.lesson.parent] * bool(lesson) + [NOTEBOOKS]
        if lesson and lesson not in loaded:
            _load(shell.lesson, imports)
            loaded.add(lesson)
        if (pid := os.fork()) == 0:
            try:
                control.close()
                work(shell, channel, scratch, confined)
            finally:
                os._exit(0)
        os.close(channel)
        control.sendall(b"%d" % pid)


def _load(lesson: Path, imports: list[str]) -> None:
    """Load once what each of the lesson's jobs will need."""
    for statement in imports:
        with suppress(Exception):  # the cell that holds it will say so
            exec(statement, {})
    for name in recorded_names(lesson):
        read_recording(lesson, name)
    gc.freeze()  # or a job's first collection would copy every page


def main() -> None:
    folder = os.getcwd()
    try:
        with suppress(ConnectionError):
            serve(socket.socket(fileno=int(sys.argv[1])))
    finally:  # the grader has finished, or was killed
        shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
