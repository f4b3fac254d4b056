"""Kernels on strings. Their points are an (n,) array of str."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kernelcourse.arrays import Array, Count, Positive, as_words
from kernelcourse.kernels.base import Family
from kernelcourse.kernels.families import Radial
from kernelcourse.kernels.formulas import over
from kernelcourse.kernels.pairwise import Profile, count_table, exp, feature_products


@dataclass(frozen=True)
class Spectrum(Family):
    """k(x, z) = Σₛ nₛ(x)nₛ(z), where nₛ(x) counts the substring s, of length k, in x, overlaps included."""

    k: Count

    reason = "it is the inner product of the two strings' counts of each substring s"

    def formula(self, *parts: str) -> str:
        return f"Σ_{{|s| = {self.k}}} n_s(x)·n_s(z)"

    def points(self, X: Any, name: str = "X") -> Array:
        return as_words(X, name)

    def counts(self, words: Array) -> Any:
        """An array, sparse if it is wide, with a row for each word and a column for each substring."""
        lengths = np.fromiter(map(len, words), int)
        text = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
        owner = np.repeat(np.arange(len(words)), lengths)  # the word that each letter is in
        starts = np.flatnonzero(lengths.cumsum()[owner] - np.arange(len(text)) >= self.k)
        if len(starts) == 0:
            return np.zeros((len(words), 1))

        digits = np.cumsum(np.bincount(text) > 0)[text] - 1  # the alphabet is numbered 0, 1, 2, …
        base, codes = digits.max() + 1, np.zeros_like(starts)
        for i in range(self.k):  # read each substring as a number in that base
            codes = codes * base + digits[starts + i]
            if codes.max() > len(codes):  # close the gaps, so that the numbers never overflow
                codes = np.unique(codes, return_inverse=True)[1]
        return count_table(owner[starts], codes, (len(words), codes.max() + 1))

    def _both(self, X: Array, Z: Array) -> tuple[Any, Any]:
        """The counts of X and of Z, with the same column for the same substring."""
        counts = self.counts(X if Z is X else np.concatenate([X, Z]))
        return (counts, counts) if Z is X else (counts[: len(X)], counts[len(X) :])

    factors = _both

    def gram(self, X: Array, Z: Array) -> Array:
        return feature_products(*self._both(X, Z), symmetric=Z is X)

    def gram_diagonal(self, X: Array) -> Array:
        return (self.counts(X) ** 2).sum(axis=1)


def edit_distances(X: Array, Z: Array) -> Array:
    """The fewest insertions, deletions and substitutions that turn each word of X into each of Z, (n, m)."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    return cdist(X.tolist(), Z.tolist(), scorer=Levenshtein.distance, dtype=np.float64)


@dataclass(frozen=True)
class EditDistance(Radial):
    """k(x, z) = exp(−LD(x, z)²/2ℓ²), with LD the Levenshtein distance. It is not PSD."""

    lengthscale: Positive = 1

    valid = False
    reason = "edit distance is not Euclidean, and this family has Gram matrices with negative eigenvalues"

    def formula(self, *parts: str) -> str:
        return f"exp(−{over('LD(x, z)²', 2 * self.lengthscale * self.lengthscale)})"

    def points(self, X: Any, name: str = "X") -> Array:
        return as_words(X, name)

    def distances(self, X: Array, Z: Array, profile: Profile) -> Array:
        return profile(edit_distances(X, Z) ** 2)

    def profile(self, r2: Array) -> Array:
        return exp(-0.5 * r2)

    def gram_ranking(self, X: Array, Z: Array) -> Array:
        return edit_distances(X, Z)

    def metric(self) -> str:
        return "edit"
