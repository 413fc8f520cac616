"""Finding a player in the console, and what staff can do to one."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import pytest

from tests.books.play import lose
from tests.console.staff import signed_in
from tests.support.redis_process import wait_until

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def ann(operator):
    """She has 1,000 chips of PLAY."""
    player = operator.acting_for("ann")
    player.get("me").ok()
    return player


def read(operator):
    return operator.get("players/ann").ok()


def test_no_page_creates_a_player(staff, operator):
    assert "Nothing was found" in staff.open("search?q=ghost").ok().text
    staff.open("rounds?player=ghost").ok()
    form = staff.open("sign-out").fields
    pages = "suspend lift-suspension exclude limits revoke-tokens transfer erase"
    for name in ("", "/ledger", "/export", "/export.json", *(f"/{each}" for each in pages.split())):
        assert staff.open(f"players/ghost{name}").status == 404
    for name in pages.split():
        sent = staff.request("POST", f"/console/players/ghost/{name}", f"csrf_token={form['csrf_token'][0]}")
        assert sent.status == 404
    operator.get("players/ghost", create="false").refused("not_found")


def test_search_finds_each_kind_of_thing_despite_stray_spaces(staff, operator, ann):
    round, table = lose(operator, "ann")["id"], operator.post("tables").ok()["id"]
    operator.post("transfers", reference="order-7", player="ann", direction="in", amount=1250).ok()
    operator.post(
        f"rounds/{round}/adjustments", reference="ann", player="ann", amount=300, reason=SCRIPT
    ).ok()
    operator.get("players/bob").ok()
    assert staff.open("search?q=+bob%C2%A0%E2%80%8B").path == "/console/players/bob"
    assert staff.open(f"search?q={round[:9]}+{round[9:].upper()}%0A").path == f"/console/rounds/{round}"
    assert staff.open(f"search?q=%22{table}%22").path == f"/console/tables/{table}"
    assert "+12.5 PLAY" in staff.open("search?q=order-7+").ok().text
    both = staff.open("search?q=ann").ok()
    assert "/console/players/ann" in both.links
    assert SCRIPT in both.text
    assert SCRIPT not in both.html
    assert "/console/players/bob" in staff.open("search?q=B").ok().links
    for odd in ("", "%00", "%FF", "a/b", "x" * 2000, "%3Ci%3Ex"):
        assert "Type a player's id" in staff.open(f"search?q={odd}").ok().text


def test_another_operators_player_and_round_are_not_found(operator, other_operator, ann):
    round, stranger = lose(operator, "ann")["id"], signed_in(other_operator)
    assert stranger.open("players/ann").status == stranger.open(f"rounds/{round}").status == 404
    assert "Nothing was found" in stranger.open(f"search?q={round}").text


def test_suspending_ejects_and_is_on_record_until_lifted(staff, operator, ann):
    token, table = operator.token_for("ann"), operator.post("tables", name="Corner").ok()["id"]
    ann.post(f"tables/{table}/join").ok()
    assert f"/console/tables/{table}" in staff.open("players/ann").ok().links

    late = staff.open("players/ann/suspend").send(reason=SCRIPT, until="2001-01-01T00:00").send()
    assert (late.status, late.fields["reason"]) == (422, [SCRIPT])
    assert "Pick a time in the future" in late.text
    question = late.send(until="")
    assert read(operator)["suspension"] is None
    page = question.send().ok()
    assert read(operator)["suspension"]["reason"] == SCRIPT
    assert SCRIPT not in page.html
    assert operator.get("tables", player="ann").ok()["data"] == []
    wait_until(lambda: token.get("me").status == 401, "her token to end")
    wait_until(lambda: "Dana" in staff.open("players/ann").text.partition("have done")[2], "the record")
    assert "/console/players/ann" in staff.open("players?status=suspended").ok().links

    assert "ann can play again" in staff.open("players/ann/lift-suspension").send().text
    assert read(operator)["suspension"] is None


def test_an_exclusion_asks_first_and_cannot_be_shortened(staff, operator, ann):
    staff.open("time-zone").send(zone="Asia/Tokyo")
    assert "Either pick a time" in staff.open("players/ann/exclude").send().text
    question = staff.open("players/ann/exclude").send(until="2090-01-01T09:00")
    assert "cannot be undone" in question.text
    question.send().ok()
    assert read(operator)["exclusion"]["until"] == "2090-01-01T00:00:00.000Z"
    assert (
        "only be lengthened" in staff.open("players/ann/exclude").send(until="2080-01-01T09:00").send().text
    )
    staff.open("players/ann/exclude").send(forever="y").send().ok()
    assert read(operator)["exclusion"]["until"] is None


def test_limits_are_typed_in_chips_and_a_looser_one_waits(staff, operator, ann):
    def save(**typed):
        page = staff.open("players/ann/limits?period=week").send(**typed).send().ok()
        return page.text, read(operator)["limits"]["PLAY"]["loss_per_week"]

    assert save(amount="12.5")[1]["limit"] == 1250
    text, limit = save(amount="20")
    assert (limit["limit"], limit["pending"]["limit"]) == (1250, 2000)
    assert "It rises to 20 PLAY" in text
    assert save(remove="y")[1]["pending"]["limit"] is None
    assert save(amount="0")[1]["limit"] == 0
    assert staff.open("players/ann/limits").send().status == 422


def test_signing_a_player_out_revokes_their_tokens(staff, operator):
    token = operator.token_for("ann")
    staff.open("players/ann/revoke-tokens").send().ok()
    wait_until(lambda: token.get("me").status == 401, "her token to end")


def test_a_transfer_that_is_sent_many_times_pays_once(staff, operator, ann):
    question = staff.open("players/ann/transfer").send(direction="in", amount="12.5", note="Goodwill")
    assert "Pay 12.5 PLAY chips (1,250 units) to ann?" in question.text
    with ThreadPoolExecutor(4) as pool:
        assert {page.status for page in pool.map(lambda _: question.send(), range(4))} == {200}
    assert ann.balance() == (101_250, 0)
    assert "Goodwill" in staff.open("transfers?player=ann&currency=play&direction=in").ok().text
    assert "No transfer matches" in staff.open("transfers?direction=out").ok().text


def test_a_transfer_is_refused_in_words_and_a_typed_reference_pays_once(staff, ann):
    def send(**typed):
        return staff.open("players/ann/transfer").send(**{"direction": "out", "reference": "t-1"} | typed)

    assert "two ways" in send(amount="1,000").text
    assert "above 0" in send(amount="0").text
    assert "less than that available" in send(amount="2000").send().text
    assert "Took 5 PLAY from ann" in send(amount="5").send().text
    assert "Nothing was moved" in send(amount="5").send().text
    assert "used for another payment" in send(amount="6").send().text
    assert ann.balance() == (99_500, 0)


def test_the_ledger_pages_from_the_newest_row(staff, operator, ann):
    for chips in range(1, 31):
        operator.transfer("ann", "in", chips * 100).ok()
    first = staff.open("players/ann/ledger").ok()
    assert first.text.index("+30 PLAY") < first.text.index("+6 PLAY")
    assert "+5 PLAY" not in first.text
    second = staff.open(next(link for link in first.links if "ledger?after=" in link)).ok()
    assert "+5 PLAY" in second.text
    assert "Next page" not in second.text
    assert "No money moved" in staff.open("players/ann/ledger?until=2001-01-01").text


def test_export_and_then_erase(staff, operator, ann):
    round = lose(operator, "ann")
    operator.post("players/ann/suspend", reason="A private note").ok()
    own, internal = (
        staff.open(link).ok() for link in staff.open("players/ann/export").links if ".json" in link
    )
    assert json.loads(own.html)["rounds"][0]["id"] == round["id"]
    assert ("A private note" in own.html, "A private note" in internal.html) == (False, True)

    assert "Lift the suspension first" in staff.open("players/ann/erase").send(player="ann").text
    operator.delete("players/ann/suspend").ok()
    assert staff.open("players/ann/erase").send(player="bob").status == 422
    assert "erase_after" not in read(operator)
    assert "is being erased" in staff.open("players/ann/erase").send(player="ann").ok().text
    operator.transfer("ann", "in", 100).refused("player_erasing")


@pytest.mark.parametrize(
    ("scopes", "offered"),
    [
        (["read"], {"ledger", "export"}),
        (["read", "money"], {"ledger", "export", "transfer", "grant"}),
        (["read", "support"], {"ledger", "export", "suspend", "exclude", "limits", "revoke-tokens"}),
    ],
)
def test_only_what_the_scopes_allow_is_offered(operator, ann, scopes, offered):
    links = signed_in(operator, scopes=scopes).open("players/ann").ok().links
    assert {link.rpartition("/")[2] for link in links if link.startswith("/console/players/ann/")} == offered


def test_a_currency_that_is_in_no_list_can_be_typed(live_operator):
    live_operator.get("players/ann").ok()
    staff = signed_in(live_operator)
    form = staff.open("players/ann/transfer").ok()
    assert form.send(direction="in", amount="5", other_currency="not one").status == 422
    question = form.send(direction="in", amount="5", other_currency=" ruby")
    assert "Pay 5 RUBY chips (500 units) to ann? Check the spelling" in question.text
    question.send().ok()
    staff.open("players/ann/limits").send(amount="2", other_currency="jade").send().ok()
    assert read(live_operator)["balances"]["RUBY"]["available"] == 500
    assert read(live_operator)["limits"]["JADE"]["loss_per_day"]["limit"] == 200


def test_a_chip_that_changes_size_before_the_answer_is_asked_about_again(staff, operator, ann):
    question = staff.open("players/ann/transfer").send(direction="in", amount="5")
    operator.post(
        "games", id="big", name="Big", ruleset="classic", currency="PLAY", rules={"units_per_chip": 1000}
    ).ok()
    assert "Pay 5 PLAY chips (5,000 units) to ann?" in question.send().text
    assert ann.balance() == (100_000, 0)


def test_a_link_with_days_means_the_same_hours_in_every_zone(staff, operator, ann):
    made = operator.post("transfers", reference="order-7", player="ann", direction="in", amount=100).ok()
    # These zones are 25 hours apart, so they are never on the same day.
    east, west = "Pacific/Kiritimati", "Pacific/Pago_Pago"
    day = str(datetime.fromisoformat(made["created_at"]).astimezone(ZoneInfo(east)).date())
    staff.open("time-zone").send(zone=east)
    link = "transfers?" + urlencode(staff.open("transfers").fields | {"since": day, "until": day}, doseq=True)
    staff.open("time-zone").send(zone=west)
    text = staff.open(link).ok().text
    assert "order-7" in text
    assert f"These days are in {east}" in text
    assert "order-7" not in staff.open(f"transfers?since={day}&until={day}").ok().text
