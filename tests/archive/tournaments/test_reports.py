"""Tournaments' money is in the reports, to the unit, and their chips are in none."""

from tests.archive.history import pages
from tests.archive.tournaments.past import archive_and_trim, findings, pay_only, play_the_cup, settle
from tests.books.play import follow, lose
from tests.tournaments import cup

FIGURES = ("entrants", "buy_ins", "refunds", "prizes", "held", "cost")


def total(operator, report, name):
    return sum(row[name] for row in operator.get(f"reports/{report}").ok()["data"])


def costs(operator, **query):
    rows = pages(operator, "reports/tournaments", 1, **query)
    return {row["tournament"]: tuple(row[name] for name in FIGURES) for row in rows}


def test_chips_are_in_no_total(site):
    operator = site.operator
    play_the_cup(operator, buy_in=0)
    site.archive()
    assert {row[7] for row in site.rows("rounds")["rounds"]} == {"settled"}
    assert {each["currency"] for each in pages(operator, "rounds", tournament="cup")} == {"TOURNAMENT_CHIPS"}
    totals = ("player_days", "player_quarters", "house_days", "house_quarters", "revenue_quarters")
    assert site.rows(*totals) == {table: [] for table in totals}
    for path in ("reports/revenue", "reports/players", "reports/edge", "players/ann/stats", "leaderboard"):
        assert operator.get(path).ok()["data"] == [], path
    assert total(operator, "summary", "rounds") == 0
    assert pages(operator, "rounds", min_win=1) == pages(operator, "rounds", player="ann", min_win=1) == []
    assert len(pages(operator, "rounds", tournament="cup", min_win=2000)) == 2
    assert pages(operator, "rounds", tournament="another") == []


def test_every_report_agrees_with_the_ledger_at_each_stage(site):
    operator = site.operator

    def check(buy_ins, prizes):
        site.archive()
        house_net = cup.house_net(follow(operator))
        assert house_net == 1000 + buy_ins - prizes
        for report in ("summary", "summary?game=vip", "revenue", "revenue?game=vip&by=hour"):
            names = ("tournament_buy_ins", "tournament_prizes", "house_net", "rounds")
            assert [total(operator, report, name) for name in names] == [buy_ins, prizes, house_net, 1], (
                report
            )
        assert total(operator, "transfers", "house_net") == house_net
        held = operator.get("reports/transfers").ok()["data"][-1]["held"]
        assert held == total(operator, "transfers", "grants") - house_net
        assert findings(site) == []

    play_the_cup(operator)
    lose(operator, "ann", game="vip")
    cup.ask_for(operator, id="rain", buy_in=70).ok(201)
    cup.join(operator.acting_for("ann"), "rain").ok(201)
    check(0, 0)
    assert costs(operator) == {"rain": (1, 70, 0, 0, 70, 0), "cup": (6, 3000, 0, 0, 3000, 0)}
    operator.post("tournaments/rain/cancel").ok()
    pay_only(site, 2)
    check(1000, 1150)
    assert costs(operator) == {"rain": (1, 70, 70, 0, 0, 0), "cup": (6, 3000, 0, 1150, 2000, 150)}
    settle(site)
    check(3000, 1300)
    archive_and_trim(site)
    check(3000, 1300)
    assert (
        costs(operator, tournament="cup")
        == costs(operator, until="2098-01-01")
        == {"cup": (6, 3000, 0, 1300, 0, -1700)}
    )
    assert costs(operator, currency="GOLD") == costs(operator, game="other") == {}
    operator.get("reports/tournaments", cursor="nonsense").invalid("/cursor")
