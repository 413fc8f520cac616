"""The caller of a request and what they may do, and the `Request` and `Reply` of every use case."""

import hmac
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from blackjack.engine.commands import Open
from blackjack.engine.round import Round
from blackjack.engine.table.state import Table, TableSettings
from blackjack.redis_client import Redis
from blackjack.service.core.refusal import ServiceRefusal
from blackjack.service.core.watermark import PastWatermark, Watermark
from blackjack.store import keys
from blackjack.store.format.games import Game
from blackjack.store.format.records import Actor, ApiKey, Scope, Token
from blackjack.store.format.tournaments import Tournament
from blackjack.store.keys import Book
from blackjack.store.play.tournaments import tournament_of
from blackjack.store.snapshot import Snapshot

Playable: TypeAlias = Round | Open | TableSettings | Game | Tournament
"""Whatever has a rule set, a currency and a bank."""

if TYPE_CHECKING:
    from blackjack.archive.queries import Archive


class Caller(Struct, frozen=True):
    book: Book
    player: str | None = None
    """None for the operator itself."""
    token: Token | None = None
    """None when the caller holds a key."""
    key: ApiKey | None = None
    """None for a token, and for the service's own work."""
    is_bot: bool = False
    """Whether this is the service itself, moving for a bot."""
    name: str | None = None
    """The name of the person who is signed in to the console, if their link had one."""

    def has_scope(self, scope: Scope) -> bool:
        return self.key is None or self.key.may(scope)

    @property
    def own_account(self) -> list[str]:
        """The documents to read so that a view can show the caller's balance."""
        return [keys.account(self.player)] if self.player else []

    def may_use(self, ruleset: str) -> bool:
        """Whether the caller may play the rule set directly, without naming a game."""
        return self.token is None or (self.token.games is None and _allows(self.token.rulesets, ruleset))

    def may_play(self, game: Playable) -> bool:
        return self.token is None or _not_allowed(self.token, game) is None

    def require_may_play(self, game: Playable) -> None:
        if self.token and (what := _not_allowed(self.token, game)):
            raise _not_for(what)

    def require_game_listed(self, id: str) -> None:
        """Refuses a game that the token's `games` leave out, whether or not it exists."""
        if self.token and not _allows(self.token.games, id):
            raise _not_for(f"the game {id}")

    def may_read(self, snapshot: Snapshot, round: Round) -> bool:
        """A solo round is private. A table's is for its players, and whoever may see the table."""
        if round.table is None:
            return self.player in (None, round.parties[0].player)
        party = round.party(self.player)
        if party and round.takes_part(party):
            return True
        return self.may_see(snapshot, snapshot.need(keys.table(round.table), Table))

    def may_see(self, snapshot: Snapshot, table: Table) -> bool:
        """False for a banned player, and at a private table for one who has not been let in."""
        if self.is_banned(snapshot, table):
            return False
        if self.player is None or not table.settings.private or table.seat(self.player):
            return True
        account = snapshot.account(self.player)
        return account is not None and table.group_id in account.invited_to

    def is_banned(self, snapshot: Snapshot, table: Table) -> bool:
        """The snapshot must have been asked for `own_account`."""
        if self.player is None:
            return False
        assert keys.account(self.player) in snapshot.stored
        account = snapshot.account(self.player)
        return account is not None and table.group_id in account.banned_from

    def require_may_act_for_player(self, snapshot: Snapshot) -> None:
        """Refuses anyone but the service who acts for a seated bot, and the service once the bot has left."""
        account = snapshot.account(self.player) if self.player else None
        if account and bool(account.bot_seats) != self.is_bot:
            detail = "This player sits at a table as a bot, and moves by itself. Act as another, or kick it."
            raise ServiceRefusal("forbidden", detail)

    def require_token_allows(
        self, snapshot: Snapshot, names: Sequence[str], new_game: Playable | None
    ) -> None:
        """Refuses if the caller's token may not play `new_game`, or a round or table in `names`."""
        if self.token is None:
            return
        for game in (new_game, *(self._game_named(snapshot, name) for name in names)):
            if game:
                self.require_may_play(game)

    def require_hints(self) -> None:
        if self.token and not self.token.hints:
            raise _not_for("hints")

    def _game_named(self, snapshot: Snapshot, name: str) -> Playable | None:
        kind, id = keys.parse(name)
        if kind == "table" and (table := snapshot.table(id)) and self.may_see(snapshot, table):
            return table.settings
        if kind == "round" and (round := snapshot.round(id)) and self.may_read(snapshot, round):
            return tournament_of(snapshot, round) or round
        return None


