"""`kernelcourse progress` against Run All with nbclient, on the same solved notebooks."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient

from benchmarks.timing import Row, race, table
from tests.course import LESSONS
from tests.grading.term import solved
from tests.versions import saved


def run_all(lessons: list[str]) -> None:
    for lesson in lessons:
        NotebookClient(solved(lesson)).execute()


def row(case: str, lessons: list[str]) -> Row:
    with TemporaryDirectory() as work:
        for lesson in lessons:
            saved(Path(work), solved(lesson), lesson)
        ours = partial(subprocess.check_output, [sys.executable, "-m", "kernelcourse", "progress", work])
        return Row("progress", case, "nbclient", *race(ours, partial(run_all, lessons), rounds=2), target=2)


if __name__ == "__main__":
    table(row(*case) for case in [("lesson 1", LESSONS[:1]), ("every lesson", LESSONS)])
