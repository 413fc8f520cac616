"""Reading a Redis URL."""

import pytest

from blackjack.redis_client import Redis
from blackjack.redis_client.url import Access, Node, parse_url


@pytest.mark.parametrize(
    ("url", "setup", "nodes", "access"),
    [
        ("redis://cache", "standalone", [Node("cache", 6379)], Access()),
        (" redis://[::1]:7000/3\n", "standalone", [Node("::1", 7000)], Access(db=3)),
        ("redis://ann:p%2Fw@d@cache/", "standalone", [Node("cache", 6379)], Access("ann", "p/w@d")),
        ("redis://cache?password=a+b&db=2", "standalone", [Node("cache", 6379)], Access(None, "a+b", 2)),
        ("unix://:pw@/run/my%20db.sock?db=1", "standalone", [Node("/run/my db.sock")], Access(None, "pw", 1)),
        ("redis+sentinel://a,b:5/main/4", "sentinel", [Node("a", 26379), Node("b", 5)], Access(db=4)),
        ("redis+cluster://:pw@a:1,b", "cluster", [Node("a", 1), Node("b", 6379)], Access(None, "pw")),
        (
            "rediss://cache?ssl_ca_certs=/ca.pem&ssl_check_hostname=false",
            "standalone",
            [Node("cache", 6379)],
            Access(tls={"ssl_ca_certs": "/ca.pem", "ssl_check_hostname": False}),
        ),
    ],
)
def test_a_url_gives_the_setup(url, setup, nodes, access):
    parsed = parse_url(url)
    assert (parsed.setup, list(parsed.nodes), parsed.access) == (setup, nodes, access)


def test_sentinels_have_their_own_password_which_no_description_shows():
    url = "redis+sentinel://ann:hunter2@a:1,b:2/main?sentinel_password=hunter3"
    parsed = parse_url(url)
    assert (parsed.access.password, parsed.sentinel_access.password) == ("hunter2", "hunter3")
    assert Redis(url).address == "redis+sentinel://a:1,b:2/main"
    assert "hunter" not in repr(parsed)


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("", "should look like"),
        ("cache:6379", "should look like"),
        ("http://:hunter2@cache", "must begin with"),
        ("redis://", "host or host:port"),
        ("redis://:hunter2", "host or host:port"),
        ("redis://cache:99999", "from 1 to 65535"),
        ("redis://:hunter2#x@cache", "percent-encode"),
        ("redis://ann:12/hunter2@cache", "percent-encode"),
        ("redis://ann:12?hunter2@cache", "only options"),
        ("redis://a,b", "several hosts"),
        ("redis://cache/first", "must be a number"),
        ("redis://cache?ssl_ca_certs=/ca.pem", "only options"),
        ("rediss://cache?ssl_cert_reqs=maybe", "required, optional or none"),
        ("rediss://cache?ssl_check_hostname=maybe", "true or false"),
        ("rediss://cache?ssl_keyfile=/key.pem", "needs ssl_certfile"),
        ("unix://run/redis.sock", "whole path"),
        ("redis+sentinel://:hunter2@a:1", "name the service"),
        ("redis+cluster://a:1/2", "only database 0"),
        ("redis://:hunter2@cache..internal", "no name that can be looked up"),
        (f"redis+cluster://a,{'b' * 64}", "no name that can be looked up"),
        ("unix:///run/redis%00.sock", "can hold %00"),
        ("rediss://cache?ssl_certfile=%00", "can hold %00"),
        ("redis://:hunter2\udce9@cache", "must be UTF-8"),
        ("redis+sentinel://a/main?sentinel_password=hunter2\udce9", "must be UTF-8"),
        ("redis+sentinel://a/m\udce9in", "must be UTF-8"),
    ],
)
def test_a_bad_url_gets_advice_that_quotes_no_password(url, advice):
    with pytest.raises(ValueError, match=advice) as raised:
        Redis(url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("option", [{"replicas": -1}, {"replica_timeout_ms": 0}, {"timeout_seconds": 0}])
def test_a_wait_without_bound_is_refused(option):
    with pytest.raises(ValueError, match=r"negative|more than zero"):
        Redis("redis://cache", **option)
