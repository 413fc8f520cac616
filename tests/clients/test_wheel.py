"""The wheel, built by way of the source archive and installed alone, far from the checkout."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from blackjack.web.console.screens import MENU
from tests.support import server as servers
from tests.support.client import Client
from tests.support.manual import ROOT
from tests.support.redis_process import wait_until

# On one worker, so that it is built once.
pytestmark = pytest.mark.xdist_group("wheel")


def run(*command, folder):
    env = {name: value for name, value in servers.clean_environment().items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Its `blackjack serve`, on a private Redis."""
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT, folder=folder)
    (wheel,) = folder.glob("dist/*.whl")
    run(sys.executable, "-m", "venv", "env", folder=folder)
    python = folder / "env/bin/python"
    run(python, "-m", "pip", "install", "-c", ROOT / "constraints.txt", f"{wheel}[local]", folder=folder)
    assert run(python, "-c", "import blackjack; print(blackjack.__file__)", folder=folder).startswith(
        str(folder)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(servers, "BLACKJACK", [folder / "env/bin/blackjack"])
        patch.delenv("PYTHONPATH", raising=False)
        server = servers.Server(None, workers=1, args=["--demo"]).start()
    yield server
    assert server.stop() == 0


def test_it_plays_a_round_with_the_key_that_it_prints(installed):
    operator = Client(installed.port, re.search(r"sk_test_\w+", installed.log())[0])
    operator.stack("TS 9H", dealer="TD 8C", player="ann")
    ann = operator.acting_for("ann")
    round = ann.post("rounds", amount=1000, deal=True).ok()
    assert ann.get(f"rounds/{round['id']}/hint").ok()["best"] == "stand"
    assert ann.act(round, "stand").ok()["you"]["balance"] == 101_000


def test_it_migrates_its_archive_and_fills_it(installed):
    operator = Client(installed.port, re.search(r"sk_test_\w+", installed.log())[0])
    operator.post("transfers", reference="order", player="bob", direction="in", amount=5).ok()
    wait_until(lambda: operator.get("transfers").body.get("data"), "the archive to list the transfer", 60)


def test_it_serves_the_contract(installed):
    assert Client(installed.port).get("/openapi.yaml").ok() == (ROOT / "openapi.yaml").read_text()


def test_it_has_the_client_and_every_file_of_the_browser_table(installed):
    folder = ROOT / "api/blackjack/web/static"
    files = [*folder.glob("play/*/*.js"), *folder.glob("play/*/*.css"), folder / "client.js"]
    assert files
    for file in files:
        assert Client(installed.port).get(f"/{file.relative_to(folder)}").ok() == file.read_text()


def test_it_has_every_screen_of_the_console(installed, browser):
    with browser.new_context() as context:
        page, missing = context.new_page(), []
        page.on("response", lambda response: response.status >= 400 and missing.append(response.url))
        page.goto(re.search(r"\S+/console/\S+", installed.log())[0])
        page.get_by_role("button", name="Sign in").click()
        for label in MENU.values():
            page.get_by_role("navigation", name="Screens").get_by_role("link", name=label).click()
            expect(page.get_by_role("link", name=label).first).to_have_attribute("aria-current", "page")
            page.wait_for_load_state()
    assert missing == []


@pytest.mark.parametrize(("path", "text"), [("/play", "Deal"), ("/docs", "Create a round")])
def test_its_pages_come_up_in_a_browser(installed, browser, path, text):
    with browser.new_context() as context:
        page, missing = context.new_page(), []
        page.on("response", lambda response: response.status >= 400 and missing.append(response.url))
        page.goto(installed.url + path)
        expect(page.get_by_role("button", name=text).first).to_be_visible()
    assert missing == []
