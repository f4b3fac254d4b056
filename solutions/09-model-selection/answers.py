import numpy as np
import scipy.linalg

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless("loo_curve", "g = 2 / (s + (len(y) - 1) * lam)", "a factor in G cancels between Gy and its diagonal")


def _held_out(K, y, test, mu):
    train = ~test
    c = np.linalg.solve(K[train][:, train] + mu * np.eye(train.sum()), y[train])
    return y[test] - K[test][:, train] @ c


def _by_fold(K, y, lam, folds):
    return [_held_out(K, y, folds == f, (folds != f).sum() * lam) for f in np.unique(folds)]


@right("kfold_error")
def kfold_point_by_point(K, y, lam, folds):
    total = 0
    for i in range(len(y)):
        T = [j for j in range(len(y)) if folds[j] != folds[i]]
        c = scipy.linalg.solve(K[np.ix_(T, T)] + len(T) * lam * np.eye(len(T)), y[T], assume_a="pos")
        total += (y[i] - K[i, T] @ c) ** 2
    return float(total / len(y))


@right("kfold_error")
def kfold_weighted_means(K, y, lam, folds):
    return np.average([np.mean(r**2) for r in _by_fold(K, y, lam, folds)], weights=np.bincount(folds))


@right("kfold_error")
def kfold_by_block_inverse(K, y, lam, folds):
    total = 0
    for f in set(folds.tolist()):
        H = folds == f
        G = np.linalg.inv(K + (~H).sum() * lam * np.eye(len(y)))
        total += np.sum(np.linalg.solve(G[np.ix_(H, H)], (G @ y)[H]) ** 2)
    return total / len(y)


@right("kfold_error")
def kfold_by_masking(K, y, lam, folds):
    fitted = np.zeros(len(y))
    for f in range(max(folds) + 1):
        m = 1.0 * (folds != f)
        fitted += (1 - m) * (K @ np.linalg.solve(K * np.outer(m, m) + m.sum() * lam * np.eye(len(y)), m * y))
    return np.array(np.mean((y - fitted) ** 2))


@right("kfold_error")
def kfold_scaled_system(K, y, lam, folds):
    squares = []
    for f in np.unique(folds)[::-1]:
        H = np.flatnonzero(folds == f)
        columns, b = np.delete(K, H, axis=1), np.delete(y, H)
        c = np.linalg.lstsq(np.delete(columns, H, axis=0) / len(b) + lam * np.eye(len(b)), b / len(b))[0]
        squares.extend((columns[H] @ c - y[H]) ** 2)
    return sum(squares) / len(squares)


@wrong("kfold_error", told="You multiply λ by the number of held-out points")
def kfold_held_out_count(K, y, lam, folds):
    return sum(np.sum(_held_out(K, y, folds == f, (folds == f).sum() * lam) ** 2) for f in set(folds)) / len(
        y
    )


@wrong("kfold_error", told="You multiply λ by the number of all the points")
def kfold_length_of_mask(K, y, lam, folds):
    return sum(np.sum(_held_out(K, y, folds == f, len(folds != f) * lam) ** 2) for f in set(folds)) / len(y)


@wrong("kfold_error", told="The last fold never takes its turn")
def kfold_misses_last_fold(K, y, lam, folds):
    return np.mean(np.concatenate(_by_fold(K, y, lam, folds)[:-1]) ** 2)


@wrong("kfold_error", told="You score only the first fold")
def kfold_returns_in_loop(K, y, lam, folds):
    return np.mean(_by_fold(K, y, lam, folds)[0] ** 2)


@wrong("kfold_error", told="You score only the last fold")
def kfold_keeps_last_fold(K, y, lam, folds):
    return np.mean(_by_fold(K, y, lam, folds)[-1] ** 2)


@wrong("kfold_error", told="You divide the total by the number of folds")
def kfold_sum_over_fold_count(K, y, lam, folds):
    return np.mean([r @ r for r in _by_fold(K, y, lam, folds)])


