import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

import kernelcourse as kc

X, y = datasets.load_diabetes(return_X_y=True)
X, Z, y = X[:300], X[300:], y[:300] / 100


def test_exact_values():
    table = np.array([[1, 0.5, 0.5], [0.5, 1, 0.25], [0.5, 0.25, 1]])
    gp = kc.GaussianProcess(lambda i, j: table[int(i[0]), int(j[0])], 0.5).fit([0, 1], [1, 2])
    assert_allclose(
        [gp.log_evidence_, *gp.predict([2]), *gp.variance([2])], [-3.5594506567, 0.4375, 0.828125]
    )


@pytest.mark.parametrize("noise", [1e-4, 0.3])
def test_agrees_with_scikit_learn_and_with_kernel_ridge(noise):
    peer = GaussianProcessRegressor(2 * kernels.Matern(0.2, nu=2.5), alpha=noise, optimizer=None).fit(X, y)
    gp = kc.GaussianProcess(2 * kc.Matern(2.5, 0.2), noise).fit(X, y)
    mean, deviation = peer.predict(Z, return_std=True)
    assert_allclose([gp.predict(Z), gp.variance(Z)], [mean, deviation**2])
    assert_allclose(gp.log_evidence_, peer.log_marginal_likelihood())
    assert_allclose(gp.predict(Z), kc.KernelRidge(gp.kernel, noise / len(y)).fit(X, y).predict(Z))


def test_draws_have_the_posteriors_mean_and_covariance():
    gp, points = kc.GaussianProcess(kc.RBF(0.2), 0.3), Z[[0, 1, 2, 3, 3]]
    assert_allclose(np.cov(gp.sample(points, 40_000)), gp.kernel(points), atol=0.03)
    peer = GaussianProcessRegressor(kernels.RBF(0.2), alpha=0.3, optimizer=None).fit(X[:9], y[:9])
    mean, covariance = peer.predict(points, return_cov=True)
    draws = gp.fit(X[:9], y[:9]).sample(points, 40_000)
    assert_allclose(draws.mean(axis=1), mean, atol=0.015)
    assert_allclose(np.cov(draws), covariance, atol=0.015)
    assert_allclose(gp.sample(points, 2), draws[:, :2])
    assert not np.allclose(gp.sample(points, 2, seed=1), draws[:, :2])


def test_the_95_percent_bands_cover_95_percent_of_draws_from_the_prior():
    rng, k, covered = np.random.default_rng(0), kc.Matern(1.5, 0.7), []
    for _ in range(50):
        x = rng.uniform(0, 5, 13)
        for f in rng.multivariate_normal(np.zeros(13), kernels.Matern(0.7)(x[:, None]), 40):
            gp = kc.GaussianProcess(k, 0.09).fit(x[1:], f[1:] + rng.normal(0, 0.3, 12))
            covered.append((f[0] - gp.predict(x[:1])) ** 2 <= 1.96**2 * gp.variance(x[:1]))
    assert np.mean(covered) == pytest.approx(0.95, abs=0.015)  # three standard errors


def test_columns_go_by_name():
    frame = pd.DataFrame(X[:20, :2], columns=["age", "sex"])
    gp = kc.GaussianProcess(kc.RBF(0.1), 0.1).fit(frame, y[:20])
    assert_array_equal(gp.variance(frame[["sex", "age"]]), gp.variance(frame))
    assert_array_equal(gp.sample(frame[["sex", "age"]], 2), gp.sample(frame, 2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kc.GaussianProcess(kc.RBF(), 0), "noise must be"),
        (lambda: kc.GaussianProcess(kc.RBF(), 1e-18).fit([1, 1], [1, 2]), "noise is too small"),
        (lambda: kc.GaussianProcess(kc.RBF(), 1).variance([1]), "not fitted"),
        (lambda: kc.GaussianProcess(kc.RBF(), 1).sample([1], 0), "count must be"),
        (lambda: kc.GaussianProcess(kc.RBF(), 1).fit(X, y).sample([1], 1), "fitted on"),
        (lambda: kc.GaussianProcess(kc.Sigmoid(1, -1), 9).fit([1, 2], [1, 2]), "not positive semi-definite"),
        (lambda: kc.GaussianProcess(kc.Sigmoid(1, -1), 0.1).fit([2], [1]).variance([1]), "not positive semi"),
        (lambda: kc.GaussianProcess(kc.Sigmoid(1, -1), 0.1).sample([1, 2], 1), "not positive semi-definite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
