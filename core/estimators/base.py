"""What every estimator provides, and what it is given to fit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np

if TYPE_CHECKING:
    from core.fit.rotated import Rotated
    from core.fit.solve import Solution


@dataclass(frozen=True, eq=False)
class Block:
    """Columns that can share a penalty: a feature's line, its curve, a category's levels, or a pair's product."""

    features: tuple[str, ...]  # none for the intercept
    basis: np.ndarray  # terms by any: its columns are X @ basis, and their coefficients are alike beforehand
    free: bool = False  # it takes no penalty
    curved: bool = False


@dataclass(frozen=True, eq=False)
class Prior:
    """A quadratic penalty, |root @ coefficients|², which stands for a normal prior."""

    root: np.ndarray
    dropped: np.ndarray  # a mask of the terms that it holds at zero
    scale: float  # the variance of the noise that it was chosen with


class Problem(Protocol):
    """The rows to fit. Rows and residuals are multiplied by the square roots of their weights."""

    @property
    def r(self) -> np.ndarray:
        """The triangular factor of [X y]."""

    @property
    def blocks(self) -> list[Block]:
        """Together their bases span all the terms."""

    @property
    def cases(self) -> int:
        """The number of observations, less any intercepts that are not among the terms."""

    @property
    def known_scale(self) -> float | None:
        """The variance of the noise, if the family fixes it."""

    def solution_under(self, root: np.ndarray) -> "Solution":
        """Returns the least-squares solution under the penalty of a `Prior`."""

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

    def orthonormal(self, purpose: str) -> "Rotated":
        """Returns the whole of X times R⁻¹. If that is past the size limit, the refusal names `purpose`."""

    def residuals(self, coefficients: np.ndarray) -> np.ndarray:
        """Returns y − X @ coefficients."""


@dataclass(frozen=True, eq=False)
class EstimatorResult:
    """An estimator's answer. From `path`, the coefficients have a column for each penalty."""

    coefficients: np.ndarray
    kept: np.ndarray  # a mask of the terms that have a coefficient
    converged: bool = True
    covariance: np.ndarray | None = None  # on the orthonormal columns, if the estimator has one of its own
    prior: Prior | None = None
    solution: "Solution | None" = None  # under the prior


@dataclass(frozen=True)
class ScriptContext:
    """What an estimator must know to write its lines of the exported script."""

    weighted: bool
    intercept: bool
    family: str  # of a generalised linear model, its name in statsmodels; otherwise empty
    exposure: bool

    def weights(self, keyword: str, expression: str = "w[rows]") -> str:
        """Returns the argument that passes the weights to a call, or nothing if there are none."""
        return f", {keyword}={expression}" if self.weighted else ""

    @property
    def glm(self) -> str:
        """Python for the generalised linear model, not yet fitted."""
        exposure = ", exposure=exposure[rows]" if self.exposure else ""
        return f"sm.GLM(y[rows], X.loc[rows], sm.families.{self.family}(){exposure}{self.weights('var_weights')})"


@dataclass(frozen=True)
class ScriptFit:
    """The body of the script's `fit(rows)`, which returns a fitted model of `y[rows]` on `X.loc[rows]`."""

    lines: list[str]
    scikit_learn: bool = False  # the model is scikit-learn's, and not statsmodels'
    standardized: bool = False  # `X` must have standardized numbers
    caveat: str = ""  # why its coefficients can only come close to ours


@dataclass(frozen=True)
class Estimator(ABC):
    """Other code asks for the traits below, and never for an estimator's name."""

    name: ClassVar[str]  # in links and on the command line
    label: ClassVar[str]  # as a heading
    phrase: ClassVar[str]  # within a sentence
    advantage: ClassVar[str] = ""  # what it means when this estimator predicts better than least squares

    least_squares: ClassVar[bool] = False  # least-squares theory holds: F, AIC, exact leverage
    has_sandwich: ClassVar[bool] = False  # it takes every kind of standard error
    by_block: ClassVar[bool] = False  # it chooses a penalty for each `Block`, and its terms are made for that
    no_intervals: ClassVar[str] = ""  # the reason, if it never has any
    penalties: ClassVar[tuple[float, ...]] = ()  # those to choose among, strongest first
    reweights: ClassVar[bool] = False  # refitted with new weights in turn, it gives a generalised linear model
    selects_terms: ClassVar[bool] = False  # a penalty sets some coefficients to exactly zero
    resists_outliers: ClassVar[bool] = False
    needs_whole_matrix: ClassVar[bool] = False  # it passes over all rows many times, so it is slow and size-limited

    def __str__(self) -> str:
        return self.name

    @property
    def penalised(self) -> bool:
        return bool(self.penalties)

    @property
    def shrinks(self) -> bool:
        """Whether it holds coefficients back, and so has an answer even with more terms than rows."""
        return self.penalised or self.by_block

    def settled(self, prior: Prior | None) -> "Estimator":
        """Returns the estimator that keeps to this prior, so that the rounds of a generalised model can converge."""
        return self

    def memory(self, rows: int, terms: int) -> int:
        """Returns the bytes that a fit takes, beyond those of least squares and of holding the matrix."""
        return 0

    @abstractmethod
    def fit(self, problem: Problem, penalty: float | None) -> EstimatorResult:
        """Returns the coefficients of the design's own columns."""

    def path(self, problem: Problem, penalties: np.ndarray, rough: bool = False) -> EstimatorResult:
        """Returns the fit at each of the falling `penalties`. A `rough` one is only good for choosing among them."""
        raise NotImplementedError(f"{self.label} takes no penalty.")

    @abstractmethod
    def script(self, context: ScriptContext) -> ScriptFit:
        """Returns how the exported script fits it."""
