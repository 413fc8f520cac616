"""Creating and changing a game, with its exact edge shown before it is saved."""

from collections.abc import Callable
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from blackjack.engine.refusal import Refusal
from blackjack.engine.views.view import View
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.web.console import api
from blackjack.web.console.forms import Form, done, run_form
from blackjack.web.console.page import FORM, page
from blackjack.web.console.screens.games.comparing import (
    changed_rules,
    changes_between,
    edges_of,
    version_of,
)
from blackjack.web.console.screens.games.form import EditGameForm, GameForm, NewGameForm, typed_for
from blackjack.web.console.screens.games.options import RULE_GROUPS, SIDE_BETS, chip_of
from blackjack.web.routes import games, rulesets


@page("/games/-/new", calls=games.create_game, methods=FORM)
def new_game() -> ResponseReturnValue:
    base = api.call(rulesets.get_ruleset, request.args.get("ruleset", "classic"))
    start = {
        "name": "",
        "currency": "" if api.session().caller.book.live else "PLAY",
        "bank": "players" if base["rules"]["banker_decides"] else "house",
        "base": base["id"],
        "ruleset": base["id"],
        "rules": base["rules"],
        "enabled": True,
        "hints": True,
        "metadata": {},
    }
    form = NewGameForm(data=start | typed_for(start))

    def fixed() -> View:
        return {"id": form.id.data, "currency": form.currency.data, "bank": form.bank.data}

    def confirm() -> str:
        after = form.applied_to(start | fixed())
        return _review(start | fixed() | {"name": after["name"]}, after, is_new=True)

    def do() -> ResponseReturnValue:
        after = form.applied_to(start)
        game = api.call(games.create_game, ruleset=base["id"], **fixed(), **_request(start, after))
        return done("The game has been created.", url_for("game", id=game["id"]))

    offered = api.call(rulesets.list_rulesets, limit=100)["data"]
    others = [each["id"] for each in offered if not each["archived"] and each["id"] != base["id"]]
    words = {"title": "New game", "button": "Create the game", "back": url_for("games")}
    return _run(form, do, confirm, **words, base=base["id"], other_bases=others)


@page("/games/<id>/edit", calls=games.change_game, methods=FORM)
def edit_game(id: str) -> ResponseReturnValue:
    """Edits a game. With `from` in the URL, the form starts with the rules of that earlier version."""
    latest = api.call(games.get_game, id)
    earlier = request.args.get("from", type=int)
    shown = latest | {"rules": version_of(id, earlier)["rules"]} if earlier else latest
    form = EditGameForm(data=typed_for(shown), version=latest["version"])
    # The request is worked out from the version that was opened, so a second click sends the same one.
    opened = form.opened = version_of(id, request.form.get("version", latest["version"], type=int))
    conflict: dict[str, Any] = {}

    def conflict_refusal() -> Refusal:
        newest = api.call(games.get_game, id)
        conflict.update(latest=newest, changes=changes_between(opened, newest))
        form.move_on_to(newest)
        return ServiceRefusal(
            "version_conflict", "Nothing of yours is saved yet. Check the form, and review it again."
        )

    def confirm() -> str | None:
        after = form.applied_to(opened)
        if not _request(opened, after):
            return None
        # After the review is confirmed, a newer version may come from a double click. Only the API can tell
        # that from another editor's change.
        if "confirmed" not in request.form and latest["version"] != opened["version"]:
            raise conflict_refusal()
        return _review(opened, after)

    def do() -> ResponseReturnValue:
        changes = _request(opened, form.applied_to(opened))
        if not changes:
            return done("You changed nothing, so nothing was saved.", url_for("game", id=id))
        try:
            api.call(games.change_game, id, version=opened["version"], **changes)
        except Refusal as refusal:
            if refusal.code == "version_conflict":
                raise conflict_refusal() from None
            raise
        return done("Saved. New rounds take the change.", url_for("game", id=id))

    words = {"title": f"Edit {latest['name']}", "button": "Save the game", "back": url_for("game", id=id)}
    return _run(form, do, confirm, **words, game=latest, conflict=conflict, earlier=earlier)


@page("/games/<id>/disable", calls=games.change_game, methods=FORM)
def disable_game(id: str) -> ResponseReturnValue:
    says = "It leaves the lobby, and takes no new rounds, tables or seats. Open rounds play to their end."
    return _switch(id, False, "Disable", f"{says} You can enable it again.")


@page("/games/<id>/enable", calls=games.change_game, methods=FORM)
def enable_game(id: str) -> ResponseReturnValue:
    return _switch(id, True, "Enable", "It comes back to the lobby, and takes new rounds at once.")


def _switch(id: str, enabled: bool, verb: str, says: str) -> ResponseReturnValue:
    name, back = api.call(games.get_game, id)["name"], url_for("game", id=id)

    def do() -> ResponseReturnValue:
        api.call(games.change_game, id, enabled=enabled)
        return done(f"The game is {verb.lower()}d.", back)

    return run_form(Form(), do, title=f"{verb} {name}", button=f"{verb} the game", back=back, says=says)


def _run(
    form: GameForm, do: Callable[[], ResponseReturnValue], confirm: Callable[[], str | None], **context: Any
) -> ResponseReturnValue:
    return run_form(
        form,
        do,
        confirm=confirm,
        template="games/form.html",
        groups=RULE_GROUPS,
        side_bets=SIDE_BETS,
        **context,
    )


def _request(before: View, after: View) -> View:
    """The body of the API's request. It has only what changed, so an untouched option is never written."""
    changes = {name: after[name] for name in ("name", "enabled", "hints") if after[name] != before[name]}
    if rules := changed_rules(before, after):
        changes["rules"] = rules
    if changes and "confirmed_player_edge" in request.form:
        changes["allow_player_edge"] = True
    return changes


def _review(before: View, after: View, is_new: bool = False) -> Markup:
    rules = changed_rules(before, after)
    has_new_rules = is_new or bool(rules)
    edges = edges_of(before["ruleset"], rules) if has_new_rules else {}
    html = render_template(
        "games/review.html",
        game=after,
        is_new=is_new,
        limits=[chip_of(after).words(after["rules"][name]) for name in ("min_bet", "max_bet")],
        changes=changes_between(before, after),
        edges=edges,
        edges_before=edges_of(before["ruleset"]) if rules and not is_new else None,
        favours_player=any(edge < 0 for edge in edges.values()),
        other_chip=_with_another_chip(after) if is_new or "units_per_chip" in rules else None,
    )
    return Markup(html)


def _with_another_chip(game: View) -> View | None:
    """A game in the same currency whose chip is of another size."""
    others = api.call(games.list_games, currency=game["currency"], limit=2)["data"]
    size = game["rules"]["units_per_chip"]
    return next(
        (each for each in others if each["id"] != game["id"] and each["rules"]["units_per_chip"] != size),
        None,
    )
