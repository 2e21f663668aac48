"""Predictions for a file of new rows, or for the table's rows that lack a target."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core import limits
from core.analysis import Analysis
from core.data.write import to_csv
from core.explain.spreadsheet import spreadsheet_formula
from core.predict.new_rows import as_written, read_new_rows
from core.predict.predictor import Predictions, Predictor, blank_target_rows, rounded_predictions, with_predictions
from core.predict.sentences import many_predictions
from core.spec.reading import Reading
from core.words import count
from ui import cache, download, draw, state, text
from ui.upload import Upload
from ui.views.overrides import DECIMALS, ORDERS, USUAL_CODES

Listed = tuple[pd.DataFrame, list[str]]  # the rows with their predictions, and what to say of them


def predictions(analysis: Analysis) -> None:
    text.heading("Many rows")
    st.file_uploader(
        "Upload new rows, with a column for each feature",
        key="new rows",
        on_change=_keep,
        max_upload_size=limits.sizes().file_bytes // limits.MB,
    )
    source, upload = st.session_state.get("rows to predict", (None, None))
    with text.plain_errors():
        if source == state.link().source:
            if not st.session_state["new rows"]:
                st.button(text.literal(f"× Remove {upload.name}"), type="tertiary", on_click=_keep)
            _show(analysis, partial(_of_upload, upload, _overrides()))
        elif blank := len(cache.result(blank_target_rows, analysis)):
            text.say(f"The table has {count(blank, 'row')} where {analysis.spec.target} is blank.")
            _show(analysis, partial(cache.result, _from_table))


def _of_upload(upload: Upload, reading: Reading, analysis: Analysis) -> Listed:
    upload.admit()
    key = cache.key_of(analysis, _from_file, upload.fingerprint, reading)
    return cache.cached(key, lambda: _from_file(analysis, upload.data, reading))


def _keep() -> None:
    """A change of page empties the uploader, so the file is kept in the session."""
    file = st.session_state.get("new rows")
    st.session_state["rows to predict"] = (
        (state.link().source, Upload.of(file.name, file.getvalue())) if file else (None, None)
    )


def _overrides() -> Reading:
    with st.expander("Change how the new rows are read"):
        text.aside("They are read as the model's own table was. These are for what that table did not show.")
        first, second, third = st.columns(3)
        decimal = first.selectbox("Decimal mark", DECIMALS, None, DECIMALS.__getitem__, placeholder="Automatic")
        order = second.selectbox("Dates such as 01/02/2024", ORDERS, None, ORDERS.__getitem__, placeholder="Automatic")
        codes = third.multiselect("Missing codes", USUAL_CODES, accept_new_options=True, placeholder="Type one")
    rules = state.link().reading.without
    return Reading(decimal=decimal, day_first=order, missing=tuple(("", code) for code in codes), without=rules)


def _from_file(analysis: Analysis, data: bytes, reading: Reading) -> Listed:
    dataset = read_new_rows(analysis, data, reading)
    found = cache.result(Predictor, analysis).predict(dataset.table)
    return _listed(analysis, as_written(data, dataset), found), [
        many_predictions(analysis, found),
        *(remark.text for remark in dataset.remarks),
    ]


def _from_table(analysis: Analysis) -> Listed:
    rows = blank_target_rows(analysis)
    found = cache.result(Predictor, analysis).predict(analysis.table, rows)
    return _listed(analysis, analysis.table.frame().iloc[rows], found), [many_predictions(analysis, found)]


def _listed(analysis: Analysis, rows: pd.DataFrame, found: Predictions) -> pd.DataFrame:
    """Chances are listed with the likeliest first."""
    frame = with_predictions(analysis, rows, found)
    return (
        frame.sort_values(frame.columns[0], kind="stable") if analysis.design.target.family.predicts_chance else frame
    )


def _show(analysis: Analysis, listed: Callable[[Analysis], Listed]) -> None:
    rows, sentences = listed(analysis)
    some = [f"The first {draw.PREVIEW_ROWS} are shown."] if len(rows) > draw.PREVIEW_ROWS else []
    text.say(*sentences, *some, help=text.tip("extrapolation"))
    draw.preview(rounded_predictions(analysis, rows.head(draw.PREVIEW_ROWS)))
    download.button(
        "Download predictions", "predictions.csv", lambda _, found: to_csv(listed(found)[0], for_excel=True)
    )


def formula(analysis: Analysis) -> None:
    with st.expander("As a spreadsheet formula"), text.plain_errors():
        found = cache.result(spreadsheet_formula, analysis)
        st.code(found.text, language=None, wrap_lines=True)
        text.aside(found.instructions)
