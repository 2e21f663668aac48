"""A real S3 server on loopback: SeaweedFS, which `.ci/seaweedfs` installs."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
import s3fs

from tests.making import unavailable
from tests.ports import free_port, wait_for

KEY, SECRET, BUCKET = "test-key", "test-secret", "slopewise"


def settings(endpoint, store=f"s3://{BUCKET}/store"):
    """All that the AWS client reads, so that it looks nowhere else."""
    return {
        "SLOPEWISE_STORE": store,
        "AWS_ENDPOINT_URL": endpoint,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": "127.0.0.1",
    }


@contextmanager
def seaweedfs():
    """Yields the endpoint, and a client of its own for looking into the bucket."""
    if not shutil.which("weed"):
        unavailable("no SeaweedFS (weed) on the PATH; see .ci/seaweedfs")
    # Not pytest's folder, whose path can be too long for a socket.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        identity = {"name": "test", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
        Path(folder, "s3.json").write_text(json.dumps({"identities": [identity]}))
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        flags = {name: free_port() for name in names} | {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "s3.ip.bind": "127.0.0.1",
            "s3.port.iceberg": 0,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 30,
            "dir": folder,
            "filer.localSocket": f"{folder}/filer.sock",
            "s3.localSocket": f"{folder}/s3.sock",
            "s3.config": f"{folder}/s3.json",
        }
        command = ["weed", "server", "-s3", *(f"-{name}={value}" for name, value in flags.items())]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            endpoint = f"http://127.0.0.1:{flags['s3.port']}"
            wait_for(f"{endpoint}/status", process)
            assert {each.laddr.ip for each in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}
            for name, value in settings(endpoint).items():
                if name != "SLOPEWISE_STORE":
                    patch.setenv(name, value)
            client = s3fs.S3FileSystem(key=KEY, secret=SECRET, endpoint_url=endpoint, use_listings_cache=False)
            client.mkdir(BUCKET)
            _until_writable(client)
            yield endpoint, client
        finally:
            process.kill()
            process.wait()


def _until_writable(client):
    for _ in range(100):
        try:
            # The first writes wait while volumes are made, for longer than the store would.
            return [client.pipe_file(f"{BUCKET}/ready-{size}", bytes(size)) for size in (100_000, 1_000) * 8]
        except OSError:
            time.sleep(0.2)
    raise TimeoutError("SeaweedFS takes no writes")
