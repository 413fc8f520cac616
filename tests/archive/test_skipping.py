"""Going on past an outbox or ledger entry that is damaged for good."""

import pytest

from blackjack.service.archiver.consistency import comparing
from blackjack.service.archiver.copying import batch
from blackjack.service.archiver.damage.skipping import NotSkipped, skip_damage
from blackjack.service.archiver.status import status_of
from blackjack.service.audit import audit
from blackjack.store import keys
from tests.archive.feed import feed_of, types_of
from tests.archive.history import names_in_redis, pages
from tests.archive.site import BOOK
from tests.archive.test_damage import DAMAGE, rewrite
from tests.books.play import follow, play
from tests.cli.terminal import blackjack


def damage_last(site, stream, kind):
    """Returns the entry's number, which in the ledger is that of its last row."""
    *sound, last = site.redis.call("XRANGE", BOOK.key(stream), "-", "+")
    rewrite(site.redis, BOOK.key(stream), [*sound, *DAMAGE[kind](*last)])
    return int(last[0].partition(b"-")[0])


def deposit(site, player="ann"):
    return site.operator.transfer(player, "in", 5).ok()


def skip(site, most_rows=0):
    assert status_of(site.stores, BOOK).damage
    given_up = list(skip_damage(site.stores, BOOK, most_rows))
    site.archive()
    status = status_of(site.stores, BOOK)
    assert (status.damage, status.disagreement, status.left(status), status.rewinds) == ("", "", 0, 0)
    return given_up


def faults(site):
    return [str(finding) for finding in audit(site.redis, [BOOK], database=site.database)]


def test_what_a_lost_outbox_entry_named_is_found_again(site):
    rounds, transfers = [], []
    for kind in DAMAGE:
        rounds.append(play(site.operator, "ann"))
        first = damage_last(site, keys.OUTBOX, kind)
        transfers += [deposit(site), deposit(site)]
        last = damage_last(site, keys.OUTBOX, kind)
        assert skip(site) == [f"outbox entry {first}", f"outbox entry {last}"]
    ledger = follow(site.operator)
    site.trim()
    assert names_in_redis(site.redis, BOOK, "round", "transfer") == []
    assert [each["id"] for each in pages(site.operator, "rounds")] == [each["id"] for each in rounds[::-1]]
    assert (pages(site.operator, "transfers"), follow(site.operator)) == (transfers[::-1], ledger)
    assert sorted(types_of(feed_of(site.operator))) == ["round.ended"] * 3 + ["transfer.created"] * 6
    assert faults(site) == []


def test_more_damaged_entries_than_a_batch_holds(site, monkeypatch):
    monkeypatch.setattr(batch, "ENTRIES_AT_ONCE", 2)
    numbers = [deposit(site) and damage_last(site, keys.OUTBOX, "garbled") for _ in range(5)]
    assert skip(site) == [f"outbox entries {numbers[0]} to {numbers[-1]}"]
    assert site.count("transfers") == 5


def test_lost_ledger_rows_stay_a_gap_and_hold_nothing_up(site):
    operator, lost = site.operator, []
    for kind in DAMAGE:
        for later in (0, 1):
            deposit(site)
            deposit(site)
            lost.append(damage_last(site, keys.LEDGER, kind))
            if later:
                deposit(site)
            site.archive()
            assert skip(site, most_rows=1) == [f"ledger row {lost[-1]}"]
    last = deposit(site)
    site.archive()
    site.trim()
    assert names_in_redis(site.redis, BOOK, "transfer") == []
    assert site.redis.call("XLEN", BOOK.key(keys.LEDGER)) == 0
    assert len(pages(operator, "transfers")) == 16
    for row in lost:
        operator.get("ledger", after=row - 1).refused("unavailable")
        assert f"is missing rows {row} to {row}" in " ".join(faults(site))
    assert follow(operator, after=lost[-1])[-1]["reference"] == last["reference"]


def test_a_row_that_was_given_up_comes_back_with_a_backup_of_redis(site):
    deposit(site)
    site.archive()
    deposit(site)
    deposit(site)
    backup, ledger = site.back_up_redis(), follow(site.operator)
    key = BOOK.key(keys.LEDGER)
    first, _, last = site.redis.call("XRANGE", key, "-", "+")
    rewrite(site.redis, key, [first, last])
    assert skip(site, most_rows=1) == ["ledger row 3"]
    site.restore_redis(backup)
    site.archive()
    site.trim()
    assert site.redis.call("XLEN", key) == 0
    assert (follow(site.operator), faults(site)) == (ledger, [])


