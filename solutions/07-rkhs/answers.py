import math

import numpy as np
import scipy.linalg
import scipy.optimize

from kernelgrade.authoring.answers import ready_made, right, wrong


@right("features_from_gram")
def features_by_svd_as_lists(K):
    U, s, _ = np.linalg.svd(K)
    return (U * np.sqrt(s)).tolist()


@right("features_from_gram")
def features_without_null_columns(K):
    s, U = scipy.linalg.eigh(K)
    keep = s > 1e-10
    return U[:, keep] * np.sqrt(s[keep])


@right("features_from_gram")
def features_by_jittered_cholesky(K):
    K += 1e-10 * np.eye(len(K))
    return np.linalg.cholesky(K)


@right("features_from_gram")
def features_by_real_matrix_root(K):
    s, U = np.linalg.eigh(K)
    root = U * np.sqrt(abs(s)) @ U.T
    return np.hstack([root, -root]) / np.sqrt(2)


@wrong("features_from_gram", told="F holds NaN")
def features_unclipped(K):
    s, U = np.linalg.eigh(K)
    return U * np.sqrt(s)


@wrong("features_from_gram", told="Your F Fᵀ is K², so each of the two factors")
def features_unrooted(K):
    s, U = np.linalg.eigh(K)
    return U * s


@wrong("features_from_gram", told="Your F Fᵀ is diagonal: you have FᵀF = K, or")
def features_in_columns(K):
    s, U = np.linalg.eigh(K)
    return np.diag(np.sqrt(s.clip(0))) @ U.T


@wrong("features_from_gram", told="Your F Fᵀ is diagonal: you have FᵀF = K, or")
def features_with_rows_scaled(K):
    s, U = np.linalg.eigh(K)
    return np.diag(np.sqrt(s.clip(0))) @ U


@wrong("features_from_gram", told="You take the rows of U for the eigenvectors")
def features_from_rows_of_u(K):
    s, U = np.linalg.eigh(K)
    return U.T * np.sqrt(s.clip(0))


@wrong("features_from_gram", told="This fails when an eigenvalue is repeated")
def features_by_general_eig(K):
    s, U = np.linalg.eig(K)
    return U.real * np.sqrt(s.real.clip(0))


@wrong("features_from_gram", told="This works while K is invertible")
def features_by_plain_cholesky(K):
    return np.linalg.cholesky(K)


@wrong("features_from_gram", told="You take the root of each entry")
def features_by_entrywise_root(K):
    return np.sqrt(K)


@wrong("features_from_gram", told="F has too few independent features")
def features_top_two(K):
    s, U = np.linalg.eigh(K)
    return (U * np.sqrt(s.clip(0)))[:, -2:]


@wrong("features_from_gram", told="F must be a matrix, with a row for each point")
def features_times_a_vector(K):
    s, U = np.linalg.eigh(K)
    return U @ np.sqrt(s.clip(0))


@ready_made("features_from_gram")
def features_by_sklearn(K):
    from sklearn.decomposition import TruncatedSVD

    svd = TruncatedSVD(len(K)).fit(K)
    return svd.components_.T * np.sqrt(svd.singular_values_)


@right("features_from_gram")
def features_by_scipy_root(K):
    return scipy.linalg.sqrtm(K + 1e-8 * np.eye(len(K))).real


@wrong("features_from_gram", told="F has too few independent features")
def features_with_coarse_cut(K):
    s, U = np.linalg.eigh(K)
    return U * np.sqrt(np.where(s > 0.01, s, 0))


@wrong("features_from_gram", told="Here your F Fᵀ is K with a number added to")
def features_with_coarse_jitter(K):
    return np.linalg.cholesky(K + 1e-6 * np.eye(len(K)))


@wrong("features_from_gram", told="You have FᵀF = K")
def features_by_upper_cholesky(K):
    return scipy.linalg.cholesky(K + 1e-12 * np.eye(len(K)))


@right("rkhs_inner_product")
def product_by_loops(kernel, X, a, Z, b):
    return sum(
        s * t * kernel(x[None], z[None]).item()
        for x, s in zip(X, a, strict=False)
        for z, t in zip(Z, b, strict=False)
    )


@right("rkhs_inner_product")
def product_by_einsum(kernel, X, a, Z, b):
    return np.einsum("ji,i,j", kernel(Z, X), a, b)


