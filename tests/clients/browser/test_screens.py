"""Seeing the game: on small screens, and by an accessibility checker's rules."""

from playwright.sync_api import expect

from tests.clients.browser.conftest import table_of
from tests.clients.browser.player import passes_axe
from tests.support.wallet import Wallet, fail, refuse

SIZES = [(360, 640), (640, 360), (800, 450), (1280, 800)]
EVERYTHING = "button, header a, .card, .total, .verdict, .side-bet, .plate, .prompt, .balance"
OUT_OF_VIEW = """(selector) => [...document.querySelectorAll(selector)]
  .filter((element) => {
    const { left, right, top, bottom, width } = element.getBoundingClientRect();
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const covered = !element.matches(".card") && !element.contains(onTop);
    return width && (covered || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight);
  })
  .map((element) => element.ariaLabel ?? element.textContent)"""
CUT_SHORT = """(names) => names
  .filter((name) => name.scrollWidth > name.clientWidth)
  .map((name) => name.textContent)"""
REDRAWN = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def at_every_size(player):
    for width, height in SIZES:
        player.page.set_viewport_size({"width": width, "height": height})
        player.page.wait_for_function(f"() => innerWidth === {width}")
        player.page.evaluate(REDRAWN)
        expect(player.page.locator(".shield")).to_have_count(0)
        yield width, height


def sees_at_every_size(player, selector):
    for size in at_every_size(player):
        assert player.page.evaluate(OUT_OF_VIEW, selector) == [], size
        assert player.page.locator(".key .move, .wallet strong").evaluate_all(CUT_SHORT) == [], size


def sees_it_all_at_every_size(player):
    for size in at_every_size(player):
        assert player.page.evaluate(OUT_OF_VIEW, EVERYTHING) == [], size
        assert player.page.locator(".name, .title, .key .move").evaluate_all(CUT_SHORT) == [], size


def test_three_boxes_with_splits_side_bets_and_insurance_fit(play, operator):
    side_bets = {"perfect_pairs": {"mixed": 6}, "twenty_one_plus_three": {"flush": 5}}
    rules = {
        "side_bets": side_bets,
        "surrender": "late",
        "double_for_less": True,
        "cut_card": 200,
        "charlie": 6,
    }
    operator.post("rulesets", id="downtown", rules=rules).ok()
    operator.stack("8S 8H", "2S 3S", "TS 9D", dealer="5D AC", draws="3D 9C 2D 4C 2H 5H 6H 7D", player="ann")
    ann = play(fragment="&ruleset=downtown")
    for box in ("box 1", "box 2", "box 3"):
        for kind in ("Bet", "Perfect Pairs bet", "21+3 bet"):
            ann.spot(box, kind).click()
    sees_it_all_at_every_size(ann)
    ann.press("Deal")
    expect(ann.button("Insure")).to_be_enabled()
    sees_it_all_at_every_size(ann)
    ann.press("Insure")
    expect(ann.button("Split")).to_be_enabled()
    sees_it_all_at_every_size(ann)
    ann.press("Split", "Hit", "Stand", "Stand", "Hit", "Hit", "Hit", "Stand", "Stand")
    expect(ann.page.get_by_text("Insurance · \N{MINUS SIGN}0.5")).to_have_count(3)
    expect(ann.spot()).to_be_visible()
    sees_it_all_at_every_size(ann)
    passes_axe(ann.page)


def test_a_full_table_fits(play, operator):
    others = ["alexander", "alexandra", "esi", "farid", "gus"]
    table = table_of(operator, "bartholomew", "ann", *others, seats=7, name="Friday night")
    operator.stack("8S 8H", *["TC 9C"] * 5, dealer="6D AC", draws="TD 9D", table=table)
    ann = play(fragment=f"&table={table}")
    ann.press("Start the round")
    ann.bet(5, "your box")
    ann.bet(1, "your box", "Pair bet")
    ann.bet(1, "Esi's box", "Pair bet")
    ann.sees_balance("993")
    pair = [{"type": "pair", "amount": 100}]
    for player in others:
        round = (
            operator.acting_for(player)
            .post("rounds", table=table, amount=100, side_bets=pair, deal=True)
            .ok()
        )
    ann.is_told("Deal when you are ready.")
    expect(ann.seat(7)).to_contain_text("Pair · 1")
    sees_it_all_at_every_size(ann)
    ann.press("Deal", "Insure")
    for player in others:
        operator.acting_for(player).move(round, "insure", accept=False).ok()
    ann.press("Split")
    ann.is_told("Your turn: 18")
    sees_it_all_at_every_size(ann)
    passes_axe(ann.page)
    operator.post(f"rounds/{round['id']}/finish").ok()
    expect(ann.button("Next round")).to_be_enabled()
    sees_it_all_at_every_size(ann)


