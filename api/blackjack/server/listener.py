"""Opens the listening socket. gunicorn would retry a taken port for five seconds before it failed."""

import errno
import re
import socket
import time

import click

ADDRESS = re.compile(r"(?:\[(?P<ipv6>[0-9A-Fa-f:.]+)\]|(?P<host>[A-Za-z0-9._-]+)):(?P<port>[0-9]{1,5})")
BACKLOG = 4096
# The workers of a master that was just killed take up to a second to notice, and then let go of the port.
PATIENCE_SECONDS = 2.5


def listen(bind: str) -> socket.socket:
    """Listens on `HOST:PORT`. Port 0 is any free one."""
    match = ADDRESS.fullmatch(bind.strip())
    if match is None or int(match["port"]) > 65535:
        raise click.ClickException(
            f"--bind (BLACKJACK_BIND) must be HOST:PORT, such as 127.0.0.1:8000 or [::1]:8000, not {bind!r}."
        )
    address = (match["ipv6"] or match["host"], int(match["port"]))
    family = socket.AF_INET6 if match["ipv6"] else socket.AF_INET
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return socket.create_server(address, family=family, backlog=BACKLOG)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > give_up_at:
                reason = str(error.strerror).partition(" (while")[0]
                raise click.ClickException(
                    f"Cannot listen on {match[0]}: {reason}. Choose another with --bind or BLACKJACK_BIND."
                ) from error
        time.sleep(0.05)


def url_of(listener: socket.socket) -> str:
    """The URL at which a client on this machine reaches the listener."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
