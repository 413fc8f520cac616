"""The five verbs: create a round, bet, deal, insure and act. Each answers with the round as you see it."""

from typing import Any

from blackjack.engine.carryover import Bet
from blackjack.engine.commands import Act, Deal, Finish, Insure, Move, Open, PlaceBets, SideBetOrder, Void
from blackjack.service.access import hourly
from blackjack.service.core.caller import Reply
from blackjack.service.history import verification
from blackjack.service.history.listing import round_lists
from blackjack.service.play import rounds
from blackjack.service.play.game_choice import GameChoice
from blackjack.service.promotions.free_bets.playing import open_with_free_bet
from blackjack.service.promotions.tournaments import entering
from blackjack.web.problems import Code
from blackjack.web.route import Call, route
from blackjack.web.schemas.paging import AfterQuery
from blackjack.web.schemas.play import moves
from blackjack.web.schemas.play.rounds import (
    EventList,
    Round,
    RoundList,
    RoundQuery,
    Verification,
    VerificationQuery,
)

_ANY_MOVE: tuple[Code, ...] = ("not_seated", "stale_turn", "wrong_phase", "action_not_allowed")
_A_BET: tuple[Code, ...] = (
    "nothing_to_repeat",
    "player_suspended",
    "insufficient_funds",
    "wallet_refused",
    "loss_limit",
    "balance_limit",
    "bank_cannot_cover",
)
_AN_OPENING: tuple[Code, ...] = (
    "not_found",
    "ruleset_archived",
    "game_disabled",
    "game_changed",
    "paused",
    "seed_changed",
    "too_many_open_rounds",
    "no_free_bets_left",
    "table_closed",
    "not_enough_players",
    "not_entered",
    "disqualified",
    "tournament_not_started",
    "tournament_ended",
    "no_rounds_left",
)


@route(
    "POST",
    "/v1/rounds",
    audience="player",
    scope="play",
    body=moves.CreateRoundRequest(),
    example={"amount": 1000, "deal": True},
    returns={201: Round, 200: Round},
    refusals=(*_AN_OPENING, *_ANY_MOVE, *_A_BET, "no_bets"),
    past_watermark="allowed unless it creates",
)
def create_round(call: Call) -> Reply:
    """Create a round.

    It can bet and deal too, and then all of it happens or none. At a table that is already taking bets, it
    joins that round and answers 200, and its `metadata` is ignored.

    A player may have 20 open solo rounds, but only one on each shoe that has a `cut_card`. They may have 64
    such shoes. A 65th replaces one that has not been dealt from for 30 days, so that nobody can get rid of a
    poor shoe by starting others. Passing any of these limits returns `too_many_open_rounds`.
    """
    player, body = call.request.player, call.body
    opening = Open(player, **{name: body[name] for name in Open.__struct_fields__ if name in body})
    then: list[Move] = [_place_bets(player, body)] if moves.bet_forms(body) else []
    if body.get("deal"):
        then.append(Deal(player, turn=None if then else body.get("turn")))
    allowance = hourly.undealt_rounds(call.request.caller, call.runtime.settings.undealt_rounds_per_hour)
    if "tournament" in body:
        return entering.open_round(
            call.request, body["tournament"], opening, then, allowance, GameChoice.of(body)
        )
    if "free_bet" in body:
        bets, choice = _place_bets(player, body), GameChoice.of(body)
        then = [Deal(player)] if then else []
        return open_with_free_bet(call.request, body["free_bet"], opening, bets, then, allowance, choice)
    if "table" in body:
        return rounds.open_at_table(
            call.request, body["table"], opening, then, allowance, GameChoice.of(body)
        )
    return rounds.open_solo(call.request, opening, then, allowance, GameChoice.of(body))


@route(
    "POST",
    "/v1/rounds/{id}/bet",
    audience="player",
    scope="play",
    body=moves.BetRequest(),
    example={"amount": 1000},
    returns={200: Round},
    refusals=(*_ANY_MOVE, *_A_BET),
    past_watermark="allowed",
)
def bet(call: Call, id: str) -> Reply:
    """Bet.

    Replaces all your bets, so it also raises, lowers and clears them. The stake leaves your balance now.
    If you had already asked for the deal, you must ask again.

    After 1,000 moves before the deal, you can only ask for the deal. Leaving the table counts as a move. Once
    50 players have been in a round, a newcomer must wait for the next one.
    """
    return rounds.command_round(call.request, id, _place_bets(call.request.player, call.body))


