"""What every family provides. The defaults are those of a target that is fitted as it stands."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from core.estimators.base import ScriptContext
from core.spec.spec import Spec
from core.words import spoken


@dataclass(frozen=True)
class Family(ABC):
    """The link between the target's own units and the fitted scale, and the words for a change on that scale."""

    identity_link: ClassVar[bool] = True  # the two scales are the same
    predicts_chance: ClassVar[bool] = False  # predictions are probabilities
    average_effects: ClassVar[bool] = False  # effects are told in the target's own units, averaged over the rows
    in_own_units: ClassVar[bool] = True  # effects are amounts of the target, and not percent or points
    ratio_name: ClassVar[str] = ""  # what the exponential of a coefficient is called, if it has a name
    error_name: ClassVar[str] = "typical miss"  # the RMSE, within a sentence

    @abstractmethod
    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        """Returns whether this family is meant for a target with these values."""

    def refusal(self, spec: Spec, values: np.ndarray) -> str:
        """Returns why this family cannot fit a target with these values, or an empty text."""
        return ""

    def transform(self, values: np.ndarray) -> np.ndarray:
        """Returns the target as the fit takes it."""
        return self.link(values)

    def link(self, values: np.ndarray) -> np.ndarray:
        return values

    def inverse_link(self, fitted: np.ndarray) -> np.ndarray:
        return fitted

    def smearing(self, residuals: np.ndarray, weights: np.ndarray | None) -> float:
        """Returns the average over the residuals that `mean` needs (Duan 1983)."""
        return 1.0

    def mean(self, fitted: np.ndarray, smearing: float) -> np.ndarray:
        """Returns the target's mean. For a transformed target, the inverse link alone would be nearer the median."""
        return self.inverse_link(fitted)

    def derivatives(self, fitted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the first two of the inverse link. Only a family with `average_effects` needs them."""
        raise NotImplementedError

    def more_scores(self, actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None) -> dict[str, float]:
        """Returns the scores that this family has beside R², RMSE and MAE."""
        return {}

    def label(self, name: str) -> str:
        """Returns the target's name on the fitted scale."""
        return name

    def readable(self, change: float) -> float:
        """Returns an effect in the units that the user should read it in."""
        return change

    def units(self, name: str) -> str:
        """Returns those units, as an axis would name them."""
        return f"Difference in {name}"

    def size(self, change: float, digits: int) -> str:
        """Returns an effect as text, without its sign."""
        return spoken(abs(self.readable(change)), digits)

    def change_phrase(self, name: str, size: str, rises: bool) -> str:
        """Returns what a feature goes with, such as '6.4 less in mpg'."""
        return f"{size} {'more' if rises else 'less'} in {name}"

    def model_notes(self, column: str, yes: str | None) -> list[str]:
        """Returns what a reader must know to understand the predictions."""
        return []

    def coefficient_notes(self, name: str) -> list[str]:
        """Returns what a reader must know to understand the coefficients."""
        return []

    def spreadsheet_mean(self, linear: str, smearing: str) -> str:
        """Returns the spreadsheet formula of the prediction, given that of the linear predictor."""
        return linear

    def script_link(self, values: str) -> str:
        """Returns Python for the target on the fitted scale."""
        return values

    def script_mean(self, context: ScriptContext) -> Iterator[str]:
        """Yields Python that turns `predicted`, as the `trained` model gives it, into the target's own units."""
        yield from ()
