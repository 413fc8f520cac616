"""The feed's events as sentences. A test fails if a type of event has none."""

from collections.abc import Callable
from typing import Any, TypeAlias

from flask import url_for
from markupsafe import Markup

from blackjack.engine.views.view import View
from blackjack.web.console.amounts import TournamentChips, counted_in
from blackjack.web.console.display import chips, counted, when
from blackjack.web.console.page import may_open

Sayer: TypeAlias = Callable[[View], Markup]
SENTENCES: dict[str, Sayer] = {}
"""By type of event. Each function takes the event's `data`."""

_LEFT = {
    "left": "left",
    "quit": "walked out of a round, and left",
    "away": "was away too long, and lost their seat at",
    "idle": "lost their seat, as nobody was playing at",
    "closed": "lost their seat at the closing of",
    "kicked": "was removed from",
    "replaced": "gave way to a person at",
}
_WEBHOOK_CHANGES = {
    "created": "was added",
    "updated": "was changed",
    "rotated": "got a new secret",
    "resumed": "was resumed",
    "paused": "was paused",
    "deleted": "was deleted",
}
_REAPPLIED = {
    "suspension": "suspension",
    "exclusion": "exclusion",
    "limit": "loss limits",
    "ban": "table bans",
    "tokens": "signing out",
    "erasure": "erasure",
}
_WALLET_CHANGES = {
    "created": "was connected",
    "restored": "was brought back after a loss of data, and needs a new secret",
    "moved": "got a new address",
    "updated": "got new headers",
    "rotated": "got a new secret",
}
_ROLLBACK_REASONS = {
    "no_answer": "the wallet did not answer",
    "cover_refused": "the banker could not cover it",
    "move_failed": "the move failed",
    "expired": "the move was never finished",
    "lost": "it was lost when the data was restored",
}


def sentence(event: View) -> Markup:
    """What happened, with links to what it names. `who` says who did it."""
    return SENTENCES[event["type"]](event["data"])


def who(actor: View) -> str:
    """An actor of the feed, or a game's `updated_by`, in words."""
    if actor["type"] == "key":
        key = key_label(actor["key"], actor.get("key_name")) if actor["key"] else "A key"
        person = f"{actor['name']} ({key})" if actor["name"] else key
        return f"{person}, for {actor['player']}" if actor["player"] else person
    if actor["type"] == "token":
        return f"Player {actor['player']}" if actor["player"] else "A player"
    return "The clock" if actor["type"] == "clock" else "The service"


def key_label(id: str, name: str | None) -> str:
    return name or f"Key …{id[-6:]}"


def _says(type: str) -> Callable[[Sayer], Sayer]:
    return lambda say: SENTENCES.setdefault(type, say)


def _text(template: str, *values: object) -> Markup:
    """The values are escaped, unless they are markup already."""
    return Markup(template).format(*values)


def _link(page: str, label: str, **values: Any) -> Markup:
    if may_open(page):
        return _text('<a href="{}">{}</a>', url_for(page, **values), label)
    return _text("{}", label)


def _player(id: str) -> Markup:
    return _link("player", id, id=id)


def _round(id: str) -> Markup:
    return _link("round", f"rnd_…{id[-6:]}", id=id)


def _table(id: str, name: str | None = None) -> Markup:
    return _link("table", name or f"tbl_…{id[-6:]}", id=id)


def _tournament(id: str, name: str | None = None) -> Markup:
    return _link("tournament", name or id, id=id)


def _game(game: View) -> Markup:
    return _link("game", game.get("name") or game["id"], id=game["id"])


def _quoted(label: str, text: str | None) -> Markup:
    return _text(" {}: “{}”", label, text) if text else Markup()


def _until(at: str | None, otherwise: str) -> Markup:
    return _text("until {}", when(at)) if at else _text("{}", otherwise)


# Rounds and tables.


