"""What the file names and class sheets of each learning management system mean.

Each system's module has `origins`, which reads the paths of a download, and a subclass of `Sheet`.
If the system takes feedback in bulk, `feedback_path` names a file for that.
"""

from collections.abc import Collection

from kernelgrade.lms import blackboard, brightspace, canvas, moodle, plain
from kernelgrade.lms.origin import Hints, Origin
from kernelgrade.lms.sheet import Sheet
from kernelgrade.lms.table import Table

SYSTEMS = (moodle, blackboard, brightspace, canvas)
SHEETS = (
    brightspace.BrightspaceSheet,
    canvas.CanvasSheet,
    blackboard.BlackboardSheet,
    plain.PlainSheet,
    moodle.MoodleSheet,
)
ANONYMOUS = (
    "The download is anonymous. Grade and mark it without --gradebook. "
    "Once Canvas shows the names, download it again: the marks move to them."
)


def origins(paths: list[str], hints: Hints) -> dict[str, Origin]:
    """What each path says of its file, where it says whose the file is. A download has one form."""
    _refuse_several_downloads(paths)
    notebooks = [path for path in paths if path.lower().endswith(".ipynb")] or paths
    for system in SYSTEMS:
        fits = 2 * sum(bool(system.PATH.search(path)) for path in notebooks) > len(notebooks)
        if fits and (found := system.origins(paths, hints)):
            return found
    return plain.origins(paths, hints)


def feedback_path(path: str, origin: Origin, lesson: str) -> str | None:
    """The path under which the system that sent this file takes feedback on it, if it takes any."""
    paths = (system.feedback_path(path, origin, lesson) for system in (moodle, brightspace, canvas))
    return next(filter(None, paths), None)


def read_sheet(table: Table, handed_in: Collection[Origin], earlier: Collection[Origin] = ()) -> Sheet:
    """The table as a class sheet, read by the column of ids that accounts for most of those who handed in."""
    readings = [
        kind(table, column, handed_in, earlier) for kind in SHEETS for column in kind.id_columns(table)
    ]
    if not readings:
        raise table.lacks_students()
    best = max(readings, key=lambda sheet: sheet.matches)
    if not best.matches:
        examples = ", ".join(sorted({origin.student for origin in handed_in})[:3])
        advice = ANONYMOUS if examples.startswith(canvas.ANONYMOUS) else best.ADVICE
        raise ValueError(f"{table.name} has none of the submissions' ids: {examples}… {advice}".strip())
    best.validate()
    return best


def _refuse_several_downloads(paths: list[str]) -> None:
    """In a folder of downloads, each would pass for one student's own zip."""
    students: dict[str, set[str]] = {}
    for path in paths:
        top, _, inner = path.partition("/")
        is_foreign_zip = top.lower().endswith(".zip") and not _student_in(top)
        if is_foreign_zip and inner.endswith(".ipynb") and (student := _student_in(inner)):
            students.setdefault(top, set()).add(student)
    if len(students) > 1 and len(students[top := max(students, key=lambda it: len(students[it]))]) > 1:
        raise ValueError(f"{top} is a whole download, and not the only one. Grade one zip at a time.")


def _student_in(path: str) -> str | None:
    return next((match["student"] for system in SYSTEMS if (match := system.PATH.search(path))), None)
