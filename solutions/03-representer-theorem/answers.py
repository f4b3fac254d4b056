import numpy as np
import scipy.linalg
import scipy.optimize
import scipy.sparse

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless(
    "lengths_counterexample",
    "return np.cos(angle) * phi - np.sin(angle) * across",
    "the mirror image of w in the span has parts of the same lengths",
)


def turned(phi, t):
    return np.cos(t) * phi + np.sin(t) * np.array([-phi[1], phi[0]])


@right("svd_middle")
def middle_entry_by_entry(Sigma, n, lam):
    return [[s / (s * s + n * lam) for s in row] for row in Sigma]


@right("svd_middle")
def middle_inverse_on_the_right(Sigma, n, lam):
    return Sigma @ scipy.linalg.inv(Sigma**2 + n * lam * np.eye(len(Sigma)))


@right("svd_middle")
def middle_in_place(Sigma, n, lam):
    for j in range(len(Sigma)):
        Sigma[j, j] /= Sigma[j, j] ** 2 + n * lam
    return Sigma


@right("svd_middle")
def middle_by_pinv(Sigma, n, lam):
    return np.linalg.pinv(Sigma + n * lam * np.linalg.pinv(Sigma))


@right("svd_middle")
def middle_as_sparse_matrix(Sigma, n, lam):
    return scipy.sparse.diags(Sigma.diagonal() / (Sigma.diagonal() ** 2 + n * lam))


@wrong("svd_middle", told="You add λI to Σ²")
def middle_without_n(Sigma, n, lam):
    return Sigma / (Sigma**2 + lam)


@wrong("svd_middle", told="You multiply λ by r, the size of Σ")
def middle_with_r_for_n(Sigma, n, lam):
    return Sigma / (Sigma**2 + len(Sigma) * lam)


@wrong("svd_middle", told="You have the inverse, but have lost the Σ that came with Φᵀ = VΣUᵀ")
def middle_only_inverse(Sigma, n, lam):
    return np.linalg.inv(Sigma**2 + n * lam * np.eye(len(Sigma)))


@wrong("svd_middle", told="The bracket is still inverted after V has passed through it, and")
def middle_not_inverted(Sigma, n, lam):
    return (Sigma**2 + n * lam * np.eye(len(Sigma))) @ Sigma


@wrong("svd_middle", told="Σ is not squared inside your inverse")
def middle_unsquared(Sigma, n, lam):
    return Sigma / (Sigma + n * lam)


@wrong("svd_middle", told="You have one Σ too many outside the inverse")
def middle_squared_on_top(Sigma, n, lam):
    return Sigma**2 / (Sigma**2 + n * lam)


@wrong("svd_middle", told="You add nλ to every entry of Σ² before you invert")
def middle_without_identity(Sigma, n, lam):
    return np.linalg.inv(Sigma**2 + n * lam) @ Sigma


@wrong("svd_middle", told="You divide one matrix by another entry by entry, which is 0/0 off")
def middle_divided_entrywise(Sigma, n, lam):
    return Sigma / (Sigma**2 + n * lam * np.eye(len(Sigma)))


@wrong("svd_middle", told="You divide by the singular values, and some may be 0")
def middle_inverts_sigma(Sigma, n, lam):
    return np.linalg.inv(Sigma + n * lam * np.linalg.inv(Sigma))


@wrong("svd_middle", told="Your identity matrix is n × n")
def middle_identity_of_n(Sigma, n, lam):
    return np.linalg.solve(Sigma**2 + n * lam * np.eye(n), Sigma)


@wrong("svd_middle", told="These are the right diagonal entries")
def middle_as_vector(Sigma, n, lam):
    return np.diag(Sigma) / (np.diag(Sigma) ** 2 + n * lam)


@wrong("svd_middle")
def middle_drops_zeros(Sigma, n, lam):
    s = Sigma[Sigma > 0]
    return np.diag(s / (s**2 + n * lam))


