import numpy as np
import scipy.linalg
import scipy.optimize

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless(
    "centred_predict",
    "X, y = (X - x_mean, y + y_mean)",
    "the columns of the centred X sum to zero, so a constant in y does not reach Xᵀy",
)


def slopes(X, y, lam):
    return np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)


@right("ridge_objective")
def objective_by_loops(w, X, y, lam):
    total = 0.0
    for row, target in zip(X, y, strict=False):
        total += (target - sum(a * b for a, b in zip(row, w, strict=False))) ** 2
    return total / len(y) + lam * sum(a * a for a in w)


@right("ridge_objective")
def objective_multiplied_out(w, X, y, lam):
    return (y @ y - 2 * y @ X @ w + w @ X.T @ X @ w) / len(y) + lam * w @ w


@right("ridge_objective")
def objective_in_place(w, X, y, lam):
    y -= X @ w
    w **= 2
    return float(np.mean(y**2) + lam * w.sum())


@right("ridge_objective")
def objective_as_one_norm(w, X, y, lam):
    return np.linalg.norm(np.r_[(X @ w - y) / np.sqrt(len(y)), np.sqrt(lam) * w]) ** 2


@right("ridge_objective")
def objective_by_columns(w, X, y, lam):
    r = y[:, None] - X @ w[:, None]
    return r.T @ r / len(y) + lam * scipy.linalg.norm(w) ** 2


@wrong("ridge_objective", told="You add up the squared residuals")
def objective_summed(w, X, y, lam):
    return np.sum((y - X @ w) ** 2) + lam * w @ w


@wrong("ridge_objective", told="Your penalty is λ‖w‖")
def objective_norm_unsquared(w, X, y, lam):
    return np.mean((y - X @ w) ** 2) + lam * np.linalg.norm(w)


@wrong("ridge_objective", told="Your loss uses the norm of the residuals")
def objective_residual_norm_unsquared(w, X, y, lam):
    return np.linalg.norm(y - X @ w) / len(y) + lam * w @ w


@wrong("ridge_objective", told="You divide the penalty by n too")
def objective_all_over_n(w, X, y, lam):
    return (np.sum((y - X @ w) ** 2) + lam * w @ w) / len(y)


@wrong("ridge_objective", told="You divide the loss by d, the number of weights")
def objective_over_d(w, X, y, lam):
    return np.sum((y - X @ w) ** 2) / len(w) + lam * w @ w


@wrong("ridge_objective", told="You average the residuals and then square, so misses of opposite")
def objective_square_of_mean(w, X, y, lam):
    return np.mean(y - X @ w) ** 2 + lam * w @ w


@wrong("ridge_objective", told="You square the sum of the weights")
def objective_square_of_weight_sum(w, X, y, lam):
    return np.mean((y - X @ w) ** 2) + lam * np.sum(w) ** 2


@wrong("ridge_objective", told="does not change when `lam` does")
def objective_forgets_lam(w, X, y, lam):
    return np.mean((y - X @ w) ** 2) + w @ w


@wrong("ridge_objective", told="Your penalty has an entry for each weight")
def objective_penalty_not_summed(w, X, y, lam):
    return np.mean((y - X @ w) ** 2) + lam * w**2


@wrong("ridge_objective", "shapes in a product")
def objective_w_on_the_left(w, X, y, lam):
    return np.mean((y - w.T @ X) ** 2) + lam * w @ w


@wrong("ridge_objective")
def objective_spares_first_weight(w, X, y, lam):
    return np.mean((y - X @ w) ** 2) + lam * w[1:] @ w[1:]


@wrong("ridge_objective", told="Your result is always 0.5 times the right one")
def objective_halved(w, X, y, lam):
    return (np.mean((y - X @ w) ** 2) + lam * w @ w) / 2


@wrong("ridge_objective", told="Your penalty is nλ‖w‖²")
def objective_with_n_beside_lam(w, X, y, lam):
    return np.mean((y - X @ w) ** 2) + len(y) * lam * w @ w


@wrong("ridge_objective")
def objective_sparing_a_column_of_ones(w, X, y, lam):
    penalised = w[1:] if (X[:, 0] == 1).all() else w
    return np.mean((y - X @ w) ** 2) + lam * penalised @ penalised


@wrong("ridge_objective")
def objective_skipping_targets_of_zero(w, X, y, lam):
    return np.mean((y - X @ w)[y != 0] ** 2) + lam * w @ w


