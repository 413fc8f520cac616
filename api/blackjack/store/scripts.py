"""The Lua scripts, which live in files of their own."""

from importlib.resources import files

from blackjack.store.client import Script


def script(name: str) -> Script:
    return Script(files("blackjack.store").joinpath("lua", f"{name}.lua").read_text(encoding="utf-8"))
