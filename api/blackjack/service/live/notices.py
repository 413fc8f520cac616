"""Waking everyone who follows a table, through one pub/sub connection for the whole worker.

A notification carries nothing: it only says to read again. So a lost one loses no event, and there is no
queue to grow behind a slow reader. `flask run` has real threads, so whatever others change is copied
before it is gone through.
"""

import threading

from gevent.event import Event
from gevent.monkey import is_module_patched

from blackjack.redis_client import Redis, Unavailable
from blackjack.service.core.caller import Caller
from blackjack.store import keys
from blackjack.store.snapshot import Snapshot, heads, load_table_events

MISSED_NOTICE_SECONDS = 5.0


class Channel:
    __slots__ = ("failures", "followers", "name", "notices", "reading")

    def __init__(self, name: str) -> None:
        self.name = name
        self.followers: set[Follower] = set()
        self.notices = 0
        """How many have come. A read that began at this count is up to date."""
        self.reading = threading.Lock()
        self.failures = 0


class Follower:
    """One stream or long poll."""

    __slots__ = (
        "_mail",
        "_redis",
        "_woken",
        "caller",
        "channels",
        "head",
        "recheck",
        "seq",
        "table",
        "terms",
    )

    def __init__(
        self, redis: Redis, caller: Caller, table: str, seq: int, channels: tuple[Channel, Channel]
    ) -> None:
        self.caller = caller
        self.table = table
        self.channels = channels
        """The table's, and its book's for revocations."""
        self.head = b""
        """Of the table's document, when they last read it."""
        self.seq = seq
        """The last event that they have had."""
        self.recheck = False
        """Whether their credentials may have just been revoked."""
        self.terms: bytes | None = None
        """The book's mark when they were last seen not to be banned."""
        self._redis = redis
        # A patched threading.Event would do, but takes more memory for each idle stream.
        self._woken = Event() if is_module_patched("threading") else threading.Event()
        self._mail: tuple[int, int, Snapshot] | None = None

    def wake(self) -> None:
        self._woken.set()

    def rest(self) -> None:
        self._woken.clear()

    def wait(self, seconds: float) -> bool:
        """False if nothing happened in that time."""
        return self._woken.wait(max(seconds, 0))

    def read(self) -> Snapshot:
        """The table and its events after `seq`. One read serves all who are level with this follower."""
        channel = self.channels[0]
        failures = channel.failures
        with channel.reading:
            self._woken.clear()
            mail, self._mail = self._mail, None
            if mail and mail[:2] == (channel.notices, self.seq):
                snapshot = mail[2]
            elif channel.failures != failures:
                # Or each in the queue would wait out a timeout of their own, one after another.
                raise Unavailable("The table could not be read a moment ago.")
            else:
                snapshot = self._read_for_all(channel)
        self.head = snapshot.head(keys.table(self.table))
        return snapshot

    def _read_for_all(self, channel: Channel) -> Snapshot:
        notices = channel.notices
        try:
            snapshot = load_table_events(self._redis, self.caller.book, self.table, self.seq)
        except Unavailable:
            channel.failures += 1
            raise
        mail = (notices, self.seq, snapshot)
        for other in tuple(channel.followers):
            if other.seq == self.seq and other._woken.is_set() and other is not self:
                other._mail = mail
        return snapshot


class Notices:
    def __init__(self, redis: Redis) -> None:
        self.closed = False
        self.follower_count = 0
        self._redis = redis
        self._channels: dict[str, Channel] = {}
        self._changing = threading.Lock()
        self._subscriber = redis.subscriber(self._notify, self._notify)

    def follow(self, caller: Caller, table: str, after: int) -> Follower:
        news, revocations = caller.book.key(keys.table(table)), caller.book.key(keys.REVOCATIONS)
        with self._changing:
            channels = (self._channel(news), self._channel(revocations))
            follower = Follower(self._redis, caller, table, after, channels)
            for channel in channels:
                channel.followers.add(follower)
            self.follower_count += 1
        return follower

    def unfollow(self, follower: Follower) -> None:
        with self._changing:
            self.follower_count -= 1
            for channel in follower.channels:
                channel.followers.remove(follower)
                if not channel.followers:
                    del self._channels[channel.name]
                    self._subscriber.unsubscribe(channel.name)

    def look_for_missed_notices(self) -> None:
        """A cluster can drop a message between its nodes, and say nothing."""
        tables = {
            name: channel for name, channel in self._channels.copy().items() if not keys.is_revocations(name)
        }
        for channel, head in zip(tables.values(), heads(self._redis, list(tables)), strict=True):
            if any(follower.head != head for follower in tuple(channel.followers)):
                self._notify(channel.name)

    def close(self) -> None:
        """Ends every stream and long poll, so that none holds up a graceful stop."""
        self.closed = True
        for channel in self._channels.copy().values():
            for follower in tuple(channel.followers):
                follower.wake()

    def _channel(self, name: str) -> Channel:
        if name not in self._channels:
            self._channels[name] = Channel(name)
            self._subscriber.subscribe(name)
        return self._channels[name]

    def _notify(self, name: str, message: bytes | None = None) -> None:
        """With no message, the subscription is new, and whatever was said before it has been missed."""
        channel = self._channels.get(name)
        if channel is None:
            return
        channel.notices += 1
        if not keys.is_revocations(name):
            for follower in tuple(channel.followers):
                follower.wake()
            return
        # The message is the player who has lost their tokens or been banned, or empty for a key.
        revoked = None if message is None else message.decode()
        for follower in tuple(channel.followers):
            caller = follower.caller
            if revoked in (None, caller.player) or (revoked == "" and caller.token is None):
                follower.recheck = True
                follower.wake()
