"""Something to prove from stated facts, and the verdict on each link of a student's chain."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise, permutations
from typing import TypeGuard

from kernelcourse.proofs.derivation import Claim, definitions
from kernelcourse.proofs.notation import INDICES, SHAPES
from kernelcourse.proofs.numeric import Budget
from kernelcourse.proofs.reader import Reader
from kernelcourse.proofs.symbolic import Symbols

FUNCTIONS = {"inv": 1, "norm": 1, "exp": 1, "diag": 1, "sum": 2, "grad": 2}


def links(chain: ast.Compare) -> list[Claim]:
    sides = pairwise([chain.left, *chain.comparators])
    return [(left, relation, right) for (left, right), relation in zip(sides, chain.ops, strict=True)]


def names_in(*trees: ast.AST) -> set[str]:
    return {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}


def is_call(node: ast.AST, function: str) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and names_in(node.func) == {function}


def claims_gradient(link: Claim) -> bool:
    """Whether the link sets a gradient equal to a formula."""
    others = [b for a, b in permutations(link[::2]) if is_call(a, "grad")]
    return any(names_in(it) and "grad" not in names_in(it) for it in others)


@dataclass(frozen=True, eq=False)
class Problem:
    """A goal, and the equations from which to prove it. docs/proofs.md describes how to write one."""

    goal: str
    """`A = B` or `A >= B`. With `in_terms_of`, just `A`."""
    facts: tuple[str, ...]
    given: tuple[str, ...] = ()
    """Abbreviations, as Python assignments. Any link may write them out."""
    in_terms_of: tuple[str, ...] = ()
    """The student finds the goal's other side, which may hold only these names."""
    shapes: dict[str, str] = field(default_factory=dict)
    """Of names that `notation.SHAPES` lacks. Use "" only for a number that the problem says is positive."""
    nonzero: tuple[str, ...] = ()
    """Vectors in feature space that are stated not to be 0. A link may divide by their lengths."""
    solve_for: tuple[str, ...] = ()
    """For each of the first facts, a vector in which it is linear. Counterexamples adjust that to meet it."""
    entries: dict[str, tuple[float, ...]] = field(default_factory=dict)
    """What counterexamples may put in these arrays, where not every number is allowed."""

    @cached_property
    def scope(self) -> dict[str, ast.expr]:
        return definitions(self.given)

    @cached_property
    def arrays(self) -> dict[str, str]:
        """The shape of each name that the problem mentions and does not define, with n, ones and each I."""
        shapes = SHAPES | self.shapes
        anything = dict.fromkeys(shapes, 0) | self.abbreviations | FUNCTIONS
        stated = [Reader(text, anything).chain() for text in (self.goal, *self.facts)]
        used = names_in(*stated, *self.scope.values()) & shapes.keys() - self.scope.keys() | {"n", "ones"}
        used |= {f"I_{axis}" for name in used for axis in shapes[name]}
        return {name: shapes[name] for name in sorted(used & shapes.keys())}

    @cached_property
    def abbreviations(self) -> dict[str, int]:
        """The number of arguments of each."""
        return {
            name: len(it.args.args) if isinstance(it, ast.Lambda) else 0 for name, it in self.scope.items()
        }

    @cached_property
    def equations(self) -> list[Claim]:
        return [link for fact in self.facts for link in links(self.read(fact))]

    def read(self, text: str) -> ast.Compare:
        return Reader(text, dict.fromkeys(self.arrays, 0) | self.abbreviations | FUNCTIONS).chain()

    @cached_property
    def ways(self) -> list[tuple[str, Symbols]]:
        """An algebra for each way to apply each fact, likeliest first. A gradient may stay unworked."""
        found = []
        for number, (left, _, right) in enumerate(self.equations, 1):
            for moves in [("gradient",), ()] if "grad" in names_in(left, right) else [()]:
                for way in count():
                    symbols = self.symbols(Budget(), *moves)
                    if not symbols.learn(*symbols.values(self.scope, left, right), way):
                        break
                    found.append((way, f"fact {number}", symbols))
        return [it[1:] for it in sorted(found, key=lambda it: it[0])]

    def reason(self, link: Claim, budget: Budget) -> str | None:
        """The one thing that justifies the link, if there is one. Shapes that do not fit raise ValueError."""
        if not isinstance(link[1], ast.Eq):
            tries = [("a square", self.symbols(budget)), ("a square", self.symbols(budget, "square"))]
        else:
            tries = [("algebra", self.symbols(budget))]
            tries += [("a gradient", self.symbols(budget, "gradient"))] * ("grad" in names_in(*link))
            tries += [(label, symbols.with_same_rules(budget)) for label, symbols in self.ways]
        return next((label for label, symbols in tries if symbols.proves(*link, self.scope)), None)

    def follows(self, link: Claim, budget: Budget, *moves: str) -> bool:
        """Whether the algebra proves the link from all of the facts at once, gradients and these moves."""
        symbols = self.symbols(budget, "gradient", *moves)
        for left, _, right in self.equations:
            symbols.learn(*symbols.values(self.scope, left, right))
        return symbols.proves(*link, self.scope)

    def may_cancel(self, link: Claim, budget: Budget) -> bool:
        """Whether each inverse in the link has a fact that cancels it."""
        calls = [it for side in link[::2] for it in ast.walk(side) if is_call(it, "inv")]
        products = [(ast.BinOp(it, ast.MatMult(), it.args[0]), it.args[0]) for it in calls]
        return all(
            self.reason((ast.BinOp(M, ast.MatMult(), one), ast.Eq(), M), budget) for one, M in products
        )

    def shortfall(self, chain: ast.Compare, budget: Budget) -> str:
        """Why a chain of valid links does not prove the goal, or "" if it does."""
        goal, ends = self.read(self.goal), (chain.left, [chain.left, *chain.comparators][-1])

        def is_side(end: ast.expr, side: ast.expr | None) -> bool:
            if side is None:
                return names_in(end) <= {*self.in_terms_of, *FUNCTIONS, *INDICES, "n", "ones", "I_n"}
            symbols = self.symbols(budget)
            a, b = symbols.values(self.scope, end, side)
            return (a == b or not (a.terms or b.terms)) and not symbols.doubt

        sides = goal.left, next(iter(goal.comparators), None)

        def joins(first: ast.expr, last: ast.expr) -> bool:
            """Terms may have changed sides: a chain from A − B to 0 joins A to B."""
            if sides[1] is None:
                return is_side(first, sides[0]) and is_side(last, None)
            return is_side(ast.BinOp(first, ast.Sub(), last), ast.BinOp(sides[0], ast.Sub(), sides[1]))

        for (first, last), relation in [(ends, ast.GtE), (ends[::-1], ast.LtE)]:
            if joins(first, last):
                allowed = {ast.Eq, *(relation for it in goal.ops if isinstance(it, ast.GtE))}
                is_proved = set(map(type, chain.ops)) <= allowed
                return "" if is_proved else "its inequalities do not add up to the goal's relation"
        if not any(is_side(end, side) for end in ends for side in sides if side):
            return "neither of its ends is a side of the goal"
        if self.in_terms_of:
            return f"its other end may hold only {', '.join(self.in_terms_of)}, n and ones"
        return "it reaches only one side of the goal"

    def symbols(self, budget: Budget, *moves: str) -> Symbols:
        symbols = Symbols(*moves, shapes=self.arrays, budget=budget)
        for vector in self.nonzero:
            symbols.assume_nonzero(vector)
        return symbols
