"""Two app servers on one bucket."""

import re
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from tests.browser.driver import go_to, main_text, serving, visit
from tests.browser.sharing import analyse_upload, close_dialog, create_link, delete, numbers, press
from tests.share.bucket import BUCKET, seaweedfs, settings


class Relay(socketserver.BaseRequestHandler):
    """Passes bytes to the S3 server. Once armed, it holds back a manifest, so that a share stops half-way."""

    def handle(self):
        with socket.create_connection(self.server.onward) as onward, suppress(OSError):
            threading.Thread(target=self.answer, args=[onward], daemon=True).start()
            while data := self.request.recv(65_536):
                if self.server.armed and (found := re.match(rb"PUT \S*/entries/(\w+)", data)):
                    self.server.entry_id = found[1].decode()
                    self.server.holding.set()
                if not self.server.holding.is_set():
                    onward.sendall(data)

    def answer(self, onward):
        with suppress(OSError):
            while data := onward.recv(65_536):
                self.request.sendall(data)


@contextmanager
def relaying(endpoint):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.onward, relay.armed, relay.holding = ("127.0.0.1", urlsplit(endpoint).port), False, threading.Event()
        relay.url, relay.daemon_threads = f"http://127.0.0.1:{relay.server_address[1]}", True
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        try:
            yield relay
        finally:
            relay.shutdown()


def test_replicas_share_links_and_deletions_but_no_half_entry(new_page):
    with (
        seaweedfs() as (endpoint, client),
        relaying(endpoint) as relay,
        serving(**settings(relay.url)) as first,
        serving(**settings(endpoint)) as second,
    ):
        owner, colleague = new_page(), new_page()
        analyse_upload(owner, first.url)
        expected = numbers(owner)
        link, secret = create_link(owner)
        visit(colleague, link.replace(first.url, second.url))
        assert numbers(colleague) == expected

        remover = new_page()
        visit(remover, link.replace("/?", "/data?"))
        press(remover, "Share")
        delete(remover, secret)
        go_to(colleague, "Predict")
        assert "deleted by its owner" in main_text(colleague)

        relay.armed = True
        close_dialog(owner)
        press(owner, "Share")
        owner.get_by_role("button", name="Create link").click()
        assert relay.holding.wait(60)
        assert "shared=" not in owner.get_by_role("dialog").inner_text()
        first.kill()
        first.wait()
        assert [relay.entry_id in name for name in client.find(f"{BUCKET}/store/tables")] == [True]
        visit(colleague, f"{second.url}/?v=1&shared={relay.entry_id}")
        assert "not on this server" in main_text(colleague)
