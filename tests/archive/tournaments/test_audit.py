"""The audit notices damage to a tournament, in either store."""

import pytest
from msgspec.structs import replace

from blackjack.archive import schema
from blackjack.store import keys
from blackjack.store.format import codec, ids
from blackjack.store.format.tournaments import Entry, Tournament
from tests.archive.site import Site
from tests.archive.tournaments.past import archive_and_trim, findings, play_the_cup
from tests.tournaments import cup


def rewritten(name, data, type, **changes):
    return codec.pack_document(
        replace(codec.unpack_document(name, data, type), **changes), codec.links_of(data), data
    )


def assert_each_is_noticed(site, damages):
    """Each damage is a command for one key, and is undone before the next."""
    assert findings(site) == []
    for (command, name, *args), expected in damages:
        key = site.book.key(name)
        kept = site.redis.call("DUMP", key)
        site.redis.call(command, key, *args)
        assert expected in "\n".join(findings(site)), (command, name)
        site.redis.call("RESTORE", key, 0, kept, "REPLACE")


def test_damage_in_redis_is_noticed_with_no_archive(tmp_path):
    with Site(tmp_path, None) as site:
        play_the_cup(site.operator)
        cup.deal(site.operator, "dan").ok(201)
        id = cup.entry_of(site.operator.acting_for("ann"))["id"]

        def change(name=keys.entry(id), type=Entry, **changes):  # noqa: B008 - The id does not change.
            return "SET", name, rewritten(name, site.redis.call("GET", site.book.key(name)), type, **changes)

        assert_each_is_noticed(
            site,
            [
                (change(chips=12_001), "has 12001 chips, but its rounds come to 12000"),
                (change(rounds_played=0), "counts 0 rounds as dealt, but has 1"),
                (
                    ("ZADD", keys.standings("cup"), -1, ids.member(id)),
                    "does not have the place in the standings",
                ),
                (("DEL", keys.entrant("cup", "ann")), "is not among the entries of ann"),
                (("DEL", keys.entry(id)), f"belongs to {keys.entry(id)}, which is missing"),
                (("SET", keys.entry(id), "\x01junk"), "is cut short"),
                (("HINCRBY", keys.wallet("ann"), "PLAY:in_play", -500), "rounds and buy-ins hold 500"),
                (("ZREM", keys.DEADLINES, keys.tournament("cup")), "is not over, and has no deadline"),
                (change(keys.tournament("cup"), Tournament, buy_in=400), "but is due stake 400 PLAY"),
            ],
        )
        cup.end(site.operator)
        [day] = site.redis.call("ZRANGE", site.book.key(keys.SUMMARY_DAYS), -1, -1)
        prizes = f"PLAY {cup.read(site.operator)['ruleset']} tournament_prizes"
        assert_each_is_noticed(
            site,
            [
                (change(prize=1001), "but is due payout 1001 PLAY, house -501 PLAY"),
                (change(rank=2), "gave rank 2 and 1000 for 12000 chips, which earn rank 1 and 1000"),
                (change(settled_at=None), "1 of its entries are not settled"),
                (("ZREM", keys.tournament_entries("cup"), ids.member(id)), "counts 6 entrants, but has 5"),
                (("HINCRBY", keys.summary(day.decode()), prizes, 1), f"for {prizes}, but the books come to"),
            ],
        )


@pytest.mark.parametrize("is_trimmed", [False, True])
def test_damage_in_sql_is_noticed(site, is_trimmed):
    play_the_cup(site.operator)
    cup.end(site.operator)
    archive_and_trim(site) if is_trimmed else site.archive()
    assert findings(site) == []
    entries, sound = schema.tournament_entries, site.back_up_database()
    winner, differs = (
        entries.update().where(entries.c.rank == 1),
        "is not the same in the archive as in Redis",
    )
    for damage, while_hot, once_trimmed in (
        (winner.values(chips=5), differs, "has 5 chips, but its rounds come to 12000"),
        (winner.values(prize=7), differs, "but is due payout 7 PLAY"),
        (winner.values(score=0), "disagree: score", "disagree: score"),
        (
            entries.delete().where(entries.c.rank == 1),
            "is missing from the archive",
            "counts 6 entrants, but has 5",
        ),
        (schema.tournaments.update().values(buy_in=1), "does not give: buy_in", "does not give: buy_in"),
        (schema.tournament_quarters.update().values(prizes=1), "has prizes 1", "has prizes 1"),
    ):
        with site.database.writing() as connection:
            connection.execute(damage)
        assert (once_trimmed if is_trimmed else while_hot) in "\n".join(findings(site)), str(damage)
        site.restore_database(sound)


def test_a_buy_in_is_checked_against_the_losses_that_a_limit_counts(site):
    site.operator.post("players/dan/limits", loss_per_day=9000).ok()
    play_the_cup(site.operator)
    cup.end(site.operator)
    site.archive()
    assert findings(site) == []
    site.redis.call("HINCRBY", site.book.key(keys.wallet("dan")), "PLAY:lost", 1)
    assert "counts 501 PLAY as lost" in "\n".join(findings(site))
