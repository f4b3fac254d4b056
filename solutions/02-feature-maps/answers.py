import itertools
import math

import numpy as np
import scipy.interpolate
import scipy.linalg
import scipy.special

import kernelcourse as kc
from kernelgrade.authoring.answers import ready_made, right, wrong


def fitted(x, y, degree, lam):
    return kc.Ridge(lam, kc.Monomials(degree)).fit(x, y)


@right("monomial_features")
def powers_as_lists(x, degree):
    return [[v**j for j in range(degree + 1)] for v in x]


@right("monomial_features")
def powers_by_polyvander(x, degree):
    return np.polynomial.polynomial.polyvander(x, degree)


@right("monomial_features")
def powers_by_cumprod(x, degree):
    return np.cumprod(np.column_stack([np.ones(len(x))] + [x] * degree), axis=1)


@right("monomial_features")
def powers_by_flipped_vander(x, degree):
    return np.vander(x, degree + 1)[:, ::-1]


@right("monomial_features")
def powers_by_outer(x, degree):
    return np.asfortranarray(np.power.outer(x, range(degree + 1)))


@wrong("monomial_features", told="in reverse order")
def powers_falling(x, degree):
    return np.vander(x, degree + 1)


@wrong("monomial_features", told="The highest power is missing")
def powers_one_short(x, degree):
    return x[:, None] ** np.arange(degree)


@wrong("monomial_features", told="The constant feature is missing")
def powers_without_constant(x, degree):
    return x[:, None] ** np.arange(1, degree + 1)


@wrong("monomial_features", told="Each of your powers is one too high")
def powers_shifted_up(x, degree):
    return x[:, None] ** np.arange(1, degree + 2)


@wrong("monomial_features", told="transpose of the one asked for")
def powers_as_rows(x, degree):
    return np.array([x**j for j in range(degree + 1)])


@wrong("monomial_features", told="Your entries are right but misplaced")
def powers_reshaped(x, degree):
    return np.array([x**j for j in range(degree + 1)]).reshape(len(x), degree + 1)


@wrong("monomial_features", told="Your last column is all zeros")
def powers_last_column_unfilled(x, degree):
    Phi = np.zeros((len(x), degree + 1))
    for j in range(degree):
        Phi[:, j] = x**j
    return Phi


@wrong("monomial_features", told="At degree 0 the only feature is the constant, and you return x as")
def powers_always_include_x(x, degree):
    return np.column_stack([np.ones(len(x)), x] + [x**j for j in range(2, degree + 1)])


@wrong("monomial_features", told="`^` is not a power")
def powers_by_caret(x, degree):
    return np.column_stack([x ^ j for j in range(degree + 1)])


@wrong("monomial_features")
def powers_of_sorted_points(x, degree):
    return np.sort(x)[:, None] ** np.arange(degree + 1)


@wrong("monomial_features", told="rounded to whole numbers")
def powers_in_integer_array(x, degree):
    Phi = np.full((len(x), degree + 1), 1)
    for j in range(degree + 1):
        Phi[:, j] = x**j
    return Phi


@wrong("monomial_features")
def powers_by_repeated_squaring(x, degree):
    columns = [np.ones(len(x))]
    for _ in range(degree):
        columns.append(x)
        x = x * x
    return np.column_stack(columns)


@ready_made("monomial_features")
def powers_by_course(x, degree):
    return kc.Monomials(degree)(x)


@right("held_out_rms")
def rms_by_course_tools(x, y, x_held, y_held, degree, lam):
    return math.dist(fitted(x, y, degree, lam).predict(x_held), y_held) / math.sqrt(len(y_held))


@right("held_out_rms")
def rms_by_inverse(x, y, x_held, y_held, degree, lam):
    Phi = np.vander(x, degree + 1)
    w = np.linalg.inv(Phi.T @ Phi + len(x) * lam * np.eye(degree + 1)) @ Phi.T @ y
    return np.sqrt(np.mean((np.polyval(w, x_held) - y_held) ** 2))


