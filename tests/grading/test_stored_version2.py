"""What release 0.2.0 stored opens whole.

tests/stored/version2-term.zip was written by commit cafcd82, and must never be made again. Its students and
their answers are model-written. It is a graded and marked clone without its masters: lesson 1 from
Blackboard with deadlines, lesson 2 from Canvas, and lesson 3 from Moodle in teams.
"""

from zipfile import ZipFile

import pytest

from kernelcourse.cli import main
from tests.course import LESSONS, ROOT
from tests.grading.term import marker_rows, new_course, page, query
from tests.grading.test_stored import BY_HAND


@pytest.fixture
def course(tmp_path):
    with ZipFile(ROOT / "tests/stored/version2-term.zip") as archive:
        archive.extractall(tmp_path)
    return new_course(tmp_path / "term", LESSONS[:3])


def test_term_of_version_2_has_every_mark_and_can_be_marked_further(course, grade):
    grades, by_hand = (course / "grades/grades.csv").read_text(), query(course, BY_HAND)
    assert len(by_hand) == 12
    main(["marking"])
    waiting = [row["student"] for row in marker_rows(course / "grades/marking/instructor.csv")]
    assert waiting == ["cy", "102", "Team Blue (team)"]
    for download in ([], ["downloaded/week2.zip", "--gradebook=downloaded/class2.csv"]):
        grade(*download)
        assert (course / "grades/grades.csv").read_text() == grades
    assert query(course, BY_HAND) == by_hand
    assert "Only the n is missing." in page(course, "bo")
    with ZipFile(course / "grades/feedback.zip") as archive:
        assert archive.namelist() == ["antann_101_9001_a.ipynb"]
