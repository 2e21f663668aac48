"""A fit to all rows, in words and rounded tables."""

import pandas as pd

from core.analysis import Analysis
from core.explain.tables import interval_text, score_texts
from core.large.fitting import LargeFit
from core.words import NO_NUMBER, count, listing, number, p_value, percent, spoken


def headline(fit: LargeFit, sample: Analysis | None) -> str:
    if sample and (answered := fit.spec.question.answerer.of_coefficients(fit.over(sample))):
        return answered[0]
    if not (scored := fit.test or fit.cv):
        return "The model is fitted, but too few rows could be set aside to score it."
    where = f"on {count(fit.tested, 'row')} that the model never saw" if fit.test else "in cross-validation"
    verdict = "" if not fit.gain or fit.gain.low > 0 else " The model is not shown to be better."
    if scored.model.more:
        return (
            f"The model ranks a row with {fit.model.design.target.name} above one without "
            f"{percent(scored.model.more['auc'])} of the time, {where}. Guessing does so half the time."
        )
    return (
        f"Predictions of {fit.model.design.target.name} are typically off by {spoken(scored.model.rmse)}, {where}. "
        f"Guessing the average is off by {spoken(scored.baseline.rmse)}.{verdict}"
    )


def notes(fit: LargeFit) -> list[str]:
    others = fit.read - fit.used - fit.filtered
    lost = [f"{count(fit.filtered, 'row')} outside the filters"] if fit.filtered else []
    if others:
        lost.append(f"{count(others, 'row')} with a missing value, of zero weight or left out by hand")
    dropped = [c.term.name for c in fit.coefficients if c.repeats is not None]
    return [
        f"{fit.used:,} of {fit.read:,} rows are used; not used are {listing(lost)}."
        if lost
        else f"All {fit.read:,} rows are used.",
        f"The standard errors are {fit.error_kind.label}.",
        "The split is seeded, but it is not that of scikit-learn's train_test_split.",
        *([f"Dropped, since other terms already say the same: {listing(dropped)}."] if dropped else []),
    ]


def score_rows(fit: LargeFit, sample: Analysis | None = None) -> pd.DataFrame:
    """With the sample's analysis, its scores stand beside those of all rows."""
    rows = []
    for kind, scored, theirs in (
        ("test rows", fit.test, sample and sample.test and (sample.test.scores, sample.test.baseline)),
        ("cross-validated", fit.cv, sample and sample.cv and (sample.cv.scores, sample.cv_baseline)),
    ):
        for place, (name, scores) in enumerate(
            {"Model": scored.model, "Baseline": scored.baseline}.items() if scored else ()
        ):
            texts = score_texts(scores, 4)
            if sample:
                beside = number(own.rmse, 4) if theirs and (own := theirs[place]) else NO_NUMBER
                texts = {"Typical error, all rows": number(scores.rmse, 4), "In the sample": beside}
            rows.append({"Score": f"{name}, {kind}", **texts})
    return pd.DataFrame(rows)


def coefficient_rows(fit: LargeFit, sample: Analysis | None = None) -> pd.DataFrame:
    """With the sample's analysis, its coefficients stand beside those of all rows."""
    theirs, rows = {c.term.name: c.raw for c in sample.coefficients} if sample else {}, []
    for c in fit.coefficients:
        value = "dropped" if c.repeats is not None else number(c.raw.value, 4)
        if sample:
            beside = theirs.get(c.term.name)
            cells = {"All rows": value, "Its interval": interval_text(c.raw)}
            cells["In the sample"] = number(beside.value, 4) if beside else NO_NUMBER
            cells["The sample's interval"] = interval_text(beside) if beside else NO_NUMBER
        else:
            cells = {
                "Raw": value,
                "Raw interval": interval_text(c.raw),
                "Standard error": number(c.raw.error),
                "p-value": p_value(c.raw.p),
            }
        rows.append(
            {
                "Term": c.term.name,
                **cells,
                "Standardized" + (", all rows" if sample else ""): number(c.standardized.value, 4),
            }
        )
    return pd.DataFrame(rows)
