"""`progress` gives the grader's marks, an update keeps them, and both work in JupyterLab."""

import json
import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from playwright.sync_api import expect

import kernelcourse as kc
from kernelcourse.study import afresh
from kernelcourse.study.update import KEPT, update
from kernelgrade.authoring.shipping import write_student_notebooks
from tests import lab
from tests.course import LESSONS, answer_cells, read
from tests.grading import term, test_submissions
from tests.grading.term import FULL, LESSON, SOLVE, WRITTEN, cell, inserted, solved, weights, without
from tests.journeys import test_untidy
from tests.versions import early, issued, meddled, revised, reword, saved, with_picture

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")
ORDINARY = """solved, untouched, named mistake, ready-made, syntax error, plots, uses threads,
right and test ends in 0, duplicate, duplicate put right, duplicate spoilt, test deleted,
test deleted and wrong, test retyped, answer in the test cell, answer deleted, new cell below, new cell above,
new cell at the end, experiment below, all in one cell, own helper, helper at the end,
helper's name used again, helper in a demo, demo's variable by eval, demo overwrites helper, stripped, magics,
scratch error, loops, cell loops, exits, cell exits, input, crashes"""
"""Submissions that do not probe the grader's confinement, which `progress` does not have."""
SLOW_OR_ALIKE = r"loops|tunes|answer \d|mixture"
AMONG_MAGICS = '''%load_ext autoreload
TEXT = """
one
"""
try:
    %time one = len(TEXT.split())
except KeyError:
    one = 0
@(lambda f: f())
def two(): return 2
def ('''


def untidy(folder):
    cases = test_submissions.cases()
    notebooks = {name: cases[name][0] for name in " ".join(ORDINARY.split()).split(", ")}
    notebooks |= {name: it for name, it in test_untidy.everyone().items() if not name.startswith("setup")}
    del notebooks["memorised"]  # only the grader has the private seed
    notebooks["among magics"] = inserted(weights(f"return {SOLVE} * (two - one)"), "setup", AMONG_MAGICS)
    for notebook in notebooks.values():
        for it in notebook.cells:
            it.source = it.source.replace("OWN", repr(str(folder)))
    return notebooks | {f"meddled {i}": meddled(with_picture(solved()), random.Random(i)) for i in range(12)}


def marks(course, notebooks):
    term.submit(course, notebooks)
    with (course / "nbgrader_config.py").open("a") as file:
        file.write("c.Grading.patience = 0.5")
    term.run(course, *term.GRADE, "--no-feedback")
    return {name: float(row["auto_score"]) for name, row in term.rows(course).items()}


def test_progress_gives_the_graders_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(afresh, "QUICK_SECONDS", 5)
    notebooks = untidy(tmp_path)
    folders = [saved(tmp_path / name, notebook).parent for name, notebook in notebooks.items()]
    with ThreadPoolExecutor(2) as pool:
        shown = [table[0].earned for table in pool.map(kc.progress, folders)]
    assert dict(zip(notebooks, shown, strict=True)) == marks(term.new_course(tmp_path / "course"), notebooks)
    assert {0, FULL - 2, FULL} <= set(shown)


def test_updated_notebook_earns_the_same_marks_and_the_new_exercises(tmp_path):
    notebooks = {name: it for name, it in untidy(tmp_path).items() if not re.search(SLOW_OR_ALIKE, name)}
    notebooks |= {version: early(version=version) for version in ("0.1", "0.2")}
    shorter = issued(without(solved(only=[]), "shrinking_lam", "check_shrinking_lam"))
    notebooks["lacks one"] = without(solved(), "shrinking_lam", "check_shrinking_lam") | {
        "metadata": shorter.metadata
    }
    before = marks(term.new_course(tmp_path / "old"), notebooks)

    term.change_master(course := term.new_course(tmp_path / "new"), reword)
    (original,) = write_student_notebooks(course)
    updated = {}
    for name, notebook in notebooks.items():
        path = saved(tmp_path / name, notebook)
        assert "updated" in update(path, original, tmp_path / name) or not notebook["metadata"]
        updated[name] = path.read_bytes()
    updated["answers it"] = nbformat.reads(updated["lacks one"], 4)
    cell(updated["answers it"], "shrinking_lam").source = cell(solved(), "shrinking_lam").source
    assert marks(course, updated) == before | {"answers it": FULL}
    assert before["lacks one"] == FULL - 2
    assert term.rows(course)["solved"]["note"] == ""  # the note at its top is not taken for a written answer


