"""Tables of rounded text, for the page, the report and the command line alike."""

import math

import pandas as pd

from core.analysis import Analysis
from core.evaluate.scores import Scores
from core.explain.notes import thinly_supported
from core.fit.covariance import Estimate
from core.words import NO_NUMBER, count, decimals, number, p_value


def _interval(estimate: Estimate) -> str:
    return NO_NUMBER if math.isnan(estimate.low) else f"{number(estimate.low)} to {number(estimate.high)}"


def coefficient_rows(analysis: Analysis) -> pd.DataFrame:
    rows, thin = [], thinly_supported(analysis)
    for c in analysis.coefficients:
        # In an exact fit, what should be zero comes out as rounding.
        rounding = analysis.in_sample.exact and abs(c.standardized.value) < 1e-10 * analysis.in_sample.spread
        rounding = rounding and abs(c.raw.value) < 1e-10 * analysis.in_sample.spread
        rows.append(
            {
                "Term": c.term.name + (f" (only {count(thin[c.term.name], 'row')})" if c.term.name in thin else ""),
                "Raw": "dropped" if c.repeats is not None else "0" if rounding else number(c.raw.value, 4),
                "Raw interval": _interval(c.raw),
                "Standard error": number(c.raw.error),
                "p-value": p_value(c.raw.p),
                "Standardized": "0" if rounding else number(c.standardized.value, 4),
                "Standardized interval": _interval(c.standardized),
                "Beta": decimals(c.beta, 3),
            }
        )
    frame = pd.DataFrame(rows)
    if analysis.covariance is None or analysis.in_sample.exact:
        return frame[["Term", "Raw", "Standardized", "Beta"]]
    return frame


def score_rows(analysis: Analysis) -> pd.DataFrame:
    test, cv = analysis.test, analysis.cv
    scored: dict[str, Scores] = {}
    if test:
        scored |= {"Model, test rows": test.scores, "Baseline, test rows": test.baseline}
        if test.last_value:
            scored["Last known value, test rows"] = test.last_value
    if cv and analysis.cv_baseline:
        scored |= {"Model, cross-validated": cv.scores, "Baseline, cross-validated": analysis.cv_baseline}
    rows = [(name, decimals(s.r2, 3), number(s.rmse, 4), number(s.mae, 4)) for name, s in scored.items()]
    return pd.DataFrame(rows, columns=["Score", "R²", "RMSE", "MAE"])


def summary_rows(analysis: Analysis) -> pd.DataFrame:
    """On the fitted rows and the fitted scale."""
    summary, in_sample, spec = analysis.summary, analysis.in_sample, analysis.spec
    r2 = "R²" if spec.intercept else "Uncentred R²"
    degrees = f"{in_sample.rank - spec.intercept:,} and {in_sample.dof:,}"
    rows = {
        f"{r2} on the fitted rows": decimals(summary.r2, 4),
        "Adjusted R²" if spec.intercept else "Adjusted uncentred R²": decimals(summary.adjusted_r2, 4),
        "Residual standard deviation": number(summary.residual_sd, 4),
        f"Classical F, on {degrees} degrees of freedom": number(summary.f, 4),
        "p-value of F": p_value(summary.f_p),
        "AIC": decimals(summary.aic, 2),
        "BIC": decimals(summary.bic, 2),
    }
    return pd.DataFrame([row for row in rows.items() if row[1] != NO_NUMBER], columns=["Statistic", "Value"])


def joint_test_rows(analysis: Analysis) -> pd.DataFrame:
    rows = [(test.name, str(test.terms), number(test.f, 4), p_value(test.p)) for test in analysis.summary.joint]
    return pd.DataFrame(rows, columns=["All terms with", "Terms", "F", "p-value"])
