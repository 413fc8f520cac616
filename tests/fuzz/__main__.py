"""`python -m tests.fuzz [TARGET...] [--seconds N]` feeds each target from atheris, guided by coverage."""

import gc
import os
import re
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from types import FunctionType

import atheris
import click

from tests.fuzz import TARGETS

MOST_SECONDS_AN_INPUT = 1
GUIDES = ("blackjack.", "http.client", "urllib3.response", "urllib3.util.url")
"""The modules whose coverage counts."""
LIMITS = ["-max_len=16384", "-rss_limit_mb=1024", "-timeout=60"]

WORD = re.compile(rb'"[^"]*"|[\w.%-]+')
EDGES = rb"""
    null true [] {} "" 0 -1 0.5 1e3 1e999999 9007199254740992 18446744073709551616 ffffffffffffffffff NaN
    "\ud800" "\u0000" "\u001b" %00 %ff %0a 0001-01-01T00:00:00+23:59 9999-12-31
""".split()


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(TARGETS))
@click.option("--seconds", default=300, help="Of CPU time, for each target.")
@click.option("--corpus", hidden=True)
def main(names, seconds, corpus):
    if corpus:
        fuzz(names[0], seconds, Path(corpus))
    failed = []
    # libFuzzer never returns, so each target has a process.
    for name in names or TARGETS:
        with TemporaryDirectory() as corpus:
            command = [sys.executable, "-m", "tests.fuzz", name, f"--seconds={seconds}", f"--corpus={corpus}"]
            if subprocess.run(command).returncode:
                failed.append(name)
    if failed:
        raise click.ClickException(f"These failed, and their inputs are in build/fuzz: {', '.join(failed)}.")


def fuzz(name, seconds, corpus):
    target = import_module(f"tests.fuzz.{name}")
    seeds = target.seeds()
    for number, data in enumerate(seeds):
        (corpus / str(number)).write_bytes(data)
    for each in gc.get_objects():
        if type(each) is FunctionType and str(each.__module__).startswith(GUIDES):
            atheris.instrument_func(each)
    gc.freeze()
    sys.addaudithook(refuse_the_network)
    tried = taken = 0
    began = time.process_time()

    def feed(data):
        nonlocal tried, taken
        before = time.process_time()
        tried, taken = tried + 1, taken + target.check(data)
        now = time.process_time()
        assert now - before < MOST_SECONDS_AN_INPUT
        if now - began > seconds:
            print(f"{name}: {tried:,} inputs in {now - began:.0f} s of CPU, and {taken:,} taken", flush=True)
            os._exit(0)

    Path("build/fuzz").mkdir(parents=True, exist_ok=True)
    flags = [*LIMITS, f"-artifact_prefix=build/fuzz/{name}-"]
    atheris.Setup([name, str(corpus), *flags], feed, custom_mutator=mutator(seeds))
    atheris.Fuzz()


def mutator(seeds):
    """A changed byte seldom leaves JSON or a URL whole, so half of the changes swap a word."""
    words = sorted({word for data in seeds for word in WORD.findall(data)})

    def mutate(data, most, seed):
        random = Random(seed)
        # libFuzzer drops a seed that adds no coverage, and it sees none inside msgspec.
        data = random.choice(seeds) if random.random() < 0.1 else data
        found = list(WORD.finditer(data))
        if not found or random.random() < 0.5:
            return atheris.Mutate(data, most)
        old = random.choice(found)
        new = random.choice(random.choice([words, EDGES, [random.choice(found)[0]]]))
        return (data[: old.start()] + new + data[old.end() :])[:most]

    return mutate


def refuse_the_network(event, arguments):
    assert not event.startswith("socket."), event


main()
