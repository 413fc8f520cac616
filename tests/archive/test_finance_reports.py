"""The revenue and transfers reports, which agree with the ledger to the unit."""

import csv
import io
from collections import Counter, defaultdict
from itertools import product

import pytest
import sqlalchemy as sa

from blackjack.archive.schema import ledger_quarters, revenue_quarters
from blackjack.service.audit import audit
from blackjack.service.reports import finance
from blackjack.store import keys
from tests.archive.site import Site
from tests.books.play import deal_at, follow, leave_open, lose, play, play_at, seat
from tests.support.calendar import ms, set_clock
from tests.support.redis_process import wait_until
from tests.support.wallet import Wallet
from tests.wallets import gems

UNITS = ("hour", "day", "week", "month")
ZONES = ("UTC", "Asia/Kathmandu", "Europe/London", "America/Los_Angeles")


def report(operator, name, *columns, **query):
    rows = operator.get(f"reports/{name}", **query).ok()["data"]
    return [tuple(row[column] for column in columns) for row in rows] if columns else rows


def gained(rows, *prefixes):
    """What the accounts with these prefixes gained from these ledger rows."""
    return sum(
        row["amount"] * (row["to"].startswith(prefixes) - row["from"].startswith(prefixes)) for row in rows
    )


def total(rows, kind, of_round=None):
    return sum(
        row["amount"] for row in rows if row["kind"] == kind and of_round in (None, bool(row["round"]))
    )


def check_against_the_ledger(operator, **query):
    """Each row against the ledger rows of its period, and all rows together against the whole ledger."""
    ledger = follow(operator)
    rounds = operator.get("rounds", limit=200).ok()["data"]

    def rows_of(row, since=None):
        since = row["since"] if since is None else since
        return [e for e in ledger if e["currency"] == row["currency"] and since <= e["at"] <= row["until"]]

    revenue, games = report(operator, "revenue", **query), {each["id"]: each["game"] for each in rounds}
    for row in revenue:
        both = Counter({name: row[name] + row["bots"][name] for name in row["bots"] if name != "net"})
        rows = [each for each in rows_of(row) if each["round"] and games[each["round"]] == row["game"]]
        assert (both["house_net"], both["adjustments"]) == (gained(rows, "house"), total(rows, "adjustment"))
        ended = [
            each
            for each in rounds
            if (each["status"], each["currency"], each["game"]) == ("settled", row["currency"], row["game"])
            and row["since"] <= each["ended_at"] <= row["until"]
        ]
        for figures, are_bots in ((row, False), (row["bots"], True)):
            results = defaultdict(list)
            for round in ended:
                for result in round["results"]:
                    if result["player"].startswith("sandbox_bot") == are_bots:
                        results[round["id"]].append(result)
            flat = [result for each in results.values() for result in each]
            assert (figures["rounds"], figures["players"]) == (len(results), len({e["player"] for e in flat}))
            for name in {"staked", "returned", "rake", "net"} & set(figures):
                assert figures[name] == sum(result[name] for result in flat)
    assert sum(row["house_net"] + row["bots"]["house_net"] for row in revenue) == gained(ledger, "house")

    transfers = report(operator, "transfers", **query)
    for row in transfers:
        rows = rows_of(row)
        assert row == row | {
            "deposits": total(rows, "deposit", False),
            "withdrawals": total(rows, "withdrawal", False),
            "wallet_debits": total(rows, "deposit", True),
            "wallet_credits": total(rows, "withdrawal", True),
            "grants": total(rows, "grant"),
            "adjustments": total(rows, "adjustment"),
            "house_net": gained(rows, "house"),
            "held": gained(rows_of(row, since=""), "player:", "round:"),
        }
    assert sum(row["deposits"] + row["wallet_debits"] for row in transfers) == total(ledger, "deposit")
    return revenue


def faults(stores, book):
    return [str(finding) for finding in audit(stores.redis, [book], database=stores.database)]


def adjust(operator, round, player, amount):
    body = {"reference": f"sorry-{amount}", "player": player, "amount": amount, "reason": "A slow table"}
    operator.post(f"rounds/{round['id']}/adjustments", **body).ok()


