"""A mark belongs to one person, one lesson and one attempt."""

import io
import shutil

import pytest

from tests.course import LESSONS
from tests.grading.term import (
    FORGETS_N,
    LESSON,
    NBGRADER,
    WRITTEN,
    as_bytes,
    edited,
    kept,
    mark_by_hand,
    new_course,
    page,
    rows,
    run,
    save,
    solved,
    submit,
    uploaded,
    weights,
    writer,
    zipped,
)

SECOND = LESSONS[1]
BLANK, PARTLY, WRONG = solved(only=[]), solved(only=["ridge_objective"]), weights(f"return {FORGETS_N}")
BLACKBOARD = "{}_{}_attempt_2026-01-{:02}-12-00-00_{}".format
MOODLE = "{}_{}_assignsubmission_file/{}".format
NAMES = {
    "canvas": lambda file, upload: f"ann_7_{upload}_{file}",
    "moodle": lambda file, _: MOODLE("Ann Ant", 7, file),
    "blackboard": lambda file, upload: BLACKBOARD("Week", 7, upload, file),
    "plain": lambda file, _: f"7/{file}",
}


def worksheet(course, *students, name="class.csv"):
    """Each student is "id,name,status,group"."""
    lines = [f"Participant {student},,100.00\n" for student in students]
    (course / name).write_text("Identifier,Full name,Status,Group,Grade,Maximum Grade\n" + "".join(lines))
    return f"--gradebook={name}"


def outcome(course, student="7", lesson=LESSON):
    row = rows(course, lesson)[student]
    return row["auto_score"], row["note"]


@pytest.mark.parametrize("system", NAMES)
def test_grading_the_first_download_again_does_not_undo_a_resubmission(course, grade, system):
    first = zipped(course / "week1.zip", {NAMES[system]("a.ipynb", 1): PARTLY}, day=1)
    late = zipped(course / "late.zip", {NAMES[system]("a.ipynb", 2): solved()}, day=2)
    for download, score in [(first, "1"), (late, "7"), (first, "7")]:
        grade(download)
        assert outcome(course) == (score, "")
    assert kept(course) == {as_bytes(PARTLY), as_bytes(solved())}


def test_two_versions_in_no_known_order_are_held_back_either_way(course, grade, tmp_path, monkeypatch):
    downloads = [zipped(tmp_path / f"{i}.zip", {"7/a.ipynb": it}) for i, it in enumerate([WRONG, solved()])]
    other, found = new_course(tmp_path / "other"), []
    for folder, order in [(course, downloads), (other, downloads[::-1])]:
        monkeypatch.chdir(folder)
        for download in order:
            grade(download)
        found.append(outcome(folder))
    assert found[0] == found[1]
    assert found[0][1].startswith("held back: two versions")


@pytest.mark.parametrize("system", [*NAMES, "hub"])
def test_worked_notebook_counts_beside_an_untouched_one_or_a_draft(course, grade, system):
    files = {f"{LESSON}-Copy1.ipynb": solved(), f"{LESSON}.ipynb": BLANK, "old (2).ipynb": PARTLY}
    if system == "hub":
        save(course / "submitted/7" / LESSON, files | {"timestamp.txt": b"2026-01-01 12:00:00.5 UTC"})
        run(course, *NBGRADER, "autograde", LESSON)
        assert "(0 in this run)" in grade()
    else:
        uploads = [1] * 3 if system == "blackboard" else [1, 2, 3]
        grade(
            zipped(
                course / "a.zip", {NAMES[system](f, i): files[f] for f, i in zip(files, uploads, strict=True)}
            )
        )
    assert outcome(course) == ("7", "")
    assert kept(course) == set(map(as_bytes, files.values()))


def test_two_notebooks_with_different_answers_are_held_back_until_accepted(course, grade):
    files = {MOODLE("Ann Ant", 7, "a.ipynb"): WRONG, MOODLE("Ann Ant", 7, "b.ipynb"): solved()}
    command = zipped(course / "a.zip", files), worksheet(course, "7,Ann Ant,Submitted,")
    assert "a.ipynb has other answers" in grade(*command, "--accept")  # nobody has seen it yet
    assert uploaded(course, -2) == {"Participant 7": ""}
    with pytest.raises(SystemExit, match="8 has handed in nothing"):
        grade(*command, "--accept", 8)
    for more in (["--accept", 7], []):
        grade(*command, *more)
        assert uploaded(course, -2) == {"Participant 7": "77.78"}


