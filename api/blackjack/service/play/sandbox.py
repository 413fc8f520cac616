"""Lets a test choose the cards of the next deal, in test mode only."""

from msgspec.structs import asdict, replace

from blackjack.engine.carryover import Stack
from blackjack.service.core.accounts import account_of
from blackjack.service.core.caller import Reply, Request
from blackjack.service.core.hosts import Host, SoloHost, TableHost
from blackjack.service.core.presenting import readable_table
from blackjack.service.transaction import Effect, transact
from blackjack.store import keys
from blackjack.store.commit import Commit


def stack_shoe(request: Request, stack: Stack, player: str | None, table: str | None) -> Reply:
    """Chooses the cards of the next deal for one player or one table."""
    name = keys.account(player) if player else keys.table(table or "")

    def decide(commit: Commit) -> Effect:
        host: Host
        if player:
            host = SoloHost(account_of(commit, player))
        else:
            host = TableHost(readable_table(commit.snapshot, request.caller, table or ""))
        host.save_carryover(commit, replace(host.carryover, stack=stack))
        return Effect(name, 201)

    return transact(request, [name], decide, lambda *_: {"player": player, "table": table, **asdict(stack)})
