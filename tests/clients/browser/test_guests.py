"""A newcomer who opens the printed link."""

from playwright.sync_api import expect

from tests.clients.browser.player import Player


def test_a_guest_keeps_their_chips_through_a_reload_a_new_tab_and_a_dead_token(
    visit, printed_link, printed_key
):
    guest = visit(printed_link)
    player = guest.guest_id()
    printed_key.stack("AS KH", dealer="9D 7C", player=player)
    guest.bet(100)
    guest.press("Deal")
    guest.sees_balance("1,150")

    guest.page.evaluate("sessionStorage.clear()")
    guest.page.reload()
    guest.sees_balance("1,150")

    token = guest.page.evaluate("JSON.parse(sessionStorage['blackjack.identity']).token")
    printed_key.delete(f"players/{player}/tokens").ok()
    while printed_key.with_headers({"Authorization": f"Bearer {token}"}).get("me").status == 200:
        guest.page.wait_for_timeout(100)
    printed_key.stack("AS KH", dealer="9D 7C", player=player)
    guest.bet(100)
    guest.press("Deal")
    guest.sees_balance("1,300")


def test_a_guest_who_is_broke_starts_again(visit, printed_link, printed_key):
    guest = visit(printed_link)
    printed_key.stack("TS 6H", dealer="AD KC", player=guest.guest_id())
    guest.choose_chip(100)
    guest.spot().click(click_count=10)
    guest.press("Deal")
    guest.is_told("You lose 1,000. You are out of chips.")
    guest.press("Start again with new chips")
    guest.sees_balance("1,000")


def test_one_person_can_try_a_table_as_two_guests(visit, printed_link):
    guest = visit(printed_link)
    guest.press("Friends")
    guest.dialog.get_by_label("Your name").fill("Ann")
    guest.press("Start a table")
    expect(guest.moves).to_contain_text("Whoever opens this link can watch, or take a free seat.")
    with guest.page.context.expect_page() as opened:
        guest.page.get_by_role("link", name="Try it as a second guest").click()
    expect(opened.value.get_by_label("Your name")).to_have_value("")
    opened.value.get_by_role("button", name="Sit down").click()
    expect(guest.seat(2)).to_contain_text("Player 2")
    guest.page.reload()
    expect(guest.seat(1)).to_contain_text("You")


def test_chips_in_another_round_are_led_to_and_never_given_up_unasked(visit, printed_link, printed_key):
    guest = visit(printed_link)
    player = guest.guest_id()
    printed_key.transfer(player, "out", 60_000).ok()
    printed_key.stack("TS 9H", dealer="TD 7C", player=player)
    printed_key.acting_for(player).post("rounds", ruleset="friends", amount=40_000, deal=True).ok()
    guest.page.goto(f"{printed_link}#ruleset=classic")
    guest.is_told("You have 400 in play elsewhere")
    guest.press("Start again with new chips")
    expect(guest.dialog).to_contain_text("You still have 400 in chips.")
    guest.press("Keep my chips", "Go to that round", "Stand")
    guest.sees_balance("800")


def test_an_old_tab_leaves_the_browsers_newer_guest_alone(visit, printed_link, printed_key):
    old = visit(printed_link)
    printed_key.transfer(old.guest_id(), "out", 99_950).ok()
    new = Player(old.page.context.new_page())
    new.page.goto(printed_link)
    new.is_told("You have 0.5, and the least bet here is 1.")
    new.press("Start again with new chips", "Give them up")
    new.sees_balance("1,000")
    old.page.reload()
    old.sees_balance("0.5")
    new.page.evaluate("sessionStorage.clear()")
    new.page.reload()
    new.sees_balance("1,000")


def test_a_token_that_fails_may_be_left_for_a_guest(visit, printed_link):
    guest = visit(f"{printed_link}#token=pt_cut_short")
    guest.press("Play as a guest instead")
    guest.sees_balance("1,000")
