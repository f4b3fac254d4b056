"""The models against scikit-learn. Run `python -m benchmarks.models [n ...]`, with other n to confirm.

Each pair is checked to give the same answer before it is timed. Times include the Gram matrix.
Both sides get one thread, and are timed by the processor's clock. The permutation test's peer is not among
the project's dependencies: `pip install goodpoints` to include it.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from time import process_time

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import decomposition, kernel_approximation, kernel_ridge, linear_model, neighbors
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import kernelcourse as kc
from benchmarks import support, timing
from benchmarks.timing import Row, table
from kernelcourse.arrays import Array

LAMS = (1e-2, 1e-5)  # strong and weak regularisation
race = partial(timing.race, clock=process_time)


@dataclass
class Case:
    """n training points and n queries in d dimensions, with a noisy target that depends on two directions."""

    n: int
    d: int

    def __post_init__(self) -> None:
        rng = np.random.default_rng([self.n, self.d])
        self.X, self.queries = rng.normal(size=(2, self.n, self.d))
        u, v = (self.X @ np.linalg.qr(rng.normal(size=(self.d, 2)))[0]).T
        self.y = np.sin(2 * u) + v + 0.3 * rng.normal(size=self.n)
        self.labels = np.where(self.y > 0, 1.0, -1.0)
        self.kernel, self.gamma = kc.RBF(np.sqrt(self.d / 2)), 1 / self.d

    def __str__(self) -> str:
        return f"n = {self.n}, d = {self.d}"


def assert_near(ours: Array, peer: Array) -> None:
    """Within 1% in the root mean square, for answers that are approximate by design."""
    assert np.linalg.norm(ours - peer) <= 0.01 * np.linalg.norm(peer)


def fits(ours, peer, X: Array, y: Array) -> tuple[float, float]:
    return race(lambda: ours.fit(X, y), lambda: peer.fit(X, y), rounds=2, seconds=0.15)


def predictions(ours, peer, X: Array) -> tuple[float, float]:
    return race(lambda: ours.predict(X), lambda: peer.predict(X), seconds=0.15)


def ridge_rows(case: Case, lam: float = 1e-5) -> Iterator[Row]:
    ours = kc.KernelRidge(case.kernel, lam).fit(case.X, case.y)
    peer = kernel_ridge.KernelRidge(case.n * lam, kernel="rbf", gamma=case.gamma).fit(case.X, case.y)
    assert_allclose(ours.predict(case.queries), peer.predict(case.queries), atol=1e-7)
    yield Row("kernel ridge, fit", str(case), "KernelRidge", *fits(ours, peer, case.X, case.y), 2)
    yield Row("kernel ridge, predict", str(case), "KernelRidge", *predictions(ours, peer, case.queries), 2)


def process_rows(case: Case) -> Iterator[Row]:
    ours = kc.GaussianProcess(case.kernel, 0.1).fit(case.X, case.y)
    peer = GaussianProcessRegressor(RBF(case.kernel.lengthscale), alpha=0.1, optimizer=None).fit(
        case.X, case.y
    )

    def bands() -> tuple[Array, Array]:
        return ours.predict(case.queries), np.sqrt(ours.variance(case.queries))

    peer_bands, name = partial(peer.predict, case.queries, return_std=True), "GaussianProcessRegressor"
    assert_allclose(bands(), peer_bands(), atol=1e-7)
    yield Row("Gaussian process, fit", str(case), name, *fits(ours, peer, case.X, case.y), 2)
    yield Row("Gaussian process, mean and variance", str(case), name, *race(bands, peer_bands, 2), 2)


def pca_rows(case: Case) -> Iterator[Row]:
    def run(model) -> Array:
        return model.fit(case.X).transform(case.queries)

    ours = partial(run, kc.KernelPCA(case.kernel, 5))
    peer = partial(run, decomposition.KernelPCA(5, kernel="rbf", gamma=case.gamma))
    assert_allclose(ours(), peer(), atol=1e-7)
    yield Row("kernel PCA, fit and transform", str(case), "KernelPCA", *race(ours, peer, 2), 2)


def two_sample_rows(case: Case) -> Iterator[Row]:
    """With a bin for each point, the peer compresses nothing, and is the plain permutation test."""
    if find_spec("goodpoints"):
        from goodpoints.ctt import ctt

        X, Z = case.X[: case.n // 2], case.queries[: case.n // 2]
        ours = partial(kc.mmd_test, case.kernel, X, Z)
        peer = partial(ctt, X, Z, 0, B=999, s=len(X), lam=case.gamma**-0.5, null_seed=0)
        result = peer()
        assert abs(ours() - np.mean(result.estimator_values >= result.statistic_values)) < 0.08
        yield Row("MMD test, 999 permutations", str(case), "goodpoints", *race(ours, peer, 1), 2)


def logistic_rows(case: Case, lam: float) -> Iterator[Row]:
    """With every point a landmark, Nyström's features give exactly the kernel."""
    ours = kc.KernelLogistic(case.kernel, lam)
    peer = make_pipeline(
        kernel_approximation.Nystroem(gamma=case.gamma, n_components=case.n, random_state=0),
        linear_model.LogisticRegression(
            C=1 / (2 * case.n * lam), fit_intercept=False, tol=1e-6, max_iter=999
        ),
    )
    times = race(lambda: ours.fit(case.X, case.labels), lambda: peer.fit(case.X, case.labels), 1, 0.15)
    assert_allclose(ours.probability(case.X), peer.predict_proba(case.X)[:, 1], atol=0.01)
    yield Row("logistic, fit", f"{case}, λ = {lam:g}", "Nystroem, LogisticRegression", *times, 2)


