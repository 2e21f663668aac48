"""What every family provides. The defaults are those of a target that is fitted as it stands."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.estimators.base import ScriptContext
from core.spec.spec import Spec
from core.words import number


@dataclass(frozen=True)
class Family(ABC):
    """The link between the target's own units and the fitted scale, and the words for a change on that scale."""

    identity_link: ClassVar[bool] = True  # the two scales are the same

    @abstractmethod
    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        """Returns whether this family is meant for a target with these values."""

    def link(self, values: np.ndarray) -> np.ndarray:
        return values

    def inverse_link(self, fitted: np.ndarray) -> np.ndarray:
        return fitted

    def mean_factor(self, residuals: np.ndarray, weights: np.ndarray | None) -> float:
        """Returns what the inverse link must be multiplied by to give the target's mean."""
        return 1.0

    def label(self, name: str) -> str:
        """Returns the target's name on the fitted scale."""
        return name

    def size(self, change: float, digits: int) -> str:
        """Returns a change on the fitted scale as the user should read it, without its sign."""
        return number(abs(change), digits)

    def change_phrase(self, name: str, size: str, rises: bool) -> str:
        """Returns what a feature goes with, such as '6.4 less mpg'."""
        return f"{size} {'more' if rises else 'less'} {name}"

    def range_phrase(self, name: str, fall: str, rise: str) -> str:
        """Returns the same for an interval that spans zero."""
        return f"anything from {fall} less to {rise} more {name}"

    def model_notes(self, column: str, yes: str | None) -> list[str]:
        """Returns what a reader must know to understand the predictions."""
        return []

    def coefficient_notes(self, name: str) -> list[str]:
        """Returns what a reader must know to understand the coefficients."""
        return []

    def spreadsheet_mean(self, linear: str, mean_factor: str) -> str:
        """Returns the spreadsheet formula of the prediction, given that of the linear predictor."""
        return linear

    def script_link(self, values: str) -> str:
        """Returns Python for the target on the fitted scale."""
        return values

    def script_mean(self, context: ScriptContext) -> Iterator[str]:
        """Yields Python that turns `predicted` from the fitted scale into the target's own units."""
        yield from ()
