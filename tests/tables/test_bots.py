"""Bots on a running server. Each move takes a second, so the engine's tests have the finer points."""

from functools import partial

import pytest

from blackjack.service.play.bots import SANDBOX_BOTS
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.keys import Book
from blackjack.store.saving import save_table
from blackjack.store.snapshot import load
from tests.books.play import faults
from tests.support.crowd import at_once
from tests.support.manual import run_blocks, shell_blocks
from tests.support.redis_process import wait_until
from tests.support.stream import Stream
from tests.tables.evening import (
    add_bot,
    bet,
    join,
    leave,
    look_at,
    nets,
    round_when,
    seated,
    set_table,
    without_clock,
)

CASINO = {"bank": "house", "ruleset": "classic"}
FIRST, SECOND, *_ = SANDBOX_BOTS


def funds(operator, player):
    return operator.get(f"players/{player}").ok()["balances"]["PLAY"]["available"]


def granted(operator):
    return {row["player"] for row in operator.get("ledger", limit=200).ok()["data"] if row["kind"] == "grant"}


def test_bots_sit_down_and_leave_as_the_manual_says(operator):
    blocks = shell_blocks("docs/integrating/bots.md")
    promised = [[line[2:] for line in block.splitlines() if line.startswith("#")] for block in blocks]
    assert [output.splitlines() for output in run_blocks(blocks, operator)] == promised


def test_one_person_and_two_bots_play_until_each_has_banked(operator, ann, redis, book):
    table = set_table(operator, ann)
    add_bot(ann, table).ok()
    add_bot(ann, table, amount=500).ok()

    def ended_round():
        """Makes Ann's move if the round awaits her. Returns the round once it has ended."""
        round = look_at(ann, table)["round"]
        path = f"rounds/{round['id']}"
        if any(each["player"] == "ann" for each in round["waiting_on"]):
            if round["status"] == "betting":
                ann.post(f"{path}/bet", amount=100).ok()
                ann.post(f"{path}/deal").ok()
            elif round["status"] == "insurance":
                ann.post(f"{path}/insure", accept=False).ok()
            else:
                ann.post(f"{path}/act", action="stand").ok()
        return round["ended_at"] and round

    for banker in ("ann", SECOND, FIRST):
        bet(ann, table).ok(201)
        round = wait_until(ended_round, "the round's end", seconds=90)
        assert (round["dealer"]["player"], round["status"]) == (banker, "settled")
        assert {hand["player"] for hand in round["hands"]} == {"ann", FIRST, SECOND} - {banker}
    assert leave(ann, table).ok()["players"] == []
    assert faults(redis, book) == []


def test_in_test_mode_the_operator_or_anyone_seated_adds_one(operator, ann):
    table, token = set_table(operator, ann), operator.token_for("ann")
    add_bot(operator.token_for("bob"), table).refused("not_seated")
    add_bot(token, table).ok(200)
    players = add_bot(operator, table, player="rob").ok(200)["players"]
    assert [(each["player"], each["display_name"], each["bot"]) for each in players] == [
        ("ann", None, False),
        (FIRST, "Bot 1", True),
        ("rob", None, True),
    ]


def test_only_the_operator_names_its_player(operator, ann):
    table = set_table(operator, ann)
    for caller in (ann, operator.token_for("ann")):
        add_bot(caller, table, player="bob").refused("forbidden")


def test_a_refused_one_opens_no_account(operator, ann, bob):
    table = set_table(operator, ann, bob, seats=2)
    add_bot(ann, table).refused("table_full")
    assert "steps of 100" in add_bot(ann, table, amount=150).invalid("/amount")
    add_bot(operator, {"id": "tbl_0"}).refused("not_found")
    operator.post(f"tables/{table['id']}/close").ok()
    add_bot(operator, table, player="rob").refused("table_closed")
    assert granted(operator) == {"ann", "bob"}


def test_a_retry_seats_no_second_one(operator, ann):
    table = set_table(operator, ann)
    for _ in range(2):
        assert seated(add_bot(ann.with_key("once"), table).ok()) == ["ann", FIRST]


