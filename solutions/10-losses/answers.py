import math

import numpy as np
from scipy import special

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong


@right("least_squares_trap")
def trap_of_plain_lists(gap):
    return [[1000 * gap, 0], [gap, gap], [gap, gap], [gap, -gap]]


@right("least_squares_trap")
def trap_with_both_labels(gap):
    X = np.array([[1e6, 0], [gap, 5], [gap, 5], [gap, -5]])
    return np.vstack([X, -X])


@right("least_squares_trap")
def trap_by_random_search(gap):
    rng = np.random.default_rng(1)
    while True:
        X = np.column_stack([gap * 10 ** rng.uniform(0, 2, 5), 50 * gap * rng.normal(size=5)])
        if kc.Ridge(lam=1e-3).fit(X, np.ones(5)).predict(X).min() < -0.01:
            return X


@right("least_squares_trap")
def trap_of_a_thousand_points(gap):
    return np.array([(-1e6, 0)] + [(-gap, 1)] * 998 + [(-gap, -1)])


@right("least_squares_trap")
def trap_of_three_points(gap):
    return ((1e6, 0.0), (gap, 2.0), (gap, -1.0))


@right("least_squares_trap")
def trap_with_a_fixed_picture(gap):
    return np.array([[5000, 0], [50, 50], [50, 50], [50, -50]])


@wrong("least_squares_trap", told="Ridge regression puts none of your points on the wrong")
def far_points_on_the_axis(gap):
    return np.array([[gap, 0], [-gap, 0], [1e5, 0], [1e5, 0]])


@wrong("least_squares_trap", told="Every point must stay at least `gap` away")
def trap_that_ignores_the_gap(gap):
    return np.array([[1000, 0], [1, 1], [1, 1], [1, -1]])


@wrong("least_squares_trap", told="Each point must be a row of two")
def trap_transposed(gap):
    return np.array([[1000 * gap, gap, gap, gap], [0, gap, gap, -gap]])


@wrong("least_squares_trap", told="Return the points alone")
def trap_with_its_labels(gap):
    return np.array([[1000 * gap, 0], [gap, gap], [gap, gap], [gap, -gap]]), np.ones(4)


@wrong("least_squares_trap", told="No coordinate may lie beyond ±10⁶")
def trap_too_far_out(gap):
    return np.array([[1e9, 0], [gap, gap], [gap, gap], [gap, -gap]])


@wrong("least_squares_trap", told="Ridge regression puts none of your points on the wrong")
def trap_balanced_above_and_below(gap):
    return np.array([[1000 * gap, 0], [gap, gap], [gap, -gap]])


@wrong("least_squares_trap", told="Ridge regression puts none of your points on the wrong")
def trap_with_no_far_point(gap):
    return np.array([[gap, gap], [gap, gap], [gap, -gap]])


@wrong("least_squares_trap", told="Every point must stay at least `gap` away")
def trap_with_half_the_gap(gap):
    return np.array([[1000 * gap, 0], [gap / 2, gap], [gap / 2, gap], [gap / 2, -gap]])


@wrong("least_squares_trap", told="Use between 1 and 1,000 points")
def trap_with_too_many_points(gap):
    return np.array([[1000 * gap, 0]] + [[gap, gap]] * 1000 + [[gap, -gap]])


@wrong("least_squares_trap", told="Every point must stay at least `gap` away")
def trap_with_columns_swapped(gap):
    return np.array([[0, 1000 * gap], [gap, gap], [gap, gap], [-gap, gap]])


@wrong("least_squares_trap", told="Ridge regression puts none of your points on the wrong")
def trap_for_small_gaps_only(gap):
    return np.array([[100, 0], [gap, 1], [gap, 1], [gap, -1]])


@wrong("least_squares_trap", told="No coordinate may lie beyond ±10⁶")
def trap_that_outgrows_the_limit(gap):
    return gap * np.array([[1e5, 0], [1, 1], [1, 1], [1, -1]])


