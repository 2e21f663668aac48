"""Ridge regression: least squares with a penalty on the squared coefficients."""

from collections.abc import Iterator

import numpy as np

from core.estimators.base import ScriptContext
from core.estimators.constrained import Constrained, scikit_learn_lines


class Ridge(Constrained):
    name, label, phrase = "ridge", "Ridge", "ridge"
    penalties = tuple(np.logspace(2, -6, 41).tolist())
    script_imports = ("from sklearn.linear_model import Ridge",)

    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        from sklearn.linear_model import ridge_regression

        targets = np.tile(y[:, None], len(penalties))
        return ridge_regression(x, targets, penalties, solver="svd").reshape(len(penalties), -1).T, True

    def script_lines(self, context: ScriptContext) -> Iterator[str]:
        rows = "total" if context.generalised else "w[seen].sum()" if context.weighted else "len(A)"
        return scikit_learn_lines("Ridge", f"penalty * {rows}, solver='svd'", context)
