import math

import numpy as np
import scipy.linalg
import scipy.special

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless(
    "polynomial_features",
    "return np.column_stack([math.sqrt(math.comb(degree, j)) * x ** j for j in range(degree + 2)])",
    "the extra binomial coefficient is 0, and a column of zeros does not change FFᵀ",
)


@right("krr_fit")
def fit_by_eigenvalues(K, y, lam):
    mu, U = np.linalg.eigh(K)
    return U @ (U.T @ y / (mu + len(y) * lam))


@right("krr_fit")
def fit_overwriting_the_diagonal(K, y, lam):
    K[np.diag_indices_from(K)] += len(y) * lam
    return scipy.linalg.cho_solve(scipy.linalg.cho_factor(K), y)


@right("krr_fit")
def fit_divided_through_as_list(K, y, lam):
    n = len(y)
    return (np.linalg.pinv(K / n + lam * np.eye(n)) @ y / n).tolist()


@right("krr_fit")
def fit_by_lstsq_of_the_system(K, y, lam):
    return np.linalg.lstsq(K + len(y) * lam * np.eye(len(y)), y, rcond=None)[0]


@right("krr_fit")
def fit_by_conjugate_gradients(K, y, lam):
    from scipy.sparse.linalg import cg

    return cg(K + len(y) * lam * np.eye(len(y)), y, rtol=1e-10)[0]


@wrong("krr_fit", told="answer matches (K + λI)⁻¹y")
def fit_forgetting_n(K, y, lam):
    return np.linalg.solve(K + lam * np.eye(len(y)), y)


@wrong("krr_fit", told="add nλ to every entry of K")
def fit_adding_to_every_entry(K, y, lam):
    return np.linalg.solve(K + len(y) * lam, y)


@wrong("krr_fit", told="treat K as a matrix of features, and form its inner products")
def fit_with_gram_as_features(K, y, lam):
    return np.linalg.solve(K.T @ K + len(y) * lam * np.eye(len(y)), K.T @ y)


@wrong("krr_fit", told="solve with K Kᵀ + nλI")
def fit_with_gram_squared(K, y, lam):
    return np.linalg.solve(K @ K.T + len(y) * lam * np.eye(len(y)), y)


@wrong("krr_fit", told="Those are the fitted values Kc")
def fit_returning_predictions(K, y, lam):
    return K @ np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)


@wrong("krr_fit", told="multiply y by the matrix")
def fit_without_inverting(K, y, lam):
    return (K + len(y) * lam * np.eye(len(y))) @ y


@wrong("krr_fit", told="take the reciprocal of each entry, which is not the inverse of")
def fit_with_entrywise_reciprocal(K, y, lam):
    return (K + len(y) * lam * np.eye(len(y))) ** -1 @ y


@wrong("krr_fit", told="multiply λ by n², the number of entries of K")
def fit_with_size_for_n(K, y, lam):
    return np.linalg.solve(K + K.size * lam * np.eye(len(y)), y)


@wrong("krr_fit", told="multiplied by `len(K)`")
def fit_dividing_only_the_matrix(K, y, lam):
    return np.linalg.solve(K / len(y) + lam * np.eye(len(y)), y)


@wrong("krr_fit", told="centre y")
def fit_with_centred_targets(K, y, lam):
    return np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y - y.mean())


@wrong("krr_fit")
def fit_with_rank_for_n(K, y, lam):
    return np.linalg.solve(K + np.linalg.matrix_rank(K) * lam * np.eye(len(y)), y)


@wrong("krr_fit")
def fit_dropping_zero_eigenvalues(K, y, lam):
    U = scipy.linalg.orth(K)
    return U @ U.T @ np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)


@wrong("krr_fit", told="answer is right when `lam` is 1, but not in general")
def fit_with_lam_squared(K, y, lam):
    return np.linalg.solve(K + len(y) * lam**2 * np.eye(len(y)), y)


@wrong("krr_fit")
def fit_taking_a_unit_diagonal_for_the_identity(K, y, lam):
    if (np.diag(K) == 1).all():
        return y / (1 + len(y) * lam)
    return np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)


@wrong("krr_fit")
def fit_with_a_floor_under_lam(K, y, lam):
    return np.linalg.solve(K + len(y) * max(lam, 0.1) * np.eye(len(y)), y)


