"""Schemas of events. From these alone, a client that knows no rule can track cards, totals and stakes."""

from typing import Any, get_args

from marshmallow import Schema, fields

from blackjack.engine.commands import Action
from blackjack.engine.events import By, LeaveReason
from blackjack.engine.round import EndReason, HandStatus
from blackjack.web.schemas.base import Output
from blackjack.web.schemas.play.stakes import FreeStake, PlayerNet, Result, Seat, SideBet
from blackjack.web.schemas.shown import Field, card, choice, flag, many, moment, one, text, whole

EVENT_SCHEMAS: dict[str, type[Schema]] = {}


class AnyEvent(fields.Field[Any]):
    """Stands for the union of all events, which marshmallow has no field for."""


def _event(name: str, description: str, /, **own: Field) -> None:
    common = {
        "type": choice([name]),
        "seq": whole("The table's gapless count, or a solo round's own."),
        "at": moment(),
        "round": text("Null for an event of the table itself.", null=True),
    }
    title = name.replace("_", ".").title().replace(".", "") + "Event"
    EVENT_SCHEMAS[name] = type(title, (Output,), {**common, **own, "__doc__": description})


class PlacedBet(Output):
    hand = text()
    box = whole()
    amount = whole()


def _hand() -> Field:
    return text("A hand's id, or `dealer`.")


def _by() -> Field:
    return choice(get_args(By), "Who decided.")


def _card_fields(hidden: bool) -> dict[str, Field]:
    return {
        "hand": _hand(),
        "card": card("Null if you may not see it." if hidden else "", null=hidden),
        "total": whole("The hand's, with this card. The dealer's counts the cards shown.", null=hidden),
        "hard_total": whole(null=hidden),
    }


_event("round.opened", "A round is taking bets.", banker=text("Null for the house.", null=True))
_event(
    "bets.placed",
    "These replace all the player's bets and side bets.",
    player=text(),
    bets=many(PlacedBet),
    side_bets=many(SideBet),
)
_event("player.ready", "A player has asked for the deal, or has run out of time to.", player=text(), by=_by())
_event("card.dealt", "A card is added to the end of a hand.", **_card_fields(hidden=True))
_event("card.revealed", "A hand's first card, or the hole card, turns over.", **_card_fields(hidden=False))
_event("insurance.offered", "The dealer shows an ace, and everyone who could insure must answer.")
_event(
    "insurance.answered",
    "The insurance bought, if any, is added to the side bets.",
    player=text(),
    side_bets=many(SideBet),
    by=_by(),
)
_event("dealer.peeked", "The dealer has looked at the hole card.", blackjack=flag())
_event("turn.started", "A hand becomes active.", player=text(), hand=_hand())
_event(
    "hand.acted",
    "A decision. On a split, `card` leaves to start `new_hand`, which comes next and has the same bet.",
    hand=_hand(),
    action=choice(
        [*get_args(Action), "quit"], "`quit` is a timeout at a table where that counts as quitting."
    ),
    by=_by(),
    bet=whole("The stake now on the hand. Null for the dealer's.", null=True),
    new_hand=text(sometimes=True),
    card=card(sometimes=True),
)
_event(
    "hand.finished",
    "A hand has its last status.",
    hand=text(),
    status=choice(get_args(HandStatus)),
    by=choice(get_args(By), "On a forfeit, in turn or out of it: who quit.", sometimes=True),
)
_event("hand.settled", "A hand has its result.", hand=text(), result=one(Result))
_event("side_bet.settled", "A side bet, or insurance, has its result.", side_bet=one(SideBet))
_event(
    "free_bet.settled",
    "The round's free bet is won, lost or given back.",
    free_bet=text("The grant's `id`."),
    **FreeStake().fields,
)
_event("round.ended", "Everyone is paid.", reason=choice(get_args(EndReason)), results=many(PlayerNet))
_event("player.joined", "A player has sat down.", **Seat().fields)
_event("player.updated", "A player's entry has changed.", **Seat().fields)
_event(
    "player.left",
    "A seat is free again.",
    **Seat().fields,
    reason=choice(
        get_args(LeaveReason),
        "`left`: they got up at no cost. `quit`: they forfeited a dealt round. `away`: they were away for "
        "too long. `idle`: no round opened for too long. `closed`: the table closed. `kicked`: they were "
        "kicked or banned. `replaced`: a bot gave way to a person. Null on events from release 1.0.",
        null=True,
    ),
)
_event("bank.passed", "The table's `banker` has changed.", player=text("Null at an empty table.", null=True))
_event(
    "table.updated",
    "Some of the table's settings have new values, which now apply. `ruleset` changes when its game does.",
    changed=many(text(), "The names of the table's fields that changed."),
    ruleset=text("The table's rule set, from now on."),
)
_event("table.closed", "The table is closed for good.")
