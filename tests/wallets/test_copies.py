"""A detached copy of Redis must not call the real wallet. One that has only moved must go on calling it."""

from types import SimpleNamespace

import pytest

from blackjack.store import keys
from blackjack.store.external_wallets.wallets import read_wallet
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import faults
from tests.operations.rig import Rig, eventually
from tests.store.golden import raw_book
from tests.support.client import Client
from tests.support.redis_servers import Standalone
from tests.support.wallet import Wallet, fail
from tests.wallets.gems import GEMS, START, amounts, await_nothing_pending, bet, gems_of, play

SETTINGS = {"outbound_allow": "127.0.0.1", "wallet_timeout_ms": 30_000, "redis_timeout_ms": 20_000}


@pytest.fixture(scope="module")
def staging(tmp_path_factory):
    """Another Redis, with a server of its own. Neither it nor the original has an archive."""
    with Rig(Standalone(tmp_path_factory.mktemp("staging")), **SETTINGS) as rig:
        yield rig


def rotate(operator):
    return operator.with_key("rotation").post(f"wallets/{GEMS}/rotate").ok()["secret"]


@pytest.fixture
def backup(operator, ann, redis, book, wallet):
    """Made with a credit and a rollback pending and a round open. The original has since caught up."""
    wallet.secret = rotate(operator)
    for name in ("credit", "rollback"):
        wallet.always(name, fail)
    play(operator)
    wallet.on("debit", fail)
    bet(ann).refused("unavailable")
    open_round = play(operator, actions="")
    data = raw_book.dump_lasting(redis, book)
    wallet.mend()
    await_nothing_pending(operator)
    wallet.calls.clear()
    return SimpleNamespace(data=data, round=open_round)


def restore(staging, operator_name, book, data):
    raw_book.load(staging.redis, book, data)
    return Client(staging.server.port, ApiKeys(staging.redis).create(operator_name, live=False))


@pytest.fixture
def copy(backup, staging, operator_name, book, wallet):
    """Detached. The staging server is already running, so the deadlines that wake it are loaded last."""
    deadlines = [command for command in backup.data if command[1] == keys.DEADLINES]
    copied = restore(staging, operator_name, book, [each for each in backup.data if each not in deadlines])
    said = staging.command("archive", "detach", "--yes", "--operator", operator_name).stdout
    assert "Wallets paused until they are set again: 1" in said
    raw_book.load(staging.redis, book, deadlines)
    return SimpleNamespace(operator=copied, ann=copied.acting_for("ann"), round=backup.round)


def await_sweep(redis, book):
    """Makes every pending call due, and returns once a sweeper has come to the wallet twice."""
    queue, deadlines, name = (
        book.key(keys.due_calls(GEMS)),
        book.key(keys.DEADLINES),
        keys.external_wallet(GEMS),
    )
    for call in redis.call("ZRANGE", queue, 0, -1):
        redis.call("ZADD", queue, 0, call)
    for _ in range(2):
        redis.call("ZADD", deadlines, 0, name)
        redis.call("PUBLISH", deadlines, 0)
        eventually(lambda: redis.call("ZSCORE", deadlines, name) != b"0", "the sweeper")


def check_that_it_calls_nobody(copy, redis, book, wallet):
    assert "paused" in bet(copy.ann).refused("unavailable")["detail"]
    assert gems_of(copy.ann)["stale"]
    copy.ann.act(copy.round, "stand").ok()
    await_sweep(redis, book)
    read = copy.operator.get(f"wallets/{GEMS}").ok()
    assert (read["paused"], read["pending"], wallet.calls) == (True, 3, [])
    assert "Set the wallet again" in read["last_error"]
    assert faults(redis, book) == []


def test_a_detached_copy_calls_nobody_until_it_has_a_wallet_of_its_own(copy, staging, operator, book, wallet):
    assert read_wallet(staging.redis, book, GEMS).secrets.current != wallet.secret
    # Rotating the secret is not setting the wallet again.
    copy.operator.post(f"wallets/{GEMS}/rotate").ok()
    check_that_it_calls_nobody(copy, staging.redis, book, wallet)
    with Wallet(ann=START) as own:
        own.connect(copy.operator, GEMS)
        await_nothing_pending(copy.operator)
        assert (amounts(own.in_effect("credit")), len(own.bodies("rollback"))) == ([2000, 2000], 1)
        play(copy.operator)
        # The real wallet would accept none of these, if someone passed them on.
        assert own.secret != wallet.secret
        assert {len(call.headers["webhook-signature"].split()) for call in own.calls} == {1}
    assert wallet.calls == []
    assert not operator.get(f"wallets/{GEMS}").ok()["paused"]


def test_a_detached_copy_keeps_no_real_secret_for_a_repeat(copy, operator, wallet):
    assert rotate(operator) == wallet.secret
    assert rotate(copy.operator) != wallet.secret


def test_a_copy_that_is_given_the_real_url_by_mistake_moves_no_real_money(copy, wallet):
    before = wallet.balances["ann"]
    copy.operator.post("wallets", currency=GEMS, url=wallet.url).ok(201)
    bet(copy.ann).refused("unavailable")
    assert "401" in copy.operator.get(f"wallets/{GEMS}").ok()["last_error"]
    assert (wallet.calls, wallet.balances["ann"]) == ([], before)


def test_a_redis_at_a_new_address_pays_what_is_owed_and_plays_on(
    backup, staging, operator_name, book, wallet
):
    moved = restore(staging, operator_name, book, backup.data)
    # A deployment script may set the wallet at every start, which must not replace its secret.
    assert "secret" not in moved.post("wallets", currency=GEMS, url=wallet.url).ok(200)
    await_nothing_pending(moved)
    assert amounts(wallet.bodies("credit")) == [2000]
    play(moved)
    await_nothing_pending(moved)
