import numpy as np
from scipy import optimize

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong


@right("hinge_loss")
def hinge_in_a_list(margins):
    return [max(0, 1 - m) for m in margins]


@right("hinge_loss")
def hinge_by_abs(margins):
    return (1 - margins + abs(1 - margins)) / 2


@right("hinge_loss")
def hinge_by_minimum(margins):
    return 1 - np.minimum(margins, 1)


@right("hinge_loss")
def hinge_in_place(margins):
    margins[margins > 1] = 1
    return 1 - margins


@right("hinge_loss")
def hinge_by_a_mask(margins):
    return (1 - margins) * (margins <= 1)


@wrong("hinge_loss", told="Your corner is at margin 0")
def corner_at_zero(margins):
    return np.maximum(0, -margins)


@wrong("hinge_loss", told="You charge for margins above 1. It is the shortfall")
def hinge_turned_round(margins):
    return np.maximum(0, margins - 1)


@wrong("hinge_loss", told="Your loss is negative for margins above 1")
def hinge_without_floor(margins):
    return 1 - margins


@wrong("hinge_loss", told="Your loss stops at 1")
def hinge_capped_at_one(margins):
    return np.clip(1 - margins, 0, 1)


@wrong("hinge_loss", told="You charge only for errors")
def hinge_for_errors_only(margins):
    return np.where(margins < 0, 1 - margins, 0)


@wrong("hinge_loss", told="the mean of the values")
def mean_hinge(margins):
    return np.maximum(0, 1 - margins).mean()


@wrong("hinge_loss", told="You return only the largest entry")
def hinge_by_np_max(margins):
    return np.max(1 - margins, 0)


@wrong("hinge_loss", told="work on single numbers")
def hinge_by_builtin_max(margins):
    return max(0, 1 - margins)


@wrong("hinge_loss", told="You drop the margin's sign")
def hinge_of_the_size(margins):
    return np.maximum(0, 1 - abs(margins))


@wrong("hinge_loss")
def hinge_with_a_high_cap(margins):
    return np.clip(1 - margins, 0, 10)


@wrong("hinge_loss", told="You take the smaller of 0 and 1")
def hinge_by_the_smaller(margins):
    return np.minimum(0, 1 - margins)


@wrong("hinge_loss", told="Your losses are cut to whole numbers")
def hinge_in_whole_numbers(margins):
    return np.vectorize(lambda m: max(0, 1 - m))(margins)


@wrong("hinge_loss")
def hinge_skipped_if_there_are_no_errors(margins):
    return 0 * margins if (margins > 0).all() else np.maximum(0, 1 - margins)


@ready_made("hinge_loss")
def hinge_from_the_course(margins):
    return kc.models.hinge_loss(margins)


@right("best_multiplier")
def price_by_cases(a, b):
    return 0 if a <= b else 2 * a - 2 * b


@right("best_multiplier")
def price_by_abs(a, b):
    return a - b + abs(a - b)


@right("best_multiplier")
def price_by_where(a, b):
    return np.where(a > b, -2 * (b - a), 0)


@right("best_multiplier")
def price_by_a_minimiser(a, b):
    return optimize.minimize(lambda v: v[0] ** 2 / 4 - v[0] * (a - b), [1.0], bounds=[(0, None)]).x[0]


@right("best_multiplier")
def price_from_the_best_point(a, b):
    return 2 * (a - min(a, b))


@wrong("best_multiplier", told="Your β goes negative when the constraint is not")
def price_that_may_be_negative(a, b):
    return 2 * (a - b)


@wrong("best_multiplier", told="Your constraint faces the wrong way")
def price_for_the_other_side(a, b):
    return max(0, 2 * (b - a))


@wrong("best_multiplier", told="Your β is half the right one")
def price_without_the_two(a, b):
    return max(0, a - b)


@wrong("best_multiplier", told="Your β is positive even when w =")
def price_by_size(a, b):
    return 2 * abs(a - b)


@wrong("best_multiplier", told="That is the best w")
def best_point(a, b):
    return min(a, b)


@wrong("best_multiplier", told="That is the greatest value of g")
def best_value(a, b):
    return max(0, a - b) ** 2


