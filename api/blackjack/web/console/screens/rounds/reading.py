"""The list of rounds, and one round's page."""

from typing import Any

from flask import Response, render_template, request
from wtforms import SelectField
from wtforms.validators import ValidationError

from blackjack.engine.views.view import View
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console import api
from blackjack.web.console.amounts import counted_in, units_per_chip
from blackjack.web.console.fields import ChipsField, CurrencyField, TextField, choices_from
from blackjack.web.console.filters import DayField, Filters, GameField
from blackjack.web.console.page import page
from blackjack.web.console.screens.rounds import wallet_calls
from blackjack.web.console.screens.rounds.replay import ENDINGS, card_name, replay
from blackjack.web.routes import adjustments, feed, money, rulesets
from blackjack.web.routes import rounds as routes

LEDGER_ROWS = 100


def _with_a_currency(form: "RoundFilters", amount: ChipsField) -> None:
    if amount.data and not form.currency.data:
        raise ValidationError("Give a currency too, since chips differ between currencies.")


class RoundFilters(Filters):
    advice = {
        "not_found": "There is no such table. Check its id.",
        "/metadata_key": "Give the name of the app's label, of at most 40 characters.",
        "/metadata_value": "Give the value that the label must have.",
        "/min_stake": "Type a smaller amount.",
        "/min_win": "Type a smaller amount.",
    }

    player = TextField("Player")
    status = SelectField(
        "Status", choices=choices_from({"": "Any", "open": "Open", "ended": "Ended"}), default=""
    )
    since = DayField("Opened from")
    until = DayField("Opened to")
    currency = CurrencyField("Currency")
    min_stake = ChipsField("Staked at least (chips)", validators=[_with_a_currency])
    min_win = ChipsField("Won at least (chips)", validators=[_with_a_currency])
    end_reason = SelectField("How it ended", choices=choices_from({"": "Any way", **ENDINGS}), default="")
    ended_since = DayField("Ended from")
    ended_until = DayField("Ended to")
    game = GameField()
    table = TextField("Table id")
    tournament = TextField("Tournament id")
    ruleset = TextField("Rule set")
    metadata_key = TextField("App's label")
    metadata_value = TextField("Label's value")

    def query(self) -> dict[str, Any]:
        amounts = {"min_stake": self.min_stake.units or None, "min_win": self.min_win.units or None}
        return super().query() | amounts


class NotedSeeds(Filters):
    server_seed_hash = TextField("Hash that the player noted", filters=[lambda text: text and text.lower()])
    client_seed = TextField("Seed that the player gave")


@page("/rounds", calls=routes.list_rounds)
def rounds() -> str:
    form = RoundFilters()
    found = form.page_of(routes.list_rounds)
    return render_template("rounds/list.html", title="Rounds", form=form, found=found, ENDINGS=ENDINGS)


@page("/rounds/<id>", calls=routes.get_round)
def round(id: str) -> str:
    shown, noted = existing_round(id), NotedSeeds()
    events = api.part(api.call, routes.list_round_events, id)
    steps = events.data["data"] if events.data else []
    after = request.args.get("after", type=int)
    ledger = api.part(api.call, money.get_ledger, round=id, after=after, limit=LEDGER_ROWS)
    return render_template(
        "rounds/round.html",
        title=f"Round …{id[-6:]}",
        round=shown,
        replay=api.Part(replay(shown, steps, request.args.get("step", type=int)), events.why_missing),
        ruleset=api.part(api.call, rulesets.get_ruleset, shown["ruleset"]),
        ledger=ledger,
        calls=api.part(wallet_calls.of_round, shown, ledger.data["data"] if ledger.data else []),
        adjustments=api.part(api.call, adjustments.list_round_adjustments, id),
        ended_by=api.part(_ended_by, shown, steps),
        per_chip=units_per_chip(counted_in(shown)),
        noted=noted,
        verification=noted.ask(routes.verify_round, id),
        card_name=card_name,
        ENDINGS=ENDINGS,
        LEDGER_ROWS=LEDGER_ROWS,
    )


@page("/rounds/<id>/round.json", calls=routes.get_round)
def download_round(id: str) -> Response:
    return api.download(f"{existing_round(id)['id']}.json", routes.get_round, id)


def existing_round(id: str) -> View:
    found = api.find(routes.get_round, id)
    if found is None:
        raise ServiceRefusal("not_found", "There is no such round. Check its id, or look among the player's.")
    return found


def _ended_by(round: View, steps: list[View]) -> View | None:
    """Who finished or voided the round, which only the feed records."""
    at = round["ended_at"]
    was_finished = any(step.get("by") == "operator" and step["at"] == at for step in steps)
    if not (was_finished or round["end_reason"] == "operator"):
        return None
    events = api.call(feed.list_events, types="round.ended", since=at, until=at)["data"]
    return next((event["actor"] for event in events if event["data"]["id"] == round["id"]), None)
