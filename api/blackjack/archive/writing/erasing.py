"""Erasing a player from the database. Their rounds and money stay, under a number that means the alias."""

import hashlib

import sqlalchemy as sa

from blackjack.archive import people
from blackjack.archive.ranking import saving
from blackjack.archive.schema import (
    SET_ASIDE,
    adjustments,
    display_names,
    erasures,
    players,
    round_metadata,
    round_players,
    rounds,
    sources,
    tournament_entries,
    transfers,
)
from blackjack.archive.writing import feed, lasting, open_rounds, vacuuming, void_reasons
from blackjack.store.history.erasures import check_digits, new_alias


def erase_by_id(connection: sa.Connection, book: str, player: str, alias: str, now: int) -> int:
    """Erases a player, and returns their number. It is safe to repeat."""
    erased = (players.c.book == book, players.c.id == alias, players.c.erased_at.is_not(None))
    number: int | None = connection.scalar(sa.select(players.c.number).where(*erased))
    if number is None:
        number = people.to_numbers(connection, book, [], [player])[player]
    _erase(connection, book, number, alias, now)
    return number


def is_known(connection: sa.Connection, book: str, player: str) -> bool:
    return connection.scalar(sa.select(people.number_of(book, player))) is not None


def erase_by_number(
    connection: sa.Connection, book: str, number: int, check: int, alias: str, now: int
) -> None:
    """Repeats an erasure from its outbox entry, after a restore. The entry holds a number, and never the id.

    `check` guards against a database that was accepted without the player, and gave the number to someone
    else.
    """
    player = connection.scalar(sa.select(players.c.id).where(players.c.number == number))
    if player is not None and (player == alias or check_digits(player, alias) == check):
        _erase(connection, book, number, alias, now)


def id_digits(book: str, player: str) -> int:
    """All that the database keeps of an erased player's id. Countless other ids have the same digits."""
    return int.from_bytes(hashlib.blake2b(f"{book} {player}".encode(), digest_size=2).digest())


def _record(connection: sa.Connection, book: str, number: int, former_id: str, now: int) -> None:
    """Adds a row to `erasures`.

    The row gets the outbox entry that the database has reached, so a rewind past that sets it aside.
    """
    current = sa.select(sources.c.id, sources.c.position).where(sources.c.book == book, ~sources.c.retired)
    if reached := connection.execute(current).first():
        row = (book, number, *reached, now, id_digits(book, former_id))
        connection.execute(erasures.insert().values(row))


def _erase(connection: sa.Connection, book: str, number: int, alias: str, now: int) -> None:
    """Clears the player's rows, even if they have the alias already: a restored Redis may have added some."""
    not_erased = (players.c.book == book, players.c.erased_at.is_(None))
    # The alias may have been archived as a player of its own. That row gets another alias, to free this one.
    connection.execute(players.update().where(*not_erased, players.c.id == alias).values(id=new_alias()))
    alias_is_free = people.number_of(book, alias).correlate(None).is_(None)
    theirs = (*not_erased, players.c.number == number, alias_is_free)
    former_id = connection.scalar(sa.select(players.c.id).where(*theirs))
    changed = connection.execute(players.update().where(*theirs).values(id=alias, erased_at=now)).rowcount
    if changed and former_id:
        _record(connection, book, number, former_id, now)
    if connection.scalar(sa.select(people.number_of(book, alias))) != number:
        return
    changed += connection.execute(display_names.delete().where(display_names.c.player == number)).rowcount
    changed += feed.forget_personal(connection, book, number)
    changed += _forget_metadata(connection, book, number)
    changed += open_rounds.forget_metadata(connection, book, number)
    changed += _forget_reasons(connection, number)
    changed += lasting.forget_player(connection, book, number)
    changed += saving.forget_player(connection, book, number)
    if changed:
        vacuuming.note_erasure(connection)
    void_reasons.forget(connection, book, void_reasons.rounds_of(connection, number))


def _forget_reasons(connection: sa.Connection, number: int) -> int:
    """Clears the reasons for a player's adjustments and disqualifications. Returns how many there were."""
    changed = 0
    for current in (adjustments, tournament_entries):
        for table in (current, SET_ASIDE[current]):
            theirs = table.update().where(table.c.player == number, table.c.reason.is_not(None))
            changed += connection.execute(theirs.values(reason=None)).rowcount
    return changed


def _forget_metadata(connection: sa.Connection, book: str, number: int) -> int:
    """Clears the metadata of a player's solo rounds and transfers. Returns how many rows had any."""
    changed = 0
    tables = [rounds, round_players, round_metadata, transfers]
    for its_rounds, parts, digests, its_transfers in (tables, [SET_ASIDE[table] for table in tables]):
        played = its_rounds.c.id.in_(sa.select(parts.c.round_id).where(parts.c.player == number))
        solo = sa.and_(its_rounds.c.book == book, played, its_rounds.c.table_id.is_(None))
        of_solo = digests.c.round_id.in_(sa.select(its_rounds.c.id).where(solo))
        connection.execute(digests.delete().where(digests.c.book == book, of_solo))
        for table, theirs in ((its_rounds, solo), (its_transfers, its_transfers.c.player == number)):
            emptied = table.update().where(theirs, table.c.metadata.is_not(None)).values(metadata=None)
            changed += connection.execute(emptied).rowcount
    return changed
