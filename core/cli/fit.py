"""What `slopewise fit` prints."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

import pandas as pd

from core.analysis import Analysis
from core.checks.fixes import recommended
from core.checks.run import findings
from core.cli import predictions
from core.cli.effect import effect_record
from core.cli.forecast import forecast_record
from core.cli.output import print_json, print_sections, print_table
from core.cli.records import check_record, coefficient_record, query
from core.data.table import Table
from core.explain.shares import shares
from core.forecast.forecast import Forecast
from core.spec.link import Link
from core.words import percent


def show(analysis: Analysis, link: Link, new: Table | None, options: Namespace, search: dict[str, Any] | None) -> None:
    if options.json:
        record = _record(analysis) | ({"improve": search} if search else {})
        if analysis.spec.effect:
            record["effect"] = effect_record(analysis)
        if options.shares:
            record["shares"] = shares(analysis).by_feature
        lists = {"predictions": predictions.records(analysis, new, options.solve)} if new else {}
        print_json(record | {"link": query(link)}, **lists)
        return
    print_sections(analysis)
    if options.shares:
        rows = [(name, percent(share, 1)) for name, share in shares(analysis).by_feature.items()]
        print_table(pd.DataFrame(rows, columns=["Feature", "Share of R²"]))
    if new:
        predictions.print_csv(analysis, new, options.solve)


def show_forecast(forecast: Forecast, link: Link, options: Namespace) -> None:
    if options.json:
        print_json(forecast_record(forecast) | {"link": query(link)})
    else:
        print_sections(forecast)


def _record(analysis: Analysis) -> dict[str, Any]:
    split, test, cv, baseline = analysis.split, analysis.test, analysis.cv, analysis.cv_baseline
    tested = len(test.rows) if test else 0
    used = len(split.rows)
    return {
        "rows": {"read": len(analysis.table), "used": used, "train": used - tested, "test": tested},
        "target": analysis.spec.target,
        "family": analysis.spec.family,
        "coefficients": [coefficient_record(coefficient) for coefficient in analysis.coefficients],
        "fit": asdict(analysis.summary) | {"penalty": analysis.model.penalty, "converged": analysis.model.converged},
        "test": test
        and {
            "model": test.scores.by_name,
            "baseline": test.baseline.by_name,
            "last_value": test.last_value and test.last_value.by_name,
            "gain": {"estimate": test.gain.value, "ci_low": test.gain.low, "ci_high": test.gain.high},
        },
        "cv": cv and baseline and {"model": cv.scores.by_name, "baseline": baseline.by_name, "folds": len(cv.folds)},
        "checks": [check_record(finding, recommended(analysis, finding.fixes)) for finding in findings(analysis)],
    }
