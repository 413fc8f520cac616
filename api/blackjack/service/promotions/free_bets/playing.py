"""Opening a solo round with a free bet. From then on it is played like any other round."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from blackjack.engine.commands import Move, Open, PlaceBets
from blackjack.engine.refusal import Flaw, invalid
from blackjack.engine.round import FreeStake
from blackjack.service.access.hourly import Allowance
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import SoloHost
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.play import rounds
from blackjack.service.play.game_choice import GameChoice, chosen_game
from blackjack.service.promotions.free_bets.granting import grant_of
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.free_bets import FreeBetGrant

_WHY_NONE_LEFT = {
    "live": "The last of these free bets is in an open round. List them with status=open, and finish it.",
    "spent": "All of these free bets have been used. See GET /v1/me/free-bets for others.",
    "expired": "These free bets have expired. See GET /v1/me/free-bets for others.",
    "revoked": "These free bets have been revoked. See GET /v1/me/free-bets for others.",
}


def open_with_free_bet(
    request: Request,
    reference: str,
    opening: Open,
    bets: PlaceBets,
    then: Sequence[Move],
    allowance: Allowance,
    choice: GameChoice,
) -> Reply:
    """`bets` has no main bet, only any side bets that the player adds with their own money."""
    caller = request.caller

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        grant = grant_of(snapshot, opening.player, reference)
        _require_a_bet_left(grant, snapshot.now)
        if choice.game not in (None, grant.game):
            raise invalid([Flaw("/game", f"This free bet is for the game {grant.game}. Leave it out.")])
        game = chosen_game(snapshot, caller, choice._replace(game=grant.game))
        stake = FreeStake(reference, grant.amount)
        first = replace(opening, game=game.id, ruleset=game.ruleset, currency=game.currency, free_stake=stake)
        host = SoloHost(account_of(commit, opening.player))
        commands = [first, replace(bets, amount=grant.amount), *then]
        return rounds.opened(commit, rounds.play(commit, caller, host, None, commands), allowance)

    names = [keys.account(opening.player), keys.free_bet(reference), *allowance.names]
    return transact(request, names, decide, partial(rounds.present, caller))


def _require_a_bet_left(grant: FreeBetGrant, now: int) -> None:
    if not grant.remaining_at(now):
        raise ServiceRefusal("no_free_bets_left", _WHY_NONE_LEFT[grant.status_at(now)])
