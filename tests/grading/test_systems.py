"""The systems' file names, times and ids. tests/journeys/test_systems.py grades their downloads."""

import random
from datetime import datetime, timedelta

import pytest

from kernelgrade import lms
from kernelgrade.lms.origin import Hints, Origin
from kernelgrade.lms.table import Table
from kernelgrade.lms.times import read_time
from kernelgrade.reports.glance import glance
from kernelgrade.reports.rows import Row

BRIGHTSPACE = "OrgDefinedId,Username,Last Name,First Name,Lesson 1 Points Grade <Numeric MaxPoints:18>,End\n"


@pytest.mark.parametrize(
    ("path", "origin"),
    [
        ("anon_aB3xZ_9001_a_1_2.ipynb", Origin("anon_aB3xZ", number=9001)),
        ("all/LATE_anon_12345_9001_a.zip/b.ipynb", Origin("anon_12345", number=9001, is_late=True)),
        ("anon_aB3xZ_text.html", Origin("anon_aB3xZ")),
        ("beeb_LATE_102_link.html", Origin("102", is_late=True, label="beeb")),
        ("beeb_102_7_link.html", Origin("102", number=7, label="beeb")),
        (
            "4101-880 - Ann Ant - Jan 14, 2027 803 PM/a - b.ipynb",
            Origin("4101", "Ann Ant", "880", time="2027-01-14T20:03:00"),
        ),
        (
            "4101-880 - Ann A-B - Jan 14, 2027 1203 AM - a_1_2_b.ipynb",
            Origin("4101", "Ann A-B", "880", time="2027-01-14T00:03:00"),
        ),
        ("4101-880 - Ann Ant - 14 févr. 2027 2003/a.ipynb", Origin("4101", "Ann Ant", "880")),
    ],
)
def test_path_gives_its_origin(path, origin):
    assert lms.origins([path], Hints()) == {path: origin}


def test_times_are_read_as_strftime_writes_them():
    rng = random.Random(0)
    for _ in range(200):
        time = datetime(2027, 1, 1) + timedelta(minutes=rng.randrange(10**6))
        for form in ["%b %-d, %Y %-I%M %p", "%A, %-d %B %Y, %-I:%M %p", "%A, %B %d, %Y, %H:%M"]:
            assert read_time(time.strftime(form)) == time.isoformat()
    assert not any(map(read_time, ["-", "01/02/2027 10:00", "30 February 2027, 8:03 PM"]))


def test_brightspace_id_that_is_anothers_user_number_gets_no_mark(tmp_path):
    (tmp_path / "a.csv").write_text(BRIGHTSPACE + "#4102,#aant,Ant,Ann,,#\n#7,#bbee,Bee,Bo,,#\n")
    origins = [Origin("4102", "Bo Bee", "880")]
    students = lms.read_sheet(Table(tmp_path / "a.csv"), origins).students
    assert [row for row, student in students.items() if student == "4102"] == [2]


def test_glance_joins_moodles_ids_by_name_and_finds_who_has_stopped():
    handed_in = {"Ann": "abcd", "Bo": "ab", "Cy": "acd", "Di": "abc", "Eli": ""}
    term = [
        Row(f"{lesson}{name}", lesson, "graded" if lesson in done else "missing", 1, 1, name=name)
        for lesson in "abcd"
        for name, done in handed_in.items()
    ]
    twins = [
        Row(id_, lesson, "graded", 1, 1, name="Fay")
        for id_, own in [("1", "abcd"), ("2", "a")]
        for lesson in own
    ]
    anonymous = [Row("anon", "e", "graded", 1, 1)]
    missed = {line.who: line.missed for line in glance(term + twins + anonymous, list("abcde"))}
    expected = {"Ann (dAnn)": 0, "Bo (dBo)": 2, "Cy (dCy)": 0, "Di (dDi)": 1, "Eli (dEli)": 4}
    assert missed == expected | {"Fay (1)": 0, "Fay (2)": 3, "anon": 0}


def test_glance_does_not_take_moodles_namesakes_for_students_who_stopped():
    names = {"1": "Fay", "2": "Fay", "3": "Bo"}
    term = [Row(it + id_, it, "graded", 1, 1, name=name) for it in "abc" for id_, name in names.items()]
    lines = {line.who: line for line in glance(term, list("abc"))}
    assert not any(line.missed for line in lines.values())
    assert lines["Fay (a1)"].unknown == {"b", "c"} and not lines["Bo (c3)"].unknown
