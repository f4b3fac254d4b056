"""Passing over a demonstration must change nothing that an answer can see."""

import itertools

from kernelgrade.lesson import Part
from kernelgrade.notebook import Cell
from kernelgrade.running.demos import idle_demos
from kernelgrade.running.slots import Slot

DEMOS = [
    "import math\ndef double(x): return 2 * x",
    "data = [1, 2]",
    "data.append(double(2))",
    "def grow(): data.append(len(data))",
    "grow()",
    "alias = data",
    "alias.reverse()",
    "def rebind():\n    global size\n    size = 7",
    "size = 1",
    "rebind()",
    "picture = double(math.pi)",
]
ANSWERS = ["data", "alias", "size", "double(3)", "math.e", "globals().get('picture')", "[x for x in data]"]


def notebook(demos, answer):
    cells = [Cell("code", source, is_as_released=True) for source in demos]
    own = Slot(Cell("code", f"def answer(): return {answer}"))
    return [*(Slot(cell, Part(cell, cell, {})) for cell in cells), own]


def outcome(slots):
    names = {}
    for source in [*(slot.cell.source for slot in slots), "result = answer()"]:
        try:
            exec(source, names)
        except NameError:
            continue
    return names.get("result")


def test_answer_sees_what_it_would_after_run_all():
    for answer, demos in itertools.product(ANSWERS, itertools.combinations(DEMOS, len(DEMOS) - 2)):
        slots = notebook(demos, answer)
        idle = idle_demos(slots, ["answer"])
        assert outcome([slot for slot in slots if slot not in idle]) == outcome(slots), (answer, demos)


def test_demonstrations_that_do_not_matter_are_passed_over():
    slots = notebook(DEMOS, "(lambda data: double(data))(1)")
    assert idle_demos(slots, ["answer"]) == slots[1:-1]
