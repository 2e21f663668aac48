"""A design and its effects, in plain words."""

from collections.abc import Iterator
from math import prod

from core.analysis import Analysis
from core.explain.amounts import Amounts
from core.questions.experiment.effects import FactorEffect, Findings
from core.words import count, listing, sentence_case

_MOST_ALIASES = 4


def headline(analysis: Analysis, found: Findings) -> str:
    target, clear, total = analysis.design.target.name, found.clear, len(found.effects)
    if not total:
        return "The runs cannot estimate the effect of any factor."
    if not clear:
        return f"No effect on {target} stands out from the noise. {_largest(analysis, found.effects[0])}"
    names = list(dict.fromkeys(name for effect in clear for name in effect.features))
    pairs = sum(len(set(effect.features)) == 2 for effect in clear)
    shapes = {"interaction": pairs, "bend": sum(len(effect.features) == 2 for effect in clear) - pairs}
    more = listing(count(amount, noun) for noun, amount in shapes.items() if amount)
    opening = f"What matters for {target} is {listing(names, 5)}{more and ', with ' + more}."
    return f"{opening} {_largest(analysis, clear[0])}"


def _largest(analysis: Analysis, effect: FactorEffect) -> str:
    return f"The largest effect: {in_words(analysis, effect)}."


def in_words(analysis: Analysis, effect: FactorEffect) -> str:
    amounts, (first, *others) = Amounts.of(analysis), effect.features
    low, high = (end.label for end in effect.ends[0])
    if not others:
        return f"{first} at {high} rather than {low} goes with {amounts.phrase(effect.estimate)}"
    if others == [first]:
        amount = amounts.plain(-effect.estimate.value / 2)
        return f"{first} halfway between {low} and {high} goes with {amount} than a straight line would give"
    below, above = (end.label for end in effect.ends[1])
    gap = effect.estimate.times(2)
    return (
        f"taking {first} from {low} to {high} is worth {amounts.size(gap.value)} {'more' if gap.value > 0 else 'less'} "
        f"where {others[0]} is {above} than where it is {below}"
    )


def card(analysis: Analysis, effect: FactorEffect) -> str:
    words = in_words(analysis, effect)
    return (words if words.startswith(effect.features[0]) else sentence_case(words)) + "."


def design(analysis: Analysis, found: Findings) -> Iterator[str]:
    spec, rows = analysis.spec, analysis.in_sample.rows
    settings = analysis.table.frame(found.ends).iloc[rows]
    levels, blocks = settings.nunique(), [name for name in spec.feature_names if name not in found.ends]
    is_full = len(settings.drop_duplicates()) == prod(levels)
    numbers = [name for name in found.ends if name in analysis.design.numbers]
    curved = [name for name in numbers if spec.feature(name).degree > 1]
    centred = not is_full and not curved and any(levels[name] == 3 for name in numbers)
    if centred:
        is_full = len(settings.drop_duplicates()) > 2 ** len(levels)
    kind = "full factorial" if is_full else "response-surface" if curved else "fractional factorial"
    more = ["centre points"] * centred + [
        count(analysis.table[name].values.iloc[rows].nunique(), "block") for name in blocks
    ]
    yield (
        f"The {count(len(rows), 'row')} are laid out as a {kind} experiment on {listing(found.ends, 8)}"
        f"{', with ' + listing(more) if more else ''}."
    )
    if centred:
        yield "Centre points can show that there is a bend, but not which factor has it."
    if found.by_lenth:
        yield "No run is left to measure the noise, so the smaller effects stand in for it (Lenth's method)."
        if not found.clear:
            yield "That fails if most effects are real. Repeat a few runs to measure the noise."
    if not spec.interactions and len(levels) > 1 and not is_full and not any(e.aliases for e in found.effects):
        yield "The model has no interactions, so any that there are blur these effects."


def confounding(found: Findings) -> Iterator[str]:
    """The clear effects come first."""
    mixed = [effect for effect in dict.fromkeys([*found.clear, *found.effects]) if effect.aliases]
    if mixed:
        named = [f"{effect.name} from {listing(effect.aliases, 3, 'or')}" for effect in mixed[:_MOST_ALIASES]]
        rest = f" The table of effects has {len(mixed) - len(named)} more." if mixed[_MOST_ALIASES:] else ""
        yield f"These runs cannot tell {'; nor '.join(named)}. Each estimate holds both.{rest}"
    if found.with_blocks:
        yield f"{listing(found.with_blocks)} cannot be told from the differences between the blocks."
