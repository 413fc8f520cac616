"""The stored records other than the engine's state.

They are stored by position: add fields at the end, with defaults.
"""

from typing import Any, Literal, TypeAlias

from msgspec import Raw
from msgspec.structs import asdict, replace

from blackjack.engine.bets.loss_limits import LossLimits
from blackjack.engine.events import Batch
from blackjack.engine.money import MovementKind
from blackjack.engine.round import Fact, Round
from blackjack.engine.rules import Rules
from blackjack.engine.solo import Solo
from blackjack.engine.table.state import TableSettings
from blackjack.outbound.headers import NO_HEADERS, SecretHeaders
from blackjack.outbound.signing import Secrets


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


ActorType: TypeAlias = Literal["key", "token", "clock", "system"]


class Actor(Fact, frozen=True):
    """Who caused a commit."""

    type: ActorType
    key: str | None = None
    player: str | None = None
    request: bytes | None = None
    """The random part of the request's id."""
    name: str | None = None
    """The person, if they came into the console by a link that named them."""


class Suspension(Fact, frozen=True):
    since: int
    until: int | None
    reason: str | None = None
    """Why the player was suspended. Only the operator sees it."""

    def holds_at(self, now: int) -> bool:
        return self.until is None or self.until > now

    def outlasts(self, other: "Suspension") -> bool:
        return other.until is not None and self.holds_at(other.until)


class Erasure(Fact, frozen=True):
    alias: str
    asked_at: int
    after: int
    asked_by: Actor | None = None


class Protections(Fact, frozen=True):
    """The fields of an `Account` that SQL keeps a copy of, because play must not go on without them."""

    suspension: Suspension | None = None
    exclusion: Suspension | None = None
    limits: dict[str, LossLimits] = {}
    banned_from: list[str] = []
    token_generation: int = 0
    erasure: Erasure | None = None
    changed_at: dict[str, int] = {}


class Account(Fact, frozen=True):
    """A player, apart from their wallet."""

    player: str
    solo: Solo
    suspension: Suspension | None = None
    token_generation: int = 0
    """Raising this number revokes all the player's existing tokens."""

    erasure: Erasure | None = None
    """Set on the account of an erased player's alias, so that nothing is ever written for the alias."""
    bot_seats: int = 0
    """At how many tables the player sits as a bot. While it is above 0, nobody else may act as them."""
    banned_from: list[str] = []
    """Ids of tables. A ban from a table group is kept under the id of its first table."""
    exclusion: Suspension | None = None
    """A suspension that can only be lengthened."""
    limits: dict[str, LossLimits] = {}
    """The player's loss limits, by currency."""
    invited_to: list[str] = []
    """The private tables that the player was let in to, oldest first. A group is under its first table."""
    changed_at: dict[str, int] = {}
    """When each protection was last set or lifted, by the names in `protections.py`."""

    @property
    def protections(self) -> Protections:
        return Protections(
            self.suspension,
            self.exclusion,
            self.limits,
            self.banned_from,
            self.token_generation,
            self.erasure,
            self.changed_at,
        )

    def with_protections(self, protections: Protections) -> "Account":
        return replace(self, **asdict(protections))

    def suspension_at(self, now: int) -> Suspension | None:
        """Of their suspension and their exclusion, the one that ends later."""
        suspension, exclusion = self.suspension, self.exclusion
        if exclusion and not (suspension and suspension.outlasts(exclusion)):
            suspension = exclusion
        return suspension if suspension and suspension.holds_at(now) else None

    def exclusion_at(self, now: int) -> Suspension | None:
        return self.exclusion if self.exclusion and self.exclusion.holds_at(now) else None


class Token(Fact, frozen=True):
    player: str
    generation: int
    expires_at: int
    rulesets: list[str] | None = None
    currencies: list[str] | None = None
    display_name: str | None = None
    banks: list[str] | None = None
    hints: bool = True
    session: str | None = None
    """The operator's own id for the player's session, which is sent to its external wallet."""
    games: list[str] | None = None
    """The only games that it may play. It then has no `rulesets`, `currencies` or `banks`."""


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


