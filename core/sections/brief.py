"""The one page that opens a report: a few blocks picked from the sections of each question."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from core.analysis import Analysis
from core.checks.finding import Finding
from core.checks.run import findings
from core.effect import sentences as effect_words
from core.effect.decomposition import explained
from core.effect.estimate import Answer
from core.effect.fragility import fragility
from core.effect.sensitivity import sensitivity
from core.explain import performance, shares
from core.explain.effects import Effects
from core.explain.notes import warnings
from core.explain.sentences import gist
from core.forecast import sentences as forecast_words
from core.forecast.checks import forecast_findings
from core.forecast.forecast import Forecast
from core.predict.predictor import coverage
from core.sections import effect, fit, forecast
from core.sections.blocks import Block, Memo, Picture, Result, SideBySide, Text, Tone
from core.words import listing, percent

_LEADING = 3


@dataclass(frozen=True)
class Brief:
    question: str
    answer: str
    picture: Sequence[Block]  # with its caption
    matters: Sequence[tuple[str, str]]  # a name and a sentence
    trust: Sequence[str]


def brief(result: Result, memo: Memo) -> Brief:
    if isinstance(result, Forecast):
        return _of_forecast(result, memo)
    return (_of_effect if result.spec.effect else _of_prediction)(result, memo)


def _flat(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _flat(chain.from_iterable(block.columns)) if isinstance(block, SideBySide) else [block]


def _said(blocks: Iterable[Block], tone: Tone) -> list[str]:
    return [
        sentence
        for block in _flat(blocks)
        if isinstance(block, Text) and block.tone is tone
        for sentence in block.sentences
    ]


def _first_picture(blocks: Iterable[Block]) -> list[Block]:
    flat = list(_flat(blocks))
    pictures = [block for block in flat if isinstance(block, Picture)]
    return [*pictures[:1], Text(_said(flat, Tone.CAPTION)[:1], Tone.CAPTION)]


def _checked(found: Sequence[Finding]) -> str:
    """Names what puts the answer at risk, and only counts the rest."""
    raised = [finding for finding in found if finding.status.raised]
    if serious := [finding.gist for finding in raised if finding.threat and finding.threat.to_answer]:
        return f"The checks call for care: {listing(serious, _LEADING + 1)}."
    return f"The checks found nothing that changes this answer{', only smaller points' if raised else ''}."


def _of_prediction(analysis: Analysis, memo: Memo) -> Brief:
    headline, effects, features = (
        list(fit.headline(analysis, memo)),
        memo(Effects, analysis),
        analysis.spec.feature_names,
    )
    found = memo(shares.shares, analysis)
    by_feature, (whole, what) = found.by_feature, shares.shared_out(analysis, found)

    def named(feature: str) -> str:
        return f"{feature} ({percent(by_feature[feature] / whole)} of {what})" if features[1:] else feature

    source = listing(features) if len(features) <= 4 else f"{len(features)} other columns"
    trust = [
        *performance.score_details(analysis)[:1],
        *performance.doubts(analysis),
        *filter(None, [memo(coverage, analysis)]),
        performance.rows_used(analysis),
        *warnings(analysis),
        _checked(memo(findings, analysis)),
        "These are patterns in the data. They do not show what causes what.",
    ]
    return Brief(
        f"How well can {analysis.design.target.name} be predicted from {source}?",
        _said(headline, Tone.LEAD)[0],
        _first_picture(fit.scores(analysis, memo)),
        [(named(name), gist(analysis, effects.of(name))) for name in list(by_feature)[:_LEADING]],
        trust,
    )


def _of_effect(analysis: Analysis, memo: Memo) -> Brief:
    answer, matters = memo(Answer, analysis), []
    feature, sound = answer.estimand.feature, answer.stands
    if undecided := sound and answer.estimate.spans_zero:
        matters.append(("No clear answer", effect_words.UNDECIDED))
    if sound and (parts := answer.once(explained)):
        matters.append(("What is allowed for", effect_words.unadjusted(answer, parts)))
    if sound and not undecided and not effect.survival_cost(analysis):
        if sensitive := answer.once(sensitivity):
            matters.append(("What is not in the table", effect_words.hidden_factor(answer, sensitive)))
        if (fragile := answer.once(fragility)) and fragile.path[1:]:
            matters.append(("Single rows", effect_words.few_rows(answer, fragile)))
    others = (name for name in answer.effects.largest_first if name != feature)
    matters += [(name, gist(analysis, answer.effects.of(name))) for name in list(others)[: _LEADING - len(matters)]]
    trust = [
        f"The range in brackets is the {100 * analysis.spec.confidence:g}% interval: the values that the data "
        "leave plausible.",
        *effect_words.grouped(answer),
        performance.rows_used(analysis),
        *warnings(analysis),
        _checked(memo(findings, analysis)),
        f"This says what goes with {feature}. To show that it is the cause takes an experiment, or something like one.",
    ]
    return Brief(
        f"What is the effect of {feature} on {analysis.design.target.name}?",
        _said(effect.headline(analysis, memo), Tone.LEAD)[0],
        _first_picture(effect.controls(analysis, memo)),
        matters,
        trust,
    )


def _of_forecast(found: Forecast, memo: Memo) -> Brief:
    if found.outlooks[1:]:
        matters = [(each.group, forecast_words.answer(found, each.band)) for each in found.largest_first]
    else:
        (only,) = found.outlooks
        matters = [("The trend", forecast_words.trend_sentence(found, only))]
        matters += [("The season", " ".join(forecast_words.season_sentences(only)))] * bool(only.seasons)
        matters += [(c.term.name, forecast_words.effect_sentence(found, only, c)) for c in only.leading]
        matters += [(found.period.name(int(found.ahead[0])), forecast_words.next_period(found))] * (
            found.spec.ahead > 1
        )
    trust = [
        next(forecast_words.scope(found)),
        forecast_words.against_naive(found, found.backtest),
        *(
            forecast_words.narrow_band(found)
            or (forecast_words.backtest_details(found, found.backtest)[:1] if found.backtest else [])
        ),
        *memo(forecast_words.notes, found),
        _checked(memo(forecast_findings, found)),
    ]
    return Brief(
        f"What will {found.target} be over {forecast_words.horizon(found)}?",
        forecast_words.headline(found),
        _first_picture(forecast.picture(found, memo)),
        matters[:_LEADING],
        trust,
    )
