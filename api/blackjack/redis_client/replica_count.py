"""How many replicas a write must reach on one primary: all those that could be promoted in its place.

The number cannot simply follow the replicas that are connected. A primary that has been cut off sees none,
and that is exactly when its writes will be lost. So a replica counts as soon as it is online, and stops
counting only on good evidence that it will not be promoted. The replicas that count are kept in Redis, so
that a process which starts during a split does not begin from 0.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from blackjack.redis_client.info import parse_info
from blackjack.redis_client.link import Link, Unavailable, pack
from blackjack.redis_client.topology import ReplicaReport, Topology

log = logging.getLogger(__name__)

COUNTED = "replicas"
"""A hash. Each field is a replica's address, and its value is empty, or the time since when it is missing."""
COUNT_BEFORE = "replicas-before"
"""How many replicas counted before one was dropped. It expires, so that a planned removal stops alerting."""
COUNT_BEFORE_SECONDS = 24 * 60 * 60
GONE_SECONDS = 60
"""How long a missing replica counts behind one address. A provider takes less to fail over."""
LONGEST_LAG_SECONDS = 2
"""A replica reports every second. INFO goes on calling a silent one online for a minute."""
LOOK_AGAIN_SECONDS = 1.0
"""How often a single server with no replica is asked whether it has gained one."""

# A script, because a full server refuses a plain write.
_EVEN_WHEN_FULL = "#!lua flags=allow-oom\nreturn redis.call(ARGV[1], KEYS[1], unpack(ARGV, 2))"


class Replicas(NamedTuple):
    """What a primary says of its replicas, each by its address."""

    connected: set[str]
    """With those in their first sync, and backups."""
    online: set[str]


class ReplicaCount:
    """Only the thread of the primary's pipeline may call the methods that take a link."""

    def __init__(self, topology: Topology, key_prefix: Callable[[], str]) -> None:
        self._topology = topology
        self._key_prefix = key_prefix
        self._prefix = ""
        self._prefix_last_read = ""
        self._replicas = Replicas(set(), set())
        self._counted: dict[str, str] = {}
        self._alone_until = 0.0

    @property
    def number(self) -> int:
        """How many replicas counted at the last write."""
        return len(self._counted)

    @property
    def may_have_replicas(self) -> bool:
        return time.monotonic() >= self._alone_until

    def questions(self) -> list[bytes]:
        """Commands to send after each WAIT, whose replies go to `update`."""
        self._prefix = self._key_prefix()
        return [pack(("INFO", "replication")), pack(("HGETALL", self._prefix + COUNTED))]

    def update(self, link: Link, replies: list[Any]) -> None:
        """Counts every replica that is online, and those that any process has counted before."""
        (info,), stored = checked(replies[:1]), replies[1]
        self._replicas = replicas_in(info := parse_info(info))
        if info.get("role") != "master":
            # The same address may lead to the new primary by now.
            link.close()
            raise Unavailable("it is no longer the primary")
        counted = self._counted_before(link, stored)
        online = self._replicas.online
        if not self._topology.changes:
            # Behind one address a replica can return under another name, so a new one replaces a missing one.
            for name in sorted(counted.keys() - online)[: len(online - counted.keys())]:
                self._write(link, "HDEL", COUNTED, name)
                del counted[name]
        for name in online:
            if counted.get(name) != "":
                self._write(link, "HSET", COUNTED, name, "")
                counted[name] = ""
        self._counted = counted
        is_alone = not (self._topology.changes or counted or self._replicas.connected)
        self._alone_until = time.monotonic() + LOOK_AGAIN_SECONDS if is_alone else 0

    def drop_gone(self, link: Link) -> None:
        """After too few have confirmed a write: stops counting those that are known to be gone."""
        missing = self._counted.keys() - self._replicas.online
        if not missing:
            return
        gone = self._voted_gone(link, missing) if self._topology.changes else self._long_gone(link, missing)
        for name in gone:
            if self._write(link, "HDEL", COUNTED, name):
                self._note_drop(link, name)
            del self._counted[name]

    def _counted_before(self, link: Link, stored: Any) -> dict[str, str]:
        """What the hash holds. When a cluster moves the hash's slot, what this process remembers instead."""
        if _is_redirect(stored):
            return dict(self._counted)
        (fields,) = checked([stored])
        counted = {
            name.decode(): since.decode() for name, since in zip(fields[::2], fields[1::2], strict=True)
        }
        if self._prefix_last_read not in ("", self._prefix):
            # The hash under the new prefix is empty, or out of date, or has come from another shard.
            for name in self._counted.keys() - counted.keys():
                self._write(link, "HSET", COUNTED, name, "")
            for name in counted.keys() - self._counted.keys():
                self._write(link, "HDEL", COUNTED, name)
            counted = dict(self._counted)
        self._prefix_last_read = self._prefix
        return counted

    def _voted_gone(self, link: Link, missing: set[str]) -> set[str]:
        reports, majority = self._topology.replica_reports(link)
        votes = Counter(name for report in reports for name in gone_by(report, missing, self._replicas))
        return {name for name, count in votes.items() if count >= majority}

    def _long_gone(self, link: Link, missing: set[str]) -> set[str]:
        (clock,) = checked(link.exchange(pack(("TIME",)), 1))
        now = int(clock[0])
        for name in missing:
            if not self._counted[name]:
                self._write(link, "HSET", COUNTED, name, now)
        return {name for name in missing if now - int(self._counted[name] or now) > GONE_SECONDS}

    def _note_drop(self, link: Link, name: str) -> None:
        stored = _ask(link, "GET", self._prefix + COUNT_BEFORE)
        before = max(int(stored or 0), self.number)
        self._write(link, "SET", COUNT_BEFORE, before, "EX", COUNT_BEFORE_SECONDS)
        log.error(
            "Redis at %s goes on with %d of the %d replicas that it had, since %s is no longer one of them",
            link.node,
            self.number - 1,
            before,
            name,
        )

    def _write(self, link: Link, command: str, key: str, *args: str | int) -> Any:
        return _ask(link, "EVAL", _EVEN_WHEN_FULL, 1, self._prefix + key, command, *args)