@wrong("least_squares_trap", told="Every point must stay at least `gap` away")
def trap_with_a_point_at_the_origin(gap):
    return gap * np.array([[100, 0], [1, 1], [0, 0]])


@right("logistic_loss")
def loss_by_log_expit(margins):
    return -special.log_expit(margins)


@right("logistic_loss")
def loss_by_cases_in_a_list(margins):
    return [math.log(1 + math.exp(-m)) if m > 0 else -m + math.log(1 + math.exp(m)) for m in margins]


@right("logistic_loss")
def loss_by_where_with_a_warning(margins):
    return np.where(margins < -30, -margins, np.log(1 + np.exp(-margins)))


@right("logistic_loss")
def loss_in_place(margins):
    margins *= -1
    return np.logaddexp(0, margins)


@right("logistic_loss")
def loss_by_logsumexp(margins):
    return special.logsumexp([0 * margins, -margins], axis=0)


@right("logistic_loss")
def loss_by_a_positive_part(margins):
    return np.maximum(0, -margins) + np.log(1 + np.exp(-abs(margins)))


@wrong("logistic_loss", told="Your formula is right on paper")
def loss_that_overflows(margins):
    return np.log1p(np.exp(-margins))


@wrong("logistic_loss", told="`math.exp` raises an error past 709")
def loss_that_raises_overflow(margins):
    return [math.log(1 + math.exp(-m)) for m in margins]


@wrong("logistic_loss", told="Your loss grows with the margin")
def loss_of_the_other_label(margins):
    return np.logaddexp(0, margins)


@wrong("logistic_loss", told="You compute log(e + exp(−m))")
def logaddexp_of_one(margins):
    return np.logaddexp(1, -margins)


@wrong("logistic_loss", told="Your loss is too small at a very")
def loss_of_clipped_margins(margins):
    return np.log1p(np.exp(-np.clip(margins, -500, 500)))


@wrong("logistic_loss", told="You take logarithms to base 2")
def loss_in_bits(margins):
    return np.logaddexp(0, -margins) / np.log(2)


@wrong("logistic_loss", told="You average the losses")
def mean_logistic_loss(margins):
    return np.logaddexp(0, -margins).mean()


@wrong("logistic_loss", told="That is the logarithm of the probability")
def log_probability(margins):
    return special.log_expit(margins)


@wrong("logistic_loss", told="At an extreme margin some step leaves the range")
def factor_out_everywhere(margins):
    return -margins + np.log1p(np.exp(margins))


@wrong("logistic_loss", told="Your loss is too small at a very")
def loss_with_a_guard_in_the_log(margins):
    return -np.log(special.expit(margins) + 1e-15)


@wrong("logistic_loss", told="You charge a margin of −m as little")
def loss_without_the_large_part(margins):
    return np.log1p(np.exp(-abs(margins)))


@wrong("logistic_loss", told="Your function works on one margin only")
def loss_with_if_on_an_array(margins):
    if margins < 0:
        return -margins + np.log1p(np.exp(margins))
    return np.log1p(np.exp(-margins))


@wrong("logistic_loss", told="At an extreme margin some step leaves the range")
def loss_with_infinity_replaced(margins):
    return np.nan_to_num(np.log1p(np.exp(-margins)))


@wrong("logistic_loss")
def loss_straight_too_soon(margins):
    return np.where(margins < -7.5, -margins, np.logaddexp(0, -margins))


@wrong("logistic_loss", told="Your loss is too small at a very")
def loss_with_the_far_sign_lost(margins):
    return np.where(margins < -100, margins, np.logaddexp(0, -margins))


@wrong("logistic_loss")
def logistic_as_zero_past_ten(margins):
    return np.where(margins > 10, 0, np.logaddexp(0, -margins))


@wrong("logistic_loss", told="At an extreme margin some step leaves the range of floats")
def logistic_guarded_by_the_first_margin(margins):
    return np.log1p(np.exp(-margins)) if margins[0] > -700 else np.logaddexp(0, -margins)


