"""Changes a table's settings. An open round is played out under those that it opened with."""

from blackjack.engine.events import TableUpdated
from blackjack.engine.table.draft import TableDraft
from blackjack.engine.table.state import TableSettings


def change_settings(draft: TableDraft, settings: TableSettings) -> None:
    """Takes the settings at once between rounds, and otherwise keeps them for when the open round ends."""
    table = draft.table
    changed = [
        name
        for name in TableSettings.__struct_fields__
        if getattr(settings, name) != getattr(table.settings, name)
    ]
    if changed and draft.open_round_draft:
        table.next_settings = settings
        return
    table.settings, table.next_settings = settings, None
    if changed:
        draft.events.append(TableUpdated(changed, settings.ruleset))
