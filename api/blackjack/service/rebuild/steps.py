"""The steps of a rebuild, in order.

The steps begin on an empty book that is closed to everyone else: no request, sweeper or archiver can read it
or commit to it. After a crash the book is emptied again and every step is run again. So a step need not be
safe to repeat, unless it writes outside the book, to the registry or to SQL. It must not call anything
outside the service, and must read SQL a page at a time.

A step writes what SQL already has straight to Redis. What is new, such as a refund, it makes as an ordinary
commit, which the archiver copies once the book is open.
"""

from collections.abc import Callable

from blackjack.service.rebuild import external_wallets, open_rounds, tournaments
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.service.rebuild.restoring import free_bets, ledger, players, registry, settings, tables

Step = Callable[[Rebuild], None]

STEPS: list[Step] = [
    ledger.restore_link,
    tournaments.undo_what_the_ledger_lacks,
    ledger.restore_summary,
    ledger.restore_references,
    settings.restore_rulesets,
    settings.restore_games,
    settings.restore_pause_and_webhooks,
    players.restore_players,
    tables.restore_tables,
    external_wallets.restore_wallets,
    free_bets.restore_free_bets,
    tournaments.restore_tournaments,
    open_rounds.refund_open_rounds,
    tables.finish_closing_tables,
    external_wallets.resend_recent_calls,
    registry.restore_registry,
]
