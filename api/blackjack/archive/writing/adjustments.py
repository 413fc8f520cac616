"""The rows and feed events of adjustments."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.schema import adjustments
from blackjack.archive.statements import insert_rows, known_references
from blackjack.archive.writing.feed import ADJUSTMENT_CREATED
from blackjack.archive.writing.sources import Source
from blackjack.store.format.codec import Stamp
from blackjack.store.format.records import Adjustment, FeedNote
from blackjack.store.history.adjustments import adjustment_view


class MadeAdjustment(NamedTuple):
    entry: int
    adjustment: Adjustment
    stamp: Stamp


def only_new(connection: sa.Connection, book: str, made: list[MadeAdjustment]) -> list[MadeAdjustment]:
    new = {each.adjustment.reference: each for each in reversed(made)}
    for known in known_references(connection, adjustments, book, new):
        del new[known]
    return sorted(new.values(), key=lambda each: each.stamp.last_seq)


def add(
    connection: sa.Connection, source: Source, made: Iterable[MadeAdjustment], numbers: Mapping[str, int]
) -> None:
    insert_rows(connection, adjustments, [_row(source, each, numbers) for each in made], skip_repeats=True)


def _row(source: Source, made: MadeAdjustment, numbers: Mapping[str, int]) -> tuple[Any, ...]:
    entry, adjustment, stamp = made
    return (
        source.book.id,
        adjustment.reference,
        source.id,
        entry,
        stamp.last_seq,
        numbers[adjustment.player],
        adjustment.bot,
        adjustment.round,
        adjustment.ruleset,
        adjustment.game,
        adjustment.amount,
        adjustment.currency,
        None if adjustment.reason is None else people.as_json(adjustment.reason),
        stamp.balance_after,
        adjustment.created_at,
    )


def note_of(adjustment: Adjustment, livemode: bool) -> FeedNote:
    data = adjustment_view(adjustment, livemode)
    player, personal = data.pop("player"), {"reason": data.pop("reason")}
    return FeedNote(ADJUSTMENT_CREATED, data, player, personal, adjustment.reference, adjustment.created_at)
