"""The command line against R's answers."""

import json
from pathlib import Path

import pytest

from core.cli.main import run

ROOT = Path(__file__).parents[1]
OF_SAMPLES = json.loads((ROOT / "tests/from_r/answers.json").read_text())


@pytest.mark.parametrize("case", OF_SAMPLES, ids=lambda case: case["options"])
def test_a_model_of_a_sample_has_rs_coefficients_and_errors(case, capsys):
    assert run(["fit", str(ROOT / f"core/data/samples/{case['file']}.csv"), *case["options"].split(), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)["coefficients"]
    for key in ("estimate", "std_error"):
        assert [each[key] for each in found] == pytest.approx(case[key], rel=1e-6)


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
