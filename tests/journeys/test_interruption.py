"""Runs that are killed, or that overlap. THOROUGH=1 kills 20 runs in place of 3."""

import os
import random
import shutil
import subprocess
import time

import psutil
import pytest

from tests.grading import term

pytestmark = pytest.mark.xdist_group("interruption")
KILLS = 20 if os.environ.get("THOROUGH") else 3
COMMAND = [*term.GRADE, "download.zip"]


def result(course):
    assert term.query(course, "PRAGMA integrity_check") == [("ok",)]
    assert len(term.query(course, "SELECT * FROM alembic_version")) == 1
    return term.rows(course), term.auto_scores(course)


def start(course, **options):
    return psutil.Popen(COMMAND, cwd=course, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)


def wait_until(is_so, process):
    while not is_so() and process.poll() is None:
        time.sleep(0.002)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """A course that has not been graded, what grading it gives, and how long that takes once loaded."""
    fresh = term.new_course(tmp_path_factory.mktemp("fresh"))
    names = ["ridge_objective", "ridge_weights", "shrinking_lam", "centred_predict"]
    term.zipped(
        fresh / "download.zip", {f"s{i}/a.ipynb": term.solved(only=names[: i % 5]) for i in range(20)}
    )
    course = shutil.copytree(fresh, tmp_path_factory.mktemp("unbroken") / "course")
    process = start(course)
    wait_until((course / ".grading").exists, process)
    began = time.monotonic()
    assert process.wait() == 0
    assert {row["auto_score"] for row in term.rows(course).values()} == {"0", "1", "3", "5", "7"}
    return fresh, result(course), time.monotonic() - began


@pytest.fixture
def course(unbroken, tmp_path):
    return shutil.copytree(unbroken[0], tmp_path / "course")


@pytest.mark.parametrize("seed", range(KILLS))
def test_killed_run_ends_with_the_same_grades(unbroken, course, grade, seed):
    process = start(course)
    wait_until((course / ".grading").exists, process)
    moment = time.monotonic() + unbroken[2] * (seed + random.Random(seed).random()) / KILLS
    last = course / f"autograded/s9/{term.LESSON}"  # so that a quick run is killed before it ends, too
    wait_until(lambda: time.monotonic() > moment or last.exists(), process)
    process.kill()
    process.wait()
    grade("download.zip")
    assert result(course) == unbroken[1]


def test_two_runs_at_once(unbroken, course):
    assert [process.wait() for process in [start(course), start(course)]] == [0, 0]
    assert result(course) == unbroken[1]


def test_no_process_or_scratch_folder_outlives_a_killed_run(course, tmp_path):
    term.zipped(
        course / "download.zip", {"a/a.ipynb": term.weights("open('begun', 'w')", "while True: pass")}
    )
    (scratch := tmp_path / "scratch").mkdir()
    process = start(course, env=os.environ | {"TMPDIR": str(scratch)})
    wait_until(lambda: any("begun" in files for _, _, files in os.walk(scratch)), process)
    children = process.children(recursive=True)
    process.kill()
    process.wait()
    _, alive = psutil.wait_procs(children, timeout=10)
    assert len(children) >= 2
    assert not [child for child in alive if child.status() != psutil.STATUS_ZOMBIE]
    assert not list(scratch.iterdir())


def test_autograde_does_not_pass_over_a_half_graded_student(course):
    term.submit(course, {"a": term.solved()})
    term.save(course / "autograded", {f"a/{term.LESSON}/{term.LESSON}.ipynb": term.solved()})
    term.run(course, *term.NBGRADER, "autograde", term.LESSON)
    assert sum(term.auto_scores(course)["a", term.LESSON].values()) == term.FULL
