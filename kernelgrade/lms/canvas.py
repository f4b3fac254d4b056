"""Canvas names a file NAME[_LATE]_USER_ATTACHMENT_FILE, and heads a column "Lesson 1 (4567)".

NAME is a student's or a group's. Under anonymous grading there is none, and USER is like anon_aB3xZ.
A link or a text entry has link.html or text.html in place of ATTACHMENT_FILE.
"""

import re
from pathlib import Path

from kernelgrade.lms.origin import Hints, Origin
from kernelgrade.lms.roster import Roster
from kernelgrade.lms.sheet import Sheet
from kernelgrade.lms.table import Table

ANONYMOUS = "anon_"
PATH = re.compile(
    r"^(?P<folder>[^/]+/)??(?P<file>(?:(?P<label>(?!LATE_anon_)[^/]+?)_)??(?P<late>LATE_|late_)?"
    rf"(?P<student>(?(label)\d+|{ANONYMOUS}[A-Za-z0-9]{{5}}))_"
    r"(?:(?P<number>\d{1,18})_[^/]+|(?P<entry>link|text)\.html))((?<=\.zip)/.*)?$"
)


def origins(paths: list[str], hints: Hints) -> dict[str, Origin]:
    """Nothing, unless the files lie in one folder that is no student's: any name may have this form."""
    matches = {path: match for path in paths if (match := PATH.search(path))}
    folders = {(match["folder"] or "").rstrip("/") for match in matches.values()}
    if len(folders) > 1 or any(folder in hints.listed or folder in hints.students for folder in folders):
        return {}
    return {
        path: Origin(
            match["student"],
            number=int(match["number"] or 0),
            is_late=bool(match["late"]),
            label=match["label"] or "",
        )
        for path, match in matches.items()
    }


def entry_problem(path: str) -> str:
    """Why the file cannot be graded, if Canvas made it from a link or a text entry."""
    match = PATH.search(path)
    if not (match and match["entry"]):
        return ""
    return f"it is {'a link' if match['entry'] == 'link' else 'a text entry'}, and no file was handed in"


def feedback_path(path: str, origin: Origin, lesson: str) -> str | None:
    """The name for "Re-Upload Submissions". Canvas shows the feedback under that of the student's file."""
    match = PATH.search(path)
    return match["file"] if match and origin.number else None


def read_groups(path: Path) -> Roster:
    """The students and their groups, from the CSV that Canvas exports for a group set."""
    table = Table(path, ["canvas_user_id"])
    user, group = table.columns("canvas_user_id", "group_name")
    teams = {table.id_at(row, user): table.cell(row, group) for row in table.body if table.cell(row, user)}
    return Roster(sorted(teams), teams={student: team for student, team in teams.items() if team})


class CanvasSheet(Sheet):
    SUFFIX = re.compile(r"\(\d+\)$")
