"""The closure rules compute what they say, refuse invalid steps, and give truthful proofs."""

import pickle
import re

import numpy as np
import pytest
from matplotlib.mathtext import MathTextParser
from numpy.testing import assert_allclose, assert_array_equal

import kernelcourse as kc
from kernelcourse.kernels.formulas import as_text

X, Z = np.split(np.random.default_rng(0).normal(size=(12, 3)), [7])
k1, k2 = kc.RBF(2), kc.Polynomial(2)
A, B = k1(X, Z), k2(X, Z)


@pytest.mark.parametrize(
    ("k", "expected", "rule"),
    [
        (2 * k1 + k2 * 3, 2 * A + 3 * B, 1),
        (np.float64(2) * (k1 + k2) / 4, (A + B) / 2, 1),
        (sum([k1, k2, k1]), 2 * A + B, 1),
        (k1 * k2 * k2, A * B * B, 2),
        (np.int64(2) + k1, A + 2, 3),
        (k2.series([1, 0, 2, 3]), 1 + 2 * B**2 + 3 * B**3, 3),
        (k2**5, B**5, 3),
        (k2**0, B**0, 3),
        (k1.exp(), np.exp(A), 3),
        (k1.weighted(lambda X: X[:, :1]), X[:, :1] * A * Z[:, 0], 4),
        (k2.normalized(), B / np.sqrt(np.outer(np.diag(k2(X)), np.diag(k2(Z)))), 5),
        (k2.compose(np.sin), k2(np.sin(X), np.sin(Z)), 6),
        (kc.direct_sum(k1, k2, 1), k1(X[:, :1], Z[:, :1]) + k2(X[:, 1:], Z[:, 1:]), 7),
        (kc.tensor_product(k1, k2, 2), k1(X[:, :2], Z[:, :2]) * k2(X[:, 2:], Z[:, 2:]), 8),
    ],
)
def test_each_rule_computes_its_formula_and_is_cited(k, expected, rule):
    assert_allclose(k(X, Z), expected)
    assert k.is_psd and f"PSD by rule {rule}" in k.proof().justification


@pytest.mark.parametrize(
    ("step", "rule"),
    [
        (lambda: -1 * k1, 1),
        (lambda: k1 * np.float32(-1), 1),
        (lambda: np.int64(-1) * k1, 1),
        (lambda: np.nan * k1, 1),
        (lambda: -k1, 1),
        (lambda: 1e200 * (1e200 * k1), 1),
        (lambda: k1 - k2, 1),
        (lambda: np.float64(1) - k1, 1),
        (lambda: k1 / k2, 1),
        (lambda: k1 / 0, 1),
        (lambda: k1 + -1, 3),
        (lambda: k1**0.5, 3),
        (lambda: k1**-1, 3),
        (lambda: k1.series([1, -1]), 3),
        (lambda: k1.series([]), 3),
        (lambda: k1.weighted(2), 4),
        (lambda: k1.weighted(np.sin)(X), 4),
        (lambda: k1.weighted(lambda X: X[:, 0] * np.nan)(X), 4),
        (lambda: kc.Linear().normalized()([1, 0]), 5),
        (lambda: k1.compose(None), 6),
        (lambda: k1.compose(lambda X: X[0])(X), 6),
        (lambda: k1.compose(lambda X: X @ X.T)(X, Z), 6),
        (lambda: kc.direct_sum(k1, np.dot, 1), 7),
    ],
)
def test_an_invalid_step_names_its_rule(step, rule):
    with pytest.raises(ValueError, match=f"(?i)rules? {rule}"):
        step()


def test_split_must_leave_columns_on_both_sides():
    for split in (0, 3, 1.5):
        with pytest.raises(ValueError, match="split"):
            kc.tensor_product(k1, k2, split)(X)


def test_the_gaussian_from_the_linear_kernel():
    exponential = (kc.Linear() / 4).exp()
    for k in (exponential.normalized(), exponential.weighted(lambda X: np.exp(-(X**2).sum(axis=1) / 8))):
        assert_allclose(k(X, Z), A)
        assert k.leaves() == [kc.Linear()]
        with pytest.raises(ValueError, match="overflows"):
            k([100])


def test_a_map_that_overwrites_its_argument_does_no_harm():
    doubled = kc.Linear().compose(lambda X: np.multiply(X, 2, out=X))
    assert_allclose((doubled + kc.Linear())(X.copy()), 5 * X @ X.T)


def one_hot(words):
    return (np.array([list(w) for w in words])[:, :, None] == list("acgt")).reshape(len(words), -1)


def test_a_long_sum_on_strings():
    rng = np.random.default_rng(1)
    words = ["".join(w) for w in rng.choice(list("acgt"), (30, 20))]
    windows = [slice(i, i + k) for k in range(1, 5) for i in range(21 - k)]
    terms = [kc.Spectrum(s.stop - s.start).compose(lambda ws, s=s: [w[s] for w in ws]) for s in windows]
    k = sum(terms) + 3 * kc.Linear().compose(one_hot)
    matches = np.array([[[a[s] == b[s] for s in windows] for b in words] for a in words])
    expected = matches.sum(axis=2) + 3 * matches[:, :, :20].sum(axis=2)
    assert_array_equal(k(words), expected)
    assert_array_equal(k(words[:4], words[2:]), expected[:4, 2:])
    assert len(list(k.proof().steps())) == 5 and "73 more" in repr(k.proof())


