"""The console's screens, in a module each. A screen's templates are in a folder of the same name."""

from importlib import import_module
from pkgutil import walk_packages

MENU = {
    "overview": "Overview",
    "players": "Players",
    "rounds": "Rounds",
    "tables": "Tables",
    "games": "Games",
    "tournaments": "Promotions",
    "reports": "Reports",
    "activity": "Activity",
    "developers": "Developers",
}
"""The label of each page in the menu, by the page's name."""


def load() -> None:
    """Imports every screen, which declares its pages."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
