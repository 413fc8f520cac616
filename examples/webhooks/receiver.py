"""Awards XP for each settled round, exactly once, however often the round is delivered.

WEBHOOK_SECRET=whsec_... flask --app examples/webhooks/receiver.py run --port 9000
"""

import os
import sqlite3
from contextlib import closing
from typing import Any

from flask import Flask, request
from standardwebhooks import Webhook, WebhookVerificationError

XP_FOR_PLAYING, XP_FOR_WINNING = 10, 25

app = Flask(__name__)
webhook = Webhook(os.environ["WEBHOOK_SECRET"])


def connect() -> sqlite3.Connection:
    database = sqlite3.connect(os.environ.get("XP_DATABASE", "xp.sqlite"))
    database.execute("CREATE TABLE IF NOT EXISTS awards (player, round, xp, PRIMARY KEY (player, round))")
    return database


@app.post("/blackjack")
def receive() -> tuple[str, int]:
    try:
        # The bytes as they came: parsed and written again, they would not match the signature.
        page = webhook.verify(request.get_data(), dict(request.headers))
    except WebhookVerificationError:
        return "The signature does not match.", 401
    with closing(connect()) as database, database:
        for event in page["data"]:
            if event["type"] == "round.ended" and event["data"]["status"] == "settled":
                award(database, event["data"])
            elif event["type"] == "round.damaged":
                # It comes in place of a round.ended and has no results. Refusing it would hold up the rest.
                app.logger.warning("No XP for round %s, whose record is damaged.", event["data"]["id"])
            elif event["type"] == "book.rewound":
                # The service has lost these ends. A round that ends again comes again, later.
                database.executemany("DELETE FROM awards WHERE round = ?", zip(event["data"]["rounds"]))
    # Only now that it is committed. After any other answer, or none, the page comes again.
    return "", 204


def award(database: sqlite3.Connection, round: dict[str, Any]) -> None:
    for result in round["results"]:
        xp = XP_FOR_WINNING if result["net"] > 0 else XP_FOR_PLAYING
        # The primary key makes a repeat change nothing.
        database.execute("INSERT OR IGNORE INTO awards VALUES (?, ?, ?)", (result["player"], round["id"], xp))


@app.get("/xp/<player>")
def xp_of(player: str) -> dict[str, int]:
    with closing(connect()) as database:
        (xp,) = database.execute("SELECT sum(xp) FROM awards WHERE player = ?", (player,)).fetchone()
    return {"xp": xp or 0}
