"""Score a kernel for splice junctions: require its proof, and cross-validate it on fixed folds."""

from collections import Counter
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from kernelcourse import datasets
from kernelcourse.arrays import Array
from kernelcourse.exercises.comparison import require_array, require_close, show
from kernelcourse.exercises.exercise import Function, Wrong
from kernelcourse.kernels import Kernel

SCORED, FOLDS = 1500, 5
STEPS = {
    0.62: "Substring counts get there, with `kc.Spectrum` and a tuned λ.",
    0.76: "The junction is always in the middle, so let the kernel see where things are (rule 6).",
    0.91: "Compare the two sequences position by position, and add up the matches (rule 1).",
    0.945: "Reward letters that match together: short words at each position, or a power of your kernel.",
    0.96: "Keep the features that join several letters, and let the middle count for more than the ends.",
}
"""Each accuracy that earns a further share of the points, and a way to reach it."""
TOO_GOOD = 0.99  # the best designs that have not seen the labels stay below 98%
SWAMPED = "lam is so small beside the kernel's values that rounding swamps the fit"
NOISE = 0.002  # three sequences
ZERO = 1e-12  # a prediction this small has no sign


def is_right(y: Array, predictions: Array) -> Array:
    """Which predictions have the sign of their label. One that is 0, up to rounding, has not."""
    return y * predictions > ZERO


def _is_built_in(kernel: Kernel) -> bool:
    return type(kernel).__module__.startswith("kernelcourse.kernels.") and all(
        map(_is_built_in, kernel.parts)
    )


def examine(kernel: Any, sequences: list[str]) -> Any:
    """Whether the rules prove the kernel, its Gram matrix, and a corner of that from other batches."""
    if not isinstance(kernel, Kernel):
        return None if kernel is None else f"a {type(kernel).__name__}"
    if not (_is_built_in(kernel) and kernel.is_psd):
        return [False, None, None]
    return [True, kernel(sequences), kernel(sequences[4::-1], sequences[7:1:-1])]


def proved_gram(value: Any, n: int) -> Array:
    """The (n, n) Gram matrix from what `examine` found, if the kernel is a proved one."""
    if not (isinstance(value, list) and len(value) == 3):
        raise Wrong(
            f"expected a kernel, got {show(value)}",
            "Return the kernel object that the rules build, without calling it on sequences.",
        )
    if not require_array(value[0], ()):
        raise Wrong(
            "its `proof()` fails, or one of its parts is a class of your own",
            "Your kernel comes with no proof. Build it by the rules, from the PSD kernels of `kc`.",
        )
    K, corner = require_array(value[1], (n, n)), require_array(value[2], (5, 6))
    if abs(corner - K[4::-1, 7:1:-1]).max() > 1e-5 * abs(K[:8, :8]).max():
        raise Wrong(
            "k(x, z) changed when the same sequences came in other company",
            "Your ψ or f looks at the whole batch, or at its order. The rules need a function of one "
            "sequence alone.",
        )
    return K


def _shuffle(n: int) -> Array:
    """The file is sorted by class, so its order would give the labels away. RandomState never changes."""
    return np.random.RandomState(0).permutation(n)


@cache
def shuffled_splice() -> tuple[Array, Array, Array]:
    """The sequences, their kinds, and y = ±1 for a junction or none. The first SCORED are scored."""
    sequences, kinds = datasets.splice()
    order = _shuffle(len(kinds))
    return sequences[order], kinds[order], np.where(kinds[order] == "N", -1.0, 1.0)


def _scored_sequences() -> list[str]:
    """The sequences alone. This runs beside the answer, where loading the labels is a forbidden call."""
    rows = Path(datasets.__file__).with_name("splice.csv").read_text(encoding="utf-8").split()[1:]
    return [rows[i].partition(",")[0] for i in _shuffle(len(rows))[:SCORED]]


