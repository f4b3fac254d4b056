"""Many classes, several targets, a lengthscale for each input, plain functions, and scikit-learn's tools."""

import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import base, datasets, kernel_ridge, linear_model, model_selection, neighbors, svm
from sklearn.gaussian_process import kernels as gp
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

import kernelcourse as kc

RAW, KIND = datasets.load_wine(return_X_y=True)
WINE, NAMES = scale(RAW), np.array(["barolo", "grignolino", "barbera"])[KIND]
EXERCISE, BODY = datasets.load_linnerud(return_X_y=True)
ELLS = np.linspace(1, 9, 13)


@pytest.mark.parametrize("copies", [1, 3])  # with three, the classes share rows that are computed on demand
def test_svc_is_one_against_the_rest(copies):
    X, y = np.vstack([WINE + 0.3 * i for i in range(copies)]), np.tile(NAMES, copies)
    ours = kc.SVC(kc.RBF(3), 1e-3, offset=True).fit(X, y)
    peer = OneVsRestClassifier(svm.SVC(C=500 / len(y), gamma=1 / 18, tol=1e-8)).fit(X, y)
    assert_allclose(ours.decision_function(X[::-1] / 2), peer.decision_function(X[::-1] / 2), atol=1e-5)
    assert_array_equal(ours.predict(X / 2), peer.predict(X / 2))
    assert set(ours.support_) == {i for each in peer.estimators_ for i in each.support_}


@pytest.mark.parametrize("y", [NAMES, KIND == 1])
def test_logistic_probabilities(y):
    ours = kc.KernelLogistic(kc.Linear(), 0.01, offset=True).fit(WINE, y)
    single = linear_model.LogisticRegression(C=50 / len(y), solver="newton-cholesky", tol=1e-12)
    assert_allclose(
        ours.predict_proba(WINE), OneVsRestClassifier(single).fit(WINE, y).predict_proba(WINE), 1e-6
    )
    assert_allclose(ours.predict_proba(1e6 * WINE).sum(axis=1), 1)


@pytest.mark.parametrize("n", [2, 20])
@pytest.mark.parametrize("lam", [1e-9, 0.1])
@pytest.mark.parametrize("offset", [False, True])
def test_ridge_with_several_targets(n, lam, offset):
    peer = linear_model.Ridge(n * lam, fit_intercept=offset, solver="svd").fit(EXERCISE[:n], BODY[:n])
    ours = kc.Ridge(lam, offset=offset).fit(EXERCISE[:n], BODY[:n])
    assert_allclose(ours.predict(EXERCISE), peer.predict(EXERCISE), rtol=1e-6)
    assert_allclose(ours.score(EXERCISE, BODY), peer.score(EXERCISE, BODY), rtol=1e-6)


def test_kernel_ridge_with_several_targets():
    peer = kernel_ridge.KernelRidge(2, kernel="rbf", gamma=1 / 5000).fit(EXERCISE, BODY)
    assert_allclose(kc.KernelRidge(kc.RBF(50), 0.1).fit(EXERCISE, BODY).coef_, peer.dual_coef_)
    make = partial(kc.KernelRidge, kc.RBF(50), 0.1, offset=True)
    alone = [make().fit(EXERCISE, y).predict(EXERCISE) for y in BODY.T]
    assert_allclose(make().fit(EXERCISE, BODY).predict(EXERCISE).T, alone)
    with pytest.raises(ValueError, match="y must have shape"):
        kc.SVR(kc.RBF(), 1, 0.1).fit(EXERCISE, BODY)


@pytest.mark.parametrize(
    ("k", "peer"),
    [
        (kc.RBF(ELLS), gp.RBF(ELLS)),
        (kc.Matern(1.5, list(ELLS)), gp.Matern(ELLS, nu=1.5)),
        (kc.RationalQuadratic(2, ELLS), lambda X, Z: gp.RationalQuadratic(1, 2)(X / ELLS, Z / ELLS)),
        (
            kc.Periodic(20, ELLS),
            lambda X, Z: np.prod(
                [gp.ExpSineSquared(ELLS[j], 20)(X[:, [j]], Z[:, [j]]) for j in range(13)], 0
            ),
        ),
    ],
)
def test_a_lengthscale_for_each_input(k, peer):
    X = np.round(WINE * 1024) / 1024
    assert_allclose(k(X), peer(X, X))
    assert_allclose(k(X[:9] + 1.7e9, X + 1.7e9), peer(X[:9], X), rtol=1e-11)
    assert k.is_psd and k == eval(repr(k), vars(kc.kernels))
    with pytest.raises(ValueError, match="X has 2 columns, but there are 13 lengthscales"):
        k(X[:, :2])


def test_each_lengthscale_reaches_neighbours_and_features():
    X, ells = np.random.default_rng(0).normal(size=(600, 2)), np.array([0.3, 4])
    for k in (kc.RBF(ells), 1e9 * kc.RBF(ells) + 1e-9 * kc.RBF(1e3)):
        found = kc.KernelNeighbors(k, 3).fit(X, np.ones(600)).neighbors(X[:50] + 0.01)
        expected = neighbors.NearestNeighbors().fit(X / ells).kneighbors((X[:50] + 0.01) / ells, 3, False)
        assert_array_equal(found, expected)
    F = kc.FourierFeatures(kc.RBF(ells), 20_000)(X[:20])
    assert_allclose(F @ F.T, kc.RBF(ells)(X[:20]), atol=0.04)
    with pytest.raises(ValueError, match="2 lengthscales"):
        kc.FourierFeatures(kc.RBF(ells), 9)(WINE)


@pytest.mark.parametrize("bad", [[], [1, 0], [1, np.nan], ["1"], [[1, 2]]])
def test_bad_lengthscales(bad):
    for family in (kc.RBF, lambda _: kc.EditDistance([1, 2])):
        with pytest.raises(ValueError, match="lengthscale must be"):
            family(bad)


