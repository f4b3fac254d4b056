"""Canvas names a file NAME[_LATE]_USER_ATTACHMENT_FILE, and heads a column "Lesson 1 (4567)"."""

import re

from kernelgrade.lms.origin import Hints, Origin
from kernelgrade.lms.sheet import Sheet

PATH = re.compile(
    r"^(?P<folder>[^/]+/)??[^/]+?(?P<late>_LATE|_late)?_(?P<student>\d+)_(?P<number>\d{1,18})_[^/]+(\.zip/.*)?$"
)


def origins(paths: list[str], hints: Hints) -> dict[str, Origin]:
    """Nothing, unless the files lie in one folder that is no student's: any name may have this form."""
    matches = {path: match for path in paths if (match := PATH.search(path))}
    folders = {(match["folder"] or "").rstrip("/") for match in matches.values()}
    if len(folders) > 1 or any(folder in hints.listed or folder in hints.students for folder in folders):
        return {}
    return {
        path: Origin(match["student"], number=int(match["number"]), is_late=bool(match["late"]))
        for path, match in matches.items()
    }


class CanvasSheet(Sheet):
    SUFFIX = re.compile(r"\(\d+\)$")
