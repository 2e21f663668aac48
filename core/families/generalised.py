"""The base of generalised linear models with a canonical link, which are fitted by reweighted least squares."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from core.families.base import Family
from core.spec.spec import FamilyName, Spec


class Generalised(Family):
    """The link applies to the target's mean, so the target itself is never transformed."""

    name: ClassVar[FamilyName]
    identity_link = False
    script_family: ClassVar[str]  # in statsmodels

    def suits(self, spec: Spec, values: np.ndarray) -> bool:
        return spec.family is self.name

    def transform(self, values: np.ndarray) -> np.ndarray:
        return values

    def script_link(self, values: str) -> str:
        return values

    @abstractmethod
    def variance(self, mean: np.ndarray) -> np.ndarray:
        """Returns the variance of a target with this mean, which is also the slope of the inverse link."""

    @abstractmethod
    def start(self, actual: np.ndarray) -> np.ndarray:
        """Returns means that are near the target's values and have a link, to begin the fit from."""

    @abstractmethod
    def firth_shift(self, mean: np.ndarray) -> np.ndarray:
        """Returns what Firth's (1993) correction adds to a row's target, for each unit of its leverage."""

    @abstractmethod
    def log_likelihood(self, actual: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """Returns each row's part of the log-likelihood."""

    @abstractmethod
    def interval(
        self, seen: tuple[np.ndarray, np.ndarray], fitted: np.ndarray, error: np.ndarray, tail: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Returns the two ends of the interval for new rows.

        `seen` has actual and predicted values of the model's own rows. `fitted` is the new rows' linear predictor,
        `error` its standard error or NaN, and `tail` the chance to leave out on each side.
        """