def test_seven_players_with_three_boxes_each_fit(play, operator):
    players = ["bob", "ann", "cleo", "dan", "esi", "farid", "gus"]
    table = table_of(operator, *players, seats=7, ruleset="classic", bank="house")
    operator.stack(*["TS 9H"] * 21, dealer="TD 7C", table=table)
    for player in players:
        bets = [{"amount": 100}] * 3
        round = operator.acting_for(player).post("rounds", table=table, bets=bets, deal=True).ok()
    operator.post(f"rounds/{round['id']}/finish").ok()
    ann = play(fragment=f"&table={table}")
    ann.is_told("You win 3.")
    sees_it_all_at_every_size(ann)


def test_the_players_own_hands_and_buttons_stay_in_view_at_the_most_crowded_table(play, operator):
    side_bets = {"perfect_pairs": {"mixed": 6}, "twenty_one_plus_three": {"flush": 5}}
    rules = {"side_bets": side_bets, "surrender": "late", "double_for_less": True}
    operator.post("rulesets", id="busy", rules=rules).ok()
    players = ["ann", "w" * 36, "cleo", "dan", "esi", "farid", "gus"]
    table = table_of(operator, *players, seats=7, ruleset="busy", bank="house")
    operator.stack(*["8S 8H"] * 21, dealer="TD 7C", draws="2D 3D", table=table)
    ann = play(fragment=f"&table={table}")
    own = ".dock button, .own :is(button, .card, .total, .plate), .dealer .card, .prompt, .balance"
    ann.press("Start the round")
    ann.is_told("Choose a chip")
    sees_at_every_size(ann, own)
    sides = [{"type": type, "amount": 100, "box": box} for type in side_bets for box in (1, 2, 3)]
    for player in players:
        slip = {"bets": [{"amount": 100}] * 3, "side_bets": sides}
        operator.acting_for(player).post("rounds", table=table, deal=True, **slip).ok()
    ann.press("Split")
    ann.is_told("Your turn: 10")
    sees_at_every_size(ann, own)
    ann.press("Stand", "Stand", "Stand", "Stand")
    ann.is_told("Waiting for Wwww")
    sees_at_every_size(ann, own)


def test_a_long_refusal_and_large_sums_fit(play, operator):
    limits = {"min_bet": 10**8, "max_bet": 10**9, "chips": [10**8, 10**9], "surrender": "late"}
    operator.post("rulesets", id="whales", rules=limits).ok()
    with Wallet(ann=10**14) as wallet:
        wallet.connect(operator, "DIAMONDS")
        wallet.on("debit", refuse("closed", "See https://example.com/".ljust(200, "w")))
        wallet.always("credit", fail)
        operator.stack("TS TH", dealer="TD 7C", player="ann")
        ann = play(fragment="&ruleset=whales&currency=DIAMONDS")
        ann.repeat.check()
        ann.bet("10,000,000")
        ann.press("Deal")
        expect(ann.alert).to_contain_text("See https://")
        sees_at_every_size(ann, ".alert :is(span, button), .dock button, .wallet strong")
        ann.press("OK", "Deal")
        ann.is_told("Your turn")
        sees_at_every_size(ann, f"{EVERYTHING}, .wallet strong")
        ann.press("Stand")
        expect(ann.page.locator(".wallet strong")).to_have_text(
            ["20,000,000", "10,000,000", "999,990,000,000"]
        )
        sees_at_every_size(ann, f"{EVERYTHING}, .wallet strong")


def test_a_pause_and_another_open_round_leave_room_for_the_hands(play, operator):
    elsewhere = operator.acting_for("ann")
    elsewhere.post("rounds", ruleset="friends", amount=1000).ok()
    operator.stack("AS KH", "AD QH", dealer="7D AC", player="ann")
    elsewhere.post("rounds", bets=[{"amount": 1000}] * 2, deal=True).ok()
    operator.post("maintenance", message="We are updating the tables. " * 10).ok()
    ann = play()
    expect(ann.button("Go to that round")).to_be_visible()
    for size in at_every_size(ann):
        assert ann.page.evaluate(OUT_OF_VIEW, EVERYTHING) == [], size
        expect(ann.page.locator("[data-scrolls]")).to_have_count(0)


def test_dialogs_and_gates_pass_axe(play, operator):
    table_of(operator, "bob", listed=True)
    operator.stack("AS KH", dealer="TD 7C", player="ann")
    operator.acting_for("ann").post("rounds", amount=100, deal=True).ok()
    ann = play(device={"viewport": {"width": 640, "height": 360}})
    for name, loaded in [
        ("Rules", "Other rules"),
        ("Friends", "Open tables"),
        ("Fairness", "The last round"),
        ("History", "Your rounds"),
    ]:
        ann.press(name)
        expect(ann.dialog).to_contain_text(loaded)
        passes_axe(ann.page)
        ann.press("Close")
    ann.page.goto(ann.page.url.partition("#")[0] + f"#table={table_of(operator)}")
    ann.sit_down("Ann")
    passes_axe(ann.page)
    ann.page.goto(ann.page.url.partition("#")[0] + "#token=sk_test_x")
    expect(ann.alert).to_contain_text("That is a secret key")
    passes_axe(ann.page)
