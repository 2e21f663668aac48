"""The sections on single features: what each does, and which matter most."""

from collections.abc import Iterator

from core.analysis import Analysis
from core.explain.effects import Effects
from core.explain.ranking import rank_features
from core.explain.sentences import describe
from core.sections import pictures
from core.sections.blocks import Block, Cards, Memo, Picture, Text, Tone

_RANKED_UNASKED = 30


def effects(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    def sentence(analysis: Analysis, feature: str) -> str:
        return describe(analysis, memo(Effects, analysis).of(feature))

    def card(feature: str) -> list[Block]:
        return [Text([memo(sentence, analysis, feature)]), Picture(pictures.effect, (feature,))]

    yield Cards(memo(Effects, analysis).largest_first, card)
    adjusted = ", adjusted as if their other features were average" * (len(analysis.spec.features) > 1)
    bands = ["Brackets and bands give the plausible range."] * bool(analysis.covariance)
    captions = [f"Points are the rows{adjusted}.", *bands, "None of this shows what causes what."]
    yield Text(captions, Tone.CAPTION, ("partial residual", "interval"))


def ranking(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    if analysis.cv and (ranked := memo(rank_features, analysis)):
        yield Text([ranked.sentence])
        yield Picture(pictures.ranking)


def ranking_cost(analysis: Analysis) -> str:
    return "this refits once per feature" * bool(analysis.cv and len(analysis.spec.features) > _RANKED_UNASKED)
