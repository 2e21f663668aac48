"""An effect in plain words. It goes with the target; it is never said to cause it."""

import math
from collections.abc import Iterator, Sequence

from core.analysis import Analysis
from core.explain.amounts import Amounts
from core.explain.effects import Contrast, Effect, Variation
from core.explain.folded import is_by_feature
from core.explain.notes import FEW_ROWS, constancy, no_interval_reason
from core.spec.reading import Kind
from core.words import count, listing, p_value, quoted, sentence_case

_MOST_LEVELS, _MOST_PARTNERS = 3, 2


def describe(analysis: Analysis, effect: Effect) -> str:
    return " ".join(_EffectWriter(analysis, effect).sentences())


def gist(analysis: Analysis, effect: Effect) -> str:
    """Returns the first thing that `describe` says, and what would make that mislead."""
    writer = _EffectWriter(analysis, effect)
    return " ".join([next(writer.sentences()), *(writer.reversals() if effect.changes else ())])


def describe_pair(analysis: Analysis, effect: Effect, partner: str) -> str:
    writer = _EffectWriter(analysis, effect)
    variation = next((each for each in effect.variations if each.partner == partner), Variation(partner, (), None))
    clear = not analysis.parts[
        next(p for p in analysis.spec.interactions if {*p} == {effect.feature, partner})
    ].p_value > (1 - analysis.spec.confidence)
    opening = f"What {effect.feature} goes with {'depends' if clear else 'does not clearly depend'} on {partner}"
    if not variation.changes:
        return f"{opening}."
    change = effect.step.phrase if effect.step else quoted(effect.changes[0].label)
    return f"{opening}: on average, {change} is worth {writer.within(variation)}."


def cannot_tell_apart(feature: str, twins: Sequence[str]) -> str:
    return (
        f"The effect of {feature} cannot be told apart from that of {listing(twins)}, since "
        f"{'together they all but repeat it' if twins[1:] else 'the two are near copies'}. "
        f"Leave {'one of those' if twins[1:] else twins[0]} out to get a number."
    )


