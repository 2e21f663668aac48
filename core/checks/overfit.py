"""Has the model learnt the quirks of its own rows?"""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Fix, Plot, Status, View
from core.checks.verdict import TOO_FEW, has_enough_rows, ridge_fix
from core.design.terms import CURVES
from core.roles.roles import roles_of, runs_were_set
from core.words import count, number, quoted, short

CAUTION, PROBLEM = 1.15, 1.25  # the cross-validated miss over the model's miss on its own rows
FEW_ROWS, TOO_FEW_ROWS = 5, 2  # for each term
_LUCK = 15  # over the rows: how far the log of that ratio strays in a sound model
_PLENTY = 50  # rows a term


def errors(analysis: Analysis) -> tuple[float, float] | None:
    """The RMSE of the same rows, on the fitted scale: from the model that saw them, and from models that did not."""
    in_sample, cv = analysis.in_sample, analysis.cv
    if cv is None:
        return None
    validated = np.zeros(len(analysis.table), bool)
    validated[cv.rows] = True
    places = np.flatnonzero(validated[in_sample.rows])
    given, own = analysis.design.weights(analysis.table, cv.rows), in_sample.residuals[places]
    weights = np.where(in_sample.unit_leverage[places], 0.0, 1.0 if given is None else given)
    if analysis.design.target.generalised:
        own = analysis.model.residuals(analysis.table, cv.rows)[0]
    if all(feature.degree == 1 for feature in analysis.spec.features):
        # A straight line that fails on one row has met a stray; only a curve can be blamed for swinging out.
        weights[np.argmax(weights * cv.link_residuals**2)] = 0
    if not (total := weights.sum()):
        return None
    seen, unseen = (float(np.sqrt(weights @ residuals**2 / total)) for residuals in (own, cv.link_residuals))
    return seen, unseen


def overfit(analysis: Analysis) -> Finding:
    """Where the answer is not judged by how the model predicts, only the rows for each term count."""
    spec, in_sample = analysis.spec, analysis.in_sample
    laid_out = runs_were_set(analysis.table, spec) or set(spec.feature_names) <= roles_of(analysis.table).set_columns
    if laid_out and max(feature.degree for feature in spec.features) <= 2 and in_sample.dof > 2:
        return Finding("overfit", Status.OK, "The runs were laid out to need only a few for each term.")
    # A held-out row may lack its group's intercept, and would then miss by more although nothing is overfitted.
    by_score = spec.question.judged_by_score and not analysis.model.unlisted
    measured, terms = errors(analysis) if by_score else None, max(1, analysis.model.rank - analysis.model.unlisted)
    rows = in_sample.dof + terms
    statistics, ratio = {"rows_per_term": rows / terms}, 1.0
    if measured and measured[1] > 1e-9 * in_sample.spread:
        ratio = statistics["cv_over_training_rmse"] = measured[1] / max(measured[0], 1e-12 * measured[1])
    if spec.estimator.shrinks and spec.penalty is None:
        message = "The penalty is chosen from the rows, which already guards against this."
        return Finding("overfit", Status.OK, message, statistics=statistics)

    simpler = [*_lower_degree(analysis)]
    sure = ratio * np.exp(-_LUCK / rows)
    by_gap = Status.PROBLEM if sure >= PROBLEM else Status.CAUTION if sure >= CAUTION else Status.OK
    if rows >= _PLENTY * terms and not simpler:
        by_gap = Status.OK
    elif by_gap.raised and (spec.time or spec.group) and rows >= 2 * FEW_ROWS * terms:
        by_gap = Status.CAUTION  # new times and groups are harder for any model
    by_rows = (
        Status.PROBLEM if rows < TOO_FEW_ROWS * terms else Status.CAUTION if rows < FEW_ROWS * terms else Status.OK
    )
    if spec.estimator.penalised:
        by_rows = Status.OK
    status = min(by_gap, by_rows, key=lambda each: each.rank)
    if not status.raised:
        if (measured is None and by_score) or not has_enough_rows(analysis):
            return Finding("overfit", Status.NOT_APPLICABLE, TOO_FEW, statistics=statistics)
        message = f"With {short(rows / terms, 2)} rows for each term, there is no sign that it has learnt their quirks."
        return Finding("overfit", Status.OK, message, statistics=statistics)

    sentences = []
    if by_gap.raised:
        new = "later rows" if spec.time else "groups it has not seen" if spec.group else "rows it has not seen"
        times = f"{number(ratio, 2)} times" if ratio < 100 else "over 100 times"
        sentences.append(f"On {new}, the model misses by {times} as much as on its own, so it may have learnt quirks.")
    if by_rows.raised:
        sentences.append(
            f"The model has {count(terms, 'term')} to work out from only {count(rows, 'row')}, so its coefficients "
            "would change a good deal with other rows. Ten rows a term is a safer number."
        )
    fixes, plot = (*simpler, *ridge_fix(analysis)), Plot(View.ERRORS) if measured else None
    gist = "the model does much worse on rows it has not seen" if by_gap.raised else "there are few rows for each term"
    return Finding("overfit", status, " ".join(sentences), fixes, plot, statistics=statistics, gist=gist)


def _lower_degree(analysis: Analysis) -> Iterator[Fix]:
    spec = analysis.spec
    highest = max(feature.degree for feature in spec.features)
    for degree in sorted({highest - 1, min(2, highest - 1), 1} - {0, highest}, reverse=True):
        names = [feature.column for feature in spec.features if feature.degree > degree]
        lowered = spec
        for name in names:
            lowered = lowered.with_curve(name, degree, spec.feature(name).basis)
        which = quoted(names[0]) if len(names) == 1 else f"{len(names)} features"
        yield Fix(f"Lower {which} to {CURVES[lowered.feature(names[0]).basis].describe(degree)}", lowered)
