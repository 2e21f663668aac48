"""What every estimator provides, and what it is given to fit."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np

if TYPE_CHECKING:
    from core.fit.solve import Solution


class Problem(Protocol):
    """The rows to fit. Rows and residuals are multiplied by the square roots of their weights."""

    @property
    def solution(self) -> "Solution":
        """The least-squares solution."""

    @property
    def intercept(self) -> bool:
        """Whether the first term is the intercept."""

    @property
    def total_weight(self) -> float:
        """The sum of the weights or, without any, the number of rows."""

    @property
    def generalised(self) -> bool:
        """Whether this is one round of a generalised linear model, whose y changes from round to round."""

    def standardized(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns the R factor of [X y] on standardized terms, and the matrix that converts their coefficients back."""

    def orthonormal(self, purpose: str) -> np.ndarray:
        """Returns the whole of X times R⁻¹. If that is past the size limit, the refusal names `purpose`."""

    def residuals(self, coefficients: np.ndarray) -> np.ndarray:
        """Returns y − X @ coefficients."""


@dataclass(frozen=True, eq=False)
class Fit:
    """An estimator's answer. From `path`, the coefficients have a column for each penalty."""

    coefficients: np.ndarray
    kept: np.ndarray  # a mask of the terms that have a coefficient
    converged: bool = True
    covariance: np.ndarray | None = None  # on the orthonormal columns, if the estimator has one of its own


@dataclass(frozen=True)
class ScriptContext:
    """What an estimator must know to write its lines of the exported script."""

    weighted: bool
    intercept: bool
    rounding: float  # the error allowed in a standardized coefficient, in the target's units
    generalised: bool = False  # `y` and `w` are one round's working values, and `total` is the rows' own weight

    def weights(self, keyword: str, expression: str = "w[seen]") -> str:
        """Returns the argument that passes the weights to a call, or nothing if there are none."""
        return f", {keyword}={expression}" * self.weighted


@dataclass(frozen=True)
class Estimator(ABC):
    """Other code asks for the traits below, and never for an estimator's name."""

    name: ClassVar[str]  # in links and on the command line
    label: ClassVar[str]  # as a heading
    phrase: ClassVar[str]  # within a sentence
    advantage: ClassVar[str] = ""  # what it means when this estimator predicts better than least squares

    least_squares: ClassVar[bool] = False  # least-squares theory holds: sandwich errors, F, AIC, exact leverage
    no_intervals: ClassVar[str] = ""  # the reason, if it never has any
    penalties: ClassVar[tuple[float, ...]] = ()  # those to choose among, strongest first
    reweights: ClassVar[bool] = False  # refitted with new weights in turn, it gives a generalised linear model
    selects_terms: ClassVar[bool] = False  # a penalty sets some coefficients to exactly zero
    resists_outliers: ClassVar[bool] = False
    needs_whole_matrix: ClassVar[bool] = False  # it passes over all rows many times, so it is slow and size-limited

    script_imports: ClassVar[tuple[str, ...]] = ()
    script_rounding: ClassVar[float] = 1e-8  # in a standardized coefficient, as a share of the target's spread

    def __str__(self) -> str:
        return self.name

    @property
    def penalised(self) -> bool:
        return bool(self.penalties)

    @abstractmethod
    def fit(self, problem: Problem, penalty: float | None) -> Fit:
        """Returns the coefficients of the design's own columns."""

    def path(self, problem: Problem, penalties: np.ndarray, rough: bool = False) -> Fit:
        """Returns the fit at each of the falling `penalties`. A `rough` one is only good for choosing among them."""
        raise NotImplementedError(f"{self.label} takes no penalty.")

    @abstractmethod
    def script_lines(self, context: ScriptContext) -> Iterator[str]:
        """Yields Python that fits `y[seen]` on the frame `A`, and leaves the coefficients in the series `b`."""

    def is_tied(self, problem: Problem, coefficients: np.ndarray) -> bool:
        """Returns whether other coefficients may fit exactly as well as these."""
        return False

    def script_objective(self, context: ScriptContext) -> str:
        """Returns Python for a quantity that all tied answers share, given their coefficients `each`."""
        return "X.loc[seen] @ each"
