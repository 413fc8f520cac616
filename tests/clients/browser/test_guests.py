"""A newcomer who opens the printed link."""

from playwright.sync_api import expect


def guest_id(guest):
    guest.sees_bet("0")
    return guest.page.evaluate("JSON.parse(sessionStorage['blackjack.identity']).player")


def test_a_guest_keeps_their_chips_through_a_reload_a_new_tab_and_a_dead_token(
    visit, printed_link, printed_key
):
    guest = visit(printed_link)
    player = guest_id(guest)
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
    printed_key.stack("TS 6H", dealer="AD KC", player=guest_id(guest))
    guest.choose_chip(100)
    guest.spot().click(click_count=10)
    guest.press("Deal")
    guest.is_told("You lose 1,000. You are out of chips.")
    guest.press("Start again with new chips")
    guest.sees_balance("1,000")


def test_one_person_can_try_a_table_as_two_guests(visit, printed_link):
    guest = visit(printed_link)
    guest.press("Friends", "Start a table")
    with guest.page.context.expect_page() as opened:
        guest.page.get_by_role("link", name="Try it as a second guest").click()
    opened.value.get_by_role("button", name="Sit down").click()
    expect(guest.seat(2)).to_contain_text("Player 2")
    guest.page.reload()
    expect(guest.seat(1)).to_contain_text("You")
