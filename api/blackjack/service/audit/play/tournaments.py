"""Audits tournaments: each entry's chips against its rounds, its money against the ledger, and the prizes."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from blackjack.archive.ledger_entries import IN_THE_ARCHIVE
from blackjack.archive.queries.tournaments import ChipResult, Tournaments
from blackjack.archive.writing.tournaments import StampedEntry
from blackjack.service.archiver.copying.tournaments import is_copy
from blackjack.service.audit.archive import DIFFERS
from blackjack.service.audit.money.entries import check_money
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import RoundRecord
from blackjack.store.format.tournaments import Entrant, Entry, Tournament
from blackjack.store.history import inspection, trimming
from blackjack.store.history.periods import LONGEST_COMMIT_MS
from blackjack.store.play.tournaments import score_of

_BASIS_POINTS = 10_000


def check_tournaments(scope: Scope) -> Iterator[Finding]:
    history = scope.history()
    archived = history.tournament_members(scope.copied.entry, inspection.PAGE) if history else ()
    pages = inspection.index_pages(scope.redis, scope.book, keys.TOURNAMENTS)
    for member, _ in groupby(heapq.merge((member for page in pages for member in page), archived)):
        id = ids.id_in(member)
        yield from scope.guarded(keys.tournament(id), _check_tournament(scope, id))


def _check_tournament(scope: Scope, id: str) -> Iterator[Finding]:
    redis, book, name = scope.redis, scope.book, keys.tournament(id)
    data = inspection.documents(redis, book, [name])[name]
    history = scope.history()
    archive = history.tournaments if history else None
    copy = archive.tournament(id) if archive else None
    if data is None and trimming.was_dropped(redis, book, [name]) == [False]:
        yield scope.fault(name, "has left Redis without a digest, so its id would work again")
        return
    tournament = copy if data is None else codec.unpack_document(name, data, Tournament)
    if tournament is None:
        return
    scope.checked["tournaments"] += 1
    if archive and copy and (columns := archive.wrong_columns(copy)):
        yield scope.fault(name, f"has plain columns that its document does not give: {', '.join(columns)}")
    # The archive lags behind Redis, so the two are compared only once the tournament is over.
    final = archive if copy and copy.over_at is not None and tournament.over_at is not None else None
    if final and copy != replace(tournament, done=0):
        yield scope.fault(name, DIFFERS)

    results = _Results(tournament)
    for page in _pages(scope, tournament, archive if data is None else None):
        scope = scope.for_next_page()
        entries = yield from _read(scope, tournament, page, in_redis=data is not None)
        scope.checked["tournament entries"] += len(entries)
        results.add(entries, len(page))
        found = [*check_money(scope, tournament, entries)]
        if not tournament.has_lost_play:
            found += _check_chips(scope, tournament, entries)
        if data is not None:
            found += _check_indexes(scope, entries)
        if final and scope.is_scanned:
            found += _check_copies(scope, final, tournament, entries)
        yield from _unless_changed(scope, tournament, entries, found, in_redis=data is not None)
    flaws = [*results.flaws(), *_deadline_flaws(scope, tournament)]
    if flaws and _is_unchanged(scope, tournament, in_redis=data is not None):
        yield from (scope.fault(name, flaw) for flaw in flaws)


def _pages(scope: Scope, tournament: Tournament, archive: Tournaments | None) -> Iterator[list[str]]:
    """Pages of the ids of its entries, from the archive if one is given."""
    if archive is None:
        index = keys.tournament_entries(tournament.id)
        for members in inspection.index_pages(scope.redis, scope.book, index):
            yield [ids.ENTRY + member for member in members]
    else:
        yield from archive.entry_ids(tournament.id, inspection.PAGE)


def _read(
    scope: Scope, tournament: Tournament, page: Sequence[str], in_redis: bool
) -> Generator[Finding, None, list[StampedEntry]]:
    if not in_redis:
        history = scope.history()
        return [*history.tournaments.entries(page).values()] if history else []
    entries = []
    stored = inspection.documents(scope.redis, scope.book, [*map(keys.entry, page)])
    for name, data in stored.items():
        try:
            if data is not None:
                entries.append(StampedEntry.of(codec.unpack_document(name, data, Entry), data, tournament))
            elif inspection.exists(scope.redis, scope.book, keys.tournament(tournament.id)):
                yield scope.fault(name, "is missing")
        except Unreadable as error:
            yield scope.unreadable(error)
    return entries


def _is_unchanged(scope: Scope, tournament: Tournament, in_redis: bool) -> bool:
    """False if the tournament has moved on, been trimmed or expired since it was read."""
    if not in_redis:
        history = scope.history()
        return history is not None and history.tournaments.tournament(tournament.id) == tournament
    found = inspection.readable(scope.redis, scope.book, [keys.tournament(tournament.id)], Tournament)
    return [each for each, _ in found.values()] == [tournament]


def _unless_changed(
    scope: Scope, tournament: Tournament, entries: list[StampedEntry], found: list[Finding], in_redis: bool
) -> list[Finding]:
    """Keeps the findings about entries that have not changed since they were read."""
    if not found or not _is_unchanged(scope, tournament, in_redis):
        return []
    if not in_redis:
        return found
    read = {keys.entry(each.entry.id): each.entry for each in entries}
    again = inspection.readable(scope.redis, scope.book, [*read], Entry)
    same = {name for name, (entry, _) in again.items() if entry == read[name]}
    return [finding for finding in found if finding.where in same]


def _check_chips(scope: Scope, tournament: Tournament, entries: list[StampedEntry]) -> Iterator[Finding]:
    # Redis is read first, so that a round which is trimmed meanwhile is found in the archive.
    in_redis = {each.entry.id: _rounds_in_redis(scope, each.entry) for each in entries}
    history = scope.history()
    archived = history.tournaments.chip_results(in_redis, history.link.mark) if history else {}
    for entry, *_ in entries:
        name, results = keys.entry(entry.id), (archived.get(entry.id, {}) | in_redis[entry.id]).values()
        dealt = sum(each.is_dealt for each in results)
        if entry.rounds_played > tournament.rounds:
            yield scope.fault(name, f"has played {entry.rounds_played} rounds, of {tournament.rounds}")
        # A test book's oldest rounds may have expired.
        if scope.is_being_erased(entry) or (dealt < entry.rounds_played and not _has_every_round(scope)):
            continue
        chips = tournament.stack + sum(each.net for each in results)
        if dealt != entry.rounds_played:
            yield scope.fault(name, f"counts {entry.rounds_played} rounds as dealt, but has {dealt}")
        elif chips != entry.total_chips:
            yield scope.fault(name, f"has {entry.total_chips} chips, but its rounds come to {chips}")


def _has_every_round(scope: Scope) -> bool:
    return scope.book.live and not scope.is_partial


def _rounds_in_redis(scope: Scope, entry: Entry) -> dict[str, ChipResult]:
    redis, book, found = scope.redis, scope.book, {}
    since = ids.time_prefix(max(entry.joined_at - LONGEST_COMMIT_MS, 0) * 1000)
    until = ids.time_prefix((entry.settled_at + LONGEST_COMMIT_MS) * 1000) if entry.settled_at else None
    for members in inspection.index_pages(redis, book, keys.player_rounds(entry.player), until, since):
        names = [keys.round(ids.ROUND + member) for member in members]
        for record, _ in inspection.readable(redis, book, names, RoundRecord).values():
            if record.round.entry == entry.id:
                found[record.round.id] = ChipResult.of(record.round)
    return found


def _check_indexes(scope: Scope, entries: list[StampedEntry]) -> Iterator[Finding]:
    redis, book = scope.redis, scope.book
    names = [keys.entrant(entry.tournament, entry.player) for entry, *_ in entries]
    entrants = inspection.readable(redis, book, names, Entrant)
    scores = iter(
        redis.gather(
            [
                ("ZMSCORE", book.key(index), ids.member(entry.id))
                for entry, *_ in entries
                for index in (keys.standings(entry.tournament), keys.player_entries(entry.player))
            ]
        )
    )
    for (entry, *_), entrant in zip(entries, names, strict=True):
        name, [standing], [listed] = keys.entry(entry.id), next(scores), next(scores)
        if standing is None or float(standing) != score_of(entry):
            yield scope.fault(name, "does not have the place in the standings that its chips give")
        if listed is None or entrant not in entrants or entrants[entrant][0].entry != entry.id:
            yield scope.fault(name, f"is not among the entries of {entry.player}")


def _check_copies(
    scope: Scope, archive: Tournaments, tournament: Tournament, entries: list[StampedEntry]
) -> Iterator[Finding]:
    wanted = [each.entry.id for each in entries]
    copies, wrong = archive.entries(wanted), archive.wrong_entry_columns(tournament, wanted)
    for each in entries:
        id, name = each.entry.id, keys.entry(each.entry.id)
        if id not in copies:
            yield scope.fault(name, "is missing from the archive")
        elif not is_copy(copies[id], each):
            yield scope.fault(name, DIFFERS)
        elif wrong.get(id):
            yield scope.fault(name, f"has columns {IN_THE_ARCHIVE} that disagree: {', '.join(wrong[id])}")


def _deadline_flaws(scope: Scope, tournament: Tournament) -> Iterator[str]:
    name = keys.tournament(tournament.id)
    if tournament.over_at is None and inspection.absent_from(scope.redis, scope.book, keys.DEADLINES, [name]):
        yield "is not over, and has no deadline"


class _Results:
    """Works out the ranks and prizes again from the entries' chips. It shares no code with the settlement."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._listed = self._read = self._unsettled = 0
        self._with_chips: Counter[int] = Counter()
        self._given: defaultdict[int | None, set[tuple[int | None, int]]] = defaultdict(set)
        """The ranks and prizes of the settled entries, by their chips. None stands for the unranked."""

    def add(self, entries: list[StampedEntry], listed: int) -> None:
        self._listed += listed
        self._read += len(entries)
        for entry, *_ in entries:
            is_ranked = entry.is_ranked and not self._tournament.is_cancelled
            if is_ranked:
                self._with_chips[entry.total_chips] += 1
            if entry.settled_at is None:
                self._unsettled += 1
            else:
                self._given[entry.total_chips if is_ranked else None].add((entry.rank, entry.prize))

    def flaws(self) -> Iterator[str]:
        tournament, totals = self._tournament, self._tournament.totals
        if totals is None:
            return
        if self._listed != totals.entrants:
            yield f"counts {totals.entrants} entrants, but has {self._listed} entries"
        elif tournament.over_at is not None and self._unsettled:
            yield f"is over, but {self._unsettled} of its entries are not settled"
        elif self._read == self._listed and not tournament.has_lost_play:
            yield from self._prize_flaws()

    def _prize_flaws(self) -> Iterator[str]:
        pool, ahead = self._tournament.buy_in * self._listed, 0
        places = [
            each.amount or pool * (each.pool_basis_points or 0) // _BASIS_POINTS
            for each in self._tournament.prizes
        ]
        if self._given[None] - {(None, 0)}:
            yield "gave a rank or a prize to an entry that is not ranked"
        for chips, count in sorted(self._with_chips.items(), reverse=True):
            due = (ahead + 1, sum(places[ahead : ahead + count]) // count)
            for rank, prize in self._given[chips] - {due}:
                yield f"gave rank {rank} and {prize} for {chips} chips, which earn rank {due[0]} and {due[1]}"
            ahead += count
