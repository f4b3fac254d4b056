"""The term at a glance: each student's total in each lesson, and who has stopped handing in."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import takewhile

from kernelgrade.lms.roster import words
from kernelgrade.reports.rows import Row

STOPPED = 2
"""A student has stopped if they have handed in nothing for this many lessons, up to the latest."""


@dataclass(frozen=True)
class Progress:
    who: str
    rows: list[Row | None]
    """One for each lesson."""
    missed: int
    """How many lessons in a row they have missed, up to the latest."""

    @property
    def has_stopped(self) -> bool:
        return self.missed >= STOPPED


def glance(rows: list[Row], lessons: list[str]) -> list[Progress]:
    """A line for each student. `lessons` are in the order in which they were handed in."""
    people = _by_person(rows)
    # Under anonymous grading, a lesson's ids and names are its own. Nobody can be said to have missed it.
    linked = {lesson for own in people if len(own) > 1 for lesson in own}
    linked &= {row.lesson for row in rows if row.status != "missing"}
    lines = []
    for own in people:
        absent = (it not in own or own[it].status == "missing" for it in reversed(lessons) if it in linked)
        missed = sum(takewhile(bool, absent)) if linked & own.keys() else 0
        latest = next(own[it] for it in reversed(lessons) if it in own)
        lines.append(Progress(latest.who, [own.get(lesson) for lesson in lessons], missed))
    return sorted(lines, key=lambda line: line.who.casefold())


def _by_person(rows: list[Row]) -> list[dict[str, Row]]:
    """Each person's rows, by lesson. Moodle's ids differ between lessons, so a unique name joins them."""
    counts = Counter((row.lesson, words(row.name)) for row in rows)
    shared = {name for (_, name), count in counts.items() if count > 1}
    names = {
        row.student: words(row.name) for row in rows if words(row.name) and words(row.name) not in shared
    }
    people: dict[object, dict[str, Row]] = defaultdict(dict)
    for row in rows:
        person = names.get(row.student, row.student)
        people[row.student if row.lesson in people.get(person, {}) else person][row.lesson] = row
    return list(people.values())
