"""The HTTP routes, in a module for each resource.

A module's name is its routes' tag in the contract, and its docstring is that tag's description.
"""

from importlib import import_module
from types import ModuleType

from blackjack.web.route import ROUTES, Route

_MODULES = (
    "rounds",
    "tables",
    "players",
    "money",
    "adjustments",
    "free_bets",
    "wallets",
    "history",
    "reports",
    "feed",
    "webhooks",
    "keys",
    "console",
    "games",
    "tournaments",
    "rulesets",
    "maintenance",
    "status",
    "odds",
    "sandbox",
    "play",
    "docs",
    "service",
)


def route_modules() -> list[ModuleType]:
    return [import_module(f"{__name__}.{name}") for name in _MODULES]


def all_routes() -> list[Route]:
    return [
        route for module in route_modules() for route in ROUTES if route.handler.__module__ == module.__name__
    ]