@wrong("kfold_error", told="You average the sizes of the residuals, and not their squares")
def kfold_absolute_residuals(K, y, lam, folds):
    return np.mean(abs(np.concatenate(_by_fold(K, y, lam, folds))))


@wrong("kfold_error", told="You fit to one fold and predict the others")
def kfold_roles_swapped(K, y, lam, folds):
    residuals = [_held_out(K, y, folds != f, (folds == f).sum() * lam) for f in set(folds)]
    return np.mean(np.concatenate(residuals) ** 2)


@wrong("kfold_error", told="You take each fold to be a run of neighbouring rows")
def kfold_assumes_sorted(K, y, lam, folds):
    return np.mean(np.concatenate(_by_fold(K, y, lam, np.sort(folds))) ** 2)


@wrong("kfold_error")
def kfold_paired_masks(K, y, lam, folds):
    T = folds != 0
    c = np.linalg.solve(K[T, T] + T.sum() * lam * np.eye(T.sum()), y[T])
    return np.mean((y[~T] - K[~T, T] @ c) ** 2)


@wrong("kfold_error")
def kfold_at_most_five(K, y, lam, folds):
    return np.mean(np.concatenate(_by_fold(K, y, lam, folds)[:5]) ** 2)


@wrong("kfold_error", told="You multiply λ by n − 1")
def kfold_one_less_than_n(K, y, lam, folds):
    return _score([_held_out(K, y, folds == f, (len(y) - 1) * lam) for f in set(folds)])


@wrong("kfold_error", told="Your result is the square root of the one asked for")
def kfold_root_mean_square(K, y, lam, folds):
    return np.sqrt(_score(_by_fold(K, y, lam, folds)))


@wrong("kfold_error")
def kfold_of_ten_folds_at_most(K, y, lam, folds):
    misses = []
    for fold in range(10):
        test, train = folds == fold, folds != fold
        coef = np.linalg.solve(K[train][:, train] + train.sum() * lam * np.eye(train.sum()), y[train])
        misses.extend(y[test] - K[test][:, train] @ coef)
    return np.mean(np.square(misses))


def _inverse(K, mu):
    return np.linalg.inv(K + mu * np.eye(len(K)))


@right("loo_residuals")
def loo_the_slow_way(K, y, lam):
    return [float(r[0]) for r in _by_fold(K, y, lam, np.arange(len(y)))]


@right("loo_residuals")
def loo_by_hat_matrix(K, y, lam):
    H = K @ _inverse(K, (len(y) - 1) * lam)
    return (y - H @ y) / (1 - np.diag(H))


@right("loo_residuals")
def loo_by_cholesky_in_place(K, y, lam):
    K[np.diag_indices_from(K)] += (len(y) - 1) * lam
    W = scipy.linalg.solve_triangular(np.linalg.cholesky(K), np.eye(len(y)), lower=True)
    return W.T @ (W @ y) / (W**2).sum(axis=0)


@right("loo_residuals")
def loo_by_pseudoinverse(K, y, lam):
    G = np.linalg.pinv(K / (len(y) - 1) + lam * np.eye(len(y)))
    return tuple(G @ y / G.diagonal())


@right("loo_residuals")
def loo_by_eigenvectors(K, y, lam):
    s, U = scipy.linalg.eigh(K)
    g = 1 / (s + (len(y) - 1) * lam)
    return U @ (g * (U.T @ y)) / (U**2 @ g)


@wrong("loo_residuals", told="Your answer is right when `lam` is 1, but not in general")
def loo_precedence_slip(K, y, lam):
    G = _inverse(K, len(y) - 1 * lam)
    return G @ y / np.diag(G)


@wrong("loo_residuals", told="You add μ to every entry of K")
def loo_no_identity(K, y, lam):
    G = np.linalg.inv(K + (len(y) - 1) * lam)
    return G @ y / np.diag(G)


