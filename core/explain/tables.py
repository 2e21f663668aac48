"""Tables of rounded text, for the page, the report and the command line alike."""

import math

import numpy as np
import pandas as pd

from core.analysis import Analysis
from core.evaluate.scores import Scores
from core.explain.folded import folded_coefficients
from core.explain.notes import thinly_supported
from core.fit.covariance import Estimate
from core.words import NO_NUMBER, count, decimals, number, p_value

_NEED_ERRORS = ("Ratio interval", "Raw interval", "Standard error", "p-value", "Standardized interval")


def interval_text(estimate: Estimate) -> str:
    return NO_NUMBER if math.isnan(estimate.low) else f"{number(estimate.low)} to {number(estimate.high)}"


def coefficient_rows(analysis: Analysis) -> pd.DataFrame:
    rows, thin, coefficients = [], thinly_supported(analysis), folded_coefficients(analysis)
    for c in coefficients:
        # In an exact fit, what should be zero comes out as rounding.
        rounding = analysis.in_sample.exact and abs(c.standardized.value) < 1e-10 * analysis.in_sample.spread
        rounding = rounding and abs(c.raw.value) < 1e-10 * analysis.in_sample.spread
        rows.append(
            {
                "Term": c.term.name + (f" (only {count(thin[c.term.name], 'row')})" if c.term.name in thin else ""),
                "Raw": "dropped" if c.repeats is not None else "0" if rounding else number(c.raw.value, 4),
                "Standardized": "0" if rounding else number(c.standardized.value, 4),
                "Raw interval": interval_text(c.raw),
                "p-value": p_value(c.raw.p),
                "Standard error": number(c.raw.error),
                "Standardized interval": interval_text(c.standardized),
                "Beta": decimals(c.beta, 3),
            }
        )
    frame = pd.DataFrame(rows)
    if name := analysis.design.target.family.ratio_name:
        with np.errstate(over="ignore"):
            ratios = np.exp([(c.raw.value, c.raw.low, c.raw.high) for c in coefficients]).tolist()
        frame = frame.drop(columns="Beta")
        frame.insert(3, name, [_ratio(value) for value, _, _ in ratios])
        frame.insert(
            4,
            "Ratio interval",
            [NO_NUMBER if math.isnan(low) else f"{_ratio(low)} to {_ratio(high)}" for _, low, high in ratios],
        )
    if analysis.covariance is None or analysis.in_sample.exact:
        return frame[[name for name in frame if name not in _NEED_ERRORS]]
    return frame


def _ratio(value: float) -> str:
    """A ratio near 1 gets the digits that set it apart from 1."""
    return number(value, 3 if not 0 < abs(value - 1) < 0.1 else min(9, 2 - math.floor(math.log10(abs(value - 1)))))


SCORE_TIPS = {
    "Typical error (RMSE)": "rmse",
    "Average error (MAE)": "mae",
    "Explained (R²)": "r2",
    "Surprise (log loss)": "log loss",
    "Squared error (Brier)": "brier",
    "Ranking (AUC)": "auc",
}


def score_texts(scores: Scores, digits: int = 3) -> dict[str, str]:
    """Returns the three scores to show, by their labels."""
    first, second, share = scores.more.values() if scores.more else (scores.rmse, scores.mae, scores.r2)
    labels = list(SCORE_TIPS)[3:] if scores.more else list(SCORE_TIPS)[:3]
    return dict(zip(labels, [number(first, digits), number(second, digits), decimals(share, 3)], strict=True))


def score_rows(analysis: Analysis) -> pd.DataFrame:
    test, cv = analysis.test, analysis.cv
    scored: dict[str, Scores] = {}
    if test:
        scored |= {"Model, test rows": test.scores, "Baseline, test rows": test.baseline}
        if test.last_value:
            scored["Last known value, test rows"] = test.last_value
    if cv and analysis.cv_baseline:
        scored |= {"Model, cross-validated": cv.scores, "Baseline, cross-validated": analysis.cv_baseline}
    return pd.DataFrame([{"Score": name, **score_texts(each, 4)} for name, each in scored.items()])


def summary_rows(analysis: Analysis) -> pd.DataFrame:
    """On the fitted rows and the fitted scale."""
    summary, in_sample, spec = analysis.summary, analysis.in_sample, analysis.spec
    r2 = "Share of the deviance explained" if analysis.design.working else "R²" if spec.intercept else "Uncentred R²"
    degrees = f"{in_sample.rank - spec.intercept:,} and {in_sample.dof:,}"
    rows = {
        f"{r2} on the fitted rows": decimals(summary.r2, 4),
        "Adjusted R²" if spec.intercept else "Adjusted uncentred R²": decimals(summary.adjusted_r2, 4),
        "Residual standard deviation": number(summary.residual_sd, 4),
        f"Classical F, on {degrees} degrees of freedom": number(summary.f, 4),
        "p-value of F": p_value(summary.f_p),
        "Deviance": number(summary.deviance, 6),
        "Null deviance": number(summary.null_deviance, 6),
        "AIC": decimals(summary.aic, 2),
        "BIC": decimals(summary.bic, 2),
    }
    return pd.DataFrame([row for row in rows.items() if row[1] != NO_NUMBER], columns=["Statistic", "Value"])


def joint_test_rows(analysis: Analysis) -> pd.DataFrame:
    rows = [(test.name, str(test.terms), number(test.f, 4), p_value(test.p)) for test in analysis.summary.joint]
    return pd.DataFrame(rows, columns=["All terms with", "Terms", "F", "p-value"])
