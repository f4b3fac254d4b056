"""Break each master's solution in one place at a time. The check must notice."""

import ast
from copy import deepcopy

import pytest

from kernelgrade.authoring.answers import HARMLESS
from tests.course import answer_cells, answers_of, define, exercises, read, verdict

OPERATORS = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.MatMult: ast.Mult}
COMPARISONS = {
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
}
NAMES = {"min": "max", "minimum": "maximum", "argmin": "argmax", "sum": "mean", "sin": "cos", "all": "any"}
NAMES |= {b: a for a, b in NAMES.items()}


def changed(node, **fields):
    node = deepcopy(node)
    vars(node).update(fields)
    return node


def replacements(node):
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in OPERATORS:
            yield changed(node, op=OPERATORS[type(op)]())
            if isinstance(node, ast.BinOp) and isinstance(op, ast.Mult | ast.Div):
                yield from (node.left, node.right)
        case ast.UnaryOp(op=ast.USub()):
            yield node.operand
        case ast.Compare(ops=[op]) if type(op) in COMPARISONS:
            yield changed(node, ops=[COMPARISONS[type(op)]()])
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute(attr=name) if name in NAMES:
            yield changed(node, attr=NAMES[name])
        case ast.Name(id="min" | "max" as name):
            yield changed(node, id=NAMES[name])
        case ast.keyword(value=ast.Constant(value=True)):
            yield changed(node, value=ast.Constant(False))
        case ast.Return(value=ast.List(elts=[*items])):
            yield from (ast.Return(ast.List(items[:i] + items[i + 1 :])) for i in range(len(items)))
        case ast.Return(value=ast.Constant(value=str() as chain)):
            yield ast.Return(ast.Constant(chain.replace("=", "= 2 *", 1)))
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            yield ast.Constant(2 * number or 1)


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def mutants(source):
    """Yield the changed line, and the whole changed source."""
    original = ast.unparse(ast.parse(source)).splitlines()
    for index, node in enumerate(ast.walk(ast.parse(source))):
        for new in replacements(node):
            tree = ast.parse(source)
            mutant = ast.unparse(Replace(list(ast.walk(tree))[index], new).visit(tree))
            lines = zip(original, mutant.splitlines(), strict=True)
            yield next(after.strip() for before, after in lines if after != before), mutant


def survives(lesson, name, source):
    return verdict(name, define(lesson, name, source)).status == "correct"


@pytest.mark.parametrize(("lesson", "name"), exercises())
def test_only_harmless_mutants_pass(lesson, name):
    answers_of(lesson)  # which notes the harmless mutants too
    source = answer_cells(read("solutions", lesson))[name].source
    broken = list(mutants(source))
    assert broken, "no kind of mutant applies to this solution"
    survivors = {line for line, mutant in broken if survives(lesson, name, mutant)}
    assert survivors == set(HARMLESS.get(name, ()))
