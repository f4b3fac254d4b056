"""Count how the checks do on the stored answers: python -m tests.answers [--seeds 200] [LESSON ...]"""

import argparse
import sys
from collections import Counter, defaultdict

from tests.course import LESSONS, answers_of, verdict

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("lessons", nargs="*", help="two-digit numbers; default: all")
parser.add_argument("--seeds", type=int, default=1)
options = parser.parse_args()

by_exercise = defaultdict(list)
for answer in answers_of(*(it for it in LESSONS if not options.lessons or it[:2] in options.lessons)):
    by_exercise[answer.exercise].append(answer)

results = defaultdict(list)
for name, answers in by_exercise.items():
    for seed in range(options.seeds):
        for answer in answers:
            results[answer].append(verdict(name, answer.function, seed))

counts, faults = Counter(), Counter()
for answer, seen in results.items():
    kind = "right" if answer.is_right else "ready-made" if answer.told == "Ready-made code" else "wrong"
    counts[f"{kind} answers"] += 1
    counts["wrong answers with their mistake named"] += kind == "wrong" and all(r.mistake for r in seen)
    passes = [result.status == "correct" for result in seen]
    for fault, happened in {
        "wrongly accepted": not answer.is_right and any(passes),
        "wrongly rejected": answer.is_right and not all(passes),
        "falsely diagnosed": any(r.mistake and not answer.is_rightly_diagnosed(r) for r in seen),
        "marks that changed with the seed": len({result.score for result in seen}) > 1,
    }.items():
        faults[fault] += happened
        if happened:
            print(f"{fault}: {answer}")

print(f"{len(by_exercise)} exercises, {len(results)} answers, {options.seeds} seeds")
for label, count in [*sorted(counts.items()), *faults.items()]:
    print(f"{count:6}  {label}")
sys.exit(faults.total() > 0)
