"""Exercises of lesson 1: least squares."""

from collections.abc import Iterator

import numpy as np
from numpy.linalg import norm, solve
from numpy.random import Generator

from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.models import Ridge
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, numbers, regressions


def _candidates(rng: Generator) -> Iterator[Arguments]:
    yield floats(2), floats([1], [2]), floats(1, 1), 0.5
    for X, y, lam in regressions(rng):
        yield numbers(rng, X.shape[1]), X, y, lam


def _clear_regressions(rng: Generator) -> Iterator[Arguments]:
    """No weight is so near 0 that a relative tolerance leaves it no room."""
    for X, y, lam in regressions(rng):
        while abs(_weights(X, y, lam)).min() < 0.02:
            y = numbers(rng, len(y))
        yield X, y, lam


def _forecasts(rng: Generator) -> Iterator[Arguments]:
    yield floats([1], [3]), floats(10, 14), 0.5, floats([5])
    yield floats([-1], [-1], [-4]), floats(-2, -3, -10), 0.5, floats([-3], [2])
    for X, y, lam in regressions(rng):
        yield X + 3, y + 10, lam, numbers(rng, len(X) + X.shape[1] % 3, X.shape[1])


def _shrinkages(rng: Generator) -> Iterator[Arguments]:
    yield floats(1, 3), 0.2
    yield floats(3, -1), 0.01
    yield floats(0, 2, 2), 0.99
    for n in (1, 2, 5, 12):
        yield numbers(rng, n), round(rng.uniform(0.05, 0.45), 2)
        yield numbers(rng, n), round(rng.uniform(0.55, 0.95), 2)


def _weights(X: Array, y: Array, lam: float) -> Array:
    return Ridge(lam).fit(X, y).coef_


def _identity(X: Array) -> Array:
    return np.eye(X.shape[1])


ridge_objective = Declaration(
    inputs=_candidates,
    hints=(
        "`X @ w` holds all n predictions, so `y - X @ w` holds all n residuals.",
        "Average the squared residuals. Then add λ times the sum (not the average) of the squared weights.",
    ),
    mistakes={
        "You add up the squared residuals. The objective takes their average.": (
            lambda w, X, y, lam: norm(y - X @ w) ** 2 + lam * w @ w
        ),
        "Your penalty is λ‖w‖. The objective uses the squared norm.": (
            lambda w, X, y, lam: np.mean((y - X @ w) ** 2) + lam * norm(w)
        ),
        "You divide the penalty by n too. Only the squared residuals are averaged.": (
            lambda w, X, y, lam: (norm(y - X @ w) ** 2 + lam * w @ w) / len(y)
        ),
        "You average the squared weights. ‖w‖² is their sum.": (
            lambda w, X, y, lam: np.mean((y - X @ w) ** 2) + lam * np.mean(w**2)
        ),
        "Your residuals are not squared before they are averaged.": (
            lambda w, X, y, lam: np.mean(y - X @ w) + lam * w @ w
        ),
        "Your loss uses the norm of the residuals. The objective uses its square.": (
            lambda w, X, y, lam: norm(y - X @ w) / len(y) + lam * w @ w
        ),
        "You divide the loss by d, the number of weights. The average is over the n points.": (
            lambda w, X, y, lam: norm(y - X @ w) ** 2 / len(w) + lam * w @ w
        ),
        "You average the residuals and then square, so misses of opposite sign cancel. Square first.": (
            lambda w, X, y, lam: np.mean(y - X @ w) ** 2 + lam * w @ w
        ),
        "You square the sum of the weights. ‖w‖² is the sum of their squares.": (
            lambda w, X, y, lam: np.mean((y - X @ w) ** 2) + lam * w.sum() ** 2
        ),
        "Your penalty has an entry for each weight. ‖w‖² adds them up into one number.": (
            lambda w, X, y, lam: np.mean((y - X @ w) ** 2) + lam * w**2
        ),
        "Your penalty is nλ‖w‖². In J itself, λ has no n beside it.": (
            lambda w, X, y, lam: np.mean((y - X @ w) ** 2) + len(y) * lam * w @ w
        ),
    },
)


ridge_weights = Declaration(
    reference=lambda X, y, lam: Ridge(lam).fit(X, y).coef_,
    inputs=_clear_regressions,
    tolerance=1e-3,  # room for a library minimiser
    hints=(
        "The weights solve A w = b. Read A and b off the normal equations, and note their shapes.",
        "A is d × d, so the identity is `np.eye(d)`. The n beside λ is the number of rows of X.",
        "`np.linalg.solve(A, b)` solves the system, and `@` is the matrix product.",
    ),
    mistakes={
        "Your answer matches (XᵀX + λI)⁻¹Xᵀy. Our objective averages the loss over the n points, "
        "so what multiplies λ?": lambda X, y, lam: _weights(X, y, lam / len(y)),
        "You multiply λ by d, the number of columns. The n in nλ counts the points, which are the rows.": (
            lambda X, y, lam: _weights(X, y, lam * X.shape[1] / len(y))
        ),
        "You add nλ to every entry of XᵀX. It belongs on the diagonal only.": (
            lambda X, y, lam: solve(X.T @ X + len(y) * lam, X.T @ y)
        ),
        "You subtract nλI. The penalty is added to the loss, and so is its gradient.": (
            lambda X, y, lam: solve(X.T @ X - len(y) * lam * _identity(X), X.T @ y)
        ),
        "You multiply Xᵀy by the matrix. The normal equations ask you to solve for w.": (
            lambda X, y, lam: (X.T @ X + len(y) * lam * _identity(X)) @ X.T @ y
        ),
        "You take the reciprocal of each entry of the matrix, which is not its inverse.": (
            lambda X, y, lam: (X.T @ X + len(y) * lam * _identity(X)) ** -1 @ X.T @ y
        ),
        "Your identity matrix is n × n. It is added to XᵀX, so what size must it be?": (
            lambda X, y, lam: solve(X.T @ X + len(y) * lam * np.eye(len(y)), X.T @ y)
        ),
        "You centre the data first. This J has no offset, and takes X and y as they come.": (
            lambda X, y, lam: _weights(X - X.mean(0), y, lam)
        ),
    },
)


