"""The baseline: a Flask route that parses a small JSON body and answers, under the service's own gunicorn."""

import os
from typing import Any

from blackjack.server import master
from blackjack.server.listener import listen
from blackjack.settings import Settings


def load() -> Any:
    from flask import Flask, request

    app = Flask(__name__)

    @app.post("/v1/echo")
    def echo() -> dict[str, Any]:
        return {"action": request.get_json()["action"]}

    return app


if __name__ == "__main__":
    listener = listen("127.0.0.1:0")
    port = listener.getsockname()[1]
    master.run(load, listener, 1, Settings(), on_ready=lambda: print(port, flush=True), parent=os.getppid())
