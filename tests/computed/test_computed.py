import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from core.analysis import analyse
from core.checks.run import findings
from core.compare.pin import analyse_pin, side_by_side
from core.computed.sentences import definitions
from core.computed.table import repeated_feature, with_computed
from core.data.read import read
from core.errors import SlopewiseError, SpecError
from core.explain.notes import model_notes
from core.explain.spreadsheet import spreadsheet_formula
from core.predict.new_rows import read_new_rows
from core.predict.predictor import Predictor
from core.predict.what_if import input_fields
from core.search.first_model import first_model
from core.share.contents import least_contents
from core.share.packing import pack, unpack
from core.share.script.write import script
from core.spec.computed import Computed
from core.spec.link import Link, parse
from core.spec.spec import Spec
from tests.making import mixed_frame, monthly_frame, raw, spec_of, table_of
from tests.share.scripts import run

nan = np.nan


def computed(table, *definitions, more=""):
    spec = spec_of("y", "", "&".join([*(f"compute={each}" for each in definitions), more]))
    return with_computed(table, spec)[spec.computed[-1].name].values.tolist()


@pytest.mark.parametrize(
    ("definition", "expected"),
    [
        ("ratio:a:b", [3, nan, nan, -2]),
        ("ratio:12:a", [2, 3, nan, 1.5]),
        ("difference:a:b", [4, 4, nan, 12]),
        ("sum:a:0.5", [6.5, 4.5, nan, 8.5]),
        ("product:a:b", [12, 0, nan, -32]),
        ("above:a:6", [0, 0, nan, 1]),
        ("is:kind:p:r", [1, 0, 1, nan]),
        ("is:b:0", [0, 1, 0, 0]),
        ("bands:a:5:8", ["5 to under 8", "under 5", nan, "8 and over"]),
        ("difference:day:2024-01-01", [0, 31, 60, 366]),
        ("above:day:2024-02-01", [0, 0, 1, 1]),
        ("difference:[2020]:2020", [-2019, -2018, -2017, -2016]),
    ],
)
def test_each_operation_within_a_row(definition, expected):
    days = pd.to_datetime(["2024-01-01", "2024-02-01", "2024-03-01", "2025-01-01"])
    table = table_of(a=[6, 4, nan, 8], b=[2, 0, 1, -4], kind=["p", "q", "r", None], day=days, **{"2020": [1, 2, 3, 4]})
    np.testing.assert_equal(computed(table, f"new:{definition}"), expected)


def panel():
    frame = pd.concat([monthly_frame(30, seed).assign(shop=shop) for seed, shop in enumerate("ABC")], ignore_index=True)
    return frame.drop([7, 40]).sample(frac=1, random_state=0).reset_index(drop=True)


def test_looking_back_follows_time_within_each_group_and_stops_at_a_missing_period():
    frame = panel()
    wide = frame.pivot(index="month", columns="shop", values="ads").asfreq("MS")
    expected = {"lag:ads:2": wide.shift(2), "change:ads:1": wide.diff(), "mean:ads:3": wide.rolling(3).mean().shift()}
    for definition, values in expected.items():
        found = computed(table_of(frame), f"new:{definition}", more="time=month&group=shop")
        assert_allclose(found, values.stack().loc[list(zip(frame.month, frame.shop, strict=True))])


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("compute=x:lag:ads:1", "needs a time column"),
        ("compute=x:lag:ads:1&time=month", "several rows fall in January 2018"),
        ("compute=x:ratio:ads:shop", "“shop” holds no numbers"),
        ("compute=ads:sum:sales:1&compute=x:sum:ads:1", "has a column “ads” already"),
    ],
)
def test_a_column_that_cannot_be_computed_says_why(more, cause):
    with pytest.raises(SpecError, match=cause):
        analyse(table_of(panel()), spec_of("sales", "x", more))


