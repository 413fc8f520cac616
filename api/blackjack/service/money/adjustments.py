"""Adjustments: money that the house pays a player of an ended round. Each reference can only pay once."""

from blackjack.engine.money import Movement
from blackjack.engine.refusal import Flaw, Refusal, invalid
from blackjack.engine.views.view import View
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.presenting import readable_round
from blackjack.service.core.refusal import ServiceRefusal, not_found
from blackjack.service.money.transfers import make_room_for
from blackjack.service.transaction import Effect, catch_up_and_load, transact
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Adjustment, Purpose
from blackjack.store.history.adjustments import adjustment_view, save_adjustment
from blackjack.store.payment import Payment
from blackjack.store.snapshot import Snapshot


def create_adjustment(
    request: Request, round_id: str, reference: str, player: str, amount: int, reason: str
) -> Reply:
    """Pays a player of an ended round. A suspended or excluded player is paid too, as with any payout."""
    name = keys.adjustment(reference)

    def decide(commit: Commit) -> Effect:
        snapshot = commit.snapshot
        earlier = snapshot.get(name, Adjustment)
        if earlier and (earlier.round, earlier.player, earlier.amount, earlier.reason) == (
            round_id,
            player,
            amount,
            reason,
        ):
            return Effect(name)
        if earlier or name in snapshot.archived:
            detail = "This reference names a different adjustment. Read that one, or use a new reference."
            raise ServiceRefusal("reference_conflict", detail)
        round = readable_round(snapshot, request.caller, round_id)
        if round.tournament:
            detail = "This round was played for chips, not money. To compensate the player, make a transfer."
            raise Refusal("action_not_allowed", detail)
        if round.is_open:
            raise Refusal("wrong_phase", "This round has not ended. Wait for it, or finish or void it first.")
        party = round.party(player)
        if party is None or not round.takes_part(party) or snapshot.account(player) is None:
            raise invalid([Flaw("/player", "Give a player who bet in this round, or banked it.")])
        request.require_safe_store()
        adjustment = Adjustment(
            reference,
            round.id,
            player,
            amount,
            reason,
            round.currency,
            round.ruleset,
            round.game,
            party.bot,
            snapshot.now,
        )
        _pay(commit, adjustment, round.table)
        save_adjustment(commit, adjustment)
        return Effect(name, 201)

    return transact(request, [name, keys.round(round_id), keys.account(player)], decide, present_adjustment)


def _pay(commit: Commit, adjustment: Adjustment, table: str | None) -> None:
    player, amount, currency = adjustment.player, adjustment.amount, adjustment.currency
    if currency not in commit.snapshot.external_currencies:
        make_room_for(commit, player, currency, amount)
    payment = Payment(
        currency,
        movements=[Movement("adjustment", player, amount)],
        round_id=adjustment.round,
        table_id=table,
        purpose=Purpose("adjustment", adjustment.game, adjustment.ruleset),
        identity=f"{adjustment.round} {adjustment.reference} {amount}",
    )
    commit.payments.append(payment)


def get_adjustment(request: Request, reference: str) -> Reply:
    name = keys.adjustment(reference)
    return Reply(present_adjustment(catch_up_and_load(request, [name]), Effect(name)))


def present_adjustment(snapshot: Snapshot, effect: Effect) -> View:
    adjustment = snapshot.get(effect.resource, Adjustment)
    if adjustment is None:
        raise not_found("adjustment")
    return adjustment_view(adjustment, snapshot.book.live)
