"""What running a submission found, and the notebook in autograded/ that shows it in Formgrader."""

import re
from dataclasses import dataclass, field

from kernelgrade.authoring.release import KERNEL
from kernelgrade.lesson import Lesson, Part
from kernelgrade.notebook import Picture
from kernelgrade.storage import Json, digest

NO_WIDTH = "\u200b"


@dataclass
class Finding:
    """What grading found in one cell."""

    score: float | None = None
    """None where a person has to give it, or where the cell earns nothing itself."""
    is_blank: bool = False
    printed: str = ""
    error: str = ""
    verdict: str = ""
    """The check's message, as HTML in which the student's text is escaped."""
    mistake: str = ""
    doubt: str = ""
    """Why a person must look before the score counts."""
    note: str = ""
    """Something for the instructor to know, which does not put the score in doubt."""


@dataclass
class GradedCell:
    kind: str
    source: str
    """As Formgrader shows it: a student's Markdown has been through `defuse`."""
    name: str = ""
    """nbgrader's id, if the cell stands for an answer, a test or a locked cell of the master."""
    pictures: tuple[Picture, ...] = ()
    finding: Finding = field(default_factory=Finding)

    @property
    def text(self) -> str:
        """The source as the student typed it."""
        return self.source.replace(NO_WIDTH, "")

    @property
    def digest(self) -> str:
        return digest(self.source + "".join(picture.base64 for picture in self.pictures))

    @property
    def tag(self) -> str:
        """A digest that is short enough for a marker's CSV."""
        return self.digest[:8]


@dataclass
class GradedNotebook:
    cells: list[GradedCell] = field(default_factory=list)
    inputs: str = ""
    """A digest of the submission, and of all else that its scores depend on."""

    @property
    def named(self) -> dict[str, GradedCell]:
        return {cell.name: cell for cell in self.cells if cell.name}

    def to_json(self, lesson: Lesson) -> Json:
        parts, cells = {part.name: part for part in lesson.parts if part.name}, []
        for i, cell in enumerate(self.cells):
            part = parts.get(cell.name)
            cells.append(_cell_json(cell, part) | {"id": f"cell-{i}"})
            if cell.finding.doubt:
                cells.append(_aside(f"cell-{i}-doubt", "Please look", defuse(cell.finding.doubt)))
            if part and part.scheme:
                cells.append(_aside(f"cell-{i}-scheme", "Mark scheme", part.scheme))
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        metadata["kernelcourse"] = {"digest": self.inputs}
        return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}

    @classmethod
    def from_json(cls, raw: Json) -> "GradedNotebook":
        cells = [_cell_from(cell) for cell in raw["cells"] if "kernelcourse" in cell["metadata"]]
        return cls(cells, raw["metadata"]["kernelcourse"]["digest"])


def defuse(markdown: str) -> str:
    """Stop each tag, image and link in TeX from being one, since Formgrader shows Markdown unfiltered."""
    return re.sub(r"<(?=[A-Za-z/!?])|!(?=\[)|\\(?=href)", rf"\g<0>{NO_WIDTH}", markdown)


def _cell_json(cell: GradedCell, part: Part | None) -> Json:
    metadata = {"kernelcourse": vars(cell.finding)} | ({"nbgrader": part.meta} if part else {})
    raw: Json = {"cell_type": cell.kind, "metadata": metadata, "source": cell.source}
    if cell.kind == "code":
        raw |= {"execution_count": None, "outputs": _outputs(cell.finding)}
    if cell.pictures:
        raw["source"] += _picture_links(len(cell.pictures))
        raw["attachments"] = {f"picture-{i}": {p.media_type: p.base64} for i, p in enumerate(cell.pictures)}
    return raw


def _cell_from(raw: Json) -> GradedCell:
    attachments = raw.get("attachments", {}).values()
    pictures = tuple(Picture(*item) for attachment in attachments for item in attachment.items())
    source = "".join(raw["source"]).removesuffix(_picture_links(len(pictures)))
    name = raw["metadata"].get("nbgrader", {}).get("grade_id", "")
    return GradedCell(raw["cell_type"], source, name, pictures, Finding(**raw["metadata"]["kernelcourse"]))


def _picture_links(count: int) -> str:
    links = "".join(f"\n\n![A pasted picture](attachment:picture-{i})" for i in range(count))
    return links and f"{links}\n\n<style>.nbgrader_cell img {{ max-width: 100% }}</style>"


def _aside(cell_id: str, title: str, text: str) -> Json:
    source = f"**{title}** (students do not see this)\n\n{text}"
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}


def _outputs(finding: Finding) -> list[Json]:
    outputs: list[Json] = []
    if finding.printed:
        outputs.append({"output_type": "stream", "name": "stdout", "text": finding.printed})
    if error := finding.error:
        outputs.append({"output_type": "error", "ename": "", "evalue": error, "traceback": [error]})
    if finding.verdict:
        data = {"text/plain": str(finding.score), "text/html": finding.verdict}
        outputs.append(
            {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}
        )
    return outputs
