"""`blackjack archive`: runs, inspects and repairs the copying of history from Redis to SQL."""

import os
import signal
import sys
import threading
import time
from pathlib import Path

import click

from blackjack.app import archiver_jobs
from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable, UnsuitableDatabase
from blackjack.archive.migrations import migrate
from blackjack.cli.archive_check import describe_lost
from blackjack.cli.commands import printable
from blackjack.cli.connection import books_of, connect, connect_both, title_of
from blackjack.cli.environment import data_dir_option, read_settings
from blackjack.redis_client import ResponseError
from blackjack.server.garbage import collect_less
from blackjack.server.json_logging import log_as_json
from blackjack.server.options import raise_open_files_limit
from blackjack.service.archiver.consistency import reconciling
from blackjack.service.archiver.consistency.comparing import StoresDisagree
from blackjack.service.archiver.damage.skipping import NotSkipped, skip_damage
from blackjack.service.archiver.status import Status, status_of
from blackjack.service.archiver.stores import Stores
from blackjack.service.audit import lost_books
from blackjack.service.history.events.webhooks import pause_all
from blackjack.service.money.wallets import detach_wallets
from blackjack.store.format.codec import Unreadable
from blackjack.store.keys import Book
from blackjack.store.outbox import entries, link
from blackjack.store.registry.books import attach_no_more_books, open_book

POLL_SECONDS = 0.2
STALLED_SECONDS = 10
BAR_STEPS = 1000
SKIP = "(`blackjack archive skip` gives up a damaged entry)"

operator_option = click.option("--operator", metavar="NAME", help="Only this operator's books.")


@click.group()
def archive() -> None:
    """Watch and mend the archive.

    These use BLACKJACK_DATABASE_URL and REDIS_URL, or else the data folder's own.
    """


@archive.command()
@operator_option
@click.option("--wait", is_flag=True, help="Show progress until all that there is now has been copied.")
@data_dir_option
def status(operator: str | None, wait: bool, data_dir: Path) -> None:
    """Show how far behind each book's archive is. It exits 1 if one has stopped, or if Redis lacks one."""
    with connect_both(data_dir) as (redis, database):
        migrate(database)
        stores = Stores(redis, database)
        lost = _lost_books(stores, operator)
        for book, name in lost.items():
            click.echo(describe_lost(book, name))
        # An operator whose books are all lost is not an unknown one.
        kept = books_of(redis, operator, or_none=bool(lost))
        statuses = {book: status_of(stores, book) for book in kept}
        if wait:
            statuses = _wait(stores, statuses)
        for book, found in statuses.items():
            click.echo(printable(f"{title_of(redis, book)}: {_in_words(found, waited=wait)}"))
    sys.exit(1 if lost or any(found.disagreement or found.damage for found in statuses.values()) else 0)


def _lost_books(stores: Stores, operator: str | None) -> dict[Book, str]:
    return {book: name for book, name in lost_books(*stores).items() if operator in (None, name)}


