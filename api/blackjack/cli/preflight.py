"""Checks Redis and the archive before `serve` starts, and prints the local key and a console link if asked.

It runs as a process of its own. Had gunicorn's master imported the store, each worker would inherit
modules that were loaded before gevent patched.
"""

from contextlib import suppress
from pathlib import Path

import click

from blackjack.cli.archive_check import check_archive
from blackjack.cli.connection import connect, open_database
from blackjack.cli.environment import data_dir_option, read_settings
from blackjack.cli.local_key import local_key
from blackjack.engine.refusal import Refusal
from blackjack.redis_client import Redis, Unavailable
from blackjack.service.access.console_sessions import create_link
from blackjack.service.access.credentials import Credentials
from blackjack.service.core.caller import Request
from blackjack.store.operations.permissions import require_permissions
from blackjack.store.operations.servers import describe_primaries, health_in, ping_primaries, try_an_epoch
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.web.console_paths import link_path


@click.command()
@data_dir_option
@click.option("--print-key", is_flag=True)
def preflight(data_dir: Path, print_key: bool) -> None:
    with connect(data_dir) as redis:
        ping_primaries(redis)
        primaries = describe_primaries(redis)
        if any(map(is_too_old, primaries)):
            raise click.ClickException(
                f"Redis at {redis.address} is too old to run this service's scripts. Use 7.0 or later."
            )
        checks_safety = not read_settings().allow_unsafe_redis
        require_permissions(redis, checks_safety=checks_safety)
        try_an_epoch(redis)
        for danger in dict.fromkeys(health_in(info).danger for info in primaries if checks_safety):
            if danger:
                click.echo(f"Warning: Live play is refused. Redis at {redis.address} {danger}", err=True)
        with open_database(data_dir) as database:
            check_archive(redis, database)
        if print_key:
            key = local_key(ApiKeys(redis), data_dir)
            click.echo(f"{key} {_console_link(redis, key)}")


def _console_link(redis: Redis, key: str) -> str:
    """The path of a link that signs in to the console. Empty if the console is off or Redis is full."""
    if read_settings().console:
        with suppress(Refusal, Unavailable):
            request = Request(redis, Credentials(redis).check(key).caller)
            return link_path(create_link(request, key).body["secret"])
    return ""


def is_too_old(info: dict[str, str]) -> bool:
    major = info.get("redis_version", "").partition(".")[0]
    return major.isdigit() and int(major) < 7


if __name__ == "__main__":
    preflight()
