"""Line a submission up with its master, so that it holds each graded cell once and the master's tests."""

from dataclasses import replace

from kernelcourse.study.cells import places
from kernelgrade.lesson import Lesson, Part
from kernelgrade.notebook import Cell, Notebook
from kernelgrade.running.slots import Slot
from kernelgrade.running.written import gather_written, offer_stray_text


def align(notebook: Notebook, lesson: Lesson) -> list[Slot]:
    slots = _recognise(lesson.with_given_cells_marked(notebook), lesson)
    for i, part in enumerate(lesson.parts):
        if part.role == "free":
            continue
        if not (copies := [slot for slot in slots if slot.part is part]):
            copies = [Slot(Cell(part.master.kind, "", is_as_released=True), part, is_absent=True)]
            slots.insert(_place_of_absent(slots, lesson.parts[i + 1 :]), copies[0])
        if part.role in ("answer", "written") and part.master.kind == "code":
            _choose_answer(slots, copies, part)
        elif part.role in ("answer", "written"):
            gather_written(slots, copies, part)
        else:
            _restore(slots, copies, part)
    for slot in slots:
        if slot.role == "written" and slot.cell.kind == "markdown":
            offer_stray_text(slots, slot)
    return slots


def _recognise(cells: list[Cell], lesson: Lesson) -> list[Slot]:
    found = zip(cells, places(cells, [part.released for part in lesson.parts]), strict=True)
    return [Slot(cell, None if place is None else lesson.parts[place]) for cell, place in found]


def _place_of_absent(slots: list[Slot], later: list[Part]) -> int:
    """Just before the next part of the lesson that the notebook does hold."""
    return next((i for part in later for i, slot in enumerate(slots) if slot.part is part), len(slots))


def _choose_answer(slots: list[Slot], copies: list[Slot], part: Part) -> None:
    """Let the last cell that defines the function stand for the answer. The others still run."""
    defining = [slot for slot in slots if slot.cell.defines(part.name)]
    if len(copies) == 1 and copies[0].is_untouched and defining and defining[0] is not copies[0]:
        slots.remove(copies[0])  # the stub would undo an answer written in a new cell above it
        slots.insert(slots.index(defining[0]), copies[0])
    for slot in copies:
        slot.part = None
    max([slot for slot in defining if not slot.part] or copies, key=slots.index).part = part


def _restore(slots: list[Slot], copies: list[Slot], part: Part) -> None:
    """Put the master's cell where the last copy is, or below the last copy of the answer cell."""
    name = part.exercise
    last = max(copies + [slot for slot in slots if name and slot.cell.name == name], key=slots.index)
    cell = replace(part.master if part.role == "test" else part.released, is_as_released=True)
    slots.insert(slots.index(last) + 1, Slot(cell, part, is_absent=copies[0].is_absent, checks=name))
    for slot in copies:
        if not name or slot.is_absent or (slot is last and slot.is_untouched):
            slots.remove(slot)
        else:  # it earns nothing itself, but the student checked here, and it may hold their own code
            slot.part, slot.checks = None, name