@_says("round.ended")
def _round_ended(round: View) -> Markup:
    if round["status"] == "voided":
        reason = _quoted("Reason", round["void_reason"])
        return _text("Round {} was voided, and its stakes went back.{}", _round(round["id"]), reason)
    results = [_result(each["player"], each["net"], counted_in(round)) for each in round["results"]]
    if round.get("tournament"):
        results.append(_text("in {}", _tournament(round["tournament"])))
    if free := round.get("free_stake"):
        if not any(each["net"] for each in round["results"]):
            results = [_text("{} won nothing", _player(each["player"])) for each in round["results"]]
        results.append(_text("on a free bet of {}", chips(free["amount"], round["currency"])))
    return _text("Round {} ended: {}.", _round(round["id"]), Markup(", ").join(results) or "nobody bet")


def _result(player: str, net: int, currency: str | TournamentChips) -> Markup:
    if net == 0:
        return _text("{} broke even", _player(player))
    return _text("{} {} {}", _player(player), "won" if net > 0 else "lost", chips(abs(net), currency))


@_says("round.damaged")
def _round_damaged(data: View) -> Markup:
    return _text("Round {} ended, but its record is damaged. Tell whoever runs the service.", data["id"])


@_says("turn.awaited")
def _turn_awaited(data: View) -> Markup:
    return _text("Table {} began to wait for {}.", _table(data["table"]), _player(data["player"]))


@_says("table.created")
def _table_created(table: View) -> Markup:
    kind = "Overflow table" if table.get("overflow_of") else "Table"
    return _text("{} {} was opened.", kind, _table(table["id"], table.get("name")))


@_says("table.updated")
def _table_updated(table: View) -> Markup:
    return _text("Table {} was changed, from its next round.", _table(table["id"], table.get("name")))


@_says("table.invite_replaced")
def _invite_replaced(data: View) -> Markup:
    return _text("Table {} got a new invite code.", _table(data["table"]))


@_says("table.closed")
def _table_closed(table: View) -> Markup:
    return _text("Table {} was closed.", _table(table["id"], table.get("name")))


@_says("table.joined")
def _table_joined(data: View) -> Markup:
    return _text("{} sat down at table {}.", _seated(data), _table(data["table"]))


@_says("table.left")
def _table_left(data: View) -> Markup:
    return _text("{} {} table {}.", _seated(data), _LEFT[data["reason"] or "left"], _table(data["table"]))


def _seated(data: View) -> Markup:
    return _text("The bot {}" if data.get("bot") else "{}", _player(data["player"]))


# Money.


@_says("transfer.created")
def _transfer_created(transfer: View) -> Markup:
    how = "paid into" if transfer["direction"] == "in" else "taken out of"
    amount, player = chips(transfer["amount"], transfer["currency"]), _player(transfer["player"])
    return _text("{} was {} the balance of {}, as “{}”.", amount, how, player, transfer["reference"])


@_says("transfer.damaged")
def _transfer_damaged(data: View) -> Markup:
    return _text(
        "Transfer “{}” was made, but its record is damaged. Tell whoever runs the service.", data["reference"]
    )


@_says("adjustment.created")
def _adjustment_created(data: View) -> Markup:
    amount, reason = chips(data["amount"], data["currency"]), _quoted("Reason", data["reason"])
    player, round = _player(data["player"]), _round(data["round"])
    return _text("{} was compensated with {} for round {}.{}", player, amount, round, reason)


@_says("free_bet.granted")
def _free_bets_granted(grant: View) -> Markup:
    bets, each = counted(grant["count"], "free bet"), chips(grant["amount"], grant["currency"])
    player, game = _player(grant["player"]), _game({"id": grant["game"]})
    return _text(
        "{} was given {} of {} in {}, until {}.", player, bets, each, game, when(grant["expires_at"])
    )


@_says("free_bet.revoked")
def _free_bets_revoked(grant: View) -> Markup:
    each, game = chips(grant["amount"], grant["currency"]), _game({"id": grant["game"]})
    return _text(
        "The free bets of {} that {} had left in {} were revoked.", each, _player(grant["player"]), game
    )


@_says("wallet.changed")
def _wallet_changed(data: View) -> Markup:
    wallet = _link("wallet", f"{data['currency']} wallet", currency=data["currency"])
    return _text("The {} {}.", wallet, _WALLET_CHANGES[data["change"]])


