"""What the page says about a player's chips, and about what keeps them from betting."""

import pytest
from playwright.sync_api import expect

from tests.clients.browser.conftest import table_of

MINUS = "\N{MINUS SIGN}"


@pytest.mark.parametrize(
    ("quitter", "price", "result", "balance"),
    [("ann", f"{MINUS}15.", "You lose 15.", "985"), ("bob", f"{MINUS}20.", "You lose 20.", "980")],
)
def test_the_price_of_quitting_counts_side_bets_and_blackjacks(
    play, operator, quitter, price, result, balance
):
    operator.post("rulesets", id="open", base="friends", rules={"hide_first_card": False}).ok()
    table = table_of(operator, "bob", "ann", "cleo", ruleset="open")
    operator.stack("TS 9H", "AS KH", dealer="TD 7C", table=table)
    pair = [{"type": "pair", "amount": 500}]
    operator.acting_for("ann").post("rounds", table=table, amount=1000, side_bets=pair, deal=True).ok()
    round = operator.acting_for("cleo").post("rounds", table=table, amount=1000, deal=True).ok()
    player = play(quitter, f"&table={table}")
    player.press("Leave")
    expect(player.dialog).to_contain_text(f"your result for the round will be {price}")
    player.press("Leave after this round")
    expect(player.page.get_by_text("Leaving")).to_be_visible()
    player.press("Leave", "Stay")
    expect(player.page.get_by_text("Leaving")).to_have_count(0)
    with player.page.expect_request("**/leave") as request:
        player.press("Leave", "Quit now")
    least = -100 * int(price.strip(f"{MINUS}."))
    assert request.value.post_data_json == {"when": "now", "round": round["id"], "min_net": least}
    player.is_told(f"{result} Take a seat to play.")
    player.sees_balance(balance)


def test_a_price_that_turns_on_a_hidden_card_is_a_range(play, operator):
    table = table_of(operator, "ann", "bob")
    operator.stack("9S AH", dealer="TD 7C", table=table)
    pair = [{"type": "pair", "amount": 100}]
    operator.acting_for("bob").post("rounds", table=table, amount=1000, side_bets=pair, deal=True).ok()
    ann = play(fragment=f"&table={table}")
    ann.press("Leave")
    expect(ann.dialog).to_contain_text(f"will be between {MINUS}21 and {MINUS}9,")
    ann.press("Quit now")
    ann.sees_balance("991")


def test_a_later_round_cannot_be_quit_at_an_earlier_ones_price(play, operator):
    table = table_of(operator, "ann", ruleset="classic", bank="house")
    elsewhere = operator.acting_for("ann")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    round = elsewhere.post("rounds", table=table, amount=1000, deal=True).ok()
    ann = play(fragment=f"&table={table}")
    ann.press("Leave")
    expect(ann.button("Quit now")).to_be_visible()
    elsewhere.play_out(round)
    operator.stack("TS 8H", dealer="TD 7C", table=table)
    elsewhere.post("rounds", table=table, amount=50_000, deal=True).ok()
    expect(ann.page.locator(".prompt")).to_contain_text("Your turn: 18")
    expect(ann.dialog).to_contain_text("That round has ended")
    expect(ann.button("Quit now")).to_have_count(0)


def test_staying_takes_back_a_leave_that_the_felt_has_yet_to_show(play, operator):
    table = table_of(operator, "ann", ruleset="classic", bank="house")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    operator.acting_for("ann").post("rounds", table=table, amount=1000, deal=True).ok()
    polls = []
    ann = play(
        fragment=f"&table={table}",
        prepare=lambda page: page.route("**/events?after=*", lambda poll: polls.append(poll)),
    )
    with ann.page.expect_response("**/leave") as left:
        ann.press("Leave", "Leave after this round")
    with ann.page.expect_response("**/join") as stayed:
        ann.press("Leave", "Stay")
    assert [each.value.json()["players"][0]["leaving"] for each in (left, stayed)] == [True, False]
    polls.pop().abort()


def test_a_banker_is_shown_the_cover_that_their_balance_lacks(play, operator):
    table = table_of(operator, "ann", "bob")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    ann, bob = play(fragment=f"&table={table}"), operator.acting_for("bob")
    wallet = ann.page.locator(".wallet p")
    round = bob.post("rounds", table=table, amount=1000).ok()
    ann.is_told("You hold the bank. 20 is set aside to cover the bets. Waiting for Bob.")
    expect(wallet).to_have_text(["Cover 20", "Balance 980"])
    bob.play_out(bob.move(round, "deal").ok())
    ann.is_told("Your turn as the bank")
    expect(wallet).to_have_text(["Cover 20", "Balance 980"])
    ann.press("Stand")
    expect(wallet).to_have_text(["Bet 0", "Balance 990"])


