"""Erasing again the players whose erasure was done, after Redis has gone back to before it was asked for.

SQL no longer has their ids, only 16 bits of a hash. They are found by elimination: Redis has them, SQL does
not, and they have not been added since the two stores parted.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from blackjack.archive import people, schema
from blackjack.archive.writing.erasing import id_digits
from blackjack.service.archiver.reapplying.lost import Lost
from blackjack.service.archiver.reapplying.players import erase_again
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Erasure
from blackjack.store.history import erasures, inspection
from blackjack.store.outbox import entries


def reapply_erasures(lost: Lost) -> None:
    wanted = _lost_erasures(lost) if lost.went_back else {}
    if not wanted:
        return
    book = lost.book
    suspects = [
        player
        for players in inspection.index_pages(lost.stores.redis, book, keys.PLAYERS)
        for player in players
        if id_digits(book.id, player) in wanted and not erasures.is_alias(player)
    ]
    known = lost.stores.database.ask(partial(people.known_numbers, book=book.id, ids=suspects))
    unknown = set(suspects) - known.keys()
    if unknown:
        unknown.difference_update(_added_since(lost))
    under_way = set(erasures.aliases_of(lost.stores.redis, book, suspects).values())
    for player in sorted(unknown):
        left = [each for each in wanted[id_digits(book.id, player)] if each.alias not in under_way]
        if left:
            lost.commit([keys.account(player)], partial(_erase, player, left[0]))
            under_way.add(left[0].alias)


def _lost_erasures(lost: Lost) -> dict[int, list[Erasure]]:
    """The erasures whose alias Redis does not have, by the digits of the player's former id."""
    wanted = defaultdict(list)
    for rows in lost.pages(schema.erasures):
        aliases = [row.player_id for row in rows]
        missing = set(inspection.absent_from(lost.stores.redis, lost.book, keys.PLAYERS, aliases))
        for row in rows:
            if row.player_id in missing:
                wanted[row.id_digits].append(Erasure(row.player_id, row.erased_at, row.erased_at))
    return dict(wanted)


def _added_since(lost: Lost) -> Iterator[str]:
    """The players whom the outbox names after the last entry that SQL has too."""
    redis, after = lost.stores.redis, max(lost.last_common, 0)
    while page := entries.read_undamaged(redis, lost.book, after, inspection.PAGE).entries:
        for change in (change for entry in page for change in entry.unpack().changes):
            kind, id = keys.parse(change.name)
            if kind == "player":
                yield id
        after = page[-1].number


def _erase(player: str, erasure: Erasure, commit: Commit) -> bool:
    account = commit.snapshot.account(player)
    return account is not None and account.erasure is None and erase_again(commit, account, erasure)
