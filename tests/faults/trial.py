"""One run on one set-up: play through the faults, let things settle, and judge."""

import asyncio
import random
import re
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from typing import NamedTuple

from blackjack.archive.database import Database
from blackjack.redis_client import Redis
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.registry.api_keys import ApiKeys
from tests.faults import judge, listeners
from tests.faults.archive import Archive, PostgresPair
from tests.faults.connection import Network
from tests.faults.evidence import gather_evidence
from tests.faults.faults import HOT_SECONDS, eventually
from tests.faults.plan import Plan
from tests.faults.players import TABLES, Crowd
from tests.faults.promotions.promoter import Promoter
from tests.faults.rebuilds.faults import REBUILDS, RebuildFaults
from tests.faults.rebuilds.judge import archive_not_kept, was_not_archived
from tests.faults.splits.faults import SplitFaults
from tests.faults.wallet.crowd import WalletCrowd
from tests.faults.wallet.faults import WalletFaults
from tests.faults.wallet.judge import judge_wallet
from tests.support.endpoint import LOOPBACK
from tests.support.proxy import Proxy
from tests.support.redis_servers import Cluster, OneAddress, Sentinel, Standalone
from tests.support.server import BLACKJACK, Server, clean_environment

SETUPS = {"standalone": Standalone, "address": OneAddress, "sentinel": Sentinel, "cluster": Cluster}
OPERATORS = ("north", "south")
ROUNDS_BETWEEN_FAULTS = 20
"""At least, in each book, so that every fault meets play that has recovered from the one before."""
ALARMS = re.compile(r".*(Traceback|have stopped for book|Left out of|cannot be archived|stopped short).*")


class Span(NamedTuple):
    """From a fault's beginning until the set-up was whole again."""

    kind: str
    start: float
    end: float


class AllFaults(RebuildFaults, SplitFaults, WalletFaults):
    pass


@dataclass
class Verdict:
    plan: Plan
    answers: Counter
    books: list = field(default_factory=list)
    """The clients' records and the evidence, for each."""
    dealings: list = field(default_factory=list)
    """With each one's wallet."""
    heard: list = field(default_factory=list)
    """By each one's follower and webhook receiver."""
    spans: list = field(default_factory=list)
    """One for each fault that was carried out."""
    breaches: list = field(default_factory=list)
    lost_moves: Counter = field(default_factory=Counter)
    """By the kind of fault."""
    lost_in_rebuilds: int = 0
    """Moves that the archive did not yet have when Redis was destroyed. They are not in `lost_moves`."""
    lost_transfers: int = 0

    @property
    def rounds(self):
        return sum(r.status == "settled" for _, evidence in self.books for r in evidence.rounds.values())

    @property
    def set_aside(self):
        """Rounds and transfers."""
        return sum(len(evidence.archived.set_aside) for _, evidence in self.books)

    @property
    def rewinds(self):
        return sum(evidence.archived.rewinds for _, evidence in self.books)

    @property
    def moves(self):
        return sum(len(records.moves) for records, _ in self.books)


def run_trial(plan, directory, say=lambda line: None):
    options = {"appendfsync": "always"} if plan.setup == "standalone" else {"replicas": plan.replicas}
    with ExitStack() as stack:
        setup = stack.enter_context(SETUPS[plan.setup](directory, apart=plan.has_splits, **options))
        proxy = stack.enter_context(Proxy(setup.port)) if plan.setup == "standalone" else None
        postgres = PostgresPair(stack) if plan.database == "postgresql" else None
        database_url = postgres.url if postgres else f"sqlite:///{directory.absolute()}/archive.sqlite"
        blackjack = partial(_run, {"REDIS_URL": setup.url, "BLACKJACK_DATABASE_URL": database_url})
        settings = {
            "BLACKJACK_DATABASE_URL": database_url,
            "BLACKJACK_HOT_SECONDS": str(HOT_SECONDS),
            "BLACKJACK_LOG_REQUESTS": "false",
            **plan.environment,
            **LOOPBACK,
        }
        url = setup.url_through(proxy.port) if proxy else setup.url
        server = stack.enter_context(Server(url, workers=AllFaults.WORKERS, env=settings))
        network = Network(server.port, plan.keeps_keys)
        crowd_of = partial(WalletCrowd, stack, plan.settings.wallet_timeout_ms) if plan.wallets else Crowd
        with closing(Redis(setup.url, replicas=setup.replicas, replica_timeout_ms=20_000)) as redis:
            crowds = [
                crowd_of(
                    network, Book.of(name, True), ApiKeys(redis).create(name, True), f"{plan.seed} {name}"
                )
                for name in OPERATORS
            ]
        redis, database = (
            stack.enter_context(closing(each)) for each in (Redis(setup.url), Database(database_url))
        )
        archive = Archive(redis, database, postgres)
        faults = AllFaults(
            setup, server, blackjack, archive, proxy, network, crowds, plan.settings, random.Random(plan.seed)
        )
        stack.callback(lambda: (directory / "server.log").write_text(faults.earlier_logs + server.log()))
        verdict = Verdict(plan, network.seen)
        for crowd in crowds:
            # On a network of their own, so that the counts of answers are the players'.
            own = Network(server.port, gate=network.gate)
            crowd.listeners = stack.enter_context(listeners.Listeners(crowd, own, plan.seed))
        asyncio.run(_play_and_judge(setup, archive, blackjack, crowds, faults, verdict, say))
        verdict.breaches += _audit(blackjack)
        verdict.breaches += _alarms(plan, faults.earlier_logs + server.log())
        if network.seen[500]:
            verdict.breaches.append(f"failed: {network.seen[500]} requests were answered with a 500")
        return verdict


