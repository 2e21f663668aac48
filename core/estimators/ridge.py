"""Ridge regression: least squares with a penalty on the squared coefficients."""

import numpy as np

from core.estimators.base import ScriptContext, ScriptFit
from core.estimators.constrained import Constrained, penalised_glm_script, scikit_learn_script


class Ridge(Constrained):
    name, label, phrase = "ridge", "Ridge", "ridge"
    penalties = tuple(np.logspace(2, -6, 41).tolist())

    def slopes(self, x: np.ndarray, y: np.ndarray, penalties: np.ndarray, rough: bool) -> tuple[np.ndarray, bool]:
        if rough:  # twice as quick as the singular values, for half their digits
            values, vectors = np.linalg.eigh(x.T @ x)
            return vectors @ ((y @ x @ vectors)[:, None] / (values[:, None] + penalties)), True
        from sklearn.linear_model import ridge_regression

        targets = np.tile(y[:, None], len(penalties))
        return ridge_regression(x, targets, penalties, solver="svd").reshape(len(penalties), -1).T, True

    def script(self, context: ScriptContext) -> ScriptFit:
        if context.family:
            return penalised_glm_script(0, context)
        total = "w[rows].sum()" if context.weighted else "len(rows)"
        return scikit_learn_script("Ridge", f"alpha=penalty * {total}", context)