@pytest.mark.parametrize("d", [1, 2, 3, 4])
@pytest.mark.parametrize(
    ("function", "k"),
    [
        (np.dot, kc.Linear()),
        (lambda X, Z: (X @ Z.T + 1) ** 2, kc.Polynomial(2)),
        (lambda x, z: np.exp(-np.sum((x - z) ** 2) / 2), kc.RBF()),
        (gp.RBF(2), kc.RBF(2)),
    ],
)
def test_a_plain_function_is_a_kernel_but_is_not_proved(function, k, d):
    X, y = WINE[::9, :d], KIND[::9]
    for Model, setting in [(kc.KernelRidge, 0.1), (kc.SVC, 0.1), (kc.KernelNeighbors, 1)]:
        model = Model(function, setting).fit(X, y)
        assert_allclose(model.predict(X[:3] + 0.1), Model(k, setting).fit(X, y).predict(X[:3] + 0.1))
        assert not model.kernel.is_psd and not (k + model.kernel).is_psd
    assert_allclose(kc.loo_errors([function], [0.1], X, y), kc.loo_errors([k], [0.1], X, y))


def test_a_function_of_words():
    K = kc.FunctionKernel(lambda a, b: len(set(a) & set(b)))(["cat", "hat"], ["that"])
    assert K.tolist() == [[2], [3]]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x, z: -np.abs(x - z).sum(), "not positive semi-definite"),
        (lambda x, z: x[0], "not symmetric"),
        (lambda x, z: x * z, "one number for two points"),
        (lambda x, z: np.nan, "kernel function contains NaN"),
        (lambda x: x, "positional argument"),
    ],
)
def test_a_bad_function_is_refused(function, message):
    with pytest.raises(ValueError, match=message):
        kc.SVC(function, 100).fit(WINE[::20], KIND[::20])


def test_cross_validation_of_any_model():
    folds = model_selection.PredefinedSplit(np.arange(175) % 5)
    X, y = WINE[:175, :3], NAMES[:175] == "grignolino"
    for model, values, make in [
        (partial(kc.SVC, offset=True), [1e-4, 1e-2], lambda lam: svm.SVC(C=1 / (280 * lam), gamma=0.5)),
        (kc.KernelNeighbors, [1, 7], neighbors.KNeighborsClassifier),
    ]:
        expected = [1 - model_selection.cross_val_score(make(v), X, y, cv=folds).mean() for v in values]
        assert_allclose(kc.cv_errors([kc.RBF()], values, X, y, model=model), [expected])
    grid = [kc.RBF(), kc.Linear()], [0.01, 1], X, WINE[:175, 5]
    assert_allclose(kc.cv_errors(*grid, model=kc.KernelRidge), kc.cv_errors(*grid))
    with pytest.raises(ValueError, match="model must be"):
        kc.cv_errors(*grid, model=kc.SVC(kc.RBF(), 1))


@pytest.mark.parametrize(
    "model",
    [
        kc.Ridge(0.1, kc.Monomials(1), offset=True),
        kc.KernelRidge(kc.RBF(4) + 1, 1e-3),
        kc.SVR(kc.RBF(4), 1e-3, 0.1),
        kc.KernelNeighborsRegressor(kc.RBF(), 3),
        kc.GaussianProcess(kc.RBF(4), 0.1),
        kc.KernelLogistic(gp.RBF(4), 1e-3),
        kc.SVC(kc.RBF(4), 1e-3),
        kc.KernelNeighbors(kc.RBF(), 3),
    ],
    ids=lambda model: type(model).__name__,
)
def test_in_a_pipeline(model):
    labels = hasattr(model.fit(WINE, KIND), "classes_")
    copy = base.clone(model)
    assert copy.get_params() == model.get_params() and not hasattr(copy, "columns_")
    assert (base.is_classifier(copy), base.is_regressor(copy)) == (labels, not labels)
    pipeline, folds = (
        make_pipeline(StandardScaler(), copy),
        model_selection.KFold(3, shuffle=True, random_state=0),
    )
    scores = partial(model_selection.cross_val_score, pipeline, RAW, KIND, cv=folds)
    assert_allclose(scores(), scores(scoring="accuracy" if labels else "r2"))
    assert scores().min() > 0.75
    assert_allclose(
        pickle.loads(pickle.dumps(pipeline.fit(RAW, KIND))).predict(RAW), model.predict(WINE), atol=1e-6
    )


def test_grid_search_reaches_the_kernels_parameters():
    lams, ells, X, y = np.array([1e-4, 0.1]), np.array([1.0, 5]), WINE[:175, 1:], WINE[:175, 0]
    search = model_selection.GridSearchCV(
        kc.KernelRidge(kc.RBF(), 1),
        {"lam": lams, "kernel__lengthscale": ells},
        scoring="neg_mean_squared_error",
        cv=model_selection.PredefinedSplit(np.arange(175) % 5),
    ).fit(X, y)
    assert_allclose(
        -search.cv_results_["mean_test_score"], kc.cv_errors(map(kc.RBF, ells), lams, X, y).ravel()
    )
    with pytest.raises(ValueError, match="not fitted"):
        search.best_estimator_.set_params(kernel__lengthscale=2).predict(X)
    with pytest.raises(ValueError, match="no setting 'C', only kernel, lam"):
        search.best_estimator_.set_params(C=1)


def test_scikit_learn_is_optional():
    code = "import sys; sys.modules['sklearn'] = None; import kernelcourse as kc; x = [1, 2, 3]; "
    code += "print(kc.SVC(kc.RBF(), 1).set_params(lam=1e-3).fit(x, x).score(x, x))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "1.0"
