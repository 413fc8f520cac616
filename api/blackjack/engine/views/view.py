"""Shows a round or a table to one viewer. Only listed fields are shown, so a new one starts out hidden."""

from typing import Any, TypeAlias

from msgspec import Struct

from blackjack.engine.cards import totals
from blackjack.engine.money import Purse
from blackjack.engine.play.legal import NO_OPTIONS, legal_actions
from blackjack.engine.play.quit_price import net_if_quit
from blackjack.engine.round import FreeStake, Hand, Party, Result, Round, Seed, Shoe, SideBet
from blackjack.engine.rules import Rules
from blackjack.engine.shoe.lasting_shoe import cards_left
from blackjack.engine.shoe.shuffle import ALGORITHM, DISCARDS_ALGORITHM
from blackjack.engine.table.state import CHANGEABLE, Table, TableSettings
from blackjack.engine.views.times import rfc3339

View: TypeAlias = dict[str, Any]


class Viewer(Struct, frozen=True):
    now: int
    livemode: bool
    player: str | None = None
    """None for the operator, who sees no more than any spectator."""
    purse: Purse = Purse(0)
    seated: bool = False
    """Whether the viewer sits at the round's table, or is the player of a solo round."""
    may_play: bool = True
    """False if the viewer's token does not allow this rule set or currency."""
    kicked: bool = False
    """Whether the viewer was kicked. Their round is then played out for them, so they cannot quit it."""


def round_view(round: Round, rules: Rules, next_seed: Seed, viewer: Viewer, events: list[View]) -> View:
    is_seed_shown = not (round.is_open or round.withholds_seed)
    free = round.free_bet
    return {
        "id": round.id,
        "version": round.version,
        "status": round.status,
        "livemode": viewer.livemode,
        "game": round.game,
        "ruleset": round.ruleset,
        "currency": round.currency,
        "table": round.table,
        "tournament": round.tournament,
        "free_bet": free.grant if free else None,
        "free_stake": free_stake_view(free, round.hands[0].id if round.hands else None) if free else None,
        "dealer": _dealer(round),
        "hands": [_hand(hand, viewer.player) for hand in round.hands],
        "side_bets": [side_bet_view(bet) for bet in round.side_bets],
        "results": [player_result_view(round, party) for party in round.parties if party.net is not None],
        "waiting_on": [{"player": player, "hand": hand} for player, hand in round.waiting_on()],
        "deadline": _deadline(round.deadline, viewer.now),
        "you": _you(round, rules, viewer),
        "shoe": _shoe(round.shoe, rules) if round.shoe else None,
        "fairness": {
            "algorithm": DISCARDS_ALGORITHM
            if round.shoe
            else ALGORITHM
            if round.stack is None
            else "stacked",
            "decks": rules.decks,
            "server_seed_hash": round.seed.hash,
            "server_seed": round.seed.text if is_seed_shown else None,
            "client_seeds": [{"player": player, "seed": given} for player, given in round.client_seeds()],
            "next_server_seed_hash": next_seed.hash,
        },
        "events": events,
        "metadata": round.metadata,
        "created_at": rfc3339(round.created_at),
        "ended_at": None if round.ended_at is None else rfc3339(round.ended_at),
        "end_reason": round.end_reason,
        "void_reason": round.void_reason,
    }


def table_view(table: Table, round: View | None, livemode: bool, invite_code: str | None = None) -> View:
    """`invite_code` is given only for a viewer who may see it."""
    settings = table.settings
    return {
        "id": table.id,
        "status": "closed" if table.status == "closed" else "open",
        "livemode": livemode,
        "name": settings.name,
        "game": settings.game,
        "ruleset": settings.ruleset,
        "bank": settings.bank,
        "seats": settings.seats,
        "currency": settings.currency,
        "bet_seconds": settings.bet_seconds,
        "turn_seconds": settings.turn_seconds,
        "on_timeout": settings.on_timeout,
        "listed": settings.listed,
        "next_settings": _next_settings(table.next_settings) if table.next_settings else None,
        "private": settings.private,
        "invite_code": invite_code,
        "creator": table.owner,
        "overflow": settings.overflow,
        "overflow_of": table.overflow_of,
        "banker": table.banker,
        "players": [
            seat_view(seat.number, seat.player, seat.display_name, seat.away, seat.leaving, seat.is_bot)
            for seat in table.seats
        ],
        "round": round,
        "seq": table.seq,
        "next_server_seed_hash": table.place.next_seed.hash,
        "metadata": settings.metadata,
        "created_at": rfc3339(table.created_at),
    }


