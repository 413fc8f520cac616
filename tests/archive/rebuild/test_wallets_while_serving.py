"""An external wallet beside real servers, which make it whole with no help but a new secret."""

import pytest

from blackjack.store import keys
from blackjack.store.keys import Book
from tests.archive.feed import await_events
from tests.archive.history import names_in_redis
from tests.archive.studio import Studio
from tests.archive.wallet_site import assert_nets
from tests.store.golden import raw_book
from tests.support.redis_servers import Standalone
from tests.support.wallet import Wallet
from tests.wallets.gems import GEMS, START, await_nothing_pending, bet, until_made

LIVE = Book.of("acme", live=True)
PLAYERS = ("ann", "bob", "cat")


@pytest.fixture
def studio(new_database, tmp_path):
    settings = {"outbound_allow": "127.0.0.1", "allow_unsafe_redis": 1}
    with Studio(Standalone(tmp_path / "redis"), new_database(), **settings) as studio:
        yield studio


def bet_and_stop(studio, operator):
    for player in PLAYERS:
        until_made(lambda player=player: bet(operator.acting_for(player), 5000))
    studio.caught_up(LIVE)
    studio.server.stop()


def start(studio, operator):
    studio.server.start()
    return operator.at(studio.server.port)


def test_three_bets_come_back_after_a_restore_and_after_a_rebuild(studio):
    operator = studio.operator("acme", live=True)
    with Wallet(**dict.fromkeys(PLAYERS, START)) as wallet:
        wallet.connect(operator, GEMS)
        await_events(operator, "key.created")
        studio.caught_up(LIVE)
        backup = [each for each in raw_book.dump(studio.redis, LIVE) if each[1] != keys.ARCHIVE_LEASE]
        bet_and_stop(studio, operator)
        studio.redis.call("DEL", *map(LIVE.key, names_in_redis(studio.redis, LIVE)))
        raw_book.load(studio.redis, LIVE, backup)
        audited = studio.command("audit")
        assert (audited.returncode, "3 debits" in audited.stdout) == (1, True), audited.stdout

        operator = start(studio, operator)
        wallet.await_accepted("credit", 3)
        await_nothing_pending(operator)
        assert_nets(wallet, ann=0, bob=0, cat=0)

        bet_and_stop(studio, operator)
        studio.redis.call("FLUSHALL")
        done = studio.command("recover", "--from-archive", "--yes")
        assert f"POST /v1/wallets/{GEMS}/rotate" in done.stdout, done.stderr
        operator = start(studio, operator)
        assert "rotate its secret" in bet(operator.acting_for("ann")).refused("unavailable")["detail"]
        wallet.secret = operator.post(f"wallets/{GEMS}/rotate").ok()["secret"]
        wallet.await_accepted("credit", 6)
        await_nothing_pending(operator)
        assert_nets(wallet, ann=0, bob=0, cat=0)
        studio.caught_up(LIVE)
        audited = studio.command("audit")
        assert audited.returncode == 0, audited.stdout
