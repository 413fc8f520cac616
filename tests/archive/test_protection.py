"""Exclusions, limits and reasons, in the feed, the export and an erasure."""

from uuid import uuid4

import pytest
from msgspec.structs import replace

from blackjack.engine.views.times import rfc3339
from blackjack.service.audit import audit
from blackjack.store import keys
from blackjack.store.outbox import entries
from tests.archive.feed import feed_of
from tests.archive.site import Site
from tests.archive.test_erasure import all_that_is_stored
from tests.books.play import lose
from tests.support.calendar import rewrite_account


@pytest.fixture
def player():
    """An id that no other test has left in the database."""
    return uuid4().hex


def end_exclusion(redis, book, player):
    def change(account):
        return replace(account, exclusion=replace(account.exclusion, until=account.exclusion.since))

    rewrite_account(redis, book, player, change)


def test_the_operator_lists_and_exports_every_reason_that_is_held(studio, book, operator):
    operator.post("players/ann/exclude", until="2090-01-01", reason="She asked").ok()
    operator.post("players/ann/suspend", reason="Chargeback").ok()
    end_exclusion(studio.redis, book, "ann")
    studio.caught_up(book)
    export = operator.get("players/ann/export", full="true").ok()
    assert [(each["reason"], each["firm"]) for each in export["suspensions"]] == [
        ("Chargeback", False),
        ("She asked", True),
    ]
    assert operator.get("players").ok()["data"] == [export["player"]]
    assert (export["player"]["suspension"]["reason"], export["player"]["exclusion"]) == ("Chargeback", None)


def test_each_change_reaches_the_feed_and_the_export_and_a_repeat_does_not(studio, book, operator):
    def twice(verb, **body):
        player = operator.post(f"players/ann/{verb}", **body).ok()
        operator.post(f"players/ann/{verb}", **body).ok()
        return player

    tight, loosened = (twice("limits", loss_per_week=units)["limits"]["PLAY"] for units in (1000, 2000))
    first = twice("exclude", until="2090-01-01", reason="She asked")["exclusion"]
    longer = twice("exclude", until="2091-01-01")["exclusion"]
    operator.post("players/ann/exclude", until="2090-01-01").refused("player_excluded")
    suspension = operator.post("players/ann/suspend", reason="Chargeback").ok()["suspension"]
    for _ in range(2):
        operator.delete("players/ann/suspend").ok()
    studio.caught_up(book)

    events = feed_of(operator)
    assert [(each["type"], each["data"]) for each in events] == [
        ("player.limits_changed", {"player": "ann", "currency": "PLAY", "limits": tight}),
        ("player.limits_changed", {"player": "ann", "currency": "PLAY", "limits": loosened}),
        ("player.excluded", {"player": "ann", **first}),
        ("player.excluded", {"player": "ann", **longer}),
        ("player.suspended", {"player": "ann", **suspension}),
        ("player.suspended", {"player": "ann", **longer}),
    ]
    assert {each["actor"]["type"] for each in events} == {"key"}
    assert operator.get("players/ann/export", full="true").ok()["events"] == events
    operator.token_for("ann").get("events").refused("forbidden")


def test_an_erasure_waits_for_the_exclusion_and_then_leaves_nothing(studio, book, operator, player):
    reasons = [uuid4().hex for _ in range(2)]
    operator.post(f"players/{player}/limits", loss_per_month=4321).ok()
    lose(operator, player)
    operator.post(f"players/{player}/exclude", until="2090-01-01", reason=reasons[0]).ok()
    operator.post(f"players/{player}/suspend", reason=reasons[1]).ok()
    operator.delete(f"players/{player}").refused("player_excluded")

    end_exclusion(studio.redis, book, player)
    operator.delete(f"players/{player}").refused("player_suspended")
    operator.delete(f"players/{player}/suspend").ok()
    alias = operator.delete(f"players/{player}").ok(202)["alias"]
    operator.post(f"players/{player}/exclude", forever=True).refused("player_erasing")
    operator.post(f"players/{player}/limits", loss_per_day=1).refused("player_erasing")
    studio.trim(book, after_seconds=72 * 3600 + 1, hot_seconds=60)
    studio.caught_up(book)

    stored = all_that_is_stored(studio, book)
    assert [secret for secret in (player, *reasons) if secret.encode() in stored] == []
    assert set(studio.redis.call("HKEYS", book.key(keys.wallet(alias)))) == {b"PLAY", b"PLAY:in_play"}
    assert list(audit(studio.redis, [book], database=studio.database)) == []
    anew = operator.get(f"players/{player}").ok()
    assert (anew["suspension"], anew["exclusion"], anew["limits"]) == (None, None, {})


def test_a_counted_loss_is_no_balance_to_stop_an_erasure(live_operator):
    ann = live_operator.acting_for("ann")
    live_operator.transfer("ann", "in", 100_000).ok()
    live_operator.post("players/ann/limits", loss_per_day=50_000).ok()
    # Live cards cannot be stacked, and any result but a push will do.
    while ann.play_out(ann.post("rounds", amount=100, deal=True).ok())["you"]["net"] == 0:
        pass
    live_operator.transfer("ann", "out", ann.balance()[0]).ok()
    live_operator.delete("players/ann").ok(202)


@pytest.mark.parametrize("terms", [{}, {"until": "2090-01-01"}])
def test_an_erasure_is_refused_while_a_suspension_lasts(studio, book, operator, terms):
    token = operator.token_for("ann")
    suspended = operator.post("players/ann/suspend", **terms).ok()
    operator.delete("players/ann").refused("player_suspended")
    assert operator.get("players/ann").ok() == suspended
    token.get("me").ok()

    def run_out(account):
        return replace(account, suspension=replace(account.suspension, until=account.suspension.since))

    rewrite_account(studio.redis, book, "ann", run_out)
    operator.delete("players/ann").ok(202)


def test_a_live_loss_limit_does_not_delay_an_erasure(tmp_path, new_database):
    with Site(tmp_path / "redis", new_database(), live=True, hot_seconds=60) as site:
        site.operator.post("players/ann/limits", loss_per_day=100).ok()
        before = entries.read(site.redis, site.book, 0).now
        erase_after = site.operator.delete("players/ann").ok(202)["erase_after"]
        after = entries.read(site.redis, site.book, 0).now
    assert rfc3339(before + 60_000) <= erase_after <= rfc3339(after + 60_000)