class Invite(Fact, frozen=True):
    """Leads from an invite code to its table."""

    table: str


class Ruleset(Fact, frozen=True):
    rules: Rules | None
    """None when this only records that a built-in rule set was archived."""
    archived: bool = False


class Webhook(Fact, frozen=True):
    id: str
    url: str
    types: list[str]
    """The types of event to deliver. Empty means all types."""
    max_batch: int
    secrets: Secrets
    created_at: int
    after: int
    """The position in the feed at which the webhook began, or to which it was last moved."""
    moved_us: int = 0
    resumed_us: int = 0
    """When the webhook was last resumed. `moved_us` is when it was last given an `after`."""
    paused: bool = False
    headers: SecretHeaders = NO_HEADERS
    needs_secret: bool = False
    needs_headers: bool = False
    """It was restored from the archive, which has neither. Nothing is sent until it has both again."""

    @property
    def waiting_for(self) -> list[str]:
        return ["secret"] * self.needs_secret + ["headers"] * self.needs_headers


class Webhooks(Fact, frozen=True):
    all: list[Webhook]


class WebhookAttempt(Fact, frozen=True):
    """One try at a webhook. Nothing of the reply is kept but its status."""

    at: int
    duration_ms: int
    status: int | None
    error: str | None
    events: int
    first_seq: int | None
    last_seq: int | None
    """Both seqs are None for a test, whose event is not in the feed."""


class TransferRecord(Fact, frozen=True):
    """Money that the operator moved into or out of a wallet."""

    reference: str
    player: str
    direction: Literal["in", "out"]
    amount: int
    currency: str
    metadata: dict[str, str]
    created_at: int


class Adjustment(Fact, frozen=True):
    """Money that the house paid a player of an ended round, to compensate them."""

    reference: str
    round: str
    player: str
    amount: int
    reason: str | None
    """Only the operator sees it. It is None once the player has been erased."""
    currency: str
    ruleset: str
    game: str | None
    bot: bool
    """Whether the player played the round as a bot."""
    created_at: int


class ExternalCurrencies(Fact, frozen=True):
    salt: bytes
    """The key of the hash that makes the ids of closing credits."""
    currencies: list[str]


WaitsFor: TypeAlias = Literal["secret", "headers"]


class ExternalWallet(Fact, frozen=True):
    currency: str
    url: str
    secrets: Secrets
    created_at: int
    detached: bool = False
    """True from `blackjack archive detach` until the wallet is set again. It is not called meanwhile."""
    headers: SecretHeaders = NO_HEADERS
    needs_secret: bool = False
    """True if it was restored from SQL, which has no secrets, and has not been rotated since."""
    missing_headers: tuple[str, ...] = ()
    """The names of the headers that it had before it was restored, until it is given headers again."""

    @property
    def waiting_for(self) -> list[WaitsFor]:
        lacks: dict[WaitsFor, object] = {"secret": self.needs_secret, "headers": self.missing_headers}
        return [what for what, is_lacking in lacks.items() if is_lacking]

    @property
    def is_paused(self) -> bool:
        return self.detached or bool(self.waiting_for)

    @property
    def header_names(self) -> list[str]:
        return self.headers.names or [*self.missing_headers]


DebitReason: TypeAlias = Literal["bet", "double", "split", "insurance", "cover", "buy_in"]
CreditReason: TypeAlias = Literal["payout", "refund", "adjustment", "prize"]
CallReason: TypeAlias = Literal[DebitReason, CreditReason]


class Purpose(Fact, frozen=True):
    """What a debit or a credit is for, as the external wallet is told."""

    reason: CallReason
    game: str | None
    ruleset: str | None
    """None for a round that Redis has lost, and that SQL knows only from the ledger."""
    tournament: str | None = None
    free_bet: str | None = None
    """The grant that gave the round its main bet."""


