"""The balance, the open rounds and the messages stay true when things change behind the page's back."""

import pytest
from playwright.sync_api import expect

from tests.clients.browser.conftest import install_clock, table_of
from tests.support.wallet import Wallet, fail
from tests.wallets.gems import GEMS

RECORD_BALANCES = """() => {
  const read = () => document.querySelector(".balance strong").textContent;
  window.balances = [read()];
  new MutationObserver(() => read() === balances.at(-1) || balances.push(read()))
    .observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


@pytest.fixture
def wallet(operator):
    with Wallet(ann=10_000) as wallet:
        yield wallet.connect(operator, GEMS)


def wait_for_the_next_check(player):
    player.page.clock.fast_forward(10_000)


def unfinished(player):
    return player.page.get_by_role("region", name="Unfinished rounds")


@pytest.mark.parametrize(("credit_fails", "shown"), [(True, ["100", "75"]), (False, ["100", "75", "125"])])
def test_a_win_shows_only_balances_that_the_wallet_held(play, operator, wallet, credit_fails, shown):
    if credit_fails:
        wallet.always("credit", fail)
    operator.stack("TS TH", dealer="9D 8C", player="ann")
    ann = play(fragment=f"&currency={GEMS}", motion="no-preference")
    ann.bet(25)
    ann.page.evaluate(RECORD_BALANCES)
    ann.press("Deal", "Stand")
    ann.is_told("You win 25.")
    expect(ann.page.locator(".wallet p").first).to_have_text("Owed to you 50" if credit_fails else "Bet 0")
    ann.sees_balance(shown[-1])
    assert ann.page.evaluate("balances") == shown


@pytest.mark.parametrize("at_table", [False, True])
def test_a_bet_is_refused_for_funds_only_after_asking_the_server(play, operator, at_table):
    operator.transfer("ann", "out", 99_500).ok()
    table = table_of(operator, "ann", ruleset="classic", bank="house")
    ann = play(fragment=f"&table={table}" * at_table)
    box = "your box 1" if at_table else "box 1"
    ann.press(*["Start the round"] * at_table)
    ann.bet(10, box)
    expect(ann.alert).to_contain_text("You have only 5 to bet.")
    operator.transfer("ann", "in", 2000).ok()
    ann.bet(10, box)
    ann.sees_bet("10", box)
    expect(ann.alert).to_be_empty()


def test_a_deposit_lights_up_insurance_and_a_split(play, operator, wallet):
    operator.stack("8S 8H", dealer="9D AC", player="ann")
    ann = play(fragment=f"&currency={GEMS}", prepare=install_clock)
    ann.bet(100)
    ann.press("Deal")
    ann.sees_moves("No insurance")
    wallet.give("ann", 5000)
    wait_for_the_next_check(ann)
    ann.press("Insure")
    ann.sees_moves("Hit", "Stand", "Hint")
    ann.button("Split").click(force=True)
    expect(ann.alert).to_contain_text("That takes 100, and you have 0.")
    wallet.give("ann", 10_000)
    ann.button("Split").click(force=True)
    ann.sees_moves("Hit", "Stand", "Double +100", "Split +100", "Hint")
    expect(ann.alert).to_be_empty()


def test_a_round_won_in_another_tab_is_shown_with_its_balance(play, operator):
    operator.stack("TS TH", dealer="9D 8C", player="ann")
    elsewhere = operator.acting_for("ann")
    round = elsewhere.post("rounds", amount=1000, deal=True).ok()
    ann = play()
    ann.is_told("Your turn")
    elsewhere.act(round, "stand").ok()
    ann.comes_back_to_the_tab()
    ann.sees_balance("1,010")
    assert "You win 10." in ann.prompt.inner_text()


def test_a_hand_under_other_rules_is_mentioned_with_a_way_back(play, operator):
    operator.stack("TS 9H", dealer="TD 7C", player="ann")
    ann = play()
    ann.bet(100)
    ann.press("Deal")
    ann.is_told("Your turn")
    ann.press("Rules", "friends")
    expect(unfinished(ann)).to_contain_text("You have 100 in an unfinished round of classic.")
    ann.page.reload()
    ann.press("Go to that round", "Stand")
    ann.sees_balance("1,100")
    expect(unfinished(ann)).to_have_count(0)


def test_rounds_at_a_table_and_in_another_currency_are_mentioned_until_they_end(play, operator):
    elsewhere = operator.acting_for("ann")
    table = table_of(operator, "ann", "bob")
    operator.acting_for("bob").post("rounds", table=table, amount=1000).ok()
    operator.transfer("ann", "in", 5000, currency="COINS").ok()
    operator.stack("TS 9H", dealer="TD 7C", player="ann")
    solo = elsewhere.post("rounds", currency="COINS", amount=500, deal=True).ok()
    ann = play(fragment="&currency=PLAY", prepare=install_clock)
    lines = unfinished(ann).get_by_role("paragraph")
    at_table = "You have 20 in an unfinished round at a table."
    expect(lines).to_contain_text(["You have 5 COINS in an unfinished round of classic.", at_table])
    elsewhere.act(solo, "stand").ok()
    wait_for_the_next_check(ann)
    expect(lines).to_have_count(1)
    ann.press("Go to that round")
    ann.is_told("You hold the bank.")
    expect(lines).to_have_count(0)


def test_each_of_two_open_rounds_of_one_game_can_be_reached(play, operator):
    for hand, amount in (("TS 9H", 1000), ("TS 8H", 2500)):
        operator.stack(hand, dealer="TD 7C", player="ann")
        operator.acting_for("ann").post("rounds", amount=amount, deal=True).ok()
    ann = play()
    ann.is_told("Your turn: 18")
    ann.press("Go to that round")
    ann.is_told("Your turn: 19")
    expect(unfinished(ann)).to_contain_text("You have 25 in")


def test_money_that_the_token_cannot_reach_is_mentioned_too(play, operator):
    operator.acting_for("ann").post("rounds", ruleset="friends", amount=1000).ok()
    ann = play(terms={"rulesets": ["classic"]})
    expect(unfinished(ann)).to_have_text(
        "You have 10 in a round or a tournament that this sign-in cannot open."
    )


@pytest.mark.parametrize("at_table", [False, True])
def test_a_lifted_suspension_takes_its_messages_with_it(play, operator, at_table):
    table = table_of(operator, "ann", "bob", ruleset="classic", bank="house")
    ann = play(fragment=f"&table={table}" * at_table, prepare=install_clock)
    box = "your box 1" if at_table else "box 1"
    ann.sees_balance("1,000")
    if not at_table:
        ann.bet(10)
    operator.post("players/ann/suspend").ok()
    ann.press("Start the round" if at_table else "Deal")
    expect(ann.alert).to_contain_text("Your account is suspended")
    if at_table:
        operator.acting_for("bob").post("rounds", table=table).ok()
        expect(ann.seat(2).get_by_role("timer")).to_be_visible()
    operator.delete("players/ann/suspend").ok()
    wait_for_the_next_check(ann)
    expect(ann.page.get_by_text("suspended")).to_have_count(0)
    expect(ann.spot(box)).to_be_visible()


@pytest.mark.parametrize("failing", [None, "debit"], ids=["every call", "debits"])
def test_a_wallet_that_is_back_is_no_longer_said_to_be_away(play, wallet, failing):
    ann = play(fragment=f"&currency={GEMS}", prepare=install_clock)
    ann.bet(10)
    wallet.always(failing, fail)
    ann.press("Deal")
    expect(ann.alert).to_contain_text("The service could not confirm that.")
    wallet.mend()
    wait_for_the_next_check(ann)
    expect(ann.alert).to_be_empty()
    expect(ann.page.locator(".balance")).to_have_text("Balance, GEMS 100")


def test_what_one_bank_could_cover_is_not_said_under_the_next(play, operator):
    table = table_of(operator, "bob", "cleo", "ann")
    operator.acting_for("bob").post(f"tables/{table}/join", bank_limit=1000).ok()
    ann = play(fragment=f"&table={table}")
    ann.press("Start the round")
    ann.bet(10, "your box")
    expect(ann.alert).to_contain_text("Bet at most 5.")
    operator.acting_for("bob").post(f"tables/{table}/leave").ok()
    ann.is_told("The banker left")
    assert ann.alert.inner_text() == ""


def test_a_price_of_quitting_that_rose_unseen_is_shown_and_not_paid(play, operator):
    operator.post("rulesets", id="open", base="friends", rules={"hide_first_card": False}).ok()
    table = table_of(operator, "ann", "bob", ruleset="open")
    bob, polls = operator.acting_for("bob"), []
    operator.stack("8S 8H", dealer="TD 7C", draws="9D 9C", table=table)
    round = bob.post("rounds", table=table, amount=1000, deal=True).ok()
    ann = play(
        fragment=f"&table={table}",
        prepare=lambda page: page.route("**/events?after=*", lambda poll: polls.append(poll), times=1),
    )
    ann.press("Leave")
    expect(ann.dialog).to_contain_text("will be \N{MINUS SIGN}10.")
    bob.act(round, "split").ok()
    ann.press("Quit now")
    expect(ann.dialog).to_contain_text("so you have not quit.")
    expect(ann.dialog).to_contain_text("will be \N{MINUS SIGN}20.")
    assert bob.get(f"rounds/{round['id']}").ok()["status"] == "playing"
    polls.pop().continue_()
    ann.press("Quit now")
    ann.is_told("You lose 20.")
