"""Builds the Flask app and the background jobs from the settings. Only this module wires the parts up."""

import atexit
import os
from functools import partial
from typing import TYPE_CHECKING

from flask import Flask

from blackjack.outbound.client import Client
from blackjack.redis_client import Redis
from blackjack.service.access import rate_limits
from blackjack.service.access.credentials import SAVE_USES_SECONDS, Credentials
from blackjack.service.access.in_flight import InFlight
from blackjack.service.background import sweeper
from blackjack.service.background.bot_turns import BotTurns
from blackjack.service.background.trimmer import Trimmer, by_age
from blackjack.service.core import watermark
from blackjack.service.core.caller import Request
from blackjack.service.funding.external.connection import WalletConnection
from blackjack.service.jobs.runner import Job, JobRunner
from blackjack.service.live.feed_waiters import FeedWaiters
from blackjack.service.live.notices import MISSED_NOTICE_SECONDS, Notices
from blackjack.service.play.odds_processes import OddsProcesses
from blackjack.settings import BadSetting, Settings
from blackjack.store.epoch_gates import GATES
from blackjack.store.operations.servers import redis_of
from blackjack.telemetry import metrics
from blackjack.telemetry.reporter import REPORT_SECONDS, Reporter
from blackjack.web.application import build_app
from blackjack.web.runtime import Runtime, Service

if TYPE_CHECKING:
    from blackjack.archive.database import Database
    from blackjack.archive.queries import Archive


def create_app(settings: Settings | None = None, *, chores: bool = True) -> Flask:
    """Returns an ordinary Flask app. Settings come from the environment by default.

    It connects, and starts its background jobs, at each process's first request. With `chores=False` it
    starts no such jobs, and a deadline fires only when a request meets it.
    `app.extensions["blackjack"].stop()` ends the jobs, as a test should when it is done with the app.

    Every route goes through the app's hooks. If a hook calls `abort()` with 401, 403, 429 or 503, the caller
    gets the service's own JSON error for that status.
    """
    settings = settings or Settings.from_environment(os.environ)
    if not settings.redis_url:
        raise BadSetting("REDIS_URL must be set. Only `blackjack serve` can start a Redis of its own.")
    return build_app(Service(partial(_build_runtime, settings, redis_of(settings), chores)), settings)


def _build_runtime(settings: Settings, redis: Redis, with_jobs: bool) -> Runtime:
    credentials = Credentials(redis)
    notices = Notices(redis)
    outbound = Client(settings.outbound_allow)
    odds_processes = OddsProcesses()
    wallets = WalletConnection(redis, outbound, settings.wallet_timeout_ms)
    bot_turns = BotTurns(partial(Request, redis, wallets=wallets), odds_processes)
    clocks = sweeper.Sweeper(redis, bot_turns, wallets.credit_sender)
    limits = rate_limits.RateLimits(redis, settings.rate_limit_per_minute)
    memory = watermark.Watermark(redis, settings.memory_watermark_percent, settings.allow_unsafe_redis)
    archive = _archive_of(settings)
    feed_waiters = FeedWaiters(redis, archive) if archive else None
    gauges = {
        metrics.OPEN_STREAMS: lambda: notices.follower_count + (feed_waiters.count if feed_waiters else 0),
        metrics.REDIS_MEMORY: lambda: memory.fullest,
        metrics.REDIS_UNSAFE: lambda: memory.unsafe_primaries,
        metrics.REDIS_REPLICAS: lambda: memory.fewest_replicas,
        metrics.REDIS_REPLICAS_LOST: lambda: memory.replicas_lost,
    }
    reporter = Reporter(settings.log_requests, bool(settings.metrics_token), gauges)
    # For the requests that finish after the background jobs have stopped.
    atexit.register(reporter.report)
    jobs = [
        Job(sweeper.INTERVAL_SECONDS, clocks.sweep, clocks.stop),
        Job(MISSED_NOTICE_SECONDS, notices.look_for_missed_notices),
        Job(rate_limits.POOL_SECONDS, limits.pool),
        Job(rate_limits.BUCKET_SECONDS, limits.forget_empty),
        Job(watermark.READ_SECONDS, memory.read),
        Job(SAVE_USES_SECONDS, credentials.save_uses, credentials.save_uses),
        Job(REPORT_SECONDS, reporter.report),
    ]
    if settings.database_url:
        jobs.append(_set_up_gate(settings, settings.database_url, redis))
    # Otherwise the archiver trims.
    if not settings.database_url:
        trimmer = Trimmer(
            redis, settings.test_retention_seconds, partial(by_age, redis, settings.test_retention_seconds)
        )
        jobs.append(Job(trimmer.pause_seconds, trimmer.step))
    return Runtime(
        settings=settings,
        redis=redis,
        archive=archive,
        feed_waiters=feed_waiters,
        credentials=credentials,
        notices=notices,
        odds_processes=odds_processes,
        outbound=outbound,
        wallets=wallets,
        in_flight=InFlight(settings, limits),
        watermark=memory,
        reporter=reporter,
        jobs=JobRunner(jobs if with_jobs else []),
    )


