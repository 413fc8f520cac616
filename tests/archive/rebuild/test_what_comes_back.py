"""After a rebuild of an emptied Redis, the book answers as it did."""

import sqlalchemy as sa

from blackjack.archive import schema
from blackjack.archive.rebuilding import players, records
from blackjack.archive.writing import sources
from blackjack.store import keys
from tests.archive.feed import feed_of
from tests.archive.history import deposit, make_a_past, pages, read_all, readers
from tests.archive.rebuild.losing import (
    assert_books_hold,
    empty_redis,
    lose_and_rebuild,
    rebuild,
    without_seeds,
)
from tests.archive.site import Site, in_process
from tests.books.play import follow, lose, play, play_at, seat


def test_history_balances_and_the_summary_read_as_before(site, monkeypatch):
    monkeypatch.setattr(records, "PAGE", 1)
    operator = site.operator
    past = make_a_past(operator)
    operator.post(f"rounds/{past.open_round}/finish").ok()
    operator.post(f"tables/{past.open_table}/close").ok()
    paid = {"reference": "sorry-1", "player": "ann", "amount": 70, "reason": "Lag"}
    adjustment = operator.post(f"rounds/{past.open_round}/adjustments", **paid).ok(201)
    site.archive()
    # A receipt is not kept, and a stream needs a server.
    asks = {name: ask for name, ask in readers(operator, past).items() if "streamed" not in name}
    del asks["replay"], asks["csv"]
    first_page = operator.get("rounds", limit=2).ok()
    for path in ("players/ann", "players/bob", "reports/summary", "rulesets", "players", "transfers"):
        asks[path] = lambda path=path: operator.get(path).ok()
    asks["cursor"] = lambda: operator.get("rounds", cursor=first_page["next_cursor"]).ok()
    before = without_seeds(read_all(asks))

    done = lose_and_rebuild(site)

    assert without_seeds(read_all(asks)) == before
    assert operator.post(f"rounds/{past.open_round}/adjustments", **paid).ok(200) == adjustment
    assert (done.restored["players"], done.restored["used references"]) == (2, 4)
    assert not any(site.count(table.name) for table in schema.SET_ASIDE.values())


def test_a_follower_of_the_ledger_is_told_that_numbers_are_used_again(site):
    operator = site.operator
    lose(operator, "ann")
    empty_redis(site)
    rebuild(site)
    operator.transfer("ann", "in", 7).ok()
    read = operator.get("ledger").ok()
    site.redis.call("FLUSHALL")
    rebuild(site)
    operator.transfer("ann", "in", 8).ok()
    now = operator.get("ledger").ok()
    assert now["data"][-1]["seq"] == read["data"][-1]["seq"]
    assert (read["rewinds"], now["rewinds"]) == (1, 2)
    assert "book.rewound" not in {each["type"] for each in feed_of(operator)}


def test_play_the_ledger_and_the_feed_go_on(site):
    operator = site.operator
    seed_hash = play(operator, "ann")["fairness"]["next_server_seed_hash"]
    site.archive()
    rows, events = follow(operator), feed_of(operator)
    lose_and_rebuild(site)

    [told] = [each for each in feed_of(operator, events[-1]["seq"]) if each["type"] != "key.created"]
    assert (told["type"], told["data"]["ledger_seq"]) == ("book.rebuilt", len(rows))
    assert told["data"]["last_commit_at"] >= rows[-1]["at"]
    assert play(operator, "ann")["fairness"]["server_seed_hash"] != seed_hash
    assert operator.acting_for("ann").balance() == (102_000, 0)
    assert [row["seq"] for row in follow(operator)] == list(range(1, len(rows) + 4))
    site.archive()
    site.trim(after_days=4)
    assert len(pages(operator, "rounds")) == 2
    assert_books_hold(site)
    lose_and_rebuild(site)
    assert operator.acting_for("ann").balance() == (102_000, 0)