def test_notebook_saved_by_hand_takes_the_place_of_the_attempt_and_its_time(course, grade):
    (course / "deadlines.toml").write_text("penalty_per_day = 0.1\n[1]\ndue = 2026-01-01 13:00:00")
    damaged = zipped(course / "a.zip", {BLACKBOARD("Week", 7, 2, "a.ipynb"): as_bytes(solved())[:99]})
    grade(damaged)
    submit(course, {"7": WRONG})
    for download in ([], [damaged]):
        grade(*download)
        assert outcome(course) == ("5", "1 day late")
    grade(zipped(course / "b.zip", {BLACKBOARD("Week", 7, 3, "a.ipynb"): solved()}))
    assert outcome(course) == ("7", "2 days late")
    assert as_bytes(WRONG) in kept(course)


@pytest.mark.parametrize("assignment", ["Lesson 2", "Homework"])
def test_zipped_work_folder_leaves_last_weeks_lesson_alone(course, grade, assignment):
    new_course(course, [SECOND])
    (course / "deadlines.toml").write_text("penalty_per_day = 0.1\n[1]\ndue = 2026-01-01 23:59:00")
    grade(zipped(course / "1.zip", {BLACKBOARD("Week", s, 1, "a.ipynb"): WRONG for s in "abcd"}))
    before = rows(course)
    work = zipped(io.BytesIO(), {f"work/{name}/{name}.ipynb": solved(name) for name in (LESSON, SECOND)})
    files = {BLACKBOARD(assignment, s, 8, "work.zip"): work.getvalue() for s in "ab"}
    grade(
        zipped(
            course / "2.zip", files | {BLACKBOARD(assignment, s, 8, "a.ipynb"): solved(SECOND) for s in "cd"}
        )
    )
    assert rows(course, LESSON) == before
    assert [row["auto_score"] for row in rows(course, SECOND).values()] == ["9"] * 4


def test_download_that_could_be_for_either_lesson_is_asked_about_once(course, grade):
    new_course(course, [SECOND])
    work = zipped(io.BytesIO(), {f"{name}.ipynb": solved(name) for name in (LESSON, SECOND)}).getvalue()
    download = zipped(course / "a.zip", {f"a_{i}_9_work.zip": work for i in (1, 2, 3)})
    with pytest.raises(SystemExit, match=f"It holds {LESSON} from 3, {SECOND} from 3. Give --lesson"):
        grade(download)
    grade(download, "--lesson=1")
    for more in (["--lesson=2"], []):  # a mistake can be put right
        grade(download, *more)
        assert (list(rows(course, LESSON)), list(rows(course, SECOND))) == ([], ["1", "2", "3"])
    assert not list(course.glob(f"grades/feedback/*/{LESSON}.html"))


def test_name_or_option_that_the_whole_class_contradicts_is_refused(course, grade):
    new_course(course, [SECOND])
    download = zipped(course / "lesson2.zip", {f"a_{i}_9_a.ipynb": solved() for i in (1, 2, 3)})
    with pytest.raises(
        SystemExit, match=rf"{SECOND}, by the name lesson2\.zip, and {LESSON}, by its notebooks"
    ):
        grade(download)
    with pytest.raises(SystemExit, match=r"nobody in lesson2\.zip handed that in"):
        grade(download, "--lesson=2")


@pytest.mark.parametrize("known_by", ["ids", "name", "option"])
def test_late_download_of_the_wrong_lesson_is_missing(course, grade, known_by):
    new_course(course, [SECOND])
    sheet = worksheet(course, "21,Ann Ant,Submitted,", "22,Bo Bee,Submitted,")
    if known_by == "ids":
        grade(zipped(course / "a.zip", {MOODLE("Ann Ant", 21, "a.ipynb"): solved(SECOND)}), sheet)
    name = "KM-Lesson 2-314.zip" if known_by == "name" else "late.zip"
    late = zipped(course / name, {MOODLE("Bo Bee", 22, "a.ipynb"): solved()})
    grade(late, sheet, *["--lesson=2"] * (known_by == "option"))
    assert uploaded(course, -2)["Participant 22"] == ""
    assert rows(course)["22"]["status"] == "missing"
    assert outcome(course, "22", SECOND)[1].endswith(f"it is a notebook of {LESSON}")


def test_worksheet_of_another_assignment_is_not_filled_with_an_earlier_lesson(course, grade):
    new_course(course, [SECOND])
    grade(
        zipped(course / "a.zip", {MOODLE("Bo Bee", 12, "a.ipynb"): solved()}),
        worksheet(course, "12,Bo Bee,,"),
    )
    with pytest.raises(SystemExit, match="had other ids"):
        grade(
            zipped(course / "b.zip", {MOODLE("Bo Bee", 22, "a.ipynb"): solved()}),
            worksheet(course, "22,Bo Bee,,"),
        )


