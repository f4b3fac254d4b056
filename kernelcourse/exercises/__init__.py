"""Check an answer, or ask for a hint. The inputs and the right results come from each lesson's recording."""

import os
from collections import Counter
from difflib import get_close_matches
from pathlib import Path

from kernelcourse.exercises.calling import asking
from kernelcourse.exercises.exercise import Function
from kernelcourse.exercises.faulty_line import find_line
from kernelcourse.exercises.marking import mark
from kernelcourse.exercises.messages import Hint, Result
from kernelcourse.exercises.recording import Recording, read_recording, recorded_names
from kernelcourse.lessons import lesson_folders

_hints_given: Counter[str] = Counter()


def check(name: str, answer: Function) -> Result:
    """Try `answer` on the exercise's inputs, and say how it did."""
    recording = find(name)
    result = mark(recording.exercise, asking(recording.exercise, answer), recording.cases)
    # nbgrader gives full marks to a cell that neither raises nor shows a score, and nbval passes it.
    mode = os.environ.get("NBGRADER_EXECUTION")
    if (mode == "autograde" and result.score == 0) or (mode == "validate" and result.score < 1):
        raise AssertionError(result.message)
    if result.needs_lead:
        return result.with_lead(find_line(recording.folder, name, answer))
    return result


def hint(name: str | Function) -> Hint:
    """The next hint for the exercise, given by its name or its function. After the last they start again."""
    name = getattr(name, "__name__", str(name))
    hints = find(name).exercise.hints
    number = _hints_given[name] % len(hints)
    _hints_given[name] += 1
    return Hint(f"{name}: hint {number + 1} of {len(hints)}", hints[number])


def find(name: str) -> Recording:
    """Where two lessons share an exercise, the one whose folder the notebook is in has its say."""
    folders = sorted(lesson_folders(), key=lambda folder: folder.name != Path.cwd().name)
    for folder in folders:
        if name in recorded_names(folder):
            return read_recording(folder, name)
    close = get_close_matches(str(name), [it for folder in folders for it in recorded_names(folder)], n=1)
    advice = f"Is it {close[0]!r}? If not, is" if close else "Is"
    raise ValueError(f"name: there is no exercise {name!r}. {advice} the handout with its lesson installed?")
