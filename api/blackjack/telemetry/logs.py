"""Formats log records as lines of JSON on standard error, and leaves secrets out of them."""

import logging
import os
import re
import select
import traceback
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cache
from typing import Any

import msgspec

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_STANDARD_ERROR = 2
_MOST_CAUSES = 5
_SECRET = re.compile(rb"(sk_test_|sk_live_|pt_)(?:[lt][0-9a-f]{11}_[0-9a-f]+_)?[0-9a-f]{20,}")
_SIGNING_SECRET = re.compile(rb"whsec_[\w+/=%]{20,}")
_ERROR_CODE = re.compile(r"[A-Z]{3,}\b")

encode_lines = msgspec.json.Encoder().encode_lines


def write(lines: bytes) -> None:
    """A log that cannot be written must not fail a request."""
    # Clients do put a key where a player's id belongs.
    if b"sk_" in lines or b"pt_" in lines:
        lines = _SECRET.sub(rb"\1[hidden]", lines)
    if b"whsec_" in lines:
        lines = _SIGNING_SECRET.sub(b"whsec_[hidden]", lines)
    start = 0
    with suppress(OSError):
        while start < len(lines):
            # A pipe keeps a write of this size whole, so workers cannot cut into each other's lines.
            end = lines.rfind(b"\n", start, start + select.PIPE_BUF) + 1 or lines.find(b"\n", start) + 1
            start += os.write(_STANDARD_ERROR, lines[start:end])


class JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            message = record.getMessage()
        except (TypeError, ValueError):
            message = str(record.msg)
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": _encodable(message),
            "logger": record.name,
            "pid": record.process,
        }
        if id := request_id.get():
            line["request_id"] = id
        if record.exc_info and record.exc_info[1]:
            line["error"] = describe(record.exc_info[1])
        write(encode_lines([line]))


def describe(error: BaseException, causes_left: int = _MOST_CAUSES) -> dict[str, Any]:
    frames = traceback.walk_tb(error.__traceback__)
    described: dict[str, Any] = {
        "type": type(error).__name__,
        "detail": _encodable(_harmless_text(error)),
        "traceback": [_encodable(f"{f.f_code.co_filename}:{n} in {f.f_code.co_name}") for f, n in frames],
    }
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    if cause and causes_left:
        described["cause"] = describe(cause, causes_left - 1)
    return described


@cache
def hide_exception_values() -> None:
    """Keeps seeds and hidden cards out of tracebacks under another server, whose log handlers are not ours.

    `logging` prints a record's `exc_text`, if it has one, in place of its own rendering of the exception.
    """
    make_record = logging.getLogRecordFactory()

    def make_harmless_record(*args: Any, **kwargs: Any) -> logging.LogRecord:
        record = make_record(*args, **kwargs)
        error = record.exc_info[1] if record.exc_info else None
        # It is gunicorn that logs an error raised in the middle of a stream.
        if error is not None and record.name.partition(".")[0] in ("blackjack", "gunicorn"):
            record.exc_text = _as_text(describe(error))
        return record

    logging.setLogRecordFactory(make_harmless_record)


def _as_text(error: dict[str, Any]) -> str:
    lines = ["Traceback (most recent call last):", *(f"  {frame}" for frame in error["traceback"])]
    lines.append(f"{error['type']}: {error['detail']}" if error["detail"] else error["type"])
    if "cause" in error:
        lines += ["Its cause:", _as_text(error["cause"])]
    return "\n".join(lines)


def _harmless_text(error: BaseException) -> str:
    """Most exceptions quote the value that they met, which could be a seed or a hidden card."""
    package = type(error).__module__.partition(".")[0]
    if package == "blackjack" or isinstance(error, ImportError | NameError | SyntaxError):
        return str(error)
    if isinstance(error, OSError):
        return error.strerror or ""
    if package == "redis" and (code := _ERROR_CODE.match(str(error))):
        return code[0]
    return ""


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
