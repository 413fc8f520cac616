"""Transfers and compensation: their lists, and the forms that pay."""

from flask import g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import RadioField, SelectField
from wtforms.validators import DataRequired, InputRequired, ValidationError

from blackjack.web.console import api
from blackjack.web.console.amounts import units_per_chip
from blackjack.web.console.display import chips, chips_and_units
from blackjack.web.console.fields import ChipsField, CurrencyField, TextField, choices_from
from blackjack.web.console.filters import DayField, Filters
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.players.currencies import InACurrency
from blackjack.web.console.screens.players.reading import existing_player
from blackjack.web.console.screens.rounds.reading import existing_round
from blackjack.web.routes import adjustments, money

_REFERENCE = "Optional. Your ticket's or order's number, with no spaces. A reference is paid only once."
_ALREADY_DONE = "Nothing was moved: this was already done earlier, under the reference {}."


class MoneyFilters(Filters):
    player = TextField("Player")
    currency = CurrencyField("Currency")
    since = DayField("From")
    until = DayField("To")


class TransferFilters(MoneyFilters):
    direction = SelectField(
        "Direction", choices=choices_from({"": "Either", "in": "In", "out": "Out"}), default=""
    )


class PaymentForm(Form):
    advice = {
        "/amount": "That amount is too large. Type a smaller one.",
        "reference_conflict": "That reference was used for another payment. Search for it, or type another.",
        "insufficient_funds": "The player has less than that available. Check their balance, and take less.",
        "balance_limit": "The player's balance cannot hold that much. Pay less.",
        "player_excluded": "This player is excluded. Their money can be taken out, but none can be paid in.",
    }

    def validate_amount(self, amount: ChipsField) -> None:
        if not amount.units:
            raise ValidationError("Type an amount above 0.")

    def chosen_reference(self) -> str:
        """The typed reference, or else one made from the idempotency key, so a repeated form pays once."""
        return self.reference.data or f"console-{g.idempotency_key}"


class TransferForm(PaymentForm, InACurrency):
    direction = RadioField(
        "Direction",
        [InputRequired()],
        choices=choices_from({"in": "Pay into their balance", "out": "Take out of their balance"}),
    )
    amount = ChipsField("Amount, in chips")
    note = TextField("Note", description="Optional. The player can see it in an export of their data.")
    reference = TextField("Reference", description=_REFERENCE)


class CompensationForm(PaymentForm):
    player = SelectField("Player")
    amount = ChipsField("Amount, in chips", lambda form: units_per_chip(form.round_currency))
    reason = TextField(
        "Reason",
        [DataRequired("Say why the player is being paid.")],
        description="For staff only. The player never sees it.",
    )
    reference = TextField("Reference", description=_REFERENCE)


@page("/transfers", calls=money.list_transfers)
def transfers() -> str:
    form = TransferFilters()
    found = form.page_of(money.list_transfers)
    return render_template("money/transfers.html", title="Transfers", form=form, found=found)


@page("/compensation", calls=adjustments.list_adjustments)
def compensation() -> str:
    form = MoneyFilters()
    found = form.page_of(adjustments.list_adjustments)
    return render_template("money/compensation.html", title="Compensation", form=form, found=found)


@page("/players/<id>/transfer", calls=money.create_transfer, methods=FORM)
def transfer(id: str) -> ResponseReturnValue:
    player, form, back = existing_player(id), TransferForm(), url_for("player", id=id)
    held_here = {currency: each for currency, each in player["balances"].items() if "owed" not in each}
    external = player["balances"].keys() - held_here.keys()
    form.offer_currencies(player, but=external)

    def confirm() -> str:
        amount = chips_and_units(form.amount.units or 0, form.currency.data)
        asked = f"Pay {amount} to {id}?" if form.direction.data == "in" else f"Take {amount} from {id}?"
        return asked + form.spelling_check

    def do() -> ResponseReturnValue:
        made, is_new = api.create(
            money.create_transfer,
            reference=form.chosen_reference(),
            player=id,
            direction=form.direction.data,
            amount=form.amount.units,
            currency=form.currency.data,
            metadata={"note": form.note.data} if form.note.data else {},
        )
        amount = chips(made["amount"], made["currency"])
        moved = f"Paid {amount} to {id}." if made["direction"] == "in" else f"Took {amount} from {id}."
        return done(moved if is_new else _ALREADY_DONE.format(made["reference"]), back)

    held = [chips(each["available"], currency) for currency, each in held_here.items() if each["available"]]
    says = f"{id} has {', '.join(held) or 'nothing'} available."
    if external:
        says += f" Change {', '.join(sorted(external))} in your own wallet, where it is held."
    says += " To make up for a round, compensate them from that round's page instead."
    title = f"Transfer for {id}"
    return run_form(form, do, title=title, button="Transfer", back=back, says=says, confirm=confirm)


@page("/rounds/<id>/compensate", calls=adjustments.create_adjustment, methods=FORM)
def compensate(id: str) -> ResponseReturnValue:
    round, back = existing_round(id), url_for("round", id=id)
    if round["tournament"]:
        advice = "That round was played for tournament chips. To compensate the player, make a transfer."
        return done(advice, back, "warning")
    currency = round["currency"]
    form = CompensationForm(player=request.args.get("player"))
    form.round_currency = currency
    form.amount.label.text = f"Amount, in {currency} chips"
    form.player.choices = choices_from(
        {
            each["player"]: f"{each['player']} (result: {chips(each['net'], currency, signed=True)})"
            for each in round["results"]
        }
    )

    def confirm() -> str:
        amount = chips_and_units(form.amount.units or 0, currency)
        return f"Pay {amount} from the house to {form.player.data}, for this round?"

    def do() -> ResponseReturnValue:
        made, is_new = api.create(
            adjustments.create_adjustment,
            id,
            reference=form.chosen_reference(),
            player=form.player.data,
            amount=form.amount.units,
            reason=form.reason.data,
        )
        paid = f"Paid {chips(made['amount'], currency)} to {made['player']}."
        return done(paid if is_new else _ALREADY_DONE.format(made["reference"]), back)

    says = "The house pays the player, and the round stays as it was."
    if not round["ended_at"]:
        says = "This round has not ended. Wait for it, or finish or void it first."
    elif earlier := api.part(api.call, adjustments.list_round_adjustments, id).data:
        for each in earlier["data"]:
            says += f" {each['player']} has already been paid {chips(each['amount'], currency)} for it."
    return run_form(
        form,
        do,
        title="Compensate a player",
        button="Pay",
        back=back,
        says=says,
        confirm=confirm,
        is_final=True,
    )
