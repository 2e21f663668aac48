"""The first choice of a test set: none, where it would be too small to judge by."""

from contextlib import suppress
from math import ceil

from core.computed.table import with_computed
from core.data.table import Table
from core.errors import SlopewiseError
from core.evaluate.evaluation import usable_rows
from core.spec.spec import Spec

FEW_TEST_ROWS = 10
_PLENTY = 1_000


def with_first_split(table: Table, spec: Spec) -> Spec:
    """Returns the Spec with each row left out in turn in place of a test set, if the rows are few."""
    if spec.time or not spec.shuffle or spec.counts or spec.out_of or not spec.question.by_regression:
        return spec
    with suppress(SlopewiseError):  # the fit will say why
        table = with_computed(table, spec)
        if table[spec.target].count > _PLENTY and not spec.filters:
            return spec
        if ceil(Spec.test_size * len(usable_rows(table, spec).rows)) < FEW_TEST_ROWS:
            return spec.but(test_size=0.0, leave_one_out=True)
    return spec
