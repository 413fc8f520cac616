"""Keeping a copy in SQL of each lasting document: one that stays in Redis and changes, unlike history.

A copy holds the document's latest state, with the outbox entry that brought it. A rewind sets it aside like
any other row, and the scan that follows copies what Redis has instead.

To copy another kind of document, give it a table in `schema.SET_ASIDE` and a line in `KINDS`, and have every
commit that writes or deletes one call `commit.add_to_outbox(Change(name))`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa
from msgspec.structs import replace

from blackjack.archive import people, schema
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.archive.wallets.copies import key_columns, wallet_columns
from blackjack.archive.writing.free_bets import grant_columns
from blackjack.engine.pause import Pause
from blackjack.engine.rules import BUILT_IN
from blackjack.engine.table.state import Table
from blackjack.outbound.headers import NO_HEADERS
from blackjack.outbound.signing import Secrets
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.external_wallets.wallets import currencies_of
from blackjack.store.format import codec
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.games import Game
from blackjack.store.format.ids import TABLE, id_in
from blackjack.store.format.records import (
    Account,
    ExternalCurrencies,
    ExternalWallet,
    Protections,
    Ruleset,
    Suspension,
    TableSetup,
    Webhooks,
)
from blackjack.store.keys import Book

Columns = dict[str, Any]


class Kind(NamedTuple):
    """How one kind of document is copied."""

    key: sa.Column[Any]
    """The column that holds the id. If it is named `player`, it holds the player's number in its place.

    Its table also has `book`, `source` and `entry`.
    """
    type: type[Any]
    stored_as: Callable[[str], str]
    """Gives the document's name in Redis from its id."""
    columns: Callable[[Any], Columns | None]
    """Gives the table's other columns from the document, or None if it needs no row."""
    listed_in: str | None
    """The sorted set in Redis that lists every document of this kind, if there is one."""
    id_of: Callable[[str], str] = str
    """Gives a document's id from its member of that index."""
    unindexed: Callable[[Redis, Book], Sequence[str]] | None = None
    """Gives the ids of documents that may exist though no index lists them."""

    player_columns: tuple[str, ...] = ()
    """Other columns that name a player. `columns` gives the id, and the table holds their number."""
    is_trimmed: bool = False
    """True if a document leaves Redis once it has stopped changing. Its row then stays."""

    @property
    def is_of_players(self) -> bool:
        return self.key.name == "player"


class Copy(NamedTuple):
    entry: int
    kind: Kind
    id: str
    columns: Columns | None
    """None deletes the row."""


def _protection_columns(account: Account) -> Columns | None:
    def end_of(suspension: Suspension | None) -> int | None:
        if suspension is None:
            return None
        return schema.FOREVER if suspension.until is None else suspension.until

    protections = account.protections
    if protections == Protections():
        return None
    return {
        "suspended_until": end_of(account.suspension),
        "excluded_until": end_of(account.exclusion),
        "erasure_asked_at": account.erasure and account.erasure.asked_at,
        "document": codec.pack_document(protections),
    }


def _ruleset_columns(ruleset: Ruleset) -> Columns:
    rules = ruleset.rules and msgspec.json.encode(ruleset.rules).decode()
    return {"archived": ruleset.archived, "rules": rules}


def _version_columns(game: Game) -> Columns:
    plain = ("version", "ruleset", "currency", "bank", "enabled", "updated_at")
    return {"game": game.id, "document": codec.pack_document(game)} | {
        name: getattr(game, name) for name in plain
    }


def _table_columns(table: Table) -> Columns:
    setup = TableSetup(table.coming_settings, table.created_at, table.overflow_of, table.status != "open")
    return {"owner": table.owner, "document": codec.pack_document(setup)}


def _webhooks_columns(webhooks: Webhooks) -> Columns:
    """Each webhook as a rebuild restores it: with no secret and no headers, and waiting for them."""
    waiting = [
        replace(
            each,
            secrets=Secrets(""),
            headers=NO_HEADERS,
            needs_secret=True,
            needs_headers=each.needs_headers or each.headers != NO_HEADERS,
        )
        for each in webhooks.all
    ]
    return {"document": codec.pack_document(Webhooks(waiting))}


def _book_setting(name: str, type: type[Any], columns: Callable[[Any], Columns]) -> Kind:
    """Describes a kind of document that each book has only one of, such as its pause."""
    return Kind(schema.book_settings.c.id, type, str, columns, "", unindexed=lambda _redis, _book: [name])


