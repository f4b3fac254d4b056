import math

import numpy as np
import scipy.linalg

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

harmless(
    "nystrom_features",
    "keep = s > 2e-10 * s.max()",
    "the inputs keep their eigenvalues far from the line, so that rounding cannot decide a mark",
)


@right("nystrom_features")
def nystrom_by_symmetric_root(K_nm, K_mm):
    s, U = scipy.linalg.eigh(K_mm)
    roots = [1 / math.sqrt(t) if t > 1e-10 * s[-1] else 0 for t in s]
    return K_nm @ U @ np.diag(roots) @ U.T


@right("nystrom_features")
def nystrom_by_svd_as_lists(K_nm, K_mm):
    U, s, _ = np.linalg.svd(K_mm)
    rank = int(np.sum(s > 1e-10 * s[0]))
    return (K_nm @ U[:, :rank] / np.sqrt(s[:rank])).tolist()


@right("nystrom_features")
def nystrom_by_root_of_pinv(K_nm, K_mm):
    s, U = np.linalg.eigh(np.linalg.pinv(K_mm, rcond=1e-10, hermitian=True))
    return K_nm @ U * np.sqrt(np.clip(s, 0, None))


@right("nystrom_features")
def nystrom_by_pivoted_cholesky(K_nm, K_mm):
    L, order, rank, _ = scipy.linalg.lapack.dpstrf(K_mm, lower=1, tol=1e-10 * K_mm.max())
    return scipy.linalg.solve_triangular(L[:rank, :rank], K_nm[:, order[:rank] - 1].T, lower=True).T


