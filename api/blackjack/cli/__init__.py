"""The `blackjack` command."""

from importlib import import_module

import click

from blackjack import __version__

# The summaries are here so that `--help` imports no command: numpy is slow to load, and `serve` must
# reach gevent's patching before anything imports ssl.
COMMANDS = {
    "serve": "Run the HTTP service.",
    "keys": "Create, list and revoke operators' secret keys.",
    "wallet": "Check a wallet of your own against the protocol.",
    "verify": "Check an ended round's shuffle, offline.",
    "audit": "Check that the books hold.",
    "archive": "Watch and mend the history in SQL.",
    "recover": "Rebuild a lost Redis, or end open rounds after a restore.",
    "odds": "Print a rule set's exact odds and strategy chart.",
    "simulate": "Play many rounds, and compare the result with the exact odds.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.commands.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Blackjack as an HTTP service."""