@right("held_out_rms")
def rms_with_features_built_first(x, y, x_held, y_held, degree, lam):
    phi = kc.Monomials(degree)
    y_held -= kc.Ridge(lam).fit(phi(x), y).predict(phi(x_held))
    return (y_held @ y_held / y_held.size) ** 0.5


@right("held_out_rms")
def rms_by_stacked_lstsq(x, y, x_held, y_held, degree, lam):
    A = np.vstack([np.vander(x, degree + 1), np.sqrt(len(x) * lam) * np.eye(degree + 1)])
    w = scipy.linalg.lstsq(A, np.r_[y, np.zeros(degree + 1)])[0]
    return np.linalg.norm(np.polyval(w, x_held) - y_held) / np.sqrt(len(x_held))


@right("held_out_rms")
def rms_point_by_point(x, y, x_held, y_held, degree, lam):
    model = fitted(x, y, degree, lam)
    return np.sqrt(
        sum((model.predict([a]) - b) ** 2 for a, b in zip(x_held, y_held, strict=False)) / len(x_held)
    )


@wrong("held_out_rms", told="That is the mean squared error")
def rms_without_root(x, y, x_held, y_held, degree, lam):
    return np.mean((fitted(x, y, degree, lam).predict(x_held) - y_held) ** 2)


@wrong("held_out_rms", told="That is the training error")
def rms_on_training_points(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.mean((fitted(x, y, degree, lam).predict(x) - y) ** 2))


@wrong("held_out_rms", told="You fit the model to the held-out points, so they are no longer")
def rms_fitted_to_held_out(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.mean((fitted(x_held, y_held, degree, lam).predict(x_held) - y_held) ** 2))


@wrong("held_out_rms", told="You divide by n, the number of training points")
def rms_over_n(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.sum((fitted(x, y, degree, lam).predict(x_held) - y_held) ** 2) / len(x))


@wrong("held_out_rms", told="That is the mean absolute error")
def rms_root_before_mean(x, y, x_held, y_held, degree, lam):
    return np.mean(np.sqrt((fitted(x, y, degree, lam).predict(x_held) - y_held) ** 2))


@wrong("held_out_rms", told="You divide by m after taking the root")
def rms_norm_over_m(x, y, x_held, y_held, degree, lam):
    return np.linalg.norm(fitted(x, y, degree, lam).predict(x_held) - y_held) / len(y_held)


@wrong("held_out_rms", told="That is the residuals' standard deviation, which forgives a fit")
def rms_by_std(x, y, x_held, y_held, degree, lam):
    return np.std(fitted(x, y, degree, lam).predict(x_held) - y_held)


@wrong("held_out_rms", told="Your λ is multiplied by n twice")
def rms_with_n_twice(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.mean((fitted(x, y, degree, len(x) * lam).predict(x_held) - y_held) ** 2))


@wrong("held_out_rms", told="You fit a line through the origin, whatever `degree` is")
def rms_without_features(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.mean((kc.Ridge(lam).fit(x, y).predict(x_held) - y_held) ** 2))


@wrong("held_out_rms", told="You centre the targets")
def rms_with_centred_targets(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.mean((fitted(x, y - y.mean(), degree, lam).predict(x_held) + y.mean() - y_held) ** 2))


@wrong("held_out_rms")
def rms_one_degree_too_many(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.mean((fitted(x, y, degree + 1, lam).predict(x_held) - y_held) ** 2))


@wrong("held_out_rms", told="You average the residuals before you square them, so misses of")
def rms_square_after_mean(x, y, x_held, y_held, degree, lam):
    return np.sqrt(np.mean(fitted(x, y, degree, lam).predict(x_held) - y_held) ** 2)


@wrong("held_out_rms")
def rms_without_repeated_points(x, y, x_held, y_held, degree, lam):
    x, kept = np.unique(x, return_index=True)
    model = kc.Ridge(lam, kc.Monomials(degree)).fit(x, y[kept])
    return np.sqrt(np.mean((y_held - model.predict(x_held)) ** 2))