def _inverse_root(A: Array, shift: float) -> Array:
    """The upper triangular matrix with root·rootᵀ = (A + shift·I)⁻¹, found a block of columns at a time.

    SciPy's LAPACK would do this too, but it holds Python's lock, and grading judges several designs at once.
    """
    root = np.zeros(A.shape, A.dtype)
    blocks = [slice(start, start + 125) for start in range(0, len(A), 125)]
    for i, new in enumerate(blocks):
        B = np.empty((new.start, len(A[new])), A.dtype)
        for it in blocks[:i]:
            B[it] = root[: it.stop, it].T @ A[: it.stop, new]
        rest = A[new, new] + shift * np.eye(B.shape[1]) - B.T @ B
        root[new, new] = np.triu(np.linalg.inv(np.linalg.cholesky(rest)).T)
        B = -B @ root[new, new]
        for it in blocks[:i]:
            root[it, new] = root[it, it.start : new.start] @ B[it.start :]
    return root


class Folds:
    """Kernel ridge regression with a PSD K on FOLDS equal folds, with point i in fold i mod FOLDS."""

    def __init__(self, K: Array, y: Array) -> None:
        self.K, self.y, self.scale = K, y, K.diagonal().mean()
        if self.scale <= 0:
            raise ValueError("kernel is zero on all the sequences")

    def lams(self, per_decade: int) -> list[float]:
        """Six powers of ten that suit the kernel's scale, in steps that are written with three digits."""
        top = round(np.log10(self.scale))
        return [float(f"{lam:.3g}") for lam in np.logspace(top - 6, top, 6 * per_decade + 1)]

    def predictions(self, lam: float) -> Array:
        """f(xᵢ) from the fit without xᵢ's fold."""
        try:
            root = _inverse_root(self.K, self._shift(lam))
        except np.linalg.LinAlgError:
            raise ValueError(SWAMPED) from None
        if root.diagonal().max() ** 2 * self.scale > 1e12 / len(root):
            raise ValueError(SWAMPED)
        return self._held_out(root)

    def path(self, lams: list[float]) -> dict[float, Array]:
        """The predictions for each of many λ, from one eigendecomposition. It also shows if K is not PSD."""
        s, U = np.linalg.eigh(self.K)
        if abs(self.K - self.K.T).max() > 1e-9 * s[-1] or s[0] < -1e-9 * s[-1]:
            raise ValueError("kernel is not PSD: its Gram matrix is not symmetric, or has an eigenvalue < 0")
        return {lam: self._held_out(U / np.sqrt(s.clip(0) + self._shift(lam))) for lam in lams}

    def _shift(self, lam: float) -> float:
        """nλ for the n points of one fit."""
        return (len(self.y) - len(self.y) // FOLDS) * lam

    def _held_out(self, root: Array) -> Array:
        """As in leave-one-out, a fold's residuals are G_ff⁻¹[Gy]_f, for G = root·rootᵀ = (K + shift·I)⁻¹."""
        coef, f = root @ (self.y @ root), self.y.copy()
        for fold in range(FOLDS):
            rows = root[fold::FOLDS]
            f[fold::FOLDS] -= np.linalg.solve(rows @ rows.T, coef[fold::FOLDS])
        return f

    def accuracy(self, predictions: Array) -> float:
        return float(np.mean(is_right(self.y, predictions)))

    def climbs_to(self, goal: float, lam: float, accuracy: float) -> bool:
        """Whether a power of ten on either side of `lam` reaches the goal before the accuracy falls."""
        lams, single = self.lams(1), np.float32  # half the time, and enough digits for advice
        rough = Folds((self.K / self.scale).astype(single), self.y.astype(single))
        for side in ([it for it in lams if it > lam], [it for it in reversed(lams) if it < lam]):
            best = accuracy
            for other in side:
                try:
                    reached = rough.accuracy(rough.predictions(other / self.scale))
                except ValueError:
                    break
                if reached >= goal:
                    return True
                has_levelled_off = reached <= best and (other - lam) * (other - lams[3]) > 0
                if reached < best - NOISE or has_levelled_off:  # far from the middle, λ changes nothing
                    break
                best = max(best, reached)
        return False


def examine_design(answer: Function) -> Any:
    design = answer()
    if not (
        isinstance(design, tuple | list) and len(design) == 2 and isinstance(design[1], Real | np.ndarray)
    ):
        return None if design is None else f"a {type(design).__name__}"
    return [design[1], examine(design[0], _scored_sequences())]


def reaches_top_step(value: Any) -> None:
    if not (isinstance(value, list) and len(value) == 2):
        raise Wrong(f"got {show(value)}", "Return a pair: the kernel object, and then the number λ.")
    K, lam = proved_gram(value[1], SCORED), float(require_array(value[0], ()))
    if not 0 < lam < 1e100:
        raise Wrong(f"got lam = {lam:g}", "λ must be above 0, and below 1e100.")
    try:
        folds = Folds(K, shuffled_splice()[2][:SCORED])
        predictions = folds.predictions(lam)
    except ValueError as error:
        raise Wrong(str(error), "Your design cannot be fitted.") from None
    accuracy = folds.accuracy(predictions)
    detail = f"accuracy on the {FOLDS} fixed folds: {accuracy:.2%}, with lam = {lam:g}"
    if accuracy >= TOO_GOOD:
        raise Wrong(detail, "No design gets this far from the letters alone. Yours has seen the labels.")
    if ahead := [step for step in STEPS if accuracy < step]:
        needs_tuning = folds.climbs_to(ahead[0], lam, accuracy)
        way = "This kernel gets there with another λ: see `show.tuning`." if needs_tuning else ""
        if not way and np.median(abs(predictions)) <= ZERO:
            way = (
                "Most of its predictions are 0, up to rounding: it finds hardly any two sequences alike. "
                "Use shorter substrings, or scale the kernel down before a power or `exp`."
            )
        advice = f"Your design scores {accuracy:.2%}. The next step is at {ahead[0]:.1%}."
        raise Wrong(detail, f"{advice} {way or STEPS[ahead[0]]}", (len(STEPS) - len(ahead)) / len(STEPS))


LETTERS = "ACGT"


def random_dna(rng: Generator, n: int, length: int, letters: str = LETTERS) -> list[str]:
    return ["".join(row) for row in rng.choice(list(letters), (n, length))]


def substrings_of(word: str, k: int, stride: int = 1, lost: int = 0) -> list[str]:
    return [word[i : i + k] for i in range(0, len(word) - k + 1 - lost, stride)]


def are_twins(value: Any, k: int) -> None:
    if not (isinstance(value, list) and len(value) == 2 and all(isinstance(word, str) for word in value)):
        raise Wrong(f"got {show(value)}", "Return a pair of strings.")
    got = f"got {show(value)}"
    if set("".join(value)) - set(LETTERS):
        raise Wrong(got, "Use only the capital letters A, C, G and T.")
    if value[0] == value[1]:
        raise Wrong(got, "The two strings must differ.")
    if min(map(len, value)) < k:
        raise Wrong(got, "Each string must have at least k letters, so that there is something to count.")
    a, b = (Counter(substrings_of(word, k)) for word in value)
    if a != b:
        s = min((a - b) + (b - a))
        why = (
            "Your strings hold the same substrings, but not equally often. The spectrum counts them."
            if set(a) == set(b)
            else "One string holds a substring that the other lacks. Look at the joins and the ends."
        )
        raise Wrong(f"{got}, which hold {s} {a[s]} and {b[s]} times", why)


def _trial_sequences(length: int) -> list[str]:
    return ["A" * length, "A" + "C" * (length - 1), *random_dna(np.random.default_rng(length), 14, length)]


def examine_matches(answer: Function, weights: Array) -> Any:
    return examine(answer(weights.copy()), _trial_sequences(len(weights)))


def is_match_kernel(value: Any, weights: Array) -> None:
    sequences = _trial_sequences(len(weights))
    K = proved_gram(value, len(sequences))
    letters = np.array([list(sequence) for sequence in sequences])
    expected = (letters[:, None] == letters) @ weights
    for i, j in np.argwhere(~np.isclose(K, expected, rtol=1e-9, atol=0)):
        x, z = sequences[i], sequences[j]
        try:
            require_close(np.asarray(K[i, j]), np.asarray(expected[i, j]))
        except Wrong as wrong:
            raise Wrong(f"at x = {x}, z = {z}: {wrong.detail}") from None
