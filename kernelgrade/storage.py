"""Write files so that a run which is killed leaves none half written, and name contents by their digest."""

import json
from pathlib import Path
from typing import Any

from kernelcourse.lessons import write_atomically as write_atomically
from kernelcourse.study.cells import digest as digest

Json = dict[str, Any]
FORMAT = 2
"""The version of everything that is stored: .grading/, the gradebook's added table, and notebooks."""


def write_json(path: Path, content: Json) -> None:
    write_atomically(path, json.dumps(content).encode())


def read_json(path: Path) -> Json:
    """The file's content, or nothing if there is no such file."""
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). Restore it from your archive.") from None


def writable(text: str) -> str:
    """Replace any half of a surrogate pair. JSON can hold one, and no file can."""
    return text.encode(errors="replace").decode()