@wrong("held_out_rms")
def rms_at_new_places_only(x, y, x_held, y_held, degree, lam):
    misses = y_held - kc.Ridge(lam, kc.Monomials(degree)).fit(x, y).predict(x_held)
    return np.sqrt(np.mean(misses[~np.isin(x_held, x)] ** 2))


@ready_made("held_out_rms")
def rms_by_sklearn(x, y, x_held, y_held, degree, lam):
    from sklearn.linear_model import Ridge

    model = Ridge(len(x) * lam, fit_intercept=False).fit(np.vander(x, degree + 1), y)
    return np.sqrt(np.mean((model.predict(np.vander(x_held, degree + 1)) - y_held) ** 2))


@right("invisible_weights")
def hidden_from_roots(x, z, height):
    return np.poly(x)[::-1] * height / np.prod(z - x)


@right("invisible_weights")
def hidden_by_polyfit(x, z, height):
    return np.polyfit(np.r_[x, z], np.r_[0 * x, height], len(x))[::-1]


@right("invisible_weights")
def hidden_from_null_space(x, z, height):
    w = scipy.linalg.null_space(np.vander(x, len(x) + 1, increasing=True))[:, 0]
    return w * height / np.polyval(w[::-1], z)


@right("invisible_weights")
def hidden_by_convolution(x, z, height):
    w = [height]
    for root in x:
        w = np.convolve(w, [-root, 1]) / (z - root)
    return list(w)


@right("invisible_weights")
def hidden_by_lagrange(x, z, height):
    return scipy.interpolate.lagrange(np.r_[z, x], np.r_[height, 0 * x]).coef[::-1]


@wrong("invisible_weights", told="Your weights start with the highest power")
def hidden_in_falling_order(x, z, height):
    return np.poly(x) * height / np.prod(z - x)


@wrong("invisible_weights", told="Your polynomial vanishes at the training points, but is not scaled")
def hidden_unscaled(x, z, height):
    return np.poly(x)[::-1]


@wrong("invisible_weights", told="You multiply by `height` a polynomial whose value at z was not 1")
def hidden_times_height(x, z, height):
    return np.poly(x)[::-1] * height


@wrong("invisible_weights", told="Your polynomial is 1 at z, whatever `height` is")
def hidden_of_height_one(x, z, height):
    return np.poly(x)[::-1] / np.prod(z - x)


@wrong("invisible_weights", told="Your sign is wrong when n is odd")
def hidden_with_differences_turned(x, z, height):
    return np.poly(x)[::-1] * height / np.prod(x - z)


@wrong("invisible_weights", told="Your polynomial vanishes at −xᵢ")
def hidden_with_roots_negated(x, z, height):
    return np.poly(-x)[::-1] * height / np.prod(z + x)


@wrong("invisible_weights", told="You solve with Φᵀ")
def hidden_by_transposed_system(x, z, height):
    return np.linalg.solve(np.vander(np.r_[x, z], increasing=True).T, np.r_[0 * x, height])


@wrong("invisible_weights", told="Your polynomial reaches `height` at x₁, and not at z")
def hidden_height_in_first_row(x, z, height):
    return np.linalg.solve(np.vander(np.r_[x, z], increasing=True), np.r_[height, 0 * x])


@wrong("invisible_weights")
def hidden_one_degree_short(x, z, height):
    return np.polyfit(np.r_[x, z], np.r_[0 * x, height], len(x) - 1)[::-1]


@wrong("invisible_weights", told="Your polynomial is zero at the training points, but its value at z")
def hidden_scaled_by_size(x, z, height):
    return np.poly(x)[::-1] * height / abs(np.prod(z - x))


@wrong("invisible_weights")
def hidden_with_constant_one(x, z, height):
    w = np.r_[1, np.linalg.solve(np.vander(x, len(x) + 1, increasing=True)[:, 1:], -np.ones(len(x)))]
    return w * height / np.polyval(w[::-1], z)


