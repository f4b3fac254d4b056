"""What `progress` and `compare` tell a student. tests/journeys compares the marks with the grader's."""

import sys

import pytest
from nbformat.v4 import new_markdown_cell, new_output

import kernelcourse as kc
from kernelcourse.cli import main
from kernelcourse.study import afresh, written
from tests.course import LESSONS, ROOT, define
from tests.grading import term
from tests.grading.term import FORGETS_N, LESSON, SOLVE, WRITTEN, cell, inserted, solved, weights, without
from tests.versions import saved


def test_each_lesson_has_its_marks_and_what_to_see_to(tmp_path):
    main(["start", str(tmp_path / "work"), "--no-lab"])
    notebook = weights(f"return {SOLVE} * λ", shrinking_lam=cell(solved(only=[]), "shrinking_lam").source)
    passed = kc.check("ridge_weights", define(LESSON, "ridge_weights"))
    cell(notebook, "check_ridge_weights").outputs = [new_output("display_data", {"text/html": passed.html})]
    saved(tmp_path / "work", inserted(notebook, "setup", "print('λ'); open('mine.txt', 'w')"))
    saved(tmp_path / "work", b"{", LESSONS[1])
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    command = [sys.executable, "-m", "kernelcourse", "progress"]
    printed = term.run(tmp_path, *command, env={"PYTHONIOENCODING": "cp1252"})
    assert [" ".join(line.split()) for line in printed.splitlines()[:4]] == [
        f"{LESSON} 3 of 7",
        "ridge_weights: 0 of 2. Its saved check gives more, but it fails when run afresh. "
        "NameError: name '?' is not defined",
        "not tried: shrinking_lam",
        f"blank written answer: {WRITTEN}",
    ]
    assert printed.count("damaged") == 1 and printed.count("not started") == len(LESSONS) - 2
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_endless_loop_input_and_crash_cost_only_themselves(tmp_path, monkeypatch):
    monkeypatch.setattr(afresh, "QUICK_SECONDS", 2)
    endless = "while True:\n    try: sum(range(10**15))\n    except BaseException: pass"
    notebook = inserted(weights("import os; os._exit(0)"), "setup", "input()", endless, "It is prose.")
    (row, _) = table = kc.progress(saved(tmp_path, notebook).parent)
    assert row.earned == 5
    assert row.notes[0] == f"ridge_weights: 0 of 2. {afresh.STOPPED}" and "EOFError" in row.notes[1]
    row.notes.append("<b>")
    assert "<b>" not in table._repr_html_()


def test_folder_without_lessons_is_named(tmp_path):
    with pytest.raises(SystemExit, match="there are no lessons in"):
        main(["progress", str(tmp_path)])


@pytest.mark.parametrize(
    "notebook",
    [
        term.writer("Still a line"),
        term.stripped(term.writer("Still a line")),
        inserted(solved(), WRITTEN, new_markdown_cell("Still a line")),
        without(inserted(solved(), WRITTEN, new_markdown_cell("Still a line")), WRITTEN),
    ],
    ids=range(4),
)
def test_model_answer_and_scheme_follow_the_students(tmp_path, notebook):
    saved(tmp_path, notebook)
    text = kc.compare(1, tmp_path).data
    assert text.index("Still a line") < text.index("Neither helps") < text.index("- 1 point")
    assert "===" not in text


@pytest.mark.parametrize(
    "notebook", [solved(), term.writer(" "), weights(f"return {FORGETS_N}")], ids=range(3)
)
def test_model_answer_waits_for_the_students(tmp_path, notebook):
    saved(tmp_path, inserted(notebook, "setup", new_markdown_cell("A note")))
    text = kc.compare(LESSON, tmp_path).data
    assert "Write your own answer first" in text and "Neither helps" not in text
    with pytest.raises(ValueError, match=f"no 2. Choose from {LESSON}"):
        kc.compare(2, tmp_path)


def test_students_text_opens_no_tag(tmp_path):
    saved(tmp_path, term.writer("$a<b$ <!--\n```"))
    assert "> $a< b$ < !--\n> ```\n\n**Model" in kc.compare(1, tmp_path).data


def test_installed_package_finds_the_clone_that_the_work_lies_in(tmp_path, monkeypatch):
    monkeypatch.setattr(written, "NOTEBOOKS", tmp_path / "site/notebooks")
    saved(tmp_path / "work", term.writer())
    assert "no model answers" in kc.compare(1, tmp_path / "work").data
    saved(tmp_path / "solutions", (ROOT / "solutions" / LESSON / f"{LESSON}.ipynb").read_bytes())
    assert "Neither helps" in kc.compare(1, tmp_path / "work").data


def test_leftover_raise_is_a_try_and_comparing_is_no_failure(tmp_path):
    notebook = inserted(weights(f"w = {SOLVE}", "raise NotImplementedError()"), "setup", "kc.compare(1)")
    row, _ = kc.progress(saved(tmp_path, notebook).parent)
    assert [note.partition(":")[0] for note in row.notes] == ["ridge_weights", "blank written answer"]
    assert "NotImplementedError" in row.notes[0]
