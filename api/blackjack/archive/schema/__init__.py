"""The archive's SQL tables. A change here needs a migration.

Times are milliseconds since 1970, and a player is a number: only `players` and `display_names` say who.
`standings` also has ids, and loses a player when they are erased.

`docs/operating/analysts.md` promises some columns to analysts. Those must keep their names and meanings.
"""

from blackjack.archive.schema.columns import Id, Total, Whole, metadata
from blackjack.archive.schema.copies import (
    FOREVER,
    api_keys,
    book_settings,
    erasures,
    game_versions,
    protections,
    rulesets,
    table_settings,
)
from blackjack.archive.schema.copying import books, entries, identity, past_epochs, rewinds, sources
from blackjack.archive.schema.events import (
    IS_LATE,
    LATE_AFTER_MS,
    deliveries,
    feed,
    feed_heads,
    feed_losses,
    feed_players,
)
from blackjack.archive.schema.external_wallets import recovered_calls, wallet_backlogs, wallet_keys, wallets
from blackjack.archive.schema.history import (
    LONG_ROUND_MS,
    adjustments,
    closed_tables,
    ledger_rows,
    round_metadata,
    round_players,
    rounds,
    table_steps,
    transfers,
    void_reason_players,
)
from blackjack.archive.schema.leaderboards import (
    boards,
    ranked_books,
    standing_bands,
    standings,
    standings_due,
)
from blackjack.archive.schema.people import display_names, players
from blackjack.archive.schema.promotions import (
    free_bet_quarters,
    free_bets,
    tournament_entries,
    tournament_quarters,
    tournaments,
)
from blackjack.archive.schema.rebuilding import open_rounds, player_currencies
from blackjack.archive.schema.set_aside import PARTS_OF_ROUNDS, SET_ASIDE
from blackjack.archive.schema.totals import (
    HOUSE_TOTALS,
    NO_GAME,
    PLAYER_TOTALS,
    house_days,
    house_quarters,
    ledger_quarters,
    player_days,
    player_quarters,
    revenue_quarters,
)

__all__ = [
    "FOREVER",
    "HOUSE_TOTALS",
    "IS_LATE",
    "LATE_AFTER_MS",
    "LONG_ROUND_MS",
    "NO_GAME",
    "PARTS_OF_ROUNDS",
    "PLAYER_TOTALS",
    "SET_ASIDE",
    "Id",
    "Total",
    "Whole",
    "adjustments",
    "api_keys",
    "boards",
    "book_settings",
    "books",
    "closed_tables",
    "deliveries",
    "display_names",
    "entries",
    "erasures",
    "feed",
    "feed_heads",
    "feed_losses",
    "feed_players",
    "free_bet_quarters",
    "free_bets",
    "game_versions",
    "house_days",
    "house_quarters",
    "identity",
    "ledger_quarters",
    "ledger_rows",
    "metadata",
    "open_rounds",
    "past_epochs",
    "player_currencies",
    "player_days",
    "player_quarters",
    "players",
    "protections",
    "ranked_books",
    "recovered_calls",
    "revenue_quarters",
    "rewinds",
    "round_metadata",
    "round_players",
    "rounds",
    "rulesets",
    "sources",
    "standing_bands",
    "standings",
    "standings_due",
    "table_settings",
    "table_steps",
    "tournament_entries",
    "tournament_quarters",
    "tournaments",
    "transfers",
    "void_reason_players",
    "wallet_backlogs",
    "wallet_keys",
    "wallets",
]
