"""Waking the streams and long polls that follow a table, when the table changes.

A notice carries no event: it only says to read again. So a lost notice loses nothing, and no queue grows
behind a slow reader.
"""

import threading
from weakref import WeakValueDictionary

from gevent.event import Event
from gevent.monkey import is_module_patched

from blackjack.redis_client import Redis, Unavailable
from blackjack.service.core.caller import Caller
from blackjack.service.jobs.subscriptions import Channel, Subscriptions
from blackjack.store import keys
from blackjack.store.snapshot import Snapshot, heads, load_table_events

MISSED_NOTICE_SECONDS = 5.0


class TableReads:
    """What a table's followers share, so that only one of them reads it at a time."""

    __slots__ = ("__weakref__", "failures", "lock")

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.failures = 0


class Follower:
    """One stream or long poll."""

    __slots__ = (
        "_reads",
        "_redis",
        "_shared_read",
        "_woken",
        "caller",
        "channel",
        "head",
        "invite_code",
        "recheck",
        "seq",
        "table",
        "terms",
    )

    channel: "Channel[Follower]"
    """The table's channel, which `Notices.follow` sets."""

    def __init__(self, redis: Redis, caller: Caller, table: str, seq: int, reads: TableReads) -> None:
        self.caller = caller
        self.table = table
        self.head = b""
        """The head of the table's document when last read. It changes whenever the table does."""
        self.invite_code: str | None = None
        """The code that the follower was last sent. An overflow table's changes though its head does not."""
        self.seq = seq
        """The number of the last event that the follower was sent."""
        self.recheck = False
        """True if the follower's credentials may have just been revoked."""
        self.terms: bytes | None = None
        """The book's `terms` value when the follower was last found not to be banned."""
        self._redis = redis
        # A patched threading.Event would do, but takes more memory for each idle stream.
        self._woken = Event() if is_module_patched("threading") else threading.Event()
        self._reads = reads
        self._shared_read: tuple[int, int, Snapshot] | None = None
        """A read that another follower made, with the count of notices and the `seq` that it is good for."""

    def wake(self) -> None:
        self._woken.set()

    def rest(self) -> None:
        self._woken.clear()

    def wait(self, seconds: float) -> bool:
        """Returns False if the follower was not woken in that time."""
        return self._woken.wait(max(seconds, 0))

    def read(self) -> Snapshot:
        """The table and its events after `seq`. One read serves all woken followers at the same `seq`."""
        failures = self._reads.failures
        with self._reads.lock:
            self._woken.clear()
            shared, self._shared_read = self._shared_read, None
            if shared and shared[:2] == (self.channel.notices, self.seq):
                snapshot = shared[2]
            elif self._reads.failures != failures:
                # Fail at once, or the followers queued on the lock would each wait out a timeout in turn.
                raise Unavailable("The table could not be read a moment ago.")
            else:
                snapshot = self._read_for_all()
        self.head = snapshot.head(keys.table(self.table))
        return snapshot

    def _read_for_all(self) -> Snapshot:
        notices = self.channel.notices
        try:
            snapshot = load_table_events(self._redis, self.caller.book, self.table, self.seq)
        except Unavailable:
            self._reads.failures += 1
            raise
        shared = (notices, self.seq, snapshot)
        for other in self.channel.listeners:
            if other.seq == self.seq and other._woken.is_set() and other is not self:
                other._shared_read = shared
        return snapshot


class Notices:
    """A worker's followers. Each listens to its table's channel, and to its book's for revocations."""

    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._reads: WeakValueDictionary[str, TableReads] = WeakValueDictionary()
        """By channel. An entry goes when its table's last follower does."""
        self._subscriptions = Subscriptions(redis, _wake_followers)

    @property
    def closed(self) -> bool:
        return self._subscriptions.closed

    @property
    def follower_count(self) -> int:
        return sum(len(channel.listeners) for channel in self._table_channels())

    def follow(self, caller: Caller, table: str, after: int) -> Follower:
        name = caller.book.key(keys.table(table))
        follower = Follower(self._redis, caller, table, after, self._reads.setdefault(name, TableReads()))
        follower.channel = self._subscriptions.add(name, follower)
        self._subscriptions.add(caller.book.key(keys.REVOCATIONS), follower)
        return follower

    def unfollow(self, follower: Follower) -> None:
        self._subscriptions.remove(follower.channel.name, follower)
        self._subscriptions.remove(follower.caller.book.key(keys.REVOCATIONS), follower)

    def look_for_missed_notices(self) -> None:
        """Wakes the followers of tables that changed with no notice. A cluster can drop one silently."""
        channels = self._table_channels()
        for channel, head in zip(channels, heads(self._redis, [each.name for each in channels]), strict=True):
            if any(follower.head != head for follower in channel.listeners):
                self._subscriptions.notify(channel.name)

    def close(self) -> None:
        """Ends every stream and long poll, so that none holds up a graceful stop."""
        self._subscriptions.close()
        for channel in self._table_channels():
            for follower in channel.listeners:
                follower.wake()

    def _table_channels(self) -> list[Channel[Follower]]:
        return [channel for channel in self._subscriptions.channels if not keys.is_revocations(channel.name)]


def _wake_followers(channel: Channel[Follower], message: bytes | None) -> None:
    if not keys.is_revocations(channel.name):
        for follower in channel.listeners:
            follower.wake()
        return
    # The message is the player who has lost their tokens or been banned. It is empty for a revoked API key.
    revoked = None if message is None else message.decode()
    for follower in channel.listeners:
        caller = follower.caller
        if revoked in (None, caller.player) or (revoked == "" and caller.token is None):
            follower.recheck = True
            follower.wake()
