"""Random terms: whatever order the downloads are graded in, the grades follow from the hand-ins alone.

THOROUGH=1 plays 60 terms in place of 4.
"""

import io
import os
import random
from contextlib import closing
from dataclasses import dataclass
from functools import cache

import pytest

from kernelcourse.cli import parser
from kernelgrade import command
from kernelgrade.sandbox.jobs import Sandbox
from tests.course import LESSONS, answer_cells, read
from tests.grading import term

TERMS = 60 if os.environ.get("THOROUGH") else 4
SYSTEMS = ("canvas", "moodle", "blackboard", "plain")
STUDENTS, TAUGHT, DUE_DAY, DAYS = range(1, 5), LESSONS[:2], 3, range(1, 7)


@cache
def written_cell(lesson):
    return next(it for it in read("solutions", lesson).cells if "MARK SCHEME" in it.source)


@dataclass(frozen=True)
class HandIn:
    student: int
    lesson: str
    day: int
    solved: int
    form: str

    @property
    def text(self):
        return f"Written by {self.student} on day {self.day}."

    @property
    def manual_score(self):
        return self.day % 5 / 2

    @property
    def auto_score(self):
        points = {
            it.id: it.metadata.get("nbgrader", {}).get("points")
            for it in read("solutions", self.lesson).cells
        }
        return sum(points[f"check_{name}"] for name in self.names(self.lesson))

    def names(self, lesson):
        return list(answer_cells(read("solutions", lesson)))[: self.solved]

    def notebook(self, lesson):
        return term.as_bytes(
            term.edited(term.solved(lesson, self.names(lesson)), **{written_cell(lesson).id: self.text})
        )

    def files(self):
        own, other = self.notebook(self.lesson), self.notebook(TAUGHT[self.lesson == TAUGHT[0]])
        return {
            "alone": {"a.ipynb": own},
            "beside the blank": {
                "a-final.ipynb": own,
                "a.ipynb": term.as_bytes(term.solved(self.lesson, [])),
            },
            "whole folder": {
                "work.zip": term.zipped(io.BytesIO(), {"1.ipynb": other, "2.ipynb": own}).getvalue()
            },
            "wrong lesson": {"a.ipynb": other},
        }[self.form]


