"""A Flask app that knows nothing of the game, under the service's own gunicorn."""

import os
import resource
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from blackjack.server import master
from blackjack.server.listener import listen, url_of
from blackjack.settings import Settings


def load() -> Any:
    from flask import Flask, request

    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = 1_000_000

    @app.route("/length", methods=["GET", "POST"])
    def length() -> str:
        return str(len(request.get_data()))

    @app.post("/ignore")
    def ignore() -> str:
        return "ignored"

    turns = count()

    @app.route("/turn", methods=["GET", "POST"])
    def turn() -> str:
        request.get_data()
        return f"<{next(turns)}>"

    @app.get("/hold")
    def hold() -> str:
        """Stops the whole worker, as long as it takes a test to line up what it will find."""
        Path("held").touch()
        while Path("held").exists():
            os.sched_yield()
        return "let go"

    @app.get("/endless")
    def endless() -> Iterator[bytes]:
        try:
            while True:
                yield bytes(65_536)
        finally:
            Path("stream-ended").touch()

    return app


if __name__ == "__main__":
    # Where most machines start.
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    listener = listen("127.0.0.1:0")
    url = url_of(listener)
    settings = Settings.from_environment(os.environ)
    master.run(load, listener, 1, settings, on_ready=lambda: print(url, flush=True), parent=os.getppid())
