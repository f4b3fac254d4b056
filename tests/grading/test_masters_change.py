"""Masters are edited in the middle of a term, and no mark may change or vanish in silence."""

import pytest
from nbformat.v4 import new_code_cell

from tests.course import read
from tests.grading.term import (
    LESSON,
    WRITTEN,
    appended,
    book,
    cell,
    change_master,
    mark_by_hand,
    new_course,
    page,
    rows,
    solved,
    submit,
    uploaded,
    writer,
)


@pytest.fixture
def grade(course, grade):
    (course / "class.csv").write_text(f"student,{LESSON}\na,\n")
    return lambda *options: grade("--gradebook=class.csv", *options)


@pytest.fixture
def marked(course, grade):
    submit(course, {"a": writer()})
    grade()
    mark_by_hand(course, "a", 2)
    grade()
    assert uploaded(course) == {"a": "9.00"}
    return course


def set_on_written(course, **metadata):
    change_master(course, lambda master: cell(master, WRITTEN).metadata.nbgrader.update(metadata))


def test_blank_stays_blank_when_the_lesson_is_reworded(course, grade):
    submit(course, {"a": appended("wave", "x = 1", solved())})
    for name in ("question", "summary", "wave"):
        change_master(course, lambda master, name=name: cell(master, name).update(source="# Put another way"))
    grade()
    assert (rows(course)["a"]["note"], uploaded(course)) == ("", {"a": "7.00"})


def test_exercise_added_after_the_hand_out_is_put_down_to_an_older_copy(course, grade):
    later = read("solutions", "02-feature-maps")
    added = [new_code_cell(**cell(later, name)) for name in ("circle_weights", "check_circle_weights")]
    submit(new_course(course, ["02-feature-maps"]), {"a": solved()})
    change_master(course, lambda master: master.cells.extend(added))
    grade()
    assert rows(course)["a"]["note"].startswith("held back: circle_weights: This is an older copy")
    assert uploaded(course) == {"a": ""}
    assert "older copy" in page(course, "a")
    assert "misspelt" not in page(course, "a") + (course / "grades/report.html").read_text()
    mark_by_hand(course, "a", None, "check_circle_weights")
    for _ in range(2):
        grade()
        assert uploaded(course) == {"a": "7.00"}


def test_mark_is_held_back_when_its_points_change(marked, grade):
    set_on_written(marked, points=1)
    grade()
    assert uploaded(marked) == {"a": ""}
    assert f"{WRITTEN} has 2, and is out of 1" in rows(marked)["a"]["note"]
    mark_by_hand(marked, "a", 1)
    grade()
    assert (rows(marked)["a"]["note"], uploaded(marked)) == ("", {"a": "8.00"})


def test_marks_come_back_when_renaming_an_id_is_undone(marked, grade):
    with book(marked) as gradebook:
        gradebook.find_grade(WRITTEN, LESSON, LESSON, "a").extra_credit = 0.5
        gradebook.db.commit()
    set_on_written(marked, grade_id="why")
    assert f"your mark of 2 is for {WRITTEN}, which has left the master" in grade("--provisional")
    assert uploaded(marked) == {"a": ""}
    set_on_written(marked, grade_id=WRITTEN)
    grade()
    assert (rows(marked)["a"]["note"], uploaded(marked)) == ("", {"a": "9.50"})
    assert "Say &lt;why&gt;." in page(marked, "a")


def test_marks_of_a_renamed_lesson_stay_in_the_table(marked, grade):
    old, new = marked / "solutions" / LESSON, marked / "solutions/01-lines"
    (old / f"{LESSON}.ipynb").rename(old / "01-lines.ipynb")
    old.rename(new)
    (marked / "class.csv").write_text("student,Lesson 1\na,\n")
    (marked / "more/b").mkdir(parents=True)
    (marked / "more/a").mkdir()
    (marked / "submitted/a" / LESSON / f"{LESSON}.ipynb").replace(marked / "more/a/a.ipynb")
    assert f"marks for {LESSON}, but solutions/ has no lesson" in grade("more")
    row = rows(marked, LESSON)["a"]
    assert [row[key] for key in ("auto_score", "auto_max", "manual_score", "manual_max")] == [
        "7",
        "7",
        "2",
        "2",
    ]


def test_overruled_score_is_held_back_when_the_answer_changes(course, grade):
    submit(course, {"a": solved(only=[])})
    grade()
    mark_by_hand(course, "a", 2, "check_ridge_weights")
    grade()
    assert uploaded(course) == {"a": "2.00"}
    submit(course, {"a": appended("ridge_weights", "x = 1", solved(only=[]))})
    grade()
    assert rows(course)["a"]["note"] == "held back: ridge_weights changed after it was marked"
