"""Granting and revoking free bets, and how the other screens show them."""

from unittest.mock import patch
from uuid import uuid4

import pytest

from blackjack.redis_client import ReplyLost
from blackjack.service.promotions.free_bets import granting
from blackjack.web.console.screens.promotions.granting_to_many import MOST_PLAYERS
from blackjack.web.console.screens.promotions.pasted_ids import read_ids
from tests.archive.site import Site
from tests.console.staff import StaffInProcess
from tests.console.test_reports import ALL, downloaded
from tests.free_bets import grants
from tests.games import lobby
from tests.support.wallet import Wallet

TERMS = {"count": "3", "amount": "10", "expires_at": "2099-01-01T00:00", "promotion": "spring"}


@pytest.fixture
def form(operator, staff):
    """For a list. Ann, Bob and Cat are players."""
    lobby.create(operator, currency="PLAY").ok()
    for player in ("ann", "bob", "cat"):
        operator.get(f"players/{player}").ok()
    return staff.open("promotions/free-bets/grant").ok()


def grants_of(operator, *players):
    return [len(operator.get(f"players/{each}/free-bets").ok()["data"]) for each in players]


@pytest.mark.parametrize(
    ("pasted", "ids", "repeats"),
    [
        ("\ufeffann\r\n\r\nbob\r\nann\r\n", ["ann", "bob"], 1),
        ('"ann", "bob";cat\tdan,,', ["ann", "bob", "cat", "dan"], 0),
        ("['ann','Ann']", ["ann", "Ann"], 0),
        ("\xa0ann\u200b \rann lee", ["ann", "ann lee"], 0),
    ],
)
def test_ids_are_read_as_people_paste_them(pasted, ids, repeats):
    assert read_ids(pasted) == (ids, repeats)


def test_free_bets_are_granted_once_and_revoked_on_a_players_page(operator, staff, form):
    asking = staff.open("players/ann/free-bets/grant").ok()
    assert "takes bets of 1 PLAY to" in asking.send(**TERMS | {"amount": "0.5"}).text
    review = asking.send(**TERMS | {"promotion": ""}).ok()
    assert "Give ann 3 free bets of 10 PLAY chips (1,000 units) in" in review.text
    review.send().ok()
    page = review.send().ok()
    assert "3 \N{MULTIPLICATION SIGN} 10 PLAY Live 3 0 PLAY" in page.text
    assert grants_of(operator, "ann") == [1]

    [revoking] = [link for link in page.links if "free-bets/revoke" in link]
    assert "10 PLAY Revoked 0" in staff.open(revoking).send().ok().text
    assert grants.remaining(operator.acting_for("ann")) == {}


def test_a_pasted_list_says_who_was_left_out_and_why_and_is_safe_to_send_twice(operator, form):
    operator.post("players/bob/exclude", forever=True).ok()
    grants.grant(operator, player="cat", promotion="spring").ok()
    for number in range(granting.MOST_LIVE_GRANTS):
        grants.grant(operator, f"full-{number}", "dan").ok()
    pasted = "\ufeffPlayer id\r\nann\r\n\r\nbob, cat\r\ndan\r\nanne\r\nann\r\n"
    left_out = [
        "Not a player's id: 1 left out Player id",
        "Excluded from play: 1 left out bob",
        "Already has this promotion: 1 left out cat",
        "No player has this id: 1 left out anne",
    ]
    review = form.send(**TERMS, players=pasted).ok()
    for said in ("each of 2 players", "6 free bets, with stakes of 60 PLAY", "1 repeat", *left_out):
        assert said in review.text
    assert grants_of(operator, "ann") == [0]

    for _ in range(2):
        text = review.send().ok().text
        for said in ("1 player was given 3 free bets", "as a player may: 1 left out dan", *left_out):
            assert said in text
    assert grants_of(operator, "ann", "bob", "cat") == [1, 0, 1]
    operator.get("players/anne", create="false").refused("not_found")


def test_a_list_that_is_pasted_anew_skips_those_who_have_it_unless_it_was_revoked(operator, staff, form):
    form.send(**TERMS, players="ann,bob").send().ok()
    [bobs] = operator.get("players/bob/free-bets").ok()["data"]
    grants.revoke(operator, bobs["reference"], "bob").ok()
    again = staff.open(form.path).send(**TERMS, players="ann,bob,cat,new", include_new="y").send().ok()
    assert "3 players were each given" in again.text
    assert grants_of(operator, "ann", "bob", "cat", "new") == [1, 2, 1, 1]


