"""What support reads about one player or round: the latest money, their seats, and the fairness check."""

from tests.books.play import lose, play


def ledger_backwards(operator, limit, **filters):
    rows = []
    while page := operator.get(
        "ledger", order="desc", limit=limit, after=rows[-1]["seq"] if rows else 0, **filters
    ).ok()["data"]:
        assert len(rows) % limit == 0, "A short page was not the last."
        rows += page
    return rows


def test_a_players_ledger_reads_backwards_across_both_stores(site):
    operator = site.operator

    def a_few_rounds():
        for _ in range(3):
            play(operator, "ann")
            lose(operator, "ann")
            operator.transfer("bob", "in", 500).ok()

    def reads_alike(**filters):
        forwards = operator.get("ledger", player="ann", limit=200, **filters).ok()["data"]
        for limit in (1, 2, 5, 200):
            assert ledger_backwards(operator, limit, player="ann", **filters) == forwards[::-1]
        return forwards

    a_few_rounds()
    reads_alike()
    site.archive()
    site.trim(after_days=4)
    reads_alike()
    a_few_rounds()
    rows = reads_alike()
    assert len(rows) > 12
    for since, until in ((1, 3), (3, -3), (-3, -1)):
        assert reads_alike(since=rows[since]["at"], until=rows[until]["at"])
    assert reads_alike(until="2001-01-01") == ledger_backwards(operator, 5, player="nobody") == []
    assert "player" in operator.get("ledger", order="desc").invalid("/order")


def test_a_look_need_not_create_a_player(site):
    operator = site.operator
    for _ in range(2):
        operator.get("players/ann", create="false").refused("not_found")
    created = operator.get("players/ann").ok()
    assert operator.get("players/ann", create="false").ok() == created


def test_the_operator_can_ask_where_a_player_sits(site):
    operator, ann = site.operator, site.operator.acting_for("ann")
    first, second, _ = (operator.post("tables").ok()["id"] for _ in range(3))
    for table in (first, second):
        ann.post(f"tables/{table}/join").ok()
    ann.post(f"tables/{first}/leave").ok()
    assert [table["id"] for table in operator.get("tables", player="ann").ok()["data"]] == [second]
    assert operator.get("tables", player="bob").ok()["data"] == []
    operator.acting_for("bob").get("tables", player="ann").refused("forbidden")


def test_a_round_is_verified_once_it_has_ended_and_still_after_trimming(site):
    operator, ann = site.operator, site.operator.acting_for("ann")

    def check(round, **noted):
        return operator.get(f"rounds/{round['id']}/verification", **noted).ok()

    round = ann.post("rounds", amount=1000).ok()
    assert check(round) == {"round": round["id"], "verdict": "open", "detail": None, "cards": []}
    round = ann.play_out(ann.move(round, "deal", client_seed="mine").ok())
    stacked = lose(operator, "ann")
    site.archive()
    site.trim(after_days=4)

    verified = check(round, server_seed_hash=round["fairness"]["server_seed_hash"], client_seed="mine")
    assert verified["verdict"] == "verified"
    assert sorted(verified["cards"]) == sorted(round["hands"][0]["cards"] + round["dealer"]["cards"])
    assert "not to the hash that you noted" in check(round, server_seed_hash="0" * 64)["detail"]
    assert check(round, client_seed="theirs")["verdict"] == "failed"
    assert check(stacked)["verdict"] == "stacked"