def test_a_database_that_is_restored_stops_at_the_damage_again(site):
    backup = site.back_up_database()
    deposit(site)
    deposit(site)
    row = damage_last(site, keys.LEDGER, "gone")
    deposit(site)
    site.archive()
    assert skip(site, most_rows=1) == [f"ledger row {row}"]
    site.restore_database(backup)
    site.archive()
    assert skip(site, most_rows=1) == [f"ledger row {row}"]


def test_no_more_rows_are_lost_than_a_person_has_allowed(site):
    deposit(site)
    lost = []
    for _ in range(2):
        deposit(site)
        lost.append(damage_last(site, keys.LEDGER, "garbled"))
        deposit(site)
    site.archive()
    with pytest.raises(NotSkipped, match=f"would lose ledger row {lost[0]} "):
        next(skip_damage(site.stores, BOOK))
    skipping = skip_damage(site.stores, BOOK, most_rows=1)
    assert next(skipping) == f"ledger row {lost[0]}"
    with pytest.raises(NotSkipped, match=f"would lose ledger row {lost[1]} "):
        next(skipping)
    site.trim()
    assert site.redis.call("XLEN", BOOK.key(keys.LEDGER)) == 2
    assert f"ledger entry {lost[1]} " in status_of(site.stores, BOOK).damage


def test_a_transfer_that_lost_both_its_entries_stays_spent_and_the_audit_names_the_wallet(site):
    deposit(site)
    lost = deposit(site)
    entry, row = (damage_last(site, stream, "gone") for stream in (keys.OUTBOX, keys.LEDGER))
    last = deposit(site)
    assert skip(site, most_rows=1) == [f"outbox entry {entry}", f"ledger row {row}"]
    site.trim()
    assert site.redis.call("XLEN", BOOK.key(keys.LEDGER)) == 0
    assert site.operator.get(f"transfers/{lost['reference']}").ok() == lost
    assert deposit(site)["balance_after"] == last["balance_after"] + 5
    found = faults(site)
    assert any(f"is missing rows {row} to {row}" in each for each in found)
    assert any("ann" in each for each in found), found


def test_a_ledger_entry_that_the_archive_has_is_trimmed_on_its_word(site):
    for kind in DAMAGE:
        play(site.operator, "ann")
        deposit(site)
        site.archive()
        ledger = follow(site.operator)
        damage_last(site, keys.LEDGER, kind)
        assert faults(site)
        site.trim()
        assert (follow(site.operator), faults(site)) == (ledger, [])
        assert names_in_redis(site.redis, BOOK, "round", "transfer") == []


def test_a_sound_entry_that_the_archive_has_lost_does_not_go_with_a_damaged_one(site):
    deposit(site)
    deposit(site)
    site.archive()
    row = damage_last(site, keys.LEDGER, "gone")
    deposit(site)
    deposit(site)
    site.archive()
    backup = site.back_up_database()
    site.restore_database({"ledger_rows": [each for each in backup["ledger_rows"] if each[1] != row + 1]})
    site.trim()
    assert site.redis.call("XLEN", BOOK.key(keys.LEDGER)) == 2


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
def test_the_command_says_what_it_would_lose_and_then_what_it_gave_up(site, tmp_path):
    deposit(site)
    site.redis.call("DEL", BOOK.key(keys.LEDGER))
    env = {"REDIS_URL": site.setup.url, "BLACKJACK_DATABASE_URL": site.database_url}
    refused = blackjack("archive", "skip", "--yes", cwd=tmp_path, env=env)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "would lose ledger rows 1 to 2 for good, which takes `--lose-rows 2`" in refused.stderr
    done = blackjack("archive", "skip", "--yes", "--lose-rows", "2", cwd=tmp_path, env=env)
    assert (done.returncode, done.stdout.partition(": ")[2]) == (0, "gave up ledger rows 1 to 2.\n")
    assert status_of(site.stores, BOOK).damage == ""


def test_it_does_not_pass_for_done_where_no_archiver_has_met_this_redis(site, monkeypatch):
    deposit(site)
    damage_last(site, keys.OUTBOX, "garbled")
    monkeypatch.setattr(comparing, "epoch_of", lambda *_: "after a restart")
    assert status_of(site.stores, BOOK).damage
    with pytest.raises(NotSkipped, match="Start a server"):
        next(skip_damage(site.stores, BOOK))
