"""`blackjack keys`: creates, lists and revokes operators' API keys."""

from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import click

from blackjack.cli.connection import connect
from blackjack.cli.environment import data_dir_option
from blackjack.store.format.records import Scope
from blackjack.store.registry.api_keys import ApiKeys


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
@data_dir_option
def create(
    operator: str | None, live: bool, name: str | None, scopes: tuple[Scope, ...], data_dir: Path
) -> None:
    """Print a new key. It cannot be shown again."""
    with connect(data_dir, create=operator is not None) as redis:
        api_keys = ApiKeys(redis)
        try:
            click.echo(
                api_keys.create(
                    _only_operator(api_keys) if operator is None else operator, live, name, scopes
                )
            )
        except ValueError as error:
            raise click.ClickException(str(error)) from error


def _only_operator(api_keys: ApiKeys) -> str:
    operators = {key.operator for key in api_keys.list()}
    if len(operators) != 1:
        raise click.UsageError("Say whose key it is, as in --operator acme.")
    return operators.pop()


@keys.command("list")
@data_dir_option
def list_keys(data_dir: Path) -> None:
    """List the keys, oldest first, without their secrets."""
    with connect(data_dir) as redis:
        records = ApiKeys(redis).list()
    rows = [("ID", "OPERATOR", "KEY", "CREATED", "REVOKED", "SCOPES", "NAME")]
    for record in records:
        key = f"sk_{'live' if record.live else 'test'}_...{record.last4}"
        times = _time(record.created_at), _time(record.revoked_at)
        rows.append(
            (record.id, record.operator, key, *times, ",".join(record.scopes or ["all"]), record.name or "-")
        )
    plain = not any(record.name or record.scopes for record in records)
    shown = [row[:-2] if plain else row for row in rows]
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
