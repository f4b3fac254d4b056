"""What holds for all the models."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kernelcourse as kc
from kernelcourse import datasets, models

SOLVED = [kc.KernelRidge, kc.KernelLogistic, kc.SVC, partial(kc.SVR, epsilon=0.1)]
CLASSIFIERS = [
    partial(kc.KernelLogistic, kc.RBF(2), 0.01),
    partial(kc.SVC, kc.RBF(2), 0.01),
    partial(kc.KernelNeighbors, kc.RBF(2), 3),
]
MODELS = [
    partial(kc.Ridge, 0.01),
    partial(kc.Ridge, 0.01, kc.Monomials(2)),
    partial(kc.KernelRidge, kc.RBF(2), 0.01),
    partial(kc.SVR, kc.RBF(2), 0.01, 0.1),
    partial(kc.KernelNeighborsRegressor, kc.RBF(2), 3),
    partial(kc.GaussianProcess, kc.RBF(2), 0.1),
    *CLASSIFIERS,
]
SOLVERS = [
    models.ridge_coefficients,
    models.logistic_coefficients,
    models.svc_coefficients,
    partial(models.svr_coefficients, epsilon=0.1),
    models.loo_residuals,
]
every_model = pytest.mark.parametrize("make", MODELS, ids=lambda make: make.func.__name__)
X, y = datasets.moons(40)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@every_model
def test_lists_integers_and_data_frames_agree(make):
    pixels = np.round(4 * X + 100).astype(np.uint8)
    expected = make().fit(pixels.astype(float), y).predict(pixels.astype(float))
    for points, targets in [
        (pixels, y.astype(int)),
        (pixels.tolist(), list(y)),
        (pd.DataFrame(pixels), pd.Series(y)),
    ]:
        assert_allclose(make().fit(points, targets).predict(points), expected, atol=1e-8)


@every_model
def test_columns_go_by_name(make):
    frame = pd.DataFrame(X, columns=["length", "depth"])
    model = make().fit(frame, y)
    expected = make().fit(X, y).predict(X)
    for same in (frame[["depth", "length"]], X):
        assert_allclose(model.predict(same), expected)
    for columns in (["length", "width"], ["length", "length"], [0, 1]):
        with pytest.raises(ValueError, match=r"X must have the columns \['length', 'depth'\]"):
            model.predict(pd.DataFrame(X, columns=columns))
    assert_allclose(model.fit(X, y).predict(frame.set_axis(["a", "b"], axis=1)), expected)


def test_columns_go_by_name_in_kernels_and_landmarks():
    frame, k = pd.DataFrame(X, columns=["a", "b"]), kc.RBF()
    swapped, features = frame[["b", "a"]], kc.Nystrom(k, frame[:9])
    assert_allclose(k(frame, swapped), k(X))
    assert_allclose(features(swapped), features(X))
    assert_allclose(kc.Ridge(0.1, features).fit(swapped, y).coef_, kc.Ridge(0.1, features).fit(X, y).coef_)


@every_model
def test_a_flat_array_is_points_on_a_line(make):
    assert_allclose(make().fit(X[:, 0], y).predict([0, 1]), make().fit(X[:, :1], y).predict([[0], [1]]))


@every_model
def test_the_order_of_the_points_does_not_matter(make):
    assert_allclose(
        make().fit(X[::-1], y[::-1]).predict(X + 0.1), make().fit(X, y).predict(X + 0.1), atol=1e-6
    )


@every_model
def test_the_model_and_the_callers_arrays_are_independent(make):
    points, targets = X.copy(), y.copy()
    model = make().fit(points, targets)
    assert_array_equal(np.c_[points, targets], np.c_[X, y])
    before = model.predict(X)
    points[:], targets[:] = 0, 0
    assert_array_equal(model.predict(X), before)


@every_model
def test_repr_rebuilds_the_model(make):
    rebuilt = eval(
        repr(make().fit(X, y)), {name: getattr(kc, name) for name in ("RBF", "Monomials")} | vars(models)
    )
    assert_array_equal(rebuilt.fit(X, y).predict(X), make().fit(X, y).predict(X))


@every_model
def test_bad_input(make):
    with pytest.raises(ValueError, match="not fitted yet"):
        make().predict(X)
    for points, targets, message in [
        (X * np.nan, y, "X contains NaN"),
        (X, y * np.nan, "y contains NaN"),
        (X, y[1:], "y must have shape"),
        (X, y[:, None, None], "y must have shape"),
        ([], [], "X must"),
        ([[1, 2], [3]], [1, -1], "X must"),
        (["a", "b", "c"], [1, -1, 1], "X must"),
    ]:
        with pytest.raises(ValueError, match=message):
            make().fit(points, targets)
    for queries in [X[0], np.ones((2, 3)), X * np.inf, np.ones((0, 2)), np.ones((2, 2, 2)), 1.0, None]:
        with pytest.raises(ValueError, match=r"^X "):
            make().fit(X, y).predict(queries)


@every_model
def test_prediction_memory_grows_only_with_the_result(make):
    model = make().fit(np.tile(X, 2), y)
    queries = np.random.default_rng(0).normal(size=(2_200_000 if make.func is kc.Ridge else 200_000, 4))
    half = queries[: len(queries) // 2]
    growth = peak_bytes(lambda: model.predict(queries)) - peak_bytes(lambda: model.predict(half))
    assert growth <= 2.5 * 8 * len(half)


@pytest.mark.parametrize("make", CLASSIFIERS)
@pytest.mark.parametrize("labels", [(0, 1), (True, False), ("setosa", "other"), (2.5, -7.0)])
def test_any_two_labels(make, labels):
    expected = np.where(make().fit(X, y).predict(X) > 0, *labels)
    assert_array_equal(make().fit(X, pd.Series(np.where(y > 0, *labels))).predict(X), expected)


@pytest.mark.parametrize("Model", [kc.SVC, kc.KernelLogistic])
@pytest.mark.parametrize(
    "labels", [[1, 1, 1], [0.1, 0.2, 0.3], ["a", None, "b"], pd.Series(["a", None, "b"], dtype="string")]
)
def test_other_labels_are_refused(Model, labels):
    with pytest.raises(ValueError, match=r"^y "):
        Model(kc.RBF(), 1).fit([1, 2, 3], labels)


@pytest.mark.parametrize("Model", SOLVED)
class TestSolvedModels:
    @pytest.mark.parametrize("lam", [0, -1, np.nan, np.inf, 1e308, "1"])
    def test_bad_lam(self, Model, lam):
        with pytest.raises(ValueError, match="lam must be"):
            Model(kc.RBF(), lam)

    @pytest.mark.parametrize("kernel", ["rbf", kc.RBF, None])
    def test_what_is_not_a_kernel_is_refused(self, Model, kernel):
        with pytest.raises(ValueError, match="kernel must be"):
            Model(kernel, 1)

    @pytest.mark.parametrize("lam", [1e-6, 100])
    def test_not_psd_is_refused_even_if_lam_would_hide_it(self, Model, lam):
        with pytest.raises(ValueError, match="not positive semi-definite"):
            Model(kc.Sigmoid(1, -1), lam).fit([1, 2], [1, -1])
        with pytest.raises(ValueError, match="not positive semi-definite"):
            Model(kc.EditDistance(), lam).fit(["cat", "cut", "hut", "hat"], [1, -1, 1, -1])

    def test_a_fit_lost_in_rounding_is_refused(self, Model):
        income, food = datasets.engel()
        with pytest.raises(ValueError, match="rounding error"):
            Model(kc.Polynomial(5), 1e-7).fit(income, np.where(food > 600, 1, -1))

    def test_far_from_the_origin(self, Model):
        points = np.round(X * 1024) / 1024
        near, far = (Model(kc.RBF(), 1e-3).fit(points + shift, y) for shift in (0, 1.7e9))
        assert_allclose(far.predict(points + 1.7e9), near.predict(points), atol=1e-7)

    def test_a_fit_needs_about_two_gram_matrices(self, Model):
        points, labels = datasets.moons(1200)
        Model(kc.RBF(0.1), 1e-4).fit(points, labels)  # so that imports are not counted
        assert peak_bytes(lambda: Model(kc.RBF(0.1), 1e-4).fit(points, labels)) < 2.5 * 8 * 1200**2


@pytest.mark.parametrize("solver", SOLVERS)
def test_solvers_check_the_matrix_and_leave_it_alone(solver):
    K = kc.RBF()(X)
    assert_allclose(solver(np.asfortranarray(K), y, 0.01), solver(K, y, 0.01))
    assert_array_equal(K, kc.RBF()(X))
    for bad, message in [
        ([[1, 2], [2, 1]], "K is not positive semi-definite"),
        ([[1, 0.5], [0, 1]], "K is not symmetric"),
        ([[1, 0, 0], [0, 1, 0]], "K must have shape"),
        ([[1, 0], [0, np.nan]], "K contains NaN"),
        (np.eye(3), "y must have shape"),
    ]:
        with pytest.raises(ValueError, match=message):
            solver(bad, [1, -1], 10)
    with pytest.raises(ValueError, match=r"lams? must be"):
        solver(K, y, 0)