@wrong("svd_middle", told="You take the reciprocal of each entry of the bracket, zeros and")
def middle_reciprocal_before_product(Sigma, n, lam):
    return (Sigma**2 + n * lam * np.eye(len(Sigma))) ** -1 @ Sigma


@wrong("svd_middle", told="does not change when `lam` does")
def middle_without_penalty(Sigma, n, lam):
    return np.linalg.pinv(Sigma)


@wrong("svd_middle")
def middle_dropping_small_singular_values(Sigma, n, lam):
    s = np.diag(Sigma)
    return np.diag(np.where(s > 0.1, s / (s**2 + n * lam), 0))


@wrong("svd_middle")
def middle_taking_a_first_one_for_the_identity(Sigma, n, lam):
    s = np.ones(len(Sigma)) if Sigma[0, 0] == 1 else np.diag(Sigma)
    return np.diag(s / (s**2 + n * lam))


@right("svd_coefficients")
def coefficients_with_remainder(U, Sigma, y, lam):
    z = U.T @ y
    return U @ (z / (np.diag(Sigma) ** 2 + len(y) * lam)) + (y - U @ z) / (len(y) * lam)


@right("svd_coefficients")
def coefficients_as_residuals(U, Sigma, y, lam):
    for u, s in zip(U.T, np.diag(Sigma), strict=False):
        y -= u * (u @ y) * s**2 / (s**2 + len(y) * lam)
    return list(y / (len(y) * lam))


@right("svd_coefficients")
def coefficients_by_completing_u(U, Sigma, y, lam):
    Q = np.c_[U, scipy.linalg.null_space(U.T)]
    s = np.r_[np.diag(Sigma), np.zeros(len(y) - len(Sigma))]
    return Q @ (Q.T @ y / (s**2 + len(y) * lam))


@right("svd_coefficients")
def coefficients_by_inverse(U, Sigma, y, lam):
    return np.linalg.inv((U @ Sigma) @ (U @ Sigma).T + len(y) * lam * np.eye(len(y))) @ y


@right("svd_coefficients")
def coefficients_by_woodbury(U, Sigma, y, lam):
    F, shift = U @ Sigma, len(y) * lam
    return (y - F @ np.linalg.solve(F.T @ F + shift * np.eye(len(Sigma)), F.T @ y)) / shift


@wrong("svd_coefficients", told="Your c is right only if UUᵀ = I, which fails when n > r")
def coefficients_cancel_u(U, Sigma, y, lam):
    return U @ (U.T @ y / (np.diag(Sigma) ** 2 + len(y) * lam))


@wrong("svd_coefficients", told="You have λ where the system has nλ")
def coefficients_without_n(U, Sigma, y, lam):
    return np.linalg.solve(U @ Sigma**2 @ U.T + lam * np.eye(len(y)), y)


@wrong("svd_coefficients", told="You multiply λ by r, the size of Σ")
def coefficients_with_r_for_n(U, Sigma, y, lam):
    return np.linalg.solve(U @ Sigma**2 @ U.T + len(Sigma) * lam * np.eye(len(y)), y)


@wrong("svd_coefficients", told="Σ is not squared in your answer")
def coefficients_unsquared(U, Sigma, y, lam):
    return np.linalg.solve(U @ Sigma @ U.T + len(y) * lam * np.eye(len(y)), y)


@wrong("svd_coefficients", told="You use the middle matrix M")
def coefficients_by_middle_matrix(U, Sigma, y, lam):
    return U @ (Sigma / (Sigma**2 + len(y) * lam)) @ U.T @ y


@wrong("svd_coefficients", told="That is Uᵀc, which has r entries")
def coefficients_left_rotated(U, Sigma, y, lam):
    return U.T @ y / (np.diag(Sigma) ** 2 + len(y) * lam)


@wrong("svd_coefficients", told="You keep the part of y outside the span of U's columns as it is")
def coefficients_remainder_unscaled(U, Sigma, y, lam):
    z = U.T @ y
    return U @ (z / (np.diag(Sigma) ** 2 + len(y) * lam)) + y - U @ z


