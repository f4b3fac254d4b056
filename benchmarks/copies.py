"""Measure the search for copies: how many planted ones it finds, whom else it flags, and how long it takes.

python -m benchmarks.copies [FILE_OR_FOLDER ...] [--seed 0] [--show]

With no path it measures the held-out answers in benchmarks/answers/, the stored code, and the time.
A file has honest answers under `# QUESTION`, where that is a written answer's id in any master, and may have
reworded copies of them under `# copies of QUESTION`. A blank line ends an answer.
More copies are planted by program, one at a time. False flags are counted in the class with none.
"""

import argparse
import ast
import inspect
import random
import re
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from rapidfuzz import fuzz, process

from kernelgrade.copies.search import find_copies
from kernelgrade.copies.work import MASTER, Work, masters_work, questions
from kernelgrade.lesson import Lesson
from kernelgrade.reports.likenesses import students_in
from tests.course import SOURCES, answers_of

HELD_OUT = Path(__file__).parent / "answers/held-out.txt"
LESSONS = [Lesson(source.master) for source in SOURCES.values()]
CODE_HELD_OUT = LESSONS[6:13]
"""The search was tuned on the stored code of the lessons before these."""
LONG = 25
"""A copy is planted of an answer with at least this many words. The shorter are counted apart."""


class Score:
    def __init__(self, shows):
        self.shows, self.hits, self.totals = shows, Counter(), Counter()

    def honest(self, title, lesson, works):
        copies = find_copies(lesson, works)
        self._count(f"{title}: honest students flagged", len(students_in(copies)), len(works))
        for copy in copies if self.shows else []:
            texts = (work.answers[copy.question] for work in (copy.work, copy.other))
            print(f"FLAGGED {copy.question}, {copy.why}, {copy.other.student}:", *texts, sep="\n  > ")

    def planted(self, title, lesson, works, answers, original, mistakes=()):
        """A copy is found if it is listed with its original, in the class with this one copy added."""
        copies = find_copies(lesson, [*works, Work("copier", answers, dict(mistakes))])
        is_found = any({it.work.student, it.other.student} == {"copier", original} for it in copies)
        self._count(f"{title}: found", is_found, 1)
        if self.shows and not is_found:
            print(f"MISSED {title}:", *answers.values(), sep="\n  > ")

    def _count(self, title, hits, total):
        self.hits[title] += hits
        self.totals[title] += total

    def print(self):
        print("| | number | of | share |\n|---|--:|--:|--:|")
        for title, total in sorted(self.totals.items()):
            print(f"| {title} | {self.hits[title]} | {total} | {self.hits[title] / total:.1%} |", flush=True)


def read_answers(paths):
    """The answers under each heading."""
    sections = defaultdict(list)
    for file in [it for path in paths for it in (sorted(path.glob("*.txt")) if path.is_dir() else [path])]:
        _, *pieces = re.split(r"(?m)^# (.+)$", file.read_text("utf-8"))
        for heading, body in zip(pieces[::2], pieces[1::2], strict=True):
            sections[heading.strip()] += [text.strip() for text in re.split(r"\n\s*\n", body) if text.strip()]
    return sections


def garbled(text, rng):
    """The sentences in another order, with one word in five dropped or replaced."""
    sentences = re.split(r"(?<=[.?!]) ", text)
    words = " ".join(rng.sample(sentences, len(sentences))).split()
    others = ["", "", "quite", "thus", "simply", "here", "overall", "clearly", "rather", "then"]
    return " ".join(rng.choice(others) if rng.random() < 0.2 else word for word in words)


def measure_written(paths, score, rng):
    sections = read_answers(paths)
    homes = {part.name: lesson for lesson in LESSONS for part in lesson.parts if part.role == "written"}
    if unknown := {heading.removeprefix("copies of ") for heading in sections} - homes.keys():
        raise SystemExit(
            f"No master has a written answer called {min(unknown)}. There are: {', '.join(homes)}"
        )
    for name in [heading for heading in sections if heading in homes]:
        lesson, texts = homes[name], sections[name]
        works = [Work(str(i), {name: text}) for i, text in enumerate(texts)]
        score.honest("written", lesson, works)
        for i, text in enumerate(texts):
            size = "" if len(text.split()) >= LONG else f", under {LONG} words"
            score.planted(f"written{size}, word for word", lesson, works, {name: text}, str(i))
            score.planted(f"written{size}, garbled", lesson, works, {name: garbled(text, rng)}, str(i))
        for text in sections.get(f"copies of {name}", []):
            original = process.extractOne(text, texts, scorer=fuzz.token_set_ratio)[2]
            score.planted("written, reworded", lesson, works, {name: text}, str(original))
        model = masters_work(lesson).answers[name].split("\n\n")[0]
        for _ in range(5):
            score.planted(
                "written, the master's, garbled", lesson, works, {name: garbled(model, rng)}, MASTER
            )


