"""Find the demonstrations that grading can pass over: those that no cell which runs could notice."""

import re
import symtable
import warnings
from dataclasses import dataclass
from functools import lru_cache

from kernelgrade.rebuild import Slot

MAX_PARSED = 20_000
BACK_DOORS = {"eval", "exec", "globals", "locals", "vars", "dir", "get_ipython", "__main__", "inspect", "sys"}
"""Ways to reach a variable without naming it."""
warnings.filterwarnings("ignore", module="<cell>")


@dataclass(frozen=True)
class Names:
    """A cell's global names."""

    mentioned: frozenset[str]
    bound: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()


def idle_demos(slots: list[Slot], exercises: list[str]) -> list[Slot]:
    """The master's own cells, unedited, that neither set nor could change a variable that matters."""
    code = [slot for slot in slots if slot.cell.kind == "code" and not (slot.part and slot.part.exercise)]
    names = {slot: _names(slot.cell.source) for slot in code}
    idle = [slot for slot in code if slot.role == "free" and slot.is_untouched]
    # A demonstration calls modules, answers and the master's self-contained functions, but changes none.
    steady = set(exercises).union(*(found.imported for found in names.values()))
    bound = {name for found in names.values() for name in found.bound} - steady
    helpers = [slot for slot in idle if names[slot].mentioned & bound <= names[slot].functions]
    variables = {name for slot in code if slot not in helpers for name in names[slot].bound} - steady
    while True:
        wanted = set(exercises).union(*(names[slot].mentioned for slot in code if slot not in idle))
        if wanted & BACK_DOORS:
            return []
        needed = [s for s in idle if wanted & (names[s].bound | names[s].mentioned & variables)]
        if not needed:
            return idle
        idle = [slot for slot in idle if slot not in needed]


@lru_cache(maxsize=1000)
def _names(source: str) -> Names:
    try:
        if len(source) > MAX_PARSED:
            raise ValueError
        top = symtable.symtable(source, "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # magics, perhaps: any word may be a name
        words = frozenset(re.findall(r"\w+", source))
        return Names(words, bound=words)
    tables = [top]
    for table in tables:
        tables += table.get_children()
    symbols = [s for table in tables for s in table.get_symbols() if s.is_global()]
    return Names(
        frozenset(s.get_name() for s in symbols) | BACK_DOORS.intersection(re.findall(r"\w+", source)),
        frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_imported()),
        frozenset(s.get_name() for s in symbols if s.is_namespace()),
    )
