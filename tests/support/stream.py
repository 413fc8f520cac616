"""A reader of a table's server-sent events. Every frame is checked against the contract."""

import json
import re
import socket
import time
from http.client import HTTPConnection
from typing import Any, NamedTuple

from tests.support.contract import check, check_response

PATIENCE_SECONDS = 30
_FRAME = re.compile(r"(?:id: (?P<id>\d+)|event: (?P<name>table))\ndata: (?P<data>\{.*\})\n")


class Frame(NamedTuple):
    kind: str
    """`event`, `table` or `heartbeat`."""
    data: Any = None


class Stream:
    """`events`, `tables` and `text` hold all that has been read so far."""

    def __init__(self, client, table, last_event_id=None):
        self.events, self.tables, self.text = [], [], ""
        path = f"/v1/tables/{table['id']}/stream"
        resume = {} if last_event_id is None else {"Last-Event-ID": str(last_event_id)}
        self._connection = HTTPConnection("127.0.0.1", client.port, timeout=PATIENCE_SECONDS)
        self._connection.request("GET", path, headers=client.all_headers() | resume)
        self.socket: socket.socket = self._connection.sock
        self._response = self._connection.getresponse()
        self.headers = self._response.headers
        assert self._response.status == 200, self._response.read()
        check_response("GET", path, 200, self.headers, None)

    def read(self):
        """The next frame, or None once the server has ended the stream."""
        text = ""
        while (line := self._response.readline().decode()) != "\n":
            if not line:
                assert not text, "The stream ended in the middle of a frame."
                return None
            text += line
        self.text += text + "\n"
        if text.startswith(":"):
            return Frame("heartbeat")
        parts = _FRAME.fullmatch(text)
        assert parts, text
        data = json.loads(parts["data"])
        if parts["name"]:
            check("Table", data)
            self.tables.append(data)
            return Frame("table", data)
        check("Event", data)
        assert data["seq"] == int(parts["id"])
        self.events.append(data)
        return Frame("event", data)

    def table(self, until=lambda table: True):
        """Reads on to the next table that fits."""
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while frame := self.read():
            if frame.kind == "table" and until(frame.data):
                return frame.data
            assert time.monotonic() < give_up_at, f"No such table came. The last: {self.tables[-1:]}"
        raise AssertionError("The stream ended.")

    def catch_up(self, table):
        """Reads on to a table at least as new as this one."""
        return self.table(lambda shown: shown["seq"] >= table["seq"])

    def read_to_end(self):
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while self.read():
            assert time.monotonic() < give_up_at, "The stream goes on."

    @property
    def seqs(self):
        return [event["seq"] for event in self.events]

    def close(self):
        self._response.close()
        self._connection.close()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()