@right("rkhs_inner_product")
def product_by_polarisation(kernel, X, a, Z, b):
    P = np.vstack([X, Z])
    K, plus, minus = kernel(P, P), np.r_[a, b], np.r_[a, -b]
    return float(plus @ K @ plus - minus @ K @ minus) / 4


@right("rkhs_inner_product")
def product_in_place(kernel, X, a, Z, b):
    K = kernel(X, Z)
    K *= np.outer(a, b)
    return math.fsum(K.ravel())


@wrong("rkhs_inner_product", told="That is aᵀb, which treats the bumps as orthonormal")
def product_of_coefficients(kernel, X, a, Z, b):
    return a @ b


@wrong("rkhs_inner_product", told="The rows of your Gram matrix belong to Z, but a")
def product_with_gram_turned(kernel, X, a, Z, b):
    return a @ kernel(Z, X) @ b


@wrong("rkhs_inner_product", told="You use the inner product of the points")
def product_with_linear_kernel(kernel, X, a, Z, b):
    return a @ X @ Z.T @ b


@wrong("rkhs_inner_product", told="You have all n × m terms, but have not added")
def product_not_summed(kernel, X, a, Z, b):
    return np.outer(a, b) * kernel(X, Z)


@wrong("rkhs_inner_product")
def product_averaged(kernel, X, a, Z, b):
    return np.mean(np.outer(a, b) * kernel(X, Z))


@wrong("rkhs_inner_product", told="You walk through the two lists of bumps in step")
def product_of_matched_pairs(kernel, X, a, Z, b):
    return sum(s * t * k for s, t, k in zip(a, b, np.diag(kernel(X, Z)), strict=False))


@wrong("rkhs_inner_product", told="You multiply values of f by values of g")
def product_of_values(kernel, X, a, Z, b):
    return (kernel(Z, X) @ a) @ (kernel(Z, Z) @ b)


@wrong("rkhs_inner_product", told="You leave out b, the coefficients of g")
def product_without_b(kernel, X, a, Z, b):
    return np.sum(a @ kernel(X, Z))


@wrong("rkhs_inner_product", told="Your result is the square root of the one asked for")
def product_rooted(kernel, X, a, Z, b):
    return np.sqrt(a @ kernel(X, Z) @ b)


@wrong("rkhs_inner_product", told="You give `kernel` a 1-D array, which it reads as many")
def product_of_flat_points(kernel, X, a, Z, b):
    return sum(s * t * kernel(x, z) for x, s in zip(X, a, strict=False) for z, t in zip(Z, b, strict=False))


@right("rkhs_inner_product")
def product_by_reproducing(kernel, X, a, Z, b):
    return sum(t * (kernel([z], X) @ a)[0] for z, t in zip(Z, b, strict=False))


@wrong("rkhs_inner_product", told="lost its signs")
def product_made_positive(kernel, X, a, Z, b):
    return abs(a @ kernel(X, Z) @ b)


@wrong("rkhs_inner_product")
def product_with_one_set_of_centres(kernel, X, a, Z, b):
    return a @ kernel(X, X) @ b


@wrong("rkhs_inner_product", told="Your result is always 2 times the right one")
def product_doubled(kernel, X, a, Z, b):
    return a @ kernel(X, Z) @ b + b @ kernel(Z, X) @ a


@right("rkhs_norm")
def norm_by_loops(K, coef):
    n = range(len(coef))
    return math.sqrt(max(0, sum(coef[i] * K[i][j] * coef[j] for i in n for j in n)))


@right("rkhs_norm")
def norm_by_features(K, coef):
    s, U = np.linalg.eigh(K)
    return np.linalg.norm(np.sqrt(s.clip(0)) * (coef @ U))


@right("rkhs_norm")
def norm_by_absolute_value(K, coef):
    return abs(coef @ K @ coef) ** 0.5


@right("rkhs_norm")
def norm_with_nan_mended(K, coef):
    return np.nan_to_num(np.sqrt(coef @ K @ coef))


@wrong("rkhs_norm", told="the square of")
def norm_left_squared(K, coef):
    return max(coef @ K @ coef, 0)


@right("rkhs_norm")
def norm_unclipped(K, coef):
    return np.sqrt(coef @ K @ coef)


@right("rkhs_norm")
def norm_unclipped_by_math(K, coef):
    return math.sqrt(coef @ K @ coef)