def test_several_added_at_once_are_each_a_bot_of_their_own(operator, ann):
    table = set_table(operator, ann, seats=7)
    answers = at_once(*[partial(add_bot, ann, table)] * 8)
    assert sorted(answer.status for answer in answers) == [200] * 6 + [409] * 2
    assert len(set(seated(look_at(ann, table)))) == 7


def test_a_live_one_is_the_operators_to_seat_name_and_fund(live_operator):
    ann = live_operator.acting_for("ann")
    table = set_table(live_operator, ann, **CASINO)
    add_bot(ann, table).refused("forbidden")
    add_bot(live_operator, table).invalid("/player")
    assert seated(add_bot(live_operator, table, player="rob").ok()) == ["ann", "rob"]
    assert funds(live_operator, "rob") == 0
    bet(ann, table).ok(201)
    round_when(ann, table, "betting", awaiting="ann")
    assert seated(look_at(ann, table)) == ["ann"]


@pytest.mark.parametrize(
    ("bank", "rules", "may_sit"),
    [
        ("house", {"banker_decides": True, "cut_card": 100}, True),
        ("players", {}, True),
        ("players", {"banker_decides": True}, False),
        ("players", {"cut_card": 100}, False),
    ],
)
def test_a_live_one_sits_only_where_it_cannot_be_milked(live_operator, bank, rules, may_sit):
    live_operator.post("rulesets", id="ours", rules=rules).ok()
    table = set_table(live_operator, bank=bank, ruleset="ours")
    answer = add_bot(live_operator, table, player="rob", bank_limit=5000)
    assert answer.ok() if may_sit else answer.refused("action_not_allowed")


def test_a_live_one_needs_a_bank_limit_where_players_bank(live_operator):
    add_bot(live_operator, set_table(live_operator, ruleset="classic"), player="rob").invalid("/bank_limit")


def test_a_live_one_bets_only_the_minimum_where_players_bank(live_operator, operator):
    terms = {"player": "rob", "bank_limit": 0}
    table = set_table(live_operator, ruleset="classic")
    assert "Give 100" in add_bot(live_operator, table, amount=200, **terms).invalid("/amount")
    add_bot(live_operator, table, amount=100, **terms).ok()
    add_bot(live_operator, table, amount=200, **terms).invalid("/amount")
    add_bot(live_operator, set_table(live_operator, **CASINO), amount=200, **terms).ok()
    add_bot(operator, set_table(operator, ruleset="classic"), amount=200, **terms).ok()


@pytest.mark.parametrize("was_awaited", [False, True])
def test_a_live_one_that_was_stored_with_a_larger_amount_bets_the_minimum(
    live_operator, redis, operator_name, was_awaited
):
    ann, book = live_operator.acting_for("ann"), Book.of(operator_name, live=True)
    table = set_table(live_operator, ruleset="classic")
    for player in ("ann", "rob"):
        live_operator.transfer(player, "in", 3000).ok()
    join(ann, table, bank_limit=3000).ok()
    add_bot(live_operator, table, player="rob", bank_limit=0).ok()
    if was_awaited:
        bet(ann, table).ok()

    def store_a_larger_amount():
        name = keys.table(table["id"])
        commit = Commit(load(redis, book, [name]))
        stored = commit.snapshot.table(table["id"]).working_copy()
        stored.seat("rob").bot_bet = 5000
        save_table(commit, stored)
        return commit.send(redis)

    wait_until(store_a_larger_amount, "the table to be rewritten")
    if not was_awaited:
        bet(ann, table).ok()
    (result, _) = round_when(ann, table, "settled")["results"]
    assert (result["player"], result["initial_bet"]) == ("rob", 100)
    assert seated(look_at(ann, table)) == ["ann", "rob"]


