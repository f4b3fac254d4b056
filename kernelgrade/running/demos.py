"""Find the demonstrations that grading can pass over: those that no cell which runs could notice."""

from kernelgrade.running.names import BACK_DOORS, names_in
from kernelgrade.running.slots import Slot


def idle_demos(slots: list[Slot], exercises: list[str]) -> list[Slot]:
    """The master's own cells, unedited, that neither set nor could change a variable that matters."""
    code = [slot for slot in slots if slot.has_code]
    names = {slot: names_in(slot.cell.source) for slot in code}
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
