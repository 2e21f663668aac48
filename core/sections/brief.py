"""The one page that opens a report: a few blocks that a question picks from its sections."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from core.checks.finding import Finding, Status
from core.sections.blocks import Block, Picture, SideBySide, Text, Tone
from core.words import listing

LEADING = 3


@dataclass(frozen=True)
class Brief:
    question: str
    answer: str
    picture: Sequence[Block]  # with its caption
    matters: Sequence[tuple[str, str]]  # a name and a sentence
    trust: Sequence[str]


def flat(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from flat(chain.from_iterable(block.columns)) if isinstance(block, SideBySide) else [block]


def _said(blocks: Iterable[Block], tone: Tone) -> list[str]:
    return [
        sentence
        for block in flat(blocks)
        if isinstance(block, Text) and block.tone is tone
        for sentence in block.sentences
    ]


def lead(blocks: Iterable[Block]) -> str:
    """Returns the sentence that is the answer."""
    return _said(blocks, Tone.LEAD)[0]


def first_picture(blocks: Iterable[Block]) -> list[Block]:
    """Returns the first picture, with its caption."""
    blocks = list(flat(blocks))
    pictures = [block for block in blocks if isinstance(block, Picture)]
    return [*pictures[:1], Text(_said(blocks, Tone.CAPTION)[:1], Tone.CAPTION)]


def checked(found: Sequence[Finding]) -> str:
    """Names what puts the answer at risk, and only counts the rest."""
    raised = [finding for finding in found if finding.status.raised]
    if serious := [finding.gist for finding in raised if finding.threat and finding.threat.to_answer]:
        return f"The checks call for care: {listing(serious, len(serious))}."
    unjudged = sum(finding.status is Status.NOT_APPLICABLE for finding in found)
    rest = f" {unjudged} of the {len(found)} could not be judged." if unjudged else ""
    return f"The checks found nothing that changes this answer{', only smaller points' if raised else ''}.{rest}"