class _EffectWriter:
    def __init__(self, analysis: Analysis, effect: Effect) -> None:
        self.analysis, self.effect, self.feature = analysis, effect, effect.feature
        self.target = analysis.design.target
        self.amounts, self.others = Amounts.of(analysis), len(analysis.spec.predictors) > 1
        self.encoder = analysis.design.encoder(self.feature)
        self.support = self.encoder.support(analysis.table, analysis.in_sample.rows)

    def sentences(self) -> Iterator[str]:
        effect, analysis = self.effect, self.analysis
        if effect.twins:
            yield cannot_tell_apart(self.feature, effect.twins)
        elif not effect.changes:
            yield self._redundant()
        elif analysis.nonstationary:
            yield f"No effect is claimed: {self.feature} and {self.target.name} may only share a trend over time."
        elif not analysis.model.coefficients[analysis.design.terms_of(self.feature)].any():
            yield f"This estimator gives {self.feature} no part in the prediction."
        elif is_by_feature(analysis):  # a pair has a card of its own
            yield self._curve(*effect.shape) if effect.shape else self._number() if effect.step else self._category()
            yield from map(self._season, effect.seasons)
            yield from self._caveats()
        else:
            yield self._number() if effect.step else self._category()
            yield from self._shape()
            yield from self._joint_test()
            yield from map(self._variation, effect.variations[:_MOST_PARTNERS])
            if others := effect.variations[_MOST_PARTNERS:]:
                yield f"It also acts together with {listing(each.partner for each in others)}."
            yield from map(self._season, effect.seasons)
            yield from self._caveats()

    def _curve(self, shape: str, height: float) -> str:
        analysis, chance = self.analysis, self.target.family.predicts_chance
        target = f"the chance of {self.target.name}" if chance else self.target.name
        if not height or analysis.parts[self.feature,].p_value > 1 - analysis.spec.confidence:
            return f"The curve of {target} with {self.feature} cannot be told from a flat line."
        moving = "goes on" if analysis.table[self.feature].kind is Kind.DATE else "goes up"
        return (
            f"As {self.feature} {moving}, {target} {shape}. "
            f"The curve's highest point goes with {self.amounts.plain(height)} than its lowest."
        )

    def _number(self) -> str:
        (contrast,) = self.effect.changes
        change, phrase = contrast.change, contrast.label
        phrase = f"on average, {phrase}" if self.effect.bend or self.effect.variations else phrase
        fixed = ", holding the others fixed" if self.others else ""
        return f"{sentence_case(phrase)} goes with {self.amounts.phrase(change, fixed)}."

    def _category(self) -> str:
        changes = sorted(self.effect.changes, key=lambda c: -c.change.value)
        thin = [c for c in changes if self._rows_of(c.label) <= FEW_ROWS] if len(changes) > _MOST_LEVELS else []
        changes = [c for c in changes if c not in thin] or changes
        shown = changes if len(changes) <= _MOST_LEVELS else [changes[0], changes[-1]]
        opening = "On average, compared" if self.effect.variations else "Compared"
        against = f"{opening} with {self.feature} {self._named(self.effect.reference or '')}"
        rest = f" The other {len(changes) - 2} levels lie between these two." if len(shown) < len(changes) else ""
        if thin and thin[0] not in changes:
            rest += f" Too few rows have {listing((quoted(c.label) for c in thin), 3, 'or')} to say."
        if self.others:
            against += " and holding the others fixed"
        return f"{against}, {'; '.join(map(self._level, shown))}.{rest}"

    def _rows_of(self, level: str) -> int:
        return self.support[self.analysis.design.categories[self.feature].levels.index(level)]

    def _named(self, level: str) -> str:
        rows = self._rows_of(level)
        named = self.analysis.design.categories[self.feature].in_words(level)
        return named + (f" (only {count(rows, 'row')})" if rows <= FEW_ROWS else "")

    def _level(self, contrast: Contrast) -> str:
        if (change := contrast.change).spans_zero:
            amount = (
                f"{self.amounts.plain(change.value, rough=True)}, which could be nothing ({self.amounts.span(change)})"
            )
            return f"{self._named(contrast.label)} goes with {amount}"
        return f"{self._named(contrast.label)} goes with {self.amounts.phrase(change)}"

    def _shape(self) -> Iterator[str]:
        if not self.effect.bend:
            return
        (low, high), turns = self.effect.bend, self.effect.turns
        if len(turns) == 1:
            first, then = ("rises", "falls") if low > 0 else ("falls", "rises")
            yield f"The curve {first} until {self.feature} is about {turns[0]}, then {then}."
        elif len(turns) > _MOST_LEVELS:
            yield "The curve goes up and down several times, as the picture shows."
        elif turns:
            yield f"The curve turns where {self.feature} is about {listing(turns)}."
        else:
            yield (
                f"That step is worth {self.amounts.signed(low)} where {self.feature} is low, "
                f"and {self.amounts.signed(high)} where it is high."
            )

    def _joint_test(self) -> Iterator[str]:
        if test := self.effect.joint:
            clear = test.p < 1 - self.analysis.spec.confidence
            verdict = "is clearly not flat" if clear else "cannot be told from a flat line"
            p = p_value(test.p) if test.p < 0.001 else f"= {p_value(test.p)}"
            yield f"As a whole the curve {verdict} (joint test of {test.terms} terms, p {p})."

    def _variation(self, variation: Variation) -> str:
        verb = "It does not clearly differ" if variation.clear is False else "It differs"
        return f"{verb} by {variation.partner}" + (f": {self.within(variation)}." if variation.changes else ".")

    def within(self, variation: Variation) -> str:
        word = "for" if variation.partner in self.analysis.design.categories else f"at {variation.partner}"
        return listing(f"{self.amounts.signed(c.change.value)} {word} {c.label}" for c in variation.changes)

    def _season(self, season: Variation) -> str:
        if season.clear is False or len(season.changes) < 2:
            return f"There is no clear pattern by {season.partner}."
        ordered = sorted(season.changes, key=lambda c: c.change.value)
        gap = self.amounts.plain(ordered[-1].change.value - ordered[0].change.value)
        return (
            f"The highest {season.partner}, {ordered[-1].label}, goes with {gap} than the lowest, {ordered[0].label}."
        )

    def reversals(self) -> Iterator[str]:
        for variation in self.effect.variations:
            if len({each.change.value > 0 for each in variation.changes if each.change.clear}) > 1:
                yield f"The sign reverses with {variation.partner}: {self.within(variation)}."
        yield from self._taken_alone()

    def _taken_alone(self) -> Iterator[str]:
        if reversal := self.effect.reversal:
            subject = f"higher {self.feature}" if self.effect.step else quoted(self.effect.changes[0].label)
            yield (
                f"Taken alone, {subject} goes with {'more' if reversal.rises_alone else 'less'} "
                f"{self.target.name}, mainly because {reversal.because} varies along with it."
            )

    def _caveats(self) -> Iterator[str]:
        if self.effect.step and (rows := max(self.support.values())) <= FEW_ROWS:
            yield f"This rests on {count(rows, 'row')}: in all the others, {self.feature} is the same."
        yield from self._taken_alone()
        own = {c.term.name for c in self.analysis.coefficients if c.term.features == (self.feature,)}
        aliased = [
            c.term.features[0]
            for c in self.analysis.coefficients
            if own & set(c.repeats or ()) and len(c.term.features) == 1
        ]
        if aliased := [name for name in dict.fromkeys(aliased) if name != self.feature]:
            yield f"This includes whatever belongs to {listing(aliased)}, which cannot be told apart from it."
        if self.analysis.covariance and all(math.isnan(c.change.error) for c in self.effect.changes):
            yield f"This has no interval: {no_interval_reason(self.analysis)}."

    def _redundant(self) -> str:
        own = [c for c in self.analysis.coefficients if c.term.features == (self.feature,)]
        others = list(dict.fromkeys(name for c in own[:1] for name in c.repeats or ()))
        if others:
            return f"{self.feature} only repeats {listing(others)}, so it has no effect of its own here."
        return f"{self.feature} {constancy(self.analysis)}, so nothing can be said of it."
