import ast
import subprocess
import sys

import pandas as pd
import pytest

from core.analysis import analyse
from core.cli.exports import Files, write
from core.data.read import read
from core.errors import FileError, SpecError
from core.estimators import ESTIMATORS
from core.spec.link import Link, Source, parse
from core.spec.spec import LevelFilter, Spec
from tests.making import raw
from tests.share.scripts import run, shop

SHOP = shop().to_csv(index=False).encode()
BASE = "target=sales&feature=price&feature=size&"
RICH = "feature=region&feature=age&feature=kind&fill=yes&degree=size:2&interact=price:region&log=sales&weights=trust"
MODELS = [
    "",
    "log=size&log=sales",
    "feature=year&degree=year:10",
    "feature=year&degree=year:3&interact=year:price&interact=year:size",
    "feature=region&reference=region:north&feature=doors&category=doors&interact=region:doors",
    "feature=day&month=day&weekday=day",
    "feature=due&feature=kind&feature=age&month=due&log=age&fill=yes",
    "feature=due&feature=kind&feature=age",
    "feature=rare&weights=trust",
    "feature=twice&feature=one",
    "feature=twice&degree=twice:2&interact=twice:size",
    "intercept=no&feature=region&degree=price:3&interact=price:size",
    "intercept=no&feature=one&estimator=ridge",
    "target=sold",
    "keep=region:north:east&keep=doors:2:3:4&range=price:2:8&range=day:2023-02-01:2024-10-01&leave-out=3,7-20",
    "test=0",
    "test=0.35&seed=7&train-only=yes",
    "shuffle=no",
    "time=due&range=price:2:",
    "time=doors&test=0.9",
    "group=branch",
    "group=kind&test=0.4",
    "group=year&shuffle=no",
    "together=yes",
    "se=cluster&cluster=kind",
    "estimator=ridge&penalty=0.3&feature=twice&feature=rare",
    "estimator=nonnegative&feature=twice",
    *(f"estimator={estimator}&{more}" for estimator in ESTIMATORS.values() for more in (RICH, "intercept=no")),
]


def export(folder, data, spec):
    file = folder / "data.csv"
    file.write_bytes(data)
    dataset = read(data)
    if isinstance(spec, str):
        link, problems = parse("?" + spec)
        assert not problems
        spec = link.spec
    analysis = analyse(dataset.table, spec)
    write(analysis, Link(Source.upload(dataset.fingerprint), spec=spec), Files(file, script=folder / "out.py"))
    return analysis, folder / "out.py", file


@pytest.mark.parametrize("model", MODELS)
def test_the_script_reproduces_the_analysis_and_fails_on_altered_data(tmp_path, model):
    analysis, script, file = export(tmp_path, SHOP, BASE + model)
    found, printed = run(script, file)
    basis = "standardized" if "StandardScaler" in script.read_text() else "raw"
    ours = {c.term.name: getattr(c, basis).value for c in analysis.coefficients if c.term.parts and c.repeats is None}
    assert len(found["data"]) == len(analysis.split.rows)
    if "The script can only come close" in printed:
        assert analysis.spec.estimator.name == "lad" or "twice" in model or "feature=one" in model
        return
    assert found["coefficients"][list(ours)].to_dict() == pytest.approx(ours, rel=1e-4, abs=1e-5)
    if analysis.test:
        slack = 1e-5 if "Everything matches" in printed else 0.1
        assert found["rmse"] == pytest.approx(analysis.test.scores.rmse, rel=slack)
    if (tmp_path / "out-table.csv").exists():
        assert "together" in model
        return

    altered = shop()
    altered.loc[analysis.split.rows[::3], "price"] *= 1.01
    altered.loc[analysis.split.rows[::3], "size"] *= 1.01
    altered.to_csv(file, index=False)
    with pytest.raises(AssertionError):
        run(script, file)


def test_a_change_in_one_test_row_fails_the_scores(tmp_path):
    analysis, script, file = export(tmp_path, SHOP, BASE + "train-only=yes")
    altered = shop()
    altered.loc[analysis.test.rows[0], "sales"] += 0.1
    altered.to_csv(file, index=False)
    with pytest.raises(AssertionError, match="test score differs"):
        run(script, file)


