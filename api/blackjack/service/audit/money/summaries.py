"""Audits the daily summary, by counting it again from the ledger and its rounds and transfers."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from blackjack.engine.round import Round
from blackjack.engine.views.times import rfc3339, utc_day
from blackjack.service.audit.play.rounds import results_of
from blackjack.service.audit.scope import Finding, Scope
from blackjack.store import keys
from blackjack.store.format.records import Adjustment, TransferRecord
from blackjack.store.format.tournaments import Entry, Tournament
from blackjack.store.history.inspection import LedgerEnd
from blackjack.store.history.ledger import Row, Trimmed
from blackjack.store.history.periods import LONGEST_COMMIT_MS, quarter_of
from blackjack.store.history.quarters import DayTallies, Quarters, added, read_day


class Recount:
    def __init__(self) -> None:
        self._days: defaultdict[str, Quarters] = defaultdict(lambda: defaultdict(Counter))
        self._grants: Counter[str] | None = Counter()
        """Grants are summed over all time: near midnight, the ledger and the tally may differ on the day."""
        self._grants_after = 0
        self._trimmed_until = ""
        self._skipped_days: set[str] = set()
        self._whole = True

    def start_after(self, at: int, trimmed: Trimmed, end: int) -> None:
        """Skips the rows up to time `at`, which have expired. `end` is the last row that the audit checks."""
        self._trimmed_until = utc_day(at)
        self._grants = None if trimmed.last_seq > end else Counter(trimmed.grants)
        self._grants_after = trimmed.last_seq

    def skip_day_of(self, at: int) -> None:
        """Skips the day of a damaged document. The damage is reported, and wrong totals would repeat it."""
        self._skipped_days |= {utc_day(at), utc_day(at - LONGEST_COMMIT_MS)}

    def give_up(self) -> None:
        """Skips the whole comparison, because rows have been lost and they may be of any day."""
        self._whole = False

    def add_grant(self, row: Row) -> None:
        if self._grants is not None and row.seq > self._grants_after:
            self._grants[row.posting.currency] += row.posting.amount

    def add_transfer(self, transfer: TransferRecord) -> None:
        name = "deposits" if transfer.direction == "in" else "withdrawals"
        self._tally_at(transfer.created_at)[f"{transfer.currency} {name}"] += transfer.amount

    def add_adjustment(self, adjustment: Adjustment) -> None:
        field = f"{adjustment.currency} {adjustment.ruleset} adjustments"
        self._tally_at(adjustment.created_at)[field] += adjustment.amount

    def add_entry(self, entry: Entry, tournament: Tournament) -> None:
        """Counts an entry that has been settled."""
        tally, game = self._tally_at(entry.settled_at or 0), f"{tournament.currency} {tournament.ruleset}"
        tally[f"{game} tournament_buy_ins"] += tournament.buy_in - entry.refund
        tally[f"{game} tournament_prizes"] += entry.prize

    def add_round(self, round: Round) -> None:
        tally, game = self._tally_at(round.ended_at or 0), f"{round.currency} {round.ruleset}"
        if round.free_bet:
            cost = round.free_bet.won or 0
            tally.update(
                {f"{game} free_bet_cost": cost, f"{game} returned": -cost, f"{game} house_net": cost}
            )
        else:
            tally[f"{game} rounds"] += 1
        tally[f"{game} house_net"] += round.rake
        for _, result in results_of(round):
            tally[f"{game} staked"] += result.staked
            tally[f"{game} returned"] += result.returned
            if round.banker is None:
                tally[f"{game} house_net"] += result.staked - result.returned

    def compare(self, scope: Scope, ledger_end: LedgerEnd) -> Iterator[Finding]:
        if not self._whole:
            return
        grants: Counter[str] = Counter()
        for day in sorted({*ledger_end.days, *self._days}):
            kept, counted = self._kept(scope, ledger_end, day), self._days[day]
            for field, amount in kept.whole.items():
                if field.endswith(" grants"):
                    grants[field.removesuffix(" grants")] += amount
            if day > self._trimmed_until and day not in self._skipped_days:
                wrong = [
                    *_differences(scope, keys.summary(day), _less_grants(kept.whole), added(counted.values()))
                ]
                yield from wrong or _wrong_quarters(scope, day, kept, counted)
        if self._grants is not None:
            yield from _differences(scope, "summary of grants", grants, self._grants)

    def _tally_at(self, at: int) -> Counter[str]:
        return self._days[utc_day(at)][quarter_of(at)]

    @staticmethod
    def _kept(scope: Scope, ledger_end: LedgerEnd, day: str) -> DayTallies:
        if day in ledger_end.latest_tallies:
            return ledger_end.latest_tallies[day]
        if day in ledger_end.days:
            return read_day(scope.redis, scope.book, day)
        return DayTallies(Counter(), defaultdict(Counter))


def _wrong_quarters(scope: Scope, day: str, kept: DayTallies, counted: Quarters) -> Iterator[Finding]:
    """Compares a day's totals for each quarter of an hour with the recount.

    A quarter may lack what an earlier release tallied only by day, but it can never have too much.
    """
    has_all = kept.has_all_quarters
    for at in sorted({*kept.quarters, *counted}):
        tally, due = _less_grants(kept.quarters[at]), counted[at]
        if has_all or any(tally[field] > due[field] for field in tally if not field.endswith(" house_net")):
            yield from _differences(scope, f"{keys.quarters(day)} at {rfc3339(at)}", tally, due)


def _less_grants(tally: Counter[str]) -> Counter[str]:
    return Counter({field: amount for field, amount in tally.items() if not field.endswith(" grants")})


def _differences(scope: Scope, where: str, kept: Counter[str], counted: Counter[str]) -> Iterator[Finding]:
    for field in sorted({*kept, *counted}):
        if kept[field] != counted[field]:
            yield scope.fault(where, f"has {kept[field]} for {field}, but the books come to {counted[field]}")
