import json
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

from core.cli.main import run
from tests.making import monthly_frame

SAMPLES = Path(__file__).parents[2] / "core/data/samples"
CARS = SAMPLES / "cars.csv"


@pytest.fixture
def fit(capsys):
    def fitter(*arguments):
        assert run(["fit", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return fitter


def column(result, name):
    return [coefficient[name] for coefficient in result["coefficients"]]


@pytest.mark.parametrize("number", range(8))
def test_every_figure_agrees_with_r(shared, fit, tmp_path, number):
    r = json.loads((shared / "data/r_reference.json").read_text())[number]
    file = SAMPLES / r["file"]
    result = fit(file, *r["args"], "--independent")
    assert result["rows"]["used"] == r["rows"]
    assert_allclose(column(result, "estimate"), r["estimate"], rtol=1e-8)
    # R's robust errors are good to about ten digits, and a p-value of 1e-150 magnifies that a hundredfold.
    assert_allclose(np.log(column(result, "p_value")), np.log(r["p_value_hc3"]), rtol=1e-8)
    for name in ("r2", "adjusted_r2", "residual_sd"):
        assert result["fit"][name] == pytest.approx(r[name], rel=1e-8)
    for kind, errors in r["std_error"].items():
        assert_allclose(column(fit(file, *r["args"], "--se", kind), "std_error"), errors, rtol=1e-8)
    if "first_row_prediction_95" in r:
        (new := tmp_path / "new.csv").write_text("\n".join(file.read_text().splitlines()[:2]))
        (row,) = fit(file, *r["args"], "--se", "classical", "--predict", new)["predictions"]
        expected = [*r["first_row_prediction_95"].values(), *list(r["first_row_mean_95_classical"].values())[1:]]
        assert_allclose(
            [row[k] for k in ("estimate", "low", "high", "average_low", "average_high")], expected, rtol=1e-8
        )


def test_the_printed_link_reruns_the_same_analysis(fit):
    options = (
        "--features weight origin cylinders --degree weight=2 --log mpg --category cylinders=4 --interact weight origin"
    )
    more = "--keep origin=USA --keep origin=Japan --range year=1972: --leave-out 100-103 --se jackknife=year --seed 1"
    first = fit(CARS, "--target", "mpg", *options.split(), *more.split(), "--coefficients-from", "train")
    assert first["rows"]["used"] < 300
    assert fit(CARS, "--link", "http://127.0.0.1:8501/" + first["link"]) == first


def test_a_link_to_a_sample_needs_no_file(fit):
    result = fit("--link", "?v=1&sample=houses")
    assert_allclose(column(result, "standardized")[1:], [124.07, 2.20, -14.96], atol=5e-3)


def test_numbers_that_do_not_exist_are_null(fit, tmp_path):
    (file := tmp_path / "t.csv").write_text("a=1,b,y\n1,2,3\n2,4,5\n3,6,8\n5,10,9\n")
    result = fit(file, "--target", "y", "--features", "a=1", "b", "--degree", "a=1=1", "--test-size", "0")
    assert result["test"] is None
    assert set(result["coefficients"][2].values()) == {"b", None}
    assert column(result, "estimate")[1] == pytest.approx(np.polyfit([1, 2, 3, 5], [3, 5, 8, 9], 1)[0])


def test_the_summary_is_readable_and_notes_go_to_standard_error(capsys):
    assert run(["fit", str(CARS), "--features", "horsepower", "weight", "year"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("Predictions of mpg are typically off by 3.3, on 79 rows")
    assert "The target is a guess: “mpg”" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere.csv"], "nowhere.csv cannot be read"),
        ([], "Name the FILE"),
        ([CARS, "--target", "name"], "holds text"),
        ([CARS, "--target", "mgp"], "did you mean “mpg”"),
        ([CARS, "--degree", "weight=11"], "from 1 to 10"),
        ([CARS, "--degree", "weight"], "not valid for degree"),
        ([CARS, "--features", "year", "--log", "weight"], "not a feature"),
        ([CARS, "--target", "mpg", "--features", "mpg"], "is the target"),
        ([CARS, "--test-size", "1"], "test share"),
        ([CARS, "--se", "hc9"], "“hc9”"),
        ([CARS, "--se", "hc3=year"], "no column"),
        ([CARS, "--wat"], "--wat"),
        (["--link", "?v=1&sample=cars&seed=x"], "seed=x"),
        (["--link", "?v=1&upload=abc"], "Name the FILE"),
    ],
)
def test_bad_input_prints_one_line_and_exits_with_two(capsys, arguments, cause):
    assert run(["fit", *map(str, arguments)]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert cause in err
    assert err.count("\n") == 1


def test_a_forecast_with_a_lag_and_all_three_reports(fit, tmp_path):
    monthly_frame(ahead=2).rename(columns={"ads": "2024"}).to_csv(file := tmp_path / "sales.csv", index=False)
    outputs = ["--report", tmp_path / "r.docx", "--workbook", tmp_path / "r.xlsx", "--title", "Q1: a=b"]
    result = fit(file, "--target", "sales", "--time", "month", "--ahead", 2, "--compute", "before=lag:2024:1", *outputs)
    assert [(row["time"], row["group"]) for row in result["forecast"]] == [("2024-01-01", None), ("2024-02-01", None)]
    assert result["total"]["estimate"] == pytest.approx(sum(row["estimate"] for row in result["forecast"]))
    assert dict(zip(column(result, "term"), column(result, "estimate"), strict=True))["before"] == pytest.approx(
        4, abs=0.4
    )
    assert fit(file, "--link", result["link"]) == result
    assert docx.Document(tmp_path / "r.docx").paragraphs[0].text == "Q1: a=b"
    assert openpyxl.load_workbook(tmp_path / "r.xlsx")["Summary"]["A1"].value == "Q1: a=b"
