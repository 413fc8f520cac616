"""A whole book as plain Redis data, which any version of Redis can load."""

import time

from blackjack.store import keys
from blackjack.store.format.ids import member, milliseconds_of
from blackjack.store.history import inspection
from blackjack.store.play import deadlines
from tests.store.golden.samples import read
from tests.support.redis_process import wait_until

_READS = {
    "string": ("GET",),
    "hash": ("HGETALL",),
    "list": ("LRANGE", 0, -1),
    "set": ("SMEMBERS",),
    "zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    "stream": ("XRANGE", "-", "+"),
}
_BINARY = "(hex)"
_NEVER = -1
# These have hash tags of their own, and so can be read as books are.
REGISTRY, PRIMARY = keys.book_of(keys.BOOKS), keys.book_of(keys.primary_prefix(0))


def dump(redis, book, names=()):
    """The commands that would write it, each with a name within the book."""
    commands = []
    for name in sorted(names or _names_in(redis, book)):
        type = redis.call("TYPE", book.key(name)).decode()
        if type == "none":
            continue  # It has just expired.
        command, *args = _READS[type]
        value = redis.call(command, book.key(name), *args)
        writes = {
            "string": lambda value: [("SET", value)],
            "hash": lambda value: [("HSET", *value)],
            "list": lambda value: [("RPUSH", *value)],
            "set": lambda value: [("SADD", *value)],
            "zset": lambda value: [("ZADD", *reversed(value))],
            "stream": lambda value: [("XADD", id, *fields) for id, fields in value],
        }
        commands += [[command, name, *map(_as_text, rest)] for command, *rest in writes[type](value)]
    return commands


def dump_lasting(redis, book):
    """Less what soon expires, such as leases and the receipts of requests that had no key."""
    seconds_left = {name: redis.call("TTL", book.key(name)) for name in _names_in(redis, book)}
    return dump(redis, book, [name for name, left in seconds_left.items() if left == _NEVER or left > 1000])


def _names_in(redis, book):
    return {name for _, names in inspection.stored_names(redis, [book]) for name in names}


def load(redis, book, commands):
    redis.gather([(command, book.key(name), *map(as_bytes, rest)) for command, name, *rest in commands])


def restore(redis, book, folder):
    """A golden set's book, as if the service had been down ever since. Returns its ids and answers."""
    ids, *answers = read(folder, "answers")
    outage = f"{milliseconds_of(member(ids['at_table']))}-{int(time.time() * 1000)}"
    stopped = [["RPUSH", keys.OUTAGES, outage], ["SET", keys.LAST_OUTAGE, outage]]
    # The book grows old, and must not be trimmed under the test.
    load(redis, book, [["SET", keys.TRIM_LEASE, ""], *stopped, *read(folder, "book")])
    return ids, *answers


def await_sweeper(redis, book):
    """The older a set, the more of it is overdue, such as idle seats. Call this once the book has a key."""

    def due_or_leased():
        return redis.call("ZCOUNT", book.key(keys.DEADLINES), 0, int(time.time() * 1000) + deadlines.LEASE_MS)

    wait_until(lambda: not due_or_leased(), "the sweeper to do what is overdue")


def as_bytes(text):
    return bytes.fromhex(text.removeprefix(_BINARY)) if text.startswith(_BINARY) else text.encode()


def _as_text(data):
    return data.decode() if data.isascii() and data.decode().isprintable() else _BINARY + data.hex()
