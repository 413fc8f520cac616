"""Parses a Redis URL. No error quotes the URL, since any part of a mistyped one may be a password.

redis-py's parser is not used, because it knows no Sentinel or Cluster URL and its errors can quote a
password.
"""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, unquote

Setup = Literal["standalone", "sentinel", "cluster"]

_SETUPS: dict[str, Setup] = {
    "redis": "standalone",
    "rediss": "standalone",
    "unix": "standalone",
    "redis+sentinel": "sentinel",
    "rediss+sentinel": "sentinel",
    "redis+cluster": "cluster",
    "rediss+cluster": "cluster",
}
_TLS_OPTIONS = (
    "ssl_ca_certs",
    "ssl_ca_path",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_password",
    "ssl_cert_reqs",
    "ssl_check_hostname",
)
_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_URL = re.compile(r"([A-Za-z+]+)://(?:([^/?#]*)@)?([^/?#@]*)(/[^?#]*)?(?:\?([^#]*))?")
_HOST = re.compile(r"(?:\[([0-9A-Fa-f:.]+)\]|([\w.-]+))(?::([0-9]{1,5}))?")
_ESCAPE_HINT = "percent-encode any / ? # or @ in a password"


class Node(NamedTuple):
    """A server's address. Without a port, `host` is the path of a Unix socket."""

    host: str
    port: int | None = None

    def __str__(self) -> str:
        if self.port is None:
            return self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Access:
    """What it takes to get into a server."""

    username: str | None = None
    password: str | None = field(default=None, repr=False)
    db: int = 0
    tls: dict[str, str | bool] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class RedisUrl:
    setup: Setup
    nodes: tuple[Node, ...]
    access: Access
    sentinel_access: Access
    service: str
    address: str


def parse_url(url: str) -> RedisUrl:
    match = _URL.fullmatch(url.strip())
    if match is None:
        raise _bad(f"it should look like redis://:password@host:6379/0; {_ESCAPE_HINT}")
    scheme, userinfo, hosts, path, query = match.groups("")
    scheme = scheme.lower()
    if scheme not in _SETUPS:
        raise _bad("it must begin with one of " + ", ".join(f"{name}://" for name in _SETUPS))
    setup = _SETUPS[scheme]
    options = _options(scheme, query)
    if scheme == "unix":
        if hosts or len(path) < 2:
            raise _bad("a socket needs its whole path, as in unix:///run/redis.sock")
        nodes: tuple[Node, ...] = (Node(unquote(path)),)
        service = db = ""
    else:
        nodes = _nodes(setup, hosts)
        service, db = _service_and_db(setup, path)
    username, _, password = userinfo.partition(":")
    tls = _tls(options) if scheme.startswith("rediss") else None
    access = Access(
        username=unquote(username) or options.get("username"),
        password=unquote(password) or options.get("password"),
        db=_db(setup, options.get("db") or db or "0"),
        tls=tls,
    )
    sentinel_access = Access(options.get("sentinel_username"), options.get("sentinel_password"), tls=tls)
    parsed = RedisUrl(setup, nodes, access, sentinel_access, service, address=f"{scheme}://{hosts}{path}")
    _check_usable(parsed)
    return parsed


def _check_usable(url: RedisUrl) -> None:
    """Connecting would fail on each of these with no OSError, and so not as an unreachable server does."""
    if any("\0" in str(each) for each in (*url.nodes, *(url.access.tls or {}).values())):
        raise _bad("no path or ssl option can hold %00")
    if not all(_encodes(node.host, "idna") for node in url.nodes if node.port):
        raise _bad("a host is no name that can be looked up")
    for access in (url.access, url.sentinel_access):
        if not _encodes(f"{url.service}{access.username}{access.password}", "utf-8"):
            raise _bad("its names and passwords must be UTF-8")


def _encodes(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeError:
        return False
    return True


def _bad(reason: str) -> ValueError:
    return ValueError(f"The Redis URL is not valid: {reason}.")


def _options(scheme: str, query: str) -> dict[str, str]:
    allowed = ["db", "username", "password"]
    if scheme.endswith("sentinel"):
        allowed += ["sentinel_username", "sentinel_password"]
    if scheme.startswith("rediss"):
        allowed += _TLS_OPTIONS
    # A plus is common in generated passwords, and a space is not.
    options = dict(parse_qsl(query.replace("+", "%2B"), keep_blank_values=True))
    if not options.keys() <= set(allowed):
        raise _bad(f"the only options of {scheme}:// are {', '.join(allowed)}")
    return options


def _nodes(setup: Setup, hosts: str) -> tuple[Node, ...]:
    default_port = 26379 if setup == "sentinel" else 6379
    nodes = []
    for host in hosts.split(","):
        match = _HOST.fullmatch(host)
        if match is None or not 0 < (port := int(match[3] or default_port)) < 65536:
            raise _bad(f"it needs host or host:port, with a port from 1 to 65535; {_ESCAPE_HINT}")
        nodes.append(Node(match[1] or match[2], port))
    if setup == "standalone" and len(nodes) > 1:
        raise _bad("several hosts need redis+sentinel:// or redis+cluster://")
    return tuple(nodes)


def _service_and_db(setup: Setup, path: str) -> tuple[str, str]:
    if "@" in path:
        raise _bad(_ESCAPE_HINT)
    if setup != "sentinel":
        return "", path.strip("/")
    service, _, db = path.strip("/").partition("/")
    if not service:
        raise _bad("it must name the service, as in redis+sentinel://host:26379/service")
    return unquote(service), db


def _db(setup: Setup, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise _bad("the database must be a number")
    if setup == "cluster" and int(text) != 0:
        raise _bad("a cluster has only database 0")
    return int(text)


def _tls(options: dict[str, str]) -> dict[str, str | bool]:
    tls: dict[str, str | bool] = {name: options[name] for name in _TLS_OPTIONS if name in options}
    if options.get("ssl_cert_reqs", "required") not in ("required", "optional", "none"):
        raise _bad("ssl_cert_reqs must be required, optional or none")
    if "ssl_keyfile" in options and "ssl_certfile" not in options:
        raise _bad("ssl_keyfile needs ssl_certfile")
    check_hostname = options.get("ssl_check_hostname", "true").lower()
    if check_hostname not in _BOOLEANS:
        raise _bad("ssl_check_hostname must be true or false")
    return tls | {"ssl_check_hostname": _BOOLEANS[check_hostname]}