@wrong("best_multiplier", told="Your result has the right size and the wrong")
def price_negated(a, b):
    return min(0, 2 * (b - a))


@wrong("best_multiplier", told="Your β has the wrong sign")
def price_with_both_slips(a, b):
    return 2 * (b - a)


@wrong("best_multiplier", told="That is the price in the worked example")
def price_of_the_worked_example(a, b):
    return max(0, 2 * b)


@wrong("best_multiplier")
def price_for_positive_numbers(a, b):
    return max(0, 2 * (abs(a) - abs(b)))


@wrong("best_multiplier", told="Your function returns nothing")
def price_missing_at_a_tie(a, b):
    if a > b:
        return 2 * (a - b)
    if a < b:
        return 0


@wrong("best_multiplier")
def price_with_a_lost_bracket(a, b):
    return max(0, 2 * a - b)


@wrong("best_multiplier")
def multiplier_testing_a_ratio(a, b):
    return 2 * (a - b) if (a / b > 1) == (b > 0) else 0


@wrong("best_multiplier")
def multiplier_taking_zero_for_free(a, b):
    return max(0, 2 * (a - b)) if a else 0


@right("svc_stationarity")
def stationarity_by_loops(beta, Phi, y, lam):
    w = sum(b * label * row for b, label, row in zip(beta, y, Phi, strict=True)) / 2 / lam
    return [list(w), [1 / len(y) - b for b in beta]]


@right("svc_stationarity")
def stationarity_by_einsum(beta, Phi, y, lam):
    return np.einsum("i,i,ij->j", beta, y, Phi) * 0.5 / lam, (1 - len(y) * beta) / len(y)


@right("svc_stationarity")
def stationarity_in_place(beta, Phi, y, lam):
    Phi *= (beta * y)[:, None]
    return Phi.sum(axis=0) / (2 * lam), 1 / len(y) - beta


@right("svc_stationarity")
def stationarity_by_a_solve(beta, Phi, y, lam):
    return np.linalg.solve(2 * lam * np.eye(Phi.shape[1]), Phi.T @ np.diag(y) @ beta), 1 / len(y) - beta


@right("svc_stationarity")
def stationarity_by_broadcasting(beta, Phi, y, lam):
    return (Phi.T * beta) @ y / lam / 2, np.full(len(y), 1 / len(y)) - beta


