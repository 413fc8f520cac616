"""Sends a table's updates as server-sent events."""

import re
from collections.abc import Callable, Generator
from itertools import islice
from typing import Any

from flask import Response

from blackjack.service.live.updates import Update
from blackjack.web.json_stream import STREAM_HEADERS
from blackjack.web.problems import HttpRefusal
from blackjack.web.responses import encode_json

MEDIA_TYPE = "text/event-stream"
HEARTBEAT = b": heartbeat\n\n"

# JSON does not escape these characters, and some readers split lines on them.
_LINE_BREAKS = {character.encode(): b"\\u%04x" % ord(character) for character in "\x85\u2028\u2029"}


def last_event_id(environ: dict[str, Any]) -> int | None:
    given = environ.get("HTTP_LAST_EVENT_ID")
    if not given:
        return None
    if not re.fullmatch("[0-9]{1,15}", given):
        raise HttpRefusal(
            "malformed_request", "Last-Event-ID must be the seq of the last event that you have."
        )
    return int(given)


def response(environ: dict[str, Any], updates: Generator[Update | None, None, None]) -> Response:
    # The second header stops nginx from holding events back.
    # `blackjack serve` offers this, so that a closed stream stops counting against its player's limit at
    # once. Other servers notice a hang-up only when a heartbeat cannot be written.
    watch_for_hang_up = environ.get("blackjack.watch_for_hang_up")
    return Response(_frames(updates, watch_for_hang_up), content_type=MEDIA_TYPE, headers=STREAM_HEADERS)


def _frames(
    updates: Generator[Update | None, None, None], watch_for_hang_up: Callable[[], None] | None
) -> Generator[bytes, None, None]:
    # A loop's variable would keep the last update in memory while the stream is idle, and `map` does not.
    frames = map(_frame, updates)
    try:
        # A hang-up interrupts the stream wherever it is waiting. Before the first frame it may be starting
        # the pub/sub connection that all the worker's streams share, which must not be left half done.
        yield from islice(frames, 1)
        if watch_for_hang_up:
            watch_for_hang_up()
        yield from frames
    finally:
        updates.close()


def _frame(update: Update | None) -> bytes:
    if update is None:
        return HEARTBEAT
    frames = [b"id: %d\ndata: %b\n\n" % (event["seq"], encode_json(event)) for event in update.events]
    if update.table:
        frames.append(b"event: table\ndata: %b\n\n" % encode_json(update.table))
    text = b"".join(frames)
    if not text.isascii():
        for character, escaped in _LINE_BREAKS.items():
            text = text.replace(character, escaped)
    return text
