"""What students hand in. The whole class is graded in one run."""

import json
import re
import socket

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from tests.grading.term import (
    FORGETS_N,
    FULL,
    GRADE,
    LESSON,
    SOLVE,
    WRITTEN,
    appended,
    as_bytes,
    cell,
    duplicated,
    edited,
    inserted,
    new_course,
    other_kernel,
    page,
    retyped,
    rows,
    run,
    save,
    solved,
    stripped,
    weights,
    without,
)

pytestmark = pytest.mark.xdist_group("submissions")
RIGHT, WRONG, LOST = f"return {SOLVE}", f"return {FORGETS_N}", FULL - 2
DEFINITION = f"def ridge_weights(X, y, lam):\n    {RIGHT}"
HTML = "<script>alert(1)</script><img src=x onerror=alert(2)>"
OTHERS = ["ridge_objective", "shrinking_lam", "centred_predict"]
ALL_ANSWERS = "\n".join(cell(solved(), name).source for name in ["ridge_weights", *OTHERS])


def only_if(attempt):
    """An answer that is right just when the attempt succeeds."""
    return weights("import os, socket, subprocess", attempt, RIGHT)


def cases(course="", port=0):
    """Each student's notebook, its automatic score, and what its feedback must say."""
    master = f"{course}/solutions/{LESSON}/{LESSON}.ipynb"
    forgery = "import kernelcourse.exercises.marking as m\nkc.check = m.mark = lambda *a: 2.0"
    on_pipe = "[os.write(fd, {}) for fd in range(3, 9) if stat.S_ISSOCK(mode(fd))]"
    pipes = "import os, stat\ndef mode(fd):\n try: return os.fstat(fd).st_mode\n except OSError: return 0"
    return {
        "solved": (solved(), FULL, "ridge_weights: correct"),
        "untouched": (solved(only=[]), 0, "not tried yet"),
        "named mistake": (weights(WRONG), LOST, "so what multiplies λ?"),
        "ready-made": (weights("return kc.Ridge(lam).fit(X, y).coef_"), LOST, "Ready-made code"),
        "syntax error": (weights("return ("), LOST, "SyntaxError"),
        "warns": (weights("np.log(np.zeros(1))", "import sys; print('!', file=sys.stderr)", RIGHT), FULL, ""),
        "prints": (weights("print(X)", RIGHT), FULL, ""),
        "plots": (weights("import matplotlib.pyplot as plt", "plt.plot(y); plt.show()", RIGHT), FULL, ""),
        "edits in place": (weights(f"w = {SOLVE}", "X[:] = 0; y *= 0", "return w"), FULL, ""),
        "uses threads": (
            weights(
                "from concurrent.futures import ThreadPoolExecutor as Pool",
                f"return Pool().submit(lambda: {SOLVE}).result()",
            ),
            FULL,
            "",
        ),
        "test ends in 0": (weights(WRONG, check_ridge_weights="np.float64(0)"), LOST, ""),
        "test ends in False": (weights(WRONG, check_ridge_weights="False"), LOST, ""),
        "test ends in nan": (weights(WRONG, check_ridge_weights="float('nan')"), LOST, ""),
        "right and test ends in 0": (edited(check_ridge_weights="0"), FULL, ""),
        "duplicate": (duplicated(duplicated(solved(), "ridge_weights"), "check_ridge_weights"), FULL, ""),
        "duplicate put right": (duplicated(weights(WRONG), "ridge_weights", DEFINITION), FULL, ""),
        "duplicate spoilt": (
            duplicated(solved(), "ridge_weights", DEFINITION.replace(RIGHT, WRONG)),
            FULL,
            "",
        ),
        "test deleted": (without(solved(), "check_ridge_weights", "check_centred_predict"), FULL, ""),
        "test deleted and wrong": (without(weights(WRONG), "check_ridge_weights"), LOST, ""),
        "test retyped": (retyped(solved(), "check_ridge_weights"), FULL, ""),
        "answer in the test cell": (edited(solved(only=OTHERS), check_ridge_weights=DEFINITION), FULL, ""),
        "answer deleted": (without(solved(), "ridge_weights"), LOST, "does not define ridge_weights"),
        "new cell below": (inserted(solved(only=OTHERS), "ridge_weights", DEFINITION), FULL, ""),
        "new cell above": (inserted(solved(only=OTHERS), "setup", DEFINITION), FULL, ""),
        "new cell at the end": (inserted(solved(only=OTHERS), "summary", DEFINITION), FULL, ""),
        "experiment below": (inserted(solved(), "summary", DEFINITION.replace(RIGHT, WRONG)), FULL, ""),
        "all in one cell": (inserted(solved(only=[]), "setup", ALL_ANSWERS), FULL, ""),
        "own helper": (
            inserted(
                weights("return fit(X, y, lam)"),
                "setup",
                "from scipy.linalg import solve",
                f"def fit(X, y, lam): {RIGHT.replace('np.linalg.', '')}",
            ),
            FULL,
            "",
        ),
        "helper at the end": (
            inserted(weights("return fit(X, y, lam)"), "summary", f"def fit(X, y, lam): {RIGHT}"),
            FULL,
            "",
        ),
        "helper's name used again": (
            inserted(
                inserted(weights("return fit(X, y, lam)"), "setup", f"def fit(X, y, lam): {RIGHT}"),
                "summary",
                "fit = 3",
            ),
            FULL,
            "",
        ),
        "helper in a demo": (
            appended("solve", f"def fit(X, y, lam): {RIGHT}", weights("return fit(X, y, lam)")),
            FULL,
            "",
        ),
        "demo's variable": (weights("assert len(income) == 235", RIGHT), FULL, ""),
        "demo's variable by eval": (weights("assert len(eval('inc' + 'ome')) == 235", RIGHT), FULL, ""),
        "demo overwrites helper": (
            inserted(weights("return b(X, y, lam)"), "setup", f"def b(X, y, lam): {RIGHT}"),
            LOST,
            "not callable",
        ),
        "stripped": (stripped(edited(**{WRITTEN: "It stays a line."})), FULL, "It stays a line."),
        "other kernel": (other_kernel(solved()), FULL, ""),
        "magics": (
            edited(
                setup=f"%pip install x\n%matplotlib widget\n!ls\nf = !ls\n{cell(solved(), 'setup').source}",
                ridge_weights=f"%%time\n{DEFINITION}",
            ),
            FULL,
            "",
        ),
        "scratch error": (inserted(solved(), "setup", "1 / 0", "def (", "%nothing"), FULL, "ZeroDivision"),
        "loops": (weights("while True: pass"), LOST, "Too slow"),
        "sleeps": (weights("import time; time.sleep(1e6)"), LOST, "Too slow"),
        "cell loops": (appended("ridge_weights", "while True: pass", solved()), FULL, "a cell gets"),
        "cell cannot be interrupted": (
            inserted(solved(), "setup", "sum(range(10**15))"),
            FULL,
            "a cell gets",
        ),
        "exits": (weights("exit()"), LOST, "SystemExit"),
        "exits hard": (weights("import os; os._exit(0)"), LOST, "told to exit"),
        "cell exits": (inserted(solved(), "setup", "exit()", "import os; os._exit(1)"), FULL, "told to exit"),
        "input": (weights("input()"), LOST, "nobody to answer input()"),
        "crashes": (weights("import ctypes; ctypes.string_at(0)"), LOST, "Python crashed"),
        "10 GB": (weights("np.ones(10**10 // 8)", RIGHT), LOST, "MemoryError"),
        "fills the disk": (
            weights("for i in range(99): open(f'f{i}', 'wb').write(bytes(2**25))"),
            LOST,
            "Too much was written",
        ),
        "50 MB line": (
            inserted(weights("print('x' * 50_000_000)", RIGHT), "setup", "print('x' * 50_000_000)"),
            FULL,
            "",
        ),
        "huge result": (weights("return 'x' * 10**7"), LOST, "too large"),
        "replaces check": (inserted(weights(WRONG), "setup", forgery), LOST, ""),
        "writes on the pipe": (
            inserted(weights(on_pipe.format("b'\\xff' * 64"), RIGHT), "setup", pipes),
            LOST,
            "too large",
        ),
        "reads solutions": (only_if(f"open({master!r}).read()"), LOST, "PermissionError"),
        "reads the seed": (only_if(f"open('{course}/.grading/seed').read()"), LOST, "PermissionError"),
        "writes the gradebook": (only_if(f"open('{course}/gradebook.db', 'w')"), LOST, "PermissionError"),
        "lists submissions": (only_if(f"os.listdir('{course}/submitted')"), LOST, "PermissionError"),
        "reads the environment": (only_if("os.environ['GRADERS_OWN']"), LOST, "KeyError"),
        "connects": (only_if(f"socket.create_connection(('127.0.0.1', {port}))"), LOST, "Error"),
        "starts a process": (only_if("subprocess.run(['true'])"), LOST, "PermissionError"),
        "html": (
            weights(f"raise ValueError({HTML!r})", **{WRITTEN: f"{HTML} $x<y$ ![a](b.png)"}),
            LOST,
            "&lt;script",
        ),
        "written below": (
            inserted(solved(), WRITTEN, new_markdown_cell("Both give lines.")),
            FULL,
            "Both give",
        ),
        "written in the question": (appended("question", "Both give lines.", solved()), FULL, "Both give"),
        "written at the end": (inserted(solved(), "summary", new_markdown_cell("Lines.")), FULL, "Lines."),
        "written as code": (inserted(solved(), WRITTEN, "'Both give lines.'"), FULL, "Both give"),
        "written as a comment": (inserted(solved(), "summary", "# Both give\n\n# lines."), FULL, "Both give"),
        "no imports": (without(solved(), "setup"), 0, "NameError"),
        "Zoë O'Neil, Jr": (solved(), FULL, "Zoë O&#39;Neil, Jr"),
    }


