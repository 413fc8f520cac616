"""Connects to the Redis servers, and reads their health: memory, persistence and replicas."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from typing import NamedTuple

from blackjack.redis_client import Node, Redis, ResponseError, Unavailable
from blackjack.redis_client.info import parse_info
from blackjack.redis_client.replica_count import COUNT_BEFORE, replicas_in
from blackjack.settings import Settings
from blackjack.store import keys
from blackjack.store.lua import script
from blackjack.store.snapshot import begin_epoch

_PROBE = script("probe")
MOST_PREFIXES = 200_000
"""How many key prefixes to try. It is enough to find one on a primary that has a single slot."""


def redis_of(settings: Settings) -> Redis:
    """A client for the settings' Redis, which connects at first use. Raises ValueError for an invalid URL."""
    return Redis(
        settings.redis_url,
        replicas=prefix_on if settings.wait_replicas is None else settings.wait_replicas,
        replica_timeout_ms=settings.wait_timeout_ms,
        timeout_seconds=settings.redis_timeout_ms / 1000,
    )


def ping_primaries(redis: Redis) -> None:
    redis.each_primary("PING")


def try_a_write(redis: Redis) -> None:
    """Raises Unavailable if no primary accepts a test write. A primary that is only full does accept it."""
    if not redis.is_cluster:
        redis.run(_PROBE, [keys.PROBE], ())
        return
    # One working primary is enough, or a load balancer would drop every worker because one shard is down.
    names = [prefix_on(redis, node) + "probe" for node in redis.primaries()]
    pool = ThreadPoolExecutor(len(names))
    tries = [pool.submit(redis.run, _PROBE, [name], ()) for name in names]
    pool.shutdown(wait=False)
    if all(done.exception() for done in as_completed(tries)):
        tries[0].result()


def prefix_on(redis: Redis, node: Node) -> str:
    """The first key prefix that falls on this primary.

    Every worker finds the same one, and so does a replica that takes over.
    """
    for number in range(MOST_PREFIXES):
        prefix = keys.primary_prefix(number)
        if redis.primary_of(prefix) == node:
            return prefix
        if node not in redis.primaries():
            break
    raise Unavailable(f"Redis at {node} is no longer a primary.")


def try_an_epoch(redis: Redis) -> None:
    """Checks that an epoch can begin.

    Raises on a read-only replica, and on a Redis-like server whose restarts cannot be detected.
    """
    begin_epoch(redis, keys.book_of(keys.BOOKS))


def describe_primaries(redis: Redis) -> list[dict[str, str]]:
    """What INFO says of each primary, or nothing if INFO is not allowed.

    CONFIG is not used, because managed servers disable it.
    """
    with suppress(ResponseError, Unavailable):
        return [parse_info(reply) for reply in redis.each_primary("INFO")]
    return []


class Health(NamedTuple):
    memory_share: float
    """The memory in use, as a share of maxmemory, or else of the machine's memory."""
    danger: str | None
    """Why the primary could lose data, and which setting fixes that. None if it is safe."""


def health_of(redis: Redis, node: Node) -> Health:
    try:
        info = parse_info(redis.call_on(node, "INFO", "memory", "persistence", "replication"))
    except (ResponseError, Unavailable) as error:
        if isinstance(error, Unavailable) and "NOPERM" not in str(error):
            raise
        return health_in({})
    if info.get("loading") == "1":
        # Redis reports that it has no append-only file for as long as it is loading that file.
        raise Unavailable(f"Redis at {node} is loading its data.")
    return health_in(info)


def health_in(info: dict[str, str]) -> Health:
    if not info:
        return Health(0, "withholds INFO, so its settings cannot be checked. Allow its user `+info`.")
    # Redis leaves its buffers out when it compares its memory with maxmemory.
    used = int(info.get("used_memory", 0)) - int(info.get("mem_not_counted_for_evict", 0))
    limits = [limit for name in ("maxmemory", "total_system_memory") if (limit := int(info.get(name, 0)))]
    dangers = []
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        dangers.append(f"evicts keys when full ({policy}). Set `maxmemory-policy noeviction`.")
    if info.get("aof_enabled") != "1" and not replicas_in(info).online:
        dangers.append("has neither an append-only file nor a replica. Set `appendonly yes`.")
    return Health(used / min(limits) if limits else 0, " It also ".join(dangers) or None)


def replicas_lost(redis: Redis, node: Node) -> int:
    """How many fewer replicas a primary has than before it dropped one, if that was in the last day."""
    if redis.fixed_replicas is not None:
        return 0
    before = redis.call("GET", prefix_on(redis, node) + COUNT_BEFORE)
    return max(int(before or 0) - redis.replicas_waited_for(node), 0)


def replicas_missing(redis: Redis, node: Node) -> int:
    """The replicas that a primary has lost lately, and those that writes wait for but are not online."""
    wanted = redis.replicas_waited_for(node) if redis.fixed_replicas is None else redis.fixed_replicas
    offline = 0
    if wanted:
        # INFO may be withheld.
        with suppress(ResponseError, Unavailable):
            offline = wanted - len(replicas_in(parse_info(redis.call_on(node, "INFO", "replication"))).online)
    return replicas_lost(redis, node) + max(offline, 0)
