"""`kc.compare(3)`: a student's written answers, beside the model answers and their mark schemes."""

import json
import re
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

from kernelcourse.lessons import NOTEBOOKS
from kernelcourse.study.saved import Notebook, grading_of, saved_lessons

if TYPE_CHECKING:
    from IPython.display import Markdown

FILE = "answers.model"
"""Lies beside a lesson only in a handout that was made with --model-answers."""


def compare(lesson: int | str, folder: str | Path = ".") -> "Markdown":
    """Show the model answer to each question of this lesson that has an answer saved in `folder`."""
    from IPython.display import Markdown

    copies = saved_lessons(Path(folder))
    names = {name: it for it in copies for name in (it.stem.partition("-")[0], it.stem)}
    if not (original := names.get(str(lesson).zfill(2))):
        choices = ", ".join(it.stem for it in copies)
        raise ValueError(f"lesson: there is no {lesson!r}. Choose from {choices}.")
    if (models := _installed_models(original, copies[original])) is None:
        return Markdown("This copy of the course has no model answers. A clone has, and a handout may.")
    parts = []
    for name, text in Notebook(copies[original], Notebook(original)).written_answers().items():
        parts.append(f"### {name.replace('_', ' ').capitalize()}")
        if not text:
            parts.append("Write your own answer first, and save the lesson.")
        elif name in models:
            quoted = indent(re.sub("<(?=[^ =])", "< ", text), "> ", lambda _: True)  # so that it opens no tag
            parts += ["**Your answer**", quoted, "**Model answer**", models[name]]
    return Markdown("\n\n".join(parts) or "This lesson has no written questions.")


def model_answers(master: Path) -> dict[str, str]:
    """Each written answer of a master, with its mark scheme, as Markdown."""
    models = {}
    for raw in json.loads(master.read_bytes())["cells"]:
        if raw["cell_type"] == "markdown" and grading_of(raw).get("solution"):
            text = re.sub(".*BEGIN MARK SCHEME.*", "\n**Mark scheme**\n", "".join(raw["source"]))
            text = re.sub(".*(END MARK SCHEME|(BEGIN|END) SOLUTION).*", "", text)
            models[grading_of(raw)["grade_id"]] = text
    return models


def _installed_models(original: Path, copy: Path) -> dict[str, str] | None:
    """From the handout, or from the clone that the package or the student's folder lies in."""
    if original.with_name(FILE).exists():
        return json.loads(original.with_name(FILE).read_bytes())
    clones = [NOTEBOOKS.parent, copy.resolve().parent.parent.parent]
    masters = (clone / "solutions" / original.stem / original.name for clone in clones)
    return next((model_answers(master) for master in masters if master.exists()), None)
