"""What a check gives: a verdict, the picture that shows it, and the repairs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

import numpy as np

from core.analysis import Analysis
from core.spec.spec import Spec

TITLES = {
    "counts": "Rows that stand for many",
    "controls": "The controls",
    "family": "The kind of model",
    "separation": "Perfect separation",
    "events": "The rarer answer",
    "calibration": "Calibration",
    "overlap": "Comparable groups",
    "variation": "What the estimate rests on",
    "leakage": "Leaks",
    "linearity": "Bends and interactions",
    "influence": "Influential rows",
    "independence": "Related rows",
    "overfit": "Overfitting",
    "missing": "Missing and capped values",
    "variance": "Spread of the misses",
    "collinearity": "Overlapping features",
    "normality": "Large or lopsided misses",
    "lack_of_fit": "Against the repeats",
    # Of a forecast
    "naive": "Against a simple rule",
    "band": "The band",
    "unusual": "Unusual periods",
    "reach": "How far ahead",
    # Of a change
    "drift": "Moving together beforehand",
    "earlier_date": "A made-up earlier date",
    "one_group": "Single groups",
    "history": "The time before",
    "switching": "Groups that do not fit",
}


class Status(StrEnum):
    """Worst first."""

    PROBLEM = auto()
    CAUTION = auto()
    OK = auto()
    NOT_APPLICABLE = auto()

    @property
    def rank(self) -> int:
        return list(Status).index(self)

    @property
    def raised(self) -> bool:
        return self in (Status.PROBLEM, Status.CAUTION)

    @property
    def label(self) -> str:
        return ("Problem", "Caution", "Passed", "Not judged")[self.rank]


class View(StrEnum):
    """The kinds of picture."""

    RESIDUALS = auto()  # against the predictions
    FEATURE = auto()  # residuals against one feature
    INTERACTION = auto()  # residuals against a feature, split by another
    WEEKDAY = auto()  # residuals by that of a date
    MONTH = auto()
    SPREAD = auto()
    QUANTILES = auto()
    LEVERAGE = auto()
    INFLATION = auto()
    ORDER = auto()  # residuals by a time column or, with none, by row
    GROUPS = auto()
    TARGET = auto()  # the target against one feature
    DUPLICATES = auto()
    ERRORS = auto()  # on rows seen and unseen
    GAPS = auto()
    HISTOGRAM = auto()  # of the target
    CALIBRATION = auto()
    OVERLAP = auto()  # of the groups that an effect compares


@dataclass(frozen=True)
class Plot:
    view: View
    columns: tuple[str, ...] = ()
    without: tuple[int, ...] = ()  # it is of the model refitted without these rows

    def subject(self, analysis: Analysis) -> Analysis:
        """Returns the analysis to draw."""
        return analysis.refitted(analysis.spec, np.array(self.without)) if self.without else analysis


@dataclass(frozen=True)
class Fix:
    label: str
    spec: Spec
    reason: str = ""  # why the score is no way to judge this fix; empty if it is
    rival: Spec | None = None  # a simpler fix, which this one must beat to be worth showing


@dataclass(frozen=True)
class Threat:
    what: str  # such as "the predictions"
    to_answer: bool  # whether that is the answer to the user's question, and the app does not already deal with it


@dataclass(frozen=True)
class Finding:
    name: str
    status: Status
    message: str
    fixes: tuple[Fix, ...] = ()
    plot: Plot | None = None
    rows: tuple[int, ...] = ()  # positions in the table that it points to
    columns: tuple[str, ...] = ()  # columns outside the Spec that it relies on
    statistics: Mapping[str, float] = field(default_factory=dict)
    gist: str = ""  # of a caution or a problem: a clause for the one-line summary
    threat: Threat | None = None  # of a caution or a problem

    @property
    def shown(self) -> Status:
        """`status` says how large the fault is.

        It is shown as a problem only if it changes the answer that was asked for.
        """
        return (
            Status.CAUTION
            if self.status is Status.PROBLEM and self.threat and not self.threat.to_answer
            else self.status
        )

    @property
    def in_full(self) -> str:
        return f"{self.message} At stake: {self.threat.what}." if self.threat else self.message

    @property
    def title(self) -> str:
        return TITLES[self.name]
