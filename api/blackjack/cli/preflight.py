"""Checks Redis and the archive before `serve` starts, and prints the local key if asked.

It runs as a process of its own. Had gunicorn's master imported the store, each worker would inherit
modules that were loaded before gevent patched.
"""

from pathlib import Path

import click

from blackjack.cli.archive_check import check_archive
from blackjack.cli.connection import connect, open_database
from blackjack.cli.environment import data_dir_option
from blackjack.cli.local_key import local_key
from blackjack.redis_client import Redis, ResponseError
from blackjack.store.format.codec import Unreadable
from blackjack.store.outside.wallets import all_wallets
from blackjack.store.permissions import require_permissions
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.servers import describe_primaries, ping_primaries, try_an_epoch

UNGUARDED_WALLETS = (
    "Outside wallets are in use without the replica wait. If Redis fails over, it can forget rounds that "
    "they have been debited or credited for. If it has replicas, set BLACKJACK_WAIT_REPLICAS to their number."
)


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
        require_permissions(redis)
        try_an_epoch(redis)
        for warning in dict.fromkeys(w for info in primaries or [{}] for w in warnings_about(info)):
            click.echo(f"Warning: Redis at {redis.address} {warning}", err=True)
        if not redis.replicas and _has_outside_wallets(redis):
            click.echo(f"Warning: {UNGUARDED_WALLETS}", err=True)
        with open_database(data_dir) as database:
            check_archive(redis, database)
        if print_key:
            click.echo(local_key(ApiKeys(redis), data_dir))


def _has_outside_wallets(redis: Redis) -> bool:
    try:
        return bool(all_wallets(redis))
    except (Unreadable, ResponseError):
        return True  # One book's damage must not keep the others from being served.


def is_too_old(info: dict[str, str]) -> bool:
    major = info.get("redis_version", "").partition(".")[0]
    return major.isdigit() and int(major) < 7


def warnings_about(info: dict[str, str]) -> list[str]:
    if not info:
        return ["withholds INFO, so its settings cannot be checked, and the memory watermark is off."]
    warnings = []
    policy = info.get("maxmemory_policy", "noeviction")
    if policy != "noeviction":
        warnings.append(f"evicts keys when full ({policy}). Set `maxmemory-policy noeviction`.")
    if info.get("aof_enabled") == "0":
        warnings.append("has no append-only file, so a restart loses money. Set `appendonly yes`.")
    return warnings


if __name__ == "__main__":
    preflight()