def play_with_a_bot(operator, ann, **settings):
    table = seat(operator, "ann", **settings)
    operator.post(f"tables/{table['id']}/bots", amount=500).ok()
    operator.stack("TS 6H", dealer="TD 7C", draws="TC", table=table["id"])
    round = ann.post("rounds", table=table["id"]).ok()

    def has_ended():
        return ann.play_out(ann.get(f"rounds/{round['id']}").ok())["ended_at"]

    wait_until(has_ended, "the bot to play", gems.PATIENCE_SECONDS)


def test_every_kind_of_play_agrees_with_the_ledger(studio, book, operator, ann, bob):
    rake = {"rake": {"basis_points": 333, "cap": 60}}
    operator.post(
        "games", id="pals", name="Pals", ruleset="friends", currency="PLAY", bank="players", rules=rake
    ).ok()
    operator.post("games", id="main", name="Main", ruleset="classic", currency="PLAY").ok()
    adjust(operator, play(operator, "ann", game="main"), "ann", 7)
    lose(operator, "bob", game="main", amount=300)
    lose(operator, "bob")
    play_at(operator, seat(operator, "ann", "bob", game="pals"), "ann", "bob")
    play_with_a_bot(operator, ann, game="pals")
    voided = operator.move(leave_open(operator, "cat"), "void", reason="A test", force=True).ok()
    adjust(operator, voided, "cat", 11)
    abandoned = seat(operator, "ann", "bob", game="pals")
    deal_at(operator, abandoned, "bob")
    bob.post(f"tables/{abandoned['id']}/leave", when="now").ok()
    leave_open(operator, "dan")
    operator.transfer("ann", "in", 5000, currency="GOLD").ok()
    operator.transfer("ann", "out", 1200, currency="GOLD").ok()
    with Wallet(ann=gems.START, bob=gems.START) as wallet:
        wallet.connect(operator, gems.GEMS)
        adjust(operator, gems.play(operator), "ann", 13)
        gems.play(operator, "bob", hand="TS 6H", amount=400)
        gems.play(operator, "bob", actions="")
        gems.await_nothing_pending(operator)
    studio.caught_up(book)

    for by, tz in (("day", "UTC"), ("hour", "Asia/Kathmandu")):
        revenue = check_against_the_ledger(operator, by=by, tz=tz)
    assert sum(row["rake"] for row in revenue) == 33 + 16 + 33
    assert sum(row["adjustments"] for row in revenue) == 7 + 11 + 13
    assert sum(row["bots"]["net"] for row in revenue) == -500
    assert dict(report(operator, "transfers", "currency", "held"))[gems.GEMS] == 1000
    assert set(report(operator, "revenue", "currency", "game", game="main")) == {("PLAY", "main")}
    for name in ("revenue", "transfers"):
        assert set(report(operator, name, "currency", currency=gems.GEMS)) == {(gems.GEMS,)}
    assert faults(studio, book) == []


@pytest.fixture
def live_site(tmp_path, new_database):
    with Site(tmp_path / "redis", new_database.migrated(), live=True) as site:
        site.archive()
        yield site


def play_live(operator, player, amount):
    """A live book's shoe cannot be stacked, so the round comes out as it may."""
    client = operator.acting_for(player)
    client.play_out(client.post("rounds", amount=amount, deal=True, currency="GOLD").ok())


