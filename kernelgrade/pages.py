"""A student's feedback page, and the instructor's report."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import jinja2
from markupsafe import Markup

from kernelgrade.course import Submission
from kernelgrade.gradebook import graded_cells
from kernelgrade.lesson import Lesson, Part
from kernelgrade.markup import to_html

_pages = jinja2.Environment(
    loader=jinja2.PackageLoader("kernelgrade"), autoescape=True, trim_blocks=True, auto_reload=False
)
_pages.filters |= {"markdown": to_html, "points": lambda x: "–" if x is None else f"{round(x, 2):g}"}


def feedback_page(submission: Submission) -> str:
    """Of the master it shows only what the student was given."""
    cells, lesson, sections = graded_cells(submission.graded), submission.lesson, []
    for part in lesson.parts:
        if (cell := cells.get(name := part.master.name)) is None or part.role == "locked":
            continue
        found, source = (
            cell["metadata"].get("kernelcourse", {}),
            "".join(cell["source"]).replace("\u200b", ""),
        )
        if part.role in ("test", "task"):
            source = "" if part.exercise else part.released.source
            if part.released.source != part.master.source:  # an error would quote the hidden tests
                found = {"error": "A test failed." if found.get("error") else ""}
        sections.append(
            {
                "part": part,
                "question": question(lesson, part) if part.role == "written" else "",
                "source": source,
                "found": found,
                "verdict": Markup(found.get("html", "")),  # the check's own, in which the answer is escaped
                "mark": submission.marks.cells.get(name),
                "comment": submission.marks.comments.get(name),
            }
        )
    own = [cell for cell in submission.graded.get("cells", []) if "nbgrader" not in cell["metadata"]]
    failed = [
        ("".join(c["source"]), error)
        for c in own
        if (error := c["metadata"].get("kernelcourse", {}).get("error"))
    ]
    return _pages.get_template("feedback.html").render(vars(submission), sections=sections, failed=failed)


def question(lesson: Lesson, part: Part) -> str:
    """The text above a written answer, from its last heading on."""
    above = lesson.parts[max(0, next(i for i, p in enumerate(lesson.parts) if p is part) - 1)].released
    return re.split(r"(?m)^#+ .*$", above.source)[-1] if above.kind == "markdown" else ""


@dataclass
class Tally:
    """What the report keeps of one lesson's submissions."""

    lesson: Lesson
    statuses: Counter[str] = field(default_factory=Counter)
    scores: dict[str, list[float | None]] = field(default_factory=lambda: defaultdict(list))
    mistakes: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, submission: Submission) -> None:
        for name, cell in graded_cells(submission.graded).items():
            if mark := submission.marks.cells.get(name):
                self.scores[name].append(mark.score)
            if mistake := cell["metadata"]["kernelcourse"].get("mistake"):
                self.mistakes[name.removeprefix("check_"), mistake] += 1

    def table(self) -> list[dict[str, Any]]:
        rows = []
        for part in self.lesson.parts:
            if scores := self.scores.get(part.master.name):
                known, points = [score for score in scores if score is not None], part.meta["points"]
                full, none = sum(s >= points for s in known), sum(s <= 0 < points for s in known)
                rows.append(
                    {
                        "name": part.exercise or part.master.name,
                        "points": points,
                        "mean": sum(known) / len(known) if known else None,
                        "counts": [full, len(known) - full - none, none, len(scores) - len(known)],
                    }
                )
        return rows

    def schemes(self) -> list[tuple[Part, str, str]]:
        """Each written answer, its question and the master's answer."""
        written = [part for part in self.lesson.parts if part.role == "written" or part.scheme]
        return [
            (p, question(self.lesson, p), re.split(".*BEGIN MARK SCHEME", p.master.source)[0])
            for p in written
        ]


def report_page(**contents: Any) -> str:
    return _pages.get_template("report.html").render(contents)
