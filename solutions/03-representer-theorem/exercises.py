"""Exercises of lesson 3: the representer theorem."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.linalg import inv, norm, pinv, solve
from numpy.random import Generator
from scipy.linalg import lstsq

import kernelcourse as kc
from kernelcourse.arrays import Array
from kernelcourse.exercises.exercise import Arguments
from kernelcourse.models.ridge import ridge_coefficients
from kernelgrade.authoring.declaration import Declaration
from kernelgrade.authoring.inputs import floats, numbers, positive, regressions

from .judges import SPLIT_TOLERANCE, frame_along, overshoots, ratio_reached, splits_rightly


def _decompositions(rng: Generator) -> Iterator[Arguments]:
    """(U, Sigma, y, lam) for matrices that are tall, wide, square and rank-deficient."""
    yield floats([1], [0]), floats([2]), floats(5, 3), 0.5
    yield floats([0.6, 0.8], [0.8, -0.6]), floats([1, 0], [0, 0.05]), floats(5, 3), 0.25
    for n, r, zeros in [(2, 2, 0), (3, 2, 0), (3, 3, 0), (3, 2, 1), (6, 3, 0), (4, 4, 2)]:
        s = np.r_[np.sort(abs(numbers(rng, r - zeros)))[::-1] + 1, np.zeros(zeros)].round(2)
        yield np.linalg.qr(rng.normal(size=(n, r)))[0], np.diag(s), numbers(rng, n), positive(rng)


def _cores(rng: Generator) -> Iterator[Arguments]:
    return ((Sigma, len(y), lam) for _, Sigma, y, lam in _decompositions(rng))


def _independent_rows(rng: Generator) -> Iterator[Arguments]:
    yield floats(3, 1), floats([1, 1])
    yield floats(1, -1), floats([1, 1])
    yield floats(0, 1, 2), floats([1, 0, 0], [0.6, 0.8, 0])  # of length 1, yet not orthogonal
    for n, D in [(1, 3), (2, 3), (3, 3), (2, 5), (4, 9)]:
        while np.linalg.cond(Phi := numbers(rng, n, D)) > 10:
            pass
        yield numbers(rng, D), Phi


def _dependent_rows(rng: Generator) -> Iterator[Arguments]:
    yield floats(3, 1), floats([1, 1], [2, 2])
    for n, D, rank in [(3, 2, 2), (3, 4, 2), (3, 3, 1), (4, 3, 2), (4, 5, 3), (3, 5, 2)]:
        while not _is_clearly_of_rank(Phi := _whole(rng, n, rank) @ _whole(rng, rank, D), rank):
            pass
        yield numbers(rng, D), Phi
    yield numbers(rng, 3), floats([0, 0, 0], [1, 2, 0], [1, 2, 0], [0, 1, 1])


def _whole(rng: Generator, *shape: int) -> Array:
    return rng.choice([-2.0, -1.0, 1.0, 2.0, 3.0], shape)


def _is_clearly_of_rank(Phi: Array, rank: int) -> bool:
    """Whether the singular values that should be 0 come out below any usual cut-off, and no others.

    ΦΦᵀ must also be singular in floating point, so that every way of inverting it fails alike.
    """
    if np.linalg.det(Phi @ Phi.T) != 0:
        return False
    spectra = (lstsq(A, A[:, 0])[3] for A in (Phi, Phi.T))
    return all(s[rank - 1] > s[0] / 10 and s[rank:].sum() < 5e-17 * s[0] for s in spectra)


def _ratios(rng: Generator) -> Iterator[Arguments]:
    yield floats(1, 0), 1.4
    yield floats(0, 2), 1.2
    for low in (1.03, 1.12, 1.21, 1.3):
        yield numbers(rng, 2), round(rng.uniform(low, low + 0.08), 2)
    yield floats(-2, 1), 1.1
    yield floats(3, 4), 1.005


def _core(Sigma: Array, shift: float) -> Array:
    return inv(Sigma**2 + shift * np.eye(len(Sigma)))


svd_middle = Declaration(
    reference=lambda Sigma, n, lam: kc.proofs.representer_svd().evaluate(
        "middle", s=np.diag(Sigma), y=np.zeros(n), lam=lam
    ),
    inputs=_cores,
    hints=(
        "In w = (ΦᵀΦ + nλI)⁻¹Φᵀy, replace the last Φᵀ by VΣUᵀ. What now stands next to the inverse?",
        "Write the move as AV = VB. Multiply it by A⁻¹ on the left and by B⁻¹ on the right.",
        "You get A⁻¹V = VB⁻¹, with B = Σ² + nλI. Use it in w, and read off all that stands between V and Uᵀ.",
    ),
    mistakes={
        "You have the inverse, but have lost the Σ that came with Φᵀ = VΣUᵀ.": (
            lambda S, n, lam: _core(S, n * lam)
        ),
        "You add λI to Σ². What multiplies λ in the normal equations?": lambda S, n, lam: S @ _core(S, lam),
        "You multiply λ by r, the size of Σ. The n in nλ counts the points, and may be larger.": (
            lambda S, n, lam: S @ _core(S, len(S) * lam)
        ),
        "Σ is not squared inside your inverse. ΦᵀΦ gets one Σ from each of its factors.": (
            lambda S, n, lam: S @ _core(S**0.5, n * lam)
        ),
        "You have one Σ too many outside the inverse. That matrix gives the predictions Φw, and not w.": (
            lambda S, n, lam: S**2 @ _core(S, n * lam)
        ),
        "The bracket is still inverted after V has passed through it, and yours is not.": (
            lambda S, n, lam: S @ inv(_core(S, n * lam))
        ),
        "You add nλ to every entry of Σ² before you invert. It belongs on the diagonal only.": (
            lambda S, n, lam: inv(S**2 + n * lam) @ S
        ),
        "These are the right diagonal entries. Return the r × r matrix that holds them.": (
            lambda S, n, lam: np.diag(S @ _core(S, n * lam))
        ),
        "You divide one matrix by another entry by entry, which is 0/0 off the diagonal.": (
            lambda S, n, lam: S / (S**2 + n * lam * np.eye(len(S)))
        ),
        "You divide by the singular values, and some may be 0. Only the bracket must be invertible.": (
            lambda S, n, lam: inv(S + n * lam * inv(S))
        ),
        "Your identity matrix is n × n. Once V has passed through, the bracket is r × r.": (
            lambda S, n, lam: solve(S**2 + n * lam * np.eye(n), S)
        ),
        "You take the reciprocal of each entry of the bracket, zeros and all. That is not its inverse.": (
            lambda S, n, lam: (S**2 + n * lam * np.eye(len(S))) ** -1 @ S
        ),
    },
)


def _inside(U: Array, Sigma: Array, y: Array, shift: float) -> Array:
    return U @ _core(Sigma, shift) @ U.T @ y


def _both(U: Array, Sigma: Array, y: Array, shift: float, factor: float) -> Array:
    """The part of c among U's columns, plus `factor` times the part of y outside them."""
    return _inside(U, Sigma, y, shift) + factor * (y - U @ U.T @ y)


