"""What instructors do over a term."""

import json
import shutil
from datetime import datetime

import nbformat
import pytest

from kernelgrade import versions
from kernelgrade.authoring.shipping import write_student_notebooks
from kernelgrade.lesson import Lesson
from tests.grading.term import (
    FORGETS_N,
    LESSON,
    NBGRADER,
    WRITTEN,
    auto_scores,
    book,
    cell,
    change_master,
    edited,
    graded_cell,
    mark_by_hand,
    new_course,
    page,
    query,
    rows,
    run,
    save,
    solved,
    submit,
    weights,
    writer,
    zipped,
)

HIDDEN = """assert callable(ridge_weights)
### BEGIN HIDDEN TESTS
assert np.allclose(ridge_weights(np.array([[1.0], [2.0]]), np.array([1.0, 2.0]), 0.5), 5 / 6), "unseen"
### END HIDDEN TESTS"""


def test_second_run_grades_only_what_changed_and_keeps_manual_marks(course, grade):
    submit(course, {"a": writer(), "b": writer(), "c": writer()})
    (course / "class.csv").write_text("Student,ID,Lesson 1 (7)\nPoints Possible,,18\nA,a,\nB,b,\n")
    summary = grade("--gradebook=class.csv")
    assert "(3 in this run)" in summary
    assert "2 left empty: a total is filled in only once its written answer is marked" in summary
    assert "add --provisional" in summary
    assert "c is not on the sheet" in summary
    assert (course / "grades/gradebook.csv").read_text() == (course / "class.csv").read_text()
    seed = (course / ".grading/seed").read_text()

    mark_by_hand(course, "a", 1.5)
    mark_by_hand(course, "c", 2)
    submit(course, {"c": writer("Something else.")})
    summary = grade("--gradebook=class.csv")
    assert "(1 in this run)" in summary
    assert "Held back: c" in summary
    a, b, c = rows(course).values()
    assert (a["manual_score"], a["note"], b["manual_score"]) == ("1.5", "", "")
    assert (c["manual_score"], c["note"]) == ("2", f"held back: {WRITTEN} changed after it was marked")
    assert "Say &lt;why&gt;." in page(course, "a")
    assert (course / "grades/gradebook.csv").read_text().endswith("A,a,17.00\nB,b,\n")

    run(course, *NBGRADER, "autograde", LESSON)
    assert query(course, "SELECT manual_score FROM grade WHERE needs_manual_grade ORDER BY 1") == [
        (None,),
        (2,),
    ]

    mark_by_hand(course, "a", 0, "check_ridge_weights")
    assert "1 provisional" in grade("--gradebook=class.csv", "--provisional")
    assert "Changed by your instructor to: 0 of 2" in page(course, "a")
    assert (course / "grades/gradebook.csv").read_text().endswith("A,a,13.00\nB,b,14.00\n")
    assert (course / ".grading/seed").read_text() == seed


def test_run_without_the_sheet_remembers_who_is_missing_and_calls_the_sheet_old(course, grade):
    submit(course, {"a": solved()})
    (course / "class.csv").write_text("student,Lesson 1\na,\nb,\nc,\n")
    assert "earlier run" not in grade("--gradebook=class.csv")
    submit(course, {"b": solved()})
    assert "gradebook.csv is from an earlier run" in grade()
    assert [row["status"] for row in rows(course).values()] == ["graded", "graded", "missing"]


