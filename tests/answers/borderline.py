"""Answers that are right up to rounding: each master's solution, made less accurate in several ways.

`python -m tests.answers.borderline` grades them on 200 seeds.
"""

import re
from functools import partial

import numpy as np
from scipy.sparse.linalg import gmres

from kernelgrade.running.judging import unseen_cases
from tests.course import answer_cells, declared, define, exercises, for_credit, read, verdict

LOOP = re.compile(r"for _ in range\([\d_]+\)")


def each_array(change, value):
    if isinstance(value, tuple | list):
        return type(value)(each_array(change, item) for item in value)
    is_real = isinstance(value, float | np.floating | np.ndarray) and np.asarray(value).dtype.kind == "f"
    return change(value) if is_real else value


def iterated(A, b, rtol):
    """A stand-in for `np.linalg.solve` that stops as soon as the residual is small."""
    if np.ndim(b) > 1:
        return np.column_stack([iterated(A, column, rtol) for column in b.T])
    return gmres(A, b, rtol=rtol, restart=4, maxiter=500)[0]


def borderline_answers(lesson, name):
    """(how it is inaccurate, the answer)"""
    exact, source = define(lesson, name), answer_cells(read("solutions", lesson))[name].source
    yield "works in float32", lambda *arguments: exact(*each_array(np.float32, arguments))
    changes = {f"rounds to {d} decimals": partial(np.round, decimals=d) for d in (3, 4, 5, 6, 7, 8)}
    for how, change in (changes | {"returns float32": np.float32}).items():
        yield how, lambda *arguments, change=change: each_array(change, exact(*arguments))
    for rtol in (1e-4, 1e-6, 1e-8) if "np.linalg.solve" in source else ():
        answer = define(lesson, name, source.replace("np.linalg.solve", "solver"))
        answer.__globals__["solver"] = partial(iterated, rtol=rtol)
        yield f"iterates to {rtol:g}", answer
    for steps in (2, 4, 8, 16, 32, 64, 128) if LOOP.search(source) else ():
        yield f"stops after {steps} steps", define(lesson, name, LOOP.sub(f"for _ in range({steps})", source))


def marks_that_change(lesson, name, seeds):
    """How many borderline answers earn points in the notebook, and which of them grading marks otherwise."""
    found = [
        (how, f, score) for how, f in borderline_answers(lesson, name) if (score := verdict(name, f).score)
    ]
    seeds = [seed for seed in seeds if unseen_cases(declared(name), seed)]
    changed = {how for seed in seeds for how, f, score in found if for_credit(name, f, seed).score != score}
    return len(found), sorted(changed)


if __name__ == "__main__":
    passing, changing = 0, 0
    for lesson, name in exercises():
        count, changed = marks_that_change(lesson, name, range(1, 201))
        passing, changing = passing + count, changing + len(changed)
        print(name, count, *changed, sep="; ", flush=True)
    print(f"{passing} borderline answers earn points in the notebook, and {changing} change with the seed")
