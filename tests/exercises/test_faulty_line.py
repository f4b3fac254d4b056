import ast
import random

import pytest

import kernelcourse as kc
from kernelcourse.exercises import faulty_line, find
from kernelcourse.exercises.edits import Editor
from kernelcourse.exercises.program import Program
from kernelcourse.exercises.search import MENDED, NEARER, leads
from tests.answers.homework import Homework, run_cell, typed
from tests.course import answer_cells, exercises, read, recorded_verdict

SLIPS = {
    "a column against a vector": (
        "NumPy pairs (n,) with (n, 1)",
        """def ridge_objective(w, X, y, lam):
    errors = y[:, None] - X @ w  # SLIP
    return np.mean(errors**2) + lam * w @ w""",
    ),
    "an array of integers": (
        "whole numbers",
        """def steepest_function(K, i, j):
    c = np.array([0] * len(K))  # SLIP
    size = np.sqrt(K[i, i] + K[j, j] - 2 * K[i, j])
    c[i], c[j] = 1 / size, -1 / size
    return c""",
    ),
    "two names for one array": (
        "one array",
        """def larger_but_farther(x):
    a = b = np.array(x)  # SLIP
    a *= 3
    return a, b""",
    ),
    "rows that are one list": (
        "one array",
        """def polynomial_gram(X, Z, degree, c):
    K = [[0] * len(Z)] * len(X)  # SLIP
    for i, x in enumerate(X):
        for j, z in enumerate(Z):
            K[i][j] = (x @ z + c) ** degree
    return K""",
    ),
    "a product the wrong way round": (
        MENDED,
        """def ridge_objective(w, X, y, lam):
    predictions = w.T @ X  # SLIP
    return np.mean((y - predictions) ** 2) + lam * w @ w""",
    ),
    "a statement outside its loop": (
        MENDED,
        """def krr_predict(kernel, X, coef, X_new):
    found = []
    for x in X_new:
        value = kernel(x[None], X)[0] @ coef
    found.append(value)  # SLIP
    return found""",
    ),
    "a helper, after Greek letters": (
        MENDED,
        """def shifted(K, λ):
    return "λ" and K + λ * len(K) * np.eye(len(K), k=1)  # SLIP

def krr_fit(K, y, lam):
    return np.linalg.solve(shifted(K, lam), y)""",
    ),
    "a variable left over in the notebook": (
        MENDED,
        """λ = 0.3
def krr_fit(K, y, lam):
    n = len(y)
    A = K + n * λ * np.eye(n)  # SLIP
    return np.linalg.solve(A, y)""",
    ),
    "a loop that other edits make endless": (
        MENDED,
        """def rkhs_norm(K, coef):
    total, i = 0, 0
    while i < len(K):
        total = coef[i] * (K[i] @ coef)  # SLIP
        i += 1
    return np.sqrt(abs(total))""",
    ),
    "a statement outside a loop that is indented with tabs": (
        MENDED,
        """def ridge_objective(w, X, y, lam):
\ttotal = 0
\tfor r in y - X @ w:
\t\tsquare = r * r
\ttotal += square  # SLIP
\treturn total / len(y) + lam * w @ w""",
    ),
    "a wrong argument to an earlier answer that is right": (
        MENDED,
        """def centred_predict(X, y, lam, X_new):
    w = ridge_weights(X - X.mean(0), y - y.mean(), len(y) * lam)  # SLIP
    return y.mean() + (X_new - X.mean(0)) @ w""",
    ),
    "a second slip beside a declared one": (
        NEARER,
        """def krr_fit(K, y, lam):
    A = K + lam * np.eye(len(y))
    return np.linalg.solve(A, -y)  # SLIP""",
    ),
}


def homework(text):
    return Homework(ast.parse(text).body[-1].name, text)


@pytest.fixture(autouse=True)
def ample_time(monkeypatch):
    monkeypatch.setattr(faulty_line, "SECONDS", 30)


@pytest.mark.parametrize("slip", SLIPS)
def test_faulty_line_is_found(slip):
    words, text = SLIPS[slip]
    answer = homework(text)
    found = leads(Program(answer.function), find(answer.exercise), 30)
    lead = next(lead for lead in found if words in lead.sentence)
    assert [lead.line.number] == answer.slips
    assert lead.line.text.strip() in text