@ready_made("logistic_loss")
def logistic_loss_from_the_course(margins):
    return kc.models.logistic_loss(margins)


def pulls(coef, K, y):
    return y * special.expit(-y * (K @ coef))


@right("logistic_gradient")
def gradient_by_loops(coef, K, y, lam):
    n = len(y)
    f = [sum(K[i, j] * coef[j] for j in range(n)) for i in range(n)]
    return [
        sum(-y[i] * K[i, j] / (1 + math.exp(y[i] * f[i])) for i in range(n)) / n + 2 * lam * f[j]
        for j in range(n)
    ]


@right("logistic_gradient")
def gradient_with_labels_of_zero_and_one(coef, K, y, lam):
    return K @ ((special.expit(K @ coef) - (y + 1) / 2) / len(y) + 2 * lam * coef)


@right("logistic_gradient")
def gradient_by_central_differences(coef, K, y, lam):
    def J(c):
        return np.logaddexp(0, -y * (K @ c)).mean() + lam * c @ K @ c

    return np.array([(J(coef + h) - J(coef - h)) / 2e-5 for h in 1e-5 * np.eye(len(y))])


@right("logistic_gradient")
def gradient_by_tanh_in_place(coef, K, y, lam):
    f = K @ coef
    K *= ((np.tanh(f / 2) - y) / 2)[:, None]
    return K.mean(axis=0) + 2 * lam * f


@right("logistic_gradient")
def gradient_by_a_diagonal_matrix(coef, K, y, lam):
    e = np.exp(-np.diag(y) @ K @ coef)
    return -K.T @ np.diag(y) @ (e / (1 + e)) / len(y) + lam * (K + K.T) @ coef


@wrong("logistic_gradient", told="You differentiate the loss in the predictions f")
def gradient_in_the_predictions(coef, K, y, lam):
    return -pulls(coef, K, y) / len(y) + 2 * lam * K @ coef


@wrong("logistic_gradient", told="You add up the losses' gradients")
def gradient_of_the_summed_loss(coef, K, y, lam):
    return K @ (-pulls(coef, K, y) + 2 * lam * coef)


@wrong("logistic_gradient", told="The penalty is quadratic in c")
def gradient_without_the_two(coef, K, y, lam):
    return K @ (-pulls(coef, K, y) / len(y) + lam * coef)


@wrong("logistic_gradient", told="Your penalty's gradient is 2λc")
def gradient_of_the_plain_penalty(coef, K, y, lam):
    return -K @ pulls(coef, K, y) / len(y) + 2 * lam * coef


@wrong("logistic_gradient", told="the wrong sign")
def downhill_direction(coef, K, y, lam):
    return K @ (pulls(coef, K, y) / len(y) - 2 * lam * coef)


@wrong("logistic_gradient", told="You apply the labels after K")
def gradient_with_labels_outside(coef, K, y, lam):
    return -y * (K @ special.expit(-y * (K @ coef))) / len(y) + 2 * lam * K @ coef


@wrong("logistic_gradient", told="You weight each point by σ(m)")
def gradient_with_sigma_of_the_margin(coef, K, y, lam):
    return K @ (-y * special.expit(y * (K @ coef)) / len(y) + 2 * lam * coef)


@wrong("logistic_gradient", told="The margin is yᵢfᵢ")
def gradient_without_labels(coef, K, y, lam):
    return K @ (-special.expit(-y * (K @ coef)) / len(y) + 2 * lam * coef)


@wrong("logistic_gradient", told="You apply σ(−m) after K")
def gradient_with_precedence_slip(coef, K, y, lam):
    return -K @ y * special.expit(-y * (K @ coef)) / len(y) + 2 * lam * K @ coef


@wrong("logistic_gradient", told="Your margins are K(yc)")
def margins_with_precedence_slip(coef, K, y, lam):
    return K @ (-y * special.expit(-(y * K @ coef)) / len(y) + 2 * lam * coef)


