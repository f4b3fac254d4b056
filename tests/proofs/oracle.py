"""A second opinion on a link, from plain 2-D arrays. It shares no arithmetic with the checker."""

import ast
import copy
import re
from functools import cache

import numpy as np

from kernelcourse.exercises.proofs import Proof
from kernelcourse.proofs.examples import example, sizes
from kernelcourse.proofs.numeric import free_indices
from kernelcourse.proofs.problem import links
from tests.course import declared, define, exercises

PROOFS = {name: declared(name).judge for _, name in exercises() if isinstance(declared(name).judge, Proof)}
MASTERS = {name: define(lesson, name)() for lesson, name in exercises() if name in PROOFS}
FAULTS = {
    "sign": lambda node: ast.UnaryOp(ast.USub(), node),
    "factor": lambda node: ast.BinOp(ast.Constant(2), ast.Mult(), node),
    "transpose": lambda node: ast.Attribute(node, "T"),
}


def product(a, b):
    if not (np.ndim(a) and np.ndim(b)):  # a written 0
        return 0
    return a * b if 1 in (a.size, b.size) else a @ b


def value(node, names):
    def of(part, **bound):
        return value(part, names | bound)

    match node:
        case ast.Constant(number):
            return np.full((1, 1), float(number)) if number else 0
        case ast.Name(name):
            return of(names[name]) if isinstance(names[name], ast.AST) else names[name]
        case ast.Attribute(a):
            return np.transpose(of(a))
        case ast.UnaryOp(_, a):
            return -of(a)
        case ast.Subscript(a, ast.Tuple([i, j])):
            return of(a)[[[of(i)]], [[of(j)]]]
        case ast.Subscript(a, i):
            return of(a)[[of(i)]].T if np.ndim(of(a)) else 0
        case ast.BinOp(a, ast.Pow(), ast.Constant(power)):
            return np.linalg.matrix_power(np.atleast_2d(of(a)), power)
        case ast.BinOp(a, op, b):
            plain = {ast.Add: np.add, ast.Sub: np.subtract, ast.Div: lambda a, b: product(a, 1 / b)}
            return plain.get(type(op), product)(of(a), of(b))
        case ast.Call(ast.Name("sum"), [term, ast.Name(i)]):
            return sum(of(term, **{i: index}) for index in range(len(names["ones"])))
        case ast.Call(ast.Name("grad"), [f, ast.Name(x)]):
            steps = 1e-3 * np.eye(len(names[x]))[:, :, None]
            return np.vstack([of(f, **{x: names[x] + e}) - of(f, **{x: names[x] - e}) for e in steps]) / 2e-3
        case ast.Call(ast.Name(name), arguments) if name in names:
            parameters = [it.arg for it in names[name].args.args]
            return of(names[name].body, **dict(zip(parameters, map(of, arguments), strict=True)))
        case ast.Call(ast.Name(name), [a]):
            functions = {"inv": np.linalg.inv, "exp": np.exp, "diag": np.diagflat, "norm": np.linalg.norm}
            return np.atleast_2d(functions[name](of(a)))


@cache
def worlds(problem):
    """Every name's value, in a tall and a wide example, with random real entries where the facts allow."""
    found = []
    for index in (6, 7):
        rng = np.random.default_rng(index)
        real = {
            name: tuple(rng.uniform(0.3 if not axes else -1.5, 1.5, 50))
            for name, axes in problem.arrays.items()
        }
        arrays = example(
            Proof(**{name: getattr(problem, name) for name in problem.__match_args__} | {"entries": real}),
            index,
        )
        names = {name: np.reshape(it, (len(np.atleast_1d(it)), -1)) for name, it in arrays.items()}
        names |= {f"I_{axis}": np.eye(size) for axis, size in sizes(index).items()}
        n = sizes(index)["n"]
        found.append(names | {"n": np.full((1, 1), float(n)), "ones": np.ones((n, 1))} | problem.scope)
    return found


def is_true(problem, link):
    left, relation, right = link
    places = [(0, 0), (0, 1), (1, 0), (1, 1)][: 4 if free_indices(left) | free_indices(right) else 1]
    for names in (world | {"i": i, "j": j} for world in worlds(problem) for i, j in places):
        try:
            a, b = value(left, names), value(right, names)
        except (ValueError, IndexError):
            return False
        excess = {ast.Eq: abs, ast.LtE: np.positive, ast.GtE: np.negative}[type(relation)]
        if np.ndim(a) and np.ndim(b) and a.shape != b.shape:
            return False
        if np.any(excess(a - b) > 1e-6 * (1 + np.max(abs(a)) + np.max(abs(b)))):
            return False
    return True


def corruptions(side, fault):
    """The expression with the fault put on the whole of it, and then on each operand in turn."""
    yield fault(side)
    for position, node in enumerate(ast.walk(side)):
        if isinstance(node, ast.BinOp):
            for field in ["left"] if isinstance(node.op, ast.Pow) else ["left", "right"]:
                mutant = copy.deepcopy(side)
                setattr(list(ast.walk(mutant))[position], field, fault(getattr(node, field)))
                yield mutant


def false_chains(problem, text, each=None):
    """Yield the number of a link, and the chain with that link's right side made false."""
    chain = problem.read(text)
    for at, (left, relation, right) in enumerate(links(chain)):
        for fault in FAULTS.values():
            for wrong in list(corruptions(right, fault))[:each]:
                if not is_true(problem, (left, relation, wrong)):
                    sides = [*chain.comparators[:at], wrong, *chain.comparators[at + 1 :]]
                    yield at + 1, ast.unparse(ast.Compare(chain.left, chain.ops, sides))


def require_failure_at(problem, number, text):
    working = problem.work_through(text)
    assert len(working.reasons) == number - 1, text
    # The oracle's examples may leave the ranges, such as β ≥ 0, that a false inequality could rely on.
    is_inequality = not isinstance(working.chain.ops[number - 1], ast.Eq)
    assert re.search("is false|shapes" + "|may be true" * is_inequality, working.fault.mistake), text
