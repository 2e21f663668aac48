"""What `slopewise fit` prints."""

from dataclasses import asdict
from typing import Any

from core.analysis import Analysis
from core.checks.finding import Finding
from core.checks.fixes import recommended
from core.checks.run import findings
from core.cli.inputs import note
from core.cli.output import print_json, print_sections
from core.data.table import Table
from core.data.write import to_csv
from core.errors import LimitError
from core.evaluate.coefficients import Coefficient
from core.predict.predictor import Predictions, Predictor, with_predictions
from core.spec.link import Link


def show(analysis: Analysis, link: Link, new: Table | None, as_json: bool, search: dict[str, Any] | None) -> None:
    predictions = Predictor(analysis).predict(new) if new else None
    if as_json:
        more = {"predictions": _predictions(predictions)} if predictions else {}
        print_json(_record(analysis) | more | ({"improve": search} if search else {}) | {"link": _query(link)})
        return
    print_sections(analysis)
    if new and predictions:
        print()
        print(to_csv(with_predictions(analysis, new.frame(), predictions)).decode("utf-8-sig"), end="")


def _query(link: Link) -> str | None:
    try:
        return link.query()
    except LimitError as error:
        note(str(error))
        return None


def _record(analysis: Analysis) -> dict[str, Any]:
    split, test, cv, baseline = analysis.split, analysis.test, analysis.cv, analysis.cv_baseline
    tested = len(test.rows) if test else 0
    used = len(split.rows)
    return {
        "rows": {"read": len(analysis.table), "used": used, "train": used - tested, "test": tested},
        "target": analysis.spec.target,
        "coefficients": [_coefficient(coefficient) for coefficient in analysis.coefficients],
        "fit": asdict(analysis.summary) | {"penalty": analysis.model.penalty, "converged": analysis.model.converged},
        "test": test
        and {
            "model": asdict(test.scores),
            "baseline": asdict(test.baseline),
            "last_value": test.last_value and asdict(test.last_value),
            "gain": {"estimate": test.gain.value, "ci_low": test.gain.low, "ci_high": test.gain.high},
        },
        "cv": cv and baseline and {"model": asdict(cv.scores), "baseline": asdict(baseline), "folds": len(cv.folds)},
        "checks": [_check(analysis, finding) for finding in findings(analysis)],
    }


def _check(analysis: Analysis, finding: Finding) -> dict[str, Any]:
    return {
        "name": finding.name,
        "status": finding.status,
        "message": finding.message,
        "statistics": dict(finding.statistics),
        "fixes": [fix.label for fix in recommended(analysis, finding.fixes)],
    }


def _coefficient(coefficient: Coefficient) -> dict[str, Any]:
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


def _predictions(found: Predictions) -> list[dict[str, Any]]:
    columns = {
        "estimate": found.estimate,
        "low": found.low,
        "high": found.high,
        "extrapolated": found.extrapolated,
        "average_low": found.average_low,
        "average_high": found.average_high,
        "note": found.notes,
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
