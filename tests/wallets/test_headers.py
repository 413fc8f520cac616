"""A wallet behind a gateway that wants a header of its own."""

from blackjack.service.money.wallets import detach_wallets
from tests.cli.terminal import blackjack
from tests.support.endpoint import Endpoint

TOKEN = "Bearer s3cret"


def test_headers_go_with_every_call_until_the_url_changes(operator, ann, redis, book):
    with Endpoint(lambda call: (200, b'{"balance":5000}')) as wallet:

        def set_wallet(path="", **more):
            return operator.post("wallets", currency="GEMS", url=wallet.url + path, **more).ok()[
                "header_names"
            ]

        def sent():
            wallet.calls.clear()
            ann.get("me").ok()
            return {call.headers.get("authorization") for call in wallet.calls}

        assert set_wallet(headers={"Authorization": TOKEN}) == set_wallet() == ["Authorization"]
        operator.stack("AS KH", dealer="TD 7C", player="ann")
        ann.post("rounds", currency="GEMS", amount=1000, deal=True).ok()
        assert {call.path for call in wallet.calls} >= {"/debit", "/credit"}
        assert {call.headers["authorization"] for call in wallet.calls} == {TOKEN}

        set_wallet(headers={"Authorization": "Bearer new"})
        assert sent() == {"Bearer new"}
        assert (set_wallet("/v2"), sent()) == ([], {None})
        assert set_wallet("/v3", headers={"Authorization": TOKEN}) == ["Authorization"]
        assert set_wallet("/v3", headers={}) == []
        operator.post("wallets", currency="GEMS", url=wallet.url, headers={"Host": "x"}).invalid(
            "/headers/Host"
        )

        set_wallet(headers={"Authorization": TOKEN})
        detach_wallets(redis, book)
        assert operator.get("wallets/GEMS").ok()["header_names"] == []


def test_the_check_command_sends_them(tmp_path):
    with Endpoint(lambda call: 401) as wallet:
        check = (
            "wallet",
            "check",
            wallet.url,
            "--secret",
            "whsec_AAAA",
            "--player",
            "ann",
            "--currency",
            "GEMS",
        )
        blackjack(*check, "--header", f"Authorization: {TOKEN}", cwd=tmp_path)
        refused = blackjack(*check, "--header", TOKEN, cwd=tmp_path)
    assert {call.headers["authorization"] for call in wallet.calls} == {TOKEN}
    assert "Name: value" in refused.stderr
    assert "s3cret" not in refused.stderr