def _ask(link: Link, *command: str | int) -> Any:
    """None if the key's slot is moving away, which must not stop play in the primary's other slots."""
    replies = link.exchange(pack(command), 1)
    return None if _is_redirect(replies[0]) else checked(replies)[0]


def _is_redirect(reply: Any) -> bool:
    return isinstance(reply, Exception) and str(reply).startswith(("ASK ", "MOVED "))


def checked(replies: list[Any]) -> list[Any]:
    for reply in replies:
        if isinstance(reply, Exception):
            raise Unavailable(str(reply))
    return replies


def replicas_in(info: dict[str, str]) -> Replicas:
    replicas = Replicas(set(), set())
    for index, line in enumerate(text for field, text in info.items() if _names_a_replica(field)):
        facts = dict(part.partition("=")[::2] for part in line.split(","))
        name = f"{facts['ip']}:{facts['port']}"
        # Behind a proxy, several replicas can show the same address.
        name += f"#{index}" if name in replicas.connected else ""
        replicas.connected.add(name)
        # A replica is called online while it still loads its first copy, but it reports no offset until then.
        has_loaded = facts["offset"] != "0" or info["master_repl_offset"] == "0"
        if facts["state"] == "online" and has_loaded and int(facts["lag"]) <= LONGEST_LAG_SECONDS:
            replicas.online.add(name)
    return replicas


def _names_a_replica(field: str) -> bool:
    return field.startswith("slave") and field.removeprefix("slave").isdigit()


def gone_by(report: ReplicaReport, missing: set[str], replicas: Replicas) -> set[str]:
    """Those of the missing replicas that the report calls down, or the primary itself, or does not list."""
    gone = missing & {*report.down, report.primary}
    unlisted = sorted(missing - gone - report.up)
    # A report can know a replica by another address than its primary does, as behind NAT. So an unlisted one
    # still counts while the report has a live replica that nothing else accounts for.
    unknown_to_primary = report.up - missing - replicas.connected
    unknown_to_report = replicas.online - report.up - report.down
    return gone | set(unlisted[max(len(unknown_to_primary) - len(unknown_to_report), 0) :])