@wrong("svc_stationarity", told="Your w is twice too large")
def weights_without_the_two(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / lam, 1 / len(y) - beta


@wrong("svc_stationarity", told="Your w is multiplied by λ")
def weights_times_lambda(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / 2 * lam, 1 / len(y) - beta


@wrong("svc_stationarity", told="The labels are missing from your w")
def weights_without_labels(beta, Phi, y, lam):
    return Phi.T @ beta / (2 * lam), 1 / len(y) - beta


@wrong("svc_stationarity", told="Your w has the wrong sign")
def weights_negated(beta, Phi, y, lam):
    return -Phi.T @ (beta * y) / (2 * lam), 1 / len(y) - beta


@wrong("svc_stationarity", told="Your w is divided by n")
def weights_over_n(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * len(y) * lam), 1 / len(y) - beta


@wrong("svc_stationarity", told="Your w is right, and your γ is 1 −")
def gamma_from_one(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * lam), 1 - beta


@wrong("svc_stationarity", told="Your w is right, and your γ has the wrong")
def gamma_negated(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * lam), beta - 1 / len(y)


@wrong("svc_stationarity", told="Your w is right, and your γ uses")
def gamma_from_the_features(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * lam), 1 / Phi.shape[1] - beta


@wrong("svc_stationarity", told="Both are right, but in the wrong order")
def gamma_then_weights(beta, Phi, y, lam):
    return 1 / len(y) - beta, Phi.T @ (beta * y) / (2 * lam)


@wrong("svc_stationarity", told="You combine the columns of Φ")
def weights_without_transpose(beta, Phi, y, lam):
    return Phi @ (beta * y) / (2 * lam), 1 / len(y) - beta


@wrong("svc_stationarity", told="Your w is right, but the labels have")
def gamma_with_labels(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * lam), 1 / len(y) - beta * y


@wrong("svc_stationarity", told="Your w lacks the factor that comes from the penalty")
def weights_without_lambda(beta, Phi, y, lam):
    return Phi.T @ (beta * y), 1 / len(y) - beta


@wrong("svc_stationarity", told="Your w is right, but the labels have")
def gamma_after_overwriting_beta(beta, Phi, y, lam):
    beta *= y
    return Phi.T @ beta / (2 * lam), 1 / len(y) - beta


def quadratic(beta, K, y):
    return (beta * y) @ K @ (beta * y)


@right("svc_dual_objective")
def dual_by_loops(beta, K, y, lam):
    n = len(y)
    return (
        sum(beta)
        - sum(beta[i] * beta[j] * y[i] * y[j] * K[i][j] for i in range(n) for j in range(n)) / 4 / lam
    )


@right("svc_dual_objective")
def dual_through_coefficients(beta, K, y, lam):
    c = y * beta / (2 * lam)
    return float(beta.sum() - lam * c @ K @ c)


@right("svc_dual_objective")
def dual_through_features(beta, K, y, lam):
    values, vectors = np.linalg.eigh(K)
    Phi = vectors * np.sqrt(values.clip(0))
    w = Phi.T @ (beta * y) / (2 * lam)
    return lam * w @ w - beta @ (y * (Phi @ w) - 1)


@right("svc_dual_objective")
def dual_in_place(beta, K, y, lam):
    K *= np.outer(y, y)
    return beta @ (1 - K @ beta / (4 * lam))


@right("svc_dual_objective")
def dual_by_einsum(beta, K, y, lam):
    return beta.sum() - np.einsum("i,j,i,j,ij", beta, beta, y, y, K) / (4 * lam)


@wrong("svc_dual_objective", told="That is the dual for the penalty ½‖w‖²")
def dual_from_a_textbook(beta, K, y, lam):
    return beta.sum() - quadratic(beta, K, y) / 2


@wrong("svc_dual_objective", told="Your quadratic term is twice too large")
def dual_without_the_penalty(beta, K, y, lam):
    return beta.sum() - quadratic(beta, K, y) / (2 * lam)


@wrong("svc_dual_objective", told="Your quadratic term is added")
def dual_with_a_plus(beta, K, y, lam):
    return beta.sum() + quadratic(beta, K, y) / (4 * lam)


@wrong("svc_dual_objective", told="The labels are missing from your quadratic term")
def dual_without_labels(beta, K, y, lam):
    return beta.sum() - beta @ K @ beta / (4 * lam)


@wrong("svc_dual_objective", told="You have only the quadratic term")
def dual_without_the_sum(beta, K, y, lam):
    return -quadratic(beta, K, y) / (4 * lam)


@wrong("svc_dual_objective", told="You subtract Σβᵢ. Each constraint holds a −1")
def dual_minus_the_sum(beta, K, y, lam):
    return -beta.sum() - quadratic(beta, K, y) / (4 * lam)


@wrong("svc_dual_objective", told="Your quadratic term is multiplied by λ")
def dual_times_lambda(beta, K, y, lam):
    return beta.sum() - quadratic(beta, K, y) / 4 * lam


@wrong("svc_dual_objective", told="Your quadratic term is ‖w‖²")
def dual_over_lambda_squared(beta, K, y, lam):
    return beta.sum() - quadratic(beta, K, y) / (4 * lam**2)


@wrong("svc_dual_objective", told="You average the βᵢ")
def dual_with_the_mean(beta, K, y, lam):
    return beta.mean() - quadratic(beta, K, y) / (4 * lam)


@wrong("svc_dual_objective")
def dual_of_the_diagonal(beta, K, y, lam):
    return beta.sum() - np.sum(beta**2 * np.diag(K)) / (4 * lam)


@wrong("svc_dual_objective", told="The labels have got into your linear term")
def dual_with_signed_sum(beta, K, y, lam):
    return beta @ y - quadratic(beta, K, y) / (4 * lam)


@wrong("svc_dual_objective", told="the wrong sign")
def dual_negated(beta, K, y, lam):
    return quadratic(beta, K, y) / (4 * lam) - beta.sum()


@wrong("svc_dual_objective")
def dual_never_negative(beta, K, y, lam):
    return max(0, beta.sum() - (beta * y) @ K @ (beta * y) / (4 * lam))


@ready_made("svc_dual_objective")
def dual_from_the_course(beta, K, y, lam):
    return kc.models.svc_dual_objective(beta, K, y, lam)


def climb(K, y, lam, sweeps=100, floor=0, ceiling=None, rate=2, diagonal=None):
    """The multipliers that coordinate ascent finds, with a place for each slip."""
    Q, beta = K * np.outer(y, y) / (2 * lam), np.zeros(len(y))
    ceiling = 1 / len(y) if ceiling is None else ceiling
    steps = rate * lam / (np.diag(K) if diagonal is None else diagonal)
    for _ in range(sweeps):
        for i in range(len(y)):
            beta[i] = min(max(beta[i] + steps[i] * (1 - Q[i] @ beta), floor), ceiling)
    return beta


def by_scipy(K, y, lam, method, gradient=True, **more):
    Q, n = K * np.outer(y, y) / (2 * lam), len(y)
    jac = (lambda b: Q @ b - 1) if gradient else None
    found = optimize.minimize(
        lambda b: b @ Q @ b / 2 - b.sum(),
        np.zeros(n),
        jac=jac,
        bounds=[(0, 1 / n)] * n,
        method=method,
        **more,
    )
    return y * found.x / (2 * lam)


@right("svc_fit")
def ascent_as_taught(K, y, lam):
    return list(y * climb(K, y, lam) / (2 * lam))


@right("svc_fit")
def ascent_on_coefficients_in_random_order(K, y, lam):
    rng, c = np.random.default_rng(0), np.zeros(len(y))
    for _ in range(100):
        for i in rng.permutation(len(y)):
            c[i] = y[i] * min(max(y[i] * c[i] + (1 - y[i] * K[i] @ c) / K[i, i], 0), 1 / (2 * len(y) * lam))
    return c


@right("svc_fit")
def projected_gradient(K, y, lam):
    Q, beta = K * np.outer(y, y) / (2 * lam), np.zeros(len(y))
    step = 1 / np.linalg.eigvalsh(Q)[-1]
    for _ in range(200):
        beta = (beta + step * (1 - Q @ beta)).clip(0, 1 / len(y))
    return y * beta / (2 * lam)


@right("svc_fit")
def default_lbfgsb(K, y, lam):
    return by_scipy(K, y, lam, "L-BFGS-B")


@right("svc_fit")
def default_lbfgsb_without_gradient(K, y, lam):
    return by_scipy(K, y, lam, None, gradient=False)


@right("svc_fit")
def default_slsqp(K, y, lam):
    return by_scipy(K, y, lam, "SLSQP")


@right("svc_fit")
def default_tnc(K, y, lam):
    return by_scipy(K, y, lam, "TNC")


@right("svc_fit")
def tight_slsqp(K, y, lam):
    return by_scipy(K, y, lam, "SLSQP", tol=1e-12)


@right("svc_fit")
def primal_with_slacks(K, y, lam):
    n = len(y)
    A = np.hstack([y[:, None] * K, np.eye(n)])
    found = optimize.minimize(
        lambda v: v[n:].mean() + lam * v[:n] @ K @ v[:n],
        np.r_[np.zeros(n), np.ones(n)],
        jac=lambda v: np.r_[2 * lam * K @ v[:n], np.full(n, 1 / n)],
        bounds=[(None, None)] * n + [(0, None)] * n,
        constraints=optimize.LinearConstraint(A, 1),
    )
    return found.x[:n]


@right("svc_fit")
def bounded_least_squares(K, y, lam):
    R = np.linalg.cholesky(K * np.outer(y, y) / (2 * lam) + 1e-8 * np.eye(len(y)))
    beta = optimize.lsq_linear(R.T, np.linalg.solve(R, np.ones(len(y))), (0, 1 / len(y)), "bvls", tol=1e-15).x
    return y * beta / (2 * lam)


@right("svc_fit")
def ascent_until_the_gap_closes(K, y, lam):
    beta = np.zeros(len(y))
    while primal(y * beta / (2 * lam), K, y, lam) > 1.0009 * dual(beta, K, y, lam):
        for i, row in enumerate(K):
            beta[i] = np.clip(beta[i] + (2 * lam - y[i] * row @ (y * beta)) / row[i], 0, 1 / len(y))
    return y * beta / (2 * lam)


@wrong("svc_fit", told="You return β. The model's coefficients are cᵢ")
def returns_multipliers(K, y, lam):
    return climb(K, y, lam)


@wrong("svc_fit", told="Your coefficients have lost their signs")
def coefficients_without_labels(K, y, lam):
    return climb(K, y, lam) / (2 * lam)


@wrong("svc_fit", told="Your coefficients are λ² times the right ones")
def coefficients_times_lambda(K, y, lam):
    return y * climb(K, y, lam) / 2 * lam


@wrong("svc_fit", told="You let βᵢ rise to 1")
def ceiling_of_one(K, y, lam):
    return y * climb(K, y, lam, ceiling=1) / (2 * lam)


@wrong("svc_fit", told="You let βᵢ go negative")
def no_floor(K, y, lam):
    return y * climb(K, y, lam, floor=-np.inf) / (2 * lam)


@wrong("svc_fit", told="That is the result of one sweep")
def one_sweep(K, y, lam):
    return y * climb(K, y, lam, sweeps=1) / (2 * lam)


@wrong("svc_fit")
def step_without_the_diagonal(K, y, lam):
    return y * climb(K, y, lam, diagonal=np.ones(len(y))) / (2 * lam)


@wrong("svc_fit", told="Your coefficients are all 0")
def step_downhill(K, y, lam):
    return y * climb(K, y, lam, rate=-2) / (2 * lam)


@wrong("svc_fit", told="You move every βᵢ on margins from before")
def stale_margins(K, y, lam):
    beta = np.zeros(len(y))
    for _ in range(100):
        beta = np.clip(beta + 2 * lam * (1 - y * (K @ (y * beta)) / (2 * lam)) / np.diag(K), 0, 1 / len(y))
    return y * beta / (2 * lam)


@wrong("svc_fit")
def clips_only_at_the_end(K, y, lam):
    return y * climb(K, y, lam, floor=-np.inf, ceiling=np.inf).clip(0, 1 / len(y)) / (2 * lam)


@wrong("svc_fit", told="Your margins lack the factor 1/2λ")
def margins_from_the_multipliers(K, y, lam):
    return y * climb(2 * lam * K, y, lam, diagonal=np.diag(K)) / (2 * lam)


@wrong("svc_fit")
def smooth_minimiser_on_the_corners(K, y, lam):
    return optimize.minimize(
        lambda c: np.maximum(0, 1 - y * (K @ c)).mean() + lam * c @ K @ c, np.zeros(len(y))
    ).x


@wrong("svc_fit")
def ten_sweeps(K, y, lam):
    return y * climb(K, y, lam, sweeps=10) / (2 * lam)


@wrong("svc_fit")
def dual_with_an_offset(K, y, lam):
    return by_scipy(K, y, lam, "SLSQP", constraints={"type": "eq", "fun": lambda beta: beta @ y})


@wrong("svc_fit", told="You hold βᵢ under 1/(2nλ)")
def ceiling_of_the_coefficients(K, y, lam):
    return y * climb(K, y, lam, ceiling=1 / (2 * len(y) * lam)) / (2 * lam)


@wrong("svc_fit")
def fit_with_capped_coefficients(K, y, lam):
    return (y * climb(K, y, lam) / (2 * lam)).clip(-2, 2)


@wrong("svc_fit")
def fit_giving_a_repeated_point_no_say(K, y, lam):
    kept, c = np.unique(K, axis=0, return_index=True)[1], np.zeros(len(y))
    c[kept] = y[kept] * climb(K[np.ix_(kept, kept)], y[kept], lam) / (2 * lam)
    return c


@wrong("svc_fit", told="You return fewer coefficients than there are points")
def fit_of_the_support_vectors_alone(K, y, lam):
    beta = climb(K, y, lam)
    return (y * beta / (2 * lam))[beta > 1e-8]


@wrong("svc_fit", told="Your coefficients come as a column")
def fit_as_a_column(K, y, lam):
    return (y * climb(K, y, lam) / (2 * lam))[:, None]


@wrong("svc_fit", told="Your coefficients are all 0, where every margin falls short of")
def fit_in_an_integer_array(K, y, lam):
    beta = np.array([0] * len(y))
    for i in list(range(len(y))) * 20:
        beta[i] = min(max(beta[i] + (2 * lam - y[i] * K[i] @ (y * beta)) / K[i, i], 0), 1 / len(y))
    return y * beta / (2 * lam)


@ready_made("svc_fit")
def fit_by_the_course(K, y, lam):
    values, vectors = np.linalg.eigh(K)
    return kc.SVC(kc.Linear(), lam).fit(vectors * np.sqrt(values.clip(0)), y).coef_


def primal(coef, K, y, lam):
    return np.maximum(0, 1 - y * (K @ coef)).mean() + lam * coef @ K @ coef


def dual(beta, K, y, lam):
    return beta.sum() - quadratic(beta, K, y) / (4 * lam)


def allowed(coef, y, lam):
    return np.clip(2 * lam * y * coef, 0, 1 / len(y))


@right("svc_gap")
def gap_by_a_list(coef, K, y, lam):
    beta = np.array(
        [sorted([0, 2 * lam * label * c, 1 / len(y)])[1] for label, c in zip(y, coef, strict=True)]
    )
    return float(primal(coef, K, y, lam) - dual(beta, K, y, lam))


@right("svc_gap")
def gap_with_a_floor(coef, K, y, lam):
    return max(0, primal(coef, K, y, lam) - dual(allowed(coef, y, lam), K, y, lam))


@right("svc_gap")
def gap_as_a_sum_of_parts(coef, K, y, lam):
    beta, short = allowed(coef, y, lam), 1 - y * (K @ coef)
    apart = coef - y * beta / (2 * lam)
    return short.clip(0).mean() - beta @ short + lam * apart @ K @ apart


@right("svc_gap")
def gap_in_place(coef, K, y, lam):
    J = primal(coef, K, y, lam)
    coef *= 2 * lam * y
    return J - dual(coef.clip(0, 1 / len(y)), K, y, lam)


@right("svc_gap")
def gap_through_coefficients(coef, K, y, lam):
    c = y * np.clip(y * coef, 0, 1 / (2 * len(y) * lam))
    return primal(coef, K, y, lam) - lam * (2 * y @ c - c @ K @ c)


@wrong("svc_gap", told="Both faults are still there")
def gap_unrepaired(coef, K, y, lam):
    return primal(coef, K, y, 0) + lam * coef @ coef - dual(2 * lam * y * coef, K, y, lam)


@wrong("svc_gap", told="Your J is right")
def gap_without_clipping(coef, K, y, lam):
    return primal(coef, K, y, lam) - dual(2 * lam * y * coef, K, y, lam)


@wrong("svc_gap", told="Your lower bound is right")
def gap_with_the_plain_penalty(coef, K, y, lam):
    return primal(coef, K, y, 0) + lam * coef @ coef - dual(allowed(coef, y, lam), K, y, lam)


@wrong("svc_gap", told="You keep β from going negative")
def gap_with_no_ceiling(coef, K, y, lam):
    return primal(coef, K, y, lam) - dual(np.maximum(2 * lam * y * coef, 0), K, y, lam)


@wrong("svc_gap", told="You keep β under its ceiling")
def gap_with_no_floor(coef, K, y, lam):
    return primal(coef, K, y, lam) - dual(np.minimum(2 * lam * y * coef, 1 / len(y)), K, y, lam)


@wrong("svc_gap", told="You let βᵢ rise to 1")
def gap_with_a_ceiling_of_one(coef, K, y, lam):
    return primal(coef, K, y, lam) - dual(np.clip(2 * lam * y * coef, 0, 1), K, y, lam)


@wrong("svc_gap", told="You clip the coefficients in J too")
def gap_of_the_clipped_coefficients(coef, K, y, lam):
    beta = allowed(coef, y, lam)
    return primal(y * beta / (2 * lam), K, y, lam) - dual(beta, K, y, lam)


@wrong("svc_gap", told="You hide the negative gaps")
def gap_made_positive(coef, K, y, lam):
    return abs(primal(coef, K, y, lam) - dual(2 * lam * y * coef, K, y, lam))


@wrong("svc_gap", told="That is the gap as a fraction of J")
def gap_as_a_fraction(coef, K, y, lam):
    return 1 - dual(allowed(coef, y, lam), K, y, lam) / primal(coef, K, y, lam)


@wrong("svc_gap", told="You turn a negative βᵢ into its size")
def gap_with_the_size_of_beta(coef, K, y, lam):
    return primal(coef, K, y, lam) - dual(np.minimum(2 * lam * abs(coef), 1 / len(y)), K, y, lam)


@wrong("svc_gap", told="You raise a negative gap to 0")
def gap_raised_to_zero(coef, K, y, lam):
    return max(0, primal(coef, K, y, lam) - dual(2 * lam * y * coef, K, y, lam))


@wrong("svc_gap")
def gap_with_the_ceiling_of_c(coef, K, y, lam):
    return primal(coef, K, y, lam) - dual(np.clip(2 * lam * y * coef, 0, 1 / (2 * len(y) * lam)), K, y, lam)


@wrong("svc_gap")
def gap_taken_as_zero_at_the_start(coef, K, y, lam):
    beta = (2 * lam * y * coef).clip(0, 1 / len(y))
    primal = np.maximum(0, 1 - y * (K @ coef)).mean() + lam * coef @ K @ coef
    return primal - beta.sum() + (beta * y) @ K @ (beta * y) / (4 * lam) if coef.any() else 0


for exercise, mutant in [
    ("svc_stationarity", "return (Phi.T @ (beta / y) / (2 * lam), 1 / len(y) - beta)"),
    ("svc_dual_objective", "signed = beta / y"),
    ("svc_gap", "beta = np.clip(2 * lam / y * coef, 0, 1 / len(y))"),
    ("svc_gap", "dual = beta.sum() - beta / y @ K @ (beta * y) / (4 * lam)"),
    ("svc_gap", "dual = beta.sum() - beta * y @ K @ (beta / y) / (4 * lam)"),
]:
    harmless(exercise, mutant, "dividing by a label of ±1 is multiplying by it")

harmless("svc_fit", "for _ in range(200):", "more sweeps reach the same solution")
harmless(
    "svc_fit",
    "beta[i] = min(max(beta[i] + lam * (1 - margin) / K[i, i], 0), 1 / n)",
    "half steps reach the same solution",
)


@wrong("svc_stationarity", told="Here your γ is right, and your w is not")
def stationarity_with_lam_squared(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * lam**2), 1 / len(y) - beta


@wrong("svc_stationarity", told="Here your w is right, and your γ is not")
def stationarity_with_beta_averaged(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * lam), (1 - beta) / len(y)


@wrong("svc_stationarity", told="Here your w is right, and your γ is not")
def stationarity_counting_support_vectors(beta, Phi, y, lam):
    return Phi.T @ (beta * y) / (2 * lam), 1 / np.count_nonzero(beta) - beta


@wrong("svc_stationarity", told="Here your γ is right, and your w is not")
def stationarity_without_points_at_the_ceiling(beta, Phi, y, lam):
    return Phi.T @ (beta * y * (beta < 1 / len(y))) / (2 * lam), 1 / len(y) - beta


@wrong("svc_stationarity", told="Here your γ is right, but your w has the shape (1, 1), not (1,)")
def stationarity_with_w_as_a_column(beta, Phi, y, lam):
    return Phi.T @ (beta * y)[:, None] / (2 * lam), 1 / len(y) - beta


@wrong("svc_fit")
def fit_that_skips_a_step_below_zero(K, y, lam):
    beta = np.zeros(len(y))
    for _ in range(100):
        for i in range(len(y)):
            moved = beta[i] + (2 * lam - y[i] * K[i] @ (y * beta)) / K[i, i]
            if moved >= 0:
                beta[i] = min(moved, 1 / len(y))
    return y * beta / (2 * lam)
