"""The sections on whether the model can be trusted."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from core.analysis import Analysis, Result
from core.charts.diagnostics import how_to_read, picture
from core.checks.finding import Finding
from core.checks.fixes import recommended
from core.checks.run import findings, overruling, summary
from core.sections import pictures
from core.sections.blocks import Block, Memo, Text, Tone, Verdict


def alarm(result: Result, memo: Memo) -> Iterator[Block]:
    """A link is never guessed at again, so its headline may rest on a model that the first choice would not take."""
    if found := overruling(memo(findings, result)):
        finding, _ = found
        at_stake = finding.threat.what if finding.threat else "it"
        yield Text([f"Do not rely on this answer yet: {finding.gist}, which affects {at_stake}."], Tone.WARNING)


def one_line(result: Result, memo: Memo) -> Iterator[Block]:
    yield Text([summary(memo(findings, result))])


def in_full(analysis: Analysis, memo: Memo) -> Iterator[Block]:
    return (verdict(found, partial(_details, analysis, found)) for found in memo(findings, analysis))


def verdict(found: Finding, details: Callable[[], Sequence[Block]]) -> Verdict:
    return Verdict(found.title, found.shown, found.shown.label, found.shown.raised, found.in_full, details)


def _details(analysis: Analysis, finding: Finding) -> list[Block]:
    blocks: list[Block] = []
    if fixes := recommended(analysis, finding.fixes):
        blocks.append(Text([f"To try: {'; '.join(fix.label for fix in fixes)}."], Tone.ASIDE))
    # A report is handed on, so it may name a column that the model does not use, but not draw its values.
    if finding.plot and set(finding.plot.columns) <= set(analysis.spec.columns):
        blocks.append(pictures.of_result(picture, finding.plot, finding.rows))
        blocks.append(Text([how_to_read(analysis, finding.plot)], Tone.CAPTION))
    return blocks
