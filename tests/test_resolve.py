"""From wishes to a Spec whose settings all apply."""

import pandas as pd
import pytest

from core.errors import SpecError
from core.resolve import Wishes, resolve
from core.spec.conflicts import reconcile
from tests.making import RNG, noise, spec_of, table_of

TABLE = table_of(
    pd.DataFrame(
        {"y": noise(60), "x": noise(60), "w": 1 + RNG.random(60), "shop": list("abc") * 20}
        | {"status": ["churned", "stayed", "stayed"] * 20, "day": pd.date_range("2024-01-01", periods=60)}
    )
)
FORECAST = "time=day&ahead=3"


def pairs(text):
    return tuple(tuple(each.split("=")) for each in text.split("&") if each)


@pytest.mark.parametrize(
    ("others", "setting"),
    [
        ("effect=x", "fill=yes"),
        ("effect=x", "blank-level=yes"),
        ("effect=x", "estimator=ridge"),
        (FORECAST, "family=poisson"),
        (FORECAST, "se=classical"),
        (FORECAST, "test=0.3"),
        (FORECAST, "weights=w"),
        ("", "penalty=2"),
        ("", "exposure=w"),
        ("", "threshold=0.3"),
        ("", "period=week"),
        ("", "cluster=shop"),
        ("family=poisson", "absorb=shop"),
        ("family=poisson", "log=y"),
        ("family=logistic", "estimator=huber"),
        ("estimator=huber", "se=hc3"),
        ("estimator=lasso", "se=classical"),
        ("absorb=shop", "intercept=no"),
        ("group=shop", "together=yes"),
    ],
)
def test_a_setting_that_cannot_apply_lapses_in_a_link_and_is_refused_if_stated(others, setting):
    without = spec_of("y", "x", others)
    spec, (conflict,) = reconcile(spec_of("y", "x", f"{others}&{setting}"))
    assert spec == without and conflict.key == setting.partition("=")[0]
    with pytest.raises(SpecError, match="Leave out --") as refusal:
        resolve(TABLE, Wishes(without, pairs(setting)))
    assert conflict.reason in str(refusal.value)


def test_a_stated_setting_is_refused_even_at_its_default():
    with pytest.raises(SpecError, match="--test-size"):
        resolve(TABLE, Wishes(spec_of("y", "", FORECAST), pairs("test=0.2")))


@pytest.mark.parametrize("more", ["", "family=logistic", "family=linear", "absorb=shop", "estimator=huber"])
def test_what_counts_as_yes_does_not_depend_on_the_family(more):
    spec = resolve(TABLE, Wishes(stated=pairs(f"target=status&feature=x&{more}"))).spec
    assert spec.yes == "churned" and spec.family == ("logistic" if more in ("", "family=logistic") else "linear")


def test_two_questions_are_refused():
    with pytest.raises(SpecError, match="one question"):
        resolve(TABLE, Wishes(stated=pairs(f"target=y&effect=x&{FORECAST}")))


def test_what_a_route_cannot_serve_lapses_with_its_reason():
    found = resolve(
        TABLE, Wishes(spec_of("y", "x", "effect=x"), choose_features=False, unavailable=(("effect", "Not here."),))
    )
    assert found.spec == spec_of("y", "x") and [each.reason for each in found.conflicts] == ["Not here."]