async def _play_and_judge(setup, archive, blackjack, crowds, faults, verdict, say):
    plan = verdict.plan
    try:
        for crowd in crowds:
            await crowd.listeners.begin()
            await crowd.arrive()
        playing = asyncio.gather(
            *(part for crowd in crowds for part in (crowd.play(), Promoter(crowd).run()))
        )
        harming = asyncio.create_task(asyncio.to_thread(_harm, verdict, blackjack, crowds, faults, say))
        await asyncio.wait([playing, harming], return_when=asyncio.FIRST_COMPLETED)
        for crowd in crowds:
            crowd.playing = False
        if harming.done():
            # A fault that failed may have left the clients shut out.
            harming.result()
        await playing
        await harming
        say(f"play is over, at round {_played(crowds)}")
        for crowd in crowds:
            await crowd.resume()
        for crowd in crowds:
            verdict.breaches += _await_jobs(setup, archive, crowd.book)
            say(f"reading book {crowd.book.id}")
            evidence = await gather_evidence(crowd, archive)
            verdict.breaches += archive_not_kept(crowd.records, evidence)
            if plan.wallets:
                evidence = await judge_wallet(verdict, crowd, evidence)
            _judge(verdict, crowd.records, evidence)
            say("reading its feed")
            verdict.heard.append(await crowd.listeners.settle())
            verdict.breaches += listeners.breaches(verdict.heard[-1], evidence)
    finally:
        for crowd in crowds:
            crowd.playing = False
            crowd.hang_up()


def _harm(verdict, blackjack, crowds, faults, say):
    """Spreads the faults over the rounds, and notes the span of each."""
    plan = verdict.plan
    share = plan.rounds / (len(plan.faults) + 1)
    for number, (kind, crowd) in enumerate(zip(plan.faults, cycle(crowds)), 1):
        if not _await_play(crowds, number * share):
            return
        faults.heal()
        # Early, because an audit reads the whole history, and the one after play will do that again.
        if plan.rounds and number == len(plan.faults) // 5 + 1:
            say(f"auditing during play, at round {_played(crowds)}")
            verdict.breaches += _audit(blackjack)
        say(f"fault {number} of {len(plan.faults)}, {kind}, at round {_played(crowds)}")
        start = time.monotonic()
        getattr(faults, kind)(crowd)
        faults.heal()
        verdict.spans.append(Span(kind, start, time.monotonic()))
    _await_play(crowds, plan.rounds)


def _played(crowds):
    return sum(crowd.records.played for crowd in crowds)


def _await_play(crowds, rounds):
    """Until so many rounds are played, and every book has had some since the last fault."""
    while crowds[0].playing:
        goals = {crowd: crowd.records.played + ROUNDS_BETWEEN_FAULTS for crowd in crowds}
        eventually(partial(_have_played, goals), "play to go on in every book")
        if _played(crowds) >= rounds:
            break
    return crowds[0].playing


def _have_played(goals):
    return all(crowd.records.played >= goal or not crowd.playing for crowd, goal in goals.items())


def _await_jobs(setup, archive, book):
    """Watches Redis itself, since a request would apply what is overdue and hide a sweeper that failed."""

    def size(command, name):
        return setup.primary(book.prefix).call(command, book.key(name))

    try:
        eventually(lambda: size("ZCARD", keys.OPEN_ROUNDS) == 0, "the rounds at tables to time out")
        eventually(lambda: size("ZCARD", keys.OPEN_TOURNAMENTS) == 0, "the tournaments to be settled")
        eventually(archive.reaches(book), "the archive to catch up")
        # A table keeps its last round.
        eventually(lambda: size("ZCARD", keys.ROUNDS) <= len(TABLES), "the rounds to leave Redis")
        eventually(lambda: size("ZCARD", keys.TOURNAMENTS) == 0, "the tournaments to leave Redis")
        eventually(lambda: size("XLEN", keys.LEDGER) == 0, "the ledger to leave Redis")
    except TimeoutError as error:
        return [f"stuck: {error}"]
    return []


def _judge(verdict, records, evidence):
    verdict.books.append((records, evidence))
    plan, spans = verdict.plan, verdict.spans
    may_lose = [(span.start, span.end) for span in spans if span.kind in plan.may_lose_in]
    verdict.breaches += judge.breaches(records, evidence, judge.ALWAYS if plan.may_always_lose else may_lose)
    verdict.lost_transfers += len(judge.lost_transfers(records, evidence))
    for move in judge.lost_moves(records, evidence):
        if was_not_archived(records, move):
            verdict.lost_in_rebuilds += 1
            continue
        during = (span.kind for span in spans if span.start <= move.acknowledged_at <= span.end)
        verdict.lost_moves[next(during, "no fault")] += 1


def _alarms(plan, log):
    """The archiver is right to stop when it finds Redis empty, and to name the command that mends that."""
    destroys_redis = not {*plan.faults}.isdisjoint(REBUILDS)
    for line in ALARMS.finditer(log):
        if not (destroys_redis and "have stopped" in line[0] and "recover --from-archive" in line[0]):
            yield f"logged: {line[0]}"


def _run(stores, *arguments):
    env = clean_environment(stores)
    return subprocess.run([*BLACKJACK, *arguments], env=env, capture_output=True, text=True)


def _audit(blackjack):
    audit = blackjack("audit")
    return [f"audit: {audit.stdout}{audit.stderr}"] if audit.returncode else []
