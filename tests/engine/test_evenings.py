"""Long evenings of random play, judged by a checker that knows the rules for itself."""

import ast
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from blackjack.engine import carryover
from blackjack.engine.bets import betting, loss_limits
from blackjack.engine.commands import Act
from blackjack.engine.play import playing, quitting, results, settlement
from blackjack.engine.round import Result
from blackjack.engine.table import bank, bot_moves, bots, seating
from blackjack.engine.table import step as table_step
from blackjack.engine.table.state import Table
from blackjack.store.format.records import Account
from tests.engine import checker
from tests.engine.checker.evenings import judge
from tests.engine.checker.verdict import Violation
from tests.engine.evening import CrowdedEvening, Evening
from tests.engine.hosted_evening import HostedEvening
from tests.engine.notation import USUAL_PAYS, house_rules

REQUESTS = 800
EVENINGS = {"players": 40, "house": 8, "solo": 8}
HOSTED_EVENINGS = [*(("players", seed) for seed in range(29)), *(("house", seed) for seed in range(6))]
DEALT_PHASES = ("insurance", "playing", "banker")
PHASES = ("betting", *DEALT_PHASES)
OUTCOMES = ("blackjack", "win", "push", "lose", "bust", "surrender", "forfeit", "refund", "split", "double")
SIDE_BETS = ("insurance", "pair", "perfect_pairs", "twenty_one_plus_three", "lucky_lucky")


def record_of(place, seed, requests=REQUESTS, kind=Evening):
    evening = kind(place, seed)
    for _ in evening.play(requests):
        pass
    return evening.record


@cache
def judged(place, seed, kind=Evening):
    return judge(record_of(place, seed, kind=kind))


@pytest.mark.parametrize(
    ("place", "seed"), [(place, n) for place in EVENINGS for n in range(EVENINGS[place])]
)
def test_an_evening_keeps_every_rule(place, seed):
    assert judged(place, seed)["round"] >= 5


def test_the_evenings_reach_every_situation():
    reached = sum((judged("players", seed) for seed in range(EVENINGS["players"])), Counter())
    situations = [
        *(
            f"{who} {way} in {phase}"
            for who in ("player", "banker")
            for way in ("quit", "leave")
            for phase in PHASES
        ),
        *(f"{what} in {phase}" for what in ("timeout", "finish", "void") for phase in PHASES),
        *("close in betting", "close in playing", "quit by timeout", "away", "came back", "lost the seat"),
        *("next banker had left", "next banker was away", "next banker was broke"),
        *("bank_cannot_cover", "not_enough_players", "insufficient_funds", "table_full", "player_suspended"),
        *("bettor suspended in betting", "bettor suspended in playing"),
        *("played", "banker_quit", "no_bets", "banker_left", "operator"),
        *OUTCOMES,
        *("charlie", "even_money", "discards", "cut card"),
        *(f"{type} {outcome}" for type in SIDE_BETS for outcome in ("win", "lose", "refund")),
    ]
    assert [situation for situation in situations if not reached[situation]] == []


@pytest.mark.parametrize(("place", "seed"), HOSTED_EVENINGS)
def test_an_evening_with_bots_kicks_exclusions_and_limits_keeps_every_rule(place, seed):
    assert judged(place, seed, HostedEvening)["round"] >= 5


def test_the_hosted_evenings_reach_every_situation():
    reached = sum((judged(*evening, HostedEvening) for evening in HOSTED_EVENINGS), Counter())
    situations = [
        *(f"bot {move}" for move in ("bet", "bet less", "deal", "insure", "act", "leave", "banked")),
        "bot timed out",
        *(f"bot left for {cause}" for cause in ("funds", "its limit", "a suspension", "company")),
        *(f"bot left as {reason}" for reason in ("replaced", "kicked", "idle", "closed")),
        *(f"{who} kicked in {phase}" for who in ("player", "banker") for phase in PHASES),
        *("bot kicked in betting", "bot kicked in playing", "player kicked in no round"),
        *("join after a kick", "quit after a kick", "table_full"),
        *("bettor excluded in betting", "bettor excluded in playing", "lifted beside an exclusion"),
        *("loss_limit", "next banker was at their limit"),
    ]
    assert [situation for situation in situations if not reached[situation]] == []


