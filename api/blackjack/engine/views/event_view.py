"""Shows events to one viewer, with the cards that were hidden from them at the time left out."""

from itertools import zip_longest
from typing import assert_never

from blackjack.engine import events as facts
from blackjack.engine.events import Batch, Event, TableEvent
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import View, free_stake_view, result_view, seat_view, side_bet_view


def batch_view(batch: Batch, round: str | None, viewer: str | None, after: int = 0) -> list[View]:
    """`round` is the one that the batch changed. Events numbered `after` or lower are left out."""
    at = rfc3339(batch.at)
    return [
        {
            "seq": seq,
            "at": at,
            "round": None if isinstance(event, TableEvent) else round,
            **_shown(event, viewer),
        }
        for seq, event in enumerate(batch.events, batch.seq)
        if seq > after
    ]


def _shown(event: Event, viewer: str | None) -> View:
    match event:
        case facts.CardDealt():
            return _card("card.dealt", event.hand, event.card, event.total, event.hard_total)
        case facts.CardDealtToHiddenHand() if viewer == event.owner:
            return _card("card.dealt", event.hand, event.card, event.total, event.hard_total)
        case facts.CardDealtToHiddenHand():
            return _card("card.dealt", event.hand, None if event.first else event.card, None, None)
        case facts.CardRevealed():
            return _card("card.revealed", event.hand, event.card, event.total, event.hard_total)
        case facts.HandActed():
            acted = {"type": "hand.acted", "hand": event.hand, "action": event.action, "by": event.by}
            split = {"new_hand": event.new_hand, "card": event.card} if event.new_hand else {}
            return {**acted, "bet": event.bet, **split}
        case facts.HandFinished():
            return {"type": "hand.finished", "hand": event.hand, "status": event.status}
        case facts.HandForfeited():
            return {"type": "hand.finished", "hand": event.hand, "status": "forfeited", "by": event.by}
        case facts.HandSettled():
            return {"type": "hand.settled", "hand": event.hand, "result": result_view(event.result)}
        case facts.TurnStarted():
            return {"type": "turn.started", "player": event.player, "hand": event.hand}
        case facts.RoundOpened():
            return {"type": "round.opened", "banker": event.banker}
        case facts.BetsPlaced():
            bets = [{"hand": hand, "box": box, "amount": amount} for hand, box, amount in event.bets]
            side_bets = [side_bet_view(bet) for bet in event.side_bets]
            return {"type": "bets.placed", "player": event.player, "bets": bets, "side_bets": side_bets}
        case facts.PlayerReady():
            return {"type": "player.ready", "player": event.player, "by": event.by}
        case facts.RoundEnded():
            paid = zip_longest(event.results, event.rakes)
            results = [{"player": player, "net": net, "rake": rake or 0} for (player, net), rake in paid]
            return {"type": "round.ended", "reason": event.reason, "results": results}
        case facts.DealerPeeked():
            return {"type": "dealer.peeked", "blackjack": event.blackjack}
        case facts.InsuranceOffered():
            return {"type": "insurance.offered"}
        case facts.InsuranceAnswered():
            side_bets = [side_bet_view(bet) for bet in event.side_bets]
            return {
                "type": "insurance.answered",
                "player": event.player,
                "side_bets": side_bets,
                "by": event.by,
            }
        case facts.SideBetSettled():
            return {"type": "side_bet.settled", "side_bet": side_bet_view(event.side_bet)}
        case facts.FreeBetSettled():
            stake = free_stake_view(event.free_bet, event.hand)
            return {"type": "free_bet.settled", "free_bet": event.free_bet.grant, **stake}
        case facts.SeatChanged():
            seat = seat_view(
                event.seat, event.player, event.display_name, event.away, event.leaving, event.bot
            )
            why = {"reason": event.reason} if event.change == "left" else {}
            return {"type": f"player.{event.change}", **seat, **why}
        case facts.BankPassed():
            return {"type": "bank.passed", "player": event.player}
        case facts.TableUpdated():
            return {"type": "table.updated", "changed": event.changed, "ruleset": event.ruleset}
        case facts.TableClosed():
            return {"type": "table.closed"}
        case _:
            assert_never(event)


def _card(type: str, hand: str, card: str | None, total: int | None, hard_total: int | None) -> View:
    return {"type": type, "hand": hand, "card": card, "total": total, "hard_total": hard_total}