def test_a_live_balance_in_each_currency_and_a_reference_works_once(live_site):
    operator, ann = live_site.operator, live_site.operator.acting_for("ann")
    operator.transfer("ann", "in", 70, currency="GOLD").ok()
    made = deposit(operator).ok(201)
    operator.transfer("ann", "out", 1200).ok()
    lose_and_rebuild(live_site)
    assert (ann.balance(), ann.balance("GOLD")) == ((3800, 0), (70, 0))
    assert deposit(operator).ok(200) == made
    operator.post("wallets", currency="GOLD", url="http://127.0.0.1:9/").refused("currency_in_use")


def test_a_balance_outlasts_the_test_rows_that_made_it(site):
    lose(site.operator, "ann")
    site.operator.transfer("ann", "in", 70, currency="GOLD").ok()
    site.archive()
    for _ in range(2):
        site.trim(after_days=9)
    assert site.count("ledger_rows") == 0
    lose_and_rebuild(site)
    ann = site.operator.acting_for("ann")
    assert (ann.balance(), ann.balance("GOLD")) == ((99_000, 0), (70, 0))


def test_the_scan_after_an_upgrade_copies_what_an_earlier_release_did_not(site):
    operator = site.operator
    lose(operator, "ann")
    site.archive()
    for _ in range(2):
        site.trim(after_days=9)
    table = operator.post("tables", name="Old").ok()
    operator.post("maintenance", message="Soon").ok()
    site.archive()
    with site.database.writing() as connection:
        for each in (schema.player_currencies, schema.table_settings, schema.book_settings):
            connection.execute(each.delete())
    site.redis.call("HDEL", site.book.key(keys.ARCHIVE), "upgrade_scanned")

    done = lose_and_rebuild(site)

    assert operator.acting_for("ann").balance() == (99_000, 0)
    assert operator.get(f"tables/{table['id']}").ok()["name"] == "Old"
    operator.acting_for("ann").post("rounds").refused("paused")
    assert done.left_to_do == ["Play is paused, as it was. Resume it when you are ready."]


def test_games_and_rule_sets(site):
    operator = site.operator
    for id in ("zed", "alpha", "mid"):
        operator.post("rulesets", id=id, rules={"decks": 2}).ok()
    operator.post("rulesets/zed/archive").ok()
    operator.post("rulesets/friends/archive").ok()
    operator.post("games", id="vip", name="VIP", currency="PLAY", ruleset="mid", rules={"decks": 4}).ok()
    operator.patch("games/vip", name="Very important", rules={"decks": 6}).ok()
    paths = ("rulesets", "rulesets/zed", "rulesets/friends", "games", "games/vip/versions")
    before = [operator.get(path).ok() for path in paths]
    lose_and_rebuild(site)
    assert [operator.get(path).ok() for path in paths] == before
    assert play(operator, "ann", game="vip")["fairness"]["decks"] == 6


def test_protections_hold_and_losses_still_count(site):
    operator = site.operator
    lose(operator, "cy")
    operator.post("players/cy/limits", currency="PLAY", loss_per_month=2500).ok()
    lose(operator, "cy")
    lose(operator, "cy")
    operator.post("players/ann/suspend", reason="Chargeback").ok()
    operator.post("players/bob/exclude", until="2090-01-01").ok()
    table = operator.post("tables").ok()["id"]
    operator.post(f"tables/{table}/kick", player="ed", ban=True).ok()
    token = in_process(site.app, operator.post("players/di/tokens").ok()["token"])
    paths = [f"players/{player}" for player in ("ann", "bob", "cy", "ed")]
    before = without_seeds([operator.get(path).ok() for path in paths])

    lose_and_rebuild(site)

    assert without_seeds([operator.get(path).ok() for path in paths]) == before
    for player in ("ann", "bob"):
        operator.acting_for(player).post("rounds", amount=1000).refused("player_suspended")
    assert operator.acting_for("ed").post(f"tables/{table}/join").status in (403, 404)
    token.get("me").refused("unauthorized")