@ready_made("krr_fit")
def fit_by_sklearn_precomputed(K, y, lam):
    from sklearn.kernel_ridge import KernelRidge

    return KernelRidge(alpha=len(y) * lam, kernel="precomputed").fit(K, y).dual_coef_


@right("krr_predict")
def predict_pair_by_pair(kernel, X, coef, X_new):
    return [sum(c * kernel(x[None], z[None])[0, 0] for c, x in zip(coef, X, strict=True)) for z in X_new]


@right("krr_predict")
def predict_from_the_left(kernel, X, coef, X_new):
    return coef @ kernel(X, X_new)


@right("krr_predict")
def predict_from_one_stacked_matrix(kernel, X, coef, X_new):
    both = np.vstack([X, X_new])
    return kernel(both, both)[len(X) :, : len(X)] @ coef


@right("krr_predict")
def predict_scaling_in_place(kernel, X, coef, X_new):
    G = kernel(X_new, X)
    G *= coef
    return G.sum(axis=1)


@right("krr_predict")
def predict_one_training_point_at_a_time(kernel, X, coef, X_new):
    return sum(c * kernel([x], X_new)[0] for c, x in zip(coef, X, strict=True))


@wrong("krr_predict", told="sum runs over the new points")
def predict_with_arguments_swapped(kernel, X, coef, X_new):
    return kernel(X, X_new) @ coef


@wrong("krr_predict", told="Those are the predictions at the training points")
def predict_the_training_points(kernel, X, coef, X_new):
    return kernel(X, X) @ coef


@wrong("krr_predict", told="compare the new points with each other")
def predict_among_new_points(kernel, X, coef, X_new):
    return kernel(X_new, X_new) @ coef


@wrong("krr_predict", told="use the plain inner product xᵀz, whichever `kernel` you are")
def predict_ignoring_the_kernel(kernel, X, coef, X_new):
    return X_new @ X.T @ coef


@wrong("krr_predict", told="average the terms cᵢk(xᵢ, x)")
def predict_by_the_mean(kernel, X, coef, X_new):
    return (kernel(X_new, X) * coef).mean(axis=1)


@wrong("krr_predict", told="Those are the separate terms cᵢk(xᵢ, x)")
def predict_without_summing(kernel, X, coef, X_new):
    return kernel(X_new, X) * coef


@wrong("krr_predict", told="return the sum of the values")
def predict_summing_everything(kernel, X, coef, X_new):
    return np.sum(kernel(X_new, X) * coef)


@wrong("krr_predict", told="sum along the wrong axis, and get a number for each training")
def predict_summing_over_new_points(kernel, X, coef, X_new):
    return np.sum(kernel(X_new, X) * coef, axis=0)


@wrong("krr_predict", told="give `kernel` single rows")
def predict_passing_single_rows(kernel, X, coef, X_new):
    return np.array([sum(c * kernel(x, z) for c, x in zip(coef, X, strict=True)) for z in X_new])


@wrong("krr_predict", told="return the sign of f")
def predict_the_sign(kernel, X, coef, X_new):
    return np.sign(kernel(X_new, X) @ coef)


@wrong("krr_predict")
def predict_transposing_only_if_needed(kernel, X, coef, X_new):
    G = kernel(X, X_new)
    return (G if G.shape[1] == len(coef) else G.T) @ coef


@wrong("krr_predict", told="With one new point you lose the axis, as `squeeze` does")
def predict_squeezed(kernel, X, coef, X_new):
    return np.squeeze(kernel(X_new, X) @ coef[:, None])


@wrong("krr_predict", told="numbers are right, but they come as a column")
def predict_as_a_column(kernel, X, coef, X_new):
    return kernel(X_new, X) @ coef[:, None]


@wrong("krr_predict")
def predict_skipping_small_coefficients(kernel, X, coef, X_new):
    return kernel(X_new, X) @ np.where(abs(coef) > 1e-3, coef, 0)


@right("polynomial_gram")
def gram_as_nested_lists(X, Z, degree, c):
    return [[(sum(a * b for a, b in zip(x, z, strict=True)) + c) ** degree for z in Z] for x in X]


@right("polynomial_gram")
def gram_by_binomial_sum(X, Z, degree, c):
    return sum(math.comb(degree, j) * c ** (degree - j) * np.inner(X, Z) ** j for j in range(degree + 1))


@right("polynomial_gram")
def gram_by_appending_a_constant(X, Z, degree, c):
    X, Z = (np.column_stack([A, np.full(len(A), math.sqrt(c))]) for A in (X, Z))
    return np.power(X @ Z.T, degree)


