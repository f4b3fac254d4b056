"""Run a rebuilt submission in a job, mark it from outside, and write down the graded notebook."""

import math
import re
from contextlib import closing

from kernelcourse.exercises import find
from kernelcourse.exercises.calling import Outcome
from kernelcourse.exercises.declaration import Arguments
from kernelgrade.demos import idle_demos
from kernelgrade.judging import judge
from kernelgrade.lesson import Json, Lesson, Part
from kernelgrade.rebuild import Slot
from kernelgrade.sandbox import Job, Sandbox, Stopped

SLACK = 1.5
"""An exercise gets this many times its time in the notebook, so that a pass there is a pass here."""
CELL_SECONDS = 5.0
SLOW_CELLS = 10
"""Once the cells have used this many cells' time, each further one gets a tenth of it."""


class Session:
    """Run All, except that a job which had to be ended is replaced by one that has run the same cells."""

    def __init__(self, sandbox: Sandbox, lesson: Lesson, patience: float) -> None:
        self.sandbox, self.lesson, self.patience = sandbox, lesson, patience
        self.cell_seconds = patience * max(
            [CELL_SECONDS, *(SLACK * find(e).seconds for e in lesson.exercises)]
        )
        self.history: list[tuple[str, float]] = []
        self.job: Job | None = None
        self.spent = 0.0

    def ready(self) -> Job:
        while self.job is None:
            self.job = Job(self.sandbox, self.lesson.imports, self.lesson.exercises, self.lesson.files)
            for entry in list(self.history):
                self._run(self.job, *entry)
                if self.job is None:
                    self.history.remove(entry)
                    break
        return self.job

    def run(self, source: str) -> Outcome:
        seconds = self.cell_seconds / (1 if self.spent < SLOW_CELLS * self.cell_seconds else 10)
        outcome = self._run(self.ready(), source, seconds)
        if self.job:
            self.history.append((source, seconds))
        return outcome

    def _run(self, job: Job, source: str, seconds: float) -> Outcome:
        job.allow(seconds + 1, f"Too slow: a cell gets {seconds:g} s.")  # the job first tries to stop itself
        before, outcome = job.used, self._request("run", source, seconds)
        self.spent += job.used - before
        return outcome

    def check(self, name: str, seed: int) -> Json:
        exercise, troubles = find(name), []
        seconds = SLACK * self.patience * exercise.seconds
        self.ready().allow(seconds, f"Too slow: all inputs together get {seconds:g} s.")

        def ask(arguments: Arguments) -> Outcome:
            outcome = self._request("ask", name, arguments)
            if outcome.kind == "stopped" or outcome.text.startswith(
                ("NameError", "MemoryError", "Permission")
            ):
                troubles.append(outcome.text.splitlines()[0] if outcome.text else "stopped")
            return outcome

        try:
            result = judge(exercise, ask, seed).result
        except OSError:
            raise
        except Exception as error:  # a fault of the exercise must cost neither this student nor the class
            return {"score": None, "trouble": f"the check itself failed ({type(error).__name__}: {error})"}
        return {
            "score": result.earned,
            "status": result.status,
            "mistake": result.mistake,
            "html": result._repr_mimebundle_()["text/html"],
            "trouble": troubles[0] if troubles and result.score < 1 else "",
        }

    def _request(self, *request: object) -> Outcome:
        try:
            return self.job.request(*request) if self.job else Outcome("stopped")
        except Stopped as why:
            self.close()
            self.sandbox.require_alive()
            return Outcome("stopped", text=str(why))

    def close(self) -> None:
        if self.job:
            self.job.close()
        self.job = None


def run_all(slots: list[Slot], session: Session, seed: int) -> list[Json]:
    """The graded notebook's cells. What grading found is in each one's metadata, under "kernelcourse"."""
    found: dict[Slot, Json] = {slot: {} for slot in slots}
    idle = idle_demos(slots, session.lesson.exercises)
    checks = {slot: slot.part.exercise for slot in slots if slot.part and slot.part.exercise}
    with closing(session):
        for slot in slots:
            if slot in checks:
                found[slot] = session.check(checks[slot], seed)
            elif slot.cell.kind == "code" and slot.cell.source.strip() and slot not in idle:
                found[slot] = _findings(session.run(slot.cell.source), slot.part)
        for slot, name in checks.items():
            # Cells are often run out of order, so the answer or its helper may stand below the check.
            is_below = any(later.cell.defines(name) for later in slots[slots.index(slot) :])
            if found[slot].get("status") != "correct" and (is_below or "NameError" in found[slot]["trouble"]):
                found[slot] = max(session.check(name, seed), found[slot], key=lambda it: it["score"] or 0)
    return [cell for i, slot in enumerate(slots) for cell in _as_cells(slot, found[slot], f"cell-{i}")]


def _findings(outcome: Outcome, part: Part | None) -> Json:
    failed = outcome.kind != "returned"
    found: Json = {"printed": outcome.printed, "error": outcome.text if failed else ""}
    if outcome.kind == "stopped":
        found["trouble"] = outcome.text
    if part and part.role == "test":
        # As in nbgrader, a last value that is a number is the score.
        score = float(outcome.value) if getattr(outcome.value, "shape", None) == () else math.inf
        found["score"] = 0.0 if failed or math.isnan(score) else min(max(score, 0.0), part.meta["points"])
    return found


def _as_cells(slot: Slot, found: Json, cell_id: str) -> list[Json]:
    part, source = slot.part, slot.cell.source
    cell: Json = {"cell_type": slot.cell.kind, "id": cell_id, "metadata": {"kernelcourse": found}}
    if part and part.role != "free":
        cell["metadata"]["nbgrader"] = part.meta
    if slot.role in ("answer", "written") and slot.is_untouched:
        found |= {"blank": True, "score": 0.0}
    if slot.cell.kind == "code":
        cell |= {"source": source, "execution_count": None, "outputs": _outputs(found)}
    else:
        cell["source"] = source if slot.is_untouched else defuse(source)
    if not (part and part.scheme):
        return [cell]
    scheme = f"**Mark scheme** (students do not see this)\n\n{part.scheme}"
    return [cell, {"cell_type": "markdown", "id": f"{cell_id}-scheme", "metadata": {}, "source": scheme}]


def _outputs(found: Json) -> list[Json]:
    outputs: list[Json] = []
    if found.get("printed"):
        outputs.append({"output_type": "stream", "name": "stdout", "text": found["printed"]})
    if error := found.get("error"):
        outputs.append({"output_type": "error", "ename": "", "evalue": error, "traceback": [error]})
    if "html" in found:
        data = {"text/plain": str(found["score"]), "text/html": found["html"]}
        outputs.append(
            {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}
        )
    return outputs


def defuse(markdown: str) -> str:
    """Formgrader shows Markdown unfiltered. A space of no width stops a tag or an image being one."""
    return re.sub(r"<(?=[A-Za-z/!?])|!(?=\[)|\\(?=href)", "\\g<0>\u200b", markdown)