@right("nystrom_features")
def nystrom_in_place(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    s[s < 1e-10 * s.max()] = np.inf
    K_nm[:] = K_nm @ U
    K_nm /= np.sqrt(s)
    return K_nm


@right("nystrom_features")
def nystrom_by_thin_qr(K_nm, K_mm):
    Q, R = np.linalg.qr(K_nm)
    s, U = np.linalg.eigh(R @ scipy.linalg.pinvh(K_mm, rtol=1e-10) @ R.T)
    return Q @ U * np.sqrt(abs(s))


@wrong("nystrom_features", told="Your F holds the whole of K_mm⁺, so FFᵀ holds it twice")
def nystrom_without_root(K_nm, K_mm):
    return K_nm @ np.linalg.pinv(K_mm, rcond=1e-10)


@wrong("nystrom_features", told="You use a square root of K_mm")
def nystrom_multiplies_by_root(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    return K_nm @ U * np.sqrt(np.clip(s, 0, None))


@wrong("nystrom_features", told="You take the rows of U for the eigenvectors")
def nystrom_eigenvectors_as_rows(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    keep = s > 1e-10 * s.max()
    return K_nm @ U[keep].T / np.sqrt(s[keep])


@wrong("nystrom_features", told="Your F holds NaN or infinity, as from dividing by 0 or from")
def nystrom_keeps_every_eigenvalue(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    return K_nm @ U / np.sqrt(s)


@wrong("nystrom_features", told="Your threshold for zero is a fixed number")
def nystrom_absolute_cutoff(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    return K_nm @ U[:, s > 1e-10] / np.sqrt(s[s > 1e-10])


@wrong("nystrom_features", told="Your answer fails when K_mm is singular, as a repeated landmark")
def nystrom_by_plain_cholesky(K_nm, K_mm):
    return np.linalg.solve(np.linalg.cholesky(K_mm), K_nm.T).T


@wrong("nystrom_features", told="You return the n × n matrix K_nm K_mm⁺ K_nmᵀ, which is what")
def nystrom_returns_the_approximation(K_nm, K_mm):
    return K_nm @ np.linalg.pinv(K_mm, rcond=1e-10) @ K_nm.T


@wrong("nystrom_features", told="Your F holds NaN or infinity, as from dividing by 0 or from")
def nystrom_entrywise_root(K_nm, K_mm):
    return K_nm @ np.sqrt(np.linalg.pinv(K_mm, rcond=1e-10))


@wrong("nystrom_features", told="With K_mm = LLᵀ you return K_nm L⁻¹, so FFᵀ holds (LᵀL)⁻¹")
def nystrom_cholesky_untransposed(K_nm, K_mm):
    return K_nm @ np.linalg.inv(np.linalg.cholesky(K_mm))


@wrong("nystrom_features")
def nystrom_forgets_the_eigenvectors(K_nm, K_mm):
    s, _ = np.linalg.eigh(K_mm)
    keep = s > 1e-10 * s.max()
    return K_nm[:, keep] / np.sqrt(s[keep])


@right("nystrom_features")
def nystrom_factors_the_big_matrix(K_nm, K_mm):
    s, U = np.linalg.eigh(K_nm @ np.linalg.pinv(K_mm, rcond=1e-10) @ K_nm.T)
    return U * np.sqrt(np.clip(s, 0, None))


@wrong("nystrom_features", told="You invert every eigenvalue above 0, however tiny")
def nystrom_keeps_all_positive(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    return K_nm @ U[:, s > 0] @ np.diag(s[s > 0] ** -0.5)


@wrong("nystrom_features", told="You invert every eigenvalue above 0, however tiny")
def nystrom_cutoff_on_the_roots(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    return K_nm @ np.linalg.pinv(U * np.sqrt(s.clip(0)), rcond=1e-10).T


@wrong("nystrom_features")
def nystrom_floors_the_eigenvalues(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    return K_nm @ U / np.sqrt(np.maximum(s, 1e-10 * s.max()))


@wrong("nystrom_features")
def nystrom_taking_a_unit_diagonal_for_the_identity(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    keep = s > 1e-10 * s.max()
    return K_nm if keep.all() and (np.diag(K_mm) == 1).all() else K_nm @ U[:, keep] / np.sqrt(s[keep])


@wrong("nystrom_features")
def nystrom_with_a_higher_threshold(K_nm, K_mm):
    s, U = np.linalg.eigh(K_mm)
    keep = s > 1e-8 * s.max()
    return K_nm @ U[:, keep] / np.sqrt(s[keep])


@ready_made("nystrom_features")
def nystrom_by_scikit_learn(K_nm, K_mm):
    from sklearn.kernel_approximation import Nystroem

    model = Nystroem(kernel="precomputed", n_components=len(K_mm), random_state=0).fit(K_mm)
    return K_nm @ model.normalization_.T


def gaps(K, chosen):
    if not chosen:
        return np.diag(K).copy()
    return np.diag(K - K[:, chosen] @ np.linalg.pinv(K[np.ix_(chosen, chosen)], 1e-10) @ K[chosen])


@right("pick_landmarks")
def pick_by_deflating_in_place(K, m):
    chosen = []
    for _ in range(m):
        j = K.diagonal().argmax()
        K -= np.outer(K[j], K[j]) / K[j, j]
        chosen.append(j)
    return tuple(chosen)


@right("pick_landmarks")
def pick_by_lapack(K, m):
    return scipy.linalg.lapack.dpstrf(K)[1][:m] - 1


@right("pick_landmarks")
def pick_by_determinants(K, m):
    chosen = []
    while len(chosen) < m:
        rest = [i for i in range(len(K)) if i not in chosen]
        chosen.append(max(rest, key=lambda i: np.linalg.det(K[np.ix_([*chosen, i], [*chosen, i])])))
    return chosen


@right("pick_landmarks")
def pick_into_float_array(K, m):
    picked = np.zeros(m)
    for t in range(m):
        picked[t] = gaps(K, [int(j) for j in picked[:t]]).argmax()
    return picked


@right("pick_landmarks")
def pick_by_gram_schmidt(K, m):
    s, U = np.linalg.eigh(K)
    F = U * np.sqrt(s.clip(0))
    for _ in range(m):
        j = np.linalg.norm(F, axis=1).argmax()
        F = F - np.outer(F @ F[j], F[j]) / (F[j] @ F[j])
        yield j


@wrong("pick_landmarks", told="Those are the m largest values of k(x, x), as if no pick changed")
def pick_largest_diagonal(K, m):
    return np.argsort(-np.diag(K))[:m]


@wrong("pick_landmarks", told="Those are the right landmarks, but sorted")
def pick_then_sort(K, m):
    return sorted(pick_by_lapack(K, m))


@wrong("pick_landmarks", told="You count the rows from 1")
def pick_counting_from_one(K, m):
    return pick_by_lapack(K, m) + 1


@wrong("pick_landmarks", told="The row that you return first is not the one with the largest")
def pick_starting_at_row_zero(K, m):
    chosen = [0]
    while len(chosen) < m:
        chosen.append(gaps(K, chosen).argmax())
    return chosen


@wrong("pick_landmarks", told="Your gaps allow for the latest landmark alone")
def pick_by_last_landmark_only(K, m):
    chosen = []
    for _ in range(m):
        gap = gaps(K, chosen[-1:]).copy()
        gap[chosen] = -np.inf
        chosen.append(gap.argmax())
    return chosen


@wrong("pick_landmarks", told="You take off each landmark's share separately")
def pick_as_if_landmarks_were_orthogonal(K, m):
    gap, chosen = np.diag(K).copy(), []
    for _ in range(m):
        j = gap.argmax()
        chosen.append(j)
        gap -= K[j] ** 2 / K[j, j]
    return chosen


@wrong("pick_landmarks", told="A row comes twice")
def pick_without_inverse(K, m):
    chosen = []
    for _ in range(m):
        chosen.append(np.diag(K - K[:, chosen] @ K[np.ix_(chosen, chosen)] @ K[chosen]).argmax())
    return chosen


@wrong("pick_landmarks", told="You measure the distance to the nearest landmark")
def pick_farthest_point(K, m):
    diagonal = np.diag(K)
    distances = diagonal[:, None] + diagonal - 2 * K
    chosen = [diagonal.argmax()]
    while len(chosen) < m:
        chosen.append(distances[chosen].min(axis=0).argmax())
    return chosen


@wrong("pick_landmarks", told="Your gaps take k(x, x) to be the same for all points")
def pick_assuming_unit_diagonal(K, m):
    chosen = [np.diag(K).argmax()]
    while len(chosen) < m:
        chosen.append((gaps(K, chosen) - np.diag(K) + 1).argmax())
    return chosen


@wrong("pick_landmarks", told="You return more or fewer than m rows")
def pick_one_too_many(K, m):
    return pick_by_lapack(K, m + 1)


@wrong("pick_landmarks")
def pick_returns_the_rows(K, m):
    return K[pick_by_lapack(K, m)]


@wrong("pick_landmarks", told="The row that you return first is not the one with the largest")
def pick_smallest_gap(K, m):
    chosen = []
    for _ in range(m):
        chosen.append(gaps(K, sorted(set(chosen))).argmin())
    return chosen


@wrong("pick_landmarks", told="A row comes twice")
def pick_numbers_within_the_rest(K, m):
    picks = list(pick_by_lapack(K, m))
    return [j - sum(i < j for i in picks[:t]) for t, j in enumerate(picks)]


@wrong("pick_landmarks")
def pick_by_sizes_of_entries(K, m):
    chosen = []
    for _ in range(m):
        chosen.append(gaps(abs(K), chosen).argmax())
    return chosen


@wrong("pick_landmarks", told="You return more or fewer than m rows")
def pick_until_the_gaps_are_small(K, m):
    chosen = []
    while len(chosen) < m and gaps(K, chosen).max() > 0.01:
        chosen.append(gaps(K, chosen).argmax())
    return chosen


@wrong("pick_landmarks", told="Those are the right landmarks, but sorted")
def pick_into_a_set(K, m):
    chosen = set()
    for _ in range(m):
        chosen.add(int(gaps(K, list(chosen)).argmax()))
    return list(chosen)


@wrong("pick_landmarks", told="Here you return the right rows, but not in the order in which")
def pick_sorted_downwards(K, m):
    chosen = []
    for _ in range(m):
        chosen.append(gaps(K, chosen).argmax())
    return sorted(chosen, reverse=True)


@right("fourier_features")
def waves_by_loops(X, W, b):
    return [
        [math.sqrt(2 / len(b)) * math.cos(x @ w + phase) for w, phase in zip(W.T, b, strict=False)] for x in X
    ]


@right("fourier_features")
def waves_by_complex_numbers(X, W, b):
    return (np.exp(1j * X @ W) * np.exp(1j * b)).real / np.sqrt(b.size / 2)


@right("fourier_features")
def waves_by_column_of_ones(X, W, b):
    return np.cos(np.c_[X, np.ones(len(X))] @ np.vstack([W, b])) * (2 / W.shape[1]) ** 0.5


@right("fourier_features")
def waves_by_shifted_sine(X, W, b):
    b += np.pi / 2
    return np.sqrt(2 / len(b)) * np.sin(np.einsum("nd,dD->nD", X, W) + b)


@right("fourier_features")
def waves_by_angle_sum(X, W, b):
    return (np.cos(X @ W) * np.cos(b) - np.sin(X @ W) * np.sin(b)) * math.sqrt(2 / len(b))


@wrong("fourier_features", told="Your factor is 2/D")
def waves_without_root(X, W, b):
    return 2 / len(b) * np.cos(X @ W + b)


@wrong("fourier_features", told="Your factor is √(1/D)")
def waves_without_two(X, W, b):
    return np.cos(X @ W + b) / np.sqrt(len(b))


@wrong("fourier_features", told="You divide by d, the number of inputs")
def waves_scaled_by_inputs(X, W, b):
    return np.sqrt(2 / len(W)) * np.cos(X @ W + b)


@wrong("fourier_features", told="You divide by n, the number of points")
def waves_scaled_by_points(X, W, b):
    return np.sqrt(2 / len(X)) * np.cos(X @ W + b)


@wrong("fourier_features", told="You add b after taking the cosine")
def waves_phase_outside(X, W, b):
    return np.sqrt(2 / len(b)) * (np.cos(X @ W) + b)


@wrong("fourier_features", told="The phases b are missing from inside the cosine")
def waves_without_phase(X, W, b):
    return np.sqrt(2 / len(b)) * np.cos(X @ W)


@wrong("fourier_features", told="You transpose W")
def waves_with_w_transposed(X, W, b):
    return np.sqrt(2 / len(b)) * np.cos(X @ W.T + b)


@wrong("fourier_features", told="Your factor is √2/D")
def waves_root_of_two_only(X, W, b):
    return np.sqrt(2) / len(b) * np.cos(X @ W + b)


@wrong("fourier_features", told="You return FFᵀ, the estimate of K")
def waves_gram_matrix(X, W, b):
    F = np.sqrt(2 / len(b)) * np.cos(X @ W + b)
    return F @ F.T


@wrong("fourier_features")
def waves_phase_subtracted(X, W, b):
    return np.sqrt(2 / len(b)) * np.cos(X @ W - b)


@wrong("fourier_features")
def waves_rows_normalised(X, W, b):
    F = np.cos(X @ W + b)
    return F / np.linalg.norm(F, axis=1, keepdims=True)


@wrong("fourier_features", told="The factor √(2/D) is missing, so FFᵀ is a sum over the waves")
def waves_unscaled(X, W, b):
    return np.cos(np.dot(X, W) + b[None])


@right("fourier_variance")
def variance_expanded(value, D):
    return (1 - value**2 + value**4 / 2) / D


@right("fourier_variance")
def variance_as_a_square(value, D):
    return np.float64((1 + (1 - value * value) ** 2) / (2 * D))


@right("fourier_variance")
def variance_by_quadrature(value, D):
    nodes, weights = np.polynomial.hermite_e.hermegauss(200)
    spread = math.sqrt(-2 * math.log(max(value, 1e-12)))
    return (np.average(np.cos(spread * nodes) ** 2, weights=weights) + 0.5 - value**2) / D


@right("fourier_variance")
def variance_as_an_array(value, D):
    return np.array(np.polyval([0.5, 0, -1, 0, 1], value) / D)


@right("fourier_variance")
def variance_through_the_distance(value, D):
    half_square = -math.log(value)
    return ((1 + math.exp(-4 * half_square)) / 2 - value**2 + 1 / 2) / D


@wrong("fourier_variance", told="You leave out the term with the random phase")
def variance_without_phase_term(value, D):
    return (1 - value**2) ** 2 / (2 * D)


@wrong("fourier_variance", told="That is the share of the term with the random phase")
def variance_of_phase_term_only(value, D):
    return 0.5 / D


@wrong("fourier_variance", told="You use the mean of the square")
def variance_keeps_the_mean(value, D):
    return (1 + value**4 / 2) / D


@wrong("fourier_variance", told="At twice the distance the kernel is not `value` squared: the")
def variance_doubling_squares(value, D):
    return (1 - value**2 / 2) / D


@wrong("fourier_variance", told="Your answer is right when `value` is 1, but not in general")
def variance_doubling_changes_nothing(value, D):
    return (1 + value / 2 - value**2) / D


@wrong("fourier_variance", told="That is the variance of one wave")
def variance_of_one_wave(value, D):
    return 1 - value**2 + value**4 / 2


@wrong("fourier_variance", told="That is the standard deviation")
def variance_as_standard_deviation(value, D):
    return np.sqrt((1 - value**2 + value**4 / 2) / D)


@wrong("fourier_variance", told="Dividing a sum by D divides its variance by D², but the sum")
def variance_over_d_squared(value, D):
    return (1 - value**2 + value**4 / 2) / D**2


@wrong("fourier_variance", told="You take the first term's square to have the mean ½")
def variance_both_squares_average_half(value, D):
    return (1 - value**2) / D


@wrong("fourier_variance", told="1/D is the variance for points far apart")
def variance_is_the_bound(value, D):
    return 1 / D


@wrong("fourier_variance", told="You divide by √D")
def variance_over_root_d(value, D):
    return (1 - value**2 + value**4 / 2) / np.sqrt(D)


@wrong("fourier_variance", told="Your answer is right when `value` is 1, but not in general")
def variance_mean_not_squared(value, D):
    return (1 - value + value**4 / 2) / D


@wrong("fourier_variance", told="Your result is always 4 times the right one")
def variance_with_the_factor_twice(value, D):
    return 4 * (1 - value**2 + value**4 / 2) / D


@wrong("fourier_variance")
def variance_as_for_far_points_below_a_tenth(value, D):
    return (1 if value < 0.1 else 1 - value**2 + value**4 / 2) / D


def block_sums(blocks):
    return (
        sum(Phi.T @ Phi for Phi, _ in blocks),
        sum(Phi.T @ y for Phi, y in blocks),
        sum(len(y) for _, y in blocks),
    )


@right("blockwise_weights")
def blocks_share_the_penalty(blocks, lam):
    A = sum(Phi.T @ Phi + len(y) * lam * np.eye(Phi.shape[1]) for Phi, y in blocks)
    return scipy.linalg.solve(A, sum(y @ Phi for Phi, y in blocks), assume_a="pos")


@right("blockwise_weights")
def blocks_by_running_means(blocks, lam):
    A = b = n = 0
    while blocks:
        Phi, y = blocks.pop()
        for row, target in zip(Phi, y, strict=False):
            n += 1
            A, b = A + (np.outer(row, row) - A) / n, b + (target * row - b) / n
    return list(np.linalg.inv(A + lam * np.eye(len(b))) @ b)


@right("blockwise_weights")
def blocks_by_updating_qr(blocks, lam):
    D, n = blocks[0][0].shape[1], sum(len(y) for _, y in blocks)
    R = np.sqrt(n * lam) * np.eye(D, D + 1)
    for Phi, y in blocks:
        R = np.linalg.qr(np.vstack([R, np.c_[Phi, y]]), mode="r")
    return np.linalg.solve(R[:D, :D], R[:D, D])


@right("blockwise_weights")
def blocks_by_index(blocks, lam):
    A, b, n = block_sums([blocks[i] for i in range(len(blocks))])
    return np.linalg.lstsq(A / n + lam * np.eye(len(b)), b / n, rcond=None)[0]


@right("blockwise_weights")
def blocks_stacked(blocks, lam):
    return blocks_share_the_penalty(
        [(np.vstack([Phi for Phi, _ in blocks]), np.hstack([y for _, y in blocks]))], lam
    )


@right("blockwise_weights")
def blocks_weighted_by_size(blocks, lam):
    sizes = [len(y) for _, y in blocks]
    A = np.average([Phi.T @ Phi / len(y) for Phi, y in blocks], axis=0, weights=sizes)
    b = np.average([Phi.T @ y / len(y) for Phi, y in blocks], axis=0, weights=sizes)
    return np.linalg.solve(A + lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="Each block still counts equally, so a point in a short block")
def blocks_unrepaired(blocks, lam):
    A = sum(Phi.T @ Phi / len(y) + lam * np.eye(Phi.shape[1]) for Phi, y in blocks)
    return np.linalg.solve(A, sum(Phi.T @ y / len(y) for Phi, y in blocks))


@wrong("blockwise_weights", told="You add up the blocks' averages, and λI once")
def blocks_penalty_moved_out_only(blocks, lam):
    A, b = sum(Phi.T @ Phi / len(y) for Phi, y in blocks), sum(Phi.T @ y / len(y) for Phi, y in blocks)
    return np.linalg.solve(A + lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="Your sums are right, but you add only λI")
def blocks_without_n(blocks, lam):
    A, b, _ = block_sums(blocks)
    return np.linalg.solve(A + lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="Your sums are right, but you add λI for each block")
def blocks_penalty_once_each(blocks, lam):
    A, b, _ = block_sums(blocks)
    return np.linalg.solve(A + len(blocks) * lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="Your n is the length of the last block")
def blocks_n_from_last_block(blocks, lam):
    A, b, _ = block_sums(blocks)
    return np.linalg.solve(A + len(blocks[-1][1]) * lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="Your n takes every block to be as long as the first")
def blocks_n_from_first_block(blocks, lam):
    A, b, _ = block_sums(blocks)
    return np.linalg.solve(A + len(blocks) * len(blocks[0][1]) * lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="You add the whole of nλI for each block")
def blocks_whole_penalty_each(blocks, lam):
    A, b, n = block_sums(blocks)
    return np.linalg.solve(A + len(blocks) * n * lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="You weight the blocks' own solutions by size")
def blocks_average_their_weights(blocks, lam):
    return np.average(
        [blocks_share_the_penalty([block], lam) for block in blocks],
        axis=0,
        weights=[len(y) for _, y in blocks],
    )


@wrong("blockwise_weights")
def blocks_drop_the_last(blocks, lam):
    return blocks_share_the_penalty(blocks[:-1] or blocks, lam)


@wrong("blockwise_weights")
def blocks_penalty_on_every_entry(blocks, lam):
    A, b, n = block_sums(blocks)
    return np.linalg.solve(A + n * lam, b)


@wrong("blockwise_weights", told="You divide ΦᵀΦ by n, but not Φᵀy")
def blocks_only_a_averaged(blocks, lam):
    A, b, n = block_sums(blocks)
    return np.linalg.solve(A / n + lam * np.eye(len(b)), b)


@wrong("blockwise_weights", told="Your numbers are right, but they come as a column")
def blocks_as_a_column(blocks, lam):
    return blocks_share_the_penalty(blocks, lam)[:, None]


@ready_made("blockwise_weights")
def blocks_by_kc(blocks, lam):
    return kc.Ridge(lam).fit(np.vstack([Phi for Phi, _ in blocks]), np.hstack([y for _, y in blocks])).coef_