def _archive_of(settings: Settings) -> "Archive | None":
    if not settings.database_url:
        return None
    # Only now: it is slow to load, and psycopg must find gevent's patches in place.
    from blackjack.archive.database import Database
    from blackjack.archive.queries import Archive

    timeout_seconds = settings.database_timeout_ms / 1000
    return Archive(Database(settings.database_url, timeout_seconds, schema=settings.database_schema))


def _set_up_gate(settings: Settings, database_url: str, redis: Redis) -> Job:
    """Makes requests wait in a new epoch. Returns the job that finishes what had to be put off."""
    from blackjack.archive.database import Database
    from blackjack.service.archiver.reapplying import gate
    from blackjack.service.archiver.stores import Stores

    database = Database(database_url, gate.PATIENCE_SECONDS, schema=settings.database_schema)
    GATES[redis] = reapplying = gate.ReapplyingGate(Stores(redis, database))
    return Job(gate.RETRY_SECONDS, reapplying.retry)


def archiver_jobs(settings: Settings, redis: Redis, database: "Database") -> JobRunner:
    """All the work of the archiver's process."""
    from blackjack.archive.queries import Archive
    from blackjack.service.archiver import archiver, key_events, ranker
    from blackjack.service.archiver.consistency import reconciling
    from blackjack.service.archiver.retention import making_room
    from blackjack.service.archiver.retention.trimming import trim_archived
    from blackjack.service.archiver.stores import Stores
    from blackjack.service.background.webhooks import dispatcher

    stores = Stores(redis, database)
    books = archiver.Archiver(stores)
    webhooks = dispatcher.Dispatcher(redis, Archive(database), Client(settings.outbound_allow))
    keep_seconds = min(settings.longest_hot_seconds, settings.test_retention_seconds)
    trimmer = Trimmer(redis, keep_seconds, partial(trim_archived, stores, settings))
    return JobRunner(
        [
            Job(archiver.LIST_BOOKS_SECONDS, books.find_books),
            Job(0, books.work),
            Job(reconciling.ANSWER_EVERY_SECONDS, books.watch_database),
            Job(key_events.PAUSE_SECONDS, key_events.KeyEvents(stores).publish),
            Job(ranker.PAUSE_SECONDS, ranker.Ranker(stores).work),
            Job(archiver.MEASURE_SECONDS, books.measure_lag),
            Job(dispatcher.LIST_BOOKS_SECONDS, webhooks.find_books),
            Job(dispatcher.LOOK_SECONDS, webhooks.find_webhooks),
            Job(trimmer.pause_seconds, trimmer.step),
            Job(making_room.PAUSE_SECONDS, partial(making_room.make_room, stores, settings)),
        ]
    )
