"""A link: where the table comes from, how it is read, the Spec, and what the pages show. See docs/settings.md."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

from core import limits
from core.errors import LimitError, SlopewiseError, SpecError
from core.spec import fields
from core.spec.conflicts import lapsed, reconcile
from core.spec.goal import GOAL_SETTINGS, Goal
from core.spec.reading import READING_SETTINGS, Reading
from core.spec.setting import Option, Pair, Setting, applied, field_setting, to_pairs
from core.spec.settings import LEADING_KEYS, SPEC_SETTINGS
from core.spec.spec import Spec
from core.spec.steps import KINDS, ShapingStep
from core.words import quoted

VERSION = "1"
_PIN = "pin."
# Added to addresses by mail and chat programs.
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid")


class Origin(StrEnum):
    SAMPLE = "sample"
    UPLOAD = "upload"
    SHARED = "shared"


@dataclass(frozen=True)
class Source:
    """A sample's name, the start of an upload's fingerprint, or an id in the store: never a path or URL."""

    origin: Origin = Origin.SAMPLE
    name: str = "cars"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", self.name):
            raise SpecError("A link can name only a sample, an upload or shared data.")

    @classmethod
    def upload(cls, fingerprint: str) -> Self:
        return cls(Origin.UPLOAD, fingerprint[:12])


@dataclass(frozen=True)
class Explored:
    """The columns of the Explore page's picture. `None` leaves the choice to the page; an empty text is none."""

    across: str | None = None
    up: str | None = None
    colour: str | None = None
    panels: str | None = None


@dataclass(frozen=True)
class Link:
    source: Source = field(default_factory=Source)
    reading: Reading = field(default_factory=Reading)
    spec: Spec = field(default_factory=Spec)
    pin: Spec | None = None  # the model pinned on the Compare page
    inputs: tuple[Pair, ...] = ()  # the what-if values on the Predict page: (column, value as text)
    solve: Pair | None = None  # on the Predict page: (the feature to solve for, the target's wanted value)
    explored: Explored = field(default_factory=Explored)
    log_axes: frozenset[str] = frozenset()  # of that picture: "across" and "up"
    shown_rows: frozenset[int] = frozenset()  # the only ones that the Data page lists: positions from 0
    lesson: str | None = None
    title: str = ""  # of the report
    note: str = ""
    appendix: bool = False
    steps: tuple[ShapingStep, ...] = ()  # that shape the table once it is read
    goal: Goal = field(default_factory=Goal)  # of the search for the best settings

    def __post_init__(self) -> None:
        if len(self.title) > limits.MAX_TITLE_CHARACTERS or len(self.note) > limits.MAX_NOTE_CHARACTERS:
            raise LimitError(
                f"A title can have {limits.MAX_TITLE_CHARACTERS} characters and a note {limits.MAX_NOTE_CHARACTERS:,}; "
                "shorten it."
            )

        if len(self.steps) > limits.MAX_STEPS:
            raise LimitError(f"A table can have at most {limits.MAX_STEPS} steps or stacked files; use fewer.")

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def reconciled(self) -> tuple[Self, list[str]]:
        """Returns the link without the settings that cannot apply, and what to tell its user."""
        spec, conflicts = reconcile(self.spec)
        return self.but(spec=spec, pin=self.pin and reconcile(self.pin)[0]), lapsed(conflicts)

    def with_file(self, fingerprint: str) -> tuple[Self, list[str]]:
        """The same settings on a given file. Row numbers mean nothing in another file, so they lapse."""
        source = Source.upload(fingerprint)
        if source == self.source:
            return self, []
        pin = self.pin and self.pin.but(left_out=frozenset())
        notes = ["This may be another file, so the rows that were left out by number are back in."]
        link = self.but(source=source, spec=self.spec.but(left_out=frozenset()), pin=pin)
        return link, notes if self.spec.left_out else []

    def pairs(self) -> list[Pair]:
        pairs = [("v", VERSION), (self.source.origin.value, self.source.name)]
        pairs += (
            to_pairs(READING_SETTINGS, self.reading)
            + to_pairs(STEP_SETTINGS, self)
            + to_pairs(SPEC_SETTINGS, self.spec)
        )
        if self.pin:
            pairs += [(_PIN + name, text) for name, text in to_pairs(SPEC_SETTINGS, self.pin)]
        return pairs + to_pairs(PAGE_SETTINGS, self)

    def query(self) -> str:
        """'?v=1&...'"""
        return _query(self.pairs())


def _with_input(link: Link, text: str) -> Link:
    column, value = fields.split(text)
    return link.but(inputs=tuple((dict(link.inputs) | {column: value}).items()))


def _with_solve(link: Link, text: str) -> Link:
    column, value = fields.split(text)
    return link.but(solve=(column, fields.written(fields.finite(value))))


def _explored_setting(role: str) -> Setting:
    return Setting(
        role,
        lambda link, text: link.but(explored=replace(link.explored, **{role: text})),
        lambda link: [] if (name := getattr(link.explored, role)) is None else [name],
    )


