"""Who takes a lesson, as its latest class sheet said, and so whose mark a submission is."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from kernelgrade.lms.origin import Origin, as_id


@dataclass
class Roster:
    students: list[str] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    teams: dict[str, str] = field(default_factory=dict)
    unsubmitted: dict[str, str] = field(default_factory=dict)
    """The status of each student whose work the system does not count as handed in."""
    times: dict[str, str] = field(default_factory=dict)
    """When each student last changed what they handed in, in ISO form."""

    def owner(self, origin: Origin) -> str:
        """Whose folder in submitted/ a file belongs in: a team's or a student's."""
        if origin.label:  # Canvas gives a group's file the id of one member
            team = self.teams.get(origin.student, "")
            is_teams = squashed(team) == squashed(origin.label) != ""
            return self._team_folders[words(team)] if is_teams else origin.student
        is_person = words(origin.name) == words(self.names.get(origin.student, ""))
        return origin.student if is_person else self._team_folders.get(words(origin.name), origin.student)

    def members(self, owner: str) -> list[str]:
        """The students who get the mark of this folder."""
        return self._members.get(owner, [owner])

    def time(self, owner: str) -> str:
        """When the sheet says that this student or team last handed in, if it does."""
        return max(self.times.get(student, "") for student in self.members(owner))

    @property
    def owners(self) -> set[str]:
        return {*self.students, *self._members}

    def doubts(self, origin: Origin) -> list[str]:
        """Reasons not to give this file's mark to its owner without a look."""
        owner = self.owner(origin)
        statuses = {
            self.unsubmitted[student] for student in self.members(owner) if student in self.unsubmitted
        }
        doubts = [f"the sheet says {status!r}" for status in sorted(statuses)]
        if origin.name and owner in self.names and not self.knows(origin):
            doubts.append(f"the file is from {origin.name}, but on the sheet {owner} is {self.names[owner]}")
        return doubts

    def knows(self, origin: Origin) -> bool:
        """Whether the file's id and name are those of one student here. Either name may be the fuller."""
        ours, theirs = words(self.names.get(origin.student, "")), words(origin.name)
        return bool(ours and theirs) and (ours <= theirs or theirs <= ours)

    def without(self, other: "Roster") -> "Roster":
        """The students who are not on the other roster."""
        kept = set(self.students) - set(other.students)
        tables = [self.names, self.teams, self.unsubmitted, self.times]
        return Roster(sorted(kept), *({s: text for s, text in it.items() if s in kept} for it in tables))

    def joined(self, newer: "Roster") -> "Roster":
        rest = self.without(newer)
        students = sorted(rest.students + newer.students)
        times = {student: max(time, self.times.get(student, "")) for student, time in newer.times.items()}
        return Roster(
            students,
            rest.names | newer.names,
            rest.teams | newer.teams,
            rest.unsubmitted | newer.unsubmitted,
            self.times | times,
        )

    @cached_property
    def _team_folders(self) -> dict[frozenset[str], str]:
        return {
            words(team): f"{as_id(team).lstrip('.')} (team)" for team in self.teams.values() if words(team)
        }

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        members: dict[str, list[str]] = {}
        for student, team in self.teams.items():
            if folder := self._team_folders.get(words(team)):
                members.setdefault(folder, []).append(student)
        return members


def words(name: str) -> frozenset[str]:
    """A name without its order, case, accents and punctuation, which a file's name may have lost."""
    return frozenset(_plain(name).split())


def squashed(name: str) -> str:
    """A name's letters and digits, in their order."""
    return "".join(_plain(name).split())


def _plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("_", " "))
    return re.sub(r"[^\w\s-]", "", letters).replace("-", " ")
