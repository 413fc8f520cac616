"""Games in SQL, in the feed and in the audit."""

import json

import pytest
import sqlalchemy as sa

from blackjack.archive import schema
from blackjack.service.audit import audit
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.games import Game
from blackjack.store.snapshot import load
from tests.archive.site import BOOK
from tests.books.play import play, seat
from tests.games.lobby import change, create, ids, set_rules
from tests.support.redis_process import wait_until


def rows(site, table):
    return site.database.ask(lambda connection: connection.execute(table.select()).all())


def versions(site):
    return sorted((row.game, row.version, row.enabled) for row in rows(site, schema.game_versions))


def faults(site):
    return [str(finding) for finding in audit(site.redis, [BOOK], database=site.database)]


def test_sql_has_every_version_and_rule_set_even_those_from_before_the_upgrade(site):
    operator = site.operator
    operator.post("rulesets", id="downtown", rules={"decks": 2}).ok()
    operator.post("rulesets/friends/archive").ok()
    create(operator, ruleset="downtown", metadata={"team": "ops"}).ok()
    game = set_rules(operator, max_bet=5000)
    for _ in ("through the outbox", "by a scan"):
        site.archive()
        assert versions(site) == [("vip", 1, True), ("vip", 2, True)]
        latest = max(rows(site, schema.game_versions), key=lambda row: row.version)
        in_redis = load(site.redis, BOOK, [keys.game("vip")]).game("vip")
        assert codec.unpack_document("vip", latest.document, Game) == in_redis
        rulesets = {row.id: row for row in rows(site, schema.rulesets)}
        assert rulesets.keys() == {"downtown", "friends", game["ruleset"]}
        assert (json.loads(rulesets[game["ruleset"]].rules), rulesets["friends"].archived) == (
            game["rules"],
            True,
        )
        with site.database.writing() as connection:
            connection.execute(schema.game_versions.delete())
            connection.execute(schema.rulesets.delete())
        site.redis.call("HDEL", BOOK.key(keys.ARCHIVE), "upgrade_scanned")


def test_a_rewind_sets_a_lost_version_aside(site):
    create(site.operator).ok()
    site.archive()
    earlier = site.back_up_redis()
    set_rules(site.operator, max_bet=5000)
    site.archive()
    site.restore_redis(earlier)
    change(site.operator, enabled=False).ok()
    site.archive()
    assert versions(site) == [("vip", 1, True), ("vip", 2, False)]
    assert (site.count("set_aside_game_versions"), site.count("rulesets"), faults(site)) == (1, 0, [])


def test_the_feed_has_each_version_and_its_rounds(operator):
    made = [create(operator).ok(), set_rules(operator, decks=8), change(operator, name="VIP").ok()]
    round = play(operator, "ann", game="vip")

    def events():
        return operator.get("events", types="game.created,game.updated,round.ended").ok()["data"]

    wait_until(lambda: len(events()) == 3, "the events")
    created, updated, ended = events()
    assert [created["data"], updated["data"]] == made[:2]
    assert (created["type"], updated["actor"]["key"]) == ("game.created", made[1]["updated_by"]["key"])
    assert (ended["data"]["id"], ended["data"]["game"], ended["data"]["fairness"]["decks"]) == (
        round["id"],
        "vip",
        8,
    )


def test_trimmed_rounds_and_tables_keep_their_game(site):
    operator = site.operator
    old = create(operator, rules={"decks": 8}).ok()["ruleset"]
    round, table = play(operator, "ann", game="vip"), seat(operator, game="vip")
    for each in (table, seat(operator)):
        operator.post(f"tables/{each['id']}/close").ok()
    set_rules(operator, decks=4)
    site.archive()
    site.trim(after_days=4)
    assert not site.redis.call("EXISTS", BOOK.key(keys.table(table["id"])), BOOK.key(keys.round(round["id"])))
    assert ids(operator, "tables", game="vip") == [table["id"]]
    round = operator.get(f"rounds/{round['id']}").ok()
    assert (round["game"], round["ruleset"], round["fairness"]["decks"], faults(site)) == ("vip", old, 8, [])


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE game_versions SET currency = 'GOLD'",
        "UPDATE game_versions SET document = 'rot'",
        "UPDATE rulesets SET rules = '{}'",
    ],
)
def test_the_audit_compares_the_copies(site, damage):
    create(site.operator, rules={"decks": 8}).ok()
    site.archive()
    with site.database.writing() as connection:
        connection.execute(sa.text(damage))
    [fault] = faults(site)
    assert fault.endswith("is not the same in the archive as in Redis")


def test_the_audit_finds_missing_copies_but_not_those_still_to_be_made(site):
    ruleset = create(site.operator, rules={"decks": 8}).ok()["ruleset"]
    site.archive()
    set_rules(site.operator, decks=4)
    assert faults(site) == []
    with site.database.writing() as connection:
        connection.execute(schema.game_versions.delete())
        connection.execute(schema.rulesets.delete())
    missing = (keys.ruleset(ruleset), keys.game_version("vip", 1))
    assert faults(site) == [f"{name} is missing from the archive" for name in missing]
