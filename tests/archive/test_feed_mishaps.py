"""The feed through crashes, restores and rewinds, with the archiver driven by hand."""

import threading
import time
from types import SimpleNamespace

import pytest

from blackjack.archive.queries import feed as queries
from blackjack.archive.queries.feed_search import Conditions
from blackjack.archive.writing import feed, losses
from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.key_events import KeyEvents
from blackjack.service.history.events import feed as reading
from blackjack.store import keys
from blackjack.store.outbox.link import detach
from blackjack.store.registry.api_keys import ApiKeys
from tests.archive.feed import feed_of, follow_feed, types_of
from tests.archive.site import BOOK
from tests.books.play import follow, leave_open, play, play_at, seat

NOBODY = {"type": "system", "key": None, "key_name": None, "name": None, "player": None, "request_id": None}
MONEY = "round.ended,transfer.created,book.rewound"


def a_visit(operator, reference, amount=500):
    """Returns its round's id."""
    operator.post("transfers", reference=reference, player="ann", direction="in", amount=amount).ok(201)
    round = play(operator, "ann", amount=amount)
    operator.delete("players/ann/tokens").ok()
    return round["id"]


def less_seq(events):
    return [event | {"seq": None} for event in events]


def forget_the_archive(site):
    site.restore_redis([])
    site.restore_database(
        {name: rows if name == "identity" else () for name, rows in site.back_up_database().items()}
    )


def test_a_batch_that_fails_halfway_is_told_once(site, monkeypatch):
    a_visit(site.operator, "first")
    append = feed.append

    def die_afterwards(*args):
        append(*args)
        raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(feed, "append", die_afterwards)
        with pytest.raises(SystemExit):
            site.archive()
    assert follow_feed(site.operator) == ([], 0)
    site.archive()
    assert types_of(feed_of(site.operator)) == ["transfer.created", "round.ended", "player.tokens_revoked"]


def test_after_a_restore_events_come_again_with_their_ids_and_higher_numbers(site, monkeypatch):
    a_visit(site.operator, "first")
    site.archive()
    kept, backup = feed_of(site.operator), site.back_up_database()
    a_visit(site.operator, "second")
    play_at(site.operator, seat(site.operator, "ann", "bob"), "ann", "bob")
    site.archive()
    lost, after = follow_feed(site.operator, kept[-1]["seq"])

    site.restore_database(backup)
    assert follow_feed(site.operator, after) == ([], after)
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 2)
    site.archive()
    again = feed_of(site.operator, after)
    assert (less_seq(again), feed_of(site.operator)) == (less_seq(lost), kept + again)


def test_a_rewind_says_what_was_lost_and_a_later_backup_brings_it_back(site, monkeypatch):
    operator = site.operator
    a_visit(operator, "first")
    # Its bet has a ledger row and no outbox entry.
    reopened = leave_open(operator, "bob")
    early, last_row = site.back_up_redis(), follow(operator)[-1]["seq"]
    operator.acting_for("bob").act(reopened, "stand").ok()
    lost = a_visit(operator, "second", amount=9000)
    site.archive()
    late, (first_read, after) = site.back_up_redis(), follow_feed(operator, types=MONEY)

    site.restore_redis(early)
    site.archive()
    rewound, reapplied = feed_of(operator, after)
    assert (reapplied["actor"], reapplied["data"]) == (NOBODY, {"player": "ann", "changes": ["tokens"]})
    assert (rewound["type"], rewound["actor"]) == ("book.rewound", NOBODY)
    assert rewound["data"] == {
        "ledger_seq": last_row,
        "rounds": [reopened["id"], lost],
        "transfers": ["second"],
        "adjustments": [],
        "free_bets": [],
    }

    # The same round and the same reference now stand for other things.
    operator.post(f"rounds/{reopened['id']}/void", force=True).ok()
    operator.post("transfers", reference="second", player="ann", direction="in", amount=7).ok(201)
    site.archive()
    *earlier, ended, made = feed_of(operator, types=MONEY)
    assert (earlier, ended["data"]["status"], made["data"]["amount"]) == ([*first_read, rewound], "voided", 7)

    monkeypatch.setattr(losses, "MOST_IDS_AN_EVENT", 1)
    site.restore_redis(late)
    site.archive()
    first, second, *back = feed_of(operator, made["seq"], types=MONEY)
    assert [(each["data"]["rounds"], each["data"]["transfers"]) for each in (first, second)] == [
        ([reopened["id"]], []),
        ([], ["second"]),
    ]
    assert sorted(repr(each["data"]) for each in back) == sorted(
        repr(each["data"]) for each in first_read[2:]
    )
    everything = feed_of(operator)
    assert len({each["id"] for each in everything}) == len(everything)


