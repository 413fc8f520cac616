"""Grants of free bets: their lists, and granting and revoking them for one player."""

from flask import g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import IntegerField, SelectField
from wtforms.validators import DataRequired, InputRequired, ValidationError

from blackjack.engine.views.view import View
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console import api
from blackjack.web.console.display import chips, chips_and_units_in, counted, time_text
from blackjack.web.console.fields import ChipsField, DeadlineField, TextField, choices_from
from blackjack.web.console.filters import PAGE_SIZE, Filters, GameField
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.games.choosing import HouseGameField
from blackjack.web.console.screens.players.reading import existing_player
from blackjack.web.routes import free_bets as routes

LABEL_ADVICE = "Use up to 64 letters and digits, with hyphens in place of spaces, such as spring-welcome."
WHAT_IT_IS = "The player keeps what a free bet wins, and never gets its stake."


class GrantFilters(Filters):
    advice = {"/promotion": LABEL_ADVICE}

    promotion = TextField("Promotion")
    game = GameField()


class PlayerGrantFilters(Filters):
    status = SelectField(
        "Status",
        default="",
        choices=choices_from(
            {"": "Any", "live": "Live", "spent": "Spent", "expired": "Expired", "revoked": "Revoked"}
        ),
    )


class GrantForm(Form):
    """The terms of a grant. A subclass adds the field `promotion`."""

    advice = {
        "/promotion": LABEL_ADVICE,
        "/amount": "The game does not allow a bet of that size. Check its limits.",
        "/expires_at": "Pick a time in the future, and check the year.",
        "player_excluded": "This player is excluded, and can be given no free bets while that lasts.",
        "reference_conflict": "This form has already granted other free bets. Open it again to grant more.",
    }

    game = HouseGameField(description="The bets can be played only in this game, in solo rounds.")
    count = IntegerField("Number of bets", [InputRequired()], default=1)
    amount = ChipsField(
        "Each bet, in chips",
        lambda form: form.game.units_per_chip_of_money(),
        validators=[DataRequired("Type the size of each bet.")],
    )
    expires_at = DeadlineField("Expires")

    def validate_amount(self, amount: ChipsField) -> None:
        if self.game.errors:
            return
        game, units = self.game.chosen, amount.units or 0
        least, most, step = (game["rules"][name] for name in ("min_bet", "max_bet", "bet_step"))
        if not least <= units <= most or units % step:
            limits = (chips(each, game["currency"]) for each in (least, most, step))
            raise ValidationError("This game takes bets of {} to {}, in steps of {}.".format(*limits))

    def terms(self) -> View:
        """The body of the API's request, but for its `reference`."""
        terms = {
            name: self[name].data for name in ("game", "count", "promotion") if self[name].data is not None
        }
        return terms | {"amount": self.amount.units, "expires_at": self.expires_at.rfc3339}

    def check_terms(self) -> None:
        api.check(routes.grant_free_bets, reference="any", **self.terms())

    def in_words(self) -> str:
        game, terms = self.game.chosen, self.terms()
        bets, each = counted(terms["count"], "free bet"), chips_and_units_in(terms["amount"], game)
        return f"{bets} of {each} in {game['name']}, until {time_text(terms['expires_at'])}"


class PlayerGrantForm(GrantForm):
    promotion = TextField(
        "Promotion",
        description="Optional. A label such as spring-welcome, under which reports add up the cost.",
    )


@page("/promotions/free-bets", calls=routes.list_free_bets)
def free_bets() -> str:
    form = GrantFilters()
    found = form.page_of(routes.list_free_bets)
    totals = form.ask(routes.get_free_bets_report) if form.promotion.data and found.data else None
    return render_template(
        "promotions/free_bets.html", title="Promotions", form=form, found=found, totals=totals
    )


@page("/players/<id>/free-bets", calls=routes.list_player_free_bets)
def player_free_bets(id: str) -> str:
    existing_player(id)
    form = PlayerGrantFilters()
    found = form.ask(routes.list_player_free_bets, id, limit=PAGE_SIZE, cursor=request.args.get("cursor"))
    return render_template(
        "promotions/player_free_bets.html", title=f"Free bets of {id}", id=id, form=form, found=found
    )


@page("/players/<id>/free-bets/grant", calls=routes.grant_free_bets, methods=FORM)
def grant_free_bets(id: str) -> ResponseReturnValue:
    existing_player(id)
    form, back = PlayerGrantForm(), url_for("player", id=id)

    def confirm() -> str:
        form.check_terms()
        return f"Give {id} {form.in_words()}?"

    def do() -> ResponseReturnValue:
        grant = api.call(routes.grant_free_bets, id, reference=f"console-{g.idempotency_key}", **form.terms())
        return done(f"Gave {id} {_bets(grant['count'], grant)}.", back)

    return run_form(
        form,
        do,
        title=f"Free bets for {id}",
        button="Grant the free bets",
        back=back,
        says=WHAT_IT_IS,
        confirm=confirm,
        template="promotions/grant.html",
    )


@page("/players/<id>/free-bets/revoke", calls=routes.revoke_free_bets, methods=FORM)
def revoke_free_bets(id: str) -> ResponseReturnValue:
    back, reference = url_for("player", id=id), request.args.get("reference", "")
    grant = api.find(routes.get_free_bets, id, reference)
    if grant is None:
        raise ServiceRefusal("not_found", "This player has no such free bets. Look on their page.")

    def do() -> ResponseReturnValue:
        status = api.call(routes.revoke_free_bets, id, reference)["status"]
        if status != "revoked":
            return done(f"Nothing was revoked: these free bets are already {status}.", back, "warning")
        return done("The free bets are revoked.", back)

    says = f"This takes from {id} the {_bets(grant['remaining'], grant)} that they have left of this grant. "
    says += "They keep what they have won, and a round that is open plays on."
    title = "Revoke the free bets"
    return run_form(Form(), do, title=title, button=title, back=back, says=says, is_final=True)


def _bets(count: int, grant: View) -> str:
    return f"{counted(count, 'free bet')} of {chips(grant['amount'], grant['currency'])}"
