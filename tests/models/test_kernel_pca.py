import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets, decomposition
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale

import kernelcourse as kc

X, y = datasets.load_breast_cancer(return_X_y=True)
X, Z, y = scale(X)[:400], scale(X)[400:], y[:400]


@pytest.mark.parametrize(("n", "components"), [(30, 29), (400, 1), (400, 5), (400, 40)])
def test_agrees_with_scikit_learn(n, components):
    peer = decomposition.KernelPCA(components, kernel="rbf", gamma=1 / 50, eigen_solver="dense").fit(X[:n])
    ours = kc.KernelPCA(kc.RBF(5), components).fit(X[:n])
    assert_allclose(ours.transform(Z), peer.transform(Z), atol=1e-9)
    assert_allclose(ours.variances_, ours.transform(X[:n]).var(axis=0))


@pytest.mark.parametrize("n", [50, 400])
def test_the_linear_kernel_gives_pca_and_then_zeros(n):
    ours = kc.KernelPCA(kc.Linear(), 5).fit(X[:n, :3] + 100).transform(Z[:, :3] + 100)
    assert_allclose(
        np.abs(ours[:, :3]), np.abs(decomposition.PCA().fit(X[:n, :3]).transform(Z[:, :3])), atol=1e-7
    )
    assert_array_equal(ours[:, 3:], 0)


ANGLES = np.arange(240) * 2 * np.pi / 240


@pytest.mark.parametrize(
    "points",
    [
        np.c_[np.cos(ANGLES), np.sin(ANGLES)],
        100 * np.arange(240),
        np.repeat(100 * np.arange(6), 40),
        np.add.outer(100 * np.arange(6), np.linspace(0, 20, 41)).ravel(),
        np.indices((6, 6, 6)).reshape(3, -1).T,
        np.zeros(240),
    ],
    ids=["circle", "far apart", "six heaps", "six copies", "cube", "one point"],
)
@pytest.mark.parametrize("components", [2, 5, 9])
def test_repeated_eigenvalues_are_all_found(points, components):
    n, model = len(points), kc.KernelPCA(kc.RBF(), components)
    centre, coordinates = np.eye(n) - 1 / n, model.fit_transform(points)
    expected = np.linalg.eigvalsh(centre @ kc.RBF()(points) @ centre)[::-1][:components]
    assert_allclose(coordinates.T @ coordinates, np.diag(expected), atol=1e-9)


def test_in_a_pipeline():
    pipeline = make_pipeline(kc.KernelPCA(kc.RBF(5), 1), kc.SVC(kc.Linear(), 1e-4, offset=True))
    search = GridSearchCV(pipeline, {"kernelpca__components": [1, 8]}, cv=3).fit(X, y)
    assert search.best_params_ == {"kernelpca__components": 8} and search.best_score_ > 0.9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kc.KernelPCA(kc.RBF(), 0), "components must be"),
        (lambda: kc.KernelPCA(kc.RBF(), 3).fit([1, 2]), "components must be at most"),
        (lambda: kc.KernelPCA(kc.RBF(), 1).transform([1, 2]), "not fitted"),
        (lambda: kc.KernelPCA(kc.RBF(), 1).fit(X).transform([1, 2]), "fitted on"),
        (lambda: kc.KernelPCA(kc.Sigmoid(1, -1), 1).fit([1, 2]), "not positive semi-definite"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
