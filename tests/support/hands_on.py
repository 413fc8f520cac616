"""A worker in this process, so that a test can step between a request's read and its commit."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from flask import Flask

from blackjack.app import create_app
from blackjack.settings import Settings
from blackjack.store.commit import Commit
from tests.support.client import Answer, Client


@dataclass(frozen=True)
class LocalClient(Client):
    app: Flask | None = None

    def send(self, method, path, data=None, headers=None):
        path = path if path.startswith("/") else f"/v1/{path}"
        headers = self.all_headers() | (headers or {})
        response = self.app.test_client().open(path, method=method, data=data, headers=headers)
        return Answer(response.status_code, response.headers, json.loads(response.data))


@contextmanager
def local_worker(redis_url, secret, **settings):
    """It runs no background jobs, so Redis changes only when the test asks."""
    settings = Settings(redis_url=redis_url, log_requests=False, redis_timeout_ms=20_000, **settings)
    app = create_app(settings, chores=False)
    try:
        yield LocalClient(0, secret, app=app)
    finally:
        app.extensions["blackjack"].runtime.redis.close()


@contextmanager
def before_the_commit(interlude):
    """Runs it once, just before the next commit is sent. Yields what becomes of that commit."""
    send, accepted = Commit.send, []

    def send_late(*args, **options):
        with patch.object(Commit, "send", send):
            interlude()
        Commit.send = send
        accepted.append(send(*args, **options))
        return accepted[0]

    with patch.object(Commit, "send", send_late):
        yield accepted
