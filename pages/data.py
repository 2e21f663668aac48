"""The Data page: was my file read right?"""

from core.data.read import Dataset
from ui import frame, state, workspace
from ui.views import browse, overrides, reading, shaping


def show(dataset: Dataset) -> None:
    if state.link().shown_rows:
        browse.show(dataset.table)
        return
    as_read = workspace.opener(state.link().but(steps=()))()
    reading.headline(as_read)
    shaping.listed(dataset)
    reading.remarks(dataset, as_read.table)
    overrides.show(as_read)
    shaping.forms(dataset)
    reading.columns(dataset)
    reading.gaps(dataset.table)
    browse.show(dataset.table)


def after_failure() -> None:
    overrides.after_failure()
    shaping.listed(None)


frame.table_page("Data", show, after_failure)
