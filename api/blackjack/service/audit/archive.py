"""Audits the archive itself: that it belongs with this Redis, and its transfers, totals and stray rows."""

from collections import Counter
from collections.abc import Iterator

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.ledger_entries import IN_THE_ARCHIVE
from blackjack.archive.queries import recounting
from blackjack.archive.queries.inspection import (
    Copy,
    followed_books,
    has_earlier_schema,
    is_set_up,
)
from blackjack.engine.views.times import utc_day
from blackjack.pacing import batches
from blackjack.redis_client import Redis
from blackjack.service.archiver.consistency.comparing import StoresDisagree, compare_stores
from blackjack.service.archiver.stores import Stores
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import Adjustment, TransferRecord
from blackjack.store.history import inspection, trimming
from blackjack.store.keys import Book
from blackjack.store.outbox.link import read_link
from blackjack.store.registry.books import all_books

DIFFERS = "is not the same in the archive as in Redis"


def lost_books(redis: Redis, database: Database) -> dict[Book, str]:
    """The books that are in the database and not in Redis, each with the name of its operator."""
    followed = database.ask(followed_books) if is_set_up(database) else {}
    known = set(all_books(redis))
    return {book: operator for book, operator in followed.items() if book not in known}


def scope_of(
    redis: Redis, database: Database | None, book: Book, checked: Counter[str]
) -> tuple[Scope, Finding | None]:
    """The scope for auditing a book, and a finding if its archive cannot be used."""
    scope = Scope(redis, book, checked)
    try:
        link = read_link(redis, book)
        if database and is_set_up(database):
            if has_earlier_schema(database):
                raise ArchiveUnavailable(
                    f"The database at {database.address} has an earlier release's schema. "
                    "Start this release's server, or run `blackjack archive status`, to migrate it."
                )
            common = compare_stores(Stores(redis, database), book).common
            copied = common.position if common else scope.copied
            # The link was read first, so whatever a finished scan found is within `copied`.
            is_scanned = link is not None and link.is_scanned
            return scope._replace(database=database, copied=copied, is_scanned=is_scanned), None
        if link is None:
            return scope, None
        lack = f"the database at {database.address} is empty" if database else "no database was named"
        finding = scope.fault(keys.ARCHIVE, f"cannot be checked: {lack}. Check BLACKJACK_DATABASE_URL")
    except StoresDisagree as error:
        finding = scope.fault(keys.ARCHIVE, f"has stopped. {str(error).removesuffix('.')}")
    except Unreadable as error:
        finding = scope.unreadable(error)
    return scope._replace(is_partial=True), finding


def is_same_document(scope: Scope, name: str, in_redis: bytes, archived: bytes, type: type) -> bool:
    """Whether a document is the same in Redis and in the archive.

    Raises `Unreadable` if the archive's copy is damaged. Another check reports damage in Redis.
    """
    copy: object = codec.unpack_document(f"{name} {IN_THE_ARCHIVE}", archived, type)
    try:
        original: object = codec.unpack_document(name, in_redis, type)
    except Unreadable:
        return True
    is_same = original == copy or scope.is_being_erased(original)
    return is_same and codec.stamps_of(in_redis) == codec.stamps_of(archived)


def copy_flaws(copy: Copy, is_in_redis: bool, mark: int) -> Iterator[str]:
    if not copy.document:
        yield f"cannot be read {IN_THE_ARCHIVE}"
    if copy.wrong_columns:
        yield f"has plain columns that its document does not give: {', '.join(copy.wrong_columns)}"
    if not is_in_redis and copy.entry > mark:
        yield f"is {IN_THE_ARCHIVE}, but Redis neither has it nor has trimmed it"


def check_transfers(scope: Scope) -> Iterator[Finding]:
    """Checks that Redis would refuse the reference of each archived transfer and adjustment again.

    `check_ledger` covers the amounts.
    """
    redis, book, history = scope.redis, scope.book, scope.history()
    if history is None:
        return
    for names in batches(history.referenced_names(scope.copied.entry, inspection.PAGE), inspection.PAGE):
        scope = scope.for_next_page()
        stored = inspection.documents(redis, book, names)
        has_digests = trimming.was_dropped(redis, book, names)
        copies = history.referenced(names, scope.copied.entry)
        for (name, data), has_digest in zip(stored.items(), has_digests, strict=True):
            if data is None and not has_digest:
                yield scope.fault(name, "has left Redis without a digest, so its reference would work again")
            type = TransferRecord if keys.parse(name)[0] == "transfer" else Adjustment
            try:
                if not is_same_document(scope, name, data or b"", copies.get(name, b""), type):
                    yield scope.fault(name, DIFFERS)
            except Unreadable:
                yield scope.fault(name, f"cannot be read {IN_THE_ARCHIVE}")


def check_database(scope: Scope) -> Iterator[Finding]:
    """Checks that the archive has no stray rows, and that its totals match the rows that they add up."""
    database, book, link = scope.database, scope.book, read_link(scope.redis, scope.book)
    if not (database and link and scope.history()):
        return
    for table, count in recounting.strays(database, book, link.source):
        yield scope.fault(f"{table} {IN_THE_ARCHIVE}", f"has rows that nothing accounts for: {count}")
    for table, when, whose, column, kept, counted in recounting.wrong_totals(database, book, inspection.PAGE):
        # A day's rounds expire one by one and its totals last, so a day that is expiring is skipped.
        if when.partition("T")[0] > utc_day(scope.last_expired().at):
            where = f"{table} {IN_THE_ARCHIVE}"
            yield scope.fault(
                where, f"has {column} {kept} for {whose} on {when}, but the rounds come to {counted}"
            )
