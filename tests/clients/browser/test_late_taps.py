"""A tap that comes after the round has moved on must not stake chips or give up a round."""

import time
from itertools import combinations, permutations

import pytest
from playwright.sync_api import expect

from tests.clients.browser.conftest import install_clock, table_of

SMALL_PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
SIZES = [(360, 640), (640, 360), (800, 600), (1280, 800)]
EVERY_OPTION = {"surrender": "late", "double_for_less": True}
NO_OPTION = {"insurance_pays": None}
PLACES = """async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  return [...document.querySelectorAll(".game :is(button, input)")].map((control) => {
    const { left, top, right, bottom } = control.getBoundingClientRect();
    const kinds = { move: ".key *", spot: ".felt *", tray: ".tray button", other: "*" };
    const kind = Object.keys(kinds).find((each) => control.matches(kinds[each]));
    return [kind, control.ariaLabel ?? control.firstChild?.data ?? control.type, [left, top, right, bottom]];
  }).filter(([, , [left, , right]]) => right > left);
}"""
CIRCLES = """() => Object.fromEntries([...document.querySelectorAll("button.spot")].map((circle) => {
  const { left, top, right, bottom } = circle.getBoundingClientRect();
  return [circle.dataset.name, [left, top, right, bottom]];
}))"""
# Where a button falls depends on the text above it, so a test stretches it over the whole screen.
FILL_THE_SCREEN = (
    "({ style }) => { Object.assign(style, { position: 'fixed', inset: 0, height: 'auto', zIndex: 1 }) }"
)


class Survey:
    """Collects where every control has been, at each size of screen."""

    def __init__(self, player):
        self.player = player
        self.seen = {size: set() for size in SIZES}

    def at(self, button):
        """Measures the phase in which this button is on offer."""
        expect(self.player.button(button)).to_be_enabled()
        page = self.player.page
        page.mouse.move(0, 0)
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            page.wait_for_function(f"() => innerWidth === {width}")
            for kind, name, edges in page.evaluate(PLACES):
                name = "Next round" if name == "Start the round" else name
                self.seen[width, height].add((kind, name, tuple(map(round, edges))))

    def press(self, *buttons):
        for button in buttons:
            self.at(button)
            self.player.press(button)

    def finds_a_place_for_each(self, *names):
        for (width, height), controls in self.seen.items():
            moves = [(name, edges) for kind, name, edges in controls if kind == "move"]
            assert sorted(name for name, _ in moves) == sorted(names), "A move has two places, or none."
            for name, (left, top, right, bottom) in moves:
                assert 0 <= left <= right - 44 <= width - 44, (name, width)
                assert 0 <= top <= bottom - 36 <= height - 36, (name, width)
            for one, other in combinations(controls, 2):
                if "move" in (one[0], other[0]) or {one[0], other[0]} == {"tray", "spot"}:
                    assert not overlap(one[2], other[2]), (one, other, width)


def overlap(one, other):
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def stop_the_clock(player):
    """The page must have been prepared with `install_clock`."""
    player.page.clock.pause_at(player.page.evaluate("Date.now()") / 1000 + 3600)


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("rules", [{}, EVERY_OPTION, NO_OPTION], ids=["classic", "every option", "none"])
def test_no_two_moves_of_a_solo_game_ever_share_a_place(play, operator, rules):
    operator.post("rulesets", id="game", rules=rules).ok()
    operator.transfer("ann", "out", 97_000).ok()
    operator.stack("AS KH", "2S 2H", dealer="9D AC", draws="3D 4D TD TC", player="ann")
    ann = play(fragment="&ruleset=game")
    survey = Survey(ann)
    ann.bet(10)
    ann.bet(10, "box 2")
    survey.press("Deal", *["No insurance"] * (rules != NO_OPTION), "Split", "Hit", "Stand", "Stand")
    ann.is_told("You lose 5.")
    operator.transfer("ann", "out", 2500).ok()
    ann.spot().click()
    ann.press("Deal")
    survey.at("Check my balance")
    survey.finds_a_place_for_each(
        *["Take back", "Clear", "Deal", "Hit", "Stand", "Double", "Split", "Hint"],
        *["Even money", "Insure", "No insurance"] * (rules != NO_OPTION),
        *["Surrender", "Double for less"] * (rules == EVERY_OPTION),
    )