@wrong("loo_residuals", told="You use K + μI itself")
def loo_never_inverted(K, y, lam):
    G = K + (len(y) - 1) * lam * np.eye(len(y))
    return G @ y / np.diag(G)


@wrong("loo_residuals", told="You take Gᵢᵢ to be 1/(Kᵢᵢ + μ)")
def loo_reciprocal_diagonal(K, y, lam):
    A = K + (len(y) - 1) * lam * np.eye(len(y))
    return np.linalg.solve(A, y) * np.diag(A)


@wrong("loo_residuals", told="You divide by the diagonal of K + μI")
def loo_divided_by_diagonal_of_system(K, y, lam):
    A = K + (len(y) - 1) * lam * np.eye(len(y))
    return np.linalg.solve(A, y) / np.diag(A)


@wrong("loo_residuals", told="You divide by 1 − Gᵢᵢ")
def loo_one_minus_diagonal(K, y, lam):
    G = _inverse(K, (len(y) - 1) * lam)
    return G @ y / (1 - np.diag(G))


@wrong("loo_residuals", told="You multiply G by y entry by entry")
def loo_star_for_at(K, y, lam):
    G = _inverse(K, (len(y) - 1) * lam)
    return G * y / np.diag(G)


@wrong("loo_residuals", told="Those are the predictions")
def loo_returns_predictions(K, y, lam):
    G = _inverse(K, (len(y) - 1) * lam)
    return y - G @ y / np.diag(G)


@wrong("loo_residuals", told="You divide y by the diagonal and then apply G")
def loo_divides_first(K, y, lam):
    G = _inverse(K, (len(y) - 1) * lam)
    return G @ (y / np.diag(G))


@wrong("loo_residuals", told="lost its signs")
def loo_sizes_only(K, y, lam):
    G = _inverse(K, (len(y) - 1) * lam)
    return abs(G @ y / np.diag(G))


@wrong("loo_residuals", told="You use K + nλI, the matrix of the fit to all the points")
def loo_hat_matrix_of_full_fit(K, y, lam):
    H = K @ _inverse(K, len(y) * lam)
    return (y - H @ y) / (1 - np.diag(H))


@wrong("loo_residuals", told="Your result has the right size and the wrong sign")
def loo_prediction_minus_target(K, y, lam):
    return [-r[0] for r in _by_fold(K, y, lam, np.arange(len(y)))]


@wrong("loo_residuals")
def loo_as_a_share_of_each_target(K, y, lam):
    G = np.linalg.inv(K + (len(y) - 1) * lam * np.eye(len(y)))
    return y * ((G @ y) / (np.diag(G) * y))


@right("shortcut_counterexample")
def flip_with_equal_points(lam):
    return [1, 1], [1 / (1 + 1.5 * lam), 1]


@right("shortcut_counterexample")
def flip_with_many_points(lam):
    return np.ones(100), np.r_[99 / (99 + 99.5 * lam), np.ones(99)]


@right("shortcut_counterexample")
def flip_scaled_and_negative(lam):
    return np.array([[-(lam**0.5), 2 * lam**0.5], [-7, 20]])


@right("shortcut_counterexample")
def flip_with_tiny_targets(lam):
    return (lam**0.5, lam**0.5), (1e-9, 0.4e-9)


@right("shortcut_counterexample")
def flip_with_x_as_a_column(lam):
    return np.ones((3, 1)), [1, 2 / (2 + 2.5 * lam), 1]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_worked_example(lam):
    return [1, 2], [1, 1]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_only_at_one(lam):
    return [1, 1], [0.4, 1]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_on_true_prediction(lam):
    return [1, 1], [1 / (1 + lam), 1]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_on_claimed_prediction(lam):
    return [1, 1], [1 / (1 + 2 * lam), 1]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_targets_first(lam):
    return [1 / (1 + 1.5 * lam), 1], [1, 1]


