"""A pause for maintenance, during which no round opens and nobody loses a seat for being idle or away."""

from blackjack.engine.refusal import Refusal
from blackjack.engine.round import Fact
from blackjack.engine.views.times import rfc3339


class Pause(Fact, frozen=True):
    """A book's latest pause. It is kept after it ends, because players' idle time counts from its end."""

    since: int
    until: int | None = None
    """When play resumes by itself, or when it did resume. None until the operator ends the pause."""
    message: str | None = None
    is_end_reported: bool = False
    """Whether the feed has been told that the pause is over."""

    def holds_at(self, now: int) -> bool:
        return not self.is_end_reported and (self.until is None or now < self.until)

    def seats_kept_until(self, now: int) -> int:
        """The earliest time from which a player can count as idle or away."""
        return now if self.until is None else min(self.until, now)

    def refusal(self) -> Refusal:
        until = None if self.until is None else rfc3339(self.until)
        detail = "Play is paused for maintenance. Finish any open round, and try again later."
        return Refusal("paused", detail, message=self.message, until=until)
