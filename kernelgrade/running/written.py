"""Find a written answer wherever the student typed or pasted it, so that the marker sees all of it."""

import re
from dataclasses import replace
from textwrap import indent

from kernelgrade.lesson import Part
from kernelgrade.notebook import Cell
from kernelgrade.running.slots import Slot

SHORT = 20
"""An answer of fewer words than this may only point to the real one, as "see below" does."""
PROSE = re.compile(r"[^\W\d]+[,.;:]? +[^\W\d]+[,.;:]? +[^\W\d]+")
CODE = re.compile(
    r"\s*(import|from|def|class|for|if|elif|while|with|return|assert|except|raise|[%!]\w*)\b|[^#'\"]*="
)
"""The start of a line of code, as against a comment, a string or a sentence typed into a code cell."""


def gather_written(slots: list[Slot], copies: list[Slot], part: Part) -> None:
    """Join every copy of the answer's cell, and the new text cells around it, into one."""
    start = end = slots.index(answer := copies[-1])
    while start > 0 and slots[start - 1].part in (None, part):
        start -= 1
    while end < len(slots) and slots[end].part in (None, part):
        end += 1
    near = [slot for slot in slots[start:end] if slot.cell.kind == "markdown"]
    pieces = [slot for slot in slots if slot in copies or slot in near]
    typed = [slot.cell for slot in pieces if not slot.is_untouched]
    if (
        not typed
        and start > 0
        and (question := slots[start - 1]).role == "free"
        and not question.is_untouched
    ):
        typed = [question.cell]  # it may have been typed into the question
    answer.cell = _joined(typed) if typed else replace(part.released, is_as_released=True)
    slots[:] = [slot for slot in slots if slot is answer or slot not in pieces]


def offer_stray_text(slots: list[Slot], answer: Slot) -> None:
    """Add the student's text from other cells to a blank or short answer. A blank one gets 0 unseen."""
    if len(answer.cell.source.split()) >= SHORT and not answer.is_untouched:
        return
    at = slots.index(answer)
    edited = [(i, slot) for i, slot in enumerate(slots) if not slot.is_untouched and slot.role != "written"]
    strays = [_stray_text(slot, is_beside=abs(i - at) == 1) for i, slot in edited]
    strays = [cell for cell in strays if cell.source.strip() not in answer.cell.source or cell.pictures]
    if strays:
        own = [] if answer.is_untouched else [answer.cell]
        answer.cell = _joined([*own, Cell("markdown", "*Found in other cells:*"), *strays])


def _stray_text(slot: Slot, is_beside: bool) -> Cell:
    """What the student added to this cell that could be meant as an answer, as Markdown."""
    given = f"{slot.part.released.source}\n{slot.part.master.source}" if slot.part else ""
    given_lines = {line.strip() for line in given.splitlines()} - {""}
    lines = [line for line in slot.cell.source.splitlines() if line.strip() not in given_lines]
    if slot.cell.kind == "markdown":
        return replace(slot.cell, source="\n".join(lines))
    is_all_comment = all(line.lstrip()[:1] in "#" for line in lines)
    if not (slot.role == "own" and (is_beside or is_all_comment)):
        is_inside_function = "def " in slot.cell.source  # where indented text explains the code
        lines = [
            line for line in lines if _holds_prose(line) and not (is_inside_function and line[0].isspace())
        ]
    return Cell("markdown", indent("\n".join(lines), "    "))


def _holds_prose(line: str) -> bool:
    """Whether a line of a code cell has three words in a row outside its code."""
    remark = re.sub(r"^[^#'\"]*", "", line) if CODE.match(line) else line
    return bool(PROSE.search(remark))


def _joined(cells: list[Cell]) -> Cell:
    source = "\n\n".join(dict.fromkeys(cell.source for cell in cells))
    return Cell("markdown", source, pictures=tuple(dict.fromkeys(p for cell in cells for p in cell.pictures)))