@wrong("shortcut_counterexample", told="On your data the other points always predict 0, whatever λ")
def flip_point_at_origin(lam):
    return [0, 1], [0.4, 1]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_opposite_targets(lam):
    return [1, 1], [1, -1]


@wrong("shortcut_counterexample", told="With one point left out, there must be another to fit to")
def flip_single_point(lam):
    return [1], [1]


@wrong("shortcut_counterexample", told="You return a pair for each point")
def flip_as_pairs(lam):
    return [(1, 1 / (1 + 1.5 * lam)), (1, 1), (0, 0)]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_with_summed_loss(lam):
    return [1, 1], [1 / (1 + 0.5 * lam), 1]


@wrong("shortcut_counterexample", told="On your data the other points always predict 0, whatever λ")
def flip_with_zero_targets(lam):
    return [1, 2], [0, 0]


@wrong("shortcut_counterexample", told="The two formulas differ on your data, but no residual")
def flip_by_a_fixed_step(lam):
    return [1, 1], [1 / (1 + lam) - 0.008, 1]


def _reciprocals(s, lams):
    return [1 / (s + (len(s) - 1) * lam) for lam in lams]


@right("loo_curve")
def curve_by_einsum(s, U, y, lams):
    g = 1 / np.add.outer((len(y) - 1) * lams, s)
    r = np.einsum("ij,lj,j->li", U, g, y @ U) / np.einsum("ij,ij,lj->li", U, U, g)
    return (r**2).mean(axis=1)


@right("loo_curve")
def curve_by_norm(s, U, y, lams):
    return [np.linalg.norm(U @ (g * (y @ U)) / (U**2 @ g)) ** 2 / len(y) for g in _reciprocals(s, lams)]


@right("loo_curve")
def curve_by_hat_matrix(s, U, y, lams):
    shrink = [s * g for g in _reciprocals(s, lams)]
    return [np.mean(((y - U @ (h * (U.T @ y))) / (1 - U**2 @ h)) ** 2) for h in shrink]


@right("loo_curve")
def curve_clipped_in_place(s, U, y, lams):
    s[s < 0] = 0
    lams *= len(y) - 1
    return tuple(
        np.mean((np.linalg.multi_dot([U / (s + m), U.T, y]) / (U * U / (s + m)).sum(1)) ** 2) for m in lams
    )


@right("loo_curve")
def curve_multiplied_out(s, U, y, lams):
    Gs = [U @ np.diag(g) @ U.T for g in _reciprocals(s, lams)]
    return np.array([np.mean((G @ y / np.diag(G)) ** 2) for G in Gs])


@wrong("loo_curve", told="You take the rows of U for the eigenvectors")
def curve_rows_as_eigenvectors(s, U, y, lams):
    return [np.mean((U.T @ (g * (U @ y)) / (U.T**2 @ g)) ** 2) for g in _reciprocals(s, lams)]


@wrong("loo_curve", told="Your Gᵢᵢ comes out as gᵢ, an eigenvalue of G")
def curve_diagonal_wrong_axis(s, U, y, lams):
    return [np.mean((U @ (g * (y @ U)) / (U**2 * g).sum(0)) ** 2) for g in _reciprocals(s, lams)]


@wrong("loo_curve", told="Your Gy lacks its last step, the U on the left of U diag(g) Uᵀ")
def curve_not_rotated_back(s, U, y, lams):
    return [np.mean((g * (y @ U) / (U**2 @ g)) ** 2) for g in _reciprocals(s, lams)]


@wrong("loo_curve", told="Your Gy lacks its first step, the Uᵀ on the right of U")
def curve_not_rotated_in(s, U, y, lams):
    return [np.mean((U @ (g * y) / (U**2 @ g)) ** 2) for g in _reciprocals(s, lams)]


@wrong("loo_curve", told="Your Gᵢᵢ uses the matrix product UU")
def curve_matrix_square(s, U, y, lams):
    return [np.mean((U @ (g * (y @ U)) / (U @ U @ g)) ** 2) for g in _reciprocals(s, lams)]


