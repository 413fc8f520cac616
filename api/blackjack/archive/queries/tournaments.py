"""SQL queries for tournaments, their entries and standings, and what each one cost."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, TypeAlias

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.queries.history import History
from blackjack.archive.queries.sums import Sums, total
from blackjack.archive.schema import (
    round_players,
    rounds,
    tournament_entries,
    tournament_quarters,
    tournaments,
)
from blackjack.archive.statements import in_slices
from blackjack.archive.writing.tournaments import StampedEntry, derived_columns, entry_in, tournament_columns
from blackjack.engine.round import Round
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Stamp
from blackjack.store.format.records import RoundRecord
from blackjack.store.format.tournaments import Entrant, Tournament
from blackjack.store.history.indexes import TournamentSearch
from blackjack.store.play.tournaments import entry_links, tournament_links

Place: TypeAlias = tuple[int, str]
"""An entry's place in the standings: its score, and then its id."""

_ENTRY, _TOURNAMENT = tournament_entries.c, tournaments.c
HAS_BUY_INS_OR_PRIZES = (tournament_quarters.c.buy_ins != 0) | (tournament_quarters.c.prizes != 0)
"""Whether a total counts as revenue: it does not if it has no buy-ins and no prizes."""
_OF_MONEY = ("buy_ins", "prizes", "refunds")


class ChipResult(NamedTuple):
    """What an ended round did to an entry's chips."""

    net: int
    is_dealt: bool

    @classmethod
    def of(cls, round: Round) -> "ChipResult":
        return cls(round.parties[0].net or 0, bool(round.cards_dealt))


