"""A visitor without a browser: it speaks Streamlit's protocol, so what is timed is the server alone."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

ROOT = Path(__file__).parents[1]
_SIDEBAR = 1
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    address: str
    pid: int


@contextmanager
def serving(**environment: str) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py", "--server.port", str(port)]
    command += ["--server.address", "127.0.0.1", "--server.headless", "true"]
    # A visitor here has no cookies, and one who has left should go at once rather than in two minutes.
    command += ["--server.enableXsrfProtection", "false", "--server.disconnectedSessionTTL", "1"]
    with subprocess.Popen(
        command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            for _ in range(3_000):
                with suppress(OSError), _DIRECT.open(f"http://127.0.0.1:{port}/_stcore/health"):
                    break
                time.sleep(0.02)
            yield Server(f"127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


@dataclass(frozen=True)
class Response:
    seconds: float
    first_answer: float  # until the page's lead sentence
    size: int
    headline: str
    failed: bool


class Visitor:
    def __init__(self, server: Server) -> None:
        self.server, self.query = server, ""
        self.widgets: dict[str, str] = {}  # ids by label
        address = f"ws://{server.address}/_stcore/stream"
        self.socket = connect(address, max_size=None, max_queue=None, proxy=None, ping_interval=None)

    def _receive(self) -> tuple[ForwardMsg, int]:
        data = self.socket.recv(timeout=600)
        assert isinstance(data, bytes)
        return ForwardMsg.FromString(data), len(data)

    def ask(self, page: str = "", query: str | None = None, message: BackMsg | None = None) -> None:
        """Asks for a page, and does not wait for it."""
        message = message or BackMsg()
        self.query = self.query if query is None else query.removeprefix("?")
        message.rerun_script.page_name, message.rerun_script.query_string = page, self.query
        self.socket.send(message.SerializeToString())

    def open(self, page: str = "", query: str | None = None, message: BackMsg | None = None) -> Response:
        start, size, headline, first, failed = time.perf_counter(), 0, "", 0.0, False
        self.ask(page, query, message)
        while True:
            reply, length = self._receive()
            size, element = size + length, reply.delta.new_element
            if reply.HasField("new_session"):
                self.session = reply.new_session.initialize.session_id
            if reply.HasField("page_info_changed"):
                self.query = reply.page_info_changed.query_string
            if kind := element.WhichOneof("type"):
                failed |= kind == "exception" or (kind == "alert" and element.alert.format == element.alert.ERROR)
                if identity := getattr(getattr(element, kind), "id", ""):
                    self.widgets[getattr(getattr(element, kind), "label", "")] = identity
                    if kind == "file_uploader" and reply.metadata.delta_path[0] == _SIDEBAR:
                        self.uploader = identity
            if not headline and element.markdown.body.startswith("#### "):
                headline, first = element.markdown.body[5:].replace("\\", ""), time.perf_counter() - start
            if reply.HasField("script_finished") and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                return Response(time.perf_counter() - start, first, size, headline, failed)

    def press(self, label: str) -> Response:
        message = BackMsg()
        message.rerun_script.widget_states.widgets.add(id=self.widgets[label], trigger_value=True)
        return self.open(message=message)

    def choose(self, page: str, label: str, option: str) -> Response:
        message = BackMsg()
        message.rerun_script.widget_states.widgets.add(id=self.widgets[label], string_value=option)
        return self.open(page, message=message)

    def upload(self, name: str, data: bytes) -> Response:
        message = BackMsg()
        message.file_urls_request.session_id, message.file_urls_request.request_id = self.session, name
        message.file_urls_request.file_names.append(name)
        self.socket.send(message.SerializeToString())
        while not (reply := self._receive()[0]).HasField("file_urls_response"):
            pass
        (urls,) = reply.file_urls_response.file_urls
        head = f'--edge-of-file\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + data + b"\r\n--edge-of-file--\r\n"
        headers = {"Content-Type": "multipart/form-data; boundary=edge-of-file"}
        _DIRECT.open(
            urllib.request.Request(f"http://{self.server.address}{urls.upload_url}", body, headers, method="PUT")
        )
        message = BackMsg()
        state = message.rerun_script.widget_states.widgets.add(id=self.uploader)
        state.file_uploader_state_value.uploaded_file_info.add(name=name, file_id=urls.file_id, file_urls=urls)
        return self.open(message=message)

    def close(self) -> None:
        self.socket.close()