@wrong("loo_curve", told="You square the mean of the residuals, so misses of opposite")
def curve_mean_then_square(s, U, y, lams):
    return [np.mean(U @ (g * (y @ U)) / (U**2 @ g)) ** 2 for g in _reciprocals(s, lams)]


@wrong("loo_curve", told="Your n is the number of values of λ")
def curve_counts_the_lams(s, U, y, lams):
    gs = [1 / (s + (len(lams) - 1) * lam) for lam in lams]
    return [np.mean((U @ (g * (y @ U)) / (U**2 @ g)) ** 2) for g in gs]


@wrong("loo_curve", told="Each μ is added on top of those before it")
def curve_accumulates_shift(s, U, y, lams):
    return [np.mean((U @ (g * (y @ U)) / (U**2 @ g)) ** 2) for g in _reciprocals(s, np.cumsum(lams))]


@wrong("loo_curve", told="You use the eigenvalues of K + μI")
def curve_without_reciprocal(s, U, y, lams):
    return [np.mean((U @ ((y @ U) / g) / (U**2 @ (1 / g))) ** 2) for g in _reciprocals(s, lams)]


@wrong("loo_curve")
def curve_drops_zero_eigenvalues(s, U, y, lams):
    s, U = s[s > 1e-10], U[:, s > 1e-10]
    gs = [1 / (s + (len(y) - 1) * lam) for lam in lams]
    return [np.mean((U @ (g * (y @ U)) / (U**2 @ g)) ** 2) for g in gs]


@wrong("loo_curve", told="You use K + nλI, the matrix of the fit to all the points")
def curve_with_n_lambda(s, U, y, lams):
    gs = [1 / (s + len(y) * lam) for lam in lams]
    return [np.mean((U @ (g * (y @ U)) / (U**2 @ g)) ** 2) for g in gs]


@wrong("loo_curve", told="Your result is the square root of the one asked for")
def curve_root_mean_square(s, U, y, lams):
    return [np.mean((U @ (g * (y @ U)) / (U**2 @ g)) ** 2) ** 0.5 for g in _reciprocals(s, lams)]


@wrong("loo_curve")
def curve_dropping_small_eigenvalues(s, U, y, lams):
    g = 1 / (np.where(s > 0.1, s, 0) + (len(y) - 1) * lams[:, None])
    return np.mean((g * (y @ U) @ U.T / (g @ U.T**2)) ** 2, axis=1)


@wrong("loo_curve")
def curve_in_a_dictionary(s, U, y, lams):
    g = {lam: 1 / (s + (len(y) - 1) * lam) for lam in lams}
    return [np.mean((U @ (it * (y @ U)) / (U**2 @ it)) ** 2) for it in g.values()]


@ready_made("loo_curve")
def curve_by_scipy_inverse(s, U, y, lams):
    Gs = [scipy.linalg.inv(U * s @ U.T + (len(y) - 1) * lam * np.eye(len(y))) for lam in lams]
    return [np.mean((G @ y / np.diag(G)) ** 2) for G in Gs]


def _best(A, b, keep):
    return np.argsort(-abs(A.T @ b))[:keep]


def _scaled(X, by):
    return (X - by.mean(axis=0)) / by.std(axis=0)


def _miss(A, b, A_test, b_test, lam, keep):
    columns = _best(A, b, keep)
    return b_test - kc.Ridge(lam).fit(A[:, columns], b).predict(A_test[:, columns])


def _turns(X, y, folds):
    return [(X[folds != f], y[folds != f], X[folds == f], y[folds == f]) for f in np.unique(folds)]


def _score(residuals):
    return np.mean(np.concatenate(residuals) ** 2)


