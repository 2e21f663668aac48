"""A number that is fitted as it stands."""

import numpy as np

from core.families.base import Family
from core.spec.spec import Spec


class Linear(Family):
    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        return True
