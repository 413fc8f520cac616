"""Reads the standings of a tournament that has left Redis, in the same pages that Redis gave."""

from typing import TYPE_CHECKING, NamedTuple

from blackjack.store.format.tournaments import Entry
from blackjack.store.play.standings import Page, Standing
from blackjack.store.play.tournaments import score_of

if TYPE_CHECKING:
    from blackjack.archive.queries.tournaments import Place, Tournaments


class ArchivedStandings(NamedTuple):
    """Has the same methods for pages as `Standings`. Every entry is settled, and so has its own rank."""

    queries: "Tournaments"
    tournament: str
    with_unranked: bool

    def first(self, count: int) -> Page:
        return _page(self._from(None, count + 1), count)

    def after(self, entry: str, score: int, count: int) -> Page:
        return _page(self._from((score, entry), count + 1), count)

    def around(self, entry: str, count: int) -> Page:
        middle = [each.entry for each in self.queries.entries([entry]).values() if self._is_shown(each.entry)]
        if not middle:
            return Page([], has_more=False)
        place = (score_of(middle[0]), entry)
        onwards = middle + self._from(place, count)
        # Near the end of the standings, more of the page is filled from above.
        above = self._from(place, max(count // 2, count - len(onwards)), backwards=True)
        return _page(above[::-1] + onwards, count)

    def _from(self, place: "Place | None", count: int, backwards: bool = False) -> list[Entry]:
        found = self.queries.standings(self.tournament, count, place, backwards=backwards)
        return [each.entry for each in found if self._is_shown(each.entry)]

    def _is_shown(self, entry: Entry) -> bool:
        return self.with_unranked or entry.is_ranked


def _page(entries: list[Entry], count: int) -> Page:
    standings = [Standing(entry.id, score_of(entry), entry.rank) for entry in entries[:count]]
    return Page(standings, has_more=len(entries) > count)
