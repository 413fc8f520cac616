"""The paging parameters and response fields that all lists share."""

from typing import Any

from blackjack.service.reports.periods import require_in_order
from blackjack.web.schemas.base import Output, Query
from blackjack.web.schemas.fields import Moment, QueryWhole, Text
from blackjack.web.schemas.shown import text

LARGEST_SEQ = 2**53 - 1


class PageQuery(Query):
    limit = QueryWhole(1, 200, "How many at most. 50 by default.")
    cursor = Text(200, "The `next_cursor` of the page before.")


class PeriodQuery(Query):
    since = Moment("A UTC day or an RFC 3339 time, included.")
    until = Moment("A UTC day or an RFC 3339 time, included.", upper_bound=True)


class OrderedPeriodQuery(PeriodQuery):
    def check(self, given: dict[str, Any]) -> None:
        require_in_order(given.get("since"), given.get("until"))


class AfterQuery(Query):
    after = QueryWhole(0, LARGEST_SEQ, "Only what has a higher `seq`. 0 by default.")


class Page(Output):
    next_cursor = text("Null on the last page. A page may be short without being the last.", null=True)
