"""What `slopewise compare` prints."""

from typing import Any

from core.analysis import Analysis
from core.cli.output import print_json, print_table
from core.compare import tables
from core.compare.run import Comparison, compare


def show(analysis: Analysis, as_json: bool) -> None:
    comparison = compare(analysis)
    if as_json:
        print_json(_record(comparison))
        return
    print(comparison.verdict.sentence)
    if comparison.shared.folds:
        print()
        print_table(tables.model_rows(comparison))
        print(tables.basis(comparison.shared), *tables.model_notes(comparison), sep="\n")


def _record(comparison: Comparison) -> dict[str, Any]:
    shared = comparison.shared
    return {
        "models": [_model(comparison, name) for name in comparison.names],
        "current": comparison.current,
        "preferred": comparison.verdict.choice,
        "verdict": comparison.verdict.sentence,
        "rows": {"train": shared.available, "compared": shared.rows},
        "folds": len(shared.folds),
    }


def _model(comparison: Comparison, name: str) -> dict[str, Any]:
    result, difference = comparison.results[name], comparison.difference(name)
    return {
        "name": name,
        "cv_rmse": result.scores.rmse,
        "cv_mae": result.scores.mae,
        "cv_r2": result.scores.r2,
        **{f"cv_{name}": value for name, value in result.scores.more.items()},
        "difference": {"estimate": difference.value, "ci_low": difference.low, "ci_high": difference.high},
        "note": result.note or None,
    }
