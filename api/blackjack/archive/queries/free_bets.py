"""SQL queries for grants of free bets: reading and listing them, and adding up what they cost."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.errors import TooManyRows
from blackjack.archive.queries.history import History
from blackjack.archive.queries.sums import Sums, total
from blackjack.archive.schema import SET_ASIDE, free_bets, players, rounds
from blackjack.archive.statements import in_slices
from blackjack.archive.writing.free_bets import grant_of
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.history.indexes import GrantSearch
from blackjack.store.play.free_bets import grant_links, member_of

_GRANTS = sa.select(free_bets, players.c.id.label("player_id")).join_from(
    free_bets, players, players.c.number == free_bets.c.player
)
_SUMMED = ("bets", "used", "remaining", "cost")


class GrantCopy(NamedTuple):
    entry: int
    grant: FreeBetGrant


class Played(NamedTuple):
    """How many bets a grant's ended rounds have used, and what they cost."""

    used: int = 0
    cost: int = 0


def rounds_that_used_bets(
    connection: sa.Connection, book: str, references: Collection[str], rewinds: Collection[int], after: int
) -> list[Any]:
    """The `id` and `free_bet` of each round that used a bet of these grants, after that outbox entry.

    A round may be current, or set aside by one of these rewinds.
    """
    aside = SET_ASIDE[rounds]
    found: list[Any] = []
    for table, wanted in ((rounds, sa.true()), (aside, aside.c.rewind.in_(rewinds))):
        round = table.c
        theirs = (round.book == book, round.free_bet.in_(references), round.free_bet_used)
        query = sa.select(round.id, round.free_bet).where(wanted, *theirs, round.entry > after)
        found += connection.execute(query).all()
    return found


class FreeBets(History):
    def copies(self, references: Collection[str]) -> dict[str, GrantCopy]:
        """The latest copies of these grants by reference, including grants that Redis still has."""
        ours = _GRANTS.where(free_bets.c.book == self._book)

        def ask(connection: sa.Connection) -> dict[str, GrantCopy]:
            queries = (ours.where(free_bets.c.reference.in_(some)) for some in in_slices(references))
            rows = (row for query in queries for row in connection.execute(query))
            return {row.reference: GrantCopy(row.entry, grant_of(row)) for row in rows}

        return self._ask(ask) if references else {}

    def documents(self, references: Collection[str]) -> dict[str, bytes]:
        """These grants by name, in the form that Redis stores."""
        return {
            keys.free_bet(reference): codec.pack_document(copy.grant, grant_links(copy.grant))
            for reference, copy in self.copies(references).items()
        }

    def pages(self, at_once: int) -> Iterator[list[GrantCopy]]:
        """Every grant of the book, in the order of their references."""
        reference = free_bets.c.reference
        rest = first = _GRANTS.where(free_bets.c.book == self._book).order_by(reference).limit(at_once)
        while page := self._all(rest):
            yield [GrantCopy(row.entry, grant_of(row)) for row in page]
            rest = first.where(reference > page[-1].reference)

    def played(self, references: Collection[str]) -> dict[str, Played]:
        """What the archive's rounds of these grants come to. A grant that has none is left out."""
        round = rounds.c
        sums = (sa.func.sum(sa.cast(round.free_bet_used, sa.Integer)), sa.func.sum(round.free_bet_won))
        query = sa.select(round.free_bet, *sums).where(round.book == self._book).group_by(round.free_bet)
        return {
            reference: Played(int(used), int(cost))
            for some in in_slices(references)
            for reference, used, cost in self._all(query.where(round.free_bet.in_(some)))
        }

    def members(self, search: GrantSearch, count: int, below: str | None) -> list[str]:
        """Like `indexes.members`: the newest `count` matches before the position `below`."""
        row = free_bets.c
        query = sa.select(row.created_at, row.reference).where(*self._matching(search))
        if below:
            position = sa.tuple_(sa.literal(ids.milliseconds_of(below)), sa.literal(ids.id_in(below)))
            query = query.where(sa.tuple_(row.created_at, row.reference) < position)
        newest = query.order_by(row.created_at.desc(), row.reference.desc()).limit(count)
        return [member_of(*each) for each in self._all(newest)]

    def totals(self, search: GrantSearch, now: int, most: int) -> list[dict[str, Any]]:
        """Totals by promotion and game, the latest first. Raises `TooManyRows` if there are over `most`."""
        row = free_bets.c
        is_live = row.revoked_at.is_(None) & (row.expires_at > now)
        remaining = sa.case((is_live, row.bets - row.used - row.in_play), else_=0).label("remaining")
        grants = sa.select(free_bets, remaining).where(*self._matching(search)).subquery()
        key = (grants.c.promotion, grants.c.game, grants.c.currency)
        counted = {
            "grants": sa.func.count(),
            "players": sa.func.count(grants.c.player.distinct()),
            "first_granted_at": sa.func.min(grants.c.created_at),
            "last_granted_at": sa.func.max(grants.c.created_at),
        }

        def ask(connection: sa.Connection) -> list[dict[str, Any]]:
            sums = (part for name in _SUMMED for part in Sums(connection, grants).of(name))
            query = sa.select(*key, *(each.label(name) for name, each in counted.items()), *sums)
            latest_first = query.group_by(*key).order_by(counted["last_granted_at"].desc(), *key)
            found = connection.execute(latest_first.limit(most + 1)).all()
            if len(found) > most:
                raise TooManyRows
            plain = (*(column.name for column in key), *counted)
            return [
                {name: getattr(each, name) for name in plain} | {name: total(each, name) for name in _SUMMED}
                for each in found
            ]

        return self._ask(ask, report=True)

    def _matching(self, search: GrantSearch) -> list[sa.ColumnElement[bool]]:
        row, player = free_bets.c, search.player
        equal = {"promotion": search.promotion, "game": search.game, "currency": search.currency}
        return [
            # A player's number implies the book. Naming the book could make the query walk everyone's grants.
            row.player == people.number_of(self._book, player) if player else row.book == self._book,
            *(row[name] == value for name, value in equal.items() if value is not None),
            *([] if search.since is None else [row.created_at >= search.since]),
            *([] if search.until is None else [row.created_at <= search.until]),
        ]
