"""A real PgBouncer in transaction mode, on loopback, which cannot outlive the tests."""

import os
import shutil
import subprocess
from contextlib import suppress
from functools import cache

import psycopg
import pytest

from tests.support import debian
from tests.support.postgres import folder_for_server, process_options, watchdog_for
from tests.support.redis_process import HOST, free_port, wait_until

# With round robin, a client's next transaction goes to another server connection whenever there is one.
_CONFIG = """\
[databases]
* = host={host} port={server_port}

[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = users
pool_mode = transaction
server_round_robin = 1
"""


@cache
def program():
    """PgBouncer from PATH, or else from the system's apt sources, with the environment that it needs."""
    if found := shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin"):
        return found, {}
    if not shutil.which("apt-get"):
        pytest.skip("Put pgbouncer on PATH: without apt it cannot be fetched.")
    root = debian.unpacked("pgbouncer")
    libraries = os.pathsep.join(str(folder) for folder in root.glob("**/lib/*-linux-*"))
    return root / "usr/sbin/pgbouncer", {"LD_LIBRARY_PATH": libraries} if libraries else {}


class PgBouncer:
    def __init__(self, postgres):
        self.port = free_port()
        self._postgres = postgres

    def __enter__(self):
        path, env = program()
        self._folder = folder_for_server("pgbouncer")
        config = _CONFIG.format(host=HOST, port=self.port, server_port=self._postgres.port)
        (self._folder / "config").write_text(config)
        (self._folder / "users").write_text('"blackjack" ""\n')
        with (self._folder / "log").open("ab") as log:
            self._server = subprocess.Popen([path, "config"], **process_options(self._folder, log, **env))
        self._watchdog = watchdog_for(self._server)
        wait_until(self._answers, "PgBouncer", 90)
        return self

    def __exit__(self, *exception):
        for process in (self._watchdog, self._server):
            process.kill()
            process.communicate()
        shutil.rmtree(self._folder)

    def url(self, database="postgres"):
        return f"postgresql://blackjack@{HOST}:{self.port}/{database}"

    def _answers(self):
        assert self._server.poll() is None, (self._folder / "log").read_text()[-2000:]
        with suppress(psycopg.OperationalError), psycopg.connect(self.url(), connect_timeout=20):
            return True
        return False