svd_coefficients = Declaration(
    reference=lambda U, Sigma, y, lam: kc.proofs.representer_svd().evaluate(
        "c", U=U, s=np.diag(Sigma), V=np.eye(len(Sigma)), y=y, lam=lam
    ),
    inputs=_decompositions,
    hints=(
        "Which step of the proof writes ΦΦᵀ without V?",
        "Step 8 gives only Uᵀc, and U cannot undo Uᵀ when n > r. Go back to step 2.",
        "Put ΦΦᵀ = UΣ²Uᵀ into the definition of c. Leave nλI as it is, n × n, and solve.",
    ),
    mistakes={
        "Your c is right only if UUᵀ = I, which fails when n > r. You have lost the part of y outside "
        "the span of U's columns.": lambda U, S, y, lam: _inside(U, S, y, len(y) * lam),
        "You keep the part of y outside the span of U's columns as it is. What does the inverse do to it?": (
            lambda U, S, y, lam: _both(U, S, y, len(y) * lam, 1)
        ),
        "You have λ where the system has nλ.": lambda U, S, y, lam: _both(U, S, y, lam, 1 / lam),
        "You multiply λ by r, the size of Σ. The n in nλ is the number of rows of U.": (
            lambda U, S, y, lam: _both(U, S, y, len(S) * lam, 1 / (len(S) * lam))
        ),
        "Σ is not squared in your answer. ΦΦᵀ gets one Σ from each of its factors.": (
            lambda U, S, y, lam: _both(U, S**0.5, y, len(y) * lam, 1 / (len(y) * lam))
        ),
        "You use the middle matrix M. Its extra Σ belongs to the Φᵀ in w = Φᵀc, and not to c.": (
            lambda U, S, y, lam: U @ S @ _core(S, len(y) * lam) @ U.T @ y
        ),
        "That is Uᵀc, which has r entries. The vector c has one for each of the n points.": (
            lambda U, S, y, lam: _core(S, len(y) * lam) @ U.T @ y
        ),
        "You add nλ to every entry of UΣ²Uᵀ. It belongs on the diagonal only.": (
            lambda U, S, y, lam: solve(U @ S**2 @ U.T + len(y) * lam, y)
        ),
        "You have λ where the system has nλ, and you take UUᵀ to be I, which fails when n > r.": (
            lambda U, S, y, lam: _inside(U, S, y, lam)
        ),
        "You divide the part of y outside the span of U's columns by λ. What multiplies λ in the system?": (
            lambda U, S, y, lam: _both(U, S, y, len(y) * lam, 1 / lam)
        ),
        "You multiply y by the matrix. You need to solve for c.": (
            lambda U, S, y, lam: U @ S**2 @ U.T @ y + len(y) * lam * y
        ),
    },
)


