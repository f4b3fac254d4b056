"""What each system sends beyond the usual, whose name is on it, and what it takes back."""

import io
import json
import sys
from html import unescape
from zipfile import ZipFile

import nbformat
import pytest

from tests.grading.term import LESSON, mark_by_hand, page, query, rows, solved, uploaded, writer, zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="grading needs Linux")
CANVAS = 'Student,ID,Lesson 1 (7)\nPoints Possible,,9\n"Ant, Ann",101,\n"Bee, Bo",102,\n"Cat, Cy <b>",103,\n'
BRIGHTSPACE = "OrgDefinedId,Username,Last Name,First Name,Lesson 1 Points Grade <Numeric MaxPoints:18>,End\n"
DEADLINES = 'timezone = "Europe/Berlin"\npenalty_per_day = 0.1\n[01]\ndue = 2026-01-14 23:59:00\n'


def returned(course):
    with ZipFile(course / "grades/feedback.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def sheet(course, text):
    (course / "class.csv").write_text(text, "utf-8")
    return "--gradebook=class.csv"


def test_canvas_gets_back_files_that_open_under_the_students_own_names(course, grade):
    own_zip = zipped(io.BytesIO(), {"work/a.ipynb": solved()}).getvalue()
    files = {
        "antann_101_9001_a.ipynb": writer("So $a<b$, and $<img src=x>$."),
        "beebo_LATE_102_9002_all.zip": own_zip,
        "catcyb_103_link.html": b"<html>",
    }
    command = zipped(course / "a.zip", files), sheet(course, CANVAS)
    assert "Unreadable: Cy <b> Cat (103), catcyb_103_link.html: it is a link" in grade(*command)
    assert list(returned(course)) == ["beebo_LATE_102_9002_all.zip"]  # Ann's answer is not marked yet
    mark_by_hand(course, "101", 2)
    grade()
    notebook, inner = returned(course).values()
    nbformat.validate(notebook := json.loads(notebook))
    text = notebook["cells"][0]["source"]
    assert (
        "feedback for Ann Ant" in text
        and "<img" not in text
        and "$a<b$" in unescape(text).replace("\u200b", "")
    )
    assert ZipFile(io.BytesIO(inner)).read(f"{LESSON}-feedback.html").decode() == page(course, "102")
    assert query(course, "SELECT last_name, first_name FROM student") == [("Ant", "Ann"), ("Bee", "Bo")]
    assert "Cy &lt;b&gt; Cat (103)" in (course / "grades/report.html").read_text("utf-8")


def test_marks_of_an_anonymous_download_move_to_the_names(course, grade):
    anonymous = zipped(course / "a.zip", {"anon_aB3xZ_9001_a.ipynb": writer()})
    with pytest.raises(SystemExit, match="is anonymous"):
        grade(anonymous, sheet(course, CANVAS))
    grade(anonymous)
    mark_by_hand(course, "anon_aB3xZ", 1)
    for download in (zipped(course / "b.zip", {"beebo_102_9001_a.ipynb": writer()}), anonymous):
        grade(download)
        grade("--gradebook=class.csv")
        assert list(uploaded(course).values()) == ["9", "", "8.00", ""]
        assert list(rows(course)) == ["101", "102", "103"]


def test_canvas_group_shares_its_mark_and_a_members_own_file_does_not(course, grade):
    files = {"teamred1_101_9001_a.ipynb": writer(), "catcyb_103_9003_a.ipynb": solved(only=[])}
    command = zipped(course / "a.zip", files), sheet(course, CANVAS + '"Doe, Di",104,\n')
    assert "If teamred1 is a group, give --groups" in grade(*command)
    mark_by_hand(course, "101", 2)
    groups = "name,canvas_user_id,group_name\nA,101,Team Red 1\nB,102,Team Red 1\nC,103,Blue\nD,104,Blue\n"
    (course / "groups.csv").write_text(groups)
    for more in (["--groups=groups.csv"], []):
        assert "is a group" not in grade(*command, *more)
        assert list(uploaded(course).values()) == ["9", "9.00", "9.00", "0.00", ""]
    assert returned(course).keys() == files.keys()


def test_brightspace_is_matched_by_name_and_never_guessed(course, grade):
    folder = "{}-880 - {} - Jan {}, 2026 803 PM".format
    files = {
        f"{folder(4101, 'Zoë Ant', 14)}/a.ipynb": solved(only=["ridge_weights"]),
        f"{folder(4101, 'Zoë Ant', 15)}/a.ipynb": solved(),
        f"{folder(4102, 'Bo Bee', 14)}/a.ipynb": solved(),
        "index.html": b"<html>",
    }
    (course / "deadlines.toml").write_text(DEADLINES)
    download = zipped(course / "a.zip", files)
    with pytest.raises(SystemExit, match="Export it with Last Name"):
        grade(download, sheet(course, "OrgDefinedId,Username,Lesson 1 Points Grade,End\n#1,#zant,,#\n"))
    students = "#1,#zant,Ant,Zoë,{},#\n#2,#bbee,Bee,Bo,,#\n#3,#bbee2,Bee,Bo,,#\n".format
    summary = grade(download, sheet(course, BRIGHTSPACE + students("")))
    assert (course / "grades/gradebook.csv").read_text("utf-8") == BRIGHTSPACE + students("12.60")
    assert "4102 is not on the sheet" in summary and "index.html" not in summary
    assert f"{folder(4101, 'Zoë Ant', 15)}/{LESSON}-feedback.html" in returned(course)


def test_moodle_has_its_times_from_the_worksheet_and_takes_back_a_folder_each(course, grade):
    (course / "deadlines.toml").write_text(DEADLINES)
    days = {"Ann Ant": "14 January 2026, 11:59 PM", "Bo_Bee": "16 January 2026, 12:01 AM"}
    days["Cy Cat"] = "25 January 2026, 9:00 AM"
    text = "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n" + "".join(
        f'Participant {i},{name},,9,"Friday, {day}"\n' for i, (name, day) in enumerate(days.items(), 1)
    )
    files = {f"{name}_{i}_assignsubmission_file/a.ipynb": solved() for i, name in enumerate(days, 1)}
    for _ in range(2):
        grade(zipped(course / "a.zip", files, day=20), sheet(course, text))
        assert list(uploaded(course, 2).values()) == ["7.00", "5.60", ""]
    assert "after this download" in rows(course)["3"]["note"]
    assert [name.split("_") for name in returned(course)] == [
        [name, number, "assignsubmission", "file", f"/{LESSON}-feedback.html"]
        for name, number in [("Ann Ant", "1"), ("Bo Bee", "2")]
    ]
