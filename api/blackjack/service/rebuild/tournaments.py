"""Restoring the tournaments that were not over, and ending them.

A tournament that was still being played is cancelled, since its latest rounds may be lost. One that had ended
is paid out, by its fixed ranks if SQL has them. The ordinary settlement does both, and skips the entries
that SQL has as settled. Another entry may have been paid just before the loss. An external wallet does not
pay it twice, because the closing credit is sent again with the same id.
"""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from blackjack.archive.queries.tournaments import ChipResult, Tournaments, document_of
from blackjack.archive.rebuilding import records
from blackjack.archive.rebuilding import tournaments as archived
from blackjack.archive.writing.tournaments import StampedEntry
from blackjack.service.promotions.tournaments import settlement
from blackjack.service.promotions.tournaments.events import add_tournament_event
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store import keys
from blackjack.store.external_wallets.postings import member_of_round
from blackjack.store.format import ids
from blackjack.store.format.records import Debited, Payer
from blackjack.store.format.tournaments import Entrant, Entry, Tournament
from blackjack.store.outbox.link import read_link
from blackjack.store.play.tournaments import member_of, save_tournament, score_of, tournament_links
from blackjack.store.rebuilding.writing import Writes
from blackjack.store.saving import schedule_now
from blackjack.store.snapshot import IN_PLAY, load

MOST_ENTRIES_TO_SETTLE = 10_000
"""Up to this many entries are settled before the book opens. The sweepers settle any others during play."""


def undo_what_the_ledger_lacks(rebuild: Rebuild) -> None:
    """This must come before the steps that add up tournaments' money."""
    with rebuild.database.writing() as connection:
        archived.undo_beyond_ledger(connection, rebuild.source)


def restore_tournaments(rebuild: Rebuild) -> None:
    redis, book, source = rebuild.redis, rebuild.book, rebuild.source
    link = read_link(redis, book)
    assert link is not None
    queries, external = Tournaments(rebuild.database, book, link), load(redis, book, []).external_currencies
    writes = Writes(redis, book)
    for currency in rebuild.database.ask(partial(archived.currencies_of_prizes, source=source)):
        if currency not in external:
            writes.mark_funded(currency)

    total = rebuild.database.ask(partial(archived.count, source=source))
    newest, left_to_settle = "", MOST_ENTRIES_TO_SETTLE
    for page in archived.pages(rebuild.database, source):
        for tournament in page:
            if tournament.over_at is not None:
                writes.use_reference(keys.tournament(tournament.id), total)
                newest = max(newest, member_of(tournament))
                continue
            entrants = _put_back_entries(rebuild, queries, tournament, tournament.currency in external)
            _hand_to_settlement(rebuild, tournament, entrants)
            if entrants <= left_to_settle and _settle(rebuild, tournament, entrants):
                left_to_settle -= entrants
            else:
                rebuild.left_to_do.append(f"Tournament {tournament.id} is paid out once the service runs.")
        writes.set_fields(keys.ARCHIVE, {"newest_tournament": newest})
        writes.send()


def _put_back_entries(
    rebuild: Rebuild, queries: Tournaments, tournament: Tournament, is_external: bool
) -> int:
    """Writes the tournament's entries to Redis, and returns how many there are."""
    writes, count, currency = Writes(rebuild.redis, rebuild.book), 0, tournament.currency
    for page in _entries(rebuild, queries, tournament):
        for stamped in page:
            entry, name = stamped.entry, keys.entry(stamped.entry.id)
            player, member = entry.player, ids.member(entry.id)
            writes.write("SET", name, document_of(stamped))
            writes.put(keys.entrant(tournament.id, player), Entrant(entry.id), [name])
            writes.index(keys.tournament_entries(tournament.id), member)
            writes.index(keys.player_entries(player), member)
            writes.index(keys.standings(tournament.id), member, score_of(entry))
            if entry.settled_at is None and tournament.buy_in:
                writes.write("HINCRBY", keys.wallet(player), currency + IN_PLAY, tournament.buy_in)
            if entry.settled_at is None and is_external:
                writes.put(keys.debited(entry.id), Debited([Payer(player, None)]))
                writes.index(keys.player_calls(player), member_of_round(currency, entry.id))
        writes.send()
        count += len(page)
    return count


def _entries(rebuild: Rebuild, queries: Tournaments, tournament: Tournament) -> Iterator[list[StampedEntry]]:
    """Pages of the entries, each made to agree with the rounds that SQL has."""
    last_entry = rebuild.source.position.entry
    for page in queries.entry_ids(tournament.id, records.PAGE):
        entries = [*queries.entries(page).values()]
        if tournament.awards is None:
            # An entry's row can count a round that was open, or whose end SQL never saw.
            results = queries.chip_results(page, last_entry)
            entries = [
                each._replace(entry=_recounted(each.entry, tournament, [*results[each.entry.id].values()]))
                for each in entries
            ]
        yield entries


def _recounted(entry: Entry, tournament: Tournament, results: list[ChipResult]) -> Entry:
    if entry.settled_at is not None:
        return entry
    chips = tournament.stack + sum(each.net for each in results)
    return replace(entry, chips=chips, rounds_played=sum(each.is_dealt for each in results))


def _hand_to_settlement(rebuild: Rebuild, tournament: Tournament, entrants: int) -> None:
    name, writes = keys.tournament(tournament.id), Writes(rebuild.redis, rebuild.book)
    writes.put(name, tournament, tournament_links(tournament))
    for index in (keys.TOURNAMENTS, keys.OPEN_TOURNAMENTS):
        writes.index(index, member_of(tournament))
    writes.send()

    was_in_play = tournament.stage == "open"
    resumed = tournament
    if was_in_play or tournament.is_cancelled:
        resumed = replace(resumed, stage="refunding", totals=None)
    elif tournament.totals:
        totals = replace(tournament.totals, entrants=entrants)
        has_lost_play = tournament.has_lost_play or totals != tournament.totals
        resumed = replace(resumed, totals=totals, has_lost_play=has_lost_play)
    with rebuild.commit([name]) as commit:
        save_tournament(commit, resumed)
        schedule_now(commit, [name])
        if was_in_play:
            add_tournament_event(rebuild.redis, commit, "tournament.cancelled", resumed)
    rebuild.restored[f"tournaments to {'refund' if resumed.is_cancelled else 'pay out'}"] += 1
    if was_in_play:
        rebuild.left_to_do.append(
            f"Tournament {tournament.id} is cancelled. Tell its entrants, or create another."
        )


def _settle(rebuild: Rebuild, tournament: Tournament, entrants: int) -> bool:
    """True if the tournament is then over."""
    name = keys.tournament(tournament.id)
    # A turn takes a page of entries, and the settlement goes through them at most twice.
    for _ in range(2 * (entrants // settlement.ENTRIES_A_PAGE + 1)):
        settlement.take_turn(rebuild.redis, rebuild.book, name)
        if load(rebuild.redis, rebuild.book, [name]).need(name, Tournament).over_at is not None:
            return True
    return False