@pytest.mark.parametrize(
    "text", ["x:lag:a:0", "x:lag:a:-1", "x:lag:a:1.5", "x:bands:a:3:2", "x:ratio:1:2", "x:eval:a", "x:sum:x:1", "x"]
)
def test_a_link_cannot_look_ahead_or_hold_anything_else(text):
    link, problems = parse(f"?target=y&compute={text}")
    assert len(problems) == 1 and not link.spec.computed


def test_awkward_names_survive_the_link():
    spec = Spec("y").computing(
        Computed.parse("a:b=c", ["ratio", "2019", "[x]"], lambda name: True),
        Computed.parse("d", ["is", "a:b=c", "1", "[2]"]),
    )
    assert spec.computed[0].sources == ["2019", "[x]"] and parse(Link(spec=spec).query())[0].spec == spec


def test_a_division_by_zero_is_a_gap_and_is_counted():
    frame = mixed_frame().assign(team=lambda f: f.team.mask(f.index == 0))
    analysis = analyse(table_of(frame), spec_of("y", "r", "compute=r:ratio:a:team"))
    assert len(analysis.split.rows) == (frame.team > 0).sum()
    assert f"a gap in {(frame.team == 0).sum()} rows, where it would divide by zero" in model_notes(analysis)[0]


@pytest.mark.parametrize(
    ("target", "feature", "leaks"),
    [
        ("sales", "share", True),
        ("sales", "high", True),
        ("sales", "step", True),
        ("sales", "before", False),
        ("share", "sales", True),
        ("share", "ads", False),
    ],
)
def test_the_targets_own_value_in_the_same_row_is_a_leak(target, feature, leaks):
    made = "compute=share:ratio:sales:ads&compute=high:above:share:30"
    made += "&compute=step:change:sales:1&compute=before:lag:share:1"
    table, spec = table_of(monthly_frame()), spec_of(target, feature, f"{made}&time=month")
    found = next(finding for finding in findings(analyse(table, spec)) if finding.name == "leakage")
    assert found.status.raised == leaks
    assert (feature in first_model(table, spec.with_features(())).spec.feature_names) != leaks


def test_last_months_advertising_is_recovered_through_a_lag():
    frame = monthly_frame().sample(frac=1, random_state=1)
    analysis = analyse(
        table_of(frame), spec_of("sales", "before month", "compute=before:lag:ads:1&time=month&month=month")
    )
    effect = analysis.coefficients[1].raw
    assert effect.low < 4 < effect.high and effect.high - effect.low < 1


def test_new_rows_bring_the_sources_and_look_back_into_the_table():
    frame = monthly_frame(ahead=3)
    spec = spec_of("sales", "before square", "compute=before:lag:ads:1&compute=square:product:ads:ads&time=month")
    analysis = analyse(table_of(frame[:-3]), spec)
    new = read_new_rows(analysis, frame[["month", "ads"]][:-4:-1].to_csv(index=False).encode()).table
    whole = frame.assign(before=frame.ads.shift())
    expected = smf.ols("sales ~ before + I(ads**2)", whole).fit().predict(whole[:-4:-1])
    assert_allclose(Predictor(analysis).predict(new).estimate, expected)
    assert [field.column for field in input_fields(analysis)] == ["before", "ads"]
    with pytest.raises(SlopewiseError, match="lack “month”"):
        read_new_rows(analysis, b"ads,x\n1,2\n3,4\n")


WITH_EVERYTHING = spec_of(
    "rise",
    "before usual band east late",
    "time=month&group=shop&keep=shop:A:B&compute=share:ratio:sales:ads&compute=rise:change:share:1&compute=before:lag:ads:1"
    "&compute=usual:mean:ads:2&compute=band:bands:ads:25:45&compute=east:is:shop:A&compute=late:above:month:2019-01-01",
)