@right("pipeline_error")
def pipeline_by_corrcoef(X, y, lam, folds, keep):
    residuals = []
    for A, b, B, c in _turns(X, y, folds):
        columns = sorted(range(X.shape[1]), key=lambda j: abs(np.corrcoef(A[:, j], b)[0, 1]))[-keep:]
        A, B = _scaled(A, A)[:, columns], _scaled(B, A)[:, columns]
        w = np.linalg.solve(A.T @ A + len(b) * lam * np.eye(len(columns)), A.T @ b)
        residuals.append(c - b.mean() - B @ w)
    return float(_score(residuals))


@right("pipeline_error")
def pipeline_rescales_in_place(X, y, lam, folds, keep):
    residuals = []
    for f in set(folds):
        T = folds != f
        X -= X[T].mean(axis=0)
        X /= X[T].std(axis=0)
        y -= y[T].mean()
        residuals.append(_miss(X[T], y[T], X[~T], y[~T], lam, keep))
    return _score(residuals)


@right("pipeline_error")
def pipeline_by_kernel_ridge(X, y, lam, folds, keep):
    residuals = []
    for A, b, B, c in _turns(X, y, folds):
        j = _best(_scaled(A, A), b, keep)
        model = kc.KernelRidge(kc.Linear(), lam).fit(_scaled(A, A)[:, j], b - b.mean())
        residuals.append(b.mean() + model.predict(_scaled(B, A)[:, j]) - c)
    return _score(residuals)


@right("pipeline_error")
def pipeline_scales_targets_too(X, y, lam, folds, keep):
    turns = _turns(X, y, folds)
    return _score(
        [
            b.std() * _miss(_scaled(A, A), _scaled(b, b), _scaled(B, A), _scaled(c, b), lam, keep)
            for A, b, B, c in turns
        ]
    )


@right("pipeline_error")
def pipeline_by_partition(X, y, lam, folds, keep):
    residuals = []
    for A, b, B, c in _turns(X, y, folds):
        j = np.argpartition((b @ _scaled(A, A)) ** 2, -keep)[-keep:]
        model = kc.Ridge(lam).fit(_scaled(A[:, j], A[:, j]), b - b.mean())
        residuals.append(c - b.mean() - model.predict(_scaled(B[:, j], A[:, j])))
    return _score(residuals)


@wrong("pipeline_error", told="You standardise the held-out rows with their own statistics")
def pipeline_test_scaled_alone(X, y, lam, folds, keep):
    turns = _turns(X, y, folds)
    return _score(
        [_miss(_scaled(A, A), b - b.mean(), _scaled(B, B), c - b.mean(), lam, keep) for A, b, B, c in turns]
    )


@wrong("pipeline_error", told="The held-out rows are not standardised, though the model was")
def pipeline_test_not_scaled(X, y, lam, folds, keep):
    turns = _turns(X, y, folds)
    return _score([_miss(_scaled(A, A), b - b.mean(), B, c - b.mean(), lam, keep) for A, b, B, c in turns])


@wrong("pipeline_error", told="You centre the held-out targets with their own mean")
def pipeline_test_targets_centred_alone(X, y, lam, folds, keep):
    turns = _turns(X, y, folds)
    return _score(
        [_miss(_scaled(A, A), b - b.mean(), _scaled(B, A), c - c.mean(), lam, keep) for A, b, B, c in turns]
    )


@wrong("pipeline_error", told="You compare predictions of centred targets with raw targets")
def pipeline_mean_forgotten(X, y, lam, folds, keep):
    turns = _turns(X, y, folds)
    return _score([_miss(_scaled(A, A), b - b.mean(), _scaled(B, A), c, lam, keep) for A, b, B, c in turns])


@wrong("pipeline_error", told="Held-out rows still have a say in the scaling of X and in")
def pipeline_only_selection_moved(X, y, lam, folds, keep):
    return _score([_miss(*turn, lam, keep) for turn in _turns(_scaled(X, X), y - y.mean(), folds)])