@wrong("logistic_gradient", told="That is the gradient of the average loss")
def gradient_of_the_loss_alone(coef, K, y, lam):
    return -K @ pulls(coef, K, y) / len(y)


@wrong("logistic_gradient", told="You put the prediction into σ")
def gradient_with_sigma_of_the_prediction(coef, K, y, lam):
    return K @ (-y * special.expit(-K @ coef) / len(y) + 2 * lam * coef)


@wrong("logistic_gradient", told="You divide the penalty by n too")
def gradient_with_the_penalty_averaged(coef, K, y, lam):
    return K @ (-pulls(coef, K, y) + 2 * lam * coef) / len(y)


@wrong("logistic_gradient", told="The loss's part has the wrong sign")
def gradient_with_the_slope_negated(coef, K, y, lam):
    return K @ (pulls(coef, K, y) / len(y) + 2 * lam * coef)


@wrong("logistic_gradient")
def gradient_with_clipped_margins(coef, K, y, lam):
    return K @ (2 * lam * coef - y * special.expit(-(y * (K @ coef)).clip(-5, 5)) / len(y))


@right("epsilon_insensitive_loss")
def tube_loss_in_a_list(residuals, epsilon):
    return [max(0, abs(r) - epsilon) for r in residuals]


@right("epsilon_insensitive_loss")
def distance_to_the_clipped_residual(residuals, epsilon):
    return abs(residuals - np.clip(residuals, -epsilon, epsilon))


@right("epsilon_insensitive_loss")
def tube_loss_as_two_hinges(residuals, epsilon):
    return np.maximum(0, residuals - epsilon) + np.maximum(0, -residuals - epsilon)


@right("epsilon_insensitive_loss")
def tube_loss_in_place(residuals, epsilon):
    np.abs(residuals, out=residuals)
    residuals -= epsilon
    residuals[residuals < 0] = 0
    return residuals


@right("epsilon_insensitive_loss")
def tube_loss_by_the_larger(residuals, epsilon):
    return np.fmax(abs(residuals), epsilon) - epsilon


@wrong("epsilon_insensitive_loss", told="Your tube has only one wall")
def tube_loss_without_size(residuals, epsilon):
    return np.maximum(0, residuals - epsilon)


@wrong("epsilon_insensitive_loss", told="Your loss is negative inside the tube")
def tube_loss_without_floor(residuals, epsilon):
    return abs(residuals) - epsilon


@wrong("epsilon_insensitive_loss", told="You charge the whole residual once it leaves")
def tube_loss_from_the_middle(residuals, epsilon):
    return np.where(abs(residuals) > epsilon, abs(residuals), 0)


@wrong("epsilon_insensitive_loss", told="You take the size after subtracting ε")
def size_of_the_difference(residuals, epsilon):
    return np.maximum(0, abs(residuals - epsilon))


@wrong("epsilon_insensitive_loss", told="the square of")
def tube_loss_squared(residuals, epsilon):
    return np.maximum(0, abs(residuals) - epsilon) ** 2


@wrong("epsilon_insensitive_loss", told="the mean of the values")
def mean_tube_loss(residuals, epsilon):
    return np.maximum(0, abs(residuals) - epsilon).mean()


@wrong("epsilon_insensitive_loss", told="You return only the largest entry")
def tube_loss_by_np_max(residuals, epsilon):
    return np.max(abs(residuals) - epsilon, 0)


@wrong("epsilon_insensitive_loss", told="work on single numbers")
def tube_loss_by_builtin_max(residuals, epsilon):
    return max(0, abs(residuals) - epsilon)


@wrong("epsilon_insensitive_loss", told="Your tube is half as wide as it should")
def tube_half_as_wide(residuals, epsilon):
    return np.maximum(0, abs(residuals) - epsilon / 2)


@wrong("epsilon_insensitive_loss")
def tube_loss_with_a_cap(residuals, epsilon):
    return np.clip(abs(residuals) - epsilon, 0, 10)


