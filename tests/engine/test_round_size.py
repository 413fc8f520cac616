"""No coming and going at a table makes a round grow without bound."""

from contextlib import suppress

import pytest

from blackjack.engine.play import legal
from blackjack.engine.play.legal import MOST_PARTIES
from blackjack.engine.refusal import Refusal
from tests.engine.notation import refused, sit

TURNS = 20
WAYS_IN = {
    "a seed": lambda player: player.open(client_seed="mine"),
    "a bet": lambda player: player.bet(100),
    "asking for the deal": lambda player: player.deal(),
}


@pytest.mark.parametrize("way_in", WAYS_IN.values(), ids=WAYS_IN)
def test_joining_and_leaving_use_up_a_players_turns(monkeypatch, way_in):
    monkeypatch.setattr(legal, "MOST_TURNS_BETTING", TURNS)
    table, _, bob = sit("ann bob")
    bob.open()
    cat = table.player("cat")
    for _ in range(10 * TURNS):
        with suppress(Refusal):
            way_in(cat.join())
        cat.leave()
    assert TURNS <= table.round.version <= 2 * TURNS + 1
    assert cat.join().actions == []
    with refused("action_not_allowed"):
        way_in(cat)
    bob.deal()
    assert cat.open().actions == ["bet", "deal"]


@pytest.mark.parametrize("way_in", WAYS_IN.values(), ids=WAYS_IN)
def test_a_round_takes_only_so_many_passers_by_and_those_in_it_play_on(way_in):
    table, _, bob = sit("ann bob")
    bob.open()
    for number in range(10 * MOST_PARTIES):
        guest = table.player(f"guest-{number}").join()
        assert bool(guest.actions) == (number < MOST_PARTIES - 2)
        with suppress(Refusal):
            way_in(guest)
        guest.leave()
    assert len(table.round.parties) == MOST_PARTIES
    assert table.round.version == 1 + 2 * (MOST_PARTIES - 2)
    table.player("guest-0").join().bet(100)
    assert bob.bet(100).deal().hands[0]["cards"]
