"""Class sheets, laid out as each system's documentation describes them, and as spreadsheets save them."""

import csv
import io
import re

import pytest

from kernelgrade import lms
from kernelgrade.lms.origin import Origin
from kernelgrade.lms.table import Table
from tests.grading.term import (
    LESSON,
    as_bytes,
    mark_by_hand,
    new_course,
    rows,
    save,
    solved,
    submit,
    writer,
    zipped,
)

NEW = as_bytes(solved())

# In each sheet, <before|after> stands where the score of student 52, three quarters of the points, belongs.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Lesson 1 (4567),Lesson 10 (4568),Current Score
    Points Possible,,,,,10.00,5.00,(read only)
"Doe, Zoë",52,007,zoe,"A ""b""\",<|7.50>,1.00,
=Li,7,008,li,A,EX,,
Roe,9,009,roe,A,3.00,,
"""
MOODLE = """\
\ufeffID,"Vollständiger Name",Status,Gruppe,Bewertung,Bestwertung,"Zuletzt geändert"
Teilnehmer/in52,"Zoë Doe","Abgegeben,\nzu spät",1,<|"75,00">,"100,00",-
Teilnehmer/in9,Roe,-,1,,"100,00",-
"""
SHEETS = {
    "canvas": CANVAS.encode(),
    "title above": f"Kernel methods\n\n{CANVAS}\n,,,\n".encode(),
    "canvas, translated": CANVAS.replace("Points Possible", "Mögliche Punkte").encode(),
    "moodle, reordered": b"Maximum Grade,Grade,Group,Identifier\n8,<|6.00>,1,Participant 52\n",
    "excel": ("\ufeff" + CANVAS.replace(",", ";").replace(".", ",").replace("\n", "\r\n")).encode(),
    "excel's code page": CANVAS.encode("cp1252"),
    "moodle": MOODLE.replace("ID,", "Kennung,").encode(),
    "moodle, headed ID": MOODLE.encode(),
    "blackboard": b'"Name"\t"Username"\t"W2 [Total Pts: 20 Score] |81"\n"D"\t"52"\t<"1"|"15.00">',
    "plain": f"student,{LESSON}\n52<|,0.75>\n".encode(),
}
PLACE = re.compile(rb"<([^|]*)\|(.*?)>")


def cells(content, separator):
    text = content.removeprefix("\ufeff".encode()).decode("latin-1")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize("name", SHEETS)
def test_sheet_gets_its_score_and_is_otherwise_untouched(tmp_path, name):
    save(tmp_path, {"class.csv": PLACE.sub(rb"\1", SHEETS[name])})
    sheet = lms.read_sheet(Table(tmp_path / "class.csv"), [Origin("52")])
    (column,) = sheet.candidates(LESSON, is_alone=True)
    (row,) = [row for row, student in sheet.students.items() if student == "52"]
    sheet.table.put_numbers(column, {row: 0.75 * (sheet.maximum(column) or 1)})
    filled, expected = bytes(sheet.table), PLACE.sub(rb"\2", SHEETS[name])
    assert filled.replace(b'"', b"").rstrip() == expected.replace(b'"', b"").rstrip()
    assert cells(filled, sheet.table.separator) == cells(expected, sheet.table.separator)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"Student,ID,Essay (1),Quiz 1 (2)\nA,52,,", r"--column and one of:\n  Essay \(1\)\n  Quiz 1 \(2\)$"),
        (b"Student,ID,Lesson 2 (1)\nA,52,", "which column"),
        (b"Student,ID,Lesson 1 (1)\nA,99,", "none of the submissions' ids: 52"),
        (b"Student,ID,Lesson 1 (1)\nPoints Possible,,1.000\nA,52,", "the maximum of"),
        (b"Student,ID,Lesson 1 (1)\nA,52,7,5", "row 2: there are more fields"),
        (b"Name,Lesson 1\nA,", "no column of students"),
        (b"PK\3\4\0\0 a workbook", "CSV UTF-8"),
    ],
    ids=range(7),
)
def test_unclear_sheet_stops_the_run_before_it_starts(course, grade, content, told):
    save(course, {"class.csv": content, "download/52/a.ipynb": NEW})
    with pytest.raises(SystemExit, match=told):
        grade("download", "--gradebook=class.csv")
    assert not (course / "submitted").exists()


def test_column_can_be_named(course, grade):
    save(course, {"class.csv": b"Student,ID,Essay (1),Quiz 1 (2)\nA,52,,\n", "a_52_1_a.ipynb": NEW})
    grade(zipped(course / "a.zip", {"a_52_1_a.ipynb": NEW}), "--gradebook=class.csv", "--column=quiz")
    assert (course / "grades/gradebook.csv").read_text().endswith("A,52,,7.00\n")


@pytest.mark.parametrize("spelling", ["4711.0", "4.711E+03", "４７１１"])
def test_ids_that_were_saved_as_numbers_are_found(tmp_path, spelling):
    save(
        tmp_path,
        {"class.csv": f"Student,ID,Lesson 1 (7)\nPoints Possible,,10\nA,{spelling},\n,-,\nTotal,9,".encode()},
    )
    assert lms.read_sheet(Table(tmp_path / "class.csv"), [Origin("4711")]).students == {2: "4711"}


@pytest.mark.parametrize(
    ("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t"), ("utf-8-sig", ","), ("utf-8", ",")]
)
def test_sheet_keeps_its_encoding_and_its_accented_ids_are_found(course, grade, encoding, separator):
    sheet = "Username|Lesson 1\r\njosé|{}\r\nzoë|\r\n".replace("|", separator).format
    save(course, {"class.csv": sheet("").encode(encoding), "download/josé/a.ipynb": NEW})
    grade("download", "--gradebook=class.csv")
    score = "7,00" if separator == ";" else "7.00"
    assert (course / "grades/gradebook.csv").read_bytes() == sheet(score).encode(encoding)
    grade()
    assert [row["status"] for row in rows(course).values()] == ["graded", "missing"]


def test_scores_that_are_not_ours_are_asked_about(course, grade):
    sheet = "ID,Lesson 1 quiz (1),Homework 1 (2)\na,3,{}\nb,4,{}\nc,5,N/A\n".format
    save(course, {"class.csv": sheet("", "").encode()} | {f"download/{name}/a.ipynb": NEW for name in "abc"})
    command = "download", "--gradebook=class.csv"
    with pytest.raises(SystemExit, match=r"one of:\n  Lesson 1 quiz \(1\)\n  Homework 1 \(2\)$"):
        grade(*command)
    with pytest.raises(SystemExit, match=r"did not write \(a has 3, b has 4, c has 5\)"):
        grade(*command, "--column=quiz")
    assert not (course / "grades/gradebook.csv").exists()
    grade(*command, "--column=homework")
    assert (course / "grades/gradebook.csv").read_text() == sheet("7.00", "7.00")

    # Our totals come back from the system, where somebody has changed b's. The column is remembered.
    (course / "class.csv").write_text(sheet("7", "8.5"))
    mark_by_hand(course, "a", 0, "check_ridge_weights")
    with pytest.raises(SystemExit, match=r"\(b has 8\.5\)"):
        grade(*command)
    for choice, score in [("keep", "8.5"), ("replace", "7.00")]:
        grade(*command, f"--existing={choice}")
        assert (course / "grades/gradebook.csv").read_text() == sheet("5.00", score)


def test_translated_worksheet_gives_its_teams_and_drafts(tmp_path):
    text = "Tunniste,Koko nimi,Tilanne,Ryhmä,Arvosana,Enimmäisarvosana\n"
    text += "Osallistuja 1,A B,Luonnos (ei palautettu),Puna,,10\nOsallistuja 2,C D,Palautettu,Sini,,10\n"
    save(tmp_path, {"class.csv": text.encode()})
    roster = lms.read_sheet(Table(tmp_path / "class.csv"), [team := Origin("2", name="Puna")]).roster()
    assert roster.members(roster.owner(team)) == ["1"]
    assert roster.doubts(team) == ["the sheet says 'Luonnos (ei palautettu)'"]


def test_column_of_one_lesson_is_not_given_to_another(course, grade):
    new_course(course, ["02-feature-maps"])
    save(
        course,
        {
            "class.csv": b"ID,Homework 1 (1)\na,\n",
            "1/a/a.ipynb": NEW,
            "2/a/a.ipynb": solved("02-feature-maps"),
        },
    )
    grade("1", "--gradebook=class.csv")
    for more in ([], ["--column=homework"]):
        with pytest.raises(SystemExit, match=f"is the column of {LESSON}"):
            grade("2", "--gradebook=class.csv", *more)


def test_filled_sheet_can_be_the_next_runs_and_survives_a_refusal(course, grade):
    save(course, {"grades/gradebook.csv": b"student,Lesson 1,Exam\na,3,88\n", "1/a/a.ipynb": NEW})
    with pytest.raises(SystemExit, match="did not write"):
        grade("1", "--gradebook=grades/gradebook.csv")
    grade("--gradebook=grades/gradebook.csv", "--existing=replace")
    submit(course, {"a": writer()})
    assert "may be out of date: a." in grade("--gradebook=grades/gradebook.csv")
    assert (course / "grades/gradebook.csv").read_text().endswith("a,7.00,88\n")
