"""SQL queries for the lists that Redis has no index for, such as those of players and transfers."""

import json
from typing import Any

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.queries.history import History
from blackjack.archive.schema import adjustments, display_names, players, protections, transfers
from blackjack.store.history.indexes import MoneySearch, PlayerSearch, PlayerStatus


class PlayerAndTransferLists(History):
    """Each query returns its items by position. The last position is where the next page starts."""

    def players(self, search: PlayerSearch, now: int, count: int, reached: str | None) -> dict[str, str]:
        """The players' ids: newest first, or with an `id_prefix` in the order of the ids."""
        player, held = players.c, protections.c
        query: sa.Select[*tuple[Any, ...]] = sa.select(player.id).where(player.book == self._book)
        number = player.number
        theirs = sa.and_(held.book == self._book, held.player == player.number)
        if search.status == "active":
            kept_out = (
                (held.suspended_until > now)
                | (held.excluded_until > now)
                | held.erasure_asked_at.is_not(None)
            )
            query = query.where(player.erased_at.is_(None), ~sa.exists().where(theirs, kept_out))
        elif search.status:
            query = query.join_from(protections, players, theirs).where(_has_status(search.status, now))
            number = held.player
        if search.id_prefix:
            # A range, unlike LIKE, has no wildcards and heeds case on both databases. Ids are ASCII.
            first = (
                player.id > reached
                if reached and reached >= search.id_prefix
                else player.id >= search.id_prefix
            )
            query = (
                query.add_columns(player.id)
                .where(first, player.id < search.id_prefix + "\x7f")
                .order_by(player.id)
            )
        else:
            query = (
                query.add_columns(number)
                .where(number < int(reached) if reached else sa.true())
                .order_by(number.desc())
            )
        return self._ask(
            lambda connection: {str(position): id for id, position in connection.execute(query.limit(count))}
        )

    def transfers(self, search: MoneySearch, count: int, below: str | None) -> dict[str, str]:
        return self._references(transfers, search, count, below)

    def adjustments(self, search: MoneySearch, count: int, below: str | None) -> dict[str, str]:
        return self._references(adjustments, search, count, below)

    def _references(
        self, table: sa.Table, search: MoneySearch, count: int, below: str | None
    ) -> dict[str, str]:
        """The references of the matching rows, newest first."""
        made, player = table.c, search.player
        order = (made.created_at, made.ledger_seq)
        whose = made.player == people.number_of(self._book, player) if player else made.book == self._book
        query = sa.select(*order, made.reference).where(whose)
        for name, value in (("currency", search.currency), ("direction", search.direction)):
            if value is not None:
                # Beside a player, `+ ""` keeps the planner to the index by player, which is far narrower.
                query = query.where((made[name] + "" if player else made[name]) == value)
        if search.since is not None:
            query = query.where(made.created_at >= search.since)
        if search.until is not None:
            query = query.where(made.created_at <= search.until)
        if below:
            query = query.where(sa.tuple_(*order) < tuple(map(int, below.split("-"))))
        query = query.order_by(*(column.desc() for column in order)).limit(count)
        return self._ask(
            lambda connection: {f"{at}-{seq}": reference for at, seq, reference in connection.execute(query)}
        )

    def display_names(self, player: str, count: int, above: str) -> dict[str, str]:
        """The names that the player has used at tables, in the order of their positions."""
        name = display_names.c
        query = (
            sa.select(name.name)
            .where(name.player == people.number_of(self._book, player), name.name > above)
            .order_by(name.name)
            .limit(count)
        )
        return self._ask(lambda connection: {each: json.loads(each) for each in connection.scalars(query)})


def _has_status(status: PlayerStatus, now: int) -> sa.ColumnElement[bool]:
    """A player who is both suspended and excluded counts as excluded."""
    held = protections.c
    if status == "excluded":
        return held.excluded_until > now
    return sa.and_(held.suspended_until > now, sa.func.coalesce(held.excluded_until, 0) <= now)
