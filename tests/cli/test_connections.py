"""How a worker treats clients that are malformed, slow, or many."""

import json
import os
import re
import select
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPResponse
from importlib.util import find_spec
from pathlib import Path

import pytest

from blackjack.server.options import SPARE_FILES, raise_open_files_limit
from tests.support.redis_process import wait_until
from tests.support.server import clean_environment

GET = b"GET /length HTTP/1.1\r\nHost: a\r\n"
POST = b"POST /length HTTP/1.1\r\nHost: a\r\n"
LONG_URL = b"GET /" + b"x" * 30_000 + b" HTTP/1.1\r\nHost: a\r\n"


@contextmanager
def bare_server(folder: Path, **env: str) -> Iterator[int]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("bare_app.py"))]
    env["PYTHONPATH"] = os.pathsep.join([str(folder), *sys.path])
    pipe = subprocess.PIPE
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=clean_environment(env), stdout=pipe, stderr=log) as process,
    ):
        assert process.stdout is not None
        try:
            yield int(process.stdout.readline().rpartition(b":")[2])
        finally:
            process.terminate()
    messages = {json.loads(line)["message"] for line in (folder / "log").read_text().splitlines()}
    assert messages <= {"A request was refused because it is not valid HTTP."}


@pytest.fixture(scope="module", params=["C parser", "Python parser"])
def new_folder(request, tmp_path_factory):
    """Makes a folder for a server with the `fast` extra, and then for one without."""

    def new():
        folder = tmp_path_factory.mktemp("bare")
        if request.param == "Python parser":
            (folder / "gunicorn_h1c.py").write_text("raise ImportError")
        return folder

    assert find_spec("gunicorn_h1c")
    return new


@pytest.fixture(scope="module")
def folder(new_folder) -> Path:
    return new_folder()


@pytest.fixture(scope="module")
def port(folder: Path) -> Iterator[int]:
    with bare_server(folder, BLACKJACK_CLIENT_TIMEOUT_MS="500") as port:
        yield port


@pytest.fixture
def client(port: int) -> Iterator[socket.socket]:
    with connect(port) as client:
        yield client


def connect(port: int) -> socket.socket:
    return socket.create_connection(("127.0.0.1", port), timeout=10)


def exchange(client: socket.socket, request: bytes) -> tuple[HTTPResponse, bytes]:
    client.sendall(request)
    response = HTTPResponse(client)
    response.begin()
    return response, response.read()


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        pytest.param(LONG_URL + b"\r\n", 414, id="long URL"),
        pytest.param(GET + b"A: " + b"x" * 9000 + b"\r\n\r\n", 431, id="long header"),
        pytest.param(GET + b"A: b\r\n" * 101 + b"\r\n", 431, id="many headers"),
        pytest.param("GET /é HTTP/1.1\r\n\r\n".encode(), 400, id="unencoded URL"),
        pytest.param(b"get / HTTP/1.1\r\n\r\n", 400, id="lower-case method"),
        pytest.param(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400, id="HTTP/2"),
        pytest.param(GET + b"Player Id: ann\r\n\r\n", 400, id="space in a name"),
        pytest.param(POST + b"Content-Length: -1\r\n\r\n", 400, id="negative length"),
        pytest.param(POST + b"Transfer-Encoding: br\r\n\r\n", 501, id="unknown coding"),
        pytest.param(POST + b"Expect: magic\r\n\r\n", 417, id="unknown expectation"),
        pytest.param(POST + b"Content-Length: 9\r\n\r\n{", 400, id="stalled body"),
    ],
)
def test_a_request_that_is_not_http_is_refused_and_its_connection_closed(
    client: socket.socket, request_bytes: bytes, status: int
) -> None:
    assert exchange(client, request_bytes)[0].status == status
    # Closing a connection with unread bytes resets it.
    with suppress(ConnectionResetError):
        assert client.recv(1) == b""


def test_a_body_that_the_app_ignores_must_also_arrive_in_time(client: socket.socket) -> None:
    assert exchange(client, b"POST /ignore HTTP/1.1\r\nContent-Length: 9\r\n\r\n{")[1] == b"ignored"
    assert client.recv(1) == b""


def test_a_byte_at_a_time_buys_no_more_time(client: socket.socket) -> None:
    client.sendall(POST + b"Content-Length: 100\r\n\r\n")
    for _ in range(99):
        if select.select([client], [], [], 0.1)[0]:
            break
        client.sendall(b" ")
    else:
        pytest.fail("The server is still reading.")
    assert exchange(client, b"")[0].status == 400


def test_a_client_that_stops_reading_is_dropped(client: socket.socket, folder: Path) -> None:
    client.sendall(b"GET /endless HTTP/1.1\r\nHost: a\r\n\r\n")
    assert wait_until((folder / "stream-ended").exists, "the stream to end")


