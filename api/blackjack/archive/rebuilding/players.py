"""Reading a book's players back from SQL, with their protections, their balances and their losses."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive.rebuilding import losses
from blackjack.archive.schema import ledger_rows, player_currencies, players, protections, sources
from blackjack.archive.writing.sources import Source
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Protections


class ArchivedPlayer(NamedTuple):
    number: int
    id: str
    erased_at: int | None
    protections: Protections | None
    balances: dict[str, int]
    last_seq: int
    """The end of the last commit that moved their money. 0 if none has."""
    lost: dict[str, int]
    """By currency, their net loss on the day that their loss limits are counting."""


def count(connection: sa.Connection, source: Source) -> int:
    return connection.scalar(sa.select(sa.func.count()).where(players.c.book == source.book.id)) or 0


def page(connection: sa.Connection, source: Source, after: int, size: int) -> list[ArchivedPlayer]:
    """The players whose numbers follow `after`."""
    player, book = players.c, source.book.id
    if connection.dialect.name == "postgresql":
        # With many currencies a page looks costly enough to compile, which takes longer than to read it.
        connection.exec_driver_sql("SET LOCAL jit = off")
    query = sa.select(player.number, player.id, player.erased_at).where(
        player.book == book, player.number > after
    )
    found = connection.execute(query.order_by(player.number).limit(size)).all()
    if not found:
        return []
    numbers = [each.number for each in found]
    protected = sa.select(protections.c.player, protections.c.document).where(
        protections.c.book == book, protections.c.player.between(numbers[0], numbers[-1])
    )
    stored = {row.player: row.document for row in connection.execute(protected)}
    kept = {
        number: codec.unpack_document(f"{keys.protections(id)} in the archive", stored[number], Protections)
        for number, id, _ in found
        if number in stored
    }
    balances: dict[int, dict[str, int]] = {number: {} for number in numbers}
    last_seqs = dict.fromkeys(numbers, 0)
    for number, currency, balance, seq in connection.execute(_last_balances(source, numbers[0], numbers[-1])):
        if balance is not None:
            balances[number][currency], last_seqs[number] = balance, max(last_seqs[number], seq)
    lost = losses.counted(connection, {number: each.limits for number, each in kept.items()})
    return [
        ArchivedPlayer(
            number, id, erased_at, kept.get(number), balances[number], last_seqs[number], lost[number]
        )
        for number, id, erased_at in found
    ]


def _last_balances(source: Source, first: int, last: int) -> sa.Select[int, str, int | None, int]:
    """Each balance of that range of players, from its last ledger row, or else from an expired one."""
    held, row, theirs = player_currencies.c, ledger_rows.c, ledger_rows.alias("theirs").c

    # The ledger is never joined, since PostgreSQL would then read all of it for each page of players.
    def of_row(column: sa.Column[Any], seq: sa.ColumnElement[int]) -> sa.ScalarSelect[Any]:
        found = sa.select(column).where(row.source == source.id, row.seq == seq)
        return found.correlate_except(ledger_rows).scalar_subquery()

    # The currency is read in a subquery, so that the search needs only the index by player. Otherwise SQLite
    # walks everyone's rows.
    in_currency = sa.select(theirs.seq).where(
        theirs.player == held.player,
        theirs.source == held.source,
        of_row(row.currency, theirs.seq) == held.currency,
    )
    last_seq = in_currency.order_by(theirs.seq.desc()).limit(1).correlate(player_currencies).scalar_subquery()
    expired_seq = sa.select(sources.c.expired_seq).where(sources.c.id == source.id).scalar_subquery()
    return sa.select(
        held.player,
        held.currency,
        sa.func.coalesce(of_row(row.balance_after, last_seq), held.earlier_balance),
        sa.func.coalesce(of_row(row.commit_seq, last_seq), expired_seq),
    ).where(held.player.between(first, last), held.source == source.id)