def test_thousands_of_terms_stay_flat():
    k = pickle.loads(pickle.dumps(sum(kc.RBF() for _ in range(1500))))
    assert k([0]).item() == len(k.leaves()) == 1500


def test_a_proof_marks_exactly_the_steps_that_rest_on_a_bad_leaf():
    proof = (k1 * k2 + kc.Sigmoid(1, 0).exp()).proof()
    assert [bool(step) for step in proof.steps()] == [True, True, True, False, False, False]
    for shown in (repr(proof), proof._repr_markdown_()):
        assert "Not proved" in shown.splitlines()[0]
        assert (shown.count("✓"), shown.count("✗"), shown.count("fails here")) == (3, 3, 1)


def test_folding_never_hides_a_bad_leaf():
    k = sum(kc.RBF(s).exp() for s in range(1, 50)) + kc.Sigmoid(1, 0).exp()
    assert not k.is_psd and "Sigmoid(a=1, b=0)" in repr(k.proof())


def test_a_proof_is_latex_in_a_notebook_and_plain_in_a_terminal():
    proof = (2e-7 * kc.Linear()).exp().normalized().proof()
    assert "k(x, z) = k₃(x, z) / √(k₃(x, x)·k₃(z, z))" in repr(proof) and "\\" not in repr(proof)
    assert r"$k_{2}(x, z) = 2 \times 10^{-7}\,k_{1}(x, z)$" in proof._repr_markdown_()


def test_a_proof_names_each_kernel_before_it_uses_it():
    lines = repr(((kc.Linear() + 1) ** 3 * kc.Linear(4)).proof()).splitlines()
    assert lines[1::2] == [
        "✓ k₁(x, z) = xᵀz   [Linear(c=0)]",
        "✓ k₂(x, z) = 1 + k₁(x, z)",
        "✓ k₃(x, z) = k₂(x, z)³",
        "✓ k₄(x, z) = xᵀz + 4   [Linear(c=4)]",
        "✓ k(x, z) = k₃(x, z)·k₄(x, z)",
    ]
    assert lines[2].endswith("φ(x) = x.") and lines[8].endswith("φ(x) = (x, 2).")


@pytest.mark.parametrize(
    ("k", "formula"),
    [
        (kc.Polynomial(3, 0.5), "(xᵀz + 0.5)³"),
        (kc.Polynomial(2, 0), "(xᵀz)²"),
        (kc.Polynomial(1), "xᵀz + 1"),
        (kc.Polynomial(0), "1"),
        (kc.Geometric(0.8), "1 / (1 − 0.64·xᵀz)"),
        (kc.Sigmoid(-1, -2), "tanh(−xᵀz − 2)"),
        (kc.RBF(2), "exp(−‖x − z‖² / 8)"),
        (kc.RBF([2, 3]), "exp(−‖(x − z) / ℓ‖² / 2)"),
        (kc.RBF(1e-4), "exp(−‖x − z‖² / (2 × 10⁻⁸))"),
        (kc.Matern(0.5, 3), "exp(−s), s = ‖x − z‖ / 3"),
        (kc.Matern(1.5), "(1 + s)·exp(−s), s = √(3)·‖x − z‖"),
        (kc.Matern(3), "2⁻²·s³·K₃(s) / Γ(3), s = √(6)·‖x − z‖"),
        (kc.RationalQuadratic(2, 3), "(1 + ‖x − z‖² / 36)⁻²"),
        (kc.Periodic(7, 2), "exp(−0.5·Σ_j sin²(π(x_j − z_j) / 7))"),
        (kc.EditDistance(3), "exp(−LD(x, z)² / 18)"),
        (k1.series([0, 1, 0, 1e6]), "k₁(x, z) + 10⁶·k₁(x, z)³"),
    ],
)
def test_a_formula_has_its_values_in_place_and_no_idle_ones_or_zeros(k, formula):
    assert as_text(k.proof().statement) == f"k(x, z) = {formula}"


def test_every_formula_is_valid_latex():
    a = kc.Linear() * kc.Geometric(1) * kc.Matern(1) * kc.RationalQuadratic(1) * kc.Periodic(1, [1, 2])
    b = kc.Sigmoid(1, 1) + 1e9 * kc.Spectrum(1) + kc.EditDistance().series([1, 2, 0, 3, 4, 5]) ** 2
    c = kc.tensor_product(k1.exp().normalized(), k2.weighted(np.sin).compose(np.sin), 1)
    formulas = re.findall(r"\$.*?\$", kc.direct_sum(a * b, c, 1).proof()._repr_markdown_())
    assert len(formulas) == 20
    for formula in formulas:
        assert formula.isascii() and MathTextParser("path").parse(formula).width > 0


def test_a_subclass_does_not_inherit_a_proof():
    class Upturned(kc.RBF):
        def profile(self, r2):
            return -super().profile(r2)

    assert not Upturned().is_psd and kc.RBF().is_psd
    assert Upturned().proof().statement == "k(x, z)"


def test_a_home_made_kernel_combines_but_is_not_proved():
    class Minimum(kc.Kernel):
        def gram(self, X, Z):
            return np.minimum(X, Z.T)

    k, x = 2 * Minimum(), np.arange(150.0)
    assert_array_equal(k.diagonal(x), 2 * x)
    assert not k.is_psd and "no proof is known" in repr(k.proof())
