"""An instructor's clone in the middle of a term, to show that nothing private gets packed."""

import re
import shutil

from tests.course import ROOT

PRIVATE = re.compile(rb"for the instructor alone|### BEGIN SOLUTION\\n|=== BEGIN MARK SCHEME")
PRIVATE_FILES = """
.git/HEAD .grading/seed gradebook.db deadlines.toml tests/answers/lesson01.py grades/grades.csv
submitted/a/01-least-squares/01-least-squares.ipynb autograded/a/01-least-squares/01-least-squares.ipynb
feedback/a/01-least-squares/01-least-squares.html work/01-least-squares/01-least-squares.ipynb
notebooks/Untitled.ipynb notebooks/.ipynb_checkpoints/start-here-checkpoint.ipynb
notebooks/01-least-squares/.ipynb_checkpoints/01-least-squares-checkpoint.ipynb
kernelcourse/.ipynb_checkpoints/start-checkpoint.py kernelcourse/datasets/Untitled.ipynb
"""


def clone(folder):
    """The course as it stands, committed or not."""
    for name in ("kernelcourse", "kernelgrade", "notebooks", "solutions"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("LICENSE", "README.md", "pyproject.toml", "hatch_build.py", "nbgrader_config.py"):
        shutil.copy(ROOT / name, folder)
    return folder


def used_clone(folder):
    clone(folder)
    for name in PRIVATE_FILES.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("for the instructor alone")
    return folder
