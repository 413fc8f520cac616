"""Audits each account's count of its seats as a bot, which is what stops others from acting as that bot."""

from collections.abc import Iterator
from contextlib import suppress

from blackjack.engine.table.state import Table
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Account
from blackjack.store.history import inspection

READINGS = 3
"""An account and its tables are not read at one instant, so a fault counts only if this many reads agree."""


def check_bots(scope: Scope, record: Table | Account) -> Iterator[Finding]:
    """Checks an account whose count is above 0, or those of a table's bots whose count is 0."""
    with suppress(Unreadable):  # `check_documents` reports a damaged document.
        if isinstance(record, Table):
            players = [seat.player for seat in record.bots if not _counted(scope, seat.player)]
        else:
            players = [record.player] if record.bot_seats else []
        for player in players:
            counted, tables = first = _reading(scope, player)
            if counted != len(tables) and all(_reading(scope, player) == first for _ in range(READINGS - 1)):
                flaw = f"counts its seats as a bot as {counted}, but has {len(tables)}"
                yield scope.fault(keys.account(player), flaw)


def _reading(scope: Scope, player: str) -> tuple[int, list[str]]:
    redis, book = scope.redis, scope.book
    counted, tables = _counted(scope, player), []
    for page in inspection.index_pages(redis, book, keys.player_tables(player)):
        stored = inspection.documents(redis, book, [keys.table(ids.TABLE + member) for member in page])
        found = (codec.unpack_document(name, data, Table) for name, data in stored.items() if data)
        tables += [table.id for table in found if any(seat.player == player for seat in table.bots)]
    return counted, tables


def _counted(scope: Scope, player: str) -> int:
    name = keys.account(player)
    data = inspection.documents(scope.redis, scope.book, [name])[name]
    return codec.unpack_document(name, data, Account).bot_seats if data else 0
