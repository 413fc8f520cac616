"""The copy of players' protections in SQL."""

import sqlalchemy as sa

from blackjack.archive import schema
from blackjack.service.audit import audit
from blackjack.store import keys
from blackjack.store.format import codec
from blackjack.store.format.records import Protections
from blackjack.store.snapshot import load
from tests.archive.site import BOOK
from tests.books.play import lose


def copies(site):
    table, players = schema.protections, schema.players.c
    query = sa.select(players.id, table).join_from(table, schema.players, players.number == table.c.player)
    return {row.id: row for row in site.database.ask(lambda connection: connection.execute(query).all())}


def assert_copies_are_those_of(site, *players):
    snapshot = load(site.redis, BOOK, [*map(keys.account, players)])
    assert {id: codec.unpack_document(id, row.document, Protections) for id, row in copies(site).items()} == {
        player: snapshot.account(player).protections for player in players
    }


def protect_five_players(operator):
    operator.post("players/ann/suspend", reason="Chargeback").ok()
    operator.post("players/bob/exclude", until="2090-01-01").ok()
    operator.post("players/cy/limits", currency="PLAY", loss_per_day=5000).ok()
    operator.delete("players/di/tokens").ok()
    operator.post(f"tables/{operator.post('tables').ok()['id']}/kick", player="ed", ban=True).ok()
    lose(operator, "flo")
    return "ann", "bob", "cy", "di", "ed"


def test_each_protection_is_copied_and_a_player_with_none_has_no_row(site):
    players = protect_five_players(site.operator)
    site.archive()
    assert_copies_are_those_of(site, *players)
    rows = copies(site)
    assert (rows["ann"].suspended_until, rows["ann"].excluded_until) == (schema.FOREVER, None)
    assert (rows["bob"].suspended_until, rows["bob"].excluded_until) == (None, 3_786_998_399_999)

    site.operator.delete("players/ann/suspend").ok()
    site.operator.post("players/bob/suspend").ok()
    site.archive()
    assert_copies_are_those_of(site, *players)
    assert copies(site)["ann"].suspended_until is None


def test_what_release_1_1_left_in_redis_is_copied_after_the_upgrade(site):
    players = protect_five_players(site.operator)
    site.archive()
    with site.database.writing() as connection:
        connection.execute(schema.protections.delete())
    site.redis.call("HDEL", BOOK.key(keys.ARCHIVE), "upgrade_scanned")
    site.archive()
    assert_copies_are_those_of(site, *players)


def test_the_copies_follow_redis_through_a_rewind_and_a_second_that_undoes_it(site):
    site.operator.post("players/ann/suspend", reason="First").ok()
    site.archive()
    earlier = site.back_up_redis()
    site.operator.post("players/ann/exclude", forever=True).ok()
    site.operator.post("players/bob/suspend").ok()
    site.archive()
    later = site.back_up_redis()

    site.restore_redis(earlier)
    site.archive()
    assert_copies_are_those_of(site, "ann", "bob")
    assert site.count("set_aside_protections") == 2

    site.restore_redis(later)
    site.archive()
    assert_copies_are_those_of(site, "ann", "bob")


def test_an_erasure_is_copied_while_it_waits_and_leaves_no_row(site):
    site.operator.post("players/ann/limits", currency="PLAY", loss_per_day=5000).ok()
    site.operator.delete("players/ann").ok(202)
    site.archive()
    assert copies(site)["ann"].erasure_asked_at is not None
    site.trim(after_days=4)
    site.redis.call("HDEL", BOOK.key(keys.ARCHIVE), "upgrade_scanned")
    site.archive()
    assert copies(site) == {}


def test_the_audit_names_a_copy_that_differs_unless_it_is_still_to_be_made(site):
    protect_five_players(site.operator)
    site.archive()
    site.operator.delete("players/ann/suspend").ok()
    assert list(audit(site.redis, [BOOK], database=site.database)) == []

    with site.database.writing() as connection:
        connection.execute(schema.protections.delete().where(schema.protections.c.excluded_until > 0))
    assert [*map(str, audit(site.redis, [BOOK], database=site.database))] == [
        "protections:bob is not the same in the archive as in Redis"
    ]
