"""The copies of external wallets' settings, and how far back each wallet's pending calls go."""

import json
from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa

from blackjack.archive.schema import SET_ASIDE, rewinds, wallet_backlogs, wallet_keys, wallets
from blackjack.archive.statements import insert_rows
from blackjack.outbound.signing import Secrets
from blackjack.store.format.records import ExternalCurrencies, ExternalWallet


def wallet_columns(wallet: ExternalWallet) -> dict[str, Any]:
    """A wallet's columns. The signing secret and the headers' values are left out, as analysts read SQL."""
    return {
        "url": wallet.url,
        "header_names": json.dumps(wallet.header_names),
        "detached": wallet.detached,
        "created_at": wallet.created_at,
    }


def key_columns(listed: ExternalCurrencies) -> dict[str, Any]:
    return {"credit_key": listed.salt}


def wallets_of(connection: sa.Connection, book: str) -> dict[str, ExternalWallet]:
    """The book's wallets by currency. Each waits for a new secret, and for its headers if it had any."""
    rows = connection.execute(wallets.select().where(wallets.c.book == book).order_by(wallets.c.currency))
    return {row.currency: _wallet_without_secrets(row) for row in rows}


def wallets_set_aside(connection: sa.Connection, book: str) -> dict[str, ExternalWallet]:
    """As `wallets_of`, from the latest copies that rewinds have set aside."""
    aside = SET_ASIDE[wallets]
    rows = connection.execute(aside.select().where(aside.c.book == book).order_by(aside.c.rewind))
    return {row.currency: _wallet_without_secrets(row) for row in rows}


def _wallet_without_secrets(row: sa.Row[Any]) -> ExternalWallet:
    return ExternalWallet(
        row.currency,
        row.url,
        Secrets.new(),
        row.created_at,
        row.detached,
        needs_secret=True,
        missing_headers=tuple(json.loads(row.header_names)),
    )


def credit_key(connection: sa.Connection, book: str) -> bytes | None:
    """The key of the hash that makes the ids of the book's closing credits."""
    key: bytes | None = connection.scalar(
        sa.select(wallet_keys.c.credit_key).where(wallet_keys.c.book == book)
    )
    return key


def credit_keys_set_aside(connection: sa.Connection, book: str) -> dict[int, bytes]:
    """The keys that rewinds have set aside, by the rewind's number, oldest first."""
    aside = SET_ASIDE[wallet_keys].c
    query = sa.select(aside.rewind, aside.credit_key).where(aside.book == book).order_by(aside.rewind)
    return {row.rewind: row.credit_key for row in connection.execute(query)}


def note_backlogs(connection: sa.Connection, book: str, pending_since: Mapping[str, int]) -> None:
    """Saves, by currency, a time before which the wallet has accepted every call that SQL knows of.

    It saves nothing while a rewind still awaits its refunds, since Redis has forgotten what was pending.
    """
    if not rewinds_awaiting_refunds(connection, book):
        connection.execute(wallet_backlogs.delete().where(wallet_backlogs.c.book == book))
        for currency, since in pending_since.items():
            insert_rows(connection, wallet_backlogs, [(book, currency, since)])


def restore_backlogs(connection: sa.Connection, book: str, rewind: int | None) -> None:
    """Restores the times saved at a rewind, since the history that comes back had credits pending then."""
    then = sa.select(rewinds.c.pending_since).where(rewinds.c.number == rewind).scalar_subquery()
    later = (wallet_backlogs.c.book == book, wallet_backlogs.c.pending_since > then)
    connection.execute(wallet_backlogs.update().where(*later).values(pending_since=then))


def backlogs_of(connection: sa.Connection, book: str) -> dict[str, int]:
    backlog = wallet_backlogs.c
    query = sa.select(backlog.currency, backlog.pending_since).where(backlog.book == book)
    return {row.currency: row.pending_since for row in connection.execute(query)}


def rewinds_awaiting_refunds(connection: sa.Connection, book: str) -> list[int]:
    query = sa.select(rewinds.c.number).where(rewinds.c.book == book, rewinds.c.awaits_refunds)
    return list(connection.scalars(query))


def note_refunds_listed(connection: sa.Connection, numbers: list[int]) -> None:
    connection.execute(rewinds.update().where(rewinds.c.number.in_(numbers)).values(awaits_refunds=False))