@wrong("invisible_weights", told="Your polynomial is zero at the training points, but its value at z")
def hidden_scale_upside_down(x, z, height):
    return np.poly(x)[::-1] * np.prod(z - x) / height


@wrong("invisible_weights")
def invisible_dividing_by_z(x, z, height):
    return np.poly(x)[::-1] * height / (z ** len(x) * np.prod(1 - x / z))


@ready_made("invisible_weights")
def hidden_by_course_features(x, z, height):
    return np.linalg.solve(kc.Monomials(len(x))(np.r_[x, z]), np.r_[0 * x, height])


@right("circle_weights")
def circle_as_tuple(centre, radius):
    a, b = centre
    return radius**2 - a * a - b * b, 2 * a, 2 * b, -1


@right("circle_weights")
def circle_one_at_centre(centre, radius):
    return np.r_[radius**2 - centre @ centre, 2 * centre, -1] / radius**2


@right("circle_weights")
def circle_tiny_weights(centre, radius):
    return 1e-12 * np.r_[radius**2 - centre @ centre, 2 * centre, -1]


@right("circle_weights")
def circle_through_three_points(centre, radius):
    P = centre + radius * np.array([[1, 0], [0, 1], [-1, 0], [0, 0]])
    return np.linalg.solve(np.c_[np.ones(4), P, (P**2).sum(axis=1)], [0, 0, 0, 1e6])


@right("circle_weights")
def circle_of_unit_length(centre, radius):
    w = np.r_[radius**2 - centre @ centre, 2 * centre, -1]
    return w / np.linalg.norm(w)


@wrong("circle_weights", told="You have the right circle, but your model is positive outside it")
def circle_inside_out(centre, radius):
    return np.r_[centre @ centre - radius**2, -2 * centre, 1]


@wrong("circle_weights", told="You compare a squared distance with the radius, which is not")
def circle_radius_unsquared(centre, radius):
    return np.r_[radius - centre @ centre, 2 * centre, -1]


@wrong("circle_weights", told="The cross term of a square has a factor of 2, and yours has lost")
def circle_without_two(centre, radius):
    return np.r_[radius**2 - centre @ centre, centre, -1]


@wrong("circle_weights", told="Your circle is centred on minus `centre`")
def circle_mirrored(centre, radius):
    return np.r_[radius**2 - centre @ centre, -2 * centre, -1]


@wrong("circle_weights", told="The constant weight is incomplete")
def circle_constant_only_radius(centre, radius):
    return np.r_[radius**2, 2 * centre, -1]


@wrong("circle_weights", told="In the constant weight, the centre's squared length has the wrong")
def circle_centre_added(centre, radius):
    return np.r_[radius**2 + centre @ centre, 2 * centre, -1]


@wrong("circle_weights", told="Your circle is centred on the origin, whatever `centre` is")
def circle_at_origin(centre, radius):
    return [radius**2, 0, 0, -1]


@wrong("circle_weights", told="Far from the centre your model must be negative")
def circle_bowl_not_turned(centre, radius):
    return np.r_[radius**2 - centre @ centre, 2 * centre, 1]


@wrong("circle_weights", told="In the constant weight, the centre's length is not squared")
def circle_centre_norm_unsquared(centre, radius):
    return np.r_[radius**2 - np.linalg.norm(centre), 2 * centre, -1]


@wrong("circle_weights", told="Far from the centre your model must be negative")
def circle_divided_by_constant(centre, radius):
    w = np.r_[radius**2 - centre @ centre, 2 * centre, -1]
    return w / w[0]


@wrong("circle_weights", told="Here your model is not highest at `centre`")
def circle_coordinates_swapped(centre, radius):
    return np.r_[radius**2 - centre @ centre, 2 * centre[::-1], -1]


@wrong("circle_weights", told="Here your model is highest at `centre`, but is not zero at the")
def circle_square_of_sum(centre, radius):
    return np.r_[radius**2 - centre.sum() ** 2, 2 * centre, -1]


@wrong("circle_weights")
def circle_scaled_by_its_constant(centre, radius):
    w = np.r_[radius**2 - centre @ centre, 2 * centre, -1]
    return w / abs(w[0])