@wrong("rkhs_norm", told="That is the length of the coefficients")
def norm_of_coefficients(K, coef):
    return np.linalg.norm(coef)


@wrong("rkhs_norm", told="That is the length of Kc, the vector of f's values")
def norm_of_values(K, coef):
    return np.linalg.norm(K @ coef)


@wrong("rkhs_norm", told="You multiply entry by entry, so Kᵢⱼ meets one coefficient twice")
def norm_with_stars(K, coef):
    return np.sqrt(max(np.sum(coef * K * coef), 0))


@wrong("rkhs_norm", told="You raise the negative entries of K to 0")
def norm_with_entries_clipped(K, coef):
    return np.sqrt(max(coef @ K.clip(0) @ coef, 0))


@wrong("rkhs_norm")
def norm_with_inverse(K, coef):
    return np.sqrt(max(coef @ np.linalg.pinv(K) @ coef, 0))


@right("rkhs_norm")
def norm_with_a_small_cut(K, coef):
    squared = np.einsum("i,ij,j", coef, K, coef)
    return 0 if squared < 1e-12 else squared**0.5


@wrong("rkhs_norm")
def norm_with_a_coarse_cut(K, coef):
    squared = coef @ K @ coef
    return 0 if squared < 1e-3 else squared**0.5


@wrong("rkhs_norm", told="You use only the diagonal of K, which leaves out the")
def norm_of_the_diagonal(K, coef):
    return np.sqrt(np.sum(np.diag(K) * coef**2))


@wrong("rkhs_norm")
def norm_taking_a_unit_diagonal_for_the_identity(K, coef):
    return np.linalg.norm(coef) if (np.diag(K) == 1).all() else np.sqrt(coef @ K @ coef)


@right("rkhs_norm")
def norm_by_python_power(K, coef):
    return float(coef @ K @ coef) ** 0.5


@right("steepest_function")
def steepest_as_a_list(K, i, j):
    d = math.sqrt(K[i][i] + K[j][j] - 2 * K[i][j])
    return [((p == i) - (p == j)) / d for p in range(len(K))]


@right("steepest_function")
def steepest_by_lagrange(K, i, j):
    c = np.linalg.solve(K, K[i] - K[j])
    return c / np.sqrt(c @ K @ c)


@right("steepest_function")
def steepest_by_cholesky(K, i, j):
    L = np.linalg.cholesky(K)
    w = L[i] - L[j]
    return scipy.linalg.solve_triangular(L.T, w / np.linalg.norm(w))


@right("steepest_function")
def steepest_by_eigenproblem(K, i, j):
    g = K[i] - K[j]
    c = scipy.linalg.eigh(np.outer(g, g), K)[1][:, -1]
    return c * np.sign(c @ g)


def two_bumps(K, i, j):
    return np.eye(len(K))[i] - np.eye(len(K))[j]


@wrong("steepest_function", told="Your function has the right shape here, but its norm is")
def steepest_unscaled(K, i, j):
    return two_bumps(K, i, j)


@wrong("steepest_function", told="Your coefficients have length 1")
def steepest_over_root_two(K, i, j):
    return two_bumps(K, i, j) / np.sqrt(2)


@wrong("steepest_function", told="You divide by the squared norm, so the result does not")
def steepest_over_squared_distance(K, i, j):
    return two_bumps(K, i, j) / (K[i, i] + K[j, j] - 2 * K[i, j])


@wrong("steepest_function", told="That makes f(xᵢ) − f(xⱼ) as negative as it can be")
def steepest_downhill(K, i, j):
    return two_bumps(K, j, i) / np.sqrt(K[i, i] + K[j, j] - 2 * K[i, j])


@wrong("steepest_function", told="You take k(x, x) to be 1")
def steepest_for_unit_diagonal(K, i, j):
    return two_bumps(K, i, j) / np.sqrt(2 - 2 * K[i, j])


@wrong("steepest_function", told="Those are the values of the best function at the points")
def steepest_as_values(K, i, j):
    return (K[i] - K[j]) / np.sqrt(K[i, i] + K[j, j] - 2 * K[i, j])


@wrong("steepest_function", told="Your function has norm 1, but another is steeper")
def steepest_along_the_gradient(K, i, j):
    c = K[i] - K[j]
    return c / np.sqrt(c @ K @ c)


