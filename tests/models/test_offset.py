"""`offset=True` against scikit-learn's models with an intercept, on data that the course does not ship."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, linear_model, svm
from sklearn.preprocessing import scale

import kernelcourse as kc

CANCER, BENIGN = datasets.load_breast_cancer(return_X_y=True)
DIABETES, PROGRESS = datasets.load_diabetes(return_X_y=True)
CANCER, DIABETES = scale(CANCER), scale(DIABETES) + 1


def features(K):
    s, U = np.linalg.eigh(K)
    return U * np.sqrt(s.clip(0))


@pytest.mark.parametrize("n", [7, 442])
@pytest.mark.parametrize("lam", [1e-9, 0.1])
def test_ridge(n, lam):
    X, y = DIABETES[:n], PROGRESS[:n]
    peer = linear_model.Ridge(n * lam, solver="svd").fit(X, y)
    for ours in (kc.Ridge(lam, offset=True), kc.KernelRidge(kc.Linear(), lam, offset=True)):
        assert_allclose(ours.fit(X, y).predict(DIABETES), peer.predict(DIABETES), atol=1e-3)
        assert_allclose(ours.offset_, peer.intercept_, atol=1e-3)


@pytest.mark.parametrize("lam", [1e-5, 10])
def test_logistic(lam):
    X, y, k = CANCER[::3], BENIGN[::3], kc.RBF(5)
    peer = linear_model.LogisticRegression(C=1 / (2 * len(y) * lam), solver="newton-cholesky", tol=1e-12)
    expected = peer.fit(F := features(k(X)), y).decision_function(F)
    assert_allclose(
        kc.KernelLogistic(k, lam, offset=True).fit(X, y).decision_function(X), expected, atol=1e-6
    )


@pytest.mark.parametrize("n", [60, 442, 569])  # no working set; one; and rows computed on demand
@pytest.mark.parametrize("lam", [1e-5, 1e-2, 10])
def test_svc_and_svr(n, lam):
    for ours, Peer, X, y in [
        (kc.SVC(kc.RBF(4), lam, offset=True), svm.SVC, CANCER[:n], BENIGN[:n]),
        (kc.SVR(kc.RBF(4), lam, 0.1, offset=True), svm.SVR, CANCER[:n, 1:], CANCER[:n, 0] + 9),
    ]:
        peer = Peer(C=1 / (2 * n * lam), gamma=1 / 32, tol=1e-8).fit(X, y)
        method = "decision_function" if Peer is svm.SVC else "predict"
        assert_allclose(getattr(ours.fit(X, y), method)(X + 0.1), getattr(peer, method)(X + 0.1), atol=1e-4)
        assert ours.gap_ <= 1e-9 and abs(ours.coef_.sum()) < 1e-8


def test_an_offset_that_is_not_unique_is_the_middle_one():
    model = kc.SVC(kc.Linear(), 100, offset=True).fit([1, 2, 5, 6], [-1, -1, 1, 1])
    assert_allclose(model.decision_function([3.5]), 0, atol=1e-12)
    assert_array_equal(model.predict([1, 2, 5, 6]), [-1, -1, 1, 1])


@pytest.mark.parametrize(
    "make",
    [partial(kc.Ridge, 0.1), partial(kc.KernelRidge, kc.RBF(3), 0.1), partial(kc.SVR, kc.RBF(3), 1e-3, 5)],
)
def test_the_offset_is_not_penalised_and_is_off_by_default(make):
    near, far = (make(offset=True).fit(DIABETES, PROGRESS + shift) for shift in (0, 1e9))
    assert_allclose(far.predict(DIABETES) - 1e9, near.predict(DIABETES), atol=1e-4)
    assert_allclose(make(offset=True).fit(DIABETES, np.full(442, 7)).predict(DIABETES[:3]), 7)
    assert make().fit(DIABETES, PROGRESS).offset_ == 0
    with pytest.raises(ValueError, match="offset must be True or False"):
        make(offset=2.5)


@pytest.mark.parametrize("seed", range(24))
def test_the_gap_closes_on_ill_conditioned_problems(seed):
    """Many noisy points on a line, with hardly any penalty: the working set is slow to settle."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rng.choice([5, 250, 520]))
    y, offset = np.sin(2 * x) + rng.normal(size=len(x)), seed % 4 > 1
    k, lam = kc.RBF(10 ** rng.uniform(-1.6, 0)), 10 ** rng.uniform(-7, -5)
    if seed % 2:
        y = np.where(y > np.median(y), 1, -1)
        model = kc.SVC(k, lam, offset=offset).fit(x, y)
        losses, bonus = np.maximum(0, 1 - y * model.decision_function(x)), 0
    else:
        model = kc.SVR(k, lam, 0.1, offset=offset).fit(x, y)
        losses, bonus = np.maximum(0, np.abs(y - model.predict(x)) - 0.1), 0.1 * np.abs(model.coef_).sum()
    c = model.coef_
    assert np.abs(c).max() <= 1 / (2 * len(x) * lam) and (not offset or abs(c.sum()) < 1e-6)
    assert_allclose(losses.mean() + lam * c @ k(x) @ c, lam * (2 * (y @ c - bonus) - c @ k(x) @ c), rtol=1e-6)
