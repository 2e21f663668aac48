"""The sections on single features: what each does, and which matter most."""

from collections.abc import Iterator

from core.analysis import Analysis
from core.charts.bars import bar_chart
from core.explain import shares as lmg
from core.explain.effects import Effects
from core.explain.folded import is_by_feature
from core.explain.sentences import describe, describe_pair
from core.sections import pictures
from core.sections.blocks import Block, Cards, Memo, SideBySide, Text, Tone
from core.words import listing, percent

_MOST_SHARES, _MOST_CURVES = 6, 6


def shares(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    if not analysis.spec.features[1:]:
        return
    found = memo(lmg.shares, analysis)
    whole, _ = lmg.shared_out(analysis, found)
    bars = tuple((name, 100 * share / whole, percent(share / whole)) for name, share in found.by_feature.items())
    title = "Share of the fit (%)" if analysis.design.target.generalised else "Share of R² (%)"
    how = "Features that overlap share the credit."
    if found.orders:
        how += " With so many features, the shares are approximate."
    words = [Text([lmg.shares_sentence(analysis, found)]), Text([how], Tone.CAPTION)]
    yield SideBySide([[pictures.of_data(bar_chart, bars[:_MOST_SHARES], title)], words])


def effects(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    def sentence(analysis: Analysis, feature: str) -> str:
        return describe(analysis, memo(Effects, analysis).of(feature))

    def card(feature: str) -> list[Block]:
        words: list[Block] = [Text([feature], Tone.TITLE), Text([memo(sentence, analysis, feature)])]
        partner = None if together else next(iter(found.partners(feature)), None)
        return words if found.twins(feature) else [*words, pictures.of_feature(feature, partner, together)]

    def card_of_pair(name: str) -> list[Block]:
        first, second = pairs[name]
        words = describe_pair(analysis, found.of(first), second)
        return [Text([name], Tone.TITLE), Text([words]), pictures.of_feature(first, second)]

    found, ranked = memo(Effects, analysis), list(memo(lmg.shares, analysis).by_feature)
    if is_by_feature(analysis):
        parts = analysis.parts
        names = [name for name in ranked if parts[name,].effective_terms or found.partners(name)]
        together = tuple(name for name in names if not found.twins(name))[:_MOST_CURVES]
        # A pair's picture has a number across, where it can.
        pairs = {
            parts[pair].name: sorted(pair, key=lambda name: (name in analysis.design.categories, names.index(name)))
            for pair in analysis.spec.interactions
            if parts[pair].effective_terms
        }
        yield Cards(names, card, _MOST_CURVES)
        if idle := [name for name in ranked if name not in names]:
            yield Text([f"The model makes no use of {listing(idle, 12, 'or')}: the rows show no effect."])
        yield Cards(list(pairs), card_of_pair)
    else:
        together = ()
        yield Cards(ranked, card)
    adjusted = ", adjusted as if their other features were average" if len(analysis.spec.features) > 1 else ""
    bands = ["Brackets and bands give the plausible range."] if analysis.covariance else []
    points = "averages of slices of the rows" if analysis.design.target.generalised else "the rows"
    captions = [f"Points are {points}{adjusted}.", *bands, "None of this shows what causes what."]
    if together:
        captions.insert(1, "Any beyond the scale sit on its edge. A curve's sentence skips the outer 2% of the rows.")
    yield Text(captions, Tone.CAPTION, ("partial residual", "interval"))
