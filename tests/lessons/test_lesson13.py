"""The capstone's scores, against plain fits."""

import re

import numpy as np
import pytest

import kernelcourse as kc
from kernelcourse.lessons import load_module
from kernelcourse.widgets import lesson13 as show
from tests.course import ROOT, declared

JUDGES = load_module(ROOT / "solutions/13-capstone", "judges")
FOLDS, SCORED, shuffled_splice = JUDGES.FOLDS, JUDGES.SCORED, JUDGES.shuffled_splice
DESIGN = declared("splice_kernel").reference


def test_a_design_at_full_marks_is_shown_its_accuracy():
    sequences, _, y = (column[:SCORED] for column in shuffled_splice())
    right = []
    for fold in range(FOLDS):
        held = np.arange(SCORED) % FOLDS == fold
        model = kc.KernelRidge(*DESIGN()).fit(sequences[~held], y[~held])
        right.extend(model.predict(sequences[held]) * y[held] > 0)
    design = DESIGN()
    assert kc.check("splice_kernel", lambda: design).score == 1
    assert f"{np.mean(right):.2%} right" in show.standing(DESIGN).alt


def test_little_of_the_test_score_rests_on_relatives():
    sequences, _, y = shuffled_splice()
    matches = declared("match_kernel").reference(np.ones(60))(sequences[SCORED:], sequences[:SCORED])
    related = matches.max(axis=1) >= 45
    model = kc.KernelRidge(*DESIGN()).fit(sequences[:SCORED], y[:SCORED])
    right = model.predict(sequences[SCORED:]) * y[SCORED:] > 0
    assert f"{related.mean():.0%} {right[~related].mean():.1%} {right.mean():.1%}" == "8% 97.1% 97.3%"


def test_a_kernel_that_isolates_every_sequence_is_told_so():
    kernel = declared("match_kernel").reference(np.ones(60)).exp()
    assert "predictions are 0" in kc.check("splice_kernel", lambda: (kernel, 1e-3)).mistake


def test_workbench_and_test_set_count_a_prediction_of_zero_alike():
    kernel = declared("match_kernel").reference(np.ones(60)).exp()
    bench = show.tuning(kernel)
    tested = show.junction(lambda: (kernel, 1e20), final=9.8).alt
    assert re.search(r": 9\.\d\d% right", bench.caption.value)
    assert re.match(r"Your design: 14\.\d% right", tested)  # by the sign alone it would be 80.6%
    assert "count as wrong" in tested and "count as wrong" in bench.caption.value


@pytest.mark.parametrize(
    ("design", "final", "why"),
    [
        (DESIGN, None, "To open it"),
        (lambda: (kc.Spectrum(1), 1.0), 97.2, "scores 58.47%"),
        (lambda: 1 / 0, 97.2, "does not run yet"),
    ],
)
def test_the_test_set_stays_closed_to_a_draft(design, final, why):
    assert re.match(f"The test set stays closed.*{why}", show.junction(design, final).alt)


def test_workbench_and_check_make_the_same_predictions():
    sequences, _, y = (column[:200] for column in shuffled_splice())
    folds = JUDGES.Folds(kc.Spectrum(3)(sequences), y)
    for lam, predictions in folds.path(folds.lams(1)).items():
        np.testing.assert_allclose(folds.predictions(lam), predictions, atol=1e-6)
