"""What a line means: one walk over its tree, done with arrays here and with symbols in symbolic.py."""

import ast
from collections.abc import Callable, Mapping
from copy import copy
from fractions import Fraction
from functools import reduce
from itertools import product
from math import inf
from typing import Any

import numpy as np

from kernelcourse.arrays import Array, as_floats, require_positive
from kernelcourse.proofs.notation import INDICES, SHAPES

Scope = Mapping[str, Any]  # each name's value, or the tree that defines it
TOLERANCE = 1e-7
ZERO = np.float64(0)  # a written 0, which has whatever shape is needed


class TooLarge(Exception):
    """The work has passed its budget."""


class Budget:
    """A limit on work. It counts steps and not seconds, so that every computer gives the same verdict."""

    def __init__(self, steps: float = inf) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooLarge


class Row(np.ndarray):
    """A transposed vector. NumPy would not tell it from the vector, nor an outer product from an inner."""


def free_indices(node: ast.AST) -> set[str]:
    """The indices that stand outside any sum over them."""
    match node:
        case ast.Name(name):
            return {name} & {*INDICES}
        case ast.Call(ast.Name("sum"), [term, ast.Name(name)]):
            return free_indices(term) - {name}
    return {index for child in ast.iter_child_nodes(node) for index in free_indices(child)}


def evaluate(node: ast.AST, scope: Scope, algebra: Any) -> Any:
    """The value of an expression in an algebra: `Numbers` or `Symbols`."""

    def value(part: ast.AST, /, **bound: Any) -> Any:
        return evaluate(part, {**scope, **bound}, algebra)

    algebra.budget.spend(1)
    match node:
        case ast.Constant(int(number) | float(number)):
            return algebra.number(Fraction(str(number)))
        case ast.Name(name) if name not in scope:
            return algebra.symbol(name)
        case ast.Name(name):
            return value(scope[name]) if isinstance(scope[name], ast.AST) else scope[name]
        case ast.Attribute(matrix, "T"):
            return algebra.transpose(value(matrix))
        case ast.Subscript(matrix, indices):
            return reduce(algebra.entry, map(value, getattr(indices, "elts", [indices])), value(matrix))
        case ast.UnaryOp(ast.USub(), operand):
            return algebra.times(algebra.number(-1), value(operand))
        case ast.BinOp(left, ast.Add(), right):
            return algebra.add(value(left), value(right))
        case ast.BinOp(left, ast.Sub(), right):
            return algebra.add(value(left), value(ast.UnaryOp(ast.USub(), right)))
        case ast.BinOp(left, ast.Mult(), right):
            return algebra.times(value(left), value(right))
        case ast.BinOp(left, ast.MatMult(), right):
            return algebra.matmul(value(left), value(right))
        case ast.BinOp(left, ast.Div(), right):
            return algebra.times(value(left), algebra.reciprocal(value(right)))
        case ast.BinOp(base, ast.Pow(), ast.Constant(int(exponent))) if exponent > 0:
            return reduce(algebra.matmul, [value(base)] * exponent)
        case ast.Call(ast.Name("sum"), [term, ast.Name(name)]):
            return algebra.sum(lambda index: value(term, **{name: index}))
        case ast.Call(ast.Name("grad"), [function, ast.Name(name) as variable]):
            return algebra.grad(lambda point: value(function, **{name: point}), value(variable))
        case ast.Call(ast.Name("inv" | "diag" | "norm" | "exp" | "max" | "loss" as name), arguments):
            return getattr(algebra, name)(*map(value, arguments))
        case ast.Call(ast.Name(name), arguments) if isinstance(scope.get(name), ast.Lambda):
            names = [parameter.arg for parameter in scope[name].args.args]
            return value(scope[name].body, **dict(zip(names, map(value, arguments), strict=True)))
    raise ValueError(f"{ast.unparse(node)!r} has no value")


