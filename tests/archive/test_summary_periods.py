"""The summary for a part of a day: from the tallies by quarter, or recounted where a day has none."""

from collections import Counter
from itertools import product

import pytest
import sqlalchemy as sa

from blackjack.archive.queries import Archive
from blackjack.engine.views.times import rfc3339
from blackjack.service.audit import audit
from blackjack.service.background.trimmer import Trimmer
from blackjack.service.reports import recounting
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.history import quarters
from blackjack.store.history.periods import QUARTER_MS, Period
from blackjack.store.outbox.link import read_link
from blackjack.store.saving import tally
from blackjack.store.snapshot import load
from tests.archive.site import Site
from tests.books.play import leave_open, lose, play, play_at, seat
from tests.books.test_summary import totals
from tests.support.calendar import ms, set_clock

TIMES = [
    ms(f"2020-{time}Z")
    for time in (
        "02-28T18:29:59.999",
        "02-28T18:30:00",
        "02-28T18:30:00.001",
        "02-29T09:07:00",
        "03-01T18:44:00",
    )
]
STARTS = [ms(f"2020-{time}:00Z") for time in ("02-28T18:30", "02-29T00:00", "03-01T18:30")]
DAYS = ("2020-02-28", "2020-02-29", "2020-03-01")


@pytest.fixture
def bare_site(tmp_path):
    """With no archive."""
    with Site(tmp_path / "redis", None) as site:
        yield site


def play_over_three_days(operator, monkeypatch):
    """Each amount is twice the last, so that a sum says just which it counts."""
    for number, at in enumerate(TIMES):
        with set_clock(monkeypatch, at):
            lose(operator, f"p{number}", amount=100 * 2**number)
            operator.transfer(f"p{number}", "in", 10 * 2**number).ok()
            operator.transfer(f"p{number}", "out", 2**number).ok()


def check_every_period(operator):
    for since, start, less in product(STARTS, STARTS, (0, 1)):
        inside = [2**number for number, at in enumerate(TIMES) if since <= at <= start - less]
        play = {"rounds": len(inside), "staked": 100 * sum(inside), "house_net": 100 * sum(inside)}
        due = {
            "grants": 100_000 * len(inside),
            "deposits": 10 * sum(inside),
            "withdrawals": sum(inside),
            **play,
        }
        due |= {f"classic {name}": amount for name, amount in play.items()}
        rows = operator.get("reports/summary", since=rfc3339(since), until=rfc3339(start - less)).ok()["data"]
        assert totals(rows, "PLAY") == (due if inside else {}), (since, start, less)
        assert [row["day"] for row in rows] == sorted({row["day"] for row in rows if row["rounds"]})


def forget_quarters(site):
    """As release 1.1 would have left the days."""
    site.redis.gather([("DEL", site.book.key(keys.quarters(day))) for day in DAYS])


def faults(site):
    return [str(finding) for finding in audit(site.redis, [site.book], database=site.database)]


def test_it_is_exact_before_and_after_packing_with_no_history_to_go_by(bare_site, monkeypatch):
    site = bare_site
    play_over_three_days(site.operator, monkeypatch)
    monkeypatch.setattr(recounting, "MOST_LEDGER_ENTRIES", 0)
    check_every_period(site.operator)

    assert len(list(quarters.pack_past_days(site.redis, site.book, TIMES[-1]))) == 2
    assert list(quarters.pack_past_days(site.redis, site.book, TIMES[-1])) == []
    assert [site.redis.call("HLEN", site.book.key(keys.quarters(day))) == 1 for day in DAYS] == [
        True,
        True,
        False,
    ]
    check_every_period(site.operator)
    assert faults(site) == []


