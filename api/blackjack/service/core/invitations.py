"""Records, in a player's account, which private tables they have been let in to."""

from msgspec.structs import replace

from blackjack.engine.table.state import Table
from blackjack.service.core.accounts import account_of
from blackjack.store.commit import Commit
from blackjack.store.saving import save_account

MOST_INVITATIONS = 50
"""An account remembers this many private tables. To return to an older one takes its code again."""


def let_in(commit: Commit, player: str, table: Table) -> None:
    account = account_of(commit, player)
    if table.group_id not in account.invited_to:
        latest = [*account.invited_to, table.group_id][-MOST_INVITATIONS:]
        save_account(commit, replace(account, invited_to=latest))


def shut_out(commit: Commit, player: str, table: Table) -> None:
    account = commit.snapshot.account(player)
    if account and table.group_id in account.invited_to:
        others = [id for id in account.invited_to if id != table.group_id]
        save_account(commit, replace(account, invited_to=others))