def test_a_list_that_stops_halfway_says_where_and_can_be_finished(tmp_path):
    grant = granting.grant_free_bets

    def lose_the_reply_for_bob(request, player, **terms):
        reply = grant(request, player, **terms)
        if player == "bob":
            raise ReplyLost("No answer.")
        return reply

    with Site(tmp_path / "redis", None) as site:
        lobby.create(site.operator, currency="PLAY").ok()
        staff = StaffInProcess(site.app)
        staff.open("sign-in").send(key=site.operator.secret).ok()
        review = staff.open("promotions/free-bets/grant").send(
            **TERMS, players="ann,bob,cat", include_new="y"
        )
        with patch.object(granting, "grant_free_bets", lose_the_reply_for_bob):
            stopped = review.send()
        assert "This stopped at bob, after 1 of 3 players." in stopped.text
        assert grants_of(site.operator, "ann", "bob", "cat") == [1, 1, 0]
        assert "3 players were each given" in stopped.send().send().ok().text
        assert grants_of(site.operator, "ann", "bob", "cat") == [1, 1, 1]


def test_of_two_lists_that_are_sent_together_only_one_gives_a_player_the_promotion(tmp_path):
    grant = granting.grant_free_bets

    def let_another_list_reach_bob_first(request, player, **terms):
        if player == "bob":
            grant(request, player, **terms | {"reference": "another-list"})
        return grant(request, player, **terms)

    with Site(tmp_path / "redis", None) as site:
        lobby.create(site.operator, currency="PLAY").ok()
        staff = StaffInProcess(site.app)
        staff.open("sign-in").send(key=site.operator.secret).ok()
        review = staff.open("promotions/free-bets/grant").send(**TERMS, players="ann,bob", include_new="y")
        with patch.object(granting, "grant_free_bets", let_another_list_reach_bob_first):
            first = review.send()
        for page in (first, review.send()):
            assert "1 player was given" in page.ok().text
            assert "Already has this promotion: 1 left out bob" in page.text
        assert grants.remaining(site.operator.acting_for("bob")) == {"another-list": 3}


def test_the_review_says_if_players_see_a_free_bet_as_another_amount(operator, staff, form):
    lobby.create(operator, "newest", rules={"units_per_chip": 1000}).ok()
    for path, more in (("players/ann/free-bets/grant", {}), (form.path, {"players": "ann"})):
        text = staff.open(path).send(**TERMS, **more, game="vip").ok().text
        assert "10 PLAY chips (10,000 units, which this game shows as 100 PLAY)" in text


def test_the_longest_list_is_granted_and_a_longer_one_is_refused_in_words(operator, form):
    ids = [str(uuid4()) for _ in range(10 * MOST_PLAYERS)]
    page = form.send(**TERMS, players="\r\n".join(ids))
    assert (page.status, "send it in smaller parts" in page.text) == (413, True)
    page = form.send(**TERMS, players="\r\n".join(ids[: MOST_PLAYERS + 1]))
    assert (page.status, "These are 501 ids. Send up to 500" in page.text) == (422, True)
    page = form.send(**TERMS, players="\r\n".join(ids[:MOST_PLAYERS]), include_new="y").send().ok()
    assert "500 players were each given" in page.text
    assert grants_of(operator, ids[0], ids[MOST_PLAYERS - 1], ids[MOST_PLAYERS]) == [1, 1, 0]


def test_checking_a_list_asks_no_wallet(operator, form):
    with Wallet(ann=10_000) as wallet:
        wallet.connect(operator, "GEMS")
        form.send(**TERMS, players="ann").send().ok()
        assert operator.get("players/ann", ask_wallets="false").ok()["balances"]["GEMS"]["stale"]
        assert wallet.calls == []


def test_a_free_round_says_so_and_its_cost_is_shown_apart(studio, book, operator, staff):
    grants.give(operator, promotion="spring")
    won, lost = (grants.play_free(operator, hand)["id"] for hand in (grants.WIN, grants.LOSS))
    text = staff.open(f"rounds/{won}").ok().text
    assert "played with a free bet of 10 PLAY" in text
    assert "It won 10 PLAY." in text
    text = staff.open(f"rounds/{lost}").ok().text
    for said in (
        "ann bets 10 PLAY as a free bet.",
        "ann wins nothing.",
        "The free bet of 10 PLAY is used up.",
    ):
        assert said in text
    assert "+10 PLAY Free bet of 10 PLAY" in staff.open("rounds").ok().text

    studio.caught_up(book)
    report = staff.open("reports/promotions?since=&until=").ok()
    for page in (report, staff.open("promotions/free-bets?promotion=spring").ok()):
        assert "spring 10 PLAY 1 3 2 1 vip" in page.text
    assert [(row["Promotion"], row["Cost (chips)"]) for row in downloaded(report)] == [("spring", "10")]
    [row] = downloaded(staff.open(f"reports?{ALL}").ok())
    assert (row["Revenue (chips)"], row["Staked (chips)"], row["Free bets' cost (chips)"]) == (
        "-10",
        "0",
        "10",
    )
    assert "ann won nothing, on a free bet of 10 PLAY." in staff.open("activity?type=all").ok().text
    assert "The promotion spring" in staff.open("search?q=spring").ok().text