shrinking_lam = Declaration(
    inputs=_shrinkages,
    hints=(
        "With one input, XᵀX is the number Σxᵢ² and Xᵀy is the number Σxᵢyᵢ. Write w(λ) as a fraction.",
        "In the ratio w(λ) / w(0) the sum with y in it cancels. Set what is left equal to `share`.",
        "You should reach Σxᵢ² / (Σxᵢ² + nλ) = share. Solve it for λ.",
    ),
    mistakes={
        "That is nλ. One more division gives λ.": lambda x, share: x @ x * (1 / share - 1),
        "That λ removes `share` of the slope. It should leave that much.": (
            lambda x, share: np.mean(x**2) * share / (1 - share)
        ),
        "You use the variance of x. XᵀX is Σxᵢ², with no mean taken off.": (
            lambda x, share: np.var(x) * (1 / share - 1)
        ),
        "At `share` = 1 the slope is untouched, so λ must come out as 0. Yours does not: a term is lost.": (
            lambda x, share: np.mean(x**2) / share
        ),
        "The slope does not fall linearly with λ, because λ is in the denominator.": (
            lambda x, share: np.mean(x**2) * (1 - share)
        ),
        "You square the sum of the xᵢ. XᵀX is the sum of their squares.": (
            lambda x, share: x.sum() ** 2 / len(x) * (1 / share - 1)
        ),
        "You use the length of x. XᵀX is its squared length.": (
            lambda x, share: norm(x) / len(x) * (1 / share - 1)
        ),
        "You have a number for each point. XᵀX adds up the squares, which `*` alone does not do.": (
            lambda x, share: x**2 / len(x) * (1 / share - 1)
        ),
        "You square the mean of x. XᵀX adds up the squares, so square first.": (
            lambda x, share: x.mean() ** 2 * (1 / share - 1)
        ),
        "You multiply by n. The equation gives you nλ, so divide.": (
            lambda x, share: len(x) * x @ x * (1 / share - 1)
        ),
        "x plays no part in your answer, but nλ competes with XᵀX.": (lambda x, share: 1 / share - 1),
    },
)


def _forecast(X: Array, y: Array, lam: float, X_new: Array) -> Array:
    return X_new @ _weights(X - X.mean(0), y - y.mean(), lam)


centred_predict = Declaration(
    inputs=_forecasts,
    hints=(
        "Follow one new point through the code. Would its prediction change if other points joined it?",
        "There are two faults. One is in what is subtracted from `X_new`. The other is in the last line.",
        "The weights were learned with the training means taken off. Take the same means off `X_new`, and "
        "put the mean of y back afterwards.",
    ),
    mistakes={
        "Both faults are still there. Try one new point by hand: what is `X_new` after centring?": (
            lambda X, y, lam, X_new: _forecast(X, y, lam, X_new - X_new.mean(0))
        ),
        "You centre the new points on their own mean. The model was fitted around the training mean.": (
            lambda X, y, lam, X_new: _forecast(X, y, lam, X_new - X_new.mean(0)) + y.mean()
        ),
        "The mean of y has to go back in, and it must be the mean from before y was centred.": (
            lambda X, y, lam, X_new: _forecast(X, y, lam, X_new - X.mean(0))
        ),
        "Nothing comes off your `X_new`. It needs the means that X had before it was centred.": (
            lambda X, y, lam, X_new: _forecast(X, y, lam, X_new) + y.mean()
        ),
        "You take one mean over the whole of X. Each column has its own.": (
            lambda X, y, lam, X_new: (X_new - X.mean()) @ _weights(X - X.mean(), y - y.mean(), lam) + y.mean()
        ),
        "Neither training mean reaches your prediction. Once X and y are centred, their means are 0.": (
            _forecast
        ),
        "You take the mean of y off the predictions. It came off the targets, so it must go back on.": (
            lambda X, y, lam, X_new: _forecast(X, y, lam, X_new - X.mean(0)) - y.mean()
        ),
        "Your centring is right, but the n beside λ has gone. That line had no fault.": (
            lambda X, y, lam, X_new: _forecast(X, y, lam / len(y), X_new - X.mean(0)) + y.mean()
        ),
        "You centre y alone. The inputs need centring too, both for the fit and in `X_new`.": (
            lambda X, y, lam, X_new: X_new @ _weights(X, y - y.mean(), lam) + y.mean()
        ),
    },
)
