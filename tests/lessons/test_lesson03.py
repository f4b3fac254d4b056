"""Lesson 3 speaks of the SVD proof's steps by number, and those numbers come from `representer_svd()`."""

import re
from functools import reduce

import numpy as np
import pytest

from kernelcourse.proofs import representer_svd
from kernelcourse.widgets import lesson03
from tests.course import answer_cells, declared, read

MENTION = re.compile(r"\bsteps?\s+\d", re.IGNORECASE)
CITATIONS = {  # the lesson's words, and the title of the step meant by each number in them
    "Steps {} to {} are those above": ("Start from the ridge solution", "Move V through the matrix"),
    "steps {} to {} are yours": ("Move V through the inverse", "Write w with the middle matrix"),
    "Steps {} and {} do for $U": ("Move Uᵀ through the matrix", "Move Uᵀ through the inverse"),
    "step {} puts $\\Phi": ("Recognise Φᵀ",),
    "diagonal entry, given in step {},": ("Move Σ through the inverse",),
    "Step {} gives only Uᵀc": ("Move Uᵀ through the inverse",),
    "Go back to step {}.": ("Multiply Φ by its transpose",),
}


def test_prose_and_hints_cite_the_steps_that_they_mean():
    master = read("solutions", "03-representer-theorem")
    exercises = [declared(name) for name in answer_cells(master)]
    advice = [sentence for exercise in exercises for sentence in (*exercise.hints, *exercise.mistakes)]
    text = "\n".join([cell.source for cell in master.cells] + advice)
    numbers = {step.title: step.number for step in representer_svd().steps}
    for words, titles in CITATIONS.items():
        citation = words.format(*(numbers[title] for title in titles))
        assert citation in text
        text = text.replace(citation, "")
    assert not MENTION.search(text), "add each new mention of a step to CITATIONS"


def test_widget_shows_each_step_at_its_own_number():
    widget = lesson03.svd_proof()
    slider = widget.controls["step"]
    steps = representer_svd().steps[: slider.max]
    assert [step.title for step in steps] == list(lesson03.EQUATIONS)
    for step in steps:
        slider.value = step.number
        assert f"{step.number}. {step.title}" in widget.caption.value


@pytest.mark.parametrize("shape", lesson03.SHAPES.values(), ids=str)
def test_widget_draws_true_equations(shape):
    named = lesson03._matrices(*shape)
    for equation in lesson03.EQUATIONS.values():
        first, *others = (reduce(np.matmul, map(named.get, side.split())) for side in equation.split("="))
        for other in others:
            np.testing.assert_allclose(other, first, atol=1e-12, err_msg=equation)
