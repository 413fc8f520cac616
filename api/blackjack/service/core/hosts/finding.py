"""Finds the host of a round, or of any document that can have a deadline."""

from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.service.core.hosts.base import Host
from blackjack.service.core.hosts.entry import EntryHost
from blackjack.service.core.hosts.solo import SoloHost
from blackjack.service.core.hosts.table import TableHost
from blackjack.store import keys
from blackjack.store.format.records import Account
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.play.tournaments import entry_of
from blackjack.store.snapshot import Snapshot


def host_of(snapshot: Snapshot, round: Round) -> Host:
    if round.table:
        return TableHost(snapshot.need(keys.table(round.table), Table))
    # An ended round can outlast its entry, and is then only ever read.
    if round.entry and (round.is_open or snapshot.get(keys.entry(round.entry), Entry)):
        return _entry_host(snapshot, snapshot.need(keys.entry(round.entry), Entry))
    return SoloHost(snapshot.need(keys.account(round.parties[0].player), Account))


def _entry_host(snapshot: Snapshot, entry: Entry) -> Host:
    return EntryHost(entry, snapshot.need(keys.tournament(entry.tournament), Tournament))


def _host_of_round(snapshot: Snapshot, id: str) -> tuple[Host | None, Round | None]:
    round = snapshot.round(id)
    return (host_of(snapshot, round), round) if round else (None, None)


def _host_of_table(snapshot: Snapshot, id: str) -> tuple[Host | None, Round | None]:
    table = snapshot.table(id)
    return (TableHost(table), snapshot.round(table.round)) if table else (None, None)


def _host_of_account(snapshot: Snapshot, player: str) -> tuple[Host | None, Round | None]:
    account = snapshot.account(player)
    return (SoloHost(account) if account else None), None


def _host_of_entrant(snapshot: Snapshot, ids: str) -> tuple[Host | None, Round | None]:
    tournament, _, player = ids.partition(":")
    entry = entry_of(snapshot, tournament, player)
    return (_entry_host(snapshot, entry), snapshot.round(entry.round)) if entry else (None, None)


HOST_FINDERS = {
    "round": _host_of_round,
    "table": _host_of_table,
    "player": _host_of_account,
    "entrant": _host_of_entrant,
}
"""How to find the host of each kind of document. Requests and the sweeper catch up every kind listed here."""
HOSTED = tuple(f"{kind}:" for kind in HOST_FINDERS)
"""Key prefixes of the documents that can have overdue deadlines."""


def host_named(snapshot: Snapshot, name: str) -> tuple[Host | None, Round | None]:
    """The host of the named document, and its round: the one that is named, or else the host's latest."""
    kind, id = keys.parse(name)
    find = HOST_FINDERS.get(kind)
    return find(snapshot, id) if find else (None, None)
