"""The least ACL is one list: what the manual prints, what start-up asks for, and what the code uses."""

import re
from contextlib import closing

import pytest

from blackjack.redis_client import Unavailable
from blackjack.settings import Settings
from blackjack.store.operations.permissions import least_rules, require_permissions
from blackjack.store.operations.servers import redis_of
from tests.support.manual import ROOT
from tests.support.redis_process import HOST
from tests.support.redis_servers import Cluster, Sentinel, documented_rules

STORE = ROOT / "api" / "blackjack" / "store"


def test_the_manual_has_the_list():
    assert documented_rules() == least_rules()


def test_the_list_has_every_command_that_the_store_names_and_no_other(own_redis):
    known = {name.decode() for name in own_redis.call("COMMAND", "LIST")}
    sources = [path for path in STORE.rglob("*.*") if path.suffix in (".py", ".lua")]
    named = {
        name.lower()
        for path in sources
        for name in re.findall(r"""\(\s*['"]([A-Z]+)['"][,)]""", path.read_text())
    }
    listed = {rule[1:].partition("|")[0] for rule in least_rules() if rule.startswith("+")}
    by_the_client = {"eval", "evalsha", "subscribe", "unsubscribe", "wait"}
    assert named & known | by_the_client == listed


def test_no_script_calls_info():
    assert [path.name for path in STORE.rglob("*.lua") if "'INFO'" in path.read_text()] == []


@pytest.mark.parametrize(
    ("rules", "lacks"),
    [
        (["resetchannels"], "&bj:*"),
        (["resetkeys", "~bj:{registry}:*"], "~bj:*"),
        (["-xadd", "-object"], "+object|encoding +xadd"),
        (["-info", "-wait"], "+info +wait"),
    ],
)
def test_what_is_missing_is_named(own_setup, own_redis, rules, lacks):
    own_redis.call("ACL", "SETUSER", "app", "reset", "on", ">pw", *least_rules(), *rules)
    assert lacking(own_setup.url_as("app", "pw")) == lacks


def lacking(url, checks_safety=True, **settings):
    with closing(redis_of(Settings(url, **settings))) as redis:
        try:
            require_permissions(redis, checks_safety=checks_safety)
        except Unavailable as error:
            return re.search(r"Its user lacks: (.*)\.$", str(error))[1]
    return None


def test_info_and_wait_are_needed_only_by_the_settings_that_use_them(own_setup, own_redis):
    own_redis.call("ACL", "SETUSER", "app", "reset", "on", ">pw", *least_rules(), "-info", "-wait")
    url = own_setup.url_as("app", "pw")
    assert lacking(url, wait_replicas=0) == "+info"
    assert lacking(url, checks_safety=False, wait_replicas=1) == "+wait"
    assert lacking(url, checks_safety=False, wait_replicas=0) is None


def test_what_the_sentinels_withhold_is_named(tmp_path):
    with Sentinel(tmp_path) as setup:
        for sentinel in setup.sentinels:
            sentinel.call("ACL", "SETUSER", "default", "-sentinel|replicas", "-sentinel|sentinels")
        only_one = f"redis+sentinel://{HOST}:{setup.sentinels[0].port}/{setup.service}"
        assert lacking(setup.url) == "+sentinel|replicas"
        assert lacking(only_one) == "+sentinel|replicas +sentinel|sentinels"
        assert lacking(setup.url, wait_replicas=1) is None


def test_a_cluster_must_list_its_nodes(tmp_path):
    with Cluster(tmp_path, replicas=0) as setup:
        setup.nodes[1].call("ACL", "SETUSER", "default", "-cluster|nodes")
        assert lacking(setup.url) == "+cluster|nodes"
