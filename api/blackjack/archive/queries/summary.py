"""SQL queries that count the daily summary again from one day's rounds, transfers and grants."""

from collections import Counter, defaultdict

import sqlalchemy as sa

from blackjack.archive.queries.history import History
from blackjack.archive.schema import LONG_ROUND_MS, ledger_rows, round_players, rounds, transfers
from blackjack.archive.writing.totals import quarter_of
from blackjack.store.format import ids
from blackjack.store.history.periods import Period
from blackjack.store.history.quarters import Quarters

_OF_ROUNDS = ("rounds", "staked", "returned", "house_net")


class Summary(History):
    def quarters(self, day: Period) -> Quarters:
        """The day's totals by quarter of an hour, with the same fields as the tallies in Redis."""

        def ask(connection: sa.Connection) -> Quarters:
            counted: Quarters = defaultdict(Counter)
            for query in self._of_rounds(day):
                for at, currency, ruleset, *amounts in connection.execute(query):
                    for figure, amount in zip(_OF_ROUNDS, amounts, strict=True):
                        counted[at][f"{currency} {ruleset} {figure}"] += int(amount)
            for at, currency, direction, amount in connection.execute(self._of_transfers(day)):
                counted[at][f"{currency} {'deposits' if direction == 'in' else 'withdrawals'}"] = int(amount)
            for at, currency, amount in connection.execute(self._of_grants(day)):
                counted[at][f"{currency} grants"] = int(amount)
            return counted

        return self._ask(ask, report=True)

    def _of_rounds(self, day: Period) -> list[sa.Executable]:
        """Short rounds are found by their ids, which begin with when they opened. Long ones have an index."""
        round, part = rounds.c, round_players.c
        key = (quarter_of(round.ended_at), round.currency, round.ruleset)
        # The house gains what the players lose between them. Where one of them banks, that is the rake.
        house_net = -part.net
        sums = (sa.func.sum(each) for each in (part.staked, part.returned, house_net))
        # With a bare id, SQLite would walk the whole range of ids again for each round's players.
        its_players = sa.and_(part.book == round.book, part.round_id == round.id + "")
        query = (
            sa.select(*key, sa.func.count(round.id.distinct()), *sums)
            .join_from(rounds, round_players, its_players)
            .where(round.book == self._book, round.status == "settled", round.ended_at.between(*day))
            .group_by(*key)
        )
        # The range has a margin, since a round on an external wallet gets its id a little before it opens.
        earliest = max(day.since - 2 * LONG_ROUND_MS, 0)
        low, high = (ids.ROUND + ids.time_prefix(at * 1000) for at in (earliest, day.until + 1))
        is_long = round.ended_at - round.created_at > sa.literal_column(str(LONG_ROUND_MS))
        return [query.where(~is_long, round.id >= low, round.id < high), query.where(is_long)]

    def _of_transfers(self, day: Period) -> sa.Executable:
        made = transfers.c
        key = (quarter_of(made.created_at), made.currency, made.direction)
        ours = (made.book == self._book, made.created_at.between(*day))
        return sa.select(*key, sa.func.sum(made.amount)).where(*ours).group_by(*key)

    def _of_grants(self, day: Period) -> sa.Executable:
        row = ledger_rows.c
        key = (quarter_of(row.at), row.currency)
        ours = (row.source == self.link.source, row.at.between(*day), row.kind == "grant")
        return sa.select(*key, sa.func.sum(row.amount)).where(*ours).group_by(*key)