def _dual(Phi: Array, y: Array, lam: float) -> Array:
    return ridge_coefficients(Phi @ Phi.T, y, lam)


def _onto(basis: Array) -> Array:
    """The projection on to the span of orthonormal columns."""
    return basis @ basis.T


dual_coefficients = Declaration(
    reference=lambda Phi, y, lam: ridge_coefficients(Phi @ Phi.T, y, lam),
    inputs=regressions,
    hints=(
        "There is one coefficient for each point, so the system is n × n. Which product of Φ and Φᵀ is that?",
        "The right-hand side is y itself, and the identity is `np.eye(n)`. Use `np.linalg.solve`.",
    ),
    mistakes={
        "Your answer matches (ΦΦᵀ + λI)⁻¹y. Our objective averages the loss over the n points, so what "
        "multiplies λ?": lambda Phi, y, lam: _dual(Phi, y, lam / len(y)),
        "You multiply λ by D, the number of features. The n in nλ counts the points, which are the rows.": (
            lambda Phi, y, lam: _dual(Phi, y, lam * Phi.shape[1] / len(y))
        ),
        "Those are the D weights w. The exercise asks for the n coefficients c.": (
            lambda Phi, y, lam: Phi.T @ _dual(Phi, y, lam)
        ),
        "You add nλ to every entry of ΦΦᵀ. It belongs on the diagonal only.": (
            lambda Phi, y, lam: solve(Phi @ Phi.T + len(y) * lam, y)
        ),
        "You multiply y by the matrix. You need to solve for c.": (
            lambda Phi, y, lam: Phi @ Phi.T @ y + len(y) * lam * y
        ),
        "Your c gives the right w, but with dependent rows so do many others. Return the one that "
        "solves the dual system.": lambda Phi, y, lam: Phi @ pinv(Phi) @ _dual(Phi, y, lam),
        "Your c gives the right w, but with more points than features so do many others. You have lost a "
        "part of y, as a thin SVD does.": (
            lambda Phi, y, lam: _onto(np.linalg.svd(Phi, full_matrices=False)[0]) @ _dual(Phi, y, lam)
        ),
        "Your matrix is ΦᵀΦ, which is D × D. The dual needs an entry for each pair of points.": (
            lambda Phi, y, lam: solve(Phi.T @ Phi + len(y) * lam * np.eye(len(y)), y)
        ),
        "You take the reciprocal of each entry of the matrix, which is not its inverse.": (
            lambda Phi, y, lam: (Phi @ Phi.T + len(y) * lam * np.eye(len(y))) ** -1 @ y
        ),
        "You multiply the inverse by y entry by entry. The matrix product is `@`, and not `*`.": (
            lambda Phi, y, lam: inv(Phi @ Phi.T + len(y) * lam * np.eye(len(y))) * y
        ),
        "Your identity matrix is D × D. It is added to ΦΦᵀ, so what size must it be?": (
            lambda Phi, y, lam: solve(Phi @ Phi.T + len(y) * lam * np.eye(Phi.shape[1]), y)
        ),
    },
)


def _split_by(projection: Callable[[Array], Array]) -> Callable[[Array, Array], tuple[Array, Array]]:
    """The answer that takes projection(Φ) to be the D × D matrix that projects on to the span."""
    return lambda w, Phi: (projection(Phi) @ w, w - projection(Phi) @ w)


_split = _split_by(lambda Phi: pinv(Phi, 1e-10) @ Phi)


