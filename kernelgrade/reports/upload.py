"""Fill totals into the class sheet, without replacing a score that somebody else put there."""

from dataclasses import dataclass, field
from pathlib import Path

from kernelgrade.lms.sheet import Sheet
from kernelgrade.lms.table import NUMBER, as_number
from kernelgrade.reports.rows import Row
from kernelgrade.storage import read_json, write_atomically, write_json

EXCUSED = ("ex", "n/a", "exempt", "excused")
NO_SCORE = ("", "-", "--", "needs grading", "needs marking", "in progress")


@dataclass
class History:
    """The column that a lesson's totals went into, and each total that was ever written for each student."""

    column: str = ""
    totals: dict[str, list[float]] = field(default_factory=dict)


class Upload:
    def __init__(
        self, sheet: Sheet, lessons: list[str], title: str | None, existing: str | None, state_folder: Path
    ) -> None:
        """Settle each lesson's column. `title` is the part of a header that the instructor gave.

        `existing` is "keep" or "replace", for scores that are not ours. Without it, they are an error.
        """
        self.existing = existing
        self.sheet, self.table, self.path = sheet, sheet.table, state_folder / "uploads.json"
        self.histories = {lesson: History(**raw) for lesson, raw in read_json(self.path).items()}
        if len(lessons) != 1 and (title or sheet.is_for_one_assignment):
            raise ValueError(f"which lesson is {self.table.name} for? Give --lesson.")
        self.columns: dict[str, int] = {}
        for lesson in lessons:
            found = [sheet.column_named(title)] if title else self._candidates(lesson, len(lessons) == 1)
            if len(found) == 1:
                self.columns[lesson] = found[0]
                self._refuse_another_lessons(lesson, found[0])
                sheet.maximum(found[0])  # so that an unclear one stops the run before it starts
            elif found or len(lessons) == 1:
                raise sheet.ambiguity(
                    lesson if len(lessons) == 1 else f"{lesson} (also give --lesson)", found
                )
        if not self.columns:
            raise sheet.ambiguity("which lesson (also give --lesson)", [])

    def write(self, target: Path, rows: list[Row], is_provisional: bool) -> list[str]:
        """Write the filled sheet, and return what to tell the instructor."""
        said = []
        for lesson in self.columns:
            graded = {row.student: row for row in rows if row.lesson == lesson and row.marks}
            said += self._fill(lesson, graded, is_provisional)
        write_json(self.path, {lesson: vars(history) for lesson, history in self.histories.items()})
        write_atomically(target, bytes(self.table))
        return said

    def _refuse_another_lessons(self, lesson: str, column: int) -> None:
        title = self.table.header[column]
        others = [
            other for other, history in self.histories.items() if history.column == title and other != lesson
        ]
        if (
            others
            and not (self.existing or self.sheet.is_for_one_assignment)
            and title != self._used_for(lesson)
        ):
            raise ValueError(
                f"{title!r} is the column of {others[0]}, and this is {lesson}. Give --column, or export the "
                "sheet again. To use that column all the same, give --existing replace."
            )

    def _used_for(self, lesson: str) -> str:
        return self.histories.get(lesson, History()).column

    def _candidates(self, lesson: str, is_alone: bool) -> list[int]:
        used = self._used_for(lesson)
        if used and self.table.header.count(used) == 1:
            return [self.table.header.index(used)]
        return self.sheet.candidates(lesson, is_alone)

    def _fill(self, lesson: str, graded: dict[str, Row], is_provisional: bool) -> list[str]:
        column, students = self.columns[lesson], self.sheet.students
        title, maximum = self.table.header[column], self.sheet.maximum(column)
        if title != self._used_for(lesson):
            self.histories[lesson] = History(title)
        written = self.histories[lesson].totals
        listed = {i: graded[student] for i, student in students.items() if student in graded}
        cells = {i: self.table.cell(i, column) for i in listed}
        ready = {i: row for i, row in listed.items() if not row.doubts and (is_provisional or row.is_marked)}
        totals = {i: _scaled(row, maximum) for i, row in ready.items() if cells[i].lower() not in EXCUSED}

        foreign = [i for i in totals if _is_foreign(cells[i], [totals[i], *written.get(students[i], [])])]
        if foreign and not self.existing:
            raise self._refusal(column, foreign)
        for i in foreign if self.existing == "keep" else []:
            del totals[i]
        self.table.put_numbers(column, totals)
        for i, total in totals.items():
            written[students[i]] = sorted({total, *written.get(students[i], [])})

        scale = f", out of {maximum:g}," if maximum else ""
        said = [f"Filled in {title!r}{scale} for {len(totals)} of {len(students)} students."]
        said += _not_settled(list(listed.values()), is_provisional)
        if stale := ", ".join(students[i] for i in listed if i not in ready and NUMBER.fullmatch(cells[i])):
            said.append(f"  These keep the score that the sheet had, which may be out of date: {stale}.")
        if foreign:
            fate = "kept" if self.existing == "keep" else "replaced"
            said.append(f"  {len(foreign)} had other scores, which were {fate}.")
        return said + [f"  {it} is not on the sheet." for it in sorted(graded.keys() - students.values())]

    def _refusal(self, column: int, rows: list[int]) -> ValueError:
        examples = ", ".join(f"{self.sheet.students[i]} has {self.table.cell(i, column)}" for i in rows[:3])
        return ValueError(
            f"the sheet was not filled: {self.table.header[column]!r} holds scores that this command did not "
            f"write ({examples}{', …' * (len(rows) > 3)}). If it is the wrong column, give --column. "
            "Otherwise give --existing keep, or --existing replace."
        )


def _not_settled(rows: list[Row], is_provisional: bool) -> list[str]:
    """What to say of the totals that are held back, or that have an answer still to mark."""
    said = []
    if held := sum(bool(row.doubts) for row in rows):
        said.append(f"  {held} held back until you have looked.")
    unmarked = sum(not (row.is_marked or row.doubts) for row in rows)
    if unmarked and is_provisional:
        said.append(f"  {unmarked} provisional, with unmarked answers as 0.")
    elif unmarked:
        said.append(f"  {unmarked} left empty: a total is filled in only once its written answer is marked.")
        said.append("  To fill them in now, with unmarked answers as 0, add --provisional.")
    return said


def _scaled(row: Row, maximum: float | None) -> float:
    assert row.marks
    points = row.auto_max + row.manual_max
    return round(row.marks.total * (maximum or points) / (points or 1), 2)


def _is_foreign(cell: str, ours: list[float]) -> bool:
    if NUMBER.fullmatch(cell):
        return all(abs(as_number(cell) - total) > 0.006 for total in ours)
    return cell.lower() not in NO_SCORE
