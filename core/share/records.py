"""Results as the records that `slopewise fit --json` prints."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from core.analysis import Analysis
from core.checks.finding import Finding, Fix
from core.checks.fixes import recommended
from core.checks.run import findings
from core.evaluate.coefficients import Coefficient


def check_record(finding: Finding, fixes: Sequence[Fix]) -> dict[str, Any]:
    return {
        "name": finding.name,
        "status": finding.status,
        "message": finding.message,
        "at_stake": finding.threat and finding.threat.what,
        "changes_answer": bool(finding.threat and finding.threat.to_answer),
        "statistics": dict(finding.statistics),
        "fixes": [fix.label for fix in fixes],
    }


def previewed_checks(analysis: Analysis) -> list[dict[str, Any]]:
    """Returns the checks with only the fixes that Diagnostics recommends. Each is cross-validated to find that out."""
    return [check_record(finding, recommended(analysis, finding.fixes)) for finding in findings(analysis)]


def coefficient_record(coefficient: Coefficient) -> dict[str, Any]:
    raw, standardized = coefficient.raw, coefficient.standardized
    return {
        "term": coefficient.term.name,
        "estimate": raw.value,
        "std_error": raw.error,
        "p_value": raw.p,
        "ci_low": raw.low,
        "ci_high": raw.high,
        "standardized": standardized.value,
        "standardized_ci_low": standardized.low,
        "standardized_ci_high": standardized.high,
        "beta": coefficient.beta,
    }


def parts_record(analysis: Analysis) -> list[dict[str, Any]]:
    return [asdict(part) for part in analysis.parts.values()]


def regression_record(analysis: Analysis) -> dict[str, Any]:
    split, test, cv, baseline = analysis.split, analysis.test, analysis.cv, analysis.cv_baseline
    table = analysis.table
    used, tested = table.cases(split.rows), table.cases(test.rows) if test else 0
    return {
        "rows": {"read": len(table.base or table), "used": used, "train": used - tested, "test": tested},
        "target": analysis.spec.target,
        "family": analysis.spec.family,
        "coefficients": [coefficient_record(coefficient) for coefficient in analysis.coefficients],
        "fit": asdict(analysis.summary) | {"penalty": analysis.model.penalty, "converged": analysis.model.converged},
        **({"parts": parts_record(analysis)} if analysis.model.prior else {}),
        "test": test
        and {
            "model": test.scores.by_name,
            "baseline": test.baseline.by_name,
            "last_value": test.last_value and test.last_value.by_name,
            "gain": {"estimate": test.gain.value, "ci_low": test.gain.low, "ci_high": test.gain.high},
        },
        "cv": cv and baseline and {"model": cv.scores.by_name, "baseline": baseline.by_name, "folds": cv.count},
        "checks": [check_record(finding, finding.fixes) for finding in findings(analysis)],
    }