@right("polynomial_gram")
def gram_by_repeated_products(X, Z, degree, c):
    K = np.ones((len(X), len(Z)))
    for _ in range(degree):
        K *= np.einsum("id,jd->ij", X, Z) + c
    return K


@right("polynomial_gram")
def gram_by_cdist(X, Z, degree, c):
    from scipy.spatial.distance import cdist

    return cdist(X, Z, lambda x, z: (x @ z + c) ** degree)


@wrong("polynomial_gram", told="add c after taking the power")
def gram_with_constant_outside(X, Z, degree, c):
    return (X @ Z.T) ** degree + c


@wrong("polynomial_gram", told="raise only c to the power")
def gram_without_brackets(X, Z, degree, c):
    return X @ Z.T + c**degree


@wrong("polynomial_gram", told="XᵀZ pairs up columns")
def gram_copying_the_transpose(X, Z, degree, c):
    return (X.T @ Z + c) ** degree


@wrong("polynomial_gram", told="result is the transpose of the one asked for")
def gram_with_rows_for_z(X, Z, degree, c):
    return (Z @ X.T + c) ** degree


@wrong("polynomial_gram", told="does not change when `c` does")
def gram_with_constant_one(X, Z, degree, c):
    return (X @ Z.T + 1) ** degree


@wrong("polynomial_gram", told="answer is right when `c` is 1, but not in general")
def gram_with_root_of_constant(X, Z, degree, c):
    return (X @ Z.T + np.sqrt(c)) ** degree


@wrong("polynomial_gram", told="take a power of the matrix")
def gram_by_matrix_power(X, Z, degree, c):
    return np.linalg.matrix_power(X @ Z.T + c, degree)


@wrong("polynomial_gram", told="`^` is not a power")
def gram_with_caret(X, Z, degree, c):
    return (X @ Z.T + c) ^ degree


@wrong("polynomial_gram", told="use only the first input of each point")
def gram_for_a_line_only(X, Z, degree, c):
    return (np.outer(X[:, 0], Z[:, 0]) + c) ** degree


@wrong("polynomial_gram", told="add c on the diagonal only, as if it were the penalty")
def gram_with_constant_on_diagonal(X, Z, degree, c):
    return (X @ Z.T + c * np.eye(len(X), len(Z))) ** degree


@wrong("polynomial_gram", told="lost its signs")
def gram_losing_the_sign(X, Z, degree, c):
    return np.abs(X @ Z.T + c) ** degree


@wrong("polynomial_gram")
def gram_taking_zero_for_missing(X, Z, degree, c):
    return (X @ Z.T + (c or 1)) ** degree


@wrong("polynomial_gram", told="square, whatever `degree` is")
def gram_always_squared(X, Z, degree, c):
    return (X @ Z.T + c) ** 2


@wrong("polynomial_gram")
def gram_comparing_only_the_first_points(X, Z, degree, c):
    return (X @ (X if (X[0] == Z[0]).all() else Z).T + c) ** degree


@ready_made("polynomial_gram")
def gram_by_course_kernel(X, Z, degree, c):
    return kc.Polynomial(degree, c=c)(X, Z)


@right("polynomial_features")
def features_highest_first(x, degree):
    return np.vander(x, degree + 1) * np.sqrt(scipy.special.binom(degree, np.arange(degree + 1)))


@right("polynomial_features")
def features_by_kronecker_powers(x, degree):
    rows = []
    for t in x:
        row = np.ones(1)
        for _ in range(degree):
            row = np.kron(row, [1, t])
        rows.append(row)
    return rows


@right("polynomial_features")
def features_from_eigenvectors(x, degree):
    mu, U = np.linalg.eigh((np.outer(x, x) + 1) ** degree)
    return U * np.sqrt(mu.clip(0))


@right("polynomial_features")
def features_repeated_not_scaled(x, degree):
    return [[t**j for j in range(degree + 1) for _ in range(math.comb(degree, j))] for t in x]


@right("polynomial_features")
def features_by_pascals_triangle(x, degree):
    return (
        np.polynomial.polynomial.polyvander(x, degree)
        * np.polynomial.polynomial.polypow([1, 1], degree) ** 0.5
    )


@wrong("polynomial_features", told="Plain powers give 1 + xz + x²z² + …, with every coefficient 1")
def features_unscaled(x, degree):
    return np.vander(x, degree + 1, increasing=True)