class Tournaments(History):
    """Reads the latest rows, including those that Redis still has. Only a finished tournament is trimmed."""

    def tournament(self, id: str) -> Tournament | None:
        return next(iter(self.newest(TournamentSearch(tournament=id), 1, None)), None)

    def newest(self, search: TournamentSearch, count: int, below: str | None) -> list[Tournament]:
        """The latest tournaments to be created, before the member `below` of the index in Redis."""
        query = self._newest(sa.select(_TOURNAMENT.id, _TOURNAMENT.document), search, count, below)
        return [tournament_in(row) for row in self._all(query)]

    def members(self, search: TournamentSearch, count: int, below: str | None) -> list[str]:
        """Like `newest`, but returns each tournament as a member of the index in Redis."""
        query = self._newest(sa.select(_TOURNAMENT.created_at, _TOURNAMENT.id), search, count, below)
        return [ids.time_prefix(row.created_at * 1000) + row.id for row in self._all(query)]

    def _newest(
        self, query: sa.Select[Any], search: TournamentSearch, count: int, below: str | None
    ) -> sa.Select[Any]:
        equal = {
            "id": search.tournament,
            "game": search.game,
            "currency": search.currency,
        }
        query = query.where(
            _TOURNAMENT.book == self._book,
            *(_TOURNAMENT[name] == value for name, value in equal.items() if value is not None),
        )
        if search.since is not None:
            query = query.where(_TOURNAMENT.ends_at >= search.since)
        if search.until is not None:
            query = query.where(_TOURNAMENT.ends_at <= search.until)
        if below:
            bound = _pair(ids.milliseconds_of(below), ids.id_in(below))
            query = query.where(sa.tuple_(_TOURNAMENT.created_at, _TOURNAMENT.id) < bound)
        return query.order_by(_TOURNAMENT.created_at.desc(), _TOURNAMENT.id.desc()).limit(count)

    def last_outbox_entry(self, id: str) -> int | None:
        """The outbox entry that brought the latest change to a tournament or any of its entries."""
        latest = sa.union_all(
            sa.select(_TOURNAMENT.entry).where(_TOURNAMENT.book == self._book, _TOURNAMENT.id == id),
            sa.select(_ENTRY.entry).where(*self._entries_of(id)),
        ).subquery()
        query = sa.select(sa.func.max(latest.c.entry))
        last: int | None = self._ask(lambda connection: connection.scalar(query), report=True)
        return last

    def entries(self, wanted: Collection[str]) -> dict[str, StampedEntry]:
        """These entries, by id."""
        queries = (
            tournament_entries.select().where(_ENTRY.book == self._book, _ENTRY.id.in_(some))
            for some in in_slices(wanted)
        )
        return {each.entry.id: each for query in queries for each in self._entries(query)}

    def entries_of_player(self, player: str, count: int, after: str = "") -> list[StampedEntry]:
        """The player's entries, in the order in which they joined."""
        theirs = tournament_entries.select().where(_ENTRY.player == people.number_of(self._book, player))
        return self._entries(theirs.where(_ENTRY.id > after).order_by(_ENTRY.id + "").limit(count))

    def entry_members(self, player: str, count: int, below: str | None) -> list[str]:
        """The player's latest entries before the member `below`, as members of their index in Redis."""
        query = sa.select(_ENTRY.id).where(_ENTRY.player == people.number_of(self._book, player))
        if below:
            query = query.where(_ENTRY.id < ids.ENTRY + below)
        return [ids.member(row.id) for row in self._all(query.order_by((_ENTRY.id + "").desc()).limit(count))]

    def standings(
        self, tournament: str, count: int, after: Place | None = None, *, backwards: bool = False
    ) -> list[StampedEntry]:
        """The entries that follow a place in the standings. With `backwards`, those before, nearest first."""
        place, order = sa.tuple_(_ENTRY.score, _ENTRY.id), sa.desc if backwards else sa.asc
        query = tournament_entries.select().where(*self._entries_of(tournament))
        if after:
            query = query.where(place < _pair(*after) if backwards else place > _pair(*after))
        return self._entries(query.order_by(order(_ENTRY.score), order(_ENTRY.id)).limit(count))

    def entry_ids(self, tournament: str, at_once: int) -> Iterator[list[str]]:
        """Pages of the ids of all its entries, in the order of the standings."""
        place = (_ENTRY.score, _ENTRY.id)
        rest = first = sa.select(*place).where(*self._entries_of(tournament)).order_by(*place).limit(at_once)
        while page := self._all(rest):
            yield [row.id for row in page]
            rest = first.where(sa.tuple_(*place) > _pair(*page[-1]))

    def documents(self, names: Collection[str]) -> dict[str, bytes]:
        """The named tournaments, entries and entrants, in the form that Redis stores."""
        wanted: defaultdict[str, list[str]] = defaultdict(list)
        for kind, id in map(keys.parse, names):
            # PostgreSQL refuses a NUL, and no id has one.
            wanted[kind] += [] if "\0" in id else [id]
        found = {}
        for some in in_slices(wanted["tournament"]):
            query = tournaments.select().where(_TOURNAMENT.book == self._book, _TOURNAMENT.id.in_(some))
            for tournament in map(tournament_in, self._all(query)):
                found[keys.tournament(tournament.id)] = codec.pack_document(
                    tournament, tournament_links(tournament)
                )
        entries = [*self.entries(wanted["entry"]).values()]
        by_player: defaultdict[str, list[str]] = defaultdict(list)
        for its_tournament, _, player in (id.partition(":") for id in wanted["entrant"]):
            by_player[player].append(its_tournament)
        for player, joined in by_player.items():
            theirs = (_ENTRY.player == people.number_of(self._book, player), _ENTRY.tournament.in_(joined))
            for each in self._entries(tournament_entries.select().where(*theirs)):
                entries.append(each)
                found[keys.entrant(each.entry.tournament, player)] = codec.pack_document(
                    Entrant(each.entry.id), [keys.entry(each.entry.id)]
                )
        return found | {keys.entry(each.entry.id): document_of(each) for each in entries}

    def money(self, wanted: Collection[str]) -> defaultdict[str, Counter[str]]:
        """By tournament: its number of `entrants`, and the buy-ins, prizes and refunds of settled entries."""
        row = tournament_quarters.c

        def ask(connection: sa.Connection) -> defaultdict[str, Counter[str]]:
            found: defaultdict[str, Counter[str]] = defaultdict(Counter)
            sums = Sums(connection, tournament_quarters)
            query = sa.select(
                row.tournament, *(part for name in ("entries", *_OF_MONEY) for part in sums.of(name))
            )
            for each in connection.execute(
                query.where(row.book == self._book, row.tournament.in_(wanted)).group_by(row.tournament)
            ):
                found[each.tournament].update({name: total(each, name) for name in _OF_MONEY})
                found[each.tournament]["entrants"] = total(each, "entries")
            # Once a tournament is over, the totals have counted every entry.
            not_over = sa.select(_TOURNAMENT.id).where(
                _TOURNAMENT.book == self._book, _TOURNAMENT.id.in_(wanted), _TOURNAMENT.over_at.is_(None)
            )
            for id in connection.scalars(not_over).all():
                count = sa.select(sa.func.count()).where(*self._entries_of(id))
                found[id]["entrants"] = connection.execute(count).scalar_one()
            return found

        return self._ask(ask, report=True, snapshot=True)

    def chip_results(
        self, entries: Collection[str], last_entry: int
    ) -> defaultdict[str, dict[str, ChipResult]]:
        """The rounds of these entries, up to outbox entry `last_entry`: by entry, and then by round."""
        part = round_players.c
        # A round's id begins with its time, as an entry's does, so the player's earlier rounds are not read.
        since_joining = part.round_id >= ids.ROUND + sa.func.substr(_ENTRY.id, len(ids.ENTRY) + 1, 8)
        query = (
            sa.select(_ENTRY.id, part.round_id, rounds.c.document)
            .join_from(
                tournament_entries, round_players, sa.and_(part.player == _ENTRY.player, since_joining)
            )
            .join(rounds, sa.and_(rounds.c.book == part.book, rounds.c.id == part.round_id))
            .where(
                _ENTRY.book == self._book,
                _ENTRY.id.in_(entries),
                rounds.c.tournament + "" == _ENTRY.tournament,
                rounds.c.entry + 0 <= last_entry,
            )
        )
        found: defaultdict[str, dict[str, ChipResult]] = defaultdict(dict)
        for entry, id, document in self._all(query):
            found[entry][id] = ChipResult.of(
                codec.unpack_document(keys.round(id), document, RoundRecord).round
            )
        return found

    def wrong_columns(self, tournament: Tournament) -> list[str]:
        """The plain columns of a tournament's row that disagree with its document."""
        query = tournaments.select().where(_TOURNAMENT.book == self._book, _TOURNAMENT.id == tournament.id)
        return [
            name
            for row in self._all(query)
            for name, value in tournament_columns(tournament_in(row)).items()
            if name != "document" and getattr(row, name) != value
        ]

    def wrong_entry_columns(self, tournament: Tournament, entries: Collection[str]) -> dict[str, list[str]]:
        """By entry, the columns of its row that do not follow from the others and from its tournament."""
        query = tournament_entries.select().where(_ENTRY.book == self._book, _ENTRY.id.in_(entries))
        return {
            row.id: [
                name
                for name, value in derived_columns(entry_in(row).entry, tournament).items()
                if getattr(row, name) != value
            ]
            for row in self._all(query)
        }

    def _entries_of(self, tournament: str) -> tuple[sa.ColumnElement[bool], ...]:
        return _ENTRY.book == self._book, _ENTRY.tournament == tournament

    def _entries(self, query: sa.Select[Any]) -> list[StampedEntry]:
        def ask(connection: sa.Connection) -> list[StampedEntry]:
            found = [entry_in(row) for row in connection.execute(query)]
            people.from_numbers(connection, [each.entry for each in found])
            return found

        return self._ask(ask)


def document_of(stamped: StampedEntry) -> bytes:
    """An entry in the form that Redis stores. Nothing reads the balance in its stamps, so SQL has none."""
    packed = codec.pack_document(stamped.entry, entry_links(stamped.entry))
    return codec.with_stamps(packed, [Stamp(seq, 0) for seq in stamped.seqs])


def tournament_in(row: sa.Row[Any]) -> Tournament:
    return codec.unpack_document(f"{keys.tournament(row.id)} in the archive", row.document, Tournament)


def _pair(number: int, id: str) -> sa.Tuple:
    return sa.tuple_(sa.literal(number, sa.BigInteger), sa.literal(id))
