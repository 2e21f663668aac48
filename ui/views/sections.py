"""Draws the sections of the answer on the page."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis import Result
from core.sections.blocks import Block, Cards, Grid, Medium, Memo, Picture, Rows, Section, SideBySide, Text, Tone
from ui import cache, current, draw, layout, text
from ui.views import browse

_MOST_COLUMNS = 7
Controls = Mapping[Any, Iterable[Callable[[Any], None]]]


def show(analysis: Result, controls: Controls) -> None:
    """`controls` gives, for some sections' functions, what the page adds below them."""
    shown = analysis.spec.question.answerer.sections_for(analysis, Medium.PAGE)
    places = {section: st.container() for section in shown}
    for section in sorted(places, key=lambda section: section.cost is not None):  # those that refit come last
        with places[section]:
            (_folded if section.folded else _open)(analysis, section)
            for control in controls.get(section.blocks, ()):
                control(analysis)


def one(result: Result, blocks: Callable[[Any, Memo], Iterable[Block]], title: str = "") -> None:
    """Draws a section on another page than Model."""
    _open(result, Section(blocks, title))


def _built(analysis: Result, section: Section) -> list[Block]:
    with st.spinner("Refitting") if section.cost else nullcontext():
        return list(section.blocks(analysis, cache.result))


def _open(analysis: Result, section: Section) -> None:
    if section.cost and (cost := section.cost(analysis)) and not st.toggle(f"{section.title} ({cost})"):
        return
    if (blocks := _built(analysis, section)) and section.title:
        text.heading(section.title, help=text.tip(*section.tips) or None)
    for place, block in enumerate(blocks):
        if isinstance(block, Cards):
            _cards(analysis, section, place)
        else:
            _blocks(analysis, [block])


@current.fragment
def _folded(analysis: Result, section: Section) -> None:
    """Nothing in it is worked out until it is opened."""
    with (expander := st.expander(section.title, key=f"section {section.title}", on_change="rerun")):
        if expander.open:
            _blocks(
                analysis, _built(analysis, section) or [Text(["There is nothing to show for this model."], Tone.ASIDE)]
            )


@current.fragment
def _cards(analysis: Result, section: Section, which: int) -> None:
    _blocks(analysis, [list(section.blocks(analysis, cache.result))[which]])


def _some_cards(analysis: Result, cards: Cards) -> None:
    """The leading few, and any others that the user picks."""
    shown, rest, place = list(cards.names[: cards.leading]), cards.names[cards.leading :], st.container()
    if rest:
        offer = f"Show any of the other {len(rest)}" if rest[1:] else "Show one more"
        shown += st.multiselect("Show more", rest, placeholder=offer, label_visibility="collapsed")
    with place:
        for cell, name in layout.grid(shown, len(shown), border=True):
            with cell, st.container(height="stretch", vertical_alignment="distribute"):
                title, words, *picture = cards.card(name)
                with st.container(gap="xxsmall"):
                    _blocks(analysis, [title, words])
                _blocks(analysis, picture)


def _blocks(analysis: Result, blocks: Iterable[Block]) -> None:
    for block in blocks:
        match block:
            case Text() if block.sentences:
                _text(block)
            case Cards():
                _some_cards(analysis, block)
            case Picture():
                _picture(analysis, block)
            case Grid(sortable=pd.DataFrame() as numbers):
                draw.sortable(numbers)
            case Grid(figures=None):
                too_many = max(0, block.frame.shape[1] - _MOST_COLUMNS)
                frame = block.frame.drop(columns=list(block.optional[:too_many]), errors="ignore")
                draw.table(frame, block.tips, block.by_importance)
            case Grid(figures=[_, *_] as figures):
                with st.container(horizontal=True):
                    for each in figures:
                        tip = text.tip(each.tip)
                        st.metric(
                            each.label, each.value, each.beside, "off", delta_arrow="off", help=tip, width="content"
                        )
            case Rows(name, numbers):
                browse.opener(f"Show {name.lower()}", [number - 1 for number in numbers])
            case SideBySide(columns):
                for cell, column in zip(st.columns(len(columns), gap="large"), columns, strict=True):
                    with cell:
                        _blocks(analysis, column)


def _picture(analysis: Result, picture: Picture) -> None:
    key = cache.key_of(analysis, picture.build, *picture.args)
    draw.show(cache.cached(key, lambda: draw.prepared(picture.build(analysis, cache.result, *picture.args))))


def _text(block: Text) -> None:
    words, tip = " ".join(block.sentences), text.tip(*block.tips) or None
    match block.tone:
        case Tone.LEAD:
            text.lead(words)
        case Tone.TITLE:
            st.markdown(f"**{text.literal(words)}**")
        case Tone.NOTE:
            st.info(text.literal(words))
        case Tone.WARNING:
            st.warning(text.literal(words))
        case Tone.CODE:
            st.code(words, language=None, wrap_lines=True)
        case Tone.PLAIN:
            text.say(words, help=tip)
        case _:
            text.aside(words, help=tip)
