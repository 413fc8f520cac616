"""Making an export safe to hand to its player: it names nobody else, and holds no reason that staff gave."""

from typing import Any

from blackjack.engine.views.view import View

_ID_FIELDS = ("player", "on")


class Redaction:
    """Redacts one export. Each other player gets one label, such as `player 2`, wherever they appear."""

    def __init__(self, player: str) -> None:
        self._player = player
        self._labels = {player: player}

    def player(self, view: View) -> View:
        held = {name: self.suspension(view[name]) for name in ("suspension", "exclusion") if view[name]}
        return view | held

    def suspension(self, view: View) -> View:
        return {name: value for name, value in view.items() if name != "reason"}

    def adjustment(self, view: View) -> View:
        return view | {"reason": None}

    def entry(self, view: View) -> View:
        return view | {"reason": None}

    def grant(self, view: View) -> View:
        return view | {"promotion": None}

    def round(self, view: View) -> View:
        # A client seed is text that its player chose, and may be their name.
        seeds = [
            each if each["player"] == self._player else each | {"seed": ""}
            for each in view["fairness"]["client_seeds"]
        ]
        hidden = {"void_reason": None, "fairness": view["fairness"] | {"client_seeds": seeds}}
        if view["table"]:
            # The metadata came with the request that opened the round, which may have been another player's.
            hidden["metadata"] = {}
        return self._with_labels(view | hidden)

    def event(self, view: View) -> View:
        # The `reason` of any other type of event is one of the service's own words, such as `idle`.
        if view["type"] in (
            "player.suspended",
            "player.excluded",
            "adjustment.created",
            "tournament.disqualified",
        ):
            view = view | {"data": view["data"] | {"reason": None}}
        if view["type"].startswith("free_bet."):
            view = view | {"data": self.grant(view["data"])}
        # A key is often named after the member of staff who holds it.
        return self._with_labels(view | {"actor": view["actor"] | {"key_name": None, "name": None}})

    def _with_labels(self, view: View) -> View:
        return {name: self._labelled(name, value) for name, value in view.items()}

    def _labelled(self, name: str, value: Any) -> Any:
        if name == "metadata":
            return value  # The operator chooses metadata's keys, so a `player` there need not be an id.
        if isinstance(value, dict):
            return self._with_labels(value)
        if isinstance(value, list):
            return [self._labelled(name, each) for each in value]
        if name in _ID_FIELDS and value is not None:
            return self._labels.setdefault(value, f"player {len(self._labels) + 1}")
        return value
