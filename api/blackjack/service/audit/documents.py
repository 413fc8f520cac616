"""Audits every key of a book by a scan, to find the damaged or stray documents that no index leads to."""

from collections import Counter
from collections.abc import Iterator, Sequence

from blackjack.engine.pause import Pause
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.service.audit.money.external_wallets import check_call, check_queue
from blackjack.service.audit.money.free_bets import check_grant
from blackjack.service.audit.play.bots import check_bots
from blackjack.service.audit.play.games import check_played
from blackjack.service.audit.play.invites import check_code, check_invite
from blackjack.service.audit.play.table_groups import check_group, check_member, check_overflow_tables
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.games import Game, GameCount
from blackjack.store.format.records import (
    Account,
    Adjustment,
    Debited,
    ExternalWallet,
    Invite,
    Ruleset,
    TableGroup,
    TransferRecord,
    WalletCall,
    Webhooks,
)
from blackjack.store.format.tournaments import Entrant
from blackjack.store.history import inspection, ledger
from blackjack.store.keys import Book

_KINDS: dict[str, type] = {
    "player": Account,
    "table": Table,
    "family": TableGroup,
    "invite": Invite,
    "ruleset": Ruleset,
    "game": Game,
    "game-version": Game,
    keys.GAME_COUNT: GameCount,
    "entrant": Entrant,
    "transfer": TransferRecord,
    "adjustment": Adjustment,
    "freebet": FreeBetGrant,
    "outside-wallet": ExternalWallet,
    "wallet-call": WalletCall,
    "debited": Debited,
    keys.WEBHOOKS: Webhooks,
    keys.MAINTENANCE: Pause,
}


def check_documents(redis: Redis, books: Sequence[Book], checked: Counter[str]) -> Iterator[Finding]:
    for book, names in inspection.stored_names(redis, books):
        scope = Scope(redis, book, checked)
        yield from scope.guarded("documents", _check(scope, names))


def _check(scope: Scope, names: list[str]) -> Iterator[Finding]:
    redis, book = scope.redis, scope.book
    owners = [id for kind, id in map(keys.parse, names) if kind == "wallet"]
    for owner in inspection.absent_from(redis, book, keys.PLAYERS, owners):
        if inspection.exists(redis, book, keys.wallet(owner)):
            yield scope.fault(keys.wallet(owner), "belongs to no player")

    transfers: dict[str, int] = {}
    wanted = [name for name in names if keys.parse(name)[0] in _KINDS]
    for name, data in inspection.documents(redis, book, wanted).items():
        if data is None and not inspection.exists(redis, book, name):
            continue  # The document has been trimmed since the scan.
        try:
            record: object = codec.unpack_document(name, data or b"", _KINDS[keys.parse(name)[0]])
        except Unreadable as error:
            yield scope.unreadable(error)
            continue
        if isinstance(record, Table):
            yield from check_member(scope, record)
            yield from check_played(scope, {name: record.settings})
            yield from check_code(scope, record)
        if isinstance(record, Invite):
            yield from check_invite(scope, name, record)
        if isinstance(record, Table | Account):
            yield from check_bots(scope, record)
        if isinstance(record, FreeBetGrant):
            yield from check_grant(scope, record, data or b"")
        if isinstance(record, WalletCall):
            yield from check_call(scope, record, data or b"")
        if isinstance(record, TransferRecord | Adjustment):
            stamps = codec.stamps_of(data or b"")
            transfers[name] = stamps[0].last_seq if stamps else 0
    yield from _check_transfers(scope, transfers)
    for name in names:
        if keys.parse(name)[0] in ("due-calls", "pending-calls"):
            yield from check_queue(scope, name)
    for kind, first in map(keys.parse, names):
        if kind == "family":
            yield from check_group(scope, first)
        elif kind == "twins":
            yield from check_overflow_tables(scope, first)


def _check_transfers(scope: Scope, seqs: dict[str, int]) -> Iterator[Finding]:
    """Checks that each transfer or adjustment has a ledger entry. `check_ledger` compares their contents."""
    entries = ledger.entries_at(scope.redis, scope.book, list(seqs.values()))
    trimmed = ledger.trimmed(scope.redis, scope.book).last_seq if seqs else 0
    for name, entry in zip(seqs, entries, strict=True):
        try:
            found = 0 < entry.last_seq <= trimmed or any(row.referenced == name for row in entry.rows())
        except Unreadable:
            found = bool(entry.fields)
        if not found:
            yield scope.fault(name, "has no entry in the ledger")
