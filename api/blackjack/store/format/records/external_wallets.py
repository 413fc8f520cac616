"""The stored records of external wallets, and of the calls that they have yet to accept.

Records are stored by position, so add fields at the end, with defaults.
"""

from typing import Literal, TypeAlias

from blackjack.engine.round import Fact
from blackjack.outbound.headers import NO_HEADERS, SecretHeaders
from blackjack.outbound.signing import Secrets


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
