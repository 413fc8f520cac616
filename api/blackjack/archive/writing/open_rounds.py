"""Keeping an outline of each open round that has a stake or a free bet, so that a rebuild can refund it.

An outline says who plays what, and where. It has no card and no seed. Its row is deleted when the round's end
is archived, and is never set aside: a round that a rewind lost is in no ledger row or grant, so it is
not refunded.
"""

from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa
from msgspec.structs import replace

from blackjack.archive import people
from blackjack.archive.schema import open_rounds
from blackjack.archive.statements import in_slices, insert_rows
from blackjack.engine.round import Party, Round
from blackjack.store.format import codec


def outline_of(round: Round) -> Round:
    """The round as if it were taking bets, and had none yet."""
    return replace(
        round,
        seed=round.seed.sealed(),
        parties=[Party(party.player, party.seat, party.turn, bot=party.bot) for party in round.parties],
        hands=[],
        side_bets=[],
        dealer=[],
        status="betting",
        hands_made=0,
        stack=None,
        cards_dealt=0,
        peeked=False,
        hole_shown=False,
        deadline=None,
        ended_at=None,
        end_reason=None,
        void_reason=None,
        shoe=None,
    )


def save(
    connection: sa.Connection, book: str, outlines: Sequence[Round], ended: Collection[str] = ()
) -> None:
    """Saves these outlines, and deletes those of the `ended` rounds. They must name players by number."""
    by_id: Mapping[str, Round] = {outline.id: outline for outline in outlines}
    for some in in_slices({*by_id, *ended}):
        connection.execute(open_rounds.delete().where(open_rounds.c.book == book, open_rounds.c.id.in_(some)))
    rows = [
        (
            book,
            id,
            None if round.table else int(round.parties[0].player),
            people.as_json(round.metadata),
            codec.pack_document(replace(round, metadata={})),
        )
        for id, round in by_id.items()
        if id not in ended
    ]
    insert_rows(connection, open_rounds, rows)


def forget_metadata(connection: sa.Connection, book: str, player: int) -> int:
    """Clears the metadata of a player's solo rounds. Returns how many had any."""
    row = open_rounds.c
    theirs = (row.book == book, row.player == player, row.metadata.is_not(None))
    return connection.execute(open_rounds.update().where(*theirs).values(metadata=None)).rowcount
