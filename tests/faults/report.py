"""A run's figures, as the long run prints them."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from tests.faults.faults import DOUBLE_FAILURES
from tests.faults.plan import Plan
from tests.faults.rebuilds.faults import REBUILDS
from tests.faults.wallet.reconciling import reconciled

COLUMNS = (
    "Faults",
    "Splits",
    "Rebuilds",
    "Double failures",
    "Rounds",
    "Acknowledged moves",
    "Moves lost",
    "Moves lost in double failures",
    "Moves lost in rebuilds",
    "Transfers",
    "Transfers lost",
    "Broken promises",
)


@dataclass
class Report:
    plan: Plan
    breaches: list
    counts: Counter = field(default_factory=Counter)
    lost_moves: Counter = field(default_factory=Counter)
    """By the kind of fault."""
    spans: list = field(default_factory=list)
    details: dict = field(default_factory=dict)
    """More counts, under a heading each."""
    seconds: float = 0
    cpu_seconds: float = 0
    """Of all its processes, the clients and the judge included."""

    @classmethod
    def of(cls, verdict):
        faults, books = [span.kind for span in verdict.spans], verdict.books
        doubles = DOUBLE_FAILURES.get(verdict.plan.setup, ())
        in_double_failures = sum(verdict.lost_moves[kind] for kind in doubles)
        counts = {
            "Faults": sum(kind not in doubles for kind in faults),
            "Splits": sum(kind.startswith("split_") for kind in faults),
            "Rebuilds": sum(kind in REBUILDS for kind in faults),
            "Double failures": sum(kind in doubles for kind in faults),
            "Rounds": verdict.rounds,
            "Acknowledged moves": verdict.moves,
            "Moves lost": verdict.lost_moves.total() - in_double_failures,
            "Moves lost in double failures": in_double_failures,
            "Moves lost in rebuilds": verdict.lost_in_rebuilds,
            "Transfers": sum(len(records.transfers) for records, _ in books),
            "Transfers lost": verdict.lost_transfers,
        }
        settled = [r for _, evidence in books for r in evidence.rounds.values() if r.status == "settled"]
        tournaments = [each for _, evidence in books for each in evidence.tournaments.values()]
        details = {
            "answers": verdict.answers,
            "rounds": Counter(
                {
                    "with bots": sum(bool(round.bot_stakes) for round in settled),
                    "from a lasting shoe": sum(bool(round.deal) for round in settled),
                    "in tournaments": sum(bool(round.tournament) for round in settled),
                    "of free bets": sum(bool(round.free_bet) for round in settled),
                }
            ),
            "games": Counter(changes=sum(len(records.game_changes) for records, _ in books)),
            "tournaments": Counter(each.status for each in tournaments)
            + Counter(entries=sum(len(each.entrants) for each in tournaments)),
            "rebuilds": sum((reconciled(each)[1] for each in verdict.dealings), Counter())
            + Counter(
                {
                    "moves that the archive lacked": verdict.lost_in_rebuilds,
                    "transfers and grants made again": sum(records.repeated for records, _ in books),
                }
            ),
            "loss limits": Counter(
                set=sum(len(records.limits) for records, _ in books),
                reached=sum(len(records.reached_limits) for records, _ in books),
            ),
            "archive": Counter(
                {"rounds and transfers set aside": verdict.set_aside, "rewinds": verdict.rewinds}
            ),
            "feed": Counter({"events followed": sum(len(heard.followed) for heard in verdict.heard)}),
            "webhook deliveries": sum((heard.mishaps for heard in verdict.heard), Counter()),
            "calls to wallets": Counter(call.name for each in verdict.dealings for call in each.calls),
        }
        return cls(
            verdict.plan, verdict.breaches, Counter(counts), verdict.lost_moves, verdict.spans, details
        )

    def __str__(self):
        lines = [
            f"{self.plan.name}: {len(self.spans)} faults and {self.counts['Rounds']} rounds"
            f" in {self.seconds:.0f} s, and {self.cpu_seconds:.0f} s of CPU",
            *(
                f"{heading}: {', '.join(f'{kind}: {count}' for kind, count in each.most_common())}"
                for heading, each in self.details.items()
                if each
            ),
            *(
                f"{count} x {kind}: {seconds:.1f} s each, {lost} moves lost"
                for kind, count, seconds, lost in _by_kind([self])
            ),
            f"broken promises: {len(self.breaches)}",
            *self.breaches[:20],
        ]
        return "\n  ".join(lines)


def table_of_setups(reports):
    """With the totals. The double failures are not counted among the faults."""
    rows = {each.plan.name: each.counts + Counter({COLUMNS[-1]: len(each.breaches)}) for each in reports}
    rows["In all"] = sum(rows.values(), Counter())
    return _markdown(
        ["Set-up", *COLUMNS], [[name, *map(row.__getitem__, COLUMNS)] for name, row in rows.items()]
    )


def table_of_kinds(reports):
    """Moves that the archive lacked at a rebuild are counted only in the table of set-ups."""
    rows = [[kind, count, round(seconds, 1), lost] for kind, count, seconds, lost in _by_kind(reports)]
    return _markdown(["Fault", "Times", "Seconds each", "Moves lost"], rows)


def _by_kind(reports):
    """Each kind of fault, how often it came, how long it took on average, and the moves lost in it."""
    spans = [span for report in reports for span in report.spans]
    lost = sum((report.lost_moves for report in reports), Counter())
    for kind in sorted({span.kind for span in spans} | lost.keys()):
        seconds = [span.end - span.start for span in spans if span.kind == kind]
        yield kind, len(seconds), fmean(seconds or [0]), lost[kind]


def _markdown(headings, rows):
    lines = [headings, ["---", *["--:"] * (len(headings) - 1)]]
    lines += [[name, *(f"{number:,}" for number in numbers)] for name, *numbers in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
