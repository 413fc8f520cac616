"""Request bodies of a player's moves, and of the operator's commands on a round."""

from typing import Any, get_args

from marshmallow import ValidationError, fields

from blackjack.engine.bets.side_bets import SIDE_BET_TYPES
from blackjack.engine.commands import Action
from blackjack.web.schemas.base import Input
from blackjack.web.schemas.fields import Choice, Flag, Metadata, Name, Several, Text, Units, Whole
from blackjack.web.schemas.names import (
    ANY_RULESET_ID,
    CLIENT_SEED,
    CURRENCY,
    GAME_ID,
    PLAYER_ID,
    REFERENCE,
    SEED_HASH,
    TOURNAMENT_ID,
)
from blackjack.web.schemas.paging import LARGEST_SEQ

MOST_BOXES = 3
MOST_SIDE_BETS = 7 * MOST_BOXES * len(SIDE_BET_TYPES)


class BetOrder(Input):
    amount = Units("In units.", required=True)
    box = Whole(1, MOST_BOXES, "By default, the bet's place in the list.")


class SideBetOrder(Input):
    type = Choice(SIDE_BET_TYPES, "One that the rule set offers.", required=True)
    amount = Units("In units.", required=True)
    on = Name(
        PLAYER_ID,
        "Whose box it is on: anyone seated but the banker, and by default the caller. "
        "If that box gets no bet, the side bet is returned.",
    )
    box = Whole(1, MOST_BOXES, "1 by default.")


class MoveRequest(Input):
    turn = Whole(
        0, LARGEST_SEQ, "The `you.turn` that you saw. If it has moved on, the answer is `stale_turn`."
    )


class DealRequest(MoveRequest):
    client_seed = Name(CLIENT_SEED, "Your own part in the shuffle. Your last one in the round counts.")


class BetRequest(DealRequest):
    """Takes one of `bets`, `amount` and `repeat`."""

    bets = Several(fields.Nested(BetOrder), 0, MOST_BOXES, "All your bets. An empty list clears them.")
    amount = Units("One bet, on box 1.")
    repeat = Flag(
        "Places the bets of your last dealt round here, and its side bets unless you give others. "
        "It leaves out doubles, splits, insurance, and side bets on anyone who has left or now banks. "
        "It returns 422 if the bets are outside the game's present limits."
    )
    side_bets = Several(fields.Nested(SideBetOrder), 0, MOST_SIDE_BETS, "All your side bets.")

    def check(self, given: dict[str, Any]) -> None:
        forms = bet_forms(given)
        if not forms:
            raise ValidationError('Give one of amount, bets and repeat, such as {"amount": 1000}.', "amount")
        if len(forms) > 1:
            raise ValidationError(f"Give only one of {' and '.join(forms)}.", forms[1])


class CreateRoundRequest(BetRequest):
    """Every field is optional. With a bet and `deal`, one request does the work of three."""

    game = Name(GAME_ID, "It gives the rules and the currency. A token for one game may leave it out.")
    ruleset = Name(
        ANY_RULESET_ID,
        "In a game, or at a table of one, the `ruleset` that you showed: if the round would have another, "
        "the answer is `game_changed`. Otherwise the rule set to play, `classic` by default.",
    )
    currency = Name(CURRENCY, "The game's, or else `PLAY` by default.")
    table = Text(100, "Opens this table's next round, or joins the one that is taking bets.")
    tournament = Name(TOURNAMENT_ID, "Plays a solo round of this tournament, from the chips of your entry.")
    free_bet = Name(
        REFERENCE,
        "An `id` from `GET /v1/me/free-bets`. One of its bets is placed on box 1 of a solo round of its "
        "game, in place of `amount`, `bets` or `repeat`. Any `side_bets` are your own money.",
    )
    deal = Flag("Deals too. At a table, says that you are ready.")
    server_seed_hash = Name(
        SEED_HASH,
        "The hash that you saw. If another is on show, the answer is `seed_changed`. "
        "It guards a new round against a double tap, as `turn` guards a move.",
    )
    metadata = Metadata()

    def check(self, given: dict[str, Any]) -> None:
        if "free_bet" in given:
            for name in (*bet_forms(given), *(name for name in ("table", "tournament") if name in given)):
                raise ValidationError("A free bet is the one bet of a solo round. Leave this out.", name)
        elif bet_forms(given) or given.get("side_bets"):
            super().check(given)
        for name in ("table", "currency"):
            if name in given and "tournament" in given:
                raise ValidationError(
                    "A tournament's rounds are solo, and for its chips. Leave this out.", name
                )
        if "currency" in given and "table" in given:
            raise ValidationError("A table has its own currency. Give one or the other.", "currency")


class InsureRequest(MoveRequest):
    accept = Flag("Whether to insure, for half of each bet.", required=True)
    boxes = Several(
        Whole(1, MOST_BOXES), 1, MOST_BOXES, "Insures only these boxes. By default, all of yours."
    )
    even_money = Flag(
        "Takes a sure win of one bet instead, on the boxes in `you.even_money`, or those of them in `boxes`. "
        "It costs nothing, and insures no other box. It is offered only where blackjack pays 3 to 2 and "
        "insurance pays 2 to 1."
    )

    def check(self, given: dict[str, Any]) -> None:
        boxes = given.get("boxes", [])
        if boxes and not given["accept"]:
            raise ValidationError("This narrows an acceptance. Leave it out to decline.", "boxes")
        if given.get("even_money") and not given["accept"]:
            raise ValidationError("This is a way of accepting. Leave it out to decline.", "even_money")
        if len(set(boxes)) < len(boxes):
            raise ValidationError("Name each box once.", "boxes")


class ActRequest(MoveRequest):
    action = Choice(get_args(Action), "One of `you.actions`.", required=True)
    hand = Text(20, "The `you.hand` that you saw. If it is not in turn, the answer is `stale_turn`.")
    amount = Units(
        "With `double_for_less`, what to double for: up to the bet. By default `you.costs.double`."
    )

    def check(self, given: dict[str, Any]) -> None:
        if "amount" in given and given["action"] != "double":
            raise ValidationError("Only a double takes an amount. Leave it out.", "amount")


class VoidRequest(Input):
    reason = Text(500, "In your own words. Players see it as `void_reason`.")
    force = Flag("Needed once the cards are out.")


def bet_forms(given: dict[str, Any]) -> list[str]:
    return [name for name in ("amount", "bets", "repeat") if given.get(name, False) is not False]
