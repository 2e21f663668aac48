"""Predictions for a file of new rows, or for the table's rows that lack a target."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis import Analysis
from core.data.read import Dataset
from core.data.write import to_csv
from core.errors import SlopewiseError
from core.explain.spreadsheet import spreadsheet_formula
from core.predict.new_rows import as_written, marks_of, read_new_rows
from core.predict.predictor import Predictions, Predictor, blank_target_rows, rounded_predictions, with_predictions
from core.predict.sentences import many_predictions
from core.spec.reading import Reading
from core.words import count, quoted
from ui import browser, cache, download, draw, state, text
from ui.upload import NewRows, Upload, uploader
from ui.views import overrides, reading

Listed = tuple[pd.DataFrame, str, Dataset | None]  # the rows with their predictions, a sentence on them, and their file


def predictions(analysis: Analysis) -> None:
    text.heading("Many rows")
    uploader("Upload new rows, with a column for each feature", "new rows", _receive)
    link, new = state.link(), browser.memory().new_rows
    if new and (new.source, new.sheet) == (link.source, link.reading.sheet):
        _of_new_rows(analysis, new)
        return
    with text.plain_errors():
        if blank := len(cache.result(blank_target_rows, analysis)):
            text.say(f"The table has {count(blank, 'row')} where {analysis.spec.target} is blank.")
            _show(analysis, partial(cache.result, _from_table))


def _receive(upload: Upload) -> None:
    """The file is kept for the browser, so that it outlasts a change of page and a reload."""
    browser.memory().new_rows = NewRows(upload, state.link().source, state.link().reading.sheet)


def _remove() -> None:
    browser.memory().new_rows = None


def _reread(changed: Reading) -> None:
    if new := browser.memory().new_rows:
        browser.memory().new_rows = replace(new, reading=changed)


def _of_new_rows(analysis: Analysis, new: NewRows) -> None:
    st.button(text.literal(f"× Remove {new.upload.name}"), type="tertiary", on_click=_remove)
    rules = (*state.link().reading.without, *new.reading.without)
    listed, dataset = partial(_of_upload, new.upload, replace(new.reading, without=rules)), None
    # One container whatever it holds, or the controls below would move and fold shut.
    with st.container(), text.plain_errors():
        dataset = listed(analysis)[2]
        assert dataset
        if len(dataset.sheets) > 1:
            text.aside(f"These are the rows of {quoted(dataset.detected.sheet or '')}.")
        reading.listed(dataset.doubts, dataset.notes, _reread)
        _show(analysis, listed)
    form = overrides.Form("new rows", new.reading, _reread)
    with st.expander("Change how the new rows are read", key="overrides of new rows"):
        text.aside("Their values are read as the model's own table was, unless you say otherwise here.")
        overrides.layout(form, dataset)
        overrides.values(form, dataset.detected if dataset else Reading())
        overrides.undo(form)


def _of_upload(upload: Upload, overridden: Reading, analysis: Analysis) -> Listed:
    upload.admit()
    key = cache.key_of(analysis, _from_file, upload.fingerprint, overridden)
    return cache.cached(key, lambda: _from_file(analysis, upload.data, overridden))


def _from_file(analysis: Analysis, data: bytes, overridden: Reading) -> Listed:
    dataset = read_new_rows(analysis, data, overridden)
    found = cache.result(Predictor, analysis).predict(dataset.table)
    return _listed(analysis, as_written(data, dataset), found), many_predictions(analysis, found), dataset


def _from_table(analysis: Analysis) -> Listed:
    rows = blank_target_rows(analysis)
    found = cache.result(Predictor, analysis).predict(analysis.table, rows)
    return _listed(analysis, analysis.table.frame().iloc[rows], found), many_predictions(analysis, found), None


def _listed(analysis: Analysis, rows: pd.DataFrame, found: Predictions) -> pd.DataFrame:
    """Chances are listed with the likeliest first."""
    frame = with_predictions(analysis, rows, found)
    return (
        frame.sort_values(frame.columns[0], kind="stable") if analysis.design.target.family.predicts_chance else frame
    )


def _show(analysis: Analysis, listed: Callable[[Analysis], Listed]) -> None:
    rows, sentence, _ = listed(analysis)
    some = [f"The first {draw.PREVIEW_ROWS} are shown."] if len(rows) > draw.PREVIEW_ROWS else []
    text.say(sentence, *some, help=text.tip("extrapolation"))
    draw.preview(rounded_predictions(analysis, rows.head(draw.PREVIEW_ROWS)))
    download.button("Download predictions", "predictions.csv", partial(_as_csv, listed))


def _as_csv(listed: Callable[[Analysis], Listed], own: Dataset, analysis: Analysis) -> bytes:
    """Returns the predictions in the notation of the file that their rows came from, new or the model's `own`."""
    rows, _, new = listed(analysis)
    separator, decimal = marks_of(new or own)
    return to_csv(rows, for_excel=True, separator=separator, decimal=decimal)


def formula(analysis: Analysis) -> None:
    with st.expander("As a spreadsheet formula"):
        try:
            found = cache.result(spreadsheet_formula, analysis)
        except SlopewiseError as error:  # not every model fits in a cell, and that is no mistake of the visitor's
            text.aside(str(error))
            return
        st.code(found.text, language=None, wrap_lines=True)
        text.aside(found.instructions)
