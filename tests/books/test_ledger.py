import csv
import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from blackjack.store import keys
from blackjack.web.csv_file import csv_response
from tests.books.play import follow, lose, play, play_at, seat


def story(rows):
    return [(row["kind"], row["from"], row["to"], row["amount"], row["balance_after"]) for row in rows]


def test_a_new_book_has_no_rows_under_any_filter(operator):
    for filters in ({}, {"player": "ann"}, {"round": "rnd_none"}, {"since": "2020-01-01"}):
        assert follow(operator, **filters) == []


def test_a_win_and_a_loss_are_listed_as_double_entries(operator):
    won, lost = (f"round:{round['id']}" for round in (play(operator, "ann"), lose(operator, "ann")))
    rows = follow(operator)
    assert [row["seq"] for row in rows] == [1, 2, 3, 4, 5, 6]
    assert story(rows) == [
        ("grant", "outside", "player:ann", 100_000, 100_000),
        ("stake", "player:ann", won, 1000, 99_000),
        ("house", "house", won, 1000, None),
        ("payout", won, "player:ann", 2000, 101_000),
        ("stake", "player:ann", lost, 1000, 100_000),
        ("house", lost, "house", 1000, None),
    ]


def test_a_double_shows_the_balance_between_its_stake_and_its_payout(operator):
    round = play(operator, "ann", hand="6S 5H", draws="TC", actions="double")
    rows = follow(operator, round=round["id"], player="ann")
    assert [(row["kind"], row["balance_after"]) for row in rows] == [
        ("stake", 99_000),
        ("stake", 98_000),
        ("payout", 102_000),
    ]


def test_a_bankers_cover_is_a_stake_and_the_house_has_no_part(operator):
    round = play_at(operator, seat(operator, "ann", "bob"), banker="ann", bettor="bob")
    account = f"round:{round['id']}"
    assert story(follow(operator, round=round["id"])) == [
        ("stake", "player:bob", account, 1000, 99_000),
        ("stake", "player:ann", account, 2000, 98_000),
        ("payout", account, "player:bob", 2000, 101_000),
        ("payout", account, "player:ann", 1000, 99_000),
    ]


def test_a_grant_belongs_to_no_round_or_transfer_that_it_came_with(operator, ann):
    round = ann.post("rounds", amount=500).ok()
    reference = operator.transfer("bob", "in", 70, currency="GOLD").ok()["reference"]
    rows = follow(operator)
    assert [(row["kind"], row["round"], row["reference"], row["balance_after"]) for row in rows] == [
        ("grant", None, None, 100_000),
        ("stake", round["id"], None, 99_500),
        ("grant", None, None, 100_000),
        ("deposit", None, reference, 70),
    ]
    assert follow(operator, round=round["id"]) == [rows[1]]


def test_the_largest_balance_keeps_every_digit(live_operator):
    live_operator.transfer("ann", "in", 10**13).ok()
    live_operator.transfer("ann", "out", 1).ok()
    assert story(follow(live_operator)) == [
        ("deposit", "outside", "player:ann", 10**13, 10**13),
        ("withdrawal", "player:ann", "outside", 1, 10**13 - 1),
    ]


def test_paging_misses_and_repeats_nothing_under_any_filter(operator):
    play(operator, "ann", hand="6S 5H", draws="TC", actions="double")
    round = play_at(operator, seat(operator, "ann", "bob"), banker="ann", bettor="bob")
    time.sleep(0.005)
    lose(operator, "bob")
    play(operator, "ann", hand="AS KH", actions="")
    everything = follow(operator)
    since, until = everything[5]["at"], everything[-4]["at"]
    tests = {
        "player": ("bob", lambda row: row["player"] == "bob"),
        "round": (round["id"], lambda row: row["round"] == round["id"]),
        "since": (since, lambda row: row["at"] >= since),
        "until": (until, lambda row: row["at"] <= until),
    }
    for chosen in range(16):
        names = [name for bit, name in enumerate(tests) if chosen >> bit & 1]
        expected = [row for row in everything if all(tests[name][1](row) for name in names)]
        assert expected
        for limit in (1, 3):
            assert follow(operator, limit, **{name: tests[name][0] for name in names}) == expected, names


