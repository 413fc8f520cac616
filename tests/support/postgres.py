"""A real PostgreSQL on loopback, which cannot outlive the tests."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from uuid import uuid4

import psycopg

from blackjack.cli.local_redis.conda import Package
from tests.support.redis_process import HOST, free_port, wait_until
from tests.support.server import children_of

# It refuses to run as root.
_NOBODY = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
_AS_OWNER = {"user": _NOBODY.pw_uid, "group": _NOBODY.pw_gid, "extra_groups": []} if _NOBODY else {}
# Not in root's home, which the server's user could not enter.
CACHE = Path(tempfile.gettempdir()) / f"blackjack-{os.geteuid()}"


@cache
def programs() -> Path:
    """The folder of PostgreSQL's programs: from PATH, Debian's place for them, or else conda-forge."""
    on_path = [Path(found).resolve() for name in ("initdb", "postgres") if (found := shutil.which(name))]
    for program in [*on_path, *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]:
        if all(program.with_name(name).exists() for name in ("initdb", "postgres")):
            return program.parent
    return Package("PostgreSQL", "postgresql >=15", "initdb", "Put initdb on PATH", CACHE).fetch().parent


class Postgres:
    def __init__(self, durable=False, standby_of=None, port=None):
        """A test that kills only the server, and not the machine, loses nothing without `durable`."""
        self._primary = standby_of
        self.port = port or free_port()
        self._durable = durable
        self._server = self._watchdog = None

    def __enter__(self):
        self._folder = folder_for_server("postgres")
        if self._primary:
            make = ["pg_basebackup", "-d", self._primary.url(), "--write-recovery-conf", "--checkpoint=fast"]
        else:
            make = ["initdb", "-U", "blackjack", "-A", "trust", "-E", "UTF8", "--no-locale"]
        command = [programs() / make[0], *make[1:], "-D", "data", "--no-sync"]
        subprocess.run(command, check=True, **process_options(self._folder, subprocess.DEVNULL))
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()
        shutil.rmtree(self._folder)

    def url(self, database="postgres"):
        return f"postgresql://blackjack@{HOST}:{self.port}/{database}"

    def new_database(self, copy_of=None):
        """Returns its name."""
        name = f"db_{uuid4().hex}"
        self.run(f"CREATE DATABASE {name} TEMPLATE {copy_of or 'template0'}")
        return name

    def run(self, statement, database="postgres"):
        """Returns its rows, if it gives any."""
        with psycopg.connect(self.url(database), autocommit=True, connect_timeout=20) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def make_read_only(self):
        """As in a switchover that keeps the old primary up, with its connections open."""
        self.run("ALTER SYSTEM SET default_transaction_read_only = on")
        self.run("SELECT pg_reload_conf()")
        wait_until(lambda: self.run("SHOW transaction_read_only") == [("on",)], "a read-only server", 90)

    def catch_up(self):
        """Returns once this standby has all that its primary has now."""
        [(position,)] = self._primary.run("SELECT pg_current_wal_flush_lsn()::text")
        has_it = f"SELECT pg_last_wal_replay_lsn() >= '{position}'"
        wait_until(lambda: self.run(has_it) == [(True,)], "the standby to catch up", 90)

    def promote(self):
        assert self.run("SELECT pg_promote(wait_seconds => 90)") == [(True,)]

    def start(self):
        """Start, or start again on the same port with the same data."""
        settings = {"listen_addresses": HOST, "port": self.port, "unix_socket_directories": ""}
        settings |= {"fsync": "on" if self._durable else "off", "dynamic_shared_memory_type": "mmap"}
        flags = [f"--{name}={value}" for name, value in settings.items()]
        (self._folder / "data" / "postmaster.pid").unlink(missing_ok=True)
        with (self._folder / "log").open("ab") as log:
            self._server = subprocess.Popen(
                [programs() / "postgres", "-D", "data", *flags], **process_options(self._folder, log)
            )
        self._watchdog = watchdog_for(self._server)
        wait_until(self._answers, "PostgreSQL", 90)

    def kill(self):
        """As a crash: every process ends at once, and the next start recovers from the log."""
        self._end(signal.SIGQUIT)

    def shut_down(self):
        """Cleanly, so that a standby gets all that was committed."""
        self._end(signal.SIGINT)

    def _end(self, number):
        if self._server:
            self._watchdog.kill()
            self._watchdog.communicate()
            self._server.send_signal(number)
            self._server.wait()
            self._server = None

    @contextmanager
    def paused(self):
        """Frozen: connections stay open and nothing is answered."""
        self._server.send_signal(signal.SIGSTOP)
        frozen = [self._server.pid, *children_of(self._server.pid)]
        try:
            _signal_each(frozen, signal.SIGSTOP)
            yield
        finally:
            _signal_each(frozen, signal.SIGCONT)

    def _answers(self):
        assert self._server.poll() is None, (self._folder / "log").read_text()[-2000:]
        with suppress(psycopg.OperationalError):
            self.run("SELECT 1")
            return True
        return False


def folder_for_server(name):
    """A new one, which the server's user may write to."""
    folder = Path(tempfile.mkdtemp(prefix=f"blackjack-{name}-"))
    if _NOBODY:
        os.chown(folder, _NOBODY.pw_uid, _NOBODY.pw_gid)
    return folder


def process_options(folder, output, **env):
    return {
        "cwd": folder,
        "env": os.environ | {"LC_ALL": "C"} | env,
        "stdin": subprocess.DEVNULL,
        "stdout": output,
        "stderr": output,
    } | _AS_OWNER


def watchdog_for(server):
    """It stops the server when its input ends, which it does when this process ends in any way."""
    return subprocess.Popen(
        ["/bin/sh", "-c", f"read line; kill -QUIT {server.pid}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _signal_each(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
