"""A player's statistics, the leaderboard and the edge report."""

from itertools import product
from statistics import mean, stdev

import pytest

from blackjack.archive.schema import HOUSE_TOTALS, PLAYER_TOTALS
from blackjack.archive.writing import totals
from blackjack.engine.views.times import rfc3339, utc_day
from blackjack.store.keys import Book
from tests.archive.history import names_in_redis
from tests.books.play import leave_open, lose, play, play_at, seat
from tests.support.calendar import ms
from tests.tables.evening import add_bot, bet, leave, round_when

ASKED = ("players/ann/stats", "leaderboard", "reports/edge")


@pytest.fixture
def studio(workshop):
    return workshop


def board(operator, **query):
    return [tuple(entry.values()) for entry in operator.get("leaderboard", **query).ok()["data"]]


def rewrite(studio, book, *statements):
    """For a past that would take too long to play. The totals are then counted as they always are."""
    studio.caught_up(book)
    for statement in (
        *statements,
        *(f"DELETE FROM {table.name}" for table in (*PLAYER_TOTALS, *HOUSE_TOTALS)),
    ):
        studio.sql(f"{statement} {'AND' if 'WHERE' in statement else 'WHERE'} book = :book", book=book.id)
    for source, entry in studio.sql("SELECT source, entry FROM rounds WHERE book = :book", book=book.id):
        with studio.database.writing() as connection:
            totals.add(connection, source, entry, entry)


def ending(id, at):
    return f"UPDATE rounds SET ended_at = {at}, ended_on = '{utc_day(at)}' WHERE id = '{id}'"


def won(operator, **period):
    """What Ann won, on which all three reports must agree."""
    stats, leaders, edge = (operator.get(path, **period).ok()["data"] for path in ASKED)
    assert [row["net"] for row in stats] == [row["value"] for row in leaders]
    assert [row["net"] for row in stats] == [-row["hands_net"] for row in edge]
    return sum(row["net"] for row in stats)


def test_every_kind_of_hand_is_counted_once(studio, book, operator, ann, other_operator):
    studio.caught_up(book)
    play(operator, "ann")
    play(operator, "ann", hand="AS KH", actions="")
    play(operator, "ann", hand="TS 7H")
    play(operator, "ann", hand="TS 6H", draws="KS", actions="hit")
    play(operator, "ann", hand="8S 8H", draws="3D 5C TS", actions="split double stand")
    ann.move(leave_open(operator, "ann", dealer="KD AC"), "insure", accept=True).ok()
    play_at(operator, seat(operator, "ann", "bob"), "ann", "bob")
    operator.transfer("ann", "in", 5000, currency="GOLD").ok()
    lose(operator, "ann", currency="GOLD")
    operator.post(f"rounds/{leave_open(operator, 'ann')['id']}/void", force=True).ok()
    balance = ann.balance()[0]
    leave_open(operator, "ann")
    play(other_operator, "ann")
    studio.caught_up(book)

    gold, chips = rows = operator.get("players/ann/stats").ok()["data"]
    assert chips == {
        "currency": "PLAY",
        "rounds": 7,
        "rounds_banked": 1,
        "hands": 7,
        "wins": 3,
        "blackjacks": 1,
        "pushes": 1,
        "losses": 3,
        "staked": 8500,
        "returned": 11_000,
        "net": 1500,
        "rake": 0,
        "best_round": 1500,
    }
    assert chips["net"] == balance - 100_000
    assert (gold["currency"], gold["losses"], gold["net"], gold["best_round"]) == ("GOLD", 1, -1000, -1000)
    assert ann.get("me/stats").ok()["data"] == rows
    studio.trim(book)
    assert operator.token_for("ann").get("me/stats").ok()["data"] == rows