def test_since_finds_its_place_at_every_time_in_the_ledger(operator):
    for _ in range(9):
        operator.transfer("ann", "in", 1).ok()
    rows = follow(operator)
    for row in rows:
        assert follow(operator, since=row["at"]) == [each for each in rows if each["at"] >= row["at"]]
    assert follow(operator, since="2999-01-01") == follow(operator, until="2001-01-01") == []
    assert follow(operator, since=rows[0]["at"][:10], until=rows[-1]["at"][:10]) == rows


def test_a_players_rows_are_found_behind_many_of_anothers_in_one_round(operator, ann, bob):
    table = seat(operator, "ann", "bob", bank="house")
    round = ann.post("rounds", table=table["id"]).ok()
    for change in range(55):
        ann.move(round, "bet", amount=100 + change % 2 * 100).ok()
    bob.move(round, "bet", amount=300).ok()
    rows = operator.get("ledger", round=round["id"], player="bob", limit=1).ok()["data"]
    assert [row["amount"] for row in rows] == [300]
    assert len(operator.get("ledger").ok()["data"]) == 50


def test_a_follower_keeps_up_with_play(operator):
    rows = []
    with ThreadPoolExecutor() as pool:
        players = [pool.submit(lambda p=p: [play(operator, p) for _ in range(4)]) for p in ("ann", "bob")]
        while not all(player.done() for player in players):
            rows += follow(operator, limit=2, after=len(rows))
    rows += follow(operator, after=len(rows))
    assert [row["seq"] for row in rows] == list(range(1, 27))


@pytest.mark.parametrize("accept", ["text/csv", "text/csv; charset=utf-8", "application/json;q=0.5, text/*"])
def test_csv_holds_the_same_rows(operator, accept):
    play(operator, "$a=b|c")
    answer = operator.with_headers({"Accept": accept}).get("ledger", after=1)
    assert answer.ok().startswith(
        "seq,at,kind,from,to,amount,currency,player,balance_after,round,reference\r\n"
    )
    assert "Accept" in ", ".join(answer.headers.get_all("Vary"))
    assert answer.headers["Ledger-Rewinds"] == "0"
    assert list(csv.DictReader(io.StringIO(answer.body))) == [
        {name: "" if value is None else str(value) for name, value in row.items()}
        for row in follow(operator, after=1)
    ]


@pytest.mark.parametrize("accept", ["*/*", "text/html,*/*;q=0.8", "text/csv;q=0", ";;q=,"])
def test_json_is_the_default(operator, accept):
    assert operator.with_headers({"Accept": accept}).get("ledger").ok() == {"data": [], "rewinds": 0}


def test_no_cell_can_start_a_formula(operator):
    operator.transfer("=1+1", "in", 5).invalid("/player")
    rows = [{"text": "=1+1", "number": -5}, {"text": "@SUM(A1)", "number": None}]
    assert csv_response(["text", "number"], rows).data == b"text,number\r\n'=1+1,-5\r\n'@SUM(A1),\r\n"


def test_a_follower_is_not_led_past_a_missing_entry(operator, redis, book):
    round = play(operator, "ann")
    last = redis.call("XREVRANGE", book.key(keys.LEDGER), "+", "-", "COUNT", 1)[0][0]
    operator.transfer("ann", "in", 5).ok()
    redis.call("XDEL", book.key(keys.LEDGER), last)
    for filters in ({}, {"player": "ann"}, {"round": round["id"]}):
        operator.get("ledger", **filters).refused("unavailable")
    assert len(operator.get("ledger", limit=2).ok()["data"]) == 2


@pytest.mark.parametrize(
    ("name", "value"), [("after", -1), ("limit", 0), ("limit", 201), ("since", "today"), ("cursor", "x")]
)
def test_a_bad_parameter_is_named(operator, name, value):
    operator.get("ledger", **{name: value}).invalid(f"/{name}")


def test_the_books_are_the_operators_alone(operator, live_operator, other_operator, ann):
    round = play(operator, "ann")
    for path in ("ledger", "reports/summary"):
        ann.get(path).refused("forbidden")
        operator.token_for("ann").get(path).refused("forbidden")
        assert live_operator.get(path).ok()["data"] == other_operator.get(path).ok()["data"] == []
    assert follow(other_operator, round=round["id"]) == []
