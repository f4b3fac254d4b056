"""From a submission to its graded cells.

One quick pass settles most notebooks. One that lost points in it gets a second chance for each way in
which that pass differed from the student's own Run All, and each test keeps its best score.
"""

from dataclasses import dataclass

from kernelgrade.lesson import Lesson
from kernelgrade.notebook import Notebook
from kernelgrade.results import Finding, GradedCell, defuse
from kernelgrade.running.alignment import align
from kernelgrade.running.demos import idle_demos
from kernelgrade.running.doubts import Doubts
from kernelgrade.running.execution import Execution
from kernelgrade.running.session import SLACK, CellRun, Session
from kernelgrade.running.slots import Slot
from kernelgrade.sandbox.jobs import Sandbox

QUICK_SECONDS, PATIENT_SECONDS = 5.0, SLACK * 60
"""The time that a cell gets in the first pass, and in a patient one."""
OLDER_COPY = "This is an older copy of the lesson, or its cells for this question were deleted"


@dataclass(frozen=True)
class Autograder:
    sandbox: Sandbox
    seed: int
    patience: float

    def grade(self, notebook: Notebook, lesson: Lesson) -> list[GradedCell]:
        slots = align(notebook, lesson)
        executions = self._executions(notebook, lesson, slots)
        findings = {slot: _cell_finding(slot, executions[0].runs.get(slot, CellRun())) for slot in slots}
        doubts = Doubts(notebook, executions[0])
        for test in [slot for slot in slots if slot.role == "test"]:
            findings[test] = _test_finding(test, executions, doubts, slots)
        if notebook.release != lesson.released.release:
            _explain_absent_answers(slots, findings)
        return [_graded(slot, findings[slot]) for slot in slots]

    def _executions(self, notebook: Notebook, lesson: Lesson, slots: list[Slot]) -> list[Execution]:
        """The passes that the notebook needs, with the most forgiving first."""

        def execute(cells: list[Slot], seconds: float, goes_on: bool = True) -> Execution:
            return Execution(cells, Session(self.sandbox, lesson, self.patience, seconds), self.seed, goes_on)

        idle = idle_demos(slots, lesson.exercises)
        needed = [slot for slot in slots if slot not in idle]
        executions = [quick := execute(needed, QUICK_SECONDS)]
        lost = [slot for slot in slots if slot.role == "test" and _was_tried_and_lost(slot, quick)]
        doubts = Doubts(notebook, quick)
        if any(_could_gain_from_patience(test, doubts) for test in lost):
            executions.insert(0, execute(slots, PATIENT_SECONDS))
        if any(run.went_on for run in quick.runs.values()) and any(executions[0].share(t) < 1 for t in lost):
            executions.append(execute(needed, QUICK_SECONDS, goes_on=False))
        return executions


def _was_tried_and_lost(test: Slot, execution: Execution) -> bool:
    if execution.share(test) == 1:
        return False
    return not test.checks or execution.best(test.checks).is_tried or bool(execution.troubles)


def _could_gain_from_patience(test: Slot, doubts: Doubts) -> bool:
    """Whether more time for a cell, or a demonstration that was passed over, could change the score."""
    trouble = doubts.trouble_behind(test)
    if trouble and trouble.kind == "stopped":
        return bool(trouble.statement)  # an answer's own time limit is the same in every pass
    return not test.checks or doubts.is_below_saved(test) or bool(trouble and trouble.kind == "machine")


def _cell_finding(slot: Slot, run: CellRun) -> Finding:
    finding = Finding(printed=run.printed, error="\n\n".join(trouble.text for trouble in run.troubles))
    finding.note = next((trouble.summary for trouble in run.troubles if trouble.kind == "stopped"), "")
    if slot.role in ("answer", "written") and slot.is_untouched:
        finding.is_blank, finding.score = True, 0.0
    return finding


def _test_finding(test: Slot, executions: list[Execution], doubts: Doubts, slots: list[Slot]) -> Finding:
    assert test.part
    execution = max(executions, key=lambda it: it.share(test))
    finding = _cell_finding(test, execution.runs.get(test, CellRun()))
    finding.score = round(execution.share(test) * test.part.points, 4)
    finding.doubt = doubts.about(test) if execution.share(test) < 1 else ""
    if name := test.checks:
        answer = execution.best(name)
        _show_as_answer(answer.slot, name, slots)
        if result := answer.check.result:
            finding.verdict = result.html
            finding.mistake = "" if finding.doubt else result.mistake
        else:
            finding.score = None
    return finding


def _show_as_answer(best: Slot | None, name: str, slots: list[Slot]) -> None:
    """Where several cells define a function, let the one that earned the score stand for the answer."""
    shown = next((slot for slot in slots if slot.part and slot.part.name == name), None)
    if best and shown and not best.part and not best.is_untouched:
        best.part, shown.part = shown.part, None


def _explain_absent_answers(slots: list[Slot], findings: dict[Slot, Finding]) -> None:
    """A question may have been added to the master after this notebook was handed out."""
    tests = {slot.checks: slot for slot in slots if slot.role == "test"}
    for slot in slots:
        if slot.part and slot.is_absent and slot.role in ("answer", "written") and slot.is_untouched:
            test = tests.get(slot.part.name, slot)
            if test.is_absent and not findings[test].score:
                findings[test] = Finding(0.0, is_blank=True, error=f"{OLDER_COPY}.", doubt=OLDER_COPY)


def _graded(slot: Slot, finding: Finding) -> GradedCell:
    cell = slot.cell
    source = defuse(cell.source) if cell.kind == "markdown" and not _is_the_masters(slot) else cell.source
    name = slot.part.name if slot.part and slot.role != "free" else ""
    return GradedCell(cell.kind, source, name, cell.pictures, finding)


def _is_the_masters(slot: Slot) -> bool:
    """`is_untouched` is not enough to trust a cell's HTML, because it goes by the notebook's own record."""
    return bool(slot.part and slot.cell.source.strip() == slot.part.released.source.strip())
