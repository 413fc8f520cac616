"""Two who want all of a book's feed: a follower, and a webhook receiver that fails, hangs and restarts.

The feed must have every round and transfer. The follower must get each event once, and the receiver at
least once, both in order. Every signature must verify, and no `webhook-id` may stand for two pages.
"""

import asyncio
import random
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from standardwebhooks import Webhook, WebhookVerificationError

from tests.faults.faults import PATIENCE_SECONDS
from tests.support.endpoint import Endpoint
from tests.support.redis_process import free_port

MISHAPS = ("fails", "loses its answer", "restarts", "hangs")
MAX_BATCH = 40
FOLLOWER_PAGE = 500
FOLLOWER_PAUSE_SECONDS = 0.25
CALM_DELIVERIES = 200
"""At most, between one round of the mishaps and the next."""


@dataclass
class Heard:
    """Each event as its `seq` and `id`."""

    followed: list = field(default_factory=list)
    deliveries: list = field(default_factory=list)
    """Each one's `webhook-id` and events, for those that the receiver took in."""
    forgeries: int = 0
    mishaps: Counter = field(default_factory=Counter)
    feed: list = field(default_factory=list)
    """Whole, as it reads once play is over, and with each event's type and the id in its data."""
    created_seq: int = 0
    """Of the webhook's own first event."""
    earlier: set = field(default_factory=set)
    """Each `seq` that tells of a time before the webhook. That of a key may come late, and is not sent."""


class Listeners:
    def __init__(self, crowd, network, seed):
        self.heard = Heard()
        self._follower, self._operator = (crowd.connect(network=network) for _ in range(2))
        self._random = random.Random(seed)
        self._endpoint = Endpoint(self._receive, port=free_port())
        self._coming = [None, *MISHAPS]
        self._is_settling = False
        self._verifiers = []
        self._awaits_secret = True
        self._after = 0
        self._lock = threading.Lock()
        self._restart = None

    def __enter__(self):
        self._endpoint.start()
        return self

    def __exit__(self, *exception):
        with self._lock:
            self._coming = None
        if self._restart:
            self._restart.join()
        self._endpoint.stop()

    async def begin(self):
        status, webhook = await self._operator.post("webhooks", url=self._endpoint.url, max_batch=MAX_BATCH)
        assert status == 201, webhook
        self._id, self._created_at = webhook["id"], webhook["created_at"]
        self._trust(webhook["secret"])
        self._following = asyncio.create_task(self._follow())

    async def rotate(self, operator):
        self._awaits_secret = True
        status, webhook = await operator.post(f"webhooks/{self._id}/rotate")
        assert status == 200, webhook
        self._trust(webhook["secret"])

    def _trust(self, secret):
        """An earlier secret stays, for a delivery that was under way when it was lost."""
        self._verifiers.insert(0, Webhook(secret))
        self._awaits_secret = False

    def _verified(self, call):
        for verifier in self._verifiers[:]:
            with suppress(WebhookVerificationError):
                return verifier.verify(call.body, call.headers)
        return None

    async def settle(self):
        """Once the archive has caught up. Whoever stops short of the end is left to the judge."""
        heard, operator, after = self.heard, self._operator, 0
        self._is_settling = True
        while (page := await operator.read(f"events?limit=1000&after={after}"))["data"]:
            heard.feed += [(e["seq"], e["id"], e["type"], _subject(e["data"])) for e in page["data"]]
            heard.earlier |= {e["seq"] for e in page["data"] if e["at"] < self._created_at}
            after = page["next_after"]
        heard.created_seq = next(seq for seq, _, _, subject in heard.feed if subject == self._id)
        reached, moved_at = 0, time.monotonic()
        while reached < heard.feed[-1][0] and time.monotonic() - moved_at < PATIENCE_SECONDS:
            await asyncio.sleep(0.2)
            slowest = min(self._after, (await operator.read(f"webhooks/{self._id}"))["after"])
            if slowest > reached:
                reached, moved_at = slowest, time.monotonic()
        if not self._following.cancel():
            self._following.result()
        return heard

    async def _follow(self):
        while True:
            page = await self._follower.read(f"events?after={self._after}&limit={FOLLOWER_PAGE}&wait=20")
            self.heard.followed += _marks(page)
            self._after = page["next_after"]
            if len(page["data"]) < FOLLOWER_PAGE:
                await asyncio.sleep(FOLLOWER_PAUSE_SECONDS)

    def _receive(self, call):
        if self._awaits_secret:
            return 503  # The answer with the secret is still on its way.
        if (page := self._verified(call)) is None:
            self.heard.forgeries += 1
            return 401
        with self._lock:
            mishap = self._next_mishap()
            self.heard.mishaps[mishap or "taken"] += 1
            if mishap != "fails":
                self.heard.deliveries.append((call.headers["webhook-id"], _marks(page)))
            if mishap == "restarts":
                self._restart = threading.Thread(target=self._start_again)
                self._restart.start()
        if mishap == "hangs":
            # Until the service gives up on it, or the run has ended.
            calls = len(self._endpoint.calls)
            while self._coming is not None and len(self._endpoint.calls) == calls:
                time.sleep(0.05)
        return {None: 204, "fails": 500}.get(mishap, [])

    def _next_mishap(self):
        """A success follows each, or the waits would double to minutes."""
        if self._coming is None or (self._is_settling and not self._coming):
            return None
        if not self._coming:
            self._coming += [None] * self._random.randint(1, CALM_DELIVERIES) + list(MISHAPS)
        mishap = self._coming.pop(0)
        if mishap:
            self._coming.insert(0, None)
        return mishap

    def _start_again(self):
        self._endpoint.stop()
        time.sleep(1.5)
        self._endpoint.start()


def _marks(page):
    return [(event["seq"], event["id"]) for event in page["data"]]


def _subject(data):
    return data.get("id") or data.get("reference") or data.get("entry")


def breaches(heard, evidence):
    """One line for each broken promise."""
    feed = [(seq, id) for seq, id, _, _ in heard.feed]
    last = feed[-1][0]
    if [each for each in heard.followed if each[0] <= last] != feed:
        yield "not followed: the follower does not have each event once and in order"
    received, pages = {}, {}
    for id, events in heard.deliveries:
        received |= dict.fromkeys(each for each in events if heard.created_seq <= each[0] <= last)
        if pages.setdefault(id, events) != events:
            yield f"not delivered: {id} was given to two different pages"
    if list(received) != [
        each for each in feed if each[0] >= heard.created_seq and each[0] not in heard.earlier
    ]:
        yield "not delivered: the receiver did not first get each event in order"
    if heard.forgeries:
        yield f"not delivered: {heard.forgeries} signatures did not match"
    in_feed = {(type, subject) for _, _, type, subject in heard.feed}
    happened = [("round.ended", id) for id in evidence.rounds]
    happened += [("transfer.created", reference) for reference in evidence.archived.references]
    happened += [("free_bet.granted", reference) for reference in evidence.grants]
    for id, outcome in evidence.tournaments.items():
        happened.append((f"tournament.{outcome.status}", id))
        happened += [("tournament.prize_paid", each.entry) for each in outcome.entrants if each.prize]
    yield from (f"not in the feed: {type} of {id}" for type, id in happened if (type, id) not in in_feed)
