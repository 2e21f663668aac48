"""What a report has after its first page, unless its full appendix is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from core.sections.blocks import Block, Cards, Grid, Picture, SideBySide, Text, Tone
from core.sections.brief import flat

MOST_PICTURES, MOST_WORDS = 5, 900
WORDS_A_PICTURE = 40  # its axes and labels
_MOST_LINES, _MOST_CARDS = 12, 2
_LEFT_OUT = ("Standard error",)

Part = tuple[str, list[Block]]  # a title and its blocks


def words_in(blocks: Iterable[Block]) -> int:
    def count(block: Block) -> int:
        if isinstance(block, Text):
            return len(" ".join(block.sentences).split())
        if isinstance(block, Grid):
            return len(" ".join([*block.frame.columns, *map(str, block.frame.to_numpy().ravel())]).split())
        return WORDS_A_PICTURE

    return sum(map(count, flat(blocks)))


def shortened(parts: Iterable[Part], front: list[Block]) -> Iterator[Part]:
    """Yields the parts for which the first page leaves room, with long tables cut and nothing said twice."""
    used = list(flat(front))
    for title, whole in parts:
        own = list(_trimmed(whole, used))
        # If the whole is too much, a table may still fit, with the line that says how it was cut.
        bare = own[: 1 + (len(own[0].frame) == _MOST_LINES)] if own and isinstance(own[0], Grid) else []
        for blocks in filter(None, (own, bare)):
            more = [*used, *flat(blocks), Text([title])]
            if words_in(more) <= MOST_WORDS and _pictures(more) <= MOST_PICTURES:
                used = more
                yield title or "How well it predicts", blocks
                break


def _pictures(blocks: Iterable[Block]) -> int:
    return sum(isinstance(block, Picture) for block in blocks)


def _trimmed(blocks: Iterable[Block], used: list[Block]) -> Iterator[Block]:
    said = " ".join(sentence for block in used if isinstance(block, Text) for sentence in block.sentences)
    for block in blocks:
        match block:
            case Cards(names, card):
                drawn = (own for own in map(card, names[: 2 * _MOST_CARDS]) if _pictures(own))
                if cards := [list(_trimmed(own, used)) for own in islice(drawn, _MOST_CARDS)]:
                    yield SideBySide(cards)
            case SideBySide(columns):
                kept = [own for column in columns if (own := list(_trimmed(column, used)))]
                yield from [SideBySide(kept)] if kept[1:] else (each for own in kept for each in own)
            case Grid(frame, optional=optional):
                lines = sorted((block.by_importance or range(len(frame)))[:_MOST_LINES])
                yield Grid(frame.drop(columns=[*optional, *_LEFT_OUT], errors="ignore").iloc[lines])
                if len(frame) > _MOST_LINES:
                    which = "most important" if block.by_importance else "first"
                    yield Text([f"These are the {which} {_MOST_LINES} of {len(frame):,} lines."], Tone.ASIDE)
            case Text(sentences, tone):
                if new := [each for each in sentences if tone is Tone.TITLE or each not in said]:
                    yield replace(block, sentences=new)
            case Picture() if block not in used:
                yield block
