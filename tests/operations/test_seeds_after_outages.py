"""A store that has gone back in time holds seeds that players have seen. None may be dealt."""

from typing import NamedTuple

from blackjack.store import keys
from tests.operations.rig import Rig, deal_sixteen, eventually, set_table
from tests.operations.setbacks import back_up, lost_in_a_failover, lost_in_a_restart, restore
from tests.support.redis_servers import Sentinel, Standalone


class Scene(NamedTuple):
    """Each way in which a seed can be waiting for its deal."""

    solo_round: dict
    table_round: dict
    idle_table: dict


def set_scene(rig):
    ann, bob, cat = rig.players("ann", "bob", "cat")
    ann.get("me").ok()
    busy = set_table(rig.operator, cat, bet_seconds=600)
    return Scene(
        bob.post("rounds", amount=1000).ok(),
        cat.post("rounds", table=busy["id"], amount=1000).ok(),
        set_table(rig.operator, ann),
    )


def play_new_rounds(rig, scene):
    (ann,) = rig.players("ann")
    places = ({}, {"table": scene.idle_table["id"]})
    return [ann.play_out(ann.post("rounds", amount=100, deal=True, **place).ok()) for place in places]


def reveal_every_seed(rig, scene):
    bob, cat = rig.players("bob", "cat")
    waiting = [(bob, scene.solo_round), (cat, scene.table_round)]
    rounds = play_new_rounds(rig, scene) + [who.play_out(who.move(r, "deal").ok()) for who, r in waiting]
    return [round["fairness"] for round in rounds]


def assert_none_is_dealt_again(rig, scene, revealed):
    ann, bob, cat = rig.players("ann", "bob", "cat")
    assert rig.operator.get("rounds", player="ann").ok()["data"] == [], "The store did not go back."
    ann.post("rounds", server_seed_hash=revealed[0]["server_seed_hash"]).refused("seed_changed")
    for player, round in ((bob, scene.solo_round), (cat, scene.table_round)):
        ended = player.move(round, "deal", client_seed="a-winner").refused("wrong_phase")["round"]
        assert (ended["status"], ended["end_reason"]) == ("voided", "restarted")
        assert ended["fairness"]["server_seed"] is None
        assert ended["fairness"]["server_seed_hash"] == round["fairness"]["server_seed_hash"]
        assert player.balance() == (100_000, 0)
    seeds = {round["fairness"]["server_seed"] for round in play_new_rounds(rig, scene)}
    assert not seeds & {fairness["server_seed"] for fairness in revealed}


def test_a_restart_that_lost_the_last_writes_deals_no_seed_again(tmp_path):
    with Rig(Standalone(tmp_path, appendfsync="always")) as rig:
        scene = set_scene(rig)
        with lost_in_a_restart(rig.setup):
            revealed = reveal_every_seed(rig, scene)
        assert_none_is_dealt_again(rig, scene, revealed)


def test_a_failover_that_lost_the_last_writes_deals_no_seed_again(tmp_path):
    # With the default wait, the moves that reveal the seeds would not be answered.
    with Rig(Sentinel(tmp_path), wait_replicas=0) as rig:
        scene = set_scene(rig)
        with lost_in_a_failover(rig.setup):
            revealed = reveal_every_seed(rig, scene)
        eventually(lambda: rig.operator.get("/readyz").status == 200, "the failover")
        assert_none_is_dealt_again(rig, scene, revealed)


def test_a_restored_backup_deals_no_seed_again(tmp_path):
    with Rig(Standalone(tmp_path)) as rig:
        scene = set_scene(rig)
        backup = back_up(rig.setup)
        revealed = reveal_every_seed(rig, scene)
        restore(rig.setup, backup)
        assert_none_is_dealt_again(rig, scene, revealed)


def test_recover_ends_the_rounds_whose_cards_players_saw_after_the_backup(tmp_path):
    with Rig(Standalone(tmp_path)) as rig:
        scene = set_scene(rig)
        (dan,) = rig.players("dan")
        stranger, _ = rig.new_operator()
        dealt = deal_sixteen(rig.operator, dan)
        deal_sixteen(stranger, stranger.acting_for("eve"))
        backup = back_up(rig.setup)
        assert dan.act(dealt, "hit").ok()["you"]["net"] == 1000
        restore(rig.setup, backup)

        assert rig.command("recover").returncode == 1
        assert dan.balance() == (99_000, 1000)
        recovery = rig.command("recover", "--yes")

        assert (recovery.returncode, recovery.stdout) == (0, "Rounds played out: 2. Voided: 2.\n")
        assert dan.act(dealt, "hit").refused("wrong_phase")["round"]["you"]["net"] == -1000
        assert rig.operator.get(f"rounds/{scene.table_round['id']}").ok()["status"] == "voided"
        assert [each.get("rounds", status="open").ok()["data"] for each in (rig.operator, stranger)] == [
            [],
            [],
        ]
        assert rig.command("audit").returncode == 0


def test_recover_names_a_round_that_it_cannot_read_and_ends_the_rest(tmp_path):
    with Rig(Standalone(tmp_path)) as rig:
        _, spoilt, _ = (deal_sixteen(rig.operator, player) for player in rig.players("ann", "bob", "cat"))
        rig.redis.call("SETRANGE", rig.book.key(keys.round(spoilt["id"])), 0, b"\x09")
        recovery = rig.command("recover", "--yes")
        assert (recovery.returncode, recovery.stdout) == (1, "Rounds played out: 2. Voided: 0.\n")
        assert f"{spoilt['id']} in book {rig.book.id} is left open" in recovery.stderr


def test_a_dealt_round_goes_on_after_a_restart(tmp_path):
    with Rig(Standalone(tmp_path, appendfsync="always")) as rig:
        (ann,) = rig.players("ann")
        round = deal_sixteen(rig.operator, ann)
        rig.setup.kill_primary()
        rig.setup.restart()
        assert ann.act(round, "hit").ok()["you"]["net"] == 1000