@_says("wallet.rolled_back")
def _wallet_rolled_back(data: View) -> Markup:
    amount, why = chips(data["amount"], data["currency"]), _ROLLBACK_REASONS[data["reason"]]
    return _text("A stake of {} by {} was called off, because {}.", amount, _player(data["player"]), why)


@_says("book.rebuilt")
def _book_rebuilt(data: View) -> Markup:
    refunded = counted(data["refunded_rounds"], "open round")
    return _text("The data was rebuilt from the archive, which refunded {}.", refunded)


@_says("wallet.refunded")
def _wallet_refunded(data: View) -> Markup:
    amount, player = chips(data["amount"], data["currency"]), _player(data["player"])
    return _text("A stake of {} by {} was lost when the data was restored, and is refunded.", amount, player)


@_says("book.rewound")
def _book_rewound(data: View) -> Markup:
    lost = (
        counted(len(data["rounds"]), "round"),
        counted(len(data["transfers"]), "transfer"),
        counted(len(data.get("adjustments", ())), "compensation"),
    )
    grants = data.get("free_bets")
    also = f" It also undid {counted(len(grants), 'grant')} of free bets." if grants else ""
    return _text("Redis lost its latest changes, which undid {}, {} and {}.{}", *lost, also)


# Players.


@_says("player.suspended")
def _player_suspended(data: View) -> Markup:
    player, until = _player(data["player"]), _until(data["until"], "with no end date")
    if data.get("firm"):
        return _text("The suspension of {} was lifted, but they stay excluded {}.", player, until)
    return _text("{} was suspended {}.{}", player, until, _quoted("Reason", data.get("reason")))


@_says("player.excluded")
def _player_excluded(data: View) -> Markup:
    until, reason = _until(data["until"], "for good"), _quoted("Reason", data.get("reason"))
    return _text("{} was excluded {}.{}", _player(data["player"]), until, reason)


@_says("player.limits_changed")
def _limits_changed(data: View) -> Markup:
    currency = data["currency"]
    limits = [_limit(name, limit, currency) for name, limit in data["limits"].items() if limit]
    now = Markup("; ").join(limits) or "none"
    return _text("The {} loss limits of {} were set: {}.", currency, _player(data["player"]), now)


def _limit(name: str, limit: View, currency: str) -> Markup:
    def amount(units: int | None) -> str:
        return "no limit" if units is None else chips(units, currency)

    later = limit["pending"]
    then = _text(", then {} from {}", amount(later["limit"]), when(later["effective_at"])) if later else ""
    return _text("{} a {}{}", amount(limit["limit"]), name.removeprefix("loss_per_"), then)


@_says("player.reinstated")
def _player_reinstated(data: View) -> Markup:
    return _text("The suspension of {} was lifted.", _player(data["player"]))


@_says("player.banned")
def _player_banned(data: View) -> Markup:
    return _text("{} was banned from table {}.", _player(data["player"]), _table(data["table"]))


@_says("player.unbanned")
def _player_unbanned(data: View) -> Markup:
    return _text("The ban of {} from table {} was lifted.", _player(data["player"]), _table(data["table"]))


@_says("player.tokens_revoked")
def _tokens_revoked(data: View) -> Markup:
    return _text("{} was signed out everywhere.", _player(data["player"]))


@_says("player.reapplied")
def _player_reapplied(data: View) -> Markup:
    changes = ", ".join(_REAPPLIED[change] for change in data["changes"])
    return _text(
        "Changes to {} that Redis had lost were applied again: {}.", _player(data["player"]), changes
    )


@_says("player.erased")
def _player_erased(data: View) -> Markup:
    return _text("A player was erased. Their rounds and money are now under {}.", _player(data["player"]))


# Games and the pause.


@_says("game.created")
def _game_created(game: View) -> Markup:
    return _text("The game {} was created.", _game(game))


@_says("game.updated")
def _game_updated(game: View) -> Markup:
    state = "enabled" if game["enabled"] else "disabled"
    return _text("The game {} was changed to version {}, and is {}.", _game(game), game["version"], state)


