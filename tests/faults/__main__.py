"""The long run, which `make faults` starts. docs/contributing/testing.md gives its method and figures."""

import shutil
import sys
import tempfile
import time
from dataclasses import replace
from fnmatch import fnmatch
from multiprocessing.pool import ThreadPool
from pathlib import Path

import click

from tests.faults.apart import run_apart
from tests.faults.plan import Plan
from tests.faults.report import table_of_kinds, table_of_setups
from tests.faults.splits import namespace

# Each with its number of faults. The longest go first, so that the last to start end soon.
RUNS = (
    (Plan("cluster", wallets=True), 52),
    (Plan("sentinel", wallets=True), 54),
    (Plan("sentinel", replicas=2, wallets=True), 52),
    (Plan("cluster", replicas=2), 44),
    (Plan("address"), 51),
    (Plan("standalone", wallets=True), 56),
    (Plan("cluster"), 46),
    (Plan("sentinel", replicas=2), 46),
    (Plan("sentinel"), 52),
    (Plan("standalone"), 51),
    (Plan("address", double_failures=True), 1),
    (Plan("cluster", double_failures=True), 1),
    (Plan("sentinel", double_failures=True), 1),
)
BY_NAME = {plan.name: (plan, faults) for plan, faults in RUNS}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BY_NAME)))
@click.option(
    "--rounds",
    default=300,
    type=click.IntRange(0),
    show_default=True,
    help="At least, for each set-up. Play also goes on for as long as the faults take.",
)
@click.option("--faults", type=click.IntRange(0), help="For each set-up, in place of its own number.")
@click.option("--only", default="*", help="The kinds of fault, as a pattern such as 'split_*'.")
@click.option("--seed", default=1, show_default=True, help="Of the faults' order and the players' choices.")
@click.option("--jobs", default=4, type=click.IntRange(1), show_default=True, help="Set-ups at once.")
@click.option(
    "--database", type=click.Choice(["postgresql", "sqlite"]), default="postgresql", show_default=True
)
def main(names, rounds, faults, only, seed, jobs, database):
    """Play through faults on the named set-ups, or on all, and exit 1 if a promise was broken."""
    if no_splits := namespace.why_unavailable():
        click.echo(f"The network will not be split. {no_splits}", err=True)
        # With no network of their own, two runs could take the same port.
        jobs = 1
    plans = []
    for name in dict.fromkeys(names or BY_NAME):
        plan, count = BY_NAME[name]
        plan = replace(plan, seed=seed, database=database, rounds=rounds, tight_limits=False)
        if kinds := [kind for kind in plan.kinds(with_splits=not no_splits) if fnmatch(kind, only)]:
            plans.append(plan.suffering(count if faults is None else faults, kinds))
    if not plans:
        raise click.UsageError(f"No fault of these set-ups matches {only}.")
    started = time.monotonic()
    with ThreadPool(jobs) as pool:
        reports = pool.map(run, plans, chunksize=1)
    click.echo(f"\n{table_of_kinds(reports)}\n\n{table_of_setups(reports)}")
    click.echo(f"\nIt took {(time.monotonic() - started) / 60:.0f} minutes.")
    if no_splits:
        click.echo(f"The network was not split. {no_splits}")
    sys.exit(any(report.breaches for report in reports))


def run(plan):
    directory = Path(tempfile.mkdtemp(prefix=f"blackjack-faults-{plan.name}-"))
    report = run_apart(plan, directory)
    if report.breaches:
        click.echo(f"{report}\n  Its data and logs are kept in {directory}")
    else:
        click.echo(report)
        shutil.rmtree(directory)
    return report


main()