@wrong("svd_coefficients", told="You add nλ to every entry of UΣ²Uᵀ")
def coefficients_without_identity(U, Sigma, y, lam):
    return np.linalg.solve(U @ Sigma**2 @ U.T + len(y) * lam, y)


@wrong("svd_coefficients", told="You have λ where the system has nλ, and you take UUᵀ to be I")
def coefficients_cancel_u_without_n(U, Sigma, y, lam):
    return U @ (U.T @ y / (np.diag(Sigma) ** 2 + lam))


@wrong("svd_coefficients", told="Your c is right only if UUᵀ = I, which fails when n > r")
def coefficients_with_penalty_inside(U, Sigma, y, lam):
    return np.linalg.pinv(U @ (Sigma**2 + len(y) * lam * np.eye(len(Sigma))) @ U.T, 1e-10) @ y


@wrong("svd_coefficients", told="You divide the part of y outside the span of U's columns by λ")
def coefficients_remainder_over_lam(U, Sigma, y, lam):
    z = U.T @ y
    return U @ (z / (np.diag(Sigma) ** 2 + len(y) * lam)) + (y - U @ z) / lam


@wrong("svd_coefficients", told="You multiply y by the matrix")
def coefficients_not_solved(U, Sigma, y, lam):
    return (U @ Sigma**2 @ U.T + len(y) * lam * np.eye(len(y))) @ y


@wrong("svd_coefficients")
def coefficients_dropping_small_singular_values(U, Sigma, y, lam):
    return np.linalg.solve(U @ (Sigma * (Sigma > 0.1)) ** 2 @ U.T + len(y) * lam * np.eye(len(y)), y)


@ready_made("svd_coefficients")
def coefficients_by_kernel_ridge(U, Sigma, y, lam):
    from sklearn.kernel_ridge import KernelRidge

    return KernelRidge(alpha=len(y) * lam).fit(U @ Sigma, y).dual_coef_


@right("dual_coefficients")
def dual_by_eigh(Phi, y, lam):
    values, Q = np.linalg.eigh(Phi @ Phi.T)
    return Q @ (Q.T @ y / (values + len(y) * lam))


@right("dual_coefficients")
def dual_from_primal_residuals(Phi, y, lam):
    n, D = Phi.shape
    return (y - Phi @ np.linalg.solve(Phi.T @ Phi + n * lam * np.eye(D), Phi.T @ y)) / (n * lam)


@right("dual_coefficients")
def dual_by_loops(Phi, y, lam):
    A = [[a @ b + len(y) * lam * (i == j) for j, b in enumerate(Phi)] for i, a in enumerate(Phi)]
    return scipy.linalg.solve(A, y, assume_a="pos").tolist()


@right("dual_coefficients")
def dual_averaged_in_place(Phi, y, lam):
    Phi /= np.sqrt(len(y))
    y /= len(y)
    return np.linalg.inv(Phi @ Phi.T + lam * np.eye(len(y))) @ y


@right("dual_coefficients")
def dual_by_full_svd(Phi, y, lam):
    U, s, _ = np.linalg.svd(Phi)
    return U @ (U.T @ y / (np.pad(s, (0, len(y) - len(s))) ** 2 + len(y) * lam))


@wrong("dual_coefficients", told="Your answer matches (ΦΦᵀ + λI)⁻¹y")
def dual_without_n(Phi, y, lam):
    return np.linalg.solve(Phi @ Phi.T + lam * np.eye(len(y)), y)


@wrong("dual_coefficients", told="You multiply λ by D, the number of features")
def dual_with_features_for_n(Phi, y, lam):
    return np.linalg.solve(Phi @ Phi.T + Phi.shape[1] * lam * np.eye(len(y)), y)


@wrong("dual_coefficients", told="Those are the D weights w")
def dual_returns_weights(Phi, y, lam):
    return Phi.T @ np.linalg.solve(Phi @ Phi.T + len(y) * lam * np.eye(len(y)), y)


@wrong("dual_coefficients", told="You add nλ to every entry of ΦΦᵀ")
def dual_without_identity(Phi, y, lam):
    return np.linalg.solve(Phi @ Phi.T + len(y) * lam, y)


