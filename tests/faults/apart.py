"""A run in a process of its own, and where the machine allows, in namespaces of its own."""

import gc
import os
import pickle
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

from blackjack.cli.local_redis.binary import find_redis_server
from tests.faults.report import Report
from tests.faults.splits import namespace
from tests.faults.trial import run_trial
from tests.support import postgres


def run_apart(plan, directory):
    """Returns its report. It ends with this process, however that ends."""
    (directory / "plan").write_bytes(pickle.dumps(plan))
    command = [sys.executable, "-m", __name__, str(directory.absolute())]
    # Found here, since from inside nothing can be fetched.
    folders = [find_redis_server().parent, *([postgres.programs()] if plan.database == "postgresql" else [])]
    env = os.environ | {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}
    if not namespace.why_unavailable():
        command = namespace.inside(command)
        env["TMPDIR"] = str(directory.absolute())
    started = time.monotonic()
    # Linux shares the CPU between sessions. In one session, the runs would be starved by their own servers.
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], env=env, stdin=subprocess.PIPE, start_new_session=True
    ) as run:
        _, status, usage = os.wait4(run.pid, 0)
        run.returncode = os.waitstatus_to_exitcode(status)
    if run.returncode:
        report = Report(plan, [f"unfinished: the run exited with {run.returncode}"])
    else:
        report = pickle.loads((directory / "report").read_bytes())
    return replace(report, seconds=time.monotonic() - started, cpu_seconds=usage.ru_utime + usage.ru_stime)


def _main(directory):
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # The records grow to millions of objects, and walking them often would stall the clients.
    gc.set_threshold(100_000, 10, 100)
    plan, started = pickle.loads((directory / "plan").read_bytes()), time.monotonic()

    def say(line):
        print(f"{plan.name}, {time.monotonic() - started:.0f} s: {line}", file=sys.stderr, flush=True)

    verdict = run_trial(plan, directory, say)
    (directory / "report").write_bytes(pickle.dumps(Report.of(verdict)))


def _exit_with_parent():
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
