"""The Explore page: how do any two columns go together, and what goes with the target?"""

from core.data.read import Dataset
from ui import analyses, frame, state
from ui.views import explore


def show(dataset: Dataset) -> None:
    table = analyses.table_for(dataset.table, state.link().spec)
    found = explore.exploration(table)
    explore.any_two(table, found)
    if found:
        explore.against_target(table, found)
        explore.correlations(table, found)


frame.table_page("Explore", show)