class Term:
    """What the students did, and what the instructor does about it."""

    def __init__(self, seed):
        rng, self.system = random.Random(seed), SYSTEMS[seed % len(SYSTEMS)]
        forms = ["alone"] * 3 + ["beside the blank", "whole folder", "wrong lesson"]
        self.hand_ins = [
            HandIn(student, lesson, day, (day + student % 2) * 4 // 7, rng.choice(forms))
            for lesson in TAUGHT
            for student in STUDENTS
            for day in sorted(rng.sample(DAYS, rng.choice([0, 1, 2, 2, 3])))
        ]
        days = {lesson: [*rng.sample(DAYS[:-1], 2), DAYS[-1]] for lesson in TAUGHT}
        self.downloads = sorted((day, it) for it in TAUGHT for day in days[it] if self.held_by(day, it))

    def held_by(self, day, lesson):
        """The hand-ins in a download. Only Blackboard gives a student's earlier ones."""
        so_far = [it for it in self.hand_ins if it.lesson == lesson and it.day <= day]
        return so_far if self.system == "blackboard" else list({it.student: it for it in so_far}.values())

    def id(self, student, lesson):
        return str(student + 100 * int(lesson[:2]) * (self.system == "moodle"))

    def path(self, it, file):
        student = self.id(it.student, it.lesson)
        return {
            "canvas": f"name_{student}_{it.lesson[:2]}{it.day}{student}_{file}",
            "moodle": f"Name {it.student}_{student}_assignsubmission_file/{file}",
            "blackboard": f"Week {it.lesson[:2]}_{student}_attempt_2026-01-0{it.day}-12-00-00_{file}",
            "plain": f"week/{student}/{file}",
        }[self.system]

    def sheet(self, lesson):
        if self.system == "moodle":
            lines = [f"Participant {self.id(s, lesson)},Name {s},Submitted,100,\n" for s in STUDENTS]
            return "Identifier,Full name,Status,Maximum Grade,Grade\n" + "".join(lines)
        return f"ID,{lesson}\nPoints Possible,100\n" + "".join(f"{s},\n" for s in STUDENTS)


class Instructor:
    def __init__(self, story, course, sandbox):
        self.story, self.course, self.sandbox = story, term.new_course(course, TAUGHT), sandbox
        self.seen, self.given = set(), {}
        due = "".join(f"[{lesson[:2]}]\ndue = 2026-01-0{DUE_DAY} 18:00:00\n" for lesson in TAUGHT)
        (course / "deadlines.toml").write_text(f"penalty_per_day = 0.1\n{due}")

    def counting(self, lesson):
        """Each student's latest notebook of the right lesson, among those downloaded so far."""
        right = [it for it in self.seen if it.lesson == lesson and it.form != "wrong lesson"]
        return {self.story.id(it.student, lesson): it for it in sorted(right, key=lambda it: it.day)}

    def total(self, it):
        """Out of 100."""
        points = sum(
            c.metadata.get("nbgrader", {}).get("points", 0) for c in read("solutions", it.lesson).cells
        )
        days_late = max(it.day - DUE_DAY, 0) * (self.story.system == "blackboard")
        return (it.auto_score + it.manual_score) * (1 - days_late / 10) * 100 / points

    def grade(self, lesson, *download):
        """Grade, and return how many totals are filled in. Each must be right."""
        (self.course / "class.csv").write_text(self.story.sheet(lesson))
        options = [
            "grade",
            *map(str, download),
            "--gradebook=class.csv",
            f"--lesson={lesson}",
            "--no-feedback",
        ]
        command.grade(parser().parse_args(options), self.sandbox)
        filled = {
            key.split()[-1]: text
            for key, text in term.uploaded(self.course).items()
            if text and key[-1] != "e"
        }
        for student, text in filled.items():
            assert float(text) == pytest.approx(self.total(self.counting(lesson)[student]), abs=0.006)
        return len(filled)

    def download(self, day, lesson):
        held = self.story.held_by(day, lesson)
        files = {self.story.path(it, name): data for it in held for name, data in it.files().items()}
        self.seen.update(held)
        try:
            self.grade(lesson, term.zipped(self.course / "download.zip", files, day))
        except ValueError as refusal:  # which is right only if all of them handed in the wrong lesson
            assert "nobody in" in str(refusal) and {it.form for it in held} == {"wrong lesson"}
            self.seen.difference_update(held)

    def mark(self, lesson, chance, rng):
        for student, it in self.counting(lesson).items():
            graded = (self.course / "autograded" / student / lesson / f"{lesson}.ipynb").read_text()
            assert it.text in graded
            if rng.random() < chance:
                name = written_cell(lesson).id
                term.mark_by_hand(self.course, student, it.manual_score, name, f"On: {it.text}", lesson)
                self.given[student, lesson] = it.manual_score, f"On: {it.text}"

    def edit_master(self, lesson, rng):
        """Reword it for good, or change an id or the points and take that back."""
        name = written_cell(lesson).id
        edit = rng.choice([{"grade_id": "renamed"}, {"points": 0.5}, None])
        if edit is None:
            question = read("solutions", lesson).cells.index(written_cell(lesson)) - 1
            term.change_master(
                self.course, lambda it: it.cells[question].update(source=str(rng.random())), lesson
            )
            return
        for values in (edit, written_cell(lesson).metadata.nbgrader):
            term.change_master(
                self.course, lambda it, v=values: term.cell(it, name).metadata.nbgrader.update(v), lesson
            )
            if self.counting(lesson):
                assert self.grade(lesson) == 0 or values is not edit

    def assert_nothing_is_lost(self):
        assert {
            data for it in self.seen for name, data in it.files().items() if name != "work.zip"
        } <= term.kept(self.course)
        with term.book(self.course) as book:
            for (student, lesson), given in self.given.items():
                place = written_cell(lesson).id, lesson, lesson, student
                assert (
                    book.find_grade(*place).manual_score,
                    book.find_comment(*place).manual_comment,
                ) == given

    def play(self, downloads, rng):
        for day, lesson in downloads:
            self.download(day, lesson)
            self.mark(lesson, 0.5, rng)
            if rng.random() < 0.3:
                self.edit_master(lesson, rng)
            self.assert_nothing_is_lost()
        for lesson in filter(self.counting, TAUGHT):
            self.grade(lesson)
            self.mark(lesson, 1, rng)
            assert self.grade(lesson) == len(self.counting(lesson))
        return (self.course / "grades/grades.csv").read_text()


@pytest.fixture(scope="module")
def sandbox():
    with closing(Sandbox()) as sandbox:
        yield sandbox


@pytest.mark.parametrize("seed", range(TERMS))
def test_final_grades_are_those_of_the_same_events_in_order(seed, sandbox, tmp_path, monkeypatch):
    story, rng, tables = Term(seed), random.Random(seed), []
    repeated = story.downloads + rng.choices(story.downloads, k=2)
    for name, downloads in [("in order", story.downloads), ("shuffled", rng.sample(repeated, len(repeated)))]:
        instructor = Instructor(story, tmp_path / name, sandbox)
        monkeypatch.chdir(instructor.course)
        tables.append(instructor.play(downloads, rng))
    assert tables[0] == tables[1]
