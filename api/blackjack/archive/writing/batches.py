"""Writing one batch of history to SQL, in the same transaction as the source's new position."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace

from blackjack.archive import people, schema
from blackjack.archive.documents import WholeRound
from blackjack.archive.ranking import queue
from blackjack.archive.statements import in_slices, insert_rows, known_references
from blackjack.archive.writing import (
    adjustments,
    balances,
    erasing,
    feed,
    lasting,
    losses,
    metadata,
    open_rounds,
    sources,
    totals,
    tournaments,
    void_reasons,
)
from blackjack.archive.writing.adjustments import MadeAdjustment
from blackjack.archive.writing.sources import Position, Source
from blackjack.archive.writing.tournaments import EntryCopy, TournamentCopy
from blackjack.engine.carryover import Carryover
from blackjack.engine.round import Outcome, Party, Round
from blackjack.engine.table.state import Table
from blackjack.engine.views.times import utc_day
from blackjack.engine.views.view import player_result_view
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Stamp
from blackjack.store.format.records import Change, OutboxEntry, TableLogEntry, TransferRecord
from blackjack.store.history.ledger import Row
from blackjack.store.outbox.feed_notices import FeedNotice

BLACKJACKS: tuple[Outcome, ...] = ("blackjack", "even_money")
WINS: tuple[Outcome, ...] = ("win", *BLACKJACKS)
ROUND_FACTS = schema.rounds.c.keys()[4:-2]
"""The plain columns that a round's document gives."""
_KNOWN_ROUNDS = sa.select(schema.rounds.c.id).where(
    schema.rounds.c.book == sa.bindparam("book"), schema.rounds.c.id.in_(sa.bindparam("ids", expanding=True))
)


class EndedRound(NamedTuple):
    entry: int
    whole: WholeRound
    stamps: list[Stamp]
    next_seed_hash: bytes = bytes(32)


class MadeTransfer(NamedTuple):
    entry: int
    transfer: TransferRecord
    stamp: Stamp


class TableStep(NamedTuple):
    entry: int
    table: str
    step: TableLogEntry


class ClosedTable(NamedTuple):
    entry: int
    table: Table


@dataclass
class ArchiveBatch:
    """The records to write, each with the number of its outbox entry. Writing alters them, so write once."""

    positions: list[Position]
    now: int
    players: list[str] = field(default_factory=list)
    erasures: list[tuple[str, int, int]] = field(default_factory=list)
    """Each erased player's alias, number and check digits."""
    rounds: list[EndedRound] = field(default_factory=list)
    outlines: list[Round] = field(default_factory=list)
    """The outlines of the rounds that have a stake in this batch, and do not end in it."""
    ledger: list[list[Row]] = field(default_factory=list)
    """The rows of each commit."""
    transfers: list[MadeTransfer] = field(default_factory=list)
    adjustments: list[MadeAdjustment] = field(default_factory=list)
    steps: list[TableStep] = field(default_factory=list)
    closed_tables: list[ClosedTable] = field(default_factory=list)
    copies: list[lasting.Copy] = field(default_factory=list)
    tournaments: list[TournamentCopy] = field(default_factory=list)
    tournament_entries: list[EntryCopy] = field(default_factory=list)
    entries: dict[int, OutboxEntry] = field(default_factory=dict)
    """The outbox entries by number, for their actors and feed events."""
    aliases_of: people.AliasesOf | None = None
    added: FeedNotice | None = None
    """A summary of the events that the feed gained. `write` sets it."""