KINDS = {
    "table-settings": Kind(
        schema.table_settings.c.id,
        Table,
        keys.table,
        _table_columns,
        keys.TABLES,
        id_of=lambda member: TABLE + member,
        player_columns=("owner",),
    ),
    "freebet": Kind(
        schema.free_bets.c.reference,
        FreeBetGrant,
        keys.free_bet,
        grant_columns,
        keys.FREE_BETS,
        id_of=id_in,
        player_columns=("player",),
        is_trimmed=True,
    ),
    "webhooks": _book_setting(keys.WEBHOOKS, Webhooks, _webhooks_columns),
    "pause": _book_setting(keys.MAINTENANCE, Pause, lambda pause: {"document": codec.pack_document(pause)}),
    "ruleset": Kind(
        schema.rulesets.c.id,
        Ruleset,
        keys.ruleset,
        _ruleset_columns,
        keys.RULESETS,
        id_of=id_in,
        unindexed=lambda *_: [*BUILT_IN],
    ),
    "game-ruleset": Kind(schema.rulesets.c.id, Ruleset, keys.ruleset, _ruleset_columns, keys.GAME_RULESETS),
    "game-version": Kind(
        schema.game_versions.c.id, Game, lambda id: f"game-version:{id}", _version_columns, keys.GAME_VERSIONS
    ),
    "outside-wallet": Kind(
        schema.wallets.c.currency,
        ExternalWallet,
        keys.external_wallet,
        wallet_columns,
        listed_in=None,
        unindexed=currencies_of,
    ),
    keys.EXTERNAL_CURRENCIES: Kind(
        schema.wallet_keys.c.id,
        ExternalCurrencies,
        lambda _: keys.EXTERNAL_CURRENCIES,
        key_columns,
        listed_in=None,
        unindexed=lambda *_: [""],
    ),
    "protections": Kind(
        schema.protections.c.player, Account, keys.account, _protection_columns, keys.PLAYERS
    ),
}
"""Each kind, by the start of the name that an outbox entry gives its documents."""


def players_of(copies: Iterable[Copy]) -> list[str]:
    return [copy.id for copy in copies if copy.kind.is_of_players]


def players_named_in(copies: Iterable[Copy]) -> list[str]:
    return [player for copy in copies for player in _named_in(copy).values()]


def _named_in(copy: Copy) -> dict[str, str]:
    columns = copy.columns or {}
    return {name: columns[name] for name in copy.kind.player_columns if columns.get(name)}


def write(
    connection: sa.Connection, book: str, source: int, copies: Collection[Copy], numbers: Mapping[str, int]
) -> None:
    """Replaces each document's row. `copies` must name no document twice."""
    for kind in KINDS.values():
        table = kind.key.table
        ours = {
            numbers[each.id] if kind.is_of_players else each.id: each for each in copies if each.kind is kind
        }
        for some in in_slices(ours):
            connection.execute(table.delete().where(table.c.book == book, kind.key.in_(some)))
            # Another archiver may have finished an erasure since the account was read.
            for number in _erased(connection, some) if kind.is_of_players else ():
                del ours[number]
        rows = (
            {"book": book, kind.key.name: key, "source": source, "entry": copy.entry, **copy.columns}
            | {name: numbers[player] for name, player in _named_in(copy).items()}
            for key, copy in ours.items()
            if copy.columns is not None
        )
        insert_rows(connection, table, [tuple(row[column.name] for column in table.c) for row in rows])


def read(connection: sa.Connection, book: str, kind: Kind, ids: Collection[str]) -> dict[str, Columns]:
    """The copies of these documents by id, in the form that `kind.columns` gives."""
    table = kind.key.table
    others = [column for column in table.c if column.name not in ("book", "source", "entry", kind.key.name)]
    known: Mapping[str, object] = (
        people.known_numbers(connection, book, ids) if kind.is_of_players else {id: id for id in ids}
    )
    id_of = {key: id for id, key in known.items()}
    player_id = sa.select(schema.players.c.id)
    values = [
        player_id.where(schema.players.c.number == each).scalar_subquery()
        if each.name in kind.player_columns
        else each
        for each in others
    ]
    query = sa.select(kind.key, *values).where(table.c.book == book)
    return {
        id_of[row[0]]: {column.name: value for column, value in zip(others, row[1:], strict=True)}
        for some in in_slices(id_of)
        for row in connection.execute(query.where(kind.key.in_(some)))
    }


def forget_player(connection: sa.Connection, book: str, number: int) -> int:
    """Deletes the player's copies, with any that are set aside. Returns how many there were."""
    tables = [kind.key.table for kind in KINDS.values() if kind.is_of_players]
    return sum(
        connection.execute(table.delete().where(table.c.book == book, table.c.player == number)).rowcount
        for table in (*tables, *(schema.SET_ASIDE[each] for each in tables))
    )


def _erased(connection: sa.Connection, numbers: Collection[object]) -> list[int]:
    player = schema.players.c
    query = sa.select(player.number).where(player.number.in_(numbers), player.erased_at.is_not(None))
    return list(connection.scalars(query))