class Numbers:
    """Arithmetic on one example. Vectors are 1-D arrays, and the sizes are read from the arrays given."""

    def __init__(
        self, arrays: Scope, shapes: Mapping[str, str] = SHAPES, budget: Budget | None = None
    ) -> None:
        self.reciprocal, self.diag = np.reciprocal, np.diag
        self.norm, self.exp, self.max = np.linalg.norm, np.exp, np.maximum
        self.budget, self.noise = budget or Budget(), 0.0
        self.rng = np.random.default_rng(0)
        self.arrays: dict[str, Array] = {}
        self.sizes: dict[str, int] = {}
        for name, given in arrays.items():
            if name not in shapes or name == "n":
                raise ValueError(f"{name} is not one of the arrays that the proofs take")
            array, axes = as_floats(given, name), shapes[name].strip("1")
            self.sizes = dict(zip(axes, array.shape, strict=False)) | self.sizes
            if array.shape != tuple(self.sizes.get(axis) for axis in axes):
                wanted = f"({', '.join(axes)}), where {self.sizes}" if axes else "()"
                raise ValueError(f"{name} must have shape {wanted}, but has {array.shape}")
            if not shapes[name]:
                require_positive(name, float(array))
            self.arrays[name] = array

    def size(self, axis: str) -> int:
        if axis not in self.sizes:
            raise ValueError(f"{axis} is unknown: pass an array that has an axis of that length")
        return self.sizes[axis]

    def number(self, value: Fraction | int) -> float:
        return float(value) or ZERO

    def symbol(self, name: str) -> Array | float:
        if name == "n":
            return float(self.size("n"))
        if name == "ones":
            return np.ones(self.size("n"))
        if name.startswith("I_"):
            return np.eye(self.size(name[2:]))
        if name not in self.arrays:
            raise ValueError(f"{name} is needed, but was not given")
        return self.arrays[name]

    def blur(self, a: Any) -> Any:
        """The value with a relative error of about `noise`, to show how far rounding could move a result."""
        return a * (1 + self.noise * self.rng.normal(size=np.shape(a))) if self.noise else a

    def add(self, a: Array, b: Array) -> Array:
        return b if a is ZERO else self.blur(a) + b

    def transpose(self, a: Array) -> Array:
        if np.ndim(a) == 1:
            return a.view(np.ndarray if isinstance(a, Row) else Row)
        return a.T if np.ndim(a) else a

    def matmul(self, a: Array, b: Array) -> Any:
        if np.ndim(a) == 0 or np.ndim(b) == 0:
            return ZERO if a is ZERO or b is ZERO else a * b
        if isinstance(b, Row):
            return np.outer(a, b)
        result = np.dot(self.blur(a), b)
        return result.view(Row) if isinstance(a, Row) and np.ndim(b) == 2 else result

    times = matmul

    def inv(self, a: Array) -> Array:
        return np.linalg.inv(self.blur(a)) if np.ndim(a) else np.reciprocal(a)

    def entry(self, array: Array, index: int) -> Array:
        return array if array is ZERO else array[index]

    def loss(self, label: float, prediction: float) -> float:
        """Any function would do. This one is neither convex nor smooth."""
        return np.sqrt(abs(label - prediction))

    def sum(self, term: Callable[[int], Array]) -> Array:
        return reduce(self.add, map(term, range(self.size("n"))))

    def grad(self, function: Callable[[Array], float], point: Array) -> Array:
        """Central differences, which are exact for a quadratic. With noise, their step differs too."""
        h = 2e-4 if self.noise else 1e-4
        return np.array([function(point + e) - function(point - e) for e in h * np.eye(len(point))]) / (2 * h)

    def holds(self, left: ast.AST, relation: ast.cmpop, right: ast.AST, scope: Scope) -> bool:
        return self.failure(left, relation, right, scope) is None

    def failure(self, left: ast.AST, relation: ast.cmpop, right: ast.AST, scope: Scope) -> Scope | None:
        """Values of the free indices, if any, at which the relation fails by far more than rounding."""
        noisy = copy(self)
        noisy.noise = 1e-13
        free = sorted(free_indices(left) | free_indices(right))
        for values in product(*(range(self.size("n")) for _ in free)):
            at = dict(zip(free, values, strict=True))
            a, b = (evaluate(side, {**scope, **at}, self) for side in (left, right))
            excess = {ast.Eq: abs(a - b), ast.LtE: a - b, ast.GtE: b - a}[type(relation)]
            if np.any((excess := excess - TOLERANCE * (1 + abs(a) + abs(b))) > 0):
                p, q = (evaluate(side, {**scope, **at}, noisy) for side in (left, right))
                if np.any(excess > 100 * (np.max(abs(p - a)) + np.max(abs(q - b)))):
                    return at
        return None
