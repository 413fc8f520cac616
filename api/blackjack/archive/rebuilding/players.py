"""Reading a book's players back from SQL, with their protections, their balances and their losses."""

from typing import NamedTuple

import sqlalchemy as sa

from blackjack.archive.schema import (
    free_bets,
    ledger_rows,
    player_currencies,
    player_days,
    players,
    protections,
    round_players,
    rounds,
    sources,
    tournament_entries,
)
from blackjack.archive.writing.sources import Source
from blackjack.engine.bets.loss_limits import LossLimits
from blackjack.engine.views.times import utc_day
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
    documents = {row.player: row.document for row in connection.execute(protected)}
    balances: dict[int, dict[str, int]] = {number: {} for number in numbers}
    last_seqs = dict.fromkeys(numbers, 0)
    for number, currency, balance, seq in connection.execute(_last_balances(source, numbers)):
        if balance is not None:
            balances[number][currency], last_seqs[number] = balance, max(last_seqs[number], seq)

    archived = []
    for number, id, erased_at in found:
        kept, lost = None, {}
        if document := documents.get(number):
            kept = codec.unpack_document(f"{keys.protections(id)} in the archive", document, Protections)
            lost = {name: _lost(connection, number, name, limits) for name, limits in kept.limits.items()}
        archived.append(
            ArchivedPlayer(number, id, erased_at, kept, balances[number], last_seqs[number], lost)
        )
    return archived


def _last_balances(source: Source, numbers: list[int]) -> sa.Select[int, str, int | None, int]:
    """Each of these players' balances, from their last ledger row in its currency, or else an expired one."""
    held, row, theirs = player_currencies.c, ledger_rows.c, ledger_rows.alias("theirs").c
    # With the currency read apart, the search needs only the index by player. Otherwise SQLite walks
    # everyone's rows.
    same = ledger_rows.alias("same").c
    currency = sa.select(same.currency).where(same.source == theirs.source, same.seq == theirs.seq)
    last_seq = sa.select(theirs.seq).where(
        theirs.player == held.player,
        theirs.source == held.source,
        currency.scalar_subquery() == held.currency,
    )
    is_last = row.seq == last_seq.order_by(theirs.seq.desc()).limit(1).scalar_subquery()
    expired_seq = sa.select(sources.c.expired_seq).where(sources.c.id == source.id).scalar_subquery()
    return (
        sa.select(
            held.player,
            held.currency,
            sa.func.coalesce(row.balance_after, held.earlier_balance),
            sa.func.coalesce(row.commit_seq, expired_seq),
        )
        .outerjoin_from(player_currencies, ledger_rows, sa.and_(row.source == held.source, is_last))
        .where(held.player.in_(numbers), held.source == source.id)
    )


def _lost(connection: sa.Connection, player: int, currency: str, limits: LossLimits) -> int:
    day, part = player_days.c, round_players.c
    by_days = sa.select(sa.func.sum(day.net)).where(
        day.player == player, day.currency == currency, day.day >= utc_day(limits.day)
    )
    net = connection.scalar(by_days)
    # On the day of a player's first limit, only the rounds that ended after it count.
    if net is not None and limits.since > limits.day:
        by_rounds = (
            sa.select(sa.func.sum(part.net))
            .join_from(
                round_players, rounds, sa.and_(rounds.c.book == part.book, rounds.c.id == part.round_id)
            )
            .where(part.player == player, rounds.c.currency == currency, rounds.c.ended_at >= limits.since)
            .where(rounds.c.free_bet.is_(None))
        )
        net = connection.scalar(by_rounds)
    terms = (connection, player, currency, max(limits.day, limits.since))
    return -int(net or 0) - _net_of_free_bets(*terms) - _net_of_tournaments(*terms)


def _net_of_tournaments(connection: sa.Connection, player: int, currency: str, since: int) -> int:
    entry = tournament_entries.c
    query = sa.select(sa.func.sum(entry.prize + entry.refund - entry.buy_in)).where(
        entry.player == player, entry.currency == currency, entry.settled_at >= since
    )
    return int(connection.scalar(query) or 0)


def _net_of_free_bets(connection: sa.Connection, player: int, currency: str, since: int) -> int:
    """Rounds of free bets are in no player's totals. A grant changes whenever one of its rounds ends."""
    grant, round, part = free_bets.c, rounds.c, round_players.c
    query = (
        sa.select(sa.func.sum(part.net))
        .join_from(free_bets, rounds, sa.and_(round.book == grant.book, round.free_bet == grant.reference))
        .join(round_players, sa.and_(part.book == round.book, part.round_id == round.id))
        .where(grant.player == player, grant.currency == currency, grant.changed_at >= since)
    )
    return int(connection.scalar(query.where(round.ended_at >= since)) or 0)
