"""A short run on each set-up, and proof that the judge can fail. `make faults` is the long run."""

import json
from collections import Counter
from copy import deepcopy

import pytest

from tests.faults import judge, listeners
from tests.faults.evidence import Entry
from tests.faults.faults import DOUBLE_FAILURES, KINDS
from tests.faults.plan import Plan
from tests.faults.players import BOT_BET, LOSS_LIMIT
from tests.faults.promotions.faults import DURING_SETTLEMENT
from tests.faults.promotions.judge import places
from tests.faults.report import Report
from tests.faults.trial import run_trial

WORST_FAILOVER = "cut_off_replica_and_kill_primary"


@pytest.fixture(scope="module")
def one_server(tmp_path_factory):
    faults = (*KINDS["standalone"], *DURING_SETTLEMENT, "await_every_feature", "await_every_feature")
    return run_trial(Plan("standalone", faults=faults), tmp_path_factory.mktemp("faults"))


def kinds_of(breaches):
    return {line.partition(":")[0] for line in breaches}


def test_one_server_that_syncs_every_write_loses_nothing(one_server):
    assert one_server.breaches == []
    assert one_server.rounds > 200
    assert all(one_server.answers[kind] for kind in (429, 503, "no answer", "dropped", "replayed"))


def test_by_default_no_failover_under_sentinel_loses_a_move(tmp_path):
    faults = ("kill_database", "planned_failover", "cut_redis_connections", WORST_FAILOVER, "kill_archiver")
    verdict = run_trial(Plan("sentinel", faults=faults), tmp_path)
    assert verdict.breaches == []
    assert verdict.lost_moves.total() == 0


def test_by_default_no_failover_behind_one_address_loses_a_move(tmp_path):
    faults = ("planned_failover", "cut_off_replica_and_promote_it", WORST_FAILOVER)
    verdict = run_trial(Plan("address", faults=faults, database="sqlite"), tmp_path)
    assert verdict.breaches == []
    assert verdict.lost_moves.total() == 0


def test_a_double_failure_loses_whole_moves_which_are_counted_apart_and_set_aside(tmp_path):
    verdict = run_trial(Plan("sentinel", faults=DOUBLE_FAILURES["sentinel"]), tmp_path)
    assert verdict.breaches == []
    counts = Report.of(verdict).counts
    assert counts["Moves lost"] == 0 < counts["Moves lost in double failures"]
    assert verdict.set_aside > 0
    assert any("lost" in kinds_of(judge.breaches(*book)) for book in verdict.books)


def test_by_default_a_failover_a_moved_slot_and_a_quick_restart_on_a_cluster_lose_nothing(tmp_path):
    faults = (
        "move_slot",
        "kill_database",
        WORST_FAILOVER,
        "kill_archiver",
        "restart_primary_without_last_writes",
    )
    verdict = run_trial(Plan("cluster", faults=faults), tmp_path)
    assert verdict.breaches == []
    assert verdict.answers[503] > 0


def test_clients_that_resend_under_new_keys_are_caught_playing_twice(tmp_path):
    plan = Plan("standalone", faults=("drop_http_replies",), keeps_keys=False, database="sqlite")
    verdict = run_trial(plan, tmp_path)
    assert "played twice" in kinds_of(verdict.breaches)


def change_a_round(evidence, **changes):
    id = next(id for id, round in evidence.rounds.items() if round.status == "settled")
    evidence.rounds[id] = evidence.rounds[id]._replace(**changes)


def add_a_unit(records, evidence):
    available, in_play = evidence.balances["ann"]
    evidence.balances["ann"] = available + 1, in_play


def repeat_a_payout(records, evidence):
    evidence.ledger.append(next(e for e in evidence.ledger if e.round and e.target.startswith("player:")))


def repeat_a_deposit(records, evidence):
    evidence.ledger.append(evidence.ledger[0])


def drop_a_deposit(records, evidence):
    del evidence.ledger[0]


def drop_a_round(records, evidence):
    del evidence.rounds[records.moves[0].round]


def drop_a_move(records, evidence):
    move = records.moves[-1]
    evidence.rounds[move.round].events.remove(hash(move.event))


def add_an_action(records, evidence):
    change_a_round(evidence, acts=99)


def leave_a_round_open(records, evidence):
    change_a_round(evidence, status="playing")


def deal_a_seed_twice(records, evidence):
    change_a_round(evidence, seed_hash=next(iter(records.deals)))


def deal_a_seed_that_a_void_revealed(records, evidence):
    records.revealed[next(iter(records.deals))] = "2020-01-01T00:00:00.000Z"


def list_a_round_twice(records, evidence):
    evidence.listed.append(evidence.listed[0])


