"""The other browser tests rely on `settle`, also on a slow machine."""

import threading

import psutil

from tests.browser.driver import go_to, headline, main_text, serving, visit

SLOW_NETWORK = {"offline": False, "latency": 600, "downloadThroughput": -1, "uploadThroughput": -1}


def test_a_page_is_settled_only_after_a_late_answer_and_late_code(page):
    with serving() as server:
        visit(page, f"{server.url}/learn?v=1&sample=penguins&target=body_mass_g&feature=sex")
        tools = page.context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", SLOW_NETWORK)
        process = psutil.Process(server.pid)
        process.suspend()
        threading.Timer(2, process.resume).start()
        go_to(page, "Predict")
        assert "Upload" in main_text(page) and "body_mass_g" in headline(page)
