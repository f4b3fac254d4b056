"""Exercises of lesson 9: model selection."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from numpy.linalg import inv, solve
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments, Function
from kernelcourse.models import selection
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, kernel_regressions, numbers, positive

from .judges import NO_GAP, SAME_SIGN, flips_a_sign


def _folds(rng: Generator, *sizes: int) -> Array:
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def _splits(rng: Generator) -> Iterator[Arguments]:
    yield floats([1, 2], [2, 4]), floats(1, 1), 2.0, np.arange(2)
    yield np.ones((3, 3)), floats(1, 2, 6), 0.5, np.array([0, 1, 0])
    yield floats([1, 0.5], [0.5, 1]), floats(1, 3), 0.02, np.arange(2)
    for sizes, d in [((2, 2), 5), ((1, 3, 2), 2), ((1,) * 12, 3), ((4, 2, 5, 3, 3, 2, 1), 6)]:
        X = numbers(rng, sum(sizes), d)
        yield X @ X.T, numbers(rng, len(X)), positive(rng), _folds(rng, *sizes)


def _squares(K: Array, y: Array, lam: float, train: Array, count: Function = np.sum) -> Array:
    """The squared residuals of the points that `train` does not mark. count(train) multiplies λ."""
    coef = solve(K[train][:, train] + count(train) * lam * np.eye(train.sum()), y[train])
    return (y[~train] - K[~train][:, train] @ coef) ** 2


def _fold_squares(K: Array, y: Array, lam: float, folds: Array, count: Function = np.sum) -> list[Array]:
    return [_squares(K, y, lam, folds != fold, count) for fold in np.unique(folds)]


def _pooled(K: Array, y: Array, lam: float, folds: Array, count: Function = np.sum) -> float:
    return np.concatenate(_fold_squares(K, y, lam, folds, count)).mean()


def _inverse(K: Array, shift: float) -> Array:
    return inv(K + shift * np.eye(len(K)))


def _training_residuals(K: Array, y: Array, lam: float) -> Array:
    return y - K @ _inverse(K, len(y) * lam) @ y


kfold_error = Declaration(
    inputs=_splits,
    hints=(
        "For each fold, `test = folds == fold` marks the held-out points, and `~test` the training points.",
        "You need two blocks of K: training rows by training columns to fit, and held-out rows by training "
        "columns to predict. `K[np.ix_(rows, columns)]` cuts out a block.",
        "The n in K + nλI is the size of the block. Store all n residuals, and average their squares once.",
    ),
    mistakes={
        "You multiply λ by the number of all the points. Each fit averages over its training points only.": (
            partial(_pooled, count=len)
        ),
        "You add λI to the training block. The loss is an average, so what multiplies λ?": (
            partial(_pooled, count=lambda train: 1)
        ),
        "You multiply λ by the number of held-out points. It is the training points that count.": (
            partial(_pooled, count=lambda train: np.sum(~train))
        ),
        "You multiply λ by n − 1. A fold can hold out more than one point.": (
            partial(_pooled, count=lambda train: len(train) - 1)
        ),
        "You average the folds' averages, so a point in a small fold counts for more. All count equally.": (
            lambda *given: np.mean([squares.mean() for squares in _fold_squares(*given)])
        ),
        "You add up the squared residuals. Their mean is asked for.": (
            lambda K, y, lam, folds: len(y) * _pooled(K, y, lam, folds)
        ),
        "You score only the last fold. Every fold takes its turn.": (
            lambda *given: _fold_squares(*given)[-1].mean()
        ),
        "You score only the first fold. Is your `return` inside the loop?": (
            lambda *given: _fold_squares(*given)[0].mean()
        ),
        "The last fold never takes its turn. The fold numbers run up to and including the largest.": (
            lambda *given: np.concatenate(_fold_squares(*given)[:-1]).mean()
        ),
        "You divide the total by the number of folds. The mean is over the points.": (
            lambda *given: np.mean([squares.sum() for squares in _fold_squares(*given)])
        ),
        "You average the sizes of the residuals, and not their squares.": (
            lambda *given: np.sqrt(np.concatenate(_fold_squares(*given))).mean()
        ),
        "You fit to one fold and predict the others. It is the other way round.": (
            lambda K, y, lam, folds: np.concatenate(
                [_squares(K, y, lam, folds == f) for f in set(folds)]
            ).mean()
        ),
        "You take each fold to be a run of neighbouring rows. Its points can be anywhere.": (
            lambda K, y, lam, folds: _pooled(K, y, lam, np.sort(folds))
        ),
        "That is the training error: your fit has seen the points that it is scored on.": (
            lambda K, y, lam, folds: np.mean(_training_residuals(K, y, lam) ** 2)
        ),
    },
)


def _shortcut(K: Array, y: Array, shift: float) -> Array:
    G = _inverse(K, shift)
    return G @ y / G.diagonal()


def _of_inverse(formula: Function) -> Function:
    """The answer that has the right G, and returns formula(G, y)."""
    return lambda K, y, lam: formula(_inverse(K, (len(y) - 1) * lam), y)


def _small_fits(rng: Generator) -> Iterator[Arguments]:
    yield floats([1, 2], [2, 4]), floats(1, 1), 1.0
    yield floats([0, 0], [0, 4]), floats(1, 2), 1.0
    yield from kernel_regressions(rng)


TEMPTING = "You use K + nλI, the matrix of the fit to all the points. How many points has a fit without one?"
NO_COUNT = "You use K + λI. Each fit averages the loss over its own points, so what multiplies λ?"


loo_residuals = Declaration(
    reference=lambda K, y, lam: selection.loo_residuals(K, y, lam),
    inputs=_small_fits,
    hints=(
        "One matrix G serves all n points. You need the vector Gy and the diagonal of G.",
        "G is the inverse of K + μI, where μ is what a fit to the remaining points adds to its diagonal.",
    ),
    mistakes={
        TEMPTING: lambda K, y, lam: _shortcut(K, y, len(y) * lam),
        NO_COUNT: _shortcut,
        "Those are the training residuals: each point helped to predict itself.": _training_residuals,
        "You add μ to every entry of K. It belongs on the diagonal alone.": (
            lambda K, y, lam: _shortcut(K + (len(y) - 1) * lam, y, 0)
        ),
        "Those are the predictions. A residual is the target minus the prediction.": (
            _of_inverse(lambda G, y: y - G @ y / G.diagonal())
        ),
        "You divide by the diagonal of K + μI. It is the diagonal of the inverse that is needed.": (
            _of_inverse(lambda G, y: G @ y / inv(G).diagonal())
        ),
        "You take Gᵢᵢ to be 1/(Kᵢᵢ + μ). The diagonal of an inverse is not the inverse of the diagonal.": (
            _of_inverse(lambda G, y: G @ y * inv(G).diagonal())
        ),
        "That is Gy alone. Each entry has still to be divided by something.": _of_inverse(np.matmul),
        "You use K + μI itself. G is its inverse.": _of_inverse(lambda G, y: solve(G, y) / inv(G).diagonal()),
        "You divide by 1 − Gᵢᵢ. That form belongs to another matrix, KG, with another numerator.": (
            _of_inverse(lambda G, y: G @ y / (1 - G.diagonal()))
        ),
        "You divide y by the diagonal and then apply G. The division comes last.": (
            _of_inverse(lambda G, y: G @ (y / G.diagonal()))
        ),
        "You multiply G by y entry by entry. Gy is a matrix times a vector.": (
            _of_inverse(lambda G, y: G * y / G.diagonal())
        ),
    },
)


def _penalties(rng: Generator) -> Iterator[Arguments]:
    for lam in (1.0, 0.01, 100.0, 0.1, 10.0, positive(rng), positive(rng)):
        yield (lam,)


shortcut_counterexample = Declaration(
    inputs=_penalties,
    judge=flips_a_sign,
    hints=(
        "Two points are enough. Leave out the first: the fit to the second alone is a line through 0.",
        "A fit to one point (x₂, y₂) with μ on the diagonal predicts x₁x₂y₂/(x₂² + μ) at x₁. "
        "What is μ in truth, and what is it in the claim?",
        "Neither prediction depends on y₁. Fix x₁, x₂ and y₂, and then put y₁ between the two.",
    ),
    mistakes={NO_GAP: lambda lam: ([0, 1], [1, 1]), SAME_SIGN: lambda lam: ([1, 1], [1, 1])},
)


def _spectra(rng: Generator) -> Iterator[Arguments]:
    yield floats(0, 5), floats([-0.8, 0.6], [0.6, 0.8]), floats(1, 2), floats(1, 5)
    yield floats(0.05, 2), floats([-0.8, 0.6], [0.6, 0.8]), floats(1, 2), floats(0.005, 1, 0.005)
    for n, d, count in [(3, 4, 1), (3, 3, 3), (4, 2, 2), (5, 7, 8), (12, 5, 4)]:
        X = numbers(rng, n, d)
        s, U = np.linalg.eigh(X @ X.T)
        yield np.maximum(s, 0), U, numbers(rng, n), np.array([positive(rng) for _ in range(count)])


def _curve(s: Array, U: Array, y: Array, shifts: Array) -> Array:
    g = 1 / (s + shifts[:, None])
    return np.mean((g * (y @ U) @ U.T / (g @ U.T**2)) ** 2, axis=1)


def _of_spectrum(residuals: Function, score: Function = lambda r: np.mean(r**2)) -> Function:
    """The answer that has the right g for each λ, and scores residuals(U, g, y)."""
    return lambda s, U, y, lams: [score(residuals(U, 1 / (s + (len(y) - 1) * lam), y)) for lam in lams]


def _residuals(U: Array, g: Array, y: Array) -> Array:
    return U * g @ (y @ U) / (U**2 @ g)


loo_curve = Declaration(
    inputs=_spectra,
    forbids=tuple(
        f"*.linalg.*.{name}*" for name in ("solve", "inv", "pinv", "lstsq", "cho", "lu", "qr", "eig", "svd")
    ),
    hints=(
        "For one λ, form the vector g with entries 1/(sⱼ + μ). Then G = U diag(g) Uᵀ.",
        "Gy is three steps from right to left: multiply y by Uᵀ, then by g entry by entry, then by U.",
        "Gᵢᵢ = Σⱼ Uᵢⱼ²gⱼ: the matrix of the squared entries of U, times the vector g.",
    ),
    mistakes={
        TEMPTING: lambda s, U, y, lams: _curve(s, U, y, len(y) * lams),
        NO_COUNT: _curve,
        "Your n is the number of values of λ. It should be the number of points.": (
            lambda s, U, y, lams: _curve(s, U, y, (len(lams) - 1) * lams)
        ),
        "Each μ is added on top of those before it. Do you change `s` inside the loop?": (
            lambda s, U, y, lams: _curve(s, U, y, (len(y) - 1) * lams.cumsum())
        ),
        "You take the rows of U for the eigenvectors. They are its columns.": (
            _of_spectrum(lambda U, g, y: _residuals(U.T, g, y))
        ),
        "You use the eigenvalues of K + μI. Those of its inverse are their reciprocals.": (
            _of_spectrum(lambda U, g, y: _residuals(U, 1 / g, y))
        ),
        "Your Gᵢᵢ sums down column i of U. Write out entry (i, i) of U diag(g) Uᵀ: which index is summed?": (
            _of_spectrum(lambda U, g, y: U * g @ (y @ U) / (g @ U**2))
        ),
        "Your Gᵢᵢ comes out as gᵢ, an eigenvalue of G. Entry (i, i) mixes all of them, along row i of U.": (
            _of_spectrum(lambda U, g, y: U * g @ (y @ U) / g)
        ),
        "Your Gᵢᵢ uses the matrix product UU. It should use the square of each entry of U.": (
            _of_spectrum(lambda U, g, y: U * g @ (y @ U) / (U @ U @ g))
        ),
        "Your Gy lacks its last step, the U on the left of U diag(g) Uᵀ.": (
            _of_spectrum(lambda U, g, y: g * (y @ U) / (U**2 @ g))
        ),
        "Your Gy lacks its first step, the Uᵀ on the right of U diag(g) Uᵀ.": (
            _of_spectrum(lambda U, g, y: U * g @ y / (U**2 @ g))
        ),
        "You add up the squared residuals. Their mean is asked for.": _of_spectrum(
            _residuals, lambda r: r @ r
        ),
        "You square the mean of the residuals, so misses of opposite sign cancel. Square first.": (
            _of_spectrum(_residuals, lambda r: r.mean() ** 2)
        ),
    },
)


def _tables(rng: Generator) -> Iterator[Arguments]:
    yield floats([0], [2], [4], [8]), floats(1, 3, 2, 6), 0.5, np.array([0, 0, 1, 1]), 1
    yield floats([-3], [2], [-4], [1]), floats(1, -3, 2, -6), 0.5, np.array([0, 0, 1, 1]), 1
    shapes = [
        ((4, 4), 2, 1),
        ((3, 4, 2), 3, 3),
        ((2,) * 6, 4, 3),
        ((5, 3, 4), 9, 2),
        ((5, 6, 4, 5), 30, 4),
        ((6, 5, 7), 80, 15),
    ]
    for sizes, d, keep in shapes:
        n = sum(sizes)  # four decimals, so that no two columns tie
        X = (rng.normal(1, 1, (n, d)) * rng.uniform(0.5, 5, d)).round(4)
        yield X, rng.normal(3, 1, n).round(4), positive(rng), _folds(rng, *sizes), keep


def _scaled(X: Array, rows: Array | slice, ddof: int = 0) -> Array:
    return (X - X[rows].mean(0)) / X[rows].std(0, ddof=ddof)


def _centred(y: Array, rows: Array | slice) -> Array:
    return y - y[rows].mean()


def _strengths(Z: Array, y: Array, rows: Array | slice) -> Array:
    return abs(y[rows] @ Z[rows])


def _pipeline(
    X: Array,
    y: Array,
    lam: float,
    folds: Array,
    keep: int,
    scale: Function = _scaled,
    centre: Function = _centred,
    rank: Function = _strengths,
) -> float:
    """The cross-validated error. Each of the three steps is told which rows are for training."""
    residuals = np.empty(len(y))
    for fold in np.unique(folds):
        train = folds != fold
        Z, targets = scale(X, train), centre(y, train)
        Z = Z[:, np.argsort(-rank(Z, targets, train))[:keep]]
        w = solve(Z[train].T @ Z[train] + train.sum() * lam * np.eye(keep), targets[train] @ Z[train])
        residuals[~train] = targets[~train] - Z[~train] @ w
    return float(np.mean(residuals**2))


def _first_columns(X: Array, y: Array, lam: float, folds: Array, keep: int) -> float:
    train = folds != 0
    return _pipeline(X[:, np.argsort(-_strengths(_scaled(X, train), y, train))[:keep]], y, lam, folds, keep)


ALL = slice(None)
LEAKS: dict[str, tuple[str, Any]] = {
    "the scaling of X": ("scale", lambda X, _: _scaled(X, ALL)),
    "the mean of y": ("centre", lambda y, _: _centred(y, ALL)),
    "the choice of columns": ("rank", lambda Z, y, _: _strengths(_scaled(Z, ALL), y, ALL)),
}
STILL_LEAKING = {
    f"Held-out rows still have a say in {' and in '.join(names)}.": (
        partial(_pipeline, **dict(LEAKS[name] for name in names))
    )
    for count in (1, 2, 3)
    for names in combinations(LEAKS, count)
}


def _training_rows_scaled(X: Array, train: Array) -> Array:
    return np.where(train[:, None], _scaled(X, train), X)


def _training_targets_centred(y: Array, train: Array) -> Array:
    return np.where(train, _centred(y, train), y)


def _drawn_errors() -> Iterator[Arguments]:
    from .figures import KEEPS, _noise

    X, y, folds = _noise()
    return ((X, y, 0.1, folds, keep) for keep in KEEPS)


pipeline_error = Declaration(
    drawn=_drawn_errors,
    inputs=_tables,
    allows=("kernelcourse.kernels.*", "kernelcourse.models.*"),
    hints=(
        "Go through the lines above the loop. Would the result of each change if a held-out row changed?",
        "All three learn from the data, so all three belong in the loop, learning from `X[~test]` and "
        "`y[~test]`. Give their results new names, or one fold will spoil the next.",
        "Treat the held-out rows as new points: the training means, the training standard deviations, the "
        "columns chosen in training, and the training mean of y put back.",
    ),
    mistakes={
        **STILL_LEAKING,
        "You choose the columns afresh for each fold, but you still rank them on all the rows.": (
            partial(_pipeline, rank=lambda Z, y, _: _strengths(Z, y, ALL))
        ),
        "Every fold gets the columns that the first fold chose. Do you overwrite X inside the loop?": (
            _first_columns
        ),
        "You rank the columns before you standardise them, which favours those in large units.": (
            lambda X, *rest: partial(_pipeline, rank=lambda _, y, train: _strengths(X, y, train))(X, *rest)
        ),
        "You rank the columns by signed correlation. A strong negative one is just as useful.": (
            partial(_pipeline, rank=lambda Z, y, train: y[train] @ Z[train])
        ),
        "You standardise the held-out rows with their own statistics. The model learned the training ones.": (
            partial(_pipeline, scale=lambda X, T: np.where(T[:, None], _scaled(X, T), _scaled(X, ~T)))
        ),
        "You centre the held-out targets with their own mean. The model knows only the training mean.": (
            partial(_pipeline, centre=lambda y, T: np.where(T, _centred(y, T), _centred(y, ~T)))
        ),
        "The held-out rows are not standardised, though the model was fitted to rows that were.": (
            partial(_pipeline, scale=_training_rows_scaled)
        ),
        "You compare predictions of centred targets with raw targets. The training mean has to go back in.": (
            partial(_pipeline, centre=_training_targets_centred)
        ),
        "The held-out rows and targets stay raw. Keep the training statistics, and apply them there too.": (
            partial(_pipeline, scale=_training_rows_scaled, centre=_training_targets_centred)
        ),
        "Your standard deviation divides by one less than the number of rows. Keep `std` as written.": (
            partial(_pipeline, scale=partial(_scaled, ddof=1))
        ),
    },
)