def archive_a_round_twice(records, evidence):
    evidence.archived.rounds.append(evidence.archived.rounds[0])


def leave_a_round_unarchived(records, evidence):
    evidence.archived.rounds.pop()


def keep_a_lost_transfer(records, evidence):
    evidence.archived.references.append("order-0")


def count_a_round_twice(records, evidence):
    rounds, net = evidence.archived.totals["ann"]
    evidence.archived.totals["ann"] = rounds + 1, net


def delete_a_lost_round(records, evidence):
    evidence.archived.seen.add(("rnd_0", 1))


def give_a_bot_a_unit(records, evidence):
    available, in_play = evidence.balances["bot-2"]
    evidence.balances["bot-2"] = available + 1, in_play


def let_a_bot_bet_twice(records, evidence):
    stakes = next(round.bot_stakes for round in evidence.rounds.values() if round.bot_stakes)
    next(iter(stakes.values())).append(BOT_BET)


def let_a_bot_quit(records, evidence):
    change_a_round(evidence, bot_ventures=[{"type": "hand.acted", "action": "quit"}])


def stake_a_unit_past_a_limit(records, evidence):
    account = f"player:{min(records.reached_limits)}"
    place = next(n for n, entry in enumerate(evidence.ledger) if entry.source == account)
    evidence.ledger[place] = evidence.ledger[place]._replace(amount=LOSS_LIMIT + 1)


def stake_the_whole_limit_on_two_rounds(records, evidence):
    account = f"player:{min(records.reached_limits)}"
    stake = next(entry for entry in evidence.ledger if entry.source == account)
    evidence.ledger[:0] = [stake._replace(amount=LOSS_LIMIT, round=id) for id in ("rnd_0", "rnd_1")]


def forget_a_limit(records, evidence):
    evidence.limits.popitem()


def deals_of_a_shoe(evidence):
    """The rounds of the lasting shoe that has had the most, in order."""
    dealt = [(r.deal.keeper, r.dealt_at, id) for id, r in evidence.rounds.items() if r.deal]
    ((busiest, _),) = Counter(keeper for keeper, _, _ in dealt).most_common(1)
    return [id for keeper, _, id in sorted(dealt) if keeper == busiest]


def skip_a_round_of_a_shoe(records, evidence):
    del evidence.rounds[deals_of_a_shoe(evidence)[0]]


def change_a_shoe_early(records, evidence):
    first, second = deals_of_a_shoe(evidence)[:2]
    round, (_, no_discards) = evidence.rounds[second], evidence.rounds[first].deal.shoe
    evidence.rounds[second] = round._replace(deal=round.deal._replace(shoe=(2, no_discards)))


def deal_a_card_off_the_seed(records, evidence):
    cards = evidence.rounds[deals_of_a_shoe(evidence)[-1]].deal.cards
    cards[0] = "2S" if cards[0] == "AS" else "AS"


def change_a_winner(evidence, change):
    outcomes = evidence.tournaments.values()
    entrants = next(each.entrants for each in outcomes if any(entrant.rank for entrant in each.entrants))
    entrants[0] = change(entrants[0])


def add_a_unit_to_a_prize(records, evidence):
    change_a_winner(evidence, lambda winner: winner._replace(prize=winner.prize + 1))


def give_an_entrant_a_chip(records, evidence):
    change_a_winner(evidence, lambda winner: winner._replace(chips=winner.chips + 1))


def repeat_a_prize(records, evidence):
    outcomes = evidence.tournaments.values()
    entrant = next(entrant for outcome in outcomes for entrant in outcome.entrants)
    prize = Entry(f"round:{entrant.entry}", f"player:{entrant.player}", 1, entrant.entry, None, "")
    evidence.ledger.append(prize)


def pay_out_chips(records, evidence):
    id = next(id for id, round in evidence.rounds.items() if round.tournament)
    evidence.ledger.append(Entry(f"round:{id}", "player:ann", 1, id, None, ""))


def drop_an_entry(records, evidence):
    next(outcome.entrants for outcome in evidence.tournaments.values() if outcome.entrants).pop()


def return_a_free_stake(records, evidence):
    round = next(round for round in evidence.rounds.values() if round.free_bet)
    grant = records.grants[round.free_bet.grant]
    round.results[grant.player] += grant.amount


def use_a_free_bet_unnoticed(records, evidence):
    reference, usage = evidence.grants.popitem()
    evidence.grants[reference] = usage._replace(used=usage.used - 1)


