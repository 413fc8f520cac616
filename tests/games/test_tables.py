"""Tables of a game, across its changes."""

from blackjack.store import keys
from blackjack.store.history import inspection
from blackjack.store.play.charts import read_chart
from blackjack.store.snapshot import load
from tests.books.play import deal_at, faults, seat
from tests.games.lobby import change, create, ids, set_rules
from tests.support.redis_process import wait_until
from tests.support.stream import Stream


def rule_changes(caller, table):
    events = caller.get(f"tables/{table['id']}/events").ok()["data"]
    return [each["ruleset"] for each in events if each["type"] == "table.updated"]


def test_a_table_takes_a_change_when_its_round_ends(operator, ann, bob, redis, book):
    create(operator).ok()
    table = seat(operator, "ann", "bob", game="vip")
    assert (table["game"], table["ruleset"], table["bank"]) == ("vip", "classic", "house")
    operator.stack("TS 9H", "TH 8H", dealer="TD 7C", table=table["id"])
    round = ann.post("rounds", table=table["id"], amount=1000, deal=True).ok()
    new = set_rules(operator, max_bet=500)["ruleset"]
    assert bob.post("rounds", table=table["id"], ruleset=new).refused("game_changed")["ruleset"] == "classic"
    bob.post("rounds", table=table["id"], ruleset="classic", amount=1000, deal=True).ok(200)
    assert rule_changes(ann, table) == []
    ann.act(round, "stand").ok()
    ended = bob.act(round, "stand").ok()
    assert (ended["game"], ended["ruleset"], ended["events"][-1]["changed"]) == (
        "vip",
        "classic",
        ["ruleset"],
    )
    assert rule_changes(ann, table) == [new]
    ann.post("rounds", table=table["id"], repeat=True).invalid("/bets/0/amount")
    assert ann.post("rounds", table=table["id"], game="vip", ruleset=new).ok(201)["ruleset"] == new
    assert faults(redis, book) == []


def test_an_idle_table_takes_it_before_anyone_can_bet(operator, ann):
    create(operator).ok()
    table = seat(operator, "ann", game="vip")
    change(operator, name="Gold").ok()
    new = set_rules(operator, decks=8)["ruleset"]
    ann.post("rounds", table=table["id"], ruleset="classic", amount=100).refused("game_changed")
    assert (rule_changes(ann, table), ids(operator, "tables", ruleset=new)) == ([new], [table["id"]])
    ann.post("rounds", table=table["id"], game="other").invalid("/game")


def test_a_player_who_waits_at_an_idle_table_is_told(operator, ann):
    create(operator).ok()
    with Stream(ann, seat(operator, "ann", game="vip")) as stream:
        stream.table(lambda shown: shown["ruleset"] == "classic")
        new = set_rules(operator, max_bet=500)["ruleset"]
        stream.table(lambda shown: shown["ruleset"] == new)
    assert '"table.updated"' in stream.text


def test_more_than_a_page_of_idle_tables_take_it_with_no_request(operator, redis, book):
    create(operator).ok()
    closed, *tables = [operator.post("tables", game="vip").ok()["id"] for _ in range(inspection.PAGE + 2)]
    operator.post(f"tables/{closed}/close").ok()
    assert inspection.size(redis, book, keys.game_tables("vip")) == len(tables)
    new = set_rules(operator, max_bet=500)["ruleset"]
    wait_until(lambda: not inspection.size(redis, book, keys.DEADLINES), "the sweeper", 60)
    stored = load(redis, book, [*map(keys.table, tables)])
    assert {stored.table(id).settings.ruleset for id in tables} == {new}


def test_a_change_of_the_table_and_of_its_game_both_wait_for_the_round(operator, ann):
    create(operator).ok()
    table = seat(operator, "ann", game="vip")
    round = deal_at(operator, table, "ann")
    operator.patch(f"tables/{table['id']}", turn_seconds=999).ok()
    new = set_rules(operator, decks=8)["ruleset"]
    ann.act(round, "stand").ok()
    table = ann.get(f"tables/{table['id']}").ok()
    assert (table["turn_seconds"], table["ruleset"]) == (999, new)


