"""What a report holds, whatever its form."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from core.analysis import Analysis, Result
from core.data.read import Dataset
from core.data.samples import sample
from core.errors import SlopewiseError
from core.lazy import cached_property
from core.predict import best_sentences
from core.predict.best import best_settings
from core.predict.predictor import Predictor
from core.predict.sentences import cautions, one_prediction
from core.predict.solve import solvable, solved_sentence
from core.predict.what_if import complete_inputs, input_fields, one_row
from core.sections.blocks import (
    Block,
    Cards,
    Medium,
    Memo,
    Picture,
    Rows,
    Section,
    SideBySide,
    Text,
    Tone,
    Verdict,
    own_memo,
)
from core.sections.brief import Brief
from core.share.contents import least_contents
from core.share.report.short import Part, shortened
from core.share.settings import settings_in_words
from core.spec.link import Link, Origin
from core.words import listing

_MOST_CARDS = 12  # the other features are in the table of coefficients
_HEADINGS = "What matters most. How far to trust it. In more detail. The data and the model. Made with Slopewise."
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class Document:
    """No link is shown in it: that of shared data is the key to the data."""

    result: Result
    link: Link
    data_name: str
    facts: Sequence[tuple[str, str]]  # about the data and the settings
    memo: Memo
    doubts: Sequence[str] = ()  # about how the file was read

    @cached_property
    def brief(self) -> Brief:
        """A case that was set on the Predict page is what its reader most wants to see."""
        found = self.result.spec.question.answerer.brief(self.result, self.memo)
        asked = [("The case asked about", " ".join(self._case.briefly))] if self._case else []
        if isinstance(self.result, Analysis) and self.link.goal.aim:
            with suppress(SlopewiseError):  # the Predict page says why there are none
                best = best_settings(self.result, self.link.goal, self.link.inputs)
                asked.append(("The best settings", " ".join(best_sentences.in_words(best))))
        if isinstance(self.result, Analysis):
            asked += [("What it would take", sentence) for sentence in _solved(self.result, self.link)]
        return replace(found, matters=[*asked, *found.matters], trust=[*found.trust, *self.doubts])

    @cached_property
    def _case(self) -> "_Case | None":
        return _what_if(self.result, dict(self.link.inputs)) if isinstance(self.result, Analysis) else None

    @property
    def title(self) -> str:
        return self.link.title.strip() or self.brief.question

    @property
    def subtitle(self) -> str:
        """The question, unless it is the title, and the name of the data."""
        return (f"{self.brief.question} " if self.title != self.brief.question else "") + f"Data: {self.data_name}."

    @property
    def _sections(self) -> list[Section]:
        return self.result.spec.question.answerer.sections_for(self.result, Medium.REPORT)

    @cached_property
    def parts(self) -> list[Part]:
        """What follows the first page: the full appendix if it is asked for, and else a page or two."""
        if self.link.appendix:
            return self._appendix()
        brief, result = self.brief, self.result
        pairs = (" ".join(pair) for pair in [*brief.matters, *self.facts])
        said = Text([self.title, self.subtitle, brief.answer, *brief.trust, *pairs, _HEADINGS])
        parts = ((s.title, list(s.blocks(result, self.memo))) for s in self._sections if s.in_short)
        return list(shortened(parts, [said, *brief.picture]))

    def _appendix(self) -> list[Part]:
        """Each section's title and blocks. It has no `Cards`, and a `Verdict` is followed by its details."""
        result = self.result
        wanted = (s for s in self._sections if not (s.cost and s.cost(result)))
        sections = [(section.title, list(_spelt_out(section.blocks(result, self.memo)))) for section in wanted]
        if self._case:
            sections.append(("What if", [Text(self._case.in_full)]))
        return [(title, blocks) for title, blocks in sections if blocks]

    @property
    def raised(self) -> list[Verdict]:
        """The checks that found something."""
        checks = (s for s in self._sections if s.media is Medium.WRITTEN)
        blocks = (block for section in checks for block in section.blocks(self.result, self.memo))
        return [block for block in blocks if isinstance(block, Verdict) and block.raised]

    @property
    def pictures(self) -> list[tuple[Picture, bool]]:
        """Each picture, with whether it shares its line with something else."""
        blocks = [*self.brief.picture, *(block for _, blocks in self.parts for block in blocks)]
        return list(dict.fromkeys(_pictures(blocks, False)))


