"""`blackjack keys`: creates, lists and revokes operators' API keys."""

from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import click
from marshmallow import ValidationError

from blackjack.cli.archive_check import refuse_to_start_afresh
from blackjack.cli.connection import connect, open_database
from blackjack.cli.environment import data_dir_option
from blackjack.redis_client import Redis
from blackjack.store.format.records import Scope
from blackjack.store.keys import Book
from blackjack.store.rebuilding import fence
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.web.schemas.fields import Moment


def _moment(context: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    try:
        return None if text is None else Moment("").deserialize(text)
    except ValidationError as error:
        raise click.BadParameter(" ".join(error.messages)) from None


@click.group()
def keys() -> None:
    """Create, list and revoke operators' secret keys.

    These use REDIS_URL, or else the private Redis of the data folder, whether or not a server is running.
    """


@keys.command()
@click.option(
    "--operator",
    metavar="NAME",
    help="The studio or app that the key is for. It can be left out where the store has just one.",
)
@click.option("--live", is_flag=True, help="A key for live money, in place of test money.")
@click.option("--name", metavar="NAME", help="Who or what holds the key, such as support.")
@click.option(
    "--scope",
    "scopes",
    type=click.Choice(get_args(Scope)),
    multiple=True,
    help="What the key may do. Repeat it for several. With none, it may do everything.",
)
@click.option(
    "--expires-at",
    metavar="TIME",
    callback=_moment,
    help="When the key stops working: a UTC day, as 2030-01-31, or an RFC 3339 time. By default, never.",
)
@data_dir_option
def create(
    operator: str | None,
    live: bool,
    name: str | None,
    scopes: tuple[Scope, ...],
    expires_at: int | None,
    data_dir: Path,
) -> None:
    """Print a new key. It cannot be shown again, because only its hash is stored."""
    with connect(data_dir, create=operator is not None) as redis:
        api_keys = ApiKeys(redis)
        try:
            operator = _only_operator(api_keys) if operator is None else operator
            if live:
                _refuse_if_lost(redis, Book.of(operator, live), data_dir)
            click.echo(api_keys.create(operator, live, name, scopes, expires_at))
        except ValueError as error:
            raise click.ClickException(str(error)) from error


def _refuse_if_lost(redis: Redis, book: Book, data_dir: Path) -> None:
    """Refuses to create a key for a book that Redis has lost, since that would start the book again empty.

    The database is asked only if Redis lacks the book.
    """
    if fence.why_closed(redis, book):
        raise click.ClickException(f"Book {book.id} is closed until it is rebuilt. {fence.HOW_TO_REBUILD}")
    if fence.is_empty(redis, book):
        with open_database(data_dir) as database:
            if database:
                from blackjack.service.audit import lost_books  # It is slow to load.

                lost = lost_books(redis, database)
                refuse_to_start_afresh({book: lost[book]} if book in lost else {})


def _only_operator(api_keys: ApiKeys) -> str:
    operators = {key.operator for key in api_keys.list()}
    if len(operators) != 1:
        raise click.UsageError("Say whose key it is, as in --operator acme.")
    return operators.pop()


@keys.command("list")
@click.option("--last-used", is_flag=True, help="Add a column for when each key was last used.")
@data_dir_option
def list_keys(last_used: bool, data_dir: Path) -> None:
    """List the keys, oldest first, without their secrets."""
    with connect(data_dir) as redis:
        api_keys = ApiKeys(redis)
        records = api_keys.list()
        used = api_keys.last_uses([key.id for key in records])
    columns = {
        "ID": [key.id for key in records],
        "OPERATOR": [key.operator for key in records],
        "KEY": [f"sk_{'live' if key.live else 'test'}_...{key.last4}" for key in records],
        "CREATED": [_time(key.created_at) for key in records],
        "REVOKED": [_time(key.revoked_at) for key in records],
    }
    if any(key.expires_at for key in records):
        columns["EXPIRES"] = [_time(key.expires_at) for key in records]
    if last_used:
        columns["USED"] = [_time(used.get(key.id)) for key in records]
    if any(key.name or key.scopes for key in records):
        columns["SCOPES"] = [",".join(key.scopes or ["all"]) for key in records]
        columns["NAME"] = [key.name or "-" for key in records]
    shown = [tuple(columns), *zip(*columns.values(), strict=True)]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


@keys.command()
@click.argument("key")
@data_dir_option
def revoke(key: str, data_dir: Path) -> None:
    """Revoke KEY, given as its id or as the key itself."""
    with connect(data_dir) as redis:
        if not ApiKeys(redis).revoke(key.strip()):
            raise click.ClickException("There is no such key to revoke. `blackjack keys list` shows the ids.")
    click.echo("Revoked. Running servers refuse it within 5 seconds.", err=True)


def _time(milliseconds: int | None) -> str:
    if milliseconds is None:
        return "-"
    return f"{datetime.fromtimestamp(milliseconds // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