split_weights = Declaration(
    inputs=_independent_rows,
    edges=_dependent_rows,
    judge=splits_rightly,
    tolerance=SPLIT_TOLERANCE,
    hints=(
        "The part in the span is the vector Φᵀc that comes closest to w. What kind of problem is finding c?",
        "It is least squares, with Φᵀ as the matrix and w as the targets. The rest is its residual.",
        "`np.linalg.lstsq(A, b)[0]` minimises ‖Ac − b‖, even when the columns of A are dependent.",
    ),
    mistakes={
        "Your two parts are in the wrong order. The part in the span comes first.": (
            lambda w, Phi: _split(w, Phi)[::-1]
        ),
        "That is the part in the span alone. Return the rest too, as a pair.": (
            lambda w, Phi: _split(w, Phi)[0]
        ),
        "ΦᵀΦw is the projection of w when the rows are orthonormal, but they need not be.": (
            _split_by(lambda Phi: Phi.T @ Phi)
        ),
        "You project on to each row and add up. That works only if the rows are orthogonal to each other.": (
            _split_by(lambda Phi: _onto(Phi.T / norm(Phi, axis=1)))
        ),
        "Your answer fails when the rows are dependent, as solving with ΦΦᵀ does: it then has no inverse.": (
            _split_by(lambda Phi: Phi.T @ solve(Phi @ Phi.T, Phi))
        ),
        "Your basis is too large. Directions whose singular value is 0 lie outside the span of the rows.": (
            _split_by(lambda Phi: _onto(np.linalg.svd(Phi, full_matrices=False)[2].T))
        ),
        "You keep every column of Q. When the rows are dependent, QR adds directions outside their span.": (
            _split_by(lambda Phi: _onto(np.linalg.qr(Phi.T)[0]))
        ),
        "You put all of w in the span. The rows need not span the whole feature space.": (
            lambda w, Phi: (w, 0 * w)
        ),
        "Your first part holds the n coefficients c. The vector that they make is Φᵀc.": (
            lambda w, Phi: (pinv(Phi.T, 1e-10) @ w, _split(w, Phi)[1])
        ),
    },
)


def _turned(phi: Array, angle: float) -> Array:
    return floats(np.cos(angle), np.sin(angle)) @ frame_along(phi)


def _angle(ratio: float) -> float:
    return np.arcsin(ratio**2 - 1) / 2


lengths_counterexample = Declaration(
    inputs=_ratios,
    judge=overshoots,
    invariant=("the ratio that w reaches", ratio_reached),
    hints=(
        "Draw it. The two parts are the legs of a right-angled triangle, and w is its hypotenuse. If w has "
        "length 1 and makes an angle t with φ, how long are the legs?",
        "You need cos t + sin t = ratio. Square both sides, and use 2 sin t cos t = sin 2t.",
        "Build w from a unit vector along φ and one across it. Turning (a, b) through a right angle "
        "gives (−b, a).",
    ),
    mistakes={
        "Your w would be right if the span were an axis, but it lies along `phi`.": (
            lambda phi, ratio: _turned(floats(1, 0), _angle(ratio))
        ),
        "Your two parts are equally long. That gives the largest ratio, √2, whatever `ratio` is.": (
            lambda phi, ratio: _turned(phi, np.pi / 4)
        ),
        "You turn w through twice the angle needed. Did you solve for 2t, and use it as t?": (
            lambda phi, ratio: _turned(phi, 2 * _angle(ratio))
        ),
        "Your w reaches the square root of `ratio`. If you square one side, square the other too.": (
            lambda phi, ratio: _turned(phi, _angle(ratio**0.5))
        ),
        "Only one of your two directions has length 1. Scale both, or neither.": (
            lambda phi, ratio: [norm(phi) * np.cos(_angle(ratio)), np.sin(_angle(ratio))] @ frame_along(phi)
        ),
        "Your directions along `phi` and across it differ in length, which changes the angle.": (
            lambda phi, ratio: [np.cos(_angle(ratio)), norm(phi) * np.sin(_angle(ratio))] @ frame_along(phi)
        ),
        "Your second direction is not orthogonal to `phi`. Swapping the two entries is not enough.": (
            lambda phi, ratio: np.cos(_angle(ratio)) * phi + np.sin(_angle(ratio)) * phi[::-1]
        ),
        "Your lengths add up to `ratio` times that of one part. They are to be compared with ‖w‖.": (
            lambda phi, ratio: floats(1, ratio - 1) @ frame_along(phi)
        ),
        "Your angle is in degrees, and NumPy's sine and cosine take radians.": (
            lambda phi, ratio: _turned(phi, np.degrees(_angle(ratio)))
        ),
    },
)
