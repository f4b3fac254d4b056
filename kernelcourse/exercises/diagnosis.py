"""Name the mistake behind a wrong answer. A name is given only if it accounts for every input."""

import re

import numpy as np

from kernelcourse.exercises.calling import Ask, Outcome
from kernelcourse.exercises.cases import REFERENCE, Case
from kernelcourse.exercises.comparison import agree
from kernelcourse.exercises.exercise import Exercise, Wrong
from kernelcourse.exercises.slips import ERRORS, slips

Trials = list[tuple[Case, Outcome]]


def diagnose(exercise: Exercise, trials: Trials, fault: Wrong, ask: Ask) -> str:
    """The most specific sentence that fits. `fault` is that of the first trial, which the student sees."""
    return (
        declared_mistake(exercise, trials)
        or fault.mistake
        or known_error(trials[0][1])
        or common_slip(exercise, trials)
        or misused_parameter(exercise, trials, ask)
    )


def declared_mistake(exercise: Exercise, trials: Trials) -> str:
    """The sentence of the exercise's own mistake that behaves just as the answer does."""
    if all(outcome.kind != "returned" for _, outcome in trials):
        return ""  # two answers that always crash need have nothing else in common
    likeness = {  # errors of one type count as alike, and of two matches the one in the same words wins
        sentence: sum(
            _complaint(outcome) == _complaint(case.outcome_of(sentence)) for case, outcome in trials
        )
        for sentence in exercise.sentences
        if all(case.alike(outcome, case.outcome_of(sentence)) for case, outcome in trials)
    }
    return max(likeness, key=likeness.__getitem__, default="")


def _complaint(outcome: Outcome) -> str:
    return outcome.text.partition("\n")[0]


def known_error(outcome: Outcome) -> str:
    """The mistake behind an error that has only one usual cause."""
    causes = (sentence for pattern, sentence in ERRORS.items() if re.search(pattern, outcome.text))
    return next(causes, "")


def common_slip(exercise: Exercise, trials: Trials) -> str:
    """The slip that turns each right result into the answer's."""
    if exercise.judge or exercise.invariant or len(trials) < 3:
        return ""
    results = [(outcome.value, case) for case, outcome in trials]
    if not all(isinstance(value, np.ndarray) for got, case in results for value in (got, case.expected)):
        return ""
    with np.errstate(all="ignore"):
        for sentence, slip in slips(*max(results, key=lambda result: abs(result[1].expected).sum())):
            guesses = ((got, np.asarray(slip(case.expected, case))) for got, case in results)
            if all(agree(got, guess, exercise.tolerance) for got, guess in guesses):
                return sentence
    return ""


def misused_parameter(exercise: Exercise, trials: Trials, ask: Ask) -> str:
    """Set each real parameter to 1 in turn, and see whether the answer ignores it or becomes right."""
    if not (varied := real_parameters(exercise, [case for case, _ in trials])):
        return ""
    failures = [(case, outcome) for case, outcome in trials if case.fault(outcome)]
    if 2 * len(failures) <= len(trials):
        return ""
    if not all(isinstance(o.value, np.ndarray) and np.isfinite(o.value).all() for _, o in failures):
        return ""
    for i in varied:
        name, at_one = exercise.parameters[i], [case.with_one_at(i) for case, _ in failures]
        outcomes = [ask(case.arguments) for case in at_one]
        if all(case.alike(before, after) for (case, before), after in zip(failures, outcomes, strict=True)):
            return f"Your result does not change when `{name}` does."
        if all(map(_is_telling_pass, at_one, outcomes)):
            return f"Your answer is right when `{name}` is 1, but not in general. Look at how it enters."
    return ""


def real_parameters(exercise: Exercise, cases: list[Case]) -> list[int]:
    """The places of the parameters that are real numbers in every case, unless the exercise has a judge."""
    places = () if exercise.judge else range(len(exercise.parameters))
    return [i for i in places if all(isinstance(case.arguments[i], float) for case in cases)]


def _is_telling_pass(case: Case, outcome: Outcome) -> bool:
    """A pass says nothing if the input is out of range, or if the right result is just zero."""
    reference = case.outcome_of(REFERENCE)
    return isinstance(reference.value, np.ndarray) and bool(reference.value.any()) and not case.fault(outcome)
