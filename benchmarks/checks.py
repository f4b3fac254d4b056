"""How long a student waits for the package to load, and for each check."""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from time import perf_counter

from benchmarks.timing import Row, race, table
from kernelcourse.exercises.recording import read_recording
from tests.course import LESSONS, answers_of, define, exercises, recorded_verdict

LIMITS = {"svc_fit": 2000, "splice_kernel": 2000, "prove_svr_dual": 300}  # in ms; the rest get 100


def rows() -> Iterator[Row]:
    def python(code: str) -> None:
        subprocess.run([sys.executable, "-c", code], check=True)

    for code in ("import kernelcourse", "from kernelcourse import RBF"):
        times = race(partial(python, code), partial(python, "import numpy"), rounds=10)
        yield Row(f"`{code}`", "a new process", "`import numpy`", *times, 1 / 1.5)


def seconds(name: str, answer) -> float:
    """The better of two checks, neither of which finds its recording already read.

    The search for a faulty line is left out: `python -m tests.answers.homework` times that.
    """
    times = []
    for _ in range(2):
        read_recording.cache_clear()
        start = perf_counter()
        recorded_verdict(name, answer)
        times.append(perf_counter() - start)
    return min(times)


def main() -> None:
    table(rows())
    answers = defaultdict(list)
    for answer in answers_of(*LESSONS):
        answers[answer.exercise].append(answer.function)
    print("\n| `kc.check` | answers | the master's (ms) | median (ms) | slowest (ms) | limit (ms) | |")
    print("|---|--:|--:|--:|--:|--:|---|")
    times = {
        name: [seconds(name, f) for f in (define(lesson, name), *answers[name])]
        for lesson, name in exercises()
    }
    alone = [name for name in times if name in LIMITS or max(times[name]) > 0.1]
    groups = {name: [name] for name in alone}
    groups[f"the other {len(times) - len(alone)} exercises"] = [name for name in times if name not in alone]
    for label, names in groups.items():
        found = sorted(1e3 * t for name in names for t in times[name])
        master, limit = max(1e3 * times[name][0] for name in names), LIMITS.get(label, 100)
        print(
            f"| {label} | {len(found)} | {master:.0f} | {found[len(found) // 2]:.0f} | {found[-1]:.0f} "
            f"| {limit} | {'met' if found[-1] < limit else '**missed**'} |"
        )


if __name__ == "__main__":
    main()