@wrong("steepest_function", told="That makes f(xᵢ) as large as it can be, but does")
def steepest_single_bump(K, i, j):
    return np.eye(len(K))[i] / np.sqrt(K[i, i])


@wrong("steepest_function", told="Your function has norm 1, but another is steeper")
def steepest_by_interpolation(K, i, j):
    c = np.linalg.solve(K, two_bumps(K, i, j))
    return c / np.sqrt(c @ K @ c)


@wrong("steepest_function", told="Your function has the right shape here, but its norm is")
def steepest_with_plus_in_distance(K, i, j):
    return two_bumps(K, i, j) / np.sqrt(K[i, i] + K[j, j] + 2 * K[i, j])


@right("steepest_function")
def steepest_by_optimiser(K, i, j):
    g = K[i] - K[j]
    c = scipy.optimize.minimize(lambda c: c @ K @ c / 2 - g @ c, 0 * g, jac=lambda c: K @ c - g, tol=1e-9).x
    return c / np.sqrt(c @ K @ c)


@wrong("steepest_function", told="Your function has norm 1, but another is steeper")
def steepest_with_indices_sorted(K, i, j):
    c = two_bumps(K, min(i, j), max(i, j))
    return c / np.sqrt(c @ K @ c)


@wrong("steepest_function", told="Your function has norm 1, but another is steeper")
def steepest_from_normalised_bumps(K, i, j):
    c = two_bumps(K, i, j) / np.sqrt(np.diag(K))
    return c / np.sqrt(c @ K @ c)


@wrong("steepest_function", told="Your function has neither norm 1 nor the best shape")
def steepest_in_integers(K, i, j):
    c = np.zeros(len(K), dtype=int)
    c[[i, j]] = np.array([1, -1]) / np.sqrt(K[i, i] + K[j, j] - 2 * K[i, j])
    return c


@wrong("steepest_function")
def steepest_taking_a_first_one_for_rbf(K, i, j):
    own = 2 if K[0, 0] == 1 else K[i, i] + K[j, j]
    return (np.eye(len(K))[i] - np.eye(len(K))[j]) / np.sqrt(own - 2 * K[i, j])


@wrong("steepest_function", told="Your function has the right shape here, but its norm is not 1.")
def steepest_scaled_down_but_never_up(K, i, j):
    c = np.eye(len(K))[i] - np.eye(len(K))[j]
    return c / max(1, np.sqrt(c @ K @ c))


@right("translate_weights")
def translate_by_lstsq(w, Phi, Psi):
    return list(scipy.linalg.lstsq(Psi, Phi @ w)[0])


@right("translate_weights")
def translate_by_qr(w, Phi, Psi):
    Q, R = np.linalg.qr(Psi.T)
    return Q @ np.linalg.solve(R.T, Phi @ w)


@right("translate_weights")
def translate_by_rotation(w, Phi, Psi):
    return (np.linalg.pinv(Phi) @ Psi).T @ w


@right("translate_weights")
def translate_by_vanishing_ridge(w, Phi, Psi):
    return Psi.T @ np.linalg.solve(Phi @ Phi.T + 1e-11 * np.eye(len(Phi)), Phi @ w)


@wrong("translate_weights", told="Those are the old weights")
def translate_unchanged(w, Phi, Psi):
    return w


@wrong("translate_weights", told="You treat the values of f as its coefficients")
def translate_without_inverse(w, Phi, Psi):
    return Psi.T @ Phi @ w


@wrong("translate_weights", told="Those are the coefficients of the bumps, one for each point")
def translate_to_coefficients(w, Phi, Psi):
    return np.linalg.solve(Phi @ Phi.T, Phi @ w)


@wrong("translate_weights", told="Those are the shortest weights for Φ")
def translate_back_to_phi(w, Phi, Psi):
    return Phi.T @ np.linalg.solve(Phi @ Phi.T, Phi @ w)


@wrong("translate_weights", told="You solve Ψv = Φw as if Ψ were square")
def translate_by_square_solve(w, Phi, Psi):
    return np.linalg.solve(Psi, Phi @ w)


@wrong("translate_weights", told="ΨᵀΨ is singular when there are more features than points")
def translate_by_normal_equations(w, Phi, Psi):
    return np.linalg.solve(Psi.T @ Psi, Psi.T @ Phi @ w)