def test_crowded_evenings_run_a_lasting_shoe_out_and_keep_every_rule():
    rules = house_rules(decks=1, cut_card=26, max_split_hands=4, side_bets=USUAL_PAYS)
    evenings = [CrowdedEvening(place, seed, rules) for place in ("players", "house") for seed in range(6)]
    for evening in evenings:
        for _ in evening.play(500):
            pass
    assert sum(judge(evening.record)["ran out"] for evening in evenings) >= 3


def test_the_checker_imports_nothing_of_the_engine():
    imported = set()
    for path in Path(checker.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {name for name in imported if not name.startswith(checker.__name__)}
    assert outside == {"collections", "datetime", "fractions", "hashlib", "hmac", "itertools"}


def pass_clockwise(draft, round):
    first = round.party(round.hands[0].player)
    draft.table.bank_due = (first.player, first.seat)


def lose_ties(*arguments):
    result = results.hand_result(*arguments)
    return Result("lose", result.staked, 0) if result.outcome == "push" else result


@pytest.mark.parametrize(
    ("module", "name", "fault", "rule"),
    [
        (bank, "pass_bank", pass_clockwise, "the bank passes"),
        (bank, "_least_cover", lambda draft: 0, "the bank passes|a round needs a banker"),
        (settlement, "hand_result", lose_ties, "a hand's result"),
        (results, "multiple_won", lambda *cards: 0, "a side bet's result"),
        (
            quitting,
            "settle",
            lambda draft, reason: settlement.void(draft, "banker_left"),
            "banker's quitting",
        ),
        (playing, "dealer_must_draw", lambda draft: False, "the fixed rule"),
        (carryover, "shoe_after", lambda shoe, cards, cut_card: shoe, "the shoe follows"),
        (seating, "TIMEOUTS_TO_GO_AWAY", 3, "two timeouts"),
        (table_step, "sit_out_the_suspended", lambda draft: None, "the suspended"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_checker_catches_a_faulty_engine(monkeypatch, module, name, fault, rule):
    monkeypatch.setattr(module, name, fault)
    with pytest.raises(Violation, match=rule):
        all(judge(record_of("players", seed, requests=400)) for seed in range(12))


def play_the_worst(player, turn, actions, make):
    make(Act(player, turn, actions[-1]))


def forget_exclusions(account, now):
    return account.suspension


@pytest.mark.parametrize(
    ("owner", "name", "fault", "rule"),
    [
        (bot_moves, "_act", play_the_worst, "a bot plays its first choice"),
        (bot_moves, "_CANNOT_PAY", (), "a bot bets its amount"),
        (bots, "send_away", lambda *arguments, **more: None, "bots leave when no person"),
        (bots, "_is_cleaned_out", lambda ended, seat: True, "a bot leaves only for cause"),
        (Table, "bot_to_replace", lambda table, round: None, "a person replaces a bot"),
        (seating, "play_for_the_kicked", lambda draft: None, "nobody waits for the kicked"),
        (Account, "suspension_at", forget_exclusions, "the suspended"),
        (betting, "require_within_limit", lambda *arguments: None, "no stake passes a loss limit"),
        (loss_limits, "LOOSENING_MS", 0, "loss limit|a limit leaves|the bank passes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_checker_catches_a_faulty_host(monkeypatch, owner, name, fault, rule):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(Violation, match=rule):
        all(judge(record_of("players", seed, 400, HostedEvening)) for seed in range(1, 24))


def first_settled(record):
    views = ((entry, entry.get("table", {}).get("round")) for entry in record)
    return next(entry for entry, round in views if round and round["status"] == "settled")


@pytest.mark.parametrize(
    ("tamper", "rule"),
    [
        (lambda entry: entry["movements"].pop(), "nothing stays held"),
        (lambda entry: entry["movements"].append(("payout", "ann", 1)), "pays only what it holds"),
        (lambda entry: entry["movements"].append(("stake", "ann", 10**9)), "no wallet goes negative"),
        (lambda entry: entry["table"]["round"]["results"][0].update(net=1), "sum to zero"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_checker_catches_money_that_goes_astray(tamper, rule):
    record = record_of("players", 0, requests=200)
    tamper(first_settled(record))
    with pytest.raises(Violation, match=rule):
        judge(record)


def test_the_checker_catches_a_round_that_never_ends():
    record = record_of("players", 0, requests=200)
    with pytest.raises(Violation, match="every round ends"):
        judge(record[: record.index(first_settled(record))])