def test_nobody_acts_as_it_anywhere_until_it_has_left_every_table(operator, ann):
    first, second, other = (set_table(operator, ann, **CASINO) for _ in range(3))
    pretenders = operator.acting_for("rob"), operator.token_for("rob")
    for table in (first, second):
        add_bot(operator, table, player="rob").ok()
    round = bet(ann, first).ok()
    for rob in pretenders:
        for answer in (
            rob.move(round, "bet", amount=100),
            rob.move(round, "deal"),
            bet(rob, second),
            leave(rob, first),
            join(rob, first),
            join(rob, other),
            add_bot(rob, first),
            rob.post("rounds", amount=100),
        ):
            answer.refused("forbidden")
    leave(ann, first).ok()
    join(pretenders[0], other).refused("forbidden")
    leave(ann, second).ok()
    assert join(pretenders[1], other).ok()["players"][1]["bot"] is False


def test_someone_who_is_playing_or_suspended_is_not_made_one(operator, ann, bob, cat):
    table = set_table(operator, ann)
    bob.post("rounds").ok()
    set_table(operator, cat)
    for player in ("ann", "bob", "cat"):
        add_bot(operator, table, player=player).refused("player_in_play")
    operator.post("players/dan/suspend").ok()
    add_bot(operator, table, player="dan").refused("player_suspended")


def test_a_suspended_player_seats_none(operator, ann):
    """Or they could still show a name of their choosing."""
    table = set_table(operator, ann)
    operator.post("players/ann/suspend").ok()
    add_bot(ann, table, display_name="Rude").refused("player_suspended")
    assert seated(add_bot(operator, table).ok()) == ["ann", FIRST]


def test_the_sandbox_passes_over_its_bots_that_cannot_sit(operator, ann):
    operator.post(f"players/{FIRST}/suspend").ok()
    operator.acting_for(SECOND).post("rounds").ok()
    assert seated(add_bot(ann, set_table(operator, ann)).ok()) == ["ann", "sandbox_bot_3"]


def test_bots_that_come_and_go_are_the_same_few_players(operator, ann):
    for _ in range(10):
        table = set_table(operator, ann)
        add_bot(ann, table).ok()
        add_bot(ann, table).ok()
        assert leave(ann, table).ok()["players"] == []
    assert granted(operator) == {"ann", FIRST, SECOND}


