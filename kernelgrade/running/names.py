"""Which global names a piece of code mentions and sets, found without running it."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

MAX_PARSED = 20_000
BACK_DOORS = {"eval", "exec", "globals", "locals", "vars", "dir", "get_ipython", "__main__", "inspect", "sys"}
"""Ways to reach a variable without naming it."""
UNPARSED = (SyntaxError, ValueError, RecursionError, MemoryError)
warnings.filterwarnings("ignore", module="<cell>")


@dataclass(frozen=True)
class Names:
    mentioned: frozenset[str]
    bound: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()


@lru_cache(maxsize=1000)
def names_in(source: str) -> Names:
    """Where the code cannot be parsed, as with magics, every word counts as mentioned and as bound."""
    words = frozenset(re.findall(r"\w+", source))
    try:
        tables = [symtable.symtable(_if_short(source), "<cell>", "exec")]
    except UNPARSED:
        return Names(words, bound=words)
    for table in tables:
        tables += table.get_children()
    symbols = [s for table in tables for s in table.get_symbols() if s.is_global()]
    return Names(
        frozenset(s.get_name() for s in symbols) | (BACK_DOORS & words),
        frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_namespace()),
    )


class Dependencies:
    """Which of a notebook's names are made from which, statement by statement."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.statements = [names_in(statement) for cell in cells for statement in _statements(cell)]
        bound = {name for names in self.statements for name in names.bound}
        self.variables = bound.difference(*(names.imported | names.functions for names in self.statements))

    def set_by(self, names: Names) -> frozenset[str]:
        """The names that a statement binds, and the variables that it could change in place."""
        return names.bound if names.functions else names.bound | (names.mentioned & self.variables)

    def needed_by(self, start: Iterable[str]) -> set[str]:
        """These names, and all that go into making them."""
        needed, before = set(start), 0
        while before < (before := len(needed)):
            for names in self.statements:
                if needed & self.set_by(names):
                    needed |= names.mentioned - names.imported
        return needed


def _statements(cell: str) -> list[str]:
    try:
        tree = ast.parse(re.sub(r"(?m)^[%!].*", "", _if_short(cell)), "<cell>")
        return [ast.unparse(statement) for statement in tree.body]
    except UNPARSED:
        return re.split(r"\n(?=[^\s)\]}])", cell, maxsplit=100)


def _if_short(source: str) -> str:
    if len(source) > MAX_PARSED:
        raise ValueError("the code is too long to parse in the grader's own process")
    return source
