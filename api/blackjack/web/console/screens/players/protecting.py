"""Keeping a player out of play, and limiting what they can lose."""

from flask import request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, SelectField
from wtforms.validators import ValidationError

from blackjack.engine.bets.loss_limits import PERIODS
from blackjack.web.console import api
from blackjack.web.console.display import chips, chips_and_units, time_text
from blackjack.web.console.fields import ChipsField, TextField, TimeField, choices_from
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.players.currencies import InACurrency
from blackjack.web.console.screens.players.reading import existing_player
from blackjack.web.routes import players

_PRIVATE = "For staff only. The player never sees it."
_EJECT = "Also eject them: sign them out everywhere, and remove them from every table"
_EJECTED = " They will be signed out and removed from every table, and any hand there is finished for them."


class SuspendForm(Form):
    advice = {"/until": "Pick a time in the future, or leave this empty."}

    reason = TextField("Reason", description=_PRIVATE)
    until = TimeField("Until", description="Leave it empty to suspend them until someone lifts it.")
    eject = BooleanField(_EJECT, default=True)


class ExcludeForm(Form):
    advice = {
        "/until": "Pick a time in the future, or tick “For ever”, but not both.",
        "player_excluded": "They are already excluded for longer. An exclusion can only be lengthened.",
    }

    reason = TextField("Reason", description=_PRIVATE)
    until = TimeField("Until")
    forever = BooleanField("For ever")
    eject = BooleanField(_EJECT, default=True)

    def validate_forever(self, forever: BooleanField) -> None:
        if forever.data == bool(self.until.data):
            raise ValidationError("Either pick a time or tick “For ever”.")


class LimitForm(InACurrency):
    advice = {f"/loss_per_{period}": "That limit is too large. Type a smaller one." for period in PERIODS}

    period = SelectField(
        "Period",
        choices=choices_from({period: f"Each {period}" for period in PERIODS}),
        description="Days begin at midnight UTC, and weeks on Monday.",
    )
    amount = ChipsField("Most that they may lose, in chips")
    remove = BooleanField("Remove this limit instead")

    def validate_amount(self, amount: ChipsField) -> None:
        if self.remove.data == bool(amount.data):
            raise ValidationError("Either type a limit or tick “Remove this limit instead”.")


@page("/players/<id>/suspend", calls=players.suspend_player, methods=FORM)
def suspend_player(id: str) -> ResponseReturnValue:
    existing_player(id)
    form, back = SuspendForm(), url_for("player", id=id)

    def confirm() -> str:
        until = time_text(form.until.rfc3339) if form.until.rfc3339 else "someone lifts the suspension"
        return f"Suspend {id} until {until}?{_EJECTED if form.eject.data else ''}"

    def do() -> ResponseReturnValue:
        api.call(players.suspend_player, id, **_terms(form))
        return done(f"{id} is suspended{' and ejected' if form.eject.data else ''}.", back)

    says = (
        "A suspended player cannot bet or join a table. Their money stays theirs, and you can lift the "
        "suspension at any time. This replaces any earlier suspension."
    )
    return run_form(form, do, title=f"Suspend {id}", button="Suspend", back=back, says=says, confirm=confirm)


@page("/players/<id>/lift-suspension", calls=players.lift_suspension, methods=FORM)
def lift_suspension(id: str) -> ResponseReturnValue:
    is_excluded, back = existing_player(id)["exclusion"], url_for("player", id=id)

    def do() -> ResponseReturnValue:
        stays_out = api.call(players.lift_suspension, id)["exclusion"]
        return done(f"{id} {'is still excluded' if stays_out else 'can play again'}.", back)

    says = f"{id} is also excluded, and that stays." if is_excluded else f"{id} will be able to play at once."
    title = f"Lift the suspension of {id}"
    return run_form(Form(), do, title=title, button="Lift the suspension", back=back, says=says)


@page("/players/<id>/exclude", calls=players.exclude_player, methods=FORM)
def exclude_player(id: str) -> ResponseReturnValue:
    existing_player(id)
    form, back = ExcludeForm(), url_for("player", id=id)

    def confirm() -> str:
        how_long = f"until {time_text(form.until.rfc3339)}" if form.until.rfc3339 else "for ever"
        return f"Exclude {id} {how_long}? Nobody can shorten or lift it.{_EJECTED if form.eject.data else ''}"

    def do() -> ResponseReturnValue:
        api.call(players.exclude_player, id, forever=form.forever.data, **_terms(form))
        return done(f"{id} is excluded.", back)

    says = (
        "This is for a player who has asked to be kept out. While it lasts they cannot play, be given a "
        "deposit or be erased. To stop someone during a review, suspend them instead."
    )
    return run_form(
        form,
        do,
        title=f"Exclude {id}",
        button="Exclude",
        back=back,
        says=says,
        confirm=confirm,
        is_final=True,
    )


@page("/players/<id>/limits", calls=players.set_limits, methods=FORM)
def set_limits(id: str) -> ResponseReturnValue:
    form = LimitForm(currency=request.args.get("currency"), period=request.args.get("period"))
    form.offer_currencies(existing_player(id))
    back = url_for("player", id=id)

    def confirm() -> str:
        currency, period = form.currency.data, form.period.data
        if form.amount.units is None:
            return f"Remove the limit on the {currency} that {id} may lose in a {period}? It takes 24 hours."
        return (
            f"Let {id} lose at most {chips_and_units(form.amount.units, currency)} a {period}? "
            f"A new or lower limit holds at once. A higher one takes 24 hours.{form.spelling_check}"
        )

    def do() -> ResponseReturnValue:
        currency, name = form.currency.data, f"loss_per_{form.period.data}"
        change = {"remove": [name]} if form.remove.data else {name: form.amount.units}
        limits = api.call(players.set_limits, id, currency=currency, **change)["limits"]
        limit = limits.get(currency, {}).get(name)
        if limit is None:
            return done(f"{id} has no such limit.", back)
        if limit["pending"]:
            return done(f"The change takes hold on {time_text(limit['pending']['effective_at'])}.", back)
        return done(
            f"{id} may now lose at most {chips(limit['limit'], currency)} a {form.period.data}.", back
        )

    says = "A bet that could take the player past a limit is refused. Their other limits stay as they are."
    title = f"Set a loss limit for {id}"
    return run_form(form, do, title=title, button="Save the limit", back=back, says=says, confirm=confirm)


@page("/players/<id>/revoke-tokens", calls=players.revoke_tokens, methods=FORM)
def revoke_tokens(id: str) -> ResponseReturnValue:
    existing_player(id)
    back = url_for("player", id=id)

    def do() -> ResponseReturnValue:
        api.call(players.revoke_tokens, id)
        return done(f"{id} is signed out everywhere.", back)

    says = (
        f"This revokes every token of {id}, so that all their devices are signed out within five seconds. "
        "Use it if someone else has got into their account. They can sign in again, unless you suspend them."
    )
    title = f"Sign {id} out everywhere"
    return run_form(Form(), do, title=title, button="Sign them out", back=back, says=says)


def _terms(form: SuspendForm | ExcludeForm) -> dict[str, object]:
    terms = {"until": form.until.rfc3339, "reason": form.reason.data, "eject": form.eject.data}
    return {name: value for name, value in terms.items() if value}
