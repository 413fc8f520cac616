"""Reads all that a request needs from Redis in one round trip, and decodes it on demand."""

import secrets
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar

from blackjack.engine.bets.loss_limits import LossLimits
from blackjack.engine.events import Batch
from blackjack.engine.money import Purse
from blackjack.engine.pause import Pause
from blackjack.engine.round import Round
from blackjack.engine.rules import BUILT_IN, Rules
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.format import codec, long_rounds
from blackjack.store.format.games import Game
from blackjack.store.format.records import Account, ExternalCurrencies, RoundRecord, Ruleset, TableLogEntry
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.rebuilding import fence

T = TypeVar("T")

_LOAD, _BEGIN_EPOCH = script("load", "receipts/finding"), script("epoch_begin", "epoch")
IN_PLAY = ":in_play"
LOST = ":lost"
"""The suffix of the wallet field that holds the current day's net loss, for a player with loss limits."""
LAST_BALANCE = ":word"
"""The suffix of the wallet field that holds an external wallet's last known balance."""
STEPS_A_PAGE = 200


class Snapshot:
    """Part of a book at one instant. A `Commit` updates it, so afterwards it shows what the commit wrote."""

    def __init__(self, redis: Redis, book: Book, names: tuple[str, ...], reply: Sequence[Any]) -> None:
        """`reply` is what load.lua returned for these names."""
        (now_us, epoch, terms, external, pause, last_outage, table_log), (linked, *values) = reply
        if not epoch or terms in fence.CLOSED:
            fence.check(redis, book, terms)
        self.book = book
        self.now_us: int = now_us
        self.now = self.now_us // 1000
        self._redis = redis
        self._names = names
        self._reply = reply
        self._epoch: str | None = epoch and epoch.decode()
        self.terms: bytes = terms or b""
        self._table_log: list[Any] = table_log or []
        links = linked.decode().split()
        self.stored: dict[str, Any] = dict(zip((*names, *links), values, strict=True))
        self.stored[keys.LAST_OUTAGE] = last_outage
        if external:
            self.stored[keys.EXTERNAL_CURRENCIES] = external
        if pause:
            self.stored[keys.MAINTENANCE] = pause
        self.records: dict[str, Any] = {}
        self.archived: set[str] = set()
        """The names of those documents that came from the archive, and not from Redis."""
        self._wallets: dict[str, dict[str, int]] = {}
        self.external = _unpack_external(external) if external else None
        self.external_currencies: Sequence[str] = self.external.currencies if self.external else ()
        """The currencies whose money is in an external wallet."""

    def as_read(self) -> "Snapshot":
        """A copy of this snapshot as Redis returned it, without the changes that a commit has made to it."""
        return Snapshot(self._redis, self.book, self._names, self._reply)

    @property
    def epoch(self) -> str:
        """The book's epoch.

        The first request to ask after a restart or a change of primary begins a new one.
        """
        if self._epoch is None:
            self._epoch = begin_epoch(self._redis, self.book)
        return self._epoch

    @property
    def pause(self) -> Pause | None:
        """The latest pause for maintenance, as it was read. It may be over."""
        data = self.stored.get(keys.MAINTENANCE)
        return _unpack_pause(data) if data else None

    @property
    def seats_kept_until(self) -> int:
        pause = self.pause
        return pause.seats_kept_until(self.now) if pause else 0

    def get(self, name: str, type: type[T]) -> T | None:
        record: T | None = self.records.get(name)
        if record is None and (data := self.stored.get(name)) is not None:
            record = self.records[name] = codec.unpack_document(name, data, type)
        return record

    def need(self, name: str, type: type[T]) -> T:
        """A document that must exist, because another refers to it. Raises `Unreadable` if it is missing."""
        record = self.get(name, type)
        if record is None:
            raise codec.Unreadable(name, "is missing")
        return record

    def head(self, name: str) -> bytes:
        """The document's first bytes, which change whenever it does. Empty if Redis does not have it."""
        return b"" if name in self.archived else (self.stored.get(name) or b"")[: codec.HEAD_BYTES]

    def relied_on(self) -> list[str]:
        """The documents that have been looked at, and those that were asked for and are not there."""
        return [
            name
            for name, data in self.stored.items()
            if name in self.records or (data is None and ":" in name)
        ]

    def round(self, id: str | None) -> Round | None:
        record = self.get(keys.round(id), RoundRecord) if id else None
        return record.round if record else None

    def table(self, id: str) -> Table | None:
        return self.get(keys.table(id), Table)

    def account(self, player: str) -> Account | None:
        return self.get(keys.account(player), Account)

    def game(self, id: str) -> Game | None:
        return self.get(keys.game(id), Game)

    def game_in_use(self, id: str) -> Game:
        return self.need(keys.game(id), Game)

    def rules(self, id: str) -> Rules | None:
        """A rule set's rules.

        An operator's own comes first, so one that is built in later cannot displace it.
        """
        own = self.get(keys.ruleset(id), Ruleset)
        return (own and own.rules) or BUILT_IN.get(id)

    def rules_in_use(self, id: str) -> Rules:
        rules = self.rules(id)
        if rules is None:
            raise codec.Unreadable(keys.ruleset(id), "is missing")
        return rules

    def is_archived(self, ruleset: str) -> bool:
        own = self.get(keys.ruleset(ruleset), Ruleset)
        return own is not None and own.archived

    def wallet(self, player: str) -> dict[str, int]:
        """A player's wallet.

        The field named for a currency is the available balance, and the others add a suffix, such as
        `IN_PLAY`.
        """
        wallet = self._wallets.get(player)
        if wallet is None:
            flat = self.stored.get(keys.wallet(player), ())
            if isinstance(flat, bytes):
                raise codec.Unreadable(keys.wallet(player), "is a string, not a hash")
            try:
                wallet = dict(zip(map(bytes.decode, flat[::2]), map(int, flat[1::2]), strict=True))
            except ValueError:
                raise codec.Unreadable(keys.wallet(player), "holds something that is no amount") from None
            self._wallets[player] = wallet
        return wallet

    def purse(self, player: str, currency: str) -> Purse:
        wallet, account = self.wallet(player), self.account(player)
        suspended = account is not None and account.suspension_at(self.now) is not None
        in_play, limits = wallet.get(currency + IN_PLAY, 0), account.limits.get(currency) if account else None
        remaining_limit = (
            limits.remaining_limit(wallet.get(currency + LOST, 0), in_play, self.now) if limits else None
        )
        is_external = currency in self.external_currencies
        available = wallet.get(currency + LAST_BALANCE if is_external else currency, 0)
        return Purse(available, in_play, suspended, remaining_limit, is_external)

    def loss_limits(self, player: str, currency: str) -> LossLimits | None:
        account = self.account(player)
        return account.limits.get(currency) if account else None

    def round_log(self, id: str, after: int) -> list[Batch]:
        """The steps of a round that have events numbered above `after`, oldest first.

        For more than the latest step, `keys.round_log` must have been read too.
        """
        name = keys.round(id)
        log, batches = self.need(name, RoundRecord).log, []
        if aside := self.stored.get(keys.round_log(id)):
            log = long_rounds.unpack_aside(name, aside)[0] + log
        for packed in reversed(log):
            batch = codec.unpack_body(name, packed, Batch)
            if batch.last_seq > after:
                batches.append(batch)
            if batch.seq <= after + 1:
                break
        return batches[::-1]

    def table_log(self, id: str) -> list[TableLogEntry]:
        """The page of a table's steps that `load_table_events` read."""
        name = keys.table_events(id)
        return [codec.unpack_entry(name, fields[1], TableLogEntry) for _, fields in self._table_log]


