"""Lists the Redis commands that the service needs, and checks that its Redis user may run them."""

from blackjack.redis_client import Redis, Unavailable
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.lua import script

PATTERN = "bj:*"
"""The pattern that matches every key and channel of the service."""

# Each command has sample arguments that Redis can parse. KEY stands for a key or a channel.
_NEEDED = (
    *("PING", "TIME", "SCAN 0", "EVAL x 1 KEY", "EVALSHA x 1 KEY", "PUBLISH KEY x", "SUBSCRIBE KEY"),
    *("UNSUBSCRIBE KEY", "EXISTS KEY", "TYPE KEY", "OBJECT ENCODING KEY", "DEL KEY", "UNLINK KEY"),
    *("RENAME KEY KEY", "PTTL KEY", "PEXPIREAT KEY 0"),
    *("GET KEY", "MGET KEY", "GETRANGE KEY 0 0", "STRLEN KEY", "SET KEY x", "APPEND KEY x"),
    *(
        "HGET KEY x",
        "HMGET KEY x",
        "HGETALL KEY",
        "HKEYS KEY",
        "HLEN KEY",
        "HEXISTS KEY x",
        "HSET KEY x x",
        "HSETNX KEY x x",
    ),
    *("HINCRBY KEY x 0", "HDEL KEY x"),
    *("LINDEX KEY 0", "LLEN KEY", "LRANGE KEY 0 0", "RPUSH KEY x", "LTRIM KEY 0 0"),
    *("SISMEMBER KEY x", "SCARD KEY", "SADD KEY x"),
    *("ZRANGE KEY 0 0", "ZCARD KEY", "ZMSCORE KEY x", "ZADD KEY 0 x", "ZREM KEY x", "ZINTER 1 KEY"),
    *("ZCOUNT KEY 0 0", "ZRANK KEY x"),
    *("XRANGE KEY - +", "XREVRANGE KEY + -", "XLEN KEY", "XINFO STREAM KEY", "XADD KEY * x x"),
    "XTRIM KEY MINID 0",
)
_INFO, _WAIT = "INFO", "WAIT 0 0"
_FOR_A_CLUSTER = ("CLUSTER SLOTS", "CLUSTER INFO", "ASKING")
_WITH_SUBCOMMANDS = ("OBJECT", "XINFO", "CLUSTER")

_REFUSED = script("permissions")


def least_rules() -> list[str]:
    """The fewest ACL SETUSER rules that the service needs, on one server with the default settings."""
    return [f"~{PATTERN}", f"&{PATTERN}", *sorted(map(_rule, (*_NEEDED, _INFO, _WAIT)))]


def require_permissions(redis: Redis, *, checks_safety: bool = True) -> None:
    """Checks the permissions on every primary and sentinel. Raises Unavailable, naming any missing rules."""
    counts_replicas = redis.fixed_replicas is None
    needed = [*_NEEDED]
    needed += [_INFO] if counts_replicas or checks_safety else []
    needed += [_WAIT] if redis.fixed_replicas != 0 else []
    needed += _FOR_A_CLUSTER if redis.is_cluster else ()
    needed += ["CLUSTER NODES"] if redis.is_cluster and counts_replicas else []
    samples = (keys.BOOKS, Book.of("", live=True).key(keys.OUTBOX), Book.of("", live=False).key(keys.OUTBOX))
    lines = [line.replace(" KEY", f" {sample}") for line in needed for sample in samples]
    for node in redis.primaries():
        refused = redis.call_on(node, "EVAL", _REFUSED.source, 0, *lines)
        if missing := {_rule(line.decode()) for line in refused}:
            rules = " ".join(_to_add(missing, needed))
            raise Unavailable(
                f"Redis at {node} does not allow all that the service needs. Its user lacks: {rules}."
            )
    if counts_replicas:
        redis.check_sentinel_permissions()


def _to_add(refused: set[str], needed: list[str]) -> list[str]:
    """The ACL rules to add.

    If every command that takes a key or a channel is refused, the missing rule is the pattern.
    """
    channels = {"+publish", "+subscribe"}
    keyed = {_rule(line) for line in needed if "KEY" in line} - channels - {"+unsubscribe"}
    patterns = []
    for sign, commands in (("~", keyed), ("&", channels)):
        if commands <= refused:
            refused = refused - commands
            patterns.append(sign + PATTERN)
    return [*patterns, *sorted(refused)]


def _rule(line: str) -> str:
    words = line.split()
    return "+" + "|".join(words[: 2 if words[0] in _WITH_SUBCOMMANDS else 1]).lower()
