"""The zip that an instructor posts: the package and the chosen lessons, ready for pip."""

from collections.abc import Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from kernelgrade.masters import masters
from kernelgrade.release import student_version

# Only what is named here goes in, so nothing else that lies in the clone can leak.
FILES = (
    "LICENSE",
    "pyproject.toml",
    "hatch_build.py",
    "notebooks/start-here.ipynb",
    "notebooks/reference.ipynb",
    "kernelcourse/*.py",
    "kernelcourse/[a-z]*/*.py",
    "kernelcourse/datasets/*.csv",
    "kernelcourse/datasets/SOURCES.md",
    "kernelcourse/datasets/words.LICENSE",
    "kernelcourse/lab/[a-z]*/*.json",
)
README = """# Kernel methods

You need Python 3.11 or later. On Linux and macOS, in this folder:

    python3 -m venv .venv
    .venv/bin/pip install .
    .venv/bin/kernelcourse start

On Windows, write `py` for `python3` and `.venv\\Scripts\\` for `.venv/bin/`.

The last command needs no network. It opens JupyterLab on your own copies of the lessons, in `work`.
Run it again to go on: it never replaces a file. Hand in the lesson's .ipynb file.

To add the lessons of a later handout, stay in this folder, run `.venv/bin/pip install PATH/TO/THAT.zip`,
and start again.
"""


def write_handout(course: Path, lessons: Sequence[str], out: Path) -> list[str]:
    """Return the lessons' names. They are made afresh from the masters, whatever notebooks/ holds."""
    if out.suffix != ".zip":
        raise ValueError(f"--out must end in .zip, but is {out}")
    chosen = masters(course, lessons)
    texts = {f"notebooks/{master.stem}/{master.name}": student_version(master) for master in chosen}
    if missing := [pattern for pattern in FILES if not any(course.glob(pattern))]:
        raise ValueError(f"{course} has no {missing[0]}. Run this in a whole clone of the course.")
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for path in sorted(path for pattern in FILES for path in course.glob(pattern)):
            archive.write(path, "kernelcourse" / path.relative_to(course))
        for name, text in (texts | {"README.md": README}).items():
            archive.writestr(f"kernelcourse/{name}", text)
    return [master.stem for master in chosen]