def test_the_trimmer_packs_a_busy_day_into_a_few_kilobytes(bare_site):
    redis, book, midnight = bare_site.redis, bare_site.book, ms("2020-02-29T00:00:00Z")
    for at in range(midnight + 1, midnight + 96 * QUARTER_MS, QUARTER_MS):
        commit, staked = Commit(load(redis, book, [keys.PULSE])), at**2 % 9_999_991
        commit.snapshot.now = at
        figures = {"rounds": staked // 1000, "staked": staked, "returned": staked - 777, "house_net": 777}
        tally(commit, {f"PLAY classic {name}": amount for name, amount in figures.items()})
        commit.send(redis)
    before = quarters.read_day(redis, book, DAYS[1])
    trimmer = Trimmer(redis, 3600, lambda book, now: iter(()))
    trimmer.step()
    while trimmer.step():
        pass
    assert quarters.read_day(redis, book, DAYS[1]) == before
    assert redis.call("MEMORY", "USAGE", book.key(keys.quarters(DAYS[1]))) < 2500


def test_a_day_with_no_quarters_is_recounted_from_redis(bare_site, monkeypatch):
    play_over_three_days(bare_site.operator, monkeypatch)
    forget_quarters(bare_site)
    check_every_period(bare_site.operator)
    assert faults(bare_site) == []


def test_a_day_with_no_quarters_is_recounted_from_the_archive_until_its_history_expires(site, monkeypatch):
    play_over_three_days(site.operator, monkeypatch)
    forget_quarters(site)
    site.archive()
    monkeypatch.setattr(recounting, "MOST_LEDGER_ENTRIES", 0)
    check_every_period(site.operator)
    assert faults(site) == []

    site.trim()
    refusal = site.operator.get("reports/summary", since=rfc3339(STARTS[0])).invalid("/since")
    assert "since=2020-02-28" in refusal


def test_the_day_of_an_upgrade_is_recounted_with_long_rounds_and_bankers(site, monkeypatch):
    operator = site.operator
    with set_clock(monkeypatch, ms("2020-02-28T23:35:00Z")):
        table = seat(operator, "ann", "bob")
        operator.stack("TS 6H", dealer="TD 7C", player="cat")
        long_round = operator.acting_for("cat").post("rounds", amount=300, deal=True).ok()
    with set_clock(monkeypatch, ms("2020-02-29T00:20:00Z")):
        operator.acting_for("cat").act(long_round, "stand").ok()
        play_at(operator, table, "ann", "bob")
        leave_open(operator, "ann")
    asked = {"since": "2020-02-29T00:15:00Z"}
    forget_quarters(site)
    with set_clock(monkeypatch, ms("2020-02-29T00:25:00Z")):
        lose(operator, "bob", amount=500)
    site.archive()
    assert (
        operator.get("reports/summary", **asked).ok() == operator.get("reports/summary", since=DAYS[1]).ok()
    )
    assert totals(operator.get("reports/summary", **asked).ok()["data"], "PLAY")["house_net"] == 800
    assert faults(site) == []


def test_the_work_of_a_recount_in_sqlite_grows_no_faster_than_the_day(tmp_path, monkeypatch):
    """The work is counted in SQLite's own steps, which are the same on any machine."""
    with Site(tmp_path / "redis", f"sqlite:///{tmp_path}/archive.sqlite") as site:
        site.archive()
        steps = Counter()

        @sa.event.listens_for(site.database.ask(lambda connection: connection.engine), "checkout")
        def count_steps(sqlite, *_):
            sqlite.set_progress_handler(lambda: steps.update(["all"]), 10)

        def work_after(rounds):
            with set_clock(monkeypatch, TIMES[0]):
                for _ in range(rounds):
                    play(site.operator, "ann", hand="AS KH", actions="")
            site.archive()
            summary = Archive(site.database).of_book(site.book, read_link(site.redis, site.book)).summary
            steps.clear()
            assert summary.quarters(Period.day_of(TIMES[0]))
            return steps["all"]

        assert 10 * work_after(10) > work_after(90)


def test_a_day_too_large_to_recount_is_refused(bare_site, monkeypatch):
    play_over_three_days(bare_site.operator, monkeypatch)
    forget_quarters(bare_site)
    monkeypatch.setattr(recounting, "MOST_LEDGER_ENTRIES", 5)
    refusal = bare_site.operator.get("reports/summary", since=rfc3339(STARTS[0])).invalid("/since")
    assert "since=2020-02-28" in refusal


def test_the_audit_finds_an_amount_in_the_wrong_quarter(bare_site, monkeypatch):
    site = bare_site
    play_over_three_days(site.operator, monkeypatch)
    for at, change in ((TIMES[0], -1), (TIMES[2], 1)):
        field = f"{quarters.field_prefix(at)}PLAY deposits"
        site.redis.call("HINCRBY", site.book.key(keys.quarters(DAYS[0])), field, change)
    assert faults(site) == [
        "quarters:2020-02-28 at 2020-02-28T18:15:00.001Z has 9 for PLAY deposits, but the books come to 10",
        "quarters:2020-02-28 at 2020-02-28T18:30:00.001Z has 41 for PLAY deposits, but the books come to 40",
    ]
