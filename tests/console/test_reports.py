"""The reports' pages and files, held to what the API says."""

import csv
import io
from datetime import date
from decimal import Decimal
from http.client import IncompleteRead

import pytest

from blackjack.service.history import ledger_export
from blackjack.web.console.screens.reports import leaderboard
from blackjack.web.console.screens.reports.choices import presets_on
from blackjack.web.schemas.play.rules import LARGEST_BET
from tests.books.play import follow, lose, play

ALL = "since=&until=&by=month"
REPORTS = ("reports", "reports/transfers", "reports/leaderboard", "reports/ledger")


@pytest.fixture
def played(studio, book, operator):
    """A GOLD chip is 1000 units. Ann plays two games in it, and wins on the whole."""
    for id in ("low", "-high"):
        operator.post(
            "games", id=id, name=id, ruleset="classic", currency="GOLD", rules={"units_per_chip": 1000}
        ).ok()
    operator.transfer("ann", "in", 1_234_500, currency="GOLD").ok()
    operator.transfer("ann", "out", 500, currency="GOLD").ok()
    play(operator, "ann", game="-high", amount=2500)
    lose(operator, "ann", game="low")
    lose(operator, "bob")
    studio.caught_up(book)


def downloaded(page):
    [link] = [each for each in page.ok().links if ".csv" in each]
    file = page.staff.open(link).ok()
    assert file.headers["Content-Disposition"].startswith("attachment; filename=test-")
    return list(csv.DictReader(io.StringIO(file.html), strict=True))


def test_revenue_has_totals_by_currency_and_counts_a_player_once(staff, played):
    page = staff.open(f"reports?{ALL}")
    assert "GOLD -1.5 GOLD 3.5 GOLD 5 GOLD 0 GOLD 0 GOLD 2 1 PLAY 10 PLAY" in page.text
    assert "amounts in chips" in page.text
    rows = [(row["Game"], row["Revenue (chips)"], row["Units per chip"]) for row in downloaded(page)]
    assert sorted(rows) == [("", "10", "100"), ("'-high", "-2.5", "1000"), ("low", "1", "1000")]
    assert [row["Game"] for row in downloaded(staff.open(f"reports?{ALL}&game=low&currency=gold"))] == ["low"]


def test_a_report_and_its_file_keep_the_zone_that_was_picked(staff, played):
    page = staff.open(f"reports?{ALL}&tz=Asia/Tokyo")
    assert page.fields["tz"] == ["Asia/Tokyo"]
    assert downloaded(page)[0]["From (Asia/Tokyo)"].endswith("-01 00:00:00")


def test_transfers_end_with_what_players_hold(staff, played):
    page = staff.open(f"reports/transfers?{ALL}&currency=GOLD")
    assert "GOLD 1,234.5 GOLD 0.5 GOLD -1.5 GOLD 1,235.5 GOLD" in page.text
    rows = downloaded(page)
    assert sum(Decimal(row["Deposits (chips)"]) for row in rows) == Decimal("1234.5")
    assert rows[-1]["Held at the end (chips)"] == "1235.5"


def test_the_leaderboard_is_of_the_currency_most_played(staff, played):
    page = staff.open(f"reports/leaderboard?{ALL}")
    assert "1 ann +1.5 GOLD" in page.text
    assert [(row["Player"], row["Net winnings (chips)"]) for row in downloaded(page)] == [("ann", "1.5")]
    page = staff.open(f"reports/leaderboard?{ALL}&currency=PLAY&measure=rounds")
    assert downloaded(page) == [{"Rank": "1", "Player": "bob", "Currency": "PLAY", "Rounds played": "1"}]


def test_the_leaderboards_file_has_every_player(studio, book, operator, staff):
    players = [f"p{number}" for number in range(leaderboard.AT_ONCE + 1)]
    for player in players:
        lose(operator, player)
    studio.caught_up(book)
    rows = downloaded(staff.open(f"reports/leaderboard?{ALL}"))
    assert sorted(row["Player"] for row in rows) == sorted(players)


def test_a_file_loses_no_unit_of_the_largest_chip(studio, book, operator, staff):
    rules = {"units_per_chip": LARGEST_BET}
    operator.post("games", id="a", name="A", ruleset="classic", currency="GOLD", rules=rules).ok()
    operator.transfer("ann", "in", 1, currency="GOLD").ok()
    studio.caught_up(book)
    [row] = downloaded(staff.open(f"reports/transfers?{ALL}&currency=GOLD"))
    assert round(Decimal(row["Deposits (chips)"]) * LARGEST_BET) == 1


def test_the_ledgers_file_is_whole_or_breaks_off(studio, book, operator, staff, played):
    for _ in range(ledger_export.AT_ONCE):
        operator.transfer("cat", "in", 1, currency="GOLD").ok()
    page = staff.open("reports/ledger?since=2020-01-01&tz=Asia/Kathmandu")
    rows = downloaded(page)
    assert [(int(row["Row"]), int(row["Amount (units)"])) for row in rows] == [
        (row["seq"], row["amount"]) for row in follow(operator)
    ]
    assert (rows[-1]["Amount (chips)"], rows[-1]["Balance after (chips)"]) == ("0.001", "0.5")

    studio.trim(book)
    studio.sql("DELETE FROM ledger_rows WHERE book = :book AND seq = :seq", book=book.id, seq=len(rows) - 1)
    with pytest.raises(IncompleteRead) as cut:
        downloaded(page)
    assert cut.value.partial.endswith(b'\r\n"This file is incomplete. Ask for it again.')


@pytest.mark.parametrize(
    ("today", "last_month"),
    [("2031-01-01", ("2030-12-01", "2030-12-31")), ("2028-03-31", ("2028-02-01", "2028-02-29"))],
)
def test_last_month_is_the_whole_of_it(today, last_month):
    assert tuple(map(str, presets_on(date.fromisoformat(today))["Last month"])) == last_month


@pytest.mark.parametrize("report", REPORTS)
@pytest.mark.parametrize(
    "query", ["since=soon", "since=0001-01-01", "since=2030-01-02&until=2030-01-01", "tz=Mars"]
)
def test_a_bad_choice_is_pointed_out_and_gives_no_file(staff, report, query):
    page = staff.open(f"{report}?{query}").ok()
    assert page.html.count("is-invalid") == 1
    assert "Download CSV" not in page.text
    file = staff.open(f"{'reports/revenue' if report == 'reports' else report}.csv?{query}")
    assert (file.status, file.headers["Content-Disposition"]) == (422, None)


@pytest.mark.parametrize("report", REPORTS)
def test_an_empty_report_says_what_to_try(staff, report):
    assert "Try other days" in staff.open(report).ok().text
