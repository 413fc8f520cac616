"""Adjustments, with no archive."""

from functools import partial

import pytest
from msgspec.structs import replace

from blackjack.engine.money import WALLET_LIMIT
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Adjustment
from tests.books.play import faults, follow, leave_open, lose, play_at, seat
from tests.support.crowd import at_once


def adjust(operator, round, player="ann", amount=700, reference="ticket-1", reason="Our outage"):
    path = f"rounds/{round['id']}/adjustments"
    return operator.post(path, reference=reference, player=player, amount=amount, reason=reason)


def test_the_house_pays_and_the_round_stays_as_it_was(redis, book, operator, ann):
    round = lose(operator, "ann")
    key = book.key(keys.round(round["id"]))
    stored = redis.call("GET", key)
    made = adjust(operator, round).ok(201)
    assert made == {
        "reference": "ticket-1",
        "livemode": False,
        "round": round["id"],
        "player": "ann",
        "amount": 700,
        "currency": "PLAY",
        "game": None,
        "ruleset": "classic",
        "reason": "Our outage",
        "created_at": made["created_at"],
    }
    assert (ann.balance(), redis.call("GET", key)) == ((99_700, 0), stored)
    assert operator.get("adjustments/ticket-1").ok() == made
    assert operator.get(f"rounds/{round['id']}/adjustments").ok() == {"data": [made], "next_cursor": None}

    last = follow(operator, limit=1, round=round["id"])[-1]
    assert [last] == follow(operator)[-1:] == follow(operator, player="ann")[-1:]
    shown = [last[name] for name in ("kind", "from", "to", "amount", "reference", "balance_after")]
    assert shown == ["adjustment", "house", "player:ann", 700, "ticket-1", 99_700]
    days = operator.get("reports/summary").ok()["data"]
    assert [sum(day[name] for day in days) for name in ("adjustments", "house_net", "rounds")] == [
        700,
        300,
        1,
    ]
    assert faults(redis, book) == []


def test_a_reference_pays_once_however_many_send_it_at_once(operator, ann):
    round = lose(operator, "ann")
    answers = at_once(*[partial(adjust, operator, round)] * 8)
    assert sorted(answer.status for answer in answers) == [200] * 7 + [201]
    assert ann.balance() == (99_700, 0)


def test_a_reference_with_any_other_body_is_a_conflict_but_a_transfer_may_share_it(operator, ann):
    round, other = lose(operator, "ann"), lose(operator, "ann")
    adjust(operator, round).ok(201)
    for change in ({"amount": 701}, {"reason": "Another"}, {"player": "bob"}):
        adjust(operator, round, **change).refused("reference_conflict")
    adjust(operator, other).refused("reference_conflict")
    operator.post("transfers", reference="ticket-1", player="ann", direction="in", amount=1).ok(201)
    assert ann.balance() == (98_701, 0)


def test_bad_input_is_named_and_uses_up_nothing(operator, other_operator, ann):
    round = lose(operator, "ann")
    for field, value in (
        ("amount", 0),
        ("amount", -5),
        ("amount", 1.5),
        ("reference", "a b"),
        ("reason", " "),
        ("reason", None),
        ("reason", "x" * 501),
        ("player", "bob"),
    ):
        adjust(operator, round, **{field: value}).invalid(f"/{field}")
    adjust(other_operator, round).refused("not_found")
    adjust(operator, leave_open(operator, "ann")).refused("wrong_phase")
    operator.get("adjustments/ticket-1").refused("not_found")
    operator.get("rounds/rnd_0/adjustments").refused("not_found")
    assert ann.balance() == (98_000, 1000)
    adjust(operator, round).ok(201)


def test_a_player_neither_makes_nor_reads_one(operator, ann):
    round = lose(operator, "ann")
    adjust(operator, round).ok()
    for player in (ann, operator.token_for("ann")):
        adjust(player, round, reference="mine").refused("forbidden")
        for path in ("adjustments", "adjustments/ticket-1", f"rounds/{round['id']}/adjustments"):
            player.get(path).refused("forbidden")


def test_a_banker_and_a_player_of_a_void_round_can_be_paid_but_no_onlooker(redis, book, operator):
    table = seat(operator, "ann", "bob", "cat")
    operator.acting_for("cat").post("rounds", table=table["id"], deal=True).ok()
    round = play_at(operator, table, banker="ann", bettor="bob")
    adjust(operator, round, "cat").invalid("/player")
    adjust(operator, round, "ann").ok(201)
    void = operator.acting_for("dee").post("rounds", amount=1000).ok()
    operator.post(f"rounds/{void['id']}/void", reason="Stuck").ok()
    adjust(operator, void, "dee", reference="ticket-2").ok(201)
    assert [operator.acting_for(each).balance()[0] for each in ("ann", "dee")] == [99_700, 100_700]
    assert faults(redis, book) == []


def test_an_excluded_player_is_paid_and_a_loss_limit_gains_no_room(redis, book, operator):
    operator.post("players/ann/limits", loss_per_day=1500).ok()
    round = lose(operator, "ann")
    limits = operator.post("players/ann/exclude", forever=True).ok()["limits"]
    adjust(operator, round).ok(201)
    after = operator.get("players/ann").ok()
    assert after["balances"]["PLAY"]["available"] == 99_700
    # Midnight may have come in between, and then the whole limit is left.
    assert after["limits"] == limits or after["limits"]["PLAY"]["loss_per_day"]["remaining"] == 1500
    assert faults(redis, book) == []


def test_it_must_fit_in_the_wallet(operator, ann):
    round = lose(operator, "ann")
    adjust(operator, round, amount=WALLET_LIMIT - 98_999).refused("balance_limit")
    adjust(operator, round, amount=WALLET_LIMIT - 99_000).ok(201)
    assert ann.balance() == (WALLET_LIMIT, 0)


def test_many_of_one_round_page_in_order(operator):
    round, references = lose(operator, "ann"), [f"ticket-{number}" for number in range(12)]
    for reference in references:
        adjust(operator, round, reference=reference).ok()
    path = f"rounds/{round['id']}/adjustments"
    first = operator.get(path, limit=7).ok()
    second = operator.get(path, limit=7, cursor=first["next_cursor"]).ok()
    assert [each["reference"] for each in first["data"] + second["data"]] == references[::-1]
    assert [row["reference"] for row in follow(operator, limit=5, round=round["id"])][-12:] == references


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"amount": 7000}, "is an adjustment of 7000"),
        ({"round": "rnd_0"}, "has another round"),
        (None, "is missing"),
    ],
)
def test_the_audit_finds_an_adjustment_that_its_ledger_entry_contradicts(
    redis, book, operator, change, finding
):
    adjust(operator, lose(operator, "ann")).ok()
    name = keys.adjustment("ticket-1")
    data = redis.call("GETDEL", book.key(name))
    if change:
        changed = replace(codec.unpack_document(name, data, Adjustment), **change)
        redis.call("SET", book.key(name), codec.pack_document(changed, replacing=data))
    assert any(finding in each for each in faults(redis, book))
