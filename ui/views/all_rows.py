"""For a server that was started with --dask: the model of the sample, fitted to all rows."""

from dataclasses import replace

import streamlit as st

from core.analysis import Analysis
from core.evaluate.folds import Tick
from core.large import answer
from core.large.fitting import LargeFit, fit_large, refusal
from ui import cache, draw, progress, sampled, state, text


def show(analysis: Analysis) -> None:
    if not (served := sampled.behind(state.link().source)):
        return
    table, key = served.table, cache.key_of(analysis, fit_large)

    def fitted(tick: Tick) -> LargeFit:
        cluster = replace(served.cluster, progress=lambda doing, share: tick(share))
        return fit_large(table, table.for_all_rows(analysis.spec), cluster)

    with st.container(border=True), text.plain_errors():
        place = st.empty()
        if reason := refusal(analysis.spec):
            text.aside(f"This model cannot be fitted on all rows. {reason}")
        elif key in cache.entries or place.button(f"Fit on all {len(table):,} rows", type="primary"):
            place.empty()
            found = progress.watched(key, "Going through all rows, a few times", fitted)
            text.heading("On all rows")
            text.say(answer.headline(found, analysis))
            draw.table(answer.coefficient_rows(found, analysis))
            if len(scores := answer.score_rows(found, analysis)):
                draw.table(scores)
            text.aside(*answer.notes(found), "Everything else on these pages is of the sample.")
