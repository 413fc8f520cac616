"""Creating, watching and ending tournaments, and how the other screens show them."""

import pytest

from blackjack.web.console.screens.promotions.prizes import costliest, outcome, parse_prizes
from tests.console.staff import signed_in
from tests.console.test_reports import ALL, downloaded
from tests.games import lobby
from tests.support.wallet import Wallet
from tests.tournaments import cup

TYPED = {
    "name": "Friday Night!",
    "buy_in": "10",
    "stack": "500",
    "rounds": "20",
    "ends_at": "2099-01-02T22:00",
    "prizes": "50%\r\n\r\n200\r\n3-5: 12.5",
}
HALF, FIXED = {"pool_basis_points": 5000}, {"amount": 20_000}


@pytest.fixture
def form(operator, staff):
    lobby.create(operator, currency="PLAY").ok()
    return staff.open("promotions/new-tournament").ok()


def link_to(page, part):
    return next(link for link in page.links if part in link)


@pytest.mark.parametrize(
    ("typed", "prizes"),
    [
        ("", []),
        (" 50 % \n200", [HALF, FIXED]),
        ("1st: 50%\r\n2nd to 3rd: 200", [HALF, FIXED, FIXED]),
        ("1\t12,25%", [{"pool_basis_points": 1225}]),
        ("1-1000: 200", [FIXED] * 1000),
    ],
)
def test_prizes_are_read_as_people_type_them(typed, prizes):
    assert parse_prizes(typed, 100) == prizes


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("60%\n2-3: 25%", "add up to 110%"),
        ("50%\n3: 10", "Line 2: The next place is 2"),
        ("50%, 30%", "one share on a line"),
        ("1,000", "can be read two ways"),
        ("0", "above 0"),
        ("1-999999999: 1", "At most 1,000 places"),
    ],
)
def test_prizes_that_are_in_doubt_are_asked_for_again(typed, advice):
    with pytest.raises(ValueError, match=advice):
        parse_prizes(typed, 100)


@pytest.mark.parametrize("buy_in", [0, 1000, 15_000, 90_000])
@pytest.mark.parametrize("most", [None, 2])
def test_no_number_of_entrants_costs_the_house_more_than_the_preview_says(buy_in, most):
    prizes = [HALF, FIXED, FIXED, {"amount": 100}]
    costs = [outcome(prizes, buy_in, entrants).cost for entrants in range((most or 50) + 1)]
    assert costliest(prizes, buy_in, most).cost == max(costs)


def test_the_review_says_if_players_see_the_money_as_other_amounts(operator, staff, form):
    assert "Players will see" not in form.send(**TYPED).ok().text
    lobby.create(operator, "newest", rules={"units_per_chip": 1000}).ok()
    text = staff.open(form.path).send(**TYPED, game="vip").ok().text
    assert "The buy-in is 10 PLAY chips (10,000 units, which this game shows as 100 PLAY)." in text
    assert "What is 1 PLAY here is 10 PLAY to them." in text


def test_the_form_previews_the_prizes_and_creates_one_tournament_in_the_readers_zone(operator, staff, form):
    staff.open("time-zone").send(zone="Asia/Tokyo").ok()
    review = form.send(**TYPED).ok()
    for said in (
        "The buy-in is 10 PLAY chips (1,000 units).",
        "500 tournament chips and 20 rounds",
        "ends on 2 Jan 2099, 22:00:00 JST",
        "Place 1 (50%) 10 PLAY50 PLAY500 PLAY5,000 PLAY",
        "Places 3 to 5, each \N{EN DASH}12.5 PLAY",
        "The housePays 190 PLAYPays 187.5 PLAYKeeps 262.5 PLAYKeeps 4,762.5 PLAY",
        "Beyond the buy-ins, the house pays at most 212.5 PLAY, with 5 entrants.",
    ):
        assert said in review.text
    assert operator.get("tournaments").ok()["data"] == []

    assert review.send().ok().path == review.send().ok().path
    [made] = operator.get("tournaments").ok()["data"]
    assert made["id"].startswith("friday-night-")
    assert (made["buy_in"], made["stack"], made["ends_at"]) == (1000, 50_000, "2099-01-02T13:00:00.000Z")
    assert made["prizes"] == [HALF, FIXED, *[{"amount": 1250}] * 3]


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ({"ends_at": "2001-01-01T00:00"}, "Pick a time in the future."),
        ({"ends_at": ""}, "Pick a day and a time."),
        ({"starts_at": "2099-06-01T00:00"}, "after the start"),
        ({"stack": "0.5"}, "smallest bet, which is 1 tournament chips"),
        ({"buy_in": " "}, "Type an amount, or 0."),
        ({"buy_in": "9" * 25}, "too large"),
        ({"rounds": "0"}, "10000"),
        ({"id": "Friday Night"}, "such as friday-night"),
        ({"game": "gone"}, "Pick a game from the list."),
    ],
)
def test_a_mistake_is_pointed_out_before_the_review_and_keeps_what_was_typed(form, typed, advice):
    page = form.send(**TYPED | typed)
    assert (page.status, page.fields["name"]) == (422, [TYPED["name"]])
    assert advice in page.text