@wrong("epsilon_insensitive_loss")
def tube_loss_that_forgets_the_walls(residuals, epsilon):
    size = abs(residuals)
    return np.select([size < epsilon, size > epsilon], [0, size - epsilon], size)


@wrong("epsilon_insensitive_loss", told="Your losses are cut to whole numbers")
def tube_loss_in_whole_numbers(residuals, epsilon):
    return np.vectorize(lambda r: max(0, abs(r) - epsilon))(residuals)


@wrong("epsilon_insensitive_loss")
def tube_skipped_if_the_greatest_is_inside(residuals, epsilon):
    return 0 * residuals if residuals.max() <= epsilon else np.maximum(0, abs(residuals) - epsilon)


@wrong("epsilon_insensitive_loss")
def tube_with_a_little_grace(residuals, epsilon):
    return np.where(abs(residuals) > epsilon + 0.01, abs(residuals) - epsilon, 0)


@ready_made("epsilon_insensitive_loss")
def tube_loss_from_the_course(residuals, epsilon):
    return kc.models.epsilon_insensitive_loss(residuals, epsilon)


def ends(r, epsilon):
    return 1.0 * (r > epsilon) - (r <= -epsilon), 1.0 * (r >= epsilon) - (r < -epsilon)


@right("svr_coefficient_range")
def range_by_cases(residuals, epsilon, lam):
    top = 1 / (2 * len(residuals) * lam)
    low = [top if r > epsilon else 0 if r > -epsilon else -top for r in residuals]
    high = [-top if r < -epsilon else 0 if r < epsilon else top for r in residuals]
    return [low, high]


@right("svr_coefficient_range")
def range_as_one_array(residuals, epsilon, lam):
    return np.array(ends(residuals, epsilon)) / (2 * len(residuals) * lam)


@right("svr_coefficient_range")
def range_by_searchsorted(residuals, epsilon, lam):
    scale = 2 * len(residuals) * lam
    return tuple(
        (np.searchsorted([-epsilon, epsilon], residuals, side) - 1) / scale for side in ("left", "right")
    )


@right("svr_coefficient_range")
def range_by_isclose(residuals, epsilon, lam):
    c = np.sign(residuals) / (2 * len(residuals) * lam)
    wall = np.isclose(abs(residuals), epsilon)
    fixed = np.where(abs(residuals) > epsilon, c, 0)
    return np.where(wall, np.minimum(c, 0), fixed), np.where(wall, np.maximum(c, 0), fixed)


@right("svr_coefficient_range")
def range_from_one_sided_slopes(residuals, epsilon, lam):
    def loss(r):
        return np.maximum(0, abs(r) - epsilon)

    scale = 1e-6 * 2 * len(residuals) * lam
    return (loss(residuals) - loss(residuals - 1e-6)) / scale, (
        loss(residuals + 1e-6) - loss(residuals)
    ) / scale


@wrong("svr_coefficient_range", told="Your signs are reversed")
def range_of_the_wrong_sign(residuals, epsilon, lam):
    return np.array(ends(-residuals, epsilon)) / (2 * len(residuals) * lam)


@wrong("svr_coefficient_range", told="Your result has the right size and the wrong")
def range_of_the_wrong_sign_unsorted(residuals, epsilon, lam):
    return -np.array(ends(residuals, epsilon)) / (2 * len(residuals) * lam)


@wrong("svr_coefficient_range", told="Your two arrays are in the wrong order")
def range_high_then_low(residuals, epsilon, lam):
    return np.array(ends(residuals, epsilon))[::-1] / (2 * len(residuals) * lam)


@wrong("svr_coefficient_range", told="You have lost the 2 in 2nλ")
def range_without_the_two(residuals, epsilon, lam):
    return np.array(ends(residuals, epsilon)) / (len(residuals) * lam)


@wrong("svr_coefficient_range", told="You have lost the n in 2nλ")
def range_without_n(residuals, epsilon, lam):
    return np.array(ends(residuals, epsilon)) / (2 * lam)


@wrong("svr_coefficient_range", told="Those are the slopes sᵢ")
def range_of_the_slopes(residuals, epsilon, lam):
    return ends(-residuals, epsilon)


