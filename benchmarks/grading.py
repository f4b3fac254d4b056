"""Grade a class on each lesson with `kernelcourse grade` and with stock nbgrader, and see how cost grows.

python -m benchmarks.grading [LESSON ...] [--size 60] [--sample 8] [--seed 0] [--growth 100 1000]
"""

import argparse
import random
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from benchmarks.timing import Row, table
from kernelcourse.exercises.stopping import TooSlow, time_limit
from tests.course import LESSONS, answer_cells, define, read, verdict
from tests.exercises.test_mutants import mutants
from tests.grading import term

SKIPPED, SLIPPED = 0.1, 0.25
"""The chance that an exercise is not tried, and that one which is tried has a slip."""
DESIGN = "def splice_kernel():\n    return {}, {}"
WEAKER_DESIGNS = [
    "sum(kc.Spectrum(1).compose(window(p, p + 1)) for p in range(60))",
    "kc.Spectrum(3).compose(window(0, 30)) + kc.Spectrum(3).compose(window(30, 60))",
    "sum(kc.Spectrum(2).compose(window(p, p + 2)) for p in range(20, 40))",
]


@cache
def slips(lesson, name):
    """The master's solution broken in one place at a time, where that does not make it endless."""
    if name == "splice_kernel":
        return [DESIGN.format(kernel, lam) for kernel in WEAKER_DESIGNS for lam in (0.01, 0.3)]
    found = []
    for _, source in mutants(answer_cells(read("solutions", lesson))[name].source):
        with suppress(TooSlow), time_limit(1):
            if "Too slow" not in verdict(name, define(lesson, name, source)).evidence:
                found.append(source)
    return found


def submission(lesson, number, seed):
    """A model-written notebook in which no answer has the text of another's. Most answers are right."""
    rng = random.Random(f"{lesson} {number} {seed}")
    tried = [name for name in answer_cells(read("solutions", lesson)) if rng.random() > SKIPPED]
    notebook = term.solved(lesson, only=tried)
    for name in tried:
        cell = answer_cells(notebook)[name]
        if rng.random() < SLIPPED and slips(lesson, name):
            cell.source = rng.choice(slips(lesson, name))
        cell.source += f"  # version {number}"
    written = next(cell for cell in notebook.cells if cell.source == "YOUR ANSWER HERE")
    written.source = f"With $\\lambda = 10^{{-{number}}}$, $f(x) = w^\\top x$ is still a line."
    return notebook


def course_of(lesson, size, folder, seed, is_zipped=False):
    course = term.new_course(Path(tempfile.mkdtemp(dir=folder)), LESSONS)
    notebooks = {str(i): submission(lesson, i, seed) for i in range(size)}
    if is_zipped:
        term.zipped(course / "download.zip", {f"s_{i}_9{i}_a.ipynb": it for i, it in notebooks.items()})
    else:
        term.submit(course, notebooks, lesson)
    return course


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def stock_seconds(course, lesson, sample):
    """Stock nbgrader's time for each submission, with feedback, less the time that it takes to start."""
    term.run_stock(course, "generate_assignment", lesson)
    grading = seconds(term.run_stock, course, "autograde", lesson, "--Execute.timeout=600")
    feedback = seconds(term.run_stock, course, "generate_feedback", lesson)
    starting = seconds(term.run_stock, course, "autograde", lesson)  # it finds nothing left to do
    return (grading + feedback - 2 * starting) / sample


def against_stock(lesson, options, folder):
    """Our time is that of the whole command, from a course that has graded nothing."""
    stock = course_of(lesson, options.sample, folder, options.seed)
    ours = course_of(lesson, options.size, folder, options.seed, is_zipped=True)
    peer = stock_seconds(stock, lesson, options.sample)
    each = seconds(term.run, ours, *term.GRADE, "download.zip") / options.size
    assert term.auto_scores(stock).items() <= term.auto_scores(ours).items(), "the marks differ from stock's"
    yield Row("kernelcourse grade", lesson, "stock nbgrader", each, peer, 25)
    if lesson == term.LESSON:
        plugged = course_of(lesson, options.size, folder, options.seed)
        commands = [(*term.NBGRADER, command, lesson) for command in ("autograde", "generate_feedback")]
        each = sum(seconds(term.run, plugged, *command) for command in commands) / options.size
        yield Row("nbgrader's commands, with our settings", lesson, "stock nbgrader", each, peer, 2)


def cost(size, folder, seed):
    """Seconds per submission, and the peak of the resident bytes of all its processes together."""
    course = course_of(term.LESSON, size, folder, seed, is_zipped=True)
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([*term.GRADE, "download.zip"], cwd=course, **quiet)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        time.sleep(0.1)
    each = (time.perf_counter() - start) / size
    assert [row["status"] for row in term.rows(course).values()] == ["graded"] * size
    return each, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=int, help="numbers; default: all")
    parser.add_argument("--size", type=int, default=60, help="of the class")
    parser.add_argument("--sample", type=int, default=8, help="how many of the class stock nbgrader grades")
    parser.add_argument("--seed", type=int, default=0, help="of the submissions")
    parser.add_argument(
        "--growth", type=int, nargs="*", default=[100, 1000], help="sizes for time and memory"
    )
    options = parser.parse_args()
    lessons = [LESSONS[number - 1] for number in options.lessons] or LESSONS
    with tempfile.TemporaryDirectory() as folder:
        table(row for lesson in lessons for row in against_stock(lesson, options, folder))
        print("\n| submissions, with feedback | each (ms) | peak memory (MB) |\n|--:|--:|--:|")
        for size in options.growth:
            each, peak = cost(size, folder, options.seed)
            print(f"| {size:,} | {1e3 * each:.0f} | {peak / 1e6:.0f} |", flush=True)


if __name__ == "__main__":
    main()
