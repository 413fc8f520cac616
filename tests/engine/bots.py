"""A bot's turn as the service takes it, with a game in place of the store."""

from functools import partial

from blackjack.engine.table.bot_moves import take_turn
from blackjack.engine.table.bot_strategy import BASIC_STRATEGY, best_actions
from blackjack.engine.table.bots import next_move

by_the_chart = partial(best_actions, BASIC_STRATEGY)


def move_bot(game, strategy=by_the_chart, make=None):
    """Takes the turn of the bot that is next, without waiting for its time."""
    seat, _ = next_move(game.host, game.round)
    take_turn(game.view(seat.player), seat.bot_bet, strategy, make or game.run)
    return game


def move_bots(game, **how):
    """Until none is awaited."""
    while next_move(game.host, game.round):
        move_bot(game, **how)
    return game
