"""Whatever can be fitted can be checked, drawn and fixed."""

import json

import numpy as np
import pandas as pd
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from core.analysis import analyse
from core.charts.diagnostics import picture, standard_plots
from core.checks.finding import TITLES, Plot, View
from core.checks.fixes import preview
from core.checks.run import findings, summary
from core.data.table import Table
from core.errors import SlopewiseError
from core.estimators import ESTIMATORS, OLS
from core.spec.spec import Feature, Spec, StandardErrorKind

FEATURES = ["a", "b", "twice a", "constant", "flag", "kind", "gappy", "day", "skewed"]
TARGETS = ["line", "exact", "bent", "wild", "yes", "count", "stray", "walk"]


def awkward_table(rows, seed):
    rng = np.random.default_rng(seed)
    a, b, noise = rng.uniform(1, 9, rows), rng.integers(1, 4, rows), rng.normal(size=rows)
    columns = {
        "a": a,
        "b": b,
        "twice a": 2 * a,
        "constant": 7.0,
        "flag": np.arange(rows) == 1,
        "kind": rng.choice(list("pqrs"), rows, p=[0.5, 0.3, 0.18, 0.02]),
        "gappy": np.where(rng.random(rows) < 0.3, np.nan, rng.normal(size=rows)),
        "day": pd.date_range("2020", periods=rows),
        "skewed": rng.lognormal(0, 3, rows),
        "shop": rng.integers(max(2, rows // 4), size=rows),
        "weight": rng.uniform(0.1, 5, rows),
        "line": 20 + a + b + noise,
        "exact": 1 + 2 * a,
        "bent": 5 + a**2 * b + noise,
        "wild": np.exp(a / 2 + noise),
        "yes": np.where(a + noise > 5, "yes", "no"),
        "count": rng.poisson(0.3, rows),
        "stray": a + 100 * (np.arange(rows) == 2),
        "walk": 100 + noise.cumsum(),
    }
    return Table.from_frame(pd.DataFrame(columns).astype({"flag": float}))


@st.composite
def specs(draw):
    names = draw(st.lists(st.sampled_from(FEATURES), min_size=1, max_size=4, unique=True))
    degrees = [1 if name == "kind" else draw(st.sampled_from([1, 1, 1, 2, 5])) for name in names]

    def option(usual, *others):
        return draw(st.sampled_from([usual] * 3 * len(others) + list(others)))

    return Spec(
        target=draw(st.sampled_from(TARGETS)),
        features=tuple(map(Feature, names, degrees)),
        interactions=option((), (tuple(names[:2]),)) if names[1:] else (),
        log_target=option(False, True),
        intercept=option(True, False),
        weights=option(None, "weight"),
        fill=option(False, True),
        test_size=option(0.2, 0),
        time=option(None, "day"),
        group=option(None, "shop"),
        together=option(False, True),
        errors=option(None, StandardErrorKind.CLASSICAL, StandardErrorKind.HAC),
        from_training=option(False, True),
        estimator=draw(st.sampled_from([OLS] * 4 + list(ESTIMATORS.values()))),
    )


@settings(max_examples=30)
@given(st.sampled_from([3, 4, 6, 12, 30, 80, 200]), st.integers(0, 99), specs())
def test_every_model_gets_nine_verdicts_with_pictures_and_fixes_that_fit(rows, seed, spec):
    table = awkward_table(rows, seed)
    try:
        analysis = analyse(table, spec)
    except SlopewiseError:
        assume(False)
    found = findings(analysis)

    assert set(list(TITLES)[8:17]) <= {finding.name for finding in found} <= set(TITLES)
    assert [finding.shown.rank for finding in found] == sorted(finding.shown.rank for finding in found)
    assert summary(found).endswith(".")
    for finding in found:
        assert finding.message.endswith(".") and "–" not in finding.message
        assert bool(finding.gist) == finding.status.raised
        assert all(type(value) is float and not np.isnan(value) for value in finding.statistics.values())
        if chart := finding.plot and picture(analysis, finding.plot, finding.rows):
            json.dumps(chart.to_dict(validate=False), allow_nan=False)
        for fix in finding.fixes:
            assert fix.spec != spec
            analyse(table, fix.spec)
    for fix in found[0].fixes[:1]:
        assert "–" not in getattr(preview(analysis, fix.spec), "sentence", "")
    plots = [*standard_plots(analysis), *(Plot(View.FEATURE, (name,)) for name in spec.feature_names)]
    json.dumps(picture(analysis, plots[seed % len(plots)]).to_dict(validate=False), allow_nan=False)
