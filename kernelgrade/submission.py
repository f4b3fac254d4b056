"""One student's, or one team's, work on one lesson, as it passes through grading."""

from dataclasses import dataclass, field

from kernelgrade.intake.attempt import Choice
from kernelgrade.lesson import Lesson
from kernelgrade.marks import Marks
from kernelgrade.results import GradedNotebook


@dataclass
class Submission:
    student: str
    lesson: Lesson
    choice: Choice
    graded: GradedNotebook = field(default_factory=GradedNotebook)
    """Empty if there is a `problem`."""
    problem: str = ""
    is_fresh: bool = False
    """Whether it was run just now, rather than found up to date in autograded/."""
    doubts: list[str] = field(default_factory=list)
    """Reasons to doubt that the right file was graded, or that it is all there is to mark."""
    notes: list[str] = field(default_factory=list)
    marks: Marks = field(default_factory=Marks)