def scopes_that_include(scope: Scope) -> tuple[Scope, ...]:
    """The scopes that let a key do all that `scope` does. Any one of them is enough."""
    return (scope, "manage") if scope == "support" else (scope,)


def _not_allowed(token: Token, game: Playable) -> str | None:
    """Names the part of the game that the token does not allow, if there is one."""
    id = game.id if isinstance(game, Game) else game.game
    if token.games is not None:
        return None if id in token.games else f"the game {id}" if id else "play outside its games"
    # A game's rule set can change, which would shut such a token out of the table that it sits at.
    if id and token.rulesets is not None:
        return f"the game {id}"
    if not (_allows(token.rulesets, game.ruleset) and _allows(token.currencies, game.currency)):
        return f"{game.ruleset} in {game.currency}"
    if token.banks is not None and (bank := _bank_of(game)) not in token.banks:
        return "games against the house" if bank == "house" else "tables where players bank"
    return None


def _allows(listed: list[str] | None, name: str) -> bool:
    return listed is None or name in listed


def _bank_of(game: Playable) -> str:
    if isinstance(game, TableSettings | Game):
        return game.bank
    return "players" if isinstance(game, Round) and game.banker else "house"


def _not_for(what: str) -> ServiceRefusal:
    return ServiceRefusal("forbidden", f"This token is not for {what}. Ask the operator for one that is.")


class ExternalBalances(ABC):
    """What code below `service/funding/` knows of a worker's connection to external wallets."""

    @abstractmethod
    def ask_balances(self, request: "Request", snapshot: Snapshot, player: str) -> dict[str, int]:
        """The player's balance in each external currency whose wallet answers in time."""


class Request(Struct, frozen=True):
    redis: Redis
    caller: Caller
    idempotency_key: str | None = None
    fingerprint: bytes = b""
    """A hash of the route and the body, to tell a repeat from another request under the same key."""
    archive: "Archive | None" = None
    watermark: Watermark | None = None
    """None where there is no server, as in `blackjack recover`."""
    past_watermark: PastWatermark = "refused"
    wallets: ExternalBalances | None = None
    """If None, nothing can be staked from an external wallet, and background jobs send any credits."""
    id: str | None = None
    """The `Request-Id` header of the response."""
    receipt_bytes_per_day: int = 0
    """How many bytes a day one player's requests with a token may store in Redis. 0 is no limit."""

    @property
    def player(self) -> str:
        assert self.caller.player is not None
        return self.caller.player

    @property
    def actor(self) -> Actor:
        caller, id = self.caller, bytes.fromhex(self.id.removeprefix("req_")) if self.id else None
        if caller.key:
            return Actor("key", caller.key.id, caller.player, id, caller.name)
        return Actor("token", None, caller.player, id) if caller.token else Actor("system", request=id)

    def tied_to(self, secret: str) -> "Request":
        """A copy whose fingerprint includes the secret, so that only its holder can replay the request."""
        return replace(self, fingerprint=hmac.digest(secret.encode(), self.fingerprint, "sha256")[:8])

    def require_room(self, creates: bool) -> None:
        """Refuses if Redis is nearly full or could lose data, unless `past_watermark` allows the write."""
        if self.watermark:
            self.watermark.require_room(self.caller.book, self.past_watermark, creates)

    def require_safe_store(self) -> None:
        """Refuses if Redis is set up so that it could lose a deposit. It does not check Redis's memory."""
        if self.watermark:
            self.watermark.require_safety(self.caller.book)

    def require_archive(self) -> "Archive":
        if self.archive is None:
            detail = "This needs the archive. Ask whoever runs the service to set BLACKJACK_DATABASE_URL."
            raise ServiceRefusal("archive_required", detail)
        return self.archive


class Reply(Struct, frozen=True):
    body: dict[str, Any]
    status: int = 200
    replayed: bool = False
