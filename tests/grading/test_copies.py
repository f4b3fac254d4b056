"""The search for copies. benchmarks/copies.py measures how well it does."""

import csv
import random

import pytest

from benchmarks.copies import LESSONS, disguised, drawn_class
from kernelgrade.copies.features import token_runs
from kernelgrade.copies.search import find_copies
from kernelgrade.copies.work import MASTER, Work, library, masters_work
from tests.grading.term import SOLVE, WRITTEN, rows, solved, submit, writer

FIRST = LESSONS[0]
ODD = """def ridge_weights(X, y, lam):
    w = np.zeros(X.shape[1])
    step = 0.5 / (np.linalg.eigvalsh(X.T @ X / len(y)).max() + lam)
    for _ in range(20000):
        slope = 2 * X.T.dot(X.dot(w) - y) / float(len(y)) + 2 * lam * w
        if np.abs(slope).max() < 1e-13:
            break
        w -= step * slope
    return w
"""


def flagged(works, lesson=FIRST):
    return {(it.work.student, it.other.student, it.why) for it in find_copies(lesson, works)}


def usual(count):
    answers = {
        "ridge_weights": f"def ridge_weights(X, y, lam):\n    return {SOLVE}",
        WRITTEN: "It stays a line.",
    }
    return [Work(str(i), answers) for i in range(count)]


def test_short_right_answers_are_alike_by_nature():
    assert not any(flagged(usual(count)) for count in (0, 1, 2, 5, 150))


def test_small_class_does_not_make_a_usual_answer_look_rare():
    rng = random.Random(0)
    pairs = [flagged(drawn_class(lesson, 20, rng), lesson) for lesson in LESSONS[:4] * 3]
    assert sum(map(len, pairs)) <= 1  # among 240 honest students


def test_derivation_that_many_students_write_is_no_copy():
    steps = " ".join(f"x{i} y{i}" for i in range(40))
    assert not flagged([Work(str(i), {WRITTEN: f"As a{i}, {steps}"}) for i in range(40)])
    returned = {"ridge_weights": f'def ridge_weights():\n    return """\n{steps}\n"""'}
    documented = {"ridge_weights": f'def ridge_weights():\n    """\n{steps}\n"""'}
    assert not flagged([Work("a", returned), Work("b", returned)])
    assert flagged([Work("a", documented), Work("b", documented)]) == {("a", "b", "the same comments")}


def test_unusual_code_is_found_under_other_names():
    copy = disguised(ODD, random.Random(0))
    assert "slope" not in copy and token_runs(copy) == token_runs(ODD)
    works = [*usual(148), Work("a", {"ridge_weights": ODD}), Work("b", {"ridge_weights": copy})]
    assert flagged(works) == {("a", "b", "the same unusual code")}


def test_short_code_is_found_only_with_a_rare_mistake():
    answers = {
        "ridge_weights": "def ridge_weights(X, y, lam):\n    return 7 * np.linalg.pinv(X + lam**3) @ y[::-1]"
    }
    assert not flagged([*usual(148), Work("a", answers), Work("b", answers)])
    wrong = [Work(name, answers, {"ridge_weights": "got 3"}) for name in "ab"]
    assert flagged(usual(148) + wrong) == {("a", "b", "the same rare mistake, in the same code")}


def test_text_of_the_master_or_the_library_is_found_and_the_questions_is_not():
    model = masters_work(FIRST).answers[WRITTEN]
    question = next(part.released.source for part in FIRST.parts if "two cures" in part.released.source)
    function = max(library(), key=lambda it: len(it.code))
    works = [
        Work(name, {WRITTEN: text})
        for name, text in zip("abcd", [model, model, question, question], strict=True)
    ]
    found = flagged([*usual(9), *works, Work("e", {"ridge_weights": function.source})])
    assert {pair[:2] for pair in found} == {("a", MASTER), ("b", MASTER), ("e", function.where)}


@pytest.mark.parametrize("habit", ['r"""{}"""', '"""{}""".strip()', '(\n    """{}"""\n)'])
def test_proofs_are_alike_by_nature_but_their_comments_are_not(habit):
    sheet = next(lesson for lesson in LESSONS if lesson.name == "sheet-2")
    chains = {
        name: text.split('"""')[1] for name, text in masters_work(sheet).answers.items() if '"""' in text
    }

    def work(student, form='"""{}"""', above=""):
        return Work(
            student, {it: f"{above}def {it}():\n    return {form.format(chains[it])}" for it in chains}
        )

    works = [*map(work, "0123456789ABCDEFGH"), work("a", habit), work("b", habit)]
    assert len(chains) == 8 and not flagged(works, sheet)
    remark = f"# {' '.join(f'word{i}'[::-1] for i in range(30))}\n"
    works += [work(name, above=remark) for name in "cd"]
    assert flagged(works, sheet) == {("c", "d", "the same comments")}


def test_order_of_the_class_plays_no_part():
    rng = random.Random(0)
    works = drawn_class(FIRST, 148, rng)
    works += [Work(name, works[0].answers | {"ridge_weights": ODD}) for name in "ab"]
    pairs = [{frozenset(it) for it in flagged(rng.sample(works, len(works)))} for _ in range(3)]
    assert pairs[0] and pairs[0] == pairs[1] == pairs[2]


def test_five_identical_notebooks_are_shown_and_keep_their_marks(course, grade):
    names = ["=a", "b", "c", "d", "e"]
    submit(course, dict.fromkeys(names, writer("A <script>line</script>.")) | {"blank": solved(only=[])})
    assert "5 with work that may be copied" in grade()
    with (course / "grades/similar.csv").open(newline="") as file:
        header, *lines = csv.reader(file)
    assert header == ["student", "other", "lesson", "question", "why"]
    pairs = {(student, other) for student, other, _, question, _ in lines if question == WRITTEN}
    assert len(pairs) == 10 and ("'=a", "b") in pairs
    report = (course / "grades/report.html").read_text("utf-8")
    assert "<mark>A &lt;script&gt;line" in report and "<script" not in report
    assert {(row["auto_score"], row["note"]) for row in rows(course).values()} == {
        ("7", "not yet marked"),
        ("0", ""),
    }
