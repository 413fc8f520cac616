"""Reading the database's URL. No error quotes it, since any part of a mistyped URL may be a password."""

import re
from typing import NamedTuple

import sqlalchemy as sa

from blackjack.archive.errors import ArchiveUnavailable

_DEFAULT_OPTIONS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "10000",
    "application_name": "blackjack",
}
_SEVERAL_HOSTS = re.compile(r"(postgres(?:ql)?://(?:[^@/]*@)?)([^@/?]*,[^@/?]*)([/?][^@]*)?")
_HOST_AND_PORT = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::([0-9]+))?")
UNMATCHED_PORTS = "its options must give one host and one port number for each server"


class DatabaseUrl(NamedTuple):
    for_engine: sa.URL
    address: str
    """The URL with no user, password or options, for messages."""
    passwords: tuple[str, ...]


def parse_url(text: str) -> DatabaseUrl:
    # libpq takes `a:5432,b:5432` in the place of the host. SQLAlchemy takes a list only among the options.
    several = _SEVERAL_HOSTS.fullmatch(text)
    url = sa.make_url(several[1] + (several[3] or "") if several else text)
    backend = url.get_backend_name() if url.drivername == "sqlite" else "postgresql"
    address = sa.URL.create(backend, host=url.host, port=url.port, database=url.database).render_as_string()
    if backend == "sqlite":
        return DatabaseUrl(url, address, ())
    if several:
        url = _with_hosts(url, several[2])
        address = address.replace("://", f"://{several[2]}", 1)
    url = _with_a_port_for_each_host(url)
    _check(url)
    given = url.normalized_query
    passwords = (url.password, *given.get("password", ()), *given.get("sslpassword", ()))
    # A role's or a database's own client_encoding might be unable to carry a player's name.
    options = _DEFAULT_OPTIONS | dict(url.query) | {"client_encoding": "UTF8"}
    return DatabaseUrl(
        url.set(drivername="postgresql+psycopg", query=options), address, tuple(filter(None, passwords))
    )


def bad_url(reason: str) -> ArchiveUnavailable:
    return ArchiveUnavailable(f"The database's URL is not valid: {reason}.")


def _with_hosts(url: sa.URL, listed: str) -> sa.URL:
    hosts, ports = [], []
    for server in listed.split(","):
        found = _HOST_AND_PORT.fullmatch(server)
        if not found:
            raise bad_url("each server in its list must be a host, or a host and a port")
        hosts.append(found[1] or found[2])
        ports.append(found[3] or "")
    options = {"host": ",".join(hosts)} | ({"port": ",".join(ports)} if any(ports) else {})
    if options.keys() & url.query.keys():
        raise bad_url("it lists its servers before the database's name, and again in its options")
    return url.update_query_dict(options)


def _with_a_port_for_each_host(url: sa.URL) -> sa.URL:
    """Repeats a single port for each host. libpq accepts one port for all, but SQLAlchemy does not."""
    hosts, port = url.query.get("host"), url.query.get("port")
    if isinstance(hosts, str) and isinstance(port, str) and "," not in port:
        return url.update_query_dict({"port": ",".join(port for _ in hosts.split(","))})
    return url


def _check(url: sa.URL) -> None:
    from psycopg.pq import Conninfo  # SQLite has no need of it.

    # psycopg would take others, such as autocommit, as its own arguments.
    if not url.query.keys() <= {option.keyword.decode() for option in Conninfo.parse(b"")}:
        raise bad_url("it has an option that PostgreSQL does not know; percent-encode any & in a password")
    given = url.normalized_query
    ports = ",".join(["" if url.port is None else str(url.port), *given.get("port", ())]).split(",")
    for port in filter(None, ports):
        if not re.fullmatch("[0-9]{1,9}", port):
            raise bad_url(UNMATCHED_PORTS)
        if not 0 < int(port) < 65536:
            raise bad_url("its port must be from 1 to 65535")
    for host in ",".join([url.host or "", *given.get("host", ())]).split(","):
        try:
            if not host.startswith("/"):
                host.encode("idna")
        except UnicodeError:
            raise bad_url("its host is no name that can be looked up") from None
