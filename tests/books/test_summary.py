from collections import Counter

from blackjack.store import keys
from tests.books.play import leave_open, lose, play, play_at, seat


def totals(rows, currency):
    """Over all the days, since a test may run across midnight."""
    total = Counter()
    for row in rows:
        if row["currency"] == currency:
            total.update({name: value for name, value in row.items() if isinstance(value, int)})
            for ruleset, figures in row["by_ruleset"].items():
                total.update({f"{ruleset} {name}": value for name, value in figures.items()})
    return {name: value for name, value in total.items() if value}


def test_the_summary_adds_up_transfers_and_settled_rounds_by_currency(operator):
    operator.transfer("ann", "in", 5000, currency="GOLD").ok()
    operator.transfer("ann", "out", 300, currency="GOLD").ok()
    lose(operator, "ann", currency="GOLD", amount=200)
    play(operator, "ann", hand="AS KH", actions="")
    play_at(operator, seat(operator, "ann", "bob"), banker="ann", bettor="bob")
    operator.post(f"rounds/{leave_open(operator, 'bob')['id']}/void", force=True).ok()
    leave_open(operator, "bob")

    rows = operator.get("reports/summary").ok()["data"]
    gold = {"rounds": 1, "staked": 200, "house_net": 200}
    assert totals(rows, "GOLD") == {
        "deposits": 5000,
        "withdrawals": 300,
        **gold,
        **{f"classic {name}": value for name, value in gold.items()},
    }
    assert totals(rows, "PLAY") == {
        "grants": 200_000,
        "rounds": 2,
        "staked": 2000,
        "returned": 4500,
        "house_net": -1500,
        "classic rounds": 1,
        "classic staked": 1000,
        "classic returned": 2500,
        "classic house_net": -1500,
        "friends rounds": 1,
        "friends staked": 1000,
        "friends returned": 2000,
    }


def test_a_day_with_only_its_total_and_no_history_is_counted_whole_or_refused(operator, redis, book):
    for day in ("2024-02-28", "2024-02-29", "2024-03-01"):
        redis.call("ZADD", book.key(keys.SUMMARY_DAYS), 0, day)
        redis.call("HSET", book.key(keys.summary(day)), "PLAY deposits", 5)

    def days(**period):
        return [row["day"][5:] for row in operator.get("reports/summary", **period).ok()["data"]]

    assert days() == days(since="0001-01-01", until="9999-12-31") == ["02-28", "02-29", "03-01"]
    assert days(since="2024-02-29") == ["02-29", "03-01"]
    assert days(since="2024-02-29T00:00:00Z", until="2024-03-01T01:59:59.999+02:00") == ["02-29"]
    assert days(since="2024-02-27T23:00:00Z", until="2024-02-28") == ["02-28"]
    assert "since=2024-02-29" in operator.get("reports/summary", since="2024-02-29T23:00:00Z").invalid(
        "/since"
    )
    assert "until=2024-02-29" in operator.get("reports/summary", until="2024-02-29T23:00:00Z").invalid(
        "/until"
    )
    assert days(since="2024-03-01", until="2024-02-28") == []
