"""The Explore page: what moves with the target?"""

from core.data.read import Dataset
from ui import frame
from ui.views import explore


def show(dataset: Dataset) -> None:
    table = explore.table_of(dataset)
    found = explore.exploration(table)
    explore.target(table, found)
    explore.features(table, found)
    explore.correlations(table, found)
    explore.any_two(table, found)


frame.table_page("Explore", show)
