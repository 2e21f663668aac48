"""Real studies, given only what their user would know to say. R's answers are for model-labelled roles."""

import json

import pytest

from core.cli.main import run
from core.spec.link import parse

KINDS = {"repeated rows": 6, "independent rows": 3, "counts": 2, "controls": 3, "columns": 5, "trials": 1, "join": 1}


@pytest.mark.parametrize(("kind", "place"), [(kind, place) for kind, count in KINDS.items() for place in range(count)])
def test_the_first_answer_is_a_statisticians(kind, place, shared, capsys, monkeypatch):
    folder = shared / "tables/studies"
    study = [each for each in json.loads((folder / "studies.json").read_text()) if each["kind"] == kind][place]
    monkeypatch.chdir(folder)
    assert run(["fit", study["file"], *study["args"], "--json"]) == 0
    found, right = json.loads(capsys.readouterr().out), study["right"]
    terms, spec = [each["term"] for each in found["coefficients"]], parse(found["link"])[0].spec

    if effect := right.get("effect"):
        assert abs(found["effect"]["estimate"]) == pytest.approx(effect["size"], abs=effect["std_error"] / 4)
        assert 0.85 < found["effect"]["std_error"] / effect["std_error"] < 1.25
    if between := right.get("between"):
        assert between[0] <= abs(found["effect"]["estimate"]) <= between[1]
    for ours, theirs in zip(found["coefficients"], right.get("coefficients", ()), strict=False):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, rel=1e-5)
    assert set(right.get("amounts", ())) <= set(terms)
    assert all(name in spec.feature_names and name not in terms for name in right.get("levels", ()))
    assert not set(right.get("never", ())) & set(terms)


@pytest.mark.parametrize("place", range(4))
def test_a_change_has_rs_estimate_and_error(place, shared, capsys, monkeypatch):
    folder = shared / "tables/studies"
    study = [each for each in json.loads((folder / "studies.json").read_text()) if each["kind"] == "change"][place]
    monkeypatch.chdir(folder)
    assert run(["fit", study["file"], *study["args"], "--json"]) == 0
    found, right = json.loads(capsys.readouterr().out)["change"], study["right"]
    if between := right.get("change_between"):
        assert between[0] <= found["estimate"] <= between[1]
    else:
        assert {key: found[key] for key in right["change"]} == pytest.approx(right["change"], rel=1e-6)
