"""Totals of revenue and of the ledger for each quarter of an hour, counted from the history that is left."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from blackjack.archive.migrations.versions.first import ID, TOTAL, WHOLE
from blackjack.archive.migrations.versions.second import QUARTER_MS

revision = "5"
down_revision = "4"


def upgrade() -> None:
    _add_revenue(_table("rounds"), _table("round_players"))
    _add_ledger(_table("ledger_rows"))


def _table(name: str) -> sa.Table:
    """The table as the database has it now. `schema` may already describe a later revision."""
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _add_revenue(rounds: sa.Table, parts: sa.Table) -> None:
    table = op.create_table(
        "revenue_quarters",
        *_columns(ID, "book"),
        *_columns(WHOLE, "quarter"),
        *_columns(ID, "currency", "game"),
        *_columns(sa.Boolean(), "bot"),
        *_columns(WHOLE, "rounds"),
        *_columns(TOTAL, "staked", "returned", "rake", "net", "house_net"),
        sa.PrimaryKeyConstraint("book", "quarter", "currency", "game", "bot", name="revenue_quarters_key"),
        sqlite_with_rowid=False,
    )
    round, part = rounds.c, parts.c
    game = sa.func.coalesce(round.game, sa.literal_column("''"))
    key = (round.book, _quarter(round.ended_at), round.currency, game, part.bot)
    house_net = sa.case((round.banker.is_(None), part.staked - part.returned), else_=part.rake)
    summed = (part.staked, part.returned, part.rake, part.net, house_net)
    counts = (
        sa.select(*key, sa.func.count(round.id.distinct()), *map(sa.func.sum, summed))
        .join_from(rounds, parts, sa.and_(part.book == round.book, part.round_id == round.id))
        .where(round.status == "settled")
        .group_by(*key)
    )
    op.execute(table.insert().from_select(table.c.keys(), counts))


def _add_ledger(rows: sa.Table) -> None:
    table = op.create_table(
        "ledger_quarters",
        *_columns(ID, "book"),
        *_columns(WHOLE, "quarter"),
        *_columns(ID, "currency", "kind"),
        *_columns(sa.Boolean(), "of_round"),
        *_columns(WHOLE, "postings"),
        *_columns(TOTAL, "amount"),
        sa.PrimaryKeyConstraint(
            "book", "quarter", "currency", "kind", "of_round", name="ledger_quarters_key"
        ),
        sqlite_with_rowid=False,
    )
    row = rows.c
    key = (row.book, _quarter(row.at), row.currency, row.kind, row.round_id.is_not(None))
    counts = (
        sa.select(*key, sa.func.count(), sa.func.sum(row.amount))
        .where(row.kind.not_in(("stake", "payout", "refund")))
        .group_by(*key)
    )
    op.execute(table.insert().from_select(table.c.keys(), counts))


def _columns(type: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, type, nullable=False, autoincrement=False) for name in names]


def _quarter(at: sa.ColumnElement[int]) -> sa.ColumnElement[int]:
    past = at % QUARTER_MS
    return at - past + sa.cast(past > 0, sa.Integer)
