"""On random expressions, no accepted link is false as arrays, and no true link is called false."""

import ast
import os
import random
from collections import defaultdict

import pytest

from kernelcourse.proofs.examples import counterexample
from kernelcourse.proofs.numeric import Budget, TooLarge, evaluate
from kernelcourse.proofs.problem import links
from tests.proofs.oracle import PROOFS, is_true

THOROUGH = os.environ.get("THOROUGH")
COUNT = 2500 if THOROUGH else 150
QUICK = ["prove_u_passes_inverse", "prove_minimum", "prove_reproducing_bound", "prove_svc_dual"]
ZERO = ast.Constant(0)


def expression(rng, problem, shape, depth, indices=""):
    """Random text with this shape."""

    def part(shape, more=""):
        return expression(rng, problem, shape, depth - 1, indices + more)

    shapes = {name: axes.ljust(2, "1") for name, axes in problem.arrays.items()}
    shapes |= {f"{name}[{i}]": it[1] + "1" for name, it in shapes.items() if it[0] == "n" for i in indices}
    leaves = [name for name, it in shapes.items() if it == shape] + ["2", "0.5", "1"] * (shape == "11")
    leaves += [f"{name}.T" for name, it in shapes.items() if it == shape[::-1]]
    if depth <= 0 or (leaves and rng.random() < 0.2):
        return rng.choice(leaves or ["0"])
    axis = rng.choice(sorted(set("".join(shapes.values()))))
    vector = rng.choice([name for name, it in problem.arrays.items() if it in ("n", "D", "d")])
    forms = [
        *[lambda: f"({part(shape[0] + axis)} @ {part(axis + shape[1])})"] * 4,
        lambda: f"({part(shape)} {rng.choice('+-')} {part(shape)})",
        lambda: f"({part('11')} * {part(shape)})",
        lambda: f"({part(shape)} / {part('11')})",
        lambda: f"({part(shape[::-1])}).T",
        lambda: f"sum({part(shape, (i := rng.choice('ij')))}, {i})",
    ]
    if shape[0] == shape[1]:
        identity = "lam" if shape == "11" else f"I_{shape[0]}"
        identity = identity if identity in shapes else "1" if shape == "11" else "0"
        forms += [lambda: f"({part(shape)})**2", lambda: f"inv({identity} + ({part(shape)})**2)"]
        forms += [lambda: f"norm({part(axis + '1')})" if shape == "11" else f"diag({part(shape[0] + '1')})"]
    if shape == "11":
        forms += [lambda: f"exp({part('11')} / 9)"]
    if shape == shapes[vector]:
        forms += [lambda: f"grad({part('11')}, {vector})"]
    return rng.choice(forms)()


@pytest.mark.parametrize("name", PROOFS if THOROUGH else QUICK)
def test_what_the_algebra_accepts_is_true_of_arrays(name):
    problem, rng = PROOFS[name], random.Random(name)
    shapes = sorted({"11", *(axes.ljust(2, "1") for axes in problem.arrays.values())})
    shapes += ["11", *(it[::-1] for it in shapes if it[1] == "1" != it[0])]
    texts = [
        expression(rng, problem, rng.choice(shapes), rng.randint(1, 4), rng.choice(["", "", "", "ij"]))
        for _ in range(COUNT)
    ]
    trees = [problem.read(text).left for text in dict.fromkeys(texts) if text.count("(") < 12]
    algebras = [problem.symbols(Budget(), move) for move in ("gradient", "square", "inverse")]
    algebras += [it.with_same_rules(Budget()) for _, it in problem.ways]
    checked = set()
    for symbols in algebras:
        groups = defaultdict(list)
        for tree in trees:
            symbols.doubt, symbols.depth, symbols.budget = "", 0, Budget(5000)
            try:
                form = evaluate(tree, problem.scope, symbols)
                is_nonnegative = form.shape == "11" and symbols.proves(tree, ast.GtE(), ZERO, problem.scope)
            except (TooLarge, ValueError):
                continue
            if not symbols.doubt:
                claims = [(first, ast.Eq, tree) for first in groups[form][:1]]
                for left, relation, right in claims + [(tree, ast.GtE, ZERO)] * is_nonnegative:
                    if (left, relation, right) not in checked:
                        checked.add((left, relation, right))
                        assert is_true(problem, (left, relation(), right)), (
                            ast.unparse(left),
                            ast.unparse(right),
                        )
                groups[form].append(tree)
    print(len(checked), "accepted links")
    assert len(checked) > COUNT / 12


def identity(rng, problem):
    """A random link that is true by its form, with a row in it."""

    def part(shape, indices=""):
        return f"({expression(rng, problem, shape, rng.randint(0, 1), indices)})"

    axes = sorted(set("".join(problem.arrays.values())) - {"1"})
    p, q = rng.choice(axes), rng.choice(axes)
    row, M, u, row_i = part("1" + p), part(p + q), part("n1"), part("1" + p, "i")
    return rng.choice(
        [
            f"({row} @ {M}) @ ({row} @ {M}).T = norm({M}.T @ {row}.T)**2",
            f"({row} @ {M}).T @ {row} = {M}.T @ ({row}.T @ {row})",
            f"sum({u}[i] * {row_i}, i) = sum({row_i}.T * {u}[i], i).T",
            f"sum({u}[i] * {(N := part('n' + p))}[i].T, i) = {u}.T @ {N}",
            f"({N} @ {row}.T + ones)[i] = {row} @ {N}[i] + 1",
        ]
    )


@pytest.mark.parametrize("name", PROOFS if THOROUGH else ["prove_warping_rule", "prove_svc_dual"])
def test_a_true_link_is_never_called_false_and_its_double_is_never_accepted(name):
    problem, rng, accepted = PROOFS[name], random.Random(name), 0
    for _ in range(COUNT // 10):
        text = identity(rng, problem)
        if "(0)" in text:  # no name has that shape
            continue
        (link,) = links(problem.read(text))
        assert not counterexample(problem, link, Budget(15_000)), text
        if problem.work_through(text).reasons:
            accepted += 1
            assert is_true(problem, link), text
            if problem.work_through(doubled := text.replace(" = ", " = 2 * ")).reasons:
                assert is_true(problem, *links(problem.read(doubled))), doubled
    print(accepted, "accepted identities")
    assert accepted


@pytest.mark.parametrize("name", PROOFS)
def test_adjacent_names_are_read_as_their_product(name):
    problem, rng = PROOFS[name], random.Random(name)
    names = [*problem.arrays, *(it for it, arguments in problem.abbreviations.items() if not arguments)]
    for _ in range(COUNT // 15):
        run = rng.choices(names, k=rng.randint(2, 3))
        if len("".join(run)) <= 30:
            assert ast.unparse(problem.read("".join(run))) == " @ ".join(run)
