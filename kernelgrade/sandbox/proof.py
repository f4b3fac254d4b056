"""Show, before any grading, that a job is kept from what is private and can still reach what it needs."""

import tempfile
from pathlib import Path

from kernelgrade.sandbox.confinement import lower_limits
from kernelgrade.sandbox.jobs import Job, Sandbox, Stopped

CANNOT_ESCAPE = """
import os, socket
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
CAN_WORK = """
import os, kernelcourse.datasets, matplotlib, numpy, scipy
for module in (os, kernelcourse.datasets, matplotlib, numpy, scipy):
    open(module.__file__).close()
    os.listdir(os.path.dirname(module.__file__))
open("own", "w").close()
open("own").close()
"""
NOT_CONFINED = """\
students' code cannot be confined here ({}). Nothing was graded. You can:
  - grade on Linux 5.13 or later, with Landlock on and libseccomp installed
    (apt install libseccomp2, or dnf install libseccomp). A virtual machine will do.
  - let their code run with all your rights: give `kernelcourse grade` the option --unconfined,
    or put c.Grading.unconfined = True in nbgrader_config.py."""
TOO_CONFINED = """\
confined code cannot read or write a file that it needs ({}), so its marks would be wrong. Nothing was graded.
Landlock's grants do not hold on some shared folders, such as WSL's /mnt/c and Docker Desktop's mounts.
Put the clone, its .venv and the folder for temporary files on a Linux file system."""


def prove_confinement(sandbox: Sandbox, private_folder: Path) -> None:
    """Raise OSError unless a job is confined, and can work."""
    with tempfile.NamedTemporaryFile(dir=private_folder, prefix="canary-") as canary:
        if fault := _fault(sandbox, f"canary = {canary.name!r}\n{CANNOT_ESCAPE}"):
            raise OSError("\n".join([*lower_limits(), NOT_CONFINED.format(fault)]))
    if fault := _fault(sandbox, CAN_WORK):
        raise OSError(TOO_CONFINED.format(fault))


def _fault(sandbox: Sandbox, code: str) -> str:
    """What goes wrong when a job runs this code, if anything."""
    try:
        with Job(sandbox) as job:
            return job.request("run", code, 30).text.partition("\n")[0]
    except (OSError, Stopped) as error:
        return str(error)
