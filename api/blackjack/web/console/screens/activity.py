"""The feed in sentences, newest first."""

from typing import Any

from flask import render_template, request
from wtforms import SelectChoice, SelectField

from blackjack.web.console import api
from blackjack.web.console.fields import TextField, any_or_one_of, choices_from
from blackjack.web.console.filters import DayField, Filters
from blackjack.web.console.page import page
from blackjack.web.console.sentences import SENTENCES, key_label
from blackjack.web.routes.feed import list_events

_EVERYTHING = "all"
_OF_PLAY = ("round.ended", "turn.awaited", "table.joined", "table.left", "tournament.joined")
"""The types of event that are shown only when asked for, since they far outnumber the rest."""
_TYPES = sorted(SENTENCES.keys() - {"webhook.test"})
_LABELS = {
    "adjustment.created": "Player compensated",
    "book.rewound": "Changes lost by Redis",
    "key.reapplied": "Key put back after a loss",
    "maintenance.started": "Play paused",
    "maintenance.ended": "Play resumed",
    "player.reapplied": "Player put back after a loss",
    "player.tokens_revoked": "Player signed out",
    "ruleset.created": "Rule set created",
    "ruleset.archived": "Rule set archived",
    "transfer.created": "Transfer made",
}


def _label(type: str) -> str:
    return _LABELS.get(type) or type.replace(".", " ").replace("_", " ").capitalize()


class ActivityFilters(Filters):
    advice = {"/until": "Pick a day that is not before the first."}

    type = SelectField(
        "What happened",
        default="",
        choices=choices_from(
            {"": "All but play", _EVERYTHING: "Everything"}
            | {each: _label(each) for each in sorted(_TYPES, key=_label)}
        ),
    )
    actor_name = TextField("By this person")
    key = SelectField("With this key", default="", validate_choice=False)
    player = TextField("About this player")
    since = DayField("From")
    until = DayField("To")

    def query(self) -> dict[str, Any]:
        query = super().query()
        type = query.pop("type")
        types = (
            [type] if type else [each for each in _TYPES if each not in _OF_PLAY and "damaged" not in each]
        )
        wanted = None if type == _EVERYTHING else ",".join(types)
        return query | {"types": wanted, "order": "desc", "after": request.args.get("after")}


@page("/activity", calls=list_events)
def activity() -> str:
    filters = ActivityFilters()
    filters.key.choices = _keys(filters.key.data)
    return render_template(
        "activity/list.html", title="Activity", form=filters, events=filters.page_of(list_events)
    )


def _keys(chosen: str) -> list[SelectChoice]:
    """The keys to offer as a filter. They come from the feed, since few staff may list the keys."""
    made = api.part(api.call, list_events, types="key.created", order="desc", limit=200).data
    labels = {
        each["data"]["id"]: key_label(each["data"]["id"], each["data"]["name"])
        for each in (made["data"] if made else ())
    }
    if chosen:
        labels.setdefault(chosen, key_label(chosen, None))
    return any_or_one_of(labels)
