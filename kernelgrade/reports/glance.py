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
    unknown: set[str]
    """The lessons in which they cannot be told from a namesake."""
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
    unjoined = {
        (it, words(row.name)) for own in people if len(own) == 1 for it, row in own.items() if row.name
    }
    lines = []
    for own in people:
        latest = next(own[it] for it in reversed(lessons) if it in own)
        unknown = {it for it in lessons if it not in own and (it, words(latest.name)) in unjoined}
        known = [it for it in reversed(lessons) if it in linked]
        absent = (own[it].status == "missing" if it in own else it not in unknown for it in known)
        missed = sum(takewhile(bool, absent)) if linked & own.keys() else 0
        lines.append(Progress(latest.who, [own.get(lesson) for lesson in lessons], unknown, missed))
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
