"""What `slopewise fit --ahead` prints as JSON."""

from typing import Any

from core.questions.forecast import tables
from core.questions.forecast.backtest import Backtest
from core.questions.forecast.checks import forecast_findings
from core.questions.forecast.forecast import Forecast
from core.share.records import check_record, coefficient_record
from core.spec.spec import Spec


def _total(values: tuple[float, float, float]) -> dict[str, float]:
    return dict(zip(("estimate", "low", "high"), values, strict=True))


def _backtest(tried: Backtest | None) -> dict[str, Any] | None:
    if not tried:
        return None
    scores = [{"method": name, **scores.by_name} for name, scores in tried.scores.items()]
    return {"starts": tried.starts, "horizon": tried.horizon, "coverage": tried.coverage, "scores": scores}


def forecast_record(forecast: Forecast) -> dict[str, Any]:
    tried, grouped = forecast.backtest, bool(forecast.by)
    parts = forecast.outlooks[0].parts
    return {
        "rows": {"read": len(forecast.table), "used": len(forecast.periods.places)},
        "target": forecast.spec.target,
        "family": Spec.family,
        "period": forecast.period.noun,
        "combine": forecast.periods.combine,
        "forecast": tables.ahead(forecast).to_dict("records"),
        **({"total": _total(forecast.over_horizon(forecast.band))} if forecast.has_total else {}),
        "groups": [
            {"group": o.group, **_total(forecast.over_horizon(o.band)), "backtest": _backtest(o.backtest)}
            for o in forecast.outlooks
            if grouped
        ],
        "components": None if parts is None else parts.loc[forecast.ahead].to_dict("list"),
        "coefficients": [
            coefficient_record(c) | {"group": o.group if grouped else None, "log": o.on_log}
            for o in forecast.outlooks
            for c in o.coefficients
        ],
        "backtest": _backtest(tried) if forecast.has_total else None,
        "checks": [check_record(finding, finding.fixes) for finding in forecast_findings(forecast)],
    }
