"""What the feed says of a tournament."""

from tests.archive.feed import feed_of
from tests.archive.tournaments.past import BUY_IN, NETS, archive_and_trim, play_the_cup
from tests.tournaments import cup


def events_of(site):
    """The type and the data of each tournament event. They must read the same after trimming."""
    site.archive()
    events = feed_of(site.operator)
    archive_and_trim(site)
    assert feed_of(site.operator) == events
    return [(each["type"], each["data"]) for each in events if each["type"].startswith("tournament.")]


def about(operator, player):
    return {"tournament": "cup", "entry": cup.entry_of(operator.acting_for(player))["id"], "player": player}


def test_a_tournament_is_told_from_its_creation_to_its_last_prize(site):
    operator = site.operator
    play_the_cup(operator)
    over = cup.end(operator)
    (first, created), *events, (last, finished) = events_of(site)
    assert (first, created["status"], created["entrants"]) == ("tournament.created", "running", 0)
    assert (last, finished["status"], finished["prizes_paid"]) == ("tournament.finished", "finished", 1300)
    assert finished.items() <= over.items()
    paid_in = {"buy_in": BUY_IN, "currency": "PLAY"}
    assert events == [
        *(
            ("tournament.joined", about(operator, each) | paid_in | {"display_name": each.title()})
            for each in NETS
        ),
        ("tournament.disqualified", about(operator, "eve") | {"reason": "Two accounts."}),
        *(
            (
                "tournament.prize_paid",
                about(operator, player) | {"rank": rank, "amount": amount, "currency": "PLAY"},
            )
            for player, rank, amount in (("ann", 1, 1000), ("bob", 2, 150), ("cat", 2, 150))
        ),
    ]
    rounds = [each["data"] for each in feed_of(operator, types="round.ended")]
    assert [(each["tournament"], each["currency"]) for each in rounds] == [("cup", "TOURNAMENT_CHIPS")] * 5


def test_a_cancelling_is_told_once_and_then_each_refund(site):
    operator = site.operator
    cup.create(operator, "ann", "bob")
    for _ in range(2):
        operator.post("tournaments/cup/cancel").ok()
    (type, cancelled), *refunds = events_of(site)[3:]
    assert (type, cancelled["status"], cancelled["pool"]) == ("tournament.cancelled", "cancelled", 1000)
    assert refunds == [
        ("tournament.refunded", about(operator, player) | {"amount": BUY_IN, "currency": "PLAY"})
        for player in ("ann", "bob")
    ]
