"""Handing a player their data, and erasing them."""

from flask import Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms.validators import AnyOf

from blackjack.web.console import api
from blackjack.web.console.display import time_text
from blackjack.web.console.fields import TextField
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.players.reading import existing_player
from blackjack.web.routes import players


class EraseForm(Form):
    advice = {
        "player_excluded": "They are excluded. They cannot be erased while that lasts.",
        "player_suspended": "They are suspended. Lift the suspension first, or wait for it to end.",
    }

    player = TextField("Type the player's id to confirm", render_kw={"autocomplete": "off"})


@page("/players/<id>/export", calls=players.export_player)
def export_player(id: str) -> str:
    existing_player(id)
    return render_template("players/export.html", title=f"Export {id}", id=id)


@page("/players/<id>/export.json", calls=players.export_player)
def download_player(id: str) -> Response:
    is_full = request.args.get("full") == "true"
    name = f"player-{id}{'-internal' if is_full else ''}.json"
    return api.download(name, players.export_player, id, full=is_full)


@page("/players/<id>/erase", calls=players.erase_player, methods=FORM)
def erase_player(id: str) -> ResponseReturnValue:
    existing_player(id)
    form, back = EraseForm(), url_for("player", id=id)
    form.player.validators = [AnyOf([id], "Type the id exactly as it is in the title.")]

    def do() -> ResponseReturnValue:
        erasure = api.call(players.erase_player, id)
        return done(f"{id} will be erased soon after {time_text(erasure['erase_after'])}.", back)

    says = (
        f"{id} is signed out at once, and can no longer play or be paid. Later their id, their names and "
        "your notes about them are removed. Their rounds and money stay in the books under a random alias. "
        "If they want a copy of their data, export it first."
    )
    return run_form(form, do, title=f"Erase {id}", button="Erase", back=back, says=says, is_final=True)
