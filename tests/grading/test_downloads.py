"""Downloads and class sheets, laid out as each system's documentation describes them."""

import io
import re
import zipfile

import pytest

from kernelgrade import downloads
from kernelgrade.course import Course
from kernelgrade.intake import Intake, origin
from kernelgrade.sheets import Sheet
from tests.course import LESSONS
from tests.grading.term import LESSON, as_bytes, cell, new_course, rows, save, solved, zipped

NEW, OLD = as_bytes(solved()), as_bytes(solved(only=[]))
SCRAP = as_bytes({"cells": [cell(solved(), "ridge_weights")]})
OWN_ZIP = zipped(io.BytesIO(), {"work/a.ipynb": NEW, "work/.ipynb_checkpoints/a.ipynb": OLD}).getvalue()
ATTEMPT = "Lesson_1_{}_attempt_2027-01-{}-23-10-05{}".format
DOWNLOADS = {
    "canvas": {
        "doejane_4711_902_a-1.ipynb": ("4711", NEW),
        "doejane_4711_905_scratch.ipynb": (None, SCRAP),
        "doejane_4711_98_a.ipynb": (None, OLD),
        "van_der_berg_LATE_52_903_lesson_1_2_3.ipynb": ("52", NEW),
        "李明_7_904_all.zip": ("7", OWN_ZIP),
    },
    "moodle": {
        "Jane Doe_4711_assignsubmission_file_/lesson_1_2_a.ipynb": ("4711", NEW),
        "Zoë O'Neil_52_assignsubmission_file/a (1).ipynb": ("52", NEW),
        "Zoë O'Neil_52_assignsubmission_file/a.ipynb": (None, OLD),
        "Li Ming_7_assignsubmission_file_all.zip": ("7", OWN_ZIP),
    },
    "blackboard": {
        ATTEMPT("j.doe", 15, "_a.ipynb"): ("j.doe", NEW),
        ATTEMPT("j.doe", 14, "_z.ipynb"): (None, OLD),
        ATTEMPT("a_roe", 15, "_a.ipynb"): ("a_roe", NEW),
        ATTEMPT("b_roe", 15, "_a.ipynb"): ("b_roe", NEW),
        ATTEMPT("li7", 15, "_all.zip"): ("li7", OWN_ZIP),
    },
    "plain, in a folder": {
        "week 1/jane/Untitled.ipynb": ("jane", NEW),
        "week 1/jane/Untitled1.ipynb": (None, b""),
        f"week 1/Zoe\u0308/{LESSON}/{LESSON}.ipynb": ("Zoë", NEW),
    },
    "plain, named like Canvas's": {"ann/cs_47_1_a.ipynb": ("ann", NEW), "bo/cs_47_1_a.ipynb": ("bo", NEW)},
    "plain, one student": {f"jane/{LESSON}/{LESSON}.ipynb": ("jane", NEW)},
}
CLUTTER = {"__MACOSX/._a.ipynb": b"\0", ".DS_Store": b"\0", ATTEMPT("j.doe", 15, ".txt"): b"receipt"}


def take_in(course, path):
    intake = Intake(Course(course), path, None)
    intake.store()
    stored = {path.parts[-3]: path.read_bytes() for path in course.glob(f"submitted/*/*/{LESSON}.ipynb")}
    return stored, intake.remarks


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_each_students_latest_notebook_is_taken(course, tmp_path, system, is_zipped):
    files = {name: content for name, (_, content) in DOWNLOADS[system].items()} | CLUTTER
    stored, remarks = take_in(course, (zipped if is_zipped else save)(tmp_path / "download", files))
    assert stored == {student: NEW for student, _ in DOWNLOADS[system].values() if student}
    passed_over = [name for name, (student, _) in DOWNLOADS[system].items() if not student]
    assert [remark.partition(": ")[0] for remark in remarks] == passed_over


def test_the_latest_counts_across_runs(course, grade):
    for attachment, content, score in [(1, OLD, "0"), (3, NEW, "7"), (2, OLD, "7"), (4, NEW[:99], "")]:
        grade(zipped(course / "download.zip", {f"doe_LATE_5_{attachment}_{LESSON}.ipynb": content}))
        assert rows(course)["5"]["auto_score"] == score
    assert rows(course)["5"]["status"] == "unreadable"
    assert "Canvas marks it late" in rows(course)["5"]["note"]
    assert (course / "submitted/5" / LESSON / f".earlier-{LESSON}.ipynb").read_bytes() == NEW


def test_last_weeks_notebook_handed_in_again_does_not_replace_it(tmp_path):
    course = new_course(tmp_path, LESSONS[:2])
    take_in(course, zipped(tmp_path / "1.zip", {"a_1_1_a.ipynb": OLD}))
    files = {f"a_{i}_9_a.ipynb": solved(LESSONS[1]) for i in (2, 3, 4)} | {"a_1_9_a.ipynb": NEW}
    stored, (remark,) = take_in(course, zipped(tmp_path / "2.zip", files))
    assert stored == {"1": OLD}
    assert remark.startswith("a_1_9_a.ipynb")


def test_blackboard_username_that_comes_alone_is_known_from_before(course, tmp_path):
    take_in(course, zipped(tmp_path / "1.zip", {ATTEMPT(s, 14, "_a.ipynb"): OLD for s in ("a_roe", "roe")}))
    stored, _ = take_in(course, zipped(tmp_path / "2.zip", {ATTEMPT("a_roe", 15, "_a.ipynb"): NEW}))
    assert stored == {"a_roe": NEW, "roe": OLD}


