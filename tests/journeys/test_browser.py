"""A student's first minutes, in real JupyterLab in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.lab import CHROMIUM, command, jupyterlab, run_all, wait_for_kernel

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH, and CHROMIUM is not set")
PATIENT = {"timeout": 60_000}
SQUARES = "((X[:, None] - Z) ** 2).sum(axis=2)"


def cell_with(page, text):
    return page.locator(".jp-CodeCell:visible", has=page.locator(".cm-content", has_text=text))


def answer(page, formula):
    """Type over the answer cell, then run it and its check."""
    cell_with(page, "def rbf_gram").locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(f"def rbf_gram(X, Z, lengthscale): return {formula}")
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")


def test_student_answers_reads_the_mistake_and_moves_the_sliders(tmp_path):
    with jupyterlab(tmp_path / "mes leçons") as (page, _):
        page.get_by_role("link", name="Closure rules").click()
        wait_for_kernel(page, "05-closure-rules/05-closure-rules.ipynb")
        expect(page.get_by_text("Nbgrader", exact=True)).to_have_count(0)
        run_all(page)
        expect(page.locator(".jp-Dialog, mjx-merror, [data-mime-type$='stderr']")).to_have_count(0)

        message = cell_with(page, 'kc.check("rbf_gram"').locator(".kc-message")
        expect(message).to_contain_text("not tried yet")
        answer(page, f"np.exp(-{SQUARES} / lengthscale**2)")
        expect(message).to_contain_text("The 2 in the denominator is missing", **PATIENT)
        answer(page, f"np.exp(-{SQUARES} / 2 / lengthscale**2)")
        expect(message).to_contain_text("rbf_gram: correct", **PATIENT)

        widget = cell_with(page, "show.kernel_ridge")
        widget.locator(".cm-content").click()
        command(page, "notebook:run-cell")
        expect(widget).to_contain_text("Drawn with your rbf_gram", **PATIENT)
        picture = widget.locator("img.widget-image")
        for label in ("λ", "ℓ"):
            before, source = picture.screenshot(), picture.get_attribute("src")
            widget.locator(".widget-slider", has_text=label).locator(".noUi-handle").press("PageUp")
            expect(picture).not_to_have_attribute("src", source, **PATIENT)
            assert picture.screenshot() != before