def play_under_old_rules(records, evidence):
    id = next(change.rounds[0] for change in records.game_changes if change.rounds)
    evidence.rounds[id] = evidence.rounds[id]._replace(ruleset="earlier")


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (add_a_unit_to_a_prize, "tournament misjudged"),
        (add_a_unit_to_a_prize, "units created"),
        (give_an_entrant_a_chip, "tournament misjudged"),
        (repeat_a_prize, "paid twice"),
        (pay_out_chips, "paid twice"),
        (drop_an_entry, "lost"),
        (return_a_free_stake, "free bet misspent"),
        (use_a_free_bet_unnoticed, "free bet misspent"),
        (play_under_old_rules, "lost"),
        (give_a_bot_a_unit, "units created"),
        (let_a_bot_bet_twice, "bot astray"),
        (let_a_bot_quit, "bot astray"),
        (stake_a_unit_past_a_limit, "limit passed"),
        (stake_the_whole_limit_on_two_rounds, "limit passed"),
        (forget_a_limit, "lost"),
        (skip_a_round_of_a_shoe, "shoe misdealt"),
        (change_a_shoe_early, "shoe misdealt"),
        (deal_a_card_off_the_seed, "shoe misdealt"),
        (add_a_unit, "units created"),
        (repeat_a_payout, "paid twice"),
        (repeat_a_deposit, "paid twice"),
        (drop_a_deposit, "lost"),
        (drop_a_round, "lost"),
        (drop_a_move, "lost"),
        (add_an_action, "played twice"),
        (leave_a_round_open, "stuck"),
        (deal_a_seed_twice, "seed dealt again"),
        (deal_a_seed_that_a_void_revealed, "seed dealt again"),
        (list_a_round_twice, "not once"),
        (archive_a_round_twice, "not once"),
        (leave_a_round_unarchived, "not once"),
        (keep_a_lost_transfer, "not once"),
        (count_a_round_twice, "not once"),
        (delete_a_lost_round, "not set aside"),
    ],
)
def test_the_judge_catches_each_broken_promise(one_server, tamper, breach):
    records, evidence = deepcopy(one_server.books[0])
    tamper(records, evidence)
    assert breach in kinds_of(judge.breaches(records, evidence))


def test_the_judge_splits_the_prizes_of_those_who_tie():
    prizes = [{"amount": 1000}, {"amount": 301}, {"pool_basis_points": 3333}]
    due = {"ann": (1, 650), "bob": (1, 650), "cat": (3, 666), "dan": (4, 0)}
    assert places({"ann": 9, "bob": 9, "cat": 5, "dan": 0}, prizes, pool=2000) == due


def test_the_judge_counts_the_copies_of_each_card_in_a_shoe(one_server):
    records, evidence = deepcopy(one_server.books[0])
    evidence.rounds[deals_of_a_shoe(evidence)[0]].deal.cards[:3] = ["AS"] * 3
    assert any("AS has come" in line for line in judge.breaches(records, evidence))


def test_a_loss_is_excused_only_in_the_span_of_a_fault_that_may_cause_it(one_server):
    records, evidence = deepcopy(one_server.books[0])
    drop_a_move(records, evidence)
    at = records.moves[-1].acknowledged_at
    assert judge.breaches(records, evidence, may_lose=[(at - 1, at + 1)]) == []
    assert kinds_of(judge.breaches(records, evidence, may_lose=[(at - 2, at - 1)])) == {"lost"}


def test_a_round_is_read_again_unless_its_player_was_told_each_event_once(one_server):
    records = deepcopy(one_server.books[0][0])
    id = next(id for id in records.endings if id in records.events_received)
    answers = records.events_received[id]
    ending = json.loads(answers[-1])[-1]
    round = {"id": id, "ended_at": ending["at"], "results": ending["results"]}
    assert records.whole_story(round)
    assert not records.whole_story(round | {"ended_at": "2020-01-01T00:00:00.000Z"})
    assert not records.whole_story(round | {"results": [{"player": "ann", "net": 1}]})
    answers.append(answers[0])
    assert not records.whole_story(round)


def test_the_webhook_receiver_failed_hung_and_restarted(one_server):
    assert all(heard.mishaps[mishap] for heard in one_server.heard for mishap in listeners.MISHAPS)


@pytest.mark.parametrize(
    ("tamper", "breach"),
    [
        (lambda heard: heard.followed.pop(5), "not followed"),
        (lambda heard: heard.followed.append(heard.followed[5]), "not followed"),
        (lambda heard: heard.deliveries.reverse(), "not delivered"),
        (lambda heard: heard.deliveries.append((heard.deliveries[0][0], [])), "not delivered"),
        (
            lambda heard: setattr(heard, "feed", [e for e in heard.feed if "round" not in e[2]]),
            "not in the feed",
        ),
    ],
)
def test_a_lost_repeated_or_misplaced_event_is_caught(one_server, tamper, breach):
    heard = deepcopy(one_server.heard[0])
    tamper(heard)
    assert breach in kinds_of(listeners.breaches(heard, one_server.books[0][1]))
