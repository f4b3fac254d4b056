"""Markers' CSVs, as pages and spreadsheets save them. tests/journeys/ has the page itself."""

import csv
import os
import random

import pytest

from kernelcourse.cli import main
from kernelgrade.lesson import Part
from kernelgrade.marking.answers import scheme_lines
from kernelgrade.notebook import Cell
from tests.grading.term import (
    WRITTEN,
    cell,
    change_master,
    mark_by_hand,
    marker_rows,
    page,
    query,
    rows,
    solved,
    submit,
    writer,
)

TEXTS = {"007": "=It stays a line, for any λ.", "bo": "More data\ncures it.", "cy": 'Add "x²"; then fit.'}


@pytest.fixture
def marking(course, grade, capsys):
    """`kernelcourse marking`, on a graded class. Returns what it printed, and any error."""
    submit(course, {name: writer(text) for name, text in TEXTS.items()} | {"blank": solved()})
    grade()

    def marking(*arguments):
        try:
            main(["marking", *map(str, arguments)])
        except SystemExit as error:
            return f"{capsys.readouterr().out}ERROR {error}"
        return capsys.readouterr().out

    marking("--split", "Ann", "Ben", "Cal", "Zoë")
    for path in course.glob("grades/marking/*.csv"):
        path.unlink()
    marking()
    marking.blank = {row["student"]: row for row in marker_rows(course / "grades/marking/instructor.csv")}
    return marking


def filled(marking, path, marks, encoding="utf-8", delimiter=",", **changes):
    """A CSV with these (points, comment) by student."""
    with open(path, "w", encoding=encoding, errors="replace", newline="") as file:
        out = csv.DictWriter(file, marking.blank["bo"], delimiter=delimiter)
        out.writeheader()
        for student, (points, comment) in marks.items():
            out.writerow(marking.blank[student] | {"points": points, "comment": comment} | changes)
    return path


def scores(course):
    return {student: row["manual_score"] for student, row in rows(course).items() if student in TEXTS}


def test_rows_go_in_as_a_spreadsheet_saves_them_and_bad_ones_are_named(course, grade, marking):
    assert marking.blank.keys() == TEXTS.keys() and marking.blank["007"]["answer"].startswith("'=It stays")
    for points, changes, told in [
        ("3", {}, "row 2 (bo, why_a_line_fails): 3 is out of range"),
        ("-1", {}, "-1 is out of range"),
        ("01-Feb", {}, "not a number"),
        ("1", {"max": "3"}, "marked out of 3, and is out of 2"),
        ("1", {"answer": marking.blank["cy"]["answer"]}, "has changed"),
        ("1", {"answer": "More data"}, "has lost"),
        ("1", {"student": "di"}, "no such answer"),
    ]:
        said = marking("--load", filled(marking, "Ann, bad.csv", {"bo": (points, "")}, **changes))
        assert told in said and "ERROR" in said
    twice = filled(marking, "Ann, bad.csv", {"bo": (1, ""), "cy": (2, "")}, student="bo")
    assert "another row" in marking("--load", twice)
    assert "is the page" in marking("--load", "grades/marking/instructor.html")
    assert not query(course, "SELECT * FROM grade WHERE manual_score NOT NULL")
    assert len(list(course.glob(".grading/marking/*.csv"))) == 8

    marking.blank["007"]["student"] = "7"
    marks = {"007": ("1,5", "'- Café\r\n\r\n- <b>"), "bo": ("9", ""), "cy": (",5", "")}
    assert "1 left to mark" in marking("--load", filled(marking, "Ann (1).csv", marks, "cp1252", ";"))
    grade()
    assert scores(course) == {"007": "1.5", "bo": "", "cy": "0.5"}
    assert "Comment from Ann" in page(course, "007") and "&lt;b&gt;" in page(course, "007")
    assert query(course, "SELECT manual_comment FROM comment WHERE manual_comment NOT NULL") == [
        ("- Café\n\n- <b>",)
    ]


def test_disagreement_holds_the_total_back_until_it_is_settled(course, grade, marking):
    ann = filled(marking, "Ann.csv", dict.fromkeys(TEXTS, (2, "Good.")))
    ben = filled(marking, "Ben.csv", dict.fromkeys(TEXTS, (1, "Half.")))
    assert marking("--load", ann, ben).count("the markers disagree: Ann gave 2, Ben gave 1") == 3
    grade()
    assert grade().count("Held back") == 3 and "Nothing is left" in marking()

    mark_by_hand(course, "007", 1.5, comment="Good.\n\nBut say why.")
    marking("--load", filled(marking, "Ben.csv", {"bo": (2, "On reflection, yes.")}))
    assert "2 becomes 1" in marking("--load", filled(marking, "Cal.csv", {"cy": (1, "No.")}), "--overrule")
    assert "0 new" in marking("--load", ann)
    assert "Held back" not in grade()
    assert scores(course) == {"007": "1.5", "bo": "2", "cy": "1"}
    for student, markers in [("007", ["Ann", "your instructor"]), ("bo", ["Ann", "Ben"]), ("cy", ["Cal"])]:
        assert [it.partition("<")[0] for it in page(course, student).split("Comment from ")[1:]] == markers
    assert len(query(course, "SELECT * FROM kernelcourse_markings")) == 8