def write(connection: sa.Connection, source: Source, batch: ArchiveBatch) -> Source:
    """Returns the source at its new position. Records that the database already has are left as they are."""
    source, book = sources.move(connection, source, batch.positions[-1]), source.book.id
    # Erasures come first, since a new player may use the same id later in the batch.
    for alias, number, check in batch.erasures:
        erasing.erase_by_number(connection, book, number, check, alias, batch.now)
    rounds = _new_rounds(connection, book, batch.rounds)
    transfers = _new_transfers(connection, book, batch.transfers)
    batch.adjustments = adjustments.only_new(connection, book, batch.adjustments)
    tables = [ClosedTable(entry, sealed(table)) for entry, table in batch.closed_tables]
    numbers = people.to_numbers(
        connection,
        book,
        [
            *(each.whole for each in rounds),
            *batch.outlines,
            *(each.step for each in batch.steps),
            *(each.table for each in tables),
            *(each.stamped.entry for each in batch.tournament_entries),
        ],
        [
            *batch.players,
            *lasting.players_of(batch.copies),
            *lasting.players_named_in(batch.copies),
            *(row.posting.player for rows in batch.ledger for row in rows if row.posting.player),
            *(each.transfer.player for each in transfers),
            *(each.adjustment.player for each in batch.adjustments),
            *(each.actor.player for each in batch.entries.values() if each.actor and each.actor.player),
            *(note.player for each in batch.entries.values() for note in each.notes if note.player),
        ],
        batch.aliases_of,
    )
    insert_rows(connection, schema.entries, [(source.id, *each, batch.now) for each in batch.positions])
    # This comes first, since making a round's row takes the metadata out of the round.
    metadata.add(connection, book, (each.whole.round for each in rounds))
    insert_rows(connection, schema.rounds, [_round_row(source, each) for each in rounds])
    parts = [row for each in rounds for row in parts_of(book, each.whole.round)]
    insert_rows(connection, schema.round_players, parts)
    void_reasons.add(connection, book, (each.whole for each in rounds))
    insert_rows(connection, schema.ledger_rows, list(_ledger_rows(source, batch.ledger, numbers)))
    for table, rows in (
        (schema.transfers, [_transfer_row(source, each, numbers) for each in transfers]),
        (schema.table_steps, [_step_row(source, each) for each in batch.steps]),
        (schema.closed_tables, [_table_row(source, each) for each in tables]),
    ):
        insert_rows(connection, table, rows, skip_repeats=True)
    if seqs := [row.seq for rows in batch.ledger for row in rows]:
        totals.add_ledger(connection, source.id, min(seqs), max(seqs))
    balances.note_currencies(connection, source.id, (row for rows in batch.ledger for row in rows), numbers)
    open_rounds.save(connection, book, batch.outlines, {each.whole.round.id for each in batch.rounds})
    adjustments.add(connection, source, batch.adjustments, numbers)
    lasting.write(connection, book, source.id, batch.copies, numbers)
    tournaments.write_tournaments(connection, source, batch.tournaments)
    tournaments.write_entries(connection, source, batch.tournament_entries)
    played = {player: batch.now + queue.AFTER_PLAY_MS for _, _, player, *_ in parts}
    protected = {numbers[player]: batch.now for player in lasting.players_of(batch.copies)}
    queue.add(connection, book, played | protected)
    if rounds:
        totals.add(connection, source.id, batch.positions[0].entry, batch.positions[-1].entry)
    events = losses.without_duplicates(connection, book, _events(book, batch, rounds, transfers, numbers))
    if events:
        after, last = feed.append(connection, book, events, batch.now)
        batch.added = FeedNotice(after, last, frozenset({event.type for event in events}), frozenset(numbers))
    return source


def _events(
    book: str,
    batch: ArchiveBatch,
    rounds: list[EndedRound],
    transfers: list[MadeTransfer],
    numbers: dict[str, int],
) -> list[feed.Event]:
    """The batch's feed events, in the outbox's order. The rounds must already name players by number."""
    actors = {entry: feed.actor_columns(content.actor, numbers) for entry, content in batch.entries.items()}
    unknown, events = feed.actor_columns(None, numbers), []

    def actor_of(entry: int, name: str) -> tuple[Any, ...]:
        # A record that was found through the ledger has another commit's entry, whose actor is not its own.
        is_named = entry in batch.entries and Change(name) in batch.entries[entry].changes
        return actors[entry] if is_named else unknown

    for entry, whole, _, next_seed_hash in rounds:
        round, actor = whole.round, actors.get(entry, unknown)
        assert round.ended_at is not None
        players = [party.player for party in round.parties if round.takes_part(party)]
        event = feed.event_about(
            book, feed.ROUND_ENDED, round.id, round.ended_at, players, actor, next_seed_hash
        )
        events.append((entry, event))
    for entry, transfer, _ in transfers:
        subject, at, owner = transfer.reference, transfer.created_at, numbers[transfer.player]
        actor = actor_of(entry, keys.transfer(subject))
        events.append((entry, feed.event_about(book, feed.TRANSFER_CREATED, subject, at, [owner], actor)))
    for entry, adjustment, _ in batch.adjustments:
        note = adjustments.note_of(adjustment, keys.Book(book).live)
        actor = actor_of(entry, keys.adjustment(adjustment.reference))
        events.append((entry, feed.event_of(book, note, note.at, None, actor, numbers)))
    for entry, token, _ in batch.positions:
        if content := batch.entries.get(entry):
            for index, note in enumerate(content.notes):
                events.append(
                    (entry, feed.event_of(book, note, content.at, (token, index), actors[entry], numbers))
                )
    return [event for _, event in sorted(events, key=lambda each: (each[0], each[1].at))]


