"""The overview: today against last week, what is wrong now, and what a newcomer sees."""

import html
import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from blackjack.web.console import cookies
from blackjack.web.console.screens.overview import problems, today
from tests.archive.site import Site
from tests.books.play import leave_open, lose, play, seat
from tests.console.staff import signed_in
from tests.free_bets import grants
from tests.support.calendar import ms, set_clock
from tests.support.endpoint import Endpoint
from tests.support.redis_process import wait_until
from tests.support.server import Server
from tests.support.wallet import Wallet, fail
from tests.tournaments import cup

WELL = "Nothing needs attention."


@pytest.fixture
def site(tmp_path):
    """In this process, so that its clock can be set."""
    with Site(tmp_path / "redis", f"sqlite:///{tmp_path}/archive.sqlite") as site:
        site.archive()
        yield site


def overview_of(site, zone="UTC"):
    browser = site.app.test_client()
    page = browser.get("/console/sign-in").text
    token = re.search(r'name="csrf_token"[^>]*value="(\w+)"', page)[1]
    browser.post("/console/sign-in", data={"csrf_token": token, "key": site.operator.secret})
    browser.set_cookie(cookies.ZONE, zone)
    answer = browser.get("/console/")
    assert answer.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


def test_today_is_held_against_the_same_hours_of_last_week(site, monkeypatch):
    kolkata = ZoneInfo("Asia/Kolkata")
    operator = site.operator
    now = datetime.now(kolkata).replace(hour=14, minute=20) - timedelta(days=1)

    def at(days_ago, hour, minute=0):
        moment = (now - timedelta(days=days_ago)).replace(hour=hour, minute=minute)
        return set_clock(monkeypatch, ms(moment.astimezone(UTC).isoformat()))

    with at(7, 0):
        operator.transfer("ann", "in", 9000, currency="GOLD").ok()
        lose(operator, "ann")
    for too_late_or_early in ((7, 14, 30), (1, 23, 59)):
        with at(*too_late_or_early):
            lose(operator, "cat")
    for hour, player, currency in (
        (0, "ann", "PLAY"),
        (9, "ann", "GOLD"),
        (9, "ann", "PLAY"),
        (14, "bob", "PLAY"),
    ):
        with at(0, hour):
            lose(operator, player, currency=currency)
    site.archive()
    monkeypatch.setattr(today, "now", lambda: now)
    text = overview_of(site, kolkata.key)
    assert "Players 2 Up 100% Last week 1 Rounds 4 Up 300% Last week 1" in text
    assert "Revenue 30 PLAY Up 200% Last week 10 PLAY Revenue 10 GOLD Last week 0 GOLD Since" in text
    assert f"against last {now:%A} until 14:30" in text


def test_promotions_are_shown_apart_and_count_in_revenue(site, monkeypatch):
    noon = datetime.now(UTC).replace(hour=12, minute=20) - timedelta(days=1)
    with set_clock(monkeypatch, ms(noon.isoformat())):
        lose(site.operator, "ann")
        cup.create(site.operator, "ann", "bob", "cat")
        cup.play(site.operator, "ann", 1000)
        cup.end(site.operator)
        grants.give(site.operator, amount=200)
        grants.play_free(site.operator)
    site.archive()
    monkeypatch.setattr(today, "now", lambda: noon)
    text = overview_of(site)
    for figure in ("Rounds 1 ", "Revenue 13 PLAY", "Free bets' cost 2 PLAY", "Buy-ins less prizes 5 PLAY"):
        assert figure in text


def test_an_archive_that_is_behind_or_stopped_says_what_to_do(site, monkeypatch):
    with set_clock(monkeypatch, int(datetime.now(UTC).timestamp() * 1000) - 3_600_000):
        play(site.operator, "ann")
    assert site.operator.get("status").ok()["archive"]["state"] == "behind"
    assert re.search(r"The archive is 6\d min behind.*blackjack archive status", overview_of(site))
    site.archive()
    assert WELL in overview_of(site)
    with site.database.writing() as connection:
        connection.exec_driver_sql("UPDATE identity SET id = 'another'")
    assert site.operator.get("status").ok()["archive"] == {"state": "stopped", "lag_seconds": None}
    assert "The archive has stopped" in overview_of(site)
    with site.database.writing() as connection:
        connection.exec_driver_sql("DROP TABLE sources")
    assert site.operator.get("status").ok()["archive"] == {"state": "unreachable", "lag_seconds": None}
    text = overview_of(site)
    assert "database is not answering" in text
    assert "Open rounds 0" in text
    assert "archive.sqlite" not in text


def test_a_wallet_is_a_problem_only_once_a_call_has_waited(site, monkeypatch):
    with Wallet(ann=5000) as wallet:
        wallet.connect(site.operator, "GEMS").always("credit", fail)
        play(site.operator, "ann", currency="GEMS")
        site.archive()
        made = datetime.fromisoformat(site.operator.get("wallets/GEMS").ok()["oldest_pending_at"])
        monkeypatch.setattr(problems, "now", lambda: made + timedelta(seconds=1))
        assert WELL in overview_of(site)
        monkeypatch.setattr(problems, "now", lambda: made + timedelta(minutes=1))
        assert "The GEMS wallet has calls pending: 1," in overview_of(site)


def test_a_new_operator_sees_first_steps_until_someone_plays(operator, staff):
    page = staff.open("").ok()
    assert "First steps" in page.text
    assert "<img" not in page.html
    assert {"/docs", "/play"} <= set(page.links)
    leave_open(operator, "ann")
    seat(operator, "bob")
    text = staff.open("").ok().text
    assert "First steps" not in text
    assert "Open rounds 1 Open tables 1" in text


def test_a_pause_and_a_failing_webhook_are_shown(operator, staff):
    assert WELL in staff.open("").ok().text
    with Endpoint(lambda call: 500) as endpoint:
        id = operator.post("webhooks", url=endpoint.url).ok()["id"]
        operator.post("maintenance").ok()
        wait_until(lambda: operator.get(f"webhooks/{id}").ok()["status"] == "failing", "a failure", 90)
        page = staff.open("").ok()
        operator.delete(f"webhooks/{id}").ok()
    assert "All play has been paused since" in page.text
    assert f"The webhook to {endpoint.url} is failing" in page.text
    assert any(link.endswith(id) for link in page.links)
    assert WELL not in page.text


@pytest.mark.parametrize("scope", ["play", "money", "manage", "support", "keys"])
def test_someone_who_may_not_read_is_told_what_they_can_do(operator, scope):
    staff = signed_in(operator, scopes=[scope])
    page = staff.open("").ok()
    assert page.html.split("What you can do")[1].count("<li") == (2 if scope == "manage" else 1)
    assert "Open rounds" not in page.text
    for link in page.links:
        if link.startswith("/console"):
            staff.open(link).ok()


def test_the_front_page_leads_here_only_while_the_console_is_on(studio, staff):
    assert "./console/" in staff.open("/").links
    with Server(studio.setup.url, workers=1, env=studio.env | {"BLACKJACK_CONSOLE": "false"}) as server:
        assert "onsole" not in type(staff)(server.port).open("/").ok().html


def test_the_hot_window_is_shown_and_is_a_problem_under_a_day(site, tmp_path):
    text = overview_of(site)
    assert "Hot window 72 hours" in text
    assert WELL in text
    with Site(tmp_path / "short", f"sqlite:///{tmp_path}/short.sqlite", hot_seconds=5400) as short:
        short.archive()
        assert "keeps only 1 hour of history, so a nightly backup is not enough" in overview_of(short)
