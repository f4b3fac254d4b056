"""Count the leads that wrong homework gets: python -m tests.answers.homework [FOLDER]

FOLDER holds NN.txt for lesson NN. Each answer starts with `### exercise`, and each faulty line ends in
`# SLIP: what is wrong`. The check sees the code without those comments.
"""

import linecache
import re
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path
from statistics import median
from time import perf_counter

import kernelcourse as kc
from tests.course import SOURCES, answer_cells, read

FOLDER = Path(__file__).parent / "blind"
_cells = count()


def run_cell(source, names):
    """Run code as Jupyter does, so that its text can be found afterwards."""
    file = f"<cell {next(_cells)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec"), names)
    return names


def typed(name, source):
    """The function that this cell defines, in a notebook whose earlier exercises are solved."""
    lesson = next(lesson for lesson, it in SOURCES.items() if name in it.points)
    setup = re.sub(r"(?m)^(%|from kernelcourse.widgets).*", "", SOURCES[lesson].cells[0].source)
    names = run_cell(setup, {"__name__": "notebook"})
    for _, cell in takewhile(lambda item: item[0] != name, answer_cells(read("solutions", lesson)).items()):
        run_cell(cell.source, names)
    return run_cell(source, names)[name]


@dataclass
class Homework:
    exercise: str
    text: str

    @property
    def slips(self):
        """The line of each slip."""
        return [i for i, line in enumerate(self.text.split("\n"), 1) for _ in range(line.count("SLIP"))]

    @property
    def function(self):
        return typed(self.exercise, re.sub(r" *# SLIP.*", "", self.text))


def homework(folder):
    for file in sorted(folder.glob("[0-9]*.txt")):
        _, *parts = re.split(r"(?m)^### (\w+).*\n", file.read_text("utf-8"))
        yield from map(Homework, parts[::2], parts[1::2])


def main(folder):
    counts, times = Counter(), []
    for answer in homework(folder):
        function, start = answer.function, perf_counter()
        result = kc.check(answer.exercise, function)
        times.append(perf_counter() - start)
        if result.status == "correct":
            print(f"accepted:\n{answer.text}")
            continue
        facts = {
            "wrong answers": True,
            "with a mistake named": result.mistake,
            "with a line": result.line,
            "with a line that is marked as a slip": result.line in answer.slips,
            "with a mistake or a line": result.mistake or result.line,
            "with a mistake, or a line that is marked as a slip": result.mistake
            or result.line in answer.slips,
        }
        counts.update((fact, len(answer.slips) == 1) for fact, holds in facts.items() if holds)
    print("| | one slip | more | all |\n|---|--:|--:|--:|")
    for fact in facts:
        one, more = counts[fact, True], counts[fact, False]
        print(f"| {fact} | {one} | {more} | {one + more} |")
    slow = ", ".join(f"{seconds:.1f}" for seconds in sorted(times) if seconds > 1)
    print(f"median {median(times):.3f} s; over 1 s: {slow or 'none'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else FOLDER)
