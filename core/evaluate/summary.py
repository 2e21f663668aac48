"""The classical summary of a fit on its own rows, as R prints it. None of this measures performance."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.table import Table
from core.distributions import f_sf
from core.evaluate.baselines import MeanModel
from core.evaluate.in_sample import ROUNDING, InSample
from core.evaluate.inference import Inference
from core.evaluate.model import FittedModel
from core.evaluate.totals import Moments
from core.fit.covariance import Covariance


@dataclass(frozen=True)
class JointTest:
    name: str
    terms: int
    f: float
    p: float


@dataclass(frozen=True)
class Summary:
    r2: float  # uncentred if there is no intercept
    residual_sd: float
    adjusted_r2: float = np.nan
    f: float = np.nan
    f_p: float = np.nan
    aic: float = np.nan
    bic: float = np.nan
    joint: tuple[JointTest, ...] = ()
    # Of a generalised linear model, whose `r2` is the share of the null deviance that it explains.
    deviance: float = np.nan
    null_deviance: float = np.nan


@dataclass(frozen=True)
class Sums:
    """All that the summary of a line needs of its rows."""

    rows: int
    squares: float  # of the weighted residuals
    target: Moments  # on the fitted scale
    log_weights: float

    @classmethod
    def of(cls, in_sample: InSample) -> "Sums":
        weights, actual = in_sample.weights, in_sample.fitted + in_sample.residuals
        weight = len(actual) if weights is None else float(weights.sum())
        target = Moments(weight, float(np.average(actual, weights=weights)), weight * in_sample.spread**2)
        log_weights = 0.0 if weights is None else float(np.log(weights).sum())
        return cls(len(actual), float(in_sample.weighted @ in_sample.weighted), target, log_weights)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(*(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))


def summarise(model: FittedModel, inference: Inference, table: Table, least_squares: bool) -> Summary:
    in_sample = inference.in_sample
    if model.design.working:
        found = log_likelihoods(model, MeanModel.fit(model.design, table, in_sample.rows), table, in_sample)
        return generalised_summary(found, table.cases(in_sample.rows), model, inference.covariance, least_squares)
    sums = Sums.of(in_sample)
    if table.frequencies is not None and in_sample.weights is not None:
        cases, bundle = table.frequencies[in_sample.rows], table.bundle
        target = Moments(sums.target.weight * bundle, sums.target.mean, sums.target.squares * bundle)
        sums = Sums(int(cases.sum()), sums.squares * bundle, target, cases @ np.log(in_sample.weights * bundle / cases))
    return summary_from(sums, model, inference.covariance, least_squares)


def summary_from(sums: Sums, model: FittedModel, covariance: Covariance | None, least_squares: bool) -> Summary:
    rows, squares, target, intercept = sums.rows, sums.squares, sums.target, model.design.intercept
    total = target.squares if intercept else target.squares + target.weight * target.mean**2
    dof = max(0, rows - model.rank)
    residual_sd = float(np.sqrt(squares / dof)) if dof else np.nan
    if not total:
        return Summary(np.nan, residual_sd)
    r2, slopes = 1 - squares / total, model.rank - intercept
    if not least_squares or not dof:
        return Summary(r2, residual_sd)
    adjusted = 1 - squares / total * (rows - intercept) / dof
    if squares <= ROUNDING**2 * target.squares:
        return Summary(r2, residual_sd, adjusted)
    f = (total - squares) / slopes / (squares / dof) if slopes else np.nan
    deviance = rows * (np.log(2 * np.pi * squares / rows) + 1) - sums.log_weights
    parameters = model.rank + 1  # R counts the variance too
    return Summary(
        r2=r2,
        residual_sd=residual_sd,
        adjusted_r2=adjusted,
        f=f,
        f_p=f_sf(f, slopes, dof),
        aic=float(deviance + 2 * parameters),
        bic=float(deviance + np.log(rows) * parameters),
        joint=_joint_tests(model, covariance),
    )


def log_likelihoods(model: FittedModel, baseline: MeanModel, table: Table, in_sample: InSample) -> np.ndarray:
    """Returns those of the saturated model, of this one and of the baseline. They add up over blocks of rows."""
    design, rows, family = model.design, in_sample.rows, model.design.target.generalised
    assert family
    actual, weights = design.target.actual(table, rows), design.weights(table, rows)
    means = actual, model.back_transform(in_sample.fitted), actual - baseline.residuals(table, rows)[0]
    weights = np.ones(len(rows)) if weights is None else weights * table.bundle
    return np.array([weights @ family.log_likelihood(actual, mean) for mean in means])


def generalised_summary(
    likelihoods: np.ndarray, cases: int, model: FittedModel, covariance: Covariance | None, plain: bool
) -> Summary:
    best, ours, null = likelihoods.tolist()
    deviance, null_deviance = 2 * (best - ours), 2 * (best - null)
    summary = Summary(1 - deviance / (null_deviance or np.nan), np.nan, deviance=deviance, null_deviance=null_deviance)
    aic, bic = (price * model.rank - 2 * ours for price in (2, float(np.log(cases))))
    return replace(summary, aic=aic, bic=bic, joint=_joint_tests(model, covariance)) if plain else summary


def _joint_tests(model: FittedModel, covariance: Covariance | None) -> tuple[JointTest, ...]:
    """For each feature with several terms, its interactions included, and each interaction with several."""
    design = model.design
    if covariance is None:
        return ()
    tests = []
    for features in dict.fromkeys(term.features for term in design.terms if term.parts):
        terms = np.logical_and.reduce([model.kept, *map(design.terms_of, features)])
        if terms.sum() > 1:
            f, p = covariance.joint_test(model.coefficients, terms)
            tests.append(JointTest(" × ".join(features), int(terms.sum()), f, p))
    return tuple(tests)