def test_a_token_counts_only_what_it_is_for(studio, book, operator):
    play(operator, "ann")
    play_at(operator, seat(operator, "bob", "ann"), "bob", "ann")
    studio.caught_up(book)

    def rounds(**terms):
        return [row["rounds"] for row in operator.token_for("ann", **terms).get("me/stats").ok()["data"]]

    assert rounds() == [2]
    assert rounds(rulesets=["friends"]) == [1]
    assert rounds(rulesets=[]) == rounds(currencies=["GOLD"]) == []


def test_asking_creates_no_player(studio, redis, book, operator, ann):
    studio.caught_up(book)
    operator.get("players/ann/stats").refused("not_found")
    assert ann.get("me/stats").ok() == {"data": []}
    assert operator.get("leaderboard", player="ann").ok() == {"data": [], "player": None, "next_cursor": None}
    assert operator.get("reports/edge").ok() == {"data": []}
    assert names_in_redis(redis, book, "player", "wallet") == []
    ann.get("me").ok()
    assert operator.get("players/ann/stats").ok() == {"data": []}


def test_they_are_the_operators_and_take_only_what_makes_sense(operator, ann):
    for path in (*ASKED, "players", "transfers", "players/ann/export"):
        ann.get(path).refused("forbidden")
    operator.get("me/stats").refused("player_required")
    operator.get("players/=1/stats").refused("not_found")
    operator.get("players/ann/stats", since="today").invalid("/since")
    assert "best_round" in operator.get("leaderboard", by="best").invalid("/by")
    operator.get("leaderboard", limit=201).invalid("/limit")


def test_a_round_counts_at_the_time_that_it_ended(studio, book, operator):
    studio.caught_up(book)
    times = (
        *("02-28T18:29:59.999", "02-28T18:30:00", "02-28T18:30:00.001", "02-28T23:59:59.999"),
        *("02-29T00:00:00", "02-29T12:07:00", "03-01T18:29:59.999", "03-01T18:44:00"),
    )
    # Each bet is twice the last, so a sum says just which rounds it counts.
    wins = {ms(f"2020-{time}Z"): 100 * 2**number for number, time in enumerate(times)}
    rewrite(studio, book, *(ending(play(operator, "ann", amount=win)["id"], at) for at, win in wins.items()))

    assert won(operator) == won(operator, since="0001-01-01", until="9999-12-31") == 25_500
    assert won(operator, since="2020-02-29", until="2020-02-29") == 1600 + 3200
    assert won(operator, since="2020-03-01", until="2020-02-28") == 0
    assert won(operator, since="2020-03-02T00:00:00+05:30") == 12_800
    starts = [ms(f"2020-{time}:00Z") for time in ("02-28T18:30", "02-29T00:00", "03-01T18:30")]
    for since, start, less in product(starts, starts, (0, 1)):
        due = sum(win for at, win in wins.items() if since <= at <= start - less)
        assert won(operator, since=rfc3339(since), until=rfc3339(start - less)) == due, (since, start, less)


def test_any_other_time_is_refused_with_one_that_can_be_asked(operator):
    for path in (*ASKED, "reports/summary"):
        assert "2020-02-29T10:00:00.000Z" in operator.get(path, since="2020-02-29T10:14:59.999Z").invalid(
            "/since"
        )
        assert "2020-02-29T23:59:59.999Z" in operator.get(path, until="2020-02-29T23:59:59Z").invalid(
            "/until"
        )


def test_a_day_that_began_to_expire_before_it_had_quarters_is_counted_only_whole(studio, book, operator):
    studio.caught_up(book)
    first, second = ms("2020-02-29T01:05:00Z"), ms("2020-02-29T20:05:00Z")
    rewrite(studio, book, *(ending(play(operator, "ann")["id"], at) for at in (first, second)))
    studio.sql("UPDATE sources SET expired_at = :at WHERE book = :book", at=first, book=book.id)
    assert won(operator, since="2020-02-29T01:00:00Z") == 2000

    studio.sql("DELETE FROM player_quarters WHERE quarter < :at AND book = :book", at=first, book=book.id)
    for path in ASKED:
        assert "since=2020-02-29" in operator.get(path, since="2020-02-29T01:00:00Z").invalid("/since")
    assert won(operator, since="2020-02-29") == 2000


