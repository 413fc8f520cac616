"""Who made a game's version, reading one version, and repeating a change."""

from tests.games.lobby import change, create, set_rules
from tests.support.client import Client


def test_a_version_keeps_the_name_of_its_key(operator):
    create(operator).ok()
    key = operator.post("keys", name="Live ops", scopes=["read", "manage"]).ok(201)
    change(Client(operator.port, key["secret"]), name="Gold").ok()
    author = operator.get("games/vip").ok()["updated_by"]
    assert (author["key"], author["key_name"], author["name"]) == (key["id"], "Live ops", None)
    assert change(operator, name="Gold").ok()["updated_by"] == author


def test_versions_are_listed_up_to_a_number(operator):
    made = [create(operator).ok(), *(set_rules(operator, max_bet=1000 * n) for n in (1, 2, 3))]
    page = operator.get("games/vip/versions", up_to=3, limit=1).ok()
    rest = operator.get("games/vip/versions", up_to=3, cursor=page["next_cursor"]).ok()
    assert (page["data"], rest["data"]) == ([made[2]], [made[1], made[0]])
    assert operator.get("games/vip/versions", up_to=99).ok()["data"] == made[::-1]


def test_a_repeated_change_is_replayed_and_is_no_conflict(operator):
    create(operator).ok()
    first, again = (change(operator.with_key("once"), version=1, name="Gold").ok() for _ in range(2))
    assert (again, again["version"]) == (first, 2)
    change(operator.with_key("once"), version=1, name="Other").refused("idempotency_key_reused")
    change(operator.with_key("another"), version=1, name="Gold").refused("version_conflict")
