"""Small edits to a student's code, the likeliest first. They are tried, and never shown."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from typing import Any

from kernelcourse.exercises.program import variables
from kernelcourse.exercises.rewrites import FORGOTTEN, rewrites

ALIAS = "Two names there stand for one array or list, so a change to either changes both."
INTEGERS = "An array of whole numbers is made there, and it drops the fractions of whatever is put into it."
UNCALLED = "A method there is named, and never called."
SHAPES = "Mind the shapes there. NumPy pairs (n,) with (n, 1) to make (n, n), and `.T` leaves (n,) as it is."


@dataclass(frozen=True)
class Edit:
    line: int
    source: str
    """All of the code, with the edit made."""
    trap: str = ""
    """What went wrong, if this edit mends the answer and can do so for only one reason."""


class Editor:
    def __init__(self, source: str) -> None:
        tree = ast.parse(source)
        self.source = source.encode()  # the tree counts columns in bytes
        self.starts = [0, *accumulate(map(len, self.source.splitlines(keepends=True)))]
        self.variables = [name for name in variables(tree) if name != "_"]
        self.nodes, self.values = _last_line_first(ast.walk(tree)), _last_line_first(_values(tree))

    def edits(self) -> Iterator[Edit]:
        """First the traps of Python and NumPy, then what may be wrong, and then what may be missing."""
        yield from self._traps()
        for node in self.nodes:
            yield from (self._replace(node, text) for text in rewrites(node, self._text, self.variables))
            yield from self._moves(node)
        yield from self._wrapped(self.variables, [node for node in self.values if isinstance(node, ast.Name)])
        yield from self._wrapped(FORGOTTEN.split("; "), self.values)
        terms = [*self.variables, *(f"len({node.arg})" for node in self.nodes if isinstance(node, ast.arg))]
        for form in ("_ * {}", "_ / {}", "{}", "_ + {}", "_ - {}", "{} @ _", "_ @ {}", "_[{}]"):
            yield from self._wrapped(map(form.format, terms), self.values)

    def _traps(self) -> Iterator[Edit]:
        assignments = [node for node in self.nodes if isinstance(node, ast.Assign)]
        for node in assignments:
            if len(node.targets) > 1:
                apart = (f"{ast.unparse(target)} = {self._text(node.value)}" for target in node.targets)
                yield self._replace(node, "; ".join(apart), ALIAS)
        assigned = [node.value for node in assignments]
        yield from self._wrapped(["_.copy()", "type(_)([row.copy() for row in _])"], assigned, ALIAS)
        yield from self._wrapped(["_.astype(float)"], assigned, INTEGERS)
        yield from self._wrapped(
            ["_()"], [it for it in self.values if isinstance(it, ast.Attribute)], UNCALLED
        )
        yield from self._wrapped(["_[:, None]", "_.ravel()"], self.values, SHAPES)

    def _moves(self, node: ast.AST) -> Iterator[Edit]:
        """Exchange two statements, or move one into the block above it, or out of the end of its own."""
        if not isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
            return
        for above, below in pairwise(node.body):
            (a, b), (c, d) = self._span(above), self._span(below)
            yield self._splice(below, a, d, self.source[c:d] + self.source[b:c] + self.source[a:b])
            if isinstance(above, ast.For | ast.While | ast.If):
                yield self._indent(below, like=above.body[0])
        yield self._indent(node.body[-1], like=node)

    def _indent(self, node: ast.stmt, like: ast.stmt) -> Edit:
        margin = self.source[self.starts[like.lineno - 1] : self._span(like)[0]]
        start, end = self.starts[node.lineno - 1], self._span(node)[1]
        lines = [margin + line[node.col_offset :] for line in self.source[start:end].splitlines(True)]
        return self._splice(node, start, end, b"".join(lines))

    def _wrapped(self, forms: Iterable[str], nodes: Sequence[ast.AST], trap: str = "") -> Iterator[Edit]:
        """Each form in place of each node, with the node's own text where the form has `_`."""
        for form, node in product(forms, nodes):
            yield self._replace(node, self._text(node).join(re.split(r"\b_\b", f"({form})")), trap)

    def _replace(self, node: ast.AST, text: str, trap: str = "") -> Edit:
        return self._splice(node, *self._span(node), text.encode(), trap)

    def _splice(self, node: Any, start: int, end: int, text: bytes, trap: str = "") -> Edit:
        return Edit(node.lineno, (self.source[:start] + text + self.source[end:]).decode(), trap)

    def _span(self, node: Any) -> tuple[int, int]:
        first, last = self.starts[node.lineno - 1], self.starts[node.end_lineno - 1]
        return first + node.col_offset, last + node.end_col_offset

    def _text(self, node: ast.AST) -> str:
        return f"({self.source[slice(*self._span(node))].decode()})"


def _last_line_first(nodes: Iterable[ast.AST]) -> list[ast.AST]:
    """Where a value can be mended as it is made or as it is used, the use is more often at fault."""
    return sorted(nodes, key=lambda node: -getattr(node, "lineno", 0))


def _values(node: ast.AST) -> Iterator[ast.expr]:
    """The expressions that stand for numbers or arrays, outermost first. What is printed is left out."""
    match node:
        case ast.Call(ast.Name("print")) | ast.Constant(str() | None) | ast.Name("np" | "kc" | "math"):
            return
        case ast.Attribute(ast.Name("np"), "linalg"):
            return
        case ast.Slice() | ast.Tuple():
            pass
        case ast.expr() if not isinstance(getattr(node, "ctx", None), ast.Store):
            yield node
    for child in ast.iter_child_nodes(node):
        yield from (it for it in _values(child) if it is not getattr(node, "func", None))
