"""Every page scores a model on the same folds and terms, and only folds that can learn them count."""

import numpy as np
import pandas as pd
import pytest

from core.analysis import analyse
from core.checks.fixes import preview
from core.compare.degrees import degree_curve
from core.compare.models import result_of
from core.compare.pin import side_by_side
from core.compare.shared_folds import shared_folds
from core.data.samples import sample
from core.estimators import ESTIMATORS
from tests.making import mixed_frame, spec_of, table_of


@pytest.mark.parametrize("estimator", ESTIMATORS.values(), ids=str)
@pytest.mark.parametrize("by_time", [False, True])
def test_every_page_gives_the_model_pages_number(penguins, estimator, by_time):
    table, usual, bent = penguins, sample("penguins").spec, "flipper_length_mm"
    if by_time:
        table, usual, bent = table_of(mixed_frame(rows=300)), spec_of("y", "a kind day", "month=day&time=day"), "a"
    first, adopted = analyse(table, usual), analyse(table, usual.with_estimator(estimator))
    found = [
        result_of(shared_folds(first), estimator.name).scores.rmse,
        side_by_side(first, adopted).results[0].scores.rmse,
        side_by_side(adopted, first).results[1].scores.rmse,
        preview(first, adopted.spec).after,
    ]
    if not estimator.penalised:  # ten degrees with a penalty each take long, and go through the same code
        found.append(degree_curve(shared_folds(adopted), bent).results[1].scores.rmse)
    assert found == pytest.approx([adopted.cv.scores.rmse] * len(found))


def test_folds_that_never_saw_a_whole_year_judge_nothing(case):
    table = case("daily_season.csv")
    analysis, frame = analyse(table, spec_of("sales", "date", "month=date&time=date")), table.frame()
    x = pd.get_dummies(frame.date.dt.month).assign(day=table["date"].numbers).to_numpy(float)
    expected = []
    for fold in analysis.split.folds:
        seen, held = analysis.split.of(fold.learn), analysis.split.of([fold.held])
        if len(seen) > 365:
            predicted = x[held] @ np.linalg.lstsq(x[seen], frame.sales[seen])[0]
            expected.append(np.sqrt(np.mean((frame.sales[held] - predicted) ** 2)))
    assert len(expected) == 3 and [fold.rmse for fold in analysis.cv.folds] == pytest.approx(expected)


def test_a_curve_that_swings_out_in_time_is_still_seen_to_fail():
    t = np.arange(120.0)
    table = table_of(t=t, y=t + np.random.default_rng(0).normal(size=120))
    line, curve = (analyse(table, spec_of("y", "t", f"time=t&degree=t:{degree}")).cv for degree in (1, 6))
    assert len(curve.folds) == len(line.folds) and curve.scores.rmse > 10 * line.scores.rmse