@pytest.mark.parametrize("errors", ["", "se=hc1", "se=classical&weights=trust", "se=cluster&cluster=branch"])
def test_the_scripts_summary_has_the_same_standard_errors(tmp_path, errors):
    analysis, script, file = export(tmp_path, SHOP, BASE + errors)
    assert run(script, file)[0]["model"].bse.tolist() == pytest.approx(raw(analysis, "error"))


def test_the_script_says_where_it_can_only_come_close(tmp_path):
    analysis, script, file = export(tmp_path, SHOP, BASE + "estimator=lad")
    found, printed = run(script, file)
    assert "can only come close: several lines" in printed and "match" not in printed
    assert found["coefficients"].tolist() == pytest.approx(raw(analysis)[1:], rel=1e-3)


def test_a_file_that_needed_cleaning_comes_with_its_table(tmp_path, capsys):
    messy = b"Sales report\n\n" + shop().to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y").encode()
    _, script, file = export(tmp_path, messy, BASE + "feature=due&feature=kind")
    assert "out-table.csv" in capsys.readouterr().err
    assert "Everything matches" in run(script)[1] or "coefficients match" in run(script)[1]
    alone = subprocess.run([sys.executable, "-I", script, file], capture_output=True, text=True, check=False)
    assert (alone.returncode, alone.stderr) == (0, "")


@pytest.mark.parametrize("separator", [",", "\t"])
def test_users_text_stays_text(tmp_path, separator):
    levels = ["=1+1", "'=1+1", "%3D1%2B1", '"""; raise SystemExit #', "back\\", "@a;=b", "-x", "{b}"]
    names = {"sales": "y'); raise SystemExit #", "price": "Intercept", "size": "=size", "region": 'a """ \\ {0}'}
    frame = shop().assign(region=levels * 15)[list(names)].rename(columns=names)
    spec = Spec(names["sales"]).with_features(list(names.values())[1:])
    spec = spec.with_filter(LevelFilter(names["region"], tuple(levels[:-1])))
    _, script, file = export(tmp_path, frame.to_csv(index=False, sep=separator).encode(), spec)
    found, printed = run(script, file)
    assert "Everything matches" in printed
    assert set(found["data"][names["region"]]) == set(levels[:-1])
    tree = list(ast.walk(ast.parse(script.read_text())))
    assert not any(isinstance(node, ast.Raise) for node in tree)
    imported = {getattr(n, "module", n.names[0].name) for n in tree if isinstance(n, ast.Import | ast.ImportFrom)}
    libraries = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert libraries <= {"numpy", "pandas", "sklearn", "statsmodels"}
    if separator == "\t":
        clean = pd.read_csv(tmp_path / "out-table.csv", header=None, dtype=str)
        assert not clean[3].str.match(r"[=+@-]").any() and not clean.iloc[0].str.startswith("=").any()


def test_a_fit_that_did_not_converge_gets_no_script(tmp_path, monkeypatch):
    monkeypatch.setattr("core.estimators.huber._ROUNDS", 2)
    with pytest.raises(SpecError, match="did not converge"):
        export(tmp_path, SHOP, BASE + "estimator=huber")


def test_no_input_is_overwritten(tmp_path):
    analysis, script, file = export(tmp_path, SHOP, BASE)
    link, new = Link(Source.upload(read(SHOP).fingerprint)), tmp_path / "new.csv"
    new.write_text("price,size\n1,2\n")
    (tmp_path / "alias.py").symlink_to(file)
    (tmp_path / "b-table.csv").hardlink_to(file)
    for path in (file, tmp_path / "alias.py", tmp_path / "b.py", new):
        with pytest.raises(FileError, match="would be overwritten"):
            write(analysis, link, Files(predict=new, script=path))
    with pytest.raises(FileError, match="cannot be written"):
        write(analysis, link, Files(file, script=tmp_path / "absent" / "out.py"))
    with pytest.raises(FileError, match="one file"):
        write(analysis, link, Files(file, report=script, script=script))
    assert file.read_bytes() == SHOP and new.read_text() == "price,size\n1,2\n"
