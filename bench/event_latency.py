"""From a move to its event, on the streams of all seven players."""

import selectors
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack

from bench import rig
from bench.load import PATIENCE_SECONDS, Connection, Run, drive, percentile, request
from bench.players import FullTable
from bench.report import Figure, latency_figure

WARM_UP = 200
MOVES = 3000


def events() -> Iterator[Figure]:
    """From a move to its event at a full table."""
    with rig.service() as service, ExitStack() as stack:
        table = FullTable(service.key)
        drive(service.port, [table.sit_down()], seconds=60)
        selector = stack.enter_context(selectors.DefaultSelector())
        for caller in table.callers.values():
            stream = stack.enter_context(socket.create_connection(("127.0.0.1", service.port)))
            stream.sendall(request("GET", f"/v1/tables/{table.id}/stream", caller.headers))
            selector.register(stream, selectors.EVENT_READ)
        _await_event(selector, None, Run())

        mover, answered, delays = Connection(service.port, table.play()), Run(), []
        selector.register(stack.enter_context(mover.socket), selectors.EVENT_READ)
        for _ in range(WARM_UP + MOVES):
            mover.send()
            delays.append([at - mover.sent_at for at in _await_event(selector, mover, answered)])

    own = answered.latencies[WARM_UP:]
    each, last = (
        [seconds for move in delays[WARM_UP:] for seconds in move],
        [max(move) for move in delays[WARM_UP:]],
    )
    ratio = percentile(each, 0.99) / percentile(own, 0.99)
    yield Figure("p99, against the move's own", f"{ratio:.1f} times", "2", ratio <= 2)
    yield latency_figure("The move's response", own)
    yield latency_figure("Its event, on a stream", each)
    yield latency_figure("On the last of the seven", last)


def _await_event(selector: selectors.BaseSelector, mover: Connection | None, answered: Run) -> list[float]:
    """Waits until the mover has its answer and each stream its events. Returns when each stream got them."""
    waiting = {key.fileobj: b"" for key in selector.get_map().values()}
    arrivals = []
    while waiting:
        ready = selector.select(PATIENCE_SECONDS)
        if not ready:
            raise TimeoutError("A stream fell silent.")
        for key, _ in ready:
            assert isinstance(key.fileobj, socket.socket)
            if mover and key.fileobj is mover.socket:
                whole = mover.receive(answered)
            else:
                waiting[key.fileobj] = received = waiting.get(key.fileobj, b"") + key.fileobj.recv(1 << 20)
                whole = b"event: table" in received and received.rstrip(b"\r\n").endswith(b"}")
                arrivals += [time.perf_counter()] * whole
            if whole:
                del waiting[key.fileobj]
    return arrivals
