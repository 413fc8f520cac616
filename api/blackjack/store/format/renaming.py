"""Replaces players' ids and display names throughout a record, as erasing a player requires.

A field holds an id if it has one of the names below, so a new one that follows them needs nothing here.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import force_setattr

from blackjack.engine.carryover import Carryover
from blackjack.engine.events import RoundEnded
from blackjack.engine.table.state import Table

_IDS = ("player", "on", "owner", "banker")
_DISPLAY_NAMES = ("display_name", "next_display_name")

NewId = Callable[[str], str]
NewName = Callable[[str, str], str | None]
"""Takes the player's id as it was, and their display name."""


class _Fields(NamedTuple):
    ids: tuple[str, ...]
    display_names: tuple[str, ...]
    records: tuple[str, ...]


class Names:
    """Every field in some records that names a player.

    Finding them is most of the work, so it is done once.
    """

    def __init__(self, records: Iterable[Any]) -> None:
        self.ids: dict[str, str] = {}
        """The player ids found, in order of first appearance. Each maps to itself."""
        self._ids: list[tuple[Any, str, str]] = []
        self._display_names: list[tuple[Any, str, str, str]] = []
        self._odd_ones: list[Any] = []
        self._find(records)

    @property
    def display_names(self) -> set[tuple[str, str]]:
        """The display names found, each paired with its player's id."""
        return {(player, name) for _, _, player, name in self._display_names}

    def replace(self, new_id: NewId, new_name: NewName) -> None:
        """Replaces the names in place, even in frozen records.

        Use it only on records that have just been unpacked and are not shared.
        """
        for record, field, player, name in self._display_names:
            force_setattr(record, field, new_name(player, name))
        for record, field, player in self._ids:
            force_setattr(record, field, new_id(player))
        for record in self._odd_ones:
            force_setattr(record, *_ODD_ONES[type(record)](record, new_id))

    def _find(self, records: Iterable[Any]) -> None:
        for record in records:
            fields = _fields_of(record.__class__)
            if fields is None:
                continue
            for field in fields.display_names:
                if (name := getattr(record, field)) is not None:
                    self._display_names.append((record, field, record.player, name))
            for field in fields.ids:
                if (player := getattr(record, field)) is not None:
                    self.ids[player] = player
                    self._ids.append((record, field, player))
            for field in fields.records:
                if inner := getattr(record, field):
                    self._find(
                        inner if type(inner) is list else inner.values() if type(inner) is dict else [inner]
                    )
            if type(record) in _ODD_ONES:
                _ODD_ONES[type(record)](record, lambda player: self.ids.setdefault(player, player))
                self._odd_ones.append(record)


def _wagers(carryover: Carryover, new_id: NewId) -> tuple[str, object]:
    split = ((key.rpartition(" "), wager) for key, wager in carryover.last_wagers.items())
    return "last_wagers", {f"{game} {new_id(player)}": wager for (game, _, player), wager in split}


_ODD_ONES: dict[type, Callable[[Any, NewId], tuple[str, object]]] = {
    RoundEnded: lambda event, new_id: ("results", [(new_id(player), net) for player, net in event.results]),
    Table: lambda table, new_id: (
        "bank_due",
        table.bank_due and (new_id(table.bank_due[0]), table.bank_due[1]),
    ),
    Carryover: _wagers,
}


@cache
def _fields_of(record: type) -> _Fields | None:
    """The fields of a record type that can name a player, or None if it has none."""
    hints = get_type_hints(record)
    fields = _Fields(
        tuple(field for field in hints if field in _IDS),
        tuple(field for field in hints if field in _DISPLAY_NAMES),
        tuple(field for field, hint in hints.items() if _names_someone(hint)),
    )
    return fields if any(fields) or record in _ODD_ONES else None


def _names_someone(hint: Any) -> bool:
    if isinstance(hint, type) and issubclass(hint, Struct):
        return _fields_of(hint) is not None
    return any(map(_names_someone, get_args(hint)))