@wrong("pipeline_error", told="Your standard deviation divides by one less than the number")
def pipeline_sample_deviation(X, y, lam, folds, keep):
    residuals = []
    for A, b, B, c in _turns(X, y, folds):
        m, s = A.mean(0), A.std(0, ddof=1)
        residuals.append(_miss((A - m) / s, b - b.mean(), (B - m) / s, c - b.mean(), lam, keep))
    return _score(residuals)


@wrong("pipeline_error", told="Every fold gets the columns that the first fold chose")
def pipeline_columns_overwritten(X, y, lam, folds, keep):
    residuals = []
    for f in np.unique(folds):
        T = folds != f
        X, y = _scaled(X, X[T]), y - y[T].mean()
        X = X[:, _best(X[T], y[T], keep)]
        residuals.append(_miss(X[T], y[T], X[~T], y[~T], lam, keep))
    return _score(residuals)


@wrong("pipeline_error")
def pipeline_test_picks_own_columns(X, y, lam, folds, keep):
    residuals = []
    for A, b, B, c in _turns(X, y, folds):
        A, b, B, c = _scaled(A, A), b - b.mean(), _scaled(B, A), c - b.mean()
        residuals.append(c - kc.Ridge(lam).fit(A[:, _best(A, b, keep)], b).predict(B[:, _best(B, c, keep)]))
    return _score(residuals)


@wrong("pipeline_error", told="You choose the columns afresh for each fold, but you still")
def pipeline_selects_on_all_rows_in_loop(X, y, lam, folds, keep):
    residuals = []
    for f in np.unique(folds):
        T = folds != f
        Z, v = _scaled(X, X[T]), y - y[T].mean()
        Z = Z[:, _best(Z, v, keep)]
        residuals.append(_miss(Z[T], v[T], Z[~T], v[~T], lam, keep))
    return _score(residuals)


@wrong("pipeline_error", told="The held-out rows and targets stay raw")
def pipeline_statistics_after_scaling(X, y, lam, folds, keep):
    residuals = []
    for A, b, B, c in _turns(X, y, folds):
        A, b = _scaled(A, A), b - b.mean()
        residuals.append(_miss(A, b, _scaled(B, A), c - b.mean(), lam, keep))
    return _score(residuals)


@wrong("pipeline_error", told="Held-out rows still have a say in the mean of y and in the")
def pipeline_only_scaling_moved(X, y, lam, folds, keep):
    y = y - y.mean()
    X = X[:, _best(_scaled(X, X), y, keep)]
    return _score(
        [_miss(_scaled(A, A), b, _scaled(B, A), c, lam, keep) for A, b, B, c in _turns(X, y, folds)]
    )


@wrong("pipeline_error", told="Held-out rows still have a say in the scaling of X")
def pipeline_scaling_left_outside(X, y, lam, folds, keep):
    turns = _turns(_scaled(X, X), y, folds)
    return _score([_miss(A, b - b.mean(), B, c - b.mean(), lam, keep) for A, b, B, c in turns])


@wrong("pipeline_error", told="You rank the columns before you standardise them, which")
def pipeline_ranks_before_scaling(X, y, lam, folds, keep):
    residuals = []
    for A, b, B, c in _turns(X, y, folds):
        j = _best(A, b - b.mean(), keep)
        A, B = A[:, j], B[:, j]
        residuals.append(_miss(_scaled(A, A), b - b.mean(), _scaled(B, A), c - b.mean(), lam, keep))
    return _score(residuals)


@wrong("pipeline_error")
def pipeline_of_five_folds_at_most(X, y, lam, folds, keep):
    misses = []
    for fold in np.unique(folds)[:5]:
        test = folds == fold
        Z, targets = (X - X[~test].mean(axis=0)) / X[~test].std(axis=0), y - y[~test].mean()
        Z = Z[:, np.argsort(-abs(targets[~test] @ Z[~test]))[:keep]]
        misses.extend(targets[test] - kc.Ridge(lam).fit(Z[~test], targets[~test]).predict(Z[test]))
    return np.mean(np.square(misses))
