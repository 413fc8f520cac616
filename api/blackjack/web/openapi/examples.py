"""Example responses, by schema. The engine plays the rounds, so that they cannot drift from the truth."""

from functools import cache
from itertools import count

from blackjack.engine import solo
from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import Deal, Join, Open, PlaceBets
from blackjack.engine.draft import Context
from blackjack.engine.money import Purse
from blackjack.engine.round import Seed
from blackjack.engine.rules import CLASSIC, FRIENDS, Rules
from blackjack.engine.shoe.shuffle import seed_hash
from blackjack.engine.table import step as table_game
from blackjack.engine.table.state import Table, TableSettings
from blackjack.engine.views.event_view import batch_view
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View, Viewer, round_view, table_view
from blackjack.service.play.rulesets import ruleset_view
from blackjack.store.format import ids

NOW = 1_893_492_000_000
_SEED = Seed(bytes.fromhex("0123456789abcdef" * 4), epoch="")
_ID = ids.time_prefix(NOW * 1000) + "5f0c9a7e3b1d2468"


@cache
def examples() -> dict[str, View]:
    player = {
        "id": "ann",
        "livemode": False,
        "balances": {"PLAY": {"available": 99_000, "in_play": 1000}},
        "next_server_seed_hash": seed_hash(_SEED.text),
        "suspension": None,
        "exclusion": None,
        "limits": {},
    }
    transfer = {
        "reference": "order-1042",
        "livemode": False,
        "player": "ann",
        "direction": "in",
        "amount": 5000,
    }
    return {
        "Round": _round(),
        "Table": _table(),
        "Player": player,
        "Token": {"token": "pt_...", "player": "ann", "expires_at": rfc3339(NOW)},
        "Transfer": transfer
        | {"currency": "PLAY", "metadata": {}, "balance_after": 105_000, "created_at": rfc3339(NOW)},
        "Ruleset": ruleset_view("classic", CLASSIC, archived=False),
    }


def _context(rules: Rules) -> Context:
    seeds = (bytes([number]) * 32 for number in count())
    return Context(NOW, rules, lambda _: Purse(100_000), "", lambda: next(seeds), lambda: ids.ROUND + _ID)


def _round() -> View:
    commands = [Open("ann"), PlaceBets("ann", amount=1000), Deal("ann", client_seed="lucky-7")]
    step = solo.step(solo.Solo(Carryover(_SEED)), None, commands, _context(CLASSIC))
    assert step.round is not None
    viewer = Viewer(NOW, False, "ann", Purse(99_000), seated=True)
    events = batch_view(step.batch, step.round.id, "ann")
    return round_view(step.round, CLASSIC, step.host.place.next_seed, viewer, events)


def _table() -> View:
    table = Table(ids.TABLE + _ID, TableSettings(name="Friday night", seats=4), Carryover(_SEED), NOW)
    step = table_game.step(table, None, [Join("ann", "Ann"), Join("bob", "Bob")], _context(FRIENDS))
    return table_view(step.host, None, livemode=False)
