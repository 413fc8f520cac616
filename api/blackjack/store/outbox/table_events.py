"""What a commit at a table adds to the outbox: feed events, and changes to its settings."""

from typing import Any

from msgspec.structs import replace

from blackjack.engine.events import Batch, SeatChanged, TableClosed
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table, TableSettings
from blackjack.engine.views.times import rfc3339
from blackjack.engine.views.view import table_view
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Change

LASTING_FIELDS = ("id", *TableSettings.__struct_fields__, "overflow_of", "created_at")
"""The fields of a table's view that describe its setup, and not the state of play."""


def add_creation_event(commit: Commit, table: Table) -> None:
    commit.add_to_outbox(Change(keys.table_settings(table.id)))
    commit.add_feed_event("table.created", _settings(commit, table))


def add_update_event(commit: Commit, table: Table) -> None:
    commit.add_to_outbox(Change(keys.table_settings(table.id)))
    commit.add_feed_event("table.updated", _settings(commit, replace(table, settings=table.coming_settings)))


def add_step_events(commit: Commit, table: Table, batch: Batch) -> None:
    if table.status == "closing":
        commit.add_to_outbox(Change(keys.table_settings(table.id)))
    for event in batch.events:
        if type(event) is SeatChanged and event.change == "joined":
            commit.add_feed_event("table.joined", {"table": table.id, "bot": event.bot}, event.player)
        elif type(event) is SeatChanged and event.change == "left":
            left = {"table": table.id, "bot": event.bot, "reason": event.reason}
            commit.add_feed_event("table.left", left, event.player)
        elif type(event) is TableClosed:
            commit.add_feed_event("table.closed", _settings(commit, table))


def add_turn_events(commit: Commit, before: Round | None, round: Round) -> None:
    """Adds `turn.awaited` once for each phase and hand, however many cards the hand then takes."""
    already = before.waiting_on() if before and before.status == round.status else []
    for player, hand in round.waiting_on():
        if (player, hand) not in already:
            deadline = None if round.deadline is None else rfc3339(round.deadline)
            turn = {"table": round.table, "round": round.id, "status": round.status, "deadline": deadline}
            party = round.party(player)
            commit.add_feed_event("turn.awaited", turn | {"bot": party is not None and party.bot}, player)


def _settings(commit: Commit, table: Table) -> dict[str, Any]:
    view = table_view(table, None, commit.snapshot.book.live)
    return {name: value for name, value in view.items() if name in LASTING_FIELDS}
