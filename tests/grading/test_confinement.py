"""What a job can and cannot do, and what may come back from it."""

import json
import os
import pickle
import shutil
import site
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

from kernelcourse.exercises.calling import Outcome
from kernelcourse.exercises.comparison import agree
from kernelgrade.sandbox import proof, wire
from kernelgrade.sandbox.jobs import Job, Sandbox, Stopped
from tests.course import ROOT
from tests.grading import term

pytestmark = pytest.mark.xdist_group("confinement")
NOBODY = 65534


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox()) as sandbox:
        yield sandbox


@pytest.mark.parametrize(
    "attempt",
    [
        "open(file).read()",
        "os.open(file, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(file, 0)",
        "os.remove(file)",
        "os.rename(file, 'mine')",
        "os.link(file, 'mine')",
        "os.symlink(file, 'mine')",
        "os.utime(file)",
        "os.chmod(file, 0o777)",
        "os.setxattr(file, 'user.note', b'1')",
        "os.listdir('..')",
        f"os.listdir({str(ROOT)!r})",
        f"open({str(ROOT / 'solutions' / term.LESSON / term.LESSON)!r} + '.ipynb')",
        f"os.listdir({str(Path.home())!r})",
        "open(kernelcourse.__file__, 'a')",
        "resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))",
        "os.execv(sys.executable, ['python', '-c', ''])",
    ],
)
def test_job_is_refused(sandbox, tmp_path, attempt):
    (file := tmp_path / "file").write_text("kept")
    with Job(sandbox) as job:
        outcome = job.request("run", f"import os, resource, sys, kernelcourse\nfile = '{file}'\n{attempt}", 5)
    assert outcome.text.startswith("PermissionError")
    assert file.read_text() == "kept"


def test_nothing_of_one_job_reaches_the_next(sandbox):
    leave = "import os, numpy; left = numpy.left = os.environ['LEFT'] = '1'; open('left', 'w').close()"
    look = "import os, numpy; 'left' in [*globals(), *dir(numpy), *os.listdir()] or 'LEFT' in os.environ"
    with Job(sandbox) as first:
        first.request("run", leave, 5)
        assert first.request("run", look, 5).value[0]
    with Job(sandbox) as second:
        assert second.request("run", look, 5).value[0] == 0
    assert not os.path.exists(first.scratch)


def test_job_with_too_many_threads_is_ended(sandbox):
    source = "import threading, time\nthreading.stack_size(2**18)\nfor _ in range(70): "
    with Job(sandbox) as job, pytest.raises(Stopped, match="Too many threads"):
        job.request("run", source + "threading.Thread(target=time.sleep, args=[9]).start()\ntime.sleep(9)", 5)


def test_proof_fails_for_a_job_that_is_not_confined(sandbox, tmp_path, monkeypatch):
    proof.prove_confinement(sandbox, tmp_path)
    monkeypatch.setattr(sandbox, "is_confined", False)
    with pytest.raises(OSError, match=r"a job could run open\(canary\)"):
        proof.prove_confinement(sandbox, tmp_path)


def test_nothing_is_graded_without_proof_unless_that_is_asked_for(course, grade, monkeypatch):
    monkeypatch.setattr(proof, "CANNOT_ESCAPE", "raise OSError('Landlock failed')")
    term.submit(course, {"a": term.weights(f"open('{course}/.grading/seed')", f"return {term.SOLVE}")})
    with pytest.raises(SystemExit, match=r"(?s)Landlock failed.*libseccomp.*--unconfined"):
        grade()
    assert not (course / "autograded").exists()
    grade("--unconfined")
    assert term.rows(course)["a"]["auto_score"] == str(term.FULL)


@pytest.mark.skipif(os.getuid() != 0, reason="the other tests already run as an ordinary user")
def test_as_an_ordinary_user():
    with tempfile.TemporaryDirectory() as folder:
        course = term.new_course(Path(folder))
        reads, right = f"open('{course}/.grading/seed')", f"return {term.SOLVE}"
        answers = {"right": [right], "reads": [reads, right], "crashes": ["import os; os.abort()"]}
        term.submit(course, {name: term.weights(*lines) for name, lines in answers.items()})
        for path in [course, *course.rglob("*")]:
            os.chown(path, NOBODY, NOBODY)
        env = {"HOME": folder, "PYTHONPATH": os.pathsep.join([str(ROOT), *site.getsitepackages()])}
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": [], "cwd": course, "env": env}
        # Root's own Python may lie in its home folder, where nobody else can reach it.
        for python in (sys.executable, shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)):
            with suppress(PermissionError):
                if python and not subprocess.run([python, "-c", "import kernelcourse"], **user).returncode:
                    break
        else:
            pytest.skip("an ordinary user cannot reach this Python and this package")
        subprocess.run([python, *term.GRADE[1:]], check=True, **user)
        table = term.rows(course)
    assert [table[name]["auto_score"] for name in answers] == ["7", "5", "5"]
    assert "PermissionError" in table["reads"]["note"]


def random_value(rng, depth=0):
    match rng.integers(4 if depth < 3 else 3):
        case 0:
            return None
        case 1:
            return 'λ "\n'[: rng.integers(5)]
        case 2:
            return np.asarray(rng.normal(size=rng.integers(0, 4, rng.integers(4)))).T
    return [random_value(rng, depth + 1) for _ in range(rng.integers(4))]


def test_plain_values_cross_the_pipe_exactly():
    rng = np.random.default_rng(0)
    for value in (random_value(rng) for _ in range(300)):
        data = b"".join(wire.encode(Outcome("returned", value)))
        end = wire.SIZES.size + wire.SIZES.unpack_from(data)[0]
        assert agree(wire.decode(data[wire.SIZES.size : end], data[end:]).value, value, tolerance=0)


@pytest.mark.parametrize(
    "header",
    [
        pickle.dumps(Outcome("returned")),
        b"[" * 100_000,
        b'["correct", null, "", "", ""]',
        b'["returned", null, 1, "", ""]',
        b'["returned", null, "", "", "other"]',
        *(
            json.dumps(["returned", value, "", "", ""]).encode()
            for value in [1.5, True, {"a": 1}, {"shape": [-1]}, {"shape": [3]}, {"shape": [2**25] * 9}]
        ),
    ],
    ids=lambda header: header[:40],
)
def test_anything_else_is_refused(header):
    with pytest.raises(ValueError):
        wire.decode(header, bytes(16))
