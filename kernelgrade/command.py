"""`kernelcourse grade`: from a download to grades.csv, the class sheet, feedback pages and the report."""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from kernelgrade.authoring.masters import masters
from kernelgrade.course import Course
from kernelgrade.grader import Grader
from kernelgrade.intake.attempt import Choice
from kernelgrade.intake.submitted import Key, former_owners
from kernelgrade.intake.taking_in import plan_intake
from kernelgrade.lms.canvas import read_groups
from kernelgrade.lms.table import Table
from kernelgrade.reports.feedback_zip import FeedbackZip
from kernelgrade.reports.term import TermReport
from kernelgrade.reports.upload import Upload
from kernelgrade.sandbox.confinement import lower_limits
from kernelgrade.sandbox.jobs import Sandbox
from kernelgrade.submission import Submission

IN_HAND = 16
"""How many submissions each job may have waiting to be saved. This keeps memory flat as the class grows."""


def grade(options: Namespace, sandbox: Sandbox) -> None:
    course = Course(Path.cwd())
    course.settings.unconfined |= options.unconfined
    lesson = masters(course.root, [options.lesson])[0].stem if options.lesson else None
    table = Table(options.gradebook) if options.gradebook else None
    groups = read_groups(options.groups) if options.groups else None
    filled, zipped = options.out / "gradebook.csv", options.out / "feedback.zip"
    with course.opened() as book:
        intake = plan_intake(course, options.path, table, lesson)
        upload = intake.sheet and Upload(
            intake.sheet, intake.lessons, options.column, options.existing, course.state_folder
        )
        counting = intake.store(list(upload.columns) if upload else [], groups)
        accepted = _accepted(course, counting, options.accept, intake.lessons)
        for name in sorted({name for _, name in counting}):
            book.enter(course.lessons[name])
        for (student, name), owner in former_owners(course).items():
            book.hand_over(student, name, owner)

        zipped.unlink(missing_ok=True)  # if this run stops short, last week's must not pass for its own
        returned = _lesson_to_return(course, intake.lessons)
        feedback = FeedbackZip(returned, options.provisional) if options.feedback else None
        report, grader = TermReport(course, options.out, feedback), Grader(course, sandbox)
        for done, submission in enumerate(_graded(grader, counting, options.jobs), 1):
            grader.save(book, submission, accept=(submission.student, submission.lesson.name) in accepted)
            report.add(submission)
            _show_progress(done, len(counting))
        report.add_absent(book, counting)
        report.write(intake.remarks)

        if intake.downloads:
            say([f"The download is for {', '.join(intake.downloads)}."])
        say([*lower_limits(), *report.summary(), *(f"Not used: {remark}" for remark in intake.remarks)])
        if upload:
            if filled.exists() and not filled.samefile(options.gradebook):
                filled.unlink()  # if this sheet is refused, an older one must not pass for it
            say(upload.write(filled, report.rows, options.provisional))
        elif filled.exists():
            say([f"{filled} is from an earlier run. Give --gradebook to bring it up to date."])
        if feedback:
            say(feedback.write(zipped))
        say([*report.tasks(), f"Start with {options.out / 'report.html'}. The grades are beside it."])


def _lesson_to_return(course: Course, lessons: list[str]) -> str:
    """An upload is for one assignment: of this run's lessons, the one that was taken in last."""
    taken_in = (attempt.lesson for attempt in reversed(course.store.attempts) if attempt.lesson in lessons)
    return next(taken_in, max(lessons or course.lessons))


def _accepted(
    course: Course, keys: Collection[Key], students: list[str] | None, lessons: list[str]
) -> set[Key]:
    """The submissions that --accept names, among this run's lessons. With no student, it names them all."""
    if students is None:
        return set()
    names = {key: {key[0], *course.roster(key[1]).members(key[0])} for key in keys if key[1] in lessons}
    if unknown := set(students).difference(*names.values()):
        raise ValueError(f"--accept: {min(unknown)} has handed in nothing for {', '.join(lessons)}.")
    return {key for key in names if not students or names[key] & set(students)}


def _graded(grader: Grader, counting: dict[Key, Choice], jobs: int) -> Iterator[Submission]:
    """Grade several submissions at a time, and yield them in order."""
    pool, pending = ThreadPoolExecutor(jobs), deque[Future[Submission]]()
    try:
        for (student, lesson), choice in counting.items():
            pending.append(pool.submit(grader.grade, student, grader.course.lessons[lesson], choice))
            if len(pending) > IN_HAND * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def say(lines: Iterable[str]) -> None:
    for line in lines:  # a file's name must not steer the terminal
        print("".join(c if c.isprintable() else "?" for c in line))


def _show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\rGrading: {done} of {total}", end="\n" * (done == total), file=sys.stderr, flush=True)
    elif done == total or done % 10 == 0:
        print(f"Grading: {done} of {total}", file=sys.stderr, flush=True)
