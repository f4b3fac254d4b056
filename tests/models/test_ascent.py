"""The plain coordinate ascent agrees with the fast solver."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kernelcourse as kc
from kernelcourse import datasets
from kernelcourse.models import duality_gap, svc_coefficients, svc_objective, sweeps

X, y = datasets.moons(40, noise=0.3)


@pytest.mark.parametrize("kernel", [kc.RBF(0.5), kc.Linear(1), kc.Polynomial(2)], ids=repr)
@pytest.mark.parametrize("lam", [0.01, 1])
def test_the_plain_and_the_fast_solver_find_the_same_function(kernel, lam):
    K = kernel(X)
    plain = next(c for c in islice(sweeps(K, y, lam), 20_000) if duality_gap(c, K, y, lam) < 1e-10)
    fast = svc_coefficients(K, y, lam)
    assert_allclose(K @ plain, K @ fast, atol=1e-4)
    assert_allclose(svc_objective(plain, K, y, lam), svc_objective(fast, K, y, lam), rtol=1e-8)


def test_sweeps_start_at_zero_and_each_step_sees_the_last():
    steps = islice(sweeps(np.array([[2.0, 1], [1, 2]]), np.array([1, -1]), 0.25), 3)
    assert_allclose(list(steps), [[0, 0], [0.5, -0.75], [0.875, -0.9375]])


def test_the_gap_bounds_the_excess_even_outside_the_box():
    K, lam = kc.RBF()(X), 0.05
    least = svc_objective(svc_coefficients(K, y, lam), K, y, lam)
    for c in np.random.default_rng(0).normal(size=(20, len(y))):
        assert 0 <= svc_objective(c, K, y, lam) - least <= duality_gap(c, K, y, lam)
