"""The state of a table and its seats.

Records are stored by position: add fields at the end, with defaults.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from blackjack.engine.carryover import Carryover
from blackjack.engine.events import LeaveReason
from blackjack.engine.round import Fact, Record, Round

AWAY_MS = 10 * 60 * 1000
IDLE_MS = 60 * 60 * 1000
UNUSED_MS = 30 * 24 * 60 * 60 * 1000
"""How long a player's own private table stays open unused. Only the operator could otherwise close it."""
BOTS_WAIT_MS = 60 * 1000
"""How long bots seated at an empty table wait for the first person to join."""
CHANGEABLE = ("name", "listed", "metadata", "bet_seconds", "turn_seconds", "on_timeout")
"""The settings that the operator can change."""


class TableSettings(Fact, frozen=True):
    ruleset: str = "friends"
    bank: Literal["players", "house"] = "players"
    seats: int = 5
    currency: str = "PLAY"
    bet_seconds: int = 30
    turn_seconds: int = 30
    on_timeout: Literal["stand", "quit"] = "stand"
    listed: bool = False
    name: str | None = None
    metadata: dict[str, str] = {}
    overflow: bool = False
    """Whether the table, once full, opens overflow tables with the same settings for newcomers."""
    game: str | None = None
    """The id of the table's game, if it has one. `ruleset` then follows the game's, between rounds."""
    private: bool = False
    """Whether the table is hidden from players until its invite code lets them in."""

    def taking(self, names: Iterable[str], other: "TableSettings") -> "TableSettings":
        """These settings, with the named ones as `other` has them."""
        return replace(self, **{name: getattr(other, name) for name in names})


class Seat(Record):
    number: int
    player: str
    display_name: str | None
    bank_limit: int | None
    next_display_name: str | None = None
    """A new name waits here for the round to end."""
    timeouts: int = 0
    """How many times the player has timed out since their last move."""
    away_since: int | None = None
    leaving: bool = False
    leave_reason: LeaveReason | None = None
    """Why the player is `leaving`."""
    bot_bet: int | None = None
    """What a bot bets each round. None for a person."""

    @property
    def is_bot(self) -> bool:
        return self.bot_bet is not None

    @property
    def away(self) -> bool:
        return self.away_since is not None

    @property
    def kicked(self) -> bool:
        return self.leave_reason == "kicked"

    def lost_at(self, kept_until: int = 0) -> int | None:
        """When a player who is away loses the seat. Time before `kept_until` does not count."""
        return None if self.away_since is None or self.leaving else max(self.away_since, kept_until) + AWAY_MS


class Table(Record):
    id: str
    settings: TableSettings
    place: Carryover
    """What carries over to the table's next round. The field's name is public, so it stays."""
    created_at: int
    seats: list[Seat] = []
    """The seats that are taken, in order of number."""
    status: Literal["open", "closing", "closed"] = "open"
    round: str | None = None
    """The open round, or the last."""
    seq: int = 0
    bank_due: tuple[str, int] | None = None
    """Whose turn it is to bank, and the seat to pass on from if they have left."""
    banker: str | None = None
    idle_since: int = 0
    overflow_of: str | None = None
    """For an overflow table, the id of the first table of its group."""
    next_settings: TableSettings | None = None
    """Changed settings, which wait here for the open round to end."""
    invite_code: str | None = None
    """A private table has one until it begins to close. An overflow table uses its first table's."""
    owner: str | None = None
    """The player who created this private table, if a player did."""

    @property
    def coming_settings(self) -> TableSettings:
        """The settings of the next round."""
        return self.next_settings or self.settings

    @property
    def is_in_group(self) -> bool:
        return self.settings.overflow or self.overflow_of is not None

    @property
    def group_id(self) -> str:
        """The id of the first table of this table's group, or its own id if it is in no group."""
        return self.overflow_of or self.id

    @property
    def is_on_show(self) -> bool:
        """Whether every player's list shows the table. Of a table group, only the first table is shown."""
        return self.settings.listed and self.status == "open" and self.overflow_of is None

    @property
    def headcount(self) -> int:
        """How many people are seated. Bots are not counted, because they give up their seats to people."""
        return len(self.seats) - len(self.bots)

    def has_room(self, round: Round | None) -> bool:
        """Whether one more person can sit down. `round` is the table's open or last round."""
        is_full = len(self.seats) == self.settings.seats and not self.bot_to_replace(round)
        return self.status == "open" and not is_full

    def seat(self, player: str | None) -> Seat | None:
        for seat in self.seats:
            if seat.player == player:
                return seat
        return None

    @property
    def bots(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.bot_bet is not None]

    @property
    def has_person(self) -> bool:
        return any(seat.bot_bet is None for seat in self.seats)

    def spare_bots(self, round: Round | None) -> list[Seat]:
        """The bots that no dealt round needs."""
        return [seat for seat in self.bots if not (round and round.is_dealt_to(seat.player))]

    def bot_to_replace(self, round: Round | None) -> Seat | None:
        """The bot that gives its seat to a person.

        A banker is chosen last, since its leaving voids the round.
        """
        spare = self.spare_bots(round)
        return max(spare, key=lambda seat: (seat.player != self.banker, seat.number), default=None)

    def emptied_at(self, kept_until: int = 0) -> int:
        """When everyone is unseated, if no round opens."""
        return max(self.idle_since, kept_until) + (IDLE_MS if self.has_person else BOTS_WAIT_MS)

    def closes_at(self) -> int | None:
        """When a private table that a player created closes, if nobody sits down."""
        if self.owner is None or self.seats or self.status != "open":
            return None
        return max(self.created_at, self.idle_since) + UNUSED_MS

    def deadline(self, round: Round | None, kept_until: int = 0) -> int | None:
        """When the table's clock next has work to do. `round` is the table's open or last round.

        A pause for maintenance keeps every seat until `kept_until`, and the seats' clocks start again then.
        """
        times = [seat.lost_at(kept_until) for seat in self.seats]
        if round and round.is_open:
            times.append(round.deadline)
        elif self.seats:
            times.append(self.emptied_at(kept_until))
        else:
            times.append(self.closes_at())
        return min((time for time in times if time is not None), default=None)

    def working_copy(self) -> "Table":
        table = replace(self)
        table.seats = [replace(seat) for seat in self.seats]
        return table
