"""Blackboard names a file ASSIGNMENT_USER_attempt_TIME_FILE, and puts a column's maximum in its header."""

import re
from contextlib import suppress
from datetime import datetime

from kernelgrade.lms.origin import Hints, Origin, as_id, shared_start
from kernelgrade.lms.sheet import Sheet

PATH = re.compile(r"(^|/)(?P<student>[^_/]*_[^/]+?)_attempt_(?P<time>\d{4}(-\d\d){5})_")
"""Its `student` still has the assignment's name in front."""
RECEIPT = re.compile(r"_attempt_[\d-]{19}\.txt$")


def origins(paths: list[str], hints: Hints) -> dict[str, Origin]:
    matches = {path: match for path in paths if (match := PATH.search(path))}
    users = _usernames({match["student"] for match in matches.values()}, hints)
    found = {}
    for path, match in matches.items():
        with suppress(ValueError):  # there is no such date
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S")
            user = users[match["student"]]
            assignment = match["student"].removesuffix(f"_{user}")
            found[path] = Origin(as_id(user), assignment=assignment, time=time.isoformat())
    return found


def _usernames(stems: set[str], hints: Hints) -> dict[str, str]:
    """The USER of each ASSIGNMENT_USER. Either half may hold underscores, but all share the first."""
    shared = shared_start([stem.split("_")[:-1] for stem in stems])
    assignments = ["_".join(shared[: i + 1]) for i in range(len(shared))]
    return {stem: _username(stem, assignments, hints, is_alone=len(stems) == 1) for stem in stems}


def _username(stem: str, assignments: list[str], hints: Hints, is_alone: bool) -> str:
    """Choose among the ways to cut a stem, which come with the longest username first."""
    cuts = {name: stem.removeprefix(f"{name}_") for name in assignments or [stem.rpartition("_")[0]]}
    settled = [user for user in cuts.values() if user in hints.listed]
    settled += [user for name, user in cuts.items() if name in hints.assignments]
    likely = [user for user in cuts.values() if not re.match(r"\d+_", user)]
    if not settled and is_alone and len(likely) > 1:
        raise ValueError(
            f"is the username in {stem!r} {' or '.join(likely)}? Give --gradebook, to settle it."
        )
    return (settled or likely[::-1])[0]


class BlackboardSheet(Sheet):
    SUFFIX = re.compile(r"(\[[^\]]*\] *)?\|\d+$")

    def stated_maximum(self, column: int) -> str:
        return next(iter(re.findall(r"\[[^\]\d]*(\d[\d.,]*)[^\]]*\]", self.table.header[column])), "")
