"""Paging the leaderboard and leaving players out of it, both when it is added up and when it is stored."""

import random
from itertools import product
from uuid import uuid4

import pytest

from blackjack.archive import people, schema
from blackjack.archive.queries.leaderboard import stored, summed
from blackjack.archive.ranking import queue, refreshing, saving
from blackjack.archive.ranking.boards import KEPT_AFTER_END_MS, MEASURES, band_of
from blackjack.engine.bets.loss_limits import DAY_MS
from blackjack.engine.views.times import rfc3339, utc_day
from blackjack.service.archiver.ranker import Ranker
from blackjack.service.audit import audit
from blackjack.service.reports import leaderboard
from blackjack.store.snapshot import load
from tests.archive.site import BOOK
from tests.archive.studio import PATIENCE_SECONDS
from tests.books.play import lose, play
from tests.support.calendar import ms
from tests.support.redis_process import wait_until

NOON = ms("2090-03-01T12:00:00Z")
"""A Wednesday, so its week began in the month before."""


class Boards:
    """A site's leaderboards. The tests move the clock that they are ranked and read by."""

    def __init__(self, site, monkeypatch):
        self.site, self.operator, self._monkeypatch = site, site.operator, monkeypatch
        self.now = None
        """Redis's own time, if None."""
        monkeypatch.setattr(queue, "AFTER_PLAY_MS", 0)
        monkeypatch.setattr(refreshing, "PLAYERS_AT_ONCE", 25)
        monkeypatch.setattr(refreshing, "DROPPED_AT_ONCE", 25)
        monkeypatch.setattr("blackjack.service.archiver.ranker.SQLITE_PAUSE_SECONDS", 0)
        monkeypatch.setattr("blackjack.service.archiver.ranker.load", self._load)
        monkeypatch.setattr(leaderboard, "load", self._load)

    def _load(self, *args):
        snapshot = load(*args)
        snapshot.now = self.now or snapshot.now
        return snapshot

    def make_large(self):
        self._monkeypatch.setattr(refreshing, "LEAST_PLAYERS", 1)

    def forbid_adding_up(self):
        add_up = summed.page

        def only_friends(connection, book, by, search, among, *more):
            assert among is not None, "The stored board did not answer."
            return add_up(connection, book, by, search, among, *more)

        self._monkeypatch.setattr(summed, "page", only_friends)

    def rank(self):
        self.site.archive()
        ranker = Ranker(self.site.stores)
        while ranker.work():
            pass

    def add_days(self, *totals):
        """Each is a player's id, a time, and columns of `player_days`."""
        blank = {column.name: 0 for column in schema.player_days.c}
        usual = {"book": BOOK.id, "currency": "PLAY", "ruleset": "classic", "game": "", "bot": False}
        with self.site.database.writing() as connection:
            numbers = people.to_numbers(connection, BOOK.id, [], [id for id, _, _ in totals])
            rows = [
                blank | usual | {"player": numbers[id], "day": utc_day(at), "rounds": 1} | columns
                for id, at, columns in totals
            ]
            connection.execute(schema.player_days.insert(), rows)
            queue.add(connection, BOOK.id, dict.fromkeys(numbers.values(), self.now))

    def page(self, **query):
        return self.operator.get("leaderboard", **query).ok()

    def entries(self, **query):
        return [tuple(entry.values()) for entry in self.page(**query)["data"]]

    def walk(self, **query):
        page = self.page(**query)
        entries = page["data"]
        while page["next_cursor"]:
            page = self.page(**query, cursor=page["next_cursor"])
            assert page["data"]
            entries += page["data"]
        return [tuple(entry.values()) for entry in entries]


@pytest.fixture
def small(site, monkeypatch):
    return Boards(site, monkeypatch)


@pytest.fixture
def large(small):
    small.make_large()
    return small


@pytest.fixture(params=["added up", "stored"])
def boards(request, small):
    if request.param == "stored":
        small.make_large()
        small.forbid_adding_up()
    return small