@_says("ruleset.created")
def _ruleset_created(ruleset: View) -> Markup:
    return _text("The rule set “{}” was created.", ruleset["id"])


@_says("ruleset.archived")
def _ruleset_archived(ruleset: View) -> Markup:
    return _text(
        "The rule set “{}” was {}.", ruleset["id"], "archived" if ruleset["archived"] else "brought back"
    )


@_says("maintenance.started")
def _maintenance_started(data: View) -> Markup:
    until, message = _until(data["until"], "until someone resumes it"), data["message"]
    return _text("All play was paused {}.{}", until, _quoted("Players are told", message))


@_says("maintenance.ended")
def _maintenance_ended(_: View) -> Markup:
    return Markup("Play was resumed.")


# Keys and webhooks.


@_says("key.created")
def _key_created(key: View) -> Markup:
    return _text("The key {} was created, with the scopes {}.", _key(key), ", ".join(key["scopes"]))


@_says("key.revoked")
def _key_revoked(key: View) -> Markup:
    return _text("The key {} was revoked.", _key(key))


@_says("key.reapplied")
def _key_reapplied(key: View) -> Markup:
    if key["revoked_at"]:
        return _text("The key {} was revoked again, because Redis had lost its revocation.", _key(key))
    return _text("The key {} was put back, because Redis had lost it.", _key(key))


def _key(key: View) -> str:
    return f"“{key['name']}”" if key["name"] else f"…{key['id'][-6:]}"


@_says("webhook.changed")
def _webhook_changed(data: View) -> Markup:
    url = data["url"] if data["change"] == "deleted" else _link("webhook", data["url"], id=data["id"])
    return _text("The webhook to {} {}.", url, _WEBHOOK_CHANGES[data["change"]])


@_says("webhook.test")
def _webhook_test(data: View) -> Markup:
    return _text("A test was sent to {}.", _link("webhook", "a webhook", id=data["webhook"]))


# Tournaments.


@_says("tournament.created")
def _tournament_created(tournament: View) -> Markup:
    buy_in = chips(tournament["buy_in"], tournament["currency"])
    price = f"has a buy-in of {buy_in}" if tournament["buy_in"] else "is free"
    return _text(
        "The tournament {} was created. It {}, and ends on {}.",
        _named(tournament),
        price,
        when(tournament["ends_at"]),
    )


@_says("tournament.joined")
def _tournament_joined(data: View) -> Markup:
    paid = f", for {chips(data['buy_in'], data['currency'])}" if data["buy_in"] else ""
    return _text(
        "{} joined the tournament {}{}.", _player(data["player"]), _tournament(data["tournament"]), paid
    )


@_says("tournament.disqualified")
def _tournament_disqualified(data: View) -> Markup:
    player, reason = _player(data["player"]), _quoted("Reason", data["reason"])
    return _text(
        "{} was disqualified from the tournament {}.{}", player, _tournament(data["tournament"]), reason
    )


@_says("tournament.prize_paid")
def _tournament_prize_paid(data: View) -> Markup:
    player, prize = _player(data["player"]), chips(data["amount"], data["currency"])
    return _text(
        "{} won {} for rank {} in the tournament {}.",
        player,
        prize,
        data["rank"],
        _tournament(data["tournament"]),
    )


@_says("tournament.finished")
def _tournament_finished(tournament: View) -> Markup:
    entrants = counted(tournament["entrants"], "entrant")
    prizes = chips(tournament["prizes_paid"] or 0, tournament["currency"])
    return _text(
        "The tournament {} finished, with {} and {} in prizes.", _named(tournament), entrants, prizes
    )


@_says("tournament.cancelled")
def _tournament_cancelled(tournament: View) -> Markup:
    return _text("The tournament {} was cancelled.", _named(tournament))


@_says("tournament.refunded")
def _tournament_refunded(data: View) -> Markup:
    player, buy_in = _player(data["player"]), chips(data["amount"], data["currency"])
    tournament = _tournament(data["tournament"])
    return _text("{} got back their buy-in of {} for the tournament {}.", player, buy_in, tournament)


def _named(tournament: View) -> Markup:
    return _tournament(tournament["id"], tournament["name"])