def _with_log_axis(link: Link, text: str) -> Link:
    if text not in ("across", "up"):
        raise ValueError(text)
    return link.but(log_axes=link.log_axes | {text})


def _step_setting(kind: type[ShapingStep]) -> Setting:
    def with_step(link: Link, text: str) -> Link:
        try:
            return link.but(steps=(*link.steps, kind.parse(*fields.split(text))))
        except TypeError as error:  # too few parts, or too many
            raise ValueError(text) from error

    return Setting(
        kind.key, with_step, lambda link: [fields.join(*step.parts()) for step in link.steps if isinstance(step, kind)]
    )


def _with_order(link: Link, text: str) -> Link:
    waiting = {kind.key: [step for step in link.steps if isinstance(step, kind)] for kind in KINDS}
    steps = [waiting[key].pop(0) for key in text.split(",")]
    return link.but(steps=(*steps, *(step for rest in waiting.values() for step in rest)))


def _order(link: Link) -> list[str]:
    """An address keeps the order of one setting's values, but not that of different settings."""
    places = [KINDS.index(type(step)) for step in link.steps]
    return [] if places == sorted(places) else [",".join(step.key for step in link.steps)]


STEP_SETTINGS = (*map(_step_setting, KINDS), Setting("steps", _with_order, _order))
# What the pages show. These change no number of the analysis.
REPORT_SETTINGS = (
    field_setting("title", "title", str, Option("--title", "TEXT", "the report's title")),
    field_setting("note", "note", str, Option("--note", "TEXT", "a few words of your own, below the title")),
    field_setting("appendix", "appendix", fields.yes, Option("--appendix", None, "add every section, check and table")),
)
PAGE_SETTINGS = (
    *REPORT_SETTINGS,
    Setting("at", _with_input, lambda link: [fields.join(*pair) for pair in link.inputs]),
    Setting("solve", _with_solve, lambda link: [fields.join(*link.solve)] if link.solve else []),
    *GOAL_SETTINGS,
    *map(_explored_setting, vars(Explored())),
    Setting("log-axis", _with_log_axis, lambda link: sorted(link.log_axes)),
    Setting(
        "show-rows",
        lambda link, text: link.but(shown_rows=frozenset(fields.read_rows(text))),
        lambda link: [fields.write_rows(link.shown_rows)] if link.shown_rows else [],
    ),
    Setting("lesson", lambda link, text: link.but(lesson=text or None), lambda link: filter(None, [link.lesson])),
)


def _query(pairs: list[Pair]) -> str:
    query = "?" + urlencode(pairs, safe=":,")
    if len(query) > limits.MAX_LINK_CHARACTERS:
        raise LimitError(
            f"These settings pass the {limits.MAX_LINK_CHARACTERS:,} characters that a link can hold; "
            "use fewer features, or leave out fewer single rows."
        )
    return query


def parse(url: str) -> tuple[Link, list[str]]:
    """From a whole address or only its query."""
    query = url.strip().split("?", 1)[-1].partition("#")[0]
    return from_pairs(parse_qsl(query, keep_blank_values=True))


def from_pairs(given: Iterable[Pair]) -> tuple[Link, list[str]]:
    """The link with every valid setting, and a sentence for each that was not."""
    pairs = [pair for pair in given if not _TRACKING.fullmatch(pair[0])]
    try:
        _query(pairs)
    except LimitError as error:
        return Link(), [str(error)]
    link, problems = Link(), []
    for name, text in in_order(pairs):  # browsers and Streamlit may reorder them
        try:
            link = apply(link, name, text)
        except SlopewiseError as error:
            problems.append(f"The link's setting {quoted(f'{name}={text}')} was left out. {error}")
    return link, problems


def in_order(pairs: Iterable[Pair]) -> list[Pair]:
    """Returns the settings with those first that the others refer to."""
    places = {key: place for place, key in enumerate([*LEADING_KEYS, *(setting.key for setting in STEP_SETTINGS)])}
    return sorted(pairs, key=lambda pair: places.get(pair[0].removeprefix(_PIN), len(places)))


def apply(link: Link, name: str, text: str) -> Link:
    """The link with one more setting."""
    try:
        if name == "v":
            if text != VERSION:
                raise SpecError(f"This Slopewise reads version {VERSION}; a newer link needs an update.")
            return link
        if name in list(Origin):
            return link.but(source=Source(Origin(name), text))
        if any(setting.key == name for setting in READING_SETTINGS):
            return link.but(reading=applied(READING_SETTINGS, link.reading, name, text))
        if any(setting.key == name for setting in (*STEP_SETTINGS, *PAGE_SETTINGS)):
            return applied((*STEP_SETTINGS, *PAGE_SETTINGS), link, name, text)
        if name.startswith(_PIN):
            return link.but(pin=applied(SPEC_SETTINGS, link.pin or Spec(), name.removeprefix(_PIN), text))
        return link.but(spec=applied(SPEC_SETTINGS, link.spec, name, text))
    except (ValueError, LookupError) as error:
        raise SpecError("Slopewise has no such setting or value.") from error
