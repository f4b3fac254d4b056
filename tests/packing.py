"""An instructor's clone in the middle of a term, to show that nothing private gets packed."""

import re
import shutil
import subprocess
import sys

from tests.course import ROOT

PRIVATE = re.compile(
    rb"for the instructor alone|### BEGIN SOLUTION\\n|=== BEGIN MARK SCHEME|= Declaration\(|@right\("
    rb"|Neither helps"  # the start of lesson 1's model answer
)
PRIVATE_FILES = """
.git/HEAD .grading/seed gradebook.db deadlines.toml grades/grades.csv
submitted/a/01-least-squares/01-least-squares.ipynb autograded/a/01-least-squares/01-least-squares.ipynb
feedback/a/01-least-squares/01-least-squares.html work/01-least-squares/01-least-squares.ipynb
notebooks/Untitled.ipynb notebooks/.ipynb_checkpoints/start-here-checkpoint.ipynb
notebooks/01-least-squares/.ipynb_checkpoints/01-least-squares-checkpoint.ipynb
kernelcourse/.ipynb_checkpoints/start-checkpoint.py kernelcourse/datasets/Untitled.ipynb
solutions/01-least-squares/exercises.py~ solutions/01-least-squares/solution.pdf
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


def unpacked_wheel(project, target):
    """Build the project's wheel, and lay it out as pip would."""
    subprocess.run([sys.executable, "-m", "hatchling", "build", "--target=wheel"], cwd=project, check=True)
    (wheel,) = project.glob("dist/*.whl")
    shutil.unpack_archive(wheel, target, "zip")
    return target


def installed_handout(handout, target):
    shutil.unpack_archive(handout, handout.with_suffix(""))
    return unpacked_wheel(handout.with_suffix("") / "kernelcourse", target)