def test_no_two_moves_at_a_table_ever_share_a_place(play, operator):
    operator.post("rulesets", id="game", rules=EVERY_OPTION).ok()
    table = table_of(operator, "bob", ruleset="game")
    bob = operator.acting_for("bob")
    operator.stack("AS KH", "2S 2H", dealer="9D AC", draws="3D", table=table)
    ann = play(fragment=f"&table={table}")
    survey = Survey(ann)
    survey.press("Sit down", "Start the round")
    survey.at("Sit out")
    ann.bet(5, "your box 1")
    ann.bet(5, "your box 2")
    survey.press("Deal", "No insurance", "Hit", "Stand", "Next round")
    survey.at("Cut the cards")
    bob.post(f"tables/{table}/leave").ok()
    survey.at("Copy")
    survey.finds_a_place_for_each(
        *["Take back", "Clear", "Sit out", "Next round", "Deal", "Even money", "Insure", "No insurance"],
        *["Hit", "Stand", "Double", "Split", "Surrender", "Double for less", "Hint"],
    )


def test_a_second_tap_on_no_insurance_does_not_split(play, operator):
    operator.stack("TS TH", dealer="8D AC", player="ann")
    ann = play(device=SMALL_PHONE)
    ann.bet(10)
    ann.press("Deal")
    expect(ann.button("No insurance")).to_be_enabled()
    spot = middle_of(ann.button("No insurance"))
    ann.page.touchscreen.tap(*spot)
    expect(ann.button("Split")).to_be_enabled()
    ann.page.touchscreen.tap(*spot)
    ann.press("Stand")
    ann.is_told("You win 10.")


def test_a_second_tap_on_double_does_not_double_the_next_hand(play, operator):
    operator.stack("6S 5H", "TS TH", dealer="TD 7C", draws="9D", player="ann")
    bets = [{"amount": 1000}] * 2
    operator.acting_for("ann").post("rounds", bets=bets, deal=True).ok()
    ann = play(device=SMALL_PHONE, prepare=install_clock)
    expect(ann.button("Double")).to_be_enabled()
    stop_the_clock(ann)
    spot = middle_of(ann.button("Double"))
    ann.page.touchscreen.tap(*spot)
    ann.is_told("Your turn: 20")
    ann.page.clock.run_for(700)
    expect(ann.button("Stand")).to_be_enabled()
    ann.page.touchscreen.tap(*spot)
    ann.page.clock.run_for(700)
    expect(ann.button("Double")).to_be_enabled()
    ann.press("Stand")
    ann.is_told("You win 30.")


@pytest.mark.parametrize("move", ["Stand", "Hit"])
def test_a_second_tap_on_hit_or_stand_does_not_play_the_next_hand(play, operator, move):
    operator.stack("TS 9H", "TH 2H", dealer="TD 7C", draws="TC 9C", player="ann")
    round = operator.acting_for("ann").post("rounds", bets=[{"amount": 1000}] * 2, deal=True).ok()
    ann = play(device=SMALL_PHONE, prepare=install_clock)
    expect(ann.button(move)).to_be_enabled()
    stop_the_clock(ann)
    spot = middle_of(ann.button(move))
    ann.page.touchscreen.tap(*spot)
    ann.is_told("Your turn: 12")
    ann.page.clock.run_for(700)
    expect(ann.button("Double")).to_be_enabled()
    ann.page.touchscreen.tap(*spot)
    ann.page.clock.run_for(700)
    expect(ann.button(move)).to_be_enabled()
    kept = operator.get(f"rounds/{round['id']}").ok()
    assert (kept["status"], kept["hands"][1]["cards"]) == ("playing", ["TH", "2H"])


