"""The Share dialog's downloads. Each file is made only when its button is pressed."""

import io
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import streamlit as st

from core import limits
from core.analysis import Analysis, Result
from core.data.read import Dataset
from core.data.write import to_csv
from core.errors import SpecError
from core.questions.answerer import Script
from core.share import sheets
from core.spec.link import Link
from ui import cache, controls, download, state, text, workspace
from ui.upload import Upload

_LONGEST_NAME, _SCRIPT_TABLE = 60, "analysis-table.csv"


def show(dataset: Dataset, result: Result | None) -> None:
    if result is None:
        st.warning("These settings cannot be fitted, so there is nothing to download yet. The page says why.")
        return
    upload = workspace.uploads().get(state.link().source)
    link, place = state.link(), st.empty()
    with place.container(horizontal=True, vertical_alignment="center"):
        editing = st.button("Change the title and note" if link.title or link.note else "Add a title and a note")
        text.aside(*filter(None, [link.title]))
    if editing:
        with place.container():
            _heading(link)
        return
    _report(result, upload)
    text.heading("The numbers")
    answerer = result.spec.question.answerer
    for name, (make, about) in answerer.more_tables.items():
        _csv(name, make, about)
    if result.spec.features:
        _csv("Coefficients", answerer.coefficients, "CSV, with every digit.")
    _rows(result)
    try:
        _script(result, upload)
    except SpecError as error:
        text.aside(str(error))


def _heading(link: Link) -> None:
    """The form stands in for the downloads, so that none can be made from half-typed words."""

    def keep() -> None:
        typed = {name: st.session_state[f"report {name}"].strip() for name in ("title", "note")}
        controls.edit_link(lambda link, words: link.but(**words), typed)

    with st.form("report heading", border=False):
        st.text_input("The report's title", link.title, limits.MAX_TITLE_CHARACTERS, "report title")
        st.text_area("A note for its reader", link.note, max_chars=limits.MAX_NOTE_CHARACTERS, key="report note")
        st.form_submit_button("Done", on_click=keep, type="primary")


def _file_name(link: Link) -> str:
    return " ".join(re.findall(r"\w+", link.title or f"{link.spec.target} report"))[:_LONGEST_NAME].strip() or "report"


def _report(result: Result, upload: Upload | None) -> None:
    link = state.link()
    column = result.table.label_column
    row_labels = bool(column) and st.checkbox(text.literal(f"Name rows by {column} as well as by number"))

    controls.on_link(
        st.checkbox,
        "Add the full appendix: every section, check and table",
        "appendix",
        link.appendix,
        lambda link, on: link.but(appendix=on),
    )

    def written(module: str, function: str) -> Callable[[Dataset, Result], bytes]:
        def write(dataset: Dataset, result: Result) -> bytes:
            from core.share.report.document import document  # most visits never need these

            report = document(result, link, upload.name if upload else None, dataset, row_labels)
            return getattr(import_module(f"core.share.report.{module}"), function)(report)

        return write

    name = _file_name(link)
    _offer(
        "Report", f"{name}.html", written("html", "as_html"), "A web page that works offline. Its dots are your rows."
    )
    _offer("Word", f"{name}.docx", written("word", "as_word"), "The same report, to edit.")
    _offer(
        "Workbook", f"{name}.xlsx", written("workbook", "as_workbook"), "For Excel: the rows used, and a calculator."
    )


def _csv(label: str, frame: Callable[[Any], pd.DataFrame], about: str) -> None:
    _offer(label, f"{label.lower()}.csv", lambda _, result: to_csv(frame(result), for_excel=True), about)


def _rows(result: Result) -> None:
    place = st.container()
    whole = isinstance(result, Analysis) and st.checkbox("Give Rows every row and column of the table, used or not")
    with place:
        about = "The whole table" if whole else "The rows and columns used"
        make = partial(sheets.rows, whole=True) if whole else result.spec.question.answerer.rows
        _csv("Rows", make, f"{about}, as CSV, with the model's predictions.")


def _script(result: Result, upload: Upload | None) -> None:
    def written(result: Result) -> Script:
        return result.spec.question.answerer.script(result, _SCRIPT_TABLE, upload.data if upload else None)

    does = "Fits the same model in statsmodels or scikit-learn"
    if cache.cached(cache.key_of(result, _script, bool(upload)), lambda: not written(result).table):
        _offer("Python script", "analysis.py", lambda _, found: written(found).text, f"{does}, from your file.")
        return

    def zipped(dataset: Dataset, result: Result) -> bytes:
        with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
            archive.writestr("analysis.py", (script := written(result)).text)
            archive.writestr(_SCRIPT_TABLE, script.table() if script.table else b"")
        return file.getvalue()

    _offer("Python script", "analysis.zip", zipped, f"{does}. The rows used come with it, in a zip.")


def _offer(label: str, name: str, make: Callable[[Dataset, Any], str | bytes], about: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        download.button(label, name, make, width=140)
        text.aside(about)