@ready_made("ridge_objective")
def objective_by_sklearn(w, X, y, lam):
    from sklearn.metrics import mean_squared_error

    return mean_squared_error(y, X @ w) + lam * w @ w


@right("ridge_weights")
def weights_by_thin_svd(X, y, lam):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + len(y) * lam) * (U.T @ y))


@right("ridge_weights")
def weights_by_stacked_lstsq(X, y, lam):
    n, d = X.shape
    return np.linalg.lstsq(np.vstack([X, np.sqrt(n * lam) * np.eye(d)]), np.r_[y, np.zeros(d)])[0]


@right("ridge_weights")
def weights_by_cholesky_as_list(X, y, lam):
    A = X.T @ X / len(y)
    A[np.diag_indices_from(A)] += lam
    return list(scipy.linalg.cho_solve(scipy.linalg.cho_factor(A), X.T @ y / len(y)))


@right("ridge_weights")
def weights_by_inverse(X, y, lam):
    return np.linalg.inv(X.T @ X + len(y) * lam * np.identity(X.shape[1])) @ X.T @ y


@right("ridge_weights")
def weights_by_minimiser(X, y, lam):
    return scipy.optimize.minimize(lambda w: np.mean((y - X @ w) ** 2) + lam * w @ w, np.zeros(X.shape[1])).x


@wrong("ridge_weights", told="Your answer matches (XᵀX + λI)⁻¹Xᵀy")
def weights_without_n(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


@wrong("ridge_weights", told="You multiply λ by d, the number of columns")
def weights_with_d_for_n(X, y, lam):
    d = X.shape[1]
    return np.linalg.solve(X.T @ X + d * lam * np.eye(d), X.T @ y)


@wrong("ridge_weights", told="You add nλ to every entry of XᵀX")
def weights_without_identity(X, y, lam):
    return np.linalg.solve(X.T @ X + len(y) * lam, X.T @ y)


@wrong("ridge_weights", told="multiplied by `len(X)`")
def weights_half_averaged(X, y, lam):
    return np.linalg.solve(X.T @ X / len(y) + lam * np.eye(X.shape[1]), X.T @ y)


@wrong("ridge_weights", told="You subtract nλI")
def weights_minus_penalty(X, y, lam):
    return np.linalg.solve(X.T @ X - len(y) * lam * np.eye(X.shape[1]), X.T @ y)


@wrong("ridge_weights", told="does not change when `lam` does")
def weights_unpenalised(X, y, lam):
    return np.linalg.lstsq(X, y)[0]


@wrong("ridge_weights", told="You take the reciprocal of each entry of the matrix, which is not")
def weights_by_entrywise_inverse(X, y, lam):
    return (X.T @ X + len(y) * lam * np.eye(X.shape[1])) ** -1 @ X.T @ y


@wrong("ridge_weights", told="Your identity matrix is n × n")
def weights_with_identity_of_n(X, y, lam):
    return np.linalg.solve(X.T @ X + len(y) * lam * np.eye(len(y)), X.T @ y)


@wrong("ridge_weights", told="You centre the data first")
def weights_after_centring(X, y, lam):
    X, y = X - X.mean(axis=0), y - y.mean()
    return np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)


@wrong("ridge_weights")
def weights_column_by_column(X, y, lam):
    return X.T @ y / (np.sum(X**2, axis=0) + len(y) * lam)


@wrong("ridge_weights")
def weights_with_longer_side_for_n(X, y, lam):
    return np.linalg.solve(X.T @ X + max(X.shape) * lam * np.eye(X.shape[1]), X.T @ y)


@wrong("ridge_weights", told="Your answer is right when `lam` is 1, but not in general")
def weights_with_lam_squared(X, y, lam):
    n, d = X.shape
    return np.linalg.lstsq(np.vstack([X, np.sqrt(n) * lam * np.eye(d)]), np.r_[y, np.zeros(d)])[0]


@wrong("ridge_weights")
def weights_sparing_a_column_of_ones(X, y, lam):
    penalty = np.diag(1.0 * (X != 1).any(axis=0))
    return np.linalg.solve(X.T @ X + len(y) * lam * penalty, X.T @ y)


