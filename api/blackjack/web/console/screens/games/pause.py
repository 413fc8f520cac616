"""Pausing and resuming all play."""

from flask import url_for
from flask.typing import ResponseReturnValue

from blackjack.web.console import api
from blackjack.web.console.display import time_text
from blackjack.web.console.fields import TextField, TimeField
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.routes import maintenance

_WHAT_A_PAUSE_DOES = (
    "Nobody can start a round of any game. Open rounds play to their end, money still moves, "
    "and players keep their seats."
)


@page("/games/-/pause", calls=maintenance.pause_play, methods=FORM, needs_read=False)
def pause() -> ResponseReturnValue:
    present = api.part(api.call, maintenance.get_maintenance).data or {}

    class PauseForm(Form):
        message = TextField("What to tell players", description="Optional.")
        until = TimeField("Resume by itself at", description="Leave it empty to resume by hand.")

    form = PauseForm(message=present.get("message"), until=present.get("until"))

    def confirm() -> str:
        end = time_text(form.until.rfc3339) if form.until.rfc3339 else "someone resumes it"
        told = f"\nPlayers are told: {form.message.data}" if form.message.data else ""
        return f"Pause all {_mode()} play until {end}? {_WHAT_A_PAUSE_DOES}{told}"

    def do() -> ResponseReturnValue:
        api.call(maintenance.pause_play, message=form.message.data, until=form.until.rfc3339)
        return done("Play is paused.", _back())

    return run_form(
        form,
        do,
        title="Change the pause" if present.get("paused") else "Pause all play",
        button="Pause all play",
        back=_back(),
        says=_WHAT_A_PAUSE_DOES,
        confirm=confirm,
        template="games/pause.html",
        maintenance=present,
    )


@page("/games/-/resume", calls=maintenance.resume_play, methods=FORM, needs_read=False)
def resume() -> ResponseReturnValue:
    def do() -> ResponseReturnValue:
        api.call(maintenance.resume_play)
        return done("Play has resumed.", _back())

    says = f"This ends the pause of {_mode()} play. Players can start rounds again at once."
    return run_form(Form(), do, title="Resume play", button="Resume play", back=_back(), says=says)


def _mode() -> str:
    return "live" if api.session().caller.book.live else "test"


def _back() -> str:
    return url_for("games" if api.may(maintenance.get_maintenance) else "overview")
