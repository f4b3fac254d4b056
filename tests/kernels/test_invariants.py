"""What must hold for every kernel, families and rules alike."""

import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kernelcourse as kc


def first(X):
    return X[:, 0]


def middles(words):
    return [w[1:5] for w in words]


def lengths(words):
    return [len(w) for w in words]


ON_VECTORS = [
    kc.Linear(),
    kc.Linear(2),
    kc.Polynomial(0),
    kc.Polynomial(5, 0.5),
    kc.Geometric(0.1),
    kc.Sigmoid(1, -1),
    kc.RBF(np.float32(0.7)),
    *(kc.Matern(nu, 2) for nu in (0.1, 0.5, 1.5, 2.5, 7, 1000)),
    kc.RationalQuadratic(2, 0.5),
    kc.Periodic(1.3, 2),
    2 * kc.RBF() + kc.Linear(),
    0 * kc.RBF(),
    (kc.RBF() + kc.Linear()) * kc.Periodic(2) * (3 * kc.Linear(1)),
    kc.Linear().series([1, 0, 0.5]) + 1,
    (kc.Linear() ** 2) ** 2,
    (0.1 * kc.Linear()).exp().normalized(),
    kc.RBF().weighted(first),
    kc.Polynomial(2).compose(first),
    sum(c * kc.Linear(c).weighted(first) for c in range(6)) + kc.RBF(),
    kc.direct_sum(kc.RBF(), 2 * kc.Linear(), 1),
    kc.tensor_product(kc.Periodic(1), kc.Polynomial(2), 1),
]
ON_WORDS = [
    kc.Spectrum(1),
    kc.Spectrum(4),
    kc.Spectrum(50),
    kc.EditDistance(3),
    kc.Spectrum(2).compose(middles),
    kc.RBF().compose(lengths) * kc.Spectrum(1).normalized(),
    sum(kc.Spectrum(k).weighted(lengths) for k in range(1, 7)) + kc.Linear().compose(lengths),
]


def name(k):
    return repr(k)[:50]


@pytest.fixture(params=[(k, d) for k in ON_VECTORS for d in (2, 6)] + [(k, 0) for k in ON_WORDS], ids=name)
def case(request):
    """A kernel, and enough points to need more than one tile."""
    k, d = request.param
    rng = np.random.default_rng(d)
    if d:
        return k, rng.normal(size=(130, d))
    return k, ["".join(rng.choice(list("acgté"), rng.integers(1, 12))) for _ in range(130)]


def test_every_way_of_evaluating_agrees(case):
    k, X = case
    K = k(X)
    close = {"rtol": 1e-10, "atol": 1e-13 * np.abs(K).max()}
    assert K.shape == (130, 130) and K.dtype == float
    assert_array_equal(K, K.T)
    assert_allclose(k(X[:7], X[3:]), K[:7, 3:], **close)
    assert_allclose(k(X, X[5:6]), K[:, 5:6], **close)
    assert_allclose(k.diagonal(X), np.diag(K), **close)
    D = np.add.outer(np.diag(K), np.diag(K)) - 2 * K
    assert_allclose(k.squared_distances(X), D, **close)
    assert_allclose(k.squared_distances(X[:7], X), D[:7], **close)
    ranked = np.take_along_axis(D[:7], k.ranking(X[:7], X).argsort(axis=1), axis=1)
    assert np.diff(ranked).min() >= -close["atol"]


def test_a_proved_kernel_has_no_negative_eigenvalue(case):
    k, X = case
    assert k.is_psd == (not isinstance(k, kc.Sigmoid | kc.EditDistance)) == bool(k.proof())
    if k.is_psd:
        assert np.linalg.eigvalsh(k(X))[0] >= -1e-11 * np.abs(k(X)).max()
        assert k.squared_distances(X, X[::-1]).min() >= 0


def test_results_are_fresh_and_inputs_untouched(case):
    k, X = case
    before, K = np.copy(X), k(X).copy()
    k(X)[:] = k.diagonal(X)[:] = -1
    assert_array_equal(k(X), K)
    assert_array_equal(X, before)


@pytest.mark.parametrize("k", ON_VECTORS + ON_WORDS, ids=name)
def test_repr_and_pickle_rebuild_the_kernel(k):
    assert eval(repr(k), globals() | vars(kc.kernels)) == k == pickle.loads(pickle.dumps(k))
    assert hash(k) == hash(pickle.loads(pickle.dumps(k)))


@pytest.mark.parametrize("k", ON_VECTORS, ids=name)
def test_lists_integers_and_frames_are_floats(k):
    X = np.array([[1, 2], [3, 0], [5, 5]], dtype=np.uint8)
    for same in (X, X.tolist(), pd.DataFrame(X), np.asfortranarray(X, dtype=np.float32)):
        assert_array_equal(k(same), k(X.astype(float)))


@pytest.mark.parametrize("k", ON_VECTORS, ids=name)
def test_bad_points_are_named(k):
    for bad in ([[1, np.nan]], [[1, np.inf]], [], [[1, 2], [3]], np.ones((2, 2, 2)), [[1j, 1]], 3):
        with pytest.raises(ValueError, match=r"^Z "):
            k([[1, 2]], bad)
    with pytest.raises(ValueError, match="same number of columns"):
        k([[1, 2]], [[1, 2, 3]])


@pytest.mark.parametrize("k", ON_WORDS, ids=name)
def test_words_come_in_any_container(k):
    words = ["gattaca", "cat", "tact"]
    for same in (np.array(words), tuple(words), pd.Series(words), pd.DataFrame({"w": words})):
        assert_array_equal(k(same), k(words))
    for bad in ("cat", [], ["cat", None], ["cat", 3]):
        with pytest.raises(ValueError, match=r"^X must"):
            k(bad)


@pytest.mark.parametrize("k", ON_VECTORS, ids=name)
@pytest.mark.parametrize("d", [2, 6])
def test_huge_points_give_finite_values_or_are_refused(k, d):
    rng = np.random.default_rng(d)
    for top in (2, 30, 100, 154, 200, 307.5):
        X = rng.uniform(-1, 1, (9, d)) * 10 ** np.linspace(-top, top, 9)[:, None]
        for Z in (X, X[::-1]):
            with suppress(ValueError):
                assert np.isfinite(k(X, Z)).all()
