"""A yes/no target that is fitted as 1 and 0, so that a prediction reads as a chance."""

import numpy as np

from core.families.base import Family
from core.spec.spec import Spec
from core.words import number, quoted


class LinearProbability(Family):
    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        return bool(((values == 0) | (values == 1)).all())

    def size(self, change: float, digits: int) -> str:
        return number(100 * abs(change), digits)

    def change_phrase(self, name: str, size: str, rises: bool) -> str:
        return f"a chance of {name} that is {size} points {'higher' if rises else 'lower'}"

    def range_phrase(self, name: str, fall: str, rise: str) -> str:
        return f"a chance of {name} from {fall} points lower to {rise} higher"

    def model_notes(self, column: str, yes: str | None) -> list[str]:
        return [
            f"{quoted(column)} is fitted as 1 for {quoted(yes or '1')} and 0 otherwise. A prediction "
            "reads as a chance, but a line can leave the range from 0 to 1."
        ]
