"""A rebuild refunds each round that was open, once."""

from blackjack.archive import schema
from tests.archive.feed import feed_of
from tests.archive.rebuild.losing import empty_redis, lose_and_rebuild, rebuild
from tests.books.play import deal_at, follow, leave_open, play, seat


def balances(operator, *players):
    return [operator.acting_for(player).balance() for player in players]


def test_a_solo_round_is_voided_with_all_its_stakes(site):
    operator = site.operator
    operator.post("rulesets", id="vegas", rules={"decks": 2}).ok()
    split = {"hand": "8S 8H", "draws": "3D TS 9C", "actions": "split double"}
    round = play(operator, "ann", **split, ruleset="vegas", metadata={"level": "3"})
    other = leave_open(operator, "ann")
    assert balances(operator, "ann") == [(96_000, 4000)]

    assert lose_and_rebuild(site).refunded_rounds == 2

    ended = operator.get(f"rounds/{round['id']}").ok()
    assert (ended["status"], ended["end_reason"]) == ("voided", "restarted")
    for name in ("ruleset", "metadata", "created_at", "void_reason"):
        assert ended[name] == round[name]
    assert ended["fairness"]["server_seed_hash"] == round["fairness"]["server_seed_hash"]
    assert ended["fairness"]["server_seed"] is None
    assert operator.get(f"rounds/{round['id']}/verification").ok()["verdict"] == "verified"
    rows = [(row["kind"], row["amount"]) for row in follow(operator, round=round["id"])]
    assert rows == [("stake", 1000)] * 3 + [("refund", 3000)]
    told = [each["data"]["id"] for each in feed_of(operator) if each["type"] == "round.ended"]
    assert told == [round["id"], other["id"]]
    assert site.count("open_rounds") == 0

    assert lose_and_rebuild(site).refunded_rounds == 0
    assert balances(operator, "ann") == [(100_000, 0)]


def test_the_bankers_cover_comes_back_and_a_closing_table_closes(site):
    operator = site.operator
    table = seat(operator, "ann", "bob")
    round = deal_at(operator, table, "bob")
    assert balances(operator, "ann")[0][1] > 0
    operator.post(f"tables/{table['id']}/close").ok()
    lose_and_rebuild(site)
    assert balances(operator, "ann", "bob") == [(100_000, 0)] * 2
    ended = operator.get(f"rounds/{round['id']}").ok()
    assert (ended["status"], ended["table"], ended["dealer"]["player"]) == ("voided", table["id"], "ann")
    assert operator.get(f"tables/{table['id']}").ok()["status"] == "closed"


def test_a_bot_is_refunded_and_is_a_bot_no_longer(site):
    operator = site.operator
    table = operator.post("tables", bet_seconds=3600, turn_seconds=3600).ok()
    operator.acting_for("bob").post(f"tables/{table['id']}/join", bank_limit=0).ok()
    operator.post(f"tables/{table['id']}/bots", player="robo").ok()
    round = deal_at(operator, table, "bob")
    assert round["dealer"]["player"] == "robo"
    lose_and_rebuild(site)
    assert balances(operator, "robo", "bob") == [(100_000, 0)] * 2
    assert sorted(row[4] for row in site.rows("round_players")["round_players"]) == [False, True]
    play(operator, "robo")


def test_a_lowered_bet_is_not_refunded_twice(site):
    ann = site.operator.acting_for("ann")
    round = ann.post("rounds", amount=3000).ok()
    ann.move(round, "bet", amount=1000).ok()
    lose_and_rebuild(site)
    assert ann.balance() == (100_000, 0)


def test_a_round_of_which_sql_has_only_the_ledger_rows(site):
    """As after a migration from release 1.1, if Redis was lost before any scan."""
    operator = site.operator
    round = leave_open(operator, "cy")
    deal_at(operator, seat(operator, "ann", "bob"), "bob")
    empty_redis(site)
    with site.database.writing() as connection:
        connection.execute(schema.open_rounds.update().values(document=None, player=None))
        connection.execute(schema.books.update().values(cursor_salt=None))
    assert "some may be missing" in rebuild(site).left_to_do[0]
    assert balances(operator, "ann", "bob", "cy") == [(100_000, 0)] * 3
    assert "rule set, game and table are unknown" in operator.get(f"rounds/{round['id']}").ok()["void_reason"]


def test_an_outline_has_no_card_and_no_seed(site):
    round = leave_open(site.operator, "ann")
    site.archive()
    [(_, id, _, _, document)] = site.rows("open_rounds")["open_rounds"]
    seed = site.operator.acting_for("ann").act(round, "stand").ok()["fairness"]["server_seed"]
    assert id == round["id"]
    for hidden in (bytes.fromhex(seed), b"\xa2TD", b"ann"):
        assert hidden not in document
