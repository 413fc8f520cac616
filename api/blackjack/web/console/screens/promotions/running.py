"""Creating a tournament, disqualifying an entrant, cancelling it, and ending a test one early."""

import hashlib
import re
import unicodedata

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import IntegerField
from wtforms.validators import DataRequired, InputRequired, Optional, ValidationError

from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.amounts import in_chips, its_chips, units_per_chip
from blackjack.web.console.display import chips, chips_and_units_in, counted
from blackjack.web.console.fields import ChipsField, DeadlineField, TextField, TimeField
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.games.choosing import HouseGameField
from blackjack.web.console.screens.promotions import prizes
from blackjack.web.console.screens.promotions.tournaments import existing_tournament
from blackjack.web.routes import tournaments as routes

_LONGEST_NAME_IN_ID = 40


class TournamentForm(Form):
    advice = {
        "/buy_in": "That amount is too large. Type a smaller one.",
        "/stack": "That is too many chips, or less than the game's smallest bet.",
        "/starts_at": "Check the year.",
        "/ends_at": "Pick a time in the future, and after the start.",
    }

    def terms(self) -> View:
        """The body of the API's request."""
        terms = {
            "id": self.tournament_id(),
            **{name: self[name].data for name in ("name", "game", "rounds", "max_entrants")},
            "buy_in": self.buy_in.units,
            "stack": self.stack.units,
            "starts_at": self.starts_at.rfc3339,
            "ends_at": self.ends_at.rfc3339,
            "prizes": self.prizes.prizes,
        }
        return {name: value for name, value in terms.items() if value is not None}

    def tournament_id(self) -> str:
        """The typed id, or else one made from the name and the idempotency key, so a repeat gets the same."""
        if self.id.data:
            return str(self.id.data)
        plain = unicodedata.normalize("NFKD", self.name.data).encode("ascii", "ignore").decode().lower()
        start = "-".join(re.findall("[a-z0-9]+", plain))[:_LONGEST_NAME_IN_ID] or "tournament"
        end = hashlib.sha256((self.idempotency_key.data or "").encode(errors="replace")).hexdigest()[:6]
        return f"{start}-{end}"


@page("/promotions/new-tournament", calls=routes.create_tournament, methods=FORM)
def new_tournament() -> ResponseReturnValue:
    class NewTournamentForm(TournamentForm):
        name = TextField("Name", [DataRequired("Give it a name.")], description="Players see it.")
        game = HouseGameField(
            description="It gives the rules, and the currency of the buy-in and the prizes."
        )
        buy_in = ChipsField(
            "Buy-in, in chips",
            lambda form: form.game.units_per_chip_of_money(),
            validators=[DataRequired("Type an amount, or 0.")],
            description="Money, from the player's balance. 0 makes it free.",
        )
        max_entrants = IntegerField("Most entrants", [Optional()], description="Optional.")
        stack = ChipsField(
            "Starting chips",
            lambda form: form.game.units_per_chip_in_play(),
            validators=[DataRequired("Type how many chips each entrant starts with.")],
            description="For each entrant. They are not money.",
        )
        rounds = IntegerField("Rounds", [InputRequired()], default=20, description="For each entrant.")
        starts_at = TimeField("Starts", description="Leave it empty to start now.")
        ends_at = DeadlineField("Ends", description="Players can join until then.")
        prizes = prizes.PrizesField(
            "Prizes",
            lambda form: form.game.units_per_chip_of_money(),
            description="Money, like the buy-in. One line for each place, from the first. "
            "Type 50% for a share of all the buy-ins, or 200 for a fixed amount. "
            "For several places that each win the same, type 4-10: 25.",
        )
        id = TextField("Id", description="Optional. What your app calls it, such as friday-night.")

        def validate_stack(self, stack: ChipsField) -> None:
            if not self.game.errors and (stack.units or 0) < (least := self.game.chosen["rules"]["min_bet"]):
                amount = chips(least, its_chips(self.game.chosen))
                raise ValidationError(f"Give at least the game's smallest bet, which is {amount}.")

    form = NewTournamentForm(game=request.args.get("game"))

    def review() -> Markup:
        terms, game = form.terms(), form.game.chosen
        api.check(routes.create_tournament, **terms)
        given = terms["prizes"], terms["buy_in"], terms.get("max_entrants")
        outcomes, per_chip = prizes.outcomes(*given), units_per_chip(game["currency"])
        return Markup(
            render_template(
                "promotions/tournament_review.html",
                terms=terms,
                game=game,
                buy_in=chips_and_units_in(terms["buy_in"], game),
                has_own_chip=game["rules"]["units_per_chip"] != per_chip,
                one_chip_as_seen=in_chips(per_chip, game["rules"]["units_per_chip"]),
                outcomes=outcomes,
                rows=prizes.prize_rows(terms["prizes"], [each.amounts for each in outcomes]),
                costliest=prizes.costliest(*given),
            )
        )

    def do() -> ResponseReturnValue:
        made = api.call(routes.create_tournament, **form.terms())
        return done(
            "The tournament is created, and players can join it.", url_for("tournament", id=made["id"])
        )

    return run_form(
        form,
        do,
        title="New tournament",
        button="Create the tournament",
        back=url_for("tournaments"),
        says="Everyone gets the same chips and the same number of solo rounds, and the most chips at the "
        "end wins. You will see what the prizes come to before anything is created.",
        confirm=review,
        template="promotions/new_tournament.html",
    )


