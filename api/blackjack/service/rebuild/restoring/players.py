"""Restoring players: their accounts with new seeds, their protections, balances and counted losses."""

from functools import partial

from blackjack.archive.rebuilding import players, records
from blackjack.archive.rebuilding.players import ArchivedPlayer
from blackjack.engine.carryover import Carryover
from blackjack.engine.solo import Solo
from blackjack.service.core.hosts import new_seed
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store import keys
from blackjack.store.format.records import Account, Erasure
from blackjack.store.rebuilding.writing import Writes
from blackjack.store.snapshot import LOST, load


def restore_players(rebuild: Rebuild) -> None:
    writes, snapshot = Writes(rebuild.redis, rebuild.book), load(rebuild.redis, rebuild.book, [])
    read, after = partial(players.page, source=rebuild.source, size=records.PAGE), 0
    while page := rebuild.database.ask(partial(read, after=after)):
        for player in page:
            # A new test account gets free coins. If a rewind lost those, the player is left out, so that they
            # get the coins again when they next play.
            if rebuild.book.live or player.balances or player.protections or player.erased_at:
                _write(writes, player, Account(player.id, Solo(Carryover(new_seed(snapshot)))))
                rebuild.restored["players"] += 1
        writes.send()
        after = page[-1].number


def _write(writes: Writes, player: ArchivedPlayer, account: Account) -> None:
    id, erased_at = player.id, player.erased_at
    if erased_at is not None:
        account = Account(id, account.solo, erasure=Erasure(id, erased_at, erased_at))
    elif player.protections:
        account = account.with_protections(player.protections)
        if account.erasure:
            writes.index(keys.ERASURES, id, account.erasure.after)
    writes.put(keys.account(id), account, [keys.wallet(id)])
    writes.index(keys.PLAYERS, id)
    lost = {currency + LOST: amount for currency, amount in player.lost.items() if amount}
    writes.set_fields(keys.wallet(id), player.balances | lost)
    if player.balances:
        writes.set_fields(keys.opening_balances(id), {"seq": player.last_seq, **player.balances})
