"""Read a chain that a student typed, such as `ΦᵀΦ = V @ Sigma^2 @ V.T`, into syntax trees.

The text never meets Python's own parser, and the trees can hold nothing but the language of the proofs.
"""

import ast
import re
from collections.abc import Collection, Mapping
from typing import NoReturn

from kernelcourse.proofs.notation import GREEK, INDICES

MAX_CHARACTERS, MAX_LINKS, MAX_BRACKETS, MAX_DEPTH, MAX_POWER, MAX_LETTERS = 4000, 30, 12, 60, 8, 30
SPELLINGS = GREEK | {"λ": "lam", "ℓ": "lengthscale", "φ": "phi", "ε": "eps", "−": "-", "·": "*", "×": "*"}
SPELLINGS |= {"==": "=", "≥": ">=", "≤": "<=", "**": "^", "||": "‖", "{": "(", "}": ")", "ᵢ": "_i", "ⱼ": "_j"}
SPELLINGS |= {"ᵀ": "^T", ".T": "^T", "⊤": "T", "⁻¹": "^-1", "²": "^2", "³": "^3", "₁": "_1", "₂": "_2"}
SPELLED = re.compile("|".join(map(re.escape, SPELLINGS)))
TOKEN = re.compile(r"[0-9]*\.?[0-9]+(?:e-?[0-9]+)?|[A-Za-z]+(?:_(?![ij]+\b)[A-Za-z0-9]+)*|_[ij]+|[<>]=|\S")
RELATIONS = {"=": ast.Eq, ">=": ast.GtE, "<=": ast.LtE}
OPERATORS = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "@": ast.MatMult}


def tokens(line: str) -> list[str]:
    """The line's names, numbers and signs, each in one spelling, without its comment."""
    spelled = SPELLED.sub(lambda found: f" {SPELLINGS[found[0]]} ", line.partition("#")[0])
    return TOKEN.findall(re.sub(r"(?<=_[ij]) +_(?=[ij])| (?=_)", "", re.sub(" +", " ", spelled)))


def split(token: str, names: Collection[str]) -> list[str]:
    """The names that a run of letters such as `AVC` spells, if it spells them in exactly one way."""
    if token in names or len(token) > MAX_LETTERS:
        return [token]
    ways: list[list[list[str]]] = [[[]]]  # up to two for each beginning of the token
    for end in range(1, len(token) + 1):
        starts = [start for start in range(end) if token[start:end] in names]
        ways.append([[*way, token[start:end]] for start in starts for way in ways[start]][:2])
    return ways[-1][0] if len(ways[-1]) == 1 else [token]


