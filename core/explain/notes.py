"""What a reader must know of how the model was fitted."""

from collections.abc import Iterator

import numpy as np

from core.analysis import Analysis
from core.computed.sentences import divisions_by_zero, leak, leaking
from core.data.table import as_date, label
from core.explain.folded import folded_coefficients
from core.explain.performance import fails_later
from core.spec.reading import Kind
from core.words import count, listing, percent, quoted, short

_FEW_GROUPS = 10
_MOST_DROPPED = 2  # terms that get a sentence of their own
FEW_ROWS = 2  # an effect that rests on no more is marked


def model_notes(analysis: Analysis) -> list[str]:
    """Things that change how every number reads; none for an ordinary model."""
    target = analysis.design.target
    return [
        *target.family.model_notes(target.column, target.yes),
        *_rows(analysis),
        *warnings(analysis),
    ]


def dropped_terms(analysis: Analysis) -> Iterator[str]:
    dropped = [
        c for c in analysis.coefficients if c.repeats is not None and not (analysis.model.prior and not c.repeats)
    ]
    for coefficient in dropped[:_MOST_DROPPED]:
        others = listing(map(quoted, coefficient.repeats or ()))
        why = f"it only repeats {others}" if others else f"it {constancy(analysis)}"
        yield f"The term {quoted(coefficient.term.name)} was dropped: {why}."
    if dropped[_MOST_DROPPED:]:
        yield f"Also dropped as redundant: {listing((quoted(c.term.name) for c in dropped[_MOST_DROPPED:]), 3)}."


def constancy(analysis: Analysis) -> str:
    """Returns what is wrong with a term that was dropped although it repeats no other."""
    scope = analysis.design.intercepts.scope
    return f"does not vary {scope}" if scope else "is the same in every row used"


def _rows(analysis: Analysis) -> Iterator[str]:
    spec, table, rows = analysis.spec, analysis.table, analysis.split.rows
    yield from divisions_by_zero(table, spec.with_sources(spec.columns))
    if leaking(spec):
        yield leak(spec)
    filled = (name for name in spec.feature_names if analysis.design.encoder(name).fills_gaps)
    if gappy := [name for name in filled if table[name].missing[rows].any()]:
        fills = listing(f"{quoted(name)} with {_fill(analysis, name)}" for name in gappy)
        yield f"Gaps are filled with a typical value, and marked by a term: {fills}."
    if analysis.test and (unknown := analysis.test.unknown_levels):
        yield f"{count(unknown, 'test row')} had a level that training lacked, and got the average level's effect."
    if spec.time and spec.group:
        yield f"The split follows {quoted(spec.time)}, so one group can be on both sides of it."
    if (column := analysis.errors.cluster) and column not in spec.predictors:
        groups = len(np.unique(table[column].levels.codes[rows]))
        if groups < _FEW_GROUPS:
            yield f"{quoted(column)} has only {count(groups, 'group')}; it may serve better as a feature."


def _fill(analysis: Analysis, name: str) -> str:
    if category := analysis.design.categories.get(name):
        return quoted(category.levels[category.fill or 0])
    fill = analysis.design.numbers[name].fill or 0
    return label(as_date(fill)) if analysis.table[name].kind is Kind.DATE else short(fill, 8)


def warnings(analysis: Analysis) -> Iterator[str]:
    """Yields what makes the numbers less sure than they look."""
    models = [analysis.model, *([analysis.test.model] if analysis.test else [])]
    if not all(model.converged for model in models) or (analysis.cv and not analysis.cv.converged):
        yield "A fit did not converge, so these numbers are approximate; try fewer terms or another estimator."
    if analysis.model.firth:
        yield "A feature separates the answers perfectly, so Firth's correction is used. Diagnostics says more."
    if analysis.spec.searched:
        if later := fails_later(analysis):
            yield later
        elif not analysis.spec.estimator.by_block:
            yield "A search chose these terms, so the intervals and the cross-validated score are too hopeful."
    if analysis.nonstationary:
        yield (
            "The misses drift slowly over time, so these series may only share a trend. No effect is claimed, "
            "and the intervals are too narrow. Diagnostics offers to model their changes instead."
        )