@wrong("dual_coefficients", told="You multiply y by the matrix")
def dual_not_solved(Phi, y, lam):
    return (Phi @ Phi.T + len(y) * lam * np.eye(len(y))) @ y


@wrong("dual_coefficients", told="Your matrix is ΦᵀΦ, which is D × D")
def dual_product_turned(Phi, y, lam):
    return np.linalg.solve(Phi.T @ Phi + len(y) * lam * np.eye(len(y)), y)


@wrong("dual_coefficients", told="Your c gives the right w, but with dependent rows so do many")
def dual_shortest_for_the_weights(Phi, y, lam):
    n, D = Phi.shape
    return np.linalg.lstsq(Phi.T, np.linalg.solve(Phi.T @ Phi + n * lam * np.eye(D), Phi.T @ y))[0]


@wrong("dual_coefficients", told="does not change when `lam` does")
def dual_unpenalised(Phi, y, lam):
    return np.linalg.pinv(Phi @ Phi.T) @ y


@wrong("dual_coefficients", told="You take the reciprocal of each entry of the matrix, which is not")
def dual_by_entrywise_inverse(Phi, y, lam):
    return (Phi @ Phi.T + len(y) * lam * np.eye(len(y))) ** -1 @ y


@wrong("dual_coefficients", told="Your c gives the right w, but with more points than features so")
def dual_by_thin_svd(Phi, y, lam):
    U, s, _ = np.linalg.svd(Phi, full_matrices=False)
    return U @ (U.T @ y / (s**2 + len(y) * lam))


@wrong("dual_coefficients", told="Your identity matrix is D × D")
def dual_identity_of_features(Phi, y, lam):
    return np.linalg.solve(Phi @ Phi.T + len(y) * lam * np.eye(Phi.shape[1]), y)


@wrong("dual_coefficients", told="multiplied by `len(Phi)`")
def dual_half_averaged(Phi, y, lam):
    return np.linalg.solve(Phi @ Phi.T / len(y) + lam * np.eye(len(y)), y)


@ready_made("dual_coefficients")
def dual_by_course_ridge(Phi, y, lam):
    return (y - kc.Ridge(lam).fit(Phi, y).predict(Phi)) / (len(y) * lam)


@right("split_weights")
def split_by_pinv_stacked(w, Phi):
    inside = np.linalg.pinv(Phi) @ Phi @ w
    return np.array([inside, w - inside])


@right("split_weights")
def split_by_null_space(w, Phi):
    N = scipy.linalg.null_space(Phi)
    return [list(w - N @ N.T @ w), list(N @ N.T @ w)]


@right("split_weights")
def split_by_gram_schmidt(w, Phi):
    basis = []
    for row in Phi:
        for q in basis:
            row = row - (q @ row) * q
        if np.linalg.norm(row) > 1e-9:
            basis.append(row / np.linalg.norm(row))
    inside = sum((q @ w) * q for q in basis)
    return inside, w - inside


@right("split_weights")
def split_by_pinv_of_products(w, Phi):
    inside = Phi.T @ np.linalg.pinv(Phi @ Phi.T) @ Phi @ w
    return inside, w - inside


@right("split_weights")
def split_by_scipy_lstsq(w, Phi):
    inside = Phi.T @ scipy.linalg.lstsq(Phi.T, w)[0]
    w -= inside
    return inside, w


@right("split_weights")
def split_by_pivoted_qr(w, Phi):
    Q = scipy.linalg.qr(Phi.T, pivoting=True)[0][:, : np.linalg.matrix_rank(Phi)]
    return Q @ Q.T @ w, w - Q @ Q.T @ w


@wrong("split_weights", told="Your two parts are in the wrong order")
def split_swapped(w, Phi):
    inside = np.linalg.pinv(Phi) @ Phi @ w
    return w - inside, inside


@wrong("split_weights", told="when the rows are orthonormal")
def split_as_if_orthonormal(w, Phi):
    return Phi.T @ Phi @ w, w - Phi.T @ Phi @ w


