"""What docs/authoring.md tells an instructor to do, and what then reaches a student."""

import re
import shutil
import sys
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from kernelcourse.cli import main
from kernelgrade.authoring.shipping import stale_files, write_student_notebooks
from tests.course import LESSONS, ROOT, exercises
from tests.grading import term
from tests.grading.term import LESSON, cell, change_master, graded_cell
from tests.packing import clone, installed_handout, unpacked_wheel

GUIDE = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/authoring.md").read_text("utf-8"))
DECLARATION, SOLUTION, FIGURE = (
    next(it for it in GUIDE if mark in it) for mark in ("= Declaration", "### BEGIN", "Still(")
)
NAME = "mean_squared_error"


def exercise_cells(points):
    meta = {"grade": False, "grade_id": "mine", "locked": False, "schema_version": 3, "solution": True}
    answer = new_code_cell(SOLUTION.replace(NAME, "mine"), metadata={"nbgrader": meta})
    return [answer, graded_cell("check_mine", 'kc.check("mine", mine)', points)]


def as_student(site, code):
    return term.run(
        site.parent, sys.executable, "-c", f"import kernelcourse as kc\n{code}", env={"PYTHONPATH": str(site)}
    )


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(folder := clone(tmp_path / "clone"))
    return folder


@pytest.mark.parametrize("lesson", [LESSONS[3], "own-test"])
def test_new_exercise_is_handed_out_checked_and_graded(course, tmp_path, lesson):
    folder = course / "solutions" / lesson
    if not folder.exists():
        term.save(folder, {"figures.py": FIGURE.encode(), "heights.csv": b"1,2"})
        setup = (
            "import numpy as np\nimport kernelcourse as kc\nfrom kernelcourse.widgets import own_test as show"
        )
        nbformat.write(
            new_notebook(cells=[new_code_cell(setup), new_code_cell("show.parabola()")]),
            folder / f"{lesson}.ipynb",
        )
    with (folder / "exercises.py").open("a", encoding="utf-8") as file:
        file.write(DECLARATION.replace(NAME, "mine"))
    change_master(course, lambda master: master.cells.extend(exercise_cells(1.5)), lesson)
    assert course / "notebooks" / lesson / "checks.zip" in stale_files(course, [lesson])

    main(["handout", lesson])
    site = installed_handout(course / "handout.zip", tmp_path / "site")
    assert [path.name for path in site.glob("kernelcourse/notebooks/*/")] == [lesson]
    printed = as_student(
        site,
        f"""from kernelcourse.widgets import {"own_test" if lesson == "own-test" else "lesson04"}
from kernelcourse.cli import main; main(["start", "--no-lab"])
print(kc.check("mine", lambda y, f: ((y - f) ** 2).sum()))""",
    )
    assert "(0 of 1.5 points)\nYou add the squares up." in printed
    given = {path.name for path in tmp_path.glob(f"work/{lesson}/*")}
    assert given == {f"{lesson}.ipynb", *["heights.csv"] * (lesson == "own-test")}

    notebook = nbformat.read(tmp_path / "work" / lesson / f"{lesson}.ipynb", as_version=4)
    notebook.cells[-2].source = "def mine(y, f): return np.average((f - y) ** 2)"
    main(["grade", str(term.zipped(course / "a.zip", {"ann/a.ipynb": notebook}))])
    assert [term.rows(course)["ann"][key] for key in ("lesson", "auto_score", "note")] == [lesson, "1.5", ""]


def test_own_notebook_can_borrow_a_lessons_exercises(course, tmp_path):
    (course / "solutions/own-test").mkdir()
    shutil.copy(
        course / "solutions" / LESSONS[1] / f"{LESSONS[1]}.ipynb",
        course / "solutions/own-test/own-test.ipynb",
    )
    main(["handout", "own-test"])
    site = installed_handout(course / "handout.zip", tmp_path / "site")
    assert "not yet" in as_student(
        site, "print(kc.check('circle_weights', lambda centre, radius: [1, 0, 0, -1]))"
    )


@pytest.mark.parametrize("points", [0, 5])
def test_points_are_written_in_the_cell_alone(course, tmp_path, points):
    change_master(course, lambda it: cell(it, "check_ridge_weights").metadata.nbgrader.update(points=points))
    write_student_notebooks(course, ["1"])
    assert f"(0 of {points} points)" in as_student(course, "print(kc.check('ridge_weights', max))")
    term.submit(course, {"ann": term.solved()})
    main(["grade"])
    assert term.rows(course)["ann"]["auto_score"] == term.rows(course)["ann"]["auto_max"] == str(5 + points)


@pytest.mark.parametrize(
    ("name", "told"),
    [("ridge_weights", r"cell \d+ \(shrinkage\): it needs ridge_weights"), ("shrinking_lam", "")],
)
def test_exercise_can_be_dropped_unless_a_figure_needs_it(course, name, told):
    change_master(course, lambda master: term.without(master, name, f"check_{name}"))
    if told:
        with pytest.raises(ValueError, match=told):
            write_student_notebooks(course, ["1"])
    else:
        write_student_notebooks(course, ["1"])
        assert f"{name}.json" not in ZipFile(course / "notebooks" / LESSON / "checks.zip").namelist()


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("n * lam", "lam", "ridge_weights: the master's solution does not pass"),
        ("ridge_weights", "other", "no exercises.py declares"),
    ],
)
def test_master_that_disagrees_with_its_declarations_stops_the_build(course, old, new, told):
    master = course / "solutions" / LESSON / f"{LESSON}.ipynb"
    master.write_text(master.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ValueError, match=told):
        write_student_notebooks(course, ["1"])


def test_no_function_in_a_handout_or_a_wheel_earns_a_mark(course, tmp_path):
    main(["handout"])
    sites = [
        installed_handout(course / "handout.zip", tmp_path / "a"),
        unpacked_wheel(course, tmp_path / "b"),
    ]
    code = [
        {p.relative_to(site): p.read_bytes() for p in site.glob("kernelcourse/**/*.py")} for site in sites
    ]
    assert code[0] == code[1]
    with (sites[0] / "kernelcourse/notebooks" / LESSON / "figures.py").open("a") as file:
        file.write("def planted(w, X, y, lam): return np.mean((y - X @ w) ** 2) + lam * w @ w")
    printed = term.run(
        tmp_path, sys.executable, ROOT / "tests/paste_everything.py", env={"PYTHONPATH": str(sites[0])}
    )
    (where, functions, tried), *earning = (line.rsplit(maxsplit=2) for line in printed.splitlines())
    assert where.startswith(str(sites[0])) and int(functions) > 150 and int(tried) >= len(exercises())
    assert earning == [["ridge_objective", "planted"]]


def test_recordings_hold_no_code_and_no_witness():
    for path in ROOT.glob("notebooks/*/checks.zip"):
        with ZipFile(path) as archive:
            texts = {name: archive.read(name).decode() for name in archive.namelist()}
        abbreviations = r'"given":\{[^}]*\}'  # a proof's J or L, which its sheet states
        unstated = {name: re.sub(abbreviations, "", text) for name, text in texts.items()}
        assert not [name for name, text in unstated.items() if re.search(r", line \d+:|lambda \w+[,:]", text)]
        assert '"reference":' not in texts.get("edit_witness.json", "") + texts.get("splice_kernel.json", "")
