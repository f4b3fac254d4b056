"""Keep submitted/ and the record of attempts in step.

nbgrader reads submitted/, so each student's folder shows the attempt that counts. Its exchange writes there
too, and so may the instructor: whatever they put there becomes an attempt before anything is replaced.
"""

import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from kernelgrade.course import Course
from kernelgrade.intake.attempt import Attempt, Choice, Kind, choose
from kernelgrade.intake.download import STAMP, read_stamp
from kernelgrade.intake.examining import as_attempt, copy_name, examine
from kernelgrade.intake.files import File, list_files
from kernelgrade.lms.canvas import ANONYMOUS
from kernelgrade.lms.origin import Origin
from kernelgrade.notebook import Unreadable
from kernelgrade.storage import write_atomically

Key = tuple[str, str]
"""A student or team, and a lesson."""


def choices(course: Course, only: Key | None = None) -> dict[Key, Choice]:
    """The attempt that counts, for everyone who has made one."""
    attempts = defaultdict(list)
    for key, attempt in keyed(course, course.store.attempts):
        attempts[key].append(attempt)
    return {
        key: choose(own, course.deadlines.in_utc, course.roster(key[1]).time(key[0]))
        for key, own in attempts.items()
        if key[1] in course.lessons and only in (None, key)
    }


def keyed(course: Course, attempts: list[Attempt]) -> list[tuple[Key, Attempt]]:
    """Each attempt, with whose it is. An anonymous one is theirs who has handed in the same attachment."""
    uploads = [(a.lesson, a.origin) for a in course.store.attempts if a.origin.number]
    named = {(lesson, it.number): it for lesson, it in uploads if not it.student.startswith(ANONYMOUS)}
    revealed = {
        (lesson, it.student): named[lesson, it.number]
        for lesson, it in uploads
        if it.student.startswith(ANONYMOUS) and (lesson, it.number) in named
    }
    origins = [revealed.get((a.lesson, a.origin.student), a.origin) for a in attempts]
    return [
        ((course.roster(a.lesson).owner(it), a.lesson), a) for a, it in zip(attempts, origins, strict=True)
    ]


def former_owners(course: Course) -> dict[Key, str]:
    """Each id whose attempts have turned out to be a team's or a named student's, and whose they now are."""
    attempts = keyed(course, course.store.attempts)
    current = {key for key, _ in attempts}
    return {
        (attempt.origin.student, lesson): owner
        for (owner, lesson), attempt in attempts
        if (attempt.origin.student, lesson) not in current
    }


def collect(course: Course, only: Key | None = None) -> None:
    """Record as attempts what others have put into submitted/."""
    counting = choices(course, only)
    for key in [only] if only else course.submitted_keys():
        files = list_files(course.submitted(*key).parent)
        now, before = _contents(files), course.store.shown.get("/".join(key), {})
        if now != before and (attempt := _new_attempt(course, key, files, before, counting.get(key))):
            course.store.attempts.append(attempt)
        course.store.shown["/".join(key)] = now
    course.store.save()


def publish(course: Course, wanted: set[Key], only: Key | None = None) -> dict[Key, Choice]:
    """Show each attempt that counts in submitted/, and return those.

    A folder that the instructor has deleted stays away, unless it is `wanted` by a download.
    """
    shown, counting = course.store.shown, choices(course, only)
    present = {only} if only else set(course.submitted_keys())
    for key in present - counting.keys():
        if shown.pop("/".join(key), None):  # its attempts have turned out to be another lesson's, or a team's
            shutil.rmtree(course.submitted(*key).parent)
    current = {
        key: it for key, it in counting.items() if key in present | wanted or "/".join(key) not in shown
    }
    for key, choice in current.items():
        shown["/".join(key)] = _show(
            course, course.submitted(*key), choice, shown.get("/".join(key), {}), key in present
        )
    course.store.save()
    return dict(sorted(current.items()))


def _contents(files: list[File]) -> dict[str, str]:
    """The name under which each file is kept, and for the time stamp, its time."""
    contents = {}
    for file in files:
        try:
            contents[file.path] = (
                str(read_stamp(file) or "") if file.path == STAMP else copy_name(file.read(), file.path)
            )
        except Unreadable:
            contents[file.path] = f"unreadable, {file.size} bytes"
    return contents


def _new_attempt(
    course: Course, key: Key, files: list[File], before: dict[str, str], choice: Choice | None
) -> Attempt | None:
    """The attempt that a folder's changes amount to.

    With a later time stamp it is a new hand-in. Otherwise it takes the place of the one that counted.
    """
    student, lesson = key
    now = _contents(files)
    changed = {path for path in now if now[path] != before.get(path)}
    if choice:  # a run may have been killed before it noted what it had written
        changed -= {path for path, content in _expected(choice, lesson).items() if now.get(path) == content}
    time = (
        read_stamp(next((file for file in files if file.path == STAMP), None)) if STAMP in changed else None
    )
    origin = Origin(student).at(time)
    examined = [examine(file, origin, course.lessons) for file in files if file.path != STAMP]
    if not (changed and examined):
        return None
    course.store.keep(examined)
    is_hand_in = bool(time and changed != {STAMP} and now[STAMP] > before.get(STAMP, ""))
    fresh = [it for it in examined if it.file.path in changed]
    is_worked = any(it.in_assignment(lesson).kind > Kind.UNTOUCHED for it in fresh)
    attempt = as_attempt(fresh if is_worked and not is_hand_in else examined, lesson)
    return replace(attempt, replaces=choice.handed_in.identity) if choice and not is_hand_in else attempt


def _expected(choice: Choice, lesson: str) -> dict[str, str]:
    """What `_contents` finds of the two files that show this choice."""
    attempt = choice.attempt
    is_shown = attempt.copy and attempt.kind >= Kind.UNTOUCHED
    notebook = {f"{lesson}.ipynb": f"{Path(attempt.copy).stem}.ipynb"} if is_shown else {}
    return notebook | ({STAMP: str(choice.time)} if choice.time else {})


def _show(
    course: Course, notebook: Path, choice: Choice, held: dict[str, str], exists: bool
) -> dict[str, str]:
    """Write the notebook and the time stamp where they differ from those `held`. Return the new contents."""
    held, expected = dict(held) if exists else {}, _expected(choice, notebook.stem)
    notebook.parent.mkdir(parents=True, exist_ok=True)
    if notebook.name in expected and expected[notebook.name] != held.get(notebook.name):
        write_atomically(notebook, (course.store.copies / choice.attempt.copy).read_bytes())
    if STAMP in expected and expected[STAMP] != held.get(STAMP):
        write_atomically(notebook.with_name(STAMP), f"{choice.time} UTC".encode())
    for name in held.keys() & {notebook.name, STAMP} - expected.keys():
        if name == STAMP or (course.store.copies / held[name]).exists():
            notebook.with_name(name).unlink()
            del held[name]
    return held | expected
