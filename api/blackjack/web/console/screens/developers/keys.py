"""Creating and revoking API keys."""

from datetime import datetime
from typing import Any

from flask import url_for
from flask.typing import ResponseReturnValue
from wtforms.validators import DataRequired, InputRequired

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View
from blackjack.service.access.api_keys import require_scopes
from blackjack.web.console import api
from blackjack.web.console.display import now, time_text
from blackjack.web.console.fields import TextField, TimeField, choices_from
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.developers.parts import Checkboxes, show_secret
from blackjack.web.routes import keys

SCOPES = {
    "read": "See players, rounds, tables, games and reports. All staff need this.",
    "support": "Suspend, exclude, limit, kick and ban players, and finish or void rounds.",
    "money": "Move money to and from players.",
    "manage": "All that support may do. Also change games, tables, webhooks and wallets, and erase players.",
    "keys": "Create, list and revoke keys.",
    "play": "Play for players, and create their tokens and tables. Your back end needs this.",
}


@page("/developers/keys/new", calls=keys.create_key, methods=FORM, needs_read=False)
def new_key() -> ResponseReturnValue:
    own = _own_key()
    latest = f"when your own does, on {time_text(rfc3339(own.expires_at))}" if own.expires_at else None

    class KeyForm(Form):
        name = TextField(
            "Name", [InputRequired()], description="Who or what will hold it. Activity shows this name."
        )
        scopes = Checkboxes(
            "What it may do",
            [DataRequired("Tick at least one.")],
            choices=choices_from({scope: meaning for scope, meaning in SCOPES.items() if _may_give([scope])}),
            description="You can give only what you may do yourself.",
            validate_choice=False,
        )
        expires_at = TimeField(
            "Expires",
            description=f"Left empty, it expires {latest}." if latest else "Left empty, it never expires.",
        )

    form, back = KeyForm(), url_for("developers")

    def do() -> str:
        key = api.call(
            keys.create_key, name=form.name.data, scopes=form.scopes.data, expires_at=form.expires_at.rfc3339
        )
        use = f"Give it to {key['name']}. It signs in to this console, and calls the API."
        return show_secret("The new key", key["secret"], use, back)

    return run_form(
        form, do, title="New key", button="Create the key", back=back, template="developers/form.html"
    )


@page("/developers/keys/<id>/revoke", calls=keys.revoke_key, methods=FORM, needs_read=False)
def revoke_key(id: str) -> ResponseReturnValue:
    key, back = api.call(keys.get_key, id), url_for("developers")
    called = f"the key {key['name'] or 'with no name'}, which ends in {key['last4']}"

    def do() -> ResponseReturnValue:
        api.call(keys.revoke_key, id)
        return done(f"Revoked {called}.", back)

    says = (
        f"This revokes {called}. Within five seconds it stops working, and all who came in by it are signed "
        "out. The keys and player tokens that it made go on working."
    )
    if id == _own_key().id:
        says += " You came in by this key, so you will be signed out too."
    return run_form(
        Form(), do, title="Revoke a key", button="Revoke the key", back=back, says=says, is_final=True
    )


def state_of(key: View) -> str:
    if key["revoked_at"]:
        return "revoked"
    return (
        "expired" if key["expires_at"] and datetime.fromisoformat(key["expires_at"]) <= now() else "working"
    )


def may_revoke(key: View) -> bool:
    return state_of(key) == "working" and _may_give(key["scopes"])


def _may_give(scopes: list[Any]) -> bool:
    try:
        require_scopes(_own_key(), scopes, "grant")
    except Refusal:
        return False
    return True


def _own_key() -> Any:
    """The key that the visitor signed in with, limited to their session's scopes."""
    return api.session().caller.key
