"""Brightspace names a folder "USER-ASSIGNMENT - NAME - TIME", and starts the ids on its sheet with #.

USER is a number of its own, which a sheet does not hold. So the sheet's rows are matched by name.
"""

import re
from collections import Counter
from functools import cached_property

from kernelgrade.lms.origin import Hints, Origin
from kernelgrade.lms.roster import words
from kernelgrade.lms.sheet import Sheet
from kernelgrade.lms.times import read_time

PATH = re.compile(
    r"(^|/)(?P<prefix>(?P<student>\d+)-(?P<assignment>\d+) - (?P<name>[^/]+?) - "
    r"(?P<time>[^/]*?\d{4},? [^/]+?)(/| - ))"
)


def origins(paths: list[str], hints: Hints) -> dict[str, Origin]:
    return {
        path: Origin(match["student"], match["name"], match["assignment"], time=read_time(match["time"]))
        for path in paths
        if (match := PATH.search(path))
    }


def feedback_path(path: str, origin: Origin, lesson: str) -> str | None:
    """Where feedback on this file belongs in a zip for "Add Feedback Files"."""
    match = PATH.search(path)
    return match and f"{match['prefix']}{lesson}-feedback.html"


class BrightspaceSheet(Sheet):
    SUFFIX = re.compile(r"Points Grade( *<[^>]*>)?$")
    ADVICE = "Export it with Last Name and First Name: Brightspace's downloads are matched by name."

    def student_at(self, row: int) -> str:
        """The id in the download, or the sheet's own for a student who has handed in nothing."""
        own = super().student_at(row)
        is_taken = own in self._names and (self.name_at(row) or not self._holds_user_numbers)
        return self._users.get(row) or (f"#{own}" if is_taken else own)

    def stated_maximum(self, column: int) -> str:
        return next(iter(re.findall(r"MaxPoints: *([\d.,]+)", self.table.header[column])), "")

    @cached_property
    def _holds_user_numbers(self) -> bool:
        """Whether the ids are the user numbers after all. One or two may be the same by chance."""
        ids = {self.table.id_at(row, self.id_column) for row in self.table.body}
        return ids >= {origin.student for origin in self.handed_in}

    @cached_property
    def _names(self) -> dict[str, frozenset[str]]:
        """The latest name of each user number."""
        return {it.student: words(it.name) for it in (*self.earlier, *self.handed_in) if it.name}

    @cached_property
    def _users(self) -> dict[int, str]:
        """The user number of each row, where one row fits one name in the downloads and no other does."""
        rows: dict[frozenset[str], list[int]] = {}
        for row in self.table.body:
            name, own_id = words(self.name_at(row)), words(self.table.id_at(row, self.id_column))
            for spelling in {name, name | own_id}:  # some servers put the username before the name
                rows.setdefault(spelling, []).append(row)
        rows.pop(frozenset(), None)
        pairs = {(row, user) for user, name in self._names.items() for row in rows.get(name, [])}
        by_row, by_user = Counter(row for row, _ in pairs), Counter(user for _, user in pairs)
        return {row: user for row, user in pairs if by_row[row] == by_user[user] == 1}