def _new_rounds(connection: sa.Connection, book: str, rounds: list[EndedRound]) -> list[EndedRound]:
    new = {each.whole.round.id: each for each in reversed(rounds)}
    for some in in_slices(new):
        for id in connection.scalars(_KNOWN_ROUNDS, {"book": book, "ids": some}):
            del new[id]
    return sorted(new.values(), key=lambda each: each.entry)


def _new_transfers(connection: sa.Connection, book: str, made: list[MadeTransfer]) -> list[MadeTransfer]:
    new = {each.transfer.reference: each for each in reversed(made)}
    for known in known_references(connection, schema.transfers, book, new):
        del new[known]
    return sorted(new.values(), key=lambda each: each.stamp.last_seq)


def sealed(table: Table) -> Table:
    """A closed table with only the hash of its next seed, since that seed is never revealed."""
    return replace(table, place=Carryover(table.place.next_seed.sealed()), bank_due=None)


def _round_row(source: Source, ended: EndedRound) -> tuple[Any, ...]:
    round = ended.whole.round
    # Metadata goes in a column of its own, where an erasure can clear it.
    as_json, round.metadata = people.as_json(round.metadata), {}
    document = codec.with_stamps(codec.pack_document(ended.whole), ended.stamps)
    return source.book.id, round.id, source.id, ended.entry, *round_facts(round), as_json, document


def round_facts(round: Round) -> tuple[Any, ...]:
    assert round.ended_at is not None
    return (
        round.table,
        round.ruleset,
        round.currency,
        round.status,
        round.end_reason,
        round.banker and int(round.banker),
        round.created_at,
        round.ended_at,
        utc_day(round.ended_at),
        sum([hand.initial_bet for hand in round.hands]),
        sum([hand.result.staked - hand.result.returned for hand in round.hands if hand.result]),
        round.game,
        round.rake,
        round.tournament,
        *((free.grant, free.won, round.uses_up_free_bet) if (free := round.free_bet) else (None, None, None)),
    )


def parts_of(book: str, round: Round) -> Iterator[tuple[Any, ...]]:
    return (_part(book, round, party) for party in round.parties if round.takes_part(party))


def _part(book: str, round: Round, party: Party) -> tuple[Any, ...]:
    played = round.hands_of(party.player) if round.status == "settled" else []
    outcomes = [hand.result.outcome for hand in played if hand.result]
    wins = sum(map(outcomes.count, WINS))
    result = player_result_view(round, party)
    return (
        book,
        round.id,
        int(party.player),
        party.player == round.banker,
        party.bot,
        len(played),
        wins,
        sum(map(outcomes.count, BLACKJACKS)),
        outcomes.count("push"),
        len(played) - wins - outcomes.count("push"),
        result["initial_bet"],
        result["staked"],
        result["returned"],
        party.net or 0,
        party.rake,
    )


def _ledger_rows(
    source: Source, commits: list[list[Row]], numbers: dict[str, int]
) -> Iterator[tuple[Any, ...]]:
    id, book = source.id, source.book.id
    for rows in commits:
        for seq, at, posting, balance_after, round, reference in rows:
            player = numbers[posting.player] if posting.player else None
            money = (posting.amount, posting.currency, balance_after)
            yield id, seq, book, rows[-1].seq, at, posting.kind, player, *money, round, reference


def _transfer_row(source: Source, made: MadeTransfer, numbers: dict[str, int]) -> tuple[Any, ...]:
    entry, transfer, stamp = made
    return (
        source.book.id,
        transfer.reference,
        source.id,
        entry,
        stamp.last_seq,
        numbers[transfer.player],
        transfer.direction,
        transfer.amount,
        transfer.currency,
        people.as_json(transfer.metadata),
        stamp.balance_after,
        transfer.created_at,
    )


def _step_row(source: Source, taken: TableStep) -> tuple[Any, ...]:
    events = taken.step.batch
    return (
        source.book.id,
        taken.table,
        events.last_seq,
        source.id,
        taken.entry,
        events.at,
        codec.pack_entry(taken.step),
    )


def _table_row(source: Source, closed: ClosedTable) -> tuple[Any, ...]:
    entry, table = closed
    settings, document = table.settings, codec.pack_document(table)
    return source.book.id, table.id, source.id, entry, settings.ruleset, document, settings.game