@wrong("svr_coefficient_range", told="You let a point on a wall pull")
def range_with_walls_like_abs(residuals, epsilon, lam):
    top = 1 / (2 * len(residuals) * lam)
    c, wall = np.sign(residuals) * (abs(residuals) > epsilon) * top, abs(residuals) == epsilon
    return np.where(wall, -top, c), np.where(wall, top, c)


@wrong("svr_coefficient_range", told="Your `low` and `high` are always equal, and a point on a wall")
def range_with_walls_inside(residuals, epsilon, lam):
    c = np.sign(residuals) * (abs(residuals) > epsilon) / (2 * len(residuals) * lam)
    return c, c


@wrong("svr_coefficient_range", told="On the lower wall your ends are swapped")
def range_from_zero_on_both_walls(residuals, epsilon, lam):
    c = np.sign(residuals) / (2 * len(residuals) * lam)
    return c * (abs(residuals) > epsilon), c * (abs(residuals) >= epsilon)


@wrong("svr_coefficient_range", told="Your `low` and `high` are always equal, and a point on a wall")
def range_with_one_shared_array(residuals, epsilon, lam):
    top = 1 / (2 * len(residuals) * lam)
    low = high = np.sign(residuals) * (abs(residuals) > epsilon) * top
    high[residuals == epsilon] = top
    low[residuals == -epsilon] = -top
    return low, high


@wrong("svr_coefficient_range", told="Your result is the transpose of the one")
def range_as_a_pair_for_each_point(residuals, epsilon, lam):
    return np.column_stack(ends(residuals, epsilon)) / (2 * len(residuals) * lam)


@wrong("svr_coefficient_range")
def range_with_thick_walls(residuals, epsilon, lam):
    snapped = np.where(
        abs(abs(residuals) - epsilon) < 0.05 * epsilon, np.sign(residuals) * epsilon, residuals
    )
    return np.array(ends(snapped, epsilon)) / (2 * len(residuals) * lam)


@wrong("svr_coefficient_range", told="You multiply by nλ")
def range_with_precedence_slip(residuals, epsilon, lam):
    return np.array(ends(residuals, epsilon)) / 2 * len(residuals) * lam


@wrong("svr_coefficient_range", told="Your coefficients are never negative")
def range_of_the_sizes(residuals, epsilon, lam):
    return np.array(ends(abs(residuals), epsilon)) / (2 * len(residuals) * lam)


@wrong("svr_coefficient_range")
def range_with_walls_a_thousandth_thick(residuals, epsilon, lam):
    inner, outer = epsilon - 1e-3, epsilon + 1e-3
    low, high = (
        1.0 * (residuals > outer) - (residuals < -inner),
        1.0 * (residuals > inner) - (residuals < -outer),
    )
    return np.array([low, high]) / (2 * len(residuals) * lam)


@wrong("svr_coefficient_range", told="Your `low` and `high` are always equal, and a point on a wall")
def range_written_into_shared_zeros(residuals, epsilon, lam):
    top = 1 / (2 * len(residuals) * lam)
    low = high = np.zeros(len(residuals))
    for i, r in enumerate(residuals):
        low[i] = top if r > epsilon else -top if r <= -epsilon else 0
        high[i] = top if r >= epsilon else -top if r < -epsilon else 0
    return low, high


for points in [
    [[200, 0], [1, 1], [1, 1], [1, -1]],
    [[100, 1], [1, 1], [1, 1], [1, -1]],
    [[100, 0], [2, 1], [1, 1], [1, -1]],
    [[100, 0], [1, 2], [1, 1], [1, -1]],
    [[100, 0], [1, 1], [2, 1], [1, -1]],
    [[100, 0], [1, 1], [1, 2], [1, -1]],
    [[100, 0], [1, 1], [1, 1], [2, -1]],
]:
    harmless("least_squares_trap", f"return gap * np.array({points})", "it is another counterexample")
