"""How bots' moves are woken and bounded. No server sweeps this Redis: each test fires its own deadlines."""

import threading
from contextlib import closing
from functools import partial
from uuid import uuid4

import pytest

from blackjack.redis_client import Redis
from blackjack.service.background import bot_turns
from blackjack.service.background.bot_turns import BotTurns
from blackjack.service.background.deadline_handlers import deadline_handlers
from blackjack.service.background.firing import Firing
from blackjack.service.core.caller import Request
from blackjack.service.play.bots import move_bot
from blackjack.service.play.odds_processes import OddsProcesses, charts
from blackjack.service.play.odds_processes.process import OddsProcess
from blackjack.store import keys
from blackjack.store.keys import Book
from blackjack.store.play import deadlines
from blackjack.store.play.charts import read_chart
from blackjack.store.registry.api_keys import ApiKeys
from tests.books.play import faults
from tests.support.hands_on import local_worker
from tests.support.redis_process import wait_until
from tests.support.redis_servers import Standalone
from tests.tables.evening import add_bot, bet, look_at, set_table


class Holdup:
    """Holds up the bots that have a hand to play at the workers it is given to, until it is let go."""

    def __init__(self, monkeypatch):
        self.odds_processes, self.held, self.let_go = OddsProcesses(), [], threading.Event()

        def move_late(request, charts, snapshot, round):
            if charts is self.odds_processes.charts and round.status == "playing":
                self.held.append(round.id)
                assert self.let_go.wait(120)
            move_bot(request, charts, snapshot, round)

        monkeypatch.setattr(bot_turns, "move_bot", move_late)


class Studio:
    def __init__(self, redis, operator, book):
        self.redis, self.operator, self.book = redis, operator, book

    def worker(self, odds_processes):
        turns = BotTurns(partial(Request, self.redis), odds_processes)
        return Firing(self.redis, deadline_handlers(self.redis, turns))

    def sweep_until(self, worker, check, what):
        def sweep():
            worker.fire((self.book, name) for name in deadlines.sweep(self.redis, self.book, 100).due)
            return check()

        wait_until(sweep, what, seconds=60)

    def open_table(self, hand="TS 6H", currency="PLAY", ruleset="classic", dealer="TD 7C"):
        """Its bot is awaited to bet, and then to play that hand alone. A hit makes it 21."""
        operator, ann, bot = self.operator, self.operator.acting_for("ann"), uuid4().hex
        table = set_table(operator, ann, bank="house", ruleset=ruleset, currency=currency)
        operator.transfer(bot, "in", 1000, currency=currency).ok()
        add_bot(operator, table, player=bot).ok()
        operator.stack(hand, dealer=dealer, draws="5S", table=table["id"])
        bet(ann, table, deal=True).ok()
        return table

    def round(self, table):
        return look_at(self.operator, table)["round"]

    def has_settled(self, *tables):
        return all(self.round(table)["status"] == "settled" for table in tables)

    def cards(self, table):
        return " ".join(self.round(table)["hands"][0]["cards"])


@pytest.fixture(scope="module")
def setup(tmp_path_factory):
    with Standalone(tmp_path_factory.mktemp("bots")) as setup:
        yield setup


@pytest.fixture
def studio(setup):
    name = uuid4().hex
    with closing(Redis(setup.url, timeout_seconds=20)) as redis:
        with local_worker(setup.url, ApiKeys(redis).create(name, live=False)) as operator:
            yield Studio(redis, operator, Book.of(name, live=False))
        assert faults(redis, Book.of(name, live=False)) == []


def test_a_move_that_one_worker_never_finishes_is_made_by_another(studio, monkeypatch):
    stuck, table = Holdup(monkeypatch), studio.open_table()
    studio.sweep_until(
        studio.worker(stuck.odds_processes), lambda: stuck.held, "the first worker to take the turn"
    )
    studio.sweep_until(studio.worker(OddsProcesses()), lambda: studio.has_settled(table), "another's move")
    stuck.let_go.set()
    assert studio.cards(table) == "TS 6H 5S"


