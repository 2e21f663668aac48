"""Waiting until a page is finished, however slow the machine is."""

import time
from weakref import WeakKeyDictionary

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE = 300  # seconds
# Streamlit holds back a chart's selection for 150 ms. The looks are timed by the page's own clock, so they outlast it.
CALM_LOOKS = 6
LOOK = """async () => {
    await new Promise(resolve => setTimeout(() => requestAnimationFrame(resolve), 40));
    if (!window.changes) {
        window.changes = {seen: true};
        new MutationObserver(() => { changes.seen = true; })
            .observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
    }
    const shown = selector => [...document.querySelectorAll(selector)].some(each => each.checkVisibility());
    const moves = each => each.playState === 'running' && each.effect.getComputedTiming().endTime < Infinity;
    const unfinished = {
        'the script': !document.querySelector('[data-test-script-state=notRunning] :is([data-testid=stPageLink], h1)'),
        'a placeholder': shown('[data-testid=stSkeleton]'),
        'an empty chart': shown('[data-testid=stVegaLiteChart]:not(:has(.marks))'),
        'an animation': document.getAnimations().some(moves),
        'a change': changes.seen,
    };
    changes.seen = false;
    return Object.keys(unfinished).filter(name => unfinished[name]);
}"""


class Traffic:
    """What a page has asked of its server and not yet received.

    The page shows neither. It fetches each kind of element's code on first use, and it looks idle from a click until
    the server starts the script.
    """

    def __init__(self, page):
        self.requests, self.run = set(), None
        page.on("requestfinished", lambda request: self.requests.discard(request))
        page.on("requestfailed", lambda request: self.requests.discard(request))
        page.on("request", self.requested)
        page.on("websocket", self.connected)

    def requested(self, request):
        if request.resource_type == "document":
            self.requests.clear()
        elif request.resource_type in ("script", "stylesheet", "font", "xhr"):
            self.requests.add(request)

    def connected(self, socket):
        socket.on("framesent", self.sent)
        socket.on("framereceived", self.received)

    def sent(self, frame):
        if BackMsg.FromString(frame).HasField("rerun_script"):
            self.run = "asked"

    def received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self.run = "started"
        elif message.HasField("script_finished") and self.run == "started":
            self.run = "asked" if message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN else None

    def pending(self):
        return [request.url for request in self.requests] + ([f"a run that was {self.run}"] if self.run else [])


TRAFFIC = WeakKeyDictionary()


def watch(page):
    """The page's traffic, followed from the first call on. Call it before the page loads."""
    if page not in TRAFFIC:
        TRAFFIC[page] = Traffic(page)
    return TRAFFIC[page]


def settle(page):
    """Wait until the script has ended and all that it sent is drawn and still."""
    page.wait_for_selector('[data-testid="stPageLink"], h1')  # the menu, or the shut door
    deadline, calm = time.monotonic() + PATIENCE, 0
    while calm < CALM_LOOKS:
        unfinished = page.evaluate(LOOK) + watch(page).pending()
        assert not unfinished or time.monotonic() < deadline, f"still waiting for {unfinished}"
        calm = 0 if unfinished else calm + 1
    assert not page.get_by_test_id("stException").count(), "the page raised an exception"
