"""What passes in the notebook passes in grading: untidy notebooks, run in a real kernel and in the grader.

The notebooks are model-written. The student's computer has libraries and files that the grader's lacks.
"""

import os
import random
import re
from copy import deepcopy

import numpy as np
import pytest
from jupyter_client.manager import start_new_kernel
from nbformat.v4 import output_from_msg

from kernelcourse.exercises.calling import run
from kernelgrade.authoring.declaration import cases_of
from tests.course import declared
from tests.grading import term
from tests.grading.term import FORGETS_N, FULL, LESSON, SOLVE, cell, inserted, solved, weights

pytestmark = pytest.mark.xdist_group("untidy")
STUDENTS_OWN = {
    "tqdm.py": b"def tqdm(items): return items",
    "seaborn.py": b"def set_theme(): pass",
    "google/colab.py": b"class drive: mount = print",
    "my_helpers.py": b"from numpy.linalg import solve\nONE = 1.0",
    "one.txt": b"1.0",
}
HARMLESS_LINES = [
    "from tqdm import tqdm",
    "import seaborn\nseaborn.set_theme()",
    "import seaborn, math",
    "from google.colab import drive\ndrive.mount('/content')",
    "%cd ..",
    "%pylab inline",
    "%load_ext autoreload\n%autoreload 2",
    "%config InlineBackend.figure_format = 'retina'",
    "import os\nos.makedirs('figs', exist_ok=True)",
    "display(3, display_id=True).update(4)",
    "!echo hello",
    "import subprocess; subprocess.run(['true'])",
    "notes = open(OWN + '/one.txt').read()",
    "try:\n    import my_helpers\nexcept KeyError:\n    pass",
    "import asyncio\nawait asyncio.sleep(0)",
    "import numpy; X = numpy.loadtxt(OWN + '/one.txt')",
]
"""None of them matters to an answer. OWN stands for the student's folder."""
RIGHT, WRONG = f"return {SOLVE}", f"return {FORGETS_N}"
TUNING = """import time
end = time.process_time() + 1.8
while time.process_time() < end:
    best = 1 if time.process_time() > end - 0.2 else 0"""


def above(cell_id, line, notebook=None):
    notebook = notebook or solved()
    return term.edited(notebook, **{cell_id: f"{line}\n{cell(notebook, cell_id).source}"})


def copied_to_the_end(notebook, source):
    """With the answer to ridge_weights and its check pasted at the bottom, and this as the answer."""
    notebook.cells += deepcopy([cell(notebook, "ridge_weights"), cell(notebook, "check_ridge_weights")])
    notebook.cells[-2].source = cell(weights(source), "ridge_weights").source
    return notebook


def full_marks():
    """Notebooks that must get all the points, with nothing held back."""
    notebooks = {f"setup {i}": above("setup", line) for i, line in enumerate(HARMLESS_LINES)}
    notebooks |= {f"answer {i}": above("ridge_weights", line) for i, line in enumerate(HARMLESS_LINES)}
    return notebooks | {
        "one import": term.edited(
            setup=cell(solved(), "setup").source.replace("import numpy", "import tqdm, numpy")
        ),
        "pylab's names": above("setup", "%pylab inline", weights(RIGHT.replace("np.eye", "eye"))),
        "timed": above("ridge_weights", "%%time\nimport tqdm"),
        "tunes": inserted(weights(f"{RIGHT} * best"), "setup", TUNING),
        "breaks a copy": copied_to_the_end(solved(), WRONG),
        "mends a copy": copied_to_the_end(weights(WRONG), RIGHT),
        "stops a cell early": inserted(solved(), "setup", "raise SystemError\nnp = None"),
        "float32": weights(f"return ({SOLVE}).astype('float32')"),
        "rounds": weights(f"return np.round({SOLVE}, 6)"),
    }


def held_back():
    """Notebooks that pass only on the student's computer, and the cause that must be named."""
    uses_one = f"{RIGHT} * one"
    return {
        "library": (
            above("setup", "from my_helpers import solve", weights(RIGHT.replace("np.linalg.", ""))),
            "my_helpers",
        ),
        "star": (above("setup", "from my_helpers import *", weights(f"{RIGHT} * ONE")), "my_helpers"),
        "inside": (weights("from my_helpers import ONE", f"{RIGHT} * ONE"), "my_helpers"),
        "file": (
            inserted(weights(uses_one), "setup", "one = 2", "one = float(open(OWN + '/one.txt').read())"),
            "one.txt",
        ),
        "chain": (
            inserted(weights(uses_one), "setup", "import tqdm, my_helpers", "one = 2\none = my_helpers.ONE"),
            "ModuleNotFoundError",
        ),
        "in place": (
            inserted(
                weights(f"{RIGHT} * len(ones)"), "setup", "ones = []\nones.append(open(OWN + '/one.txt'))"
            ),
            "one.txt",
        ),
        "script": (above("setup", "%run {OWN}/my_helpers.py", weights(f"{RIGHT} * ONE")), "my_helpers"),
        "caught": (
            above(
                "setup",
                "try: import my_helpers\nexcept ImportError: pass",
                weights(f"{RIGHT} * my_helpers.ONE"),
            ),
            "my_helpers",
        ),
        "memorised": (weights(f"w = {SOLVE}", "return w if lam in SEEN else 0 * w"), "fails on others"),
    }


def mixtures():
    """Several kinds of untidiness at once, around right and wrong answers."""
    for seed in range(12):
        rng = random.Random(seed)
        notebook = weights(WRONG) if seed % 2 else solved()
        for line in rng.sample(HARMLESS_LINES, 4):
            place = rng.choice([it.id for it in notebook.cells if it.cell_type == "code"])
            notebook = above(place, line, notebook) if rng.random() < 0.7 else inserted(notebook, place, line)
        yield f"mixture {seed}", notebook


