"""Which books a rebuild takes, and what everyone else sees of a book that is lost or being rebuilt."""

import pytest

from blackjack.service.archiver.consistency.lost_books import close_lost_books
from blackjack.service.play.recovery import end_open_rounds
from blackjack.service.rebuild import running
from blackjack.service.rebuild.assessing import Assessment
from blackjack.service.rebuild.rebuild import NotRebuilt
from blackjack.service.rebuild.running import rebuild_book
from blackjack.service.rebuild.steps import STEPS
from blackjack.store import keys
from blackjack.store.commit import Commit
from blackjack.store.format.records import Posting
from blackjack.store.rebuilding.fence import BookClosed
from blackjack.store.registry.api_keys import ApiKeys
from blackjack.store.snapshot import load
from tests.archive.feed import feed_of, types_of
from tests.archive.history import deposit, names_in_redis, pages
from tests.archive.rebuild.losing import empty_redis, rebuild, state_of
from tests.archive.site import in_process
from tests.books.play import leave_open, lose, play, seat


class Crash(Exception):
    pass


def balance(site, player="ann"):
    return site.operator.acting_for(player).balance()


def go_back_over_a_loss_and_a_deposit(site):
    """The backup has a round open, which was then won."""
    round = leave_open(site.operator, "ann")
    site.archive()
    backup = site.back_up_redis()
    site.operator.acting_for("ann").act(round, "stand").ok()
    lose(site.operator, "ann")
    deposit(site.operator).ok(201)
    site.archive()
    site.restore_redis(backup)


def test_a_book_that_redis_has_whole_or_in_a_later_state_is_left_alone(site):
    play(site.operator, "ann")
    site.archive()
    assert state_of(site) == "current"
    leave_open(site.operator, "ann")
    names = names_in_redis(site.redis, site.book, "round", "player")
    outcome = rebuild_book(site.stores, site.book, "acme")
    assert isinstance(outcome, Assessment)
    assert outcome.state == "ahead"
    assert names_in_redis(site.redis, site.book, "round", "player") == names


@pytest.mark.parametrize("has_archiver_run", [False, True])
def test_an_old_backup_is_brought_forward_though_its_clocks_have_run(site, has_archiver_run):
    go_back_over_a_loss_and_a_deposit(site)
    assert len(list(end_open_rounds(site.redis, site.book))) == 1
    if has_archiver_run:
        site.archive()
        assert site.count("set_aside_transfers") == 1
    assert state_of(site) == "behind"

    assert rebuild(site).refunded_rounds == 0

    assert (balance(site), len(pages(site.operator, "rounds"))) == ((105_000, 0), 2)
    deposit(site.operator).ok(200)
    assert (site.count("set_aside_transfers"), site.count("feed_losses") > 0) == (0, has_archiver_run)
    assert types_of(feed_of(site.operator))[-1] == "book.rebuilt"
    assert state_of(site) == "current"


@pytest.mark.parametrize("has_archiver_run", [False, True])
@pytest.mark.parametrize("act", [leave_open, lambda operator, player: seat(operator, player)])
def test_a_backup_on_which_someone_has_acted_is_not_rebuilt(site, act, has_archiver_run):
    go_back_over_a_loss_and_a_deposit(site)
    act(site.operator, "ann")
    if has_archiver_run:
        site.archive()
    assert state_of(site) == ("current" if has_archiver_run else "ahead")


def test_what_a_rewind_lost_for_good_stays_lost_and_the_round_it_reopened_is_refunded(site):
    go_back_over_a_loss_and_a_deposit(site)
    lose(site.operator, "bob")
    empty_redis(site)
    assert rebuild(site).refunded_rounds == 1
    assert (balance(site), balance(site, "bob")) == ((100_000, 0), (99_000, 0))
    assert site.count("set_aside_transfers") == 1


def test_a_crash_after_any_step_leaves_the_book_closed_until_it_is_run_again(site, monkeypatch):
    site.operator.post("maintenance").ok()
    site.operator.delete("maintenance").ok()
    site.operator.acting_for("bob").post("tables", private=True).ok()
    leave_open(site.operator, "ann")
    empty_redis(site)

    def crash(_):
        raise Crash

    for count in range(len(STEPS) + 1):
        monkeypatch.setattr(running, "STEPS", [*STEPS[:count], crash])
        with pytest.raises(Crash):
            rebuild_book(site.stores, site.book, "acme")
        assert state_of(site) == "interrupted"
        with pytest.raises(BookClosed, match="is being rebuilt"):
            load(site.redis, site.book, [])
    assert site.operator.transfer("ann", "in", 5).status == 503
    with pytest.raises(BookClosed):
        site.archive()

    monkeypatch.undo()
    assert rebuild(site).refunded_rounds == 1
    assert balance(site) == (100_000, 0)


def test_a_commit_that_was_read_before_the_book_closed_is_refused(site, monkeypatch):
    go_back_over_a_loss_and_a_deposit(site)
    late = Commit(load(site.redis, site.book, []))
    late.post(Posting("grant", "ann", 5, "PLAY"))
    sent = []
    monkeypatch.setattr(running, "STEPS", [*STEPS, lambda _: sent.append(late.send(site.redis))])
    rebuild(site)
    assert sent == [False]


def test_a_rebuild_does_not_open_a_book_on_a_redis_that_restarted_meanwhile(site, monkeypatch):
    play(site.operator, "ann")
    empty_redis(site)
    monkeypatch.setattr(
        running, "STEPS", [*STEPS, lambda _: site.redis.call("DEL", site.book.key(keys.EPOCH))]
    )
    with pytest.raises(NotRebuilt, match="restarted"):
        rebuild_book(site.stores, site.book, "acme")
    assert state_of(site) == "interrupted"


@pytest.mark.parametrize("is_registry_lost", [False, True])
def test_a_running_server_does_not_start_a_live_book_afresh(live_site, is_registry_lost):
    """On a cluster the book's shard may be lost alone, and its keys then go on working."""
    site = live_site
    site.redis.call("SET", keys.DATABASE, site.rows("identity")["identity"][0][0])
    deposit(site.operator).ok(201)
    site.archive()
    site.redis.gather([("DEL", site.book.key(name)) for name in names_in_redis(site.redis, site.book)])
    if is_registry_lost:
        site.redis.call("DEL", keys.BOOKS, keys.DATABASE)
    deposit(site.operator).refused("unavailable")
    assert site.operator.get("players/ann").status == 503
    assert state_of(site) == "missing"


def test_a_key_that_is_made_for_a_lost_book_cannot_play_until_it_is_accepted(live_site):
    site = live_site
    deposit(site.operator).ok(201)
    empty_redis(site)
    close_lost_books(site.stores)
    operator = in_process(site.app, ApiKeys(site.redis).create("acme", live=True))
    deposit(operator).refused("unavailable")
    site.accept()
    deposit(operator).ok(201)
