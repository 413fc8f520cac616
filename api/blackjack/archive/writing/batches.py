"""A stretch of an outbox, with all that it names, written together with the source's new position."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import sqlalchemy as sa
from msgspec.structs import replace

from blackjack.archive import people, schema
from blackjack.archive.documents import WholeRound
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.archive.writing import erasing, feed, losses, sources, totals, void_reasons
from blackjack.archive.writing.sources import Position, Source
from blackjack.engine.carryover import Carryover
from blackjack.engine.round import Outcome, Party, Round
from blackjack.engine.table.state import Table
from blackjack.engine.views.times import utc_day
from blackjack.engine.views.view import player_result_view
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Stamp
from blackjack.store.format.records import Change, OutboxEntry, OutsideTransfer, TableLogEntry
from blackjack.store.history.ledger import Row
from blackjack.store.outbox.feed_notices import Stretch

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
    transfer: OutsideTransfer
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
    """Each thing comes with the number of the outbox entry that brought it. Writing uses them up."""

    positions: list[Position]
    now: int
    players: list[str] = field(default_factory=list)
    erasures: list[tuple[str, int, int]] = field(default_factory=list)
    """Alias, number and check digits."""
    rounds: list[EndedRound] = field(default_factory=list)
    ledger: list[list[Row]] = field(default_factory=list)
    """The rows of each commit."""
    transfers: list[MadeTransfer] = field(default_factory=list)
    steps: list[TableStep] = field(default_factory=list)
    closed_tables: list[ClosedTable] = field(default_factory=list)
    news: dict[int, OutboxEntry] = field(default_factory=dict)
    """By entry, for its actor and its notes."""
    aliases_of: people.AliasesOf | None = None
    added: Stretch | None = None
    """Once it is written, what the feed gained."""


def write(connection: sa.Connection, source: Source, haul: ArchiveBatch) -> Source:
    """Whatever is here already, because a scan found it too, stays as it is."""
    source, book = sources.move(connection, source, haul.positions[-1]), source.book.id
    # First, since their id may stand for a new player further on.
    for alias, number, check in haul.erasures:
        erasing.erase_by_number(connection, book, number, check, alias, haul.now)
    rounds = _new_rounds(connection, book, haul.rounds)
    transfers = _new_transfers(connection, book, haul.transfers)
    tables = [ClosedTable(entry, sealed(table)) for entry, table in haul.closed_tables]
    numbers = people.to_numbers(
        connection,
        book,
        [
            *(each.whole for each in rounds),
            *(each.step for each in haul.steps),
            *(each.table for each in tables),
        ],
        [
            *haul.players,
            *(row.posting.player for rows in haul.ledger for row in rows if row.posting.player),
            *(each.transfer.player for each in transfers),
            *(each.actor.player for each in haul.news.values() if each.actor and each.actor.player),
            *(note.player for each in haul.news.values() for note in each.notes if note.player),
        ],
        haul.aliases_of,
    )
    insert_rows(connection, schema.entries, [(source.id, *each, haul.now) for each in haul.positions])
    insert_rows(connection, schema.rounds, [_round_row(source, each) for each in rounds])
    insert_rows(
        connection, schema.round_players, [row for each in rounds for row in parts_of(book, each.whole.round)]
    )
    void_reasons.add(connection, book, (each.whole for each in rounds))
    insert_rows(connection, schema.ledger_rows, list(_ledger_rows(source, haul.ledger, numbers)))
    for table, rows in (
        (schema.transfers, [_transfer_row(source, each, numbers) for each in transfers]),
        (schema.table_steps, [_step_row(source, each) for each in haul.steps]),
        (schema.closed_tables, [_table_row(source, each) for each in tables]),
    ):
        insert_rows(connection, table, rows, skip_repeats=True)
    if rounds:
        totals.add(connection, source.id, haul.positions[0].entry, haul.positions[-1].entry)
    events = losses.less_repeats(connection, book, _events(book, haul, rounds, transfers, numbers))
    if events:
        after, last = feed.append(connection, book, events, haul.now)
        haul.added = Stretch(after, last, frozenset({event.type for event in events}), frozenset(numbers))
    return source


def _events(
    book: str,
    haul: ArchiveBatch,
    rounds: list[EndedRound],
    transfers: list[MadeTransfer],
    numbers: dict[str, int],
) -> list[feed.Event]:
    """In the outbox's order. The rounds name their players by number already."""
    actors = {entry: feed.actor_columns(news.actor, numbers) for entry, news in haul.news.items()}
    unknown, events = feed.actor_columns(None, numbers), []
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
        # One that was found in the ledger comes in with the entry of some other commit.
        is_named = entry in haul.news and Change(keys.transfer(subject)) in haul.news[entry].changes
        actor = actors[entry] if is_named else unknown
        events.append((entry, feed.event_about(book, feed.TRANSFER_CREATED, subject, at, [owner], actor)))
    for entry, token, _ in haul.positions:
        if news := haul.news.get(entry):
            for index, note in enumerate(news.notes):
                events.append(
                    (entry, feed.event_of(book, note, news.at, (token, index), actors[entry], numbers))
                )
    return [event for _, event in sorted(events, key=lambda each: (each[0], each[1].at))]


def _new_rounds(connection: sa.Connection, book: str, rounds: list[EndedRound]) -> list[EndedRound]:
    new = {each.whole.round.id: each for each in reversed(rounds)}
    for some in in_slices(new):
        for id in connection.scalars(_KNOWN_ROUNDS, {"book": book, "ids": some}):
            del new[id]
    return sorted(new.values(), key=lambda each: each.entry)


def _new_transfers(connection: sa.Connection, book: str, made: list[MadeTransfer]) -> list[MadeTransfer]:
    new, reference = {each.transfer.reference: each for each in reversed(made)}, schema.transfers.c.reference
    for some in in_slices(new):
        query = sa.select(reference).where(schema.transfers.c.book == book, reference.in_(some))
        for known in connection.scalars(query):
            del new[known]
    return sorted(new.values(), key=lambda each: each.stamp.last_seq)


def sealed(table: Table) -> Table:
    """Its next seed was never revealed, and never will be. Only the hash is shown."""
    return replace(table, place=Carryover(table.place.next_seed.sealed()), bank_due=None)


def _round_row(source: Source, ended: EndedRound) -> tuple[Any, ...]:
    round = ended.whole.round
    # In a column of its own, where an erasure can reach it.
    metadata, round.metadata = people.as_json(round.metadata), {}
    document = codec.with_stamps(codec.pack_document(ended.whole), ended.stamps)
    return source.book.id, round.id, source.id, ended.entry, *round_facts(round), metadata, document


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
    batch = taken.step.batch
    return (
        source.book.id,
        taken.table,
        batch.last_seq,
        source.id,
        taken.entry,
        batch.at,
        codec.pack_entry(taken.step),
    )


def _table_row(source: Source, closed: ClosedTable) -> tuple[Any, ...]:
    entry, table = closed
    return source.book.id, table.id, source.id, entry, table.settings.ruleset, codec.pack_document(table)
