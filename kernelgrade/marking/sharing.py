"""Who marks which answers, and in what order."""

from collections.abc import Mapping
from itertools import groupby

from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from kernelgrade.copies.features import word_stems
from kernelgrade.copies.overlap import cosines
from kernelgrade.marking.answers import Answer


def shares(answers: list[Answer], markers: list[str], held: Mapping[tuple, str]) -> dict[str, list[Answer]]:
    """Even shares, each of as few questions as may be. An answer that a marker has `held` stays theirs."""
    ordered = in_marking_order(answers)
    given = {answer: held[answer.key] for answer in ordered if answer.key in held}
    room = dict.fromkeys(markers, 0)
    load = {marker: list(given.values()).count(marker) for marker in markers}
    for _ in range(len(ordered) - len(given)):
        room[min(markers, key=lambda marker: load[marker] + room[marker])] += 1
    places = (marker for marker in markers for _ in range(room[marker]))
    given |= {answer: next(places) for answer in ordered if answer not in given}
    return {marker: [answer for answer in ordered if given[answer] == marker] for marker in markers}


def in_marking_order(answers: list[Answer]) -> list[Answer]:
    """Question by question, with like answers together."""
    ordered = sorted(answers, key=lambda it: (it.lesson.name, it.lesson.parts.index(it.part), it.tag))
    return [
        answer for _, group in groupby(ordered, lambda it: it.part) for answer in _by_likeness(list(group))
    ]


def _by_likeness(answers: list[Answer]) -> list[Answer]:
    """The leaves of a tree in which the answers that share the most words are joined first."""
    if len(answers) < 3:
        return answers
    distances = 1 - cosines([set(word_stems(answer.cell.text)) for answer in answers])
    tree = linkage(squareform(distances.clip(0), checks=False), "average")
    return [answers[i] for i in leaves_list(tree)]