@wrong("split_weights", told="You project on to each row and add up")
def split_row_by_row(w, Phi):
    inside = sum((row @ w) / (row @ row) * row for row in Phi)
    return inside, w - inside


@wrong("split_weights", told="Your basis is too large")
def split_by_all_of_v(w, Phi):
    Vt = np.linalg.svd(Phi, full_matrices=False)[2]
    return Vt.T @ Vt @ w, w - Vt.T @ Vt @ w


@wrong("split_weights", told="You put all of w in the span")
def split_by_full_svd(w, Phi):
    Vt = np.linalg.svd(Phi)[2]
    return Vt.T @ Vt @ w, w - Vt.T @ Vt @ w


@wrong("split_weights", told="You keep every column of Q")
def split_by_plain_qr(w, Phi):
    Q = np.linalg.qr(Phi.T)[0]
    return Q @ Q.T @ w, w - Q @ Q.T @ w


@wrong("split_weights", told="Your answer fails when the rows are dependent, as solving with")
def split_by_inverse(w, Phi):
    inside = Phi.T @ np.linalg.inv(Phi @ Phi.T) @ Phi @ w
    return inside, w - inside


@wrong("split_weights", told="Your two parts do not add up to w")
def split_rest_negated(w, Phi):
    inside = np.linalg.pinv(Phi) @ Phi @ w
    return inside, inside - w


@wrong("split_weights", told="Your first part holds the n coefficients c")
def split_returns_coefficients(w, Phi):
    c = np.linalg.lstsq(Phi.T, w)[0]
    return c, w - Phi.T @ c


@wrong("split_weights", told="Your first part is not in the span of the rows")
def split_by_qr_cut_at_rank(w, Phi):
    Q = np.linalg.qr(Phi.T)[0][:, : np.linalg.matrix_rank(Phi)]
    return Q @ Q.T @ w, w - Q @ Q.T @ w


@wrong("split_weights", told="Your second part is not orthogonal to every row")
def split_by_peeling_rows(w, Phi):
    rest = w
    for row in Phi:
        rest = rest - (row @ rest) / (row @ row) * row
    return w - rest, rest


@wrong("split_weights", told="Your first part is not in the span of the rows")
def split_assumes_tall_is_full(w, Phi):
    inside = w if len(Phi) > len(w) else np.linalg.pinv(Phi) @ Phi @ w
    return inside, w - inside


@wrong("split_weights", told="Your second part is not orthogonal to every row")
def split_taking_unit_rows_as_orthonormal(w, Phi):
    inside = (Phi.T if np.allclose(np.linalg.norm(Phi, axis=1), 1) else np.linalg.pinv(Phi)) @ Phi @ w
    return inside, w - inside


@wrong("split_weights")
def split_along_a_unit_vector(w, Phi):
    along = Phi.T @ np.linalg.pinv(Phi @ Phi.T, 1e-10) @ (Phi @ w)
    along /= np.linalg.norm(along)
    return along * (along @ w), w - along * (along @ w)


@ready_made("split_weights")
def split_by_sklearn(w, Phi):
    from sklearn.linear_model import LinearRegression

    inside = LinearRegression(fit_intercept=False).fit(Phi.T, w).predict(Phi.T)
    return inside, w - inside


@right("lengths_counterexample")
def lengths_by_polar_angle(phi, ratio):
    t = np.arctan2(phi[1], phi[0]) + np.pi / 4 + np.arccos(ratio / np.sqrt(2))
    return np.cos(t), np.sin(t)


@right("lengths_counterexample")
def lengths_by_quadratic(phi, ratio):
    root = np.sqrt(2 - ratio**2)
    return -1e-9 * ((ratio + root) * phi + (ratio - root) * np.array([phi[1], -phi[0]]))


@right("lengths_counterexample")
def lengths_by_grid_search(phi, ratio):
    t = np.linspace(0, np.pi / 4, 2000)
    return turned(phi, t[np.argmin(abs(np.cos(t) + np.sin(t) - ratio))])


