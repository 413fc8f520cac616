"""Each browser has storage of its own, and any script error or breach of the page's policy fails its test."""

import re

import pytest

from tests.clients.browser.player import Player
from tests.clients.conftest import PATIENCE_MS
from tests.support.client import Client
from tests.support.server import Server

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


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

    def play(player="ann", fragment="", **options):
        return visit(f"{server.url}/play#token={operator.token_for(player).secret}{fragment}", **options)

    return play


@pytest.fixture(scope="session")
def demo():
    """What `make run` starts."""
    with Server(None, workers=1, args=["--demo"]) as server:
        yield server


@pytest.fixture
def printed_key(demo):
    return Client(demo.port, re.search(r"KEY=(\S+)", demo.log())[1])


@pytest.fixture
def printed_link(demo):
    return re.search(r"\S+/play", demo.log())[0]
