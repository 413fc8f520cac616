"""A tournament that has been played, on a site whose sweeper and archiver are driven by hand."""

from unittest.mock import patch

from blackjack.service.audit import audit
from blackjack.service.promotions.tournaments import settlement
from blackjack.store import keys
from tests.archive.history import names_in_redis
from tests.tournaments import cup

NETS = {"ann": 2000, "bob": 1000, "cat": 1000, "dan": -1000, "eve": 3000, "fay": None}
"""Eve is disqualified and Fay plays no round, so Ann wins 1,000, and Bob and Cat split 301."""
PRIZES = {"ann": 1000, "bob": 150, "cat": 150, "dan": 0, "eve": 0, "fay": 0}
BUY_IN, START = 500, 100_000
KINDS = ("tournament", "entry", "entrant", "standings", "tournament-entries", "player-entries")


def play_the_cup(operator, **terms):
    id = cup.create(operator, *NETS, **terms)["id"]
    for player, net in NETS.items():
        if net:
            cup.play(operator, player, net, id)
    cup.disqualify(operator, "eve", id).ok()


def take_turn(site, id="cup"):
    settlement.take_turn(site.redis, site.book, keys.tournament(id))


def settle(site, id="cup"):
    """Does what a sweeper would."""
    for _ in range(100):
        take_turn(site, id)
        if (found := cup.read(site.operator, id))["finished_at"]:
            return found
    raise AssertionError(f"It is still {found['status']}.")


def end_without_settling(site):
    with patch.object(settlement, "take_turn"):
        site.operator.post("test/tournaments/cup/end").ok()


def pay_only(site, count):
    """Ends the cup, and stops the settlement once it has paid that many entrants."""
    with patch.object(settlement, "ENTRIES_A_PAGE", count):
        site.operator.post("test/tournaments/cup/end").ok()
        while cup.read(site.operator)["prizes_paid"] is None:
            take_turn(site)
    assert cup.read(site.operator)["status"] == "settling"


def balances(operator):
    """What each entrant has gained, and has in play."""
    found = {player: operator.acting_for(player).balance() for player in NETS}
    return {player: (available - START, in_play) for player, (available, in_play) in found.items()}


PAID = {player: (prize - BUY_IN, 0) for player, prize in PRIZES.items()}
REFUNDED = dict.fromkeys(NETS, (0, 0))


def left_in_redis(site):
    return names_in_redis(site.redis, site.book, *KINDS)


def findings(site):
    return [*map(str, audit(site.redis, [site.book], database=site.database))]


def archive_and_trim(site):
    site.archive()
    site.trim(after_days=4)
    site.archive()