def test_an_erased_player_stays_erased(site):
    round = play(site.operator, "ann")
    site.operator.delete("players/ann").ok(202)
    site.archive()
    site.trim(after_days=4)
    lose_and_rebuild(site)
    [hand] = site.operator.get(f"rounds/{round['id']}").ok()["hands"]
    assert hand["player"].startswith("erased_")
    assert site.redis.call("ZRANGE", site.book.key(keys.PLAYERS), 0, -1) == [hand["player"].encode()]


def test_an_open_table_keeps_its_settings_and_its_events_and_has_nobody_seated(site):
    operator = site.operator
    table = seat(operator, "ann", "bob", name="Old", listed=True)
    path = f"tables/{table['id']}"
    play_at(operator, table, banker="ann", bettor="bob")
    operator.patch(path, name="New").ok()
    before, events = operator.get(path).ok(), operator.get(f"{path}/events").ok()["data"]
    lose_and_rebuild(site)
    emptied = {"players": [], "round": None, "banker": None}
    assert without_seeds(operator.get(path).ok()) == without_seeds(before | emptied)
    assert [each["id"] for each in operator.acting_for("cy").get("tables").ok()["data"]] == [table["id"]]
    for player in ("bob", "ann"):
        operator.acting_for(player).post(f"{path}/join").ok()
    play_at(operator, table, banker="bob", bettor="ann")
    assert operator.get(f"{path}/events").ok()["data"][: len(events)] == events
    site.archive()
    assert_books_hold(site)


def test_a_group_of_tables_still_overflows(site):
    operator = site.operator
    first = operator.post("tables", bank="house", seats=2, overflow=True).ok()["id"]

    def sit_down(*names):
        return [operator.acting_for(each).post(f"tables/{first}/join").ok()["id"] for each in names]

    before = sit_down("ann", "bob", "cy")
    lose_and_rebuild(site)
    assert sit_down("di", "ed", "flo") == before
    assert len(set(before)) == 2


def test_a_private_table_has_a_new_code_which_its_creator_can_see(site):
    ann, bob = map(site.operator.acting_for, ("ann", "bob"))
    table = ann.post("tables", private=True).ok()
    empty_redis(site)
    assert table["invite_code"] not in repr(site.back_up_database())
    assert "new invite codes" in rebuild(site).left_to_do[0]
    seated = ann.post(f"tables/{table['id']}/join").ok()
    assert seated["creator"] == "ann"
    bob.post("tables/join", code=table["invite_code"]).refused("not_found")
    assert bob.post("tables/join", code=seated["invite_code"]).ok()["id"] == table["id"]


def test_finding_a_balance_costs_no_more_when_others_have_ten_times_the_rows(tmp_path):
    with Site(tmp_path / "redis", f"sqlite:///{tmp_path}/archive.sqlite") as site:

        def instructions(connection):
            [source], counted = sources.sources_of(connection, site.book), []
            sqlite = connection.connection.driver_connection
            sqlite.set_progress_handler(lambda: counted.append(1), 1)
            [ann] = players.page(connection, source, after=0, size=1)
            sqlite.set_progress_handler(None, 0)
            assert ann.balances == {"PLAY": 99_000}
            return len(counted)

        lose(site.operator, "ann")
        costs = []
        for transfers in (5, 45):
            for _ in range(transfers):
                site.operator.transfer("bob", "in", 1).ok()
            site.archive()
            costs.append(site.database.ask(instructions))
        assert costs[1] < 1.2 * costs[0]


def test_ten_times_the_players_with_limits_take_no_more_queries(site):
    def read(connection):
        [source], queries = sources.sources_of(connection, site.book), []
        sa.event.listen(connection, "before_cursor_execute", lambda *_: queries.append(1))
        return [each.lost for each in players.page(connection, source, after=0, size=10)], len(queries)

    counts = []
    for first, last in ((0, 1), (1, 10)):
        for player in (f"player-{number}" for number in range(first, last)):
            site.operator.post(f"players/{player}/limits", currency="PLAY", loss_per_day=5000).ok()
            lose(site.operator, player)
        site.archive()
        lost, count = site.database.ask(read)
        assert [list(each) for each in lost] == [["PLAY"]] * last
        counts.append(count)
    assert counts[0] == counts[1]
