"""Real clusters, the command line and S3."""

import asyncio
import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
import statsmodels.formula.api as smf
from distributed import Client, Security, connect

from core.cli.main import run
from core.large import cluster as clusters
from core.large.cluster import Cluster, local_cluster
from core.large.fitting import fit_large
from core.large.table import open_large
from core.spec.reading import Reading
from tests.browser.driver import ROOT
from tests.making import mixed_frame, raw, spec_of
from tests.share.bucket import BUCKET, seaweedfs

FRAME = mixed_frame(rows=20_000)
MODEL = ["--target", "y", "--features", "a", "b"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    FRAME.to_parquet(path := tmp_path_factory.mktemp("large") / "t.parquet", row_group_size=1_000)
    return str(path)


def assert_right(record):
    theirs = smf.ols("y ~ a + b", FRAME).fit(cov_type="HC3")
    assert [c["estimate"] for c in record["coefficients"]] == pytest.approx(theirs.params.tolist(), rel=1e-9)
    assert [c["std_error"] for c in record["coefficients"]] == pytest.approx(theirs.bse.tolist(), rel=1e-9)


def test_a_worker_that_is_killed_changes_no_number(path, cluster):
    spec, killed = spec_of("y", "a b kind"), []
    with local_cluster(n_workers=2) as local, Client(local) as client:
        workers = list(client.run(os.getpid).values())
        listeners = [c for pid in workers for c in psutil.Process(pid).net_connections() if c.status == "LISTEN"]
        assert {each.laddr.ip for each in listeners} == {"127.0.0.1"}

        def kill_one(doing, share):
            if doing == "Fitting" and 0 < share < 1 and not killed:
                killed.append(os.kill(workers[0], signal.SIGKILL))

        real = Cluster(client, kill_one)
        ours = fit_large(open_large(path, Reading(), real), spec, real)
        assert killed and workers[0] not in client.run(os.getpid).values()
    theirs = fit_large(open_large(path, Reading(), cluster), spec, cluster)
    assert (raw(ours).tolist(), raw(ours, "error").tolist()) == (raw(theirs).tolist(), raw(theirs, "error").tolist())
    assert (ours.test, ours.cv) == (theirs.test, theirs.cv)


def test_the_command_starts_a_cluster_of_its_own_on_loopback(path):
    command, addresses = [sys.executable, ROOT / "slopewise.py", "fit", path, *MODEL, "--json", "--dask"], set()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "Listing the parts…\n"
        family = psutil.Process(process.pid).children(recursive=True)
        addresses = {c.laddr.ip for each in family for c in each.net_connections() if c.status == "LISTEN"}
        printed, notes = process.communicate()
    assert addresses == {"127.0.0.1"} and "Traceback" not in notes
    assert_right(json.loads(printed))
    assert not psutil.wait_procs(family, 10)[1] or all(
        each.status() == "zombie" for each in family if each.is_running()
    )


def test_a_folder_on_s3_is_fitted_on_the_cluster_at_an_address(capsys):
    with (
        seaweedfs() as (_, bucket),
        local_cluster(n_workers=1, processes=False, protocol="tcp://", security=None) as local,
    ):
        bucket.pipe_file(f"{BUCKET}/text/all.csv", FRAME.to_csv(index=False).encode())
        assert run(["fit", f"s3://{BUCKET}/text", *MODEL, "--json", "--dask", local.scheduler_address]) == 0
        assert_right(json.loads(capsys.readouterr().out))
        for name, rows in {"1": FRAME[:9_000], "2": FRAME[9_000:]}.items():
            bucket.pipe_file(f"{BUCKET}/sales/{name}.parquet", rows.to_parquet())
        assert run(["fit", f"s3://{BUCKET}/sales", *MODEL, "--json", "--dask", local.scheduler_address]) == 0
        assert_right(json.loads(capsys.readouterr().out))
        assert run(["fit", f"s3://{BUCKET}/sales/*.parquet", *MODEL, "--dask", local.scheduler_address]) == 0
    printed = capsys.readouterr().out
    assert "All 20,000 rows are used" in printed and "train_test_split" in printed and "The checks use" in printed


def test_the_local_cluster_lets_in_nobody_who_lacks_its_key():
    with clusters.connected("", lambda doing, share: None) as ours:
        workers = list(ours.client.scheduler_info(-1)["workers"])
        for address in (ours.client.scheduler.address, *workers):
            for scheme, security in (("tcp", Security()), ("tls", Security.temporary())):
                plain = f"{scheme}://{address.partition('://')[2]}"
                with pytest.raises(OSError):
                    asyncio.run(connect(plain, timeout=0.5, **security.get_connection_args("client")))
        assert ours.client.submit(abs, -1).result() == 1


def test_without_the_extra_the_option_says_how_to_get_it(path, monkeypatch, capsys):
    monkeypatch.setattr(clusters, "find_spec", lambda name: None)
    assert run(["fit", path, "--dask"]) == 2
    assert 'pip install ".[dask]"' in capsys.readouterr().err


def test_nothing_else_imports_dask():
    code = "import sys, ui.frame, ui.views.all_rows, core.cli.commands; sys.exit('dask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