@lru_cache(maxsize=1024)
def _unpack_external(data: bytes) -> ExternalCurrencies:
    """Decodes the list of external currencies.

    It is cached, since every read brings it and it rarely changes.
    """
    return codec.unpack_document(keys.EXTERNAL_CURRENCIES, data, ExternalCurrencies)


@lru_cache(maxsize=1024)
def _unpack_pause(data: bytes) -> Pause:
    return codec.unpack_document(keys.MAINTENANCE, data, Pause)


def load(redis: Redis, book: Book, names: Sequence[str], *, durable: bool = False) -> Snapshot:
    prefix = book.prefix
    # On a cluster a script needs a key to reach the book's node, even if it only reads the time.
    names = tuple(names) or (keys.LAST_OUTAGE,)
    reply = redis.run_combined(_LOAD, (prefix,), [prefix + name for name in names], durable=durable)
    return Snapshot(redis, book, names, reply)


def load_safely(redis: Redis, book: Book, names: Sequence[str]) -> Snapshot:
    """Like `load`. With the replica wait on, it returns only once the replicas have all that was read."""
    return load(redis, book, names, durable=True)


def load_table_events(redis: Redis, book: Book, table: str, after: int) -> Snapshot:
    """A table, with up to `STEPS_A_PAGE` of the steps that have events numbered above `after`."""
    name, args = keys.table(table), (book.prefix, keys.table_events(table), after + 1, STEPS_A_PAGE)
    return Snapshot(redis, book, (name,), redis.run_combined(_LOAD, args, [book.key(name)]))


def begin_epoch(redis: Redis, book: Book) -> str:
    """Begins the book's epoch, or returns the one that has already begun. It works on a full server too."""
    fifteen_digits = 10**14 + secrets.randbelow(9 * 10**14)
    epoch: bytes = redis.run(_BEGIN_EPOCH, [book.key(keys.EPOCH)], (fifteen_digits,))
    return epoch.decode()


def heads(redis: Redis, whole_keys: Sequence[str]) -> list[bytes]:
    return redis.gather([("GETRANGE", key, 0, codec.HEAD_BYTES - 1) for key in whole_keys])
