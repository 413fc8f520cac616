"""The Tables screen. Results are checked through the API."""

import pytest

from blackjack.service.history.listing.cursors import LEAST_SCAN, MOST_SCANS
from blackjack.web.console.filters import PAGE_SIZE
from tests.console.staff import signed_in
from tests.console.test_games import create
from tests.support.redis_process import wait_until

CLOCKS = {"bet_seconds": 3600, "turn_seconds": 3600}


@pytest.fixture
def table(operator):
    """The path of a table at which ann sits. It is the same in the API and in the console."""
    create(operator)
    path = "tables/" + operator.post("tables", game="vip", name="<b>Friday</b> ", **CLOCKS).ok(201)["id"]
    operator.token_for("ann").post(f"{path}/join", display_name="<i>Ann</i>").ok()
    return path


def bet(operator, table):
    """Opens a round that waits for bob."""
    operator.token_for("bob").post(f"{table}/join").ok()
    operator.token_for("ann").post("rounds", table=table.removeprefix("tables/"), amount=500).ok()


def seated(operator, table):
    return [seat["player"] for seat in operator.get(table).ok()["players"]]


def test_a_private_table_is_created_and_gets_a_new_code(staff, operator):
    assert "no game is enabled" in staff.open("tables/new").ok().text
    create(operator)
    form = staff.open("tables/new?game=vip")
    assert form.send(turn_seconds="0").status == 422
    page, _ = (form.send(name="Friday", seats="3", access="private").ok() for _ in range(2))
    (table,) = operator.get("tables").ok()["data"]
    assert (table["name"], table["game"], table["seats"], table["private"]) == ("Friday", "vip", 3, True)
    assert table["invite_code"] in page.text
    page = staff.open(f"{page.path}/new-code").send().ok()
    code = operator.get(f"tables/{table['id']}").ok()["invite_code"]
    assert code != table["invite_code"]
    assert code in page.text
    assert "Saved." in staff.open(f"{page.path}/edit").send(name="").ok().text


def test_a_table_shows_who_sits_where_as_text(staff, operator, table):
    bet(operator, table)
    for path in (table, f"{table}/now"):
        page = staff.open(path).ok()
        assert "Taking bets" in page.text
        assert "1 ann <i>Ann</i>" in page.text
        assert "5 PLAY" in page.text
        assert "<i>" not in page.html
    assert "<b>Friday</b> Taking bets 2 of 5 ann, bob" in staff.open("tables/now").ok().text
    links = signed_in(operator, scopes=["read"]).open(table).ok().links
    assert [link.rpartition("/")[2] for link in links if link.startswith(f"/console/{table}/")] == ["bans"]


def test_an_edit_writes_only_what_was_changed(staff, operator, table):
    form = staff.open(f"{table}/edit")
    operator.patch(table, bet_seconds=99).ok()
    assert "nothing was saved" in form.send().ok().text
    form.send(turn_seconds="12").ok()
    found = operator.get(table).ok()
    assert (found["name"], found["bet_seconds"], found["turn_seconds"]) == ("<b>Friday</b> ", 99, 12)
    operator.patch(table, turn_seconds=13).ok()
    form.send(turn_seconds="12").ok()
    assert operator.get(table).ok()["turn_seconds"] == 13, "A repeat of the form was not a replay."


def test_an_edit_during_a_round_is_shown_as_waiting(staff, operator, table):
    bet(operator, table)
    assert "Next round: 12 s" in staff.open(f"{table}/edit").send(turn_seconds="12").ok().text
    assert staff.open(f"{table}/edit").fields["turn_seconds"] == ["12"]


def test_a_player_is_kicked_and_banned_and_the_ban_is_lifted(staff, operator, table):
    kick = staff.open(next(link for link in staff.open(table).links if "/kick" in link))
    assert all("kicked and banned" in kick.send(ban="y").ok().text for _ in range(2))
    ann = operator.token_for("ann")
    ann.post(f"{table}/join").refused("not_found")
    assert "already left" in staff.open(kick.path).send().text

    def lifts():
        return [link for link in staff.open(f"{table}/bans").ok().links if "player=ann" in link]

    wait_until(lifts, "the ban to be listed")
    staff.open(lifts()[0]).send().ok()
    ann.post(f"{table}/join").ok()
    wait_until(lambda: not lifts(), "the ban to leave the list")
    assert "is not banned" in staff.open(f"{table}/lift-ban").send(player="ann").ok().text
    assert seated(operator, table) == ["ann"]


def test_a_ban_needs_a_player_who_exists(staff, operator, table):
    assert "No player has this id" in staff.open(f"{table}/ban").send(player="Ann").text
    operator.get("players/Ann", create="false").refused("not_found")
    staff.open(f"{table}/ban").send(player=" ann ").ok()
    assert seated(operator, table) == []


def test_a_bot_is_added_once_with_its_bet_in_chips(staff, operator, table):
    form = staff.open(f"{table}/add-bot")
    refused = form.send(amount="1.5")
    assert (refused.status, "units" in refused.text) == (422, False)
    for _ in range(2):
        form.send(amount="5", display_name="Robin").ok()
    assert [seat["display_name"] for seat in operator.get(table).ok()["players"] if seat["bot"]] == ["Robin"]


def test_a_live_bot_is_asked_about_first_and_refused_in_plain_words(live_operator):
    table = "tables/" + live_operator.post("tables", currency="GOLD").ok(201)["id"]
    question = signed_in(live_operator).open(f"{table}/add-bot").send(player="robin", bank_limit="50").ok()
    assert (
        "bets 1 GOLD every round, from the balance of robin? As banker it risks up to 50 GOLD"
        in question.text
    )
    assert "where the banker draws as a dealer must" in question.send().text


def test_a_closed_table_leaves_the_list_of_open_ones(staff, operator, table):
    form = staff.open(f"{table}/close")
    assert "cannot be undone" in form.text
    assert "The table is closed" in form.send().ok().text
    assert operator.get(table).ok()["status"] == "closed"
    listed = {
        each: f"/console/{table}" in staff.open(f"tables?status={each}").ok().links
        for each in ("open", "closed", "all")
    }
    assert listed == {"open": False, "closed": True, "all": True}


def test_a_table_with_a_dealt_round_says_that_it_is_closing(staff, operator, table):
    bet(operator, table)
    assert "Closes after this round" in staff.open(f"{table}/close").send().ok().text
    assert operator.get(table).ok()["closing"] is True
    assert "closing" not in operator.token_for("ann").get(table).ok()


def test_an_open_table_is_listed_though_a_page_of_the_api_has_only_newer_closed_ones(staff, operator):
    oldest = operator.post("tables").ok()["id"]
    for _ in range(MOST_SCANS * LEAST_SCAN):
        operator.post(f"tables/{operator.post('tables').ok()['id']}/close").ok()
    assert operator.get("tables", status="open", limit=PAGE_SIZE).ok()["data"] == []
    page = staff.open("tables").ok()
    assert f"/console/tables/{oldest}" in page.links
    assert "Next page" not in page.text
