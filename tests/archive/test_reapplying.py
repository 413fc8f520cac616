"""What Redis loses in a real restore, and SQL saw, is applied again before anyone can act."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.archive.errors import ArchiveUnavailable
from blackjack.archive.queries import lost_rows
from blackjack.archive.writing import api_keys
from blackjack.redis_client import Unavailable
from blackjack.service.archiver.consistency.comparing import StoresDisagree
from blackjack.service.archiver.key_events import KeyEvents
from blackjack.service.archiver.reapplying import erased, gate
from blackjack.service.archiver.reapplying.lost import Lost
from blackjack.service.audit import audit
from blackjack.service.core.caller import Caller, Request
from blackjack.service.money import ejection
from blackjack.store import keys
from blackjack.store.epoch_gates import GATES
from blackjack.store.format import codec, protections
from blackjack.store.outbox.link import read_link, update_link
from blackjack.store.registry.api_keys import ApiKey, ApiKeys, digest_of
from blackjack.store.registry.books import attach_new_books
from blackjack.store.snapshot import load
from tests.archive.feed import follow_feed
from tests.archive.history import names_in_redis
from tests.archive.site import BOOK, Site, in_process
from tests.books.play import lose
from tests.operations import setbacks
from tests.support.redis_process import wait_until


@pytest.fixture(autouse=True)
def patient_gate(monkeypatch):
    """So that a busy machine is not taken for a silent database."""
    monkeypatch.setattr(gate, "PATIENCE_SECONDS", 60)
    monkeypatch.setattr(gate, "LONGEST_HOLD_SECONDS", 61)


def runtime_of(site):
    return site.app.extensions["blackjack"].runtime


def archive(site):
    site.archive()
    KeyEvents(site.stores).publish()
    site.archive()


def restore(site, backup):
    setbacks.restore(site.setup, backup)
    runtime_of(site).credentials._checked.clear()
    for redis in (site.redis, runtime_of(site).redis):
        wait_until(lambda redis=redis: answers(redis), "the clients to connect again")


def answers(redis):
    try:
        return redis.call("EXISTS", keys.BOOKS) is not None
    except Unavailable:
        return False


@contextmanager
def lost_in_a_restore(site):
    archive(site)
    backup = setbacks.back_up(site.setup)
    yield backup
    archive(site)
    restore(site, backup)


@contextmanager
def silent_database(site):
    """The worker gets no answer. At the end it does, and its background job has a turn."""
    worker_gate = GATES[runtime_of(site).redis]
    with (
        patch.object(gate, "PATIENCE_SECONDS", 0),
        patch.object(worker_gate._stores.database, "ask", side_effect=ArchiveUnavailable("It is down.")),
    ):
        yield
    worker_gate.retry()


def account(site, player):
    return load(site.redis, BOOK, [keys.account(player)]).account(player)


def bet(client, amount=1000):
    return client.post("rounds", bets=[{"amount": amount}], deal=False)


def token_of(site, player):
    return in_process(site.app, site.operator.post(f"players/{player}/tokens").ok(201)["token"])


def reapplied(site):
    archive(site)
    events = [each for each in follow_feed(site.operator)[0] if each["type"] == "player.reapplied"]
    return sorted((each["data"]["player"], *each["data"]["changes"]) for each in events)


def findings(site):
    return list(audit(site.redis, [BOOK], database=site.database))


def limits_of(site, player):
    return {period: limit.amount for period, limit in account(site, player).limits["PLAY"].limits.items()}


@pytest.mark.parametrize("first", ["worker", "archiver"])
def test_every_protection_holds_at_the_first_request_whichever_process_comes_first(site, first):
    operator = site.operator
    table = operator.post("tables").ok()["id"]
    operator.acting_for("ed").post(f"tables/{table}/join").ok()
    lose(operator, "ann")
    token = token_of(site, "di")
    with lost_in_a_restore(site):
        operator.post("players/ann/suspend", reason="Chargeback").ok()
        operator.post("players/bob/exclude", forever=True).ok()
        operator.post("players/cy/limits", currency="PLAY", loss_per_day=500).ok()
        operator.delete("players/di/tokens").ok()
        operator.post(f"tables/{table}/kick", player="ed", ban=True).ok()
        suspension = operator.get("players/ann").ok()["suspension"]
    if first == "archiver":
        site.archive()

    assert token.get("me").status == 401
    for player, code in (("ann", "player_suspended"), ("bob", "player_suspended"), ("cy", "loss_limit")):
        bet(operator.acting_for(player)).refused(code)
    assert operator.get("players/ann").ok()["suspension"] == suspension
    assert operator.get("players/ed").ok()["banned_from"] == [table]
    ejection.finish(Request(site.redis, Caller(BOOK)), "ed")
    assert not site.redis.call("EXISTS", BOOK.key(keys.player_tables("ed")))
    token_of(site, "di").get("me").ok()
    assert reapplied(site) == [
        ("ann", "suspension"),
        ("bob", "exclusion"),
        ("cy", "limit"),
        ("di", "tokens"),
        ("ed", "ban"),
    ]
    assert findings(site) == []


def test_a_lost_lifting_is_applied_again_too(site):
    operator = site.operator
    table = operator.post("tables").ok()["id"]
    operator.post("players/ann/suspend").ok()
    operator.post(f"tables/{table}/kick", player="ann", ban=True).ok()
    operator.post("players/ann/limits", currency="PLAY", loss_per_day=5000).ok()
    with lost_in_a_restore(site):
        operator.delete("players/ann/suspend").ok()
        operator.post(f"tables/{table}/kick", player="ann", ban=False).ok()
        operator.post("players/ann/limits", currency="PLAY", loss_per_day=9000).ok()
        before = account(site, "ann").protections
    bet(operator.acting_for("ann")).ok(201)
    assert account(site, "ann").protections == before
    assert limits_of(site, "ann") == {"day": 5000}


def test_with_a_silent_database_play_goes_on_and_no_newer_change_is_undone(site):
    operator = site.operator
    table = operator.post("tables").ok()["id"]
    operator.post("players/cy/suspend").ok()
    operator.post(f"tables/{table}/kick", player="ed", ban=True).ok()
    with lost_in_a_restore(site):
        operator.post("players/ann/suspend").ok()
        operator.post("players/bob/limits", currency="PLAY", loss_per_day=500, loss_per_week=900).ok()
        operator.delete("players/cy/suspend").ok()
        operator.post("players/di/exclude", until="2090-01-01").ok()
        operator.post(f"tables/{table}/kick", player="ed", ban=False).ok()
        operator.post("players/flo/suspend").ok()
        excluded_until = account(site, "di").exclusion.until

    with silent_database(site):
        bet(operator.acting_for("ann")).ok(201)
        operator.post("players/bob/limits", currency="PLAY", loss_per_day=700).ok()
        operator.post("players/cy/suspend", reason="Again").ok()
        operator.post("players/di/exclude", until="2080-01-01").ok()
        operator.post(f"tables/{table}/kick", player="ed", ban=True).ok()
        operator.delete("players/flo/suspend").ok()

    assert account(site, "ann").suspension
    assert limits_of(site, "bob") == {"day": 700, "week": 900}
    assert account(site, "cy").suspension.reason == "Again"
    assert account(site, "di").exclusion.until == excluded_until
    assert account(site, "ed").banned_from == [table]
    assert account(site, "flo").suspension is None
    assert reapplied(site) == [("ann", "suspension"), ("bob", "limit"), ("di", "exclusion")]


def test_a_request_waits_for_a_database_that_answers_in_time(site):
    with lost_in_a_restore(site):
        site.operator.post("players/ann/suspend").ok()
    database = GATES[runtime_of(site).redis]._stores.database
    ask, refusals = database.ask, [ArchiveUnavailable("It is starting.")] * 3

    def refuse_at_first(query):
        if refusals:
            raise refusals.pop()
        return ask(query)

    with patch.object(database, "ask", refuse_at_first):
        bet(site.operator.acting_for("ann")).refused("player_suspended")


def test_a_process_that_dies_halfway_leaves_the_rest_to_the_next(site, monkeypatch):
    monkeypatch.setattr(lost_rows, "PAGE", 2)
    players = [f"p{number}" for number in range(7)]
    with lost_in_a_restore(site):
        for player in players:
            site.operator.post(f"players/{player}/suspend").ok()
    commit = Lost.commit

    def commit_and_die(*args):
        commit(*args)
        raise SystemExit

    with patch.object(Lost, "commit", commit_and_die), pytest.raises(SystemExit):
        site.archive()
    assert sum(account(site, player) is not None for player in players) == 2
    bet(site.operator.acting_for("p6")).refused("player_suspended")
    assert reapplied(site) == [(player, "suspension") for player in players]


def test_the_same_backup_can_be_restored_again_once_the_rows_are_set_aside(site):
    with lost_in_a_restore(site) as backup:
        site.operator.post("players/ann/exclude", forever=True).ok()
    site.follower()._reconciler.reconcile()
    reconciler = site.follower()._reconciler
    wait_until(reconciler.reconcile, "the rewind")
    assert (site.count("protections"), site.count("set_aside_protections")) == (0, 1)
    restore(site, backup)
    bet(site.operator.acting_for("ann")).refused("player_suspended")


def test_a_restart_that_lost_nothing_changes_nothing_and_later_requests_ask_no_database(site):
    site.operator.post("players/ann/suspend").ok()
    with lost_in_a_restore(site):
        pass
    site.operator.get("players/ann").ok()
    with patch.object(gate.ReapplyingGate, "wait", side_effect=AssertionError):
        bet(site.operator.acting_for("bob")).ok(201)
    assert reapplied(site) == []


def test_a_revoked_key_stays_revoked_and_a_lost_key_comes_back(site):
    registry = ApiKeys(site.redis)
    leaked = registry.create("acme", live=False, name="leaked")
    with lost_in_a_restore(site):
        registry.revoke(leaked)
        newer = registry.create("acme", live=False, name="newer", scopes=["read"])
    assert registry.find(leaked)

    assert in_process(site.app, leaked).get("tables").status == 401
    assert registry.is_revoked_in(BOOK, leaked)
    in_process(site.app, newer).get("tables").ok()
    assert in_process(site.app, newer).post("tables").status == 403
    archive(site)
    told = [each["data"] for each in follow_feed(site.operator)[0] if each["type"] == "key.reapplied"]
    assert {key["name"]: bool(key["revoked_at"]) for key in told} == {"leaked": True, "newer": False}
    rows = repr(site.rows("api_keys"))
    assert digest_of(leaked) in rows
    assert leaked[-24:] not in rows


def test_the_list_that_stands_in_for_a_slow_registry_has_a_lost_revocation_when_first_asked(site):
    leaked = ApiKeys(site.redis).create("acme", live=False)
    with lost_in_a_restore(site):
        ApiKeys(site.redis).revoke(leaked)
    assert ApiKeys(runtime_of(site).redis).is_revoked_in(BOOK, leaked)


def test_a_book_that_the_backup_lacks_begins_again_with_its_exclusions(site):
    backup = setbacks.back_up(site.setup)
    site.book = keys.Book.of("later", live=False)
    old_key = ApiKeys(site.redis).create("later", live=False)
    site.archive()
    in_process(site.app, old_key).post("players/ann/exclude", forever=True).ok()
    archive(site)
    restore(site, backup)

    assert in_process(site.app, old_key).get("tables").status == 401
    operator = in_process(site.app, ApiKeys(site.redis).create("later", live=False))
    bet(operator.acting_for("ann")).refused("player_suspended")
    site.accept()
    bet(operator.acting_for("ann")).refused("player_suspended")
    assert site.count("protections") == 1


def finish_erasures(site):
    for _ in range(2):
        site.archive()
        site.trim(after_days=4)
    site.archive()


@pytest.mark.parametrize("was_done", [False, True], ids=["asked for", "done"])
def test_a_lost_erasure_is_carried_out_again_under_the_same_alias(site, was_done):
    operator = site.operator
    for player in ("annabel", "bob"):
        lose(operator, player)
    token = token_of(site, "annabel")
    with lost_in_a_restore(site):
        alias = operator.delete("players/annabel").ok(202)["alias"]
        if was_done:
            finish_erasures(site)
            assert account(site, "annabel") is None

    assert token.get("me").status == 401
    bet(operator.acting_for("annabel")).refused("player_erasing")
    finish_erasures(site)
    assert reapplied(site) == [(alias, "erasure")]
    assert "annabel" not in repr((names_in_redis(site.redis, BOOK), site.back_up_database()))
    assert account(site, alias).erasure
    assert account(site, "bob").erasure is None
    assert findings(site) == []


def test_an_erasure_that_is_applied_again_waits_until_the_player_has_lost_their_seat(site):
    table = site.operator.post("tables").ok()["id"]
    site.operator.acting_for("annabel").post(f"tables/{table}/join").ok()
    with lost_in_a_restore(site):
        site.operator.acting_for("annabel").post(f"tables/{table}/leave").ok()
        alias = site.operator.delete("players/annabel").ok(202)["alias"]
    finish_erasures(site)
    assert account(site, "annabel").erasure
    ejection.finish(Request(site.redis, Caller(BOOK)), "annabel")
    finish_erasures(site)
    assert account(site, "annabel") is None
    assert not site.redis.call("EXISTS", BOOK.key(keys.player_tables(alias)))


@pytest.fixture
def same_digits(monkeypatch):
    for module in ("blackjack.archive.writing.erasing", erased.__name__):
        monkeypatch.setattr(f"{module}.id_digits", lambda book, player: 7)


@pytest.mark.parametrize("doubt", ["two match", "not scanned"])
def test_nobody_is_erased_if_sql_may_lack_a_player_for_another_reason(site, same_digits, caplog, doubt):
    token_of(site, "ann")
    if doubt == "two match":
        token_of(site, "zoe")
    with lost_in_a_restore(site):
        token_of(site, "zoe")
        alias = site.operator.delete("players/zoe").ok(202)["alias"]
        finish_erasures(site)
    with site.database.writing() as connection:
        connection.execute(schema.players.delete().where(schema.players.c.id == "ann"))
    if doubt == "not scanned":
        update_link(site.redis, BOOK, read_link(site.redis, BOOK), scanned_at=0)
    bet(site.operator.acting_for("ann")).ok(201)
    assert f"The erasure of {alias} in book {BOOK.id} was lost" in caplog.text


def test_no_other_player_is_erased_for_having_the_same_digits(site, same_digits):
    for player in ("bob", "zoe"):
        lose(site.operator, player)
    with lost_in_a_restore(site):
        site.operator.delete("players/zoe").ok(202)
        finish_erasures(site)
    with silent_database(site):
        lose(site.operator, "ann")
    assert [player for player in ("ann", "bob", "zoe") if account(site, player).erasure] == ["zoe"]


def test_a_lost_erasure_does_not_undo_a_newer_exclusion(site):
    lose(site.operator, "ann")
    with lost_in_a_restore(site):
        site.operator.delete("players/ann").ok(202)
    with silent_database(site):
        site.operator.post("players/ann/exclude", forever=True).ok()
    assert account(site, "ann").exclusion
    assert account(site, "ann").erasure is None


def test_the_dates_of_lifted_protections_are_bounded(site):
    for number in range(10 * protections.MOST_LIFTED // 3):
        limits = ["loss_per_day", "loss_per_week", "loss_per_month"]
        site.operator.post("players/ann/limits", currency=f"C{number}", remove=limits).ok()
    assert len(account(site, "ann").changed_at) == protections.MOST_LIFTED


def test_keys_from_before_the_upgrade_are_copied_but_nothing_from_a_copy_of_redis(site):
    registry = ApiKeys(site.redis)
    secret = registry.create("acme", live=False)
    assert site.count("api_keys") == 0
    archive(site)
    copies = site.database.ask(api_keys.read)
    assert copies == registry.read().by_digest

    # Until the archiver has followed a new epoch, this Redis may be a copy for staging.
    restore(site, setbacks.back_up(site.setup))
    registry.revoke(secret)
    events = KeyEvents(site.stores)
    events.publish()
    assert site.database.ask(api_keys.read) == copies
    site.archive()
    events.publish()
    assert site.database.ask(api_keys.read)[digest_of(secret)].revoked_at


def test_a_live_book_that_was_emptied_is_reported_and_not_begun_again(tmp_path, new_database):
    with Site(tmp_path, new_database.migrated(), live=True) as site:
        site.archive()
        attach_new_books(site.redis, read_link(site.redis, site.book).database)
        site.operator.post("players/ann/exclude", forever=True).ok()
        site.archive()
        site.restore_redis([])
        with pytest.raises(StoresDisagree, match="--from-archive"):
            site.archive()
        assert not names_in_redis(site.redis, site.book, "player")


def test_of_two_workers_that_put_back_a_revocation_only_one_reports_it(site):
    registry, call = ApiKeys(site.redis), site.redis.call
    digest = digest_of(registry.create("acme", live=False))
    as_read = call("HGET", keys.API_KEYS, digest)
    revoked = replace(codec.unpack_document("key", as_read, ApiKey), revoked_at=1)
    assert registry.put_back(digest, revoked)
    # The second worker read the key before the first had written it.
    with patch.object(site.redis, "call", lambda *words: as_read if words[0] == "HGET" else call(*words)):
        assert not registry.put_back(digest, revoked)
