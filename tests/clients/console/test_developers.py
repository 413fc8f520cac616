"""The Developers screen in a browser."""

from playwright.sync_api import expect

from tests.clients.console.conftest import is_accessible
from tests.support.client import Client
from tests.support.endpoint import Endpoint


def test_a_new_keys_secret_is_shown_once(console, operator):
    page = console(operator, "developers")
    page.get_by_role("link", name="New key").click()
    page.get_by_label("Name").fill("Sam at support")
    page.get_by_label("read:").check()
    is_accessible(page)
    page.get_by_role("button", name="Create the key").click()
    secret = page.get_by_label("Secret").input_value()
    is_accessible(page)
    Client(operator.port, secret).get("games").ok()
    page.reload()
    expect(page.get_by_role("row", name="Sam at support")).to_contain_text(secret[-4:])
    assert secret not in page.content()
    is_accessible(page)


def test_a_webhook_is_created_tested_and_deleted(console, operator):
    with Endpoint() as receiver:
        page = console(operator, "developers/webhooks/new")
        page.get_by_label("URL").fill(receiver.url)
        page.get_by_label("round.ended").check()
        is_accessible(page)
        page.get_by_role("button", name="Create the webhook").click()
        page.get_by_role("link", name="I have saved it").click()
        page.get_by_role("button", name="Send a test").dblclick()
        expect(page.get_by_role("row", name="A test")).to_contain_text("Accepted")
        assert [call.json["data"][0]["type"] for call in receiver.calls] == ["webhook.test"]
    is_accessible(page)
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete the webhook").dblclick()
    expect(page.get_by_role("status").first).to_contain_text("The webhook is gone")
    assert operator.get("webhooks").ok()["data"] == []
