"""Changes a table's settings. An open round is played out under those that it opened with."""

from blackjack.engine.events import TableUpdated
from blackjack.engine.table.draft import TableDraft
from blackjack.engine.table.state import LABELS, TableSettings


def change_settings(draft: TableDraft, settings: TableSettings) -> None:
    """Takes the settings at once, apart from those that must wait for an open round to end."""
    table = draft.table
    now = table.settings.taking(LABELS, settings) if draft.open_round_draft else settings
    changed = [
        name
        for name in TableSettings.__struct_fields__
        if getattr(now, name) != getattr(table.settings, name)
    ]
    table.settings, table.next_settings = now, None if now == settings else settings
    if changed:
        draft.events.append(TableUpdated(changed, now.ruleset))
