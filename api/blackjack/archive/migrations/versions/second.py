"""Totals for each quarter of an hour, and even money counted among the blackjacks."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from blackjack.archive.documents import WholeRound
from blackjack.archive.migrations.versions.first import ID, TOTAL, WHOLE
from blackjack.store.format import codec

revision = "2"
down_revision = "1"

QUARTER_MS = 900_000
ROUNDS_AT_ONCE = 1000
_COUNTS = ("hands", "wins", "blackjacks", "pushes", "losses")
_MONEY = ("staked", "returned", "net")


def upgrade() -> None:
    # The new names also stop an archiver of release 1.1 that is still running from adding a round. It would
    # leave that round out of the new totals, and miscount its even money.
    op.alter_column("house_days", "bets_by_bets", new_column_name="bets_squared")
    op.alter_column("house_days", "net_by_net", new_column_name="net_squared")
    rounds, parts = _table("rounds"), _table("round_players")
    _count_even_money(rounds, parts, _table("player_days"))
    _count_even_money(_table("set_aside_rounds"), _table("set_aside_round_players"), None)
    _add_player_quarters(rounds, parts)
    _add_house_quarters(rounds)


def _table(name: str) -> sa.Table:
    """The table as the database has it now. `schema` may already describe a later revision."""
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _count_even_money(rounds: sa.Table, parts: sa.Table, days: sa.Table | None) -> None:
    """Counts even money among the blackjacks. `days` is None for set-aside rounds, which have no totals."""
    connection = op.get_bind()
    for round, player, hands in _even_money(rounds):
        theirs = [parts.c.book == round.book, parts.c.round_id == round.id, parts.c.player == player]
        if days is None:
            theirs.append(parts.c.rewind == round.rewind)
        corrected = parts.update().where(*theirs).values(blackjacks=parts.c.blackjacks + hands)
        bot = connection.scalar(corrected.returning(parts.c.bot))
        if days is not None and bot is not None:
            game = (days.c.currency == round.currency, days.c.ruleset == round.ruleset)
            its_day = (days.c.player == player, days.c.day == round.ended_on, days.c.bot == bot, *game)
            connection.execute(days.update().where(*its_day).values(blackjacks=days.c.blackjacks + hands))


def _even_money(rounds: sa.Table) -> Iterator[tuple[sa.Row[Any], int, int]]:
    """Each round and player who took even money in it, with the number of hands."""
    connection, key, word = op.get_bind(), [*rounds.primary_key], sa.literal(b"even_money", sa.LargeBinary)
    # These documents are not compressed, so the database can pass over those that lack the word.
    if connection.dialect.name == "sqlite":
        has_word = sa.func.instr(rounds.c.document, word) > 0
    else:
        has_word = sa.func.pg_catalog.position(rounds.c.document, word) > 0
    first = rounds.select().where(rounds.c.status == "settled", has_word).order_by(*key).limit(ROUNDS_AT_ONCE)
    rest = first
    while rows := connection.execute(rest).all():
        for row in rows:
            try:
                hands = codec.unpack_document(row.id, row.document, WholeRound).round.hands
            except codec.Unreadable:
                continue  # The audit reports a damaged round, which must not stop an upgrade.
            takers = Counter(
                each.player for each in hands if each.result and each.result.outcome == "even_money"
            )
            yield from ((row, int(player), count) for player, count in takers.items())
        rest = first.where(sa.tuple_(*key) > tuple(getattr(rows[-1], column.name) for column in key))


def _add_player_quarters(rounds: sa.Table, parts: sa.Table) -> None:
    table = op.create_table(
        "player_quarters",
        *_columns(WHOLE, "player"),
        *_columns(ID, "currency"),
        *_columns(WHOLE, "quarter"),
        *_columns(ID, "ruleset"),
        *_columns(sa.Boolean(), "bot"),
        *_columns(ID, "book"),
        *_columns(WHOLE, "rounds", "rounds_banked", *_COUNTS),
        *_columns(TOTAL, *_MONEY),
        *_columns(WHOLE, "best_round"),
        sa.PrimaryKeyConstraint(
            "player", "currency", "quarter", "ruleset", "bot", name="player_quarters_key"
        ),
        sqlite_with_rowid=False,
    )
    round, part = rounds.c, parts.c
    key = (part.player, round.currency, _quarter(rounds), round.ruleset, part.bot, round.book)
    counts = (
        sa.select(
            *key,
            sa.func.count(),
            sa.func.sum(sa.cast(part.banked, sa.Integer)),
            *(sa.func.sum(part[name]) for name in (*_COUNTS, *_MONEY)),
            sa.func.max(part.net),
        )
        .join_from(rounds, parts, sa.and_(part.book == round.book, part.round_id == round.id))
        .where(round.status == "settled")
        .group_by(*key)
    )
    op.execute(table.insert().from_select(table.c.keys(), counts))
    op.create_index("player_quarters_by_quarter", "player_quarters", ["book", "currency", "quarter"])


def _add_house_quarters(rounds: sa.Table) -> None:
    table = op.create_table(
        "house_quarters",
        *_columns(ID, "book"),
        *_columns(WHOLE, "quarter"),
        *_columns(ID, "currency", "ruleset"),
        *_columns(WHOLE, "rounds"),
        *_columns(TOTAL, "initial_bets", "hands_net"),
        *_columns(sa.Double(), "bets_squared", "bets_by_net", "net_squared"),
        sa.PrimaryKeyConstraint("book", "quarter", "currency", "ruleset", name="house_quarters_key"),
    )
    round = rounds.c
    bets, net = sa.cast(round.initial_bets, sa.Double), sa.cast(round.hands_net, sa.Double)
    key = (round.book, _quarter(rounds), round.currency, round.ruleset)
    summed = (round.initial_bets, round.hands_net, bets * bets, bets * net, net * net)
    counts = (
        sa.select(*key, sa.func.count(), *(sa.func.sum(each) for each in summed))
        .where(round.status == "settled", round.banker.is_(None))
        .group_by(*key)
    )
    op.execute(table.insert().from_select(table.c.keys(), counts))


def _columns(type: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, type, nullable=False, autoincrement=False) for name in names]


def _quarter(rounds: sa.Table) -> sa.ColumnElement[int]:
    past = rounds.c.ended_at % QUARTER_MS
    return rounds.c.ended_at - past + sa.cast(past > 0, sa.Integer)
