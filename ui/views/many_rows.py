"""Predictions for a file of new rows, or for the table's rows that lack a target."""

import hashlib

import pandas as pd
import streamlit as st

from core import limits
from core.analysis import Analysis
from core.data.write import to_csv
from core.explain.spreadsheet import spreadsheet_formula
from core.predict.new_rows import read_new_rows
from core.predict.predictor import Predictor, blank_target_rows, with_predictions
from core.predict.sentences import many_predictions
from core.spec.reading import Reading
from core.words import count
from ui import cache, download, draw, state, text
from ui.views.overrides import DECIMALS, ORDERS, USUAL_CODES


def predictions(analysis: Analysis) -> None:
    text.heading("Many rows")
    file = st.file_uploader(
        "Upload new rows, with a column for each feature",
        key="new rows",
        max_upload_size=limits.sizes().file_bytes // limits.MB,
    )
    with text.plain_errors():
        if file:
            data, reading, locale = file.getvalue(), _overrides(), state.locale()
            key = cache.key_of(analysis, _from_file, hashlib.sha256(data).hexdigest(), reading, locale)
            _show(*cache.cached(key, lambda: _from_file(analysis, data, reading, locale)))
        elif blank := len(cache.result(blank_target_rows, analysis)):
            text.say(f"The table has {count(blank, 'row')} where {analysis.spec.target} is blank.")
            _show(*cache.result(_from_table, analysis))


def _overrides() -> Reading:
    with st.expander("Change how the new rows are read"):
        text.aside("They are read as the model's own table was. These are for what that table did not show.")
        first, second, third = st.columns(3)
        decimal = first.selectbox("Decimal mark", DECIMALS, None, DECIMALS.__getitem__, placeholder="Automatic")
        order = second.selectbox("Dates such as 01/02/2024", ORDERS, None, ORDERS.__getitem__, placeholder="Automatic")
        codes = third.multiselect("Missing codes", USUAL_CODES, accept_new_options=True, placeholder="Type one")
    rules = state.link().reading.without
    return Reading(decimal=decimal, day_first=order, missing=tuple(("", code) for code in codes), without=rules)


def _from_file(analysis: Analysis, data: bytes, reading: Reading, locale: str) -> tuple[pd.DataFrame, list[str]]:
    dataset = read_new_rows(analysis, data, reading, locale)
    found = cache.result(Predictor, analysis).predict(dataset.table)
    return with_predictions(analysis, dataset.table.frame(), found), [
        many_predictions(found),
        *(remark.text for remark in dataset.remarks),
    ]


def _from_table(analysis: Analysis) -> tuple[pd.DataFrame, list[str]]:
    rows = blank_target_rows(analysis)
    found = cache.result(Predictor, analysis).predict(analysis.table, rows)
    return with_predictions(analysis, analysis.table.frame().iloc[rows], found), [many_predictions(found)]


def _show(rows: pd.DataFrame, sentences: list[str]) -> None:
    some = [f"The first {draw.PREVIEW_ROWS} are shown."] if len(rows) > draw.PREVIEW_ROWS else []
    text.say(*sentences, *some, help=text.tip("extrapolation"))
    draw.preview(rows)
    download.button("Download predictions", "predictions.csv", lambda: to_csv(rows))


def formula(analysis: Analysis) -> None:
    with st.expander("As a spreadsheet formula"), text.plain_errors():
        found = cache.result(spreadsheet_formula, analysis)
        st.code(found.text, language=None, wrap_lines=True)
        text.aside(found.instructions)
