"""What the service reads from its environment. To add a setting, add one field to `Settings`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any, Self, TypeAlias, TypeVar
from urllib.parse import unquote, urlsplit

T = TypeVar("T")
Network: TypeAlias = IPv4Network | IPv6Network
_HOST, _PORT = r"(\[[\w:.]+\]|[\w.-]+)", r"(:[0-9]{1,5})?"
# SQLAlchemy takes what follows an @ for the host even among the options, so there may be only one.
_POSTGRESQL = re.compile(rf"([^@/?:]*(:[^@/]*)?@)?(({_HOST}{_PORT},)*{_HOST})?{_PORT}([/?][^@]*)?")
DEFAULT_HOT_SECONDS = 72 * 60 * 60
"""Long enough that a nightly backup of the database can fail twice."""


class BadSetting(ValueError):
    """Its message is one line that names the variable and says what it takes."""


def setting(default: T, parse: Callable[[str], T], *, variable: str = "", secret: bool = False) -> T:
    """A field read from `BLACKJACK_<NAME>`. `parse` raises ValueError saying what it takes."""
    return field(default=default, repr=not secret, metadata={"parse": parse, "variable": variable})


def integer(lowest: int, highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 20 and lowest <= int(text) <= highest):
            raise ValueError(f"a whole number from {lowest} to {highest}")
        return int(text)

    return parse


def boolean(text: str) -> bool:
    if text.lower() in ("1", "true", "yes", "on"):
        return True
    if text.lower() in ("0", "false", "no", "off"):
        return False
    raise ValueError("true or false")


def bearer_token(text: str) -> str:
    if len(text) < 16 or not all("!" <= character <= "~" for character in text):
        raise ValueError("at least 16 ASCII characters with no spaces, as from `openssl rand -hex 24`")
    return text


def database_url(text: str) -> str:
    scheme, separator, rest = text.partition("://")
    is_file = scheme == "sqlite" and re.fullmatch("/[^?]+", rest) and unquote(rest) != "/:memory:"
    is_server = separator and scheme in ("postgresql", "postgres") and _POSTGRESQL.fullmatch(rest)
    if not (is_file or is_server) or not text.isprintable() or "%00" in text:
        raise ValueError(
            "postgresql://user:password@host:5432/name, with any @ or / in the password or the options "
            "percent-encoded, or sqlite:///file with no options"
        )
    return text


def schema_name(text: str) -> str:
    # PostgreSQL cuts a longer name short, folds an unquoted one to lower case, and keeps pg_ for itself.
    if not re.fullmatch("(?!pg_)[a-z_][a-z0-9_]{0,62}", text):
        raise ValueError("up to 63 lower-case letters, digits and _, and begin with neither a digit nor pg_")
    return text


def networks(text: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(item.strip()) for item in text.removesuffix(",").split(","))
    except ValueError:
        raise ValueError("networks with commas between, such as 10.1.0.0/16,127.0.0.1,::1") from None


def url_path(text: str) -> str:
    path = text.removesuffix("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII):
        raise ValueError("a path of letters, digits and - _ . ~, such as /games/blackjack")
    return path


def origins(text: str) -> tuple[str, ...]:
    # Browsers send an origin in lower case and with no final slash; any other spelling would never match.
    listed = tuple(item.strip().lower().removesuffix("/") for item in text.split(",") if item.strip())
    if not listed or not all(item == "*" or _is_origin(item) for item in listed):
        raise ValueError("* or origins with commas between, such as https://a.example,http://localhost:3000")
    # Beside *, a named origin still counts: only those may frame the browser table.
    return listed


def _is_origin(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    is_plain = text.isascii() and text.isprintable() and not set(text) & set("* @")
    return is_plain and bool(parts.netloc) and text == f"{parts.scheme}://{parts.netloc}"


@dataclass(frozen=True)
class Settings:
    # Empty only until `blackjack serve` has started a private Redis. The store knows which URLs it takes.
    redis_url: str = setting("", str, variable="REDIS_URL", secret=True)
    redis_timeout_ms: int = setting(2000, integer(1, 60_000))
    database_url: str = setting("", database_url, secret=True)
    database_timeout_ms: int = setting(2000, integer(1, 60_000))
    # None is `DEFAULT_HOT_SECONDS`, or less while Redis is short of memory.
    hot_seconds: int | None = setting(None, integer(1, 10**9))
    # None waits for every replica that could be promoted.
    wait_replicas: int | None = setting(None, integer(0, 100))
    wait_timeout_ms: int = setting(1000, integer(1, 60_000))
    client_timeout_ms: int = setting(20_000, integer(100, 600_000))
    # Longer than a load balancer's usual 60 s, so that it never sends on a connection we are closing.
    idle_timeout_seconds: int = setting(75, integer(1, 86_400))
    heartbeat_ms: int = setting(15_000, integer(100, 600_000))
    cors_origins: tuple[str, ...] = setting(("*",), origins)
    test_retention_seconds: int = setting(7 * 24 * 60 * 60, integer(1, 10**9))
    rate_limit_per_minute: int = setting(1200, integer(0, 60_000))
    requests_in_flight: int = setting(20, integer(0, 1_000_000))
    streams_per_player: int = setting(20, integer(0, 1_000_000))
    seat_changes_per_hour: int = setting(300, integer(0, 1_000_000))
    tables_per_hour: int = setting(60, integer(0, 1_000_000))
    undealt_rounds_per_hour: int = setting(60, integer(0, 1_000_000))
    memory_watermark_percent: int = setting(90, integer(1, 100))
    log_requests: bool = setting(True, boolean)
    metrics_token: str = setting("", bearer_token, secret=True)
    demo: bool = setting(False, boolean)
    demo_guests: int = setting(1000, integer(1, 1_000_000))
    demo_guests_per_address: int = setting(30, integer(1, 1_000_000))
    wallet_timeout_ms: int = setting(3000, integer(100, 30_000))
    outbound_allow: tuple[Network, ...] = setting((), networks)
    database_schema: str = setting("", schema_name)
    allow_unsafe_redis: bool = setting(False, boolean)
    drain_seconds: int = setting(0, integer(0, 3600))
    proxies: int = setting(0, integer(0, 10))
    path_prefix: str = setting("", url_path, variable="SCRIPT_NAME")
    console: bool = setting(True, boolean)

    @property
    def longest_hot_seconds(self) -> int:
        return self.hot_seconds or DEFAULT_HOT_SECONDS

    receipt_bytes_per_day: int = setting(1_000_000, integer(0, 10**12))

    @classmethod
    def variables(cls) -> dict[str, str]:
        """Each field's environment variable, by the field's name."""
        return {f.name: f.metadata["variable"] or f"BLACKJACK_{f.name.upper()}" for f in fields(cls)}

    @classmethod
    def from_environment(cls, environ: Mapping[str, str]) -> Self:
        """An empty variable counts as unset, since that is how compose files pass on a missing one."""
        variables = cls.variables()
        values: dict[str, Any] = {}
        for each in fields(cls):
            variable = variables[each.name]
            if text := environ.get(variable, "").strip():
                try:
                    values[each.name] = each.metadata["parse"](text)
                except ValueError as error:
                    found = f", not {text!r}" if each.repr else ""
                    raise BadSetting(f"{variable} must be {error}{found}.") from None
        return cls(**values)
