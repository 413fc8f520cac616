"""Calls to listeners of our own, on loopback. The last test runs the others again under gevent."""

import errno
import itertools
import os
import socket
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.utils import formatdate
from pathlib import Path

import pytest
import trustme
from standardwebhooks import Webhook

from blackjack.outbound import client as client_module
from blackjack.outbound import line
from blackjack.outbound.client import LONGEST_BODY, CallFailed, Client
from blackjack.outbound.signing import Secrets
from blackjack.settings import networks
from tests.support.endpoint import Endpoint

SECRETS = Secrets.new()
OK = b"HTTP/1.1 200 OK\r\n"


def post(client, url, body=b"{}", seconds=60):
    return client.post(url, body, id="msg_1", secrets=SECRETS, timeout_seconds=seconds)


def drip(start, piece):
    yield start
    while True:
        time.sleep(0.02)
        yield piece


@pytest.fixture
def client():
    client = Client(networks("127.0.0.1"))
    yield client
    client.close()


def retry_after_ms(client, header):
    head = f"HTTP/1.1 503 X\r\nRetry-After: {header}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
    with Endpoint(lambda call: [head.encode()]) as endpoint:
        return post(client, endpoint.url).retry_after_ms


def test_retry_after_is_read_as_seconds_or_as_a_date(client):
    assert retry_after_ms(client, "120") == 120_000
    then = int(time.time()) + 600
    asked_ms = retry_after_ms(client, formatdate(then, usegmt=True))
    assert 1000 * (then - time.time()) <= asked_ms <= 600_000


@pytest.mark.parametrize(
    "header",
    ["", "soon", "-5", "1e9", "²", "Sun, 06 Nov 1994 08:49:37 GMT", "Sun, 06 Nov 99999999999 08:49:37 GMT"],
)
def test_a_retry_after_that_is_malformed_or_past_asks_for_no_wait(client, header):
    assert retry_after_ms(client, header) == 0


@pytest.fixture(scope="module")
def certified(tmp_path_factory):
    """A server's context for a name, signed by an authority that the client trusts."""
    authority, path = trustme.CA(), tmp_path_factory.mktemp("tls") / "ca.pem"
    authority.cert_pem.write_to_path(path)

    def context_for(name, authority=authority):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert(name).configure_cert(context)
        return context

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", str(path))
        line._tls_context.cache_clear()
        yield context_for
    line._tls_context.cache_clear()


@pytest.fixture(params=["http", "https"])
def endpoint(request, certified):
    with Endpoint(tls=certified("127.0.0.1") if request.param == "https" else None) as endpoint:
        yield endpoint


@pytest.fixture
def names(monkeypatch):
    """Stands in for the resolver: each name has a function that gives its addresses."""
    known, real = {}, socket.getaddrinfo

    def resolve(host, *args, **options):
        # Other tests' Redis clients may be dialling meanwhile.
        if host == "127.0.0.1":
            return real(host, *args, **options)
        return [(0, 0, 0, "", (each, 0)) for each in known[host]()]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


def test_calls_are_signed_and_share_a_connection(client, endpoint, monkeypatch):
    monkeypatch.setattr(client_module, "IDLE_SECONDS", 600)
    for status, body in [(402, b"no"), (204, b""), (200, b"x" * LONGEST_BODY), (500, b"")]:
        endpoint.answer = lambda call, reply=(status, body): reply
        assert post(client, f"{endpoint.url}/a?b=c", b'{"n":1}')[:2] == (status, body)
    call = endpoint.calls[-1]
    assert Webhook(SECRETS.current).verify(call.body, call.headers) == {"n": 1}
    assert (call.path, call.headers["content-type"]) == ("/a?b=c", "application/json")
    assert call.headers["host"] == f"127.0.0.1:{endpoint.port}"
    assert len(endpoint.connections) == 1


def test_a_connection_that_was_long_idle_is_not_used_again(client, endpoint, monkeypatch):
    monkeypatch.setattr(client_module, "IDLE_SECONDS", 0)
    assert post(client, endpoint.url).status == post(client, endpoint.url).status == 204
    assert len(endpoint.connections) == 2


def test_a_large_body_arrives_whole(client, endpoint):
    body = bytes(range(256)) * 40_000
    assert post(client, endpoint.url, body).status == 204
    assert endpoint.calls[0].body == body


def test_calls_at_once_each_get_their_own_reply(client, endpoint):
    together = threading.Barrier(8)

    def echo(call):
        together.wait(60)
        return 200, call.body

    endpoint.answer, bodies = echo, [b"%d" % n for n in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda body: post(client, endpoint.url, body).body, bodies)) == bodies


def test_a_reply_may_end_with_its_connection(client, endpoint):
    endpoint.answer = lambda call: [b"HTTP/1.0 200 OK\r\n\r\n", b"x" * 20_000]
    assert post(client, endpoint.url)[:2] == (200, b"x" * 20_000)


def test_no_redirect_or_proxy_is_followed(client, endpoint, monkeypatch):
    with Endpoint() as elsewhere:
        for variable in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.setenv(variable, elsewhere.url)
        endpoint.answer = lambda call: [f"HTTP/1.1 307 X\r\nLocation: {elsewhere.url}\r\n\r\n".encode()]
        assert post(client, endpoint.url).status == 307
        assert elsewhere.connections == []