def test_a_connection_outlasts_an_unread_body_and_a_pause(client: socket.socket) -> None:
    assert exchange(client, b"POST /ignore HTTP/1.1\r\nContent-Length: 200000\r\n\r\n")[1] == b"ignored"
    client.sendall(bytes(200_000))
    assert not select.select([client], [], [], 0.8)[0]
    assert exchange(client, POST + b"Content-Length: 3\r\n\r\nabc")[1] == b"3"


def test_an_idle_connection_and_unfinished_headers_are_dropped_after_the_time_that_is_set(
    tmp_path: Path,
) -> None:
    with (
        bare_server(tmp_path, BLACKJACK_IDLE_TIMEOUT_SECONDS="1") as port,
        connect(port) as idle,
        connect(port) as stalled,
    ):
        stalled.sendall(GET)
        assert exchange(idle, GET + b"\r\n")[1] == b"0"
        assert idle.recv(1) == stalled.recv(1) == b""


TURN = b"GET /turn HTTP/1.1\r\n\r\n"
LAST_TURN = b"GET /turn HTTP/1.1\r\nConnection: close\r\n\r\n"
CHUNKED = b"HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
CHUNKS = CHUNKED + b"1\r\nx\r\n" * 5000 + b"0\r\n\r\n"
PADDED_CHUNKS = CHUNKED + (b"1" + b";a" * 1000 + b"\r\nx\r\n") * 250 + b"0\r\n\r\n"


def turns_taken(port: int, folder: Path, *sent: bytes) -> list[list[int]]:
    """The order in which a worker serves connections whose bytes are all waiting when it first looks."""
    with ExitStack() as stack:
        holder, *clients = (stack.enter_context(connect(port)) for _ in range(len(sent) + 1))
        for client in clients:
            exchange(client, TURN)
        holder.sendall(b"GET /hold HTTP/1.1\r\n\r\n")
        wait_until((folder / "held").exists, "the worker to be held")
        for client, data in zip(clients, sent, strict=True):
            client.sendall(data)
        (folder / "held").unlink()
        answers = [stack.enter_context(client.makefile("rb")).read() for client in clients]
    return [[int(turn) for turn in re.findall(rb"<(\d+)>", answer)] for answer in answers]


@pytest.fixture(scope="module")
def patient(new_folder) -> Iterator[tuple[int, Path]]:
    folder = new_folder()
    with bare_server(folder) as port:
        yield port, folder


def test_connections_that_pipeline_take_turns(patient: tuple[int, Path]) -> None:
    one, other = turns_taken(*patient, *[TURN * 199 + LAST_TURN] * 2)
    assert len(one) == len(other) == 200
    assert max(abs(mine - theirs) for mine, theirs in zip(one, other, strict=True)) < 20


@pytest.mark.parametrize(
    "slow_to_parse",
    [
        pytest.param(b"POST /turn " + CHUNKS, id="one-byte chunks"),
        pytest.param(b"POST /ignore " + CHUNKS, id="one-byte chunks that the app leaves unread"),
        pytest.param(b"POST /turn " + PADDED_CHUNKS, id="a few chunks with long extensions"),
    ],
)
def test_others_are_served_in_the_middle_of_a_long_request(
    patient: tuple[int, Path], slow_to_parse: bytes
) -> None:
    hog, bystander = slow_to_parse + LAST_TURN, TURN * 4 + LAST_TURN
    before, theirs, after = turns_taken(*patient, hog, bystander, hog)
    assert len(theirs) == 5
    assert max(theirs) < min(before + after)


def test_a_chunked_body_is_read_to_its_end(patient: tuple[int, Path]) -> None:
    pieces = [b"\n" * 700, b"x" * 70_000, b"y\n"]
    body = b"".join(b"%x\r\n%b\r\n" % (len(piece), piece) for piece in [*pieces, b""])
    with connect(patient[0]) as client:
        assert exchange(client, b"POST /length " + CHUNKED + body)[1] == b"70702"


def test_a_script_name_header_does_not_move_the_routes(client: socket.socket) -> None:
    assert exchange(client, GET + b"SCRIPT_NAME: /elsewhere\r\n\r\n")[1] == b"0"


def test_one_worker_serves_while_it_holds_ten_thousand_connections(tmp_path: Path) -> None:
    if raise_open_files_limit() <= 10_000 + SPARE_FILES:
        pytest.skip("This machine's hard limit on open files is too low.")
    with bare_server(tmp_path) as port, ExitStack() as stack:
        clients = []
        for number in range(10_001):
            clients.append(stack.enter_context(connect(port)))
            # Connections are accepted in order, so an answer here also keeps the backlog from filling.
            if number % 100 == 0:
                assert exchange(clients[-1], GET + b"\r\n")[1] == b"0"
        assert exchange(clients[1], GET + b"\r\n")[1] == b"0"
