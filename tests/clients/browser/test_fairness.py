"""The proof, as the page checks it."""

import json

import pytest
from playwright.sync_api import expect

from blackjack.store import keys


def play_a_shuffled_round(ann):
    ann.bet(5)
    ann.bet(5, "box 2")
    ann.press("Deal")
    way_on = (
        ann.button("Stand").or_(ann.button("No insurance")).and_(ann.page.locator("[aria-disabled=false]"))
    )
    ended = ann.prompt.get_by_text("You win").or_(ann.prompt.get_by_text("You lose"))
    ended = ended.or_(ann.prompt.get_by_text("You break even"))
    while True:
        expect(way_on.or_(ended)).to_be_visible()
        if ended.count():
            return
        way_on.click()


def verdicts(ann):
    return ann.dialog.get_by_role("listitem").locator("strong")


def test_the_page_repeats_the_shuffle_from_the_hash_it_noted_and_the_players_seed(play, operator):
    promised = operator.get("players/ann").ok()["next_server_seed_hash"]
    ann = play()
    ann.press("Fairness")
    expect(ann.dialog).to_contain_text(promised)
    ann.dialog.get_by_label("Your seed").fill("no spaces")
    ann.page.keyboard.press("Tab")
    expect(ann.dialog).to_contain_text("A seed is 1 to 64 letters")
    ann.dialog.get_by_label("Your seed").fill("lucky-7")
    ann.page.keyboard.press("Escape")
    expect(ann.button("Fairness")).to_be_focused()

    play_a_shuffled_round(ann)
    ann.page.reload()
    ann.press("Fairness")
    expect(verdicts(ann)).to_have_text(["Passed"] * 4)
    with ann.page.expect_download() as download:
        ann.press("Save the round as JSON")
    fairness = json.loads(download.value.path().read_text())["fairness"]
    assert fairness["server_seed_hash"] == promised
    assert fairness["client_seeds"] == [{"player": "ann", "seed": "lucky-7"}]


@pytest.mark.parametrize(
    ("forged", "expected"),
    [
        ({"server_seed": "0" * 64}, ["Passed", "Passed", "Failed", "Failed"]),
        ({"server_seed_hash": "0" * 64, "client_seeds": []}, ["Failed"] * 4),
    ],
)
def test_a_forged_proof_fails(play, forged, expected):
    def forge(route):
        round = route.fetch().json()
        round["fairness"] |= forged
        route.fulfill(json=round)

    ann = play()
    for verb in ("rounds", "act", "insure"):
        ann.page.route(f"**/{verb}", forge)
    play_a_shuffled_round(ann)
    ann.press("Fairness")
    expect(verdicts(ann)).to_have_text(expected)


def test_without_crypto_subtle_the_page_checks_the_shuffle_all_the_same(play):
    ann = play(prepare=lambda page: page.add_init_script("delete Crypto.prototype.subtle"))
    play_a_shuffled_round(ann)
    ann.press("Fairness")
    expect(verdicts(ann)).to_have_text(["Passed"] * 4)


def test_the_page_repeats_the_shuffle_of_a_lasting_shoe(play, operator):
    operator.post("rulesets", id="lasting", rules={"decks": 2, "cut_card": 78}).ok()
    earlier = operator.acting_for("ann")
    earlier.play_out(earlier.post("rounds", ruleset="lasting", amount=100, deal=True).ok())
    ann = play(fragment="&ruleset=lasting")
    play_a_shuffled_round(ann)
    ann.press("Fairness")
    expect(verdicts(ann)).to_have_text(["Passed"] * 4)
    assert earlier.get("rounds").ok()["data"][0]["shoe"]["cards_left"] < 104


def test_a_typed_seed_is_sent_whole_or_not_at_all(play, operator):
    ann = play()
    ann.press("Fairness")
    ann.dialog.get_by_label("Your seed").press_sequentially("my lucky day")
    ann.page.keyboard.press("Escape")
    expect(ann.dialog).to_have_count(0)
    expect(ann.alert).to_contain_text("a random seed will be sent")
    play_a_shuffled_round(ann)
    ann.press("Fairness")
    expect(ann.dialog).to_contain_text("The random seed that this tab drew")
    (sent,) = operator.get("rounds").ok()["data"][0]["fairness"]["client_seeds"]
    assert len(sent["seed"]) == 32


def test_a_typed_seed_outlasts_a_change_of_hash_and_is_used_once(play, operator):
    ann = play()
    ann.press("Fairness")
    ann.dialog.get_by_label("Your seed").fill("lucky-7")
    ann.press("Close")
    elsewhere = operator.acting_for("ann")
    elsewhere.play_out(elsewhere.post("rounds", amount=100, deal=True).ok())
    ann.bet(5)
    ann.press("Deal")
    expect(ann.alert).to_contain_text("Your typed seed is kept")
    play_a_shuffled_round(ann)
    ann.press("Fairness")
    expect(ann.dialog).to_contain_text("It is older than the hash")
    expect(ann.dialog.get_by_label("Your seed")).to_have_value("")
    assert elsewhere.get("rounds").ok()["data"][0]["fairness"]["client_seeds"][0]["seed"] == "lucky-7"


def test_a_round_that_a_restart_voided_has_no_seed_and_fails_no_check(play, operator, redis, book):
    operator.acting_for("ann").post("rounds", amount=1000).ok()
    redis.call("DEL", book.key(keys.EPOCH))
    ann = play()
    ann.press("History")
    ann.dialog.locator("summary").click()
    expect(ann.dialog).to_contain_text("No cards were dealt, and the seed is never shown.")
    expect(ann.dialog).not_to_contain_text("Failed")
