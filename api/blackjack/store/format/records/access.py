"""The stored records of who may call the service: API keys, tokens and console sessions.

Records are stored by position, so add fields at the end, with defaults.
"""

from typing import Literal, TypeAlias

from blackjack.engine.round import Fact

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


class ConsoleAccess(Fact, frozen=True):
    """A link into the console, or a session there."""

    key_digest: str
    """The hash under which the registry lists the API key that it stands for."""
    scopes: tuple[Scope, ...] | None
    name: str | None = None


class BookRecord(Fact, frozen=True):
    operator: str
    cursor_salt: bytes
