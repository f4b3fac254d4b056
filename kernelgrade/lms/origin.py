"""What a download says about one of its files."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import takewhile

NO_MARKUP = str.maketrans('<>"/', "‹›”∕")


@dataclass(frozen=True)
class Origin:
    student: str
    """The system's id. Formgrader writes it into its pages as it is, so it has been through `as_id`."""
    name: str = ""
    """The name of the person or team, from Moodle or Brightspace."""
    assignment: str = ""
    """The assignment's name from Blackboard, or its number from Brightspace."""
    lesson: str = ""
    """The lesson, where plain folders are named after one."""
    time: str = ""
    """When it was handed in, in ISO form. With no offset, it is in the course's time zone."""
    number: int = 0
    """A number that rises from one upload to the next, from Canvas."""
    is_late: bool = False
    label: str = ""
    """The name of the person or group as Canvas gives it: in lower case, with no spaces."""

    def at(self, utc: datetime | None) -> "Origin":
        """The same origin, with the time from one of nbgrader's stamps."""
        return replace(self, time=utc.replace(tzinfo=UTC).isoformat()) if utc else self


@dataclass(frozen=True)
class Hints:
    """What is known from elsewhere, for paths that can be read in several ways."""

    lessons: Collection[str] = ()
    listed: Collection[str] = ()
    """The ids on class sheets."""
    students: Collection[str] = ()
    """Those who have handed in before."""
    assignments: Collection[str] = ()


def as_id(text: str) -> str:
    return text.translate(NO_MARKUP)


def shared_start(lists: list[list[str]]) -> list[str]:
    """The items with which all of the lists begin."""
    return [items[0] for items in takewhile(lambda items: len(set(items)) == 1, zip(*lists, strict=False))]


def names_lesson(text: str, lesson: str) -> bool:
    """Whether the name of a file, assignment or column says "Lesson N", or the master's own name."""
    return bool(re.search(rf"(?<![^\W_]){lesson_pattern(lesson)}", spaced(text)))


def lesson_pattern(lesson: str) -> str:
    number = re.escape(lesson.partition("-")[0].lstrip("0"))
    return rf"({re.escape(spaced(lesson))}\b|lesson ?0*{number}\b(?![.,]\d))"


def spaced(text: str) -> str:
    return re.sub("[-_]", " ", text.lower())