def test_blackboard_usernames_that_start_alike_are_settled_by_the_sheet(course, grade):
    (course / "class.csv").write_text("Username,Lesson 1\ns_1,\ns_2,\n")
    files = {ATTEMPT(student, 15, "_a.ipynb"): NEW for student in ("s_1", "s_2")}
    grade(zipped(course / "a.zip", files), "--gradebook=class.csv")
    assert (course / "grades/gradebook.csv").read_text().endswith("s_1,7.00\ns_2,7.00\n")


def test_other_lessons_in_a_download_leave_their_columns_alone(course, grade):
    new_course(course, LESSONS[1:3])
    folder = {"1.ipynb": NEW, "3.ipynb": solved(LESSONS[2], only=[])}
    files = {f"a_{i}_9_work.zip": zipped(io.BytesIO(), folder).getvalue() for i in (1, 2, 3)}
    sheet = "ID,Lesson 1 (7),Lesson 2 (8),Lesson 3 (9)\n1,{0},,\n2,{0},,\n3,{0},,\n4,,5,\n".format
    (course / "class.csv").write_text(sheet(""))
    summary = grade(
        zipped(course / "a.zip", files | {"a_4_9_a.ipynb": solved(LESSONS[1])}), "--gradebook=class.csv"
    )
    assert (course / "grades/gradebook.csv").read_text() == sheet("7.00")
    assert "4 graded (4 in this run), 0 unreadable, 1 missing" in summary
    assert summary.count("3.ipynb: it is untouched") == 3
    assert "another lesson's assignment" in (course / "grades/grades.csv").read_text()


def test_folder_of_several_downloads_is_refused(course, tmp_path):
    week = zipped(io.BytesIO(), {"a_1_8_a.ipynb": NEW, "b_2_9_a.ipynb": NEW}).getvalue()
    assert set(take_in(course, save(tmp_path / "all", {"week1.zip": week}))[0]) == {"1", "2"}
    with pytest.raises(ValueError, match="one zip at a time"):
        take_in(course, save(tmp_path / "all", {"week2.zip": week}))


def test_renamed_file_in_submitted_is_graded_where_it_is(course):
    for content in (OLD, OLD, NEW):
        save(course / "submitted", {f"a/{LESSON}/Untitled.ipynb": content})
        assert take_in(course, course / "submitted") == ({"a": content}, [])


def test_nothing_lands_outside_and_no_link_is_followed(course, tmp_path):
    names = ["../a.ipynb", "x/../../../a.ipynb", f"{tmp_path}/b/a.ipynb", "..\\..\\a.ipynb"]
    zipped(tmp_path / "download.zip", dict.fromkeys(names, NEW) | {"jane/a.ipynb": NEW})
    before = set(tmp_path.rglob("*.ipynb"))
    stored, remarks = take_in(course, tmp_path / "download.zip")
    assert (list(stored), len(remarks), len(set(tmp_path.rglob("*.ipynb")) - before)) == (["jane"], 4, 1)

    (link := tmp_path / "folder/ann" / f"{LESSON}.ipynb").parent.mkdir(parents=True)
    link.symlink_to(course / "solutions" / LESSON / link.name)
    assert "ann" not in take_in(course, tmp_path / "folder")[0]
    assert "link" in origin(course / "submitted/ann" / LESSON / link.name)["problem"]


def test_what_is_too_large_or_no_zip_is_refused(course, tmp_path):
    take_in(course, zipped(tmp_path / "a.zip", {f"a/{LESSON}.ipynb": bytes(downloads.MAX_BYTES + 1)}))
    assert "larger than 64 MB" in origin(course / "submitted/a" / LESSON / "x")["problem"]
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("a/a.ipynb", NEW)
        archive.filelist[0].file_size = downloads.MAX_UNZIPPED + 1
    save(tmp_path, {"c.zip": (tmp_path / "a.zip").read_bytes()[:99]})
    for name, told in [("b.zip", "8 GB"), ("c.zip", "whole zip"), ("d.zip", "there is no")]:
        with pytest.raises(ValueError, match=told):
            take_in(course, tmp_path / name)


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


@pytest.mark.parametrize("name", SHEETS)
def test_sheet_gets_its_score_and_is_otherwise_untouched(tmp_path, name):
    save(tmp_path, {"class.csv": PLACE.sub(rb"\1", SHEETS[name])})
    sheet = Sheet(tmp_path / "class.csv", ["52", "7"])
    (column,) = sheet.candidates(LESSON, is_alone=True)
    sheet.fill(column, dict.fromkeys(["52", "7"], 0.75 * (sheet.maximum(column) or 1)))
    assert bytes(sheet) == PLACE.sub(rb"\2", SHEETS[name])


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"Student,ID,Essay (1),Quiz 1 (2)\nA,52,,", r"--column and one of:\n  Essay \(1\)\n  Quiz 1 \(2\)$"),
        (b"Student,ID,Lesson 2 (1)\nA,52,", "which column"),
        (b"Student,ID,Lesson 1 (1)\nA,99,", "none of the submissions' ids: 52"),
        (b"Student,ID,Lesson 1 (1)\nPoints Possible,,1.000\nA,52,", "the maximum of"),
        (b"Student,ID,Lesson 1 (1)\nA,52,7,5", "row 2: there are more fields"),
        (b"Name,Lesson 1\nA,", "no column of students"),
        (CANVAS.encode("utf-16"), "CSV UTF-8"),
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


def test_ids_that_were_saved_as_floats_are_found(tmp_path):
    path = tmp_path / "class.csv"
    path.write_bytes(b"Student,ID,Lesson 1 (7)\nPoints Possible,,10\nA,4711.0,\n")
    sheet = Sheet(path, ["4711"])
    sheet.fill(2, {"4711": 3})
    assert bytes(sheet).endswith(b"A,4711.0,3.00\n")