def test_check_shows_the_line_as_text_and_not_its_cure():
    line = "A = K + n * lam * np.eye(n, k=1)  # <b>`mine`"
    text = f"def krr_fit(K, y, lam):\n    n = len(y)\n    {line}\n    return np.linalg.solve(A, y)"
    result = kc.check("krr_fit", typed("krr_fit", text))
    assert (result.score, result.line) == (0, 3)
    assert "Look at line 3, in `krr_fit`: `A = K + n * lam * np.eye(n, k=1)" in result.message
    assert "k=0" not in result.message
    assert "&lt;b&gt;" in result.html and "<b>'mine" not in result.html


def test_edits_leave_the_notebooks_values_alone():
    text = """seen = {}
def count_monomials(d, degree):
    if (d, degree) not in seen:
        seen[d, degree] = math.comb(d + degree, degree) - 2  # SLIP
    return seen[d, degree]"""
    function = typed("count_monomials", f"import math\n{text}")
    *_, lead = leads(Program(function), find("count_monomials"), 30)
    assert "comb" in lead.line.text
    assert function.__globals__["seen"] == {}


@pytest.mark.parametrize(
    "line",
    [
        "open('notes', 'w')",
        "np.save('K', K)",
        "os.remove(K)",
        "import shutil",
        "from pathlib import Path",
        "np.random.rand()",
        "helper()",
        "np.memmap('K', mode='w+')",
        "len(large)",
    ],
)
def test_code_that_does_more_than_compute_is_not_edited(line):
    text = f"""import os
large = np.empty((2000, 2000))
def helper():
    os.remove('notes')
def krr_fit(K, y, lam):
    {line}"""
    with pytest.raises(ValueError, match="the answer uses"):
        Program(typed("krr_fit", text))


def test_edit_that_hangs_in_compiled_code_ends_only_the_search(monkeypatch):
    monkeypatch.setattr(faulty_line, "SECONDS", 0.3)
    text = """def hinge_loss(margins):
    return 9 ** 9 ** (9 + len(margins)) if len(margins) < 0 else np.cos(margins)"""
    result = kc.check("hinge_loss", typed("hinge_loss", text))
    assert (result.status, result.line) == ("wrong", None)


def test_answer_with_no_source_still_gets_its_verdict():
    names = {}
    exec("def krr_fit(K, y, lam): return y + 7", names)
    assert kc.check("krr_fit", names["krr_fit"]).status == "wrong"


@pytest.mark.parametrize("seed", range(5))
def test_edit_changes_nothing_above_the_line_that_it_names(seed):
    lesson, name = random.Random(seed).choice(exercises())
    source = ast.unparse(ast.parse(answer_cells(read("solutions", lesson))[name].source))
    lines = source.split("\n")
    for edit in Editor(source).edits():
        is_exchange = sorted(edit.source.split("\n")) == sorted(lines)
        assert is_exchange or edit.source.split("\n")[: edit.line - 1] == lines[: edit.line - 1]


@pytest.mark.parametrize(
    ("name", "body", "words"),
    [
        (
            "hinge_loss",
            "loss = np.maximum(0, 1 - margins)\n    raise NotImplementedError()",
            "is still there",
        ),
        (
            "hinge_loss",
            "raise NotImplementedError()\n    return np.maximum(0, 1 - margins)",
            "is still there",
        ),
        ("hinge_loss", "return np.sort(np.maximum(0, 1 - margins))", "sorted"),
        ("hinge_loss", "return (1 - margins)[margins < 1]", "zeros"),
        ("hinge_loss", "return np.maximum(0, 1 - margins).copy", "brackets"),
        ("hinge_loss", "return margins.T @ np.ones((9, 9))", "shapes in a product"),
        ("gaussian_by_rules", "return np.exp(kc.Linear())", "given a kernel"),
        ("gaussian_by_rules", "return kc.Linear().exp().normalized ** 2", "brackets"),
        ("gaussian_by_rules", "return kc.Linear().exp.normalized()", "brackets"),
    ],
)
def test_trap_of_any_exercise_is_named(name, body, words):
    parameters = ", ".join(find(name).exercise.parameters)
    result = recorded_verdict(name, typed(name, f"def {name}({parameters}):\n    {body}"))
    assert result.status == "wrong"
    assert words in result.mistake


@pytest.mark.parametrize("docstring", ["", '"""The loss."""'])
def test_function_that_only_raises_is_not_tried(docstring):
    names = run_cell(f"def hinge_loss(margins):\n    {docstring}\n    raise NotImplementedError()", {})
    assert kc.check("hinge_loss", names["hinge_loss"]).status == "not tried"


def test_hint_takes_the_function_too():
    assert kc.hint(typed("krr_fit", "def krr_fit(): pass")).text in find("krr_fit").exercise.hints
