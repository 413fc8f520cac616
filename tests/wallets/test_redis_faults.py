"""The app in this process, with no background jobs, so that only requests touch a Redis that tests harm."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from msgspec.structs import replace

from blackjack.app import create_app
from blackjack.redis_client import Redis
from blackjack.service.funding.external.wallet_client import MOST_AT_ONCE_TO_A_WALLET
from blackjack.settings import Settings, networks
from blackjack.store import keys
from blackjack.store.external_wallets import calls
from blackjack.store.format import codec
from blackjack.store.format.records import WalletCall
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.snapshot import load
from tests.archive.history import names_in_redis
from tests.books.play import faults
from tests.operations.rig import eventually
from tests.store.golden import raw_book
from tests.support.hands_on import LocalClient
from tests.support.proxy import Proxy
from tests.support.redis_servers import Standalone
from tests.support.wallet import Hang, Wallet, fail
from tests.wallets.gems import (
    GEMS,
    START,
    amounts,
    await_nothing_pending,
    bet,
    gems_of,
    held,
    names,
    play,
    until_made,
)


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with Standalone(tmp_path_factory.mktemp("pair"), replicas=1) as setup, Proxy(setup.port) as proxy:
        yield setup, proxy


@pytest.fixture
def quiet(pair, operator_name):
    """Makes an operator with a wallet, given the app's settings."""
    (setup, proxy), book, runtimes = pair, Book.of(operator_name, live=False), []

    def make(**settings):
        settings = {"redis_timeout_ms": 20_000, "wallet_timeout_ms": 30_000, "log_requests": False} | settings
        url = setup.url_through(proxy.port)
        app = create_app(
            Settings(redis_url=url, outbound_allow=networks("127.0.0.1"), **settings), chores=False
        )
        runtimes.append(app.extensions["blackjack"].runtime)
        operator = LocalClient(0, ApiKeys(redis).create(operator_name, live=False), app=app)
        eventually(lambda: operator.post("wallets", currency=GEMS, url=wallet.url).status < 300, "the wallet")
        return operator, wallet, redis

    with closing(Redis(setup.url, timeout_seconds=20)) as redis, Wallet(ann=START) as wallet:
        yield make
        assert faults(redis, book) == []
    for runtime in runtimes:
        runtime.redis.close()


def rewind(redis, book, backup):
    redis.call("DEL", *map(book.key, names_in_redis(redis, book)))
    raw_book.load(redis, book, backup)


def pending_kinds(redis, book):
    pending = calls.pending_names(redis, book, GEMS)
    snapshot = load(redis, book, pending)
    return [snapshot.need(name, WalletCall).kind for name in pending]


def fail_a_debit(wallet, redis, book):
    """The wallet takes the next debit and answers 500. The list gets a backup in which it is pending."""
    backups = []

    def mishap(wallet, call):
        backups.append(raw_book.dump(redis, book))
        wallet.apply(call)
        return 500, b""

    wallet.on("debit", mishap)
    return backups


@pytest.mark.parametrize("needle", [b":intended", b":word"], ids=["the pending debit", "the move"])
def test_a_commit_whose_reply_is_lost_costs_and_pays_once(pair, quiet, needle):
    (operator, wallet, _), proxy = quiet(), pair[1]
    ann, dropped = operator.acting_for("ann").with_key("k"), proxy.dropped_replies
    gems_of(ann)
    operator.stack("AS KH", dealer="TD 7C", player="ann")
    proxy.drop_reply_to(needle)
    assert until_made(partial(bet, ann, deal=True))["you"]["net"] == 1500
    await_nothing_pending(operator)
    assert (proxy.dropped_replies, wallet.balances["ann"]) == (dropped + 1, START + 1500)
    assert [name for name in names(wallet) if name != "balance"] == ["debit", "credit"]


def test_a_debit_whose_record_redis_has_lost_is_still_rolled_back(quiet, book):
    operator, wallet, redis = quiet()
    ann = operator.acting_for("ann")
    gems_of(ann)
    with held(wallet, "debit", partial(bet, ann)) as late:
        lost = [keys.due_calls(GEMS), keys.pending_calls(GEMS), keys.player_calls("ann")]
        redis.call("DEL", *map(book.key, [*lost, *names_in_redis(redis, book, "wallet-call")]))
        redis.call("HDEL", book.key(keys.wallet("ann")), f"{GEMS}:intended")
    late.result().ok()
    await_nothing_pending(operator)
    assert (len(wallet.bodies("rollback")), wallet.balances["ann"]) == (1, START - 1000)


def test_with_the_replica_wait_no_money_moves_for_what_the_replica_lacks(pair, quiet):
    setup, _ = pair
    operator, wallet, _ = quiet(wait_replicas=1, wait_timeout_ms=500)
    ann = operator.acting_for("ann")
    until_made(lambda: operator.post("test/shoes", player="ann", hands=[["TS", "9H"]], dealer=["TD", "7C"]))
    round = until_made(partial(bet, ann.with_key("k"), deal=True))
    [replica] = setup.replicas_of(setup.primary())
    replica.pause()
    try:
        before = len(wallet.calls)
        ann.act(round, "stand").refused("unavailable")
        bet(ann).refused("unavailable")
        assert names(wallet)[before:] == []
    finally:
        replica.resume()
    eventually(lambda: bet(ann) and wallet.in_effect("credit"), "what is owed")
    assert amounts(wallet.in_effect("credit")) == [2000]


