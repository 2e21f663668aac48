"""The sentence under a forecast's question that chooses its holidays and the user's own events."""

from datetime import date

import streamlit as st

from core.errors import SpecError
from core.questions.forecast.question import Event, ForecastQuestion, changing
from core.questions.forecast.special_days import calendars, regions
from core.spec.spec import Spec
from core.words import listing
from ui import controls, state, text
from ui.internals import Place

_OWN_COUNTRY = set("DE FR IT ES NL PL PT FI HU RO TR".split())  # languages whose code is also their main country's


def browsers_country() -> str:
    """Returns the country in the browser's language, such as AU in en-AU, or an empty text."""
    parts = (st.context.locale or "").upper().split("-")
    return next((part for part in reversed(parts) if part in calendars() and (parts[1:] or part in _OWN_COUNTRY)), "")


def holidays_sentence(spec: Spec) -> None:
    with _line():
        _holidays(spec)


def _line() -> Place:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="what a row is")


def _holidays(spec: Spec) -> None:
    (country, _, region), names = spec.holidays.upper().partition("-"), calendars()
    st.markdown("Holidays:", width="content")
    place = names.get(country, country or "none") + (region and f" ({region})")
    with st.popover(f"**{text.literal(place)}**", type="tertiary", key="holidays word"):
        _calendar(country if country in names else None, region)


def sentence(spec: Spec) -> None:
    question = ForecastQuestion.of(spec)
    events = list(dict.fromkeys(each.name for each in question.events))
    with _line():
        _holidays(spec)
        st.markdown("· Events of your own:", width="content")
        with st.popover(f"**{text.literal(listing(events, 3) or 'none')}**", type="tertiary", key="events word"):
            _events(question.events)


def _calendar(country: str | None, region: str) -> None:
    names = calendars()
    controls.on_spec(
        st.selectbox,
        "Country",
        "holidays",
        country,
        lambda spec, code: spec.but(holidays=code or ""),
        options=sorted(names, key=names.__getitem__),
        format_func=names.get,
        index=None,
        placeholder="No country",
    )
    if country and (known := [each.upper() for each in regions(country)]):
        controls.on_spec(
            st.selectbox,
            "Region",
            "region",
            region if region in known else None,
            lambda spec, code: spec.but(holidays=f"{country}-{code}" if code else country),
            options=known,
            index=None,
            placeholder="The whole country",
        )


def _events(events: tuple[Event, ...]) -> None:
    text.aside(
        "Give an event's past dates and its coming ones under one name. Its effect is learnt from the past ones."
    )
    for place, each in enumerate(events):
        others = changing(state.link().spec, events=events[:place] + events[place + 1 :])
        label = f"× {each.name}, {each.first}" + (f" to {each.last}" if each.last > each.first else "")
        st.button(text.literal(label), f"event {place}", type="tertiary", on_click=state.change_spec, args=(others,))
    with st.form("new event", border=False):
        st.text_input("Name", "Promotion", max_chars=60, key="event name")
        with st.container(horizontal=True):
            for label, key in (("First day", "event first"), ("Last day, if later", "event last")):
                st.date_input(label, None, date(1900, 1, 1), date(2100, 1, 1), key=key, format="YYYY-MM-DD")
        st.form_submit_button("Add", on_click=controls.edit_spec, args=(_with_typed_event, None))


def _with_typed_event(spec: Spec, _: None) -> Spec:
    name, first, last = (st.session_state[f"event {key}"] for key in ("name", "first", "last"))
    if not first:
        raise SpecError("An event needs its first day; choose one.")
    events = (*ForecastQuestion.of(spec).events, Event(name.strip(), first, last or first))
    return changing(spec, events=tuple(dict.fromkeys(events)))
