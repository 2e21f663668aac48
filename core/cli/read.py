"""`slopewise read`: the table as it was read."""

import json
import math
import sys
from argparse import Namespace

import numpy as np

from core.cli.inputs import note, open_table
from core.data.hints import hints
from core.data.read import Dataset
from core.data.table import Column
from core.data.write import write_csv
from core.spec.reading import Kind


def read(options: Namespace) -> None:
    dataset, link = open_table(options)
    if link.steps or options.shaping:
        from core.cli.shaping import Shaper  # a plain file needs none of that

        dataset, _ = Shaper(dataset, link, options).shaped()
    show(dataset, options.json)


def show(dataset: Dataset, as_json: bool) -> None:
    note(*dataset.steps, *(remark.text for remark in dataset.remarks))
    table = dataset.table
    if as_json:
        notes = [*dataset.steps, *(remark.text for remark in (*dataset.remarks, *hints(table, dataset.detected)))]
        columns = [_describe(column) for column in table.columns]
        print(json.dumps({"rows": len(table), "columns": columns, "notes": notes}, indent=1))
    else:
        write_csv(table.frame(), sys.stdout.buffer)


def _describe(column: Column) -> dict[str, object]:
    described: dict[str, object] = {"name": column.name, "kind": column.kind.value, "count": column.count}
    if column.kind is Kind.NUMBER:
        with np.errstate(all="ignore"):
            total = float(np.nansum(column.numbers))
        described["sum"] = total if math.isfinite(total) else None
    return described
