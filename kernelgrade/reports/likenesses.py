"""Likely copies, as similar.csv lists them and as the report sets them side by side."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup
from rapidfuzz.distance import Indel

from kernelgrade.copies.search import Copy
from kernelgrade.reports.rows import as_text, csv_bytes, labelled

FIELDS = ["student", "other", "lesson", "question", "why"]
MAX_PAIRS = 100
MIN_RUN = 3
"""Shared text is highlighted from this many words or signs in a row."""


class Sides(NamedTuple):
    question: str
    why: str
    left: Markup
    right: Markup


@dataclass(frozen=True)
class Comparison:
    who: str
    other: str
    lesson: str
    sides: list[Sides]


def similar_csv(copies: list[Copy]) -> bytes:
    lines = sorted([it.work.student, it.other.student, it.lesson, it.question, it.why] for it in copies)
    return csv_bytes([FIELDS, *([*map(as_text, line)] for line in lines)])


def students_in(copies: list[Copy]) -> set[str]:
    return {work.student for copy in copies for work in (copy.work, copy.other) if not work.is_the_courses}


def comparisons(copies: list[Copy]) -> list[Comparison]:
    """The pairs with the most evidence, each with all of its answers to one lesson."""
    pairs = defaultdict(list)
    for copy in copies:
        who, other = (labelled(work.name, work.student) for work in (copy.work, copy.other))
        pairs[who, other, copy.lesson].append(copy)
    closest = sorted(pairs, key=lambda pair: -sum(copy.strength for copy in pairs[pair]))[:MAX_PAIRS]
    return [Comparison(*pair, [*map(_sides, pairs[pair])]) for pair in closest]


def _sides(copy: Copy) -> Sides:
    texts = [re.findall(r"\s*(?:\w+|\S)", work.answers[copy.question]) for work in (copy.work, copy.other)]
    left, right = ([token.strip().casefold() for token in text] for text in texts)
    runs = [run for run in Indel.opcodes(left, right).as_matching_blocks() if run.size >= MIN_RUN]
    spans = [(run.a, run.size) for run in runs], [(run.b, run.size) for run in runs]
    return Sides(copy.question, copy.why, *map(_highlighted, texts, spans))


def _highlighted(tokens: list[str], spans: list[tuple[int, int]]) -> Markup:
    html, done = Markup(), 0
    for start, size in spans:
        before, run = "".join(tokens[done:start]), "".join(tokens[start : start + size])
        html, done = html + Markup("{}<mark>{}</mark>").format(before, run), start + size
    return html + "".join(tokens[done:])
