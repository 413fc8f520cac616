"""Changes a table's settings. An open round keeps the settings that it opened with."""

from blackjack.engine.events import TableUpdated
from blackjack.engine.table.draft import TableDraft
from blackjack.engine.table.state import TableSettings


def change_settings(draft: TableDraft, settings: TableSettings) -> None:
    """Applies the settings now, or when the open round ends if there is one."""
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