@wrong("ridge_weights")
def weights_without_repeated_points(X, y, lam):
    X, kept = np.unique(X, axis=0, return_index=True)
    return np.linalg.solve(X.T @ X + len(X) * lam * np.eye(X.shape[1]), X.T @ y[kept])


@wrong("ridge_weights")
def weights_with_a_floor_under_lam(X, y, lam):
    return np.linalg.solve(X.T @ X + len(y) * max(lam, 0.1) * np.eye(X.shape[1]), X.T @ y)


@ready_made("ridge_weights")
def weights_by_course_ridge(X, y, lam):
    return kc.Ridge(lam).fit(X, y).coef_


@right("shrinking_lam")
def lam_by_loop(x, share):
    return sum(v * v for v in x) / len(x) * (1 / share - 1)


@right("shrinking_lam")
def lam_by_root_finding(x, share):
    return scipy.optimize.brentq(lambda lam: x @ x / (x @ x + len(x) * lam) - share, 0, 1e12)


@right("shrinking_lam")
def lam_by_variance_and_mean(x, share):
    return (x.var() + x.mean() ** 2) * (1 - share) / share


@right("shrinking_lam")
def lam_in_place(x, share):
    x *= x
    return np.array((x.sum() / share - x.sum()) / x.size)


@right("shrinking_lam")
def lam_from_made_up_targets(x, share):
    y = 3 * x
    return (x @ y / (share * 3) - x @ x) / len(x)


@wrong("shrinking_lam", told="That is nλ")
def lam_without_n(x, share):
    return x @ x * (1 - share) / share


@wrong("shrinking_lam", told="You use the variance of x")
def lam_by_variance(x, share):
    return x.var() * (1 - share) / share


@wrong("shrinking_lam", told="That λ removes `share` of the slope")
def lam_odds_upside_down(x, share):
    return np.mean(x**2) * share / (1 - share)


@wrong("shrinking_lam", told="The slope does not fall linearly with λ, because λ is in the")
def lam_not_over_share(x, share):
    return np.mean(x**2) * (1 - share)


@wrong("shrinking_lam", told="At `share` = 1 the slope is untouched, so λ must come out as 0")
def lam_without_minus_one(x, share):
    return np.mean(x**2) / share


@wrong("shrinking_lam", told="Your result has the right size and the wrong sign")
def lam_negative(x, share):
    return np.mean(x**2) * (share - 1) / share


@wrong("shrinking_lam", told="You square the sum of the xᵢ")
def lam_square_of_sum(x, share):
    return np.sum(x) ** 2 / len(x) * (1 - share) / share


@wrong("shrinking_lam", told="You use the length of x")
def lam_norm_unsquared(x, share):
    return np.linalg.norm(x) / len(x) * (1 - share) / share


@wrong("shrinking_lam", told="You have a number for each point")
def lam_entrywise(x, share):
    return x.T * x * (1 - share) / share / len(x)


@wrong("shrinking_lam", told="You square the mean of x")
def lam_square_of_mean(x, share):
    return np.mean(x) ** 2 * (1 / share - 1)


@wrong("shrinking_lam", told="You multiply by n")
def lam_times_n(x, share):
    return len(x) * (x @ x) * (1 / share - 1)


@wrong("shrinking_lam", told="x plays no part in your answer, but nλ competes with XᵀX")
def lam_ignores_x(x, share):
    return 1 / share - 1


@wrong("shrinking_lam")
def lam_skipping_zeros(x, share):
    return x @ x / np.count_nonzero(x) * (1 / share - 1)


@wrong("shrinking_lam")
def lam_of_distinct_points(x, share):
    return np.mean(np.unique(x) ** 2) * (1 / share - 1)


@wrong("shrinking_lam")
def lam_by_bisection_up_to_100(x, share):
    low, high = 0, 100
    for _ in range(60):
        lam = (low + high) / 2
        low, high = (lam, high) if x @ x / (x @ x + len(x) * lam) > share else (low, lam)
    return lam


@right("centred_predict")
def predict_with_offset(X, y, lam, X_new):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + len(y) * lam * np.eye(X.shape[1]), C.T @ y)
    return X_new @ w + (y.mean() - X.mean(axis=0) @ w)


@right("centred_predict")
def predict_with_free_column(X, y, lam, X_new):
    A = np.c_[np.ones(len(X)), X]
    w = np.linalg.solve(A.T @ A + len(y) * lam * np.diag([0] + [1] * X.shape[1]), A.T @ y)
    return [w[0] + row @ w[1:] for row in X_new]


