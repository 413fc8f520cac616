"""The query behind a filtered list of rounds. It starts from whichever index narrows the search most."""

from typing import Any

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import round_metadata, round_players, rounds
from blackjack.archive.writing.metadata import digest_of
from blackjack.store.history.indexes import RoundSearch

MOST_TO_SORT = 20_000
"""Up to this many stakes or wins are read from their index and sorted.

With more, they are common enough that walking back through the rounds soon fills a page.
"""

_Condition = sa.ColumnElement[bool]
_PART = round_players.c


def matching(
    connection: sa.Connection, book: str, search: RoundSearch
) -> tuple[sa.Select[Any], sa.ColumnElement[str]]:
    """A query for the ids of the matching rounds, and the expression to bound and order it by."""
    id: sa.ColumnElement[str] = rounds.c.id
    query = sa.select(rounds.c.id).where(*_on_the_round(search))
    amounts = {_PART.staked: search.min_stake, _PART.net: search.min_win}
    # The `+ 0` keeps the planner from these columns' indexes, which only `_with_rare_amount` should use.
    enough = [column + 0 >= least for column, least in amounts.items() if least]
    its_player = sa.and_(_PART.book == rounds.c.book, _PART.round_id == rounds.c.id)
    if search.player:
        id = _PART.round_id
        query = query.join_from(round_players, rounds, its_player)
        query = query.where(_PART.player == people.number_of(book, search.player), *enough)
    elif enough:
        query = query.where(sa.exists().where(its_player, *enough))

    is_narrow = bool(search.player or search.table)
    for column, least in amounts.items():
        if (
            least
            and not is_narrow
            and (found := _with_rare_amount(connection, book, column, least)) is not None
        ):
            query, id, is_narrow = query.join_from(found, rounds, found.c.id == rounds.c.id), found.c.id, True
    if search.metadata_key is not None:
        pair = round_metadata.c
        digest = digest_of(search.metadata_key, search.metadata_value or "")
        has_pair = sa.and_(pair.book == rounds.c.book, pair.round_id == rounds.c.id, pair.digest == digest)
        if is_narrow:
            return query.where(sa.exists().where(has_pair)), id
        return query.join_from(round_metadata, rounds, has_pair), pair.round_id
    return query, id


def _on_the_round(search: RoundSearch) -> list[_Condition]:
    equal = {
        "table_id": search.table,
        "game": search.game,
        "ruleset": search.ruleset,
        "currency": search.currency,
        "tournament": search.tournament,
        "end_reason": search.end_reason,
    }
    conditions = [rounds.c[name] == value for name, value in equal.items() if value is not None]
    if search.end_reason not in (None, "played"):
        # A partial index is used only if the statement itself has its condition.
        conditions.append(rounds.c.end_reason != sa.literal_column("'played'"))
    if (search.min_stake or search.min_win) and not search.tournament:
        conditions.append(rounds.c.tournament.is_(None))
    if search.ended_since is not None:
        conditions.append(rounds.c.ended_at >= search.ended_since)
    if search.ended_until is not None:
        conditions.append(rounds.c.ended_at <= search.ended_until)
    return conditions


def _with_rare_amount(
    connection: sa.Connection, book: str, column: sa.ColumnElement[int], least: int
) -> sa.Subquery | None:
    """The ids of the rounds in which a player's amount reached `least`. None if there are too many."""
    # The indexes hold only amounts above 0.
    in_index = (_PART.book == book, column > sa.literal_column("0"), column >= least)
    one_too_many = sa.select(column).where(*in_index).order_by(column).offset(MOST_TO_SORT).limit(1)
    if connection.scalar(one_too_many) is not None:
        return None
    # With a bare `round_id`, the planner would walk the primary key to have them in order.
    return sa.select((_PART.round_id + "").label("id")).where(*in_index).distinct().subquery()