class Reader:
    """Reads one text. `names` gives the number of arguments of each function, and 0 for any other name."""

    def __init__(self, text: str, names: Mapping[str, int]) -> None:
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"it has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
        self.names, self.lines = names, text.strip().splitlines() or [""]
        runs = [(token, row) for row, line in enumerate(self.lines) for token in tokens(line)]
        self.tokens = [(token, row) for run, row in runs for token in split(run, {*names, "T"})]
        self.tokens.append(("", self.tokens[-1][1] if self.tokens else 0))
        self.at = 0
        self.closers: list[str] = []  # what will close each bracket that is open

    @property
    def next(self) -> str:
        return self.tokens[self.at][0]

    def take(self, *options: str) -> str:
        """Pass the next token and return it, if it is one of these."""
        self.at += (found := self.next in options)
        return self.tokens[self.at - 1][0] if found else ""

    def fail(self, why: str) -> NoReturn:
        row = self.tokens[self.at][1]
        place = f"at `{self.next[:30]}`" if self.next else "at the end"
        raise ValueError(f"{why}\nline {row + 1}, {place}:  {self.lines[row].strip()[:200]}")

    def need(self, *options: str) -> str:
        return self.take(*options) or self.fail(f"expected {' or '.join(f'`{it}`' for it in options)}")

    def chain(self) -> ast.Compare:
        sides, relations = [self.sum()], []
        while self.next:
            relations.append(RELATIONS[self.need(*RELATIONS)]())
            sides.append(self.sum())
        level: list[ast.AST] = [*sides]
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level or len(relations) > MAX_LINKS:
            raise ValueError(f"the limit is {MAX_LINKS} links, and {MAX_DEPTH} operations in a row")
        return ast.Compare(sides[0], relations, sides[1:])

    def sum(self) -> ast.expr:
        self.take("+")
        node = self.product()
        while sign := self.take("+", "-"):
            node = ast.BinOp(node, OPERATORS[sign](), self.product())
        return node

    def product(self) -> ast.expr:
        node, before = self.factor(), ""
        while (sign := self.take("*", "/", "@")) or self.starts_factor():
            if not sign and self.tokens[self.at][1] != self.tokens[self.at - 1][1]:
                self.fail("start the line with `=`, or with an operator if it continues the line above")
            if not sign and (before == "/" or (self.next[-1].isdigit() and self.next not in self.names)):
                self.fail("this product could mean two things. Add `*`, or brackets")
            node, before = ast.BinOp(node, OPERATORS[sign or "@"](), self.factor()), sign
        return node

    def starts_factor(self) -> bool:
        return self.next[:1].isalnum() or (self.next in ("(", "‖") and self.closers[-1:] != [self.next])

    def factor(self) -> ast.expr:
        is_negative = is_power = False
        while self.take("-"):
            is_negative = not is_negative
        node = self.atom()
        while sign := self.take("^", "[", "_i", "_j", "_ij", "_ji"):
            if sign == "[":
                node = ast.Subscript(node, self.indices())
            elif sign != "^":
                node = ast.Subscript(
                    node, ast.Tuple([*map(ast.Name, sign[1:])]) if sign[2:] else ast.Name(sign[1])
                )
            else:
                node, is_power = self.power(node, is_power)
        return ast.UnaryOp(ast.USub(), node) if is_negative else node

    def indices(self) -> ast.expr:
        first = ast.Name(self.need(*INDICES))
        index = ast.Tuple([first, ast.Name(self.need(*INDICES))]) if self.take(",") else first
        self.need("]")
        return index

    def power(self, base: ast.expr, is_power: bool) -> tuple[ast.expr, bool]:
        """The base with the exponent that comes next, and whether that was a number."""
        is_bracketed, is_inverse = self.take("("), self.take("-")
        exponent = self.take("T", *map(str, range(1, MAX_POWER + 1)))
        if not exponent or (is_power and exponent != "T" and not is_inverse):
            self.fail(f"expected one power, a whole number up to {MAX_POWER}, or `T`, or `-1`")
        if is_bracketed:
            self.need(")")
        if exponent != "1":
            base = (
                ast.Attribute(base, "T")
                if exponent == "T"
                else ast.BinOp(base, ast.Pow(), ast.Constant(int(exponent)))
            )
        return (ast.Call(ast.Name("inv"), [base], []) if is_inverse else base), exponent != "T"

    def atom(self) -> ast.expr:
        if re.fullmatch(r"[0-9]{1,9}|[0-9]{0,6}\.[0-9]{1,9}", number := self.next):
            return ast.Constant((float if "." in number else int)(self.take(number)))
        if self.take("("):
            return self.enclosed(")")[0]
        if self.take("‖"):
            return ast.Call(ast.Name("norm"), self.enclosed("‖"), [])
        if self.next == "I":
            self.fail(f"give I its size, as {' or '.join(it for it in self.names if it.startswith('I_'))}")
        if not (name := self.take(*self.names)):
            self.fail(f"expected a plain number, a bracket or one of the names {', '.join(self.names)}")
        if not self.names[name]:
            return ast.Name(name)
        self.need("(")
        return ast.Call(ast.Name(name), self.enclosed(")", name), [])

    def enclosed(self, closer: str, function: str = "") -> list[ast.expr]:
        """What stands in a pair of brackets: one expression, or a function's arguments."""
        self.closers.append(closer)
        if len(self.closers) > MAX_BRACKETS:
            self.fail(f"the limit is {MAX_BRACKETS} brackets inside each other")
        parts = [self.sum()]
        for _ in range(1, self.names.get(function, 1)):
            self.need(",")
            choices = {"sum": INDICES, "grad": [name for name, count in self.names.items() if not count]}
            parts.append(ast.Name(self.need(*choices[function])) if function in choices else self.sum())
        self.need(self.closers.pop())
        return parts
