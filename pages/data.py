"""The Data page: was my file read right?"""

from core.data.read import Dataset
from ui import frame
from ui.views import overrides, reading


def show(dataset: Dataset) -> None:
    reading.headline(dataset)
    reading.remarks(dataset)
    overrides.show(dataset)
    reading.columns(dataset)
    reading.preview(dataset)


frame.table_page("Data", show, overrides.after_failure)
