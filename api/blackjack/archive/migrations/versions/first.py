"""The first migration, which creates the archive's tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None

ID = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
WHOLE = sa.BigInteger()
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TOTAL = sa.BigInteger().with_variant(sa.Numeric(38, 0), "postgresql")


def _column(name: str, type: Any, null: bool = False) -> sa.Column[Any]:
    return sa.Column(name, type, nullable=null, autoincrement=type is SERIAL)


def upgrade() -> None:
    op.create_table(
        "books",
        _column("id", ID),
        _column("operator", sa.Text()),
        _column("live", sa.Boolean()),
        sa.PrimaryKeyConstraint("id", name="books_key"),
    )
    op.create_table(
        "closed_tables",
        _column("book", ID),
        _column("id", ID),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("ruleset", ID),
        _column("document", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("book", "id", name="closed_tables_key"),
    )
    op.create_index("closed_tables_by_entry", "closed_tables", ["source", "entry"])
    op.create_table(
        "deliveries",
        _column("book", ID),
        _column("webhook", ID),
        _column("after", WHOLE),
        _column("resumed_us", WHOLE),
        _column("batch", WHOLE),
        _column("failures", WHOLE),
        _column("failing_since", WHOLE, null=True),
        _column("next_try_at", WHOLE, null=True),
        _column("last_error", sa.Text(), null=True),
        sa.PrimaryKeyConstraint("book", "webhook", name="deliveries_key"),
    )
    op.create_table(
        "display_names",
        _column("number", SERIAL),
        _column("player", WHOLE),
        _column("name", ID),
        sa.PrimaryKeyConstraint("number", name="display_names_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("display_names_by_player", "display_names", ["player", "name"], unique=True)
    op.create_table(
        "entries",
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("token", sa.LargeBinary()),
        _column("ledger_seq", WHOLE),
        _column("archived_at", WHOLE),
        sa.PrimaryKeyConstraint("source", "entry", name="entries_key"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "feed",
        _column("book", ID),
        _column("seq", WHOLE),
        _column("id", sa.LargeBinary()),
        _column("type", ID),
        _column("at", WHOLE),
        _column("subject", ID, null=True),
        _column("players", sa.Text(), null=True),
        _column("actor", sa.Text()),
        _column("actor_key", ID, null=True),
        _column("actor_player", WHOLE, null=True),
        _column("request_id", sa.LargeBinary(), null=True),
        _column("next_seed_hash", sa.LargeBinary(), null=True),
        _column("data", sa.Text(), null=True),
        _column("personal", sa.Text(), null=True),
        sa.PrimaryKeyConstraint("book", "seq", name="feed_key"),
        sqlite_with_rowid=False,
    )
    op.create_index("feed_by_type", "feed", ["book", "type", "seq"])
    op.create_table(
        "feed_heads",
        _column("book", ID),
        _column("seq", WHOLE),
        sa.PrimaryKeyConstraint("book", name="feed_heads_key"),
    )
    op.create_table(
        "feed_losses",
        _column("book", ID),
        _column("type", ID),
        _column("subject", ID),
        _column("at", WHOLE),
        _column("told_in", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("book", "type", "subject", "at", name="feed_losses_key"),
    )
    op.create_table(
        "feed_players",
        _column("player", WHOLE),
        _column("seq", WHOLE),
        sa.PrimaryKeyConstraint("player", "seq", name="feed_players_key"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "house_days",
        _column("book", ID),
        _column("day", ID),
        _column("currency", ID),
        _column("ruleset", ID),
        _column("rounds", WHOLE),
        _column("initial_bets", TOTAL),
        _column("hands_net", TOTAL),
        _column("bets_by_bets", sa.Double()),
        _column("bets_by_net", sa.Double()),
        _column("net_by_net", sa.Double()),
        sa.PrimaryKeyConstraint("book", "day", "currency", "ruleset", name="house_days_key"),
    )
    op.create_table("identity", _column("id", ID), sa.PrimaryKeyConstraint("id", name="identity_key"))
    op.create_table(
        "ledger_rows",
        _column("source", WHOLE),
        _column("seq", WHOLE),
        _column("book", ID),
        _column("commit_seq", WHOLE),
        _column("at", WHOLE),
        _column("kind", sa.Text()),
        _column("player", WHOLE, null=True),
        _column("amount", WHOLE),
        _column("currency", ID),
        _column("balance_after", WHOLE, null=True),
        _column("round_id", ID, null=True),
        _column("reference", ID, null=True),
        sa.PrimaryKeyConstraint("source", "seq", name="ledger_rows_key"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ledger_rows_by_player",
        "ledger_rows",
        ["player", "source", "seq"],
        postgresql_where=sa.text("player IS NOT NULL"),
        sqlite_where=sa.text("player IS NOT NULL"),
    )
    op.create_index(
        "ledger_rows_by_round",
        "ledger_rows",
        ["round_id"],
        postgresql_where=sa.text("round_id IS NOT NULL"),
        sqlite_where=sa.text("round_id IS NOT NULL"),
    )
    op.create_index("ledger_rows_by_time", "ledger_rows", ["source", "at", "seq"])
    op.create_table(
        "past_epochs",
        _column("source", WHOLE),
        _column("epoch", sa.Text()),
        sa.PrimaryKeyConstraint("source", "epoch", name="past_epochs_key"),
    )
    op.create_table(
        "player_days",
        _column("player", WHOLE),
        _column("currency", ID),
        _column("day", ID),
        _column("ruleset", ID),
        _column("bot", sa.Boolean()),
        _column("book", ID),
        _column("rounds", WHOLE),
        _column("rounds_banked", WHOLE),
        _column("hands", WHOLE),
        _column("wins", WHOLE),
        _column("blackjacks", WHOLE),
        _column("pushes", WHOLE),
        _column("losses", WHOLE),
        _column("staked", TOTAL),
        _column("returned", TOTAL),
        _column("net", TOTAL),
        _column("best_round", WHOLE),
        sa.PrimaryKeyConstraint("player", "currency", "day", "ruleset", "bot", name="player_days_key"),
        sqlite_with_rowid=False,
    )
    op.create_index("player_days_by_day", "player_days", ["book", "currency", "day"])
    op.create_table(
        "players",
        _column("number", SERIAL),
        _column("book", ID),
        _column("id", ID),
        _column("erased_at", WHOLE, null=True),
        sa.PrimaryKeyConstraint("number", name="players_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("players_by_book", "players", ["book", "number"])
    op.create_index("players_by_id", "players", ["book", "id"], unique=True)
    op.create_table(
        "rewinds",
        _column("number", SERIAL),
        _column("book", ID),
        _column("source", WHOLE),
        _column("at", WHOLE),
        _column("entry", WHOLE),
        _column("token", sa.LargeBinary()),
        _column("ledger_seq", WHOLE),
        sa.PrimaryKeyConstraint("number", name="rewinds_key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "round_players",
        _column("book", ID),
        _column("round_id", ID),
        _column("player", WHOLE),
        _column("banked", sa.Boolean()),
        _column("bot", sa.Boolean()),
        _column("hands", WHOLE),
        _column("wins", WHOLE),
        _column("blackjacks", WHOLE),
        _column("pushes", WHOLE),
        _column("losses", WHOLE),
        _column("initial_bet", WHOLE),
        _column("staked", WHOLE),
        _column("returned", WHOLE),
        _column("net", WHOLE),
        sa.PrimaryKeyConstraint("book", "round_id", "player", name="round_players_key"),
        sqlite_with_rowid=False,
    )
    op.create_index("round_players_by_player", "round_players", ["player", "round_id"])
    op.create_table(
        "rounds",
        _column("book", ID),
        _column("id", ID),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("table_id", ID, null=True),
        _column("ruleset", ID),
        _column("currency", ID),
        _column("status", sa.Text()),
        _column("end_reason", sa.Text()),
        _column("banker", WHOLE, null=True),
        _column("created_at", WHOLE),
        _column("ended_at", WHOLE),
        _column("ended_on", ID),
        _column("initial_bets", WHOLE),
        _column("hands_net", WHOLE),
        _column("metadata", sa.Text(), null=True),
        _column("document", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("book", "id", name="rounds_key"),
    )
    op.create_index(
        "long_rounds",
        "rounds",
        ["book", "ended_at"],
        postgresql_where=sa.text("ended_at - created_at > 600000"),
        sqlite_where=sa.text("ended_at - created_at > 600000"),
    )
    op.create_index("rounds_by_currency", "rounds", ["book", "currency", "id"])
    op.create_index("rounds_by_entry", "rounds", ["source", "entry"])
    op.create_index("rounds_by_ruleset", "rounds", ["book", "ruleset", "id"])
    op.create_index(
        "rounds_by_table",
        "rounds",
        ["book", "table_id", "id"],
        postgresql_where=sa.text("table_id IS NOT NULL"),
        sqlite_where=sa.text("table_id IS NOT NULL"),
    )
    op.create_table(
        "set_aside_closed_tables",
        _column("rewind", WHOLE),
        _column("book", ID),
        _column("id", ID),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("ruleset", ID),
        _column("document", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("rewind", "book", "id", name="set_aside_closed_tables_key"),
    )
    op.create_table(
        "set_aside_entries",
        _column("rewind", WHOLE),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("token", sa.LargeBinary()),
        _column("ledger_seq", WHOLE),
        _column("archived_at", WHOLE),
        sa.PrimaryKeyConstraint("rewind", "source", "entry", name="set_aside_entries_key"),
    )
    op.create_table(
        "set_aside_ledger_rows",
        _column("rewind", WHOLE),
        _column("source", WHOLE),
        _column("seq", WHOLE),
        _column("book", ID),
        _column("commit_seq", WHOLE),
        _column("at", WHOLE),
        _column("kind", sa.Text()),
        _column("player", WHOLE, null=True),
        _column("amount", WHOLE),
        _column("currency", ID),
        _column("balance_after", WHOLE, null=True),
        _column("round_id", ID, null=True),
        _column("reference", ID, null=True),
        sa.PrimaryKeyConstraint("rewind", "source", "seq", name="set_aside_ledger_rows_key"),
    )
    op.create_table(
        "set_aside_round_players",
        _column("rewind", WHOLE),
        _column("book", ID),
        _column("round_id", ID),
        _column("player", WHOLE),
        _column("banked", sa.Boolean()),
        _column("bot", sa.Boolean()),
        _column("hands", WHOLE),
        _column("wins", WHOLE),
        _column("blackjacks", WHOLE),
        _column("pushes", WHOLE),
        _column("losses", WHOLE),
        _column("initial_bet", WHOLE),
        _column("staked", WHOLE),
        _column("returned", WHOLE),
        _column("net", WHOLE),
        sa.PrimaryKeyConstraint("rewind", "book", "round_id", "player", name="set_aside_round_players_key"),
    )
    op.create_table(
        "set_aside_rounds",
        _column("rewind", WHOLE),
        _column("book", ID),
        _column("id", ID),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("table_id", ID, null=True),
        _column("ruleset", ID),
        _column("currency", ID),
        _column("status", sa.Text()),
        _column("end_reason", sa.Text()),
        _column("banker", WHOLE, null=True),
        _column("created_at", WHOLE),
        _column("ended_at", WHOLE),
        _column("ended_on", ID),
        _column("initial_bets", WHOLE),
        _column("hands_net", WHOLE),
        _column("metadata", sa.Text(), null=True),
        _column("document", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("rewind", "book", "id", name="set_aside_rounds_key"),
    )
    op.create_table(
        "set_aside_table_steps",
        _column("rewind", WHOLE),
        _column("book", ID),
        _column("table_id", ID),
        _column("last_seq", WHOLE),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("at", WHOLE),
        _column("step", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("rewind", "book", "table_id", "last_seq", name="set_aside_table_steps_key"),
    )
    op.create_table(
        "set_aside_transfers",
        _column("rewind", WHOLE),
        _column("book", ID),
        _column("reference", ID),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("ledger_seq", WHOLE),
        _column("player", WHOLE),
        _column("direction", sa.Text()),
        _column("amount", WHOLE),
        _column("currency", ID),
        _column("metadata", sa.Text(), null=True),
        _column("balance_after", WHOLE),
        _column("created_at", WHOLE),
        sa.PrimaryKeyConstraint("rewind", "book", "reference", name="set_aside_transfers_key"),
    )
    op.create_table(
        "sources",
        _column("id", WHOLE),
        _column("book", ID),
        _column("position", WHOLE),
        _column("token", sa.LargeBinary()),
        _column("ledger_seq", WHOLE),
        _column("epoch", sa.Text()),
        _column("address", sa.Text()),
        _column("challenge", WHOLE, null=True),
        _column("answer", WHOLE, null=True),
        _column("expired_seq", WHOLE),
        _column("expired_at", WHOLE),
        _column("retired", sa.Boolean()),
        sa.PrimaryKeyConstraint("id", name="sources_key"),
    )
    op.create_index("sources_by_book", "sources", ["book"])
    op.create_table(
        "table_steps",
        _column("book", ID),
        _column("table_id", ID),
        _column("last_seq", WHOLE),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("at", WHOLE),
        _column("step", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("book", "table_id", "last_seq", name="table_steps_key"),
    )
    op.create_index("table_steps_by_entry", "table_steps", ["source", "entry"])
    op.create_table(
        "transfers",
        _column("book", ID),
        _column("reference", ID),
        _column("source", WHOLE),
        _column("entry", WHOLE),
        _column("ledger_seq", WHOLE),
        _column("player", WHOLE),
        _column("direction", sa.Text()),
        _column("amount", WHOLE),
        _column("currency", ID),
        _column("metadata", sa.Text(), null=True),
        _column("balance_after", WHOLE),
        _column("created_at", WHOLE),
        sa.PrimaryKeyConstraint("book", "reference", name="transfers_key"),
    )
    op.create_index("transfers_by_entry", "transfers", ["source", "entry"])
    op.create_index("transfers_by_player", "transfers", ["player", "created_at", "ledger_seq"])
    op.create_index("transfers_by_time", "transfers", ["book", "created_at", "ledger_seq"])
