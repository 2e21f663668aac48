"""A Spec fitted to every row of a large table."""

from dataclasses import dataclass
from functools import partial

from core.design.basis import standardizing
from core.errors import SpecError
from core.estimators import OLS
from core.evaluate.coefficients import Coefficient, coefficient_table
from core.evaluate.model import Model
from core.evaluate.summary import Summary, Sums, summary_from
from core.extended import Extended
from core.fit.covariance import Estimate
from core.large import scoring
from core.large.cluster import Cluster
from core.large.errors import Reported, covariance
from core.large.rows import Block, Rows
from core.large.scoring import Scored
from core.large.table import LargeTable
from core.large.totals import Totals
from core.large.training import Trained, train
from core.rows.split import TEST
from core.spec.spec import FamilyName, Spec, StandardErrorKind


@dataclass(frozen=True, eq=False)
class LargeFit:
    spec: Spec
    model: Model
    coefficients: tuple[Coefficient, ...]
    error_kind: StandardErrorKind
    summary: Summary
    test: Scored | None
    gain: Estimate | None
    cv: Scored | None
    folds: int
    read: int  # these count rows
    filtered: int
    used: int
    tested: int


def refusal(spec: Spec) -> str:
    """Returns what keeps a Spec from being fitted to a table in parts, or an empty text."""
    faults = {
        "a forecast": spec.ahead,
        "a split by time, or Newey-West errors": spec.time or spec.error_kind is StandardErrorKind.HAC,
        f"the {spec.family} family": spec.family is not FamilyName.LINEAR,
        spec.estimator.phrase: spec.estimator.name != OLS.name,
        "absorbed columns": spec.absorb,
        "columns that look back in time": spec.over_time,
    }
    what = next((what for what, holds in faults.items() if holds), None)
    return f"With Dask, Slopewise fits only plain least squares, and not {what}; change that setting." if what else ""


def fit_large(table: LargeTable, spec: Spec, cluster: Cluster) -> LargeFit:
    if reason := refusal(spec):
        raise SpecError(reason)
    trained = train(rows := Rows(table, spec, cluster))
    model, count = trained.model, trained.rows(trained.reported)
    reported = Reported(model, trained.precise, trained.reported, spec.error_kind, spec.cluster_column)
    found = rows.total(partial(_measure, reported, trained, spec.group), "Scoring")
    uncertainty, kind = covariance(reported, rows, found, count)

    target, precise = found["fitted target"], trained.precise or Extended.of(model.coefficients)
    change = standardizing(model.design, lambda e: ((own := found["moments", e.column]).mean, own.deviation))
    about_zero = target.squares + target.weight * target.mean**2
    sums = Sums(
        count,
        model.solution.rank,
        found["squares"],
        target.squares if spec.intercept else about_zero,
        found["log weights"],
        found["squares"] <= 1e-22 * target.squares,
    )
    test, gain = scoring.tested(trained, found) or (None, None)
    return LargeFit(
        spec=spec,
        model=model,
        coefficients=coefficient_table(model, precise, uncertainty, change, target.deviation, spec.confidence),
        error_kind=kind,
        summary=summary_from(sums, model, uncertainty, True),
        test=test,
        gain=gain,
        cv=scoring.cross_validated(trained, found),
        folds=len(set(trained.judged) - {TEST}),
        read=len(table),
        filtered=trained.filtered,
        used=sum(trained.sizes.values()),
        tested=trained.sizes[TEST] if test else 0,
    )


def _measure(reported: Reported, trained: Trained, group: str | None, block: Block) -> Totals:
    return reported.sums(block) | scoring.score_sums(trained.judged, group, block)