@route(
    "POST",
    "/v1/rounds/{id}/deal",
    audience="player",
    scope="play",
    body=moves.DealRequest(),
    example={"client_seed": "lucky-7"},
    returns={200: Round},
    refusals=(*_ANY_MOVE, "no_bets", "player_suspended"),
    past_watermark="allowed",
)
def deal(call: Call, id: str) -> Reply:
    """Deal.

    At a table it says that you are ready, and the cards come when everyone is. A deal can settle at once.
    The round does not wait for a player who sat down after it opened, though that player may bet.
    """
    return rounds.command_round(call.request, id, Deal(call.request.player, **call.body))


@route(
    "POST",
    "/v1/rounds/{id}/insure",
    audience="player",
    scope="play",
    body=moves.InsureRequest(),
    example={"accept": False},
    returns={200: Round},
    refusals=(*_ANY_MOVE, "not_your_turn", "insufficient_funds", "wallet_refused", "loss_limit"),
    past_watermark="allowed",
)
def insure(call: Call, id: str) -> Reply:
    """Take or decline insurance.

    Only when the dealer shows an ace, and `you.actions` says `insure`. Even money is taken here too.
    """
    return rounds.command_round(call.request, id, Insure(call.request.player, **call.body))


@route(
    "POST",
    "/v1/rounds/{id}/act",
    audience="player",
    scope="play",
    body=moves.ActRequest(),
    example={"action": "stand"},
    returns={200: Round},
    refusals=(*_ANY_MOVE, "not_your_turn", "insufficient_funds", "wallet_refused", "loss_limit"),
    past_watermark="allowed",
)
def act(call: Call, id: str) -> Reply:
    """Play the hand in turn.

    A banker hits and stands with it too.
    """
    return rounds.command_round(call.request, id, Act(call.request.player, **call.body))


@route("GET", "/v1/rounds/{id}", audience="any", scope="read", returns={200: Round})
def get_round(call: Call, id: str) -> Reply:
    """Read a round."""
    return rounds.get_round(call.request, id)


@route(
    "GET",
    "/v1/rounds",
    audience="any",
    scope="read",
    query=RoundQuery(),
    returns={200: RoundList},
    refusals=("not_found",),
)
def list_rounds(call: Call) -> Reply:
    """List rounds.

    A player gets their own, or a table's. `since` and `until` go by `created_at`. To export by the
    hour, use `ended_since` and `ended_until`, which miss no round that spans it.
    """
    return round_lists.list_rounds(call.request, round_lists.RoundFilter(**call.query))


@route(
    "GET",
    "/v1/rounds/{id}/events",
    audience="any",
    scope="read",
    query=AfterQuery(),
    returns={200: EventList},
)
def list_round_events(call: Call, id: str) -> Reply:
    """List a round's events.

    Each shows what you could see when it happened.
    """
    return rounds.round_events(call.request, id, call.query.get("after", 0))


@route(
    "GET",
    "/v1/rounds/{id}/verification",
    audience="operator",
    scope="read",
    query=VerificationQuery(),
    returns={200: Verification},
)
def verify_round(call: Call, id: str) -> Reply:
    """Check a round's fairness.

    This is the check of `blackjack verify`, on the round and all its events. It is for your own staff.
    A player who does not trust the service should run the command.
    """
    return verification.verify_round(call.request, id, **call.query)


@route(
    "POST",
    "/v1/rounds/{id}/finish",
    audience="operator",
    scope="support",
    returns={200: Round},
    refusals=("wrong_phase",),
    past_watermark="allowed",
)
def finish_round(call: Call, id: str) -> Reply:
    """Play an open round out as timeouts.

    Insurance is declined and every hand stands. Nobody is counted as having quit or gone away.
    """
    return rounds.command_round(call.request, id, Finish())


@route(
    "POST",
    "/v1/rounds/{id}/void",
    audience="operator",
    scope="support",
    body=moves.VoidRequest(),
    example={"reason": "Opened by mistake"},
    returns={200: Round},
    refusals=("wrong_phase",),
    past_watermark="allowed",
)
def void_round(call: Call, id: str) -> Reply:
    """Void an open round.

    Every stake comes back.
    """
    return rounds.command_round(call.request, id, Void(**call.body))


def _place_bets(player: str, body: dict[str, Any]) -> PlaceBets:
    given = {name: body[name] for name in PlaceBets.__struct_fields__ if name in body}
    if "bets" in given:
        given["bets"] = [
            Bet(bet.get("box", place), bet["amount"]) for place, bet in enumerate(given["bets"], 1)
        ]
    if "side_bets" in given:
        given["side_bets"] = [SideBetOrder(**bet) for bet in given["side_bets"]]
    return PlaceBets(player, **given)
