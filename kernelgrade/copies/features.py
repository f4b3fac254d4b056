"""The small pieces by which answers are compared. Rewording or renaming leaves most of them as they were."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Iterator

Features = set[tuple[str, ...]]
WORD = re.compile(r"[^\W_]+")
STEM = 5
"""Words are the same if they start with the same five letters."""
LONG_STRING = r"\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''"
TOKEN = re.compile(
    rf"(?P<remark>#[^\n]*|(?m:^)[ \t]*(?:{LONG_STRING}))|(?P<string>{LONG_STRING}|\"[^\"\n]*\"|'[^'\n]*')"
    r"|(?P<attribute>\.[^\W\d]\w*)|(?P<name>[^\W\d]\w*)|\d+\.?\d*|\*\*|[-+*/=!<>]=|[^\s\\]|\n"
)
FIXED_NAMES = {*keyword.kwlist, *dir(builtins), "np", "kc", "scipy", "math"}
RUN = 4
"""Code is compared by runs of this many tokens."""


def word_stems(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("λ", "lambda")
    return [word[:STEM] for word in WORD.findall(plain)]


def word_pairs(text: str) -> Features:
    """Each two words that stand at most three apart, in their order."""
    stems = word_stems(text)
    return {pair for gap in (1, 2, 3) for pair in zip(stems, stems[gap:], strict=False)}


def token_runs(code: str) -> Features:
    """The runs of tokens within each statement. It is all one whether a value is named or returned."""
    runs = Features()
    for tokens in _statements(code):
        if tokens[0] not in ("def", "import", "from"):
            start = 2 if tokens[:2] == ["name", "="] else tokens[0] == "return"
            padded = ["", *tokens[start:], ""]
            runs.update(zip(*(padded[shift:] for shift in range(RUN)), strict=False))
    return runs


def _statements(code: str) -> Iterator[list[str]]:
    """The tokens of each, with every variable called "name" and every string "string"."""
    tokens, depth = [], 0
    for match in TOKEN.finditer(f"{code}\n"):
        token, kind = match[0], match.lastgroup
        if kind in ("name", "string"):
            tokens.append(token if token in FIXED_NAMES else kind)
        elif token != "\n" and kind != "remark":
            tokens.append(token)
            depth += (token in "([{") - (token in ")]}")
        elif token == "\n" and depth <= 0 and tokens:
            yield tokens
            tokens, depth = [], 0


def remarks(code: str, with_docstrings: bool = True) -> str:
    """The comments, and the long strings that start a line."""
    found = (match[0] for match in TOKEN.finditer(code) if match.lastgroup == "remark")
    return "\n".join(text for text in found if with_docstrings or text.startswith("#"))
