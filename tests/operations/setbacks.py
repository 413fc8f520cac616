"""Ways in which a store goes back in time. Whatever is written inside one is gone after it."""

import os
import re
import subprocess
from contextlib import contextmanager

from blackjack.cli.local_redis.binary import find_redis_server
from tests.support.manual import ROOT
from tests.support.redis_process import HOST


def back_up(setup):
    """By the manual's recipe. Returns the file."""
    command = _recipe("production.md", "Backing up Redis").replace(
        "PRIMARY", f"{HOST} -p {setup.primary().port}"
    )
    subprocess.run(["sh", "-ec", command], cwd=setup.directory, env=_with_redis_on_path(), check=True)
    return setup.directory / "blackjack.rdb"


def restore(setup, backup):
    """By the manual's recipe, whose last command becomes the server."""
    node = setup.kill_primary()
    (node.directory / backup.name).write_bytes(backup.read_bytes())
    command = _recipe("runbooks.md", "Redis is lost").replace("redis-server", "exec redis-server")
    node.launch(["sh", "-ec", command], _with_redis_on_path())
    node.await_start()


def _recipe(page, heading):
    section = (ROOT / "docs/operating" / page).read_text().partition(f"## {heading}\n")[2]
    return "\n".join(re.findall(r"^ *\$ (.*)", section.split("```")[1], re.MULTILINE))


def _with_redis_on_path():
    return {"PATH": f"{find_redis_server().parent}{os.pathsep}{os.environ['PATH']}"}


@contextmanager
def lost_in_a_restart(setup, key=""):
    """For a server with no replica that syncs every write. On a cluster, it is the one that has the key."""
    (journal,) = setup.primary(key).directory.glob("appendonlydir/*.incr.aof")
    on_disk = journal.read_bytes()
    yield
    setup.kill_primary(key)
    journal.write_bytes(on_disk)
    setup.restart()


@contextmanager
def lost_in_a_failover(setup):
    """For Sentinel. It ends before the replica has taken over."""
    primary = setup.primary()
    setup.wait_for_replicas(primary)
    (replica,) = setup.replicas_of(primary)
    replica.pause()
    primary.call("CLIENT", "KILL", "TYPE", "replica")
    yield
    primary.kill()
    replica.resume()
