"""Turn an answer's outcomes into a mark and a message."""

from collections.abc import Sequence
from dataclasses import replace

from kernelcourse.exercises.calling import Ask, printed_text
from kernelcourse.exercises.cases import Case
from kernelcourse.exercises.diagnosis import Trials, diagnose
from kernelcourse.exercises.exercise import Exercise
from kernelcourse.exercises.messages import Result

EDGE_SCORE = 0.5
ENDLESS = (
    "Your answer had to be stopped. If it has a `while` loop, must that end? "
    "Floats seldom become exactly equal, or stop changing altogether."
)


def mark(exercise: Exercise, ask: Ask, cases: Sequence[Case]) -> Result:
    """Judge the answer that `ask` runs, which may live in another process."""
    trials: Trials = []
    for case in cases:
        outcome = ask(case.arguments)
        if outcome.kind == "not tried" and not trials:
            advice = f'Write your answer in the cell above. For a nudge, run `kc.hint("{exercise.name}")`.'
            return Result(exercise.name, exercise.points, "not tried", 0.0, advice)
        if outcome.kind == "forbidden":
            mistake = (
                f"Your answer calls `{outcome.text}`. Ready-made code earns nothing here: "
                "the exercise is to build this yourself."
            )
            return Result(exercise.name, exercise.points, "wrong", 0.0, mistake=mistake)
        trials.append((case, outcome))
        if outcome.kind == "stopped":
            break
    result = _verdict(exercise, trials, ask)
    if typeset := getattr(exercise.judge, "html", None):  # a proof is shown line by line, right or wrong
        # It has just one case, so grading's private seed leaves it no trials.
        return replace(result, working=typeset(trials[0][1].value), needs_lead=False) if trials else result
    return result


def _verdict(exercise: Exercise, trials: Trials, ask: Ask) -> Result:
    faults = [(case, outcome, fault) for case, outcome in trials if (fault := case.fault(outcome))]
    if not faults:
        return Result(exercise.name, exercise.points, "correct", 1.0)

    def kept(is_edge: bool, score: float) -> float:
        return max(score, EDGE_SCORE) if is_edge else score

    case, outcome, fault = min(faults, key=lambda found: kept(found[0].is_edge, found[2].score))
    shown_first = sorted(trials, key=lambda trial: trial[0] is not case)
    is_complete = trials[-1][1].kind != "stopped"
    mistake = diagnose(exercise, shown_first, fault, ask) if is_complete else fault.mistake
    advice = "It works on ordinary inputs. What is left is an edge case." if case.is_edge else ""
    if outcome.line and outcome.kind == "stopped":
        advice = f"{advice} {ENDLESS}".strip()
    evidence = [f"Smallest input where it matters: {case}"] if case.arguments else []
    evidence += filter(None, [fault.detail, printed_text(outcome.printed)])
    return Result(
        exercise.name,
        exercise.points,
        "wrong",
        kept(case.is_edge, fault.score),
        advice,
        mistake,
        "\n".join(evidence),
        line=outcome.line.number if outcome.line else None,
        needs_lead=is_complete and not fault.score and mistake not in exercise.sentences,
    )
