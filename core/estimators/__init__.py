"""The rules that choose coefficients, one in each file. `base.py` says what an estimator provides.

To add one, write its file and list it below; `ridge.py` and `huber.py` are short examples. These files import SciPy,
scikit-learn and statsmodels only when they fit, because the command line reads this list just to print its help.
"""

from core.estimators.additive import Additive
from core.estimators.base import Estimator
from core.estimators.huber import Huber
from core.estimators.lasso import Lasso
from core.estimators.least_absolute import LeastAbsoluteDeviations
from core.estimators.least_squares import LeastSquares
from core.estimators.nonnegative import NonNegative
from core.estimators.ridge import Ridge

# Simplest first: of models that predict equally well, Compare prefers the earlier.
ESTIMATORS: dict[str, Estimator] = {
    each.name: each
    for each in (LeastSquares(), NonNegative(), Ridge(), Lasso(), Huber(), LeastAbsoluteDeviations(), Additive())
}
OLS = ESTIMATORS["ols"]
