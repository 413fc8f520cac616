"""Settled rounds added up by when they ended, so that a report costs no more for a busy day.

A `day` is a UTC date, and a `quarter` is a quarter of an hour, as `periods.quarter_of` gives it.
"""

from typing import Any

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Total, Whole, column, metadata, wholes

NO_GAME = ""
"""The `game` of a total whose rounds named only a rule set. A key cannot be null."""


def _player_totals(time: str, type: Any) -> sa.Table:
    return sa.Table(
        f"player_{time}s",
        metadata,
        column("player", Whole, key=True),
        column("currency", Id, key=True),
        column(time, type, key=True),
        column("ruleset", Id, key=True),
        column("bot", sa.Boolean, key=True),
        column("game", Id, key=True),
        column("book", Id),
        *wholes("rounds", "rounds_banked", "hands", "wins", "blackjacks", "pushes", "losses"),
        *(column(name, Total) for name in ("staked", "returned", "net", "rake")),
        column("best_round", Whole),
        sa.Index(f"player_{time}s_by_{time}", "book", "currency", time),
        sqlite_with_rowid=False,
    )


def _house_totals(time: str, type: Any) -> sa.Table:
    return sa.Table(
        f"house_{time}s",
        metadata,
        column("book", Id, key=True),
        column(time, type, key=True),
        column("currency", Id, key=True),
        column("ruleset", Id, key=True),
        column("game", Id, key=True),
        column("rounds", Whole),
        column("initial_bets", Total),
        column("hands_net", Total),
        # Sums of products, for the variance of the edge.
        *(column(name, sa.Double) for name in ("bets_squared", "bets_by_net", "net_squared")),
    )


player_days, player_quarters = _player_totals("day", Id), _player_totals("quarter", Whole)
house_days, house_quarters = _house_totals("day", Id), _house_totals("quarter", Whole)
PLAYER_TOTALS, HOUSE_TOTALS = (player_days, player_quarters), (house_days, house_quarters)

# Totals of settled rounds, with separate rows for people and for bots.
revenue_quarters = sa.Table(
    "revenue_quarters",
    metadata,
    column("book", Id, key=True),
    column("quarter", Whole, key=True),
    column("currency", Id, key=True),
    column("game", Id, key=True),
    column("bot", sa.Boolean, key=True),
    column("rounds", Whole),
    *(column(name, Total) for name in ("staked", "returned", "rake", "net", "house_net")),
    sqlite_with_rowid=False,
)

# The ledger rows that change how much players hold, by their own time. These totals never expire.
ledger_quarters = sa.Table(
    "ledger_quarters",
    metadata,
    column("book", Id, key=True),
    column("quarter", Whole, key=True),
    column("currency", Id, key=True),
    column("kind", Id, key=True),
    column("of_round", sa.Boolean, key=True),
    column("postings", Whole),
    column("amount", Total),
    sqlite_with_rowid=False,
)