def test_exercises_added_fixed_and_removed_after_submissions(course, grade):
    submit(course, {"right": writer(), "wrong": weights(f"return {FORGETS_N}")})
    grade()
    mark_by_hand(course, "right", 2)

    tests = {
        "hidden": HIDDEN,
        "warns": "np.log(np.zeros(1));",
        "half": "0.5",
        "false": "1 > 2",
        "nan": "np.nan",
    }
    added = [graded_cell(name, source, 1) for name, source in tests.items()]
    change_master(course, lambda master: master.cells.extend(added))
    run(course, *NBGRADER, "generate_assignment", LESSON, "--force")
    assert [path.name for path in course.glob("release/*/*")] == [f"{LESSON}.ipynb"]
    assert "unseen" not in (course / "release" / LESSON / f"{LESSON}.ipynb").read_text()
    assert "(2 in this run)" in grade()
    scores = auto_scores(course)
    assert [scores["right", LESSON][name] for name in tests] == [1, 1, 0.5, 0, 0]
    assert scores["wrong", LESSON]["hidden"] == 0
    assert "A test failed." in page(course, "wrong")
    assert "unseen" not in page(course, "wrong")

    change_master(course, lambda master: cell(master, "false").update(source="2 > 1"))
    grade()
    assert [rows(course)["right"][key] for key in ("auto_score", "manual_score", "note")] == ["10.5", "2", ""]

    change_master(course, lambda master: master.cells.remove(cell(master, WRITTEN)))
    grade()
    assert WRITTEN not in auto_scores(course)["right", LESSON]
    assert (
        json.dumps(["right", LESSON, WRITTEN, 2.0]) in (course / ".grading/removed-marks.jsonl").read_text()
    )


def test_any_change_regrades_a_lesson_except_one_to_another_lesson(course, tmp_path, monkeypatch):
    new_course(course, ["02-feature-maps"])
    grader = shutil.copytree(versions.FOLDERS[1], tmp_path / "kernelgrade")
    monkeypatch.setattr(versions, "FOLDERS", [grader])
    own, digests = course / "solutions" / LESSON, []
    for changed in [
        own / "answers.py",
        own.with_name("02-feature-maps") / "judges.py",
        own / "exercises.py",
        grader / "lesson.py",
    ]:
        with changed.open("a") as file:
            file.write("\n")
        monkeypatch.setattr(versions, "_LOADED", versions._source_files())
        digests.append(versions.version_of(Lesson(own / f"{LESSON}.ipynb")))
    assert digests[0] == digests[1] != digests[2] != digests[3]

    (grader / "new.py").touch()
    with pytest.raises(ValueError, match="Restart it"):
        versions.version_of(Lesson(own / f"{LESSON}.ipynb"))


def test_deadline_and_extensions_in_local_time_and_in_any_order(course, grade):
    deadlines, zone = course / "deadlines.toml", 'timezone = "America/New_York"\n'
    due = "[1]\ndue = 2027-01-15 23:59:00\n[1.extensions]\nearly = 2027-01-20 12:00:00\n"
    deadlines.write_text(zone + due)
    times = {"prompt": "15-23-58-00", "late": "17-00-30-00", "early": "19-09-00-00", "after": "16-09-00-00"}
    files = {f"Lesson 1_{name}_attempt_2027-01-{time}_a.ipynb": solved() for name, time in times.items()}
    grade(zipped(course / "download.zip", files))
    assert {row["late_penalty"] for row in rows(course).values()} == {"0"}
    assert rows(course)["late"]["note"] == "2 days late"

    deadlines.write_text(f"penalty_per_day = 0.1\n{zone}{due}after = 2027-01-16 09:00:00\n")
    submit(course, {"unstamped": solved()})
    summary = grade()
    assert "(1 in this run)" in summary
    assert "extension" not in summary
    penalties = {student: row["late_penalty"] for student, row in rows(course).items()}
    assert penalties == {"prompt": "0", "late": "1.4", "early": "0", "after": "0", "unstamped": ""}
    assert "−1.4" in page(course, "late")
    with book(course) as gradebook:
        assert gradebook.find_assignment(LESSON).duedate == datetime(2027, 1, 16, 4, 59)
        assert gradebook.find_submission(LESSON, "late").late_submission_penalty == 1.4

    deadlines.write_text(zone + due.replace("early", "erly"))
    assert "gives erly an extension" in grade()


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('[01]\ndue = "15/01/2027"', "must be a date and time"),
        ("[01]\ndue = 2027-01-15", "must be a date and time"),
        ("[99]\ndue = 2027-01-15 12:00:00", "no lesson '99'"),
        ("penalty = 0.1", "'penalty' must be a lesson"),
        ("penalty_per_day = 10", "from 0 to 1"),
        ('timezone = "Atlantis"', "Atlantis"),
    ],
)
def test_mistake_in_the_deadlines_is_refused(course, grade, text, told):
    (course / "deadlines.toml").write_text(text)
    with pytest.raises(SystemExit, match=f"deadlines.toml: .*{told}"):
        grade()


