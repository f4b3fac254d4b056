"""`kc.progress()`: the marks that the saved notebooks earn, and what to see to before handing them in."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from kernelcourse.study.afresh import best, run_afresh
from kernelcourse.study.cells import saved_share
from kernelcourse.study.saved import Notebook, grading_of, saved_lessons

FOOTNOTE = "These are the points for checked exercises, as last saved. A person marks the written answers."
AGES = {
    "older": "A newer version is installed. Start the course again to carry your work into it.",
    "later": "It seems to be a later version than the one installed, so these marks may be incomplete.",
}


@dataclass
class Row:
    title: str
    points: float
    earned: float = 0
    notes: list[str] = field(default_factory=list)

    @property
    def marks(self) -> str:
        return f"{self.earned:g} of {self.points:g}"


class Progress(list[Row]):
    def __repr__(self) -> str:
        rows = ["\n    ".join([f"{row.title:26} {row.marks}", *row.notes]) for row in self]
        return "\n".join([*rows, FOOTNOTE])

    def _repr_html_(self) -> str:
        cell = '<td style="text-align:left;vertical-align:top;white-space:pre-line;min-width:6em">{}</td>'
        rows = [map(escape, [row.title, row.marks, "\n".join(row.notes)]) for row in self]
        body = "".join(f"<tr>{''.join(map(cell.format, row))}</tr>" for row in rows)
        return f'<table class="kc-progress" style="margin-left:0">{body}</table>{FOOTNOTE}'


def progress(folder: str | Path = ".") -> Progress:
    """Run the notebooks saved in `folder` afresh, as grading would. No file is changed."""
    copies = saved_lessons(Path(folder))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        rows = list(pool.map(_row, map(Notebook, copies), copies.values()))
    return Progress([*rows, Row("in all", sum(row.points for row in rows), sum(row.earned for row in rows))])


def _row(lesson: Notebook, path: Path) -> Row:
    points = {name: grading_of(lesson.json["cells"][i]).get("points", 0) for name, i in lesson.checks.items()}
    row = Row(path.stem, sum(points.values()))
    try:
        notebook = Notebook(path, lesson)
    except (ValueError, OSError) as why:
        row.notes.append(f"It cannot be marked, because {why}.")
        return row
    if notebook.age() in AGES:
        row.notes.append(AGES[notebook.age()])
    if notebook.typed or any(saved_share(notebook.messages, name) for name in points):
        _mark(notebook, points, row)
    else:
        row.notes.append("not started")
    return row


def _mark(notebook: Notebook, points: dict[str, float], row: Row) -> None:
    run, untried = run_afresh(notebook), []
    for name, worth in points.items():
        share, trouble = best(run, name)
        row.earned += round(share * worth, 4)
        if saved_share(notebook.messages, name) > share + 1e-3:
            trouble = f"Its saved check gives more, but it fails when run afresh. {trouble}"
        elif share < 1 and (trouble == "not tried" or not notebook.defines(name)):
            untried.append(name)
        if share < 1 and name not in untried:
            row.notes.append(f"{name}: {round(share * worth, 4):g} of {worth:g}. {trouble}".strip())
    typed = [ending for step, ending in run if step.statement and notebook.cells[step.cell] in notebook.typed]
    if errors := [ending.trouble for ending in typed if ending.trouble]:
        row.notes.append(f"A cell of yours fails when run afresh. {errors[0]}")
    if untried:
        row.notes.append(f"not tried: {', '.join(untried)}")
    if blank := [name for name, text in notebook.written_answers().items() if not text]:
        row.notes.append(f"blank written answer: {', '.join(blank)}")
