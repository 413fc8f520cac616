"""A server that comes back with less than it had, started by the compose file's own command."""

import os
import shutil
from pathlib import Path

import yaml

from blackjack.cli.local_redis.binary import find_redis_server
from tests.support.redis_process import HOST

COMPOSE_FILE = Path(__file__).parents[2] / "docker-compose.replicated.yml"


def launch_as_compose_does(node, other, password=""):
    """The command finds the node's redis.conf already written, and keeps it."""
    document = yaml.compose(COMPOSE_FILE.read_text())  # Not loaded, since it has tags of Compose's own.
    command = [word.value.replace("$$", "$") for word in _entry(_entry(document, "x-redis"), "command").value]
    node.launch(
        command,
        {
            "PATH": f"{_programs(node)}{os.pathsep}{os.environ['PATH']}",
            "REDIS_PASSWORD": password,
            "REDIS_MAXMEMORY": "2gb",
            "OTHER_SERVER": f"{HOST}:{other.port}",
        },
    )


def note_log(node):
    """Returns what cuts the node's append-only files back to their present size."""
    sizes = {file: file.stat().st_size for file in (node.directory / "appendonlydir").glob("*.incr.aof")}

    def cut_back():
        for file in filter(Path.exists, sizes):
            os.truncate(file, sizes[file])

    return cut_back


def lose_data(node):
    shutil.rmtree(node.directory / "appendonlydir")
    (node.directory / "dump.rdb").unlink(missing_ok=True)


def _entry(mapping, name):
    return next(value for key, value in mapping.value if key.value == name)


def _programs(node):
    """A folder with the server under test and its client, by Redis's names even if they are Valkey's."""
    folder, server = node.directory / "bin", find_redis_server()
    if not folder.exists():
        folder.mkdir()
        (folder / "redis-server").symlink_to(server)
        (folder / "redis-cli").symlink_to(server.with_name(server.name.replace("-server", "-cli")))
    return folder
