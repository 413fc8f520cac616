"""Whether the archive is this book's and whole, and what in it neither the ledger nor the rounds lead to."""

from collections import Counter
from collections.abc import Iterator

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.queries import recounting
from blackjack.archive.queries.inspection import (
    IN_THE_ARCHIVE,
    Copy,
    followed_books,
    has_earlier_schema,
    is_set_up,
)
from blackjack.engine.views.times import utc_day
from blackjack.redis_client import Redis
from blackjack.service.archiver.comparing import Halt, standing_of
from blackjack.service.archiver.stores import Stores
from blackjack.service.audit.scope import Finding, Scope, in_pages
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import OutsideTransfer
from blackjack.store.history import inspection, trimming
from blackjack.store.keys import Book
from blackjack.store.outbox.link import read_link
from blackjack.store.registry.books import all_books

UNLIKE = "is not the same in the archive as in Redis"


def lost_books(redis: Redis, database: Database) -> dict[Book, str]:
    """Those that the database has a history of and Redis has never heard of, each with its operator."""
    followed = database.ask(followed_books) if is_set_up(database) else {}
    known = set(all_books(redis))
    return {book: operator for book, operator in followed.items() if book not in known}


def scope_of(
    redis: Redis, database: Database | None, book: Book, checked: Counter[str]
) -> tuple[Scope, Finding | None]:
    """With the reason why the book's archive cannot be gone by, if there is one."""
    scope = Scope(redis, book, checked)
    try:
        link = read_link(redis, book)
        if database and is_set_up(database):
            if has_earlier_schema(database):
                raise ArchiveUnavailable(
                    f"The database at {database.address} has an earlier release's schema. "
                    "Start this release's server, or run `blackjack archive status`, to migrate it."
                )
            common = standing_of(Stores(redis, database), book).common
            return scope._replace(database=database, copied=common.position if common else scope.copied), None
        if link is None:
            return scope, None
        lack = f"the database at {database.address} is empty" if database else "no database was named"
        finding = scope.fault(keys.ARCHIVE, f"cannot be checked: {lack}. Check BLACKJACK_DATABASE_URL")
    except Halt as halt:
        finding = scope.fault(keys.ARCHIVE, f"has stopped. {str(halt).removesuffix('.')}")
    except Unreadable as error:
        finding = scope.unreadable(error)
    return scope._replace(is_partial=True), finding


def is_alike(scope: Scope, name: str, ours: bytes, theirs: bytes, type: type) -> bool:
    """Raises `Unreadable` for the archive's. If Redis's cannot be read, another check says so."""
    copy: object = codec.unpack_document(f"{name} {IN_THE_ARCHIVE}", theirs, type)
    try:
        original: object = codec.unpack_document(name, ours, type)
    except Unreadable:
        return True
    is_same = original == copy or scope.is_changing(original)
    return is_same and codec.stamps_of(ours) == codec.stamps_of(theirs)


def copy_flaws(copy: Copy, is_in_redis: bool, mark: int) -> Iterator[str]:
    if not copy.document:
        yield f"cannot be read {IN_THE_ARCHIVE}"
    if copy.wrong_columns:
        yield f"has plain columns that its document does not give: {', '.join(copy.wrong_columns)}"
    if not is_in_redis and copy.entry > mark:
        yield f"is {IN_THE_ARCHIVE}, but Redis neither has it nor has trimmed it"


def check_transfers(scope: Scope) -> Iterator[Finding]:
    """That each reference in the archive is still spent in Redis. The ledger's check covers the money."""
    redis, book, history = scope.redis, scope.book, scope.history()
    if history is None:
        return
    for references in in_pages(history.references(scope.copied.entry, inspection.PAGE)):
        scope = scope.for_a_page()
        stored = inspection.documents(redis, book, [*map(keys.transfer, references)])
        has_digests = trimming.was_dropped(redis, book, references)
        copies = history.transfers(references, scope.copied.entry)
        for (name, data), has_digest in zip(stored.items(), has_digests, strict=True):
            if data is None and not has_digest:
                yield scope.fault(name, "has left Redis without a digest, so its reference would work again")
            try:
                if not is_alike(scope, name, data or b"", copies.get(name, b""), OutsideTransfer):
                    yield scope.fault(name, UNLIKE)
            except Unreadable:
                yield scope.fault(name, f"cannot be read {IN_THE_ARCHIVE}")


def check_database(scope: Scope) -> Iterator[Finding]:
    database, book, link = scope.database, scope.book, read_link(scope.redis, scope.book)
    if not (database and link and scope.history()):
        return
    for table, count in recounting.strays(database, book, link.source):
        yield scope.fault(f"{table} {IN_THE_ARCHIVE}", f"has rows that nothing accounts for: {count}")
    for table, when, whose, column, kept, counted in recounting.wrong_totals(database, book, inspection.PAGE):
        # A day's rounds expire one by one, and its totals at the end.
        if when.partition("T")[0] > utc_day(scope.let_go().at):
            where = f"{table} {IN_THE_ARCHIVE}"
            yield scope.fault(
                where, f"has {column} {kept} for {whose} on {when}, but the rounds come to {counted}"
            )
