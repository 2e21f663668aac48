"""The comparison as rounded text, for the page and the command line alike."""

import math

import pandas as pd

from core.analysis import Analysis
from core.compare.models import label_for
from core.compare.run import Comparison
from core.compare.shared_folds import ModelScores, SharedFolds
from core.evaluate.coefficients import Coefficient
from core.words import NO_NUMBER, count, decimals, listing, number

SCORE_TIPS = {
    "RMSE": "rmse",
    "MAE": "mae",
    "R²": "r2",
    "Error in the chances": "root brier",
    "Log loss": "log loss",
    "AUC": "auc",
}


def score_names(result: ModelScores) -> list[str]:
    """Models are judged by the first. For chances, the RMSE is the root of the Brier score."""
    return list(SCORE_TIPS)[3:] if result.scores.more else list(SCORE_TIPS)[:3]


def _scores(result: ModelScores) -> list[str]:
    scores = result.scores
    size, share = (scores.more["log_loss"], scores.more["auc"]) if scores.more else (scores.mae, scores.r2)
    return [number(scores.rmse, 4), number(size, 4), decimals(share, 3)]


def _beside(difference: float, rmse: float) -> str:
    """To the decimal places of the RMSE that it is a difference from, unless it dwarfs that."""
    if not 1e-5 < rmse < 1e15 or abs(difference) > 100 * rmse:
        return number(difference)
    return decimals(difference, max(0, 3 - math.floor(math.log10(rmse))))


def label(comparison: Comparison, name: str) -> str:
    return label_for(comparison.shared.spec, name) + (" (yours)" if name == comparison.current else "")


def model_rows(comparison: Comparison) -> pd.DataFrame:
    rows, ours = [], comparison.results.get(comparison.current, ModelScores()).scores.rmse
    for name in comparison.names:
        result, difference = comparison.results.get(name), comparison.difference(name)
        if result is None:
            cells = ["…"] * 5
        elif not result.folds:
            cells = [NO_NUMBER] * 4 + ["not fitted"]
        elif name == comparison.current or math.isnan(difference.value):
            cells = [*_scores(result), NO_NUMBER, NO_NUMBER]
        else:
            value, low, high = (_beside(v, ours) for v in (difference.value, difference.low, difference.high))
            cells = [*_scores(result), ("+" if difference.value > 0 else "") + value, f"{low} to {high}"]
        rows.append([label(comparison, name), *cells])
    headings = score_names(comparison.results.get(comparison.current, ModelScores()))
    return pd.DataFrame(rows, columns=["Model", *headings, "Against yours", "95% interval"])


def model_notes(comparison: Comparison) -> list[str]:
    """Why a model was not fitted, or what held it back."""
    return [f"{label_for(comparison.shared.spec, name)}: {r.note}" for name, r in comparison.results.items() if r.note]


def basis(shared: SharedFolds) -> str:
    """What the scores rest on."""
    rows = f"the {count(shared.available, 'training row')}"
    if shared.sampled:
        rows = f"one seeded sample of {shared.rows:,} of {rows}, a size that keeps this quick"
    forward = " Each fold learns from earlier rows only." if shared.split.forward else ""
    target = shared.design.target
    units = "in chances, from 0 to 1" if target.family.predicts_chance else f"in the units of {target.name}"
    return (
        f"Every model is cross-validated on the same {count(len(shared.folds), 'fold')} of {rows}.{forward} "
        f"Errors are {units}."
    )


def pinned_scores(results: tuple[ModelScores, ModelScores]) -> pd.DataFrame:
    rows = [[name, *_scores(result)] for name, result in zip(("Pinned", "Current"), results, strict=True)]
    return pd.DataFrame(rows, columns=["Model", *score_names(results[1])])


def pinned_coefficients(current: Analysis, pinned: Analysis) -> pd.DataFrame:
    """Each as its own Model page has them; a dash where it lacks the term."""
    before, after = ({(c.term.features, c.term.name): c for c in a.coefficients} for a in (pinned, current))
    rows = []
    for key in after | before:
        (raw_before, scaled_before), (raw_after, scaled_after) = _pair(before.get(key)), _pair(after.get(key))
        rows.append([key[1], raw_before, raw_after, scaled_before, scaled_after])
    return pd.DataFrame(rows, columns=["Term", "Pinned", "Current", "Pinned, standardized", "Current, standardized"])


def _pair(coefficient: Coefficient | None) -> tuple[str, str]:
    if coefficient is None:
        return NO_NUMBER, NO_NUMBER
    if coefficient.repeats is not None:
        return "dropped", "dropped"
    return number(coefficient.raw.value, 4), number(coefficient.standardized.value, 4)


def outline(analysis: Analysis) -> str:
    """'mpg from weight and year (Least squares, 392 rows)'."""
    terms = listing((term.name for term in analysis.design.terms if term.parts), 8)
    rows = count(len(analysis.in_sample.rows), "row")
    return (
        f"{analysis.design.target.label} from {terms} ({analysis.spec.family.method(analysis.spec.estimator)}, {rows})"
    )
