"""Creating, changing and closing a table, and replacing its invite code."""

from flask import request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, HiddenField, IntegerField, SelectField
from wtforms.validators import InputRequired

from blackjack.engine.draft import MOST_SEATS
from blackjack.engine.table.state import TableSettings
from blackjack.engine.views.view import View
from blackjack.web.console import api
from blackjack.web.console.fields import KeptTextField, choices_from
from blackjack.web.console.forms import done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.games.choosing import enabled_games
from blackjack.web.console.screens.tables.refusals import TableForm
from blackjack.web.console.screens.tables.viewing import TIMEOUTS, name_of
from blackjack.web.routes import tables

_USUAL = TableSettings()
_SETTINGS = ("name", "bet_seconds", "turn_seconds", "on_timeout", "listed")


class SettingsForm(TableForm):
    name = KeptTextField("Name", description="Optional. Players see it.")
    bet_seconds = IntegerField("Seconds to bet", [InputRequired()], default=_USUAL.bet_seconds)
    turn_seconds = IntegerField("Seconds for each decision", [InputRequired()], default=_USUAL.turn_seconds)
    on_timeout = SelectField("A player who runs out of time", choices=choices_from(TIMEOUTS))


@page("/tables/new", calls=tables.create_table, methods=FORM)
def new_table() -> ResponseReturnValue:
    class NewTableForm(SettingsForm):
        game = SelectField(
            "Game", description="It gives the rules, the currency and who banks.", validate_choice=False
        )
        seats = SelectField(
            "Seats",
            choices=choices_from({each: str(each) for each in range(2, MOST_SEATS + 1)}),
            coerce=int,
            default=_USUAL.seats,
        )
        access = SelectField(
            "Who can join",
            choices=choices_from(
                {
                    "listed": "Anyone: it is in the lobby",
                    "unlisted": "Anyone who has its link",
                    "private": "Only those who have its invite code",
                }
            ),
        )
        overflow = BooleanField("When it is full, open more tables like it")

    form = NewTableForm(game=request.args.get("game"))
    form.game.choices = choices_from(
        {each["id"]: f"{each['name']} ({each['currency']})" for each in enabled_games()}
    )

    def do() -> ResponseReturnValue:
        sent = ("name", "seats", "bet_seconds", "turn_seconds", "on_timeout", "overflow")
        table = api.call(
            tables.create_table,
            game=form.game.data or "",
            listed=form.access.data == "listed",
            private=form.access.data == "private",
            **{name: form[name].data for name in sent},
        )
        return done("The table is open.", url_for("table", id=table["id"]))

    back = url_for("tables")
    return run_form(
        form, do, title="New table", button="Open the table", back=back, template="tables/new.html"
    )


@page("/tables/<id>/edit", calls=tables.update_table, methods=FORM)
def edit_table(id: str) -> ResponseReturnValue:
    table = api.call(tables.get_table, id)
    present = table | (table["next_settings"] or {})

    class EditTableForm(SettingsForm):
        listed = BooleanField("Show it in the lobby")
        # Only what differs from the form as it was opened is sent, so as not to undo a colleague's change.
        opened = HiddenField(default=" ".join(_token_for(present[name]) for name in _SETTINGS))

    form = EditTableForm(data=present)
    if table["private"]:
        del form.listed

    def do() -> ResponseReturnValue:
        opened = dict(zip(_SETTINGS, (form.opened.data or "").split(), strict=False))
        typed = {name: form[name].data for name in _SETTINGS if name in form}
        changes = {name: value for name, value in typed.items() if _token_for(value) != opened.get(name)}
        if not changes:
            return done("You changed nothing, so nothing was saved.", url_for("table", id=id))
        is_waiting = api.call(tables.update_table, id, **changes)["next_settings"]
        return done(
            "Saved. It applies when this round ends." if is_waiting else "Saved.", url_for("table", id=id)
        )

    says = "A table's game and seats never change. " + _with_overflow(table, "change")
    title, back = f"Edit {name_of(table)}", url_for("table", id=id)
    return run_form(form, do, title=title, button="Save the table", back=back, says=says)


def _token_for(value: object) -> str:
    """A setting's value as a token for a hidden field. It is the same after a trip through a form."""
    return KeptTextField.as_sent("" if value is None else str(value)).encode(errors="replace").hex() or "-"


@page("/tables/<id>/close", calls=tables.close_table, methods=FORM)
def close_table(id: str) -> ResponseReturnValue:
    table, back = api.call(tables.get_table, id), url_for("table", id=id)

    def do() -> ResponseReturnValue:
        is_closed = api.call(tables.close_table, id)["status"] == "closed"
        return done("The table is closed." if is_closed else "The table closes when this round ends.", back)

    says = (
        "Nobody can join it or start a round. An open round plays to its end, and then everyone loses "
        f"their seat. {_with_overflow(table, 'close')}"
    )
    title = f"Close {name_of(table)}"
    return run_form(
        TableForm(), do, title=title, button="Close the table", back=back, says=says, is_final=True
    )


@page("/tables/<id>/new-code", calls=tables.replace_invite_code, methods=FORM)
def replace_table_code(id: str) -> ResponseReturnValue:
    table, back = api.call(tables.get_table, id), url_for("table", id=id)

    def do() -> ResponseReturnValue:
        api.call(tables.replace_invite_code, id)
        return done("The table has a new code.", back)

    says = "The old code stops working. Those whom it has let in can still play, unless you kick them."
    title = f"Replace the code of {name_of(table)}"
    return run_form(
        TableForm(), do, title=title, button="Replace the code", back=back, says=says, is_final=True
    )


def _with_overflow(table: View, verb: str) -> str:
    return f"Its overflow tables {verb} with it." if table["overflow"] else ""