def test_overflow_tables_follow_the_game(operator):
    create(operator).ok()
    first = seat(operator, "ann", "bob", game="vip", seats=2, overflow=True)
    deal_at(operator, first, "ann")
    operator.post("rulesets/classic/archive").ok()
    new = set_rules(operator, decks=8)["ruleset"]
    second = operator.token_for("cat", games=["vip"]).post(f"tables/{first['id']}/join").ok()
    assert (second["overflow_of"], second["game"], second["ruleset"]) == (first["id"], "vip", new)
    seat(operator)
    assert ids(operator, "tables", game="vip") == [second["id"], first["id"]]


def test_a_disabled_games_table_finishes_its_round_and_keeps_its_seats(operator, ann, bob):
    create(operator).ok()
    table = seat(operator, "ann", game="vip", listed=True)
    round = deal_at(operator, table, "ann")
    change(operator, enabled=False).ok()
    assert ann.act(round, "stand").ok()["status"] == "settled"
    ann.post("rounds", table=table["id"]).refused("game_disabled")
    bob.post(f"tables/{table['id']}/join").refused("game_disabled")
    operator.post(f"tables/{table['id']}/bots").refused("game_disabled")
    operator.post("tables", game="vip").refused("game_disabled")
    assert (ids(ann, "tables"), ids(bob, "tables")) == ([table["id"]], [])
    change(operator, enabled=True).ok()
    ann.post("rounds", table=table["id"]).ok(201)


def test_a_tables_shoe_outlasts_new_limits_but_not_new_decks(operator, ann):
    create(operator, rules={"cut_card": 200}).ok()
    table, shoes = seat(operator, "ann", game="vip"), []
    for rules in ({}, {"max_bet": 500}, {"decks": 8}):
        set_rules(operator, **rules)
        shoes.append(ann.play_out(ann.post("rounds", table=table["id"], amount=100, deal=True).ok())["shoe"])
    assert [(each["number"], each["cards_left"] % 52 == 0) for each in shoes] == [
        (1, True),
        (1, False),
        (2, True),
    ]


def test_a_bot_bets_the_nearest_that_the_new_limits_allow(operator, ann, redis, book):
    create(operator).ok()
    table = seat(operator, "ann", game="vip")
    operator.post(f"tables/{table['id']}/bots", amount=1000).ok()

    def bots_next_bet():
        round = f"rounds/{ann.post('rounds', table=table['id']).ok()['id']}"
        [hand] = wait_until(lambda: ann.get(round).ok()["hands"], "the bot's bet")
        operator.post(f"{round}/void").ok()
        return hand["bet"]

    for least, most, expected in ((100, 750, 700), (2000, 5000, 2000), (100, 5000, 1000)):
        ruleset = set_rules(operator, min_bet=least, max_bet=most)["ruleset"]
        assert bots_next_bet() == expected
    # A book has one chart worked out at a time, and each of the bot's turns asks again.
    wait_until(lambda: read_chart(redis, book, ruleset) or not bots_next_bet(), "the new rules' chart", 180)


def test_live_bots_leave_when_people_could_beat_them(live_operator):
    create(live_operator, bank="players").ok()
    table = f"tables/{live_operator.post('tables', game='vip').ok()['id']}"
    live_operator.acting_for("ann").post(f"{table}/join", bank_limit=0).ok()
    live_operator.post(f"{table}/bots", player="rob", bank_limit=0).ok()
    for rules, players in (({"decks": 8}, ["ann", "rob"]), ({"banker_decides": True}, ["ann"])):
        set_rules(live_operator, **rules)
        assert [each["player"] for each in live_operator.get(table).ok()["players"]] == players


def test_no_live_bot_banks_a_game_that_favours_the_player(live_operator):
    create(live_operator, bank="players").ok()
    table = f"tables/{live_operator.post('tables', game='vip').ok()['id']}"
    live_operator.acting_for("ann").post(f"{table}/join", bank_limit=0).ok()
    live_operator.post(f"{table}/bots", player="rob", bank_limit=5000).ok()
    set_rules(live_operator, insurance_pays=[3, 1])
    assert [each["player"] for each in live_operator.get(table).ok()["players"]] == ["ann"]
    change(live_operator, name="Generous").ok()
    live_operator.post(f"{table}/bots", player="rob", bank_limit=5000).refused("action_not_allowed")
    set_rules(live_operator, insurance_pays=[2, 1])
    live_operator.post(f"{table}/bots", player="rob", bank_limit=5000).ok()
    for status in (201, 200):
        create(live_operator, "bonus", bank="players", rules={"insurance_pays": [3, 1]}).ok(status)