@pytest.mark.parametrize("has_sheet_at_first", [True, False])
def test_each_member_gets_the_teams_mark_and_nobody_else(course, grade, has_sheet_at_first):
    members = [
        "5,Ann Ant,Submitted,Team_Red",
        "6,Bo Bee,Submitted,Team_Red",
        "7,Cy Cat,No submission,Team Blue",
    ]
    sheet = worksheet(course, *members, "8,Di Doe,Submitted,Default team")
    files = {MOODLE("Team Red", 7, "a.ipynb"): writer(), "Default team_assignsubmission_file/a.ipynb": PARTLY}
    grade(zipped(course / "a.zip", files), *[sheet] * has_sheet_at_first)
    grade(sheet)
    mark_by_hand(course, "Team_Red (team)", 2)
    grade(sheet)
    assert list(uploaded(course, -2).values()) == ["100.00", "100.00", "", "11.11"]
    assert [row["status"] for row in rows(course).values()] == ["graded", "graded", "missing", "graded"]
    assert "feedback for Bo Bee" in page(course, "6")
    assert not (course / "grades/feedback/7" / f"{LESSON}.html").exists()


def test_draft_and_a_strangers_name_are_held_back(course, grade):
    statuses = ["Submitted for grading - 2 days late", "Draft (not submitted)", "Entwurf (nicht abgegeben)"]
    students = [f"{i},Zoë O'Neil-Ant,{status}," for i, status in enumerate(statuses, 1)]
    files = {MOODLE("ONeil-Ant Zoe", i, "a.ipynb"): solved() for i in (1, 2, 3)}
    sheet = worksheet(course, *students, "4,Di Doe,Submitted,")
    grade(zipped(course / "a.zip", files | {MOODLE("Team Green", 4, "a.ipynb"): solved()}), sheet)
    assert list(uploaded(course, -2).values()) == ["77.78", "", "", ""]
    assert outcome(course, "2")[1] == "held back: the sheet says 'Draft (not submitted)'"
    assert "from Team Green, but on the sheet 4 is Di Doe" in outcome(course, "4")[1]


@pytest.mark.parametrize(
    ("paths", "listed", "students"),
    [
        (["late/ann", "late/bo"], "", ["ann", "bo"]),
        (
            ["Sheet 4/Submissions/Ant_Ann_a2s_41", "Sheet 4/Submissions/Bee_Bo_b2s_42"],
            "",
            ["Ant_Ann_a2s_41", "Bee_Bo_b2s_42"],
        ),
        (["late/ann"], "ann", ["ann"]),
        (["late/ann", "bo", "cy/work"], "", ["bo", "cy"]),
        (["late/ann", "on time/bo/final"], "ann bo", ["ann", "bo"]),
        (["ann", "ann/old"], "", ["ann"]),
    ],
)
def test_student_is_found_at_any_depth_or_the_file_is_named(course, grade, paths, listed, students):
    (course / "class.csv").write_text("student,Lesson 1\n" + "".join(f"{name},\n" for name in listed.split()))
    download = zipped(course / "a.zip", {f"{path}/{LESSON}.ipynb": solved() for path in paths})
    summary = grade(download, *["--gradebook=class.csv"] * bool(listed))
    assert list(rows(course)) == students
    assert ("late/ann" in summary) == ("ann" not in students and "late/ann" in paths)


@pytest.mark.parametrize(
    ("path", "told"),
    [
        ("late/ann/a.ipynb", "does not say whose it is"),
        (BLACKBOARD("Week", "a_roe", 1, "a.ipynb"), "a_roe or roe"),
    ],
)
def test_lone_file_that_could_be_two_students_is_refused(course, grade, path, told):
    with pytest.raises(SystemExit, match=told):
        grade(zipped(course / "a.zip", {path: solved()}))


def test_folders_named_after_lessons_are_each_for_their_own(course, grade):
    new_course(course, LESSONS[1:3])
    files = {
        f"ann/{name}/a.ipynb": solved(name, only=[] if name == LESSONS[2] else None) for name in LESSONS[:3]
    }
    (course / "class.csv").write_text("student,Lesson 1,Lesson 2,Lesson 3\nann,,,\n")
    grade(save(course / "all", files), "--gradebook=class.csv")
    assert (course / "grades/gradebook.csv").read_text().endswith("ann,7.00,9.00,\n")