class WalletCall(Fact, frozen=True):
    """A pending debit, credit or rollback: a call that an external wallet has not yet accepted."""

    kind: Literal["debit", "credit", "rollback"]
    token: str
    """The call's id, without its kind. A rollback has the same token as the debit that it undoes."""
    player: str
    currency: str
    session: str | None
    amount: int
    round: str
    table: str | None
    created_at: int
    closes_round: bool = False
    unconfirmed: bool = False
    """True for the rollback of a debit that the wallet did not confirm, and so may never have taken.

    It is also true for a recovered call that the wallet may have accepted already.
    """
    purpose: Purpose | None = None
    is_recovered: bool = False
    """True if it was made from what SQL has, after Redis lost data."""

    @property
    def id(self) -> str:
        return f"{self.kind}_{self.token}"

    @property
    def debit_id(self) -> str:
        return f"debit_{self.token}"


class Payer(Fact, frozen=True):
    player: str
    session: str | None


class Debited(Fact, frozen=True):
    """The players who were debited for an open round, and so get a closing credit when it ends.

    The engine's movements do not give this list, because a loss moves no money to the player.
    """

    payers: list[Payer]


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


Scope: TypeAlias = Literal["read", "play", "money", "manage", "support", "keys"]


class ApiKey(Fact, frozen=True):
    id: str
    operator: str
    live: bool
    last4: str
    created_at: int
    revoked_at: int | None = None
    name: str | None = None
    scopes: tuple[Scope, ...] | None = None
    """What the key may do. None means every scope, including those that later releases add."""

    expires_at: int | None = None
    created_by: Actor | None = None
    revoked_by: Actor | None = None
    """`created_by` and `revoked_by` name the request that did it. They are None for a command."""

    def may(self, scope: Scope) -> bool:
        return self.scopes is None or scope in self.scopes

    def is_later_than(self, copy: "ApiKey | None") -> bool:
        """Whether another store's copy of this key is missing, or lacks its revocation."""
        return copy is None or (copy.revoked_at is None and self.revoked_at is not None)

    def works_at(self, now: int) -> bool:
        return self.revoked_at is None and (self.expires_at is None or now < self.expires_at)


class ConsoleAccess(Fact, frozen=True):
    """A link into the console, or a session there."""

    key_digest: str
    """The hash under which the registry lists the API key that it stands for."""
    scopes: tuple[Scope, ...] | None
    name: str | None = None


class BookRecord(Fact, frozen=True):
    operator: str
    cursor_salt: bytes


class Posting(Fact, frozen=True):
    kind: MovementKind
    player: str | None
    amount: int
    """Positive, except for `house`: there it is what the house gains."""
    currency: str

    @property
    def wallet_change(self) -> int:
        return -self.amount if self.kind in ("stake", "withdrawal") else self.amount


class LedgerEntry(Fact, frozen=True):
    """All the money that one commit moved."""

    round: str | None
    reference: str | None
    postings: list[Posting]
    calls: list[str] = []
    """With an external wallet, the id of each deposit and withdrawal in turn."""


class TableLogEntry(Fact, frozen=True):
    round: str | None
    batch: Batch


class PackedQuarters(Fact, frozen=True):
    """A finished day's totals for each quarter of an hour, packed to save memory."""

    starts: list[int]
    """When each quarter of an hour that has totals began, in milliseconds after midnight."""
    amounts: dict[str, list[int]]
    """For each field of the day's tally, its amount in each of those quarters."""


class Change(Fact, frozen=True):
    """For the archive: a record to copy, a new player, an erasure, or steps at a table."""

    name: str
    first_seq: int = 0
    last_seq: int = 0
    """For a table, `first_seq` and `last_seq` give the range of its events.

    For an erasure, they hold the player's number and check digits.
    """
    next_seed_hash: bytes | None = None
    """With the end of a round: the hash of the seed that its host would deal next."""


class FeedNote(Fact, frozen=True):
    """An event for the feed. `Commit.add_feed_event` explains the first four fields."""

    type: str
    data: dict[str, Any]
    player: str | None = None
    personal: dict[str, Any] = {}
    subject: str | None = None
    at: int = 0
    """When the event happened, for one from outside the book. `subject` names what it happened to."""


class OutboxEntry(Fact, frozen=True):
    at: int
    changes: list[Change]
    actor: Actor | None = None
    """Who caused the commit. None if the entry was not written by a commit."""
    notes: list[FeedNote] = []