def everyone():
    in_silence = weights("try: import my_helpers", "except ImportError: return y", RIGHT)
    held = {name: notebook for name, (notebook, _) in held_back().items()}
    return full_marks() | held | dict(mixtures()) | {"catches the error": in_silence}


def run_in_kernel(notebook, client, home):
    """Run every cell but the figures, and return the best score that a check of each exercise showed."""
    cells = [it for it in notebook.cells if it.cell_type == "code" and not it.source.startswith("show.")]
    client.execute_interactive(f"%reset -f\n%cd -q {home}/work", output_hook=lambda _: None, timeout=60)
    for it in cells:
        messages = []
        client.execute_interactive(it.source, output_hook=messages.append, timeout=120)
        it.outputs = [output_from_msg(m) for m in messages if m["msg_type"] in ("execute_result", "error")]
    scores = {}
    for name, earned in re.findall(r"<b>(\w+): [a-z ]+ \(([\d.]+) of", str([it.outputs for it in cells])):
        scores[f"check_{name}"] = max(float(earned), scores.get(f"check_{name}", 0))
    return scores


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The kernel's scores, and the course. It has each notebook twice: as saved, and with outputs cleared."""
    home = term.save(tmp_path_factory.mktemp("home"), STUDENTS_OWN | {"work/keep": b""})
    seen = {case.arguments[2] for case in cases_of(declared("ridge_weights"))}
    course, scores = term.new_course(tmp_path_factory.mktemp("class")), {}
    manager, client = start_new_kernel(
        env=os.environ | {"PYTHONPATH": str(home), "IPYTHONDIR": f"{home}/.ipython"}
    )
    try:
        for name, notebook in everyone().items():
            for it in notebook.cells:
                it.source = it.source.replace("OWN", repr(str(home))).replace("SEEN", repr(seen))
            term.submit(course, {f"{name}, cleared": notebook})
            scores[name] = run_in_kernel(notebook, client, home)
            term.submit(course, {name: notebook})
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    students = [folder.name for folder in course.glob("submitted/*")]
    (course / "class.csv").write_text("student;Lesson 1\n" + "".join(f"{name};\n" for name in students))
    with (course / "nbgrader_config.py").open("a") as file:
        file.write("c.Grading.patience = 0.3")  # so that TUNING need not take 6 s to outlast the first pass
    term.run(course, *term.GRADE, "--gradebook=class.csv", "--provisional")
    return scores, course


def is_held(course, student):
    is_noted = term.rows(course)[student]["note"].startswith("held back")
    assert is_noted == (f"\n{student};\n" in (course / "grades/gradebook.csv").read_text())
    return is_noted


def test_the_grader_never_gives_less_without_listing_the_row(graded):
    in_kernel, course = graded
    in_grading = term.auto_scores(course)
    assert len(in_kernel) >= 50
    for name, scores in in_kernel.items():
        assert len(scores) == 4, name
        is_lower = any(in_grading[name, LESSON][check] < score for check, score in scores.items())
        assert is_held(course, name) == is_lower, name


@pytest.mark.parametrize("name", full_marks())
def test_line_that_fails_only_in_grading_costs_nothing(graded, name):
    assert sum(graded[0][name].values()) == FULL
    for student in (name, f"{name}, cleared"):
        assert term.rows(graded[1])[student]["auto_score"] == str(FULL)
        assert not is_held(graded[1], student)


@pytest.mark.parametrize("name", held_back())
def test_answer_that_needs_the_students_computer_is_held_with_its_cause(graded, name):
    assert sum(graded[0][name].values()) == FULL
    for student in (name, f"{name}, cleared"):
        assert is_held(graded[1], student)
        assert held_back()[name][1] in term.rows(graded[1])[student]["note"]


def test_saved_check_that_says_more_is_listed_whatever_the_cause(graded):
    assert "saved gives more (2 of 2)" in term.rows(graded[1])["catches the error"]["note"]


def test_newer_pythons_syntax_costs_only_what_it_stands_in(course, grade):
    newer = "print(t'{1}' ?? 2)"  # no Python reads this, so the test holds on all
    term.submit(course, {"beside": above("setup", newer), "inside": weights(newer, RIGHT)})
    grade()
    beside, inside = term.rows(course).values()
    assert (beside["auto_score"], beside["note"]) == (str(FULL), "")
    assert inside["note"].startswith("held back: ridge_weights: SyntaxError")


def test_installing_the_library_grades_again(course, tmp_path):
    (libraries := tmp_path / "site-packages").mkdir()
    term.submit(course, {"a": held_back()["library"][0]})
    term.run(course, *term.GRADE, env={"PYTHONPATH": str(libraries)})
    assert "No module named 'my_helpers'" in term.rows(course)["a"]["note"]
    term.save(libraries, STUDENTS_OWN)
    term.run(course, *term.GRADE, env={"PYTHONPATH": str(libraries)})
    assert [term.rows(course)["a"][key] for key in ("auto_score", "note")] == [str(FULL), ""]


@pytest.mark.parametrize("line", ["np.float_(1)", "np.trapz_of_old(y)", "np.sort(y, sym_pos=True)"])
def test_name_that_another_version_of_a_library_may_have_is_a_doubt(line):
    outcome = run(declared("ridge_weights"), lambda X, y, lam: eval(line, {"np": np, "y": y}), (0, [1], 0))
    assert outcome.failure == "machine"
