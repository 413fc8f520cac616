"""Someone at /play, who finds everything by its role and its name, as a screen reader does."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


class Player:
    def __init__(self, page):
        self.page = page
        self.prompt = page.get_by_role("status")
        self.alert = page.get_by_role("alert")
        self.dialog = page.get_by_role("dialog")
        self.moves = page.get_by_role("group", name="Moves")
        self.dealer = page.get_by_role("group", name="Dealer\u2019s hand")
        self.repeat = page.get_by_role("checkbox", name="Repeat bets")

    def button(self, name):
        """A move's name may go on with its cost, or its worth."""
        return self.page.get_by_role("button", name=re.compile(rf"^{name}( [+\d].*| worth .*)?$"))

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def choose_chip(self, value):
        self.page.get_by_role("radio", name=f"Chip of {value}", exact=True).check()

    def spot(self, where="box 1", kind="Bet"):
        return self.page.get_by_role(
            "button", name=re.compile(f"^{re.escape(_curly(f'{kind} on {where}'))}:")
        )

    def bet(self, chip, where="box 1", kind="Bet"):
        self.choose_chip(chip)
        self.spot(where, kind).click()

    def hand(self, where="box 1", number=None):
        name = f"Hand {number} on {where}" if number else f"Hand on {where}"
        return self.page.get_by_role("group", name=_curly(name), exact=True)

    def seat(self, number):
        return self.page.get_by_role("group", name=f"Seat {number}")

    def sit_down(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.press("Sit down")
        expect(self.button("Leave")).to_be_visible()

    def comes_back_to_the_tab(self):
        self.page.evaluate("dispatchEvent(new Event('focus'))")

    def guest_id(self):
        self.sees_bet("0")
        return self.page.evaluate("JSON.parse(sessionStorage['blackjack.identity']).player")

    def is_told(self, text):
        expect(self.prompt).to_contain_text(_curly(text))

    def sees_bet(self, amount, where="box 1", kind="Bet"):
        expect(self.spot(where, kind)).to_have_accessible_name(_curly(f"{kind} on {where}: {amount}"))

    def sees_balance(self, amount):
        expect(self.page.locator(".balance strong")).to_have_text(amount)

    def sees_moves(self, *names):
        expect(self.moves.get_by_role("button", disabled=False)).to_have_text(list(names))

    def sees_cards(self, hand, *names):
        expect(hand.get_by_role("img")).to_have_count(len(names))
        for index, name in enumerate(names):
            expect(hand.get_by_role("img").nth(index)).to_have_accessible_name(name)

    def fits_the_screen(self):
        """Nothing that a player must read or press is cut off at either side."""
        return self.page.evaluate(
            """() => [...document.querySelectorAll("button, input, a, .card, .plate, .verdict, .total")]
                .map((element) => element.getBoundingClientRect())
                .every(({ left, right }) => left >= 0 && right <= document.documentElement.clientWidth)"""
        )


def _curly(text):
    return text.replace("'", "\u2019")


def passes_axe(page):
    found = Axe().run(page).response["violations"]
    assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in found] == []