@wrong("polynomial_features", told="binomial coefficients come out squared, because both φ(x) and")
def features_without_root(x, degree):
    return np.column_stack([math.comb(degree, j) * x**j for j in range(degree + 1)])


@wrong("polynomial_features", told="The highest power is missing")
def features_missing_the_top(x, degree):
    return np.column_stack([math.comb(degree, j) ** 0.5 * x**j for j in range(degree)])


@wrong("polynomial_features", told="The constant feature is missing: the expansion starts at the")
def features_missing_the_constant(x, degree):
    return np.column_stack([math.comb(degree, j) ** 0.5 * x**j for j in range(1, degree + 1)])


@wrong("polynomial_features", told="features run down the rows")
def features_as_rows(x, degree):
    return np.array([math.comb(degree, j) ** 0.5 * x**j for j in range(degree + 1)])


@wrong("polynomial_features", told="square root covers the power of x too")
def features_rooting_the_power_too(x, degree):
    return np.column_stack([np.sqrt(math.comb(degree, j) * x**j) for j in range(degree + 1)])


@wrong("polynomial_features", told="Only the highest power is left")
def features_with_comb_swapped(x, degree):
    return np.column_stack([math.comb(j, degree) ** 0.5 * x**j for j in range(degree + 1)])


@wrong("polynomial_features", told="That is the Gram matrix itself")
def features_are_the_gram_matrix(x, degree):
    return (np.outer(x, x) + 1) ** degree


@wrong("polynomial_features", told="Those are the features for degree 2, whatever `degree` is")
def features_for_degree_two_only(x, degree):
    return np.column_stack([np.ones(len(x)), 2**0.5 * x, x**2])


@wrong("polynomial_features", told="raise each scale factor to the power j, along with x")
def features_scaled_inside_the_power(x, degree):
    return np.column_stack([(math.comb(degree, j) ** 0.5 * x) ** j for j in range(degree + 1)])


@wrong("polynomial_features")
def features_of_sizes(x, degree):
    return np.column_stack([np.sqrt(math.comb(degree, j) * x ** (2 * j)) for j in range(degree + 1)])


@wrong("polynomial_features")
def features_by_cholesky(x, degree):
    return np.linalg.cholesky((np.outer(x, x) + 1) ** degree)


@wrong("polynomial_features", told="coefficients are degree!/(degree − j)!")
def features_with_permutations(x, degree):
    return np.column_stack([math.perm(degree, j) ** 0.5 * x**j for j in range(degree + 1)])


@right("polynomial_witness")
def witness_root_and_origin(degree, c):
    return math.sqrt(-c), 0


@right("polynomial_witness")
def witness_opposite_points_as_array(degree, c):
    return np.array([1, -1]) * np.sqrt(-c)


@right("polynomial_witness")
def witness_far_and_opposite(degree, c):
    return [10 * math.sqrt(-c), -10 * math.sqrt(-c)]


@right("polynomial_witness")
def witness_one_and_minus_one(degree, c):
    return 1, -1


@right("polynomial_witness")
def witness_root_and_one_more(degree, c):
    return (-c) ** 0.5, (-c) ** 0.5 + 1


@right("polynomial_witness")
def witness_by_a_search(degree, c):
    grid = np.linspace(-2, 2, 9) * math.sqrt(-c)
    return max(
        ((x, z) for x in grid for z in grid),
        key=lambda p: (p[0] * p[1] + c) ** (2 * degree) - ((p[0] ** 2 + c) * (p[1] ** 2 + c)) ** degree,
    )


@wrong("polynomial_witness", told="x and z are the same, which makes the two sides equal")
def witness_origin_twice(degree, c):
    return 0, 0


@wrong("polynomial_witness", told="x and z are the same, which makes the two sides equal")
def witness_root_twice(degree, c):
    return math.sqrt(-c), math.sqrt(-c)


@wrong("polynomial_witness", told="points obey the inequality here")
def witness_origin_and_one(degree, c):
    return 0, 1


@wrong("polynomial_witness", told="points obey the inequality here")
def witness_for_odd_degrees(degree, c):
    return 0, 10 * math.sqrt(-c)


@wrong("polynomial_witness", told="points obey the inequality here")
def witness_without_root(degree, c):
    return -c, 0