def neighbor_rows(case: Case) -> Iterator[Row]:
    def run(model) -> Array:
        return model.fit(case.X, case.labels).predict(case.queries)

    ours, peer = (
        partial(run, kc.KernelNeighbors(case.kernel, 5)),
        partial(run, neighbors.KNeighborsClassifier(5)),
    )
    assert_array_equal(ours(), peer())
    yield Row("5 neighbours, fit and predict", str(case), "KNeighborsClassifier", *race(ours, peer), 2)


def feature_rows(case: Case, lam: float = 1e-4) -> Iterator[Row]:
    """Ridge regression on explicit features. The peer's are drawn first, and ours are made to match."""
    D, ridge = case.n // 40, linear_model.Ridge(case.n * lam, fit_intercept=False)
    nystrom = make_pipeline(
        kernel_approximation.Nystroem(gamma=case.gamma, n_components=D, random_state=0), ridge
    )
    landmarks = nystrom.fit(case.X, case.y)[0].components_

    def ours_nystrom() -> kc.Ridge:
        return kc.Ridge(lam, kc.Nystrom(case.kernel, landmarks)).fit(case.X, case.y)

    assert_near(ours_nystrom().predict(case.X), nystrom.predict(case.X))  # their cut-offs for rank differ
    times = race(ours_nystrom, lambda: nystrom.fit(case.X, case.y), rounds=2)
    yield Row("Nyström ridge, fit", f"{case}, D = {D}", "Nystroem, Ridge", *times, 2)

    ours = kc.Ridge(lam, kc.FourierFeatures(case.kernel, D))
    sampler = kernel_approximation.RBFSampler(gamma=case.gamma, n_components=D, random_state=0).fit(case.X)
    sampler.random_weights_, sampler.random_offset_ = ours.features.draw(case.d)
    expected = ridge.fit(sampler.transform(case.X), case.y).coef_
    assert_allclose(ours.fit(case.X, case.y).coef_, expected, atol=1e-7)
    times = fits(ours, make_pipeline(sampler, ridge), case.X, case.y)
    yield Row("Fourier ridge, fit", f"{case}, D = {D}", "RBFSampler, Ridge", *times, 2)


def selection_rows(case: Case) -> Iterator[Row]:
    """30 λ and 5 ℓ. The folds are equal, so that one `alpha` is the same λ in each."""
    n = case.n - case.n % 5
    X, y, lams = case.X[:n], case.y[:n], np.logspace(-6, 0, 30)
    lengthscales = case.kernel.lengthscale * np.logspace(-0.5, 0.5, 5)
    kernels, gammas = [kc.RBF(ell) for ell in lengthscales], 1 / (2 * lengthscales**2)
    search = GridSearchCV(
        kernel_ridge.KernelRidge(kernel="rbf"),
        {"alpha": 0.8 * n * lams, "gamma": gammas},
        scoring="neg_mean_squared_error",
        cv=PredefinedSplit(np.arange(n) % 5),
        refit=False,
    )

    def ridge_cv() -> Array:
        """RidgeCV takes features, not a kernel. A Cholesky factor is the cheapest that give K."""
        model = linear_model.RidgeCV((n - 1) * lams, fit_intercept=False, store_cv_results=True)
        factors = (np.linalg.cholesky(rbf_kernel(X, gamma=gamma) + 1e-10 * np.eye(n)) for gamma in gammas)
        return np.array([model.fit(F, y).cv_results_.mean(axis=0) for F in factors])

    cv, loo = partial(kc.cv_errors, kernels, lams, X, y), partial(kc.loo_errors, kernels, lams, X, y)
    cv_time, search_time = race(cv, lambda: search.fit(X, y), rounds=1)  # the search is too slow to run twice
    assert_allclose(cv(), -search.cv_results_["mean_test_score"].reshape(30, 5).T, rtol=1e-6)
    assert_allclose(loo(), ridge_cv(), rtol=1e-4)
    loo_time, ridge_cv_time = race(loo, ridge_cv, rounds=1)
    yield Row("30 λ × 5 ℓ, 5 folds", str(case), "GridSearchCV(cv=5)", cv_time, search_time, 25)
    yield Row("30 λ × 5 ℓ, leave-one-out", str(case), "GridSearchCV(cv=5)", loo_time, search_time, 25)
    yield Row("30 λ × 5 ℓ, leave-one-out", str(case), "RidgeCV", loo_time, ridge_cv_time, 1)


def rows(sizes: Sequence[int] = (200, 2000)) -> list[Row]:
    """Features are timed on 10n points."""
    found: list[Row] = []
    for n in sizes:
        for d, logistic_lam in zip((2, 64), reversed(LAMS), strict=True):
            case = Case(n, d)
            found += [*ridge_rows(case), *neighbor_rows(case), *logistic_rows(case, logistic_lam)]
            found += [*process_rows(case), *pca_rows(case), *two_sample_rows(case)]
            found += [*feature_rows(Case(10 * n, d)), *selection_rows(case)]
    return sorted(found, key=lambda row: (row.work.lower(), row.peer))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time the models against scikit-learn.")
    parser.add_argument("sizes", nargs="*", type=int, default=[200, 2000], help="numbers of training points")
    sizes = parser.parse_args().sizes
    with threadpool_limits(1):
        table(support.rows() + rows(sizes))
