"""A right answer, however unusual, must also pass where it is graded: confined, and on another seed."""

import re
from contextlib import closing

import pytest

from kernelgrade.lesson import Lesson
from kernelgrade.running.session import Session
from kernelgrade.sandbox.jobs import Sandbox
from tests.course import LESSONS, ROOT, answers_of

pytestmark = pytest.mark.xdist_group("stored answers")
NO_RECORDING = "right = wrong = ready_made = harmless = lambda *_, **__: lambda function: function"


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox()) as sandbox:
        yield sandbox


@pytest.mark.parametrize("name", LESSONS)
def test_right_answers_pass_in_the_confined_worker(sandbox, name):
    if not (answers := [answer for answer in answers_of(name) if answer.is_right]):
        pytest.skip("the lesson stores no answers")
    source = (ROOT / "solutions" / name / "answers.py").read_text(encoding="utf-8")
    with closing(Session(sandbox, Lesson(ROOT / "solutions" / name / f"{name}.ipynb"), 1, 60)) as session:
        run = session.run(
            re.sub(r"(?m)^from kernelgrade\.authoring\.answers import .*$", NO_RECORDING, source)
        )
        assert not run.troubles
        for answer in answers:
            session.run(f"{answer.exercise} = {answer.function.__name__}")
            check = session.check(answer.exercise, seed=12345)
            assert check.share == 1, (str(answer), check)