@cache
def stored_code(lesson):
    """For each exercise, its stored answers as a student would have them, and the mistake of each."""
    pools = defaultdict(list)
    for answer in answers_of(lesson.name):
        source = re.sub(
            r"(?s)^.*?\bdef \w+", f"def {answer.exercise}", inspect.getsource(answer.function), count=1
        )
        pools[answer.exercise].append((source, "" if answer.is_right else answer.told or str(answer)))
    return dict(pools)


def work_from(student, chosen):
    mistakes = {name: mistake for name, (_, mistake) in chosen.items() if mistake}
    return Work(student, {name: source for name, (source, _) in chosen.items()}, mistakes)


def disguised(source, rng):
    """With other names and layout, no comments, and the result put in a variable before it is returned."""
    function = ast.parse(source).body[0]
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    renamed = {node.id: f"tmp_{rng.randrange(10**6)}" for node in names if isinstance(node.ctx, ast.Store)}
    for node in names:
        node.id = renamed.get(node.id, node.id)
    return re.sub(r"(?m)^    return (.*)\Z", r"    result = \1\n    return result", ast.unparse(function))


def drawn_answers(pool, size, rng):
    """The k-th shortest is drawn in proportion to 1/k, and the right ones rank before the wrong.

    Any number of students may hit on one of the first three, or on one of up to three lines. Another is
    drawn at most once, since drawing it again would be copying it.
    """
    pool = sorted(pool, key=lambda it: (bool(it[1]), len(it[0])))
    weights = [1 / k for k in range(1, len(pool) + 1)]
    for _ in range(size):
        (k,) = rng.choices(range(len(pool)), weights)
        weights[k] *= k < 3 or len(pool[k][0].strip().splitlines()) <= 4
        yield pool[k]


def drawn_class(lesson, size, rng):
    columns = {name: list(drawn_answers(pool, size, rng)) for name, pool in stored_code(lesson).items()}
    return [work_from(str(i), {name: it[i] for name, it in columns.items()}) for i in range(size)]


def measure_code(lessons, score, rng):
    for lesson in [lesson for lesson in lessons if stored_code(lesson)]:
        pools = {name: rng.sample(pool, len(pool)) for name, pool in stored_code(lesson).items()}
        dealt = [dict(zip(pools, own, strict=True)) for own in zip(*pools.values(), strict=False)]
        classes = {
            "code, dealt": [work_from(str(i), own) for i, own in enumerate(dealt)],
            "code, drawn": drawn_class(lesson, 150, rng),
        }
        for title, works in classes.items():
            score.honest(title, lesson, works)
            for work in rng.sample(works, min(len(works), 10)):
                answers = {name: disguised(source, rng) for name, source in work.answers.items()}
                score.planted(f"{title}, all renamed", lesson, works, answers, work.student, work.mistakes)
                one = rng.choice(list(answers))
                score.planted(
                    f"{title}, one renamed", lesson, works, {one: answers[one]}, work.student, work.mistakes
                )


def measure_time(rng):
    """Processor time. Each student has a garbled written answer, and code with a comment of their own."""
    texts = [text for answers in read_answers([HELD_OUT]).values() for text in answers]
    print("\n| students | slowest lesson (s) | all lessons (s) |\n|--:|--:|--:|")
    for size in (150, 1500):
        times = []
        for lesson in LESSONS:
            works = drawn_class(lesson, size, rng)
            for work in works:
                work.answers.update({name: f"{code}# {work.student}" for name, code in work.answers.items()})
                for part in [part for part in questions(lesson) if part.role == "written"]:
                    work.answers[part.name] = garbled(rng.choice(texts), rng)
            start = time.process_time()
            find_copies(lesson, works)
            times.append(time.process_time() - start)
        print(f"| {size:,} | {max(times):.2f} | {sum(times):.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, help="files of written answers, or folders of *.txt")
    parser.add_argument("--seed", type=int, default=0, help="of the planted copies and the classes")
    parser.add_argument("--show", action="store_true", help="print each false flag and each missed copy")
    options = parser.parse_args()
    score, rng = Score(options.show), random.Random(options.seed)
    measure_written(options.paths or [HELD_OUT], score, rng)
    if not options.paths:
        measure_code(CODE_HELD_OUT, score, rng)
    score.print()
    if not options.paths:
        measure_time(rng)


if __name__ == "__main__":
    main()
