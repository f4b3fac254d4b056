"""Exercises of lesson 12: kernels on large data."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.linalg import eigh, inv, pinv
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments, Function
from kernelcourse.models import Ridge
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import SHAPES, floats, numbers, positive

from .judges import are_greedy, finite_products

Blocks = list[tuple[Array, Array]]


def _landmark_grams(rng: Generator, n: int, eigenvalues: Array) -> tuple[Array, Array]:
    """K_nm and K_mm of a linear kernel, where K_mm has these eigenvalues."""
    m = len(eigenvalues)
    landmarks = np.linalg.qr(rng.normal(size=(m, m)))[0] * np.sqrt(eigenvalues)
    return numbers(rng, n, m) @ landmarks.T, landmarks @ landmarks.T


def _distinct_landmarks(rng: Generator) -> Iterator[Arguments]:
    yield floats([2], [6]), floats([4])
    yield floats([2, 1], [1, 2], [3, 0]), floats([2, 1], [1, 2])
    yield floats([1, 0.5], [0.5, 1], [0.25, 0.5]), floats([1, 0.5], [0.5, 1])
    for n, m in SHAPES:
        yield _landmark_grams(rng, n, rng.uniform(0.3, 4, m))


def _repeated_landmarks(rng: Generator) -> Iterator[Arguments]:
    yield floats([1, 1], [3, 3]), floats([1, 1], [1, 1])
    for n, rank, m in [(4, 2, 3), (3, 2, 6), (9, 4, 12)]:
        yield _landmark_grams(rng, n, np.pad(rng.uniform(0.3, 4, rank), (0, m - rank)))
    for scale in (1e-6, 1e6):  # "small" is measured against the largest eigenvalue
        yield _landmark_grams(rng, 5, scale * floats(0, 0, 0, 1e-5, 1, 2))
    yield _landmark_grams(rng, 5, floats(1e-11, 1, 2))  # not 0, but it counts as 0
    yield _landmark_grams(rng, 5, floats(4e-9, 1, 2))  # tiny, but it counts


def _projected(
    K_nm: Array, K_mm: Array, power: float = -0.5, transposed: bool = False, zero: float | None = None
) -> Array:
    s, U = eigh(K_mm)
    keep = s > (1e-10 * s.max() if zero is None else zero)
    return K_nm @ (U.T if transposed else U)[:, keep] * s[keep] ** power


nystrom_features = Declaration(
    inputs=_distinct_landmarks,
    edges=_repeated_landmarks,
    invariant=("F Fᵀ", finite_products),
    tolerance=1e-3,
    hints=(
        "Look for F = K_nm R, with a matrix R for which RRᵀ = K_mm⁺. Lesson 7 took such a root of K itself.",
        "`s, U = np.linalg.eigh(K_mm)` gives K_mm = U diag(s) Uᵀ, with the eigenvectors as columns of U.",
        "Keep the columns of U whose eigenvalue is above 1e-10 of the largest, and divide each by the square "
        "root of its eigenvalue. That is R.",
    ),
    mistakes={
        "Your FFᵀ is K_nm K_nmᵀ. That treats the landmarks as orthonormal; K_mm says how they overlap.": (
            lambda K_nm, K_mm: K_nm
        ),
        "Your F holds the whole of K_mm⁺, so FFᵀ holds it twice. Each factor needs half.": (
            lambda K_nm, K_mm: _projected(K_nm, K_mm, -1)
        ),
        "You use a square root of K_mm. The formula has its pseudo-inverse.": (
            lambda K_nm, K_mm: _projected(K_nm, K_mm, 0.5)
        ),
        "You return the n × n matrix K_nm K_mm⁺ K_nmᵀ, which is what we cannot store. Return a factor.": (
            lambda K_nm, K_mm: K_nm @ pinv(K_mm, 1e-10) @ K_nm.T
        ),
        "You take the rows of U for the eigenvectors. They are its columns.": (
            lambda K_nm, K_mm: _projected(K_nm, K_mm, transposed=True)
        ),
        "Your answer fails when K_mm is singular, as a repeated landmark makes it. K_mm then has no inverse, "
        "and nor has its Cholesky factor.": lambda K_nm, K_mm: K_nm @ inv(np.linalg.cholesky(K_mm)).T,
        "With K_mm = LLᵀ you return K_nm L⁻¹, so FFᵀ holds (LᵀL)⁻¹. And L needs an invertible K_mm.": (
            lambda K_nm, K_mm: K_nm @ inv(np.linalg.cholesky(K_mm))
        ),
        "Your threshold for zero is a fixed number. It should scale with the largest eigenvalue.": (
            lambda K_nm, K_mm: _projected(K_nm, K_mm, zero=1e-10)
        ),
        "You invert every eigenvalue above 0, however tiny. Those far below the largest count as 0.": (
            lambda K_nm, K_mm: _projected(K_nm, K_mm, zero=0)
        ),
    },
)


def _greedy(K: Array, m: int, explained: Function, repeats: bool = False) -> tuple[list[int], float]:
    """The m picks, and the least lead of a pick over the runner-up. `explained` takes K and the picks."""
    picks: list[int] = []
    lead = np.inf
    for _ in range(m):
        gaps = K.diagonal() - (explained(K, picks) if picks else 0)
        if not repeats:
            gaps[picks] = -np.inf
        lead = min(lead, gaps.max() - max(np.sort(gaps)[-2], 0))
        picks.append(int(gaps.argmax()))
    return picks, lead


def _by_span(K: Array, picks: list[int]) -> Array:
    return np.sum(_projected(K[:, picks], K[np.ix_(picks, picks)]) ** 2, axis=1)


def _candidates(rng: Generator) -> Iterator[Arguments]:
    yield floats([4, 6, 0], [6, 9, 0], [0, 0, 1]), 2
    yield floats([5, -3, -6, 5], [-3, 6, 8, -7], [-6, 8, 12, -10], [5, -7, -10, 9]), 3
    # The gaps are small, the rank is just m, and the last pick depends on the signs in K.
    yield floats([14, -6, 4, 1], [-6, 10, 4, 1], [4, 4, 8, -2], [1, 1, -2, 5]) / 1000, 3
    for n, m in [(3, 1), (4, 3), (4, 4), (7, 4), (12, 5), (20, 6), (25, 8)]:
        grams = (X @ X.T for X in (numbers(rng, n, m + 1) for _ in count()))
        yield next(K for K in grams if _greedy(K, m, _by_span)[1] > 0.02), m


pick_landmarks = Declaration(
    inputs=_candidates,
    judge=are_greedy,
    hints=(
        "Keep a list of the picks. In each round, work out every point's gap and append the `argmax`.",
        "With no landmark the gaps are the diagonal of K. Later, K_nm is `K[:, picks]` and K_mm is "
        "`K[np.ix_(picks, picks)]`.",
        "The gaps are the diagonal of K − K_nm K_mm⁺ K_nmᵀ. Compute them afresh after each pick.",
    ),
    mistakes={
        "Those are the m largest values of k(x, x), as if no pick changed the gaps of the points like it.": (
            lambda K, m: np.argsort(-K.diagonal())[:m]
        ),
        "Those are the right landmarks, but sorted. Return them in the order in which they are picked.": (
            lambda K, m: sorted(_greedy(K, m, _by_span)[0])
        ),
        "Your gaps allow for the latest landmark alone. They are distances from the span of all so far.": (
            lambda K, m: _greedy(K, m, lambda K, picks: _by_span(K, picks[-1:]))[0]
        ),
        "You take off each landmark's share separately. Landmarks overlap, so that counts some twice.": (
            lambda K, m: _greedy(K, m, lambda K, picks: sum(_by_span(K, [j]) for j in picks), True)[0]
        ),
        "You subtract the diagonal of K_nm K_nmᵀ. K_mm⁺ belongs between the two.": (
            lambda K, m: _greedy(K, m, lambda K, picks: np.sum(K[:, picks] ** 2, axis=1))[0]
        ),
        "You measure the distance to the nearest landmark. The gap is measured to the span of them all.": (
            lambda K, m: _greedy(K, m, lambda K, picks: np.max(2 * K[:, picks] - K[picks, picks], axis=1))[0]
        ),
        "Your gaps take k(x, x) to be the same for all points. It is, for RBF, but not for every kernel.": (
            lambda K, m: _greedy(K, m, lambda K, picks: K.diagonal() + _by_span(K, picks), True)[0]
        ),
        "You count the rows from 1. Row numbers start at 0.": lambda K, m: np.add(
            _greedy(K, m, _by_span)[0], 1
        ),
    },
)


def _waves(rng: Generator) -> Iterator[Arguments]:
    yield floats([1]), floats([1, 2, 0, 3]), floats(-1, 1, 2, 0)
    for (n, d), D in zip(SHAPES, (1, 3, 5, 3, 2, 7, 30), strict=True):
        yield numbers(rng, n, d), numbers(rng, d, D), rng.uniform(0.2, 6, D).round(2)


fourier_features = Declaration(
    inputs=_waves,
    hints=(
        "`X @ W` has shape (n, D): entry (i, j) is the inner product of point i with frequency j.",
        "Adding `b` adds its entry j to all of column j. D is the number of columns of W.",
    ),
    mistakes={
        "The factor √(2/D) is missing, so FFᵀ is a sum over the waves and not twice their average.": (
            lambda X, W, b: np.cos(X @ W + b)
        ),
        "Your factor is 2/D. FFᵀ multiplies two features, so each carries only its square root.": (
            lambda X, W, b: 2 / len(b) * np.cos(X @ W + b)
        ),
        "Your factor is √(1/D). A squared cosine averages ½, so k(x, x) would come out as ½.": (
            lambda X, W, b: np.cos(X @ W + b) / np.sqrt(len(b))
        ),
        "You divide by d, the number of inputs. D counts the waves, which are the columns of W.": (
            lambda X, W, b: np.sqrt(2 / len(W)) * np.cos(X @ W + b)
        ),
        "You divide by n, the number of points. A point's features cannot depend on how many others come.": (
            lambda X, W, b: np.sqrt(2 / len(X)) * np.cos(X @ W + b)
        ),
        "The phases b are missing from inside the cosine.": (
            lambda X, W, b: np.sqrt(2 / len(b)) * np.cos(X @ W)
        ),
        "You add b after taking the cosine. A phase shifts the wave sideways, so it goes inside.": (
            lambda X, W, b: np.sqrt(2 / len(b)) * (np.cos(X @ W) + b)
        ),
        "Your factor is √2/D. The root covers the D as well.": (
            lambda X, W, b: np.sqrt(2) / len(b) * np.cos(X @ W + b)
        ),
        "You transpose W. It is (d, D) already, with a frequency in each column.": (
            lambda X, W, b: np.sqrt(2 / len(b)) * np.cos(X @ W.T + b)
        ),
        "You return FFᵀ, the estimate of K. Return the features themselves.": (
            lambda X, W, b: 2 / len(b) * np.cos(X @ W + b) @ np.cos(X @ W + b).T
        ),
    },
)


def _estimates(rng: Generator) -> Iterator[Arguments]:
    yield from [(1.0, 2), (0.5, 1), (0.05, 2)]
    for D in (3, 10, 25, 100):
        yield round(rng.uniform(0.2, 0.9), 2), D


fourier_variance = Declaration(
    inputs=_estimates,
    hints=(
        "One wave gives A + B, with A = cos(ωᵀ(x − z)) and B the term with 2b in it. Whatever ω is, B has "
        "mean 0 and B² has mean ½. So the variance is E[A²] − E[A]² + ½.",
        "cos²t = (1 + cos 2t)/2, and the mean of cos(2ωᵀ(x − z)) is the kernel at twice the distance.",
        "Doubling the distance multiplies the exponent of the RBF kernel by 4. And the average of D "
        "independent terms has 1/D of the variance of one.",
    ),
    mistakes={
        "That is the variance of one wave. The estimate averages D independent ones.": (
            lambda value, D: 1 - value**2 + value**4 / 2
        ),
        "That is the standard deviation. The exercise asks for its square.": (
            lambda value, D: np.sqrt((1 - value**2 + value**4 / 2) / D)
        ),
        "You leave out the term with the random phase. Its mean is 0, but its variance is not.": (
            lambda value, D: (1 - value**2) ** 2 / 2 / D
        ),
        "You use the mean of the square. A variance also takes off the square of the mean.": (
            lambda value, D: (1 + value**4 / 2) / D
        ),
        "At twice the distance the kernel is not `value` squared: the distance is itself squared in it.": (
            lambda value, D: (1 - value**2 / 2) / D
        ),
        "Dividing a sum by D divides its variance by D², but the sum has D times the variance of one term.": (
            lambda value, D: (1 - value**2 + value**4 / 2) / D**2
        ),
        "You take the first term's square to have the mean ½. That needs a random phase, and it has none.": (
            lambda value, D: (1 - value**2) / D
        ),
        "1/D is the variance for points far apart. For nearer ones it depends on `value`.": lambda value, D: (
            1 / D
        ),
        "That is the share of the term with the random phase. The other term varies too, with ω.": (
            lambda value, D: 0.5 / D
        ),
        "You divide by √D. It is the standard deviation that falls like 1/√D, and this is its square.": (
            lambda value, D: (1 - value**2 + value**4 / 2) / np.sqrt(D)
        ),
    },
)


def _streams(rng: Generator) -> Iterator[Arguments]:
    yield [(floats([1], [1]), floats(1, 1)), (floats([2]), floats(4))], 1.0
    for D, sizes in [(2, [3]), (2, [2, 2]), (3, [4, 4, 1]), (6, [1, 3]), (4, [2, 9, 5, 3])]:
        yield [(numbers(rng, rows, D), numbers(rng, rows)) for rows in sizes], positive(rng)


def _stacked(blocks: Blocks, shift: float) -> Array:
    """(ΦᵀΦ + shift·I)⁻¹Φᵀy."""
    Phi, y = map(np.concatenate, zip(*blocks, strict=True))
    return Ridge(shift / len(y)).fit(Phi, y).coef_


def _rows(blocks: Blocks) -> int:
    return sum(len(y) for _, y in blocks)


def _averaged(blocks: Blocks) -> Blocks:
    return [(Phi / np.sqrt(len(y)), y / np.sqrt(len(y))) for Phi, y in blocks]


def _solutions(blocks: Blocks, lam: float) -> Array:
    return np.array([_stacked([block], _rows([block]) * lam) for block in blocks])


blockwise_weights = Declaration(
    inputs=_streams,
    hints=(
        "Take one block of 1,000 rows and one of a single row. How much does that row count in A and b?",
        "ΦᵀΦ and Φᵀy are plain sums over all n points, however the points are cut into blocks.",
        "Add up the blocks' products without dividing, count the rows as you go, and add nλI in all.",
    ),
    mistakes={
        "Each block still counts equally, so a point in a short block outweighs one in a long block.": (
            lambda blocks, lam: _stacked(_averaged(blocks), len(blocks) * lam)
        ),
        "You add up the blocks' averages, and λI once. The objective has one average, over all n points.": (
            lambda blocks, lam: _stacked(_averaged(blocks), lam)
        ),
        "Your sums are right, but you add λI for each block. The penalty must not depend on the cutting.": (
            lambda blocks, lam: _stacked(blocks, len(blocks) * lam)
        ),
        "Your sums are right, but you add only λI. What multiplies λ in the normal equations?": _stacked,
        "Your n is the length of the last block. It should count the rows of them all.": (
            lambda blocks, lam: _stacked(blocks, _rows(blocks[-1:]) * lam)
        ),
        "Your n takes every block to be as long as the first. It should count the rows of each.": (
            lambda blocks, lam: _stacked(blocks, len(blocks) * _rows(blocks[:1]) * lam)
        ),
        "You add the whole of nλI for each block. It belongs in the equations once.": (
            lambda blocks, lam: _stacked(blocks, len(blocks) * _rows(blocks) * lam)
        ),
        "You average the blocks' own solutions. The sums add up across blocks; the solutions do not.": (
            lambda blocks, lam: _solutions(blocks, lam).mean(axis=0)
        ),
        "You weight the blocks' own solutions by size. Only the sums add up across blocks, so solve once.": (
            lambda blocks, lam: np.average(_solutions(blocks, lam), 0, [len(y) for _, y in blocks])
        ),
        "You divide ΦᵀΦ by n, but not Φᵀy. Both sides of the equations need the same factor.": (
            lambda blocks, lam: _rows(blocks) * _stacked(blocks, _rows(blocks) * lam)
        ),
    },
)
