"""`kernelcourse grade`: from a download to grades.csv, the class sheet, feedback pages and the report."""

import csv
import io
import sys
from argparse import Namespace
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from kernelgrade.course import Course, Submission, write
from kernelgrade.gradebook import Marks
from kernelgrade.intake import Intake, origin
from kernelgrade.lesson import Lesson
from kernelgrade.masters import masters
from kernelgrade.pages import Tally, feedback_page, report_page
from kernelgrade.sandbox import Sandbox
from kernelgrade.sheets import Sheet, possible_ids

FIELDS = "student lesson auto_score auto_max manual_score manual_max late_penalty status note".split()  # noqa: SIM905
UNMARKED = "not yet marked"


class Run:
    """One pass over everything in submitted/."""

    def __init__(self, course: Course, options: Namespace) -> None:
        self.course, self.options = course, options
        self.rows: dict[tuple[str, str], dict[str, str]] = {}
        self.marks: dict[tuple[str, str], Marks] = {}
        self.tallies: dict[str, Tally] = {}
        self.fresh = 0

    def grade(self, pairs: list[tuple[str, Lesson]], sandbox: Sandbox) -> Iterator[Submission]:
        """In order, with a few in hand at a time, so that memory does not grow with the class."""
        pool, pending = ThreadPoolExecutor(self.options.jobs), deque[Future[Submission]]()
        try:
            for pair in pairs:
                pending.append(pool.submit(self.course.grade, *pair, sandbox))
                if len(pending) > 16 * self.options.jobs:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def add(self, submission: Submission) -> None:
        student, lesson = submission.student, submission.lesson
        source = origin(path := self.course.submitted(student, lesson.name))
        if submission.problem and not path.exists():
            submission.problem = source.get("problem") or submission.problem
        notes = [f"{source.get('file', path.name)}: {submission.problem}"] if submission.problem else []
        notes += map(str, source.get("notes", []))
        if submission.graded:
            self.marks[student, lesson.name] = submission.marks
            self.fresh += submission.is_fresh
            notes += _notes(submission)
        self.add_row(student, lesson, "unreadable" if submission.problem else "graded", notes)
        self.tallies[lesson.name].add(submission)
        if self.options.feedback:
            write(
                self.options.out / "feedback" / student / f"{lesson.name}.html",
                feedback_page(submission).encode(),
            )

    def add_row(self, student: str, lesson: Lesson, status: str, notes: list[str]) -> None:
        marks = self.marks.get((student, lesson.name))
        auto, manual, penalty = (
            (marks.subtotal(False), marks.subtotal(True), marks.penalty) if marks else [None] * 3
        )
        numbers = [auto, lesson.points(is_manual=False), manual, lesson.points(is_manual=True), penalty]
        texts = ["" if number is None else f"{round(number, 4):g}" for number in numbers]
        row = [student, lesson.name, *texts, status, "; ".join(notes)]
        self.rows[student, lesson.name] = dict(zip(FIELDS, row, strict=True))
        self.tallies.setdefault(lesson.name, Tally(lesson)).statuses[status] += 1

    def fill(self, sheet: Sheet, column: int, lesson: Lesson) -> list[str]:
        """Enter the totals, and say what was left out."""
        listed = set(sheet.students.values())
        marks = {student: marks for (student, name), marks in self.marks.items() if name == lesson.name}
        ready = {student for student in marks if marks[student].is_complete or self.options.provisional}
        points = lesson.points(is_manual=False) + lesson.points(is_manual=True)
        scale = (sheet.maximum(column) or points) / (points or 1)
        sheet.fill(column, {student: scale * marks[student].so_far for student in ready})
        title = f"{sheet.header[column]!r}, out of {scale * points:g},"
        said = [f"Filled in {title} for {len(ready & listed)} of {len(listed)} students."]
        if held := len((marks.keys() - ready) & listed):
            said += [
                f"  {held} left empty: a total is filled in only once its written answer is marked.",
                "  To fill them in now, with unmarked answers as 0, add --provisional.",
            ]
        if early := sum(not marks[student].is_complete for student in ready & listed):
            said.append(f"  {early} provisional, with unmarked answers as 0.")
        return said + [f"  {student} is not on the sheet." for student in sorted(marks.keys() - listed)]

    def add_missing(self, listed: dict[str, list[str]]) -> None:
        for name, students in self.course.classes(listed).items():
            for student in students:
                if (student, name) not in self.rows:
                    self.add_row(student, self.course.lessons[name], "missing", [])

    def tasks(self) -> list[str]:
        """What is left for the instructor to do."""
        tasks, everyone = [], self.marks.values()
        if waiting := sum(not marks.is_complete for marks in everyone):
            tasks.append(
                f"{waiting} with an answer to mark: run `make instructor`, open Formgrader, then grade again."
            )
        if changed := sum(any(mark.needs_review for mark in marks.cells.values()) for marks in everyone):
            tasks.append(f"{changed} changed after you marked them. Your marks stand until you look again.")
        return tasks + [
            f"deadlines.toml gives {student} an extension for {name}, but no such student is known."
            for student, name in self.course.deadlines.extensions
            if name in self.tallies and (student, name) not in self.rows
        ]

    def report(self, remarks: list[str]) -> bytes:
        attention = [
            row | {"file": origin(self.course.submitted(*key)).get("file", "")}
            for key, row in sorted(self.rows.items())
            if row["note"] not in ("", UNMARKED)
        ]
        missing = defaultdict(list)
        for (student, name), row in sorted(self.rows.items()):
            if row["status"] == "missing":
                missing[name].append(student)
        tallies = [tally for _, tally in sorted(self.tallies.items())]
        return report_page(
            tasks=self.tasks(), attention=attention, missing=missing, remarks=remarks, tallies=tallies
        ).encode()

    def table(self) -> bytes:
        file = io.StringIO()
        writer = csv.DictWriter(file, FIELDS)
        writer.writeheader()
        for _, row in sorted(self.rows.items()):
            writer.writerow(row | {key: _as_text(row[key]) for key in ("student", "note")})
        return file.getvalue().encode()