def test_marker_may_revise_and_an_old_file_or_answer_undoes_nothing(course, grade, marking):
    first = filled(marking, "Ann.csv", {"bo": (0, "No."), "cy": (1, "Go on.")})
    marking("--load", first)
    assert "0 becomes 1" in marking("--load", filled(marking, "Ann (1).csv", {"bo": (1, "Well.")}))
    marking("--load", first)
    mark_by_hand(course, "007", 2)
    assert "instructor gave 2, Ann gave 0" in marking(
        "--load", filled(marking, "Ann (2).csv", {"007": (0, "")})
    )
    submit(course, {"cy": writer("Add x² and x³.")})
    assert grade().count("Held back") == 2
    assert scores(course) == {"007": "2", "bo": "1", "cy": "1"} and "No." not in page(course, "bo")

    assert "has changed" in marking("--load", filled(marking, "Ben.csv", {"cy": (0, "")}))
    marking("--split", "Ben")
    (marking.blank["cy"],) = marker_rows(course / "grades/marking/Ben.csv")
    assert "ERROR" not in marking("--load", filled(marking, "ben_done.csv", {"cy": (2, "Yes.")}))
    assert "Held back" not in grade("--accept", "007")
    assert scores(course)["cy"] == "2"
    assert "from Ben" in page(course, "cy") and "Go on." not in page(course, "cy")


def test_earlier_save_that_comes_late_replaces_no_mark(course, grade, marking):
    marking("--load", filled(marking, "Ann (2).csv", {"bo": (2, "Yes."), "cy": (1, "")}))
    half_done = filled(marking, "Ann.csv", {"bo": (0, ""), "cy": ("", ""), "007": (1, "")})
    dated = filled(marking, "Ann (1).csv", {"bo": (2, "Yes."), "cy": (0, "")})
    os.utime(dated, (0, 0))
    for path in (half_done, dated):
        assert marking("--load", path).count("If this one is right") == 1
    grade()
    assert scores(course) == {"007": "1", "bo": "2", "cy": "1"} and "Yes." in page(course, "bo")
    assert "1 becomes 0" in marking("--load", dated, "--overrule")

    mark_by_hand(course, "bo", 1.5)  # to settle another row, a whole file is loaded again
    marking("--load", filled(marking, "Ben.csv", {"007": (2, "")}))
    said = marking("--load", filled(marking, "Ann.csv", {"bo": (2, "Yes."), "007": (1, "")}), "--overrule")
    assert "becomes" not in said and "Held back" not in grade()
    assert scores(course) == {"007": "1", "bo": "1.5", "cy": "0"}


def test_marker_is_never_made_up_from_a_files_name(course, marking):
    for name in ("week 1 FINAL.csv", "Ann for Ben.csv", "Anna.csv"):
        assert f"who marked {name}?" in marking("--load", filled(marking, name, {"bo": (1, "")}))
    assert not query(course, "SELECT * FROM kernelcourse_markings")
    for name in ("zoe_done.csv", "Zoe\u0308(1).csv", "week.1.ZOË.csv"):
        assert "by Zoë:" in marking("--load", filled(marking, name, {"bo": (1, "")}))
    marking("--split", "zoe")
    assert "by Zoë:" in marking("--load", "zoe_done.csv")
    assert "by Zoë:" in marking("--load", "Anna.csv", "--by", "zoe")
    assert "by Di:" in marking("--load", "Anna.csv", "--by", "Di")
    assert "by Di:" in marking("--load", filled(marking, "di.csv", {"cy": (1, "")}))
    assert "Save button" in marking("--load", "grades/marking/zoe.csv")


def test_answer_is_marked_again_once_its_points_change(course, grade, marking):
    marking("--load", old := filled(marking, "Ann.csv", {"bo": (2, "")}))
    grade()
    change_master(course, lambda master: cell(master, WRITTEN).metadata.nbgrader.update(points=3))
    assert "changed after it was marked" in grade() and "is out of 3" in marking("--load", old)
    marking("--load", filled(marking, "Ann.csv", {"bo": (2, "")}, max=3))
    assert "Held back" not in grade()


def test_new_split_keeps_each_markers_answers_and_their_work(course, grade, marking):
    def shares():
        marking("--split", "Ann", "Ben")
        return [
            {row["student"] for row in marker_rows(course / f"grades/marking/{it}.csv")}
            for it in ("Ann", "Ben")
        ]

    before = shares()
    submit(course, {"di": writer("A line, for any λ.")})
    grade()
    assert shares() == [before[0], before[1] | {"di"}] and before[0] | before[1] == TEXTS.keys()
    path = filled(marking, course / "grades/marking/Ann.csv", {"bo": (1, "")})
    assert "not loaded" in marking("--split", "Ann", "Ben") and marker_rows(path)[0]["points"] == "1"
    marking("--load", path)
    assert set.union(*shares()) == {"007", "cy", "di"}
    assert "cannot name a file" in marking("--split", "../a") and "own" in marking("--split", "a", "A")


def test_scheme_is_used_line_by_line_only_if_it_adds_up():
    rng = random.Random(0)
    for _ in range(50):
        points = [rng.choice([0.5, 1, 2]) for _ in range(rng.randint(1, 9))]
        scheme = "Be kind.\n" + "".join(f"- {it} point{'s' * (it != 1)}: say\n  why.\n" for it in points)
        cell = Cell("markdown", f"=== BEGIN MARK SCHEME ===\n{scheme}=== END MARK SCHEME ===")
        lines = [(it, "say\n  why.") for it in points]
        assert scheme_lines(Part(cell, cell, {"points": sum(points)})) == ("Be kind.\n", lines)
        assert scheme_lines(Part(cell, cell, {"points": sum(points) + 1})) == (scheme, [])
