"""The gunicorn settings that `serve` uses. The hooks are in `master.py` and `worker.py`."""

import os
import resource
from contextlib import suppress

from blackjack.server.json_logging import JsonLogger
from blackjack.settings import Settings

MAX_CONNECTIONS = 50_000
# File descriptors kept for Redis connections, logs and imports, so that clients cannot take them all.
SPARE_FILES = 1000


def gunicorn_options(
    listener_descriptor: int, workers: int, open_files: int, idle_seconds: int = Settings.idle_timeout_seconds
) -> dict[str, object]:
    return {
        "bind": f"fd://{listener_descriptor}",
        "workers": workers,
        "worker_class": "gevent",
        "worker_connections": open_files - min(SPARE_FILES, open_files // 4),
        # This also limits the time that a request's headers may take to arrive.
        "keepalive": idle_seconds,
        "graceful_timeout": 30,
        "timeout": 30,
        # gunicorn itself refuses a request past these limits, with an HTML page that has no Request-Id.
        "limit_request_line": 8190,
        "limit_request_fields": 100,
        "limit_request_field_size": 8190,
        # gunicorn uses its C parser if the `fast` extra is installed. The tests run on both parsers.
        "http_parser": "auto",
        # Otherwise a SCRIPT_NAME header from any local client would rewrite the path.
        "forwarder_headers": "",
        # sendfile would bypass the time limit on writes.
        "sendfile": False,
        "control_socket_disable": True,
        "logger_class": JsonLogger,
        "loglevel": "warning",
        # The heartbeat touches a file, and must not wait on a busy disk.
        "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
    }


def raise_open_files_limit() -> int:
    """Returns how many files a worker may count on. The usual soft limit is 1024, or 256 on macOS."""
    wanted = MAX_CONNECTIONS + SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    # macOS reports no hard limit, yet may refuse more than 10240.
    for limit in (wanted, hard, 10_240):
        if soft < limit <= wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
                return limit
    return soft
