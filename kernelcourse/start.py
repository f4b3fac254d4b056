"""Give a student their own copies of the lessons, and open JupyterLab on them."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from kernelcourse.lessons import NOTEBOOKS, PACKAGE, data_files, lesson_folders

START_PAGE = "start-here.ipynb"
PAGES = (START_PAGE, "reference.ipynb")


def copy_lessons(target: Path, pages: Sequence[str] | None = None) -> list[Path]:
    """Copy each notebook and data file that `target` lacks, or only these pages. No file is ever replaced."""
    files = [NOTEBOOKS / page for page in pages or PAGES]
    for folder in [] if pages else lesson_folders():
        files += [folder / f"{folder.name}.ipynb", *data_files(folder)]
    copies = {file: copy for file in files if not (copy := target / file.relative_to(NOTEBOOKS)).exists()}
    for file, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return list(copies.values())


def open_lab(folder: Path, options: list[str]) -> None:
    """Run JupyterLab, with the settings in lab/ for this launch alone: they hide the instructors' panels."""
    paths = [str(PACKAGE / "lab"), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    os.chdir(folder)
    from jupyterlab.labapp import main

    sys.exit(main([f"--LabApp.default_url=/lab/tree/{START_PAGE}", *options]))
