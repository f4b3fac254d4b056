"""Turn an answer's outcomes into a mark and a message."""

from collections.abc import Sequence

from kernelcourse.exercises.calling import Outcome
from kernelcourse.exercises.cases import Case
from kernelcourse.exercises.diagnosis import Ask, Trials, diagnose
from kernelcourse.exercises.exercise import Exercise
from kernelcourse.exercises.messages import Result

EDGE_SCORE = 0.5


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
        if outcome.seconds + sum(earlier.seconds for _, earlier in trials) > exercise.seconds:
            outcome = Outcome("stopped", text=f"Too slow: all inputs together get {exercise.seconds:g} s.")
        trials.append((case, outcome))
        if outcome.kind == "stopped":
            break
    return _verdict(exercise, trials, ask)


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
    evidence = [f"Smallest input where it matters: {case}"] if case.arguments else []
    evidence.append(fault.detail)
    if outcome.printed:
        evidence.append(f"Your function printed:\n{outcome.printed.rstrip()}")
    score = kept(case.is_edge, fault.score)
    return Result(exercise.name, exercise.points, "wrong", score, advice, mistake, "\n".join(evidence))
