"""Following the primary that the sentinels name.

They are asked all the time, not just after an error: a replaced primary goes on accepting writes for
seconds before it is told, and all of those are lost.

redis-py's `Sentinel` is not used. It believes the first sentinel that answers, even one that missed a
failover, and it waits for one that hangs.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from blackjack.redis_client.link import Link, Unavailable, pack
from blackjack.redis_client.topology import ReplicaReport, Topology
from blackjack.redis_client.url import Node, RedisUrl

_POLL_SECONDS = 0.1
_DOWN = {"s_down", "o_down"}


class SentinelTopology(Topology):
    changes = True

    def __init__(self, url: RedisUrl, timeout_seconds: float) -> None:
        super().__init__(url, timeout_seconds)
        self._primary: Node | None = None
        self._answers: dict[Node, tuple[int, Node]] = {}
        self._failures: dict[Node, str] = {}
        self._lock = threading.Lock()
        self._asked = threading.Event()
        self._closed = threading.Event()

    def start(self) -> None:
        # A thread for each, so that a hung sentinel does not delay the others' answers.
        for sentinel in set(self._url.nodes):
            threading.Thread(target=self._watch, args=(sentinel,), name="redis-sentinel", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def node_for(self, key: bytes | str | int) -> Node:
        if self._primary is None:
            self._asked.wait(self._timeout_seconds)
        if self._primary is None:
            reason = min(self._failures.values(), default="None answered in time.")
            raise Unavailable(f"No sentinel names a primary for {self._url.service!r}. {reason}")
        return self._primary

    def connect(self, node: Node) -> Link:
        return Link(node, self._url.access, self._timeout_seconds, primary_only=True)

    def replica_reports(self, link: Link) -> tuple[list[ReplicaReport], int]:
        """Asks afresh: an answer from before a replica went missing could be from before its promotion."""
        questions = ("MASTER", "GET-MASTER-ADDR-BY-NAME", "REPLICAS")
        answers = self._ask_each(self._url.nodes, questions)
        known = max([_count_sentinels(state) for state, _, _ in answers.values()], default=0)
        if known > len(set(self._url.nodes)):
            # The URL leaves some out, as when it names one address for them all.
            first = next(iter(answers))
            answers = {first: answers[first]} | self._ask_each(self._peers_of(first), questions)
        reports = [
            _report(link.node, replicas)
            for state, address, replicas in answers.values()
            if _node_at(address) == link.node == self._primary
            and not _flags(state) & {*_DOWN, "failover_in_progress"}
        ]
        return reports, max(known, len(set(self._url.nodes))) // 2 + 1

    def check_permissions(self) -> None:
        for sentinel, (state,) in self._ask_each(self._url.nodes, ("MASTER",)).items():
            needs_peers = _count_sentinels(state) > len(set(self._url.nodes))
            questions = ("REPLICAS", "SENTINELS") if needs_peers else ("REPLICAS",)
            replies = zip(questions, self._ask_one(sentinel, questions), strict=False)
            if lacks := [f"+sentinel|{word.lower()}" for word, reply in replies if "NOPERM" in str(reply)]:
                raise Unavailable(
                    f"The sentinel at {sentinel} does not allow all that the service needs. "
                    f"Its user lacks: {' '.join(lacks)}."
                )

    def _peers_of(self, sentinel: Node) -> tuple[Node, ...]:
        listings = self._ask_each((sentinel,), ("SENTINELS",)).get(sentinel, [[]])
        return tuple(Node(peer["ip"], int(peer["port"])) for peer in map(_fields, listings[0]))

    def _ask_each(self, sentinels: tuple[Node, ...], questions: tuple[str, ...]) -> dict[Node, list[Any]]:
        """The replies of those that answered every question. All are asked at once."""
        with ThreadPoolExecutor(len(sentinels) or 1) as pool:
            replies = pool.map(self._ask_one, sentinels, [questions] * len(sentinels))
        return {
            sentinel: answers
            for sentinel, answers in zip(sentinels, replies, strict=True)
            if answers and all(isinstance(answer, list) for answer in answers)
        }

    def _ask_one(self, sentinel: Node, questions: tuple[str, ...]) -> list[Any]:
        """Nothing, if it cannot be reached. Writes may be waiting, so a hung one is given little time."""
        packed = b"".join(pack(("SENTINEL", question, self._url.service)) for question in questions)
        try:
            with closing(Link(sentinel, self._url.sentinel_access, self._timeout_seconds / 4)) as link:
                return link.exchange(packed, len(questions))
        except Unavailable:
            return []

    def _watch(self, sentinel: Node) -> None:
        link = None
        while not self._closed.is_set():
            try:
                link = link or Link(sentinel, self._url.sentinel_access, self._timeout_seconds)
                self._note_answer(sentinel, self._ask(link))
            except Unavailable as error:
                self._note_failure(sentinel, str(error))
                if link is not None:
                    link.close()
                link = None
            self._closed.wait(_POLL_SECONDS)
        if link is not None:
            link.close()

    def _ask(self, link: Link) -> tuple[int, Node]:
        # The state keeps the old address until a failover is quite over. The second command does not.
        service = self._url.service
        state, address = link.exchange(
            pack(("SENTINEL", "MASTER", service)) + pack(("SENTINEL", "GET-MASTER-ADDR-BY-NAME", service)), 2
        )
        for reply in (state, address):
            if not isinstance(reply, list):
                raise Unavailable(f"The sentinel at {link.node} answered: {reply}")
        return int(_fields(state)["config-epoch"]), _node_at(address)

    def _note_answer(self, sentinel: Node, answer: tuple[int, Node]) -> None:
        with self._lock:
            self._answers[sentinel] = answer
            # The highest epoch wins, so a sentinel that missed a failover cannot lead back to the old node.
            self._primary = max(self._answers.values())[1]
        self._asked.set()

    def _note_failure(self, sentinel: Node, reason: str) -> None:
        with self._lock:
            self._failures = self._failures | {sentinel: reason}
        if self._failures.keys() == set(self._url.nodes):
            self._asked.set()


def _fields(flat: list[bytes]) -> dict[str, str]:
    return {name.decode(): value.decode() for name, value in zip(flat[::2], flat[1::2], strict=True)}


def _flags(state: list[bytes]) -> set[str]:
    return set(_fields(state)["flags"].split(","))


def _count_sentinels(state: list[bytes]) -> int:
    return int(_fields(state)["num-other-sentinels"]) + 1


def _node_at(address: list[bytes]) -> Node:
    return Node(address[0].decode(), int(address[1]))


def _report(primary: Node, replicas: list[list[bytes]]) -> ReplicaReport:
    report = ReplicaReport(f"{primary.host}:{primary.port}", set(), set())
    for state in replicas:
        (report.down if _flags(state) & _DOWN else report.up).add("{ip}:{port}".format(**_fields(state)))
    return report
