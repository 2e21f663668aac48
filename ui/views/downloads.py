"""The Share dialog's downloads. Each file is made only when its button is pressed."""

import io
from collections.abc import Callable
from zipfile import ZIP_DEFLATED, ZipFile

import streamlit as st

from core.analysis import Analysis
from core.data.read import Dataset
from core.errors import SpecError
from core.share import sheets
from core.share.script import data
from core.share.script.write import require_reproducible, script
from ui import cache, download, state, text, workspace
from ui.upload import Upload


def show(dataset: Dataset, analysis: Analysis | None) -> None:
    if analysis is None:
        st.warning("These settings cannot be fitted, so there is nothing to download yet. The page says why.")
        return
    link = state.link()
    upload = workspace.uploads().get(link.source)

    def report() -> str:
        from core.share.report import report  # its chart renderer is large, and most visits never need it

        return report(analysis, link, upload.name if upload else None, dataset.remarks, row_labels)

    _offer("Report", "report.html", report, "One page that works offline and prints well. Its charts show rows.")
    column = analysis.table.label_column
    row_labels = bool(column) and st.checkbox(
        text.literal(f"In the report, name rows by {column} as well as by number")
    )
    _offer("Coefficients", "coefficients.csv", lambda: sheets.coefficients_csv(analysis), "CSV, with every digit.")
    _offer("Rows", "rows.csv", lambda: sheets.rows_csv(analysis), "The table as CSV, with predictions and residuals.")
    try:
        require_reproducible(analysis)
    except SpecError as error:
        text.aside(str(error))
    else:
        _script(analysis, upload)


def _script(analysis: Analysis, upload: Upload | None) -> None:
    table, columns = analysis.table, analysis.spec.columns
    key = cache.key_of(table, data.reads_plainly, *columns)
    does = "Recomputes the coefficients and test scores"
    if upload and cache.cached(key, lambda: data.reads_plainly(upload.data, table, columns)):
        _offer("Python script", "analysis.py", lambda: script(analysis, None), f"{does} from your file.")
        return

    def zipped() -> bytes:
        file, clean = io.BytesIO(), data.Clean.of("analysis-table.csv", upload.data if upload else None)
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr("analysis.py", script(analysis, clean))
            archive.writestr(clean.name, data.clean_table(table, columns))
        return file.getvalue()

    why = "Your file needed cleaning, so the clean table" if upload else "The table"
    _offer("Python script", "analysis.zip", zipped, f"{does}. {why} comes with it, in a zip.")


def _offer(label: str, name: str, make: Callable[[], str | bytes], about: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        download.button(label, name, make, width=140)
        text.aside(about)