def _next_settings(settings: TableSettings) -> View:
    return {name: getattr(settings, name) for name in CHANGEABLE}


def seat_view(seat: int, player: str, display_name: str | None, away: bool, leaving: bool, bot: bool) -> View:
    return {
        "seat": seat,
        "player": player,
        "display_name": display_name,
        "away": away,
        "leaving": leaving,
        "bot": bot,
    }


def side_bet_view(bet: SideBet) -> View:
    return {
        "type": bet.type,
        "player": bet.player,
        "on": bet.on,
        "box": bet.box,
        "amount": bet.amount,
        "result": result_view(bet.result) if bet.result else None,
    }


def free_stake_view(free: FreeStake, hand: str | None) -> View:
    return {"hand": hand, "amount": free.amount, "won": free.won, "given_back": free.given_back}


def result_view(result: Result) -> View:
    return {
        "outcome": result.outcome,
        "staked": result.staked,
        "returned": result.returned,
        "net": result.returned - result.staked,
    }


def player_result_view(round: Round, party: Party) -> View:
    results = round.results_of(party.player)
    return {
        "player": party.player,
        "net": party.net,
        "initial_bet": sum([hand.initial_bet for hand in round.hands_of(party.player)]),
        "staked": sum([result.staked for result in results]),
        "returned": sum([result.returned for result in results]),
        "rake": party.rake,
    }


def _dealer(round: Round) -> View:
    shown = round.dealer if round.hole_shown else round.dealer[1:]
    total, hard_total = totals(shown)
    cards = [*shown] if len(shown) == len(round.dealer) else [None, *shown]
    return {"player": round.banker, "cards": cards, "total": total, "hard_total": hard_total}


def _hand(hand: Hand, viewer: str | None) -> View:
    concealed = hand.hidden and viewer != hand.player
    total, hard_total = (None, None) if concealed else totals(hand.cards)
    return {
        "id": hand.id,
        "player": hand.player,
        "box": hand.box,
        "cards": [None, *hand.cards[1:]] if concealed else [*hand.cards],
        "total": total,
        "hard_total": hard_total,
        "bet": hand.bet,
        "doubled": hand.doubled,
        "status": hand.status,
        "split_from": hand.split_from,
        "result": result_view(hand.result) if hand.result else None,
    }


def _shoe(shoe: Shoe, rules: Rules) -> View:
    return {
        "number": shoe.number,
        "cut_card": rules.cut_card,
        "cards_left": cards_left(shoe, rules.decks),
        "discards": shoe.discards,
    }


def _deadline(deadline: int | None, now: int) -> View | None:
    return None if deadline is None else {"at": rfc3339(deadline), "in_ms": max(deadline - now, 0)}


def _you(round: Round, rules: Rules, viewer: Viewer) -> View | None:
    player = viewer.player
    if player is None or not (viewer.seated or round.has_stake(player)):
        return None
    party = round.party(player)
    can_move = viewer.seated and viewer.may_play
    options = legal_actions(round, rules, player, viewer.purse) if can_move else NO_OPTIONS
    bounds = (
        net_if_quit(round, rules, player) if round.table and viewer.seated and not viewer.kicked else None
    )
    return {
        "player": player,
        "turn": party.turn if party else 1,
        "hand": options.hand,
        "actions": options.actions,
        "costs": options.costs,
        "unavailable": options.unavailable,
        "even_money": options.even_money,
        "balance": viewer.purse.available,
        "in_play": party.held if party else 0,
        "net": None if round.is_open else (party and party.net) or 0,
        "net_if_quit": bounds._asdict() if bounds else None,
    }
