"""The Spec: every choice that changes a number. A widget, a fix and a link each only make a new one."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import Any, Self

from core import limits
from core.errors import LimitError, SpecError
from core.estimators import OLS
from core.estimators.base import Estimator
from core.questions.predict.question import PREDICT
from core.spec.computed import Computed
from core.spec.question import Question
from core.words import quoted


class StandardErrorKind(StrEnum):
    """The kinds of standard error."""

    HC3 = "hc3"
    HC1 = "hc1"
    CLASSICAL = "classical"
    HAC = "hac"
    CLUSTER = "cluster"
    JACKKNIFE = "jackknife"

    @property
    def grouped(self) -> bool:
        return self in (StandardErrorKind.CLUSTER, StandardErrorKind.JACKKNIFE)

    @property
    def for_related_rows(self) -> bool:
        """Whether it allows for rows that go together, in groups or in time."""
        return self.grouped or self is StandardErrorKind.HAC

    @property
    def label(self) -> str:
        return {
            "hc3": "robust (HC3)",
            "hc1": "robust (HC1, as in Stata)",
            "classical": "classical, as in Excel and R",
            "hac": "Newey-West, for a time series",
            "cluster": "clustered (HC1)",
            "jackknife": "cluster jackknife",
        }[self]


class FamilyName(StrEnum):
    """How the target varies about its prediction. `core.families` has each one's behaviour."""

    LINEAR = "linear"
    LOGISTIC = "logistic"
    POISSON = "poisson"

    @property
    def label(self) -> str:
        return {"linear": "A line", "logistic": "Logistic, for yes or no", "poisson": "Poisson, for counts"}[self]

    def method(self, estimator: Estimator) -> str:
        """Returns an estimator's name under this family. Only a line is fitted by least squares."""
        if self is FamilyName.LINEAR:
            return estimator.label
        return "Maximum likelihood" if estimator.least_squares else estimator.label.removesuffix(" least squares")


class PeriodName(StrEnum):
    HOUR = "hour"
    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


class Combine(StrEnum):
    """How several rows become one."""

    SUM = "sum"
    MEAN = "mean"


@dataclass(frozen=True)
class Feature:
    column: str
    degree: int = 1  # the number of terms in its curve; 1 is a straight line
    log: bool = False
    category: bool = False  # treat numbers or dates as levels; words always are
    reference: str | None = None
    month: bool = False
    weekday: bool = False
    basis: str = "polynomial"  # the kind of curve, by its name in `core.design.terms`
    pool: int = 0  # levels with fewer rows than this become one level

    def __post_init__(self) -> None:
        if not 1 <= self.degree <= self.most_terms:
            what = "A degree runs" if self.basis == Feature.basis else "A smooth curve's terms number"
            raise LimitError(f"{what} from 1 to {self.most_terms}; choose one in that range.")
        if self.pool < 0:
            raise SpecError("The fewest rows for a level cannot be negative.")

    @property
    def most_terms(self) -> int:
        return limits.MAX_DEGREE if self.basis == Feature.basis else limits.MAX_SPLINE_TERMS


@dataclass(frozen=True)
class LevelFilter:
    """Keep the rows that have one of these levels; with none named, keep all."""

    column: str
    levels: tuple[str, ...]


@dataclass(frozen=True)
class RangeFilter:
    """Keep the rows from `low` to `high`, both included; `None` is no bound."""

    column: str
    low: float | date | None = None
    high: float | date | None = None


Filter = LevelFilter | RangeFilter


