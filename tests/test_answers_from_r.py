"""The command line against R's answers to the effect question, shares, splines and generalised linear models."""

import json

import pytest

from core.cli.main import run


def assert_holds(found, expected, path=""):
    if isinstance(expected, dict):
        for key, part in expected.items():
            assert_holds(found[key], part, f"{path}.{key}")
    elif isinstance(expected, list):
        for place, (ours, theirs) in enumerate(zip(found, expected, strict=True)):
            assert_holds(ours, theirs, f"{path}[{place}]")
    else:
        floor = 1e-8 if path.endswith("p_value") else 1e-11  # R's ptukey has eight decimals
        assert found == (expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-6, abs=floor)), path


@pytest.mark.parametrize("place", range(9))
def test_the_answer_is_rs(place, shared, capsys):
    folder = shared / "tables/questions"
    case = json.loads((folder / "answers.json").read_text())[place]
    assert run(["fit", str(folder / case["file"]), *case["args"], "--json"]) == 0
    assert_holds(json.loads(capsys.readouterr().out), case["expect"])