def grade(options: Namespace, sandbox: Sandbox) -> None:
    course = Course(Path.cwd())
    course.settings.unconfined |= options.unconfined
    with course.opened() as book:
        lesson = masters(course.root, [options.lesson])[0].stem if options.lesson else None
        everything = course.everything
        listed = possible_ids(options.gradebook) if options.gradebook else ()
        intake = Intake(course, options.path or everything, lesson, listed)
        sheet = Sheet(options.gradebook, intake.students) if options.gradebook else None
        columns = _columns(sheet, intake, options.column) if sheet else {}
        intake.store()

        folders = sorted(path for path in everything.glob("*/*/") if path.name in course.lessons)
        if not folders:
            raise ValueError(
                "\n  ".join([f"{options.path or everything} holds no submissions.", *intake.remarks])
            )
        for name in sorted({folder.name for folder in folders}):
            book.enter(course.lessons[name])
        run = Run(course, options)
        pairs = [(folder.parent.name, course.lessons[folder.name]) for folder in folders]
        for done, submission in enumerate(run.grade(pairs, sandbox), 1):
            course.save(book, submission)
            run.add(submission)
            _show_progress(done, len(folders))

        said, filled = [], options.out / "gradebook.csv"
        run.add_missing(dict.fromkeys(columns, sorted(sheet.students.values())) if sheet else {})
        if sheet:
            for name, column in columns.items():
                said += run.fill(sheet, column, course.lessons[name])
            write(filled, bytes(sheet))
        elif filled.exists():
            said.append(f"{filled} is from an earlier run. Give --gradebook to bring it up to date.")
        write(options.out / "grades.csv", run.table())
        write(options.out / "report.html", run.report(intake.remarks))

    rows = [row for _, row in sorted(run.rows.items())]
    counts = Counter(row["status"] for row in rows)
    lines = [
        f"{counts['graded']} graded ({run.fresh} in this run), "
        f"{counts['unreadable']} unreadable, {counts['missing']} missing.",
        *(f"Unreadable: {row['student']}, {row['note']}" for row in rows if row["status"] == "unreadable"),
        *(f"Not used: {remark}" for remark in intake.remarks),
        *said,
        *run.tasks(),
        f"Start with {options.out / 'report.html'}. The grades are beside it.",
    ]
    for line in lines:  # a file's name must not steer the terminal
        print("".join(c if c.isprintable() else "?" for c in line))


def _columns(sheet: Sheet, intake: Intake, title: str | None) -> dict[str, int]:
    """The column for each lesson of the download, settled before anything is stored."""
    if len(intake.main) != 1 and (title or sheet.is_moodle):
        raise ValueError(f"which lesson is {sheet.name} for? Give --lesson.")
    columns = {}
    for name in intake.lessons if intake.is_plain and not title else intake.main:
        found = (
            [sheet.column_named(title)] if title else sheet.candidates(name, is_alone=intake.main == [name])
        )
        if len(found) == 1:
            columns[name] = found[0]
            sheet.maximum(found[0])
        elif name in intake.main:
            raise sheet.ambiguity(name if len(intake.main) == 1 else f"{name} (also give --lesson)", found)
    return columns


def _notes(submission: Submission) -> list[str]:
    marks, troubles = submission.marks, defaultdict[str, list[str]](list)
    for cell in submission.graded["cells"]:
        if trouble := cell["metadata"].get("kernelcourse", {}).get("trouble"):
            name = cell["metadata"].get("nbgrader", {}).get("grade_id", "a cell").removeprefix("check_")
            troubles[trouble[:200].replace(f"define {name}", "define it").rstrip(".")].append(name)
    notes = [f"{', '.join(dict.fromkeys(names))}: {trouble}" for trouble, names in troubles.items()][:10]
    notes += [
        f"{name} changed after it was marked" for name, mark in marks.cells.items() if mark.needs_review
    ]
    if marks.days_late:
        notes.append(f"{marks.days_late} day{'s' * (marks.days_late > 1)} late")
    if marks.penalty is None:
        notes.append("no time stamp, so no late penalty")
    return notes + [UNMARKED] * (not marks.is_complete)


def _as_text(value: str) -> str:
    """A spreadsheet would take these for the start of a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\rGrading: {done} of {total}", end="\n" * (done == total), file=sys.stderr, flush=True)
    elif done == total or done % 10 == 0:
        print(f"Grading: {done} of {total}", file=sys.stderr, flush=True)