def test_a_second_tap_in_the_lobby_does_not_reach_the_round_that_it_opens(play, operator):
    for id in ("low", "high"):
        operator.post("games", id=id, name=id, ruleset="classic", currency="PLAY").ok()
    operator.stack("TS TH", dealer="TD 7C", player="ann")
    operator.acting_for("ann").post("rounds", game="low", amount=1000, deal=True).ok()
    ann = play(
        fragment="&game=low", terms={"games": ["low", "high"]}, device=SMALL_PHONE, prepare=install_clock
    )
    expect(ann.button("Split")).to_be_enabled()
    spot = middle_of(ann.button("Split"))
    ann.page.get_by_role("link", name="Games").click()
    ann.page.locator(".listing", has_text="low").evaluate(FILL_THE_SCREEN)
    stop_the_clock(ann)
    ann.page.touchscreen.tap(*spot)
    expect(ann.button("Split")).to_be_enabled()
    ann.page.touchscreen.tap(*spot)
    ann.page.clock.run_for(1400)
    ann.press("Stand")
    ann.is_told("You win 10.")


def test_a_tap_does_not_bet_on_a_circle_that_has_just_taken_anothers_place(play, operator):
    table = table_of(operator, "ann", "bob", ruleset="classic", bank="house", seats=2)
    bob = operator.acting_for("bob")
    round = bob.post("rounds", table=table).ok()
    # Stopping the clock later would skip an hour, and so time out the page's long poll.
    ann = play(fragment=f"&table={table}", prepare=lambda page: page.clock.pause_at(time.time() + 3600))
    ann.sees_bet("0", "your box 1")
    before = ann.page.evaluate(CIRCLES)
    bob.post(f"rounds/{round['id']}/bet", bets=[{"amount": 100}] * 3).ok()
    expect(ann.seat(2).locator(".amount")).to_have_count(3)
    after = ann.page.evaluate(CIRCLES)
    taken = [(was, now) for was, now in permutations(before, 2) if overlap(before[was], after[now])]
    assert taken, "The circles no longer shift in this layout."
    for was, now in taken:
        left, top = map(max, before[was][:2], after[now][:2])
        right, bottom = map(min, before[was][2:], after[now][2:])
        ann.page.mouse.click((left + right) / 2, (top + bottom) / 2)
    expect(ann.page.locator(".own .amount")).to_have_count(0)
    ann.page.clock.run_for(1400)
    ann.bet(5, "your box 2")
    ann.sees_bet("5", "your box 2")


def test_a_second_tap_on_a_dialogs_button_does_not_reach_the_move_beneath(play, operator):
    operator.stack("TS TH", dealer="TD 7C", player="ann")
    operator.acting_for("ann").post("rounds", amount=1000, deal=True).ok()
    ann = play(device=SMALL_PHONE, prepare=install_clock)
    expect(ann.button("Split")).to_be_enabled()
    spot = middle_of(ann.button("Split"))
    stop_the_clock(ann)
    ann.press("Rules")
    ann.button("Close").evaluate(FILL_THE_SCREEN)
    ann.page.touchscreen.tap(*spot)
    expect(ann.dialog).to_have_count(0)
    ann.page.clock.run_for(700)
    ann.page.touchscreen.tap(*spot)
    ann.page.clock.run_for(700)
    ann.press("Stand")
    ann.is_told("You win 10.")


def test_even_money_is_taken_only_on_the_ticked_boxes(play, operator):
    operator.stack("AS KH", "AD QH", "TS 9H", dealer="7D AC", player="ann")
    operator.acting_for("ann").post("rounds", bets=[{"amount": 1000}] * 3, deal=True).ok()
    ann = play()
    ticks = ann.page.get_by_role("group", name="Insure, or take even money, on")
    ann.is_told("Even money is for boxes 1 and 2, and insures no other.")
    ticks.get_by_label("Box 1").uncheck()
    ticks.get_by_label("Box 2").uncheck()
    expect(ann.button("Even money")).to_be_disabled()
    ticks.get_by_label("Box 1").check()
    ann.is_told("Even money is for box 1,")
    ann.press("Even money", "Stand")
    expect(ann.hand("box 1")).to_contain_text("Even money +10")
    expect(ann.hand("box 2")).to_contain_text("Blackjack +15")