def test_periods_follow_the_clocks_of_any_zone(live_site, monkeypatch):
    operator = live_site.operator
    times = (
        *("09-30T18:14:59.999", "09-30T18:15:00", "10-01T12:00:00", "10-20T12:00:00", "10-24T22:59:59.999"),
        *("10-24T23:00:00", "10-25T00:30:00", "10-25T01:30:00", "10-25T23:59:59.999", "10-26T00:00:00"),
    )
    for number, time in enumerate(times):
        with set_clock(monkeypatch, ms(f"2020-{time}Z")):
            operator.transfer(f"p{number % 3}", "in", 1000 * 2**number, currency="GOLD").ok()
            play_live(operator, f"p{number % 3}", 100)
    live_site.archive()
    for by, tz in product(UNITS, ZONES):
        check_against_the_ledger(operator, by=by, tz=tz)

    def counts(**query):
        return report(operator, "revenue", "period", "rounds", "players", **query)

    assert counts(tz="Asia/Kathmandu", by="month") == [("2020-09", 1, 1), ("2020-10", 9, 3)]
    london = {"tz": "Europe/London", "since": "2020-10-25", "until": "2020-10-25"}
    assert counts(**london) == [("2020-10-25", 4, 3)]
    hours = ["00:00:00+01:00", "01:00:00+01:00", "01:00:00+00:00", "23:00:00+00:00"]
    assert counts(**london, by="hour") == [(f"2020-10-25T{hour}", 1, 1) for hour in hours]
    assert counts(by="week", since="2020-10-24T23:00:00Z") == [("2020-10-19", 4, 3), ("2020-10-26", 1, 1)]
    for name in ("revenue", "players", "transfers"):
        operator.get(f"reports/{name}", since="2020-10-26", until="2020-10-25").invalid("/until")

    assert counts(**london, players="false") == [("2020-10-25", 4, None)]

    for by, tz in product(UNITS, ZONES):
        people = report(operator, "players", "period", "players", by=by, tz=tz)
        assert people == report(operator, "revenue", "period", "players", by=by, tz=tz)
    assert report(operator, "players", "period", "players", **london) == [("all", 3)]

    [(_, held)] = report(operator, "transfers", "period", "held", since="2020-10-20", until="2020-10-20")
    quiet = report(
        operator, "transfers", "period", "deposits", "held", since="2020-10-21", until="2020-10-23"
    )
    assert quiet == [("2020-10-23", 0, held)]


def test_a_round_counts_whole_when_it_ends_and_its_stake_is_held_until_then(site, monkeypatch):
    operator, period = site.operator, {"until": "2020-02-01"}
    with set_clock(monkeypatch, ms("2020-01-31T23:59:00Z")):
        round = leave_open(operator, "ann", hand="TS 6H")
    with set_clock(monkeypatch, ms("2020-02-01T00:01:00Z")):
        operator.acting_for("ann").act(round, "stand").ok()
    site.archive()
    assert report(operator, "revenue", "period", "staked", "house_net") == [("2020-02-01", 1000, 1000)]
    held = report(operator, "transfers", "period", "held", **period)
    assert held == [("2020-01-31", 100_000), ("2020-02-01", 99_000)]
    check_against_the_ledger(operator)


def test_a_rewind_takes_away_what_was_lost_and_gives_it_back(site):
    operator = site.operator

    def reports():
        site.archive()
        assert faults(site, site.book) == []
        return check_against_the_ledger(operator)

    lose(operator, "ann")
    early, before = reports(), site.back_up_redis()
    adjust(operator, play(operator, "bob", amount=300), "bob", 5)
    operator.transfer("bob", "in", 77).ok()
    late, after = reports(), site.back_up_redis()
    site.restore_redis(before)
    assert reports() == early != late
    site.restore_redis(after)
    assert reports() == late


def test_a_person_counts_once_across_games_and_currencies(studio, book, operator, ann):
    operator.post("games", id="vip", name="VIP", ruleset="classic", currency="PLAY").ok()
    operator.transfer("ann", "in", 5000, currency="GOLD").ok()
    for player, terms in (("ann", {"currency": "GOLD"}), ("ann", {}), ("bob", {}), ("bob", {"game": "vip"})):
        play(operator, player, **terms)
    play_with_a_bot(operator, ann)
    studio.caught_up(book)
    wanted = ({}, {"currency": "GOLD"}, {"game": "vip"}, {"currency": "NONE"})
    assert [report(operator, "players", "players", **each) for each in wanted] == [[(2,)], [(1,)], [(1,)], []]


def test_an_erased_player_is_still_counted(studio, book, operator):
    lose(operator, "eve")
    operator.transfer("eve", "out", 99_000).ok()
    studio.caught_up(book)
    before = report(operator, "revenue")
    operator.delete("players/eve").ok(200, 202, 204)
    studio.caught_up(book)
    assert report(operator, "revenue") == before != []