def test_a_round_that_ends_twice_is_paid_once(quiet, book):
    operator, wallet, redis = quiet()
    ann = operator.acting_for("ann")
    round = play(operator, hand="TS 6H", draws="5D", actions="")
    backup = raw_book.dump(redis, book)
    ann.act(round, "stand").ok()
    await_nothing_pending(operator)
    rewind(redis, book, backup)
    assert ann.act(round, "hit").ok()["you"]["net"] == 1000
    await_nothing_pending(operator)
    first, second = wallet.bodies("credit")
    assert (first["id"], wallet.balances["ann"]) == (second["id"], START - 1000)


def test_a_rollback_that_a_failover_turns_back_into_its_debit_is_not_sent(quiet, book, monkeypatch):
    operator, wallet, redis = quiet()
    ann, owed_to = operator.acting_for("ann"), calls.owed_to
    backups = fail_a_debit(wallet, redis, book)
    wallet.always("rollback", fail)
    bet(ann).refused("unavailable")
    eventually(lambda: redis.call("EXISTS", book.key(keys.call_failures(GEMS))), "the rollback to fail")

    def fail_over_after_reading(*args):
        owed = owed_to(*args)
        rewind(redis, book, backups.pop())
        return owed

    monkeypatch.setattr(calls, "owed_to", fail_over_after_reading)
    bet(ann, 500).ok()
    assert (backups, amounts(wallet.bodies("debit"))) == ([], [1000, 500])
    assert pending_kinds(redis, book) == ["debit"]


def test_accepting_a_rollback_that_redis_has_lost_leaves_its_debit_pending(quiet, book):
    operator, wallet, redis = quiet()
    backups = fail_a_debit(wallet, redis, book)
    wallet.always("rollback", fail)
    bet(operator.acting_for("ann")).refused("unavailable")
    eventually(lambda: redis.call("EXISTS", book.key(keys.call_failures(GEMS))), "the rollback to fail")
    [name] = calls.pending_names(redis, book, GEMS)
    rollback = load(redis, book, [name]).need(name, WalletCall)
    rewind(redis, book, backups[0])
    calls.note_accepted(redis, book, rollback, START)
    assert pending_kinds(redis, book) == ["debit"]


def test_calls_in_flight_are_bounded(quiet):
    operator, wallet, _ = quiet()
    ann, crowd = operator.acting_for("ann"), 2 * MOST_AT_ONCE_TO_A_WALLET
    hang = wallet.always("balance", Hang())
    with ThreadPoolExecutor(crowd) as pool:
        answers = [pool.submit(gems_of, ann) for _ in range(crowd)]
        eventually(lambda: any(each.done() for each in answers), "one to find no room")
        in_flight = len(hang.await_calls(MOST_AT_ONCE_TO_A_WALLET))
        hang.release()
    assert in_flight == MOST_AT_ONCE_TO_A_WALLET
    assert {each.result()["stale"] for each in answers} == {True, False}


def test_the_audit_is_content_with_a_pending_debit(quiet, book):
    operator, wallet, redis = quiet()
    with held(wallet, "debit", partial(bet, operator.acting_for("ann"))):
        assert faults(redis, book) == []


def test_the_audit_finds_whatever_could_make_a_wallet_miss_money(quiet, book):
    operator, wallet, redis = quiet()
    round = bet(operator.acting_for("ann")).ok()["id"]
    wallet.always("credit", fail)
    play(operator)
    eventually(lambda: redis.call("HLEN", book.key(keys.call_failures(GEMS))), "the credit to be put off")
    [credit] = names_in_redis(redis, book, "wallet-call")
    call = codec.unpack_document(credit, redis.call("GET", book.key(credit)), WalletCall)
    sound = raw_book.dump(redis, book)
    for words, (command, name, *args) in {
        f"lists {credit}, which is missing": ("DEL", credit),
        "counts 2000 GEMS in pending credits, but they come to 9000": (
            "SET",
            credit,
            codec.pack_document(replace(call, amount=9000)),
        ),
        "fails its checksum": ("APPEND", credit, "x"),
        "no sweeper will come to": ("ZREM", keys.DEADLINES, keys.external_wallet(GEMS)),
        "is not among the calls of ann": ("DEL", keys.player_calls("ann")),
        "would send them no closing credit": ("DEL", keys.debited(round)),
        "which only an external wallet may": ("HSET", keys.wallet("ann"), GEMS, 5),
    }.items():
        redis.call(command, book.key(name), *args)
        found = faults(redis, book)
        redis.call("DEL", book.key(name))
        raw_book.load(redis, book, [each for each in sound if each[1] == name])
        assert any(words in fault for fault in found), (words, found)


def test_a_move_in_another_currency_gains_no_round_trip(pair, quiet):
    ann, proxy = quiet()[0].acting_for("ann"), pair[1]
    round, trips = ann.post("rounds").ok(), []
    # The least, since the key is looked up again now and then.
    for amount in range(100, 1100, 100):
        before = proxy.round_trips
        ann.move(round, "bet", amount=amount).ok()
        trips.append(proxy.round_trips - before)
    assert min(trips) == 2
