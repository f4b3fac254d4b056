"""The helper package of the kernel methods course. Each part loads on first use."""

from importlib import import_module
from typing import Any

_PARTS = {
    "kernels": "Kernel Linear Polynomial Geometric RBF Matern RationalQuadratic Periodic Sigmoid Spectrum "
    "EditDistance direct_sum tensor_product find_counterexample Monomials Nystrom FourierFeatures",
    "models": "Ridge KernelRidge KernelLogistic SVC SVR KernelNeighbors KernelNeighborsRegressor "
    "cv_errors loo_errors",
    "exercises": "check hint",
    "study": "progress compare",
}
_HOMES = {name: part for part, names in _PARTS.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in (*_PARTS, "datasets", "proofs", "widgets"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module 'kernelcourse' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "datasets", "proofs"]
