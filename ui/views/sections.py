"""Draws the sections of the answer on the page."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from core.analysis import Analysis
from core.sections import SECTIONS
from core.sections.blocks import Block, Cards, Grid, Medium, Picture, Section, SideBySide, Text, Tone
from ui import cache, draw, layout, text

_CARDS_AT_ONCE = 12


def show(analysis: Analysis, controls: Mapping[Any, Callable[[Analysis], None]]) -> None:
    """`controls` gives, for some sections' functions, what the page adds below them."""
    places = {section: st.container() for section in SECTIONS if Medium.PAGE in section.media}
    for section in sorted(places, key=lambda section: section.cost is not None):  # those that refit come last
        with places[section]:
            _section(analysis, section)
            if section.blocks in controls:
                controls[section.blocks](analysis)


def _section(analysis: Analysis, section: Section) -> None:
    if section.cost and (cost := section.cost(analysis)) and not st.toggle(f"{section.title} ({cost})"):
        return
    if section.cost:
        with st.spinner("Refitting"):
            blocks = list(section.blocks(analysis, cache.result))
    else:
        blocks = list(section.blocks(analysis, cache.result))
    if blocks and section.title and not section.folded:
        text.heading(section.title, help=text.tip(*section.tips) or None)
    with st.expander(section.title) if section.folded else st.container():
        _blocks(analysis, blocks)


def _blocks(analysis: Analysis, blocks: Iterable[Block]) -> None:
    for block in blocks:
        match block:
            case Text() if block.sentences:
                _text(block)
            case Picture():
                _picture(analysis, block)
            case Grid(figures=None):
                draw.table(block.frame, block.tips)
            case Grid(figures=[_, *_] as figures):
                with st.container(horizontal=True):
                    for each in figures:
                        tip = text.tip(each.tip)
                        st.metric(
                            each.label, each.value, each.beside, "off", delta_arrow="off", help=tip, width="content"
                        )
            case SideBySide(columns):
                for cell, column in zip(st.columns(len(columns), gap="large"), columns, strict=True):
                    with cell:
                        _blocks(analysis, column)
            case Cards(names, card):
                for cell, name in layout.grid(names, _CARDS_AT_ONCE, border=True):
                    with cell, st.container(height="stretch", vertical_alignment="distribute"):
                        _blocks(analysis, card(name))


def _picture(analysis: Analysis, picture: Picture) -> None:
    key = cache.key_of(analysis, picture.build, *picture.args)
    draw.show(cache.cached(key, lambda: draw.prepared(picture.build(analysis, cache.result, *picture.args))))


def _text(block: Text) -> None:
    words, tip = " ".join(block.sentences), text.tip(*block.tips) or None
    match block.tone:
        case Tone.LEAD:
            text.lead(words)
        case Tone.NOTE:
            st.info(text.literal(words))
        case Tone.CODE:
            st.code(words, language=None, wrap_lines=True)
        case Tone.PLAIN:
            text.say(words, help=tip)
        case _:
            text.aside(words, help=tip)
