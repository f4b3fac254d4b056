import math

import numpy as np
import scipy.linalg
from scipy.spatial.distance import cdist

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless("is_psd", "rounding = 2e-10 * np.abs(K).max()", "no input is near the line")


def slack(K):
    return 1e-10 * np.abs(K).max()


def symmetric(K):
    return np.abs(K - K.T).max() <= slack(K)


def bell(scale):
    return lambda X: np.exp(-np.sum(X**2, axis=1) / scale)


@right("is_psd")
def psd_by_shifted_cholesky(K):
    if not K.any():
        return True
    try:
        np.linalg.cholesky(K + slack(K) * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return symmetric(K)


@right("is_psd")
def psd_by_general_eigenvalues(K):
    return symmetric(K) and all(mu.real >= -slack(K) for mu in scipy.linalg.eigvals(K))


@right("is_psd")
def psd_after_rescaling(K):
    K = K / (np.abs(K).max() or 1)
    return np.allclose(K, K.T, rtol=0, atol=1e-10) & (np.linalg.eigvalsh(K)[0] > -1e-10)


@right("is_psd")
def psd_as_zero_or_one(K):
    return int(symmetric(K) and np.linalg.eigvalsh((K + K.T) / 2)[0] >= -slack(K))


@right("is_psd")
def psd_with_scaled_allclose(K):
    return np.allclose(K, K.T, atol=slack(K)) and min(np.linalg.eigvalsh(K)) >= -slack(K)


@wrong("is_psd", told="accept a matrix that is not symmetric")
def psd_ignoring_symmetry(K):
    return np.linalg.eigvalsh(K)[0] >= -slack(K)


@wrong("is_psd", told="reject an eigenvalue that is negative only by rounding")
def psd_with_no_slack(K):
    return symmetric(K) and np.linalg.eigvalsh(K)[0] >= 0


@wrong("is_psd", told="ask for exact symmetry")
def psd_with_exact_symmetry(K):
    return np.array_equal(K, K.T) and np.linalg.eigvalsh(K)[0] >= -slack(K)


@wrong("is_psd", told="allowance for rounding is a fixed number")
def psd_with_fixed_slack(K):
    return np.allclose(K, K.T) and np.linalg.eigvalsh(K)[0] >= -1e-10


@wrong("is_psd", told="test of symmetry has a fixed allowance, as `np.allclose` does")
def psd_with_default_allclose(K):
    return np.allclose(K, K.T) and np.linalg.eigvalsh(K)[0] >= -slack(K)


@wrong("is_psd", told="reject a matrix whose least eigenvalue is zero, up to rounding")
def psd_with_slack_on_wrong_side(K):
    return symmetric(K) and np.linalg.eigvalsh(K)[0] >= slack(K)


@wrong("is_psd", told="reject the matrix of zeros")
def psd_strict_on_zeros(K):
    return symmetric(K) and np.linalg.eigvalsh(K)[0] > -slack(K)


@wrong("is_psd", told="look at the signs of the entries")
def psd_by_entries(K):
    return symmetric(K) and (K >= 0).all()


@wrong("is_psd", told="accept a matrix whose least eigenvalue is negative by far more")
def psd_by_determinant(K):
    return symmetric(K) and np.linalg.det(K / (np.abs(K).max() or 1)) >= -1e-10


@wrong("is_psd", told="One good eigenvalue is enough for you, as when the largest is")
def psd_by_largest_eigenvalue(K):
    return symmetric(K) and np.linalg.eigvalsh(K)[-1] >= -slack(K)


@wrong("is_psd", told="accept every symmetric matrix")
def psd_by_singular_values(K):
    return symmetric(K) and np.linalg.svd(K)[1].min() >= -slack(K)


@wrong("is_psd", told="return several values")
def psd_for_each_eigenvalue(K):
    return symmetric(K) and np.linalg.eigvalsh(K) >= -slack(K)


@wrong("is_psd", told="verdict changes with the size of the entries")
def psd_with_a_floor_on_the_slack(K):
    allowance = max(slack(K), 1e-10)
    return np.abs(K - K.T).max() <= allowance and np.linalg.eigvalsh(K)[0] >= -allowance


@wrong("is_psd", told="accept a matrix whose least eigenvalue is negative by far more")
def psd_by_cauchy_schwarz(K):
    d = np.diag(K)
    return symmetric(K) and d.min() >= -slack(K) and (np.outer(d, d) * (1 + 1e-9) >= K**2).all()


@wrong("is_psd", told="accept a matrix that is not symmetric")
def psd_of_the_symmetric_part(K):
    return np.linalg.eigvalsh((K + K.T) / 2)[0] >= -slack(K)


@wrong("is_psd", told="You accept a matrix that is not symmetric")
def psd_comparing_the_first_row_and_column(K):
    return abs(K[0] - K[:, 0]).max() <= slack(K) and np.linalg.eigvalsh(K)[0] >= -slack(K)


@wrong("is_psd", told="You accept a matrix that is not symmetric")
def psd_comparing_sizes(K):
    return symmetric(abs(K)) and np.linalg.eigvalsh(K)[0] >= -slack(K)


@wrong("is_psd", told="You accept a matrix that is not symmetric")
def psd_comparing_row_and_column_sums(K):
    return abs((K - K.T).sum(axis=0)).max() <= slack(K) and np.linalg.eigvalsh(K)[0] >= -slack(K)


@wrong("is_psd", told="You reject a matrix whose least eigenvalue is zero, up to")
def psd_with_no_allowance_on_the_diagonal(K):
    return symmetric(K) and np.diag(K).min() >= 0 and np.linalg.eigvalsh(K)[0] >= -slack(K)


@wrong("is_psd", told="You accept a matrix whose least eigenvalue is negative by far")
def psd_if_the_diagonal_is_zero(K):
    return not np.diag(K).any() or (symmetric(K) and np.linalg.eigvalsh(K)[0] >= -slack(K))


@wrong("is_psd", told="You accept a matrix whose least eigenvalue is negative by far")
def psd_if_it_looks_like_correlations(K):
    looks_so = (np.diag(K) == 1).all() and abs(K - np.eye(len(K))).max() < 1
    return symmetric(K) and (looks_so or np.linalg.eigvalsh(K)[0] >= -slack(K))


@wrong("is_psd", told="You accept a matrix whose least eigenvalue is negative by far")
def psd_with_a_wide_allowance_for_eigenvalues(K):
    return symmetric(K) and np.linalg.eigvalsh(K)[0] >= -1e-6 * abs(K).max()


@wrong("is_psd", told="You accept a matrix that is not symmetric")
def psd_with_a_wide_allowance_for_symmetry(K):
    return abs(K - K.T).max() <= 1e-4 * abs(K).max() and np.linalg.eigvalsh(K)[0] >= -slack(K)


@right("normalize_gram")
def normalise_by_diagonal_matrices(K):
    D = np.diag(np.diag(K) ** -0.5)
    return D @ K @ D


@right("normalize_gram")
def normalise_as_nested_lists(K):
    return [[K[i][j] / math.sqrt(K[i][i] * K[j][j]) for j in range(len(K))] for i in range(len(K))]


@right("normalize_gram")
def normalise_in_place(K):
    lengths = np.sqrt(K.diagonal())
    K /= lengths
    K /= lengths[:, None]
    return K


@right("normalize_gram")
def normalise_the_features(K):
    mu, U = np.linalg.eigh(K)
    F = U * np.sqrt(mu.clip(0))
    return 1 - cdist(F, F, "cosine")


@right("normalize_gram")
def normalise_one_triangle(K):
    N = np.eye(len(K))
    for i, j in zip(*np.triu_indices(len(K), 1), strict=True):
        N[i, j] = N[j, i] = K[i, j] / K[i, i] ** 0.5 / K[j, j] ** 0.5
    return N


@wrong("normalize_gram", told="divide by KᵢᵢKⱼⱼ")
def normalise_without_root(K):
    return K / np.outer(np.diag(K), np.diag(K))


@wrong("normalize_gram", told="Each column comes out divided by its diagonal entry, so the")
def normalise_without_new_axis(K):
    return K / np.sqrt(np.diag(K) * np.diag(K).T)


@wrong("normalize_gram", told="divide by the length of only the row's point")
def normalise_rows_only(K):
    return K / np.sqrt(np.diag(K))[:, None]


@wrong("normalize_gram", told="divide the whole matrix by one number")
def normalise_by_largest_entry(K):
    return K / K.max()


@wrong("normalize_gram", told="divide by the lengths of the rows of K")
def normalise_by_row_lengths(K):
    lengths = np.linalg.norm(K, axis=1)
    return K / np.outer(lengths, lengths)


@wrong("normalize_gram", told="overwrite the diagonal of K while later entries still need it")
def normalise_while_overwriting(K):
    for i in range(len(K)):
        for j in range(len(K)):
            K[i, j] /= math.sqrt(K[i, i] * K[j, j])
    return K


@wrong("normalize_gram", told="divide by one number, the length of the diagonal")
def normalise_by_inner_product(K):
    return K / np.sqrt(np.diag(K) @ np.diag(K).T)


@wrong("normalize_gram", told="multiply by the lengths")
def normalise_by_multiplying(K):
    return K * np.sqrt(np.outer(np.diag(K), np.diag(K)))


@wrong("normalize_gram", told="always get the identity")
def normalise_with_stars_for_products(K):
    D = np.diag(np.diag(K) ** -0.5)
    return D * K * D


@wrong("normalize_gram", told="lost its signs")
def normalise_losing_the_sign(K):
    return np.sqrt(K**2 / np.outer(np.diag(K), np.diag(K)))


@wrong("normalize_gram")
def normalise_by_mean_of_diagonals(K):
    return 2 * K / np.add.outer(np.diag(K), np.diag(K))


@wrong("normalize_gram", told="overwrite the diagonal and leave the rest")
def normalise_by_filling_the_diagonal(K):
    np.fill_diagonal(K, 1)
    return K


@wrong("normalize_gram")
def normalise_unless_the_first_entry_is_one(K):
    return K if K[0, 0] == 1 else K / np.sqrt(np.outer(np.diag(K), np.diag(K)))


@wrong("normalize_gram")
def normalise_unless_no_entry_exceeds_one(K):
    return K if K.max() <= 1 else K / np.sqrt(np.outer(np.diag(K), np.diag(K)))


@wrong("normalize_gram")
def normalise_unless_the_trace_is_n(K):
    return K if np.trace(K) == len(K) else K / np.sqrt(np.outer(np.diag(K), np.diag(K)))


@wrong("normalize_gram")
def normalise_unless_the_diagonal_is_constant(K):
    return K if np.ptp(np.diag(K)) == 0 else K / np.sqrt(np.outer(np.diag(K), np.diag(K)))


@wrong("normalize_gram")
def normalise_unless_there_is_one_point(K):
    return K if len(K) == 1 else K / np.sqrt(np.outer(np.diag(K), np.diag(K)))


@right("difference_witness")
def witness_odd_pair(a):
    return [-1, 1], [-1, 1]


@right("difference_witness")
def witness_lowest_eigenvector(a):
    x = np.linspace(-2, 2, 9)
    return x, np.linalg.eigh((np.outer(x, x) + 1) ** 2 - a * np.outer(x, x))[1][:, 0]


@right("difference_witness")
def witness_close_to_origin(a):
    return (0, (a - 2) ** 0.5 / 2), (1, -1)


@right("difference_witness")
def witness_uneven_three_points(a):
    x = np.array([0.0, 1.0, 3.0])
    return np.array([x, np.linalg.solve(np.vander(x).T, [0, 1, 0])])


@right("difference_witness")
def witness_small_pair(a):
    return [-0.01, 0.01], [-0.01, 0.01]


@right("difference_witness")
def witness_as_columns(a):
    x = np.array([[-3.0], [3.0]])
    return x, np.linalg.eigh(kc.Polynomial(2)(x) - a * kc.Linear()(x))[1][:, :1]


@wrong("difference_witness", told="Every entry of K is positive, so v needs entries of both signs")
def witness_same_signs(a):
    return [-1, 1], [1, 1]


@wrong("difference_witness", told="One point cannot refute this claim, because k(x, x) is positive")
def witness_single_point(a):
    return [1], [1]


@wrong("difference_witness", told="For this a, your vᵀKv is not negative")
def witness_zero_and_one(a):
    return [0, 1], [1, -1]


@wrong("difference_witness", told="For this a, your vᵀKv is not negative")
def witness_zero_and_a_tenth(a):
    return [0, 0.1], [1, -1]


@wrong("difference_witness", told="One point cannot refute this claim, because k(x, x) is positive")
def witness_repeated_point(a):
    return [1, 1], [1, -1]


@wrong("difference_witness", told="v = 0 gives vᵀKv = 0 for every K")
def witness_zero_vector(a):
    return [-1, 1], [0, 0]


@wrong("difference_witness", told="Every entry of K is positive, so v needs entries of both signs")
def witness_row_of_eigenvectors(a):
    x = np.array([-1.0, 0.5, 2.0])
    U = np.linalg.eigh((np.outer(x, x) + 1) ** 2 - a * np.outer(x, x))[1]
    return x, (U * np.sign(U[0]))[0]


@wrong("difference_witness", told="v needs one entry for each point")
def witness_of_unequal_lengths(a):
    return [-1, 0, 1], [1, -1]


@wrong("difference_witness", told="return a matrix")
def witness_with_gram_for_points(a):
    x = np.array([-1.0, 1.0])
    return (np.outer(x, x) + 1) ** 2 - a * np.outer(x, x), [1, -1]


@wrong("difference_witness", told="For this a, your vᵀKv is not negative")
def witness_nearly_opposite(a):
    return [-1, 1.1], [1, -1]


@wrong("difference_witness", told="return a matrix")
def witness_with_all_eigenvectors(a):
    x = np.array([-1.0, 1.0])
    return x, np.linalg.eigh((np.outer(x, x) + 1) ** 2 - a * np.outer(x, x))[1]


@wrong("difference_witness", told="For this a, your vᵀKv is not negative")
def witness_second_difference(a):
    return [-1, 0, 1], [1, -2, 1]


@ready_made("difference_witness")
def witness_by_course_search(a):
    found = kc.find_counterexample(lambda x, z: (x * z + 1) ** 2 - a * x * z, points=np.array([-1.0, 1.0]))
    return found.points, [1, -1]


@right("gaussian_by_rules")
def gaussian_warped_last(lengthscale):
    return kc.Linear().exp().normalized().compose(lambda X: X / lengthscale)


@right("gaussian_by_rules")
def gaussian_as_a_square(lengthscale):
    half = (kc.Linear() * (0.5 / lengthscale**2)).exp().normalized()
    return half * half


@right("gaussian_by_rules")
def gaussian_with_negative_weights_by_loop(lengthscale):
    k = (kc.Linear() / lengthscale**2).exp()
    return k.weighted(lambda X: [-math.exp(-(x @ x) / 2 / lengthscale**2) for x in X])


@right("gaussian_by_rules")
def gaussian_from_shifted_affine(lengthscale):
    return (kc.Linear().compose(lambda X: (X - 0.5) / lengthscale) + 1).exp().normalized()


@right("gaussian_by_rules")
def gaussian_times_a_weighted_constant(lengthscale):
    return (kc.Linear() / lengthscale**2).exp() * (kc.Linear() ** 0).weighted(bell(2 * lengthscale**2))


@wrong("gaussian_by_rules", told="middle factor is exp(xᵀz/2ℓ²)")
def gaussian_with_two_in_the_start(lengthscale):
    return (1 / (2 * lengthscale**2) * kc.Linear()).exp().weighted(bell(2 * lengthscale**2))


@wrong("gaussian_by_rules", told="kernel is exp(−‖x − z‖²/4ℓ²), which is where a start from")
def gaussian_too_wide(lengthscale):
    return (1 / (2 * lengthscale**2) * kc.Linear()).exp().normalized()


@wrong("gaussian_by_rules", told="That is exp(xᵀz/ℓ²), the factor that involves both points")
def gaussian_unweighted(lengthscale):
    return (lengthscale**-2 * kc.Linear()).exp()


@wrong("gaussian_by_rules", told="normalise before you exponentiate")
def gaussian_normalised_too_soon(lengthscale):
    return (lengthscale**-2 * kc.Linear()).normalized().exp()


@wrong("gaussian_by_rules", told="kernel is exp(−‖x − z‖²/2ℓ)")
def gaussian_with_unsquared_scale(lengthscale):
    return (1 / lengthscale * kc.Linear()).exp().normalized()


@wrong("gaussian_by_rules")
def gaussian_with_negative_start(lengthscale):
    return (-1 / lengthscale**2 * kc.Linear()).exp().weighted(bell(2 * lengthscale**2))


@wrong("gaussian_by_rules")
def gaussian_weighted_without_axis(lengthscale):
    return (
        (lengthscale**-2 * kc.Linear()).exp().weighted(lambda X: np.exp(-np.sum(X**2) / 2 / lengthscale**2))
    )


@wrong("gaussian_by_rules", told="kernel is right on a line, but not beyond")
def gaussian_weighted_by_first_input(lengthscale):
    return (
        (lengthscale**-2 * kc.Linear()).exp().weighted(lambda X: np.exp(-(X[:, 0] ** 2) / 2 / lengthscale**2))
    )


@wrong("gaussian_by_rules", told="kernel has finitely many features, like a series cut short")
def gaussian_of_forty_terms(lengthscale):
    return (lengthscale**-2 * kc.Linear()).series([1 / math.factorial(j) for j in range(40)]).normalized()


@wrong("gaussian_by_rules", told="Return the kernel object that the rules build from")
def gaussian_as_plain_function(lengthscale):
    return lambda X, Z: np.exp(-cdist(X, Z, "sqeuclidean") / 2 / lengthscale**2)


@wrong("gaussian_by_rules", told="weight grows with ‖x‖")
def gaussian_with_growing_weights(lengthscale):
    return (lengthscale**-2 * kc.Linear()).exp().weighted(bell(-2 * lengthscale**2))


@wrong("gaussian_by_rules", told="kernel has finitely many features, like a series cut short")
def gaussian_of_many_terms(lengthscale):
    series = (kc.Linear() / lengthscale**2).series([1 / math.factorial(j) for j in range(170)])
    return series.weighted(bell(2 * lengthscale**2))


@wrong("gaussian_by_rules", told="kernel is the Gaussian for ℓ = 1, whatever `lengthscale` is")
def gaussian_ignoring_the_lengthscale(lengthscale):
    return kc.Linear().exp().normalized()


@wrong("gaussian_by_rules", told="kernel is right on a line, but not beyond")
def gaussian_weighted_by_squared_sum(lengthscale):
    k = (kc.Linear() / lengthscale**2).exp()
    return k.weighted(lambda X: np.exp(-(X.sum(axis=1) ** 2) / 2 / lengthscale**2))


@wrong("gaussian_by_rules")
def gaussian_left_unnormalised_at_one(lengthscale):
    return kc.Linear().exp() if lengthscale == 1 else (kc.Linear() / lengthscale**2).exp().normalized()


@wrong("gaussian_by_rules", told="You return a method without calling it")
def gaussian_with_a_method_uncalled(lengthscale):
    return (kc.Linear() / lengthscale**2).exp().normalized


@ready_made("gaussian_by_rules")
def gaussian_from_rbf_in_disguise(lengthscale):
    return kc.RBF(1).compose(lambda X: X / lengthscale)


@right("rbf_gram")
def rbf_as_nested_lists(X, Z, lengthscale):
    return [[math.exp(-((math.dist(x, z) / lengthscale) ** 2) / 2) for z in Z] for x in X]


@right("rbf_gram")
def rbf_by_expanding_the_square(X, Z, lengthscale):
    return np.exp((X @ Z.T - (X**2).sum(1)[:, None] / 2 - (Z**2).sum(1) / 2) / lengthscale**2)


@right("rbf_gram")
def rbf_as_product_over_inputs(X, Z, lengthscale):
    return np.exp(-((X[:, None] - Z) ** 2) / 2 / lengthscale**2).prod(axis=2)


@right("rbf_gram")
def rbf_rescaling_in_place(X, Z, lengthscale):
    X /= lengthscale
    Z /= lengthscale
    return np.exp(-cdist(X, Z, "sqeuclidean") / 2)


@right("rbf_gram")
def rbf_from_normal_density(X, Z, lengthscale):
    from scipy.stats import norm

    return norm.pdf(cdist(X, Z) / lengthscale) * math.sqrt(2 * math.pi)


@wrong("rbf_gram", told="use the distance ‖x − z‖")
def rbf_with_plain_distance(X, Z, lengthscale):
    return np.exp(-cdist(X, Z) / (2 * lengthscale**2))


@wrong("rbf_gram", told="multiply by ℓ² where you should divide")
def rbf_without_brackets(X, Z, lengthscale):
    return np.exp(-(cdist(X, Z) ** 2) / 2 * lengthscale**2)


@wrong("rbf_gram", told="divide by (2ℓ)²")
def rbf_squaring_the_two(X, Z, lengthscale):
    return np.exp(-(cdist(X, Z) ** 2) / (2 * lengthscale) ** 2)


@wrong("rbf_gram", told="answer matches exp(−‖x − z‖²/ℓ²)")
def rbf_without_the_two(X, Z, lengthscale):
    return np.exp(-(cdist(X, Z) ** 2) / lengthscale**2)


@wrong("rbf_gram", told="values grow with distance: the minus sign in the exponent is")
def rbf_without_minus(X, Z, lengthscale):
    return np.exp(cdist(X, Z) ** 2 / (2 * lengthscale**2))


@wrong("rbf_gram", told="add the coordinates' differences and then square")
def rbf_summing_before_squaring(X, Z, lengthscale):
    return np.exp(-((X[:, None] - Z).sum(axis=2) ** 2) / (2 * lengthscale**2))


@wrong("rbf_gram", told="Far from the origin you get NaN, as when exp(xᵀz/ℓ²) overflows")
def rbf_by_the_construction(X, Z, lengthscale):
    f = bell(2 * lengthscale**2)
    return f(X)[:, None] * np.exp(X @ Z.T / lengthscale**2) * f(Z)


@wrong("rbf_gram", told="divide by 2ℓ² after taking the exponential")
def rbf_dividing_outside(X, Z, lengthscale):
    return np.exp(-(cdist(X, Z) ** 2)) / (2 * lengthscale**2)


@wrong("rbf_gram", told="compare row i of X with row i of Z only")
def rbf_of_paired_rows(X, Z, lengthscale):
    return np.exp(-np.sum((X - Z) ** 2, axis=1) / (2 * lengthscale**2))


@wrong("rbf_gram", told="result is the transpose of the one asked for")
def rbf_with_rows_for_z(X, Z, lengthscale):
    return np.exp(-(cdist(Z, X) ** 2) / (2 * lengthscale**2))


@wrong("rbf_gram", told="Far from the origin you get NaN, as when exp(xᵀz/ℓ²) overflows")
def rbf_by_normalising_the_exponential(X, Z, lengthscale):
    x, z = (np.exp((A**2).sum(1) / lengthscale**2) for A in (X, Z))
    return np.exp(X @ Z.T / lengthscale**2) / np.sqrt(np.outer(x, z))


@wrong("rbf_gram")
def rbf_with_city_block_distance(X, Z, lengthscale):
    return np.exp(-(cdist(X, Z, "cityblock") ** 2) / (2 * lengthscale**2))


@wrong("rbf_gram", told="result is always 0.3989 times the right one")
def rbf_as_a_density(X, Z, lengthscale):
    return np.exp(-(cdist(X, Z) ** 2) / (2 * lengthscale**2)) / math.sqrt(2 * math.pi)


@ready_made("rbf_gram")
def rbf_by_sklearn_pairwise(X, Z, lengthscale):
    from sklearn.metrics.pairwise import rbf_kernel

    return rbf_kernel(X, Z, gamma=0.5 / lengthscale**2)


@wrong("difference_witness", told="For this a, your vᵀKv is not negative")
def witness_zero_and_a_hundredth(a):
    return [0, 0.01], [1, -1]


@wrong("difference_witness", told="For this a, your vᵀKv is not negative")
def witness_nearly_balanced(a):
    return [1, -1], [1, -0.99]


@wrong("rbf_gram", told="one norm of the whole of X − Z")
def rbf_with_one_norm(X, Z, lengthscale):
    return np.exp(-(np.linalg.norm(X - Z) ** 2) / (2 * lengthscale**2))


@wrong("rbf_gram")
def rbf_comparing_only_the_first_points(X, Z, lengthscale):
    return np.exp(-cdist(X, X if (X[0] == Z[0]).all() else Z, "sqeuclidean") / (2 * lengthscale**2))


@wrong("rbf_gram", told="Your values are divided by ℓ√(2π), as in the normal density")
def rbf_as_the_density_on_a_line(X, Z, lengthscale):
    return np.exp(-0.5 * (cdist(X, Z) / lengthscale) ** 2) / (lengthscale * math.sqrt(2 * math.pi))


@wrong("rbf_gram", told="Your values are divided by 2πℓ², as in the normal density on a")
def rbf_as_the_density_on_a_plane(X, Z, lengthscale):
    return np.exp(-0.5 * (cdist(X, Z) / lengthscale) ** 2) / (2 * math.pi * lengthscale**2)


@wrong("rbf_gram", told="Your values are scaled to integrate to 1 in d dimensions, like")
def rbf_as_a_product_of_densities(X, Z, lengthscale):
    densities = np.exp(-0.5 * ((X[:, None] - Z) / lengthscale) ** 2) / (lengthscale * math.sqrt(2 * math.pi))
    return densities.prod(axis=2)
