"""Exporting the ledger a page at a time. No connection or transaction is held between pages."""

from collections.abc import Iterator
from typing import NamedTuple

from blackjack.engine.views.view import View
from blackjack.redis_client import Unavailable
from blackjack.service.core.caller import Request
from blackjack.service.core.load_from_archive import trimmed_history
from blackjack.service.history.ledger import LedgerFilter, read_ledger
from blackjack.service.history.ledger_reader import LedgerReader
from blackjack.store import keys
from blackjack.store.outbox.link import read_link

AT_ONCE = 500


class LedgerExport(NamedTuple):
    rewinds: int
    pages: Iterator[list[View]]
    """Read lazily. It raises an error if it cannot give every row."""


class _LedgerVersion(NamedTuple):
    """Values that change if the ledger goes back, after which its row numbers may be used again."""

    source: int | None
    rewinds: int
    last_seq: int

    @classmethod
    def read(cls, request: Request) -> "_LedgerVersion":
        redis, book = request.redis, request.caller.book
        link, head = read_link(redis, book), redis.call("GET", book.key(keys.LEDGER_HEAD))
        last_seq = int(head.partition(b"-")[0]) if head else 0
        return cls(link.source, link.rewinds, last_seq) if link else cls(None, 0, last_seq)

    def leads_to(self, later: "_LedgerVersion") -> bool:
        is_same = self.source in (None, later.source) and self.rewinds == later.rewinds
        return is_same and self.last_seq <= later.last_seq


def export_ledger(request: Request, wanted: LedgerFilter) -> LedgerExport:
    """The rows up to the ledger's present end. The first page is read now, so that it can be refused."""
    version, wanted = _LedgerVersion.read(request), wanted._replace(limit=AT_ONCE)
    return LedgerExport(version.rewinds, _pages(request, wanted, version, _read(request, wanted, version)))


def _pages(
    request: Request, wanted: LedgerFilter, version: _LedgerVersion, rows: list[View]
) -> Iterator[list[View]]:
    reader = LedgerReader(request.redis, request.caller.book, lambda: trimmed_history(request))
    while True:
        yield [row for row in rows if row["seq"] <= version.last_seq]
        if len(rows) < wanted.limit or rows[-1]["seq"] >= version.last_seq:
            return
        # Time never goes back along the ledger. Without `since`, a page also checks that it follows the last.
        wanted = wanted._replace(after=rows[-1]["seq"], since=0)
        rows = _read(request, wanted, version)
        if not request.caller.book.live and reader.last_expired().last_seq > wanted.after:
            raise Unavailable("Ledger rows expired before their export reached them.")


def _read(request: Request, wanted: LedgerFilter, version: _LedgerVersion) -> list[View]:
    rows: list[View] = read_ledger(request, wanted)["data"]
    if not version.leads_to(_LedgerVersion.read(request)):
        raise Unavailable("The ledger went back while it was being exported.")
    return rows
