"""Reads the commands' settings from their flags and the environment."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import click

from blackjack.settings import BadSetting, Settings, boolean

Command = TypeVar("Command", bound=Callable[..., object])


def flag(
    names: str, parse: Callable[[str], object], default: object, *, help: str, metavar: str | None = None
) -> Callable[[Command], Command]:
    """An option that falls back on its BLACKJACK_* variable, and refuses a bad value in one line."""
    name = names.partition("/")[0]
    variable = "BLACKJACK_" + name.removeprefix("--").replace("-", "_").upper()

    def read(context: click.Context, option: click.Parameter, given: str | bool | None) -> object:
        text = os.environ.get(variable, "").strip() if given is None else str(given)
        try:
            return parse(text) if text else default
        except ValueError as error:
            source = variable if given is None else name
            raise click.ClickException(f"{source} must be {error}, not {text!r}.") from None

    is_flag = True if parse is boolean else None
    help = f"{help} [{variable}]"
    return click.option(names, default=None, is_flag=is_flag, callback=read, metavar=metavar, help=help)


data_dir_option = flag(
    "--data-dir",
    lambda text: Path(os.path.expanduser(text)),  # noqa: PTH111 - Path.expanduser raises for an unknown user.
    Path(".data"),
    metavar="DIR",
    help="Where the private Redis keeps its data, when REDIS_URL is not set; .data by default.",
)


def read_settings() -> Settings:
    try:
        return Settings.from_environment(os.environ)
    except BadSetting as error:
        raise click.ClickException(str(error)) from error


def database_url_for(settings: Settings, data_dir: Path) -> str:
    """The private Redis has an SQLite file beside it, unless another database is named."""
    if settings.database_url or settings.redis_url:
        return settings.database_url
    return f"sqlite:///{quote(str(data_dir.absolute()))}/archive.sqlite"
