"""Each family's Gram matrix, and the feature maps, against scikit-learn.

python -m benchmarks.kernels              the sizes that were tuned
python -m benchmarks.kernels 700x10 ...   other sizes, as n x d

"Bare" is one BLAS product and the family's entrywise function, on every entry, with no checks and no
distances. It shows how much of either side's time is arithmetic that NumPy cannot avoid.
"""

import sys
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
from sklearn import kernel_approximation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.gaussian_process import kernels as gp
from sklearn.metrics import pairwise

import kernelcourse as kc
from benchmarks.timing import Row, race

SIZES = ((200, 2), (200, 64), (2000, 2), (2000, 64))
TARGETS = {"Gram matrix, RBF": 1.2}  # everything else must be no slower than its peer


def wound(X):
    return np.hstack([np.cos(2 * np.pi * X), np.sin(2 * np.pi * X)])


def wound_rbf(X):
    """scikit-learn's own periodic kernel is of the Euclidean distance, so it agrees only when d = 1."""
    return pairwise.rbf_kernel(wound(X), gamma=0.5)


def spectrum(words):
    counts = CountVectorizer(analyzer="char", ngram_range=(3, 3), dtype=float).fit_transform(words)
    return pairwise.linear_kernel(counts.toarray())


FAMILIES = {
    "Linear": (kc.Linear(), "linear_kernel", pairwise.linear_kernel),
    "Polynomial": (kc.Polynomial(3), "polynomial_kernel", partial(pairwise.polynomial_kernel, gamma=1)),
    "Geometric": (
        kc.Geometric(0.1),
        "linear_kernel, NumPy",
        lambda X: 1 / (1 - pairwise.linear_kernel(X) / 100),
    ),
    "Sigmoid": (kc.Sigmoid(1, 1), "sigmoid_kernel", partial(pairwise.sigmoid_kernel, gamma=1)),
    "RBF": (kc.RBF(), "rbf_kernel", partial(pairwise.rbf_kernel, gamma=0.5)),
    "Matérn 3/2": (kc.Matern(1.5), "Matern", gp.Matern(nu=1.5)),
    "Matérn 0.8": (kc.Matern(0.8), "Matern", gp.Matern(nu=0.8)),
    "rational quadratic": (kc.RationalQuadratic(2), "RationalQuadratic", gp.RationalQuadratic(alpha=2)),
    "Periodic": (kc.Periodic(1), "rbf_kernel of sines and cosines", wound_rbf),
}


def bare(X, Z, *functions):
    """XZᵀ, and then each function in place."""
    K = X @ Z.T
    for function in functions:
        function(K, out=K)
    return K


# Each takes |X| and a copy of it: then sqrt and log1p are defined, and BLAS makes its general product.
BARE = {
    "Linear": bare,
    "Polynomial": lambda X, Z: bare(X, Z, lambda K, out: np.multiply(K * K, K, out=out)),
    "Geometric": lambda X, Z: bare(X, Z, np.reciprocal),
    "Sigmoid": lambda X, Z: bare(X, Z, np.tanh),
    "RBF": lambda X, Z: bare(X, Z, np.exp),
    "Matérn 3/2": lambda X, Z: bare(X, Z, np.sqrt, np.exp),
    "rational quadratic": lambda X, Z: bare(X, Z, np.log1p, np.exp),
    "Periodic": lambda X, _: bare(W := wound(X), W.copy(), np.exp),
}


def compare(work, case, peer_name, ours, peer, X, view=np.asarray, limit=None) -> tuple[Row, float | None]:
    """Our time and the peer's, once their answers agree, and the time of `limit` if there is one."""
    np.testing.assert_allclose(view(ours(X)), view(peer(X)), rtol=1e-7, atol=1e-7, err_msg=f"{work}, {case}")
    row = Row(work, case, peer_name, *race(partial(ours, X), partial(peer, X)), TARGETS.get(work, 1))
    return row, limit and race(partial(limit, abs(X), abs(X)), partial(peer, X))[0]


def table(results: Iterable[tuple[Row, float | None]]) -> None:
    print("| work | case | peer | ours (ms) | peer (ms) | bare (ms) | speed-up | target | |")
    print("|---|---|---|--:|--:|--:|--:|--:|---|")
    for row, limit in results:
        times = (f"{1e3 * t:.3f}" if t else "" for t in (row.ours_seconds, row.peer_seconds, limit))
        verdict = "met" if row.ratio >= row.target else "**missed**"
        cells = row.work, row.case, row.peer, *times, f"{row.ratio:.2f}x", f"{row.target:g}x", verdict
        print(f"| {' | '.join(cells)} |", flush=True)


def rows(sizes: Iterable[tuple[int, int]] = SIZES) -> Iterator[tuple[Row, float | None]]:
    rng = np.random.default_rng(0)
    for n, d in sizes:
        X, case = rng.normal(size=(n, d)) / np.sqrt(d), f"n = {n:,}, d = {d}"
        for family, (ours, peer_name, peer) in FAMILIES.items():
            yield compare(f"Gram matrix, {family}", case, peer_name, ours, peer, X, limit=BARE.get(family))

        fourier = kc.FourierFeatures(kc.RBF(), 500)
        sampler = kernel_approximation.RBFSampler(gamma=0.5, n_components=500).fit(X)
        sampler.random_weights_, sampler.random_offset_ = fourier.draw(d)
        yield compare("500 Fourier features", case, "RBFSampler", fourier, sampler.transform, X)

        # Nyström features are fixed only up to a rotation, so it is their inner products that must agree.
        landmarks = X[:100]
        nystroem = kernel_approximation.Nystroem(gamma=8, n_components=len(landmarks))
        yield compare(
            "Nyström features, 100 landmarks",
            case,
            "Nystroem",
            lambda X, landmarks=landmarks: kc.Nystrom(kc.RBF(0.25), landmarks)(X),
            lambda X, landmarks=landmarks, nystroem=nystroem: nystroem.fit(landmarks).transform(X),
            X,
            view=lambda F: F[:100] @ F[:100].T,
        )

    for n in sorted({n for n, _ in sizes}):
        words = ["".join(letters) for letters in rng.choice(list("acgt"), (n, 60))]
        case = f"n = {n:,}, 60 letters"
        yield compare("Gram matrix, Spectrum", case, "CountVectorizer", kc.Spectrum(3), spectrum, words)


if __name__ == "__main__":
    table(rows([tuple(map(int, size.split("x"))) for size in sys.argv[1:]] or SIZES))
