"""Whichever method a subclass overrides, all that is derived from it agrees with its own k(X, Z)."""

from dataclasses import fields

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kernelcourse as kc
from kernelcourse.kernels.base import SHORTCUTS
from kernelcourse.kernels.rules import Rule

PARENTS = [
    kc.Linear(),
    kc.Linear(1),
    kc.Polynomial(2),
    kc.Geometric(0.1),
    kc.Sigmoid(0.3, 1),
    kc.RBF(),
    kc.Matern(1.5),
    kc.Matern(0.8),
    kc.RationalQuadratic(2),
    kc.Periodic(3),
    kc.Spectrum(2),
    kc.EditDistance(3),
    2 * kc.RBF(),
    kc.Linear() + kc.Linear(1),
    sum(kc.Linear(c) for c in range(6)),
    kc.RBF() * kc.Matern(0.5),
    kc.RBF() + 1,
    kc.RBF() ** 2,
    kc.RBF().exp(),
    kc.Linear(1).weighted(lambda X: 2 + np.sin(X[:, 0])),
    kc.Linear(1).normalized(),
    kc.RBF().normalized(),
    kc.Linear().compose(np.sin),
    kc.FunctionKernel(lambda X, Z: X @ Z.T),
    kc.RBF((1, 3)),
    kc.direct_sum(kc.RBF(), kc.Linear(), 1),
    kc.tensor_product(kc.RBF(), kc.Linear(1), 1),
]
METHODS = ["gram", "profile", "distances", "wind", "counts", "combine", "scales", "image"]
CASES = [
    (k, method)
    for k in PARENTS
    for method in METHODS
    if getattr(type(k), method, None)
    not in (None, Rule.combine)  # the rules that lack `combine` never call it
]


def bend(values):
    """Neither linear nor monotonic, so that no shortcut survives it."""
    values = values.toarray() if hasattr(values, "toarray") else values
    return values**2 + 1 - np.cos(7 * values)


def rebuilt(parent, cls):
    return cls(*(getattr(parent, field.name) for field in fields(parent)))


@pytest.fixture(params=range(len(CASES)), ids=[f"{type(k).__name__}.{method}" for k, method in CASES])
def case(request):
    """A subclass, by turns direct and through a mixin, and enough points for a k-d tree to be chosen."""
    parent, method = CASES[request.param]
    body = {method: lambda self, *args: bend(getattr(type(parent), method)(self, *args))}
    if request.param % 2:
        cls = type("Bent", (type("Mixin", (), body), type(parent)), {})
    else:
        cls = type("Bent", (type(parent),), body)
    rng = np.random.default_rng(request.param)
    if isinstance(parent, kc.Spectrum | kc.EditDistance):
        X = np.array(["".join(rng.choice(list("acgt"), rng.integers(3, 9))) for _ in range(510)])
    else:
        X = rng.normal(size=(510, 2))
    return rebuilt(parent, cls), parent, X, rng


def distances(K):
    return np.add.outer(K.diagonal(), K.diagonal()) - 2 * K


def assert_consistent(k, X, K):
    close = {"rtol": 1e-9, "atol": 1e-9 * np.abs(K).max()}
    assert_allclose(k(X), K, **close)
    assert_allclose(k(X[:5], X), K[:5], **close)
    assert_allclose(k.diagonal(X), K.diagonal(), **close)
    assert_allclose(k.squared_distances(X), distances(K), **close)
    assert_allclose(k.squared_distances(X[:5], X), distances(K)[:5], **close)
    ranked = np.take_along_axis(distances(K)[:5], k.ranking(X[:5], X).argsort(axis=1), axis=1)
    assert np.diff(ranked).min() >= -close["atol"]
    assert not k.is_psd


def test_every_rule_agrees_with_the_definition(case):
    k, parent, X, rng = case
    X = X[:20]
    K, P = k(X), parent(X)
    assert not np.allclose(K, P)
    assert_consistent(k, X, K)
    for length in range(1, 8):
        weights = rng.uniform(0.5, 2, length)
        assert_consistent(sum(a * k for a in weights), X, weights.sum() * K)
        assert_consistent(sum([parent] * length) + k, X, length * P + K)
    unit = K / np.sqrt(np.outer(K.diagonal(), K.diagonal()))
    assert_consistent(k.normalized(), X, unit)
    assert_consistent(sum([k.normalized().compose(np.copy)] * 5), X, 5 * unit)
    assert_consistent(k * parent, X, K * P)
    assert_consistent(k**2 + 1, X, K**2 + 1)


def test_the_neighbour_models_agree_with_the_definition(case):
    k, _, X, rng = case
    D, y = distances(k(X))[:6, 6:], rng.normal(size=len(X) - 6)
    regressor = kc.KernelNeighborsRegressor(k, 3).fit(X[6:], y)
    for model in (regressor, kc.KernelNeighbors(k, 3).fit(X[6:], y > 0)):
        found = np.take_along_axis(D, model.neighbors(X[:6]), axis=1)
        assert_allclose(found, np.sort(D)[:, :3], atol=1e-10 * np.abs(D).max())


def test_fourier_features_are_refused(case):
    with pytest.raises(ValueError, match="kernel must be"):
        kc.FourierFeatures(case[0], 10)


def test_every_class_of_kernel_is_covered():
    def final(cls):
        children = [child for child in cls.__subclasses__() if child.__module__.startswith("kernelcourse.k")]
        return {leaf for child in children for leaf in final(child)} or {cls}

    assert final(kc.Kernel) == set(map(type, PARENTS))


def test_a_long_sum_of_squares():
    class Squared(kc.Linear):
        def profile(self, t):
            return t**2

    assert [(sum([Squared()] * n) / n)([3]).item() for n in (4, 5)] == pytest.approx([81, 81])


@pytest.mark.parametrize("name", SHORTCUTS)
def test_a_shortcut_of_your_own_is_kept_but_not_handed_down(name):
    parent = type("Parent", (kc.RBF,), {name: print})
    assert getattr(parent, name) is print
    assert getattr(type("Child", (parent,), {}), name) is getattr(kc.Kernel, name)


def test_overriding_the_call_is_refused():
    with pytest.raises(TypeError, match="must define gram"):
        type("Doubled", (kc.RBF,), {"__call__": lambda self, X, Z=None: 2 * kc.RBF()(X, Z)})


@pytest.mark.parametrize(
    "family",
    [
        kc.RBF(),
        kc.Matern(1.5),
        kc.Matern(0.8),
        kc.RationalQuadratic(2),
        kc.Periodic(1),
        kc.Polynomial(2),
        kc.Sigmoid(1, 1),
    ],
    ids=repr,
)
def test_profile_leaves_its_argument_for_a_subclass_to_use_again(family):
    t = np.array([0.25, 0.5])
    family.profile(t)
    assert t.tolist() == [0.25, 0.5]
