"""Take a download in: settle what it is for, and only then store it."""

from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from kernelgrade import lms
from kernelgrade.course import Course
from kernelgrade.intake.attempt import Attempt, Choice
from kernelgrade.intake.download import Download, read_download
from kernelgrade.intake.files import list_files
from kernelgrade.intake.submitted import Key, collect, keyed, publish
from kernelgrade.intake.which_lesson import sheet_clues, which_lesson
from kernelgrade.lms.origin import Hints
from kernelgrade.lms.roster import Roster
from kernelgrade.lms.sheet import Sheet
from kernelgrade.lms.table import Table


@dataclass
class Intake:
    course: Course
    sheet: Sheet | None = None
    downloads: dict[str, Download] = field(default_factory=dict)
    """What there is to store, by lesson."""
    lessons: list[str] = field(default_factory=list)
    """The lessons that this run is for."""
    stated: str | None = None
    remarks: list[str] = field(default_factory=list)
    """Each file that is not graded, and why."""

    def store(self, sheet_lessons: list[str], groups: Roster | None = None) -> dict[Key, Choice]:
        """Keep the download, the sheet's roster for these lessons, and any groups. Return what now counts."""
        course, store, added = self.course, self.course.store, []
        if groups:
            self._save_groups(groups)
        if self.sheet:
            self._save_roster(self.sheet, sheet_lessons)
        for lesson, download in self.downloads.items():
            store.keep(download.files)
            source, attempts = download.digest, download.attempts(lesson)
            # A download that comes again replaces its own record, since more may be known of it now.
            store.attempts = [
                a for a in store.attempts if a.download != source or a.lesson not in course.lessons
            ]
            store.attempts += attempts
            added += attempts
            if self.stated:
                store.stated_lessons[source] = lesson
        store.save()
        owned = keyed(course, added)
        counting = publish(course, {key for key, _ in owned})
        problems = {
            it.file.path: it.in_assignment(lesson).problem
            for lesson, download in self.downloads.items()
            for it in download.files
        }
        self.remarks += [remark for key, it in owned for remark in _unused(it, counting[key], problems)]
        return counting

    def _save_groups(self, groups: Roster) -> None:
        if len(self.lessons) != 1:
            raise ValueError("which lesson are the groups for? Give --lesson.")
        roster = self.course.roster(lesson := self.lessons[0])
        students = roster.students or groups.students
        self.course.save_rosters({lesson: replace(roster, students=students, teams=groups.teams)})

    def _save_roster(self, sheet: Sheet, lessons: list[str]) -> None:
        """A lesson may have one of Moodle's worksheets for each section, so those add up."""
        course, roster = self.course, sheet.roster()
        if not sheet.is_for_one_assignment:
            return course.save_rosters({it: replace(roster, teams=course.roster(it).teams) for it in lessons})
        sources = {download.digest for download in self.downloads.values()}
        mistaken = {attempt.lesson for attempt in course.store.attempts if attempt.download in sources}
        rosters = {
            lesson: course.roster(lesson).without(roster) for lesson in mistaken & course.lessons.keys()
        }
        course.save_rosters(rosters | {lesson: course.roster(lesson).joined(roster) for lesson in lessons})


def _unused(attempt: Attempt, choice: Choice, problems: dict[str, str]) -> list[str]:
    """A remark on each of the attempt's files that is not graded."""
    counted = choice.attempt
    instead = f"{counted.file} counts instead" if counted.file != attempt.file else "another version counts"
    unused = [attempt.file] * (attempt.version != counted.version) + list(attempt.others)
    return [f"{path}: {problems[path] or instead}" for path in unused]


def plan_intake(course: Course, path: Path | None, table: Table | None, stated: str | None) -> Intake:
    """Read the download at `path`, or else submitted/. Raise ValueError if it is unclear what it is for."""
    collect(course)
    is_in_place = path is None or path.resolve() == course.submitted_folder.resolve()
    download, remarks = _read(course, path or course.submitted_folder, is_in_place, table)
    intake = Intake(course, stated=stated, remarks=remarks)
    earlier = [attempt.origin for attempt in course.store.attempts]
    origins = [it.origin for it in download.files] + (earlier if is_in_place else [])
    if not origins:
        raise ValueError("\n  ".join([f"{path or course.submitted_folder} holds no submissions.", *remarks]))
    intake.sheet = lms.read_sheet(table, origins, earlier) if table else None
    if is_in_place:
        intake.downloads = _by_content(download)
        intake.lessons = [stated] if stated else _lessons_for_sheet(intake)
    else:
        intake.downloads = _by_assignment(download, intake)
        intake.lessons = list(intake.downloads)
    taken = {it.file.path for part in intake.downloads.values() for it in part.files}
    left = [it for it in download.files if it.file.path not in taken]
    intake.remarks += [f"{it.file.path}: {it.problem or 'it is not for this lesson'}" for it in left]
    return intake


def _read(course: Course, path: Path, is_in_place: bool, table: Table | None) -> tuple[Download, list[str]]:
    """In submitted/, only the files outside the lessons' folders are still to be read."""
    earlier = [attempt.origin for attempt in course.store.attempts]
    hints = Hints(
        course.lessons,
        listed={s for roster in course.rosters.values() for s in roster.students}
        | (table.possible_ids if table else set()),
        students={origin.student for origin in earlier},
        assignments={origin.assignment for origin in earlier},
    )
    files, read_paths = list_files(path), lms.origins
    if is_in_place:
        folders = {*course.lessons, *(attempt.lesson for attempt in course.store.attempts)}
        files = [file for file in files if not folders.intersection(file.path.split("/")[1:2])]
        read_paths = lms.plain.origins
    return read_download(path.name, files, partial(read_paths, hints=hints), course.lessons)


def _by_content(loose: Download) -> dict[str, Download]:
    """Notebooks that lie loose in a student's folder in submitted/ are each for the lesson that they hold."""
    lessons = sorted({examined.lesson for examined in loose.files} - {""})
    return {name: Download(loose.name, [it for it in loose.files if it.lesson == name]) for name in lessons}


def _by_assignment(download: Download, intake: Intake) -> dict[str, Download]:
    course, folders = intake.course, download.by_lesson_folder()
    if folders and not intake.stated:
        return folders
    if intake.stated in folders:
        return {intake.stated: folders[intake.stated]}
    earlier = course.store.stated_lessons.get(download.digest)
    stated = intake.stated or (earlier if earlier in course.lessons else None)
    return {which_lesson(download, intake.sheet, course, stated): download}


def _lessons_for_sheet(intake: Intake) -> list[str]:
    """With no download: the lesson that the sheet points to, or else all that have been handed in."""
    course = intake.course
    clues = sheet_clues(intake.sheet, course) if intake.sheet else {}
    handed_in = {attempt.lesson for attempt in course.store.attempts} | intake.downloads.keys()
    return sorted(clues or handed_in & course.lessons.keys())
