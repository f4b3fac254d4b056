import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import gamma, kv

import kernelcourse as kc
from kernelgrade.authoring.answers import harmless, ready_made, right, wrong

for points in ("[0.1, 200]", "[0.2, 100]"):
    harmless(
        "sigmoid_witness", f"return np.array({points}) / np.sqrt(a)", "still one small point and one huge"
    )

harmless(
    "co2_forecast", "kernel = kc.RBF(100) + kc.Periodic(1)", "a longer lengthscale also carries the rise"
)
harmless(
    "co2_forecast", "kernel = kc.RBF(50) + kc.Periodic(2)", "what repeats each year repeats every two years"
)
harmless(
    "co2_forecast",
    "model = kc.KernelRidge(kernel, lam=2e-06).fit(t, y - y.mean())",
    "a wide range of λ meets the target",
)


def _three_halves(s):
    return (1 + s) * np.exp(-s)


@right("matern32_gram")
def matern_in_lists(X, Z, lengthscale):
    rows = [[math.sqrt(3) * math.dist(x, z) / lengthscale for z in Z] for x in X]
    return [[(1 + s) / math.exp(min(s, 700)) for s in row] for row in rows]


@right("matern32_gram")
def matern_by_bessel(X, Z, lengthscale):
    s = np.maximum(np.sqrt(3) * cdist(X, Z) / lengthscale, 1e-12)
    return 2**-0.5 / gamma(1.5) * s**1.5 * kv(1.5, s)


@right("matern32_gram")
def matern_expanded_with_abs(X, Z, lengthscale):
    squares = (X**2).sum(1)[:, None] + (Z**2).sum(1) - 2 * X @ Z.T
    return _three_halves(np.sqrt(3 * abs(squares)) / lengthscale)


@right("matern32_gram")
def matern_in_place(X, Z, lengthscale):
    X *= np.sqrt(3) / lengthscale
    Z *= np.sqrt(3) / lengthscale
    return _three_halves(cdist(X, Z))


@right("matern32_gram")
def matern_single_precision(X, Z, lengthscale):
    return _three_halves(np.sqrt(3) * cdist(X, Z) / lengthscale).astype(np.float32)


@wrong("matern32_gram", told="Your s has the factor 2ν, and not its root")
def matern_three_for_its_root(X, Z, lengthscale):
    return _three_halves(3 * cdist(X, Z) / lengthscale)


@wrong("matern32_gram", told="Your square root covers the whole of s")
def matern_root_over_everything(X, Z, lengthscale):
    return _three_halves(np.sqrt(3 * cdist(X, Z) / lengthscale))


@wrong("matern32_gram", told="Your square root covers r as well as the 3")
def matern_root_over_three_r(X, Z, lengthscale):
    return _three_halves(np.sqrt(3 * cdist(X, Z)) / lengthscale)


@wrong("matern32_gram", told="You add up the absolute differences of the inputs")
def matern_city_blocks(X, Z, lengthscale):
    return _three_halves(np.sqrt(3) * cdist(X, Z, "cityblock") / lengthscale)


@wrong("matern32_gram", told="Your answer is right when `lengthscale` is 1, but not in")
def matern_times_lengthscale(X, Z, lengthscale):
    return _three_halves(np.sqrt(3) * cdist(X, Z) * lengthscale)


@wrong("matern32_gram", told="Your exponential multiplies only s")
def matern_lost_brackets(X, Z, lengthscale):
    s = np.sqrt(3) * cdist(X, Z) / lengthscale
    return 1 + s * np.exp(-s)


@wrong("matern32_gram", told="Your kernel grows with distance")
def matern_growing(X, Z, lengthscale):
    s = np.sqrt(3) * cdist(X, Z) / lengthscale
    return (1 + s) * np.exp(s)


@wrong("matern32_gram", told="You use only the first input")
def matern_first_column(X, Z, lengthscale):
    return _three_halves(np.sqrt(3) * abs(X[:, :1] - Z[:, 0]) / lengthscale)


@wrong("matern32_gram", told="its root is NaN")
def matern_unguarded_root(X, Z, lengthscale):
    squares = (X**2).sum(1)[:, None] + (Z**2).sum(1) - 2 * X @ Z.T
    return _three_halves(np.sqrt(3 * squares) / lengthscale)


@wrong("matern32_gram")
def matern_nan_to_zero(X, Z, lengthscale):
    squares = (X**2).sum(1)[:, None] + (Z**2).sum(1) - 2 * X @ Z.T
    return np.nan_to_num(_three_halves(np.sqrt(3 * squares) / lengthscale))


