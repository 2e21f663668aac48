"""How the target relates to the linear predictor, one family in each file. `base.py` says what a family provides.

To add one, write its file and list it below; `poisson.py` is an example.
"""

from core.families.base import Family
from core.families.linear import Linear
from core.families.linear_probability import LinearProbability
from core.families.log_linear import LogLinear
from core.families.logistic import Logistic
from core.families.poisson import Poisson
from core.families.root_linear import RootLinear

# The first that suits a target is taken.
FAMILIES: tuple[Family, ...] = (Logistic(), Poisson(), LogLinear(), RootLinear(), LinearProbability(), Linear())
