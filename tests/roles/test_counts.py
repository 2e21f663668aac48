"""Rows that stand for many give the numbers of the table written out, and rows of trials those of a binomial fit."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.special import expit

from core.analysis import analyse
from core.checks.run import findings, overruling
from core.cli.main import run
from core.computed import written_out
from core.data.write import to_csv
from core.errors import SpecError
from core.resolve import Wishes, resolve
from core.roles.trials import find_trials
from core.share import sheets
from core.share.contents import least_contents
from tests.making import RNG, raw, spec_of, table_of


def grid(scale=1):
    cells = pd.MultiIndex.from_product([[1, 2, 3, 4], ["a", "b", "c"], [0, 1]], names=["dose", "site", "cured"])
    frame = cells.to_frame(index=False)
    chance = expit(-1 + 0.5 * frame.dose + 0.4 * (frame.site == "b"))
    expected = np.where(frame.cured, chance, 1 - chance) * np.array([90, 60, 40])[frame.site.factorize()[0]]
    return frame.assign(Freq=np.random.default_rng(1).poisson(scale * expected))


def in_full(frame):
    return frame.loc[frame.index.repeat(frame.Freq)].drop(columns="Freq").reset_index(drop=True)


@pytest.mark.parametrize("more", ["", "--effect dose", "--family linear --se classical"])
def test_every_number_is_that_of_the_table_written_out(more, tmp_path, capsys):
    found = []
    for frame in (grid(), in_full(grid())):
        frame.to_csv(file := tmp_path / "table.csv", index=False)
        assert run(["fit", str(file), "--target", "cured", "--features", "dose", "site", *more.split(), "--json"]) == 0
        found.append(json.loads(capsys.readouterr().out))
    counted, long = found
    assert "counts=Freq" in counted["link"] and counted["rows"] == long["rows"] | {"read": 24}
    assert all(counted[key] == long[key] for key in ("coefficients", "fit", "test", "cv"))


@pytest.mark.parametrize("family", ["linear", "logistic"])
@pytest.mark.parametrize("errors", ["classical", "hc1", "hc3", "cluster&cluster=site", "jackknife&cluster=dose"])
def test_bundles_of_cases_give_the_same_coefficients_and_errors(family, errors, monkeypatch):
    more = f"family={family}&se={errors}"
    long = analyse(table_of(in_full(grid(5))), spec_of("cured", "dose", more))
    monkeypatch.setattr(written_out, "_MOST_CASES", 300)
    bundled = analyse(table_of(grid(5)), spec_of("cured", "dose", f"{more}&counts=Freq"))
    assert len(bundled.table) < 400 < len(long.table)
    for what in ("value", "error", "low"):
        assert_allclose(raw(bundled, what), raw(long, what), rtol=1e-6)
    for name in ("r2", "aic", "bic"):
        assert getattr(bundled.summary, name) == pytest.approx(getattr(long.summary, name))


def test_a_billion_cases_are_not_written_out():
    frame = grid(2_000_000)
    analysis = analyse(table_of(frame), spec_of("cured", "dose", "family=logistic&counts=Freq&se=classical"))
    expected = smf.glm("cured ~ dose", frame, family=sm.families.Binomial(), freq_weights=frame.Freq).fit()
    assert frame.Freq.sum() > 1e9 and len(analysis.table) < 60_000
    assert_allclose([raw(analysis), raw(analysis, "error")], [expected.params, expected.bse], rtol=1e-6)


def test_rows_keep_the_numbers_that_they_have_in_the_file():
    frame, spec = grid(), spec_of("cured", "dose", "counts=Freq&leave-out=3&keep=site:a:b")
    analysis = analyse(table := table_of(frame), spec)
    kept = frame.drop(index=2).query("site != 'c'")
    assert_allclose(raw(analysis), smf.ols("cured ~ dose", in_full(kept)).fit().params)
    rows = pd.read_csv(io.BytesIO(to_csv(sheets.rows(analysis))))
    assert rows.row.tolist() == (kept.index + 1).tolist() and rows.Freq.tolist() == kept.Freq.tolist()
    assert analyse(least_contents(table, spec).handed_on(table), spec).test.scores == analysis.test.scores


@pytest.mark.parametrize("count", [-1, 2.5])
def test_a_count_that_is_none_is_refused_with_its_row(count):
    frame = grid().assign(Freq=lambda frame: frame.Freq.astype(float).mask(frame.index == 4, count))
    with pytest.raises(SpecError, match="row 5"):
        analyse(table_of(frame), spec_of("cured", "dose", "counts=Freq"))


def chosen(frame, *stated):
    return resolve(table_of(frame), Wishes(stated=tuple(tuple(each.split("=")) for each in stated))).spec


def test_only_a_grid_has_counts():
    assert chosen(grid().rename(columns={"Freq": "Zahl"}), "target=cured").counts == "Zahl"
    offered = chosen(grid().rename(columns={"Freq": "w"}), "target=cured", "weights=w")
    assert (offered.counts, offered.weights) == ("w", None)
    means = grid().query("cured == 1").assign(cured=RNG.normal(size=12))
    assert (chosen(means, "target=cured", "weights=Freq").weights, chosen(means, "target=cured").counts) == (
        "Freq",
        None,
    )
    assert chosen(grid().rename(columns={"Freq": "exposure"}), "target=cured").counts is None
    assert chosen(grid(), "target=Freq").counts is None and chosen(grid()).target == "cured"


def test_a_link_without_the_counts_keeps_its_numbers_and_says_so():
    finding, fix = overruling(findings(analyse(table_of(grid()), spec_of("cured", "dose", "weights=Freq"))))
    assert finding.name == "counts" and (fix.spec.counts, fix.spec.weights) == ("Freq", None)


def campaigns(rows):
    sent, price = RNG.integers(200, 900, rows), RNG.normal(size=rows).round(2)
    return pd.DataFrame(
        {"price": price, "sent": sent, "clicks": RNG.binomial(sent, expit(price / 2 + RNG.normal(-1, 0.4, rows)))}
    )


@pytest.mark.parametrize(
    "written", [lambda f: f.clicks, lambda f: (f.clicks / f.sent).round(4), lambda f: 100 * f.clicks / f.sent]
)
def test_trials_give_the_binomial_fit_with_errors_by_row(written):
    frame = campaigns(40)
    model = sm.GLM(
        frame.clicks / frame.sent, sm.add_constant(frame.price), sm.families.Binomial(), var_weights=frame.sent
    )
    expected, table = model.fit(tol=1e-12), table_of(frame.assign(clicks=written(frame)))
    classical = analyse(table, spec_of("clicks", "price", "out-of=sent&se=classical"))
    assert_allclose([raw(classical), raw(classical, "error")], [expected.params, expected.bse], rtol=1e-6)

    # HC3 with each row as one observation, by its formula.
    x, mean = model.exog, expected.fittedvalues.to_numpy()
    leverage = frame.sent * mean * (1 - mean) * np.einsum("ij,jk,ik->i", x, expected.cov_params(), x)
    moves = (
        x * ((frame.clicks - frame.sent * mean) / (1 - leverage)).to_numpy()[:, None]
    ) @ expected.cov_params().to_numpy()
    robust = analyse(table, spec_of("clicks", "price", "out-of=sent"))
    assert_allclose(raw(robust, "error"), np.sqrt((moves**2).sum(axis=0)), rtol=1e-5)
    assert not set(robust.table.origin[robust.split.test]) & set(robust.table.origin[robust.split.train])


def test_an_ab_test_of_two_rows_has_an_interval():
    table = table_of(page=["old", "new"], visitors=[5_000, 4_000], orders=[250, 240])
    analysis = analyse(table, spec_of("orders", "page", "out-of=visitors&se=classical"))
    cells = np.array([240, 3_760, 250, 4_750])
    assert_allclose(
        [raw(analysis)[1], raw(analysis, "error")[1]], [np.log(cells) @ [1, -1, -1, 1], np.sqrt((1 / cells).sum())]
    )


def test_trials_are_offered_only_where_they_plainly_are_that():
    frame = campaigns(30).assign(stock=RNG.integers(1_000, 2_000, 30))
    shares = frame.assign(clicks=(frame.clicks / frame.sent).round(6)).rename(columns={"sent": "Versand"})
    tables = map(table_of, (frame, shares, frame.drop(columns="sent"), shares.drop(columns="Versand")))
    assert [find_trials(table, table["clicks"]) for table in tables] == ["sent", "Versand", None, None]


@pytest.mark.parametrize("feature", ["dose", "site"])
def test_a_grid_without_its_counts_shows_no_effect_and_still_has_an_answer(feature, tmp_path, capsys):
    grid().to_csv(file := tmp_path / "table.csv", index=False)
    options = f"--target cured --features dose site --no-counts --effect {feature}"
    assert run(["fit", str(file), *options.split()]) == 0
    assert "about 0 points" in capsys.readouterr().out


def test_the_effect_on_a_share_of_trials_does_not_hold_its_successes_fixed(tmp_path, capsys):
    frame = campaigns(40)
    frame = frame.assign(rate=(frame.clicks / frame.sent).round(4), ignored=frame.sent - frame.clicks, z=RNG.random(40))
    frame.to_csv(file := tmp_path / "table.csv", index=False)
    assert run(["fit", str(file), "--target", "rate", "--out-of", "sent", "--effect", "price", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [each["term"] for each in found["coefficients"][1:]] == ["price", "z"]
    assert run(["fit", str(file), "--target", "rate", "--out-of", "sent", "--effect", "price"]) == 0