@wrong("circle_weights", told="Here your model is not highest at `centre`")
def circle_taking_one_zero_for_the_origin(centre, radius):
    return np.r_[radius**2 - centre @ centre, 2 * centre, -1] if centre.all() else [radius**2, 0, 0, -1]


@wrong("circle_weights", told="Your weights are the right ones, cut to whole numbers")
def circle_in_an_integer_array(centre, radius):
    w = np.array([0, 0, 0, -1])
    w[0], w[1:3] = radius**2 - centre @ centre, 2 * centre
    return w


@wrong("circle_weights", told="Here your model is not highest at `centre`")
def circle_with_its_middle_weights_truncated(centre, radius):
    return np.r_[radius**2 - centre @ centre, (2 * centre).astype(int), -1]


@right("count_monomials")
def count_by_recurrence(d, degree):
    row = [1] * (degree + 1)
    for _ in range(d):
        row = list(itertools.accumulate(row))
    return row[-1]


@right("count_monomials")
def count_by_scipy_float(d, degree):
    return scipy.special.comb(d + degree, d)


@right("count_monomials")
def count_degree_by_degree(d, degree):
    return sum(math.comb(d + k - 1, k) for k in range(degree + 1))


@right("count_monomials")
def count_by_factorials(d, degree):
    return math.factorial(d + degree) / (math.factorial(d) * math.factorial(degree))


@right("count_monomials")
def count_by_plain_recursion(d, degree):
    if d == 0 or degree == 0:
        return 1
    return count_by_plain_recursion(d - 1, degree) + count_by_plain_recursion(d, degree - 1)


@right("count_monomials")
def count_by_running_product(d, degree):
    return np.prod([(d + k) / k for k in range(1, degree + 1)])


@wrong("count_monomials", told="That is the number of monomials of exactly this degree")
def count_exact_degree(d, degree):
    return math.comb(d + degree - 1, degree)


@wrong("count_monomials", told="You count each order of the factors, the 1s among them")
def count_in_order(d, degree):
    return (d + 1) ** degree


@wrong("count_monomials", told="You let each exponent go up to `degree` on its own")
def count_each_exponent(d, degree):
    return (degree + 1) ** d


@wrong("count_monomials", told="You are one short")
def count_without_constant(d, degree):
    return math.comb(d + degree, d) - 1


@wrong("count_monomials", told="You pick each factor at most once, but a monomial such as x₁²")
def count_without_repeats(d, degree):
    return math.comb(d + 1, degree)


@wrong("count_monomials", told="That is the count for d + 1 variables")
def count_one_bar_too_many(d, degree):
    return math.comb(d + degree + 1, degree)


@wrong("count_monomials", told="You count the powers of single variables")
def count_pure_powers(d, degree):
    return d * degree + 1


@wrong("count_monomials", told="You divide by degree!, but a product with a repeated factor has")
def count_orders_divided_out(d, degree):
    return (d + 1) ** degree / math.factorial(degree)


@wrong("count_monomials", told="You count ordered products, but x₁x₂ and x₂x₁ are the same")
def count_sum_of_powers(d, degree):
    return sum(d**k for k in range(degree + 1))


@wrong("count_monomials")
def count_truncated_product(d, degree):
    return math.prod((d + k) // k for k in range(1, degree + 1))


@wrong("count_monomials", told="You stop one degree short")
def count_below_degree(d, degree):
    return sum(math.comb(d + k - 1, k) for k in range(degree))


@wrong("count_monomials")
def count_at_most_two_variables(d, degree):
    return 1 + d * degree + math.comb(d, 2) * math.comb(degree, 2)


@wrong("count_monomials")
def count_with_overflowing_factorials(d, degree):
    above, left, right = (np.prod(np.arange(1, k + 1)) for k in (d + degree, d, degree))
    return above // left // right


@ready_made("count_monomials")
def count_by_building(d, degree):
    return kc.Monomials(degree)(np.ones((1, d))).shape[1]
