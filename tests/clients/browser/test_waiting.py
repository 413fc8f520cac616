"""At a table, whose clock and other players do not wait."""

from playwright.sync_api import expect

from tests.clients.browser.conftest import table_of, time_out

STOP_TIME = """() => {
  performance.now = () => 0;
  window.timers = new Map();
  window.setTimeout = (callback, milliseconds) => void timers.set(milliseconds, callback);
}"""


def test_a_player_who_is_ready_is_still_ready_after_a_reload(play, operator):
    table = table_of(operator, "bob", "ann", "cleo")
    operator.acting_for("ann").post("rounds", table=table, amount=500, deal=True).ok()
    ann = play(fragment=f"&table={table}")
    ann.is_told("Waiting for Cleo.")
    expect(ann.button("Deal")).to_be_disabled()
    ann.bet(1, "your box")
    ann.sees_balance("994")
    ann.page.reload()
    ann.is_told("Deal when you are ready.")


def test_timeouts_are_told_and_an_away_player_is_shown_the_way_back(play, operator):
    table = table_of(operator, "ann", "bob", ruleset="classic", bank="house")
    bob = operator.acting_for("bob")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    ann = play(fragment=f"&table={table}")
    ann.press("Start the round")
    ann.bet(10, "your box 1")
    ann.sees_balance("990")
    bob.post("rounds", table=table, deal=True).ok()
    ann.press("Deal")
    ann.is_told("Your turn: 19")
    time_out(operator, table)
    ann.is_told("Your time ran out, so your hand was finished for you. You win 10.")

    bob.post("rounds", table=table, deal=True).ok()
    time_out(operator, table)
    bob.post("rounds", table=table).ok()
    ann.is_told("the table will not wait until you say you are back.")
    ann.press("I am back")
    ann.is_told("Choose a chip")
    expect(ann.seat(1)).not_to_contain_text("Away")


def test_a_token_that_ends_at_a_table_warns_of_the_clock(play, operator):
    table = table_of(operator, "bob", "ann", on_timeout="quit")
    ann = play(fragment=f"&table={table}")
    ann.is_told("Bob banks next.")
    expired = {"code": "token_expired", "detail": "This token has expired."}
    ann.page.route("**/v1/rounds", lambda route: route.fulfill(status=401, json=expired))
    ann.press("Start the round")
    expect(ann.alert).to_contain_text("its clock goes on, and running out of time counts as quitting")

    ann.page.get_by_label("Player token").fill(operator.token_for("ann").secret)
    ann.press("Play")
    ann.is_told("Bob banks next.")


def test_a_result_stays_to_be_read_when_another_player_opens_the_next_round(play, operator):
    table = table_of(operator, "bob", "ann")
    bob = operator.acting_for("bob")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    round = operator.acting_for("ann").post("rounds", table=table, amount=1000, deal=True).ok()
    round = operator.acting_for("ann").act(round, "stand").ok()
    ann = play(fragment=f"&table={table}")
    ann.is_told("Waiting for Bob.")
    ann.page.evaluate(STOP_TIME)
    bob.act(round, "stand").ok()
    bob.post("rounds", table=table).ok()
    ann.page.wait_for_function("() => timers.has(3000)")
    ann.is_told("You win 10.")
    ann.sees_cards(ann.hand("your box"), "10 of spades", "9 of hearts")
    ann.page.evaluate("timers.get(3000)()")
    ann.is_told("Last round you won 10.")


def test_the_balance_does_not_trail_a_result_that_is_being_read(play, operator):
    table = table_of(operator, "bob", "ann")
    bob, polls = operator.acting_for("bob"), []
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    round = operator.acting_for("ann").post("rounds", table=table, amount=1000, deal=True).ok()
    operator.acting_for("ann").act(round, "stand").ok()
    ann = play(
        fragment=f"&table={table}",
        prepare=lambda page: page.route("**/events?after=*", lambda poll: polls.append(poll), times=1),
    )
    ann.is_told("Waiting for Bob.")
    ann.page.evaluate(STOP_TIME)
    bob.act(round, "stand").ok()
    bob.post("rounds", table=table, amount=500).ok()
    polls.pop().continue_()
    ann.is_told("You win 10.")
    ann.sees_balance("1,010")
    ann.page.evaluate("timers.get(3000)()")
    expect(ann.page.locator(".wallet p")).to_have_text(["Cover 10", "Balance 1,000"])


def test_tables_and_names_that_are_alike_can_be_told_apart(play, operator):
    tables = [table_of(operator, listed=True), table_of(operator, "alexander", "alexandra", listed=True)]
    ann = play()
    ann.press("Friends")
    entries = ann.dialog.get_by_role("listitem")
    expect(entries.get_by_role("button")).to_have_text([f"Table #{id[-4:]}" for id in reversed(tables)])
    expect(entries.first).to_contain_text("friends · players bank · Seated: Alexander and Alexandra")
    entries.first.get_by_role("button").click()
    expect(ann.page.locator(".name")).to_have_text(["1. Alexander", "2. Alexandra"])
    ann.sit_down("Ann")
    ann.press("Invite")
    expect(ann.dialog).to_contain_text("The link signs nobody in.")
