"""Audits wallets: each balance matches its ledger rows, and the money in play matches the open rounds."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from blackjack.service.audit.money.entries import entries_of
from blackjack.service.audit.money.external_wallets import pending_flaws
from blackjack.service.audit.money.losses import loss_flaws
from blackjack.service.audit.scope import ARCHIVED_ROWS_AT_ONCE, Finding, Scope
from blackjack.store import keys
from blackjack.store.format import codec, tournaments
from blackjack.store.format.codec import Unreadable
from blackjack.store.format.records import RoundRecord
from blackjack.store.history import inspection, ledger
from blackjack.store.history.inspection import Holdings
from blackjack.store.history.ledger import Entry, Row
from blackjack.store.snapshot import IN_PLAY


def check_wallets(scope: Scope) -> Iterator[Finding]:
    for page in inspection.index_pages(scope.redis, scope.book, keys.PLAYERS):
        being_erased = scope.for_next_page().being_erased
        # An erasure may have ended since the page was read.
        erased = inspection.absent_from(scope.redis, scope.book, keys.PLAYERS, page)
        players = [player for player in page if player not in being_erased and player not in erased]
        accounts = inspection.documents(scope.redis, scope.book, [*map(keys.account, players)])
        yield from (scope.fault(name, "is missing") for name, data in accounts.items() if data is None)
        for player in players:
            scope.checked["players"] += 1
            name = keys.wallet(player)
            flaws = _flaws(scope, player, accounts[keys.account(player)])
            if scope.external_currencies:
                flaws = chain(flaws, pending_flaws(scope, player))
            yield from scope.guarded(name, (scope.fault(name, flaw) for flaw in flaws))


class _Statement:
    """A player's balances, as their rows add up."""

    def __init__(self, player: str) -> None:
        self._player = player
        self.open_at(0, {})

    def open_at(self, seq: int, balances: dict[str, int] | None) -> None:
        """Starts again after row `seq`. If `balances` is None, each one is taken from its next row."""
        self.seq = seq
        self._balances = dict(balances or {})
        self._whole = balances is not None

    def expected(self, currency: str) -> int | None:
        """The balance by the rows so far. None if it is unknown, as after an entry that cannot be read."""
        return self._balances.get(currency, 0 if self._whole else None)

    def add(self, entry: Entry) -> Iterator[str]:
        self.seq = entry.last_seq
        try:
            rows = [row for row in entry.rows() if row.posting.player == self._player]
        except Unreadable as error:
            self._balances, self._whole = {}, False
            yield f"cannot be checked throughout: {error}"
            return
        if not rows:
            yield f"lists {entry.name}, which does not name it"
        yield from self.add_rows(rows)

    def add_rows(self, rows: list[Row]) -> Iterator[str]:
        for row in rows:
            currency, recorded = row.posting.currency, row.balance_after or 0
            before = self.expected(currency)
            if before is not None and (due := before + row.posting.wallet_change) != recorded:
                yield f"had {recorded} {currency} after ledger row {row.seq}, but its rows come to {due}"
            elif recorded < 0:
                yield f"was overdrawn by ledger row {row.seq}"
            # Going on from the recorded balance reports a fault once, where it began.
            self._balances[currency] = recorded

    def compare(self, wallet: dict[str, int], state: str = "available") -> Iterator[str]:
        for currency in sorted({*self._balances, *(field for field in wallet if ":" not in field)}):
            available, due = wallet.get(currency, 0), self.expected(currency)
            if due not in (None, available):
                yield f"has {available} {currency} {state}, but its ledger comes to {due}"


def _flaws(scope: Scope, player: str, stored_account: bytes | None) -> Iterator[str]:
    redis, book = scope.redis, scope.book
    statement = _Statement(player)
    yield from _carry_forward(scope, statement, player, *inspection.opening_balances(redis, book, player))
    holdings = inspection.holdings(redis, book, player)
    while True:
        entries = ledger.page(redis, book, statement.seq, inspection.PAGE, player)
        opened, balances = inspection.opening_balances(redis, book, player)
        if opened > statement.seq:
            # Rows that are not yet added up have been trimmed, perhaps beyond where the wallet was read.
            yield from _carry_forward(scope, statement, player, opened, balances)
            holdings = inspection.holdings(redis, book, player)
            continue
        for entry in entries:
            if entry.last_seq <= holdings.last_seq:
                yield from statement.add(entry)
        if statement.seq >= holdings.last_seq or len(entries) < inspection.PAGE:
            break
    yield from statement.compare(holdings.wallet)
    yield from _in_play_flaws(scope, player, holdings)
    yield from loss_flaws(scope, player, stored_account, holdings)


def _carry_forward(
    scope: Scope, statement: _Statement, player: str, opened: int, balances: dict[str, int]
) -> Iterator[str]:
    """Adds the player's trimmed rows from the archive. They must come to the opening balances in Redis."""
    history = scope.history() if opened > statement.seq else None
    while history and statement.seq < opened:
        rows = history.ledger(statement.seq, opened, ARCHIVED_ROWS_AT_ONCE, player)
        gone = scope.last_expired().last_seq
        if gone > statement.seq:
            statement.open_at(gone, None)
            continue
        yield from statement.add_rows(rows)
        statement.seq = rows[-1].seq if len(rows) == ARCHIVED_ROWS_AT_ONCE else opened
    if history and statement.seq == opened:
        yield from statement.compare(balances, "as its opening balance")
    statement.open_at(opened, balances)


def _in_play_flaws(scope: Scope, player: str, holdings: Holdings) -> Iterator[str]:
    held: Counter[str] = Counter()
    for name, data in holdings.open_rounds.items():
        try:
            round = codec.unpack_document(name, data or b"", RoundRecord).round
        except Unreadable:
            yield f"may have money in {name}, which cannot be read"
            return
        if round.is_open and not round.tournament and (party := round.party(player)):
            held[round.currency + IN_PLAY] += party.held
    entries = entries_of(scope, player)
    for entry, tournament in entries:
        held[tournament.currency + IN_PLAY] += tournament.buy_in if entry.settled_at is None else 0
    holders = "open rounds and buy-ins" if entries else "open rounds"
    for field in sorted({*held, *(field for field in holdings.wallet if IN_PLAY in field)}):
        in_play = holdings.wallet.get(field, 0)
        if in_play != held[field] and _is_current(scope, player, holdings, entries):
            yield f"has {in_play} {field.removesuffix(IN_PLAY)} in play, but its {holders} hold {held[field]}"


def _is_current(
    scope: Scope,
    player: str,
    holdings: Holdings,
    entries: list[tuple[tournaments.Entry, tournaments.Tournament]],
) -> bool:
    """Whether the player's wallet and tournament entries are still as they were read.

    They are not read at one instant, so an entry may have begun or ended in between.
    """
    if entries_of(scope, player) != entries:
        return False
    return not entries or inspection.holdings(scope.redis, scope.book, player) == holdings
