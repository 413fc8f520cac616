"""The stored records of rounds, tables, rule sets and the receipts of requests.

Records are stored by position, so add fields at the end, with defaults.
"""

from msgspec import Raw

from blackjack.engine.events import Batch
from blackjack.engine.round import Fact, Round
from blackjack.engine.rules import Rules
from blackjack.engine.table.state import TableSettings


class MoveReceipts(Fact, frozen=True):
    """The receipts of one caller's moves in a round. `store/receipts.py` packs them."""

    player: str | None
    """None for the operator."""
    packed: bytes


class RoundRecord(Fact, frozen=True):
    round: Round
    log: list[Raw]
    """An encoded `Batch` for each step, left packed because a move only adds to it."""
    receipts: list[MoveReceipts] = []


class Receipt(Fact, frozen=True):
    """Proof that a request was carried out. It points at the resource rather than copying the response.

    The compact forms in `store/receipts.py` keep only the first bytes of `commit` and `fingerprint`.
    """

    commit: bytes
    fingerprint: bytes
    status: int
    resource: str
    first_seq: int
    player: str | None = None
    """The player whose Idempotency-Key this is, so that erasing the player can find the receipt."""


class TableGroup(Fact, frozen=True):
    """Exists while a group's first table is open. Deleting it closes all the group's overflow tables."""

    first: str
    settings: TableSettings | None = None
    """The first table's settings, once the operator has changed them, for the overflow tables to follow."""
    invite_code: str | None = None


class TableSetup(Fact, frozen=True):
    """What SQL keeps of an open table, so that a rebuild can open it again. It has no seat, seed or code."""

    settings: TableSettings
    created_at: int
    overflow_of: str | None
    is_closing: bool


class TableLogEntry(Fact, frozen=True):
    round: str | None
    batch: Batch


class Invite(Fact, frozen=True):
    """The table that an invite code is for."""

    table: str


class Ruleset(Fact, frozen=True):
    rules: Rules | None
    """None when this only records that a built-in rule set was archived."""
    archived: bool = False
