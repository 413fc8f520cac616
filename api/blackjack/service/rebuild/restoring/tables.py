"""Restoring open tables, with nobody seated, new seeds and new invite codes."""

from blackjack.archive.rebuilding import records
from blackjack.engine.carryover import Carryover
from blackjack.engine.commands import Close
from blackjack.engine.table.state import Table
from blackjack.service.core.hosts import TableHost, new_seed
from blackjack.service.core.invitations import let_in
from blackjack.service.funding.step import post_payouts
from blackjack.service.rebuild.rebuild import Rebuild
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.records import Invite, TableGroup, TableSetup
from blackjack.store.history import inspection
from blackjack.store.play import invites, table_groups
from blackjack.store.rebuilding.writing import Writes
from blackjack.store.saving import table_indexes, table_links
from blackjack.store.snapshot import load


def restore_tables(rebuild: Rebuild) -> None:
    snapshot, private = load(rebuild.redis, rebuild.book, []), 0
    for rows in records.open_tables(rebuild.database, rebuild.source):
        writes, owned = Writes(rebuild.redis, rebuild.book), []
        codes: set[str] = set()
        for row in rows:
            setup = _setup_of(row.id, row.document)
            table = Table(
                row.id,
                setup.settings,
                Carryover(new_seed(snapshot)),
                setup.created_at,
                seq=row.seq or 0,
                idle_since=row.at or 0,
                overflow_of=setup.overflow_of,
                owner=row.owner,
            )
            if table.settings.private and not table.overflow_of:
                table.invite_code = _unused_code(rebuild, codes)
                private += not setup.is_closing
            if table.owner:
                owned.append(table)
            _write(writes, table, rebuild.now)
            rebuild.restored["open tables"] += not setup.is_closing
        writes.send()
        for table in owned:
            _let_owner_in(rebuild, table)
    if private:
        rebuild.left_to_do.append(
            f"Private tables have new invite codes ({private:,} of them). Pass on those of your own tables. "
            "A player who created a table sees its code on sitting down."
        )


def finish_closing_tables(rebuild: Rebuild) -> None:
    """Closes the tables that were waiting for their round to end. It must follow the rounds' refunds."""
    for rows in records.open_tables(rebuild.database, rebuild.source):
        for id in (row.id for row in rows if _setup_of(row.id, row.document).is_closing):
            with rebuild.commit([keys.table(id)]) as commit:
                TableHost(commit.snapshot.need(keys.table(id), Table)).play(commit, None, [Close()])
                post_payouts(commit)


def _setup_of(id: str, document: bytes) -> TableSetup:
    return codec.unpack_document(f"{keys.table(id)} in the archive", document, TableSetup)


def _unused_code(rebuild: Rebuild, drawn: set[str]) -> str:
    """`drawn` has the codes that are not yet in Redis, and gains this one."""
    while True:
        code = invites.new_code()
        if code not in drawn and not inspection.exists(rebuild.redis, rebuild.book, keys.invite(code)):
            drawn.add(code)
            return code


def _write(writes: Writes, table: Table, now: int) -> None:
    name, member = keys.table(table.id), ids.member(table.id)
    writes.put(name, table, table_links(table))
    group = keys.overflow_tables(table.group_id)
    for index in table_indexes(table):
        writes.index(index, member, table_groups.rank(table, None) if index == group else 0)
    # The trimmer drops a test table that nobody uses.
    writes.index(keys.TABLES_TO_TRIM, member, max(table.created_at, table.idle_since))
    if table.invite_code:
        writes.put(keys.invite(table.invite_code), Invite(table.id))
    if table.settings.overflow and not table.overflow_of:
        writes.put(keys.table_group(table.id), TableGroup(table.id, table.settings, table.invite_code))
    # The table's settings may be older than its group's or its game's. A deadline of now has the sweeper
    # update them.
    deadline = now if table.overflow_of or table.settings.game else table.deadline(None)
    if deadline is not None:
        writes.index(keys.DEADLINES, name, deadline)


def _let_owner_in(rebuild: Rebuild, table: Table) -> None:
    """Lets the table's owner in without its new code. Everyone else needs the code."""
    assert table.owner is not None
    with rebuild.commit([keys.account(table.owner)]) as commit:
        account = commit.snapshot.account(table.owner)
        if account and not account.erasure:
            let_in(commit, table.owner, table)
