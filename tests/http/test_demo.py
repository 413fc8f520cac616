"""Guest tokens, and the files of the browser table."""

import re
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urljoin

import pytest

from blackjack.service.access.guests import RENEWALS_AN_HOUR, network_of
from tests.console.staff import Staff
from tests.support.client import Client
from tests.support.server import Server


@pytest.fixture(scope="module")
def demo():
    with Server(None, workers=1, args=["--demo"]) as server:
        yield server


def new_guest(server, **body):
    return Client(server.port).post("demo/guests", **body)


def test_the_demo_is_off_by_default(server):
    new_guest(server).refused("not_found")
    assert f"{server.url}/play" not in server.log()


def test_a_guest_is_a_player_of_the_printed_key_with_test_money_only(demo):
    assert f"  {demo.url}/play\n" in demo.log()
    made = new_guest(demo).ok(201)
    assert re.fullmatch("guest_[0-9a-f]{24}", made["player"])
    guest = Client(demo.port, made["token"])
    printed_key = Client(demo.port, re.search(r"KEY=(\S+)", demo.log())[1])
    printed_key.stack("AS KH", dealer="9D 7C", player=made["player"])
    round = guest.post("rounds", amount=1000, deal=True).ok()
    assert (round["livemode"], round["you"]["balance"]) == (False, 101_500)
    guest.post("rounds", currency="GEMS").refused("forbidden")
    guest.transfer(made["player"], "in", 1000).refused("forbidden")


def test_a_pass_renews_its_own_guest_so_many_times_an_hour(demo):
    made = new_guest(demo).ok(201)
    for _ in range(RENEWALS_AN_HOUR):
        renewed = new_guest(demo, guest_pass=made["guest_pass"]).ok(200)
    assert renewed["token"] != made["token"]
    assert Client(demo.port, renewed["token"]).get("me").ok()["id"] == made["player"]
    new_guest(demo, guest_pass=made["guest_pass"]).refused("rate_limited")


def test_nobody_chooses_their_own_pass(demo):
    invented = "gp_" + "0" * 40
    assert new_guest(demo, guest_pass=invented).ok(201)["guest_pass"] != invented
    new_guest(demo, guest_pass="guest_1").invalid("/guest_pass")


@pytest.mark.parametrize("limit", ["BLACKJACK_DEMO_GUESTS", "BLACKJACK_DEMO_GUESTS_PER_ADDRESS"])
def test_all_workers_share_each_limit_and_known_guests_still_come_back(limit):
    with Server(None, workers=2, env={limit: "3"}, args=["--demo", "--no-print-key"]) as server:
        with ThreadPoolExecutor(8) as pool:
            answers = sorted(pool.map(lambda _: new_guest(server), range(16)), key=lambda each: each.status)
        assert [answer.status for answer in answers] == [201] * 3 + [429] * 13
        assert 3000 < int(answers[-1].headers["Retry-After"]) <= 3600
        new_guest(server, guest_pass=answers[0].body["guest_pass"]).ok(200)


def test_one_ipv6_subscriber_counts_as_one_address():
    assert (
        network_of("2001:db8:1:2::1") == network_of("2001:db8:1:2:ffff::9") != network_of("2001:db8:1:3::1")
    )
    assert network_of("::ffff:192.0.2.1") == network_of("192.0.2.1") != network_of("::ffff:192.0.2.2")


def test_the_page_has_a_strict_policy_and_every_file_that_it_names(server):
    anyone = Client(server.port)
    page = anyone.get("/play")
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self'" in policy
    assert "unsafe" not in policy
    files = re.findall(r'"(play/[^"]+)"', page.ok())
    assert "play/app/main.js" in files
    for file in files:
        anyone.get(f"/{file}").ok()
    anyone.get("/play/app/missing.js").refused("not_found")
    anyone.get("/play/./index.html").refused("not_found")


def test_an_unchanged_file_is_not_sent_again(server):
    tag = Client(server.port).get("/play/app/main.js").headers["ETag"]
    connection = HTTPConnection("127.0.0.1", server.port, timeout=40)
    connection.request("GET", "/play/app/main.js", headers={"If-None-Match": tag})
    assert connection.getresponse().status == 304
    connection.close()


def test_the_first_address_leads_to_the_table_the_console_and_the_docs(server):
    anyone = Client(server.port)
    links = [urljoin("/", link) for link in re.findall(r'<a href="([^"]+)"', anyone.get("/").ok())]
    assert links == ["/play", "/console/", "/docs"]
    assert all("<title>" in Staff(server.port).open(link).ok().html for link in links)
