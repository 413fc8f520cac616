"""Keys, links and sessions."""

from urllib.parse import parse_qs, urlsplit

import pytest

from blackjack.service.access.console_sessions import LINK_SECONDS, MOST_AN_HOUR, SESSION_SECONDS
from blackjack.store import keys
from tests.console.staff import Staff, signed_in
from tests.support.client import Client
from tests.support.crowd import at_once
from tests.support.manual import run_blocks, shell_blocks

COOKIE = "blackjack_session"


def link_of(operator, **body):
    return operator.post("console/links", **body).ok(201)["url"]


def test_a_key_signs_in_and_leads_back_to_the_page_that_was_asked_for(operator):
    staff = Staff(operator.port)
    page = staff.open("time-zone?from=a%20ticket").send(key=f" {operator.secret}\n").ok()
    assert page.path == "/console/time-zone?from=a+ticket"
    assert "Test mode" in page.text
    assert operator.secret not in page.html + staff.cookies.output()


def test_a_token_or_a_wrong_key_does_not_sign_in(operator):
    for secret in (operator.token_for("ann").secret, operator.secret[:-1]):
        page = Staff(operator.port).open("sign-in").send(key=secret)
        assert (page.status, page.staff.is_signed_in) == (401, False)
        assert secret not in page.html


@pytest.mark.parametrize("elsewhere", ["//example.com", "https://example.com/console/", "/console/../v1/me"])
def test_signing_in_leads_nowhere_outside_the_console(operator, elsewhere):
    assert (
        Staff(operator.port).open(f"sign-in?next={elsewhere}").send(key=operator.secret).path == "/console/"
    )


def test_a_link_outlasts_a_preview_and_then_works_once(operator):
    url = link_of(operator, name="Dana")
    pages = [Staff(operator.port).open(url).ok() for _ in range(6)]
    assert "test data as Dana" in pages[0].text
    at_once(*(page.send for page in pages))
    assert sum(page.staff.is_signed_in for page in pages) == 1
    spent = Staff(operator.port).open(url)
    assert "has been used" in spent.text
    assert spent.send(key=operator.secret).staff.is_signed_in


def test_the_manuals_link_signs_in_and_can_lead_to_a_page(operator):
    (url,) = run_blocks(shell_blocks("docs/operating/console.md"), operator)
    page = Staff(operator.port).open(f"{url.strip()}&next=/console/players").send().ok()
    assert page.path == "/console/players"
    assert "Dana" in page.text


def test_a_double_click_on_a_link_signs_in(operator):
    page = Staff(operator.port).open(link_of(operator))
    page.send().ok()
    del page.staff.cookies[COOKIE]
    assert page.send().ok().staff.is_signed_in


def test_a_link_lasts_five_minutes_and_a_session_twelve_hours(operator, redis, book):
    link = parse_qs(urlsplit(link_of(operator)).query)["link"][0]
    session = signed_in(operator).cookies[COOKIE].value
    assert LINK_SECONDS - 120 < redis.call("TTL", book.key(keys.console_link(link))) <= 300
    assert SESSION_SECONDS - 120 < redis.call("TTL", book.key(keys.console_session(session))) <= 12 * 3600


def test_a_link_has_no_scope_that_its_key_lacks(operator):
    reader = Client(operator.port, operator.post("keys", scopes=["read"]).ok()["secret"])
    reader.post("console/links", scopes=["read", "money"]).refused("forbidden")
    reader.post("console/links", scopes=[]).invalid("/scopes")
    operator.token_for("ann").post("console/links").refused("forbidden")


def test_revoking_a_key_ends_its_sessions_and_links(operator):
    key = operator.post("keys", scopes=["read"]).ok()
    holder = Client(operator.port, key["secret"])
    staff, waiting = signed_in(holder), Staff(operator.port).open(link_of(holder))
    operator.delete(f"keys/{key['id']}").ok()
    assert (staff.is_signed_in, waiting.send().status) == (False, 401)


def test_signing_out_ends_the_session_for_a_copy_of_its_cookie_too(staff):
    copy = Staff(staff.port)
    copy.cookies[COOKIE] = staff.cookies[COOKIE].value
    assert copy.is_signed_in
    staff.open("sign-out").send().ok()
    assert not copy.is_signed_in


def test_the_cookie_opens_nothing_in_the_api(staff):
    assert staff.open("/v1/rounds").status == 401
    Client(staff.port, staff.cookies[COOKIE].value).get("rounds").refused("unauthorized")


@pytest.mark.parametrize(
    ("host", "is_secure"), [("localhost:8000", False), ("[::1]:8000", False), ("games.example.com", True)]
)
def test_the_cookie_is_secure_unless_the_host_is_loopback(operator, host, is_secure):
    url = link_of(operator.with_headers({"Host": host}))
    assert url.startswith(f"http{'s' * is_secure}://{host}/console/")
    cookie = Staff(operator.port, {"Host": host}).open(url).send().staff.cookies[COOKIE]
    assert (bool(cookie["secure"]), cookie["httponly"], cookie["samesite"]) == (is_secure, True, "Lax")


def test_a_form_needs_its_own_sessions_csrf_token(operator, staff):
    others = signed_in(operator).open("sign-out").fields["csrf_token"]
    for token in (None, others, "é"):
        assert staff.open("sign-out").send(csrf_token=token).status == 403
    assert staff.is_signed_in


def test_no_page_can_be_framed_or_cached(staff):
    for page in (staff.open(""), staff.open("no-such-page"), Staff(staff.port).open("/console")):
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
        assert page.headers["Cache-Control"] == "no-store"


def test_a_key_gets_only_so_many_sessions_an_hour(operator, redis, book):
    link_of(operator)
    counter = book.key(keys.console_sign_ins(operator.get("keys").ok()["data"][0]["id"]))
    redis.call("SET", counter, f"{MOST_AN_HOUR - 1} {redis.call('PEXPIRETIME', counter)}", "KEEPTTL")
    link_of(operator)
    operator.post("console/links").refused("rate_limited")
    assert Staff(operator.port).open("sign-in").send(key=operator.secret).status == 429