@pytest.mark.parametrize(
    "times",
    [
        lambda f: f.month,
        lambda f: f.month.dt.year + (f.month.dt.month - 1) / 12,
        lambda f: 5 * f.month.rank(method="dense"),
        lambda f: pd.bdate_range("2019-01-01", periods=31)[f.month.rank(method="dense").astype(int)],
    ],
)
def test_a_filter_changes_no_lag_whatever_the_times(times):
    frame = panel().sort_values("month", ignore_index=True)
    frame["when"] = np.asarray(times(frame))
    expected = frame.pivot(index="month", columns="shop", values="ads").shift().stack()
    expected = expected.reindex(pd.MultiIndex.from_frame(frame[["month", "shop"]])).to_numpy()
    hiding = "time=when&range=ads:30:&range=month:2019-01-01:"
    assert_allclose(np.array(computed(table_of(frame), "new:lag:ads:1", more=f"{hiding}&group=shop"), float), expected)
    # With no group column, the filter on the shop is what picks the series.
    one_shop = np.array(computed(table_of(frame), "new:lag:ads:1", more=f"{hiding}&keep=shop:B"), float)
    assert_allclose(one_shop[frame.shop == "B"], expected[frame.shop == "B"])


def test_the_script_computes_the_same_columns(tmp_path):
    panel().to_csv(file := tmp_path / "data.csv", index=False)
    spec = WITH_EVERYTHING.with_target("share").with_features(["band", "east", "late"])
    (tmp_path / "script.py").write_text(script(analyse(read(file.read_bytes()).table, spec), None))
    assert "Everything matches" in run(tmp_path / "script.py", file)[1]


def test_a_formula_for_one_row_is_refused_for_a_lag_whose_source_is_no_feature():
    with pytest.raises(SpecError, match="cannot look back as “before”"):
        spreadsheet_formula(analyse(table_of(panel()), WITH_EVERYTHING.with_features(["before"])))


def test_a_shared_table_gives_the_same_numbers_without_the_hidden_rows():
    table = table_of(panel())
    stored, _ = unpack(pack(table, least_contents(table, WITH_EVERYTHING), ()), "digest")
    assert set(stored["shop"].levels.labels) == {"A", "B"} and stored.names == table.names
    assert_allclose(raw(analyse(stored, WITH_EVERYTHING)), raw(analyse(table, WITH_EVERYTHING)))


def test_a_pin_keeps_its_own_meaning_of_a_name():
    table = table_of(mixed_frame())
    good, bad = (spec_of("y", "x", f"compute=x:sum:{source}:1") for source in "aw")
    current = analyse(table, bad)
    assert side_by_side(current, analyse_pin(current.table, good)).sentence.startswith("The pinned model errs")


def test_two_series_that_share_a_trend_get_their_changes_modelled():
    steps = np.random.default_rng(3).normal(0.3, 1, (120, 2))
    frame = pd.DataFrame(steps.cumsum(axis=0), columns=["x", "y"]).assign(day=pd.date_range("2020-01-01", periods=120))
    analysis = analyse(table_of(frame), spec_of("y", "x day", "time=day&effect=x"))
    (fix,) = next(finding.fixes for finding in findings(analysis) if finding.name == "independence")
    changes = analyse(analysis.table, fix.spec)
    assert_allclose(raw(changes), smf.ols("y ~ x", frame[["x", "y"]].diff()).fit().params)
    assert (
        changes.spec.question.features == ("change in x",)
        and changes.coefficients[1].raw.spans_zero
        and not changes.nonstationary
    )


@pytest.mark.parametrize(
    ("features", "recipe", "replaced"),
    [("a b", "difference:a:b", "b"), ("a b", "product:a:12", "a"), ("a b", "ratio:a:b", None), ("a", "sum:a:b", None)],
)
def test_a_column_that_repeats_the_features_takes_the_place_of_one(features, recipe, replaced):
    spec = spec_of("y", features, f"compute=new:{recipe}")
    assert repeated_feature(with_computed(table_of(mixed_frame()), spec), spec, spec.computed[0]) == replaced


def test_a_column_with_its_usual_name_is_still_defined_in_words():
    spec = spec_of("y", "", "compute=a minus b:difference:a:b")
    assert definitions(spec) == ["“a minus b” is a minus b."]
