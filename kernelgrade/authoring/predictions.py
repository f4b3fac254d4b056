"""Read a prediction from a master's text cell, and fold it so that a reader chooses before seeing the answer.

A prediction runs from its question to the end of its cell:

    **Predict:** what does a huge λ do to the weights?

    - [ ] They grow.
      - The reply to this choice, on one line.
    - [x] They shrink.
      - The reply to the right choice.

    The explanation, of any length.
"""

import re
from dataclasses import dataclass

MARK = "**Predict:**"
RESEMBLANCE = re.compile(r"\*\*predict(:\*\*|\*\*:)|^\s*[-*+] \[x\] .*\n +[-*+] ", re.I | re.M)
CHOICE = re.compile(r"- \[([ x])\] (\S.*)\n +- (\S.*)\n")
BOX = "border: 1px solid #999999; border-radius: 4px; margin: 0 0 6px; padding: 4px 10px"


@dataclass(frozen=True)
class Choice:
    text: str
    reply: str
    is_right: bool


@dataclass(frozen=True)
class Prediction:
    """Each text is Markdown, except that a choice holds only plain words and mathematics."""

    before: str
    """What the cell says ahead of the question."""
    question: str
    choices: tuple[Choice, ...]
    explanation: str

    def folded(self) -> str:
        """The cell that students get. No script may run in it, so each choice holds the explanation."""
        explanation = _fold("The explanation, for when you have tried it below", self.explanation)
        boxes = [
            _fold(it.text, f"**{'Right' if it.is_right else 'Not so'}.** {it.reply}\n\n{explanation}", BOX)
            for it in self.choices
        ]
        return f"{self.before}{MARK} {self.question}\n\n" + "\n".join(boxes)


def _fold(summary: str, body: str, style: str = "margin: 0") -> str:
    head = f'<details style="{style}">\n<summary style="cursor: pointer">{summary}</summary>'
    return f"{head}\n\n{body}\n\n</details>"


def read_prediction(source: str) -> Prediction | None:
    """The prediction in a text cell, if it has one. A malformed one would show its answer, and is refused."""
    if not RESEMBLANCE.search(source):
        return None
    before, mark, rest = source.partition(MARK)
    if not mark or MARK in rest or RESEMBLANCE.search(before):
        raise ValueError(f"a cell holds one prediction, which begins with {MARK} and runs to the cell's end")
    question, _, rest = re.sub(r"\n[ \t]+\n", "\n\n", rest + "\n").partition("\n\n")
    choices = []
    while match := CHOICE.match(rest):
        choices.append(Choice(match[2].strip(), match[3].strip(), match[1] == "x"))
        rest = rest[match.end() :]
    if (
        not 2 <= len(choices) <= 4
        or rest[:1] not in "\n"
        or re.search(r"^\s*[-*+] \[.?\] ", question + rest, re.M)
    ):
        raise ValueError(
            "after its question and a blank line, a prediction needs two to four choices, each a line "
            "'- [ ] choice' and a line '  - reply', and then a blank line"
        )
    if sum(choice.is_right for choice in choices) != 1:
        raise ValueError("a prediction needs exactly one right choice, marked '- [x]'")
    if any(re.search("[*`<]", re.sub(r"\$.+?\$", "", choice.text)) for choice in choices):
        raise ValueError("a choice holds only plain words and mathematics: no *, ` or <")
    if not question.strip() or not rest.strip():
        raise ValueError("a prediction needs a question before its choices, and an explanation after them")
    if re.search(r"^#+ ", re.sub(r"(?s)```.*?```", "", rest), re.M):
        raise ValueError("a heading would be folded into the prediction's explanation. Give it a new cell.")
    return Prediction(before, question.strip(), tuple(choices), rest.strip())