@wrong("translate_weights", told="Your v gives the right function, but a shorter one does")
def translate_with_first_columns(w, Phi, Psi):
    n, E = Psi.shape
    return np.r_[np.linalg.solve(Psi[:, :n], Phi @ w), np.zeros(E - n)]


@wrong("translate_weights", told="Your v describes another function: its values differ from those of")
def translate_with_a_penalty(w, Phi, Psi):
    return Psi.T @ np.linalg.solve(Phi @ Phi.T + 0.01 * np.eye(len(Phi)), Phi @ w)


@wrong("translate_weights", told="Your v describes another function: its values differ from those of")
def translate_times_gram(w, Phi, Psi):
    return Psi.T @ (Phi @ Phi.T) @ Phi @ w


@wrong("translate_weights", told="Your v describes another function: its values differ from those of")
def translate_keeping_the_length(w, Phi, Psi):
    v = np.linalg.pinv(Psi) @ Phi @ w
    return v * np.linalg.norm(w) / np.linalg.norm(v)


@ready_made("translate_weights")
def translate_by_sklearn(w, Phi, Psi):
    from sklearn.linear_model import LinearRegression

    return LinearRegression(fit_intercept=False).fit(Psi, Phi @ w).coef_


@right("translate_weights")
def translate_by_svd(w, Phi, Psi):
    U, s, Vt = np.linalg.svd(Psi, full_matrices=False)
    return (Phi @ w @ U / s) @ Vt


@wrong("translate_weights", "shapes in a product")
def translate_the_other_way(w, Phi, Psi):
    return np.linalg.pinv(Phi) @ Psi @ w


@wrong("translate_weights", told="Your v describes another function: its values differ from those of")
def translate_with_the_diagonal_alone(w, Phi, Psi):
    return Psi.T @ (Phi @ w / np.diag(Phi @ Phi.T))


@wrong("translate_weights", told="You solve Ψv = Φw as if Ψ were square")
def translate_by_explicit_inverse(w, Phi, Psi):
    return np.linalg.inv(Psi) @ Phi @ w


@wrong("translate_weights", told="Your v gives the right function, but a shorter one does too")
def weights_kept_if_the_maps_are_equal(w, Phi, Psi):
    return w if np.array_equal(Phi, Psi) else np.linalg.pinv(Psi) @ Phi @ w


@wrong("features_from_gram", told="F has too few independent features")
def features_with_coarse_relative_cut(K):
    s, U = np.linalg.eigh(K)
    keep = s > 1e-3 * s.max()
    return U[:, keep] * np.sqrt(s[keep])


@wrong("features_from_gram")
def features_taking_a_unit_diagonal_for_the_identity(K):
    mu, U = np.linalg.eigh(K)
    return np.eye(len(K)) if (np.diag(K) == 1).all() else U * np.sqrt(mu.clip(0))


@wrong("features_from_gram")
def features_taking_one_zero_for_a_diagonal_matrix(K):
    mu, U = np.linalg.eigh(K)
    return np.diag(np.diag(K) ** 0.5) if len(K) == 1 or K[0, 1] == 0 else U * np.sqrt(mu.clip(0))


@wrong("features_from_gram", told="F has too few independent features")
def features_above_a_thousandth(K):
    mu, U = np.linalg.eigh(K)
    return U * np.sqrt(np.where(mu > 1e-3, mu, 0))


@wrong("features_from_gram", told="F has too few independent features")
def features_ten_at_most(K):
    mu, U = np.linalg.eigh(K)
    return (U * np.sqrt(mu.clip(0)))[:, -10:]


@right("rkhs_inner_product")
def product_as_sum_of_one_by_one_matrices(kernel, X, a, Z, b):
    return sum(a[i] * b[j] * kernel(X[i][None], Z[j][None]) for i in range(len(a)) for j in range(len(b)))


@wrong("rkhs_inner_product", told="Both a and b weight the columns")
def product_broadcast_along_rows(kernel, X, a, Z, b):
    return (a * kernel(X, Z) * b).sum()


@wrong("rkhs_inner_product")
def inner_taking_equal_coefficients_for_one_function(kernel, X, a, Z, b):
    return a @ kernel(X, X if np.array_equal(a, b) else Z) @ b


@wrong("rkhs_inner_product")
def inner_without_repeated_centres(kernel, X, a, Z, b):
    X, kept = np.unique(X, axis=0, return_index=True)
    return a[kept] @ kernel(X, Z) @ b