def test_even_money_is_a_blackjack_and_one_that_ties_is_not(studio, book, operator, ann):
    for dealer, answer in product(
        ("KD AC", "9D AC"), ({"accept": True, "even_money": True}, {"accept": False})
    ):
        ann.move(leave_open(operator, "ann", hand="AS KH", dealer=dealer), "insure", **answer).ok()
    studio.caught_up(book)
    [stats] = ann.get("me/stats").ok()["data"]
    assert (stats["hands"], stats["wins"], stats["blackjacks"], stats["pushes"]) == (4, 3, 3, 1)


def test_ties_share_a_rank_and_are_in_order_of_id(studio, book, operator, other_operator):
    for player, amount in (("cat", 500), ("ann", 500), ("Zed", 500), ("top", 900), ("low", 100)):
        play(operator, player, amount=amount)
    play(operator, "dan", amount=2000)
    lose(operator, "dan", amount=2300)
    play(other_operator, "stranger", amount=5000)
    studio.caught_up(book)

    ranks = [
        (1, "top", 900),
        (2, "Zed", 500),
        (2, "ann", 500),
        (2, "cat", 500),
        (5, "low", 100),
        (6, "dan", -300),
    ]
    for limit in (1, 2, 3, 6, 200):
        for own in (*ranks, None):
            answer = operator.get("leaderboard", limit=limit, player=own[1] if own else "stranger").ok()
            assert [tuple(entry.values()) for entry in answer["data"]] == ranks[:limit]
            assert (answer["player"] and tuple(answer["player"].values())) == own
    assert board(operator, by="rounds", limit=2) == [(1, "dan", 2), (2, "Zed", 1)]
    assert board(operator, by="best_round", limit=2) == [(1, "dan", 2000), (2, "top", 900)]


def test_a_board_is_of_one_currency_and_may_be_of_one_rule_set(studio, book, operator):
    operator.transfer("cat", "in", 5000, currency="GOLD").ok()
    play(operator, "cat", currency="GOLD")
    play(operator, "ann", amount=3000)
    play_at(operator, seat(operator, "ann", "bob"), "ann", "bob")
    studio.caught_up(book)
    assert board(operator) == [(1, "ann", 2000), (2, "bob", 1000)]
    assert board(operator, ruleset="friends") == [(1, "bob", 1000), (2, "ann", -1000)]
    assert board(operator, currency="GOLD") == [(1, "cat", 1000)]


def test_the_board_leaves_out_what_was_played_as_a_bot(studio, book, operator, ann):
    play(operator, "rob", amount=300)
    table = seat(operator, "ann")
    for player in ("rob", "sam"):
        add_bot(operator, table, player=player, amount=1000).ok()
    operator.stack("AS KH", "AH KS", dealer="TD 7C", table=table["id"])
    bet(ann, table).ok()
    round_when(ann, table, "settled")
    operator.stack("AS KH", "AH KS", dealer="TD 7C", table=table["id"])
    bet(ann, table, amount=200, deal=True).ok()
    assert round_when(ann, table, "settled")["dealer"]["player"] == "sam"
    leave(ann, table).ok()
    studio.caught_up(book)

    assert board(operator) == [(1, "rob", 300), (2, "ann", -2700)]
    assert board(operator, by="rounds") == [(1, "ann", 2), (2, "rob", 1)]
    assert operator.get("leaderboard", player="sam").ok()["player"] is None
    (own,) = operator.get("players/rob/stats").ok()["data"]
    assert (own["rounds"], own["net"]) == (3, 3300)


