"""Downloads and class sheets, laid out as each system's documentation describes them."""

import io
import zipfile

import pytest

from kernelgrade.course import Course
from kernelgrade.intake import files as downloads
from kernelgrade.intake.taking_in import plan_intake
from tests.course import LESSONS
from tests.grading.term import LESSON, as_bytes, cell, kept, new_course, rows, save, solved, zipped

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


def take_in(course, path, lesson=None):
    """Each student's notebook of LESSON in submitted/, and the remarks."""
    opened = Course(course)
    with opened.opened():
        intake = plan_intake(opened, path, None, lesson)
        intake.store([])
    stored = {path.parts[-3]: path.read_bytes() for path in course.glob(f"submitted/*/*/{LESSON}.ipynb")}
    return stored, intake.remarks


def problems(course):
    return {attempt.origin.student: attempt.problem for attempt in Course(course).store.attempts}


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
    assert kept(course) == {OLD, NEW, NEW[:99]}


def test_last_weeks_notebook_handed_in_again_does_not_replace_it(tmp_path):
    course = new_course(tmp_path, LESSONS[:2])
    take_in(course, zipped(tmp_path / "1.zip", {"a_1_1_a.ipynb": OLD}))
    files = {f"a_{i}_9_a.ipynb": solved(LESSONS[1]) for i in (2, 3, 4)} | {"a_1_9_a.ipynb": NEW}
    assert take_in(course, zipped(tmp_path / "2.zip", files))[0] == {"1": OLD}
    assert NEW in kept(course)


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
    assert "3 graded (3 in this run), 0 unreadable, 1 missing" in summary
    assert summary.count(f"3.ipynb: it is a notebook of {LESSONS[2]}") == 3
    assert rows(course)["4"]["note"] == f"a_4_9_a.ipynb: it is a notebook of {LESSONS[1]}"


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
    assert (list(stored), len(remarks)) == (["jane"], 4)
    places = {path.parent for path in set(tmp_path.rglob("*.ipynb")) - before}
    assert places == {course / "submitted/jane" / LESSON, course / ".grading/attempts"}

    (link := tmp_path / "folder/ann" / f"{LESSON}.ipynb").parent.mkdir(parents=True)
    link.symlink_to(course / "solutions" / LESSON / link.name)
    assert "ann" not in take_in(course, tmp_path / "folder")[0]
    assert "link" in problems(course)["ann"]


def test_what_is_too_large_or_no_zip_is_refused(course, tmp_path):
    take_in(course, zipped(tmp_path / "a.zip", {f"a/{LESSON}.ipynb": bytes(downloads.MAX_BYTES + 1)}))
    assert "larger than 64 MB" in problems(course)["a"]
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("a/a.ipynb", NEW)
        archive.filelist[0].file_size = downloads.MAX_UNZIPPED + 1
    save(tmp_path, {"c.zip": (tmp_path / "a.zip").read_bytes()[:99]})
    for name, told in [("b.zip", "8 GB"), ("c.zip", "whole zip"), ("d.zip", "there is no")]:
        with pytest.raises(ValueError, match=told):
            take_in(course, tmp_path / name)