@pytest.mark.parametrize("status", [100, 102, 103])
def test_an_interim_reply_is_passed_over(client, endpoint, status):
    """Or the true one would be left on the connection, and be taken for the next call's."""
    interim = b"HTTP/1.1 %d X\r\nLink: </a>\r\n\r\n" % status
    endpoint.answer = lambda call: [interim, interim, OK + b"Content-Length: 4\r\n\r\ntrue"]
    assert post(client, endpoint.url)[:2] == (200, b"true")


def test_an_endless_body_is_left_unread(client, endpoint):
    endpoint.answer = lambda call: itertools.chain([OK + b"\r\n"], itertools.repeat(b"x" * 4096))
    assert post(client, endpoint.url)[:2] == (200, b"")
    endpoint.answer = lambda call: (200, b"next")
    assert post(client, endpoint.url)[:2] == (200, b"next")


@pytest.mark.parametrize(
    ("pieces", "says"),
    [
        ([], "closed with no reply|TLS failed"),
        ([b"hunter2\r\n"], "not HTTP"),
        ([OK + b"Content-Length: 9\r\n\r\nhunter2"], "cut short"),
        ([OK + b"Transfer-Encoding: chunked\r\n\r\n-5\r\nhunter2"], "not HTTP"),
        ([b"HTTP/1.1 100 Continue\r\n\r\n" * 20_000], "too long|not HTTP"),
        ([b"HTTP/1.1 102 Processing\r\n\r\n" * 20_000], "too long|not HTTP"),
    ],
    ids=["nothing", "nonsense", "short", "negative chunk", "no end of preambles", "no end of interims"],
)
def test_a_broken_reply_is_told_in_our_words_and_not_tried_again(client, endpoint, pieces, says):
    endpoint.answer = lambda call: pieces
    with pytest.raises(CallFailed, match=says) as failed:
        post(client, f"{endpoint.url}/hunter2")
    assert "hunter2" not in str(failed.value)
    assert len(endpoint.calls) == 1


@pytest.mark.parametrize("start", [b"", OK + b"A: ", OK + b"\r\n"], ids=["status", "headers", "body"])
def test_a_dripping_reply_does_not_stretch_the_deadline(client, endpoint, start):
    endpoint.answer = lambda call: drip(start, b"x")
    with pytest.raises(CallFailed, match=r"No reply within 0\.2 s"):
        post(client, endpoint.url, seconds=0.2)


def test_nor_does_a_dripping_handshake(client):
    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            for piece in drip(b"\x16\x03\x03\x3f\xff", b"\0"):
                connection.sendall(piece)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        with pytest.raises(CallFailed, match="No reply within"):
            post(client, f"https://127.0.0.1:{listener.getsockname()[1]}", seconds=0.2)


def test_nor_does_a_hung_lookup(client, names):
    release, lookups = threading.Event(), []
    names["slow.test"] = lambda: lookups.append(1) or (release.wait(60) and [])
    for _ in range(3):
        with pytest.raises(CallFailed, match="No reply within"):
            post(client, "https://slow.test", seconds=0.05)
    assert len(lookups) <= 1
    release.set()
    with pytest.raises(CallFailed, match="name was not found"):
        post(client, "https://slow.test")


def test_a_closed_port_is_named_as_such(client):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(CallFailed, match="Connection refused"):
            post(client, f"http://127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize("number", [errno.ECONNRESET, errno.EPIPE, errno.EPROTOTYPE, errno.EMFILE])
def test_any_other_failure_to_connect_is_a_failed_call_too(client, endpoint, monkeypatch, number):
    """A server that is closing its port can reset a connection before it is made."""

    def fail(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(line, "_connect_to", fail)
    with pytest.raises(CallFailed, match=os.strerror(number)):
        post(client, endpoint.url)


@pytest.mark.parametrize("host", ["127.0.0.1", "[::ffff:127.0.0.1]", "studio.test"])
def test_an_address_that_is_not_allowed_is_never_dialled(endpoint, names, host):
    names["studio.test"] = lambda: ["127.0.0.1"]
    with pytest.raises(CallFailed, match="BLACKJACK_OUTBOUND_ALLOW"):
        post(Client(()), endpoint.url.replace("127.0.0.1", host))
    assert endpoint.connections == []


def test_the_address_that_was_judged_is_the_one_dialled(client, certified, names):
    answers = iter([["127.0.0.2", "127.0.0.1"], ["127.0.0.2"]])
    names["studio.test"] = lambda: next(answers)
    with Endpoint(lambda call: [OK + b"\r\n"], tls=certified("studio.test")) as endpoint:
        assert post(client, f"https://studio.test:{endpoint.port}").status == 200
        with pytest.raises(CallFailed, match="may not be called"):
            post(client, f"https://studio.test:{endpoint.port}")


def test_a_certificate_must_be_trusted_and_for_the_host(client, certified):
    for context in (certified("other.test"), certified("127.0.0.1", trustme.CA())):
        with Endpoint(tls=context) as endpoint, pytest.raises(CallFailed, match="certificate is not trusted"):
            post(client, endpoint.url)
        assert endpoint.calls == []


def test_all_of_this_holds_under_gevent():
    program = "import gevent.monkey as m; m.patch_all(); import pytest; raise SystemExit(pytest.main())"
    options = [__file__, "-k", "not under_gevent", "--noconftest", "-p", "no:cacheprovider"]
    result = subprocess.run(
        [sys.executable, "-c", program, *options],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