def test_more_bots_than_the_sandbox_has_share_its_players(operator, ann, redis, book):
    for _ in range(len(SANDBOX_BOTS) // 6 + 3):
        table = set_table(operator, ann, seats=7)
        for _ in range(6):
            table = add_bot(operator, table).ok()
        assert len(set(seated(table))) == 7
    assert granted(operator) == {"ann", *SANDBOX_BOTS}
    assert faults(redis, book) == []


def test_a_shared_one_has_only_one_seat_in_a_table_group(operator, ann, bob, cat):
    for player in [*SANDBOX_BOTS][2:]:
        operator.post(f"players/{player}/suspend").ok()
    first = set_table(operator, ann, bob, cat, seats=3, overflow=True, **CASINO)
    overflow = join(operator.acting_for("dan"), first).ok()
    for player in (bob, cat):
        leave(player, first).ok()
    for table in (first, set_table(operator, bob)):
        add_bot(operator, table).ok()
    assert seated(add_bot(operator, overflow).ok()) == ["dan", SECOND]
    add_bot(operator, overflow).refused("player_in_play")


@pytest.mark.parametrize(
    ("taken", "amount", "seated_with"),
    [(50_000, 100, 50_000), (50_001, 100, 100_000), (100, 100_000, 100_000)],
)
def test_a_sandbox_bot_that_has_run_low_is_topped_up(operator, ann, redis, book, taken, amount, seated_with):
    operator.transfer(FIRST, "out", taken).ok()
    add_bot(ann, set_table(operator, ann), amount=amount).ok()
    assert (funds(operator, FIRST), faults(redis, book)) == (seated_with, [])


def test_it_bets_declines_splits_and_keeps_its_seat_until_the_round_ends(operator, ann, bob):
    table = set_table(operator, ann, seats=2, **CASINO)
    add_bot(ann, table, amount=500).ok()
    operator.stack("TS 9H", "8S 8H", dealer="6D AC", draws="TH TC", table=table["id"])
    bet(ann, table, amount=1000, deal=True).ok()
    round = round_when(ann, table, "insurance", awaiting="ann")
    seq = look_at(ann, table)["seq"]
    join(bob, table).refused("table_full")
    assert look_at(ann, table)["seq"] == seq

    ann.play_out(round)
    round = round_when(ann, table, "settled")
    assert (nets(round), round["side_bets"]) == ({"ann": 1000, FIRST: 1000}, [])
    assert seated(join(bob, table).ok()) == ["ann", "bob"]
    gone = ann.get(f"tables/{table['id']}/events", after=seq).ok()["data"][-2]
    assert (gone["type"], gone["reason"], gone["bot"]) == ("player.left", "replaced", True)


def test_its_loss_limit_and_an_exclusion_hold_as_anyones_do(operator, ann):
    table = set_table(operator, ann, **CASINO)
    for player in ("rob", "sam"):
        add_bot(operator, table, player=player, amount=1000).ok()
    operator.post("players/rob/limits", currency="PLAY", loss_per_day=900).ok()
    operator.post("players/sam/exclude", forever=True, reason="Retired.").ok()
    bet(ann, table).ok()
    assert round_when(ann, table, "betting", awaiting="ann")["hands"] == []
    assert (seated(look_at(ann, table)), funds(operator, "rob")) == (["ann"], 100_000)


def test_suspended_between_rounds_it_leaves_at_once(operator, ann):
    """Otherwise the table would show two players, and refuse every round for want of a second."""
    table = set_table(operator, ann)
    seq = add_bot(operator, table, player="rob").ok()["seq"]
    operator.post("players/rob/suspend").ok()
    (gone,) = ann.get(f"tables/{table['id']}/events", after=seq).ok()["data"]
    assert (gone["type"], gone["player"], gone["reason"]) == ("player.left", "rob", "left")


def test_suspended_it_keeps_its_seat_for_a_dealt_round(operator, ann):
    table = set_table(operator, ann, **CASINO)
    add_bot(operator, table, player="rob").ok()
    operator.stack("TS 9H", "AS KH", dealer="TD 7C", table=table["id"])
    bet(ann, table, amount=1000, deal=True).ok()
    round = round_when(ann, table, "playing", awaiting="ann")
    operator.post("players/rob/suspend").ok()
    assert seated(look_at(ann, table)) == ["ann", "rob"]
    assert (nets(ann.act(round, "stand").ok())["rob"], seated(look_at(ann, table))) == (150, ["ann"])


def test_kicked_it_is_an_ordinary_player_again(operator, ann):
    table = set_table(operator, ann)
    add_bot(operator, table, player="rob").ok()
    assert seated(operator.post(f"tables/{table['id']}/kick", player="rob").ok()) == ["ann"]
    operator.acting_for("rob").post("rounds").ok()


def test_whoever_has_its_id_sees_what_a_spectator_sees(operator, ann, bob):
    table = set_table(operator, ann, bob)
    add_bot(operator, table, player="rob").ok()
    operator.stack("TS 9H", "4D 7C", dealer="TD 7S", table=table["id"])
    bet(bob, table, amount=100, deal=True).ok()
    round = round_when(bob, table, "playing", awaiting="bob")

    def all_seen_by(viewer):
        with Stream(viewer, table, last_event_id=0) as stream:
            streamed = without_clock(stream.table())
        polled = viewer.get(f"tables/{table['id']}/events", after=0).ok()
        at_round = f"rounds/{round['id']}"
        rounds = [
            viewer.get(at_round).ok(),
            viewer.get(f"{at_round}/hint").refused("not_seated")["round"],
            *viewer.get("rounds", table=table["id"]).ok()["data"],
        ]
        return {
            "tables": [streamed, *map(without_clock, (polled["table"], look_at(viewer, table)))],
            "rounds": [each | {"deadline": None} for each in rounds],
            "events": [stream.events, polled["data"], viewer.get(f"{at_round}/events").ok()],
        }

    spectators = all_seen_by(operator.token_for("dan"))
    assert spectators["rounds"][0]["hands"][1]["cards"] == [None, "7C"]
    for pretender in (operator.token_for("rob"), operator.acting_for("rob")):
        assert all_seen_by(pretender) == spectators
        assert "4D" not in str([pretender.get(path).ok() for path in ("rounds", "tables", "me")])
