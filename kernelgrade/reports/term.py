"""Everything in grades/, gathered as the submissions are graded."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

from sqlalchemy import make_url

from kernelgrade.course import Course
from kernelgrade.gradebook import Book
from kernelgrade.reports.pages import Tally, feedback_page, report_page
from kernelgrade.reports.rows import Row, as_csv, missing_row, row_of, stranded_rows
from kernelgrade.storage import write_atomically
from kernelgrade.submission import Submission

MAX_LISTED = 20


class TermReport:
    def __init__(self, course: Course, folder: Path, has_feedback: bool) -> None:
        self.course, self.folder, self.has_feedback = course, folder, has_feedback
        self.tallies: dict[str, Tally] = {}
        self.fresh = 0
        self._rows: dict[tuple[str, str], Row] = {}

    @property
    def rows(self) -> list[Row]:
        return [row for _, row in sorted(self._rows.items())]

    def add(self, submission: Submission) -> None:
        """Keep the submission's row, or one for each member of its team, and write the feedback."""
        lesson = submission.lesson
        self.tallies.setdefault(lesson.name, Tally(lesson)).add(submission)
        for student in self.course.roster(lesson.name).members(submission.student):
            row = row_of(submission, student)
            if (other := self._rows.get((student, lesson.name))) and other.marks:
                if not row.marks:
                    continue
                row.marks.doubts.append(f"{student} has handed in both alone and in a team")
            self._rows[student, lesson.name] = row
            self.fresh += submission.is_fresh
            if self.has_feedback:
                write_atomically(
                    self._page(student, lesson.name), feedback_page(submission, student).encode()
                )

    def add_absent(self, book: Book, graded: Collection[tuple[str, str]]) -> None:
        """Add those on a class sheet who handed in nothing, and marks that have lost their notebook."""
        lessons, handed_in = self.course.lessons, set(self._rows)
        for row in stranded_rows(book, lessons, graded):
            self._rows.setdefault((row.student, row.lesson), row)
        for name, roster in self.course.rosters.items():
            self.tallies.setdefault(name, Tally(lessons[name]))
            for student in roster.students:
                self._rows.setdefault((student, name), missing_row(student, lessons[name], []))
        for page in self.folder.glob("feedback/*/*.html"):
            if page.stem in lessons and (page.parent.name, page.stem) not in handed_in:
                page.unlink()  # its submission has turned out to be another's

    def write(self, remarks: list[str]) -> None:
        rows, tallies = self.rows, [tally for _, tally in sorted(self.tallies.items())]
        write_atomically(self.folder / "grades.csv", as_csv(rows))
        write_atomically(
            self.folder / "report.html", report_page(rows, tallies, self.tasks(), remarks).encode()
        )

    def summary(self) -> list[str]:
        rows = self.rows
        counts = Counter(row.status for row in rows)
        held = [
            f"Held back: {row.student}, {row.lesson}: {'; '.join(row.doubts)}" for row in rows if row.doubts
        ]
        return [
            f"{counts['graded']} graded ({self.fresh} in this run), "
            f"{counts['unreadable']} unreadable, {counts['missing']} missing.",
            *(f"Unreadable: {row.student}, {row.note}" for row in rows if row.status == "unreadable"),
            *(f"Missing: {row.student}, {row.note}" for row in rows if row.status == "missing" and row.notes),
            *held[:MAX_LISTED],
        ]

    def tasks(self) -> list[str]:
        """What is left for the instructor to do."""
        rows, tasks = [row for row in self._rows.values() if row.lesson in self.course.lessons], []
        if waiting := sum(not row.is_marked for row in rows):
            tasks.append(
                f"{waiting} with an answer to mark: run `make instructor`, open Formgrader, then grade again."
            )
        if held := sum(bool(row.doubts) for row in rows):
            tasks.append(
                f"{held} held back from the class sheet. Look at each, and give its score in "
                "Formgrader. To let a total stand as it is, grade again with `--accept STUDENT`."
            )
        for lesson in sorted({lesson for _, lesson in self._rows} - self.course.lessons.keys()):
            tasks.append(f"The gradebook has marks for {lesson}, but solutions/ has no lesson of that name.")
        default, used = self.course.root / "gradebook.db", make_url(self.course.folders.db_url)
        if default.exists() and default.resolve() != Path(used.database or "").resolve():
            tasks.append(f"gradebook.db is not in use, nor are any marks in it: nbgrader's db_url is {used}.")
        return tasks + [
            f"deadlines.toml gives {student} an extension for {lesson}, but no such student is known."
            for student, lesson in self.course.deadlines.extensions
            if lesson in self.tallies and (student, lesson) not in self._rows
        ]

    def _page(self, student: str, lesson: str) -> Path:
        return self.folder / "feedback" / student / f"{lesson}.html"
