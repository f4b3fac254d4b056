"""The record of every attempt, in .grading/attempts.json, and the copies of their files beside it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kernelgrade.intake.attempt import Attempt, Kind
from kernelgrade.intake.examining import Examined
from kernelgrade.lms.origin import Origin
from kernelgrade.storage import Json, read_json, write_atomically, write_json


class AttemptStore:
    def __init__(self, state_folder: Path) -> None:
        self.path, self.copies = state_folder / "attempts.json", state_folder / "attempts"
        stored = read_json(self.path)
        self.attempts = [_attempt_from(raw) for raw in stored.get("attempts", [])]
        self.stated_lessons: dict[str, str] = stored.get("stated_lessons", {})
        """The lesson of each download for which the instructor gave one."""
        self.shown: dict[str, dict[str, str]] = stored.get("shown", {})
        """What each STUDENT/LESSON in submitted/ held when the grader last left it."""

    def keep(self, files: Iterable[Examined]) -> None:
        """Copy the files. No copy is named as the student named it, so none can land elsewhere."""
        for examined in files:
            if examined.copy and not (self.copies / examined.copy).exists():
                write_atomically(self.copies / examined.copy, examined.file.read())

    def save(self) -> None:
        attempts = [vars(attempt) | {"origin": vars(attempt.origin)} for attempt in self.attempts]
        write_json(
            self.path, {"attempts": attempts, "stated_lessons": self.stated_lessons, "shown": self.shown}
        )


def _attempt_from(raw: Json) -> Attempt:
    return replace(Attempt(**raw), origin=Origin(**raw["origin"]), kind=Kind(raw["kind"]))