def ranked(values):
    order = sorted(values, key=lambda id: (-values[id], id))
    return [(1 + sum(each > values[id] for each in values.values()), id, values[id]) for id in order]


def test_every_page_of_every_board_is_what_the_totals_come_to(boards):
    chance, boards.now = random.Random(1), NOON
    # Many tie, and many others are close enough to share a band.
    nets = [0, 500, -500, *range(99_990, 100_010), *range(-100_010, -99_990)]
    totals = [
        (
            id,
            NOON - days * DAY_MS,
            {"game": game, "net": net, "best_round": net, "rounds": chance.randint(1, 3)},
        )
        for id in (f"{chance.choice('aZ_$')}+{number}" for number in range(60))
        for days, game in chance.sample([*product((0, 1, 2, 3, 40), ("", "vip"))], 2)
        for net in [chance.choice(nets)]
    ]
    boards.add_days(*totals[::2], ("rob", NOON, {"bot": True}), ("rich", NOON, {"currency": "GOLD"}))
    boards.rank()
    boards.add_days(*totals[1::2])
    boards.rank()

    starts = {None: 0, "day": NOON, "week": NOON - 2 * DAY_MS, "month": NOON}
    for by, period, game in product(MEASURES, starts, (None, "vip")):
        values = {}
        for id, at, columns in totals:
            if at >= starts[period] and game in (None, columns["game"]):
                values.setdefault(id, []).append(columns[by])
        due = ranked({id: (max if by == "best_round" else sum)(each) for id, each in values.items()})
        query = {name: value for name, value in {"by": by, "period": period, "game": game}.items() if value}
        assert boards.walk(**query, limit=13) == due, query
        own = chance.choice(due)
        assert tuple(boards.page(**query, player=own[1], limit=1)["player"].values()) == own, query


