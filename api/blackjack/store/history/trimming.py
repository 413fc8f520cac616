"""Deleting old history from Redis. Each write is one short script, which runs even when Redis is full.

`mark_token` proves that the archive has the history: it is the token of the outbox entry at the book's mark,
as just read from the archive. A write does nothing and returns False if the book's own token differs. Without
a token, it does nothing if the book has an archive at all.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

from blackjack.engine.round import Round
from blackjack.engine.table.state import Table
from blackjack.redis_client import Redis, Script
from blackjack.store import keys
from blackjack.store.format import ids
from blackjack.store.format.free_bets import FreeBetGrant
from blackjack.store.format.tournaments import Entry
from blackjack.store.history.ledger import Row
from blackjack.store.keys import Book
from blackjack.store.lua import script
from blackjack.store.play import free_bets
from blackjack.store.saving import round_indexes, table_indexes

_TRANSFERS, _GRANTS = (
    script(f"trimming/{job}", "trimming/guard", "trimming/references") for job in ("transfers", "free_bets")
)
_LEDGER, _ROUNDS, _EVENTS, _TABLE = (
    script(f"trimming/{job}", "trimming/guard") for job in ("ledger", "rounds", "events", "table")
)


def drop_entries(
    redis: Redis, book: Book, mark: int, entries: Sequence[Sequence[Row]], mark_token: bytes = b""
) -> bool:
    """Trims `entries`, which follow ledger row `mark`. False if another worker has trimmed them first."""
    grants: Counter[str] = Counter()
    changes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    last_seqs: dict[str, int] = {}
    for rows in entries:
        for posting in (row.posting for row in rows):
            if posting.kind == "grant":
                grants[posting.currency] += posting.amount
            if posting.player is not None:
                # Sums are carried forward, since a recorded balance could hide a fault from the audit.
                changes[posting.player][posting.currency] += posting.wallet_change
                last_seqs[posting.player] = rows[-1].seq

    last = entries[-1][-1]
    names = [keys.LEDGER, keys.TRIMMED]
    args = [mark, *_carried_forward(last.seq, grants)]
    for player, change in changes.items():
        names += (keys.player_ledger(player), keys.opening_balances(player))
        args += _carried_forward(last_seqs[player], change)
    return _trim(redis, book, mark_token, _LEDGER, names, [*args, last.at])


def _carried_forward(seq: int, amounts: Counter[str]) -> list[str | int]:
    args: list[str | int] = [seq, len(amounts)]
    for currency, amount in amounts.items():
        args += (currency, amount)
    return args


def drop_referenced(redis: Redis, book: Book, rounds: Mapping[str, str | None], mark_token: bytes) -> bool:
    """Deletes documents whose names must stay used. `rounds` has each one's round by name, or None."""
    names: list[str] = []
    args: list[str | int] = []
    for name, round in rounds.items():
        digest, buckets = keys.reference_digest(name)
        names += (name, *buckets, keys.round_adjustments(round or ""))
        args += (digest, keys.parse(name)[1], ids.member(round) if round else "")
    return not names or _trim(redis, book, mark_token, _TRANSFERS, names, [len(buckets), *args])


def drop_grants(
    redis: Redis, book: Book, grants: Sequence[tuple[FreeBetGrant, bytes]], mark_token: bytes
) -> bool:
    """Deletes grants of free bets. Each comes with its head as it was read, and stays if that has changed."""
    names: list[str] = []
    args: list[bytes | str | int] = []
    for grant, head in grants:
        name, indexes = keys.free_bet(grant.reference), free_bets.index_scores(grant)
        digest, buckets = keys.reference_digest(name)
        names += (name, *buckets, *indexes)
        args += (head, digest, free_bets.member_of(grant.created_at, grant.reference))
    return not names or _trim(redis, book, mark_token, _GRANTS, names, [len(buckets), len(indexes), *args])


def was_dropped(redis: Redis, book: Book, names: Sequence[str]) -> list[bool]:
    """Whether each transfer or adjustment was trimmed, leaving a digest so that its reference stays used."""
    digests = [*map(keys.reference_digest, names)]
    asked = [("SISMEMBER", book.key(bucket), digest) for digest, buckets in digests for bucket in buckets]
    hits = iter(redis.gather(asked))
    return [sum(islice(hits, len(buckets))) > 0 for _, buckets in digests]


def drop_rounds(redis: Redis, book: Book, rounds: Sequence[Round], mark_token: bytes = b"") -> bool:
    names: list[str] = []
    members: list[str] = []
    for round in rounds:
        indexes = round_indexes(round)
        names += (keys.round(round.id), keys.round_log(round.id), *indexes)
        members += ("", "", *[ids.member(round.id)] * len(indexes))
    return not names or _trim(
        redis, book, mark_token, _ROUNDS, names, [*members, "newest_round", max(members)]
    )


def drop_tournament_entries(
    redis: Redis, book: Book, member: str, entries: Sequence[Entry], mark_token: bytes
) -> bool:
    """Deletes some entries of the tournament with this member, whose own document has gone already."""
    names: list[str] = []
    members: list[str] = []
    for entry in entries:
        id, player = entry.tournament, entry.player
        indexes = (keys.tournament_entries(id), keys.standings(id), keys.player_entries(player))
        names += (keys.entry(entry.id), keys.entrant(id, player), *indexes)
        members += ("", "", *[ids.member(entry.id)] * len(indexes))
    return _trim(redis, book, mark_token, _ROUNDS, names, [*members, "newest_tournament", member])


def unlist_tournament(redis: Redis, book: Book, member: str, mark_token: bytes) -> bool:
    """The last step in trimming a tournament. Until then, its member shows that entries may be left."""
    return _trim(redis, book, mark_token, _ROUNDS, [keys.TOURNAMENTS], [member, "newest_tournament", member])


def drop_events(redis: Redis, book: Book, table: str, last_seq: int, mark_token: bytes = b"") -> bool:
    return _trim(redis, book, mark_token, _EVENTS, [keys.table_events(table)], [last_seq + 1])


def drop_table(redis: Redis, book: Book, table: Table, head: bytes, mark_token: bytes = b"") -> bool:
    """Deletes the table if it is unchanged, and its events, rounds and overflow tables have gone."""
    names = [
        keys.table(table.id),
        keys.table_events(table.id),
        keys.table_rounds(table.id),
        keys.overflow_tables(table.id),
        keys.table_group(table.id),
        keys.invite(table.invite_code or ""),
        keys.DEADLINES,
        keys.TABLES_TO_TRIM,
        *table_indexes(table),
    ]
    return _trim(redis, book, mark_token, _TABLE, names, [head, ids.member(table.id), keys.table(table.id)])


def _trim(
    redis: Redis,
    book: Book,
    mark_token: bytes,
    job: Script,
    names: Sequence[str],
    args: Sequence[bytes | str | int],
) -> bool:
    if book.live and not mark_token:
        raise ValueError("A live book is never trimmed without an archive.")
    return bool(redis.run(job, [book.key(name) for name in (keys.ARCHIVE, *names)], (mark_token, *args)))
