"""A copy of Redis, as for staging, must not call the real wallet. The original must go on calling it."""

import re
import shutil
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.outside import copies
from blackjack.store.outside.wallets import read_wallet
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import faults
from tests.operations.rig import Rig, eventually
from tests.store.golden import raw_book
from tests.support.client import Client
from tests.support.endpoint import LOOPBACK
from tests.support.redis_servers import Standalone
from tests.support.server import Server
from tests.support.wallet import Wallet, fail
from tests.wallets.gems import GEMS, START, amounts, await_nothing_pending, bet, gems_of, play

SETTINGS = {"outbound_allow": "127.0.0.1", "wallet_timeout_ms": 30_000, "redis_timeout_ms": 20_000}


@pytest.fixture(scope="module")
def staging(tmp_path_factory):
    """Another Redis, with a server of its own. Neither it nor the original has an archive."""
    with Rig(Standalone(tmp_path_factory.mktemp("staging")), **SETTINGS) as rig:
        yield rig


@pytest.fixture
def copy(staging, operator, operator_name, ann, redis, book, wallet):
    """Made with a credit and a rollback pending and a round open. The original has since caught up."""
    for name in ("credit", "rollback"):
        wallet.always(name, fail)
    play(operator)
    wallet.on("debit", fail)
    bet(ann).refused("unavailable")
    open_round = play(operator, actions="")
    backup = raw_book.dump_lasting(redis, book)
    wallet.mend()
    await_nothing_pending(operator)
    wallet.calls.clear()

    raw_book.load(staging.redis, book, backup)
    copied = Client(staging.server.port, ApiKeys(staging.redis).create(operator_name, live=False))
    return SimpleNamespace(operator=copied, ann=copied.acting_for("ann"), round=open_round)


def await_sweep(redis, book):
    """Makes every pending call due, and returns once a sweeper has come to the wallet twice."""
    queue, deadlines, name = (
        book.key(keys.due_calls(GEMS)),
        book.key(keys.DEADLINES),
        keys.outside_wallet(GEMS),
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


def test_a_copy_at_another_address_calls_nobody_until_it_has_a_wallet_of_its_own(
    copy, staging, operator, book, wallet
):
    check_that_it_calls_nobody(copy, staging.redis, book, wallet)
    with Wallet(ann=START) as own:
        own.connect(copy.operator, GEMS)
        await_nothing_pending(copy.operator)
        assert (amounts(own.standing("credit")), len(own.bodies("rollback"))) == ([2000, 2000], 1)
        play(copy.operator)
        # The real wallet would accept none of these, if someone passed them on.
        assert own.secret != wallet.secret
        assert {len(call.headers["webhook-signature"].split()) for call in own.calls} == {1}
    assert wallet.calls == []
    assert not operator.get(f"wallets/{GEMS}").ok()["paused"]


def test_a_detached_copy_calls_nobody_even_at_the_originals_address(
    copy, staging, operator_name, book, wallet
):
    said = staging.command("archive", "detach", "--yes", "--operator", operator_name).stdout
    assert "Wallets paused until they are set again: 1" in said
    assert read_wallet(staging.redis, book, GEMS).secrets.current != wallet.secret

    # This makes the copy's address a known one, which must not be enough.
    resumed = staging.command("wallet", "resume", "--yes", "--operator", operator_name)
    assert (resumed.returncode, "was detached" in resumed.stdout) == (1, True)
    copy.operator.post(f"wallets/{GEMS}/rotate").ok()
    check_that_it_calls_nobody(copy, staging.redis, book, wallet)

    with Wallet(ann=START) as own:
        own.connect(copy.operator, GEMS)
        play(copy.operator)
        await_nothing_pending(copy.operator)
    assert wallet.calls == []


def test_a_copy_that_is_given_the_real_url_by_mistake_moves_no_real_money(copy, wallet):
    before = wallet.balances["ann"]
    copy.operator.post("wallets", currency=GEMS, url=wallet.url).ok(201)
    bet(copy.ann).refused("unavailable")
    assert "401" in copy.operator.get(f"wallets/{GEMS}").ok()["last_error"]
    assert (wallet.calls, wallet.balances["ann"]) == ([], before)


def test_a_redis_that_has_moved_is_resumed_with_its_secret_and_its_pending_calls(
    copy, staging, operator_name, wallet
):
    before = wallet.balances["ann"]
    resume = partial(staging.command, "wallet", "resume", "--yes", "--operator", operator_name)
    assert f"the {GEMS} wallet is resumed" in resume().stdout
    await_nothing_pending(copy.operator)
    assert (amounts(wallet.bodies("credit")), wallet.balances["ann"]) == ([2000], before)
    play(copy.operator)
    assert resume().stdout == "No wallet is paused.\n"


def test_a_wallet_from_an_earlier_release_takes_the_first_address_that_it_is_used_at(
    copy, staging, book, wallet
):
    assert staging.redis.call("DEL", book.key(keys.wallet_addresses(GEMS)))
    play(copy.operator)
    assert staging.redis.call("HEXISTS", book.key(keys.wallet_addresses(GEMS)), staging.redis.address)
    await_nothing_pending(copy.operator)


def test_neither_a_restart_nor_a_new_name_pauses_a_wallet(staging, operator_name, book):
    operator = Client(staging.server.port, ApiKeys(staging.redis).create(operator_name, live=False))
    with Wallet(ann=START) as wallet:
        wallet.connect(operator, GEMS)
    stored = read_wallet(staging.redis, book, GEMS)
    other_name = staging.setup.url.removesuffix("/0")

    def end_epoch():
        staging.setup.primary().call("DEL", book.key(keys.EPOCH))

    with closing(Redis(other_name, timeout_seconds=20)) as renamed:
        assert renamed.address != staging.redis.address
        end_epoch()
        assert not copies.is_paused(staging.redis, book, stored)
        assert not copies.is_paused(renamed, book, stored)
        end_epoch()
        assert not copies.is_paused(renamed, book, stored)


def test_a_private_redis_keeps_its_wallet_over_a_restart_but_not_in_a_copy_of_its_folder(tmp_path):
    # So long a path that the socket is reached through a temporary link.
    folder = tmp_path / ("long" * 30)

    def serving(data_dir):
        return Server(None, workers=1, env=LOOPBACK | {"BLACKJACK_DATA_DIR": str(data_dir)})

    with Wallet(ann=START) as wallet:
        with serving(folder) as server:
            operator = Client(server.port, re.search(r"KEY=(\S+)", server.log())[1])
            wallet.connect(operator, GEMS)
        for data_dir, is_paused in ((folder, False), (tmp_path / "copy", True)):
            if is_paused:
                shutil.copytree(folder, data_dir)
            with serving(data_dir) as server:
                assert operator.at(server.port).get(f"wallets/{GEMS}").ok()["paused"] == is_paused