@dataclass(frozen=True)
class Spec:
    target: str = ""  # empty until chosen
    features: tuple[Feature, ...] = ()
    log_target: bool = False
    root_target: bool = False
    family: FamilyName = FamilyName.LINEAR
    yes: str | None = None  # the target's level that counts as 1, against all the others
    threshold: float = 0.5  # a row is flagged if its chance is at least this
    exposure: str | None = None  # the column that a count is a rate of
    interactions: tuple[tuple[str, str], ...] = ()
    intercept: bool = True
    absorb: tuple[str, ...] = ()  # columns whose levels each get an intercept of their own, which is not reported
    question: Question = PREDICT
    period: PeriodName | None = None  # of a lag, a forecast or a change; None: found from the times
    holidays: str = ""  # a country's code, and perhaps a region's: AU-VIC
    computed: tuple[Computed, ...] = ()

    counts: str | None = None  # each row stands for this many identical cases
    out_of: str | None = None  # the target is a number of successes, or a share, of this many trials
    independent: bool = False  # the user has said that no column groups the rows
    weights: str | None = None
    filters: tuple[Filter, ...] = ()
    left_out: frozenset[int] = frozenset()  # positions in the table, from 0
    fill: bool = False
    blank_level: bool = False  # a gap in a category is a level of its own
    test_size: float = 0.2
    seed: int = 42
    folds: int = 5
    leave_one_out: bool = False  # the cross-validated score leaves out each row, or each group, in turn
    shuffle: bool = True
    time: str | None = None
    group: str | None = None
    together: bool = False  # identical rows stay on one side of every split
    errors: StandardErrorKind | None = None  # None: the kind that suits the split
    cluster: str | None = None  # the column of grouped errors, if not the group column
    confidence: float = 0.95
    from_training: bool = False  # coefficients come from the training rows alone
    estimator: Estimator = OLS
    penalty: float | None = None  # None: chosen by cross-validation
    searched: bool = False  # a search chose the terms. That changes no number, but it changes what they are worth

    def __post_init__(self) -> None:
        names, made = self.feature_names, [each.name for each in self.computed]
        rules = [
            (0 <= self.test_size <= 0.9, "The test share must be between 0 and 0.9."),
            (0 <= self.seed < 2**32, "The seed must be a whole number from 0 to 4,294,967,295."),
            (2 <= self.folds <= limits.MAX_FOLDS, f"The folds must number from 2 to {limits.MAX_FOLDS}."),
            (0.5 <= self.confidence <= 0.999, "The confidence level must be between 0.5 and 0.999."),
            (0 < self.threshold < 1, "The threshold must be a chance between 0 and 1."),
            (self.penalty is None or 0 < self.penalty < math.inf, "A penalty must be a number above zero."),
            (
                len(self.left_out) <= limits.MAX_LEFT_OUT,
                f"At most {limits.MAX_LEFT_OUT:,} rows can be left out by number; use a filter instead.",
            ),
            (len(made) <= limits.MAX_COMPUTED, f"At most {limits.MAX_COMPUTED} columns can be computed."),
            (len(set(made)) == len(made), "Two computed columns have the same name; give each its own."),
            (
                all(set(each.sources).isdisjoint(made[k:]) for k, each in enumerate(self.computed)),
                "A computed column can build only on those before it, and needs a name of its own.",
            ),
            (len(set(names)) == len(names), "A feature is named twice; name each once."),
            (
                self.target not in names,
                f"{quoted(self.target)} is the target, so it cannot be a feature too.",
            ),
            (
                all(a != b and a in names and b in names for a, b in self.interactions),
                "An interaction needs two different features of the model; add them as features first.",
            ),
            (set(self.question.features) <= set(names), "What is asked about must be a feature; add it as one first."),
            (
                self.target not in (self.counts, self.out_of),
                "The target cannot also say how many cases or trials a row has; choose another column.",
            ),
            (
                not {self.target, *names} & set(self.absorb),
                "A column cannot be absorbed and be the target or a feature too; choose one of the two.",
            ),
        ]
        for holds, message in rules:
            if not holds:
                raise SpecError(message)

    @property
    def feature_names(self) -> list[str]:
        return [feature.column for feature in self.features]

    @property
    def is_complete(self) -> bool:
        """Whether it names enough to be answered. A forecast needs no features."""
        return bool(self.target and (self.features or not self.question.by_regression))

    @property
    def predictors(self) -> list[str]:
        """The columns that the model's terms are built on."""
        return list(dict.fromkeys([*self.feature_names, *self.offsets]))

    @property
    def offsets(self) -> list[str]:
        """The columns that have a part in a prediction, but no term."""
        return [*self.absorb, *filter(None, [self.exposure])]

    @property
    def holds_matrix(self) -> bool:
        """Whether its fit or its errors need all the terms of all rows at once."""
        return bool(self.absorb) or self.error_kind is StandardErrorKind.HAC or self.estimator.needs_whole_matrix

    @property
    def inputs(self) -> list[str]:
        """The columns that a prediction needs. One that is computed within its row gives way to its sources."""
        within_row = {each.name for each in self.computed if not each.over_time}
        return [name for name in self.with_sources(self.predictors, over_time=False) if name not in within_row]

    def with_sources(self, names: Iterable[str], over_time: bool = True) -> list[str]:
        """Returns these columns, then all that they are computed from. Without `over_time`, a lag ends the trail."""
        found = dict.fromkeys(names)
        for each in reversed(self.computed):
            if each.name in found and (over_time or not each.over_time):
                found |= dict.fromkeys(each.sources)
        return list(found)

    @property
    def over_time(self) -> set[str]:
        """The computed columns that read other rows than their own, directly or through a source."""
        found: set[str] = set()
        for each in self.computed:
            if each.over_time or found.intersection(each.sources):
                found.add(each.name)
        return found

    @property
    def logged(self) -> list[str]:
        """The columns whose log is taken, the target among them."""
        return ([self.target] if self.log_target else []) + [feature.column for feature in self.features if feature.log]

    @property
    def error_kind(self) -> StandardErrorKind:
        usual = {"jackknife": self.group, "cluster": self.absorb, "hac": self.time, "hc3": True}
        return self.errors or StandardErrorKind(next(kind for kind, suits in usual.items() if suits))

    @property
    def cluster_column(self) -> str | None:
        """The column that is named for grouped errors. Without one, the fit chooses among the absorbed columns."""
        return (self.cluster or self.group) if self.error_kind.grouped else None

    @property
    def file_columns(self) -> list[str]:
        """Every column that the file must have."""
        made = [each.name for each in self.computed]
        return [name for name in self.with_sources([*self.columns, *made]) if name not in made]

    @property
    def columns(self) -> list[str]:
        """Every column that has a part in the analysis, whether it comes from the file or is computed."""
        roles = [
            *self.offsets,
            *self.question.columns,
            self.counts,
            self.out_of,
            self.weights,
            self.time,
            self.group,
            self.cluster,
            *(f.column for f in self.filters),
        ]
        return [name for name in dict.fromkeys([self.target, *self.feature_names, *roles]) if name]

    def feature(self, column: str) -> Feature:
        for feature in self.features:
            if feature.column == column:
                return feature
        raise SpecError(f"{quoted(column)} is not a feature of the model; add it as one first.")

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def with_target(self, column: str) -> Self:
        if column == self.target:
            return self
        spec = self.without_feature(column).releasing(column).with_family(Spec.family)
        roles = {role: None for role in ("counts", "group", "cluster") if getattr(self, role) == column}
        return spec.but(target=column, yes=None, out_of=None, **roles)

    def counting(self, column: str) -> Self:
        weights = None if self.weights == column else self.weights
        return self.without_feature(column).but(counts=column, weights=weights, out_of=None)

    def out_of_trials(self, column: str) -> Self:
        return self.but(out_of=column, family=FamilyName.LOGISTIC, log_target=False, root_target=False, yes=None)

    def with_family(self, family: FamilyName) -> Self:
        """The target goes back to its own scale."""
        return self.but(family=family, log_target=False, root_target=False, exposure=None, threshold=Spec.threshold)

    def with_features(self, columns: Iterable[str]) -> Self:
        """Exactly these features. Those that stay keep their settings and interactions."""
        known = {feature.column: feature for feature in self.features}
        names = list(dict.fromkeys(columns))
        return self.but(
            features=tuple(known.get(name) or Feature(name) for name in names),
            interactions=tuple(pair for pair in self.interactions if set(pair) <= set(names)),
            absorb=tuple(name for name in self.absorb if name not in names),
            question=self.question.for_features(names, self.with_sources(names)),
        )

    def adding(self, *columns: str) -> Self:
        return self.with_features([*self.feature_names, *columns])

    def without_feature(self, column: str) -> Self:
        return self.with_features(name for name in self.feature_names if name != column)

    def with_feature(self, column: str, **changes: Any) -> Self:
        """Change the settings of one feature: `spec.with_feature("age", degree=2)`."""
        changed = replace(self.feature(column), **changes)
        return self.but(features=tuple(changed if f.column == column else f for f in self.features))

    def absorbing(self, columns: Iterable[str]) -> Self:
        """Exactly these columns are absorbed. One that was a feature stops being one."""
        names = tuple(dict.fromkeys(columns))
        return self.with_features(name for name in self.feature_names if name not in names).but(absorb=names)

    def by_new_units(self, column: str) -> Self:
        """Errors go by this column, and the score is for groups that the model has never seen."""
        spec = self.without_feature(column).releasing(column) if self.features[1:] else self.releasing(column)
        return spec.but(group=column, errors=None, cluster=None, independent=False, together=False)

    def by_known_units(self, column: str) -> Self:
        """Errors go by this column, and the score is for more rows of the groups that the model knows."""
        errors = None if self.estimator.no_intervals else StandardErrorKind.JACKKNIFE
        return self.but(group=None, errors=errors, cluster=errors and column, independent=False)

    def releasing(self, column: str) -> Self:
        return self.but(absorb=tuple(name for name in self.absorb if name != column))

    @property
    def for_fitting(self) -> Self:
        """The Spec without the settings that change only intervals and words. The fit and its scores follow from it."""
        own_cluster = self.cluster if self.error_kind.grouped else None  # its gaps cost rows
        errors = StandardErrorKind.CLUSTER if own_cluster else None
        return self.but(
            question=self.question if self.estimator.by_block else PREDICT,  # it says which blocks are free
            independent=False,
            confidence=Spec.confidence,
            threshold=Spec.threshold,
            errors=errors,
            cluster=own_cluster,
            searched=False,
        )

    def with_curve(self, column: str, degree: int, basis: str = Feature.basis) -> Self:
        """A curve of one term is a straight line in any basis."""
        return self.with_feature(column, degree=degree, basis=basis if degree > 1 else Feature.basis)

    def with_offsets_as_features(self) -> Self:
        """For a model, such as a tree, that has no other way to use those columns."""
        spec = self.adding(*self.offsets).but(exposure=None)
        return spec.but(
            features=tuple(replace(f, category=f.category or f.column in self.absorb) for f in spec.features)
        )

    def straightened(self) -> Self:
        """Returns the Spec with a straight line in place of every curve."""
        return self.but(features=tuple(replace(f, degree=1, basis=Feature.basis) for f in self.features))

    def with_log(self, column: str) -> Self:
        return (
            self.but(log_target=True, root_target=False)
            if column == self.target
            else self.with_feature(column, log=True)
        )

    def with_interaction(self, first: str, second: str) -> Self:
        if {first, second} in map(set, self.interactions):
            return self
        return self.but(interactions=(*self.interactions, (first, second)))

    def with_filter(self, new: Filter) -> Self:
        """A column has one filter; a new one takes its place. Ranges come last, as in a link."""
        filters = ({f.column: f for f in self.filters} | {new.column: new}).values()
        return self.but(filters=tuple(sorted(filters, key=lambda rule: isinstance(rule, RangeFilter))))

    def computing(self, *columns: Computed) -> Self:
        return self.but(computed=tuple(dict.fromkeys([*self.computed, *columns])))

    def with_estimator(self, estimator: Estimator) -> Self:
        """The curves and pairs that Improve found go with their penalties, since they would run wild without."""
        spec = self
        if self.searched and self.estimator.by_block and not estimator.by_block:
            own = (
                f if f.column in self.question.features else replace(f, degree=1, basis=Feature.basis)
                for f in self.features
            )
            pairs = (pair for pair in self.interactions if set(pair) & set(self.question.features))
            spec = self.but(features=tuple(own), interactions=tuple(pairs), searched=False)
        return spec.but(estimator=estimator, penalty=None)

    def leaving_out(self, rows: Iterable[int]) -> Self:
        return self.but(left_out=self.left_out | set(map(int, rows)))

    def without_unused(self) -> Self:
        """Returns the Spec without the computed columns, and any column of clusters, that play no part."""
        spec = self if self.error_kind.grouped else self.but(cluster=None)
        used = spec.with_sources(spec.columns)
        return spec.but(computed=tuple(each for each in spec.computed if each.name in used))

    def without_column(self, column: str) -> Self:
        """Takes out every use of the column, and all that is computed from it. A target becomes unchosen."""
        if built_on_it := next((each.name for each in self.computed if column in each.sources), None):
            return self.without_column(built_on_it).without_column(column)
        spec = self.with_target("") if column == self.target else self.without_feature(column).releasing(column)
        spec = spec.but(computed=tuple(each for each in spec.computed if each.name != column))
        if column in spec.question.columns:
            spec = spec.but(question=PREDICT)
        roles = {
            role: None
            for role in ("exposure", "counts", "out_of", "weights", "time", "group", "cluster")
            if getattr(spec, role) == column
        }
        spec = spec.but(filters=tuple(f for f in spec.filters if f.column != column), **roles)
        return spec.but(errors=None) if spec.error_kind.grouped and not (spec.cluster_column or spec.absorb) else spec
