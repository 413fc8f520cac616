"""Writing a closed book's records straight to Redis. No commit is needed, since nobody else can see them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.commit_plan import Argument
from blackjack.store.format import codec
from blackjack.store.history import inspection
from blackjack.store.keys import Book

_KEPT = (keys.TERMS, keys.EPOCH, keys.REBUILD_LEASE)
_REFERENCES_A_SET = 400
"""On average. It leaves room below 512, up to which Redis keeps a set of integers in 8 bytes each."""


class Writes:
    """Collects writes to one book, and sends them in one round trip."""

    def __init__(self, redis: Redis, book: Book) -> None:
        self._redis = redis
        self._book = book
        self._commands: list[tuple[Argument, ...]] = []
        self._members: defaultdict[tuple[str, str], list[Argument]] = defaultdict(list)

    def write(self, command: str, name: str, *args: Argument) -> None:
        self._commands.append((command, self._book.key(name), *args))

    def put(self, name: str, record: object, links: Sequence[str] = ()) -> None:
        self.write("SET", name, codec.pack_document(record, links))

    def set_fields(self, name: str, fields: Mapping[str, Argument]) -> None:
        if fields:
            self.write("HSET", name, *(each for pair in fields.items() for each in pair))

    def index(self, name: str, member: str, score: int = 0) -> None:
        self._members["ZADD", name] += (score, member)

    def mark_funded(self, currency: str) -> None:
        """Records that players have had balances here in this currency, so it can get no external wallet."""
        self.write("SET", keys.funded(currency), 1)

    def use_reference(self, name: str, out_of: int) -> None:
        """Marks the reference of a transfer or an adjustment as used. The book has `out_of` of them."""
        digest, levels = keys.reference_digest(name)
        level = next((n for n in range(len(levels)) if out_of <= _REFERENCES_A_SET * 16**n), -1)
        self._members["SADD", levels[level]].append(digest)

    def send(self) -> None:
        for (command, name), members in self._members.items():
            self.write(command, name, *members)
        if self._commands:
            self._redis.gather(self._commands)
        self._commands.clear()
        self._members.clear()


def empty(redis: Redis, book: Book) -> None:
    """Deletes all of a closed book's keys, except those that keep it closed."""
    # The link goes first, so that the trimmer's scripts and the archiver's notes no longer apply.
    redis.call("UNLINK", book.key(keys.ARCHIVE))
    for _, names in inspection.stored_names(redis, [book]):
        if going := [book.key(name) for name in names if name not in _KEPT]:
            redis.call("UNLINK", *going)
