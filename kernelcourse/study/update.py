"""Carry a student's answers and own cells into a new version of a lesson, and keep the old file."""

import json
from datetime import date
from pathlib import Path
from urllib.parse import quote

from kernelcourse.lessons import write_atomically
from kernelcourse.study.cells import cell_digest, digest
from kernelcourse.study.saved import Json, Notebook

KEPT = "earlier-versions"
"""The folder for old files. It lies beside the lessons' folders, so it is not handed in with one."""
LOCKS = ("nbgrader", "deletable", "editable")


def update(path: Path, original: Path, work: Path) -> str:
    """Bring the copy at `path`, in the folder `work`, up to its `original`. Say what was done, if any."""
    try:
        old = Notebook(path, Notebook(original))
        if old.age() == "later":
            raise ValueError("it seems to be a later version than the one installed")
        return f"{path.stem}: updated. {_replace(old, work)}".strip() if old.age() == "older" else ""
    except (ValueError, OSError) as why:
        return f"{path.stem}: left as it is, because {why}."


def _replace(old: Notebook, work: Path) -> str:
    """The old file is copied first, and then replaced in one step, so this can be interrupted anywhere."""
    saved_on = date.fromtimestamp(old.path.stat().st_mtime)
    kept = f"{KEPT}/{old.path.stem}.{saved_on}.{digest(old.data)[:8]}.ipynb"
    cells, record, news = _merged_cells(old), dict(old.lesson.record), _news(old) if old.typed else ""
    if news:
        link = quote(kept if old.path.parent == work else f"../{kept}")
        note = f"> **Updated on {date.today()}.** {news} [The old file]({link}) is kept."
        cells.insert(0, {"cell_type": "markdown", "id": digest(note), "metadata": {}, "source": note})
        record["cells"] += f" {cell_digest(note)}"  # so that it is never taken for the student's text
    metadata = old.lesson.json["metadata"] | (old.json.get("metadata") or {}) | {"kernelcourse": record}
    text = json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}, indent=1)
    write_atomically(work / kept, old.data)
    if old.path.read_bytes() != old.data:
        raise ValueError("it was saved during the update. Start again")
    write_atomically(old.path.resolve(), text.encode())
    return news


def _merged_cells(old: Notebook) -> list[Json]:
    """The lesson's cells, with each of the student's in its place, or behind the cell that it followed."""
    lesson, stand_ins = old.lesson, _stand_ins(old)
    given = [{"id": f"cell-{i}"} | raw for i, raw in enumerate(lesson.json["cells"])]
    placed = [
        (place, given[place])
        for place, new in enumerate(lesson.cells)
        if place not in stand_ins and not old.defines(new.name)  # an empty answer would undo the student's
    ]
    at = -1
    for i, (cell, raw, place) in enumerate(zip(old.cells, old.json["cells"], old.places, strict=True)):
        metadata = raw.get("metadata") or {}
        own = raw | {"id": f"{digest(old.data)}-{i}"}
        own["metadata"] = {key: value for key, value in metadata.items() if key not in LOCKS}
        if place is None:
            placed += [] if cell.is_as_released else [(at, own)]
            continue
        new = lesson.cells[place]
        is_same = (cell.kind, cell.source) == (new.kind, new.source)
        if stand_ins[place] != i:  # a second copy, or the other half of a cell that was split
            placed += [(at, own | {"metadata": metadata})] if is_same or not cell.is_as_released else []
            continue
        if not new.name:
            at = place
        elif not _was_moved_up(old, i, place):  # an answer that was moved stays among the cells that it needs
            at = max(at, place)
        if cell.is_as_released and not is_same:
            placed.append((at, given[place]))
        elif is_same or cell_digest(new.source) in old.handed_out:
            placed.append(
                (at, raw | {"id": given[place]["id"], "metadata": metadata | given[place]["metadata"]})
            )
        else:  # both the student and the course have changed it
            placed += [(at, given[place]), (at, own)]
    return [raw for _, raw in sorted(placed, key=lambda pair: pair[0])]


def _was_moved_up(old: Notebook, i: int, place: int) -> bool:
    """Whether the next of the course's own cells below cell i stands above its place in the lesson."""
    below = (it for it in old.places[i + 1 :] if it is not None and not old.lesson.cells[it].name)
    return next(below, place) < place


def _stand_ins(old: Notebook) -> dict[int, int]:
    """For each place in the lesson, the saved cell that takes it: the one with its id, else the first."""
    found: dict[int, int] = {}
    for i, (cell, place) in enumerate(zip(old.cells, old.places, strict=True)):
        if place is not None and (place not in found or cell.id == old.lesson.cells[place].id):
            found[place] = i
    return found


def _news(old: Notebook) -> str:
    """What has changed for the student."""
    lesson = old.lesson
    absent = [lesson.cells[place].name for place in sorted(lesson.answers.difference(old.places))]
    added = [name for name in absent if name not in old.checks]
    typed = [(it, place) for it, place in zip(old.cells, old.places, strict=True) if not it.is_as_released]
    sentences = ["Your answers and your own cells are carried over."]
    if added:
        sentences.append(f"New to answer: {', '.join(added)}.")
    if dropped := [cell.name for cell, place in typed if cell.name and place is None]:
        sentences.append(f"No longer asked: {', '.join(dropped)}.")
    if any(cell_digest(lesson.cells[at].source) not in old.handed_out for _, at in typed if at is not None):
        sentences.append("Where the course has changed a cell that you typed in, yours is below the new one.")
    return " ".join(sentences)
