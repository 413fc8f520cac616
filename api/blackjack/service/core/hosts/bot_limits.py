"""Keeps people from winning an operator's real money from its bots."""

from blackjack.engine.rules import Rules
from blackjack.engine.table import bots
from blackjack.engine.table.state import Table
from blackjack.store.keys import Book
from blackjack.store.snapshot import Snapshot


def bots_bet_the_minimum(book: Book, table: Table) -> bool:
    """True for a live table where players bank. A banker has the edge, and could farm a bot's larger bets."""
    return book.live and table.settings.bank == "players"


def bots_can_be_beaten(book: Book, bank: str, rules: Rules) -> bool:
    """True if people could outplay a bot for the operator's real money."""
    return book.live and bank == "players" and bots.can_be_beaten(rules)


def with_bots_bets_capped(snapshot: Snapshot, table: Table) -> Table:
    """The table with its bots' bets lowered to the minimum, if it needs that.

    A bot can no longer be seated there with a larger bet, but release 1.1.0 stored some that have one.
    """
    if not bots_bet_the_minimum(snapshot.book, table):
        return table
    return bots.with_minimum_bets(table, snapshot.rules_in_use(table.settings.ruleset))
