"""Work that is abandoned stops at its next fit, or its next few blocks of rows."""

import itertools
import threading

import numpy as np
import pandas as pd
import pytest

from core import pacing
from core.analysis import analyse
from core.checks.run import findings
from core.compare.degrees import degree_curve
from core.compare.models import result_of
from core.compare.shared_folds import shared_folds
from core.data.write import to_csv
from core.estimators import ESTIMATORS
from core.predict.predictor import Predictor
from core.questions.forecast.forecast import forecast
from core.search.improve import improve
from tests.making import mixed_frame, monthly_frame, spec_of, table_of

TABLE, LINE = table_of(mixed_frame().assign(yes=lambda frame: frame.y > 38)), spec_of("y", "a b kind")
# Each kind of work, with the fewest times that it asks.
WORK = {
    "the checks": (findings, 9),
    "Improve": (improve, 5),
    "the degree curve": (lambda analysis: degree_curve(shared_folds(analysis), "a"), 10 * 5),
    "trees": (lambda analysis: result_of(shared_folds(analysis), "tree"), 5),
    "a logistic model": (lambda _: analyse(TABLE, spec_of("yes", "b", "family=logistic")).cv, 7),
    "a forecast": (lambda _: forecast(table_of(monthly_frame(30)), spec_of("sales", "", "time=month&ahead=3")), 4),
    "many predictions": (lambda analysis: Predictor(analysis).predict(TABLE, np.zeros(250_000, int)), 2),
    "a long CSV": (lambda _: to_csv(pd.DataFrame({"a": np.zeros(5_000_000, int)})), 2),
    **{
        name: (lambda _, estimator=estimator: analyse(TABLE, LINE.with_estimator(estimator)).cv, 5)
        for name, estimator in ESTIMATORS.items()
    },
}


class Abandoned(BaseException):
    """Streamlit's own is no `Exception` either."""


@pytest.mark.parametrize("name", WORK)
def test_work_asks_before_each_fit_and_stops_when_told(monkeypatch, name):
    (work, fits), analysis, asked = WORK[name], analyse(TABLE, LINE), itertools.count(1)
    own = threading.current_thread()

    def hook():
        # As in the app, only the visitor's own thread is stopped, and not those that work for it.
        if threading.current_thread() is own and next(asked) >= fits:
            raise Abandoned

    monkeypatch.setattr(pacing, "_hooks", [hook])
    with pytest.raises(Abandoned):
        work(analysis)
    assert next(asked) == fits + 1