def test_a_page_is_centred_on_a_player_and_stays_full_at_the_ends(boards):
    boards.now, values = NOON, dict(zip("abcdefg", (9, 7, 7, 7, 3, 3, -1), strict=True))
    boards.add_days(*((id, NOON, {"net": net}) for id, net in values.items()))
    boards.rank()
    due = ranked(values)
    for (at, own), limit in product(enumerate(due), (1, 2, 3, 7, 9)):
        start = max(min(at - limit // 2, len(due) - limit), 0)
        page = boards.page(around=own[1], limit=limit)
        assert [tuple(entry.values()) for entry in page["data"]] == due[start : start + limit], (own, limit)
        assert tuple(page["player"].values()) == own
        assert bool(page["next_cursor"]) == (start + limit < len(due))
    assert boards.walk(around="c", limit=3) == due[1:]
    assert boards.page(around="nobody") == {"data": [], "player": None, "next_cursor": None}
    assert boards.walk(players="g,nobody,d,b,d", limit=2) == [(1, "b", 7), (1, "d", 7), (3, "g", -1)]
    assert boards.entries(players="a,c,e,g", around="e", limit=1) == [(3, "e", 3)]


def test_hidden_players_are_left_out_and_come_back_when_their_time_is_up(boards):
    operator, ends_at = boards.operator, ms("2090-01-01T00:00:00Z")
    for amount, player in enumerate(("eve", "dan", "cat", "bob", "ann"), 1):
        play(operator, player, amount=100 * amount)
    boards.rank()
    operator.post("players/ann/suspend").ok()
    operator.post("players/bob/suspend", until=rfc3339(ends_at)).ok()
    operator.post("players/cat/exclude", until=rfc3339(ends_at + 1000)).ok()
    operator.delete("players/dan").ok(202)
    boards.rank()
    assert boards.entries() == boards.entries(players="ann,bob,cat,dan,eve") == [(1, "eve", 100)]
    assert boards.page(player="ann")["player"] is None

    operator.delete("players/ann/suspend").ok()
    boards.site.archive()
    for boards.now, back in ((ends_at - 1, []), (ends_at, ["bob"]), (ends_at + 1000, ["bob", "cat"])):
        boards.rank()
        assert [each[:2] for each in boards.entries()] == [*enumerate(["ann", *back, "eve"], 1)]


def test_an_erasure_leaves_no_id_on_a_board_even_if_the_ranker_has_not_run(large):
    play(large.operator, "ann")
    lose(large.operator, "bob")
    large.rank()
    large.operator.delete("players/ann").ok(202)
    large.site.archive()
    large.site.trim(after_days=4)
    assert {row[2] for row in large.site.rows("standings")["standings"]} == {"bob"}
    large.rank()
    assert large.entries() == large.entries(ruleset="classic")
    assert all(player == "bob" for _, player, _ in large.entries())


def test_a_rewind_takes_lost_play_off_the_board_and_its_undoing_puts_it_back(boards):
    site, operator = boards.site, boards.operator
    play(operator, "ann")
    play(operator, "cat", amount=100)
    boards.rank()
    earlier = site.back_up_redis()
    play(operator, "bob", amount=5000)
    lose(operator, "ann", amount=300)
    operator.post("players/cat/suspend").ok()
    boards.rank()
    later = site.back_up_redis()
    assert boards.entries() == [(1, "bob", 5000), (2, "ann", 700)]

    site.restore_redis(earlier)
    boards.rank()
    # Cat's lost suspension has been applied again.
    assert boards.entries() == [(1, "ann", 1000)]
    site.restore_redis(later)
    site.accept()
    boards.rank()
    assert boards.entries() == [(1, "bob", 5000), (2, "ann", 700)]


def test_the_audit_finds_wrong_boards_and_emptying_them_mends_them(large):
    site, operator = large.site, large.operator

    def faults():
        return [str(each) for each in audit(site.redis, [BOOK], database=site.database)]

    for player in ("ann", "bob", "cat"):
        play(operator, player)
    operator.post("players/cat/suspend", until="2090-01-01T00:00:00Z").ok()
    large.rank()
    lose(operator, "bob", amount=300)
    site.archive()
    assert faults() == []  # Bob has yet to be ranked again.

    for damage, found in (
        ("UPDATE standings SET minus_net = -1001 WHERE id = 'ann'", "the totals of ann"),
        ("DELETE FROM standings WHERE id = 'bob'", "the totals of bob"),
        (
            "INSERT INTO standings SELECT players.number, boards.number, id, 0, 0, 0 "
            "FROM players, boards WHERE id = 'cat'",
            "the totals of cat",
        ),
        ("UPDATE standing_bands SET players = 7 WHERE measure = 'rounds'", "by rounds in PLAY for all time"),
    ):
        large.rank()
        with site.database.writing() as connection:
            connection.exec_driver_sql(damage)
        assert any(found in each for each in faults()), damage
        with site.database.writing() as connection:
            for table in (schema.ranked_books, schema.boards, schema.standings, schema.standing_bands):
                connection.execute(table.delete())
        large.rank()
        assert faults() == []
    large.forbid_adding_up()
    assert large.entries() == [(1, "ann", 1000), (2, "bob", 700)]


def test_two_hundred_friends_with_uuids_fit_in_a_request(operator):
    friends = [str(uuid4()) for _ in range(200)]
    play(operator, friends[-1])

    def board():
        return operator.get("leaderboard", players=",".join(friends)).ok()["data"]

    entries = wait_until(board, "the round to be archived", PATIENCE_SECONDS)
    assert entries == [{"rank": 1, "player": friends[-1], "value": 1000}]


def test_expired_test_play_leaves_the_board(large):
    play(large.operator, "ann")
    large.rank()
    large.forbid_adding_up()
    assert large.entries() == [(1, "ann", 1000)]
    large.site.trim(after_days=400)
    assert large.site.count("player_days") == 0
    large.now = load(large.site.redis, BOOK, []).now + 401 * DAY_MS
    large.rank()
    assert large.entries() == []


def test_a_new_day_needs_no_building_and_the_old_day_is_dropped(large):
    large.now, midnight = NOON, NOON + DAY_MS // 2
    large.add_days(*((f"p{number:02}", NOON, {"net": 100 - number}) for number in range(60)))
    large.rank()
    cursor = large.page(period="day", limit=59)["next_cursor"]

    large.now = midnight
    assert large.entries(period="day", cursor=cursor) == [(60, "p59", 41)]
    large.forbid_adding_up()
    assert large.entries(period="day") == []
    large.now += KEPT_AFTER_END_MS
    large.add_days(("p59", midnight, {"net": 70}))
    large.rank()
    assert large.entries(period="day") == large.entries(since=utc_day(midnight)) == [(1, "p59", 70)]
    assert large.entries(period="week", limit=2) == [(1, "p59", 111), (2, "p00", 100)]
    assert (large.site.count("boards"), large.site.count("standings")) == (4, 3 * 60 + 1)
    assert len({row[0] for row in large.site.rows("standing_bands")["standing_bands"]}) == 4


def test_boards_that_are_half_built_or_overdue_do_not_answer(large):
    large.now = NOON
    large.add_days(*((f"p{number:02}", NOON, {"net": number}) for number in range(60)))
    assert Ranker(large.site.stores).work()
    assert 0 < large.site.count("standings") < 4 * 60
    assert large.entries(limit=1) == [(1, "p59", 59)]

    large.rank()
    large.add_days(("new", NOON, {"net": 100}))
    assert large.entries(limit=1) == [(1, "p59", 59)]
    large.now += stored.MOST_OVERDUE_MS + 1
    assert large.entries(limit=1) == [(1, "new", 100)]


def test_totals_beyond_64_bits_are_exact_in_a_large_book(large):
    large.now, huge = NOON, 2**62 + 1
    nets = {"ann": huge, "bob": -huge, "cat": 1, "dan": -huge + 1}
    large.add_days(*((id, NOON - days * DAY_MS, {"net": nets[id]}) for id in nets for days in range(3)))
    large.rank()
    assert large.walk(limit=1) == ranked({id: 3 * net for id, net in nets.items()})


def test_the_work_follows_what_has_changed(small, monkeypatch):
    for player in ("ann", "bob"):
        play(small.operator, player)
    monkeypatch.setattr(refreshing, "LEAST_PLAYERS", 3)
    small.rank()
    assert [small.site.count(table) for table in ("ranked_books", "standings", "standings_due")] == [0, 0, 0]

    play(small.operator, "cat")
    small.site.archive()
    ranker = Ranker(small.site.stores)
    while ranker.work():
        pass
    small.forbid_adding_up()
    assert len(small.entries()) == 3

    replaced, replace = [], saving.replace
    monkeypatch.setattr(saving, "replace", lambda *args: replaced.append(len(args[1])) or replace(*args))
    assert not ranker.work()
    play(small.operator, "bob")
    play(small.operator, "bob")
    small.site.archive()
    wait_until(ranker.work, "the rounds to be ranked")
    assert not ranker.work()
    assert replaced == [1]
    assert small.entries(limit=1) == [(1, "bob", 3000)]


def test_a_period_is_that_of_its_time_zone(small):
    small.now = ms("2090-02-28T18:20:00Z")  # Five minutes into March in Kathmandu.
    play(small.operator, "ann")
    small.site.archive()
    with small.site.database.writing() as connection:
        connection.execute(schema.player_days.update().values(day="2090-02-28"))
        connection.execute(schema.player_quarters.update().values(quarter=ms("2090-02-28T18:00:00.001Z")))
    for period, is_counted in (("day", False), ("week", True), ("month", False)):
        assert small.entries(period=period) == [(1, "ann", 1000)]
        assert bool(small.entries(period=period, tz="Asia/Kathmandu")) == is_counted


def test_a_games_board_is_in_the_games_currency(boards):
    operator = boards.operator
    operator.post("games", id="gold", name="Gold", ruleset="classic", currency="GOLD").ok()
    for player in ("ann", "bob"):
        operator.transfer(player, "in", 5000, currency="GOLD").ok()
    play(operator, "ann", game="gold")
    play(operator, "bob", currency="GOLD", amount=2000)
    boards.rank()
    assert boards.entries(game="gold") == [(1, "ann", 1000)]
    assert boards.entries(currency="GOLD") == [(1, "bob", 2000), (2, "ann", 1000)]
    assert boards.entries(game="gold", currency="PLAY") == boards.entries(game="other") == []


def test_bands_keep_the_order_and_are_narrow():
    keys = sorted(
        sign * (2**bits + more) for sign in (1, -1) for bits in range(63) for more in (-1, 0, 1, 77)
    )
    assert [*map(band_of, keys)] == sorted(map(band_of, keys))
    assert all(
        band_of(band_of(key)) == band_of(key) and 0 <= key - band_of(key) <= abs(key) / 100 for key in keys
    )


def test_csv_pages_by_a_header(studio, book, operator):
    play(operator, "ann")
    lose(operator, "bob")
    studio.caught_up(book)
    as_csv = operator.with_headers({"Accept": "text/csv"})
    first = as_csv.get("leaderboard", limit=1)
    last = as_csv.get("leaderboard", limit=1, cursor=first.headers["Next-Cursor"])
    assert first.ok() == "rank,player,value\r\n1,ann,1000\r\n"
    assert last.ok() == "rank,player,value\r\n2,bob,-1000\r\n"
    assert "Next-Cursor" not in last.headers


def test_bad_input_names_its_field(studio, book, operator, other_operator):
    longest = "x" * 128
    play(operator, longest)
    lose(operator, "bob")
    studio.caught_up(book)
    cursor = operator.get("leaderboard", limit=1).ok()["next_cursor"]
    assert operator.get("leaderboard", cursor=cursor).ok()["data"][0]["player"] == "bob"
    other_operator.get("leaderboard", cursor=cursor).invalid("/cursor")
    friends = ",".join([*(f"{number:036}" for number in range(199)), "bob"])
    assert len(operator.get("leaderboard", players=friends).ok()["data"]) == 1
    for field, query in (
        ("cursor", {"cursor": cursor, "by": "rounds"}),
        ("cursor", {"cursor": "é"}),
        ("players", {"players": ",".join(map(str, range(201)))}),
        ("players", {"players": "ann,,bob"}),
        ("around", {"around": "=1"}),
        ("game", {"game": "No such"}),
        ("period", {"period": "year"}),
        ("period", {"period": "day", "since": "2030-01-31"}),
        ("tz", {"period": "day", "tz": "Mars/Olympus"}),
        ("tz", {"tz": "Europe/London"}),
    ):
        operator.get("leaderboard", **query).invalid(f"/{field}")


def test_a_servers_archiver_ranks_a_book_once_it_is_large(workshop, operator_name, book):
    operator = workshop.operator(operator_name)
    play(operator, "ann")
    lose(operator, "bob")
    workshop.caught_up(book)
    with workshop.database.writing() as connection:
        people.to_numbers(connection, book.id, [], map(str, range(refreshing.LEAST_PLAYERS - 2)))
    built = "SELECT 1 FROM ranked_books WHERE book = :book AND built_to IS NULL"
    wait_until(lambda: workshop.sql(built, book=book.id), "the boards to be built", PATIENCE_SECONDS)
    operator.post("players/ann/suspend").ok()
    ranked_ids = "SELECT DISTINCT id FROM standings JOIN boards ON number = board WHERE book = :book"
    wait_until(lambda: workshop.sql(ranked_ids, book=book.id) == [("bob",)], "Ann to go", PATIENCE_SECONDS)
    assert operator.get("leaderboard").ok()["data"] == [{"rank": 1, "player": "bob", "value": -1000}]
