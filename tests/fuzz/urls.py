"""The URLs of Redis, of the database and of calls to operators, and the other settings. Nothing is dialled.

An input is the parser's name, a space and the text.
"""

import os
import re
import socket
from contextlib import closing, suppress
from ipaddress import ip_address, ip_network
from urllib.parse import quote, unquote, urlsplit

from urllib3.util import parse_url as parse_outbound_url

from blackjack.archive.database import Database
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.engine.refusal import Refusal
from blackjack.outbound.guard import check_url
from blackjack.redis_client.url import parse_url
from blackjack.settings import BadSetting, Settings

SECRET = "hunter2"
ALLOWED = [ip_network("10.1.0.0/16")]


class Refused(Exception):
    """With the parser's own message."""


def redis(text):
    try:
        url = parse_url(text)
    except ValueError as error:
        assert str(error).startswith("The Redis URL is not valid: ")
        raise Refused(error) from None
    for host, port in url.nodes:
        _can_be_dialled(host, port) if port else _can_be_opened(host)
    for access in (url.access, url.sentinel_access):
        f"{access.username}{access.password}".encode()
        for value in (access.tls or {}).values():
            _can_be_opened(str(value))
    assert url.service.encode() or url.setup != "sentinel"
    if url.nodes[0].port:
        assert parse_url("redis+cluster://" + ",".join(map(str, url.nodes))).nodes == url.nodes
    return url.address, url.access.password


def database(text):
    """A blank setting is an unset one, and no database is opened for it."""
    try:
        url = Settings.from_environment(
            {"BLACKJACK_DATABASE_URL": text if text.strip() else "none"}
        ).database_url
        with closing(Database(url)) as opened:
            _, options = opened._engine.dialect.create_connect_args(opened._engine.url)
    except (BadSetting, ArchiveUnavailable) as error:
        raise Refused(error) from None
    if opened.is_sqlite:
        assert opened.file not in (None, "", ":memory:")
        _can_be_opened(opened.file)
        return opened.address, None
    # libpq would stop at a NUL.
    assert all(b"\0" not in str(value).encode() for value in options.values())
    parts = opened._engine.url
    listed = url.partition("://")[2].partition("/")[0].rpartition("@")[2].partition("?")[0]
    if parts.host:
        _can_be_dialled(parts.host, parts.port or 5432)
        assert parts.host in listed
    elif "," in listed:
        servers = zip(listed.split(","), options["host"].split(","), options["port"].split(","), strict=True)
        for server, host, port in servers:
            _can_be_dialled(host, int(port or 5432))
            assert host in server
    return opened.address, options.get("password")


def password(text):
    """Percent-encoded, any password comes through. As it is, it may be refused, but no refusal shows it."""
    for parse, form in (
        (redis, "redis://ann:{}@cache/0"),
        (redis, "redis+sentinel://:{}@a,b/main"),
        (redis, "unix://:{}@/run/redis.sock"),
        (redis, "rediss://cache:6380?password={}"),
        (database, "postgresql://ann:{}@db/blackjack"),
        (database, "postgresql://ann:{}@db1:5432,db2/blackjack"),
        (database, "postgresql://db1,db2:5432/blackjack?password={}"),
        (database, "postgresql://db:5432/blackjack?password={}"),
    ):
        # With a socket's path, or a host and options, it has made another URL, and nothing could tell.
        another = r"@/" if form.startswith("unix") else r"(?s)@.*\?.*="
        is_another_url = parse is redis and "{}@" in form and re.search(another, text)
        try:
            assert SECRET not in parse(form.format(text + SECRET))[0] or is_another_url, form
        except Refused as refusal:
            assert SECRET not in str(refusal), form
        if text.isprintable():
            assert parse(form.format(quote(text + SECRET, safe="")))[1] == text + SECRET


def outbound(text):
    """Three parsers must agree on where it leads, and that must not be a private address in disguise."""
    try:
        check_url(text, ALLOWED)
    except Refusal as refusal:
        assert SECRET not in refusal.detail
        raise Refused(refusal) from None
    ours, theirs = parse_outbound_url(text), urlsplit(text.replace("[", "%5B").replace("]", "%5D"))
    host = ours.host.strip("[]")
    assert unquote(theirs.netloc).lower().startswith(ours.host)
    assert (theirs.scheme, theirs.username) == (ours.scheme, None)
    _can_be_dialled(host, ours.port or 443)
    for family, pack in ((4, socket.inet_aton), (6, lambda host: socket.inet_pton(socket.AF_INET6, host))):
        with suppress(OSError):
            address = ip_address(pack(host))
            address = address if family == 4 else address.ipv4_mapped or address
            assert address in ALLOWED[0] or (address.is_global and ours.scheme == "https")


def setting(text):
    variable, _, value = text.partition("=")
    try:
        settings = Settings.from_environment({variable: value})
    except BadSetting as error:
        assert str(error).isprintable()
        raise Refused(error) from None
    # These go into headers.
    assert all("!" <= each <= "~" for each in "".join(settings.cors_origins))


def _can_be_dialled(host, port):
    """A lookup begins by encoding the name, and that failure is no OSError."""
    host.encode("idna")
    assert 0 < port < 65536


def _can_be_opened(path):
    assert b"\0" not in os.fsencode(path)


PARSERS = {each.__name__: each for each in (redis, database, password, outbound, setting)}


def check(data):
    # As the environment gives it.
    name, _, text = os.fsdecode(data.replace(b"\0", b"")).partition(" ")
    try:
        PARSERS.get(name, redis)(text)
    except Refused:
        assert name != "password"
        return False
    return True


def seeds():
    return [line.strip().encode() for line in _SEEDS.strip().splitlines()]


_SEEDS = """
    redis redis://ann:p%2Fw@[::1]:7000/3
    redis unix://:pw@/run/my%20db.sock?db=1
    redis rediss://cache?ssl_certfile=/a.pem&ssl_keyfile=/a.key&ssl_cert_reqs=none&ssl_check_hostname=no
    redis redis+sentinel://a,b:5/main/4?sentinel_password=pw&username=ann
    redis rediss+cluster://:pw@a.internal:1,b
    database postgresql://blackjack:p%40w@db.internal:5432/blackjack?sslmode=require&connect_timeout=9
    database postgres:///blackjack?host=/run/postgresql&port=5433
    database postgresql://[::1]/blackjack
    database postgresql://ann:p,w@db1:5432,[::1]:5433,db3/blackjack?target_session_attrs=read-write
    database sqlite:////var/lib/my%20data/archive.sqlite
    password p@ss/w:rd?#
    password @hunter2/9?username=
    outbound https://wallet.example.com:8443/hunter2/a%20b?key=hunter2
    outbound http://10.1.0.7/wallet
    outbound https://[::ffff:10.1.0.7]:8443/
    setting BLACKJACK_CORS_ORIGINS=https://A.example/, http://[::1]:3000,*
    setting BLACKJACK_OUTBOUND_ALLOW=10.1.0.0/16,::1
    setting BLACKJACK_WAIT_REPLICAS=2
    setting BLACKJACK_DATABASE_SCHEMA=blackjack
    setting BLACKJACK_DEMO=yes
    setting BLACKJACK_METRICS_TOKEN=0123456789abcdef
"""
