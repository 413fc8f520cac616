"""Erasing the players whose erasure is due, from Redis and SQL. An interrupted erasure is safe to repeat."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from blackjack.archive.documents import WholeRound
from blackjack.archive.queries.trimmed import TrimmedHistory
from blackjack.archive.wallets import copies, recovered
from blackjack.archive.writing import vacuuming, void_reasons
from blackjack.archive.writing.erasing import erase_by_id, is_known
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis
from blackjack.service.archiver.stores import Stores
from blackjack.store import keys, receipts
from blackjack.store.external_wallets import calls
from blackjack.store.format import codec, ids
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.records import Account, Adjustment, Erasure, Receipt, Token, TransferRecord
from blackjack.store.format.renaming import Names
from blackjack.store.history import erasures, inspection, ledger, table_steps
from blackjack.store.keys import Book
from blackjack.store.outbox import entries
from blackjack.store.outbox.link import Link
from blackjack.store.play import free_bets
from blackjack.store.saving import round_links, table_links
from blackjack.store.snapshot import heads

AT_ONCE = 1000
REWRITE_ATTEMPTS = 10
_TYPES: dict[str, type] = {
    "round": WholeRound,
    "table": Table,
    "transfer": TransferRecord,
    "adjustment": Adjustment,
    "freebet": FreeBetGrant,
}


class Mention(NamedTuple):
    """A document that stays in Redis, and names someone who is being erased."""

    name: str
    players: set[str]


def erase_due(stores: Stores, book: Book, link: Link, now: int) -> Iterator[bool]:
    """Yields after each step. Call it after trimming: a player's history must leave Redis first."""
    if due := due_by(stores.redis, book, now):
        yield from Erasing(stores, book, link, due, now).steps()
    yield from _forget_void_reasons_left(stores, book)
    vacuuming.remove_old_values(stores.database)


def _forget_void_reasons_left(stores: Stores, book: Book) -> Iterator[bool]:
    """Clears void reasons that release 1.1's erasures left, in SQL and in an open table's last round."""
    redis, database = stores
    if left := database.ask(partial(void_reasons.rounds_of_the_erased, book=book.id, count=AT_ONCE)):
        hot = inspection.readable(redis, book, [*map(keys.round, left)], WholeRound)
        changed = {
            name
            for name, (whole, _) in hot.items()
            if whole.round.void_reason is not None and not _try_rewrite(redis, book, name, {})
        }
        with database.writing() as connection:
            void_reasons.forget(connection, book.id, [id for id in left if keys.round(id) not in changed])
        yield True


def due_by(redis: Redis, book: Book, time: int) -> dict[str, Erasure]:
    """The erasures that are due by that time, by player, up to the most that one pass handles."""
    names = [keys.account(player) for player in erasures.due(redis, book, time, AT_ONCE)]
    accounts = inspection.readable(redis, book, names, Account).values()
    return {account.player: account.erasure for account, _ in accounts if account.erasure}


