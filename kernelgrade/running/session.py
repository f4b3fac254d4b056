"""A notebook's kernel as the grader sees it: run a cell, or check an exercise, within limits."""

import re
from dataclasses import dataclass, field

from kernelcourse.exercises.calling import Outcome
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.exercises.messages import Lead, Result
from kernelcourse.exercises.program import Line
from kernelgrade.authoring.recorder import encode, judges_name
from kernelgrade.lesson import Lesson
from kernelgrade.running.judging import judge
from kernelgrade.sandbox.jobs import Job, Sandbox, Stopped

SLACK = 1.5
"""Code gets this many times the time that it may take in the notebook, so that a pass there is one here."""
LINE_SECONDS = 0.25
"""The time for finding the faulty line of an answer of which nothing else can be said."""
SLOW_CELLS = 5
"""Once the cells have used this many cells' time, each further one gets a tenth of it."""


@dataclass(frozen=True)
class Trouble:
    """An error, or a limit that was passed."""

    kind: str
    """An outcome's `failure`, or "stopped"."""
    text: str
    statement: str = ""
    """The statement that did not finish, if it was one of a cell's."""

    @property
    def summary(self) -> str:
        return self.text.partition("\n")[0][:200].rstrip(".")


@dataclass(frozen=True)
class CellRun:
    printed: str = ""
    value: float | None = None
    """The last expression, if it is a number. True is infinity."""
    troubles: list[Trouble] = field(default_factory=list)
    went_on: bool = False
    """Whether statements were run after one that failed, as Jupyter would not have done."""


@dataclass(frozen=True)
class Check:
    result: Result | None
    """None if the check itself failed."""
    troubles: list[Trouble]
    fails_only_unseen: bool = False

    @property
    def share(self) -> float:
        return self.result.score if self.result else 0.0


class Session:
    """A job that has to be ended is replaced by one that has run the same cells."""

    def __init__(self, sandbox: Sandbox, lesson: Lesson, patience: float, cell_seconds: float) -> None:
        self.sandbox, self.lesson, self.patience = sandbox, lesson, patience
        self.cell_seconds = patience * cell_seconds
        self.history: list[tuple[str, float, bool]] = []
        self.job: Job | None = None
        self.spent = 0.0

    def run(self, source: str, goes_on: bool = True) -> CellRun:
        """Run a cell. If it `goes_on`, a statement that fails does not end it."""
        seconds = self.cell_seconds / (1 if self.spent < SLOW_CELLS * self.cell_seconds else 10)
        outcome = self._run(self._ready(), source, seconds, goes_on)
        if self.job:
            self.history.append((source, seconds, goes_on))
        return _cell_run(outcome, source)

    def check(self, name: str, seed: int) -> Check:
        source, troubles = self.lesson.source, []
        exercise, judges = source.exercises[name], judges_name(source, source.homes[name])
        seconds = SLACK * self.patience * exercise.seconds

        def start_clock() -> None:
            self._ready().allow(seconds, f"Too slow: all inputs together get {seconds:g} s.")

        def ask(arguments: Arguments) -> Outcome:
            outcome = self._request("ask", name, encode(arguments, judges))
            if outcome.text and (kind := "stopped" if outcome.kind == "stopped" else outcome.failure):
                troubles.append(Trouble(kind, outcome.text))
            return outcome

        try:
            judgement = judge(exercise, ask, seed, start_clock)
        except OSError:
            raise
        except Exception as error:  # a fault of the exercise must cost neither this student nor the class
            return Check(None, [Trouble("", f"the check itself failed ({type(error).__name__}: {error})")])
        result = judgement.result
        if result.needs_lead and not (result.mistake or troubles or judgement.fails_only_unseen):
            result = result.with_lead(self._find_line(name))
        return Check(result, troubles, judgement.fails_only_unseen)

    def close(self) -> None:
        if self.job:
            self.job.close()
        self.job = None

    def _find_line(self, name: str) -> Lead | None:
        self._ready().allow(2 * LINE_SECONDS, "")
        match self._request("find_line", name, LINE_SECONDS).value:
            case [str(function), str(number), str(text), str(sentence)] if re.fullmatch("[0-9]{1,6}", number):
                return Lead(Line(function[:100], int(number), text), sentence[:300])
        return None

    def _ready(self) -> Job:
        while self.job is None:
            self.job = Job(self.sandbox, self.lesson)
            for entry in list(self.history):
                self._run(self.job, *entry)
                if self.job is None:
                    self.history.remove(entry)
                    break
        return self.job

    def _run(self, job: Job, source: str, seconds: float, goes_on: bool) -> Outcome:
        job.allow(1.1 * seconds + 1, f"Too slow: a cell gets {seconds:g} s.")  # it first tries to stop itself
        before, outcome = job.used, self._request("run", source, seconds, goes_on)
        self.spent += job.used - before
        return outcome

    def _request(self, *request: object) -> Outcome:
        try:
            return self.job.request(*request) if self.job else Outcome("stopped")
        except Stopped as why:
            self.close()
            self.sandbox.require_alive()
            return Outcome("stopped", text=str(why))


def _cell_run(outcome: Outcome, source: str) -> CellRun:
    """Unpack the reply of the worker's `run`. Students' code can forge it, so any other form is a crash."""
    match outcome.value:
        case [value, str(went_on), [*failed]] if value is None or getattr(value, "shape", None) == ():
            troubles = [_trouble(item) for item in failed]
            return CellRun(outcome.printed, None if value is None else float(value), troubles, bool(went_on))
    return CellRun(troubles=[Trouble("stopped", outcome.text or "Python crashed.", source)])


def _trouble(item: object) -> Trouble:
    match item:
        case [str(kind), str(text), str(statement)]:
            return Trouble(kind, text[:1000], statement)
    return Trouble("stopped", "Python crashed.")