def test_regenerating_loses_no_other_file_and_no_answer(course):
    save(course / "notebooks", {f"{LESSON}/notes.txt": b"mine"})
    path = course / "notebooks" / LESSON / f"{LESSON}.ipynb"
    change_master(course, lambda master: cell(master, "summary").update(source="Shorter."))
    assert write_student_notebooks(course) == [path]
    assert path.with_name("notes.txt").read_bytes() == b"mine"

    nbformat.write(edited(nbformat.read(path, as_version=4), ridge_weights="my answer"), path)
    with pytest.raises(ValueError, match="someone has typed in"):
        write_student_notebooks(course)
    assert "my answer" in path.read_text()


@pytest.mark.parametrize(
    ("name", "marker", "typed"),
    [
        ("ridge_weights", "BEGIN SOLUTION", "BEGIN SOLUTON"),
        ("ridge_weights", "SOLUTION", "solution"),
        ("hidden", "HIDDEN TESTS", "HIDDEN TEST"),
        (WRITTEN, "END MARK SCHEME", ""),
    ],
)
def test_mistyped_marker_fails_the_build_and_names_the_cell(course, name, marker, typed):
    def mistype(master):
        master.cells.append(graded_cell("hidden", HIDDEN, 1))
        cell(master, name).source = cell(master, name).source.replace(marker, typed)

    change_master(course, mistype)
    shutil.rmtree(course / "notebooks")
    with pytest.raises(ValueError, match=rf"cell \d+ \({name}\)"):
        write_student_notebooks(course)
    assert not (course / "notebooks").exists()


def test_exchange_from_release_to_feedback(course, grade, tmp_path):
    change_master(course, lambda master: master.cells.append(graded_cell("hidden", HIDDEN, 1)))
    exchange, home = tmp_path / "exchange", tmp_path / "student"
    exchange.mkdir()
    home.mkdir()
    where = [f"--Exchange.root={exchange}", f"--Exchange.cache={tmp_path}/cache", "--course=kernelcourse"]

    def nbgrader(folder, *commands):
        """One process for several commands, because importing nbgrader is slow."""
        lines = ["from nbgrader.apps import NbGraderApp as App"]
        for command in commands:
            lines += [f"app = App(); app.initialize({[command, LESSON, *where]})", "app.subapp.start()"]
            lines += ["type(app.subapp).clear_instance()"]
        run(folder, NBGRADER[0], "-c", "\n".join(lines))

    nbgrader(course, "generate_assignment", "release_assignment")
    nbgrader(home, "fetch_assignment")
    fetched = nbformat.read(path := home / LESSON / f"{LESSON}.ipynb", as_version=4)
    answer = cell(weights(f"return {FORGETS_N}"), "ridge_weights").source
    nbformat.write(edited(fetched, ridge_weights=answer, **{WRITTEN: "$x^2$"}), path)
    nbgrader(home, "submit")
    nbgrader(course, "collect", "autograde", "generate_feedback", "release_feedback")
    nbgrader(home, "fetch_feedback")

    (returned,) = home.glob(f"{LESSON}/feedback/*/{LESSON}.html")
    feedback = returned.read_text()
    assert "so what multiplies λ?" in feedback
    assert "<math" in feedback
    assert not [text for text in ("unseen", "Neither helps", "both cures leave", "://") if text in feedback]
    assert query(course, "SELECT count(timestamp) FROM submitted_assignment") == [(1,)]
    assert "1 graded (0 in this run)" in grade()
    assert page(course, *rows(course)) == feedback