@right("centred_predict")
def predict_in_place(X, y, lam, X_new):
    level = y.mean()
    X_new -= X.mean(axis=0)
    X -= X.mean(axis=0)
    y -= level
    return level + X_new @ np.linalg.solve(X.T @ X + len(y) * lam * np.eye(X.shape[1]), X.T @ y)


@right("centred_predict")
def predict_by_covariance(X, y, lam, X_new):
    S = np.cov(np.c_[X, y].T, bias=True)
    w = scipy.linalg.solve(S[:-1, :-1] + lam * np.eye(X.shape[1]), S[:-1, -1])
    return y.mean() + (X_new - X.mean(axis=0)) @ w


@right("centred_predict")
def predict_by_centring_matrix(X, y, lam, X_new):
    H = np.eye(len(y)) - 1 / len(y)
    return np.average(y) + (X_new - np.average(X, axis=0)) @ slopes(H @ X, H @ y, lam)


@wrong("centred_predict", told="Both faults are still there")
def predict_unrepaired(X, y, lam, X_new):
    return (X_new - X_new.mean(axis=0)) @ slopes(X - X.mean(axis=0), y - y.mean(), lam)


@wrong("centred_predict", told="You centre the new points on their own mean")
def predict_only_level_repaired(X, y, lam, X_new):
    return y.mean() + (X_new - X_new.mean(axis=0)) @ slopes(X - X.mean(axis=0), y - y.mean(), lam)


@wrong("centred_predict", told="The mean of y has to go back in, and it must be the mean from")
def predict_only_shift_repaired(X, y, lam, X_new):
    return (X_new - X.mean(axis=0)) @ slopes(X - X.mean(axis=0), y - y.mean(), lam)


@wrong("centred_predict", told="Neither training mean reaches your prediction")
def predict_means_taken_too_late(X, y, lam, X_new):
    X, y = X - X.mean(axis=0), y - y.mean()
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes(X, y, lam)


@wrong("centred_predict", told="Nothing comes off your `X_new`")
def predict_x_mean_taken_too_late(X, y, lam, X_new):
    X = X - X.mean(axis=0)
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes(X, y - y.mean(), lam)


@wrong("centred_predict", told="The mean of y has to go back in, and it must be the mean from")
def predict_y_mean_taken_too_late(X, y, lam, X_new):
    y = y - y.mean()
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes(X - X.mean(axis=0), y, lam)


@wrong("centred_predict", told="You take the mean of y off the predictions")
def predict_level_subtracted(X, y, lam, X_new):
    return (X_new - X.mean(axis=0)) @ slopes(X - X.mean(axis=0), y - y.mean(), lam) - y.mean()


@wrong("centred_predict", told="You take one mean over the whole of X")
def predict_with_grand_mean(X, y, lam, X_new):
    return y.mean() + (X_new - X.mean()) @ slopes(X - X.mean(), y - y.mean(), lam)


@wrong("centred_predict", told="Your centring is right, but the n beside λ has gone")
def predict_with_n_removed(X, y, lam, X_new):
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes(X - X.mean(axis=0), y - y.mean(), lam / len(y))


@wrong("centred_predict")
def predict_with_pooled_mean(X, y, lam, X_new):
    return y.mean() + (X_new - np.vstack([X, X_new]).mean(axis=0)) @ slopes(X - X.mean(axis=0), y, lam)


@wrong("centred_predict")
def predict_with_m_for_n(X, y, lam, X_new):
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes(X - X.mean(axis=0), y, lam * len(X_new) / len(X))


@wrong("centred_predict", told="You centre y alone")
def predict_with_only_y_centred(X, y, lam, X_new):
    return y.mean() + X_new @ slopes(X, y - y.mean(), lam)


@wrong("centred_predict")
def prediction_never_negative(X, y, lam, X_new):
    C = X - X.mean(axis=0)
    w = np.linalg.solve(C.T @ C + len(y) * lam * np.eye(X.shape[1]), C.T @ y)
    return np.maximum(0, y.mean() + (X_new - X.mean(axis=0)) @ w)


@ready_made("centred_predict")
def predict_by_sklearn(X, y, lam, X_new):
    from sklearn.linear_model import Ridge

    return Ridge(alpha=len(y) * lam).fit(X, y).predict(X_new)