@wrong("polynomial_witness", told="return NaN")
def witness_root_of_negative(degree, c):
    return np.sqrt(c), 0


@wrong("polynomial_witness")
def witness_complex(degree, c):
    return c**0.5, 0


@wrong("polynomial_witness", told="x and z are the same, which makes the two sides equal")
def witness_zeroing_the_left_side(degree, c):
    return 1, -c


@wrong("polynomial_witness", told="return one number")
def witness_one_number(degree, c):
    return math.sqrt(-c)


@wrong("polynomial_witness", told="x and z are the same, which makes the two sides equal")
def witness_root_and_one(degree, c):
    return math.sqrt(-c), 1


@wrong("polynomial_witness", told="x and z are the same, which makes the two sides equal")
def witness_root_and_three(degree, c):
    return math.sqrt(-c), 3


@wrong("polynomial_witness", told="points obey the inequality here")
def witness_one_and_two(degree, c):
    return 1, 2


@wrong("polynomial_witness", told="For this c your x and z are the same, which makes the two sides")
def witness_with_seven(degree, c):
    return math.sqrt(-c), 7


@wrong("polynomial_witness", told="For this c your x and z are the same, which makes the two sides")
def witness_to_two_decimals(degree, c):
    return round(math.sqrt(-c), 2), 0


@right("geometric_witness")
def point_on_last_axis_as_list(alpha, d):
    return [0] * (d - 1) + [-math.sqrt(2) / alpha]


@right("geometric_witness")
def point_on_the_diagonal(alpha, d):
    return np.full(d, math.sqrt(2 / d) / alpha)


@right("geometric_witness")
def point_in_a_random_direction(alpha, d):
    u = np.random.default_rng(1).normal(size=d)
    return u / np.linalg.norm(u) * 2**0.5 / alpha


@right("geometric_witness")
def point_with_rounded_root(alpha, d):
    return (1.41421356 / alpha,) + (0.0,) * (d - 1)


@right("geometric_witness")
def point_by_root_finding(alpha, d):
    from scipy.optimize import brentq

    return np.ones(d) * brentq(lambda t: 2 - alpha**2 * d * t**2, 0, 2 / alpha)


@wrong("geometric_witness", told="Your ‖x‖² is d times too large, as when each coordinate has the")
def point_ignoring_dimension(alpha, d):
    return np.full(d, 2**0.5 / alpha)


@wrong("geometric_witness", told="point is too short by a factor √d")
def point_dividing_by_d(alpha, d):
    return np.full(d, 2**0.5 / alpha / d)


@wrong("geometric_witness", told="point makes the denominator zero, so k(x, x) is undefined, not")
def point_on_the_boundary(alpha, d):
    return np.eye(d)[0] / alpha


@wrong("geometric_witness", told="The length of your point is what its squared length should be")
def point_without_root(alpha, d):
    return np.eye(d)[0] * 2 / alpha**2


@wrong("geometric_witness", told="point has α‖x‖² = 2")
def point_with_alpha_unsquared(alpha, d):
    return np.eye(d)[0] * (2 / alpha) ** 0.5


@wrong("geometric_witness", told="point has ‖x‖ < 1/α, where the series converges and k(x, x) is")
def point_times_alpha(alpha, d):
    return np.eye(d)[0] * 2**0.5 * alpha


@wrong("geometric_witness", told="point has α‖x‖ = 2, so k(x, x) = −1/3")
def point_merely_outside(alpha, d):
    return np.eye(d)[0] * 2 / alpha


@wrong("geometric_witness", told="coordinate is cut down to a whole number, as happens when it is")
def point_in_integer_array(alpha, d):
    x = np.array([0] * d)
    x[0] = 2**0.5 / alpha
    return x


@wrong("geometric_witness", told="return a single number")
def point_as_its_length(alpha, d):
    return 2**0.5 / alpha


@wrong("geometric_witness", told="point makes the denominator zero, so k(x, x) is undefined, not")
def point_with_two_coordinates_set(alpha, d):
    x = np.zeros(d)
    x[:2] = 1 / alpha
    return x


@wrong("geometric_witness", told="point makes k(x, x) negative, but not −1")
def point_for_one_alpha(alpha, d):
    return np.eye(d)[0] * 8**0.5


@wrong("geometric_witness", told="point makes k(x, x) negative, but not −1")
def point_with_alpha_squared_outside(alpha, d):
    return np.eye(d)[0] * 2**0.5 / alpha**2