def coefficient_basis(analysis: Analysis) -> str:
    """Which rows and estimator the coefficients come from, and where their intervals do."""
    spec, rows = analysis.spec, analysis.table.cases(analysis.in_sample.rows)
    noun = "trials" if spec.out_of else "cases" if spec.counts else "rows"
    source = f"the {rows:,} training {noun}" if spec.from_training else f"all {rows:,} usable {noun}"
    penalty = ""
    if analysis.model.penalty:
        chosen = (
            ("found by the search" if spec.searched else "set by hand")
            if spec.penalty
            else "chosen by cross-validation"
        )
        penalty = f", with a penalty of {short(analysis.model.penalty, 3)} {chosen}"
    if analysis.model.prior:
        penalty = f", with penalties chosen by REML ({count(analysis.model.rank, 'effective term')})"
    method = spec.family.method(spec.estimator)
    if analysis.design.working:
        method = f"{spec.family.capitalize()} regression ({method.lower()})"
    return f"{method} on {source}{penalty}. {_intervals(analysis)}"


def _intervals(analysis: Analysis) -> str:
    spec = analysis.spec
    if spec.estimator.no_intervals:
        return spec.estimator.no_intervals
    if analysis.covariance is None:
        if not spec.estimator.has_sandwich and spec.error_kind.for_related_rows:
            return f"{spec.estimator.label}'s intervals do not allow for groups or time, so none are shown."
        return "The coefficients have no intervals: too few rows are left over to measure the noise."
    kind = analysis.errors.kind.label if spec.estimator.has_sandwich else f"{spec.estimator.label}'s own"
    by = f", by {quoted(analysis.errors.cluster)}" if analysis.errors.cluster else ""
    level = percent(spec.confidence, 0 if round(100 * spec.confidence, 6).is_integer() else 1)
    return f"Intervals are {level}; standard errors are {kind}{by}."


def coefficient_notes(analysis: Analysis) -> list[str]:
    """How to read this model's coefficient table."""
    spec, design = analysis.spec, analysis.design
    notes = design.target.family.coefficient_notes(design.target.name)
    notes += dropped_terms(analysis)
    if any(each.is_smooth for each in design.numbers.values()):
        notes.append("A curve has one row, with the slope of a line through it and a p-value for its being flat.")
        notes.append("The intercept takes in the curves' own level, so it is not the prediction at zero.")
    interacting = {name for pair in spec.interactions for name in pair}
    for encoder in design.encoders:
        notes += [n for n in encoder.coefficient_notes(spec.intercept, encoder.column in interacting) if n not in notes]
    references = [
        c.name(c.reference) for c in design.categoricals if (design.place(c), c.reference) not in design.main_terms
    ]
    if thin := thinly_supported(analysis):
        notes.append(
            f"Only one or two rows bear on {listing(map(quoted, thin), 4)}, so that is little more than a guess."
        )
    if references:
        notes.append(f"Levels are compared with {listing(references)}.")
    if dates := [f.column for f in spec.features if analysis.table[f.column].kind is Kind.DATE and not f.category]:
        notes.append(f"{listing(map(quoted, dates))}: the raw trend is per day, counted from 1 January 1970.")
    shown = (c for c in folded_coefficients(analysis) if np.nan_to_num(c.raw.value))
    blind = [quoted(c.term.name) for c in shown if np.isnan(c.raw.error)]
    if analysis.covariance and blind:
        notes.append(f"There is no interval or p-value for {listing(blind, 4)}: {no_interval_reason(analysis)}.")
    return notes


def thinly_supported(analysis: Analysis) -> dict[str, int]:
    """Returns the names of the terms that rest on one or two rows, with that number."""
    design, rows = analysis.design, analysis.in_sample.rows
    support = [encoder.support(analysis.table, rows) for encoder in design.encoders]
    shown = ((place, k, term) for (place, k), term in design.main_terms.items() if analysis.model.coefficients[term])
    counts = {design.terms[term].name: support[place][k] for place, k, term in shown}
    return {name: count for name, count in counts.items() if 0 < count <= FEW_ROWS}


def no_interval_reason(analysis: Analysis) -> str:
    """Returns why some estimates lack an interval although the model has standard errors."""
    spec = analysis.spec
    if spec.error_kind.for_related_rows and spec.time and not analysis.errors.cluster:
        return f"an estimate that rests on only one or two spells of {quoted(spec.time)} cannot be judged"
    if column := analysis.errors.cluster:
        return (
            f"the errors treat the rows of each {quoted(column)} as one observation, and an estimate that rests on a "
            "single observation cannot be judged"
        )
    return "an estimate that rests on a single row cannot be judged"