@pytest.mark.parametrize("harm", [("DEL",), ("APPEND", "x")])
def test_a_round_reads_the_same_when_redis_has_lost_or_damaged_its_rule_set(site, harm):
    operator = site.operator
    operator.post("rulesets", id="short", rules={"decks": 2, "cut_card": 40}).ok(201)
    operator.post("rulesets", id="shorter", rules={"decks": 1}).ok(201)
    ann = operator.acting_for("ann")
    operator.post(f"rounds/{ann.post('rounds', ruleset='short', amount=1000).ok()['id']}/void").ok()
    site.archive()
    [ended] = feed_of(operator, types="round.ended")
    assert (ended["data"]["fairness"]["decks"], ended["data"]["shoe"]["cut_card"]) == (2, 40)
    site.redis.call(harm[0], BOOK.key(keys.ruleset("short")), *harm[1:])
    assert feed_of(operator, types="round.ended") == [ended]


def test_history_from_before_the_archive_comes_once_and_by_nobody(site, monkeypatch):
    forget_the_archive(site)
    rounds = [a_visit(site.operator, f"order-{number}") for number in range(3)]
    rounds.append(play_at(site.operator, seat(site.operator, "ann", "bob"), "ann", "bob")["id"])
    seen = [site.operator.get(f"rounds/{id}").ok() for id in rounds]
    monkeypatch.setattr(batch, "LEDGER_ENTRIES_AT_ONCE", 4)
    # Commits with an actor bring in some of the earlier rows.
    site.archive(between_turns=lambda: site.count("transfers") < 3 and site.operator.post("tables").ok())
    events = [each for each in feed_of(site.operator) if each["type"] != "table.created"]
    assert sorted(types_of(events)) == ["round.ended"] * 4 + ["transfer.created"] * 3
    assert [each["actor"] for each in events] == [NOBODY] * 7
    assert [each["data"] for each in events if each["type"] == "round.ended"] == seen


def test_what_is_set_aside_but_still_in_redis_is_neither_lost_nor_repeated(site):
    round = a_visit(site.operator, "first")
    site.archive()
    first_read = feed_of(site.operator, types=MONEY)
    detach(site.redis, BOOK)
    site.accept()
    *earlier, rewound = feed_of(site.operator, types=MONEY)
    last_row = follow(site.operator)[-1]["seq"]
    assert (earlier, rewound["data"]) == (
        first_read,
        {"ledger_seq": last_row, "rounds": [], "transfers": [], "adjustments": [], "free_bets": []},
    )
    assert [row[1] for row in site.rows("rounds")["rounds"]] == [round]


def test_a_keys_events_need_no_notice_and_come_once_however_often_they_are_announced(site):
    registry = ApiKeys(site.redis)
    registry.revoke(registry.create("acme", live=False))
    backup = site.back_up_redis()
    KeyEvents(site.stores).publish()
    site.restore_redis(backup)
    for _ in range(2):
        KeyEvents(site.stores).publish()
    site.archive()
    head = site.redis.call("HGET", BOOK.key(keys.ARCHIVE), "head")
    KeyEvents(site.stores).publish()
    assert site.redis.call("HGET", BOOK.key(keys.ARCHIVE), "head") == head
    assert sorted(types_of(follow_feed(site.operator)[0])) == ["key.created", "key.created", "key.revoked"]


def test_a_key_that_redis_loses_just_after_it_was_read_is_not_told_of(site, monkeypatch):
    before, read = site.redis.call("HGETALL", keys.API_KEYS), ApiKeys.read
    ApiKeys(site.redis).create("acme", live=False, name="lost")

    def read_and_go_back(registry, safely=False):
        listed = read(registry, safely)
        site.redis.call("DEL", keys.API_KEYS)
        site.redis.call("HSET", keys.API_KEYS, *before)
        return listed

    monkeypatch.setattr(ApiKeys, "read", read_and_go_back)
    for _ in range(2):
        KeyEvents(site.stores).publish()
        site.archive()
    assert [event["data"]["name"] for event in follow_feed(site.operator)[0]] == [None]
    assert site.count("api_keys") == 1


def test_now_falls_between_what_the_archiver_has_yet_to_copy_and_what_comes_meanwhile(site, monkeypatch):
    def meanwhile(_):
        time.sleep(0.002)  # Or it is no later than the request.
        site.operator.transfer("ann", "in", 500).ok()
        site.archive()

    play(site.operator, "ann")
    monkeypatch.setattr(reading, "time", SimpleNamespace(monotonic=lambda: 0, sleep=meanwhile))
    assert types_of(site.operator.get("events", after="now").ok()["data"]) == ["transfer.created"]


def test_a_follower_misses_nothing_while_several_sources_write_at_once(site):
    def write(source):
        for number in range(15):
            event = feed.Event(bytes([source, number]), "table.closed", 0, None, None, data='{"id": "t"}')
            with site.database.writing() as connection:
                feed.append(connection, BOOK.id, [event, event._replace(id=event.id + b"!")], now=source)
                time.sleep(0.004 * source)  # A slow one must not be overtaken.

    writers = [threading.Thread(target=write, args=(source,)) for source in range(3)]
    for writer in writers:
        writer.start()
    seen, after, is_last = [], 0, False
    while not is_last:
        is_last = not any(writer.is_alive() for writer in writers)
        events, after, _ = site.database.ask(
            lambda c, after=after: queries.read(c, BOOK.id, after, 100, Conditions())
        )
        seen += [event.id for event in events]
    assert len(seen) == len(set(seen)) == 90
