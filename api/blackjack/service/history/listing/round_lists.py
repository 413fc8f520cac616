"""Listing rounds, from the indexes in Redis and then from the archive."""

from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec.structs import replace

from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.round import EndReason, Party, Round
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.load_from_archive import load_from_either_store, trimmed_history
from blackjack.service.core.presenting import readable_table, show_round
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.history.current_archive import require_current_archive
from blackjack.service.history.listing.cursors import DEFAULT_LIMIT, Listing, page
from blackjack.service.history.listing.merging import may_include_trimmed, merged_with_archive
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.history import indexes
from blackjack.store.history.indexes import RoundSearch
from blackjack.store.play.tournaments import tournament_of
from blackjack.store.snapshot import Snapshot

_ABOVE_EVERY_MEMBER = "~"


class RoundFilter(NamedTuple):
    status: Literal["open", "ended"] | None = None
    player: str | None = None
    table: str | None = None
    since: int | None = None
    until: int | None = None
    ended_since: int | None = None
    ended_until: int | None = None
    ruleset: str | None = None
    game: str | None = None
    currency: str | None = None
    end_reason: EndReason | None = None
    min_stake: int | None = None
    min_win: int | None = None
    metadata_key: str | None = None
    metadata_value: str | None = None
    tournament: str | None = None
    limit: int = DEFAULT_LIMIT
    cursor: str | None = None

    def admits(self, round: Round) -> bool:
        party, ended_at = round.party(self.player), round.ended_at or 0
        return (
            self.status in (None, "open" if round.is_open else "ended")
            and self.table in (None, round.table)
            and self.ruleset in (None, round.ruleset)
            and self.game in (None, round.game)
            and self.currency in (None, round.currency)
            and self.tournament in (None, round.tournament)
            and (self.ended_since is None or (not round.is_open and ended_at >= self.ended_since))
            and (self.ended_until is None or (not round.is_open and ended_at <= self.ended_until))
            and (self.player is None or (party is not None and round.takes_part(party)))
            and self.end_reason in (None, round.end_reason)
            and (self.metadata_key is None or round.metadata.get(self.metadata_key) == self.metadata_value)
            and (
                not (self.min_stake or self.min_win)
                or any(self._has_amounts(round, each) for each in round.parties)
            )
        )

    def _has_amounts(self, round: Round, party: Party) -> bool:
        # Chips are not money, so they are found only by a search of their own tournament.
        if round.is_open or self.player not in (None, party.player) or round.tournament != self.tournament:
            return False
        staked = sum(result.staked for result in round.results_of(party.player))
        return staked >= (self.min_stake or 0) and (self.min_win is None or (party.net or 0) >= self.min_win)

    @property
    def may_admit_open_rounds(self) -> bool:
        needs_an_end = (self.end_reason, self.min_stake, self.min_win, self.ended_since, self.ended_until)
        return self.status != "ended" and all(each is None for each in needs_an_end)

    @property
    def needs_the_archives_indexes(self) -> bool:
        """Whether Redis could find the matches only by reading every round of the book."""
        is_search = any((self.end_reason, self.min_stake, self.min_win, self.metadata_key, self.tournament))
        return is_search and not (self.player or self.table or self.status == "open")

    @property
    def search(self) -> RoundSearch:
        return RoundSearch(*(getattr(self, name) for name in RoundSearch._fields))

    def bounds(self, below: str | None) -> tuple[str | None, str | None]:
        """The positions in an index between which the matches lie: the upper one first."""
        least = None if self.since is None else ids.time_prefix(max(self.since, 0) * 1000)
        # The index is in order of opening. A round opens before it ends, so `ended_until` bounds it too.
        tops = [
            ids.time_prefix(max(time + 1, 0) * 1000)
            for time in (self.until, self.ended_until)
            if time is not None
        ]
        return min(filter(None, (below, *tops)), default=None), least

    def smallest_index(self) -> str:
        if self.status == "open" and self.player:
            return keys.player_open_rounds(self.player)
        if self.table:
            return keys.table_rounds(self.table)
        if self.player:
            return keys.player_rounds(self.player)
        return keys.OPEN_ROUNDS if self.status == "open" else keys.ROUNDS


def list_rounds(request: Request, wanted: RoundFilter) -> Reply:
    return page(request, round_listing(request, wanted), wanted.limit, wanted.cursor)


def round_listing(request: Request, wanted: RoundFilter) -> Listing:
    caller = request.caller
    if wanted.table:
        readable_table(
            load_from_either_store(request, [keys.table(wanted.table), *caller.own_account]),
            caller,
            wanted.table,
        )
    elif caller.player:
        if wanted.player not in (None, caller.player):
            raise ServiceRefusal(
                "forbidden", "A player lists only their own rounds, or a table's. Leave out player."
            )
        wanted = wanted._replace(player=caller.player)

    def show(snapshot: Snapshot, member: str) -> View | None:
        round = snapshot.round(ids.ROUND + member)
        if round and wanted.admits(round) and caller.may_play(tournament_of(snapshot, round) or round):
            return show_round(snapshot, caller, round)
        return None

    asks_the_archive = wanted.needs_the_archives_indexes and request.archive is not None

    def members(count: int, below: str | None) -> list[str]:
        nonlocal asks_the_archive
        if asks_the_archive:
            with suppress(ArchiveUnavailable):
                return _found_by_the_archive(request, wanted, count, below)
            # The database is down or behind. The rest of this page reads the rounds in Redis one by one.
            asks_the_archive = False
        return _round_members(request, wanted, count, below)

    return Listing(
        "rounds",
        members,
        lambda member: keys.round(ids.ROUND + member),
        show,
    )


def _round_members(request: Request, wanted: RoundFilter, count: int, below: str | None) -> list[str]:
    redis, book = request.redis, request.caller.book
    below, least = wanted.bounds(below)
    index = [wanted.smallest_index()]
    if wanted.status == "open":
        # Only a table's latest round can be open.
        return indexes.members(
            redis, book, index, 1 if wanted.table and not wanted.player else count, below, least
        )

    # The archive finds the few rounds that opened long before they ended, which spares Redis a long walk.
    least_in_redis = least
    if wanted.ended_since is not None and request.archive:
        history = trimmed_history(request, lambda link: link.scanned_at > 0)
        if history:
            least_in_redis = max(least or "", history.opened_lately(wanted.ended_since))
    in_redis = indexes.members(redis, book, index, count, below, least_in_redis)
    stopped_early = least_in_redis != least and len(in_redis) < count
    return merged_with_archive(
        request,
        in_redis,
        count,
        lambda link: stopped_early or may_include_trimmed(link.newest_round, in_redis, count, least),
        lambda history: history.round_members(wanted.search, count, below, least),
    )


def _found_by_the_archive(request: Request, wanted: RoundFilter, count: int, below: str | None) -> list[str]:
    """The matching rounds that have ended, trimmed or not, and the open rounds if those could match."""
    below, least = wanted.bounds(below)
    # Open rounds are read first, so that one which ends meanwhile is found in the archive.
    index = [keys.OPEN_ROUNDS] if wanted.may_admit_open_rounds else []
    still_open = indexes.members(request.redis, request.caller.book, index, count, below, least)
    queries = require_current_archive(request, up_to_now=True)
    everything = queries._replace(link=replace(queries.link, newest_round=_ABOVE_EVERY_MEMBER)).trimmed
    ended = everything.round_members(wanted.search, count, below, least)
    return sorted({*still_open, *ended}, reverse=True)[:count]
