"""`blackjack wallet`: tests an operator's external wallet. It needs no server."""

import base64
from collections.abc import Callable
from contextlib import closing
from ipaddress import ip_network

import click

from blackjack.cli.commands import printable
from blackjack.cli.wallet_check.probes import PROBES, UNITS_NEEDED, Probe
from blackjack.cli.wallet_check.visit import Fault, Visit
from blackjack.engine.refusal import Refusal
from blackjack.outbound.client import Client
from blackjack.outbound.guard import RULE, check_url
from blackjack.outbound.headers import BadHeader, SecretHeaders, checked_headers
from blackjack.outbound.signing import PREFIX, Secrets
from blackjack.settings import Settings
from blackjack.web.schemas.names import CURRENCY, PLAYER_ID, Form

ANYWHERE = (ip_network("0.0.0.0/0"), ip_network("::/0"))
"""The guard protects a server from its tenants. Here the URL is the user's own."""


def _url(context: click.Context, parameter: click.Parameter, url: str) -> str:
    try:
        check_url(url, ANYWHERE)
    except Refusal as refusal:
        raise click.BadParameter(refusal.facts["errors"][0]["detail"].removesuffix(f" {RULE}")) from None
    return url


def _secret(context: click.Context, parameter: click.Parameter, secret: str) -> Secrets:
    secret = secret.strip()
    try:
        if secret.startswith(PREFIX) and base64.b64decode(secret.removeprefix(PREFIX), validate=True):
            return Secrets(secret)
    except ValueError:
        pass
    raise click.BadParameter(f"Give the whole {PREFIX}… secret that POST /v1/wallets answered with.")


def _headers(context: click.Context, parameter: click.Parameter, lines: tuple[str, ...]) -> SecretHeaders:
    given = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
    if len(given) < len(lines) or not all(":" in line for line in lines):
        raise click.BadParameter('Give each header once, as "Name: value".')
    try:
        return checked_headers(given)
    except BadHeader as bad:
        raise click.BadParameter(f"{bad.name}: {bad}" if bad.name else str(bad)) from None


class _Lines(click.types.StringParamType):
    envvar_list_splitter = "\n"


def _of_form(form: Form) -> Callable[[click.Context, click.Parameter, str], str]:
    def checked(context: click.Context, parameter: click.Parameter, text: str) -> str:
        if not form.fits(text):
            raise click.BadParameter(form.advice)
        return text

    return checked


@click.group()
def wallet() -> None:
    """Try a wallet of your own against the protocol."""


@wallet.command()
@click.argument("url", callback=_url)
@click.option(
    "--secret",
    required=True,
    metavar="S",
    envvar="WALLET_SECRET",
    show_envvar=True,
    callback=_secret,
    help="The secret that the wallet verifies calls with.",
)
@click.option(
    "--header",
    "headers",
    type=_Lines(),
    multiple=True,
    metavar='"NAME: VALUE"',
    envvar="WALLET_HEADERS",
    show_envvar=True,
    callback=_headers,
    help="One of the wallet's `headers`. Repeat it for several, or give the variable one on each line.",
)
@click.option(
    "--player",
    required=True,
    metavar="P",
    callback=_of_form(PLAYER_ID),
    help="One whom nobody else is using.",
)
@click.option("--currency", required=True, metavar="C", callback=_of_form(CURRENCY), help="Such as GEMS.")
@click.option("--session", metavar="S", help="For a wallet that debits only within a session.")
@click.option(
    "--timeout-ms",
    type=click.IntRange(1, 600_000),
    default=Settings().wallet_timeout_ms,
    show_default=True,
    help="How long to wait for each answer.",
)
def check(
    url: str,
    secret: Secrets,
    headers: SecretHeaders,
    player: str,
    currency: str,
    session: str | None,
    timeout_ms: int,
) -> None:
    """Send the wallet at URL the calls that wallets get wrong, and print a line for each.

    It moves a few of the player's units, lending them some if need be, and leaves the balance as it found it.
    Exit 0 if the wallet keeps the protocol; otherwise 1, with the remedy for each fault.
    """
    with closing(Client(ANYWHERE)) as client:
        visit = Visit(client, url, secret, headers, timeout_ms / 1000, player, currency, session)
        found = _opening_balance(visit)
        try:
            faults = sum(not _passes(probe, visit, max(found, UNITS_NEEDED)) for probe in PROBES)
        finally:
            _put_back(visit, found)
    verdict = f"Found {faults} fault{'s' * (faults > 1)}." if faults else "The wallet keeps the protocol."
    click.echo(f"{verdict} The balance is {found} {currency}, as it was.")
    if faults:
        raise click.exceptions.Exit(1)


def _opening_balance(visit: Visit) -> int:
    try:
        found = visit.look()
    except Fault as fault:
        remedy = 'Check the URL and the secret: a POST to URL/balance must get a 200 with {"balance": units}.'
        raise click.ClickException(printable(f"{fault} {remedy}")) from None
    if found < 0:
        raise click.ClickException(f"The balance is {found}. Choose a player who is not overdrawn.")
    return found


def _passes(probe: Probe, visit: Visit, balance: int) -> bool:
    try:
        visit.leave_at(balance)
    except Fault as fault:
        remedy = (
            f"The check cannot go on. It needs working debits and credits, and {UNITS_NEEDED} units to use."
        )
        raise click.ClickException(printable(f"{fault} {remedy}")) from None
    try:
        probe.run(visit)
    except Fault as fault:
        click.echo(printable(f"FAULT  {probe.title}. {fault} {probe.remedy}"))
        return False
    click.echo(f"ok     {probe.title}")
    return True


def _put_back(visit: Visit, found: int) -> None:
    try:
        visit.leave_at(found)
    except Fault as fault:
        remedy = f"The balance could not be put back. Set it to {found} yourself."
        raise click.ClickException(printable(f"{fault} {remedy}")) from None