@wrong("matern32_gram", told="Your result is the transpose of the one asked for")
def matern_flipped(X, Z, lengthscale):
    return _three_halves(np.sqrt(3) * cdist(Z, X) / lengthscale)


@wrong("matern32_gram")
def matern_forces_diagonal(X, Z, lengthscale):
    K = _three_halves(np.sqrt(3) * cdist(X, Z) / lengthscale)
    if len(X) == len(Z) > 1:
        np.fill_diagonal(K, 1)
    return K


@wrong("matern32_gram", told="You add up the differences before squaring, so they can cancel")
def matern_difference_of_sums(X, Z, lengthscale):
    return _three_halves(np.sqrt(3 * (X[:, None] - Z).sum(-1) ** 2) / lengthscale)


@wrong("matern32_gram")
def matern_padded_root(X, Z, lengthscale):
    return _three_halves(np.sqrt(3 * (cdist(X, Z) ** 2 + 1e-3)) / lengthscale)


@wrong("matern32_gram", told="squared distance from itself just below 0")
def matern_guarding_only_the_diagonal(X, Z, lengthscale):
    squares = (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * X @ Z.T
    if np.array_equal(X, Z):
        np.fill_diagonal(squares, 0)
    s = np.sqrt(3 * squares) / lengthscale
    return (1 + s) * np.exp(-s)


@wrong("matern32_gram")
def matern_comparing_only_the_first_points(X, Z, lengthscale):
    s = math.sqrt(3) * cdist(X, X if (X[0] == Z[0]).all() else Z) / lengthscale
    return (1 + s) * np.exp(-s)


@ready_made("matern32_gram")
def matern_from_sklearn(X, Z, lengthscale):
    from sklearn.gaussian_process.kernels import Matern

    return Matern(lengthscale, nu=1.5)(X, Z)


@right("rational_quadratic_gram")
def rational_in_lists(X, Z, alpha, lengthscale):
    return [[(1 + math.dist(x, z) ** 2 / 2 / alpha / lengthscale**2) ** -alpha for z in Z] for x in X]


@right("rational_quadratic_gram")
def rational_by_logs(X, Z, alpha, lengthscale):
    return np.exp(-alpha * np.log1p(cdist(X, Z, "sqeuclidean") / (2 * alpha * lengthscale**2)))


@right("rational_quadratic_gram")
def rational_as_a_ratio(X, Z, alpha, lengthscale):
    return alpha**alpha / (alpha + cdist(X, Z) ** 2 / (2 * lengthscale**2)) ** alpha


@right("rational_quadratic_gram")
def rational_expanded(X, Z, alpha, lengthscale):
    squares = (X**2).sum(1)[:, None] + (Z**2).sum(1) - 2 * X @ Z.T
    return 1 / (1 + squares / (2 * alpha * lengthscale**2)) ** alpha


@right("rational_quadratic_gram")
def rational_scaled_first(X, Z, alpha, lengthscale):
    return np.hypot(1, cdist(X / lengthscale, Z / lengthscale) / np.sqrt(2 * alpha)) ** (-2 * alpha)


@wrong("rational_quadratic_gram", told="You divide by 2 and then multiply by αℓ²")
def rational_no_brackets(X, Z, alpha, lengthscale):
    return (1 + cdist(X, Z) ** 2 / 2 * alpha * lengthscale**2) ** -alpha


@wrong("rational_quadratic_gram", told="You square the whole denominator")
def rational_all_squared(X, Z, alpha, lengthscale):
    return (1 + cdist(X, Z) ** 2 / (2 * alpha * lengthscale) ** 2) ** -alpha


@wrong("rational_quadratic_gram", told="Your power covers only the fraction")
def rational_power_inside(X, Z, alpha, lengthscale):
    return 1 + (cdist(X, Z) ** 2 / (2 * alpha * lengthscale**2)) ** -alpha


@wrong("rational_quadratic_gram", told="Your answer is right when `alpha` is 1, but not in general")
def rational_plain_reciprocal(X, Z, alpha, lengthscale):
    return 1 / (1 + cdist(X, Z) ** 2 / (2 * alpha * lengthscale**2))


@wrong("rational_quadratic_gram")
def rational_times_minus_alpha(X, Z, alpha, lengthscale):
    return (1 + cdist(X, Z) ** 2 / (2 * alpha * lengthscale**2)) * -alpha


@wrong("rational_quadratic_gram", told="You use the distance")
def rational_plain_distance(X, Z, alpha, lengthscale):
    return (1 + cdist(X, Z) / (2 * alpha * lengthscale**2)) ** -alpha


@wrong("rational_quadratic_gram", told="You add up the differences before squaring, so they can cancel")
def rational_square_of_the_sum(X, Z, alpha, lengthscale):
    return (1 + (X[:, None] - Z).sum(-1) ** 2 / (2 * alpha * lengthscale**2)) ** -alpha


@wrong("rational_quadratic_gram", told="You have the fourth power of the distance")
def rational_squared_twice(X, Z, alpha, lengthscale):
    return (1 + cdist(X, Z, "sqeuclidean") ** 2 / (2 * alpha * lengthscale**2)) ** -alpha


@wrong("rational_quadratic_gram", told="You divide the squared distance by ℓ")
def rational_plain_lengthscale(X, Z, alpha, lengthscale):
    return (1 + cdist(X, Z) ** 2 / (2 * alpha * lengthscale)) ** -alpha


@wrong("rational_quadratic_gram")
def rational_ignores_z(X, Z, alpha, lengthscale):
    return (1 + cdist(X, X) ** 2 / (2 * alpha * lengthscale**2)) ** -alpha


@wrong("rational_quadratic_gram", told="You use only the first input")
def rational_first_column(X, Z, alpha, lengthscale):
    return (1 + np.subtract.outer(X[:, 0], Z[:, 0]) ** 2 / (2 * alpha * lengthscale**2)) ** -alpha


@wrong("rational_quadratic_gram", told="α is missing from the denominator")
def rational_without_alpha_below(X, Z, alpha, lengthscale):
    return (1 + 0.5 * (cdist(X, Z) / lengthscale) ** 2) ** -alpha


@wrong("rational_quadratic_gram")
def rational_as_rbf_for_a_large_alpha(X, Z, alpha, lengthscale):
    t = cdist(X, Z, "sqeuclidean") / (2 * lengthscale**2)
    return np.exp(-t) if alpha > 10 else (1 + t / alpha) ** -alpha


@ready_made("rational_quadratic_gram")
def rational_from_kc(X, Z, alpha, lengthscale):
    return kc.RationalQuadratic(alpha, lengthscale)(X, Z)


def _circle(angle):
    return np.column_stack([np.cos(angle), np.sin(angle)])


@right("periodic_embedding")
def clock_in_lists(x, period):
    return [(math.sin(math.tau * t / period), math.cos(math.tau * t / period)) for t in x]


@right("periodic_embedding")
def clock_of_half_angles(x, period):
    c, s = _circle(np.pi * x / period).T
    return np.sqrt(2) * np.column_stack([c * c, s * s, np.sqrt(2) * c * s])


@right("periodic_embedding")
def clock_moved_and_wrapped(x, period):
    x %= period
    return 5 + _circle(1 - 2 * np.pi * x / period)


@right("periodic_embedding")
def clock_as_complex_column(x, period):
    return np.exp(2j * np.pi * x / period)[:, None]


@right("periodic_embedding")
def clock_from_the_gram_matrix(x, period):
    s, U = np.linalg.eigh(np.cos(2 * np.pi * np.subtract.outer(x, x) / period))
    return U * np.sqrt(s.clip(0))


@wrong("periodic_embedding", told="Times one period apart must land on the same point, and")
def clock_half_turn_doubled(x, period):
    return 2 * _circle(np.pi * x / period)


@wrong("periodic_embedding", told="Your points lie on one line")
def clock_twice_the_sine(x, period):
    return 2 * np.sin(np.pi * x / period)[:, None]


@wrong("periodic_embedding", told="Your angle grows by 1 radian in a period")
def clock_without_pi(x, period):
    return _circle(x / period)


@wrong("periodic_embedding", told="You multiply by the period")
def clock_times_period(x, period):
    return _circle(2 * np.pi * x * period)


@wrong("periodic_embedding", told="Times one period apart must land")
def clock_in_degrees(x, period):
    return _circle(360 * x / period)


@wrong("periodic_embedding", told="The remainder puts the end of one period far from the start")
def clock_as_remainder(x, period):
    return (x % period)[:, None]


@wrong("periodic_embedding", told="Your result needs a row for each time, and a column for each")
def clock_in_rows(x, period):
    return _circle(2 * np.pi * x / period).T


@wrong("periodic_embedding", told="Your points make the right shape at the wrong size")
def clock_radius_root_two(x, period):
    return np.sqrt(2) * _circle(2 * np.pi * x / period)


@wrong("periodic_embedding", told="Your result needs a row for each time, and a column for each")
def clock_end_to_end(x, period):
    return np.hstack([np.cos(2 * np.pi * x / period), np.sin(2 * np.pi * x / period)])


@wrong("periodic_embedding")
def clock_of_absolute_time(x, period):
    return _circle(2 * np.pi * abs(x) / period)


@wrong("periodic_embedding", told="Your points lie on one line")
def clock_two_sines(x, period):
    return np.column_stack([np.sin(2 * np.pi * x / period)] * 2)


@wrong("periodic_embedding", told="Times one period apart must land on the same point, and")
def clock_with_time_kept(x, period):
    return np.column_stack([_circle(2 * np.pi * x / period), x])


def _least(a, b, points):
    return np.linalg.eigvalsh(np.tanh(a * np.outer(points, points) + b))[0]


@right("sigmoid_witness")
def witness_zero_and_far(a, b):
    return (0, 1) if b < 0 else (0.01 / a**0.5, 10000 / a**0.5)


@right("sigmoid_witness")
def witness_by_grid(a, b):
    grid = np.logspace(-3, 4, 15)
    return np.array(min(([x, z] for x in grid for z in grid), key=lambda p: _least(a, b, p)))


@right("sigmoid_witness")
def witness_enormous(a, b):
    return [1e-100, 1e120]


@right("sigmoid_witness")
def witness_both_negative(a, b):
    return [-1 / math.sqrt(a), -2 / math.sqrt(a)]


@right("sigmoid_witness")
def witness_opposite_signs(a, b):
    return [1e-4, -1e8]


@right("sigmoid_witness")
def witness_as_a_row(a, b):
    return np.array([[0.5, 50]]) / np.sqrt(a)


@wrong("sigmoid_witness", told="Your two points are the same, so they test no more than one")
def witness_only_the_origin(a, b):
    return [0, 0]


@wrong("sigmoid_witness", told="With one point at 0, k(x, z) is tanh b however far off the")
def witness_origin_and_far(a, b):
    return [0, 1000]


@wrong("sigmoid_witness", told="tanh has flattened every entry to ±1, so K is singular")
def witness_ignores_a(a, b):
    return [1, 2]


@wrong("sigmoid_witness", told="This Gram matrix has no eigenvalue clearly below 0")
def witness_mirror_pair(a, b):
    return [1 / a**0.5, -1 / a**0.5]


@wrong("sigmoid_witness", told="tanh has flattened every entry to ±1, so K is singular")
def witness_both_far(a, b):
    return [100, 1000]


@wrong("sigmoid_witness", told="Your function returns nothing")
def witness_none_from_zero_up(a, b):
    if b < 0:
        return [0, 1]


@wrong("sigmoid_witness", told="Return just the two points")
def witness_returns_matrix(a, b):
    return np.tanh(a * np.outer([0.001, 1e6], [0.001, 1e6]) + b)


@wrong("sigmoid_witness", told="Infinity is no point on the line")
def witness_infinite(a, b):
    return [0.001, np.inf]


@wrong("sigmoid_witness", told="tanh has flattened every entry to ±1, so K is singular")
def witness_divides_by_a(a, b):
    return [1 / a, 2 / a]


@wrong("sigmoid_witness", told="This Gram matrix has no eigenvalue clearly below 0")
def witness_too_timid(a, b):
    return [1e-4 / a**0.5, 2e-4 / a**0.5]


@wrong("sigmoid_witness", told="With one point at 0, k(x, z) is tanh b however far off the")
def witness_forgets_zero_offset(a, b):
    return [0.1 / a**0.5, 100 / a**0.5] if b > 0 else [0, 1]


@wrong("sigmoid_witness", told="Return just the two points")
def witness_three_points(a, b):
    return [0, 0.001, 1e6]


@ready_made("sigmoid_witness")
def witness_searched_with_kc(a, b):
    grid = np.logspace(-3, 4, 8)
    pairs = [[x, z] for x in grid for z in grid]
    return min(pairs, key=lambda p: np.linalg.eigvalsh(kc.Sigmoid(a, b)(p, p))[0])


def _forecast(kernel, lam, t, y, t_new):
    return y.mean() + kc.KernelRidge(kernel, lam).fit(t, y - y.mean()).predict(t_new)


@right("co2_forecast")
def co2_parabola_and_cycle(t, y, t_new):
    kernel = ((kc.Linear() + 1) ** 2).compose(lambda T: (T - 1970) / 10) + kc.Periodic(1, 1)
    return list(_forecast(kernel, 1e-5, t, y, t_new))


@right("co2_forecast")
def co2_three_parts(t, y, t_new):
    kernel = 100 * kc.RBF(60) + kc.Periodic(1, 1.3) * kc.RBF(90) + 0.02 * kc.RationalQuadratic(1, 1)
    return _forecast(kernel, 1e-5, t, y, t_new)


@right("co2_forecast")
def co2_product_alone(t, y, t_new):
    return _forecast(kc.Matern(2.5, 100) * kc.Periodic(1, 3), 1e-7, t, y, t_new)


@right("co2_forecast")
def co2_recent_line_and_cycle(t, y, t_new):
    recent = t > t.max() - 6
    start = t[recent].mean()
    return _forecast(kc.Linear() + kc.Periodic(1, 1), 1e-4, t[recent] - start, y[recent], t_new - start)


@right("co2_forecast")
def co2_parabola_and_harmonics(t, y, t_new):
    def features(times):
        return np.column_stack(
            [np.vander(times - 1970, 3), _circle(2 * np.pi * times), _circle(4 * np.pi * times)]
        )

    return features(t_new) @ np.linalg.lstsq(features(t), y)[0]


@wrong("co2_forecast", told="Your forecast is near 0 ppm, not near the readings")
def co2_mean_not_restored(t, y, t_new):
    return _forecast(kc.RBF(50) + kc.Periodic(1, 1), 1e-6, t, y, t_new) - y.mean()


@wrong("co2_forecast", told="Your forecast is about twice the readings")
def co2_mean_added_twice(t, y, t_new):
    return y.mean() + kc.KernelRidge(kc.RBF(50) + kc.Periodic(1, 1), 1e-6).fit(t, y).predict(t_new)


@wrong("co2_forecast", told="Most of your error is in the ups and downs about the trend")
def co2_period_of_twelve(t, y, t_new):
    return _forecast(kc.RBF(50) + kc.Periodic(12, 1), 1e-6, t, y, t_new)


@wrong("co2_forecast", told="Your forecast is far off from its very first weeks")
def co2_heavy_penalty(t, y, t_new):
    return _forecast(kc.RBF(50) + kc.Periodic(1, 1), 0.1, t, y, t_new)


@wrong("co2_forecast", told="Most of your error is in the level and slope of the forecast")
def co2_short_trend(t, y, t_new):
    return _forecast(kc.RBF(1) + kc.Periodic(1, 1), 1e-6, t, y, t_new)


@wrong("co2_forecast", told="Your forecast is far off from its very first weeks")
def co2_cycle_alone(t, y, t_new):
    return _forecast(kc.Periodic(1, 1), 1e-6, t, y, t_new)


@wrong("co2_forecast", told="Most of your error is in the level and slope of the forecast")
def co2_straight_line(t, y, t_new):
    return _forecast(kc.Linear() + kc.Periodic(1, 1), 1e-6, t - t.mean(), y, t_new - t.mean())


@wrong("co2_forecast")
def co2_raw_years_squared(t, y, t_new):
    return _forecast((kc.Linear() + 1) ** 2 + kc.Periodic(1, 1), 1e-6, t, y, t_new)


@wrong("co2_forecast", told="You return a value for each past time")
def co2_predicts_the_past(t, y, t_new):
    return _forecast(kc.RBF(50) + kc.Periodic(1, 1), 1e-6, t, y, t)


@wrong("co2_forecast", told="Your forecast is far off from its very first weeks")
def co2_new_times_centred_alone(t, y, t_new):
    return _forecast(kc.RBF(50) + kc.Periodic(1, 1), 1e-6, t - t.mean(), y, t_new - t_new.mean())


@wrong("co2_forecast", told="Most of your error is in the level and slope of the forecast")
def co2_repeats_last_year(t, y, t_new):
    last = t > t.max() - 1
    return np.interp(t_new, t[last], y[last], period=1)


@wrong("co2_forecast", told="Most of your error is in the ups and downs about the trend")
def co2_periodic_arguments_swapped(t, y, t_new):
    return _forecast(kc.RBF(50) + kc.Periodic(0.7, 1), 1e-6, t, y, t_new)


@wrong("co2_forecast", told="Most of your error is in the level and slope of the forecast")
def co2_rough_trend(t, y, t_new):
    return _forecast(kc.Matern(0.5, 50) + kc.Periodic(1), 1e-6, t, y, t_new)


@wrong("periodic_embedding", told="Times one period apart must land on the same point")
def embedding_with_period_one(x, period):
    return np.c_[np.cos(2 * np.pi * x), np.sin(2 * np.pi * x)]


@wrong("periodic_embedding", told="Your result needs a row for each time, and a column for each")
def embedding_without_repeated_times(x, period):
    angle = 2 * np.pi * np.array(list(dict.fromkeys(x))) / period
    return np.column_stack([np.cos(angle), np.sin(angle)])
