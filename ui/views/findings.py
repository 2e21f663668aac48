"""The verdicts of the checks, each with its picture and its fixes."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import numpy as np
import streamlit as st

from core.analysis import Analysis, Result
from core.checks.finding import Finding, Fix, Status
from core.checks.fixes import preview, shortlist
from core.checks.run import findings, summary
from core.explain.performance import rows_used
from core.words import count, listing
from ui import cache, state, text
from ui.internals import Place
from ui.questions import controls_of
from ui.views import browse, residuals

_MOST_BUTTONS = 20
_COLOURS: dict[Status, Literal["red", "orange"]] = {Status.PROBLEM: "red", Status.CAUTION: "orange"}


def of(result: Result) -> tuple[Finding, ...]:
    return cache.result(findings, result)


def headline(analysis: Analysis) -> None:
    text.lead(summary(of(analysis)))
    controls_of(analysis.spec.question).above_fixes(analysis)
    changes = any(finding.fixes for finding in of(analysis))
    text.aside(rows_used(analysis), *(["The browser's Back button undoes any fix."] if changes else []))
    put_back(analysis)


def put_back(analysis: Result) -> None:
    if left_out := analysis.spec.left_out:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            browse.opener("Show the rows left out by hand", sorted(left_out))
            for row in sorted(left_out)[:_MOST_BUTTONS] if len(left_out) > 1 else ():
                restored = analysis.spec.but(left_out=left_out - {row})
                st.button(f"Put back row {row + 1:,}", on_click=state.change_spec, args=(restored,))
            label = f"Put back {'all ' if len(left_out) > 1 else ''}{count(len(left_out), 'row')}"
            st.button(
                label, key="put back", on_click=state.change_spec, args=(analysis.spec.but(left_out=frozenset()),)
            )


def raised(analysis: Analysis) -> None:
    found = [finding for finding in of(analysis) if finding.status.raised]
    # Every picture is drawn before any fix is tried, since that can take a while.
    places = [_card(analysis, finding) for finding in found]
    for finding, place in zip(found, places, strict=True):
        with place:
            _fixes(analysis, finding)


def verdict(finding: Finding) -> None:
    badge = f":{_COLOURS[finding.shown]}-badge[{finding.shown.label}]"
    st.markdown(f"##### {text.literal(finding.title)} {badge}", anchors=False)
    text.say(finding.message)
    text.aside(*[f"At stake: {finding.threat.what}."] if finding.threat else [])


def _card(analysis: Analysis, finding: Finding) -> Place:
    with st.container(border=True):
        words, picture = st.columns(2, gap="medium") if finding.plot else (st.container(), None)
        with words:
            verdict(finding)
            if finding.rows:
                residuals.table(analysis, np.array(finding.rows))
                browse.opener("Open them on the Data page", analysis.table.in_file(finding.rows).tolist())
        if picture and finding.plot:
            with picture:
                residuals.show(analysis, finding.plot, finding.rows)
    return words


def _fixes(analysis: Analysis, finding: Finding) -> None:
    with st.spinner("Trying the fixes"):
        recommended, others = shortlist(finding.fixes, partial(cache.result, preview, analysis))
    for fix in recommended:
        _fix(analysis, finding, fix, best=fix is recommended[0] and not fix.reason)
    if others and not recommended:
        text.aside(
            "No fix here is shown to predict better. If prediction is all you need, leave the model as it is."
            if analysis.cv
            else "There are too few rows to test whether a fix would help."
        )
    if others:
        with st.expander("Other fixes, not shown to predict better" if recommended else "Try one anyway"):
            for fix in others:
                _fix(analysis, finding, fix, best=False)


def _fix(analysis: Analysis, finding: Finding, fix: Fix, best: bool) -> None:
    with st.container(gap="xxsmall"):
        st.button(
            text.literal(fix.label),
            key=f"fix {finding.name} {fix.label}",
            type="primary" if best else "secondary",
            on_click=state.change_spec,
            args=(fix.spec,),
        )
        text.aside(*controls_of(analysis.spec.question).outcome(analysis, fix))


def plain_page(result: Result) -> None:
    """The Diagnostics page of a question whose checks have no pictures, and whose fixes need no trial."""
    text.lead(summary(found := of(result)))
    put_back(result)
    for finding in (finding for finding in found if finding.status.raised):
        with st.container(border=True):
            verdict(finding)
            for fix in finding.fixes:
                st.button(text.literal(fix.label), on_click=state.change_spec, args=(fix.spec,))
                text.aside(fix.reason)
    passed(result)


def passed(analysis: Result) -> None:
    rest = [finding for finding in of(analysis) if not finding.status.raised]
    if rest:
        with st.expander(_passed_title(rest)):
            for finding in rest:
                st.markdown(
                    f"**{text.literal(finding.title)}** · {finding.status.label} · {text.literal(finding.message)}"
                )


def _passed_title(rest: Sequence[Finding]) -> str:
    ok = sum(finding.status is Status.OK for finding in rest)
    counts = {"passed": ok, "could not be judged": len(rest) - ok}
    return listing(f"{count(checks, 'check')} {verb}" for verb, checks in counts.items() if checks)
