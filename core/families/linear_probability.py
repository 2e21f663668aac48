"""A yes/no target that is fitted as 1 and 0, so that a prediction reads as a chance."""

import numpy as np

from core.families.base import Family
from core.spec.spec import Spec
from core.words import quoted


class InPoints(Family):
    """The words of a family whose effects are changes in a chance."""

    in_own_units = False

    def readable(self, change: float) -> float:
        return 100 * change

    def units(self, name: str) -> str:
        return f"Difference in the chance of {name}, in points"

    def change_phrase(self, name: str, size: str, rises: bool) -> str:
        return f"a chance of {name} that is {size} points {'higher' if rises else 'lower'}"


class LinearProbability(InPoints):
    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        return bool(((values == 0) | (values == 1)).all())

    def model_notes(self, column: str, yes: str | None) -> list[str]:
        return [
            f"{quoted(column)} is fitted as 1 for {quoted(yes or '1')} and 0 otherwise. A prediction "
            "reads as a chance, but a line can leave the range from 0 to 1."
        ]
