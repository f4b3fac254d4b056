import re

import numpy as np
import pytest

from kernelcourse.exercises.calling import Outcome, run
from kernelcourse.exercises.marking import mark
from kernelgrade.authoring.declaration import cases_of
from tests.course import ROOT, answer_cells, declared, define, exercises, read, verdict

EXERCISES = pytest.mark.parametrize(("lesson", "name"), exercises())
FROM_THE_LIBRARY = [name for _, name in exercises() if declared(name).reference.__module__ != "notebook"]
STILL_WITNESSES = {"larger_but_farther", "sigmoid_witness", "least_squares_trap"}
"""The exercises whose witness has enough room to survive a nudge."""


def unwatched(exercise, answer, seed):
    """The mark of an answer that may call the package."""
    return mark(exercise, lambda arguments: run(exercise, answer, arguments), cases_of(exercise, seed))


@EXERCISES
def test_master_and_reference_are_correct(lesson, name):
    exercise = declared(name)
    assert len(exercise.hints) in (2, 3)
    for seed in range(3):
        assert verdict(name, define(lesson, name), seed).status == "correct"
        assert unwatched(exercise, exercise.reference, seed).status == "correct"


@EXERCISES
def test_untouched_cell_is_not_tried(lesson, name):
    source = answer_cells(read("notebooks", lesson))[name].source
    assert verdict(name, define(lesson, name, source)).status == "not tried"


@pytest.mark.parametrize("name", FROM_THE_LIBRARY)
def test_calling_the_librarys_reference_earns_nothing(name):
    assert "Ready-made code" in verdict(name, declared(name).reference).mistake


@EXERCISES
@pytest.mark.parametrize(
    "junk", [None, 0, "answer", [], [[1, 2], [3]], float("nan"), [None, "a"], {}], ids=str
)
def test_junk_earns_nothing_and_breaks_nothing(lesson, name, junk):
    result = verdict(name, lambda *_: junk)
    assert (result.status, result.score) == ("wrong", 0)


@EXERCISES
def test_each_declared_mistake_gets_its_own_sentence(lesson, name):
    exercise = declared(name)
    for sentence, mistake in exercise.mistakes.items():
        for seed in range(2):
            result = unwatched(exercise, mistake, seed)
            assert (result.status, result.mistake) == ("wrong", sentence)


def nudged(value):
    if isinstance(value, list):
        return [nudged(item) for item in value]
    if isinstance(value, str):
        return value.strip()[1:]
    return 1.37 * value + 0.11 if isinstance(value, np.ndarray) else value


@EXERCISES
def test_near_miss_gets_a_verdict_and_no_crash(lesson, name):
    """No declared mistake matches it, so it goes through every step of the diagnosis."""
    exercise = declared(name)
    result = mark(
        exercise,
        lambda args: Outcome("returned", nudged(run(exercise, exercise.reference, args).value)),
        cases_of(exercise),
    )
    assert (result.status == "correct") == (name in STILL_WITNESSES), "add it there, if it is one"


def test_docs_name_the_exercises_that_the_library_answers():
    listed = re.findall(
        r"`(\w+)`", " ".join(re.findall(r"(?m)^\| \d+ \|.*", (ROOT / "docs/checks.md").read_text("utf-8")))
    )
    assert set(FROM_THE_LIBRARY) <= set(listed)
    assert not set(listed) & {name for _, name in exercises()} - set(FROM_THE_LIBRARY)