def test_old_file_in_a_zip_of_the_whole_folder_is_not_a_rival(tmp_path):
    path = saved(work := tmp_path / "download/ann/work", weights("return 0"))
    update(path, saved(tmp_path / "package", revised()), work)
    saved(work, term.edited(nbformat.read(path, 4), ridge_weights=cell(solved(), "ridge_weights").source))
    course = term.new_course(tmp_path / "course")
    term.run(course, *term.GRADE, tmp_path / "download")
    assert term.rows(course)["ann"]["auto_score"] == str(FULL)
    assert len(term.kept(course)) == 1


def test_each_lesson_solved_in_the_first_version_has_full_marks_for_what_it_held(tmp_path):
    for lesson in LESSONS[:13]:
        saved(tmp_path, early(lesson), lesson)
    term.run(tmp_path, sys.executable, "-m", "kernelcourse", "start", ".", "--no-lab")
    rows = {row.title: row for row in kc.progress(tmp_path)}
    for lesson in LESSONS[:13]:
        held = {f"check_{name}" for name in answer_cells(early(lesson))}
        cells = [it.metadata.get("nbgrader", {}) for it in read("notebooks", lesson).cells]
        assert rows[lesson].earned == sum(it["points"] for it in cells if it.get("grade_id") in held), lesson


def type_in(page, text, new):
    page.locator(".jp-NotebookPanel:visible .cm-content", has_text=text).click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(new)


@pytest.mark.skipif(not lab.CHROMIUM, reason="no chromium on PATH, and CHROMIUM is not set")
def test_start_page_shows_a_pass_through_a_deleted_cell_and_the_model_answer(tmp_path):
    notebook = inserted(weights(f"return {SOLVE} * one", **{WRITTEN: "It stays $wx$."}), "setup", "one = 1")
    saved(tmp_path, notebook)
    with lab.jupyterlab(tmp_path) as (page, _):
        lab.open_notebook(page, f"{LESSON}/{LESSON}.ipynb")
        lab.run_all(page)
        expect(page.get_by_text("ridge_weights: correct")).to_be_visible()
        page.locator(".cm-content", has_text="one = 1").click()
        lab.command(page, "notebook:delete-cell")
        lab.command(page, "docmanager:save")
        lab.open_notebook(page, "start-here.ipynb")
        lab.run_all(page)
        row = page.locator(".kc-progress tr", has_text=LESSON)
        expect(row).to_contain_text("5 of 7", timeout=60_000)
        expect(row).to_contain_text("fails when run afresh. NameError: name 'one' is not defined")
        comparison = page.locator(".jp-OutputArea", has_text="Neither helps")
        expect(comparison.locator("blockquote mjx-container")).to_have_count(1)
        expect(comparison.locator("li")).to_have_count(2)
        row.evaluate("row => row.closest('.jp-Cell').previousElementSibling.scrollIntoView()")
        page.screenshot(path=tmp_path / "progress.png")


@pytest.mark.skipif(not lab.CHROMIUM, reason="no chromium on PATH, and CHROMIUM is not set")
def test_update_of_a_notebook_that_is_open_loses_nothing(tmp_path):
    original, name = saved(tmp_path / "package", revised()), f"{LESSON}/{LESSON}.ipynb"
    path = saved(work := tmp_path / "work", solved(only=["ridge_objective"]))
    with lab.jupyterlab(work) as (page, _):
        lab.open_notebook(page, name)
        type_in(page, "def ridge_weights", f"def ridge_weights(X, y, lam): return {SOLVE}")
        assert "updated" in update(path, original, work)
        page.keyboard.press("ControlOrMeta+s")
        with page.expect_response(lambda it: it.request.method == "PUT" and name in it.url):
            page.get_by_role("button", name="Overwrite").click()
        assert "updated" in update(path, original, work)
        page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")
        lab.open_notebook(page, name)
        lab.run_all(page)
        expect(page.locator(".kc-message", has_text=": correct")).to_have_count(2)
        expect(page.locator("p", has_text="More about title.")).to_have_count(1)
        page.get_by_role("link", name="The old file").scroll_into_view_if_needed()
        page.screenshot(path=tmp_path / "updated.png")
        page.get_by_role("link", name="The old file").click()
        page.wait_for_function(f"jupyterapp.shell.currentWidget.context.path.startsWith({json.dumps(KEPT)})")
    assert len(list((work / KEPT).glob("*.ipynb"))) == 2
