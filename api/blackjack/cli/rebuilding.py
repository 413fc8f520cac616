"""`blackjack recover --from-archive`: rebuilds each book that needs it, or prints what a rebuild would do."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from blackjack.archive.migrations import migrate
from blackjack.archive.queries.inspection import is_set_up
from blackjack.archive.rebuilding import players
from blackjack.cli.commands import printable
from blackjack.cli.connection import HOW_TO_GET_AN_ARCHIVE, connect, open_database
from blackjack.engine.views.times import rfc3339
from blackjack.service.archiver.stores import Stores
from blackjack.service.rebuild.assessing import Assessment, archived_books, assess
from blackjack.service.rebuild.rebuild import NotRebuilt, Rebuild
from blackjack.service.rebuild.running import list_if_unlisted, rebuild_book, served_elsewhere
from blackjack.store.format.codec import Unreadable

_WHY = {
    "missing": "Redis does not have it",
    "behind": "Redis has an earlier state of it",
    "interrupted": "an earlier rebuild did not finish",
}
_AHEAD = (
    "Redis has commits that the archive lacks, which a rebuild would lose. To keep them, do nothing, "
    "unless `blackjack archive status` says otherwise. To give them up, empty Redis and run this again."
)
_ELSEWHERE = "Another Redis is still serving it. Check REDIS_URL, or stop the servers that use that one."
_WHAT_WOULD_HAPPEN = (
    "A rebuild replaces all that Redis has of a book. It refunds open rounds, unseats everyone, and ends all "
    "tokens and console sessions. Wallets and webhooks then wait for new secrets.\n"
    "Nothing was changed. Add --yes to rebuild."
)


def rebuild_from_archive(data_dir: Path, operator: str | None, *, for_real: bool) -> bool:
    """Rebuilds the books if `for_real` is set. Returns False if any was refused or could not be rebuilt."""
    with open_database(data_dir) as database:
        if database is None:
            raise click.ClickException(f"There is no archive. {HOW_TO_GET_AN_ARCHIVE}")
        if not is_set_up(database):
            raise click.ClickException(
                f"The database at {database.address} is empty. Check BLACKJACK_DATABASE_URL."
            )
        migrate(database)
        with connect(data_dir, create=True) as redis:
            return _rebuild_all(Stores(redis, database), operator, for_real)


def _rebuild_all(stores: Stores, operator: str | None, for_real: bool) -> bool:
    books = {book: name for book, name in archived_books(stores).items() if operator in (None, name)}
    if not books:
        whose = "" if operator is None else f" of an operator named {operator!r}"
        raise click.ClickException(f"The database at {stores.database.address} has no book{whose}.")
    assessed = [assess(stores, book, name) for book, name in books.items()]
    wanted = [each for each in assessed if each.needs_rebuild]
    elsewhere = served_elsewhere(stores, wanted) if for_real else set()
    succeeded = True
    for found in assessed:
        title = f"{found.operator} ({'live' if found.book.live else 'test'}, book {found.book.id})"
        try:
            if found.book in elsewhere:
                raise NotRebuilt(_ELSEWHERE)
            lines = [*_rebuild_or_describe(stores, found, for_real)]
        except (NotRebuilt, Unreadable) as error:
            succeeded, lines = False, [f"not rebuilt. {error}"]
        click.echo("\n  ".join(map(printable, [f"{title}: {lines[0]}", *lines[1:]])))
    if wanted and not for_real:
        click.echo(_WHAT_WOULD_HAPPEN)
    return succeeded


def _rebuild_or_describe(stores: Stores, found: Assessment, for_real: bool) -> Iterator[str]:
    outcome = rebuild_book(stores, found.book, found.operator) if for_real and found.needs_rebuild else found
    if isinstance(outcome, Rebuild):
        yield from _report(outcome)
    elif for_real and list_if_unlisted(stores, outcome):
        yield "listed again, with its API keys. Redis had lost nothing else of it."
    elif outcome.state == "ahead":
        raise NotRebuilt(_AHEAD)
    elif outcome.state == "current":
        yield "left as it is. Redis has all that the archive has."
    else:
        yield f"would be rebuilt, since {_WHY[outcome.state]}."
        yield _last_commit(outcome.last_commit_at, outcome.latest.position.ledger_seq)
        count = stores.database.ask(partial(players.count, source=outcome.source))
        yield f"Players in the archive: {count:,}."
        if outcome.latest.rewind is not None:
            yield "What the archiver set aside when Redis went back would be brought back."


def _report(rebuild: Rebuild) -> Iterator[str]:
    yield "rebuilt."
    yield _last_commit(rebuild.last_commit_at, rebuild.source.position.ledger_seq)
    restored = ", ".join(f"{name} {count:,}" for name, count in rebuild.restored.items() if count)
    yield f"Restored: {restored or 'nothing'}. Open rounds refunded: {rebuild.refunded_rounds:,}."
    yield "Left for you to do:"
    tasks = [
        "Check your own records from that time on. Whatever was done later is lost: "
        "repeat transfers with their references, and repeat any suspension, limit or revocation.",
        *rebuild.left_to_do,
        "Issue new tokens to players, and seat your bots again.",
    ]
    yield from (f"- {task}" for task in tasks)


def _last_commit(at: int | None, ledger_seq: int) -> str:
    if at is None:
        return "The archive has no commit of it."
    return f"The last commit in the archive was at {rfc3339(at)}. Its ledger ends at row {ledger_seq}."