def test_the_edge_is_of_the_houses_hands_for_each_unit_first_bet(studio, book, operator, ann):
    operator.post("rulesets", id="single", rules={"decks": 1, "blackjack_pays": [6, 5]}).ok()
    play(operator, "ann", hand="AS KH", actions="", ruleset="single")
    play(operator, "ann", amount=500)
    lose(operator, "bob", amount=4000)
    play(operator, "ann", hand="8S 8H", draws="3D 5C TS", actions="split double stand")
    ann.move(leave_open(operator, "ann", dealer="KD AC", amount=2000), "insure", accept=True).ok()
    play_at(operator, seat(operator, "ann", "bob"), "ann", "bob")
    operator.post(f"rounds/{leave_open(operator, 'ann')['id']}/void", force=True).ok()
    studio.caught_up(book)

    bets, nets = [500, 4000, 1000, 2000], [-500, 4000, -1000, 2000]
    edge = sum(nets) / sum(bets)
    margin = 1.959964 * stdev(net - edge * bet for bet, net in zip(bets, nets, strict=True)) / 2 / mean(bets)
    classic, single = operator.get("reports/edge").ok()["data"]
    assert classic == {
        "currency": "PLAY",
        "ruleset": "classic",
        "rounds": 4,
        "initial_bets": 7500,
        "hands_net": 4500,
        "observed_edge": 0.6,
        "interval": pytest.approx([edge - margin, edge + margin]),
        "house_edge": operator.get("rulesets/classic/odds").ok()["house_edge"],
    }
    assert (single["observed_edge"], single["interval"]) == (-1.2, None)
    assert single["house_edge"] == operator.get("rulesets/single/odds").ok()["house_edge"]
    assert operator.get("reports/edge", ruleset="single").ok()["data"] == [single]
    assert operator.get("reports/edge", currency="GOLD").ok()["data"] == []


@pytest.mark.parametrize("days", ["on many days", "on one day"])
def test_sums_are_exact_beyond_64_bits(studio, book, operator, days):
    studio.caught_up(book)
    huge = 2**62 + 1
    rounds = [play(operator, player)["id"] for player in ("ann", "bob", "cat") for _ in range(3)]
    nets = [huge] * 3 + [huge, huge, huge + 1] + [-huge] * 3
    changes = [f"UPDATE round_players SET staked = {huge}", f"UPDATE rounds SET initial_bets = {huge}"]
    for number, (id, net) in enumerate(zip(rounds, nets, strict=True), 1):
        changes.append(ending(id, ms(f"2020-01-0{number if days == 'on many days' else 1}T0{number}:05:00Z")))
        changes.append(f"UPDATE round_players SET net = {net} WHERE round_id = '{id}'")
        changes.append(f"UPDATE rounds SET hands_net = {-net} WHERE id = '{id}'")
    rewrite(studio, book, *changes)

    [stats] = operator.get("players/cat/stats").ok()["data"]
    assert (stats["rounds"], stats["staked"], stats["net"]) == (3, 3 * huge, -3 * huge)
    assert board(operator) == [(1, "bob", 3 * huge + 1), (2, "ann", 3 * huge), (3, "cat", -3 * huge)]
    from_the_second = board(operator, since="2020-01-01T02:00:00Z")
    assert from_the_second == [(1, "bob", 3 * huge + 1), (2, "ann", 2 * huge), (3, "cat", -3 * huge)]
    [edge] = operator.get("reports/edge").ok()["data"]
    assert (edge["initial_bets"], edge["hands_net"]) == (9 * huge, -sum(nets))
    assert edge["interval"] == pytest.approx([-1 / 3 - 1.959964 / 3, -1 / 3 + 1.959964 / 3])


def test_live_and_test_play_are_apart(studio, operator_name, book, operator, live_operator):
    play(operator, "ann")
    live_operator.transfer("bob", "in", 5000).ok()
    bob = live_operator.acting_for("bob")
    round = bob.play_out(bob.post("rounds", amount=1000, deal=True).ok())
    for each in (book, Book.of(operator_name, live=True)):
        studio.caught_up(each)
    assert board(live_operator) == [(1, "bob", round["you"]["net"])]
    assert board(operator) == [(1, "ann", 1000)]