@right("lengths_counterexample")
def lengths_by_root_finding(phi, ratio):
    t = scipy.optimize.brentq(lambda t: np.cos(t) + np.sin(t) - ratio, 0, np.pi / 4)
    return list(1e6 * turned(phi, t))


@right("lengths_counterexample")
def lengths_by_complex_numbers(phi, ratio):
    w = complex(*phi) * np.exp(-0.5j * np.arcsin(ratio**2 - 1))
    return [w.real, w.imag]


@wrong("lengths_counterexample", told="Your w would be right if the span were an axis, but it lies along")
def lengths_ignore_phi(phi, ratio):
    t = np.arcsin(ratio**2 - 1) / 2
    return np.array([np.cos(t), np.sin(t)])


@wrong("lengths_counterexample", told="You turn w through twice the angle needed")
def lengths_angle_not_halved(phi, ratio):
    return turned(phi, np.arcsin(ratio**2 - 1))


@wrong("lengths_counterexample", told="Your w reaches the square root of `ratio`")
def lengths_ratio_unsquared(phi, ratio):
    return turned(phi, np.arcsin(ratio - 1) / 2)


@wrong("lengths_counterexample", told="Your two parts are equally long")
def lengths_always_diagonal(phi, ratio):
    return turned(phi, np.pi / 4)


@wrong("lengths_counterexample", told="One of the two parts of your w is zero, and then the lengths do")
def lengths_along_phi(phi, ratio):
    return ratio * phi


@wrong("lengths_counterexample", told="Your directions along `phi` and across it differ in length, which")
def lengths_one_leg_normalised(phi, ratio):
    t = np.arcsin(ratio**2 - 1) / 2
    return np.cos(t) * phi / np.linalg.norm(phi) + np.sin(t) * np.array([-phi[1], phi[0]])


@wrong("lengths_counterexample", told="Your second direction is not orthogonal to `phi`")
def lengths_across_without_minus(phi, ratio):
    t = np.arcsin(ratio**2 - 1) / 2
    return np.cos(t) * phi + np.sin(t) * phi[::-1]


@wrong("lengths_counterexample", told="Your lengths add up to `ratio` times that of one part")
def lengths_legs_add_to_ratio(phi, ratio):
    return phi + (ratio - 1) * np.array([-phi[1], phi[0]])


@wrong("lengths_counterexample", told="Your angle is in degrees, and NumPy's sine and cosine take radians")
def lengths_in_degrees(phi, ratio):
    return turned(phi, np.degrees(np.arcsin(ratio**2 - 1) / 2))


@wrong("lengths_counterexample")
def lengths_by_arctan_of_slope(phi, ratio):
    t = np.arctan(phi[0] / phi[1]) + np.arcsin(ratio**2 - 1) / 2
    return np.cos(t), np.sin(t)


@wrong("lengths_counterexample")
def lengths_turned_backwards(phi, ratio):
    t = np.arcsin(ratio**2 - 1) / 2 - np.arctan2(phi[1], phi[0])
    return np.cos(t), np.sin(t)


@wrong("lengths_counterexample")
def lengths_by_arccos(phi, ratio):
    return turned(phi, np.arccos(1 / ratio))


@wrong("lengths_counterexample", told="One of the two parts of your w is zero, and then the lengths do")
def lengths_for_a_rounded_ratio(phi, ratio):
    angle = np.arcsin(round(ratio, 2) ** 2 - 1) / 2
    return np.cos(angle) * phi + np.sin(angle) * np.array([-phi[1], phi[0]])


@wrong("dual_coefficients", told="multiply the inverse by y entry by entry")
def dual_with_star_for_product(Phi, y, lam):
    return np.linalg.inv(Phi @ Phi.T + len(y) * lam * np.eye(len(y))) * y


@wrong("dual_coefficients")
def dual_from_the_weights_unless_tall(Phi, y, lam):
    n, D = Phi.shape
    c = np.linalg.solve(Phi @ Phi.T + n * lam * np.eye(n), y)
    return c if n > D else np.linalg.lstsq(Phi.T, Phi.T @ c)[0]
