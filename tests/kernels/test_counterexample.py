"""A witness is real and small, and rounding is never one."""

import math
from itertools import combinations

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import kernelcourse as kc

rng = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("k", "points", "size"),
    [
        (kc.Sigmoid(1, -1), [1, 2], 2),
        (kc.Sigmoid(1, -1), np.linspace(-3, 3, 300), 1),
        (kc.EditDistance(), ["dog", "cat", "horse", "cut", "hut", "cat", "hat"], 4),
        (lambda X, Z: kc.RBF(2)(X, Z) - kc.RBF(1)(X, Z), rng.normal(size=(400, 3)), 2),
        (lambda X, Z: 1e-30 * kc.Sigmoid(1, -1)(X, Z), [1, 2], 2),
        (lambda X, Z: np.abs(np.subtract.outer(np.ravel(X), np.ravel(Z))) < 1.5, range(50), 3),
    ],
)
def test_the_witness_can_be_checked_by_hand(k, points, size):
    witness = kc.find_counterexample(k, points)
    assert len(witness.points) == size and witness.v.dtype.kind == "i" and np.abs(witness.v).max() <= 3
    assert witness.v @ k(witness.points, witness.points) @ witness.v == pytest.approx(witness.value, abs=0)
    assert witness.value < 0 and f"v = {witness.v.tolist()}" in repr(witness)


@pytest.mark.parametrize("seed", range(12))
def test_the_witness_has_the_fewest_points(seed):
    F = np.random.default_rng(seed).normal(size=(9, 6))
    K = F @ np.diag([1, 1, 1, 1, 1, -0.02 * (seed + 1)]) @ F.T
    subsets = (s for size in range(1, 10) for s in combinations(range(9), size))
    fewest = next(len(s) for s in subsets if np.linalg.eigvalsh(K[np.ix_(s, s)])[0] < -1e-8)
    assert len(kc.find_counterexample(lambda i, j: K[int(i), int(j)], range(9)).points) == fewest


def test_a_witness_that_needs_every_point():
    witness = kc.find_counterexample(lambda x, z: (x == z) - 1 / 29.5, range(30))
    assert witness.v.tolist() == [1] * 30


@pytest.mark.parametrize("d", [1, 2, 3, 4])
def test_functions_of_single_points(d):
    X = np.random.default_rng(d).normal(size=(d + 1, d))
    assert kc.find_counterexample(lambda x, z: x @ z, X) is None
    assert kc.find_counterexample(lambda x, z: np.linalg.norm(x - z), X).v.tolist() in ([1, -1], [-1, 1])


def test_dropping_the_square_does_not_save_edit_distance():
    words = ["bust", "buts", "bus", "busts", "butt"]
    witness = kc.find_counterexample(lambda a, b: np.exp(-Levenshtein.distance(str(a), str(b)) / 5), words)
    assert np.linalg.eigvalsh(witness.K)[0] == pytest.approx(-0.0278060685, abs=1e-10)


def test_asymmetry_is_reported_as_such():
    witness = kc.find_counterexample(lambda x, z: x * z + x, [1, 2, 4])
    assert (witness.points.tolist(), witness.v, witness.value) == ([1, 4], None, -3)
    assert "Not symmetric" in repr(witness)


@pytest.mark.parametrize(
    "k",
    [
        kc.RBF(100),
        kc.Matern(30, 50),
        1e30 * kc.Polynomial(6),
        0 * kc.Linear(),
        lambda X, Z: X.astype(np.float32) @ Z.astype(np.float32).T,
    ],
)
def test_rounding_is_not_a_witness(k):
    X = np.random.default_rng(1).normal(size=(150, 2))
    assert kc.find_counterexample(k, np.vstack([X, X])) is None


def test_an_unusable_function_is_refused():
    with pytest.raises(ValueError, match="Gram matrix for two arrays"):
        kc.find_counterexample(lambda x, z: x - z, np.eye(3))
    with pytest.raises(ValueError, match="NaN"):
        kc.find_counterexample(lambda x, z: np.nan, [1, 2])


@pytest.mark.parametrize(
    ("gcd", "lcm"),
    [(math.gcd, math.lcm), (np.gcd, np.lcm), (lambda X, Z: np.gcd(X, Z.T), lambda X, Z: np.lcm(X, Z.T))],
)
@pytest.mark.parametrize("points", [range(1, 40), np.arange(100, 120, dtype=np.uint8)])
def test_whole_numbers(gcd, lcm, points):
    assert kc.find_counterexample(gcd, points) is None
    witness = kc.find_counterexample(lcm, points)
    x, z = witness.points
    assert witness.K.tolist() == [[x, math.lcm(x, z)], [math.lcm(x, z), z]] and witness.value < 0


def test_whole_numbers_keep_every_digit():
    assert kc.find_counterexample(lambda x, z: math.gcd(x, z) == 1, [2**60, 2**60 + 1]).K.tolist() == [
        [0, 1],
        [1, 0],
    ]


@pytest.mark.parametrize("kind", [set, frozenset])
def test_sets(kind):
    subsets = [kind(members) for size in range(4) for members in combinations("abc", size)]
    assert kc.find_counterexample(lambda a, b: len(a & b), subsets) is None
    witness = kc.find_counterexample(lambda a, b: bool(a & b), subsets)
    K = [[bool(a & b) for b in witness.points] for a in witness.points]
    assert len(K) == 3 and witness.v @ K @ witness.v == witness.value < 0
    assert "'" in repr(witness)