def test_feedback_after_collecting_a_resubmission_is_for_that_one(course):
    folder = course / "submitted/a" / LESSON
    for day, notebook in [(1, WRONG), (2, edited(**{WRITTEN: "Second thoughts."}))]:
        shutil.rmtree(folder, ignore_errors=True)  # as `nbgrader collect --update` does
        stamp = b"2026-01-0%d 12:00:00.25 UTC" % day
        save(
            folder,
            {f"{LESSON}.ipynb": notebook, "timestamp.txt": stamp, "submission_secret.txt": b"%d" % day},
        )
        run(course, *NBGRADER, "autograde" if day == 1 else "generate_feedback", LESSON)
    returned = course / "feedback/a" / LESSON
    assert "Second thoughts." in (returned / f"{LESSON}.html").read_text()
    assert "not yet" not in (returned / f"{LESSON}.html").read_text()
    assert (returned / "timestamp.txt").read_bytes() == stamp
    assert (returned / "submission_secret.txt").read_text() == "2"
    assert as_bytes(WRONG) in kept(course)


def test_deleted_folder_stays_away_and_its_marks_are_named(course, grade):
    download = zipped(course / "a.zip", {"a/a.ipynb": writer(), "b/a.ipynb": writer()})
    grade(download)
    mark_by_hand(course, "a", 1.5)
    shutil.rmtree(course / "submitted/a")
    assert f"no notebook for your marks in the gradebook (1.5 for {WRITTEN})" in grade()
    grade(download)
    assert [rows(course)["a"][key] for key in ("manual_score", "note")] == ["1.5", ""]


def test_blackboards_assignment_is_known_from_an_earlier_download(course, grade):
    new_course(course, [SECOND])
    grade(zipped(course / "1.zip", {BLACKBOARD("Homework 1", 7, 1, "a.ipynb"): WRONG}))
    grade(zipped(course / "2.zip", {BLACKBOARD("Homework 2", 8, 7, "a.ipynb"): solved(SECOND)}))
    grade(zipped(course / "late.zip", {BLACKBOARD("Homework 2", 7, 8, "a.ipynb"): solved()}))
    assert outcome(course) == ("5", "")
    assert rows(course, SECOND)["7"]["status"] == "missing"


def test_later_attempt_that_answers_less_is_held_back(course, grade):
    grade(zipped(course / "1.zip", {"ann_7_1_a.ipynb": solved()}))
    grade(
        zipped(course / "2.zip", {"ann_7_2_a.ipynb": edited(solved(only=[]), **{WRITTEN: "I forgot this."})})
    )
    assert outcome(course)[1].startswith("held back: an earlier attempt answers more")


def test_instructors_copy_and_time_outlast_lesser_changes(course, grade):
    (course / "deadlines.toml").write_text("penalty_per_day = 0.1\n[1]\ndue = 2026-01-02 13:00:00")
    grade(zipped(course / "1.zip", {BLACKBOARD("Week", 7, 5, "a.docx"): b"PK"}))
    submit(course, {"7": PARTLY})
    grade()
    (course / "submitted/7" / LESSON / "timestamp.txt").write_text("2026-01-01 00:00:00 UTC")
    grade()
    submit(course, {"7": writer()})
    grade(zipped(course / "2.zip", {BLACKBOARD("Week", 7, 9, "a.ipynb"): BLANK}))
    assert [rows(course)["7"][key] for key in ("auto_score", "late_penalty")] == ["7", "0"]


def test_document_in_another_attempt_may_hold_the_written_answer(course, grade):
    files = {BLACKBOARD("Week", 7, 1, "answer.pdf"): b"%PDF", BLACKBOARD("Week", 7, 2, "a.ipynb"): solved()}
    grade(zipped(course / "a.zip", files))
    assert outcome(course)[1].startswith("held back: a written answer is blank")


def test_worksheets_of_two_sections_add_up_and_a_wrong_lesson_can_be_put_right(course, grade):
    new_course(course, [SECOND])
    grade(
        zipped(course / "a.zip", {MOODLE("Red", 7, "a.ipynb"): solved()}),
        worksheet(course, "11,Ann,Submitted,Red"),
    )
    other = (
        zipped(course / "b.zip", {MOODLE("Bo", 21, "a.ipynb"): solved()}),
        worksheet(course, "21,Bo,Submitted,"),
    )
    grade(*other, "--lesson=2")
    grade(*other, "--lesson=1")
    assert {student: row["auto_score"] for student, row in rows(course).items()} == {"11": "7", "21": "7"}
    assert not rows(course, SECOND)


@pytest.mark.parametrize("path", ["ann/lesson_1_2_final.ipynb", "ann.ipynb"])
def test_sheet_settles_a_name_that_is_odd(course, grade, path):
    (course / "class.csv").write_text("student,Lesson 1\nann,\n")
    grade(zipped(course / "a.zip", {path: solved()}), "--gradebook=class.csv")
    assert uploaded(course) == {"ann": "7.00"}
