"""A Spec in words, for a reader who has no sidebar to look at."""

from collections.abc import Iterator
from itertools import groupby

from core.analysis import Analysis, Result
from core.computed.sentences import definitions
from core.design.terms import CURVES
from core.spec import fields
from core.spec.spec import Feature, Filter, LevelFilter
from core.words import listing, percent, sentence_case


def settings_in_words(result: Result) -> Iterator[tuple[str, str]]:
    spec = result.spec.without_unused()
    yield from spec.question.answerer.facts(result)
    if spec.features:
        # Features with the same settings are listed together.
        by_options = groupby(sorted(spec.features, key=_options), _options)
        yield (
            "Features",
            " ".join(
                f"{sentence_case(how) + ': ' if how else ''}{', '.join(f.column for f in own)}."
                for how, own in by_options
            ),
        )
    if spec.computed:
        yield "Computed columns", " ".join(definitions(spec))
    if spec.interactions:
        yield "Interactions", ", ".join(" × ".join(pair) for pair in spec.interactions)
    if filters := list(filter(None, map(_filter, spec.filters))):
        yield "Filters", "; ".join(filters)
    if left_out := frozenset(row for row in spec.left_out if row < len(result.table.base or result.table)):
        yield "Rows left out by hand", fields.write_rows(left_out).replace(",", ", ")


def regression_facts(analysis: Analysis) -> Iterator[tuple[str, str]]:
    spec, split = analysis.spec, analysis.split
    yield "Target", analysis.design.target.label
    yield "Kind of model", spec.family.label + (f", as a rate per {spec.exposure}" if spec.exposure else "")
    yield "Estimator", spec.family.method(spec.estimator) + ("" if spec.intercept else ", without an intercept")
    if scope := analysis.design.intercepts.scope:
        yield "Rows are compared", f"Only {scope}"
    if spec.weights:
        yield "Weights", spec.weights
    yield "Missing features", "Filled in" if spec.fill else "Their rows are left out"
    if spec.blank_level:
        yield "Gaps in categories", "A level of their own"
    if analysis.test:
        train, test = map(analysis.table.cases, (split.train, split.test))
        yield "Split", f"{train:,} training rows and {test:,} test rows: {_drawn(analysis)}"


def _options(feature: Feature) -> str:
    flags = {
        "log": feature.log,
        CURVES[feature.basis].describe(feature.degree): feature.degree > 1,
        "as a category": feature.category,
        f"levels of under {feature.pool} rows pooled": bool(feature.pool),
        "month": feature.month,
        "weekday": feature.weekday,
    }
    return ", ".join(name for name, on in flags.items() if on)


def _filter(rule: Filter) -> str | None:
    if isinstance(rule, LevelFilter):
        return f"{rule.column} is {listing(rule.levels, len(rule.levels), 'or')}" if rule.levels else None
    ends = (("from", rule.low), ("up to", rule.high))
    bounds = [f"{word} {fields.written(bound)}" for word, bound in ends if bound is not None]
    return " ".join([rule.column, *bounds]) if bounds else None


def _drawn(analysis: Analysis) -> str:
    spec, share = analysis.spec, percent(analysis.spec.test_size)
    if spec.time:
        return f"the latest {share} by {spec.time}"
    units = f" of the groups in {spec.group}" if spec.group else " of the distinct rows" if spec.together else ""
    return f"a random {share}{units}, with seed {spec.seed}" if spec.shuffle else f"the last {share}{units}"
