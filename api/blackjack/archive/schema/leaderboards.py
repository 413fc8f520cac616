"""The stored leaderboards of large books. `archive/ranking/` derives them from `player_days`."""

import sqlalchemy as sa

from blackjack.archive.schema.columns import Id, Serial, Whole, column, metadata, wholes

ranked_books = sa.Table(
    "ranked_books",
    metadata,
    column("book", Id, key=True),
    # The number of the last player that the first build has reached. It is null once that build is done.
    column("built_to", Whole, null=True),
)

boards = sa.Table(
    "boards",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    # An empty `game` means all of the currency's rounds.
    *(column(name, Id) for name in ("book", "currency", "game")),
    *wholes("since", "until"),
    sa.Index("boards_by_book", "book", "game", "currency", "since", "until", unique=True),
    sqlite_autoincrement=True,
)

# A board lists the highest value first, and ties by id. Values are negated and the id is copied here so that
# one ascending index has that order, and a page can start anywhere in it.
standings = sa.Table(
    "standings",
    metadata,
    column("player", Whole, key=True),
    column("board", Whole, key=True),
    column("id", Id),
    *wholes("minus_net", "minus_rounds", "minus_best_round"),
    *(
        sa.Index(f"standings_by_{measure}", "board", f"minus_{measure}", "id")
        for measure in ("net", "rounds", "best_round")
    ),
    sqlite_with_rowid=False,
)

# How many of a board's players have a value in each narrow range.
standing_bands = sa.Table(
    "standing_bands",
    metadata,
    column("board", Whole, key=True),
    column("measure", Id, key=True),
    column("band", Whole, key=True),
    column("players", Whole),
    sqlite_with_rowid=False,
)

standings_due = sa.Table(
    "standings_due",
    metadata,
    sa.Column("number", Serial, primary_key=True),
    column("book", Id),
    *wholes("player", "due_at"),
    sa.Index("standings_due_by_time", "book", "due_at"),
    sa.Index("standings_due_by_player", "player"),
)