def _wait(stores: Stores, goals: dict[Book, Status]) -> dict[Book, Status]:
    statuses, most, least, moved_at = dict(goals), 1, None, time.monotonic()
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=BAR_STEPS, label="Archiving", file=sys.stderr, hidden=hidden) as bar:
        while behind := [book for book, found in statuses.items() if found.left(goals[book])]:
            left = sum(statuses[book].left(goals[book]) for book in behind)
            most = max(most, left)
            bar.update(max(BAR_STEPS * (most - left) // most - bar.pos, 0))
            if left != least:
                least, moved_at = left, time.monotonic()
            elif time.monotonic() - moved_at > STALLED_SECONDS:
                moved_at = float("inf")
                click.echo(
                    "\nNothing is being copied. Is `blackjack serve` running, with this database?", err=True
                )
            for book in behind:
                entries.wake_archiver(stores.redis, book)
            time.sleep(POLL_SECONDS)
            for book in behind:
                # What a scan finds is added to the outbox.
                was_scanning, statuses[book] = statuses[book].to_scan, status_of(stores, book)
                goals[book] = statuses[book] if was_scanning else goals[book]
        bar.update(BAR_STEPS - bar.pos)
    return statuses


def _in_words(found: Status, waited: bool) -> str:
    if found.disagreement:
        return f"stopped. {found.disagreement}"
    if found.damage:
        return f"stopped at damage in Redis: {found.damage} {SKIP}"
    rewinds = f" Times that Redis has gone back: {found.rewinds}." if found.rewinds else ""
    if waited or not found.left(found):
        return f"caught up, lag {found.lag_seconds:.1f} s.{rewinds}"
    earlier = f", and about {found.to_scan:,} earlier records to look at" if found.to_scan else ""
    commits, rows = found.entries - found.entries_copied, found.ledger_rows - found.ledger_rows_copied
    to_copy = f"{commits:,} commits and {rows:,} ledger rows to copy"
    return f"lag {found.lag_seconds:.1f} s, with {to_copy}{earlier}.{rewinds}"


@archive.command()
@operator_option
@data_dir_option
@click.confirmation_option(
    prompt="What Redis lacks will be set aside, and what only a lost database had stays lost. Go on?",
    help="Do not ask first.",
)
def accept(operator: str | None, data_dir: Path) -> None:
    """Go on from what Redis has, in each book that has stopped or that Redis lacks.

    Run it only where this is the Redis that players use, and this the database to keep.

    Archived history that Redis lacks moves to the set_aside tables. History that neither store has stays
    missing, and the audit reports it. A book that Redis lacks altogether starts again with no balances, but
    its API keys and its players' protections come back. Its transfer references can then be used again, so a
    repeated transfer moves money again. To keep its balances, run `blackjack recover --from-archive` instead.
    """
    with connect_both(data_dir) as (redis, database):
        migrate(database)
        stores = Stores(redis, database)
        # Once it is listed again, a lost book is compared with the database like any other.
        reopened = [open_book(redis, name, book.live) for book, name in _lost_books(stores, operator).items()]
        statuses = {book: status_of(stores, book) for book in books_of(redis, operator)}
        stopped = [book for book, found in statuses.items() if found.disagreement or book in reopened]
        for book in stopped:
            reconciling.accept(stores, book)
            click.echo(printable(f"{title_of(redis, book)}: goes on from what Redis has."))
        damaged = [title_of(redis, book) for book, found in statuses.items() if found.damage]
    if damaged:
        raise click.ClickException(
            printable(f"This cannot mend the damage to {', '.join(damaged)}. See `blackjack archive status`.")
        )
    if not stopped:
        click.echo("No book has stopped. Nothing was changed.")


@archive.command()
@operator_option
@data_dir_option
@click.option(
    "--lose-rows",
    type=click.IntRange(min=0),
    default=0,
    metavar="COUNT",
    help="The most ledger rows that a book may lose. Without it, only outbox entries are given up.",
)
@click.confirmation_option(
    prompt="Damaged entries will be left out of the archive for good. Go on?",
    help="Do not ask first.",
)
def skip(operator: str | None, data_dir: Path, lose_rows: int) -> None:
    """Give up the damaged entries that have stopped a book's archiving, and copy all the rest.

    Redis keeps its balances, rounds and transfers. Back up Redis first, and run this beside a server of the
    newest release that you have used.

    Skipping an outbox entry (a change waiting to be copied) loses no round, transfer or ledger row. The event
    feed loses who made that change, and its other events.

    Skipping ledger rows loses them for good, and the audit always reports the gap. A ledger page that would
    cross the gap returns 503, so readers must pass it with `after`.
    """
    with connect_both(data_dir) as (redis, database):
        migrate(database)
        stores, still = Stores(redis, database), []
        damaged = [book for book in books_of(redis, operator) if status_of(stores, book).damage]
        for book in damaged:
            title = title_of(redis, book)
            try:
                for given_up in skip_damage(stores, book, lose_rows):
                    click.echo(printable(f"{title}: gave up {given_up}."))
            except (StoresDisagree, NotSkipped, Unreadable, ResponseError) as error:
                still.append(f"{title} is still stopped: {error}")
    if still:
        raise click.ClickException(printable(" ".join(still)))
    if not damaged:
        click.echo("No book has stopped at damage. Nothing was changed.")


@archive.command()
@operator_option
@data_dir_option
@click.confirmation_option(
    prompt="This Redis will lose the history that has left it, and its wallets' secrets. Go on?",
    help="Do not ask first.",
)
def detach(operator: str | None, data_dir: Path) -> None:
    """Cut a copy of Redis off from the original's archive, webhooks and wallets. Stop its servers first.

    Run it on every copy, as for staging, even if there is no archive. The database is not touched. Webhooks
    are paused. Wallets lose their secrets, and are not called until they are set again.

    To use a wallet on the copy, send POST /v1/wallets with a staging URL. Its pending calls then go there.
    """
    with connect(data_dir) as redis:
        attach_no_more_books(redis)
        for book in books_of(redis, operator):
            wallets = detach_wallets(redis, book)
            link.detach(redis, book)
            paused = f" Webhooks paused: {count}." if (count := pause_all(redis, book)) else ""
            paused += f" Wallets paused until they are set again: {wallets}." if wallets else ""
            click.echo(printable(f"{title_of(redis, book)}: has no archive.{paused}"))


@archive.command()
@data_dir_option
@click.option("--parent", type=int, hidden=True)
def run(data_dir: Path, parent: int | None) -> None:
    """Migrate the schema and run the archiver and webhooks, beside a server other than `blackjack serve`."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    with connect_both(data_dir) as (redis, database):
        if parent is None:  # `serve` has made this check already.
            _refuse_if_unsuitable(database)
        log_as_json()
        raise_open_files_limit()  # Each webhook may hold a connection.
        jobs = archiver_jobs(read_settings(), redis, database)
        collect_less()
        jobs.start()
        while not stopping.wait(POLL_SECONDS) and parent in (None, os.getppid()):
            pass
        jobs.stop()


def _refuse_if_unsuitable(database: Database) -> None:
    try:
        migrate(database)
    except UnsuitableDatabase:
        raise
    except ArchiveUnavailable:
        pass  # The archiver reports an outage, and waits for its end.
