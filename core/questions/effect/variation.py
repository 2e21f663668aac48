"""With grouped rows, how much is really behind an estimate: what varies within groups, and in how many of them?"""

import numpy as np

from core.analysis import Analysis
from core.checks.finding import Finding, Status
from core.questions.effect.question import EffectQuestion
from core.words import count, listing, percent, quoted

LITTLE_WITHIN = 0.05  # the share of the feature's variance that is within groups
TWO_CLUSTERS = 0.7  # the share of the information on the effect that two clusters hold


def variation(analysis: Analysis) -> Finding | None:
    feature, intercepts, notes, faults = EffectQuestion.of(analysis.spec).feature, analysis.design.intercepts, [], []
    if not (intercepts.names or analysis.errors.cluster):
        return None
    for name in intercepts.names:
        sizes = np.bincount(analysis.table[name].levels.codes[analysis.in_sample.rows])
        single = int((sizes == 1).sum())
        alone = f"{single:,} with a single row, which adds nothing" if single else "none with a single row"
        notes.append(f"{quoted(name)} has {count(int((sizes > 0).sum()), 'group')}, {alone}.")
    if (term := _first_term(analysis)) is not None:
        name = quoted(feature)
        if (within := intercepts.variance_left(term)) < LITTLE_WITHIN:
            faults.append(
                f"{name} hardly varies within {listing(map(quoted, intercepts.names))}: only {percent(within, 1)} of "
                "its variance is left to estimate from, and any error in measuring it weighs all the more."
            )
        cluster = analysis.errors.cluster
        if cluster and (share := _held_by_two(analysis, term, cluster)) > TWO_CLUSTERS:
            faults.append(
                f"One or two groups of {quoted(cluster)} hold {percent(share)} of what sets {name} apart. "
                "Whatever else is special about them passes for its effect, and the interval cannot allow for that."
            )
    if faults:
        return Finding(
            "variation", Status.CAUTION, " ".join(faults + notes), gist="the estimate rests on little variation"
        )
    return Finding("variation", Status.OK, " ".join(notes) or "The estimate draws on many groups.")


def _first_term(analysis: Analysis) -> int | None:
    own = (k for k, term in enumerate(analysis.design.terms) if term.features == analysis.spec.question.features)
    return next((k for k in own if analysis.model.solution.kept[k]), None)


def _held_by_two(analysis: Analysis, term: int, column: str) -> float:
    """Returns the two largest partial leverages of the clusters, summed (MacKinnon, Nielsen and Webb 2023)."""
    design, rows, inverse = analysis.design, analysis.in_sample.rows, analysis.model.solution.inverse
    direction = inverse @ inverse[term]
    own = design.per_row(rows, lambda some: design.system(analysis.table, some).x.times(direction))
    totals = np.sort(np.bincount(analysis.table[column].levels.codes[rows], own**2))
    return float(totals[-2:].sum() / totals.sum())
