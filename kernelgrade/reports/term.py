"""Everything in grades/, gathered as the submissions are graded."""

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path
from statistics import median_low

from sqlalchemy import make_url

from kernelgrade.copies.search import Copy, find_copies
from kernelgrade.copies.work import Work, work_of
from kernelgrade.course import Course
from kernelgrade.gradebook import Book
from kernelgrade.lms.roster import squashed
from kernelgrade.reports.feedback_zip import FeedbackZip
from kernelgrade.reports.likenesses import comparisons, similar_csv, students_in
from kernelgrade.reports.pages import Tally, feedback_page, report_page
from kernelgrade.reports.rows import Row, as_csv, missing_row, row_of, stranded_rows
from kernelgrade.storage import write_atomically
from kernelgrade.submission import Submission

MAX_LISTED = 20


class TermReport:
    def __init__(self, course: Course, folder: Path, feedback: FeedbackZip | None) -> None:
        """Without `feedback`, no feedback pages are written either."""
        self.course, self.folder, self.feedback = course, folder, feedback
        self.works: dict[str, list[Work]] = defaultdict(list)
        self.copies: list[Copy] = []
        self.group_files: dict[str, str] = {}
        """For each lesson, a name on a file from Canvas that is not its student's on the sheet."""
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
        if not submission.problem:
            self.works[lesson.name].append(work_of(submission))
        if self.feedback:
            self.feedback.add(submission)
        roster, label = self.course.roster(lesson.name), submission.choice.handed_in.origin.label
        if label and squashed(label) != squashed(roster.names.get(submission.student, label)):
            self.group_files[lesson.name] = label
        for student in roster.members(submission.student):
            row = row_of(submission, student)
            row.name = str(
                submission.name if student == submission.student else self.course.listed_name(student)
            )
            if (other := self._rows.get((student, lesson.name))) and other.marks:
                if not row.marks:
                    continue
                row.marks.doubts.append(f"{student} has handed in both alone and in a team")
            self._rows[student, lesson.name] = row
            self.fresh += submission.is_fresh
            if self.feedback:
                page = feedback_page(submission, row.name or student)
                write_atomically(self._page(student, lesson.name), page.encode())

    def add_absent(self, book: Book, graded: Collection[tuple[str, str]]) -> None:
        """Add those on a class sheet who handed in nothing, and marks that have lost their notebook."""
        lessons, handed_in = self.course.lessons, set(self._rows)
        for row in stranded_rows(book, lessons, graded):
            self._rows.setdefault((row.student, row.lesson), row)
        for name, roster in self.course.rosters.items():
            self.tallies.setdefault(name, Tally(lessons[name]))
            for student in roster.students:
                self._rows.setdefault((student, name), missing_row(student, lessons[name], []))
        for row in self._rows.values():
            row.name = row.name or str(self.course.listed_name(row.student))
        for page in self.folder.glob("feedback/*/*.html"):
            if page.stem in lessons and (page.parent.name, page.stem) not in handed_in:
                page.unlink()  # its submission has turned out to be another's

    def write(self, remarks: list[str]) -> None:
        rows, tallies = self.rows, [self.tallies[it] for it in sorted(self.tallies, key=self._when_handed_in)]
        write_atomically(self.folder / "grades.csv", as_csv(rows))
        self.copies = [copy for it in tallies for copy in find_copies(it.lesson, self.works[it.lesson.name])]
        write_atomically(self.folder / "similar.csv", similar_csv(self.copies))
        page = report_page(rows, tallies, self.tasks(), remarks, comparisons(self.copies))
        write_atomically(self.folder / "report.html", page.encode())

    def summary(self) -> list[str]:
        rows = self.rows
        counts = Counter(row.status for row in rows)
        held = [f"Held back: {row.who}, {row.lesson}: {'; '.join(row.doubts)}" for row in rows if row.doubts]
        return [
            f"{counts['graded']} graded ({self.fresh} in this run), "
            f"{counts['unreadable']} unreadable, {counts['missing']} missing.",
            *(f"Unreadable: {row.who}, {row.note}" for row in rows if row.status == "unreadable"),
            *(f"Missing: {row.who}, {row.note}" for row in rows if row.status == "missing" and row.notes),
            *held[:MAX_LISTED],
        ]

    def tasks(self) -> list[str]:
        """What is left for the instructor to do."""
        rows, tasks = [row for row in self._rows.values() if row.lesson in self.course.lessons], []
        if waiting := sum(not row.is_marked for row in rows):
            tasks.append(
                f"{waiting} with an answer to mark: use `kernelcourse marking` or Formgrader, "
                "then grade again."
            )
        if held := sum(bool(row.doubts) for row in rows):
            tasks.append(
                f"{held} held back from the class sheet. Look at each, and give its score in "
                "Formgrader. To let a total stand as it is, grade again with `--accept STUDENT`."
            )
        if alike := len(students_in(self.copies)):
            tasks.append(f"{alike} with work that may be copied: see the report. No mark has been changed.")
        for lesson, label in self.group_files.items():
            if any(row.status == "missing" for row in rows if row.lesson == lesson):
                tasks.append(
                    f"If {label} is a group, give --groups: its other members are missing from {lesson}."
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

    def _when_handed_in(self, lesson: str) -> tuple[str, str]:
        """The day of the lesson's middle hand-in, by which lessons are put in order."""
        attempts = [attempt for attempt in self.course.store.attempts if attempt.lesson == lesson]
        return median_low([(it.origin.time or it.date)[:10] for it in attempts] or ["9999"]), lesson

    def _page(self, student: str, lesson: str) -> Path:
        return self.folder / "feedback" / student / f"{lesson}.html"
