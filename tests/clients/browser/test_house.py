"""What an operator can do to a game: bots, overflow, kicks, a token's terms, limits and its own wallet."""

from playwright.sync_api import expect

from tests.clients.browser.conftest import table_of
from tests.support.wallet import Wallet, fail, lose_reply, refuse


def test_one_visitor_plays_the_social_game_against_a_bot(play, operator):
    ann = play()
    ann.press("Friends")
    ann.dialog.get_by_label("Time to decide").select_option("5 minutes")
    ann.press("Start a table", "Add a bot")
    expect(ann.seat(2).locator(".labels")).to_have_text("Bot")
    operator.stack("TS 9H", dealer="TD TC", table=operator.get("tables").ok()["data"][0]["id"])
    ann.press("Start the round", "Stand")
    ann.is_told("You win 1. Bot 1 banks next.")


def test_a_full_table_that_overflows_seats_the_player_at_its_overflow_table(play, operator):
    table = table_of(operator, "bob", "cleo", seats=2, overflow=True)
    ann = play(fragment=f"&table={table}")
    ann.sit_down("Ann")
    expect(ann.seat(1)).to_contain_text("AnnYou")
    (overflow,) = operator.acting_for("ann").get("tables", mine="true").ok()["data"]
    assert ann.page.url.endswith(f"#table={overflow['id']}")
    assert overflow["overflow_of"] == table


def test_a_kick_and_a_ban_are_told(play, operator):
    table = table_of(operator, "bob", "ann")
    ann = play(fragment=f"&table={table}")
    ann.press("Start the round")
    ann.bet(10, "your box")
    ann.sees_balance("990")
    operator.post(f"tables/{table}/kick", player="ann").ok()
    ann.is_told("The operator has removed you from this table.")
    ann.sees_balance("1,000")
    operator.post(f"tables/{table}/kick", player="ann", ban=True).ok()
    expect(ann.alert).to_contain_text("This table is no longer open to you")


def test_a_kick_in_mid_hand_is_played_out_and_paid(play, operator):
    table = table_of(operator, "bob", "ann")
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    round = operator.acting_for("ann").post("rounds", table=table, amount=1000, deal=True).ok()
    ann = play(fragment=f"&table={table}")
    ann.is_told("Your turn: 19")
    operator.post(f"tables/{table}/kick", player="ann").ok()
    ann.is_told("Waiting for Bob.")
    operator.acting_for("bob").act(round, "stand").ok()
    ann.is_told("You win 10.")
    ann.is_told("The operator has removed you from this table.")
    ann.sees_balance("1,010")


def test_a_token_may_fix_the_name_and_rule_out_the_house_and_hints(play, operator):
    table = table_of(operator, "bob", listed=True)
    ann = play(terms={"display_name": "Annie", "banks": ["players"], "hints": False})
    expect(ann.alert).to_contain_text("Your sign-in is not for games against the house.")
    ann.page.get_by_role("button", name="Table #").click()
    expect(ann.button("Sit down")).to_be_visible()
    expect(ann.page.get_by_label("Your name").or_(ann.page.get_by_text("Casino"))).to_have_count(0)
    operator.stack("TS 9H", dealer="TD 7C", table=table)
    ann.press("Sit down", "Start the round")
    ann.bet(1, "your box")
    ann.press("Deal")
    ann.sees_moves("Hit", "Stand", "Double +1")
    expect(ann.seat(2)).to_contain_text("Annie")


def test_a_loss_limit_is_named_wherever_it_binds(play, operator):
    operator.post("players/ann/limits", currency="PLAY", loss_per_month=1000).ok()
    operator.stack("TS 6H", dealer="TD 7C", player="ann")
    ann = play()
    ann.bet(25)
    ann.press("Deal")
    expect(ann.alert).to_contain_text("That would pass your loss limit. You can stake 10 more until")
    ann.press("Clear")
    ann.bet(10)
    ann.press("Deal")
    expect(ann.moves.get_by_role("button", name="Double Loss limit")).to_be_disabled()
    ann.press("Stand")
    ann.is_told("You lose 10. Your loss limit leaves too little to bet here.")
    ann.press("History")
    expect(ann.dialog).to_contain_text("Monthly0 left of 10")


def test_an_exclusion_is_not_called_a_suspension(play, operator):
    operator.post("players/ann/exclude", forever=True, reason="She asked").ok()
    play().is_told("You are excluded from play for good")


def test_at_a_table_what_a_lowered_bet_gives_back_to_an_external_wallet_shows(play, operator):
    with Wallet(ann=10_000) as wallet:
        wallet.connect(operator, "GEMS")
        table = table_of(operator, "ann", ruleset="classic", bank="house", currency="GEMS")
        elsewhere = operator.acting_for("ann")
        round = elsewhere.post("rounds", table=table, amount=9000).ok()
        ann = play(fragment=f"&table={table}")
        ann.sees_balance("10")
        wallet.always("credit", lose_reply)
        elsewhere.move(round, "bet", amount=6000).ok()
        ann.sees_balance("40")


def test_an_external_wallet_that_refuses_fails_and_pays_late(play, operator):
    with Wallet(ann=10_000) as wallet:
        wallet.connect(operator, "GEMS")
        wallet.on("debit", refuse("closed", "Come back <b>tomorrow</b>."))
        operator.stack("TS 9H", dealer="TD 7C", player="ann")
        ann = play(terms={"currencies": ["GEMS"]})
        ann.bet(10)
        ann.press("Deal")
        expect(ann.alert).to_contain_text("so nothing was staked. Come back <b>tomorrow</b>.")
        ann.press("Deal")
        ann.is_told("Your turn: 19")

        wallet.always("debit", fail)
        wallet.always("credit", fail)
        ann.press("Double")
        expect(ann.alert).to_contain_text("The service could not confirm that.")
        ann.press("Stand")
        expect(ann.page.locator(".wallet")).to_contain_text("Owed to you 20")
        ann.sees_balance("90")
        wallet.mend()
        wallet.await_accepted("credit")
        ann.sees_balance("110")
