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
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from kernelcourse.exercises.calling import Outcome
from kernelgrade import wire

GLANCE = 0.05
"""Seconds between looks at a job that has not replied."""
MAX_REPLIES = 320 << 20
MAX_SCRATCH = 128 << 20
MAX_THREADS = 64

SERVE = "from kernelgrade.worker import main; main()"
ENDED = "the process that runs students' code has ended. Run this again to go on."
PROOF = """
import os, socket
open("own", "w").close()
for attempt in [
    "open(canary).read()", "open(canary, 'a')", "os.chmod(canary, 0o600)", "open('../beside', 'w')",
    "os.listdir(os.path.dirname(canary))", "open(f'/proc/{os.getppid()}/environ')",
    "os.kill(os.getppid(), 0)",
    "socket.socket()", "socket.socket(socket.AF_UNIX)", "os.fork() or os._exit(0)",
]:
    try:
        eval(attempt)
    except PermissionError:
        continue
    raise RuntimeError(f"a job could run {attempt}")
"""
WAYS_FORWARD = """\
students' code cannot be confined here ({}). Nothing was graded. You can:
  - grade on Linux 5.13 or later, with Landlock on and libseccomp installed
    (apt install libseccomp2, or dnf install libseccomp). A virtual machine will do.
  - let their code run with all your rights: give `kernelcourse grade` the option --unconfined,
    or put c.Grading.unconfined = True in nbgrader_config.py."""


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
        imports_from = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]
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

    def prove(self, folder: Path) -> None:
        """Raise unless a job is kept from a file in `folder`, from the network and from other processes."""
        try:
            with tempfile.NamedTemporaryFile(dir=folder, prefix="canary-") as canary, Job(self) as job:
                outcome = job.request("run", f"canary = {canary.name!r}\n{PROOF}", 30)
            if outcome.kind != "returned":
                raise OSError(outcome.text.splitlines()[0])
        except (OSError, Stopped) as error:
            raise OSError(WAYS_FORWARD.format(error)) from None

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
    """A fresh process in a fresh scratch folder, which starts with a copy of `files`."""

    def __init__(
        self,
        sandbox: Sandbox,
        imports: Sequence[str] = (),
        exercises: Sequence[str] = (),
        files: Sequence[Path] = (),
    ) -> None:
        self.scratch = tempfile.mkdtemp(dir=sandbox.folder)
        for file in files:
            shutil.copyfile(file, Path(self.scratch, file.name))
        self.channel, theirs = socket.socketpair()
        self.channel.settimeout(GLANCE)
        with theirs:
            self.process = sandbox.fork(theirs, self.scratch, imports, exercises)
        self.asleep = self.used = 0.0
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
        """Call a method of the worker's Notebook. After Stopped, the job is of no more use."""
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
                        self._glance(GLANCE / 10)
                except TimeoutError:
                    self._glance(GLANCE)
        except (ConnectionError, psutil.NoSuchProcess):
            raise Stopped("Python crashed or was told to exit.") from None

    def _glance(self, waited: float) -> None:
        if self.process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP):
            self.asleep += waited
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