@pytest.mark.parametrize("were_counted", [True, False], ids=["since 1.2", "under 1.1"])
def test_players_still_hold_what_expired_rows_gave_them(site, monkeypatch, were_counted):
    operator = site.operator
    with set_clock(monkeypatch, ms("2020-01-31T10:00:00Z")):
        lose(operator, "ann")
        operator.transfer("ann", "in", 500, currency="GOLD").ok()
    site.archive()
    site.trim()
    assert follow(operator) == []
    if not were_counted:
        with site.database.writing() as connection:
            connection.execute(sa.delete(ledger_quarters))
    lose(operator, "ann", amount=300)
    site.archive()
    assert dict(report(operator, "transfers", "currency", "held")) == {"GOLD": 500, "PLAY": 98_700}
    assert report(operator, "revenue", "staked") == [(300,)]
    assert faults(site, site.book) == []


def test_a_test_book_that_begins_again_holds_nothing_from_before(site, monkeypatch):
    empty = site.back_up_redis()
    with set_clock(monkeypatch, ms("2020-01-31T10:00:00Z")):
        lose(site.operator, "ann")
    site.archive()
    site.trim()
    site.restore_redis([each for each in empty if each[1] not in (keys.ARCHIVE, keys.OUTBOX)])
    site.accept()
    lose(site.operator, "bob", amount=300)
    site.archive()
    assert report(site.operator, "transfers", "held")[-1] == (99_700,)
    assert faults(site, site.book) == []


@pytest.mark.parametrize("table", [revenue_quarters, ledger_quarters], ids=lambda table: table.name)
def test_the_audit_recounts_every_figure(site, table):
    lose(site.operator, "ann")
    site.archive()
    for column in (each for each in table.c if not each.primary_key):
        for change in (1, -1):
            with site.database.writing() as connection:
                connection.execute(table.update().values({column: column + change}))
            found = faults(site, site.book)
            assert any(f"{table.name} in the archive has {column.name} " in each for each in found) == (
                change > 0
            )


def test_a_long_report_is_whole_or_refused(site, monkeypatch):
    operator, start = site.operator, ms("2020-01-01T00:30:00Z")
    monkeypatch.setattr("blackjack.archive.queries.finance._PERIODS_AT_ONCE", 2)
    for hour in range(5):
        with set_clock(monkeypatch, start + hour * 3_600_000):
            lose(operator, "ann", amount=100 * 2**hour)
    site.archive()
    assert len(check_against_the_ledger(operator, by="hour")) == 5
    monkeypatch.setattr(finance, "MOST_ROWS", 4)
    for name in ("revenue", "transfers"):
        assert "over 4 rows" in operator.get(f"reports/{name}", by="hour").invalid("/since")


def test_csv_has_the_same_rows_and_no_formula(studio, book, operator):
    operator.post("games", id="-a1", name="Odd", ruleset="classic", currency="PLAY").ok()
    play(operator, "ann", game="-a1")
    studio.caught_up(book)
    [until] = report(operator, "revenue", "until")[0]
    for name in ("revenue", "transfers"):
        row = report(operator, name, until=until)[-1]
        row |= {f"bots_{figure}": amount for figure, amount in row.pop("bots", {}).items()}
        text = operator.with_headers({"Accept": "text/csv"}).get(f"reports/{name}", until=until).ok()
        due = {column: "'-a1" if column == "game" else str(value) for column, value in row.items()}
        assert list(csv.DictReader(io.StringIO(text)))[-1] == due
        assert due["house_net"] == "-1000"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("by", "year"),
        ("tz", "Mars/Olympus"),
        ("tz", "Europe"),
        ("tz", "../zone.tab"),
        ("tz", "localtime"),
        ("since", "2020-02-30"),
        ("since", "2020-01-31T10:07:00Z"),
        ("until", "yesterday"),
        ("currency", "play"),
        ("game", "A B"),
    ],
)
def test_bad_input_is_named(operator, field, value):
    for name in ("revenue", "transfers"):
        operator.get(f"reports/{name}", **{field: value}).invalid(f"/{field}")