class Erasing:
    def __init__(self, stores: Stores, book: Book, link: Link, due: dict[str, Erasure], now: int) -> None:
        self._stores = stores
        self._redis = stores.redis
        self._book = book
        self._link = link
        self._now = now
        self._ready = due
        """Who can be erased in this pass. A player who still has history in Redis waits for the next."""
        self._mentions: list[Mention] = []

    def steps(self) -> Iterator[bool]:
        for step in (
            self._check_outbox_and_ledger,
            self._check_ejections,
            self._check_rounds,
            self._check_tables,
            self._check_free_bets,
            self._check_tournaments,
            self._check_wallet_calls,
            self._delete_receipts_and_tokens,
        ):
            if self._ready:
                yield from step()
        for mention in self._mentions:
            self._rewrite(mention)
            yield True
        for player, erasure in self._ready.items():
            name = keys.account(player)
            for account, data in inspection.readable(self._redis, self._book, [name], Account).values():
                if account.erasure == erasure:
                    number = self._erase_in_database(player, erasure.alias)
                    erasures.finish(
                        self._redis, self._book, account, data[: codec.HEAD_BYTES], number, self._now
                    )
            yield True

    def _erase_in_database(self, player: str, alias: str) -> int:
        book, now = self._book, self._now
        with self._stores.database.writing() as connection:
            number = erase_by_id(connection, book.id, player, alias, now)
            # The id has a second number if it was used again, and Redis then went back. Redis is asked last:
            # if another archiver has finished the erasure meanwhile, that number is a new player's.
            if is_known(connection, book.id, player):
                is_under_way = erasures.aliases_of(self._redis, book, [player]) == {player: alias}
                if is_under_way:
                    erase_by_id(connection, book.id, player, erasures.new_alias(), now)
        return number

    def _check_outbox_and_ledger(self) -> Iterator[bool]:
        for entry in entries.read(self._redis, self._book, self._link.mark, 1).entries:
            self._postpone_if_asked_since(entry.unpack().at)
        for entry_in_ledger in ledger.page(self._redis, self._book, 0, 1):
            self._postpone_if_asked_since(entry_in_ledger.at)
        yield True

    def _check_ejections(self) -> Iterator[bool]:
        """A player who was seated when their erasure was applied again must first lose their seats."""
        players = {keys.ejection(player): player for player in self._ready}
        done = inspection.absent_from(self._redis, self._book, keys.DEADLINES, [*players])
        self._postpone({players[name] for name in players.keys() - done})
        yield True

    def _check_rounds(self) -> Iterator[bool]:
        """An open table's last round stays in Redis, so it is rewritten. Any other must be trimmed first."""
        redis, book = self._redis, self._book
        history = TrimmedHistory(self._stores.database, book, self._link)
        for found in self._documents(keys.ROUNDS, keys.round(ids.ROUND), WholeRound):
            for mention, whole in found:
                round = whole.round
                tables = inspection.readable(
                    redis, book, [keys.table(round.table)] if round.table else [], Table
                )
                stays = any(
                    table.status != "closed" and table.round == round.id for table, _ in tables.values()
                )
                oldest = table_steps.page(redis, book, round.table, 0, 1) if stays else []
                if (
                    stays
                    and history.holds([mention.name])
                    and all(step.batch.seq > round.seq for step in oldest)
                ):
                    self._mentions.append(mention)
                else:
                    self._postpone(mention.players)
            yield True

    def _check_tables(self) -> Iterator[bool]:
        redis, book = self._redis, self._book
        for members in inspection.index_pages(redis, book, keys.TABLES, self._id_upper_bound()):
            counts = table_steps.counts(redis, book, [ids.TABLE + member for member in members])
            for table in filter(counts.get, counts):
                for step in table_steps.page(redis, book, table, 0, 1):
                    self._postpone_if_asked_since(step.batch.at)
            yield True
        for found in self._documents(keys.TABLES, keys.table(ids.TABLE), Table):
            self._mentions += [mention for mention, _ in found]
            yield True

    def _check_tournaments(self) -> Iterator[bool]:
        """A player's entries leave Redis when their tournaments are trimmed."""
        self._postpone(
            {
                player
                for player in self._ready
                if inspection.exists(self._redis, self._book, keys.player_entries(player))
            }
        )
        yield True

    def _check_wallet_calls(self) -> Iterator[bool]:
        """A wallet knows a player only by their id, so every credit and refund must reach it first."""
        database, book = self._stores.database, self._book.id
        if database.ask(partial(copies.rewinds_awaiting_refunds, book=book)):
            self._postpone({*self._ready})
        self._postpone(database.ask(partial(recovered.players_with_calls_due, book=book, ids=[*self._ready])))
        # An erasure that is applied again after a restore can find calls that were pending in the backup.
        self._postpone({player for player in self._ready if calls.has_any(self._redis, self._book, player)})
        yield True

    def _check_free_bets(self) -> Iterator[bool]:
        """A grant that is still in Redis is rewritten, since it may be long before it can be trimmed."""
        for player in self._ready:
            for members in inspection.index_pages(self._redis, self._book, keys.player_free_bets(player)):
                self._mentions += [Mention(free_bets.name_of(member), {player}) for member in members]
            yield True

    def _delete_receipts_and_tokens(self) -> Iterator[bool]:
        """Deletes receipts and tokens. They last up to two days, so they can outlive a short hot window."""
        redis, book, ready = self._redis, self._book, self._ready
        if book.live and all(self._now > each.asked_at + receipts.LONGEST_LIFE_MS for each in ready.values()):
            return
        accounts = {keys.account(player) for player in ready}
        for _, names in inspection.stored_names(redis, [book]):

            def of_kind(kind: str, type: type, names: list[str] = names) -> dict[str, Any]:
                wanted = [name for name in names if keys.parse(name)[0] == kind]
                return inspection.readable(redis, book, wanted, type)

            theirs = [name for name, (token, _) in of_kind("token", Token).items() if token.player in ready]
            for name, (receipt, _) in of_kind("receipt", Receipt).items():
                if receipt.player in ready or receipt.resource in accounts:
                    # A guest's pass is kept beside its receipt, and their id can be worked out from it.
                    theirs += [name, keys.issued_secret(name)]
            erasures.forget(redis, book, theirs)
            receipts.forget_players(redis, book, names, ready)
            # In test mode, these stay in Redis if their ledger rows expired before there was an archive.
            for kind in ("transfer", "adjustment"):
                for name, (record, _) in of_kind(kind, _TYPES[kind]).items():
                    if record.player in ready:
                        self._mentions.append(Mention(name, {record.player}))
            yield True

    def _documents(self, index: str, stem: str, type: type[Any]) -> Iterator[list[tuple[Mention, Any]]]:
        """The documents in an index that name a player in `_ready`, a page at a time."""
        redis, book = self._redis, self._book
        for members in inspection.index_pages(redis, book, index, self._id_upper_bound()):
            names = [stem + member for member in members]
            yield [
                (Mention(name, players), record)
                for name, (record, _) in inspection.readable(redis, book, names, type).items()
                if (players := self._ready.keys() & Names([record]).ids.keys())
            ]

    def _rewrite(self, mention: Mention) -> None:
        aliases = {player: self._ready[player].alias for player in mention.players if player in self._ready}
        attempts = (
            _try_rewrite(self._redis, self._book, mention.name, aliases) for _ in range(REWRITE_ATTEMPTS)
        )
        if aliases and not any(attempts):
            self._postpone(mention.players)

    def _id_upper_bound(self) -> str:
        """An upper bound for ids: a record made after the erasure was requested cannot name the player."""
        return ids.time_prefix((max((each.asked_at for each in self._ready.values()), default=0) + 1) * 1000)

    def _postpone_if_asked_since(self, oldest_left: int) -> None:
        self._postpone({player for player, erasure in self._ready.items() if erasure.asked_at >= oldest_left})

    def _postpone(self, players: set[str]) -> None:
        for player in players:
            self._ready.pop(player, None)


def _try_rewrite(redis: Redis, book: Book, name: str, aliases: dict[str, str]) -> bool:
    """Replaces players with their aliases in a document. False if the document changed in the meantime."""
    kind = keys.parse(name)[0]
    # The header is read before the document, so that a change in between fails the rewrite.
    [head] = heads(redis, [book.key(name)])
    data = inspection.documents(redis, book, [name])[name]
    if data is None:
        return True
    record: Any = codec.unpack_document(name, data, _TYPES[kind])
    Names([record]).replace(
        lambda id: aliases.get(id, id), lambda id, shown: None if id in aliases else shown
    )
    if kind == "round":
        record.round.void_reason = None
        packed = codec.pack_document(record, round_links(record.round), data, deflated=True)
    elif kind == "table":
        packed = codec.pack_document(record, table_links(record), data)
    elif kind == "freebet":
        packed = codec.pack_document(record, free_bets.grant_links(record), data)
    elif kind == "adjustment":
        packed = codec.pack_document(replace(record, reason=None), (), data)
    else:
        packed = codec.pack_document(replace(record, metadata={}), (), data)
    return erasures.rewrite(redis, book, name, head, packed)
