"""What scikit-learn's Pipeline, clone, cross_val_score and GridSearchCV ask of a model."""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from kernelcourse.arrays import Checked


@dataclass(eq=False)
class Model(Checked):
    """A dataclass whose fields are its settings. What `fit` finds has a name that ends in an underscore."""

    _estimator_type = "regressor"  # or "classifier" or "transformer"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings by name. `deep` adds those of the kernel or features, as in "kernel__lengthscale"."""
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, value in list(params.items()):
            if deep and is_dataclass(value):
                params |= {f"{name}__{field.name}": getattr(value, field.name) for field in fields(value)}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change settings, by the names of `get_params`. The model must then be fitted again."""
        vars(self).pop("columns_", None)  # which every `fit` sets last
        for key, value in sorted(params.items()):
            if key not in (known := self.get_params()):
                raise ValueError(f"{type(self).__name__} has no setting {key!r}, only {', '.join(known)}")
            name, _, inner = key.partition("__")
            setattr(self, name, replace(known[name], **{inner: value}) if inner else value)
        self.__post_init__()
        return self

    def score(self: Any, X: ArrayLike, y: ArrayLike) -> float:
        """The share of labels that are predicted rightly. For numbers, R², averaged over the targets."""
        predicted, y = self.predict(X), np.asarray(y)
        if y.shape != predicted.shape:
            raise ValueError(f"y must have shape {predicted.shape}, like the predictions, but has {y.shape}")
        if self._estimator_type == "classifier":
            return float(np.mean(predicted == y))
        errors, spread = np.mean((y - predicted) ** 2, axis=0), y.var(axis=0)
        if not np.all(spread > 0):
            raise ValueError("y must vary and be finite, since R² divides by its variance")
        return float(np.mean(1 - errors / spread))

    def __sklearn_clone__(self) -> Self:
        return replace(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        kind = self._estimator_type
        own = {f"{kind}_tags": getattr(utils, f"{kind.title()}Tags")()}
        return utils.Tags(kind, utils.TargetTags(required=kind != "transformer"), **own)
