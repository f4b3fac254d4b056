"""The grader's side of the worker: start jobs, talk to them, and end one that passes a limit."""

import json
import os
import pickle
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from kernelcourse.exercises.calling import Outcome
from kernelgrade.sandbox import wire
from kernelgrade.storage import write_atomically

if TYPE_CHECKING:
    from kernelgrade.lesson import Lesson

POLL_SECONDS = 0.05
"""The time between looks at a job that has not replied."""
NAP_SECONDS, AWAKE_SHARE = 0.5, 0.04
"""A job counts as asleep for each such stretch of waiting in which it computed for less than this share."""
MAX_REPLIES = 320 << 20
MAX_SCRATCH = 128 << 20
MAX_THREADS = 64

SERVE = "from kernelgrade.sandbox.worker import main; main()"
ENDED = "the process that runs students' code has ended. Run this again to go on."


class Stopped(Exception):
    """A job was ended. The message tells the student why."""


class Sandbox:
    """The process that jobs are forked from. It ends, and tidies up, when this one does."""

    def __init__(self) -> None:
        self.is_confined = True
        self.folder = tempfile.mkdtemp(prefix="kernelcourse-")
        self.control, theirs = socket.socketpair()
        self.lock = threading.Lock()
        threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
        imports_from = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", SERVE, str(theirs.fileno())],
                env={
                    "HOME": str(Path.home()),  # for matplotlib's list of fonts; each job has its own
                    "IPYTHONDIR": self.folder,
                    "MPLBACKEND": "agg",
                    "NBGRADER_EXECUTION": "autograde",
                    "PYTHONHASHSEED": "0",
                    "PYTHONPATH": os.pathsep.join(filter(None, imports_from)),
                    "PYTHONUTF8": "1",
                    **threads,
                },
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def install(self, lesson: "Lesson") -> str:
        """Put what students are given of the lesson where jobs can read it, and return that folder."""
        from kernelgrade.authoring.shipping import shipped_files  # after this process has been started

        folder = Path(self.folder, "lessons", lesson.source.digest, lesson.name)
        with self.lock:
            if not folder.exists():
                files = shipped_files(lesson.source, lesson.path.parents[2] / "notebooks" / lesson.name)
                for name, data in files.items():
                    write_atomically(folder / name, data)
        return str(folder)

    def fork(self, channel: socket.socket, *request: object) -> psutil.Process:
        with self.lock:
            socket.send_fds(
                self.control, [json.dumps([self.is_confined, *request]).encode()], [channel.fileno()]
            )
            if not (pid := self.control.recv(32)):
                raise OSError(ENDED)
        return psutil.Process(int(pid))

    def require_alive(self) -> None:
        """Its jobs end with it, which must not be taken for a student's crash."""
        if self.process.poll() is not None:
            raise OSError(ENDED)

    def close(self) -> None:
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.control.close()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class Job:
    """A fresh process in a fresh scratch folder. Of the lesson it has only what a student is given."""

    def __init__(self, sandbox: Sandbox, lesson: "Lesson | None" = None) -> None:
        self.scratch = tempfile.mkdtemp(dir=sandbox.folder)
        for file in lesson.files if lesson else []:
            shutil.copyfile(file, Path(self.scratch, file.name))
        given = (sandbox.install(lesson), lesson.imports) if lesson else ("", [])
        self.channel, theirs = socket.socketpair()
        self.channel.settimeout(POLL_SECONDS)
        with theirs:
            self.process = sandbox.fork(theirs, self.scratch, *given)
        self.asleep = self.used = self.waited = self.computed = 0.0
        self.allow(60, "a job did not start")
        try:
            if (ready := self._reply()).kind != "returned":
                raise Stopped(ready.text)
        except Stopped as why:
            self.close()
            raise OSError(str(why)) from None

    def clock(self) -> float:
        """Seconds spent computing or asleep. Waiting for a busy processor does not count."""
        self.used = sum(self.process.cpu_times()[:2]) + self.asleep
        return self.used

    def allow(self, seconds: float, too_slow: str) -> None:
        """Set the budget that the requests from here on share."""
        self.too_slow, self.room, self.deadline = too_slow, MAX_REPLIES, seconds
        with suppress(psutil.NoSuchProcess):  # the next request finds that out
            self.deadline += self.clock()

    def request(self, *request: object) -> Outcome:
        """Call a method of the worker's Shell. After Stopped, the job is of no more use."""
        self._transfer(self.channel.send, pickle.dumps(request))
        return self._reply()

    def _reply(self) -> Outcome:
        header, floats = wire.SIZES.unpack(self._read(wire.SIZES.size))
        self.room -= 16 * header + floats  # decoded, JSON takes many times its size
        if header > wire.MAX_HEADER or self.room < 0:
            raise Stopped("The result is too large.")
        try:
            return wire.decode(self._read(header), self._read(floats))
        except ValueError:
            raise Stopped("The result is not numbers or text.") from None

    def _read(self, size: int) -> bytearray:
        self._transfer(self.channel.recv_into, data := bytearray(size))
        return data

    def _transfer(self, move: Callable[[Any], int], data: bytes | bytearray) -> None:
        rest, moves = memoryview(data), 0
        try:
            while rest:
                try:
                    if not (moved := move(rest)):
                        raise ConnectionError
                    rest, moves = rest[moved:], moves + 1
                    if moves % 64 == 0:  # a reply that trickles in never times out
                        self._enforce_limits(POLL_SECONDS / 10)
                except TimeoutError:
                    self._enforce_limits(POLL_SECONDS)
        except (ConnectionError, psutil.NoSuchProcess):
            raise Stopped("Python crashed or was told to exit.") from None

    def _enforce_limits(self, waited: float) -> None:
        self.waited += waited
        if self.waited >= NAP_SECONDS:  # psutil's own status cannot tell: macOS calls every process running
            computed = sum(self.process.cpu_times()[:2])
            self.asleep += self.waited * (computed - self.computed < AWAKE_SHARE * self.waited)
            self.waited, self.computed = 0.0, computed
        if self.clock() > self.deadline:
            raise Stopped(self.too_slow)
        if self.process.num_threads() > MAX_THREADS:
            raise Stopped(f"Too many threads: the limit is {MAX_THREADS}.")
        with suppress(FileNotFoundError), os.scandir(self.scratch) as files:
            if sum(file.stat().st_size + 4096 for file in files) > MAX_SCRATCH:
                raise Stopped(f"Too much was written to files: the limit is {MAX_SCRATCH >> 20} MB.")

    def close(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
        self.channel.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def __enter__(self) -> "Job":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
