"""The feed in sentences, and who did what."""

import html
from typing import get_args

from blackjack.engine.events import LeaveReason
from blackjack.service.history.events import webhooks
from blackjack.service.money import wallets
from blackjack.store.external_wallets.calls import RollbackReason
from blackjack.web.console import sentences
from blackjack.web.schemas.history.feed import FEED_SCHEMAS
from tests.archive.feed import await_events
from tests.books.play import lose, play, seat
from tests.console.staff import signed_in
from tests.support.endpoint import Endpoint

SCRIPT = "<script>alert(1)</script>"


def test_every_type_of_event_has_a_sentence():
    assert sentences.SENTENCES.keys() == FEED_SCHEMAS.keys()
    for words, values in (
        (sentences._LEFT, LeaveReason),
        (sentences._WEBHOOK_CHANGES, webhooks.Change),
        (sentences._WALLET_CHANGES, wallets.Change),
        (sentences._ROLLBACK_REASONS, RollbackReason),
    ):
        assert words.keys() == set(get_args(values))


def test_a_days_events_read_as_sentences_newest_first(studio, book, operator, staff):
    operator.post("games", id="vip", name=SCRIPT, ruleset="classic", currency="PLAY").ok()
    operator.patch("games/vip", enabled=False).ok()
    operator.post("rulesets", id="mine", rules={}).ok()
    operator.post("rulesets/mine/archive").ok()
    operator.post("transfers", player="ann", direction="in", amount=1250, reference="order-1").ok()
    play(operator, "ann")
    round = lose(operator, "bob")
    operator.post(
        f"rounds/{round['id']}/adjustments", reference="sorry", player="bob", amount=100, reason="Lag"
    ).ok()
    table = f"tables/{seat(operator, 'cat', name='Friday')['id']}"
    operator.patch(table, name="Saturday").ok()
    operator.post(f"{table}/kick", player="cat", ban=True).ok()
    operator.post(f"{table}/close").ok()
    operator.post("players/ann/limits", loss_per_day=5000).ok()
    operator.post("players/ann/limits", loss_per_day=9000).ok()
    operator.post("players/bob/exclude", forever=True).ok()
    operator.post("maintenance", message="Soon").ok()
    operator.delete("maintenance").ok()
    with Endpoint(lambda call: 200) as endpoint:
        operator.delete(f"webhooks/{operator.post('webhooks', url=endpoint.url).ok()['id']}").ok()
        operator.post("wallets", currency="GEMS", url=endpoint.url).ok()
    studio.caught_up(book)

    page = staff.open("activity?type=all").ok()
    if older := [link for link in page.links if "after=" in link]:
        page.text += staff.open(older[0]).ok().text
    said = [
        f"The game {SCRIPT} was created.",
        "was changed to version 2, and is disabled.",
        "The rule set “mine” was archived.",
        "12.5 PLAY was paid into the balance of ann, as “order-1”.",
        "ended: ann won 10 PLAY.",
        "ended: bob lost 10 PLAY.",
        "bob was compensated with 1 PLAY for round",
        "Table Friday was opened.",
        "cat sat down at table",
        "Table Saturday was closed.",
        "were set: 50 PLAY a day, then 90 PLAY from",
        "bob was excluded for good.",
        "All play was paused until someone resumes it. Players are told: “Soon”",
        "Play was resumed.",
        f"The webhook to {endpoint.url} was deleted.",
        "The GEMS wallet was connected.",
    ]
    places = [page.text.index(each) for each in said]
    assert places == sorted(places, reverse=True)
    assert SCRIPT not in page.html
    assert "ended:" not in staff.open("activity").ok().text
    of_bob = staff.open("activity?type=round.ended&player=bob").ok().text
    assert ("bob lost" in of_bob, "ann won" in of_bob, "excluded for" in of_bob) == (True, False, False)


def test_people_who_share_a_key_are_told_apart(studio, book, operator, staff):
    for name, player in (("Zoë + <b>Co</b>", "ann"), ("Sam", "bob")):
        lose(operator, player)
        form = signed_in(operator, name=name).open(f"players/{player}/suspend").send(reason="Cheating").ok()
        if "confirmed" in form.fields:
            form.send().ok()
    zoe, _ = await_events(operator, "player.suspended", 2)
    assert zoe["actor"]["name"] == "Zoë + <b>Co</b>"

    page = staff.open("activity").ok()
    assert html.escape(zoe["actor"]["name"]) in page.html
    [link] = {each for each in page.links if "actor_name=Zo" in each}
    text = staff.open(link).ok().text
    assert ("ann was suspended" in text, "bob was suspended" in text) == (True, False)

    exports = (operator.get("players/ann/export", full=full).ok() for full in ("false", "true"))
    assert ["Zoë" in str(each["events"]) for each in exports] == [False, True]


def test_a_keys_events_name_who_made_and_revoked_it(operator, staff):
    def finish(page):
        assert page.status in (200, 201)
        return page.send() if "confirmed" in page.fields else page

    finish(staff.open("developers/keys/new").send(name="Finance", scopes=["read"]))
    made = await_events(operator, "key.created", 2)[-1]
    finish(signed_in(operator, name="Sam").open(f"developers/keys/{made['data']['id']}/revoke").send())
    [revoked] = await_events(operator, "key.revoked")
    assert (made["actor"]["name"], revoked["actor"]["name"]) == ("Dana", "Sam")
    assert "The key “Finance” was revoked. Sam" in staff.open("activity?actor_name=Sam").ok().text
