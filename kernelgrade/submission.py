"""One student's, or one team's, work on one lesson, as it passes through grading."""

from dataclasses import dataclass, field

from kernelgrade.intake.attempt import Choice
from kernelgrade.lesson import Lesson
from kernelgrade.lms.name import Name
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
    name: Name = field(default_factory=Name)
    """From the class sheet, or else the gradebook, or else the download."""

    @property
    def name_in_download(self) -> Name:
        origin = self.choice.handed_in.origin
        return Name.read(origin.name or origin.label)