def test_a_start_in_the_first_year_can_be_shown_in_any_zone(operator, staff):
    cup.create(operator, starts_at="0001-01-01T00:00:00Z")
    staff.open("time-zone").send(zone="America/New_York").ok()
    assert "Running" in staff.open("promotions/tournaments/cup").ok().text


def test_with_no_game_that_the_house_banks_the_form_says_what_to_do(operator, staff):
    lobby.create(operator, currency="PLAY", bank="players").ok()
    assert "There is none yet. New game" in staff.open("promotions/new-tournament").ok().text


def test_an_entrant_is_disqualified_and_the_rest_are_paid(studio, book, operator, staff):
    cup.create(operator, "ann", "bob", "cat")
    cup.play(operator, "ann", 2000)
    cup.play(operator, "bob", 1000)
    page = staff.open("promotions/tournaments/cup").ok()
    assert "1 ann Ann 120 2 Playing Disqualify 2 bob Bob 110 2 Playing Disqualify" in page.text
    assert "cat Cat 100 3 Yet to play" in staff.open("promotions/tournaments/cup?around=cat").ok().text
    assert "has not joined" in staff.open("promotions/tournaments/cup?around=dan").ok().text

    asking = staff.open(link_to(page, "disqualify?player=ann")).ok()
    assert "has not joined" in asking.send(player="dan", reason="Bot").send().text
    page = asking.send(reason="Two accounts").send().ok()
    assert "1 bob Bob 110" in page.text
    assert "Disqualified Two accounts" in page.text

    page = staff.open(link_to(page, "/end")).send().ok()
    assert "Prizes10 PLAY The houseKeeps 5 PLAY" in page.text
    assert not [link for link in page.links if link.endswith(("/end", "/cancel")) or "disqualify" in link]
    assert cup.standings(operator, "player", "prize") == [("bob", 1000)]

    studio.caught_up(book)
    report = staff.open("reports/promotions?since=&until=").ok()
    assert "The cup Keeps 5 PLAY 15 PLAY 10 PLAY 0 PLAY 3 Finished" in report.text
    assert [(row["Tournament"], row["Cost (chips)"]) for row in downloaded(report)] == [("cup", "-5")]
    revenue = staff.open(f"reports?{ALL}").ok()
    assert "PLAY 5 PLAY 0 PLAY 0 PLAY 0 PLAY 0 PLAY 15 PLAY 10 PLAY 0 0" in revenue.text
    assert [row["Tournament prizes (chips)"] for row in downloaded(revenue)] == ["10"]
    activity = staff.open("activity?type=all").ok().text
    assert "The tournament The cup finished, with 3 entrants and 10 PLAY in prizes." in activity
    assert "bob won 10 tournament chips, in cup." in activity


def test_cancelling_says_what_goes_back(operator, staff):
    cup.create(operator, "ann", "bob")
    asking = staff.open("promotions/tournaments/cup/cancel").ok()
    assert "Every buy-in goes back: 10 PLAY so far." in asking.text
    assert "Every buy-in has gone back." in asking.send().ok().text
    assert cup.read(operator)["status"] == "cancelled"
    assert "Buy-in returned +5 PLAY" in staff.open("players/ann").ok().text


def test_a_live_tournament_cannot_be_ended_early(live_operator):
    cup.create(live_operator, currency="GOLD")
    page = signed_in(live_operator).open("promotions/tournaments/cup").ok()
    assert "Cancel it" in page.text
    assert "End it now" not in page.text


def test_a_tournaments_round_is_in_its_own_chips_and_never_in_money(operator, staff):
    cup.create(operator, "ann", rules={"units_per_chip": 1000})
    round = cup.play(operator, "ann", 2000)["id"]
    page = staff.open(f"rounds/{round}").ok()
    assert "ann wins 2 tournament chips." in page.text
    assert "/console/promotions/tournaments/cup" in page.links
    assert [word for word in ("PLAY", "TOURNAMENT_CHIPS", "Compensate") if word in page.text] == []
    assert "make a transfer" in staff.open(f"rounds/{round}/compensate").ok().text
    for path in ("rounds?tournament=cup", "players/ann"):
        text = staff.open(path).ok().text
        assert "+2 tournament chips 2 tournament chips" in text
        assert "TOURNAMENT_CHIPS" not in text


def test_a_buy_in_leads_to_its_entry_and_its_wallet_call(operator, staff):
    with Wallet(ann=10_000) as wallet:
        wallet.connect(operator, "GEMS")
        cup.create(operator, "ann", currency="GEMS")
        player = staff.open("players/ann").ok()
        assert "Tournament buy-in -5 GEMS" in player.text
        assert "The cup Running" in player.text
        entry = staff.open(link_to(player, "/entries/")).ok()
        assert "ann in The cup" in entry.text
        assert "Take a stake ann 5 GEMS Accepted" in entry.text
        assert not [link for link in player.links if "/rounds/ent_" in link]


def test_search_finds_a_tournament_by_its_id_or_its_name_and_an_entry(operator, staff):
    cup.create(operator, "ann")
    entry = cup.entry_of(operator.acting_for("ann"))["id"]
    assert staff.open("search?q=+CUP+").path == "/console/promotions/tournaments/cup"
    assert staff.open(f"search?q={entry}").path == f"/console/promotions/entries/{entry}"
    assert "/console/promotions/tournaments/cup" in staff.open("search?q=the+cup").ok().links
