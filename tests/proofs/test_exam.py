"""The sample exam: its marks add up, its answers are right, and students' files do not hold it."""

import re

import numpy as np
import pytest

import kernelcourse as kc
from kernelcourse.exercises.proofs import Proof
from kernelgrade.authoring.masters import masters
from tests.course import ROOT

PAPER, SCHEME = (
    (ROOT / f"solutions/exam/{name}.html").read_text("utf-8").replace("\N{NO-BREAK SPACE}", " ")
    for name in ("paper", "scheme")
)


def test_the_scheme_has_a_line_for_each_of_the_papers_60_marks():
    marks = [int(it) for it in re.findall(r"<b>\[(\d)\]", PAPER)]
    assert marks == [part.count("<li>") for part in re.findall(r"(?s)<ul>.*?</ul>", SCHEME)]
    assert sum(marks) == sum(map(int, re.findall(r"\((\d+) marks\)", PAPER))) == 60


def test_the_exam_is_no_lesson_and_so_is_never_shipped():
    assert "exam" not in [master.parent.name for master in masters(ROOT)]
    assert not list(ROOT.glob("notebooks/**/scheme.html"))


def test_the_worked_numbers():
    fit = kc.KernelRidge(kc.Linear() + 1, 0.5).fit([0, 1], [3, 4])
    assert "c = (1, 1)" in SCHEME and fit.coef_ == pytest.approx([1, 1])
    assert "1 · 3 = 4" in SCHEME and fit.predict([2]) == pytest.approx([4])
    assert "vᵀKv = −2" in SCHEME and [3, -2] @ np.add.outer([1, 2], [1, 2]) @ [3, -2] == -2
    assert kc.find_counterexample(lambda x, z: 1 / (x + z), np.linspace(0.1, 5, 30)) is None


def test_the_dual_of_the_squared_hinge():
    lagrangian = "L = norm(xi)**2 / n + lam * norm(w)**2 - beta.T @ (xi + diag(y) @ Phi @ w - ones)"
    facts = ("grad(L, w) = 0", "grad(L, xi) = 0")
    Proof(
        "L = ones.T @ beta - n/4 * norm(beta)**2 - norm(Phi.T @ diag(y) @ beta)**2 / (4*lam)",
        facts,
        (lagrangian,),
    )(
        """L = ones.T @ beta + norm(xi)**2 / n - beta.T @ xi - lam * norm(w)**2
        = ones.T @ beta - n/4 * norm(beta)**2 - lam * norm(w)**2
        = ones.T @ beta - n/4 * norm(beta)**2 - norm(Phi.T @ diag(y) @ beta)**2 / (4*lam)"""
    )
