"""Finishing or voiding a round that is still open."""

from flask import url_for
from flask.typing import ResponseReturnValue

from blackjack.web.console import api
from blackjack.web.console.fields import TextField
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.rounds.reading import existing_round
from blackjack.web.routes import rounds


class EndingForm(Form):
    advice = {
        "wrong_phase": "The round has moved on, and may have ended. Go back to it to see how it stands."
    }


class VoidForm(EndingForm):
    reason = TextField("Reason", description="Optional. The round's players can read it.")


@page("/rounds/<id>/finish", calls=rounds.finish_round, methods=FORM)
def finish_round(id: str) -> ResponseReturnValue:
    existing_round(id)
    back = url_for("round", id=id)

    def do() -> ResponseReturnValue:
        is_void = api.call(rounds.finish_round, id)["status"] == "voided"
        return done(
            "The round is void, and any stakes went back." if is_void else "The round is finished.", back
        )

    says = (
        "This plays the round out now, as if everyone's time had run out: insurance is declined and every "
        "hand stands. Wins and losses are paid as usual. To give the stakes back instead, void the round."
    )
    return run_form(
        EndingForm(),
        do,
        title="Finish the round",
        button="Finish the round",
        back=back,
        says=says,
        is_final=True,
    )


@page("/rounds/<id>/void", calls=rounds.void_round, methods=FORM)
def void_round(id: str) -> ResponseReturnValue:
    is_dealt = bool(existing_round(id)["dealer"]["cards"])
    form, back = VoidForm(), url_for("round", id=id)

    def confirm() -> str:
        cards = (
            "The cards are out, so a player may lose a winning hand." if is_dealt else "No card is out yet."
        )
        return f"Void the round, and give every stake back? {cards}"

    def do() -> ResponseReturnValue:
        reason = {"reason": form.reason.data} if form.reason.data else {}
        api.call(rounds.void_round, id, force=is_dealt, **reason)
        return done("The round is void, and every stake went back.", back)

    return run_form(
        form,
        do,
        title="Void the round",
        button="Void the round",
        back=back,
        says="This calls the round off. Nobody wins or loses, and every stake goes back.",
        confirm=confirm,
        is_final=True,
    )
