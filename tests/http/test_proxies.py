"""Which forwarded headers are believed, and what a path prefix changes."""

from dataclasses import replace

import pytest
import yaml
from flask import request

from blackjack.app import create_app
from blackjack.settings import Settings
from tests.support.contract import CONTRACT
from tests.support.redis_servers import Standalone

PEER = "127.0.0.1"


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    with Standalone(tmp_path_factory.mktemp("redis")) as setup:
        yield Settings(redis_url=setup.url, log_requests=False)


@pytest.fixture
def app_with(settings):
    apps = []

    def app_with(**changes):
        apps.append(create_app(replace(settings, **changes), chores=False))
        return apps[-1]

    yield app_with
    for app in apps:
        app.extensions["blackjack"].runtime.redis.close()


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", PEER),
        (1, "192.0.2.9, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.9, 192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (2, "192.0.2.1", PEER),
        (1, "192.0.2.1:50123", "192.0.2.1"),
        (1, "2001:db8::1", "2001:db8::1"),
        (1, "[2001:db8::1]:50123", "2001:db8::1"),
        (1, "unknown", PEER),
    ],
)
def test_the_clients_address_is_what_the_first_trusted_proxy_saw(app_with, proxies, forwarded, address):
    app, seen = app_with(proxies=proxies), []
    app.before_request(lambda: seen.append((request.remote_addr, request.scheme)))
    app.test_client().get("/healthz", headers={"X-Forwarded-For": forwarded, "X-Forwarded-Proto": "https"})
    assert seen == [(address, "https" if proxies else "http")]


def test_guests_behind_one_proxy_each_have_their_own_limit(app_with):
    client = app_with(proxies=1, demo=True, demo_guests_per_address=1).test_client()

    def admit(address):
        return client.post("/v1/demo/guests", headers={"X-Forwarded-For": address}).status_code

    assert [admit(address) for address in ("192.0.2.1", "192.0.2.2", "192.0.2.1")] == [201, 201, 429]


@pytest.mark.parametrize(
    ("changes", "base", "header", "server"),
    [
        ({}, "", "/casino", "/"),
        ({"proxies": 1}, "", "/casino/", "/casino"),
        ({"proxies": 2}, "", "/games/21", "/games/21"),
        ({"path_prefix": "/casino"}, "/casino", "/other", "/casino"),
        ({"path_prefix": "/casino"}, "", "", "/casino"),
        ({"path_prefix": "/open"}, "", "", "/open"),
        ({"proxies": 1}, "", "//a.example", "/a.example"),
        ({"proxies": 1}, "", "/{a}<b>\\", "/%7Ba%7D%3Cb%3E%5C"),
    ],
)
def test_the_contract_and_the_links_have_the_prefix(app_with, changes, base, header, server):
    client, prefix = app_with(**changes).test_client(), server.rstrip("/")

    def get(path):
        return client.get(base + path, headers={"X-Forwarded-Prefix": header})

    assert get("/openapi.json").json == CONTRACT | {"servers": [{"url": server}]}
    head = get("/openapi.yaml").text.partition("\nsecurity:")[0]
    assert yaml.safe_load(head)["servers"] == [{"url": server}]
    assert f"Did you mean {prefix}/v1/rounds?" in get("/v1/round").json["detail"]
    for front_page in ("", "/"):
        assert f'href="{prefix or "."}/play"' in get(front_page).text
