"""Let a figure run the student's function, and say truthfully whose results it shows."""

import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from markupsafe import Markup

from kernelcourse.exercises.calling import Printed, explain, plain
from kernelcourse.exercises.comparison import require_array
from kernelcourse.exercises.exercise import Function, Wrong
from kernelcourse.exercises.stopping import TooSlow, time_limit

AGREES = "Your result here agrees with the course's."
DIFFERS = Markup("<b>Your result here differs from the course's</b>, so the text's numbers may not apply.")


class Yours:
    """The student's function, as it is now defined. Where it fails, a figure takes the course's results.

    `claim` says which parts of the figure come from the function. One picture may take `seconds`.
    """

    def __init__(self, answer: Any, claim: str = "Drawn with your {}.", seconds: float = 3) -> None:
        self.answer, self.claim, self.seconds = answer, claim, seconds
        variables = getattr(answer, "__globals__", vars(sys.modules["__main__"])) if callable(answer) else {}
        names = [name for name, value in variables.items() if value is answer and not name.startswith("_")]
        own = getattr(answer, "__name__", "function")
        self.name = own if own in names or not names else names[0]
        self.variables = variables if names else {own: answer}
        self.problem, self.is_stopped, self.is_drawing = "", False, False
        self.agreements: list[bool] = []

    def is_redefined(self) -> bool:
        return self.variables.get(self.name) is not self.answer

    @property
    def is_in_use(self) -> bool:
        return self.answer is not None and not self.problem

    def draw(self, update: Callable[[], Any]) -> Any:
        """Run `update` with the student's function. If any call fails, run all of it again without."""
        if self.is_redefined() or not self.is_stopped:
            self.answer, self.problem, self.is_stopped = self.variables.get(self.name), "", False
        self.agreements, self.is_drawing = [], True
        try:
            if not self.is_in_use:
                return update()
            try:
                with (
                    redirect_stdout(Printed(0)),
                    warnings.catch_warnings(action="ignore"),
                    time_limit(self.seconds),
                ):
                    return update()
            except (Exception, SystemExit, TooSlow, KeyboardInterrupt) as error:
                self.problem, self.agreements = self._in_words(error), []
                self.is_stopped = isinstance(error, TooSlow | KeyboardInterrupt)
            return update()
        finally:
            self.is_drawing = False

    def __call__(self, *arguments: Any, expected: Any, invariant: Function | None = None) -> Any:
        """The student's result, or else `expected`, which comes from the library or from a recording.

        Where right results are not unique, invariant(result, *arguments) stands for the result.
        """
        if not self.is_drawing:
            return self.draw(partial(self, *arguments, expected=expected, invariant=invariant))
        if not self.is_in_use:
            return expected
        value = plain(self.answer(*map(deepcopy, arguments)))
        value = require_array(invariant(value, *arguments) if invariant else value, np.shape(expected))
        self.agreements.append(abs(value - expected).max() <= 1e-3 * max(np.abs(expected).max(), 1e-3))
        return value

    @property
    def note(self) -> Markup:
        """Whose results the last picture shows."""
        if not self.agreements:
            return Markup("Drawn with the course's code. {}").format(self.problem)
        return Markup(self.claim).format(self.name) + " " + (AGREES if all(self.agreements) else DIFFERS)

    def _in_words(self, error: BaseException) -> str:
        if isinstance(error, NotImplementedError):
            return f"Once you have written {self.name} and run its cell, the figure will use it."
        if isinstance(error, Wrong):
            return f"The result of your {self.name} cannot be drawn: {error.detail}."
        if isinstance(error, TooSlow | KeyboardInterrupt):
            how = f"stopped after {self.seconds:g} s" if isinstance(error, TooSlow) else "interrupted"
            line = explain(error, self.answer).partition("\n")[2]
            return f"Your {self.name} was {how}, and is left out until you run its cell again.\n{line}"
        return f"Your {self.name} led to {explain(error, self.answer)}"