class DisqualifyForm(Form):
    advice = {"not_entered": "This player has not joined the tournament. Check their id."}

    player = TextField("Player's id", [DataRequired("Type the entrant's id.")])
    reason = TextField(
        "Reason", [DataRequired("Say why.")], description="For staff only. The player never sees it."
    )


@page("/promotions/tournaments/<id>/disqualify", calls=routes.disqualify_entrant, methods=FORM)
def disqualify(id: str) -> ResponseReturnValue:
    tournament, back = existing_tournament(id), url_for("tournament", id=id)
    form = DisqualifyForm(player=request.args.get("player"))

    def do() -> ResponseReturnValue:
        entry = api.call(routes.disqualify_entrant, id, player=form.player.data, reason=form.reason.data)
        return done(f"{entry['player']} is disqualified.", back)

    return run_form(
        form,
        do,
        title="Disqualify an entrant",
        button="Disqualify",
        back=back,
        says="They play no more in this tournament and win nothing, and the rest move up. "
        "Their buy-in stays in the pool.",
        confirm=lambda: f"Disqualify {form.player.data} from “{tournament['name']}”?",
        is_final=True,
    )


@page("/promotions/tournaments/<id>/cancel", calls=routes.cancel_tournament, methods=FORM)
def cancel_tournament(id: str) -> ResponseReturnValue:
    tournament, back = existing_tournament(id), url_for("tournament", id=id)

    def do() -> ResponseReturnValue:
        cancelled = api.call(routes.cancel_tournament, id)
        refunds = "Every buy-in has gone back." if cancelled["finished_at"] else "The buy-ins are going back."
        return done(f"The tournament is cancelled. {refunds if cancelled['pool'] else ''}", back)

    says = f"This calls off “{tournament['name']}”, which has {counted(tournament['entrants'], 'entrant')}. "
    says += "Open rounds are voided, and nobody wins a prize."
    if tournament["pool"]:
        says += f" Every buy-in goes back: {chips(tournament['pool'], tournament['currency'])} so far."
    title = "Cancel the tournament"
    return run_form(
        Form(), do, title=title, button=title, back=back, says=says, is_final=True, back_label="Keep it"
    )


@page("/promotions/tournaments/<id>/end", calls=routes.end_tournament, methods=FORM)
def end_tournament(id: str) -> ResponseReturnValue:
    tournament, back = existing_tournament(id), url_for("tournament", id=id)

    def do() -> ResponseReturnValue:
        is_over = api.call(routes.end_tournament, id)["finished_at"]
        return done(
            f"The tournament has ended, and its prizes are {'paid' if is_over else 'being paid'}.", back
        )

    says = (
        f"This ends “{tournament['name']}” as if its time had run out: open rounds are played out, and the "
        "prizes are paid. It is possible only in test mode."
    )
    return run_form(
        Form(), do, title="End the tournament now", button="End it now", back=back, says=says, is_final=True
    )
