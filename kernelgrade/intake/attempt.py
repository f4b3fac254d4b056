"""One hand-in, and the rule for which of a student's hand-ins counts."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import IntEnum

from kernelgrade.lms.origin import Origin
from kernelgrade.storage import digest

ZONES = timedelta(hours=14)
"""How far the clock that dates a download's files may be from that of the sheet."""


class Kind(IntEnum):
    """What a file is to its lesson. One of a lower kind never displaces one of a higher."""

    OTHER_FILE = 0
    OTHER_LESSON = 1
    UNTOUCHED = 2
    SCRATCH = 3
    """A notebook that defines less than half of the lesson's functions, even as stubs."""
    WORK = 4
    """A notebook with an answer in it, or one too damaged to tell."""


@dataclass(frozen=True)
class Attempt:
    """What a student handed in at one time for one lesson, described by its best file."""

    lesson: str
    origin: Origin
    download: str
    """The digest of the download that it came in. Empty if it was found in submitted/."""
    date: str
    file: str
    """The file's path in the download."""
    copy: str
    """The name of our copy in .grading/attempts/. Empty if it could not be read."""
    kind: Kind
    version: str
    """The same for two notebooks in which the student has typed the same."""
    answered: int = 0
    problem: str = ""
    """Why it cannot be graded."""
    doubt: str = ""
    """Why another of its files may be the one that was meant."""
    others: dict[str, str] = field(default_factory=dict)
    """The path of each other file, and the name of our copy."""
    replaces: str = ""
    """The `identity` of the attempt in whose place the instructor saved this one."""

    @property
    def identity(self) -> str:
        return digest(f"{self.version} {self.origin.time} {self.origin.number}")


@dataclass(frozen=True)
class Choice:
    attempt: Attempt
    handed_in: Attempt
    """The same attempt, unless the instructor has put that one in its place."""
    time: datetime | None
    """When it was handed in, in UTC."""
    notes: list[str]
    doubts: list[str]
    other_files: dict[str, str]
    """The path of every other file in any of the attempts, and the name of our copy."""


def choose(attempts: list[Attempt], in_utc: Callable[[datetime], datetime], listed: str = "") -> Choice:
    """The latest attempt of the highest kind. The order in which downloads were graded plays no part.

    `listed` is the time of the student's last hand-in, if the class sheet gives it.
    """
    placed = {attempt.replaces: attempt for attempt in attempts if attempt.replaces}
    originals = [attempt for attempt in attempts if not attempt.replaces] or attempts
    timeline = Timeline(
        [_as_good_as(attempt, placed.get(attempt.identity, attempt)) for attempt in originals], in_utc
    )
    *rivals, best = sorted(timeline.attempts, key=timeline.rank)
    rivals = [rival for rival in rivals if rival.version != best.version]
    doubts = [best.doubt, *(_doubt(best, rival, timeline) for rival in rivals)]
    notes = ["Canvas marks it late"] * best.origin.is_late + [
        f"{rival.file} came later, and does not count: {rival.problem or 'it is untouched'}"
        for rival in rivals
        if rival.kind < Kind.SCRATCH and timeline.is_surely_later(rival, best)
    ]
    chain = [best, *(attempt for attempt in attempts if attempt.replaces == best.identity)]
    time = next(filter(None, map(timeline.time, reversed(chain))), None)
    if listed and not time and all(timeline.dates(best)[-1] >= rival.date for rival in rivals):
        time = in_utc(datetime.fromisoformat(listed))
        if (datetime.fromisoformat(listed) - ZONES).isoformat() > timeline.dates(best)[-1]:
            doubts.append(f"the sheet has a hand-in of {listed[:10]}, after this download. Download it again")
    files = {path: copy for it in attempts for path, copy in (it.others | {it.file: it.copy}).items()}
    del files[chain[-1].file]
    return Choice(chain[-1], best, time, _distinct(notes), _distinct(doubts), dict(sorted(files.items())))


def _as_good_as(attempt: Attempt, replacement: Attempt) -> Attempt:
    """The attempt, to be ranked as highly as what the instructor has put in its place."""
    return replace(attempt, kind=max(attempt.kind, replacement.kind), answered=replacement.answered)


def _doubt(best: Attempt, rival: Attempt, timeline: "Timeline") -> str:
    """Why a rival that was passed over may be the one that should count, if it may."""
    both = f"graded: {best.file}; kept: {rival.file}, as .grading/attempts/{rival.copy}"
    if rival.kind < Kind.SCRATCH:
        return ""
    if timeline.is_surely_later(best, rival):
        return (
            f"an earlier attempt answers more ({both})"
            if rival.answered > best.answered and not best.problem
            else ""
        )
    if rival.kind < best.kind:
        return f"a notebook with few of the exercises may be the later ({both})"
    return f"two versions were handed in, and nothing shows which is the later ({both})"


def _distinct(lines: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, lines)))


class Timeline:
    """Orders one student's attempts by the system's time, else by its number, else by the files' dates."""

    def __init__(self, attempts: list[Attempt], in_utc: Callable[[datetime], datetime]) -> None:
        downloaded = {attempt.version for attempt in attempts if attempt.download}
        # Of a version that a download holds too, a copy found in submitted/ can add only a time stamp.
        self.attempts = [a for a in attempts if a.download or a.origin.time or a.version not in downloaded]
        self.in_utc = in_utc

    def time(self, attempt: Attempt) -> datetime | None:
        return self.in_utc(datetime.fromisoformat(attempt.origin.time)) if attempt.origin.time else None

    def dates(self, attempt: Attempt) -> list[str]:
        """The dates of all copies of this version. Moodle dates a file anew in each download."""
        return sorted(other.date for other in self.attempts if other.version == attempt.version)

    def rank(self, attempt: Attempt) -> tuple:
        order = self.time(attempt) or datetime.min, attempt.origin.number, min(self.dates(attempt))
        return attempt.kind, *order, attempt.answered, attempt.version, attempt.date, attempt.download

    def is_surely_later(self, a: Attempt, b: Attempt) -> bool:
        if (time := self.time(a)) and (other_time := self.time(b)):
            return time > other_time
        if a.origin.number and b.origin.number:
            return a.origin.number > b.origin.number
        is_by_date = not (a.origin.time or b.origin.time or a.origin.number or b.origin.number)
        is_one_clock = bool(a.download) == bool(b.download)
        return is_by_date and is_one_clock and min(self.dates(a)) > max(self.dates(b))
