"""A program with no server plays a hand through each public step, using only the public names."""

from blackjack.engine import solo
from blackjack.engine.carryover import Bet, Carryover, Stack
from blackjack.engine.commands import Deal, Join, Open, PlaceBets
from blackjack.engine.draft import Context
from blackjack.engine.money import Movement, Purse
from blackjack.engine.round import Seed
from blackjack.engine.rules import CLASSIC
from blackjack.engine.table import step as table_game
from blackjack.engine.table.state import Table, TableSettings

CARRYOVER = Carryover(
    next_seed=Seed(bytes(32), ""), stack=Stack(hands=[["AS", "KH"]], dealer=["9D", "8C"], draws=[])
)
CONTEXT = Context(
    now=0,
    rules=CLASSIC,
    purse=lambda player: Purse(available=5000),
    epoch="",
    draw_seed=lambda: bytes(32),
    new_round_id=lambda: "round-1",
)
A_HAND = [Open("ann"), PlaceBets("ann", bets=[Bet(box=1, amount=1000)]), Deal("ann")]


def test_a_solo_step():
    step = solo.step(solo=solo.Solo(place=CARRYOVER), round=None, commands=A_HAND, context=CONTEXT)
    assert step.movements[-1] == Movement(kind="payout", player="ann", amount=2500)
    assert step.host.place.stack is None


def test_a_tables_step():
    table = Table(id="table-1", settings=TableSettings("classic", "house"), place=CARRYOVER, created_at=0)
    step = table_game.step(table=table, round=None, commands=[Join("ann"), *A_HAND], context=CONTEXT)
    assert step.movements[-1] == Movement(kind="payout", player="ann", amount=2500)
    assert step.host.place.stack is None
