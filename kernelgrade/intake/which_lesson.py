"""Decide which lesson a download is for, or stop and ask."""

from collections import Counter, defaultdict

from kernelgrade.course import Course
from kernelgrade.intake.attempt import Kind
from kernelgrade.intake.download import Download
from kernelgrade.lms.origin import names_lesson
from kernelgrade.lms.roster import Roster
from kernelgrade.lms.sheet import Sheet

CROWD = 3
"""This many students do not all hand in the same wrong lesson."""


def which_lesson(download: Download, sheet: Sheet | None, course: Course, stated: str | None) -> str:
    """The `stated` lesson, else the one that names and ids point to, else the one that most handed in."""
    held = _lessons_by_student(download)
    if stated:
        if len(held) >= CROWD and not any(stated in own for own in held.values()):
            raise ValueError(f"--lesson says {stated}, but nobody in {download.name} handed that in.")
        return stated
    clues = _clues(download, sheet, course)
    commonest = _commonest(held)
    if commonest and (not clues or len(held) >= CROWD):
        clues.setdefault(commonest, "its notebooks")
    if not clues and len(course.lessons) == 1:
        return next(iter(course.lessons))
    if len(clues) != 1:
        found = " and ".join(f"{lesson}, by {clue}," for lesson, clue in clues.items())
        why = f"It could be {found.rstrip(',')}" if clues else _contents(held)
        raise ValueError(f"which lesson is {download.name} for? {why}. Give --lesson.")
    (lesson,) = clues
    _refuse_another_assignment(download, sheet, lesson, course.roster(lesson), clues[lesson])
    return lesson


def sheet_clues(sheet: Sheet, course: Course) -> dict[str, str]:
    """The lessons that a sheet for one assignment points to, each with what points to it."""
    if not sheet.is_for_one_assignment:
        return {}
    students = set(sheet.students.values())
    known = [lesson for lesson, roster in course.rosters.items() if students & roster.names.keys()]
    return _named_by(sheet.table.name, course) | dict.fromkeys(known, "the ids on the sheet")


def _clues(download: Download, sheet: Sheet | None, course: Course) -> dict[str, str]:
    origins = [examined.origin for examined in download.files]
    assignments, source = {origin.assignment for origin in origins} - {""}, download.digest
    clues = _named_by(download.name, course)
    for assignment in assignments:
        clues |= _named_by(assignment, course)
    for earlier in course.store.attempts:
        if (
            earlier.origin.assignment in assignments
            and earlier.download != source
            and earlier.lesson in course.lessons
        ):
            clues[earlier.lesson] = f"an earlier download of {earlier.origin.assignment}"
    if not assignments:  # a system that names the assignment has the same ids in all of them
        clues |= {name: "its ids" for name, it in course.rosters.items() if any(map(it.knows, origins))}
    return clues | (sheet_clues(sheet, course) if sheet else {})


def _named_by(name: str, course: Course) -> dict[str, str]:
    return {lesson: f"the name {name}" for lesson in course.lessons if names_lesson(name, lesson)}


def _lessons_by_student(download: Download) -> dict[str, set[str]]:
    """The lessons that each student has worked on in it, or if there are none, that they handed in."""
    worked, present = defaultdict(set), defaultdict(set)
    for examined in download.files:
        if examined.lesson:
            present[examined.origin.student].add(examined.lesson)
        if examined.lesson and examined.kind > Kind.UNTOUCHED:
            worked[examined.origin.student].add(examined.lesson)
    return present | worked


def _commonest(held: dict[str, set[str]]) -> str | None:
    """The lesson that half of the students or more handed in on its own, if no other comes close."""
    votes = Counter(next(iter(own)) for own in held.values() if len(own) == 1)
    for lesson, count in votes.most_common(1):
        if 2 * count >= len(held) and 2 * count > votes.total():
            return lesson
    return None


def _contents(held: dict[str, set[str]]) -> str:
    counts = Counter(lesson for own in held.values() for lesson in own)
    found = ", ".join(f"{lesson} from {count}" for lesson, count in sorted(counts.items()))
    return f"It holds {found or 'none of the lessons'}"


def _refuse_another_assignment(
    download: Download, sheet: Sheet | None, lesson: str, roster: Roster, clue: str
) -> None:
    """A worksheet with other ids than the lesson's last is for another assignment, whatever was handed in."""
    if (
        sheet
        and sheet.is_for_one_assignment
        and roster.names
        and not roster.names.keys() & sheet.students.values()
    ):
        raise ValueError(
            f"which lesson is {download.name} for? It could be {lesson}, by {clue}, "
            "but that lesson's sheet had other ids. Give --lesson."
        )
