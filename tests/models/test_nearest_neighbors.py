import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import neighbors

import kernelcourse as kc
from kernelcourse import datasets


@pytest.mark.parametrize("kernel", [kc.RBF(1e-3), kc.RBF(1e3), kc.Matern(1.5), kc.Linear()], ids=repr)
def test_matches_euclidean_neighbors_at_every_lengthscale(penguins, kernel):
    X, y = penguins
    rng = np.random.default_rng(0)
    X, Z = X + 1e-3 * rng.normal(size=X.shape), rng.normal(size=(2000, 2))  # repeated penguins would tie
    ours, peer = kc.KernelNeighbors(kernel, 5).fit(X, y), neighbors.KNeighborsClassifier(5).fit(X, y)
    assert_array_equal(ours.neighbors(Z), peer.kneighbors(Z, return_distance=False))
    assert_array_equal(ours.predict(Z), peer.predict(Z))
    ours, peer = kc.KernelNeighborsRegressor(kernel, 4), neighbors.KNeighborsRegressor(4)
    assert_allclose(ours.fit(X, X[:, 0]).predict(Z), peer.fit(X, X[:, 0]).predict(Z), atol=1e-12)


def test_distance_is_in_feature_space():
    """Under (xz)², φ(x) = x². So −1 is nearest to 1, although 3 has the largest kernel value."""
    model = kc.KernelNeighbors(kc.Polynomial(2, c=0), 3).fit([3, 0.9, -1], list("abc"))
    assert_array_equal(model.neighbors([1]), [[2, 1, 0]])


def test_horrendous():
    words, signs = ["tremendous", "horrific", "outrageous"], ["+", "−", "−"]
    for k, expected in [(1, "+"), (3, "−")]:
        assert kc.KernelNeighbors(kc.EditDistance(), k).fit(words, signs).predict(["horrendous"]) == [
            expected
        ]


def test_words_that_tie_come_in_training_order():
    from rapidfuzz.distance.Levenshtein import distance

    words, valence = datasets.words()
    train, queries = words[::7], words[3::200]
    expected = [sorted(range(len(train)), key=lambda i: distance(word, train[i]))[:5] for word in queries]
    model = kc.KernelNeighborsRegressor(kc.EditDistance(0.1), 5).fit(train, valence[::7])
    assert_array_equal(model.neighbors(queries), expected)
    assert_allclose(model.predict(queries), valence[::7][expected].mean(axis=1))


@pytest.mark.parametrize(("n", "d", "k"), [(50, 2, 7), (50, 8, 50), (600, 2, 1), (600, 3, 7), (501, 1, 501)])
def test_vectors_that_tie_come_in_training_order(n, d, k):
    rng = np.random.default_rng(n)
    X, Z = rng.integers(0, 30, (n, d)), np.r_[rng.integers(0, 30, (40, d)), rng.uniform(0, 30, (40, d))]
    expected = np.argsort(cdist(Z, X), axis=1, kind="stable")[:, :k]
    assert_array_equal(kc.KernelNeighbors(kc.RBF(), k).fit(X, np.ones(n)).neighbors(Z), expected)


def test_many_points_still_use_the_kernels_own_distance():
    X, Z = np.random.default_rng(0).normal(size=(2, 600, 2))
    model = kc.KernelNeighbors(kc.RBF().compose(np.abs), 1).fit(X, np.ones(600))
    assert_array_equal(model.neighbors(Z)[:, 0], cdist(np.abs(Z), np.abs(X)).argmin(axis=1))


def test_a_tied_vote_goes_to_the_nearest_of_the_tied():
    model = kc.KernelNeighbors(kc.RBF(), 5).fit([0, 1, 2, 3, 4], list("cbaab"))
    assert_array_equal(model.predict([0, 2.1]), ["b", "a"])


@pytest.mark.parametrize("k", [0, 1.5, 4])
def test_a_bad_k_is_refused(k):
    with pytest.raises(ValueError, match="k must be"):
        kc.KernelNeighbors(kc.RBF(), k).fit([1, 2, 3], [1, 1, 2])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-22, 1, 1e18, 1e19, 1e60])
@pytest.mark.parametrize("layout", ["spread", "whole numbers", "near twins", "far clusters"])
def test_single_precision_never_changes_the_neighbours(layout, scale):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (500, 9)) + 0.0 if layout == "whole numbers" else rng.normal(size=(500, 9))
    if layout == "near twins":
        X[:200] = X[200:400] + 1e-8 * X[:200]
    elif layout == "far clusters":
        X[::2] += 1e3
    X, Z = np.split(X * 2.0 ** np.round(np.log2(scale)), [400])
    expected = np.argsort(cdist(Z, X, "sqeuclidean"), axis=1, kind="stable")[:, :4]
    assert_array_equal(kc.KernelNeighbors(kc.RBF(), 4).fit(X, np.ones(400)).neighbors(Z), expected)
