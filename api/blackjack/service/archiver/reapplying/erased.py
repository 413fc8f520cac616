"""Erasing again the players whose erasure was done, after Redis has gone back to before it was asked for.

SQL no longer has their ids, only 16 bits of a hash. They are found by elimination: Redis has them, SQL does
not, and they have not been added since the two stores parted. An erasure cannot be undone, so nobody is
erased if that leaves any doubt.
"""

import logging
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import partial

from blackjack.archive import people, schema
from blackjack.archive.writing.erasing import id_digits
from blackjack.service.archiver.reapplying.lost import BEFORE_ALL, Lost
from blackjack.service.archiver.reapplying.players import erase_again
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Erasure
from blackjack.store.history import erasures, inspection
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import read_link

log = logging.getLogger(__name__)


def reapply_erasures(lost: Lost) -> None:
    wanted = _lost_erasures(lost) if lost.went_back else {}
    if not wanted:
        return
    redis, book = lost.stores.redis, lost.book
    can_tell = _sql_has_seen_every_player(lost)
    for digits, players in _unknown_players(lost, wanted).items():
        aliases = erasures.aliases_of(redis, book, players)
        players_left = [player for player in players if player not in aliases]
        erasures_left = [each for each in wanted[digits] if each.alias not in aliases.values()]
        if can_tell and len(players_left) <= len(erasures_left):
            for player, erasure in zip(players_left, erasures_left, strict=False):
                lost.commit([keys.account(player)], partial(_erase, lost, player, erasure))
        elif players_left:
            for erasure in erasures_left:
                log.error(
                    "The erasure of %s in book %s was lost. It is not repeated, because the player cannot "
                    "be told from others. Ask for it again",
                    erasure.alias,
                    book.id,
                )


def _sql_has_seen_every_player(lost: Lost) -> bool:
    """Whether each of Redis's players has reached SQL or is in the outbox. Only a scan makes sure of that."""
    link = read_link(lost.stores.redis, lost.book)
    return link is not None and link.scanned_at > 0 and lost.last_common != BEFORE_ALL


def _unknown_players(lost: Lost, digits: Container[int]) -> dict[int, list[str]]:
    """The players with these digits whom Redis had when the stores parted, and whom SQL lacks."""
    book = lost.book
    matching = [
        player
        for players in inspection.index_pages(lost.stores.redis, book, keys.PLAYERS)
        for player in players
        if id_digits(book.id, player) in digits and not erasures.is_alias(player)
    ]
    known = lost.stores.database.ask(partial(people.known_numbers, book=book.id, ids=matching))
    unknown = set(matching) - known.keys()
    if unknown:
        unknown.difference_update(_added_since(lost))
    by_digits = defaultdict(list)
    for player in sorted(unknown):
        by_digits[id_digits(book.id, player)].append(player)
    return by_digits


def _lost_erasures(lost: Lost) -> dict[int, list[Erasure]]:
    """The erasures whose alias Redis does not have, by the digits of the player's former id."""
    wanted = defaultdict(list)
    for rows in lost.pages(schema.erasures):
        aliases = [row.player_id for row in rows]
        missing = set(inspection.absent_from(lost.stores.redis, lost.book, keys.PLAYERS, aliases))
        for row in rows:
            if row.player_id in missing:
                # SQL has finished it, so it is due at once.
                wanted[row.id_digits].append(Erasure(row.player_id, row.erased_at, after=0))
    return dict(wanted)


def _added_since(lost: Lost) -> Iterator[str]:
    """The players whom the outbox names after the last entry that SQL has too."""
    for entry in entries.all_undamaged(lost.stores.redis, lost.book, max(lost.last_common, 0)):
        for change in entry.changes:
            kind, id = keys.parse(change.name)
            if kind == "player":
                yield id


def _erase(lost: Lost, player: str, erasure: Erasure, commit: Commit) -> bool:
    account = commit.snapshot.account(player)
    return account is not None and account.erasure is None and erase_again(lost, commit, account, erasure)
