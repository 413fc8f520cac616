"""Kicking and banning players, lifting bans, and seating bots."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField
from wtforms.validators import DataRequired

from blackjack.engine.views.view import View
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console import api
from blackjack.web.console.amounts import as_typed
from blackjack.web.console.fields import ChipsField, TextField
from blackjack.web.console.forms import done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.games.option_kinds import Chip
from blackjack.web.console.screens.tables.refusals import TableForm
from blackjack.web.console.screens.tables.viewing import name_of, rules_at
from blackjack.web.routes import feed, players, tables

BAN_EVENTS_READ = 1000
_NO_PENALTY = (
    "It costs them no penalty. Bets that are not dealt come back. "
    "A dealt hand is played out for them, and the seat goes when the round ends."
)


class KickForm(TableForm):
    ban = BooleanField("Also ban them from this table", description="Otherwise they can sit down again.")


class BanForm(TableForm):
    player = TextField("Player's id", [DataRequired()])


@page("/tables/<id>/kick", calls=tables.kick_player, methods=FORM)
def kick_from_table(id: str) -> ResponseReturnValue:
    table, player, form = api.call(tables.get_table, id), request.args.get("player", ""), KickForm()
    back = url_for("table", id=id)
    if table["private"]:
        form.ban.description = "Otherwise they can come back with the table's code."

    def do() -> ResponseReturnValue:
        # False would lift a ban that they already have.
        seats = api.call(tables.kick_player, id, player=player, ban=form.ban.data or None)["players"]
        stays = (
            " Their seat goes when this round ends."
            if any(each["player"] == player for each in seats)
            else ""
        )
        return done(f"{player} has been kicked{' and banned' if form.ban.data else ''}.{stays}", back)

    title = f"Kick {player} from {name_of(table)}"
    return run_form(form, do, title=title, button="Kick the player", back=back, says=_NO_PENALTY)


@page("/tables/<id>/bans", calls=tables.get_table)
def table_bans(id: str) -> str:
    table = api.call(tables.get_table, id)
    return render_template("tables/bans.html", table=table, name=name_of(table), bans=api.part(_bans, table))


def _bans(table: View) -> View:
    """The bans from a table. A ban is stored with its player, so only the feed can list them."""
    first = api.call(tables.get_table, table["overflow_of"]) if table["overflow_of"] else table
    found = api.call(
        feed.list_events,
        types="player.banned,player.unbanned",
        since=first["created_at"],
        order="desc",
        limit=BAN_EVENTS_READ,
    )
    here = (event for event in reversed(found["data"]) if event["data"]["table"] == first["id"])
    latest = {event["data"]["player"]: event for event in here}
    standing = [event for event in reversed(latest.values()) if event["type"] == "player.banned"]
    return {"events": standing, "is_whole": not found["has_more"]}


@page("/tables/<id>/ban", calls=tables.kick_player, methods=FORM)
def ban_from_table(id: str) -> ResponseReturnValue:
    says = f"They are kicked, and cannot see or join this table until the ban is lifted. {_NO_PENALTY}"
    return _set_ban(id, True, "Ban a player from", "Ban the player", says)


@page("/tables/<id>/lift-ban", calls=tables.kick_player, methods=FORM)
def lift_table_ban(id: str) -> ResponseReturnValue:
    says = "They can join this table again. At a private table they need its code."
    return _set_ban(id, False, "Lift a ban from", "Lift the ban", says)


def _set_ban(id: str, ban: bool, title: str, button: str, says: str) -> ResponseReturnValue:
    table, form = api.call(tables.get_table, id), BanForm(player=request.args.get("player"))

    def do() -> ResponseReturnValue:
        player, back = form.player.data or "", url_for("table", id=id)
        known = api.find(players.get_player, player, create=False)
        if known is None:
            raise ServiceRefusal("not_found", "No player has this id. Check it: capitals matter.")
        # The API would kick a seated player who had no ban to lift.
        if not ban and (table["overflow_of"] or id) not in known["banned_from"]:
            return done(f"{player} is not banned from this table.", back)
        api.call(tables.kick_player, id, player=player, ban=ban)
        return done(f"{player} is {'banned' if ban else 'no longer banned'} from this table.", back)

    back = url_for("table_bans", id=id)
    return run_form(form, do, title=f"{title} {name_of(table)}", button=button, back=back, says=says)


@page("/tables/<id>/add-bot", calls=tables.seat_bot, methods=FORM)
def add_bot(id: str) -> ResponseReturnValue:
    table, back = api.call(tables.get_table, id), url_for("table", id=id)
    rules, is_live, players_bank = rules_at(table), table["livemode"], table["bank"] == "players"
    chip = Chip(table["currency"], rules["units_per_chip"])
    least, most, step = (chip.words(rules[name]) for name in ("min_bet", "max_bet", "bet_step"))
    limits = f"From {least} to {most}, in steps of {step}."
    if is_live and players_bank:
        limits = f"Where players bank, a live bot bets the minimum: {least}."

    class BotForm(TableForm):
        player = TextField(
            "Id of the player whose balance it plays with",
            [DataRequired()] if is_live else [],
            description="Use an id that you keep for bots, and pay chips in first."
            if is_live
            else "Leave it empty for a test bot with chips of its own.",
        )
        display_name = TextField("Name at the table", description="Optional.")
        amount = ChipsField("Bet each round, in chips", lambda _: chip.units, description=limits)
        bank_limit = ChipsField(
            "Most that it risks in a round as banker, in chips",
            lambda _: chip.units,
            validators=[DataRequired()] if is_live else [],
            description="With 0 it never banks.",
        )

        advice = {**TableForm.advice, "/amount": limits, "/bank_limit": "Type less, or 0 never to bank."}

    form = BotForm(amount=as_typed(rules["min_bet"], chip.units))
    if not players_bank:
        del form.bank_limit

    def confirm() -> str:
        bet = chip.words(form.amount.units or rules["min_bet"])
        risk = form.bank_limit.units if players_bank else None
        banks = f" As banker it risks up to {chip.words(risk)} a round." if risk else ""
        return f"Seat a bot that bets {bet} every round, from the balance of {form.player.data}?{banks}"

    def do() -> ResponseReturnValue:
        api.call(
            tables.seat_bot,
            id,
            player=form.player.data,
            display_name=form.display_name.data,
            amount=form.amount.units,
            bank_limit=form.bank_limit.units if players_bank else None,
        )
        return done("The bot has sat down.", back)

    return run_form(
        form,
        do,
        title=f"Add a bot to {name_of(table)}",
        button="Add the bot",
        back=back,
        says="A bot bets and plays by itself. It leaves when it cannot pay or the last person leaves, "
        "and after a minute if nobody comes.",
        confirm=confirm if is_live else None,
    )
