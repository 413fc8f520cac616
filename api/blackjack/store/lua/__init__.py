"""The Lua scripts, each in a file of its own. A folder is named for the part of the store that runs them."""

import re
from importlib.resources import files

from blackjack.redis_client import Script

_READ_ONLY = "#!lua flags=no-writes,allow-oom"
"""Later servers take `no-writes` to imply `allow-oom`, but Redis 7.0.0 would refuse every read when full."""

NOTHING = Script(f"{_READ_ONLY}\nreturn 0")
"""A script that does nothing. Running it as a durable write just waits for the replicas."""

SET_EVEN_IF_FULL = Script("#!lua flags=allow-oom\nreturn redis.call('SET', KEYS[1], ARGV[1])")
"""SET as a script, because a full Redis refuses the plain command."""

_PLANS_WRITES = re.compile(r"\bwrite\(")


def script(name: str, *libraries: str) -> Script:
    """Loads a script, with the `libraries` whose functions it calls.

    A script that calls `write` gets `writes.lua` too, unless it asks for `write_checks` to use them itself.
    """
    flags, _, body = _source(name).partition("\n")
    if flags.endswith("=no-writes"):
        flags = _READ_ONLY
    body = "\n".join([*map(_source, libraries), body])
    if _PLANS_WRITES.search(body) and "write_checks" not in libraries:
        planning = _source("write_checks") + _source("writes")
        body = f"{planning}local reply = (function()\n{body}end)()\nwrite_planned()\nreturn reply"
    return Script(f"{flags}\n{body}", whole_slot=True)


def _source(name: str) -> str:
    return files(__name__).joinpath(f"{name}.lua").read_text(encoding="utf-8")
