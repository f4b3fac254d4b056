"""Line a submission up with its master, so that it holds each graded cell once and the master's tests."""

import re
from dataclasses import dataclass, replace
from textwrap import indent

from kernelgrade.lesson import Cell, Lesson, Part


@dataclass(eq=False)
class Slot:
    """A cell of the rebuilt notebook, and the part of the lesson that it stands for, if any."""

    cell: Cell
    part: Part | None = None

    @property
    def role(self) -> str:
        return self.part.role if self.part else "own"

    @property
    def is_untouched(self) -> bool:
        return bool(self.part and self.cell.source.strip() == self.part.released.source.strip())


def rebuild(cells: list[Cell], lesson: Lesson) -> list[Slot]:
    slots = _recognise(cells, lesson)
    for i, part in enumerate(lesson.parts):
        if part.role == "free":
            continue
        if not (copies := [slot for slot in slots if slot.part is part]):
            copies = [Slot(Cell(part.master.kind, ""), part)]
            slots.insert(_place_of_lost(slots, lesson.parts[i + 1 :]), copies[0])
        if part.role in ("answer", "written") and part.master.kind == "code":
            _settle_answer(slots, copies, part)
        elif part.role in ("answer", "written"):
            _settle_written(slots, copies, part)
        else:
            _restore(slots, copies, part)
    for slot in slots:
        if slot.role == "written" and slot.cell.kind == "markdown" and slot.is_untouched:
            _offer_strays(slots, slot)
    return slots


def _recognise(cells: list[Cell], lesson: Lesson) -> list[Slot]:
    """By nbgrader's id, else by the cell's own id, else by its text."""
    names = {part.master.name: part for part in lesson.parts if part.master.name}
    ids = {part.master.id: part for part in lesson.parts if part.master.id}
    texts = [part.released.source.strip() for part in lesson.parts]
    unique = {text: part for text, part in zip(texts, lesson.parts, strict=True) if texts.count(text) == 1}
    return [Slot(c, names.get(c.name) or ids.get(c.id) or unique.get(c.source.strip())) for c in cells]


def _place_of_lost(slots: list[Slot], later: list[Part]) -> int:
    """Just before the next part of the lesson that is still there."""
    return next((i for part in later for i, slot in enumerate(slots) if slot.part is part), len(slots))


def _settle_answer(slots: list[Slot], copies: list[Slot], part: Part) -> None:
    """The answer is the last cell to define the function. The others still run."""
    defining = [slot for slot in slots if slot.cell.defines(part.master.name)]
    if len(copies) == 1 and copies[0].is_untouched and defining and defining[0] is not copies[0]:
        slots.remove(copies[0])  # the stub would undo an answer written in a new cell above it
        slots.insert(slots.index(defining[0]), copies[0])
    for slot in copies:
        slot.part = None
    max([slot for slot in defining if not slot.part] or copies, key=slots.index).part = part


def _settle_written(slots: list[Slot], copies: list[Slot], part: Part) -> None:
    """Gather the text of every copy and of the new cells around it, so that the marker sees all of it."""
    start = end = slots.index(answer := copies[-1])
    while start > 0 and slots[start - 1].part in (None, part):
        start -= 1
    while end < len(slots) and slots[end].part in (None, part):
        end += 1
    near = [slot for slot in slots[start:end] if slot.cell.kind == "markdown"]
    pieces = [slot for slot in slots if slot in copies or slot in near]
    texts = [slot.cell.source for slot in pieces if slot.cell.source.strip() and not slot.is_untouched]
    if (
        not texts
        and start > 0
        and (question := slots[start - 1]).role == "free"
        and not question.is_untouched
    ):
        texts = [question.cell.source]  # it may have been typed into the question
    answer.cell = replace(part.released, source="\n\n".join(dict.fromkeys(texts)) or part.released.source)
    slots[:] = [slot for slot in slots if slot is answer or slot not in pieces]


def _offer_strays(slots: list[Slot], answer: Slot) -> None:
    """A blank answer gets 0 unseen, so show the marker any cell of the student's that could be meant."""
    at = slots.index(answer)
    texts = [
        slot.cell.source if slot.cell.kind == "markdown" else indent(slot.cell.source, "    ")
        for i, slot in enumerate(slots)
        if slot.role == "own" and slot.cell.source.strip() and (abs(i - at) == 1 or _is_prose(slot.cell))
    ]
    if texts:
        answer.cell = replace(answer.cell, source="\n\n".join(["*Found in other cells:*", *texts]))


def _is_prose(cell: Cell) -> bool:
    return cell.kind == "markdown" or not re.search(r"(?m)^[ \t]*[^#\s]", cell.source)


def _restore(slots: list[Slot], copies: list[Slot], part: Part) -> None:
    """Put the master's cell where the last copy is, or below the last copy of the answer cell."""
    name = part.exercise
    last = max(copies + [slot for slot in slots if name and slot.cell.name == name], key=slots.index)
    slots.insert(slots.index(last) + 1, Slot(part.master if part.role == "test" else part.released, part))
    for slot in copies:
        if name and slot.cell.kind == "code" and not slot.is_untouched and slot.cell.source:
            slot.part = None  # it earns nothing, but may hold the student's own code
        else:
            slots.remove(slot)
