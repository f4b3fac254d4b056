"""What earlier releases stored opens whole.

tests/stored/version1.zip was written by commit 16c1eea, and must never be made again. Its students and
their answers are model-written. term/ is a graded and marked clone without its masters: lesson 1 from
Blackboard with deadlines, lesson 2 from Canvas and lesson 3 from Moodle. work/ is a student's folder
with every lesson solved, run and saved; all but lesson 1 have had their pictures removed.
"""

import csv
import shutil
from zipfile import ZipFile

import pytest

from tests.course import LESSONS, ROOT, SOURCES
from tests.grading.term import WRITTEN, auto_scores, cell, change_master, new_course, query, rows

COMMENTS = {
    ("ann", "01-least-squares"): ["Clear, and right."],
    ("bo", "01-least-squares"): ["Does it? Try", "Only the n is missing."],
    ("cy", "01-least-squares"): ["Go on."],
    ("101", "02-feature-maps"): ["Say where."],
    ("31", "03-representer-theorem"): ["Yes."],
}
BY_HAND = """SELECT id, manual_score, extra_credit FROM grade WHERE manual_score NOT NULL
UNION SELECT id, manual_comment, NULL FROM comment WHERE manual_comment NOT NULL"""


@pytest.fixture
def course(tmp_path):
    with ZipFile(ROOT / "tests/stored/version1.zip") as archive:
        archive.extractall(tmp_path)
    return new_course(tmp_path / "term", LESSONS[:3])


def table(course):
    """grades.csv, apart from its notes."""
    with (course / "grades/grades.csv").open(encoding="utf-8", newline="") as file:
        return [row | {"note": ""} for row in csv.DictReader(file)]


def test_term_of_version_1_has_every_mark_and_comment(course, grade):
    grades, by_hand = table(course), query(course, BY_HAND)
    seed = (course / ".grading/seed").read_text()
    assert (len(grades), len(by_hand)) == (12, 14)
    shutil.rmtree(course / "grades")
    grade()
    assert table(course) == grades
    assert set(by_hand) <= set(query(course, BY_HAND))
    assert (course / ".grading/seed").read_text() == seed
    assert f"{WRITTEN} changed after it was marked" in (course / "grades/grades.csv").read_text()
    for (student, lesson), comments in COMMENTS.items():
        page = (course / "grades/feedback" / student / f"{lesson}.html").read_text("utf-8")
        assert all(comment in page for comment in comments)


def test_downloads_of_version_1_can_be_graded_again_in_any_order(course, grade):
    grades = table(course)
    for name in ("late3", "week3", "week2", "late1", "week1"):
        summary = grade(f"downloaded/{name}.zip")
        assert table(course) == grades
    assert summary.count("Held back") == 2  # cy's answer changed after marking, and ann has a removed mark
    assert "your mark of 0.5 is for dropped" in summary


def test_archive_of_version_1_without_its_deadlines_keeps_its_penalties(course, grade):
    grades = table(course)
    (course / "deadlines.toml").unlink()
    grade()
    assert table(course) == grades


def test_id_that_version_1_could_not_decode_is_mended(course, grade):
    (course / ".grading/classes.json").write_text('{"01-least-squares": ["jos\\udce9"]}')
    grade()
    assert rows(course)["josé"]["status"] == "missing"


def test_blank_answer_of_version_1_stays_blank_under_a_reworded_question(course, grade):
    change_master(course, lambda master: cell(master, "question").update(source="### Why?\n\nSay why."))
    grade()
    assert rows(course)["eli"]["manual_score"] == "0"


def test_later_format_is_refused(course, grade):
    (course / ".grading/format").write_text("99")
    with pytest.raises(SystemExit, match="format 99"):
        grade()


def test_notebooks_of_version_1_get_full_marks(course, grade):
    new_course(course, LESSONS[3:13])
    shutil.copytree(course.parent / "work", course / "submitted/zed")
    grade()
    scores = auto_scores(course)
    for lesson in LESSONS[:13]:
        saved = (course.parent / "work" / lesson / f"{lesson}.ipynb").read_text("utf-8")
        points = {
            f"check_{name}": n for name, n in SOURCES[lesson].points.items() if f"check_{name}" in saved
        }
        assert points and points.items() <= scores["zed", lesson].items()
    for page in course.glob("grades/feedback/zed/*.html"):
        assert "A model-written answer." in page.read_text("utf-8")
