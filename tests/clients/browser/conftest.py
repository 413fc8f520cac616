"""Each browser has storage of its own, and any script error or breach of the page's policy fails its test."""

import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.clients.browser.player import Player
from tests.clients.conftest import PATIENCE_MS
from tests.support.client import Client
from tests.support.server import Server

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
OPERATORS_PAGE = b"""<!doctype html><title>An operator</title><p><input aria-label="Chat"></p>
<script>heard = []; onmessage = ({ origin, data }) => heard.push({ origin, ...data })</script>"""


def table_of(operator, *players, **settings):
    """The first to sit down banks first."""
    id = operator.post("tables", bet_seconds=600, turn_seconds=600, **settings).ok()["id"]
    for player in players:
        operator.acting_for(player).post(f"tables/{id}/join", display_name=player.title()).ok()
    return id


def install_clock(page):
    """Lets a test stop or skip the page's time, through `page.clock`."""
    page.clock.install()


def time_out(operator, table):
    round = operator.get(f"tables/{table}").ok()["round"]
    operator.post(f"test/rounds/{round['id']}/timeout").ok()


@pytest.fixture
def visit(browser):
    """Opens an address in a new browser. `prepare` gets the page first."""
    contexts, faults = [], []

    def note_error(message):
        # The browser logs every refusal and lost connection, and those are the page's to handle.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def visit(url, device=DESKTOP, motion="reduce", prepare=None):
        context = browser.new_context(**device, reduced_motion=motion)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note_error)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        page = context.new_page()
        if prepare:
            prepare(page)
        page.goto(url)
        return Player(page)

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def play(visit, server, operator):
    """Opens /play as the operator would for one of its players."""

    def play(player="ann", fragment="", terms=None, **options):
        token = operator.token_for(player, **terms or {})
        return visit(f"{server.url}/play#token={token.secret}{fragment}", **options)

    return play


class OperatorsPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(OPERATORS_PAGE)

    def log_message(self, *details):
        pass


@pytest.fixture(scope="session")
def site():
    """An operator's own. To a browser, `localhost` is another site than 127.0.0.1."""
    with ThreadingHTTPServer(("127.0.0.1", 0), OperatorsPage) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def demo(site):
    """What `make run` starts. `site` may frame it."""
    env = {"BLACKJACK_CORS_ORIGINS": f"*,{site}", "BLACKJACK_DEMO_GUESTS_PER_ADDRESS": "1000"}
    with Server(None, workers=1, env=env, args=["--demo"]) as server:
        yield server


@pytest.fixture
def printed_key(demo):
    return Client(demo.port, re.search(r"KEY=(\S+)", demo.log())[1])


@pytest.fixture
def printed_link(demo):
    return re.search(r"\S+/play", demo.log())[0]