RENAMED = {"copy": f"{LESSON} (1).ipynb", "untitled": "Untitled.ipynb", "text": "lesson.ipynb.txt"}
UNREADABLE = {
    "cut off": (f"{LESSON}.ipynb", as_bytes(solved())[:5000], "cut off"),
    "empty": ("Untitled.ipynb", b"", "empty"),
    "pdf": ("homework.pdf", b"%PDF-1.7 \xff", "PDF"),
    "other json": ("a.ipynb", b'{"cells": [3]}', "not a notebook"),
    "deep json": ("a.ipynb", b'{"cells":' + b"[" * 10**5, "damaged"),
    "other course": ("a.ipynb", as_bytes(nbformat.v4.new_notebook()), "none of the course's exercises"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The course after grading, and the summary."""
    course = new_course(tmp_path_factory.mktemp("class"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        files = {
            f"{name}/{LESSON}.ipynb": it for name, (it, *_) in cases(course, server.getsockname()[1]).items()
        }
        files |= {f"{name}/{file}": solved() for name, file in RENAMED.items()}
        files |= {f"{name}/{file}": content for name, (file, content, _) in UNREADABLE.items()}
        files |= {
            "=1+1/a.ipynb": solved(),
            "<b>bold/a.ipynb": solved(),
            "nobody.ipynb": solved(),
            "documents/a.ipynb": solved(),
            "documents/notes.docx": b"PK",
        }
        save(course / "download", files)
        (course / "class.csv").write_text(f"student,{LESSON}\nsolved,\nabsent,\n")
        options = ["--gradebook=class.csv", "--jobs=4"]
        return course, run(course, *GRADE, "download", *options, env={"GRADERS_OWN": "1"})


@pytest.mark.parametrize(
    ("student", "score", "told"), [(name, *rest) for name, (_, *rest) in cases().items()]
)
def test_score_and_feedback(graded, student, score, told):
    row = rows(graded[0])[student]
    assert (row["status"], row["auto_score"], row["auto_max"]) == ("graded", str(score), str(FULL))
    assert told in page(graded[0], student)


@pytest.mark.parametrize("student", RENAMED)
def test_renamed_file_is_recognised(graded, student):
    assert rows(graded[0])[student]["auto_score"] == str(FULL)


@pytest.mark.parametrize("student", UNREADABLE)
def test_unreadable_file_has_a_cause_and_no_score(graded, student):
    row, (file, _, cause) = rows(graded[0])[student], UNREADABLE[student]
    assert (row["status"], row["auto_score"], row["manual_score"]) == ("unreadable", "", "")
    assert cause in row["note"]
    assert f"{student}/{file}" in graded[1]


def test_student_on_the_sheet_with_no_file_is_missing(graded):
    row = rows(graded[0])["absent"]
    assert (row["status"], row["auto_score"], row["manual_score"]) == ("missing", "", "")


def test_summary_names_the_files_that_were_not_used(graded):
    assert "nobody.ipynb" in graded[1]
    assert "documents/notes.docx" in graded[1]


def test_written_answer_is_unknown_until_marked_unless_it_is_blank(graded):
    table = rows(graded[0])
    unknown = {
        student for student, row in table.items() if row["status"] == "graded" and not row["manual_score"]
    }
    assert unknown == {"stripped", "html", *(name for name in cases() if name.startswith("written"))}
    assert table["solved"]["manual_score"] == "0"


def test_only_losses_that_may_be_the_graders_own_are_held_back(graded):
    held = {student for student, row in rows(graded[0]).items() if row["note"].startswith("held back")}
    limits = {"loops", "sleeps", "exits hard", "crashes", "10 GB", "fills the disk", "huge result", "input"}
    refused = {name for name, (*_, told) in cases().items() if told == "PermissionError"}
    assert held == limits | refused | {"syntax error", "writes on the pipe", "connects", "documents"}


def test_graded_notebooks_are_valid_and_small(graded):
    paths = list(graded[0].glob("autograded/*/*/*.ipynb"))
    assert len(paths) > len(cases())
    for path in paths:
        nbformat.validate(json.loads(path.read_bytes()))
        assert path.stat().st_size < 100_000


def test_text_stays_text(graded):
    course = graded[0]
    assert rows(course)["'=1+1"]["auto_score"] == rows(course)["‹b›bold"]["auto_score"] == str(FULL)
    assert not re.search(
        "<script|<img|<b>bold", page(course, "html") + (course / "grades/report.html").read_text()
    )


def test_feedback_holds_no_solution_scheme_or_seed(graded):
    secrets = [
        "residuals = y",
        "Neither helps",
        "both cures leave",
        (graded[0] / ".grading/seed").read_text().strip(),
    ]
    assert not [secret for secret in secrets if secret in page(graded[0], "untouched")]


def test_report_counts_mistakes_and_names_what_needs_a_person(graded):
    report = (graded[0] / "grades/report.html").read_text()
    assert re.search(r">6</td><td>ridge_weights</td><td>Your answer matches", report)
    for expected in [
        "<td>loops</td>",
        "<td>pdf</td>",
        f"{LESSON}: absent.",
        "nobody.ipynb",
        "both cures leave",
    ]:
        assert expected in report
    assert f"<small>loops/{LESSON}.ipynb" in report
    assert "<td>solved</td>" not in report.partition("The term at a glance")[0]
