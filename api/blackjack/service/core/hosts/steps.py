"""What all hosts share: giving the engine what it needs for a step, and saving the step's round."""

import os
from functools import partial
from typing import Any

from blackjack.engine.draft import Context, GameTerms
from blackjack.engine.money import Purse
from blackjack.engine.round import Round, Seed
from blackjack.engine.step import Step
from blackjack.service.core.hosts.bot_limits import bots_can_be_beaten
from blackjack.store.commit import Commit
from blackjack.store.format import ids
from blackjack.store.limits.allowances import clear_undealt_rounds
from blackjack.store.limits.losses import hold_to_limits
from blackjack.store.payment import Payment
from blackjack.store.saving import save_round
from blackjack.store.snapshot import Snapshot

_draw_seed = partial(os.urandom, 32)


def new_seed(snapshot: Snapshot) -> Seed:
    return Seed(_draw_seed(), snapshot.epoch)


def engine_context(commit: Commit, ruleset: str, currency: str, game: str | None) -> Context:
    """What the engine needs from outside for one step: the time, the rules, balances and new seeds."""
    snapshot = commit.snapshot
    purses: dict[str, Purse] = {}

    def purse(player: str) -> Purse:
        # The engine asks several times in a step, and the snapshot cannot change meanwhile.
        if player not in purses:
            purses[player] = snapshot.purse(player, currency)
        return purses[player]

    return Context(
        now=snapshot.now,
        rules=snapshot.rules_in_use(ruleset),
        purse=purse,
        epoch=snapshot.epoch,
        draw_seed=_draw_seed,
        new_round_id=lambda: commit.new_round_id or ids.new_round_id(snapshot.now_us),
        pause=snapshot.pause,
        # Archiving a rule set does not stop a game that uses it, or the lobby would show a game that nobody
        # can play. To stop a game, the operator disables it.
        archived=game is None and snapshot.is_archived(ruleset),
        game=_game_terms(snapshot, game) if game else None,
    )


def _game_terms(snapshot: Snapshot, id: str) -> GameTerms:
    game = snapshot.game_in_use(id)
    rules = snapshot.rules_in_use(game.ruleset)
    takes_bots = not (game.favours_bettors or bots_can_be_beaten(snapshot.book, game.bank, rules))
    return GameTerms(game.ruleset, rules, game.enabled, takes_bots)


def save_step(commit: Commit, round: Round, step: Step[Any], payment: Payment) -> None:
    """Adds the round to the commit, and puts the step's stakes and payouts in `payment`."""
    before = commit.snapshot.round(round.id)
    if round.id == commit.new_round_id:
        # Lists find a round by the time in its id, so the two must agree.
        round.created_at = ids.milliseconds_of(ids.member(round.id))
    # Betting ends with a deal, which uses the seed, or with a void, which shows it. Neither may commit on
    # another primary than the one that was read, because that one could still deal the same seed.
    commit.same_epoch = round.status != "betting" and (before is None or before.status == "betting")
    if round.cards_dealt and not (before and before.cards_dealt):
        clear_undealt_rounds(commit, round)
    assert payment.play is not None
    payment.play.after, payment.movements = round, step.movements
    payment.round_id, payment.table_id, payment.is_last = round.id, round.table, not round.is_open
    if round.tournament is None:
        _update_wallets(commit, before, round, step)
    save_round(commit, round, step.batch, step.host.place.next_seed)


def _update_wallets(commit: Commit, before: Round | None, round: Round, step: Step[Any]) -> None:
    """Updates how much each player has in play, and checks their loss limits and the wallet limit."""
    hold_to_limits(commit, round, step.movements)
    for party in round.parties:
        earlier = before.party(party.player) if before else None
        if change := party.held - (earlier.held if earlier else 0):
            commit.change_in_play(party.player, round.currency, change)
    for player, best_win in step.best_wins.items():
        commit.require_headroom(player, round.currency, best_win)
