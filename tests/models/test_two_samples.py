import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import datasets
from sklearn.metrics.pairwise import rbf_kernel

import kernelcourse as kc

IRIS = datasets.load_iris().data


def by_definition(X, Z):
    def within(A):
        return rbf_kernel(A, gamma=0.5)[~np.eye(len(A), dtype=bool)].mean()

    return within(X) + within(Z) - 2 * rbf_kernel(X, Z, gamma=0.5).mean()


def test_exact_values():
    assert kc.mmd(kc.Linear(), [1, 2], [3, 4, 5]) == pytest.approx(2 + 47 / 3 - 12)
    assert kc.mmd(kc.Linear(), [1, 2], [1, 2]) == pytest.approx(-0.5)
    assert kc.mmd(kc.Spectrum(1), ["ab", "a"], ["b", "bb"]) == pytest.approx(1 + 2 - 1.5)


@pytest.mark.parametrize("split", [2, 75, 148])
def test_agrees_with_the_definition(split):
    X, Z = IRIS[:split], IRIS[split:]
    assert kc.mmd(kc.RBF(), X, Z) == pytest.approx(by_definition(X, Z), rel=1e-12)
    assert kc.mmd(kc.RBF(), pd.DataFrame(X), pd.DataFrame(Z)[[3, 1, 0, 2]]) == kc.mmd(kc.RBF(), X, Z)


@pytest.mark.parametrize("m", [3, 4])
def test_the_p_value_tends_to_that_of_every_deal(m):
    X, Z = IRIS[50 : 50 + m], IRIS[100 : 108 - m]
    pooled = np.r_[X, Z]
    exact = stats.permutation_test(
        (range(m), range(m, 8)), lambda i, j: by_definition(pooled[i], pooled[j]), alternative="greater"
    )
    assert kc.mmd_test(kc.RBF(), X, Z, permutations=99_999) == pytest.approx(exact.pvalue, abs=0.004)


def test_p_values_are_uniform_under_the_null():
    samples = np.random.default_rng(0).exponential(size=(1000, 25, 2))
    p = np.array([kc.mmd_test(kc.RBF(), A[:10], A[10:], 19, seed) for seed, A in enumerate(samples)])
    counts = np.bincount(np.rint(20 * p).astype(int), minlength=21)
    assert counts[0] == 0 and stats.chisquare(counts[1:]).pvalue > 0.01


def test_a_clear_difference_gets_the_least_p_value_and_none_gets_1():
    assert kc.mmd_test(kc.RBF(), IRIS[50:100], IRIS[100:]) == 0.001
    assert kc.mmd_test(kc.Linear(), [0.1] * 7, [0.1] * 300) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kc.mmd(kc.RBF(), [1], [1, 2]), "at least 2 points"),
        (lambda: kc.mmd(kc.RBF(), [1, 2], None), "Z "),
        (lambda: kc.mmd(kc.RBF(), [1, 2], [1, np.nan]), "Z contains NaN"),
        (lambda: kc.mmd(kc.RBF(), IRIS, [1, 2]), "same number of columns"),
        (lambda: kc.mmd(kc.Sigmoid(1, -1), [1, 2], [1, 2]), "not positive semi-definite"),
        (lambda: kc.mmd_test(kc.RBF(), [1, 2], [1, 2], permutations=0), "permutations must be"),
        (lambda: kc.mmd_test(kc.RBF(), [1, 2], [1, 2], seed=-1), "seed must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