def document(
    result: Any,
    link: Link,
    file_name: str | None = None,
    dataset: Dataset | None = None,
    row_labels: bool = False,
) -> Document:
    """With `dataset`, it says how the table was read and shaped."""
    result, source = replace(result, table=replace(result.table, labelled=row_labels)), link.source
    known = sample(source.name) if source.origin is Origin.SAMPLE else None
    name = known.title if known else file_name or ("shared data" if source.origin is Origin.SHARED else "a file")
    contents = least_contents(result.table, result.spec)
    doubts, read, steps = [], [], list[str]()
    if dataset:
        doubts, read = (
            [r.text for r in contents.remarks(result.table, own)] for own in (dataset.doubts, dataset.notes)
        )
        steps = list(dataset.steps)
    facts = [("Data", " ".join([f"{name}.", *([known.description, known.credit] if known else [])]))]
    if read:
        facts.append(("Reading the file", " ".join(read)))
    if steps:
        facts.append(("Shaping the table", " ".join(steps)))
    facts += [
        (heading, words if link.appendix or heading != "Features" else textwrap.shorten(words, 300, placeholder=" …"))
        for heading, words in settings_in_words(result)
    ]
    return Document(result, link, name, facts, own_memo(), doubts)


def printable(text: str) -> str:
    """Returns the text without the control characters that Office's files cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def _spelt_out(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Cards):
            cards = [block.card(name) for name in block.names[:_MOST_CARDS]]
            yield from (SideBySide(cards[first : first + 2]) for first in range(0, len(cards), 2))
            if rest := len(block.names) - len(cards):
                yield Text([f"The other {rest} are in the table."], Tone.ASIDE)
        elif isinstance(block, SideBySide):
            yield SideBySide([list(_spelt_out(column)) for column in block.columns])
        elif isinstance(block, Rows):
            yield block.in_words
        else:
            yield from [block, *block.details()] if isinstance(block, Verdict) else [block]


def _pictures(blocks: Iterable[Block], narrow: bool) -> Iterator[tuple[Picture, bool]]:
    for block in blocks:
        if isinstance(block, Picture):
            yield block, narrow
        elif isinstance(block, SideBySide):
            yield from _pictures((each for column in block.columns for each in column), True)


@dataclass(frozen=True)
class _Case:
    """The sentences about a prediction: for the first page, and for the appendix."""

    briefly: list[str]
    in_full: list[str]


def _what_if(analysis: Analysis, given: dict[str, str]) -> _Case | None:
    """The prediction set on the Predict page, if any was."""
    if given.keys().isdisjoint(analysis.spec.inputs):
        return None
    inputs = input_fields(analysis)
    values, problems = complete_inputs(inputs, given)
    found = Predictor(analysis).predict(one_row(inputs, values))
    (answer, *average), warnings = one_prediction(analysis, found), cautions(analysis, found)

    def take(names: list[str]) -> str:
        rest = ["typical values for the rest"] if len(names) < len(values) else []
        return f"Take {listing([*(f'{name} = {values[name]}' for name in names), *rest], len(values) + 1)}."

    chosen = [name for name, field in zip(values, inputs, strict=True) if values[name] != field.typical]
    return _Case(
        [take(chosen), *problems, answer, *warnings], [take(list(values)), *problems, answer, *average, *warnings]
    )


def _solved(analysis: Analysis, link: Link) -> list[str]:
    feature, wanted = link.solve or ("", "")
    if feature not in solvable(analysis):
        return []
    return [solved_sentence(analysis, link.inputs, feature, float(wanted))]
