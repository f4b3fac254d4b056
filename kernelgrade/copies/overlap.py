"""How much each pair of answers shares, from one product of sparse matrices."""

from collections.abc import Hashable, Sequence, Set

import numpy as np
from scipy import sparse

from kernelcourse.arrays import Array


def incidence(answers: Sequence[Set[Hashable]]) -> sparse.csr_array:
    """A row for each answer and a column for each feature, with 1 where the answer has it."""
    numbers: dict[Hashable, int] = {}
    columns = [numbers.setdefault(feature, len(numbers)) for answer in answers for feature in answer]
    starts = np.cumsum([0, *map(len, answers)])
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, np.array(columns, int), starts), shape=(len(answers), len(numbers)))


def shared(held: sparse.csr_array, weights: Array | float = 1.0) -> Array:
    """For each pair of rows, the total weight of the features that both have."""
    return ((held * np.float32(weights)).tocsr() @ held.T).toarray()


def normalised(products: Array) -> Array:
    """Inner products as cosines. An answer with no features is like no other."""
    lengths = np.sqrt(products.diagonal()).clip(1e-6)
    return products / lengths / lengths[:, None]


def cosines(answers: Sequence[Set[Hashable]]) -> Array:
    """The likeness of each pair from 0 to 1, with more weight on the rarer features."""
    held = incidence(answers)
    return normalised(shared(held, np.log((len(answers) + 1) / held.sum(axis=0))))
