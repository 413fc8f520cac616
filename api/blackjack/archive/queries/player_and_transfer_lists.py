"""SQL queries for the lists that Redis has no index for: players, transfers and display names."""

import json

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.queries.history import History
from blackjack.archive.schema import display_names, players, transfers


class PlayerAndTransferLists(History):
    """Each query returns its items by position. The last position is where the next page starts."""

    def players(self, count: int, below: str | None) -> dict[str, str]:
        """The players' ids, newest first."""
        player = players.c
        query = sa.select(player.number, player.id).where(player.book == self._book)
        if below:
            query = query.where(player.number < int(below))
        query = query.order_by(player.number.desc()).limit(count)
        return self._ask(lambda connection: {str(number): id for number, id in connection.execute(query)})

    def transfers(self, player: str | None, count: int, below: str | None) -> dict[str, str]:
        """The transfers' references, newest first."""
        made = transfers.c
        order = (made.created_at, made.ledger_seq)
        whose = made.player == people.number_of(self._book, player) if player else made.book == self._book
        query = sa.select(*order, made.reference).where(whose)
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
