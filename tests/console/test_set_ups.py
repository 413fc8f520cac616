"""The console on servers that are set up in other ways."""

import re
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from blackjack.redis_client import Redis
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests.archive.studio import Studio
from tests.console.staff import Staff, signed_in
from tests.console.walk import Scene, faults_without_archive, receiver
from tests.support.client import Client
from tests.support.endpoint import LOOPBACK
from tests.support.postgres import Postgres
from tests.support.redis_servers import Standalone
from tests.support.reverse_proxy import reverse_proxy
from tests.support.server import Server
from tests.support.wallet import Wallet

PREFIX = "/games/casino"
PATIENT = {"BLACKJACK_REDIS_TIMEOUT_MS": "20000", "BLACKJACK_DATABASE_TIMEOUT_MS": "20000"}


def printed_key(server):
    return Client(server.port, re.search(r"KEY=(\S+)", server.log())[1])


def test_with_the_database_down_every_page_works_or_says_why_not(tmp_path):
    with (
        Postgres() as postgres,
        receiver() as endpoint,
        Studio(Standalone(tmp_path), postgres.url(), outbound_allow="127.0.0.1") as studio,
    ):
        scene = Scene(studio.operator("acme"), endpoint.url)
        studio.caught_up(Book.of("acme", live=False))
        staff = signed_in(scene.operator)
        assert {staff.open(path).status for _, path in scene.paths()} == {200}
        postgres.kill()
        assert faults_without_archive(scene, signed_in(scene.operator)) == []


def test_with_no_archive_a_round_says_what_it_leaves_out(tmp_path):
    with (
        Standalone(tmp_path) as setup,
        closing(Redis(setup.url, timeout_seconds=20)) as redis,
        Server(setup.url, workers=1, env=PATIENT | LOOPBACK) as server,
        Wallet(ann=10_000) as wallet,
    ):
        operator = Client(server.port, ApiKeys(redis).create("acme", live=False))
        wallet.connect(operator, "GEMS")
        round = operator.acting_for("ann").post("rounds", amount=1000, currency="GEMS").ok()["id"]
        operator.post(f"rounds/{round}/void").ok()
        text = signed_in(operator).open(f"rounds/{round}").ok().text
        assert "Who ended it cannot be shown. This needs the archive" in text
        assert "Any stakes that were called off cannot be shown. This needs the archive" in text
        assert "10 GEMS Accepted" in text


def test_the_link_that_make_run_prints_signs_in():
    with Server(None, workers=1, env=PATIENT, args=["--demo"]) as server:
        link = re.search(r"\S+/console/\S+", server.log())[0]
        assert link.startswith(server.url)
        page = Staff(server.port).open(link).send().ok()
        assert (page.path, "Test mode" in page.text) == ("/console/", True)
        assert Staff(server.port).open(link).send(key=printed_key(server).secret).staff.is_signed_in


def test_it_can_be_turned_off():
    with Server(None, workers=1, env=PATIENT | {"BLACKJACK_CONSOLE": "false"}, args=["--demo"]) as server:
        assert "/console" not in server.log()
        for path in ("/console", "", "sign-in", "static/console.css"):
            assert Staff(server.port).open(path).status == 404
        printed_key(server).post("console/links").refused("not_found")


@pytest.mark.parametrize(
    ("env", "headers"),
    [({"SCRIPT_NAME": PREFIX}, {}), ({"BLACKJACK_PROXIES": "1"}, {"X-Forwarded-Prefix": PREFIX})],
    ids=["SCRIPT_NAME", "X-Forwarded-Prefix"],
)
def test_under_a_path_prefix_every_link_file_and_cookie_stays_inside_it(env, headers):
    with (
        Server(None, workers=1, env=PATIENT | LOOPBACK | env, args=["--demo"]) as server,
        reverse_proxy(server.port, PREFIX, removes_prefix=bool(headers), headers=headers) as url,
        receiver() as endpoint,
    ):
        operator, staff = printed_key(server), Staff(urlsplit(url).port)
        scene = Scene(operator, endpoint.url)
        link = operator.with_headers(headers).post("console/links").ok()["url"]
        assert staff.open(link).send().ok().path == f"{PREFIX}/console/"
        assert {cookie["path"] for cookie in staff.cookies.values()} == {f"{PREFIX}/console"}
        html = "".join(staff.open(PREFIX + path).ok().html for _, path in scene.paths())
        addresses = set(re.findall(r'="(/[^"]*)"', html))
        assert [each for each in addresses if not each.startswith(f"{PREFIX}/")] == []
        assert {staff.open(each).status for each in addresses if "/static/" in each} == {200}