def test_a_box_that_is_too_small_to_insure_is_not_offered(play, operator):
    rules = {"rounding": "down", "bet_step": 1, "min_bet": 1, "units_per_chip": 1, "chips": [1, 10]}
    operator.post("rulesets", id="pennies", rules=rules).ok()
    operator.stack("TS 9H", "TC 9C", "TH 9S", dealer="KD AC", player="ann")
    bets = [{"amount": amount} for amount in (1, 10, 10)]
    operator.acting_for("ann").post("rounds", ruleset="pennies", bets=bets, deal=True).ok()
    ann = play(fragment="&ruleset=pennies")
    expect(ann.moves.locator(".check")).to_have_text(["Box 2", "Box 3"])
    ann.press("Insure 10")
    ann.is_told("The dealer has blackjack. You lose 1.")


def test_too_little_for_this_game_leads_to_another(play, operator):
    operator.post("rulesets", id="high", rules={"min_bet": 200_000, "max_bet": 500_000}).ok()
    operator.transfer("ann", "in", 75_000).ok()
    ann = play(fragment="&ruleset=high", terms={"rulesets": ["high", "classic"]})
    ann.is_told("You have 1,750, and the least bet here is 2,000.")
    ann.press("Play classic")
    ann.is_told("Choose a chip")
    expect(ann.page.locator(".placard")).to_contain_text("classic")


def test_neither_insurance_nor_a_repeat_is_offered_beyond_the_balance(play, operator):
    operator.transfer("ann", "out", 88_000).ok()
    operator.stack("TS 6H", "TC 6D", dealer="KD AC", player="ann")
    ann = play()
    ann.repeat.check()
    ann.bet(100)
    ann.bet(10, "box 2")
    ann.press("Deal")
    ann.is_told("Insurance would cost 55, and you have 10.")
    ann.sees_moves("No insurance")
    expect(ann.page.locator(".box-number")).to_have_text(["1", "2", "3"])
    ann.page.get_by_role("checkbox", name="Box 1").uncheck()
    ann.press("Insure 5")
    ann.is_told("The dealer has blackjack. You lose 100. You have too little to bet 110 again.")
    expect(ann.dealer).to_contain_text("Blackjack")
    ann.sees_bet("0")


def test_a_suspension_is_told_with_its_end_before_any_bet(play, operator):
    table = table_of(operator, "bob", "ann", "cleo")
    ann = play(fragment=f"&table={table}")
    ann.press("Start the round")
    ann.bet(5, "your box")
    ann.sees_balance("995")
    operator.post("players/ann/suspend", until="2099-06-15T12:00:00Z").ok()
    ann.is_told("Your account is suspended until Jun 1")
    expect(ann.moves.get_by_role("button")).to_have_count(0)

    operator.post("players/ann/suspend").ok()
    ann.page.goto(ann.page.url.partition("#")[0] + "#ruleset=classic")
    ann.is_told("Your account is suspended until further notice, so you cannot bet.")
    expect(ann.spot()).to_have_count(0)


def test_a_side_bet_on_a_player_who_has_left_stays_on_the_felt(play, operator):
    table = table_of(operator, "bob", "ann", "cleo")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    ann = play(fragment=f"&table={table}")
    ann.press("Start the round")
    ann.bet(5, "your box")
    ann.bet(1, "Cleo's box", "Pair bet")
    ann.sees_balance("994")
    operator.acting_for("cleo").post(f"tables/{table}/leave").ok()
    expect(ann.seat(3)).to_contain_text("You: Pair · 1CleoLeft")
    ann.press("Deal", "Stand")
    ann.is_told("Waiting for Bob.")
    operator.acting_for("bob").play_out(operator.acting_for("bob").get(f"tables/{table}").ok()["round"])
    expect(ann.seat(3)).to_contain_text("You: Pair · returned")


def test_the_tokens_lists_choose_the_currency_and_refuse_a_game_at_once(play, operator):
    ann = play(terms={"currencies": ["GEMS"]})
    expect(ann.page.locator(".balance")).to_have_text("Balance, GEMS 0")

    address = ann.page.url.partition("#")[0]
    ann.page.goto(f"{address}#table={table_of(operator)}")
    expect(ann.alert).to_contain_text("Your sign-in is not for games in PLAY.")
    token = operator.token_for("ann", rulesets=["classic"])
    ann.page.goto(f"{address}#token={token.secret}&ruleset=friends")
    expect(ann.alert).to_contain_text("Your sign-in is not for the rules “friends”.")
    ann.page.get_by_role("link", name="Go to the casino game").click()
    ann.sees_balance("1,000")


def test_checking_the_balance_finds_a_first_deposit_in_any_currency(visit, server, live_operator):
    token = live_operator.token_for("ann", rulesets=["classic"])
    ann = visit(f"{server.url}/play#token={token.secret}")
    ann.is_told("You are out of chips.")
    live_operator.transfer("ann", "in", 5000, currency="GEMS").ok()
    ann.press("Check my balance")
    expect(ann.page.locator(".balance")).to_have_text("Balance, GEMS 50")
