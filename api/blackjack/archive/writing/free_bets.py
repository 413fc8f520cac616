"""Turning a grant of free bets into the columns of its row, and back."""

from typing import Any

import sqlalchemy as sa

from blackjack.store.format.free_bets import FreeBetGrant


def grant_columns(grant: FreeBetGrant) -> dict[str, Any]:
    terms = ("player", "promotion", "game", "currency", "amount", "created_at", "expires_at")
    state = ("used", "cost", "changed_at", "revoked_at")
    return {name: getattr(grant, name) for name in (*terms, *state)} | {
        "bets": grant.count,
        "in_play": len(grant.open_rounds),
        "open_rounds": " ".join(grant.open_rounds) or None,
        "lost_rounds": " ".join(grant.lost_rounds) or None,
    }


def grant_of(row: sa.Row[Any]) -> FreeBetGrant:
    """The grant that a row holds. The row must also have `player_id`."""
    return FreeBetGrant(
        row.reference,
        row.player_id,
        row.game,
        row.currency,
        row.amount,
        row.bets,
        row.expires_at,
        row.promotion,
        row.created_at,
        row.changed_at,
        row.used,
        (row.open_rounds or "").split(),
        row.cost,
        row.revoked_at,
        (row.lost_rounds or "").split(),
    )