def test_slow_moves_take_no_more_than_their_share_and_hold_up_no_other_currency(studio, monkeypatch):
    monkeypatch.setattr(bot_turns, "MOST_AT_ONCE_IN_A_CURRENCY", 2)
    slow = Holdup(monkeypatch)
    worker, tables = studio.worker(slow.odds_processes), [studio.open_table() for _ in range(5)]
    studio.sweep_until(worker, lambda: len(slow.held) == 2, "two moves")
    other = studio.open_table("AS KH", "GOLD")
    studio.sweep_until(worker, lambda: studio.has_settled(other), "a round that has no hand to play")
    assert len(slow.held) == 2
    slow.let_go.set()
    studio.sweep_until(worker, lambda: studio.has_settled(*tables), "those that had to wait")


def test_a_worker_has_a_bound_on_all_its_bots(studio, monkeypatch):
    monkeypatch.setattr(bot_turns, "MOST_AT_ONCE", 1)
    slow = Holdup(monkeypatch)
    worker, first = studio.worker(slow.odds_processes), studio.open_table()
    studio.sweep_until(worker, lambda: slow.held, "a move")
    second, started, answers = studio.open_table("AS KH", "GOLD"), BotTurns.start, []

    def start(turns, snapshot, round, seat):
        answers.append((round.table, started(turns, snapshot, round, seat)))
        return answers[-1][1]

    monkeypatch.setattr(BotTurns, "start", start)
    studio.sweep_until(worker, lambda: (second["id"], False) in answers, "a move to be put off")
    assert studio.round(second)["hands"] == []
    slow.let_go.set()
    studio.sweep_until(worker, lambda: studio.has_settled(first, second), "both")


@pytest.fixture
def no_odds(monkeypatch):
    """Once it is called, no analysis or hint finishes until the event that it returns is set."""
    let_go, ask = threading.Event(), OddsProcess._ask

    def stall():
        monkeypatch.setattr(OddsProcess, "_ask", lambda *args: let_go.wait(120) and ask(*args))
        return let_go

    yield stall
    let_go.set()


def test_a_new_worker_plays_the_rule_sets_own_chart_with_no_odds_work(studio, no_odds, monkeypatch):
    monkeypatch.setattr(charts, "SEATING_PATIENCE_SECONDS", 120)
    studio.operator.post("rulesets", id="late", rules={"surrender": "late"}).ok()
    table = studio.open_table(ruleset="late", dealer="7D TC")
    no_odds()
    studio.sweep_until(studio.worker(OddsProcesses()), lambda: studio.has_settled(table), "the bot's move")
    assert studio.round(table)["hands"][0]["status"] == "surrendered"


@pytest.mark.parametrize("loss", [("DEL",), ("SET", "damaged")], ids=["missing", "damaged"])
def test_without_its_chart_it_plays_basic_strategy_and_the_chart_is_worked_out(
    studio, no_odds, loss, monkeypatch
):
    monkeypatch.setattr(charts, "SEATING_PATIENCE_SECONDS", 120)
    studio.operator.post("rulesets", id="late", rules={"surrender": "late"}).ok()
    table = studio.open_table(ruleset="late", dealer="7D TC")
    studio.redis.call(loss[0], studio.book.key(keys.chart("late")), *loss[1:])
    let_go = no_odds()
    studio.sweep_until(studio.worker(OddsProcesses()), lambda: studio.has_settled(table), "the bot's move")
    assert studio.cards(table) == "TS 6H 5S"
    let_go.set()
    wait_until(lambda: read_chart(studio.redis, studio.book, "late"), "the chart", seconds=60)


def test_a_book_has_one_chart_worked_out_at_a_time_however_many_it_lacks(studio, no_odds):
    no_odds()
    kept = charts.Charts()
    for cut_card in range(100, 140):
        studio.operator.post("rulesets", id=f"r{cut_card}", rules={"cut_card": cut_card}).ok()
        assert kept.find(studio.redis, studio.book, f"r{cut_card}") is None
    wait_until(lambda: kept._process._waiting, "an analysis")
    assert len(kept._process._waiting) == 1
