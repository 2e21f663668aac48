"""A Python script that repeats the estimate of a change, and the table that it reads."""

import numpy as np
import pandas as pd

from core.data.write import to_csv
from core.questions.change.answer import Change
from core.questions.change.panel import Method
from core.share.script.literals import real

_HEAD = '''"""Estimates the effect of a change with pandas and statsmodels. Keep it in one folder with its table.

The table has the target as `y`, numbers for the groups and periods, and the features' terms as x1, x2 and so on.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm

data = pd.read_csv(Path(__file__).with_name({table!r}))
'''
_COMPARED = '''

def effect(data):
    """Fits the groups, the periods and the features to the unchanged rows, and compares the others with that fit."""
    X = pd.get_dummies(data.filter(regex="^(x.*|group|period)$"), columns=["group", "period"], dtype=float)
    known, counted = data["changed"] == 0, data["counted"] == 1
    y, weights = data["y"], data["weight"]
{fit}


estimate = effect(data)
print("The effect{scale}", estimate)
'''
_LINEAR = """    fitted = X @ sm.WLS(y[known], X[known], weights[known]).fit().params
    return np.average((y - fitted)[counted], weights=weights[counted])"""
_POISSON = """    offset = data["offset"]
    model = sm.GLM(y[known], X[known], sm.families.Poisson(), offset[known], var_weights=weights[known])
    fitted = np.exp(X @ model.fit(wls_method="pinv").params + offset)
    return np.log((weights * y)[counted].sum() / (weights * fitted)[counted].sum())"""
_JACKKNIFE = """
if data["group"].nunique() <= 200:  # each is a refit
    others = np.array([effect(data[data["group"] != group]) for group in data["group"].unique()])
    print("Its standard error, by the jackknife over groups", others.std() * np.sqrt(len(others) - 1))
"""
_SERIES = """
series = data.set_index("period").reindex(range(data["period"].max() + 1))
step = series["changed"].ffill()
ramp = step * step.cumsum() - step * (step.sum() + 1) / 2  # so the step is the mean effect
X = pd.concat([step, ramp, series.filter(regex="^x").fillna(0)], axis=1).to_numpy()
model = sm.tsa.UnobservedComponents(series["y"].to_numpy(), "lltrend", seasonal={season}, autoregressive=1, exog=X)
fit = model.fit(disp=False, maxiter=500)
estimate = fit.params[model.param_names.index("beta.x1")]
print("The effect{scale}", estimate)
"""
_SEASONS = {"month": 12, "quarter": 4, "day": 7, "working day": 5, "hour": 24}


def script(change: Change, table_name: str) -> str:
    panel, effect = change.panel, change.found.effect
    scale = ", on the log scale:" if change.found.on_log else ":"
    parts = [_HEAD.format(table=table_name)]
    if panel.method is Method.SERIES:
        season = _SEASONS.get(panel.noun) if len(change.found.paths) >= 2 * _SEASONS.get(panel.noun, 0) else None
        parts.append(_SERIES.format(season=season, scale=scale))
        ending = 'print("The script can only come close: Slopewise has more kinds of drift, and priors on them.")'
    else:
        parts.append(_COMPARED.format(fit=_POISSON if panel.design.target.generalised else _LINEAR, scale=scale))
        parts += [_JACKKNIFE] if panel.method is Method.GROUPS else []
        slack = 1e-5 * max(abs(effect.value), np.nan_to_num(effect.error))
        ending = f'assert abs(estimate - {real(effect.value)}) <= {slack:.0e}, "The estimate differs."\n'
        ending += 'print("The estimate matches Slopewise.")'
    ours = f'\nprint("In Slopewise", {real(effect.value)}, "with a standard error of", {real(effect.error)})\n'
    return "".join([*parts, ours, ending, "\n"])


def table(change: Change) -> bytes:
    panel, design, found = change.panel, change.panel.design, change.found
    terms = design.matrix(change.table, panel.rows)[:, 1:]
    frame = pd.DataFrame(terms, columns=[f"x{place + 1}" for place in range(terms.shape[1])])
    frame = frame.assign(period=panel.index[panel.times], changed=1 * panel.changed)
    if panel.method is Method.SERIES:
        y = np.log(found.paths["actual"]) if found.on_log else found.paths["actual"]
        frame = frame.groupby("period").mean().join(y.rename("y"), how="inner").reset_index()
        return to_csv(frame.assign(period=frame["period"] - frame["period"].min()))
    frame = frame.assign(
        y=design.target.transformed(change.table, panel.rows), group=panel.groups, weight=panel.weights
    )
    frame["counted"] = 1 * (panel.changed & np.isfinite(found.without))
    if design.target.generalised:
        frame["offset"] = design.offset(change.table, panel.rows)
    return to_csv(frame[np.isfinite(found.without)])
